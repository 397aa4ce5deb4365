/* The integer loops are plain C, which the compiler widens for each instruction set. */
#include "base/wide.h"
#include "body/vertex_formats.h"

#include <string.h>

enum {
    MOST_VALUES = 4 * KKH_VERTEX_BLOCK
};

typedef union rounded {
    float floats[MOST_VALUES];
    uint32_t bits[MOST_VALUES];
} rounded;

/* Adding 1.5 x 2^23 leaves a float's nearest whole number in its low bits, in two's complement. */
WIDE_INLINE void round_values(const float *values, size_t count, kkh_quantiser range, rounded *result)
{
    for (size_t at = 0; at < count; at += WIDE) {
        const wide scaled = wide_mul(wide_load(values + at), wide_splat(range.one));
        const wide clamped = wide_min(wide_max(scaled, wide_splat(range.low)), wide_splat(range.high));
        wide_store(result->floats + at, wide_add(clamped, wide_splat(12582912.0f)));
    }
}

static void to_halves(const float *restrict values, size_t count, uint16_t *restrict packed)
{
    rounded own, aligned;
    for (size_t at = 0; at < count; at += WIDE) {
        const wide value = wide_load(values + at);
        wide_store(own.floats + at, value);
        /* The last bit of this sum is worth the smallest half. */
        wide_store(aligned.floats + at,
                   wide_add(wide_max(value, wide_sub(wide_splat(0.0f), value)), wide_splat(0.5f)));
    }
    for (size_t at = 0; at < count; at++) {
        const int32_t size = (int32_t)(own.bits[at] & INT32_MAX);
        const uint32_t finite = (uint32_t)(size < 0x477fe000 ? size : 0x477fe000);
        const uint32_t normal = (finite - (112u << 23) + 0xfff + (finite >> 13 & 1)) >> 13;
        const uint32_t is_tiny = 0u - ((finite - 0x38800000u) >> 31);
        packed[at] = (uint16_t)((own.bits[at] >> 16 & 0x8000) | ((aligned.bits[at] - 0x3f000000) & is_tiny) |
                                (normal & ~is_tiny));
    }
}

static void to_shorts(const float *values, size_t count, kkh_quantiser range, uint16_t *restrict packed)
{
    rounded whole;
    round_values(values, count, range, &whole);
    for (size_t at = 0; at < count; at++)
        packed[at] = (uint16_t)whole.bits[at];
}

static void to_bytes(const float *values, size_t count, kkh_quantiser range, uint8_t *restrict packed)
{
    rounded whole;
    round_values(values, count, range, &whole);
    for (size_t at = 0; at < count; at++)
        packed[at] = (uint8_t)whole.bits[at];
}

WIDE_INLINE uint32_t pack_xyz(const uint32_t *xyz)
{
    return (xyz[0] & 1023) | (xyz[1] & 1023) << 10 | (xyz[2] & 1023) << 20;
}

static void to_directions(const float *values, size_t count, size_t width, uint32_t *restrict packed)
{
    rounded whole;
    round_values(values, width * count, (kkh_quantiser){511.0f, -511.0f, 511.0f}, &whole);
    for (size_t at = 0; width == 3 && at < count; at++)
        packed[at] = pack_xyz(whole.bits + 3 * at);
    for (size_t at = 0; width == 4 && at < count; at++)
        packed[at] = pack_xyz(whole.bits + 4 * at) | (uint32_t)((int16_t)whole.bits[4 * at + 3] / 256) << 30;
}

/* The strongest weight takes up what rounding lost. */
static void to_weight_bytes(const float *values, size_t count, uint8_t *restrict packed)
{
    to_bytes(values, 4 * count, (kkh_quantiser){255.0f, 0.0f, 255.0f}, packed);
    for (size_t at = 0; at < count; at++) {
        uint32_t word;
        memcpy(&word, packed + 4 * at, 4);
        word = (word & ~255u) | (~((word >> 8) + (word >> 16) + (word >> 24)) & 255);
        memcpy(packed + 4 * at, &word, 4);
    }
}

static void narrow(const uint16_t *restrict values, size_t count, uint8_t *restrict packed)
{
    for (size_t at = 0; at < 4 * count; at++)
        packed[at] = (uint8_t)values[at];
}

const kkh_vertex_kernels KKH_WIDE_NAME(kkh_vertex) = {to_halves,     to_shorts,       to_bytes,
                                                      to_directions, to_weight_bytes, narrow};
