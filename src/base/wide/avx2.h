/* wide.h in AVX2. */
#ifndef KKH_BASE_WIDE_AVX2_H
#define KKH_BASE_WIDE_AVX2_H

#include <immintrin.h>

#define WIDE 8
#define KKH_WIDE_NAME(name) name##_avx2

typedef __m256 wide;
typedef __m256i wide_int;
typedef __m256i wide_short;

#define WIDE_SHUFFLE(a, b, a0, a1, b0, b1) _mm256_shuffle_ps(a, b, (a0) | (a1) << 2 | (b0) << 4 | (b1) << 6)

#define wide_splat _mm256_set1_ps
#define wide_load _mm256_loadu_ps
#define wide_store _mm256_storeu_ps
#define wide_add _mm256_add_ps
#define wide_sub _mm256_sub_ps
#define wide_mul _mm256_mul_ps
#define wide_div _mm256_div_ps
#define wide_sqrt _mm256_sqrt_ps
#define wide_min _mm256_min_ps
#define wide_max _mm256_max_ps
#define wide_zip_low _mm256_unpacklo_ps
#define wide_zip_high _mm256_unpackhi_ps
#define wide_int_splat _mm256_set1_epi32
#define wide_int_add _mm256_add_epi32
#define wide_int_to_float _mm256_cvtepi32_ps
#define wide_int_load(from) _mm256_loadu_si256((const wide_int *)(from))
#define wide_int_store(to, value) _mm256_storeu_si256((wide_int *)(to), value)
#define wide_short_load wide_int_load

WIDE_INLINE wide wide_if_less(wide a, wide b, wide yes, wide no)
{
    return _mm256_blendv_ps(no, yes, _mm256_cmp_ps(a, b, _CMP_LT_OQ));
}

WIDE_INLINE bool wide_any_less(wide a, wide b)
{
    return _mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_LT_OQ)) != 0;
}

WIDE_INLINE wide wide_load_quads(const float *base, const uint32_t *index, size_t stride)
{
    return _mm256_insertf128_ps(_mm256_castps128_ps256(_mm_loadu_ps(base + index[0] * stride)),
                                _mm_loadu_ps(base + index[4] * stride), 1);
}

WIDE_INLINE void wide_store_quads(float *to, size_t step, wide value)
{
    _mm_storeu_ps(to, _mm256_castps256_ps128(value));
    _mm_storeu_ps(to + step, _mm256_extractf128_ps(value, 1));
}

/* The first quad of each, and then the second of each. */
WIDE_INLINE void wide_store_quads_in_turn(float *to, wide a, wide b, wide c)
{
    wide_store(to, _mm256_insertf128_ps(a, _mm256_castps256_ps128(b), 1));
    wide_store(to + 8, _mm256_blend_ps(c, a, 0xF0));
    wide_store(to + 16, _mm256_permute2f128_ps(b, c, 0x31));
}

WIDE_INLINE void wide_short_weigh(wide_short a, wide_short b, wide_int weights, wide_int *low, wide_int *high)
{
    *low = wide_int_add(*low, _mm256_madd_epi16(_mm256_unpacklo_epi16(a, b), weights));
    *high = wide_int_add(*high, _mm256_madd_epi16(_mm256_unpackhi_epi16(a, b), weights));
}

WIDE_INLINE void wide_int_in_order(wide_int *low, wide_int *high)
{
    const wide_int first = _mm256_permute2x128_si256(*low, *high, 0x20);
    *high = _mm256_permute2x128_si256(*low, *high, 0x31);
    *low = first;
}

WIDE_INLINE wide_int wide_shorts_times(const int16_t *from, int32_t weight)
{
    return _mm256_mullo_epi32(_mm256_cvtepi16_epi32(_mm_loadu_si128((const __m128i *)from)),
                              _mm256_set1_epi32(weight));
}

#endif
