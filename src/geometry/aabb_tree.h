/* A bounding volume hierarchy over triangles, segments or points, for nearest-point searches and ray casts.
 *
 * It keeps its own copy of the geometry and is constant once built, so threads may share it. Queries do not
 * allocate, and give the same bits everywhere. */
#ifndef KKH_GEOMETRY_AABB_TREE_H
#define KKH_GEOMETRY_AABB_TREE_H

#include "base/arena.h"
#include "geometry/box.h"

typedef struct kkh_aabb_node {
    kkh_box box;
    uint32_t first; /* a leaf's first item, or the first of a branch's two children */
    uint32_t count; /* of a leaf's items; 0 for a branch */
} kkh_aabb_node;

typedef struct kkh_aabb_tree {
    uint32_t count;            /* of items. A tree of all zeros is empty */
    uint32_t corners_per_item; /* 1 to 3 */
    const kkh_aabb_node *nodes;
    const uint32_t *items;   /* the caller's number for each, leaf by leaf */
    const kkh_vec3 *corners; /* in the same order */
} kkh_aabb_tree;

/* Each returns false if memory ran out. An item is the number of a triangle, a segment or a point in
 * `indices`. With NULL for those, the positions are taken in order. */
bool kkh_aabb_tree_of_triangles(kkh_arena *arena, const float *positions, const uint32_t *indices,
                                uint32_t triangle_count, kkh_aabb_tree *tree);
bool kkh_aabb_tree_of_segments(kkh_arena *arena, const float *positions, const uint32_t *indices,
                               uint32_t segment_count, kkh_aabb_tree *tree);
bool kkh_aabb_tree_of_points(kkh_arena *arena, const float *positions, const uint32_t *indices,
                             uint32_t point_count, kkh_aabb_tree *tree);

typedef struct kkh_hit {
    uint32_t item; /* KKH_NONE if nothing was found */
    float distance;
    kkh_vec3 point;
    float weights[3]; /* of the item's corners, which sum to 1 */
    bool front;       /* the query's point is on the side from which the corners run counter-clockwise */
} kkh_hit;

/* Is asked only about hits that would be the best so far. One that refuses all sees every hit within reach,
 * in no given order. */
typedef struct kkh_hit_filter {
    bool (*accepts)(void *context, const kkh_hit *hit);
    void *context;
} kkh_hit_filter;

/* The nearest point of any item, no farther than `reach`, which may be INFINITY. Of items equally near it
 * takes the lowest. `filter` may be NULL; a filter that refuses most items needs a short reach to be fast. */
kkh_hit kkh_nearest(const kkh_aabb_tree *tree, kkh_vec3 point, float reach, const kkh_hit_filter *filter);

/* The first triangle that a ray meets, from either side, at a distance from 0 to `reach`. No ray slips
 * between triangles that share an edge or a corner. */
kkh_hit kkh_raycast(const kkh_aabb_tree *tree, kkh_vec3 origin, kkh_vec3 unit_direction, float reach,
                    const kkh_hit_filter *filter);

#endif
