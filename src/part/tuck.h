/* Pressing a part in under cloth that made no room for it: a shirt under an artist's jacket, socks in boots,
 * modelled hair under a hat, or a body mesh under anything. */
#ifndef KKH_PART_TUCK_H
#define KKH_PART_TUCK_H

#include "part/headroom.h"
#include "part/layering.h"

typedef struct kkh_tuck {
    uint32_t vertex;
    uint32_t id;     /* of the skin below it */
    float ceiling;   /* how far above that skin it may lie, in metres on the reference */
    kkh_vec3 fitted; /* where the part's own `fit` put it */
    kkh_vec3 tucked;
} kkh_tuck;

typedef struct kkh_tucks {
    const kkh_skin_map *map;
    uint32_t count;
    kkh_tuck *items;
    kkh_hat_map *headroom; /* for hair under a hat, which then has a tuck for every vertex */
    const kkh_layering *layering;
} kkh_tucks;

/* Finds the vertices to press in. Tailored garments make room for each other, so among them there are none.
 * False if memory ran out. */
bool kkh_tucks_find(kkh_arena *arena, const kkh_layering *layering, const kkh_part *part, kkh_tucks *tucks);

/* A `fit` rewrites only what moved, so it must find its own results: undo before it, and apply after it.
 * Applying marks the blocks that come out differently from the last time. With headroom, the hats must
 * have been fitted by then. */
void kkh_tucks_undo(const kkh_tucks *tucks, const kkh_part_shape *shape);
void kkh_tucks_apply(const kkh_tucks *tucks, const kkh_wearer *wearer, const kkh_part_shape *shape);

#endif
