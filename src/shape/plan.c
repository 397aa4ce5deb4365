#include "shape/shape.h"

#include "shape/weights.h"

#include <string.h>

static const float off_the_skin = 1000.0f;

static int32_t to_sum(float decimetres)
{
    return (int32_t)floor((double)decimetres * 1000.0 * KKH_WEIGHT_ONE + 0.5);
}

/* Twins are nearly always exact mirror images. */
static void fill_base(const kkh_pack *pack, const kkh_layers *layers, int32_t *base, uint64_t *lopsided)
{
    const size_t size = (size_t)layers->block_count * KKH_BLOCK_VALUES;
    for (size_t slot = 0; slot < (size_t)layers->block_count * KKH_BLOCK; slot++) {
        const size_t first = layers->vertex_in[0][slot], second = layers->vertex_in[1][slot];
        for (size_t axis = 0; axis < 3; axis++) {
            int32_t *sum = base + slot / KKH_BLOCK * KKH_BLOCK_VALUES + axis * KKH_BLOCK + slot % KKH_BLOCK;
            if (first != KKH_NO_VERTEX)
                sum[0] = to_sum(pack->positions[3 * first + axis]);
            if (second == KKH_NO_VERTEX)
                continue;
            const int32_t own = to_sum(pack->positions[3 * second + axis] * (axis == 0 ? -1.0f : 1.0f));
            sum[size] = (int32_t)((uint32_t)own - (uint32_t)sum[0]);
            if (sum[size] != 0)
                kkh_bit_set(lopsided, slot / KKH_BLOCK);
        }
    }
}

static void need_vertex(kkh_shape_plan *plan, uint32_t vertex)
{
    const uint32_t point = plan->point_of[vertex];
    if (point != KKH_NONE && point / (2 * KKH_BLOCK) >= plan->body_blocks)
        plan->body_blocks = point / (2 * KKH_BLOCK) + 1;
}

static void count_body_blocks(kkh_shape_plan *plan)
{
    const kkh_pack *pack = plan->pack;
    for (uint32_t corner = 0; corner < 4 * pack->face_count; corner++)
        if (kkh_pack_face_kind(pack, corner / 4) <= KKH_GROUP_TONGUE)
            need_vertex(plan, pack->face_vertices[corner]);
    for (uint32_t joint = 0; joint < pack->joint_count; joint++)
        for (uint32_t at = 0; at < pack->joints[joint].count; at++)
            need_vertex(plan, pack->joints[joint].vertices[at]);
    plan->body_blocks += plan->body_blocks % 2;
}

kkh_status kkh_shape_plan_build(kkh_arena *arena, const kkh_pack *pack, const kkh_layers *layers,
                                kkh_shape_plan *plan, kkh_error *error)
{
    const uint32_t point_count = 2 * layers->block_count * KKH_BLOCK;
    uint32_t *point_of = KKH_NEW_RAW(arena, uint32_t, pack->info.vertex_count);
    int32_t *base = KKH_NEW(arena, int32_t, 3 * (size_t)point_count);
    uint64_t *lopsided = KKH_NEW(arena, uint64_t, kkh_words_for(layers->block_count));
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
        if (vertex != KKH_NO_VERTEX)
            point_of[vertex] = point;
    }
    fill_base(pack, layers, base, lopsided);
    for (uint32_t corner = 0; corner < 4 * pack->face_count; corner++)
        if (kkh_pack_face_kind(pack, corner / 4) == KKH_GROUP_SKIN &&
            point_of[pack->face_vertices[corner]] != KKH_NONE)
            floor_bias[point_of[pack->face_vertices[corner]]] = 0.0f;
    for (uint32_t slider = 0; slider < pack->info.slider_count; slider++)
        default_values[slider] = pack->sliders[slider].shown.default_value;
    *plan =
        (kkh_shape_plan){pack, layers, point_count, point_of, 0, base, lopsided, floor_bias, default_values};
    count_body_blocks(plan);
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
