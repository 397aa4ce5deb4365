#include "anim/retarget/root_path.h"

#include "anim/keys.h"
#include "base/error.h"

static const float half_window = 0.35f;  /* seconds: about one step each way */
static const float least_travel = 0.25f; /* legs */
static const float least_turn = 0.5f;    /* radians. Less is the hips' own twist in a stride */

static float level_distance(kkh_vec3 one, kkh_vec3 other)
{
    return kkh_v3_length(kkh_v3(one.x - other.x, 0.0f, one.z - other.z));
}

bool kkh_clip_travels(const kkh_travel_key *keys, size_t count)
{
    bool travels = level_distance(keys[count - 1].hips, keys[0].hips) > least_travel;
    for (size_t key = 1; key < count; key++)
        travels |= level_distance(keys[key].hips, keys[0].hips) > 4.0f * least_travel;
    return travels;
}

static float continue_heading(float before, float heading)
{
    return heading - 2.0f * KKH_PI * roundf((heading - before) / (2.0f * KKH_PI));
}

static double area_until(const float *times, const float *values, const double *areas, size_t count,
                         float time)
{
    const kkh_key_span span = kkh_find_keys(times, count, time);
    const float value = kkh_lerp(values[span.key], values[span.next], span.share);
    return areas[span.key] +
           0.5 * (double)(time - times[span.key]) * ((double)values[span.key] + (double)value);
}

/* A moving average whose window narrows towards the ends, so that those stay and a loop still closes. */
static void smooth(const float *times, const float *values, double *areas, size_t count, float *smoothed)
{
    areas[0] = 0.0;
    for (size_t key = 1; key < count; key++)
        areas[key] = areas[key - 1] + 0.5 * (double)(times[key] - times[key - 1]) *
                                          ((double)values[key] + (double)values[key - 1]);
    for (size_t key = 0; key < count; key++) {
        const float half = kkh_min(half_window, kkh_min(times[key], times[count - 1] - times[key]));
        const float from = times[key] - half;
        const float to = times[key] + half;
        smoothed[key] = to > from ? (float)((area_until(times, values, areas, count, to) -
                                             area_until(times, values, areas, count, from)) /
                                            (double)(to - from))
                                  : values[key];
    }
}

static kkh_status follow_hips(kkh_arena *arena, const float *times, const kkh_travel_key *keys, size_t count,
                              bool is_capture, kkh_root_key *path, kkh_error *error)
{
    float *raw = KKH_NEW(arena, float, 3 * count);
    float *smoothed = KKH_NEW(arena, float, 3 * count);
    double *areas = KKH_NEW(arena, double, count);
    if (!raw || !smoothed || !areas)
        return kkh_fail_memory(error);
    float *headings = raw + 2 * count;
    for (size_t key = 0; key < count; key++) {
        raw[key] = keys[key].hips.x;
        raw[count + key] = keys[key].hips.z;
        headings[key] = continue_heading(key > 0 ? headings[key - 1] : 0.0f, keys[key].hips_heading);
    }
    for (size_t part = 0; part < 3; part++)
        smooth(times, raw + part * count, areas, count, smoothed + part * count);
    const float mean = count > 1 ? (float)(areas[count - 1] / (double)times[count - 1]) : headings[0];
    bool turns = fabsf(headings[count - 1] - headings[0]) > least_turn;
    for (size_t key = 0; is_capture && key < count; key++)
        turns |= fabsf(smoothed[2 * count + key] - mean) > 2.0f * least_turn;
    const bool travels = kkh_clip_travels(keys, count);
    for (size_t key = 0; key < count; key++) {
        const size_t at = travels ? key : 0;
        const float heading = turns ? smoothed[2 * count + key] : mean;
        /* An animator's clip faces ahead as it was made, whatever its stance. */
        path[key] = (kkh_root_key){smoothed[at] - (is_capture ? 0.0f : raw[0]),
                                   smoothed[count + at] - (is_capture ? 0.0f : raw[count]),
                                   heading - (is_capture ? 0.0f : (turns ? headings[0] : mean))};
    }
    return KKH_OK;
}

kkh_status kkh_extract_root_path(kkh_arena *arena, const float *times, kkh_travel_key *keys, size_t count,
                                 bool is_capture, kkh_root_key *path, kkh_error *error)
{
    bool root_moves = false;
    for (size_t key = 0; key < count; key++) {
        const float heading =
            continue_heading(key > 0 ? path[key - 1].heading : 0.0f, keys[key].root_heading);
        path[key] = (kkh_root_key){keys[key].root.x, keys[key].root.z, heading};
        root_moves |=
            level_distance(keys[key].root, keys[0].root) > 0.02f || fabsf(heading - path[0].heading) > 0.02f;
    }
    if (!root_moves)
        KKH_TRY(follow_hips(arena, times, keys, count, is_capture, path, error));
    const kkh_root_key start = path[0];
    for (size_t key = 0; key < count; key++) {
        const kkh_root_key hips =
            kkh_root_between(path[key], (kkh_root_key){keys[key].hips.x, keys[key].hips.z, 0.0f});
        keys[key].hips = kkh_v3(hips.x, keys[key].hips.y, hips.z);
        keys[key].root = kkh_v3(0.0f, 0.0f, 0.0f);
        keys[key].root_heading = path[key].heading;
        path[key] = kkh_root_between(start, path[key]);
    }
    return KKH_OK;
}

void kkh_extract_steady_path(const float *times, kkh_travel_key *keys, size_t count, kkh_root_key *path)
{
    const kkh_vec3 travel = kkh_v3_sub(keys[count - 1].hips, keys[0].hips);
    const kkh_vec3 start = keys[0].root;
    for (size_t key = 0; key < count; key++) {
        const float share = key > 0 ? times[key] / times[count - 1] : 0.0f;
        path[key] = (kkh_root_key){travel.x * share, travel.z * share, 0.0f};
        keys[key].hips =
            kkh_v3_sub(kkh_v3_sub(keys[key].hips, start), kkh_v3(path[key].x, 0.0f, path[key].z));
        keys[key].root = kkh_v3(0.0f, 0.0f, 0.0f);
    }
}
