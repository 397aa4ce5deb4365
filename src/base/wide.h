/* One SIMD vocabulary for every instruction set, so that each kernel is written once. Only *_wide.c files
 * include it; see kernel.h.
 *
 * A `wide` is WIDE floats: 4, 8 or 16, seen as WIDE_QUADS quads of four. Every operation is exact IEEE
 * arithmetic on each lane alone, so results do not depend on the width unless a kernel sums across lanes.
 * Pad arrays to a multiple of 16. Loads and stores need no alignment.
 *
 *   wide_splat wide_load wide_store wide_add wide_sub wide_mul wide_div wide_sqrt
 *   wide_min(a, b), wide_max(a, b)    a < b ? a : b, and a > b ? a : b
 *   wide_if_less(a, b, yes, no)       a < b ? yes : no
 *   wide_any_less(a, b)               whether a < b in any lane
 *   wide_load_quads(base, index, stride)   quad q is the four floats at base + index[4 q] x stride
 *   wide_store_quads(to, step, value)      quad q goes to the four floats at to + q x step
 *   wide_transpose(rows)              4 x 4 within each quad
 *   wide_store_xyz(to, value)         WIDE points, three floats each
 *   wide_load_xyz0(from)              WIDE points, four floats each
 *
 * A `wide_int` is WIDE 32-bit integers whose sums wrap, and a `wide_short` is twice as many of 16 bits.
 *
 *   wide_int_splat wide_int_load wide_int_store wide_int_add wide_int_to_float wide_short_load
 *   wide_shorts_times(from, weight)   the WIDE shorts at `from`, each times a 32-bit weight
 *   wide_short_weigh(a, b, weights, low, high)   adds a x weights.low16 + b x weights.high16 to the sums.
 *                                     Of each eight shorts, the first four go to `low` and the rest to `high`
 *   wide_int_in_order(low, high)      turns such sums into the first and second half of the shorts
 */
#ifndef KKH_BASE_WIDE_H
#define KKH_BASE_WIDE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(KKH_SANITIZED) /* instrumenting every inlined copy takes the compiler minutes */
#define WIDE_INLINE static inline
#elif defined(_MSC_VER)
#define WIDE_INLINE static __forceinline
#else
#define WIDE_INLINE static inline __attribute__((always_inline))
#endif

#if defined(KKH_WIDE_AVX512)
#include "base/wide/avx512.h"
#elif defined(KKH_WIDE_AVX2)
#include "base/wide/avx2.h"
#elif defined(KKH_WIDE_SSE)
#include "base/wide/sse.h"
#elif defined(KKH_WIDE_NEON)
#include "base/wide/neon.h"
#elif defined(KKH_WIDE_WASM)
#include "base/wide/wasm.h"
#else
#include "base/wide/scalar.h"
#endif

#define WIDE_QUADS (WIDE / 4)

typedef struct wide3 {
    wide x, y, z;
} wide3;

typedef struct wide4 {
    wide3 xyz;
    wide w;
} wide4;

WIDE_INLINE void wide_transpose(wide rows[4])
{
    const wide low01 = wide_zip_low(rows[0], rows[1]);
    const wide low23 = wide_zip_low(rows[2], rows[3]);
    const wide high01 = wide_zip_high(rows[0], rows[1]);
    const wide high23 = wide_zip_high(rows[2], rows[3]);
    rows[0] = WIDE_SHUFFLE(low01, low23, 0, 1, 0, 1);
    rows[1] = WIDE_SHUFFLE(low01, low23, 2, 3, 2, 3);
    rows[2] = WIDE_SHUFFLE(high01, high23, 0, 1, 0, 1);
    rows[3] = WIDE_SHUFFLE(high01, high23, 2, 3, 2, 3);
}

/* The WIDE runs of four floats at base + index[lane] x stride. */
WIDE_INLINE wide4 wide4_gather(const float *base, const uint32_t *index, size_t stride)
{
    wide rows[4] = {wide_load_quads(base, index, stride), wide_load_quads(base, index + 1, stride),
                    wide_load_quads(base, index + 2, stride), wide_load_quads(base, index + 3, stride)};
    wide_transpose(rows);
    return (wide4){{rows[0], rows[1], rows[2]}, rows[3]};
}

/* It reads a fourth float after each point. */
WIDE_INLINE wide3 wide_gather_xyz(const float *base, const uint32_t *index, size_t stride)
{
    return wide4_gather(base, index, stride).xyz;
}

/* Each lane's four floats go to `to` + lane x stride. */
WIDE_INLINE void wide4_scatter(float *to, size_t stride, wide4 value)
{
    wide rows[4] = {value.xyz.x, value.xyz.y, value.xyz.z, value.w};
    wide_transpose(rows);
    for (size_t lane = 0; lane < 4; lane++)
        wide_store_quads(to + lane * stride, 4 * stride, rows[lane]);
}

