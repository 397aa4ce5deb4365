#include "geometry/adjacency.h"

#include "geometry/index_table.h"

bool kkh_vertex_neighbours(kkh_arena *arena, const uint32_t *indices, uint32_t index_count,
                           uint32_t vertex_count, kkh_groups *neighbours)
{
    KKH_ASSERT(index_count % 3 == 0);
    if (!kkh_group_by_key(arena, indices, index_count, vertex_count, neighbours))
        return false;
    for (uint32_t at = 0; at < index_count; at++)
        neighbours->items[at] = indices[kkh_next_corner(neighbours->items[at])];
    return true;
}

uint32_t *kkh_edge_twins(kkh_arena *arena, const uint32_t *indices, uint32_t index_count)
{
    KKH_ASSERT(index_count % 3 == 0);
    uint32_t *twins = KKH_NEW_RAW(arena, uint32_t, index_count);
    kkh_index_table firsts;
    if (!twins || !kkh_index_table_make(arena, index_count, &firsts))
        return NULL;
    for (uint32_t corner = 0; corner < index_count; corner++) {
        uint32_t *first =
            kkh_index_table_at(&firsts, kkh_edge_key(indices[corner], indices[kkh_next_corner(corner)]));
        twins[corner] = *first;
        if (*first == KKH_NONE)
            *first = corner;
        else
            twins[*first] = corner;
    }
    kkh_arena_free(arena, firsts.slots);
    return twins;
}

uint32_t *kkh_islands(kkh_arena *arena, const uint32_t *indices, uint32_t index_count, uint32_t vertex_count)
{
    uint32_t *roots = KKH_NEW_RAW(arena, uint32_t, vertex_count);
    if (!roots)
        return NULL;
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++)
        roots[vertex] = vertex;
    for (uint32_t corner = 0; corner < index_count; corner++) {
        KKH_ASSERT(indices[corner] < vertex_count);
        const uint32_t root = kkh_set_root(roots, indices[corner - corner % 3]);
        roots[kkh_set_root(roots, indices[corner])] = root;
    }
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++)
        roots[vertex] = kkh_set_root(roots, vertex);
    return roots;
}
