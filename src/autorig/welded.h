/* A mesh's shape alone: one point for the vertices at each place, and the islands that they form: its
 * separate pieces. */
#ifndef KKH_AUTORIG_WELDED_H
#define KKH_AUTORIG_WELDED_H

#include "base/arena.h"
#include "base/error.h"
#include "geometry/box.h"
#include "geometry/triangles.h"

#include <kkhuman/io.h>

typedef struct kkh_triangles {
    const kkh_vec3 *points;
    const uint32_t *corners; /* 3 a triangle */
    uint32_t count;
} kkh_triangles;

typedef struct kkh_island {
    uint32_t first_triangle;
    uint32_t triangle_count;
    float area;
} kkh_island;

typedef struct kkh_welded {
    /* A point is (position - centre) / extent, so that no sum depends on the mesh's unit or place. */
    kkh_vec3 centre;
    float extent;
    uint32_t point_count;
    const uint32_t *point_of; /* for each of the mesh's vertices */
    kkh_triangles triangles;  /* piece by piece */
    uint32_t island_count;
    const kkh_island *islands; /* the largest first */
    const uint32_t *island_of; /* for each point; KKH_NONE if it is in no triangle */
} kkh_welded;

/* The mesh must have been checked. */
kkh_status kkh_weld_mesh(const kkh_mesh *mesh, kkh_arena *arena, kkh_welded *welded, kkh_error *error);

static inline kkh_vec3 kkh_corner(const kkh_triangles *triangles, size_t triangle, size_t corner)
{
    return triangles->points[triangles->corners[3 * triangle + corner]];
}

/* `points` are the welded ones, or a moved copy. */
static inline kkh_triangles kkh_island_triangles(const kkh_welded *welded, const kkh_vec3 *points,
                                                 uint32_t index)
{
    const kkh_island *island = &welded->islands[index];
    return (kkh_triangles){points, &welded->triangles.corners[3 * (size_t)island->first_triangle],
                           island->triangle_count};
}

/* The normal, twice as long as the triangle's area. */
static inline kkh_vec3 kkh_triangle_cross(const kkh_triangles *triangles, size_t triangle)
{
    return kkh_area_normal(kkh_corner(triangles, triangle, 0), kkh_corner(triangles, triangle, 1),
                           kkh_corner(triangles, triangle, 2));
}

kkh_vec3 kkh_triangle_centre(const kkh_triangles *triangles, size_t triangle);

static inline kkh_box kkh_triangles_box(const kkh_triangles *triangles)
{
    return kkh_box_of(&triangles->points->x, triangles->corners, 3 * (size_t)triangles->count);
}

/* For a function that returns a status: the refusal of a shape, with its cause. */
#define kkh_no_humanoid(error, cause) kkh_fail(error, KKH_ERROR_UNSUPPORTED, "no humanoid found: %s", cause)

#endif
