#include "geometry/groups.h"

bool kkh_group_by_key(kkh_arena *arena, const uint32_t *keys, uint32_t count, uint32_t key_count,
                      kkh_groups *groups)
{
    uint32_t *starts = kkh_groups_begin(arena, key_count);
    if (!starts)
        return false;
    for (uint32_t index = 0; index < count; index++) {
        KKH_ASSERT(keys[index] < key_count || keys[index] == KKH_NONE);
        if (keys[index] != KKH_NONE)
            kkh_groups_count(starts, keys[index]);
    }
    uint32_t *items = KKH_NEW_RAW(arena, uint32_t, kkh_groups_sum(starts, key_count));
    if (!items)
        return false;
    for (uint32_t index = 0; index < count; index++)
        if (keys[index] != KKH_NONE)
            items[kkh_groups_place(starts, keys[index])] = index;
    *groups = (kkh_groups){starts, items};
    return !arena->failed;
}
