/* Lower levels of detail as index lists over the same vertices, the same on every machine. */
#ifndef KKH_GEOMETRY_SIMPLIFY_H
#define KKH_GEOMETRY_SIMPLIFY_H

#include "base/arena.h"

enum {
    KKH_LEVELS = 4 /* full detail, and three lower */
};

typedef struct kkh_simplify_mesh {
    uint32_t vertex_count;
    const float *positions; /* 3 a vertex; vertices at one place form a seam, which keeps its course */
    const uint16_t *joints; /* 4 a vertex, with weights; both may be NULL. Bends keep more triangles */
    const float *weights;
    const float *importance; /* how many times an error counts at each vertex; NULL means 1 */
    uint32_t index_count;
    const uint32_t *indices;
    bool swings_wide; /* its weights differ over cloth far from any joint, where long triangles would fold */
    const uint32_t *dyes; /* or NULL. A triangle that stays never swaps a corner for one of another dye */
} kkh_simplify_mesh;

typedef struct kkh_index_list {
    uint32_t count;
    const uint32_t *indices;
} kkh_index_list;

/* The share of the triangles that a level keeps: 1, 0.5, 0.2 and 0.06. */
float kkh_level_share(uint32_t level);

/* Collapses edges until about `triangle_count` triangles are left, and orders them for the vertex cache.
 * With nothing to collapse, it only orders them. */
kkh_status kkh_simplify(kkh_arena *arena, const kkh_simplify_mesh *mesh, uint32_t triangle_count,
                        kkh_index_list *result, kkh_error *error);

/* What thinning a mesh several times over did to one vertex. */
typedef struct kkh_vertex_fate {
    uint32_t thinnings; /* how many it outlasted */
    uint32_t heir;      /* the vertex that has its triangles after the next, or KKH_NONE if they are gone */
} kkh_vertex_fate;

/* Simplifies a mesh that kkh_simplify has left to each of a falling run of triangle counts, and writes a fate
 * for every vertex. The thinner mesh is the same triangles between heirs, less those that lose a corner. */
kkh_status kkh_simplify_in_stages(const kkh_allocator *allocator, const kkh_simplify_mesh *mesh,
                                  const uint32_t *triangle_counts, uint32_t stage_count,
                                  kkh_vertex_fate *fates, kkh_error *error);

/* Orders triangles in place, so that a GPU's vertex cache shades each vertex few times. */
kkh_status kkh_order_triangles(const kkh_allocator *allocator, uint32_t *indices, uint32_t index_count,
                               uint32_t vertex_count, kkh_error *error);

#endif
