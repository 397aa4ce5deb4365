/* Pairs each vertex with its mirror twin, and orders the pairs so that a block is a small patch. */
#include "base/maths.h"
#include "pack/pack.h"

#include <stdlib.h>
#include <string.h>

typedef struct slot {
    float key[3]; /* |x|, y, z, turned so that key[0] is the axis being sorted */
    uint16_t vertices[2];
    uint8_t kind;
    bool on_left;
} slot;

static int compare_places(const slot *a, const slot *b)
{
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    for (size_t axis = 0; axis < 3; axis++)
        if (a->key[axis] != b->key[axis])
            return a->key[axis] < b->key[axis] ? -1 : 1;
    return 0;
}

static int compare_slots(const void *first, const void *second)
{
    const slot *a = first;
    const slot *b = second;
    const int order = compare_places(a, b);
    return order != 0                 ? order
           : a->on_left != b->on_left ? (a->on_left ? 1 : -1)
                                      : a->vertices[0] - b->vertices[0];
}

/* Halves the slots across their longest extent, at a whole block, until single blocks are left. */
static void order_by_place(slot *slots, size_t count)
{
    kkh_vec3 low = kkh_v3_at(slots[0].key, 0);
    kkh_vec3 high = low;
    for (size_t at = 1; at < count; at++) {
        low = kkh_v3_min(low, kkh_v3_at(slots[at].key, 0));
        high = kkh_v3_max(high, kkh_v3_at(slots[at].key, 0));
    }
    const kkh_vec3 extent = kkh_v3_sub(high, low);
    const size_t axis = extent.x >= kkh_max(extent.y, extent.z) ? 0 : extent.y >= extent.z ? 1 : 2;
    for (size_t at = 0; at < count; at++) {
        const float first = slots[at].key[0];
        slots[at].key[0] = slots[at].key[axis];
        slots[at].key[axis] = first;
    }
    qsort(slots, count, sizeof *slots, compare_slots);
    /* Halving goes on inside a block, since near neighbours give small differences to store. */
    const size_t half = count > KKH_BLOCK ? (count / KKH_BLOCK + 1) / 2 * KKH_BLOCK : count / 2;
    if (count > 2) {
        order_by_place(slots, half);
        order_by_place(slots + half, count - half);
    }
}

static size_t pair_twins(const kkh_pack *pack, slot *slots)
{
    for (uint32_t vertex = 0; vertex < pack->info.vertex_count; vertex++) {
        const kkh_vec3 place = kkh_v3_at(pack->positions, vertex);
        slots[vertex] = (slot){{fabsf(place.x), place.y, place.z},
                               {(uint16_t)vertex, KKH_NO_VERTEX},
                               KKH_GROUP_HELPER,
                               place.x > 0.0f};
    }
    for (uint32_t corner = 0; corner < 4 * pack->face_count; corner++) {
        uint8_t *kind = &slots[pack->face_vertices[corner]].kind;
        if (kkh_pack_face_kind(pack, corner / 4) < *kind)
            *kind = (uint8_t)kkh_pack_face_kind(pack, corner / 4);
    }
    qsort(slots, pack->info.vertex_count, sizeof *slots, compare_slots);

    size_t count = 0;
    for (size_t at = 0; at < pack->info.vertex_count; at++) {
        slot *last = count > 0 ? &slots[count - 1] : NULL;
        if (last && !last->on_left && last->vertices[1] == KKH_NO_VERTEX && slots[at].on_left &&
            compare_places(last, &slots[at]) == 0)
            last->vertices[1] = slots[at].vertices[0];
        else
            slots[count++] = slots[at];
    }
    return count;
}

kkh_status kkh_layers_lay_out(kkh_arena *arena, const kkh_pack *pack, kkh_layers *layers, kkh_error *error)
{
    const size_t capacity = pack->info.vertex_count + (size_t)(KKH_GROUP_HELPER + 2) * KKH_BLOCK;
    slot *slots = KKH_NEW(arena, slot, pack->info.vertex_count);
    uint16_t *vertex_in = KKH_NEW_RAW(arena, uint16_t, 2 * capacity);
    if (!slots || !vertex_in)
        return kkh_fail_memory(error);
    memset(vertex_in, 0xFF, 2 * capacity * sizeof *vertex_in);

    const size_t count = pair_twins(pack, slots);
    size_t block_count = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && slots[end].kind == slots[first].kind)
            end++;
        order_by_place(slots + first, end - first);
        for (size_t at = first; at < end; at++)
            for (size_t twin = 0; twin < 2; twin++)
                vertex_in[twin * capacity + block_count * KKH_BLOCK + at - first] = slots[at].vertices[twin];
        block_count += kkh_blocks_for((uint32_t)(end - first));
    }
    kkh_arena_free(arena, slots);
    *layers = (kkh_layers){.vertex_count = pack->info.vertex_count,
                           .block_count = (uint32_t)(block_count + block_count % 2),
                           .vertex_in = {vertex_in, vertex_in + capacity}};
    return KKH_OK;
}
