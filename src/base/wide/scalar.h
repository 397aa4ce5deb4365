/* wide.h in plain C: the twin that every other kernel must equal. */
#ifndef KKH_BASE_WIDE_SCALAR_H
#define KKH_BASE_WIDE_SCALAR_H

#include <math.h>
#include <string.h>

#define WIDE 4
#define KKH_WIDE_NAME(name) name##_scalar

typedef struct wide {
    float lane[4];
} wide;

typedef struct wide_int {
    uint32_t lane[4]; /* unsigned, so that sums may wrap */
} wide_int;

typedef struct wide_short {
    int16_t lane[8];
} wide_short;

#define WIDE_SHUFFLE(a, b, a0, a1, b0, b1) ((wide){{(a).lane[a0], (a).lane[a1], (b).lane[b0], (b).lane[b1]}})

WIDE_INLINE wide wide_splat(float value)
{
    return (wide){{value, value, value, value}};
}

WIDE_INLINE wide wide_load(const float *from)
{
    return (wide){{from[0], from[1], from[2], from[3]}};
}

WIDE_INLINE void wide_store(float *to, wide value)
{
    memcpy(to, &value, sizeof value);
}

WIDE_INLINE wide wide_add(wide a, wide b)
{
    return (wide){
        {a.lane[0] + b.lane[0], a.lane[1] + b.lane[1], a.lane[2] + b.lane[2], a.lane[3] + b.lane[3]}};
}

WIDE_INLINE wide wide_sub(wide a, wide b)
{
    return (wide){
        {a.lane[0] - b.lane[0], a.lane[1] - b.lane[1], a.lane[2] - b.lane[2], a.lane[3] - b.lane[3]}};
}

WIDE_INLINE wide wide_mul(wide a, wide b)
{
    return (wide){
        {a.lane[0] * b.lane[0], a.lane[1] * b.lane[1], a.lane[2] * b.lane[2], a.lane[3] * b.lane[3]}};
}

WIDE_INLINE wide wide_div(wide a, wide b)
{
    return (wide){
        {a.lane[0] / b.lane[0], a.lane[1] / b.lane[1], a.lane[2] / b.lane[2], a.lane[3] / b.lane[3]}};
}

WIDE_INLINE wide wide_sqrt(wide a)
{
    return (wide){{sqrtf(a.lane[0]), sqrtf(a.lane[1]), sqrtf(a.lane[2]), sqrtf(a.lane[3])}};
}

WIDE_INLINE wide wide_if_less(wide a, wide b, wide yes, wide no)
{
    return (wide){
        {a.lane[0] < b.lane[0] ? yes.lane[0] : no.lane[0], a.lane[1] < b.lane[1] ? yes.lane[1] : no.lane[1],
         a.lane[2] < b.lane[2] ? yes.lane[2] : no.lane[2], a.lane[3] < b.lane[3] ? yes.lane[3] : no.lane[3]}};
}

WIDE_INLINE bool wide_any_less(wide a, wide b)
{
    return a.lane[0] < b.lane[0] || a.lane[1] < b.lane[1] || a.lane[2] < b.lane[2] || a.lane[3] < b.lane[3];
}

WIDE_INLINE wide wide_min(wide a, wide b)
{
    return wide_if_less(a, b, a, b);
}

WIDE_INLINE wide wide_max(wide a, wide b)
{
    return wide_if_less(b, a, a, b);
}

WIDE_INLINE wide wide_zip_low(wide a, wide b)
{
    return (wide){{a.lane[0], b.lane[0], a.lane[1], b.lane[1]}};
}

WIDE_INLINE wide wide_zip_high(wide a, wide b)
{
    return (wide){{a.lane[2], b.lane[2], a.lane[3], b.lane[3]}};
}

WIDE_INLINE wide wide_load_quads(const float *base, const uint32_t *index, size_t stride)
{
    return wide_load(base + index[0] * stride);
}

WIDE_INLINE void wide_store_quads(float *to, size_t step, wide value)
{
    (void)step;
    wide_store(to, value);
}

WIDE_INLINE wide_int wide_int_splat(int32_t value)
{
    return (wide_int){{(uint32_t)value, (uint32_t)value, (uint32_t)value, (uint32_t)value}};
}

WIDE_INLINE wide_int wide_int_load(const int32_t *from)
{
    return (wide_int){{(uint32_t)from[0], (uint32_t)from[1], (uint32_t)from[2], (uint32_t)from[3]}};
}

WIDE_INLINE void wide_int_store(int32_t *to, wide_int value)
{
    memcpy(to, &value, sizeof value);
}

WIDE_INLINE wide_int wide_int_add(wide_int a, wide_int b)
{
    return (wide_int){
        {a.lane[0] + b.lane[0], a.lane[1] + b.lane[1], a.lane[2] + b.lane[2], a.lane[3] + b.lane[3]}};
}

WIDE_INLINE wide wide_int_to_float(wide_int a)
{
    return (wide){{(float)(int32_t)a.lane[0], (float)(int32_t)a.lane[1], (float)(int32_t)a.lane[2],
                   (float)(int32_t)a.lane[3]}};
}

WIDE_INLINE wide_short wide_short_load(const int16_t *from)
{
    wide_short value;
    memcpy(&value, from, sizeof value);
    return value;
}

WIDE_INLINE void wide_short_weigh(wide_short a, wide_short b, wide_int weights, wide_int *low, wide_int *high)
{
    const int32_t of_a = (int16_t)(weights.lane[0] & 0xFFFF);
    const int32_t of_b = (int16_t)(weights.lane[0] >> 16);
    for (size_t lane = 0; lane < 4; lane++) {
        low->lane[lane] += (uint32_t)(a.lane[lane] * of_a) + (uint32_t)(b.lane[lane] * of_b);
        high->lane[lane] += (uint32_t)(a.lane[lane + 4] * of_a) + (uint32_t)(b.lane[lane + 4] * of_b);
    }
}

WIDE_INLINE void wide_int_in_order(wide_int *low, wide_int *high)
{
    (void)low;
    (void)high;
}

WIDE_INLINE wide_int wide_shorts_times(const int16_t *from, int32_t weight)
{
    wide_int product;
    for (size_t lane = 0; lane < 4; lane++)
        product.lane[lane] = (uint32_t)from[lane] * (uint32_t)weight;
    return product;
}

#endif
