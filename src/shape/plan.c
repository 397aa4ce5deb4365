#include "shape/shape.h"

#include "shape/weights.h"

#include <string.h>

static const float off_the_skin = 1000.0f;

static int32_t to_sum(float decimetres)
{
    return (int32_t)floor((double)decimetres * 1000.0 * KKH_WEIGHT_ONE + 0.5);
}

kkh_status kkh_shape_plan_build(kkh_arena *arena, const kkh_pack *pack, const kkh_layers *layers,
                                kkh_shape_plan *plan, kkh_error *error)
{
    const uint32_t point_count = 2 * layers->block_count * KKH_BLOCK;
    uint32_t *point_of = KKH_NEW_RAW(arena, uint32_t, pack->info.vertex_count);
    int32_t *base = KKH_NEW(arena, int32_t, 3 * (size_t)point_count);
    float *floor_bias = KKH_NEW_RAW(arena, float, point_count);
    float *default_values = KKH_NEW(arena, float, pack->info.slider_count);
    if (arena->failed)
        return kkh_fail_memory(error);

    memset(point_of, 0xFF, pack->info.vertex_count * sizeof *point_of);
    for (uint32_t point = 0; point < point_count; point++) {
        const size_t twin = point / KKH_BLOCK % 2;
        const size_t block = point / KKH_BLOCK / 2;
        const size_t lane = point % KKH_BLOCK;
        const size_t vertex = layers->vertex_in[twin][block * KKH_BLOCK + lane];
        floor_bias[point] = off_the_skin;
        if (vertex == KKH_NO_VERTEX)
            continue;
        point_of[vertex] = point;
        int32_t *sums = base + (twin * layers->block_count + block) * KKH_BLOCK_VALUES + lane;
        for (size_t axis = 0; axis < 3; axis++)
            sums[axis * KKH_BLOCK] =
                to_sum(pack->positions[3 * vertex + axis]) * (twin == 1 && axis == 0 ? -1 : 1);
    }
    for (uint32_t corner = 0; corner < 4 * pack->face_count; corner++)
        if (kkh_pack_face_kind(pack, corner / 4) == KKH_GROUP_SKIN &&
            point_of[pack->face_vertices[corner]] != KKH_NONE)
            floor_bias[point_of[pack->face_vertices[corner]]] = 0.0f;
    for (uint32_t slider = 0; slider < pack->info.slider_count; slider++)
        default_values[slider] = pack->sliders[slider].shown.default_value;
    *plan = (kkh_shape_plan){pack, layers, point_count, point_of, base, floor_bias, default_values};
    return KKH_OK;
}

static kkh_status build_whole_plan(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const kkh_pack *pack = context;
    kkh_shape_plan *plan = KKH_NEW(arena, kkh_shape_plan, 1);
    *item = plan;
    return plan ? kkh_shape_plan_build(arena, pack, &pack->layers, plan, error) : kkh_fail_memory(error);
}

kkh_status kkh_shape_plan_get(const kkh_pack *pack, const kkh_shape_plan **plan, kkh_error *error)
{
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(pack->cache, build_whole_plan, "", pack, &item, error));
    *plan = item;
    return KKH_OK;
}
