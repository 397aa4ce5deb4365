/* A deflate encoder for the filtered rows of a PNG. It looks for matches once for each pixel, where zlib
 * looks at each byte and walks chains, and so is several times faster for files of about the same size. */
#ifndef KKH_IMAGE_PNG_DEFLATE_H
#define KKH_IMAGE_PNG_DEFLATE_H

#include "base/arena.h"

enum {
    KKH_DEFLATE_SLACK = 8 /* readable bytes that must lie before and after the rows */
};

typedef struct kkh_deflater kkh_deflater;

/* For bands of up to `row_count` rows, each a filter byte and `width` pixels. NULL if memory ran out. */
kkh_deflater *kkh_deflater_create(kkh_arena *arena, size_t width, size_t pixel_size, size_t row_count);

/* Compresses one band as one block, and returns its whole bytes, which last until the next call. */
const uint8_t *kkh_deflate_band(kkh_deflater *deflater, const uint8_t *rows, size_t row_count, bool last,
                                size_t *size);

/* zlib's adler32, in a form that compilers vectorise. Start with 1. */
uint32_t kkh_adler32(uint32_t checksum, const uint8_t *bytes, size_t size);

#endif
