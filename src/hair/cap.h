/* The scalp cap: a thin shell over the skin inside the hairline, which hides it between hairs. */
#ifndef KKH_HAIR_CAP_H
#define KKH_HAIR_CAP_H

#include "hair/head.h"

typedef struct kkh_cap {
    kkh_part part;
    const kkh_head *head;
    const kkh_scalp *scalp; /* as the hair was grown */
    kkh_vec3 *now;          /* the head's nodes at the last fit; the rest of the hair rides them too */
    float height;           /* over the skin */
    float clearance;        /* more of that, away from the rim */
    bool fitted;
    bool moved; /* by the last fit */
} kkh_cap;

/* Returns whether that changed it, since a drag uploads only what moved. */
static inline bool kkh_replace_point(float *points, size_t index, kkh_vec3 point)
{
    const kkh_vec3 was = kkh_v3_at(points, index);
    kkh_v3_put(points, index, point);
    return was.x != point.x || was.y != point.y || was.z != point.z;
}

/* A cap of at most `triangles`, or of none if that is too few. Its material is the caller's to set. */
kkh_status kkh_cap_create(kkh_arena *arena, kkh_cache *cache, const kkh_head *head, const kkh_scalp *scalp,
                          uint32_t triangles, kkh_cap **cap, kkh_error *error);

#endif
