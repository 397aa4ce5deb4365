/* The hot loops of reducing a body. */
#ifndef KKH_BUDGET_KERNELS_H
#define KKH_BUDGET_KERNELS_H

#include "base/kernel.h"

enum {
    KKH_TINT_RUN =
        128 /* bytes that are tinted in one loop. GCC unrolls a short one, and finds no SIMD in it */
};

/* Each byte becomes byte x gain / 256 + bias. That is as good as a product in linear light, because sRGB is a
 * power with an offset. */
typedef struct kkh_texel_tint {
    uint16_t gains[KKH_TINT_RUN];
    int16_t biases[KKH_TINT_RUN];
} kkh_texel_tint;

typedef struct kkh_budget_kernels {
    /* Clamps UVs to `farthest` either way, and widens the window from `low` to `high` around them. */
    void (*bound_uvs)(float *uvs, size_t count, float farthest, float low[2], float high[2]);
    /* Twice the area vector of each triangle. Both take the room of four numbers, and the arrays hold whole
     * fours of triangles. It reads a fourth float after a position. */
    void (*areas)(const float *positions, const uint32_t *corners, size_t count, float *areas);
    /* `size` is in bytes, of whole texels. */
    void (*tint)(const kkh_texel_tint *by, const uint8_t *from, size_t size, uint8_t *to);
} kkh_budget_kernels;

KKH_DECLARE_WIDE(kkh_budget_kernels, kkh_budget_loops);

#endif
