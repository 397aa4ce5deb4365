/* The kernel that filters a PNG's rows. */
#ifndef KKH_IMAGE_PNG_FILTER_H
#define KKH_IMAGE_PNG_FILTER_H

#include "base/kernel.h"

typedef struct kkh_png_filter_kernels {
    /* Takes Paeth's prediction off each byte of a row of RGBA8. */
    void (*paeth)(const uint8_t *row, const uint8_t *above, size_t size, uint8_t *out);
} kkh_png_filter_kernels;

KKH_DECLARE_WIDE(kkh_png_filter_kernels, kkh_png_filter);

#endif
