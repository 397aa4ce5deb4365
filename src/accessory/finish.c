#include "accessory/finish.h"

#include "image/colour.h"
#include "image/image.h"
#include "image/noise.h"

enum {
    SIDE = 64,
    SEAM_WIDTH = 128 /* of its image, which spans a whole panel */
};

static const struct {
    const char *image; /* or NULL */
    float roughness, metallic;
} finishes[KKH_FINISHES] = {
    [KKH_FINISH_CLOTH] = {"twill", 0.9f, 0.0f},  [KKH_FINISH_STITCHED] = {"seam", 0.9f, 0.0f},
    [KKH_FINISH_KNIT] = {"ribbing", 1.0f, 0.0f}, [KKH_FINISH_LEATHER] = {NULL, 0.55f, 0.0f},
    [KKH_FINISH_PLASTIC] = {NULL, 0.32f, 0.0f},  [KKH_FINISH_METAL] = {NULL, 0.36f, 0.85f},
    [KKH_FINISH_GLASS] = {NULL, 0.12f, 0.0f}};

/* The seam is at the image's sides: a groove in a soft hollow, and a row of stitches a few texels from it. */
static float seam_darkness(uint32_t x, uint32_t y)
{
    const uint32_t off = x < SEAM_WIDTH / 2 ? x : SEAM_WIDTH - 1 - x;
    const float hollow = 0.1f * kkh_smoothstep(22.0f, 0.0f, (float)off);
    return hollow + (off == 0 ? 0.33f : off == 1 ? 0.1f : off == 6 && y % 4 != 0 ? 0.2f : 0.0f);
}

/* How much darker than white a texel is, in sRGB. */
static float darkness(kkh_finish finish, uint32_t x, uint32_t y)
{
    const float fibres = 0.05f * kkh_white_noise(x, y, 0);
    if (finish != KKH_FINISH_KNIT)
        return fibres + ((x + y) % 4 == 0 ? 0.04f : 0.0f) +
               (finish == KKH_FINISH_STITCHED ? seam_darkness(x, y) : 0.0f);
    const float groove = fabsf((float)(x % 8) - 3.5f) / 3.5f;
    return fibres + 0.22f * groove * groove + ((y + (uint32_t)(3.0f * groove)) % 4 == 0 ? 0.06f : 0.0f);
}

static kkh_status draw(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const kkh_finish finish = *(const kkh_finish *)context;
    const uint32_t width = finish == KKH_FINISH_STITCHED ? SEAM_WIDTH : SIDE;
    const size_t size = (size_t)4 * width * SIDE;
    kkh_image *image = KKH_NEW(arena, kkh_image, 1);
    uint8_t *pixels = KKH_NEW_RAW(arena, uint8_t, size);
    if (!image || !pixels)
        return kkh_fail_memory(error);
    for (uint32_t at = 0; at < size; at++)
        pixels[at] =
            at % 4 == 3 ? 255 : kkh_unit_byte(1.0f - darkness(finish, at / 4 % width, at / 4 / width));
    *image = (kkh_image){
        .name = finishes[finish].image, .width = width, .height = SIDE, .data = pixels, .size = size};
    kkh_image_finish(image);
    *item = image;
    return KKH_OK;
}

kkh_status kkh_finish_material(const kkh_wearer *wearer, kkh_finish finish, float opacity,
                               kkh_material *material, kkh_error *error)
{
    const void *image = NULL;
    if (finishes[finish].image)
        KKH_TRY(kkh_cache_get(wearer->cache, draw, finishes[finish].image, &finish, &image, error));
    const bool is_glass = finish == KKH_FINISH_GLASS;
    *material = (kkh_material){.colour = {1.0f, 1.0f, 1.0f, is_glass ? opacity : 1.0f},
                               .metallic = finishes[finish].metallic,
                               .roughness = finishes[finish].roughness,
                               .alpha_mode = is_glass ? KKH_ALPHA_BLEND : KKH_ALPHA_OPAQUE,
                               .alpha_cutoff = 0.5f,
                               .double_sided = true,
                               .colour_image = image};
    return KKH_OK;
}
