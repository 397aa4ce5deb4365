/* A body with chains of joints in its hair and hanging cloth, for an engine's own spring bones. */
#ifndef KKH_SIM_SPRINGS_SPRINGS_H
#define KKH_SIM_SPRINGS_SPRINGS_H

#include "base/error.h"
#include "sim/cloth/figure.h"

/* Its arrays are in an arena, and it may be moved. */
typedef struct kkh_sprung {
    kkh_rig rig;
    uint16_t *joints;
    float *weights;
    kkh_springs springs;
} kkh_sprung;

/* The chains come after the joints of `rig`, which begins with the body's own. `hair` and `figure` are the
 * body's, and either may be NULL. */
kkh_status kkh_sprung_make(kkh_arena *arena, const kkh_body *body, const kkh_rig *rig, const kkh_hair *hair,
                           const kkh_figure *figure, kkh_sprung *sprung, kkh_error *error);

/* It points into both. */
static inline kkh_body kkh_sprung_body(const kkh_sprung *sprung, const kkh_body *body)
{
    kkh_body copy = *body;
    copy.rig = &sprung->rig;
    copy.joints = sprung->joints;
    copy.weights = sprung->weights;
    return copy;
}

#endif
