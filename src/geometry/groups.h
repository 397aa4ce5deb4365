/* Grouping by a small integer key, in linear time: a stable counting sort.
 *
 * kkh_group_by_key does it all for an array of keys. Where the keys are computed, or the payload is not an
 * index, make two passes in the same order:
 *
 *     starts = kkh_groups_begin(arena, key_count);
 *     for each item: kkh_groups_count(starts, key);
 *     total = kkh_groups_sum(starts, key_count);
 *     for each item: payload[kkh_groups_place(starts, key)] = ...;
 *
 * After that, a key's items lie from starts[key] up to starts[key + 1]. */
#ifndef KKH_GEOMETRY_GROUPS_H
#define KKH_GEOMETRY_GROUPS_H

#include "base/arena.h"

typedef struct kkh_groups {
    uint32_t *starts; /* in `items`, for each key and one more */
    uint32_t *items;
} kkh_groups;

/* Lists each index below `count` under keys[index], in rising order. Those whose key is KKH_NONE are left
 * out. False if the arena has failed. */
bool kkh_group_by_key(kkh_arena *arena, const uint32_t *keys, uint32_t count, uint32_t key_count,
                      kkh_groups *groups);

static inline uint32_t kkh_group_size(const kkh_groups *groups, size_t key)
{
    return groups->starts[key + 1] - groups->starts[key];
}

/* key_count + 2 zeros, or NULL. */
static inline uint32_t *kkh_groups_begin(kkh_arena *arena, size_t key_count)
{
    return KKH_NEW(arena, uint32_t, key_count + 2);
}

static inline void kkh_groups_count(uint32_t *starts, size_t key)
{
    starts[key + 2]++;
}

/* Returns the number of items counted. */
static inline uint32_t kkh_groups_sum(uint32_t *starts, size_t key_count)
{
    for (size_t key = 0; key < key_count; key++)
        starts[key + 2] += starts[key + 1];
    return starts[key_count + 1];
}

static inline uint32_t kkh_groups_place(uint32_t *starts, size_t key)
{
    return starts[key + 1]++;
}

#endif
