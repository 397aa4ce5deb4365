/* Regions of the skin, found by how far the targets that shape them move each vertex. */
#include "human/bare_mesh.h"

static const struct {
    const char *name;
    const char *targets[4];
} recipes[] = {
    {"lips",
     {"mouth/mouth-upperlip-volume-incr", "mouth/mouth-upperlip-volume-decr",
      "mouth/mouth-lowerlip-volume-incr", "mouth/mouth-lowerlip-volume-decr"}},
    {"nipples", {"breast/nipple-point-incr", "breast/nipple-point-decr", "breast/nipple-size-incr"}}};

/* Returns the farthest of all. */
static float measure_moves(const kkh_pack *pack, const char *const targets[4], int16_t *offsets, float *moves)
{
    float farthest = 0.0f;
    for (size_t at = 0; at < 4 && targets[at]; at++) {
        const uint32_t target = kkh_pack_find_target(pack, targets[at]);
        if (target == KKH_NONE)
            continue;
        kkh_layers_expand(&pack->layers, target, offsets);
        for (size_t vertex = 0; vertex < pack->info.vertex_count; vertex++) {
            const int16_t *offset = offsets + 3 * vertex;
            if ((offset[0] | offset[1] | offset[2]) == 0)
                continue;
            moves[vertex] = kkh_max(moves[vertex], kkh_v3_length(kkh_v3(offset[0], offset[1], offset[2])));
            farthest = kkh_max(farthest, moves[vertex]);
        }
    }
    return farthest;
}

static kkh_region list_region(kkh_arena *arena, const kkh_bare_mesh *mesh, const float *moves, float farthest)
{
    size_t count = 0;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        count += moves[mesh->source_vertex[vertex]] > 0.0f ? 1 : 0;
    uint32_t *vertices = KKH_NEW(arena, uint32_t, count);
    float *values = KKH_NEW(arena, float, count);
    kkh_region region = {.vertices = vertices, .values = values};
    for (uint32_t vertex = 0; vertices && values && vertex < mesh->vertex_count; vertex++) {
        if (moves[mesh->source_vertex[vertex]] > 0.0f) {
            vertices[region.count] = vertex;
            values[region.count++] = moves[mesh->source_vertex[vertex]] / farthest;
        }
    }
    return region;
}

kkh_status kkh_bare_regions(kkh_arena *arena, kkh_bare_mesh *mesh, kkh_error *error)
{
    const kkh_pack *pack = mesh->plan->pack;
    kkh_region *regions = KKH_NEW(arena, kkh_region, KKH_COUNT_OF(recipes));
    int16_t *offsets = KKH_NEW_RAW(arena, int16_t, 3 * (size_t)pack->info.vertex_count);
    for (size_t recipe = 0; recipe < KKH_COUNT_OF(recipes); recipe++) {
        float *moves = KKH_NEW(arena, float, pack->info.vertex_count);
        if (!regions || !offsets || !moves)
            return kkh_fail_memory(error);
        const float farthest = measure_moves(pack, recipes[recipe].targets, offsets, moves);
        if (farthest > 0.0f) {
            regions[mesh->region_count] = list_region(arena, mesh, moves, farthest);
            regions[mesh->region_count++].name = recipes[recipe].name;
        }
        kkh_arena_free(arena, moves);
    }
    kkh_arena_free(arena, offsets);
    mesh->regions = regions;
    return arena->failed ? kkh_fail_memory(error) : KKH_OK;
}
