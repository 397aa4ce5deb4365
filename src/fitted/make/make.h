/* The steps of kkh_fit, in their order. */
#ifndef KKH_FITTED_MAKE_MAKE_H
#define KKH_FITTED_MAKE_MAKE_H

#include "fitted/asset.h"
#include "fitted/carry/scan.h"
#include "part/part.h"

#include <kkhuman/fit.h>

typedef struct kkh_fit_job {
    const kkh_fit_options *options;
    const kkh_wearer *wearer; /* the bare person whom the asset is bound to */
    kkh_body_scan person;     /* the same */
    kkh_arena *arena;
    kkh_error *error;

    kkh_body source;     /* the artist's mesh. It has a rig only if it is skinned */
    bool *is_skin;       /* for each of its surfaces */
    uint32_t *vertex_of; /* one of its vertices for each of the asset's points */
    uint8_t *hardness;   /* a kkh_hardness for each of the asset's triangles */
    kkh_fitted asset;
} kkh_fit_job;

typedef enum kkh_hardness {
    KKH_HARDNESS_UNSAID,
    KKH_HARDNESS_METAL,
    KKH_HARDNESS_RIGID,
    KKH_HARDNESS_SOFT
} kkh_hardness;

/* Fills the asset's surfaces, vertices and points from those of the source that the options choose. */
kkh_status kkh_fit_select(kkh_fit_job *job);

/* Finds what must not bend. `body` is what the mesh lies on now. */
kkh_status kkh_fit_find_pieces(kkh_fit_job *job, const kkh_body_scan *body);

/* Whether it is a hat that was modelled about its own origin, as props are, and so on nobody's head. */
bool kkh_fit_is_loose_hat(const kkh_fit_job *job);

/* KKH_FIT_PLACE. */
kkh_status kkh_fit_place(kkh_fit_job *job, const kkh_body_scan *body);

/* Refuses a mesh that is not where its slot is worn on `body`, and says what may be the cause. */
kkh_status kkh_fit_check_place(const kkh_fit_job *job, const kkh_body_scan *body, bool was_carried);

/* Writes the binding's rows and rulers, for a mesh that lies on the job's person. */
kkh_status kkh_fit_bind(kkh_fit_job *job);

/* Runs all the steps. The options have been through kkh_read_options, and no other check. */
kkh_buffer *kkh_fit_on(const kkh_wearer *wearer, const kkh_fit_options *options, kkh_error *error);

#endif
