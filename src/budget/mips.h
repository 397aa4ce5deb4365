/* Smaller copies of a material's images, for an atlas to take its texels from. */
#ifndef KKH_BUDGET_MIPS_H
#define KKH_BUDGET_MIPS_H

#include "base/cache.h"

#include <kkhuman/budget.h>

typedef struct kkh_image_reader {
    kkh_cache *cache; /* keeps the mips of images that are not one person's */
    kkh_image_decoder decoder;
    const kkh_reporter *reporter;
} kkh_image_reader;

typedef struct kkh_extent {
    uint32_t width, height;
} kkh_extent;

/* RGBA8, with sides that are powers of two. */
typedef struct kkh_mip {
    kkh_extent size;
    const uint8_t *texels; /* NULL if there is no image, or it is damaged */
    const void *owned;     /* from kkh_mip_get: what it allocated in the caller's arena, or NULL */
} kkh_mip;

/* From the header, for a file's bytes. Zero for NULL, or for a file whose header cannot be read. */
kkh_extent kkh_image_extent(const kkh_image *image);

/* Level 0 has about the image's size, up to 2,048, and each next level half of that, down to 1. */
kkh_extent kkh_mip_extent(kkh_extent image, uint32_t level);

/* `image` may be NULL. The texels lie in the cache, in `arena`, or in the image itself. */
kkh_status kkh_mip_get(const kkh_image_reader *reader, kkh_arena *arena, const kkh_image *image,
                       bool is_colour, uint32_t level, kkh_mip *mip, kkh_error *error);

/* Whether a colour image that repeats would look like its mean on a distant person. */
kkh_status kkh_is_plain_from_afar(const kkh_image_reader *reader, const kkh_image *image, bool *is_plain,
                                  kkh_error *error);

#endif
