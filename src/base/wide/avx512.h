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
