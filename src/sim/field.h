/* The distance to a part of the body, for collisions. Each cell of a grid holds the plane that stands for the
 * surface near it, so that one load gives both the distance and the way out. */
#ifndef KKH_SIM_FIELD_H
#define KKH_SIM_FIELD_H

#include "hair/grow/head.h"

typedef struct kkh_field {
    kkh_vec3 origin; /* the middle of the first cell */
    float cell;
    uint32_t size[3];
    float *planes; /* 4 a cell: a unit normal n and an offset w, so that the distance of p is n.p + w */
} kkh_field;

/* The triangles of a body that have a corner on one of some limbs, above a height. */
typedef struct kkh_field_source {
    const kkh_body *body;
    const uint8_t *limbs; /* a kkh_limb for each vertex */
    uint32_t wanted;      /* a bit for each kkh_limb */
    float lowest;
    float cell;
} kkh_field_source;

/* The solid is all that lies between the frontmost and the backmost surface, so it needs no closed mesh, and
 * layers of clothes count as one. With no triangles everything is far outside. False if memory ran out. */
bool kkh_field_build(kkh_arena *arena, const kkh_field_source *source, kkh_field *field);

static inline const float *kkh_field_plane(const kkh_field *field, kkh_vec3 point)
{
    const kkh_vec3 at = kkh_v3_scale(kkh_v3_sub(point, field->origin), 1.0f / field->cell);
    const size_t x = (uint32_t)kkh_clamp(at.x + 0.5f, 0.0f, (float)(field->size[0] - 1));
    const size_t y = (uint32_t)kkh_clamp(at.y + 0.5f, 0.0f, (float)(field->size[1] - 1));
    const size_t z = (uint32_t)kkh_clamp(at.z + 0.5f, 0.0f, (float)(field->size[2] - 1));
    return field->planes + 4 * (x + field->size[0] * (y + field->size[1] * z));
}

static inline float kkh_field_distance(const kkh_field *field, kkh_vec3 point)
{
    const float *plane = kkh_field_plane(field, point);
    return kkh_v3_dot(kkh_v3_at(plane, 0), point) + plane[3];
}

#endif
