/* PNG files from pixels. */
#ifndef KKH_IMAGE_PNG_WRITE_H
#define KKH_IMAGE_PNG_WRITE_H

#include "base/bytes.h"

/* Appends a PNG of RGBA8 pixels, top row first, with no alpha channel if all are opaque. Neither side may be
 * 0. Running out of memory sets out->arena.failed. */
void kkh_png_write(kkh_writer *out, const uint8_t *pixels, uint32_t width, uint32_t height);

#endif
