#include "body/bounds.h"

#include "base/wide.h"

/* WIDE positions fill three vectors, in which each lane always meets the same axis. */
enum {
    PERIOD = 3 * WIDE,
    READ_AHEAD = 1024 /* bytes */
};

static kkh_box box(const float *positions, size_t count)
{
    kkh_box found = {kkh_v3_at(positions, 0), kkh_v3_at(positions, 0)};
    const size_t whole = count / WIDE * WIDE;
    if (whole > 0) {
        wide low[3];
        wide high[3];
        for (size_t part = 0; part < 3; part++)
            low[part] = high[part] = wide_load(positions + part * WIDE);
        for (size_t at = PERIOD; at < 3 * whole; at += PERIOD) {
            for (size_t part = 0; part < 3; part++) {
                low[part] = wide_min(low[part], wide_load(positions + at + part * WIDE));
                high[part] = wide_max(high[part], wide_load(positions + at + part * WIDE));
            }
        }
        float lows[PERIOD];
        float highs[PERIOD];
        for (size_t part = 0; part < 3; part++) {
            wide_store(lows + part * WIDE, low[part]);
            wide_store(highs + part * WIDE, high[part]);
        }
        for (size_t lane = 0; lane < WIDE; lane++)
            found = (kkh_box){kkh_v3_min(found.low, kkh_v3_at(lows, lane)),
                              kkh_v3_max(found.high, kkh_v3_at(highs, lane))};
    }
    for (size_t at = whole; at < count; at++)
        found = (kkh_box){kkh_v3_min(found.low, kkh_v3_at(positions, at)),
                          kkh_v3_max(found.high, kkh_v3_at(positions, at))};
    const kkh_vec3 zero = {0.0f, 0.0f, 0.0f}; /* adding it turns -0 into 0, so every width agrees */
    return (kkh_box){kkh_v3_add(found.low, zero), kkh_v3_add(found.high, zero)};
}

static void lift(const float *from, const float *normals, size_t count, float height, float *to,
                 float *new_normals)
{
    float steps[PERIOD] = {0.0f};
    for (size_t lane = 0; lane < WIDE; lane++)
        steps[3 * lane + 1] = height;
    const wide step[3] = {wide_load(steps), wide_load(steps + WIDE), wide_load(steps + (size_t)2 * WIDE)};
    size_t at = 0;
    for (; at + PERIOD <= 3 * count; at += PERIOD) {
        kkh_prefetch_ahead(from + at, READ_AHEAD, PERIOD * sizeof *from);
        kkh_prefetch_ahead(to + at, READ_AHEAD, PERIOD * sizeof *to);
        kkh_prefetch_ahead(normals + at, READ_AHEAD, PERIOD * sizeof *normals);
        kkh_prefetch_ahead(new_normals + at, READ_AHEAD, PERIOD * sizeof *new_normals);
        for (size_t part = 0; part < 3; part++) {
            wide_store(to + at + part * WIDE, wide_add(wide_load(from + at + part * WIDE), step[part]));
            wide_store(new_normals + at + part * WIDE, wide_load(normals + at + part * WIDE));
        }
    }
    for (; at < 3 * count; at++) {
        to[at] = from[at] + steps[at % 3];
        new_normals[at] = normals[at];
    }
}

const kkh_bounds_kernels KKH_WIDE_NAME(kkh_bounds) = {box, lift};
