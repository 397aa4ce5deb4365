/* Small images that tile: grey ones for a weave or print in whatever colour is worn, and one of wrinkles. */
#include "garment/cut/fabric.h"

#include "image/image.h"
#include "image/noise.h"
#include "pack/prepared.h"

#include <stdio.h>
#include <string.h>

enum {
    SIDE = KKH_WEAVE_SIDE,
    DISTANT_SIDE = 64,
    WRINKLES_SIDE = 128,
    WRINKLES = 70,
    WEAVE_RANK = 5, /* a full pack leaves weaves out before any garment */
    STITCH = 4      /* texels */
};

#define STITCH_GAP 0.45f /* its darkness */

/* Worn cloth creases mostly across the body and the limbs. Lengths are halves, in texels. */
#define WRINKLE_STRENGTH 0.8f
#define FLUTED_WRINKLE_STRENGTH 0.35f /* cloth that hangs free has few */
#define WRINKLE_SLOPE 0.45f
#define WRINKLE_BEND 0.008f
static const kkh_interval wrinkle_lengths = {14.0f, 40.0f};
static const kkh_interval wrinkle_widths = {3.0f, 8.0f};
static const kkh_interval wrinkle_heights = {-0.05f, 0.075f}; /* for each texel of width */

static const char *const names[KKH_FABRICS] = {"plain", "jersey",  "woven", "denim",
                                               "knit",  "leather", "dots",  "check"};

/* Noise from 0 to 1 that tiles, in patches of about `width` by `height` texels: powers of two. */
static inline float mottle(uint32_t x, uint32_t y, uint32_t width, uint32_t height)
{
    return kkh_noise2((float)x / (float)width, (float)y / (float)height, SIDE / width, SIDE / height,
                      width * SIDE + height);
}

/* 0 at each multiple of `period`, and 1 half way between. */
static float zigzag(uint32_t place, uint32_t period)
{
    return 1.0f - fabsf(2.0f * (float)(place % period) / (float)period - 1.0f);
}

static float stripe(uint32_t place)
{
    return 0.2f * kkh_smoothstep(0.45f, 0.35f, zigzag(place, 32)) + (place % 32 == 16 ? 0.14f : 0.0f);
}

/* How much darker than white a texel is, in sRGB. */
static float darkness(kkh_fabric fabric, uint32_t x, uint32_t y)
{
    if (fabric == KKH_FABRIC_JERSEY)
        return 0.03f * kkh_white_noise(x, y, 0) + 0.03f * mottle(x, y, 4, 1);
    if (fabric == KKH_FABRIC_DENIM)
        return 0.09f * zigzag(x + y, 4) + 0.1f * mottle(x, y, 1, 4) + 0.09f * kkh_white_noise(x, y, 0) +
               0.05f * mottle(x, y, 2, 16);
    if (fabric == KKH_FABRIC_LEATHER)
        return 0.06f * kkh_white_noise(x, y, 0) + 0.07f * mottle(x, y, 32, 32) +
               0.06f * kkh_min(6.0f * fabsf(mottle(x, y, 16, 8) - 0.5f), 1.0f); /* pale cracks */
    if (fabric == KKH_FABRIC_KNIT) {
        const float rib = 1.0f - zigzag(x, 8);
        return 0.15f * rib * rib + 0.06f * zigzag(y + (uint32_t)(4.0f * rib), 4) + 0.05f * mottle(x, y, 2, 2);
    }
    const float threads = 0.035f * (mottle(x, y, 1, 4) + mottle(x, y, 4, 1));
    if (fabric == KKH_FABRIC_DOTS) {
        const kkh_vec3 apart = {16.0f * zigzag(x + 16 * (y / 16 % 2), 32), 8.0f * zigzag(y + 8, 16), 0.0f};
        return threads + 0.42f * kkh_smoothstep(4.0f, 2.8f, kkh_v3_length(apart));
    }
    return fabric == KKH_FABRIC_CHECK ? threads + stripe(x) + stripe(y) : threads;
}

static uint8_t *new_image(kkh_arena *arena, const char *name, uint32_t side, const void **item)
{
    kkh_image *image = KKH_NEW(arena, kkh_image, 1);
    *item = image;
    return image ? kkh_image_create(arena, name, side, side, image) : NULL;
}

typedef struct weave_request {
    const kkh_pack *pack;
    kkh_fabric fabric;
    uint32_t side;
} weave_request;

/* Only a weave with a figure in it needs every texel. */
static uint32_t side_of(kkh_fabric fabric, uint32_t lod)
{
    const bool has_figure =
        fabric == KKH_FABRIC_DENIM || fabric == KKH_FABRIC_KNIT || fabric == KKH_FABRIC_DOTS;
    return lod >= KKH_FIRST_DISTANT_LEVEL ? DISTANT_SIDE : has_figure ? SIDE : SIDE / 2;
}

/* Its greys lie at the end of the image's own pixels, until they are spread over them. */
typedef struct stored_weave {
    uint8_t *greys;
    size_t count;
} stored_weave;

static void draw_weave(const weave_request *wanted, uint8_t *greys)
{
    const uint32_t side = wanted->side, step = SIDE / side;
    for (uint32_t texel = 0; texel < side * side; texel++) {
        const uint32_t x = texel % side * step, y = texel / side * step;
        float dark = darkness(wanted->fabric, x, y);
        if (side == DISTANT_SIDE) /* one sample would lock on to the ribs and the twill */
            dark = 0.5f * (dark + darkness(wanted->fabric, x + step / 2, y));
        if (wanted->fabric == KKH_FABRIC_DENIM && side == SIDE && x == (uint32_t)(KKH_STITCH_COLUMN * SIDE))
            dark = y % STITCH < STITCH - 2 ? 0.0f : STITCH_GAP;
        greys[texel] = (uint8_t)(255.0f * (1.0f - dark));
    }
}

