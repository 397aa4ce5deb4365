#include "face/brow_texture.h"

#include "base/error.h"
#include "base/random.h"
#include "image/canvas.h"

/* In texels. The brows' layers lie above the lashes' rows, with room for triangles that overhang them. */
enum {
    SIZE = 512,
    BROW_HEIGHT = 184,
    LASH_HEIGHT = 48,
    LASH_MARGIN = 4
};

static const float brow_texels = 7.0f; /* to a millimetre */
/* Few, bold hairs of many shades. Many faint ones would blend into a flat patch. */
static const float faintest_hair = 0.5f, boldest_hair = 0.95f, darkest_hair = 0.25f;
static const float brow_middle = 0.5f * (KKH_BROW_BOTTOM + KKH_BROW_TOP);

/* The brow's middle line, at even steps of its length from the nose's end. */
typedef struct brow_station {
    float across, y, half_height, density;
} brow_station;

enum {
    STATIONS = KKH_BROW_STATIONS
};

static const struct {
    uint32_t hair_count;
    float length; /* in millimetres */
    float ruffle; /* how far hairs stray from their course, in radians */
    brow_station stations[STATIONS];
} brows[2] = {{720,
               4.4f,
               0.16f,
               {{11.5f, 13.4f, 2.9f, 0.25f},
                {18.0f, 14.9f, 2.8f, 0.9f},
                {27.0f, 16.8f, 2.4f, 1.0f},
                {37.0f, 18.1f, 2.0f, 0.9f},
                {45.0f, 17.3f, 1.4f, 0.55f},
                {53.0f, 13.6f, 0.5f, 0.16f}}},
              {480,
               5.2f,
               0.3f,
               {{9.5f, 12.2f, 3.6f, 0.25f},
                {17.0f, 13.4f, 4.0f, 1.0f},
                {27.0f, 15.2f, 3.9f, 1.0f},
                {37.0f, 16.4f, 3.7f, 0.9f},
                {46.0f, 15.6f, 3.0f, 0.65f},
                {53.5f, 12.6f, 1.5f, 0.25f}}}};

static const struct {
    uint32_t clump_count, hairs_to_clump;
    float shortest, longest, width;
} lashes[KKH_LASH_ROWS] = {{44, 3, 0.4f, 0.75f, 3.9f}, {26, 3, 0.7f, 1.0f, 4.5f}, {24, 2, 0.4f, 0.95f, 1.9f}};

static kkh_vec3 brow_texel(size_t layer, float across, float y, float width)
{
    return kkh_v3(across * brow_texels, ((float)layer + 0.5f) * BROW_HEIGHT - (y - brow_middle) * brow_texels,
                  width);
}

static kkh_vec3 lash_texel(kkh_lash_row row, float along, float out, float width)
{
    return kkh_v3(kkh_lerp(LASH_MARGIN, SIZE - LASH_MARGIN, along),
                  (float)(2 * BROW_HEIGHT + (int)row * LASH_HEIGHT) +
                      kkh_lerp(LASH_HEIGHT - LASH_MARGIN, LASH_MARGIN, out),
                  width);
}

void kkh_brow_uv(size_t layer, float across, float y, float uv[2])
{
    const kkh_vec3 texel = brow_texel(layer, across, y, 0.0f);
    uv[0] = kkh_min(texel.x / SIZE, 1.0f);
    uv[1] = kkh_clamp(texel.y, (float)layer * BROW_HEIGHT + (layer ? -16.0f : 2.0f),
                      (float)(layer + 1) * BROW_HEIGHT + (layer ? 0.0f : 16.0f)) /
            SIZE;
}

void kkh_lash_uv(kkh_lash_row row, float along, float out, float uv[2])
{
    const kkh_vec3 texel = lash_texel(row, along, out, 0.0f);
    uv[0] = texel.x / SIZE;
    uv[1] = texel.y / SIZE;
}

static brow_station station_at(size_t layer, float along)
{
    const float place = along * (STATIONS - 1);
    const size_t before = (size_t)kkh_clamp(place, 0.0f, STATIONS - 2);
    const brow_station *from = &brows[layer].stations[before];
    const float t = place - (float)before;
    return (brow_station){kkh_lerp(from->across, from[1].across, t), kkh_lerp(from->y, from[1].y, t),
                          kkh_lerp(from->half_height, from[1].half_height, t),
                          kkh_lerp(from->density, from[1].density, t)};
}

