#include "anim/retarget/key_times.h"

#include "anim/keys.h"
#include "anim/motion.h"
#include "base/error.h"

#include <stdlib.h>
#include <string.h>

typedef struct tick_list {
    uint32_t *ticks;
    size_t count;
    uint32_t last;
    float start;
} tick_list;

static void add_tick(tick_list *list, float time, float earlier_by)
{
    const float tick = roundf((time - list->start) * (float)KKH_TICKS_A_SECOND) - earlier_by;
    if (tick >= 0.0f && tick <= (float)list->last)
        list->ticks[list->count++] = (uint32_t)tick;
}

static bool value_changes(const kkh_track *track, size_t key)
{
    const size_t stride = kkh_track_stride(track);
    for (size_t at = key * stride; at < (key + 1) * stride; at++)
        if (fabsf(track->values[at] - track->values[at - stride]) > 1e-5f)
            return true;
    return false;
}

static int compare_ticks(const void *one, const void *other)
{
    const uint32_t a = *(const uint32_t *)one;
    const uint32_t b = *(const uint32_t *)other;
    return (a > b) - (a < b);
}

static void sort_and_merge(tick_list *list)
{
    qsort(list->ticks, list->count, sizeof *list->ticks, compare_ticks);
    size_t kept = 0;
    for (size_t at = 0; at < list->count; at++)
        if (kept == 0 || list->ticks[at] != list->ticks[kept - 1])
            list->ticks[kept++] = list->ticks[at];
    list->count = kept;
}

static bool same_times(const kkh_track *one, const kkh_track *other)
{
    return one->key_count == other->key_count &&
           (one->times == other->times || memcmp((const void *)one->times, (const void *)other->times,
                                                 one->key_count * sizeof(float)) == 0);
}

static void add_track(tick_list *list, const kkh_track *track, bool times_are_new)
{
    for (size_t key = 0; key < track->key_count; key++) {
        if (times_are_new)
            add_tick(list, track->times[key], 0.0f);
        const bool steps =
            key > 0 && (track->interpolation == KKH_KEYS_STEP || track->times[key] == track->times[key - 1]);
        if (steps && value_changes(track, key))
            add_tick(list, track->times[key], 1.0f);
    }
}

/* Duplicates are merged each time that the list doubles, so it stays about as long as its distinct ticks. */
static bool list_ticks(kkh_arena *arena, const kkh_clip *clip, tick_list *list)
{
    list->ticks = kkh_arena_grow(arena, NULL, 2, sizeof *list->ticks);
    if (!list->ticks)
        return false;
    list->ticks[list->count++] = 0;
    list->ticks[list->count++] = list->last;
    size_t merged = 1024;
    for (uint32_t at = 0; at < clip->track_count; at++) {
        const kkh_track *track = &clip->tracks[at];
        list->ticks = kkh_arena_grow(arena, list->ticks, list->count + 2 * (size_t)track->key_count,
                                     sizeof *list->ticks);
        if (!list->ticks)
            return false;
        add_track(list, track, at == 0 || !same_times(track, track - 1));
        if (list->count > 2 * merged) {
            sort_and_merge(list);
            merged = list->count;
        }
    }
    sort_and_merge(list);
    return true;
}

/* The error of a linear key comes from how far the joints turn in the gap, not from how long they take, so a
 * long gap needs no more parts than a short one. */
static uint32_t parts_of_gap(uint32_t ticks, uint32_t widest)
{
    const uint32_t parts = (ticks + widest - 1) / widest;
    return parts < KKH_MAX_KEY_SPLITS ? parts : KKH_MAX_KEY_SPLITS;
}

kkh_status kkh_choose_key_times(kkh_arena *arena, const kkh_clip *clip, float start, float end, float **times,
                                uint32_t *count, kkh_error *error)
{
    KKH_ASSERT(start <= end && end <= (float)KKH_MAX_CLIP_SECONDS);
    tick_list list = {.last = (uint32_t)roundf((end - start) * (float)KKH_TICKS_A_SECOND), .start = start};
    if (!list_ticks(arena, clip, &list))
        return kkh_fail_memory(error);
    uint32_t widest = KKH_TICKS_A_SECOND / 30;
    for (uint32_t track = 0; track < clip->track_count; track++)
        if (clip->tracks[track].interpolation == KKH_KEYS_CUBIC)
            widest = KKH_TICKS_A_SECOND / 60;

    *count = 1;
    for (size_t at = 1; at < list.count; at++)
        *count += parts_of_gap(list.ticks[at] - list.ticks[at - 1], widest);
    if (*count > KKH_MAX_MOTION_KEYS)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "it has %u keys, and the limit is %d; bind it in parts",
                        (unsigned)*count, KKH_MAX_MOTION_KEYS);
    *times = KKH_NEW(arena, float, *count);
    if (!*times)
        return kkh_fail_memory(error);
    size_t key = 1;
    for (size_t at = 1; at < list.count; at++) {
        const uint32_t gap = list.ticks[at] - list.ticks[at - 1];
        const uint32_t parts = parts_of_gap(gap, widest);
        for (uint32_t part = 1; part <= parts; part++) {
            const uint32_t tick = list.ticks[at - 1] + gap * part / parts;
            (*times)[key++] = tick == list.last ? end - start : (float)tick / (float)KKH_TICKS_A_SECOND;
        }
    }
    KKH_ASSERT(key == *count);
    kkh_arena_free(arena, list.ticks);
    return KKH_OK;
}
