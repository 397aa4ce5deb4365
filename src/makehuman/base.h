/* What every asset needs to know of a pack's base mesh. */
#ifndef KKH_MAKEHUMAN_BASE_H
#define KKH_MAKEHUMAN_BASE_H

#include "part/part.h"

enum {
    KKH_BASE_WEIGHTS = 12 /* the most that MakeHuman has on a vertex */
};

typedef struct kkh_vertex_weights {
    uint32_t count;
    uint16_t joints[KKH_BASE_WEIGHTS];
    float weights[KKH_BASE_WEIGHTS];
} kkh_vertex_weights;

typedef struct kkh_asset_base {
    /* For each of the pack's vertices: */
    const kkh_vertex_weights *weights; /* summing to 1 */
    const uint32_t *nearest_skin;      /* the pack's vertex on the skin: itself, unless it is a helper's */
    const uint32_t *body_vertex;       /* one of the bare body's that stands for that */
} kkh_asset_base;

/* For a wearer with a pack. It is made once, in the wearer's cache. */
kkh_status kkh_asset_base_get(const kkh_wearer *wearer, const kkh_asset_base **base, kkh_error *error);

/* Adds a weight, in the place of the weakest if there is no room. */
void kkh_vertex_weights_add(kkh_vertex_weights *to, uint32_t joint, float weight);

#endif