float kkh_brow_unshape(const kkh_brow_shape *shape, float across, float y)
{
    const brow_station *stations = brows[0].stations;
    size_t at = 0;
    while (at + 2 < STATIONS && across > stations[at + 1].across)
        at++;
    const float t = kkh_clamp(
        (across - stations[at].across) / (stations[at + 1].across - stations[at].across), 0.0f, 1.0f);
    const float middle = kkh_lerp(stations[at].y, stations[at + 1].y, t);
    return middle + (y - middle - kkh_lerp(shape->rises[at], shape->rises[at + 1], t)) /
                        kkh_lerp(shape->thicknesses[at], shape->thicknesses[at + 1], t);
}

/* Hairs stand up by the nose and then lie outwards, the upper and lower ones leaning in to a ridge. */
static void draw_brow(const kkh_canvas *canvas, size_t layer, kkh_random *random)
{
    for (uint32_t count = 0; count < brows[layer].hair_count; count++) {
        const float along = kkh_random_between(random, 0.0f, 1.0f);
        const float up = kkh_clamp(0.58f * kkh_random_bell(random), -1.2f, 1.2f);
        const float stray = brows[layer].ruffle * kkh_random_bell(random);
        const float length = brows[layer].length * kkh_random_between(random, 0.65f, 1.15f);
        const brow_station station = station_at(layer, along);
        if (kkh_random_between(random, 0.0f, 1.0f) > station.density)
            continue;
        const float standing = kkh_smoothstep(0.26f, 0.0f, along);
        const float course = kkh_lerp(0.36f, -0.42f, kkh_smoothstep(0.35f, 0.95f, along)) - 0.3f * up;
        const float angle = kkh_lerp(course, 1.25f, standing) + 0.7f * stray;
        const float x = station.across - 0.3f * length * kkh_cos(angle);
        const float y = station.y + up * station.half_height - 0.4f * length * kkh_sin(angle);
        const kkh_vec3 hair[3] = {
            brow_texel(layer, x, y, 1.25f),
            brow_texel(layer, x + 0.5f * length * kkh_cos(angle + 0.15f),
                       y + 0.5f * length * kkh_sin(angle + 0.15f), 1.7f),
            brow_texel(layer, x + length * kkh_cos(angle - 0.1f), y + length * kkh_sin(angle - 0.1f), 0.2f)};
        kkh_ink ink = {.alpha = kkh_random_between(random, faintest_hair, boldest_hair)};
        ink.shade = kkh_random_between(random, darkest_hair, 1.0f);
        kkh_canvas_curve(canvas, ink, hair);
    }
}

/* Neighbours' tips cling together. */
static void draw_lashes(const kkh_canvas *canvas, kkh_lash_row row, kkh_random *random)
{
    const float spacing = 0.94f / (float)lashes[row].clump_count;
    for (uint32_t clump = 0; clump < lashes[row].clump_count; clump++) {
        const float middle = 0.02f + spacing * ((float)clump + kkh_random_between(random, 0.2f, 0.8f));
        const float tip = middle + 0.02f * middle + 0.008f * kkh_random_bell(random);
        const float width = lashes[row].width * kkh_lerp(0.5f, 1.0f, kkh_smoothstep(0.0f, 0.4f, middle));
        for (uint32_t count = 0; count < lashes[row].hairs_to_clump; count++) {
            const float root = middle + spacing * kkh_random_between(random, -0.7f, 0.7f);
            const float length = kkh_random_between(random, lashes[row].shortest, lashes[row].longest);
            const kkh_vec3 hair[3] = {
                lash_texel(row, root, 0.0f, width),
                lash_texel(row, kkh_lerp(root, middle, 0.3f), 0.5f * length, 0.9f * width),
                lash_texel(row, kkh_lerp(root, tip, 0.8f), length, 0.6f)};
            kkh_canvas_curve(canvas, (kkh_ink){.shade = 1.0f, .alpha = 0.9f}, hair);
        }
    }
}

static kkh_status build_texture(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    kkh_image *image = KKH_NEW(arena, kkh_image, 1);
    kkh_canvas canvas;
    if (!image || !kkh_canvas_create(arena, SIZE, SIZE, (kkh_ink){.shade = 1.0f}, &canvas))
        return kkh_fail_memory(error);
    kkh_random random = {1};
    for (size_t layer = 0; layer < KKH_COUNT_OF(brows); layer++)
        draw_brow(&canvas, layer, &random);
    for (kkh_lash_row row = 0; row < KKH_LASH_ROWS; row++)
        draw_lashes(&canvas, row, &random);
    if (*(const bool *)context && !kkh_canvas_halve(arena, &canvas))
        return kkh_fail_memory(error);
    *image = kkh_canvas_finish(&canvas, "brows and lashes");
    *item = image;
    return KKH_OK;
}

kkh_status kkh_brow_texture_get(kkh_cache *cache, bool is_small, const kkh_image **texture, kkh_error *error)
{
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(cache, build_texture, is_small ? "small" : "", &is_small, &item, error));
    *texture = item;
    return KKH_OK;
}
