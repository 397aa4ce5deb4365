/* The distance to a part of the body, for collisions. Each cell of a grid holds the plane that stands for the
 * surface near it, so that one load gives both the distance and the way out. */
#ifndef KKH_SIM_DISTANCE_FIELD_H
#define KKH_SIM_DISTANCE_FIELD_H

#include "geometry/grid.h"

#include <kkhuman/body.h>

typedef struct kkh_distance_field {
    kkh_grid grid;
    float *planes; /* 4 a cell: a unit normal n and an offset w, so that the distance of p is n.p + w */
} kkh_distance_field;

/* The triangles of a body that have a corner on one of some segments, above a height. */
typedef struct kkh_field_source {
    const kkh_body *body;
    const uint8_t *segments; /* a label below 32 for each vertex */
    uint32_t wanted;         /* a bit for each label */
    float lowest;
    float cell;
} kkh_field_source;

/* The solid is all that lies between the frontmost and the backmost surface, so it needs no closed mesh, and
 * layers of clothes count as one. With no triangles everything is far outside. False if memory ran out. */
bool kkh_field_build(kkh_arena *arena, const kkh_field_source *source, kkh_distance_field *field);

static inline const float *kkh_field_plane(const kkh_distance_field *field, kkh_vec3 point)
{
    return field->planes + 4 * kkh_grid_nearest_cell(&field->grid, point);
}

static inline float kkh_field_distance(const kkh_distance_field *field, kkh_vec3 point)
{
    const float *plane = kkh_field_plane(field, point);
    return kkh_v3_dot(kkh_v3_at(plane, 0), point) + plane[3];
}

#endif
