/* A capture's floor drifts and its feet jitter, and a keyed clip's soles are only guessed at. So the floor is
 * the lower envelope of the soles, and the body leaves it only for a clear flight. */
#include "anim/retarget/ground.h"

#include "base/error.h"
#include "base/maths.h"

#include <stdlib.h>

static const float half_window = 0.4f; /* seconds: longer than half of a running stride */

/* In legs, where 0.01 is about 8 mm. */
static const float least_flight = 0.055f; /* a lower one may be noise */
static const float most_drift = 0.08f;    /* twice this is a step, a seat or the water */

static const float deepest_dig = 0.35f; /* into the floor; a clip that goes deeper means to */

static int compare_floats(const void *one, const void *other)
{
    const float a = *(const float *)one;
    const float b = *(const float *)other;
    return (a > b) - (a < b);
}

float kkh_quantile(float *values, size_t count, float share)
{
    if (count == 0)
        return 0.0f;
    qsort(values, count, sizeof *values, compare_floats);
    return values[(size_t)(share * (float)(count - 1))];
}

/* A sliding-window minimum, negated. Two passes make a morphological opening, which removes every peak that
 * is narrower than the window. `queue` holds the keys that may yet be the minimum. */
static void negated_minima(const float *times, const float *values, size_t count, uint32_t *queue,
                           float *minima)
{
    size_t head = 0;
    size_t tail = 0;
    uint32_t next = 0;
    for (size_t key = 0; key < count; key++) {
        for (; next < count && times[next] <= times[key] + half_window; next++) {
            while (tail > head && values[queue[tail - 1]] >= values[next])
                tail--;
            queue[tail++] = next;
        }
        while (times[queue[head]] + half_window < times[key])
            head++;
        KKH_ASSERT(head < tail);
        minima[key] = -values[queue[head]];
    }
}

static void keep_only_flights(float *heights, size_t count, bool exact)
{
    const float touching = exact ? 0.15f * KKH_TOUCHING : KKH_TOUCHING;
    const float least = exact ? KKH_TOUCHING : least_flight;
    for (size_t first = 0, end = 0; first < count; first = end) {
        float peak = fabsf(heights[first]);
        for (end = first + 1; peak > touching && end < count && fabsf(heights[end]) > touching; end++)
            peak = kkh_max(peak, fabsf(heights[end]));
        for (size_t key = first; key < end; key++)
            heights[key] = peak <= least ? 0.0f : heights[key] - copysignf(touching, heights[key]);
    }
}

kkh_status kkh_find_lifts(kkh_arena *arena, const float *times, float *heights, size_t count,
                          kkh_floor_kind kind, float *floor, kkh_error *error)
{
    float *work = KKH_NEW(arena, float, count);
    float *envelope = KKH_NEW(arena, float, count);
    uint32_t *queue = KKH_NEW(arena, uint32_t, count);
    if (!work || !envelope || !queue)
        return kkh_fail_memory(error);
    negated_minima(times, heights, count, queue, work);
    negated_minima(times, work, count, queue, envelope);
    for (size_t key = 0; key < count; key++)
        work[key] = envelope[key];
    *floor = kind != KKH_FLOOR_UNKNOWN ? 0.0f : kkh_quantile(work, count, 0.25f);

    for (size_t key = 0; key < count; key++) {
        const float drift = envelope[key] - *floor;
        heights[key] -= *floor + drift * kkh_smoothstep(2.0f * most_drift, most_drift, fabsf(drift));
    }
    keep_only_flights(heights, count, kind == KKH_FLOOR_EXACT);

    float deepest = 0.0f;
    for (size_t key = 0; key < count; key++)
        deepest = kkh_min(deepest, heights[key]);
    for (size_t key = 0; deepest > -deepest_dig && key < count; key++)
        heights[key] = kkh_max(heights[key], 0.0f);
    return KKH_OK;
}
