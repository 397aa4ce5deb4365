#include "geometry/weld.h"

#include "base/random.h"

#include <string.h>

/* 1.5 x 2^23. Floats this large are whole numbers, so adding it rounds. */
#define ROUNDER 12582912.0f

typedef struct place {
    uint32_t bits[3];
} place;

/* Adding 0 turns -0 into 0. */
static inline place place_of(const float *positions, size_t vertex, float scale, float offset)
{
    const kkh_vec3 snapped =
        kkh_v3_add_scaled(kkh_v3(offset, offset, offset), kkh_v3_at(positions, vertex), scale);
    place key;
    memcpy(key.bits, &snapped, sizeof key.bits);
    return key;
}

uint32_t *kkh_weld(kkh_arena *arena, const float *positions, uint32_t vertex_count, float step)
{
    const float scale = step > 0.0f ? 1.0f / step : 1.0f;
    const float offset = step > 0.0f ? ROUNDER : 0.0f;
    size_t size = 16;
    while (size < 2 * (size_t)vertex_count)
        size *= 2;
    uint32_t *firsts = KKH_NEW_RAW(arena, uint32_t, vertex_count);
    uint32_t *table = KKH_NEW(arena, uint32_t, size); /* a vertex, plus 1 */
    if (!firsts || !table)
        return NULL;
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++) {
        const place key = place_of(positions, vertex, scale, offset);
        const uint64_t hash =
            kkh_scramble(kkh_scramble((uint64_t)key.bits[0] << 32 | key.bits[1]) + key.bits[2]);
        size_t slot = (size_t)(hash & (size - 1));
        for (; table[slot] != 0; slot = (slot + 1) & (size - 1)) {
            const place other = place_of(positions, table[slot] - 1, scale, offset);
            if (memcmp(other.bits, key.bits, sizeof key.bits) == 0)
                break;
        }
        if (table[slot] == 0)
            table[slot] = vertex + 1;
        firsts[vertex] = table[slot] - 1;
    }
    kkh_arena_free(arena, table);
    return firsts;
}
