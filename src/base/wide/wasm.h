/* wide.h in WebAssembly's 128-bit SIMD. None of its relaxed instructions are used, so every engine agrees. */
#ifndef KKH_BASE_WIDE_WASM_H
#define KKH_BASE_WIDE_WASM_H

#include <wasm_simd128.h>

#define WIDE 4
#define KKH_WIDE_NAME(name) name##_wasm

typedef v128_t wide;
typedef v128_t wide_int;
typedef v128_t wide_short;

#define WIDE_SHUFFLE(a, b, a0, a1, b0, b1) wasm_i32x4_shuffle(a, b, a0, a1, (b0) + 4, (b1) + 4)

#define wide_splat wasm_f32x4_splat
#define wide_load wasm_v128_load
#define wide_store wasm_v128_store
#define wide_add wasm_f32x4_add
#define wide_sub wasm_f32x4_sub
#define wide_mul wasm_f32x4_mul
#define wide_div wasm_f32x4_div
#define wide_sqrt wasm_f32x4_sqrt
/* The pseudo-minimum is b < a ? b : a, which is x86's with the sides traded. */
#define wide_min(a, b) wasm_f32x4_pmin(b, a)
#define wide_max(a, b) wasm_f32x4_pmax(b, a)
#define wide_zip_low(a, b) wasm_i32x4_shuffle(a, b, 0, 4, 1, 5)
#define wide_zip_high(a, b) wasm_i32x4_shuffle(a, b, 2, 6, 3, 7)
#define wide_int_splat wasm_i32x4_splat
#define wide_int_load wasm_v128_load
#define wide_int_store wasm_v128_store
#define wide_int_add wasm_i32x4_add
#define wide_int_to_float wasm_f32x4_convert_i32x4
#define wide_short_load wasm_v128_load

WIDE_INLINE wide wide_if_less(wide a, wide b, wide yes, wide no)
{
    return wasm_v128_bitselect(yes, no, wasm_f32x4_lt(a, b));
}

WIDE_INLINE bool wide_any_less(wide a, wide b)
{
    return wasm_v128_any_true(wasm_f32x4_lt(a, b));
}

WIDE_INLINE wide wide_load_quads(const float *base, const uint32_t *index, size_t stride)
{
    return wasm_v128_load(base + index[0] * stride);
}

WIDE_INLINE void wide_store_quads(float *to, size_t step, wide value)
{
    (void)step;
    wasm_v128_store(to, value);
}

WIDE_INLINE void wide_short_weigh(wide_short a, wide_short b, wide_int weights, wide_int *low, wide_int *high)
{
    *low =
        wide_int_add(*low, wasm_i32x4_dot_i16x8(wasm_i16x8_shuffle(a, b, 0, 8, 1, 9, 2, 10, 3, 11), weights));
    *high = wide_int_add(*high,
                         wasm_i32x4_dot_i16x8(wasm_i16x8_shuffle(a, b, 4, 12, 5, 13, 6, 14, 7, 15), weights));
}

WIDE_INLINE void wide_int_in_order(wide_int *low, wide_int *high)
{
    (void)low;
    (void)high;
}

WIDE_INLINE wide_int wide_shorts_times(const int16_t *from, int32_t weight)
{
    return wasm_i32x4_mul(wasm_i32x4_load16x4(from), wasm_i32x4_splat(weight));
}

#endif
