#include "makehuman/base.h"

#include "pack/pack.h"
#include "part/skin_map.h"

void kkh_vertex_weights_add(kkh_vertex_weights *to, uint32_t joint, float weight)
{
    uint32_t place = to->count;
    if (place == KKH_BASE_WEIGHTS) {
        place = 0;
        for (uint32_t at = 1; at < KKH_BASE_WEIGHTS; at++)
            place = to->weights[at] < to->weights[place] ? at : place;
    }
    if (joint == KKH_NONE || weight <= (place == to->count ? 0.0f : to->weights[place]))
        return;
    to->count += place == to->count ? 1 : 0;
    to->joints[place] = (uint16_t)joint;
    to->weights[place] = weight;
}

static void gather_weights(const kkh_wearer *wearer, kkh_vertex_weights *weights)
{
    const kkh_pack *pack = wearer->pack;
    for (const kkh_pack_bone *bone = pack->bones; bone < pack->bones + pack->info.bone_count; bone++) {
        const uint32_t joint = kkh_rig_find_joint(wearer->reference->rig, bone->name);
        for (uint32_t at = 0; at < bone->weight_count; at++)
            kkh_vertex_weights_add(&weights[bone->weight_vertices[at]], joint, bone->weights[at]);
    }
    for (kkh_vertex_weights *own = weights; own < weights + pack->info.vertex_count; own++) {
        float sum = 0.0f;
        for (uint32_t at = 0; at < own->count; at++)
            sum += own->weights[at];
        for (uint32_t at = 0; at < own->count; at++)
            own->weights[at] /= sum;
    }
}

static kkh_status build(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const kkh_wearer *wearer = context;
    const uint32_t count = wearer->pack->info.vertex_count;
    kkh_asset_base *base = KKH_NEW(arena, kkh_asset_base, 1);
    kkh_vertex_weights *weights = KKH_NEW(arena, kkh_vertex_weights, count);
    uint32_t *nearest_skin = KKH_NEW_RAW(arena, uint32_t, count);
    uint32_t *body_vertex = KKH_NEW_RAW(arena, uint32_t, count);
    if (!base || !weights || !nearest_skin || !body_vertex)
        return kkh_fail_memory(error);
    gather_weights(wearer, weights);
    const kkh_skin_map *map = NULL;
    KKH_TRY(kkh_skin_map_get(wearer, &map, error));
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        nearest_skin[vertex] = vertex;
        if (map->vertex_of[vertex] == KKH_NONE)
            KKH_TRY(kkh_nearest_skin(wearer, wearer->reference_points + 4 * (size_t)wearer->point_of[vertex],
                                     1, &nearest_skin[vertex], error));
        body_vertex[vertex] = map->vertex_of[nearest_skin[vertex]];
    }
    *base = (kkh_asset_base){weights, nearest_skin, body_vertex};
    *item = base;
    return KKH_OK;
}

kkh_status kkh_asset_base_get(const kkh_wearer *wearer, const kkh_asset_base **base, kkh_error *error)
{
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(wearer->cache, build, "", wearer, &item, error));
    *base = item;
    return KKH_OK;
}
