/* Captures hold frames that are no part of the motion: a T pose that a converter put first, and frames of
 * zeros where tracking dropped out. Both are a short, frozen run near the rest pose, which the motion jumps
 * to and from far faster than it otherwise moves. */
#include "anim/keys.h"
#include "anim/prepare/prepare.h"
#include "base/error.h"
#include "body/transform.h"

#include <string.h>

static const float longest_frame = 1.0f / 14.0f; /* seconds. Sparser keys were set by hand */
static const float jump_to_step = 3.0f;          /* how much larger a jump is than the motion's next step */

typedef struct stray_test {
    float from_rest;   /* radians, in the joint that differs most */
    float least_jump;  /* likewise */
    float longest_run; /* seconds */
} stray_test;

/* Zeros, and then a T pose. CMU's bends the hips and the neck by 21 degrees. */
static const stray_test tests[] = {{0.002f, 0.17f, 2.0f}, {0.6f, 0.5f, 0.1f}};

typedef struct frame_list {
    const kkh_rig *skeleton;
    const kkh_clip *clip;
    float *times; /* of the frames that are left */
    size_t count;
} frame_list;

/* A negative `other` stands for the rest pose. It stops at the first joint that is over `enough`. */
static float largest_turn(const frame_list *frames, float time, float other, float enough)
{
    const float least_cosine = kkh_cos(0.5f * enough);
    float cosine = 1.0f;
    for (uint32_t at = 0; at < frames->clip->track_count && cosine >= least_cosine; at++) {
        const kkh_track *track = &frames->clip->tracks[at];
        if (track->path != KKH_TRACK_ROTATION)
            continue;
        float values[2][4];
        kkh_track_sample(track, time, values[0]);
        if (other < 0.0f)
            memcpy(values[1], frames->skeleton->rest[track->joint].rotation, sizeof values[1]);
        else
            kkh_track_sample(track, other, values[1]);
        const kkh_quat between =
            kkh_quat_mul(kkh_quat_load(values[0]), kkh_quat_inverse(kkh_quat_load(values[1])));
        cosine = kkh_min(cosine, fabsf(kkh_quat_unit(between).w));
    }
    return 2.0f * kkh_acos(cosine);
}

static bool is_near(const frame_list *frames, float time, float other, float angle)
{
    return largest_turn(frames, time, other, angle) <= angle;
}

/* `inside` is a time in the run, and `next` and `beyond` are the two frames beside it. */
static bool is_jump(const frame_list *frames, const stray_test *test, float inside, float next, float beyond)
{
    const float jump = largest_turn(frames, inside, next, KKH_PI);
    return jump > test->least_jump && is_near(frames, next, beyond, jump / jump_to_step);
}

/* The frames before the run are the first `kept`. One frame alone at an end of the clip shows no step. */
static bool is_stray(const frame_list *frames, const stray_test *test, size_t kept, size_t first, size_t end)
{
    const float *times = frames->times;
    const bool before = kept >= 2;
    const bool after = end + 2 <= frames->count;
    return (before || after) && times[end - 1] - times[first] <= test->longest_run &&
           (!before || is_jump(frames, test, times[first], times[kept - 1], times[kept - 2])) &&
           (!after || is_jump(frames, test, times[first], times[end], times[end + 1]));
}

static void drop_runs(frame_list *frames, const stray_test *test)
{
    float *times = frames->times;
    size_t kept = 0;
    for (size_t first = 0, end = 0; first < frames->count; first = end) {
        const bool suspect = is_near(frames, times[first], -1.0f, test->from_rest);
        end = first + 1;
        while (suspect && end < frames->count &&
               is_near(frames, times[end], times[first], tests[0].from_rest))
            end++;
        if (suspect && is_stray(frames, test, kept, first, end))
            continue;
        for (size_t at = first; at < end; at++)
            times[kept++] = times[at];
    }
    frames->count = kept;
}

static const kkh_track *densest_track(const kkh_clip *clip)
{
    const kkh_track *densest = NULL;
    for (const kkh_track *track = clip->tracks; track < clip->tracks + clip->track_count; track++) {
        if (track->interpolation == KKH_KEYS_CUBIC)
            return NULL;
        if (track->path == KKH_TRACK_ROTATION && (!densest || track->key_count > densest->key_count))
            densest = track;
    }
    return densest;
}

static bool has_time(const float *times, size_t count, float time)
{
    return times[kkh_find_keys(times, count, time).key] == time;
}

/* The track keeps its keys between the first and the last frame that are left, but for those at dropped
 * frames, and gains one at each end. So it has at most two keys more than it had. */
static bool rekey_track(kkh_arena *arena, const frame_list *frames, const kkh_track *densest,
                        kkh_track *track)
{
    const size_t width = kkh_track_width(track);
    const float start = frames->times[0];
    const float end = frames->times[frames->count - 1];
    float *times = KKH_NEW_RAW(arena, float, (size_t)track->key_count + 2);
    float *values = KKH_NEW_RAW(arena, float, width *((size_t)track->key_count + 2));
    if (!times || !values)
        return false;
    size_t count = 1;
    times[0] = 0.0f;
    kkh_track_sample(track, start, values);
    for (size_t key = 0; key < track->key_count; key++) {
        const float time = track->times[key];
        if (time <= start || time >= end ||
            (has_time(densest->times, densest->key_count, time) &&
             !has_time(frames->times, frames->count, time)))
            continue;
        memcpy(values + width * count, track->values + width * key, width * sizeof *values);
        times[count++] = time - start;
    }
    kkh_track_sample(track, end, values + width * count);
    times[count++] = end - start;
    track->key_count = (uint32_t)count;
    track->times = times;
    track->values = values;
    return true;
}

kkh_status kkh_drop_stray_frames(kkh_clips *clips, kkh_clip *clip, const kkh_clip_origin *origin,
                                 kkh_arena *scratch, kkh_error *error)
{
    const kkh_track *densest = densest_track(clip);
    if (!densest || densest->key_count < 4 || clip->duration > longest_frame * (float)densest->key_count)
        return KKH_OK;
    frame_list frames = {.skeleton = &clips->skeleton, .clip = clip, .count = densest->key_count};
    frames.times = kkh_arena_copy(scratch, densest->times, frames.count, sizeof(float));
    if (!frames.times)
        return kkh_fail_memory(error);
    /* Twice, since a T pose and zeros side by side hide each other's jump. */
    for (size_t at = 0; at < 2 * KKH_COUNT_OF(tests); at++)
        drop_runs(&frames, &tests[at % KKH_COUNT_OF(tests)]);
    const uint32_t dropped = densest->key_count - (uint32_t)frames.count;
    if (dropped == 0 || frames.count < 2)
        return KKH_OK;

    kkh_track *tracks = kkh_arena_copy(&clips->arena, clip->tracks, clip->track_count, sizeof *tracks);
    for (uint32_t at = 0; at < clip->track_count; at++)
        if (!tracks || !rekey_track(&clips->arena, &frames, densest, &tracks[at]))
            return kkh_fail_memory(error);
    clip->tracks = tracks;
    clip->duration = frames.times[frames.count - 1] - frames.times[0];
    kkh_note(origin->reporter, KKH_NOTE_SKIPPED, origin->name,
             "%s: \"%.80s\" jumps to a T pose or to zeros for %u of its frames, which %s left out.",
             origin->name, clip->name, (unsigned)dropped, dropped == 1 ? "is" : "are");
    return KKH_OK;
}
