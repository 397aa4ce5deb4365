/* Axis-aligned bounding boxes. */
#ifndef KKH_GEOMETRY_BOX_H
#define KKH_GEOMETRY_BOX_H

#include "base/maths.h"

#include <float.h>
#include <stdbool.h>

typedef struct kkh_box {
    kkh_vec3 low, high;
} kkh_box;

#define KKH_BOX_EMPTY ((kkh_box){{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}})

static inline bool kkh_box_is_empty(kkh_box box)
{
    return !(box.low.x <= box.high.x && box.low.y <= box.high.y && box.low.z <= box.high.z);
}

/* A coordinate that is NaN is left out. */
static inline void kkh_box_add(kkh_box *box, kkh_vec3 point)
{
    box->low = kkh_v3_min(point, box->low);
    box->high = kkh_v3_max(point, box->high);
}

static inline kkh_box kkh_box_union(kkh_box a, kkh_box b)
{
    return (kkh_box){kkh_v3_min(a.low, b.low), kkh_v3_max(a.high, b.high)};
}

/* Around `count` positions: those that `indices` names, or with NULL the first ones. */
static inline kkh_box kkh_box_of(const float *positions, const uint32_t *indices, size_t count)
{
    kkh_box box = KKH_BOX_EMPTY;
    for (size_t at = 0; at < count; at++)
        kkh_box_add(&box, kkh_v3_at(positions, indices ? indices[at] : at));
    return box;
}

static inline kkh_vec3 kkh_box_size(kkh_box box)
{
    return kkh_v3_sub(box.high, box.low);
}

static inline kkh_vec3 kkh_box_centre(kkh_box box)
{
    return kkh_v3_lerp(box.low, box.high, 0.5f);
}

static inline float kkh_box_longest_side(kkh_box box)
{
    const kkh_vec3 size = kkh_box_size(box);
    return kkh_max(size.x, kkh_max(size.y, size.z));
}

/* 0 for a point inside. */
static inline float kkh_box_distance_squared(kkh_box box, kkh_vec3 point)
{
    const kkh_vec3 gap = kkh_v3_sub(kkh_v3_min(kkh_v3_max(point, box.low), box.high), point);
    return kkh_v3_dot(gap, gap);
}

#endif
