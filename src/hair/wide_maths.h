/* What the hair's kernels share. Only *_wide.c files include it. */
#ifndef KKH_HAIR_WIDE_MATHS_H
#define KKH_HAIR_WIDE_MATHS_H

#include "base/bits.h"
#include "base/maths.h"
#include "base/wide.h"

/* Adding this to a small float rounds it to a whole number, which its low bits then hold. */
#define ROUNDER 8388608.0f
#define ROUNDER_BITS 0x4B000000u

WIDE_INLINE wide3 splat3(kkh_vec3 v)
{
    return (wide3){wide_splat(v.x), wide_splat(v.y), wide_splat(v.z)};
}

WIDE_INLINE wide3 load3(float rows[3][KKH_BLOCK], size_t lane)
{
    return (wide3){wide_load(rows[0] + lane), wide_load(rows[1] + lane), wide_load(rows[2] + lane)};
}

WIDE_INLINE wide times(wide value, float factor)
{
    return wide_mul(value, wide_splat(factor));
}

WIDE_INLINE wide clamp(wide value, float low, float high)
{
    return wide_min(wide_max(value, wide_splat(low)), wide_splat(high));
}

/* For values from 0 up. */
WIDE_INLINE wide rounded(wide value)
{
    return wide_sub(wide_add(value, wide_splat(ROUNDER)), wide_splat(ROUNDER));
}

WIDE_INLINE wide mix(float from, float to, wide share)
{
    return wide_add(wide_splat(from), times(share, to - from));
}

/* A smooth step from 0 to 1. */
WIDE_INLINE wide ease(wide value)
{
    const wide share = clamp(value, 0.0f, 1.0f);
    return wide_mul(wide_mul(share, share), mix(3.0f, 1.0f, share));
}

WIDE_INLINE wide ease_between(float from, float to, wide value)
{
    return ease(times(wide_sub(value, wide_splat(from)), 1.0f / (to - from)));
}

WIDE_INLINE wide magnitude(wide value)
{
    return wide_max(value, times(value, -1.0f));
}

WIDE_INLINE wide length3(wide3 v)
{
    return wide_sqrt(wide3_dot(v, v));
}

/* Like kkh_turn_sin. */
WIDE_INLINE wide turn_sin(wide turns)
{
    const wide x =
        wide_sub(turns, wide_sub(rounded(wide_add(turns, wide_splat(1024.0f))), wide_splat(1024.0f)));
    const wide arch = wide_mul(x, mix(8.0f, -8.0f, magnitude(x)));
    return wide_mul(arch, mix(0.775f, 1.0f, magnitude(arch)));
}

WIDE_INLINE wide turn_cos(wide turns)
{
    return turn_sin(wide_add(turns, wide_splat(0.25f)));
}

#endif
