/* wide.h in AVX-512 F and BW. */
#ifndef KKH_BASE_WIDE_AVX512_H
#define KKH_BASE_WIDE_AVX512_H

#ifdef KKH_EMULATE_AVX512 /* lets machines without it test this file */
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>
#undef _mm512_madd_epi16 /* SIMDe 0.7.2's alias has the wrong parameters */
#define _mm512_madd_epi16 simde_mm512_madd_epi16
#undef _mm512_cvtepi32_ps /* which it lacks */
#define _mm512_cvtepi32_ps(a) __builtin_convertvector((__v16si)(a), __m512)
#undef _mm512_cvtepi16_epi32
#define _mm512_cvtepi16_epi32(a) ((__m512i) __builtin_convertvector((__v16hi)(a), __v16si))
#else
#include <immintrin.h>
#endif

#define WIDE 16
#define KKH_WIDE_NAME(name) name##_avx512

typedef __m512 wide;
typedef __m512i wide_int;
typedef __m512i wide_short;

#define WIDE_SHUFFLE(a, b, a0, a1, b0, b1) _mm512_shuffle_ps(a, b, (a0) | (a1) << 2 | (b0) << 4 | (b1) << 6)

#define wide_splat _mm512_set1_ps
#define wide_load _mm512_loadu_ps
#define wide_store _mm512_storeu_ps
#define wide_add _mm512_add_ps
#define wide_sub _mm512_sub_ps
#define wide_mul _mm512_mul_ps
#define wide_div _mm512_div_ps
#define wide_sqrt _mm512_sqrt_ps
#define wide_min _mm512_min_ps
#define wide_max _mm512_max_ps
#define wide_zip_low _mm512_unpacklo_ps
#define wide_zip_high _mm512_unpackhi_ps
#define wide_int_splat _mm512_set1_epi32
#define wide_int_add _mm512_add_epi32
#define wide_int_to_float _mm512_cvtepi32_ps
#define wide_int_load(from) _mm512_loadu_si512((const wide_int *)(from))
#define wide_int_store(to, value) _mm512_storeu_si512((wide_int *)(to), value)
#define wide_short_load wide_int_load

WIDE_INLINE wide wide_if_less(wide a, wide b, wide yes, wide no)
{
    return _mm512_mask_blend_ps(_mm512_cmp_ps_mask(a, b, _CMP_LT_OQ), no, yes);
}

WIDE_INLINE bool wide_any_less(wide a, wide b)
{
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ) != 0;
}

WIDE_INLINE wide wide_load_quads(const float *base, const uint32_t *index, size_t stride)
{
    wide value = _mm512_castps128_ps512(_mm_loadu_ps(base + index[0] * stride));
    value = _mm512_insertf32x4(value, _mm_loadu_ps(base + index[4] * stride), 1);
    value = _mm512_insertf32x4(value, _mm_loadu_ps(base + index[8] * stride), 2);
    return _mm512_insertf32x4(value, _mm_loadu_ps(base + index[12] * stride), 3);
}

WIDE_INLINE void wide_store_quads(float *to, size_t step, wide value)
{
    _mm_storeu_ps(to, _mm512_castps512_ps128(value));
    _mm_storeu_ps(to + step, _mm512_extractf32x4_ps(value, 1));
    _mm_storeu_ps(to + 2 * step, _mm512_extractf32x4_ps(value, 2));
    _mm_storeu_ps(to + 3 * step, _mm512_extractf32x4_ps(value, 3));
}

/* Lane i is lane index[i] of `a` followed by `b`. */
WIDE_INLINE wide wide_pick(wide a, wide b, const int32_t index[WIDE])
{
    return _mm512_permutex2var_ps(a, wide_int_load(index), b);
}

/* These two do wide_store_xyz and wide_load_xyz0 in whole vectors. */
WIDE_INLINE void wide_store_axes(float *to, wide x, wide y, wide z)
{
    static const int32_t from_xy[3 * WIDE] = {0,  16, 0,  1,  17, 1,  2,  18, 2,  3,  19, 3,  4,  20, 4,  5,
                                              21, 5,  6,  22, 6,  7,  23, 7,  8,  24, 8,  9,  25, 9,  10, 26,
                                              10, 11, 27, 11, 12, 28, 12, 13, 29, 13, 14, 30, 14, 15, 31, 15};
    static const int32_t with_z[3 * WIDE] = {0,  1,  16, 3,  4,  17, 6,  7,  18, 9,  10, 19, 12, 13, 20, 15,
                                             0,  21, 2,  3,  22, 5,  6,  23, 8,  9,  24, 11, 12, 25, 14, 15,
                                             26, 1,  2,  27, 4,  5,  28, 7,  8,  29, 10, 11, 30, 13, 14, 31};
    for (size_t at = 0; at < (size_t)3 * WIDE; at += WIDE)
        wide_store(to + at, wide_pick(wide_pick(x, y, from_xy + at), z, with_z + at));
}

WIDE_INLINE void wide_load_axes(const float *from, wide axes[3])
{
    static const int32_t xy[WIDE] = {0, 4, 8, 12, 16, 20, 24, 28, 1, 5, 9, 13, 17, 21, 25, 29};
    static const int32_t zw[WIDE] = {2, 6, 10, 14, 18, 22, 26, 30, 3, 7, 11, 15, 19, 23, 27, 31};
    static const int32_t lows[WIDE] = {0, 1, 2, 3, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23};
    static const int32_t highs[WIDE] = {8, 9, 10, 11, 12, 13, 14, 15, 24, 25, 26, 27, 28, 29, 30, 31};
    const wide a = wide_load(from), b = wide_load(from + 16), c = wide_load(from + 32),
               d = wide_load(from + 48);
    axes[0] = wide_pick(wide_pick(a, b, xy), wide_pick(c, d, xy), lows);
    axes[1] = wide_pick(wide_pick(a, b, xy), wide_pick(c, d, xy), highs);
    axes[2] = wide_pick(wide_pick(a, b, zw), wide_pick(c, d, zw), lows);
}

WIDE_INLINE void wide_short_weigh(wide_short a, wide_short b, wide_int weights, wide_int *low, wide_int *high)
{
    *low = wide_int_add(*low, _mm512_madd_epi16(_mm512_unpacklo_epi16(a, b), weights));
    *high = wide_int_add(*high, _mm512_madd_epi16(_mm512_unpackhi_epi16(a, b), weights));
}

WIDE_INLINE void wide_int_in_order(wide_int *low, wide_int *high)
{
    const wide_int first = _mm512_permutex2var_epi64(*low, _mm512_set_epi64(11, 10, 3, 2, 9, 8, 1, 0), *high);
    *high = _mm512_permutex2var_epi64(*low, _mm512_set_epi64(15, 14, 7, 6, 13, 12, 5, 4), *high);
    *low = first;
}

WIDE_INLINE wide_int wide_shorts_times(const int16_t *from, int32_t weight)
{
    return _mm512_mullo_epi32(_mm512_cvtepi16_epi32(_mm256_loadu_si256((const __m256i *)from)),
                              _mm512_set1_epi32(weight));
}

#endif
