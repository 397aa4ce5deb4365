/* The kernels that turn runs of floats into vertex formats. All but `narrow` take whole blocks. */
#ifndef KKH_BODY_VERTEX_FORMATS_H
#define KKH_BODY_VERTEX_FORMATS_H

#include "base/kernel.h"

enum {
    KKH_VERTEX_BLOCK = 64 /* vertices that are converted at a time, with up to four values each */
};

typedef struct kkh_quantiser {
    float one; /* what the value 1 becomes */
    float low, high;
} kkh_quantiser;

typedef struct kkh_vertex_kernels {
    /* Rounds to the nearest even, and stops at the largest finite half. */
    void (*halves)(const float *values, size_t count, uint16_t *packed);
    /* Each keeps the low bits of the rounded and clamped value. */
    void (*shorts)(const float *values, size_t count, kkh_quantiser range, uint16_t *packed);
    void (*bytes)(const float *values, size_t count, kkh_quantiser range, uint8_t *packed);
    /* These count vertices. A direction has `width` values, 3 or 4. */
    void (*directions)(const float *values, size_t count, size_t width, uint32_t *packed);
    void (*weight_bytes)(const float *values, size_t count, uint8_t *packed);
    void (*narrow)(const uint16_t *values, size_t count, uint8_t *packed);
} kkh_vertex_kernels;

KKH_DECLARE_WIDE(kkh_vertex_kernels, kkh_vertex);

#endif
