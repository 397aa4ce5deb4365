/* Value noise from 0 to 1: a random value at each whole coordinate, and smooth steps between them. It is the
 * same on every machine. All but the solid form are inline, because textures call them for each texel with
 * constant periods. */
#ifndef KKH_IMAGE_NOISE_H
#define KKH_IMAGE_NOISE_H

#include "base/assert.h"
#include "base/random.h"

enum {
    KKH_NOISE_MAX_PERIOD = 1 << 16 /* use it for noise that need not repeat */
};

static inline float kkh_noise_of_key(uint64_t key)
{
    return (float)(int32_t)(kkh_scramble(key) >> 48) / 65535.0f;
}

/* Unrelated from one point to the next. Coordinates are below KKH_NOISE_MAX_PERIOD. */
static inline float kkh_white_noise(uint32_t x, uint32_t y, uint32_t seed)
{
    return kkh_noise_of_key((uint64_t)seed << 32 | x << 16 | y);
}

/* The whole coordinates on either side of a place, and the weight of the second. */
typedef struct kkh_noise_span {
    uint32_t before, after;
    float weight;
} kkh_noise_span;

static inline kkh_noise_span kkh_noise_span_at(float at, uint32_t period)
{
    KKH_ASSERT(at >= 0.0f && at < 1e9f && period > 0 && period <= KKH_NOISE_MAX_PERIOD);
    const int32_t whole = (int32_t)at;
    const uint32_t before = (uint32_t)whole % period;
    const float t = at - (float)whole;
    return (kkh_noise_span){before, before + 1 == period ? 0 : before + 1, t * t * (3.0f - 2.0f * t)};
}

/* Along a line. It repeats after `period`, and `x` is not negative. */
static inline float kkh_noise1(float x, uint32_t period, uint32_t seed)
{
    const kkh_noise_span span = kkh_noise_span_at(x, period);
    const uint64_t key = (uint64_t)seed << 32 | 1;
    const float before = (float)(int32_t)(kkh_scramble(key | span.before << 16) >> 48);
    const float after = (float)(int32_t)(kkh_scramble(key | span.after << 16) >> 48);
    return kkh_lerp(before, after, span.weight) * (1.0f / 65536.0f);
}

/* Over a plane, likewise. */
static inline float kkh_noise2(float x, float y, uint32_t x_period, uint32_t y_period, uint32_t seed)
{
    const kkh_noise_span across = kkh_noise_span_at(x, x_period);
    const kkh_noise_span down = kkh_noise_span_at(y, y_period);
    return kkh_lerp(kkh_lerp(kkh_white_noise(across.before, down.before, seed),
                             kkh_white_noise(across.after, down.before, seed), across.weight),
                    kkh_lerp(kkh_white_noise(across.before, down.after, seed),
                             kkh_white_noise(across.after, down.after, seed), across.weight),
                    down.weight);
}

enum {
    KKH_NOISE_TILE_SIDE = 64
};

/* Noise over a plane whose values are looked up, for textures that need it at every texel. */
typedef struct kkh_noise_tile {
    float values[KKH_NOISE_TILE_SIDE + 1][KKH_NOISE_TILE_SIDE + 1]; /* the last of each repeats the first */
} kkh_noise_tile;

void kkh_noise_tile_fill(kkh_noise_tile *tile, uint32_t seed);

/* It repeats after KKH_NOISE_TILE_SIDE and is linear between values. Neither coordinate is negative. */
static inline float kkh_noise_tile_at(const kkh_noise_tile *tile, float x, float y)
{
    KKH_ASSERT(x >= 0.0f && x < 1e9f && y >= 0.0f && y < 1e9f);
    const int32_t column = (int32_t)x, row = (int32_t)y;
    const float *upper =
        &tile->values[(uint32_t)row % KKH_NOISE_TILE_SIDE][(uint32_t)column % KKH_NOISE_TILE_SIDE];
    const float *lower =
        &tile->values[(uint32_t)row % KKH_NOISE_TILE_SIDE + 1][(uint32_t)column % KKH_NOISE_TILE_SIDE];
    const float across = x - (float)column;
    return kkh_lerp(kkh_lerp(upper[0], upper[1], across), kkh_lerp(lower[0], lower[1], across),
                    y - (float)row);
}

/* Through space, for any place. It does not repeat. */
float kkh_noise3(kkh_vec3 place);

#endif
