/* wide.h in SSE2. */
#ifndef KKH_BASE_WIDE_SSE_H
#define KKH_BASE_WIDE_SSE_H

#include <emmintrin.h>

#define WIDE 4
#define KKH_WIDE_NAME(name) name##_sse

typedef __m128 wide;
typedef __m128i wide_int;
typedef __m128i wide_short;

#define WIDE_SHUFFLE(a, b, a0, a1, b0, b1) _mm_shuffle_ps(a, b, (a0) | (a1) << 2 | (b0) << 4 | (b1) << 6)

#define wide_splat _mm_set1_ps
#define wide_load _mm_loadu_ps
#define wide_store _mm_storeu_ps
#define wide_add _mm_add_ps
#define wide_sub _mm_sub_ps
#define wide_mul _mm_mul_ps
#define wide_div _mm_div_ps
#define wide_sqrt _mm_sqrt_ps
#define wide_min _mm_min_ps
#define wide_max _mm_max_ps
#define wide_zip_low _mm_unpacklo_ps
#define wide_zip_high _mm_unpackhi_ps
#define wide_int_splat _mm_set1_epi32
#define wide_int_add _mm_add_epi32
#define wide_int_to_float _mm_cvtepi32_ps
#define wide_int_load(from) _mm_loadu_si128((const wide_int *)(from))
#define wide_int_store(to, value) _mm_storeu_si128((wide_int *)(to), value)
#define wide_short_load wide_int_load

WIDE_INLINE wide wide_if_less(wide a, wide b, wide yes, wide no)
{
    const wide less = _mm_cmplt_ps(a, b);
    return _mm_or_ps(_mm_and_ps(less, yes), _mm_andnot_ps(less, no));
}

WIDE_INLINE bool wide_any_less(wide a, wide b)
{
    return _mm_movemask_ps(_mm_cmplt_ps(a, b)) != 0;
}

WIDE_INLINE wide wide_load_quads(const float *base, const uint32_t *index, size_t stride)
{
    return _mm_loadu_ps(base + index[0] * stride);
}

WIDE_INLINE void wide_store_quads(float *to, size_t step, wide value)
{
    (void)step;
    _mm_storeu_ps(to, value);
}

WIDE_INLINE void wide_short_weigh(wide_short a, wide_short b, wide_int weights, wide_int *low, wide_int *high)
{
    *low = wide_int_add(*low, _mm_madd_epi16(_mm_unpacklo_epi16(a, b), weights));
    *high = wide_int_add(*high, _mm_madd_epi16(_mm_unpackhi_epi16(a, b), weights));
}

WIDE_INLINE void wide_int_in_order(wide_int *low, wide_int *high)
{
    (void)low;
    (void)high;
}

WIDE_INLINE wide_int wide_shorts_times(const int16_t *from, int32_t weight)
{
    /* SSE2 multiplies only 16 bits by 16, so the weight goes in two halves. */
    const wide_int shorts = _mm_unpacklo_epi16(_mm_loadl_epi64((const __m128i *)from), _mm_setzero_si128());
    const wide_int high_half = _mm_set1_epi32((int32_t)(((uint32_t)weight + 0x8000u) >> 16));
    return _mm_add_epi32(_mm_madd_epi16(shorts, _mm_set1_epi32(weight)),
                         _mm_slli_epi32(_mm_madd_epi16(shorts, high_half), 16));
}

#endif
