/* A hash table from 64-bit keys to indices, with room for a fixed number of them. */
#ifndef KKH_GEOMETRY_INDEX_TABLE_H
#define KKH_GEOMETRY_INDEX_TABLE_H

#include "base/arena.h"
#include "base/random.h"

#include <string.h>

typedef struct kkh_index_slot {
    uint64_t key;
    uint32_t index;
} kkh_index_slot;

typedef struct kkh_index_table {
    size_t mask;
    kkh_index_slot *slots; /* the one allocation */
} kkh_index_table;

static inline bool kkh_index_table_make(kkh_arena *arena, size_t capacity, kkh_index_table *table)
{
    size_t size = 16;
    while (size < capacity + capacity / 2)
        size *= 2;
    *table = (kkh_index_table){size - 1, KKH_NEW_RAW(arena, kkh_index_slot, size)};
    if (table->slots)
        memset(table->slots, 0xFF, size * sizeof *table->slots);
    return table->slots != NULL;
}

/* The key's index, which is KKH_NONE until the caller sets it. */
static inline uint32_t *kkh_index_table_at(kkh_index_table *table, uint64_t key)
{
    size_t at = (size_t)(kkh_scramble(key) & table->mask);
    while (table->slots[at].index != KKH_NONE && table->slots[at].key != key)
        at = (at + 1) & table->mask;
    table->slots[at].key = key;
    return &table->slots[at].index;
}

/* The same key for both directions of an edge. */
static inline uint64_t kkh_edge_key(uint32_t a, uint32_t b)
{
    return a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
}

/* A key for the cube of this size that holds `position`, up to a million cubes from the origin. */
static inline uint64_t kkh_cell_key(kkh_vec3 position, float size)
{
    const float coordinates[3] = {position.x, position.y, position.z};
    uint64_t key = 0;
    for (int axis = 0; axis < 3; axis++)
        key = key << 21 | (uint32_t)(kkh_clamp(floorf(coordinates[axis] / size), -1e6f, 1e6f) + 1048576.0f);
    return key;
}

#endif
