/* What touches what in a list of triangles. A corner is a place in the index list: its triangle is corner /
 * 3, and it also names the edge that leaves it. For the corners at each vertex, use kkh_group_by_key on the
 * indices. Weld first if seams should not part the mesh. */
#ifndef KKH_GEOMETRY_ADJACENCY_H
#define KKH_GEOMETRY_ADJACENCY_H

#include "geometry/groups.h"

static inline uint32_t kkh_next_corner(uint32_t corner)
{
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

/* Lists under each vertex the far ends of the edges that leave it. That is each neighbour once, less one at
 * an open border. False if the arena has failed. */
bool kkh_vertex_neighbours(kkh_arena *arena, const uint32_t *indices, uint32_t index_count,
                           uint32_t vertex_count, kkh_groups *neighbours);

/* For each corner, the corner of another triangle whose edge joins the same two vertices, or KKH_NONE at an
 * open border. Where more than two meet, the first names the last and the others name the first. NULL if
 * memory ran out. */
uint32_t *kkh_edge_twins(kkh_arena *arena, const uint32_t *indices, uint32_t index_count);

/* For each vertex, the one that stands for its island: all the vertices that triangles connect it to. NULL if
 * memory ran out. */
uint32_t *kkh_islands(kkh_arena *arena, const uint32_t *indices, uint32_t index_count, uint32_t vertex_count);

/* Union-find: the item that stands for the set of `item`. A root is its own parent. */
static inline uint32_t kkh_set_root(uint32_t *parents, uint32_t item)
{
    while (parents[item] != item) {
        parents[item] = parents[parents[item]];
        item = parents[item];
    }
    return item;
}

#endif
