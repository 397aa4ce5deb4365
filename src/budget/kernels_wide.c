#include "base/wide/maths.h"
#include "budget/kernels.h"

enum {
    LEAST_TINTED = 16 /* bytes, in any vector */
};

static void bound_uvs(float *uvs, size_t count, float farthest, float low[2], float high[2])
{
    size_t at = 0;
    if (2 * count >= WIDE) {
        wide least = wide_splat(farthest), most = wide_splat(-farthest);
        for (; at < 2 * count; at += WIDE) {
            float *some = uvs + (at + WIDE < 2 * count ? at : 2 * count - WIDE);
            const wide clamped = wide_clamp(wide_load(some), -farthest, farthest);
            wide_store(some, clamped);
            least = wide_min(least, clamped);
            most = wide_max(most, clamped);
        }
        float lows[WIDE], highs[WIDE];
        wide_store(lows, least);
        wide_store(highs, most);
        for (size_t lane = 0; lane < WIDE; lane++) {
            low[lane % 2] = kkh_min(low[lane % 2], lows[lane]);
            high[lane % 2] = kkh_max(high[lane % 2], highs[lane]);
        }
    }
    for (; at < 2 * count; at++) {
        uvs[at] = kkh_min(kkh_max(uvs[at], -farthest), farthest);
        low[at % 2] = kkh_min(low[at % 2], uvs[at]);
        high[at % 2] = kkh_max(high[at % 2], uvs[at]);
    }
}

#define TURNED(quads) WIDE_SHUFFLE(quads, quads, 1, 2, 0, 2)

/* Each quad is a triangle. */
static void find_areas(const float *positions, const uint32_t *corners, size_t count, float *areas)
{
    for (size_t at = 0; at < 4 * count; at += WIDE) {
        const wide first = wide_load_quads(positions, corners + at, 3);
        const wide a = wide_sub(wide_load_quads(positions, corners + at + 1, 3), first);
        const wide b = wide_sub(wide_load_quads(positions, corners + at + 2, 3), first);
        const wide crossed = wide_sub(wide_mul(a, TURNED(b)), wide_mul(TURNED(a), b));
        wide_store(areas + at, TURNED(crossed));
    }
}

WIDE_INLINE void tint_run(const kkh_texel_tint *restrict by, const uint8_t *restrict from, size_t size,
                          uint8_t *restrict to)
{
    for (size_t at = 0; at < size; at++) {
        const int16_t value = (int16_t)(((uint16_t)(from[at] * by->gains[at]) >> 8) + by->biases[at]);
        const int16_t positive = (int16_t)(value < 0 ? 0 : value);
        to[at] = (uint8_t)(positive > 255 ? 255 : positive);
    }
}

/* A run that ends a row starts early, so that it is whole vectors. */
static void tint(const kkh_texel_tint *by, const uint8_t *from, size_t size, uint8_t *to)
{
    for (size_t done = 0; done < size;) {
        if (size - done < LEAST_TINTED && done > 0)
            done = size - LEAST_TINTED;
        const size_t left = size - done < KKH_TINT_RUN ? size - done : KKH_TINT_RUN;
        const size_t run = left < LEAST_TINTED ? left : left - left % LEAST_TINTED;
        tint_run(by, from + done, run, to + done);
        done += run;
    }
}

const kkh_budget_kernels KKH_WIDE_NAME(kkh_budget_loops) = {bound_uvs, find_areas, tint};
