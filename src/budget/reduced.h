/* One body brought within one budget. It is an ordinary kkh_body that can follow its source's changes. */
#ifndef KKH_BUDGET_REDUCED_H
#define KKH_BUDGET_REDUCED_H

#include "budget/atlas.h"
#include "budget/joints.h"
#include "budget/runs.h"

#include <kkhuman/human.h>

/* Skin that is drawn a little inside its place, so that it cannot show through coarse cloth. */
typedef struct kkh_sunken_skin {
    const uint64_t *ids; /* a bit for each `source_vertex`, in the reduced body's arena; or NULL */
    float depth;         /* metres */
} kkh_sunken_skin;

/* A masked material of the source's, and the linear colour of what it lies on. Updates read both. */
typedef struct kkh_underlay {
    const kkh_material *material;
    const float *colour;
} kkh_underlay;

typedef struct kkh_underlays {
    uint32_t count;
    kkh_underlay *items;
} kkh_underlays;

typedef struct kkh_reduce_request {
    /* Only the vertices that its triangles use are read, and not its bounds. */
    const kkh_body *source;
    /* If there are any, they stand for the arrays of the source that they have, and its triangles are within
     * the budget. */
    kkh_vertex_runs runs;
    kkh_budget budget; /* from kkh_budget_read */
    const kkh_joint_subset *joints;
    const bool *on_head;
    const kkh_image_reader *images;
    bool has_coarse_skin; /* the pack's vertices take their normals from the triangles that are left */
    kkh_sunken_skin sunken;
    kkh_underlays underlays;
    kkh_kernel kernel;
} kkh_reduce_request;

/* A draw keeps the material of one of the source's surfaces, or has an atlas. */
typedef struct kkh_reduced_draw {
    const kkh_material *source;
    kkh_material material;
    kkh_atlas *atlas;
} kkh_reduced_draw;

typedef struct kkh_reduced {
    kkh_body body;
    kkh_budget budget;
    const uint32_t *source_of; /* the source's vertex for each, ascending */
    const kkh_vertex_run *runs;
    uint32_t run_count;
    float *positions;
    float *normals;
    float *tangents;
    uint8_t *colours;
    uint64_t *solid; /* a bit for each vertex of an opaque surface in an atlas, whose alpha must not count */
    kkh_reduced_draw *draws;
    kkh_atlas_chart *charts; /* of all their atlases */
    uint32_t coarse_count;   /* the first so many vertices are coarse skin */
    float *area_sums;        /* room for working out their normals */
    kkh_sunken_skin sunken;
    kkh_kernel kernel;
    bool is_decimated;
    uint64_t materials_key; /* of all that the draws were planned from */
    float lift;
} kkh_reduced;

/* Makes all that does not follow a reshape. Call kkh_reduced_update next, with `rebuilt`. The result points
 * at the source's images, and for updates at its materials, positions and normals. */
kkh_status kkh_reduce(kkh_arena *arena, const kkh_reduce_request *request, kkh_reduced *reduced,
                      kkh_error *error);

/* Whether an update would give what reducing afresh does. If not, the triangles or the atlases must change.
 */
bool kkh_reduced_can_follow(const kkh_reduced *reduced, const kkh_body *source, const kkh_changes *changes);

/* Takes the source's changes, with `lift` added to each y, and turns `changes` into its own. No allocation.
 */
void kkh_reduced_update(kkh_reduced *reduced, const kkh_body *source, float lift, kkh_changes *changes);

/* Frees what only updates need, for a body whose source is gone. */
void kkh_reduced_detach(kkh_arena *arena, kkh_reduced *reduced);

/* The vertices that come from a run of the source's. */
kkh_range kkh_reduced_range(const kkh_reduced *reduced, kkh_range source);

/* Covers the images and the kinds of the source's materials, and none of their numbers. */
uint64_t kkh_materials_key(const kkh_body *source);

#endif