static void archive_weave(kkh_archive *archive, void *object)
{
    const stored_weave *stored = object;
    kkh_archive_smooth_bytes(archive, stored->greys, stored->count);
}

static kkh_status build_weave(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const weave_request *wanted = context;
    const size_t count = (size_t)wanted->side * wanted->side;
    uint8_t *pixels = new_image(arena, names[wanted->fabric], wanted->side, item);
    if (!pixels)
        return kkh_fail_memory(error);
    char name[32];
    (void)snprintf(name, sizeof name, "weave %u %s", (unsigned)wanted->side, names[wanted->fabric]);
    stored_weave stored = {pixels + 3 * count, count};
    bool found = false;
    KKH_TRY(kkh_prepared_read(wanted->pack, name, archive_weave, &stored, &found, error));
    if (!found) {
        draw_weave(wanted, stored.greys);
        kkh_prepared_record(wanted->pack, name, WEAVE_RANK, archive_weave, &stored);
    }
    for (size_t texel = 0; texel < count; texel++)
        memcpy(pixels + 4 * texel, &(uint32_t){stored.greys[texel] * 0x010101u | 0xFF000000u}, 4);
    kkh_image_finish((kkh_image *)*item);
    return KKH_OK;
}

/* Adds one curved ridge, which tapers to nothing at its ends. Lengths are in texels. */
static void add_wrinkle(kkh_random *random, float *heights)
{
    const uint32_t middle_x = kkh_random_below(random, WRINKLES_SIDE);
    const uint32_t middle_y = kkh_random_below(random, WRINKLES_SIDE);
    const float slope = kkh_random_between(random, -WRINKLE_SLOPE, WRINKLE_SLOPE);
    const float length = kkh_random_between(random, wrinkle_lengths.low, wrinkle_lengths.high);
    const float width = kkh_random_between(random, wrinkle_widths.low, wrinkle_widths.high);
    const float bend = kkh_random_between(random, -WRINKLE_BEND, WRINKLE_BEND);
    const float height = width * kkh_random_between(random, wrinkle_heights.low, wrinkle_heights.high);
    for (int32_t x = -(int32_t)length; x <= (int32_t)length; x++) {
        const float crest = (slope + bend * (float)x) * (float)x;
        const float taper = height * kkh_smoothstep(length, 0.0f, fabsf((float)x));
        for (int32_t y = (int32_t)floorf(crest - width); (float)y < crest + width; y++)
            heights[(middle_y + (uint32_t)y) % WRINKLES_SIDE * WRINKLES_SIDE +
                    (middle_x + (uint32_t)x) % WRINKLES_SIDE] +=
                taper * kkh_smoothstep(width, 0.0f, fabsf((float)y - crest));
    }
}

static kkh_status build_wrinkles(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    (void)context;
    const uint32_t side = WRINKLES_SIDE;
    uint8_t *pixels = new_image(arena, "wrinkles", side, item);
    float *heights = KKH_NEW(arena, float, side *side);
    if (!pixels || !heights)
        return kkh_fail_memory(error);
    kkh_random random = {1};
    for (int wrinkle = 0; wrinkle < WRINKLES; wrinkle++)
        add_wrinkle(&random, heights);
    for (uint32_t texel = 0; texel < side * side; texel++) {
        const float *row = heights + texel / side * side;
        const float rightward = row[(texel + 1) % side] - row[(texel + side - 1) % side];
        const float downward =
            heights[(texel + side) % (side * side)] - heights[(texel - side) % (side * side)];
        const kkh_vec3 normal = kkh_v3_unit(kkh_v3(-rightward, downward, 2.0f));
        uint8_t *pixel = pixels + 4 * texel;
        pixel[0] = (uint8_t)(128.0f + 127.0f * normal.x);
        pixel[1] = (uint8_t)(128.0f + 127.0f * normal.y);
        pixel[2] = (uint8_t)(128.0f + 127.0f * normal.z);
        pixel[3] = 255;
    }
    kkh_arena_free(arena, heights);
    kkh_image_finish((kkh_image *)*item);
    return KKH_OK;
}

kkh_status kkh_fabric_apply(const kkh_wearer *wearer, const kkh_recipe *recipe, uint32_t lod,
                            kkh_material *material, kkh_error *error)
{
    const void *weave_image = NULL;
    const void *wrinkles_image = NULL;
    kkh_cache *cache = wearer->cache;
    const weave_request weave = {wearer->pack, recipe->fabric, side_of(recipe->fabric, lod)};
    const char key[] = {(char)('a' + weave.fabric), (char)('0' + SIDE / weave.side), '\0'};
    if (recipe->fabric != KKH_FABRIC_PLAIN)
        KKH_TRY(kkh_cache_get(cache, build_weave, key, &weave, &weave_image, error));
    if (recipe->folds >= KKH_LEAST_WRINKLED_FOLDS)
        KKH_TRY(kkh_cache_get(cache, build_wrinkles, "", NULL, &wrinkles_image, error));
    material->colour_image = weave_image;
    material->normal_image = wrinkles_image;
    material->normal_scale = WRINKLE_STRENGTH;
    for (uint32_t piece = 0; piece < recipe->piece_count; piece++)
        if (recipe->pieces[piece].flutes > recipe->folds)
            material->normal_scale = FLUTED_WRINKLE_STRENGTH;
    return KKH_OK;
}
