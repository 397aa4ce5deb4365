#include "skin/marks/picture.h"

#include "base/error.h"
#include "image/colour.h"
#include "image/image.h"
#include "image/png_read.h"
#include "skin/marks/areas.h"

#include <string.h>

uint8_t *kkh_mark_picture_start(kkh_arena *arena, const kkh_mark *mark, const float texels_to_millimetre[2],
                                kkh_mark_picture *picture)
{
    uint32_t sides[2] = {16, 16};
    for (size_t axis = 0; axis < 2; axis++) {
        picture->extent[axis] = mark->size[axis] + kkh_mark_margin(mark);
        while (sides[axis] < KKH_MARK_MAX_SIDE &&
               (float)sides[axis] < picture->extent[axis] * texels_to_millimetre[axis])
            sides[axis] *= 2;
    }
    picture->mean = KKH_WHITE;
    const char *name = kkh_arena_string(arena, mark->name);
    uint8_t *pixels = name ? kkh_image_create(arena, name, sides[0], sides[1], &picture->image) : NULL;
    for (size_t at = 0; pixels && at < picture->image.size; at += 4)
        memcpy(pixels + at, (const uint8_t[4]){255, 255, 255, 0}, 4);
    return pixels;
}

typedef struct texel_sum {
    uint64_t colour[3]; /* weighted by alpha */
    uint64_t alpha, count;
} texel_sum;

/* The PNG's texels under one of the image's: at least one, and some may lie outside it. */
static void span_under(uint32_t at, uint32_t side, float share, uint32_t source_side, int32_t span[2])
{
    for (uint32_t end = 0; end < 2; end++)
        span[end] = (int32_t)floorf(
            (((float)(at + end) / (float)side - 0.5f) / share + 0.5f) * (float)source_side + 0.5f);
    span[1] += span[1] == span[0];
}

static texel_sum sum_box(const kkh_image *png, const int32_t x[2], const int32_t y[2])
{
    texel_sum sum = {.count = (uint64_t)(x[1] - x[0]) * (uint64_t)(y[1] - y[0])};
    for (int32_t row = y[0] > 0 ? y[0] : 0; row < y[1] && row < (int32_t)png->height; row++) {
        for (int32_t column = x[0] > 0 ? x[0] : 0; column < x[1] && column < (int32_t)png->width; column++) {
            const uint8_t *texel = png->data + 4 * ((size_t)row * png->width + (size_t)column);
            for (size_t channel = 0; channel < 3; channel++)
                sum.colour[channel] += (uint64_t)texel[channel] * texel[3];
            sum.alpha += texel[3];
        }
    }
    return sum;
}

/* Clear texels take the mean colour, so that filtering gives the picture no fringe. */
static kkh_status resample(kkh_arena *arena, const kkh_mark *mark, const kkh_image *png,
                           kkh_mark_picture *picture, kkh_error *error)
{
    const texel_sum whole =
        sum_box(png, (int32_t[2]){0, (int32_t)png->width}, (int32_t[2]){0, (int32_t)png->height});
    if (whole.alpha == 0)
        return kkh_fail(error, KKH_ERROR_FORMAT, "it is wholly transparent");
    const float density[2] = {(float)png->width / mark->size[0], (float)png->height / mark->size[1]};
    uint8_t *texel = kkh_mark_picture_start(arena, mark, density, picture);
    if (!texel)
        return kkh_fail_memory(error);
    for (uint32_t row = 0; row < picture->image.height; row++) {
        int32_t x[2], y[2];
        span_under(row, picture->image.height, mark->size[1] / picture->extent[1], png->height, y);
        for (uint32_t column = 0; column < picture->image.width; column++, texel += 4) {
            span_under(column, picture->image.width, mark->size[0] / picture->extent[0], png->width, x);
            const texel_sum sum = sum_box(png, x, y);
            const texel_sum *coloured = sum.alpha > 0 ? &sum : &whole;
            for (size_t channel = 0; channel < 3; channel++)
                texel[channel] = (uint8_t)(coloured->colour[channel] / coloured->alpha);
            texel[3] = (uint8_t)(sum.alpha / sum.count);
        }
    }
    float mean[3];
    for (size_t channel = 0; channel < 3; channel++)
        mean[channel] = (float)whole.colour[channel] / (float)whole.alpha / 255.0f;
    picture->mean = kkh_linear_colour(mean);
    kkh_image_finish(&picture->image);
    return KKH_OK;
}

/* From the header, so that a huge image is refused before it is unpacked. */
static bool is_too_large(kkh_bytes png)
{
    enum {
        WIDTH_AT = 16,
        HEADER_END = 24
    };
    bool too_large = false;
    for (size_t at = WIDTH_AT; png.size >= HEADER_END && at < HEADER_END; at += 4)
        too_large |= png.data[at] || png.data[at + 1] ||
                     png.data[at + 2] * 256 + png.data[at + 3] > KKH_MARK_MAX_PNG_SIDE;
    return too_large && memcmp(png.data + 1, "PNG", 3) == 0;
}

kkh_status kkh_mark_picture_from_png(kkh_arena *arena, const kkh_mark *mark, kkh_bytes png,
                                     kkh_mark_picture *picture, kkh_error *error)
{
    if (is_too_large(png))
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "a mark's image has at most %d texels a side",
                        KKH_MARK_MAX_PNG_SIDE);
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    kkh_image decoded;
    kkh_status status = kkh_png_read(&scratch, png, &decoded, error);
    if (status == KKH_OK)
        status = resample(arena, mark, &decoded, picture, error);
    kkh_arena_release(&scratch);
    return status;
}
