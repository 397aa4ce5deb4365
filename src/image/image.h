/* Making the RGBA images that generated textures are drawn into. */
#ifndef KKH_IMAGE_IMAGE_H
#define KKH_IMAGE_IMAGE_H

#include "base/arena.h"

#include <kkhuman/body.h>

enum {
    /* From this level of detail on, skin and hair have textures of half the size, and no normal maps. */
    KKH_FIRST_DISTANT_LEVEL = 2
};

/* An image of RGBA pixels that the caller has allocated. */
static inline kkh_image kkh_image_of(const char *name, uint32_t width, uint32_t height, const uint8_t *pixels)
{
    return (kkh_image){
        .name = name, .width = width, .height = height, .data = pixels, .size = 4 * (size_t)width * height};
}

/* Fills in `image` and returns its pixels, which are not yet set; NULL if memory ran out. `name` is kept,
 * not copied. */
static inline uint8_t *kkh_image_create(kkh_arena *arena, const char *name, uint32_t width, uint32_t height,
                                        kkh_image *image)
{
    uint8_t *pixels = KKH_NEW_RAW(arena, uint8_t, 4 * (size_t)width * height);
    *image = kkh_image_of(name, width, height, pixels);
    return pixels;
}

/* Gives an image its id. Every maker of images calls it once the pixels, or the file's bytes, are final. */
void kkh_image_finish(kkh_image *image);

/* A quick hash that is never 0. It is no defence against someone who wants two to collide. */
uint64_t kkh_content_id(uint64_t seed, const void *bytes, size_t size);

#endif
