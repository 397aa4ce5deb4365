#include "anim/schedule.h"

#include "anim/keys.h"
#include "base/error.h"

typedef struct tick_marks {
    bool *marked;
    uint32_t last;
    float start;
} tick_marks;

static void mark(tick_marks *ticks, float time, float earlier_by)
{
    const float tick = roundf((time - ticks->start) * (float)KKH_TICKS_A_SECOND) - earlier_by;
    if (tick >= 0.0f && tick <= (float)ticks->last)
        ticks->marked[(size_t)tick] = true;
}

static bool value_changes(const kkh_track *track, size_t key)
{
    const size_t stride = kkh_track_stride(track);
    for (size_t at = key * stride; at < (key + 1) * stride; at++)
        if (fabsf(track->values[at] - track->values[at - stride]) > 1e-5f)
            return true;
    return false;
}

static void mark_track(tick_marks *ticks, const kkh_track *track)
{
    for (size_t key = 0; key < track->key_count; key++) {
        mark(ticks, track->times[key], 0.0f);
        const bool steps =
            key > 0 && (track->interpolation == KKH_KEYS_STEP || track->times[key] == track->times[key - 1]);
        if (steps && value_changes(track, key))
            mark(ticks, track->times[key], 1.0f);
    }
}

/* Splits each gap evenly into parts no wider than `widest`, and counts the marks. */
static uint32_t fill_gaps(tick_marks *ticks, uint32_t widest)
{
    uint32_t count = 1;
    for (uint32_t tick = 1, before = 0; tick <= ticks->last; tick++) {
        if (!ticks->marked[tick])
            continue;
        const uint32_t parts = (tick - before + widest - 1) / widest;
        for (uint64_t part = 1; part < parts; part++)
            ticks->marked[before + (size_t)((tick - before) * part / parts)] = true;
        count += parts;
        before = tick;
    }
    return count;
}

kkh_status kkh_schedule_keys(kkh_arena *arena, const kkh_clip *clip, float start, float end, float **times,
                             uint32_t *count, kkh_error *error)
{
    tick_marks ticks = {NULL, (uint32_t)roundf((end - start) * (float)KKH_TICKS_A_SECOND), start};
    ticks.marked = KKH_NEW(arena, bool, ticks.last + 1);
    if (!ticks.marked)
        return kkh_fail_memory(error);
    ticks.marked[0] = ticks.marked[ticks.last] = true;
    bool curved = false;
    for (uint32_t track = 0; track < clip->track_count; track++) {
        mark_track(&ticks, &clip->tracks[track]);
        curved |= clip->tracks[track].interpolation == KKH_KEYS_CUBIC;
    }
    *count = fill_gaps(&ticks, curved ? KKH_TICKS_A_SECOND / 60 : KKH_TICKS_A_SECOND / 30);
    *times = KKH_NEW(arena, float, *count);
    if (!*times)
        return kkh_fail_memory(error);
    for (uint32_t tick = 0, key = 0; tick <= ticks.last; tick++)
        if (ticks.marked[tick])
            (*times)[key++] =
                tick == ticks.last && tick > 0 ? end - start : (float)tick / (float)KKH_TICKS_A_SECOND;
    kkh_arena_free(arena, ticks.marked);
    return KKH_OK;
}
