/* Small grey images that tile, and give a garment its weave or print in whatever colour it is worn. */
#include "base/random.h"
#include "dress/garment.h"

enum {
    SIDE = 128
};

static const char *const names[KKH_FABRICS] = {"plain", "jersey",  "woven", "denim",
                                               "knit",  "leather", "dots",  "check"};

static float speck(uint32_t x, uint32_t y, uint32_t seed)
{
    return (float)(uint32_t)(kkh_scramble((uint64_t)seed << 32 | x << 16 | y) >> 48) / 65535.0f;
}

/* Noise from 0 to 1 that tiles, in patches of about `width` by `height` texels: powers of two. */
static float mottle(uint32_t x, uint32_t y, uint32_t width, uint32_t height)
{
    const float across = kkh_smoothstep(0.0f, (float)width, (float)(x % width));
    const float down = kkh_smoothstep(0.0f, (float)height, (float)(y % height));
    const uint32_t left = x / width;
    const uint32_t right = (left + 1) % (SIDE / width);
    const uint32_t top = y / height;
    const uint32_t bottom = (top + 1) % (SIDE / height);
    const uint32_t seed = width * SIDE + height;
    return kkh_lerp(kkh_lerp(speck(left, top, seed), speck(right, top, seed), across),
                    kkh_lerp(speck(left, bottom, seed), speck(right, bottom, seed), across), down);
}

/* 0 at each multiple of `period`, and 1 half way between. */
static float zigzag(uint32_t place, uint32_t period)
{
    return 1.0f - fabsf(2.0f * (float)(place % period) / (float)period - 1.0f);
}

/* How much darker than white a texel is, in sRGB. */
static float darkness(kkh_fabric fabric, uint32_t x, uint32_t y)
{
    const float threads = 0.5f * (mottle(x, y, 1, 8) + mottle(x, y, 8, 1));
    switch (fabric) {
    case KKH_FABRIC_JERSEY:
        return 0.035f * speck(x, y, 0) + 0.04f * mottle(x, y, 8, 2);
    case KKH_FABRIC_DENIM:
        return 0.08f * zigzag(x + y, 4) + 0.13f * mottle(x, y, 1, 16) + 0.05f * speck(x, y, 0) +
               0.04f * mottle(x, y, 8, 64);
    case KKH_FABRIC_KNIT: {
        const float rib = 1.0f - zigzag(x, 8);
        return 0.17f * rib * rib + 0.06f * zigzag(y + (uint32_t)(4.0f * rib), 4) + 0.05f * mottle(x, y, 4, 2);
    }
    case KKH_FABRIC_LEATHER:
        return 0.04f * mottle(x, y, 2, 2) + 0.05f * mottle(x, y, 32, 32);
    case KKH_FABRIC_DOTS: {
        const kkh_vec3 apart = {16.0f * zigzag(x + 16 * (y / 32 % 2), 32), 16.0f * zigzag(y + 16, 32), 0.0f};
        return 0.04f * threads + 0.45f * kkh_smoothstep(5.5f, 4.0f, kkh_v3_length(apart));
    }
    case KKH_FABRIC_CHECK:
        return 0.05f * threads +
               0.2f * (kkh_smoothstep(0.42f, 0.36f, zigzag(x, 64)) +
                       kkh_smoothstep(0.42f, 0.36f, zigzag(y, 64))) +
               (x % 64 == 32 || y % 64 == 32 ? 0.18f : 0.0f);
    default:
        return 0.08f * threads;
    }
}

static kkh_status weave(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const kkh_fabric fabric = *(const kkh_fabric *)context;
    kkh_image *image = KKH_NEW(arena, kkh_image, 1);
    uint8_t *pixels = KKH_NEW_RAW(arena, uint8_t, 4 * SIDE * SIDE);
    if (!image || !pixels)
        return kkh_fail_memory(error);
    for (uint32_t texel = 0; texel < SIDE * SIDE; texel++) {
        uint8_t *pixel = pixels + 4 * texel;
        pixel[0] = pixel[1] = pixel[2] =
            (uint8_t)(255.0f * (1.0f - darkness(fabric, texel % SIDE, texel / SIDE)));
        pixel[3] = 255;
    }
    *image = (kkh_image){
        .name = names[fabric], .width = SIDE, .height = SIDE, .data = pixels, .size = 4 * SIDE * SIDE};
    *item = image;
    return KKH_OK;
}

kkh_status kkh_fabric_apply(kkh_cache *cache, kkh_fabric fabric, kkh_material *material, kkh_error *error)
{
    const void *image = NULL;
    if (fabric != KKH_FABRIC_PLAIN)
        KKH_TRY(kkh_cache_get(cache, weave, names[fabric], &fabric, &image, error));
    material->colour_image = image;
    return KKH_OK;
}
