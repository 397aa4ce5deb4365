/* Small functions on top of wide.h, mostly with constant arguments. Only *_wide.c files include it. */
#ifndef KKH_BASE_WIDE_MATHS_H
#define KKH_BASE_WIDE_MATHS_H

#include "base/bits.h"
#include "base/maths.h"
#include "base/wide.h"

/* Adding this to a small float rounds it to a whole number, which its low bits then hold. */
#define WIDE_ROUNDER 8388608.0f
#define WIDE_ROUNDER_BITS 0x4B000000u

WIDE_INLINE wide3 wide3_splat(kkh_vec3 v)
{
    return (wide3){wide_splat(v.x), wide_splat(v.y), wide_splat(v.z)};
}

WIDE_INLINE wide3 wide3_load(float rows[3][KKH_BLOCK], size_t lane)
{
    return (wide3){wide_load(rows[0] + lane), wide_load(rows[1] + lane), wide_load(rows[2] + lane)};
}

WIDE_INLINE wide wide_times(wide value, float factor)
{
    return wide_mul(value, wide_splat(factor));
}

WIDE_INLINE wide wide_clamp(wide value, float low, float high)
{
    return wide_min(wide_max(value, wide_splat(low)), wide_splat(high));
}

/* For values from 0 up. */
WIDE_INLINE wide wide_round(wide value)
{
    return wide_sub(wide_add(value, wide_splat(WIDE_ROUNDER)), wide_splat(WIDE_ROUNDER));
}

WIDE_INLINE wide wide_mix(float from, float to, wide t)
{
    return wide_add(wide_splat(from), wide_times(t, to - from));
}

/* A smooth step from 0 to 1. */
WIDE_INLINE wide wide_ease(wide value)
{
    const wide t = wide_clamp(value, 0.0f, 1.0f);
    return wide_mul(wide_mul(t, t), wide_mix(3.0f, 1.0f, t));
}

WIDE_INLINE wide wide_smoothstep(float from, float to, wide value)
{
    return wide_ease(wide_times(wide_sub(value, wide_splat(from)), 1.0f / (to - from)));
}

WIDE_INLINE wide wide_abs(wide value)
{
    return wide_max(value, wide_times(value, -1.0f));
}

WIDE_INLINE wide wide3_length(wide3 v)
{
    return wide_sqrt(wide3_dot(v, v));
}

/* The sine of a number of whole turns, within 0.002. */
WIDE_INLINE wide wide_turn_sin(wide turns)
{
    const wide x =
        wide_sub(turns, wide_sub(wide_round(wide_add(turns, wide_splat(1024.0f))), wide_splat(1024.0f)));
    const wide arch = wide_mul(x, wide_mix(8.0f, -8.0f, wide_abs(x)));
    return wide_mul(arch, wide_mix(0.775f, 1.0f, wide_abs(arch)));
}

WIDE_INLINE wide wide_turn_cos(wide turns)
{
    return wide_turn_sin(wide_add(turns, wide_splat(0.25f)));
}

#endif