WIDE_INLINE void wide_store_xyz(float *to, wide3 value)
{
#if WIDE == 16
    wide_store_axes(to, value.x, value.y, value.z);
#else
    const wide x0x2y0y2 = WIDE_SHUFFLE(value.x, value.y, 0, 2, 0, 2);
    const wide y1y3z1z3 = WIDE_SHUFFLE(value.y, value.z, 1, 3, 1, 3);
    const wide z0z2x1x3 = WIDE_SHUFFLE(value.z, value.x, 0, 2, 1, 3);
    const wide first = WIDE_SHUFFLE(x0x2y0y2, z0z2x1x3, 0, 2, 0, 2);
    const wide second = WIDE_SHUFFLE(y1y3z1z3, x0x2y0y2, 0, 2, 1, 3);
    const wide third = WIDE_SHUFFLE(z0z2x1x3, y1y3z1z3, 1, 3, 1, 3);
#if WIDE == 8
    wide_store_quads_in_turn(to, first, second, third);
#else
    wide_store(to, first);
    wide_store(to + 4, second);
    wide_store(to + 8, third);
#endif
#endif
}

/* WIDE points, four floats each. */
WIDE_INLINE wide3 wide_load_xyz0(const float *from)
{
#if WIDE == 16
    wide axes[3];
    wide_load_axes(from, axes);
    return (wide3){axes[0], axes[1], axes[2]};
#else
    static const uint32_t in_order[] = {0, 1, 2, 3, 4, 5, 6, 7};
    return wide_gather_xyz(from, in_order, 4);
#endif
}

WIDE_INLINE float wide_least(wide a)
{
    float lanes[WIDE];
    wide_store(lanes, a);
    for (size_t half = WIDE / 2; half > 0; half /= 2)
        for (size_t lane = 0; lane < half; lane++)
            lanes[lane] = lanes[lane] < lanes[lane + half] ? lanes[lane] : lanes[lane + half];
    return lanes[0] + 0.0f; /* which of 0 and -0 won depends on the width */
}

WIDE_INLINE wide3 wide3_if_less(wide a, wide b, wide3 yes, wide3 no)
{
    return (wide3){wide_if_less(a, b, yes.x, no.x), wide_if_less(a, b, yes.y, no.y),
                   wide_if_less(a, b, yes.z, no.z)};
}

/* These match the kkh_v3 functions of the same names bit for bit. */

WIDE_INLINE wide3 wide3_add(wide3 a, wide3 b)
{
    return (wide3){wide_add(a.x, b.x), wide_add(a.y, b.y), wide_add(a.z, b.z)};
}

WIDE_INLINE wide3 wide3_sub(wide3 a, wide3 b)
{
    return (wide3){wide_sub(a.x, b.x), wide_sub(a.y, b.y), wide_sub(a.z, b.z)};
}

WIDE_INLINE wide3 wide3_scale(wide3 a, wide factor)
{
    return (wide3){wide_mul(a.x, factor), wide_mul(a.y, factor), wide_mul(a.z, factor)};
}

WIDE_INLINE wide3 wide3_add_scaled(wide3 a, wide3 b, wide factor)
{
    return wide3_add(a, wide3_scale(b, factor));
}

WIDE_INLINE wide3 wide3_lerp(wide3 from, wide3 to, wide share)
{
    return wide3_add_scaled(from, wide3_sub(to, from), share);
}

WIDE_INLINE wide wide3_dot(wide3 a, wide3 b)
{
    return wide_add(wide_add(wide_mul(a.x, b.x), wide_mul(a.y, b.y)), wide_mul(a.z, b.z));
}

WIDE_INLINE wide3 wide3_cross(wide3 a, wide3 b)
{
    return (wide3){wide_sub(wide_mul(a.y, b.z), wide_mul(a.z, b.y)),
                   wide_sub(wide_mul(a.z, b.x), wide_mul(a.x, b.z)),
                   wide_sub(wide_mul(a.x, b.y), wide_mul(a.y, b.x))};
}

WIDE_INLINE wide3 wide3_unit(wide3 a)
{
    const wide least = wide_splat(1e-30f);
    const wide zero = wide_splat(0.0f);
    const wide one = wide_splat(1.0f);
    const wide square = wide3_dot(a, a);
    const wide3 unit = wide3_scale(a, wide_div(one, wide_sqrt(wide_max(square, least))));
    return wide3_if_less(least, square, unit, (wide3){zero, one, zero});
}

/* `twice` is 2 over the quaternion's squared length, so that it need not be of unit length. */
WIDE_INLINE wide3 wide3_rotate(wide4 turn, wide twice, wide3 v)
{
    const wide3 swing = wide3_scale(wide3_cross(turn.xyz, v), twice);
    return wide3_add(wide3_add_scaled(v, swing, turn.w), wide3_cross(turn.xyz, swing));
}

#endif
