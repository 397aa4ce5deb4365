/* Pixels from PNG files. */
#ifndef KKH_IMAGE_PNG_READ_H
#define KKH_IMAGE_PNG_READ_H

#include "base/bytes.h"

#include <kkhuman/body.h>

enum {
    KKH_PNG_MAX_SIDE = 16384,
    KKH_PNG_MAX_PIXELS = 8192 * 8192
};

/* Decodes any kind of PNG to RGBA8, top row first, in `arena`. Sixteen-bit samples keep their high byte, and
 * gamma and colour profiles are ignored. The image gets no name, and stays as it was on failure. */
kkh_status kkh_png_read(kkh_arena *arena, kkh_bytes file, kkh_image *image, kkh_error *error);

#endif
