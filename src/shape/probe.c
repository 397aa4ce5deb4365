#include "shape/probe.h"

#include <string.h>

enum {
    MOST_SLOTS = KKH_PROBE_BLOCKS * KKH_BLOCK
};

static bool is_wanted(const kkh_vertex_set *vertices, uint16_t vertex)
{
    return vertex != KKH_NO_VERTEX && kkh_bit_test(vertices->bits, vertex);
}

/* `blocks` and `values` start as zeros, with room for all the slots. */
static kkh_layer take_slots(const kkh_layer *whole, const uint32_t *slots, uint32_t count, uint16_t *blocks,
                            int16_t *values)
{
    kkh_layer taken = {0, blocks, values};
    for (uint32_t first = 0; first < count; first += KKH_BLOCK) {
        int16_t *to = values + (size_t)taken.block_count * KKH_BLOCK_VALUES;
        bool any = false;
        for (uint32_t at = first; at < count && at < first + KKH_BLOCK; at++) {
            const int16_t *from = kkh_layer_block(whole, slots[at] / KKH_BLOCK);
            for (size_t row = 0; from && row < KKH_BLOCK_VALUES; row += KKH_BLOCK) {
                to[row + at - first] = from[row + slots[at] % KKH_BLOCK];
                any = any || to[row + at - first] != 0;
            }
        }
        if (any)
            blocks[taken.block_count++] = (uint16_t)(first / KKH_BLOCK);
    }
    return taken;
}

static bool take_layers(kkh_arena *arena, const kkh_layers *whole, const uint32_t *slots, uint32_t count,
                        kkh_layer *taken)
{
    size_t room = KKH_PROBE_BLOCKS;
    for (uint32_t layer = 0; layer < whole->layer_count; layer++) {
        uint16_t blocks[KKH_PROBE_BLOCKS];
        int16_t values[KKH_PROBE_BLOCKS * KKH_BLOCK_VALUES] = {0};
        room += take_slots(&whole->layers[layer], slots, count, blocks, values).block_count;
    }
    uint16_t *blocks = KKH_NEW(arena, uint16_t, room);
    int16_t *values = KKH_NEW(arena, int16_t, room * KKH_BLOCK_VALUES);
    if (!blocks || !values)
        return false;
    for (size_t layer = 0, used = 0; layer < whole->layer_count; used += taken[layer++].block_count)
        taken[layer] =
            take_slots(&whole->layers[layer], slots, count, blocks + used, values + used * KKH_BLOCK_VALUES);
    return true;
}

kkh_status kkh_probe_build(kkh_arena *arena, const kkh_pack *pack, const kkh_vertex_set *vertices,
                           kkh_shape_plan *plan, kkh_error *error)
{
    const kkh_layers *whole = &pack->layers;
    kkh_layers *layers = kkh_arena_copy(arena, whole, 1, sizeof *whole);
    kkh_layer *taken = KKH_NEW(arena, kkh_layer, whole->layer_count);
    uint16_t *vertex_in = KKH_NEW_RAW(arena, uint16_t, (size_t)2 * MOST_SLOTS);
    if (!layers || !taken || !vertex_in)
        return kkh_fail_memory(error);
    memset(vertex_in, 0xFF, sizeof *vertex_in * 2 * MOST_SLOTS);

    uint32_t slots[MOST_SLOTS];
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < whole->block_count * KKH_BLOCK; slot++) {
        if (!is_wanted(vertices, whole->vertex_in[0][slot]) &&
            !is_wanted(vertices, whole->vertex_in[1][slot]))
            continue;
        if (count == MOST_SLOTS)
            return kkh_fail(error, KKH_ERROR_TOO_LARGE, "measuring this pack needs over %d vertices",
                            MOST_SLOTS);
        vertex_in[count] = whole->vertex_in[0][slot];
        vertex_in[MOST_SLOTS + count] = whole->vertex_in[1][slot];
        slots[count++] = slot;
    }
    if (!take_layers(arena, whole, slots, count, taken))
        return kkh_fail_memory(error);
    layers->block_count = (kkh_blocks_for(count) + 1) / 2 * 2;
    layers->vertex_in[0] = vertex_in;
    layers->vertex_in[1] = vertex_in + MOST_SLOTS;
    layers->layers = taken;
    return kkh_shape_plan_build(arena, pack, layers, plan, error);
}

void kkh_probe_run(kkh_probe *probe, const kkh_shape_plan *plan, const float *values)
{
    KKH_ASSERT(kkh_shape_size(plan, false) <= sizeof probe->memory + KKH_ALIGNMENT);
    kkh_shape_start(&probe->shape, plan, false, probe->memory);
    (void)kkh_shape_update(&probe->shape, values);
}
