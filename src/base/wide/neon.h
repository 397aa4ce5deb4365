/* wide.h in AArch64's NEON. */
#ifndef KKH_BASE_WIDE_NEON_H
#define KKH_BASE_WIDE_NEON_H

#include <arm_neon.h>

#define WIDE 4
#define KKH_WIDE_NAME(name) name##_neon

typedef float32x4_t wide;
typedef int32x4_t wide_int;
typedef int16x8_t wide_short;

#define WIDE_SHUFFLE(a, b, a0, a1, b0, b1) wide_pick(a, b, a0, a1, (b0) + 4, (b1) + 4)

#define wide_splat vdupq_n_f32
#define wide_load vld1q_f32
#define wide_store vst1q_f32
#define wide_add vaddq_f32
#define wide_sub vsubq_f32
#define wide_mul vmulq_f32
#define wide_div vdivq_f32
#define wide_sqrt vsqrtq_f32
#define wide_zip_low vzip1q_f32
#define wide_zip_high vzip2q_f32
#define wide_int_splat vdupq_n_s32
#define wide_int_load vld1q_s32
#define wide_int_store vst1q_s32
#define wide_int_to_float vcvtq_f32_s32
#define wide_short_load vld1q_s16

WIDE_INLINE wide wide_pick(wide a, wide b, uint32_t lane0, uint32_t lane1, uint32_t lane2, uint32_t lane3)
{
    const uint32_t lanes[4] = {lane0, lane1, lane2, lane3};
    const uint32x4_t bytes = vmlaq_n_u32(vdupq_n_u32(0x03020100), vld1q_u32(lanes), 0x04040404);
    const uint8x16x2_t both = {{vreinterpretq_u8_f32(a), vreinterpretq_u8_f32(b)}};
    return vreinterpretq_f32_u8(vqtbl2q_u8(both, vreinterpretq_u8_u32(bytes)));
}

WIDE_INLINE wide wide_if_less(wide a, wide b, wide yes, wide no)
{
    return vbslq_f32(vcltq_f32(a, b), yes, no);
}

WIDE_INLINE bool wide_any_less(wide a, wide b)
{
    return vmaxvq_u32(vcltq_f32(a, b)) != 0;
}

/* Not vminq and vmaxq, which differ from x86 on zeros of either sign and on NaN. */
WIDE_INLINE wide wide_min(wide a, wide b)
{
    return wide_if_less(a, b, a, b);
}

WIDE_INLINE wide wide_max(wide a, wide b)
{
    return wide_if_less(b, a, a, b);
}

WIDE_INLINE wide wide_load_quads(const float *base, const uint32_t *index, size_t stride)
{
    return vld1q_f32(base + index[0] * stride);
}

WIDE_INLINE void wide_store_quads(float *to, size_t step, wide value)
{
    (void)step;
    vst1q_f32(to, value);
}

WIDE_INLINE wide_int wide_int_add(wide_int a, wide_int b)
{
    return vreinterpretq_s32_u32(vaddq_u32(vreinterpretq_u32_s32(a), vreinterpretq_u32_s32(b)));
}

WIDE_INLINE void wide_short_weigh(wide_short a, wide_short b, wide_int weights, wide_int *low, wide_int *high)
{
    const int16x8_t pair = vreinterpretq_s16_s32(weights);
    *low = vmlal_laneq_s16(vmlal_laneq_s16(*low, vget_low_s16(a), pair, 0), vget_low_s16(b), pair, 1);
    *high = vmlal_high_laneq_s16(vmlal_high_laneq_s16(*high, a, pair, 0), b, pair, 1);
}

WIDE_INLINE void wide_int_in_order(wide_int *low, wide_int *high)
{
    (void)low;
    (void)high;
}

WIDE_INLINE wide_int wide_shorts_times(const int16_t *from, int32_t weight)
{
    return vreinterpretq_s32_u32(
        vmulq_n_u32(vreinterpretq_u32_s32(vmovl_s16(vld1_s16(from))), (uint32_t)weight));
}

#endif
