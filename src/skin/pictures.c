#include "skin/pictures.h"

#include "image/noise.h"

#include <string.h>

enum {
    SIZE = 1024, /* a texel is 0.8 mm on the face */
    SHEEN_SIZE = 512,
    TILE = 128,
    WIDEST_TRIANGLE = 128,
    BLEED = 3, /* texels around each UV island */
    SITE_FLOATS = sizeof(kkh_site) / sizeof(float),
    HEIGHT_STEPS = 64 /* to a millimetre */
};

typedef struct grain {
    float blotch, fleck, pore;
} grain;

typedef struct painter {
    const kkh_face_survey *survey;
    kkh_srgb_table srgb;
    grain tile[TILE][TILE];
    uint8_t *covered; /* for each texel of the picture in hand */
    uint8_t *colours[KKH_SKIN_AGES];
    uint8_t *normals[KKH_SKIN_AGES]; /* until the end, their alpha is the height */
    uint8_t *sheen;
} painter;

typedef void texel_painter(painter *work, const kkh_site *site, size_t x, size_t y);

/* From -1 to 1. */
static float tiled_noise(size_t x, size_t y, uint32_t bumps, uint32_t seed)
{
    const float scale = (float)bumps / TILE;
    return 2.0f * kkh_noise2((float)x * scale, (float)y * scale, bumps, bumps, seed) - 1.0f;
}

static void fill_tile(painter *work)
{
    kkh_random random = {1};
    for (size_t y = 0; y < TILE; y++) {
        for (size_t x = 0; x < TILE; x++) {
            grain *each = &work->tile[y][x];
            each->blotch = 0.6f * tiled_noise(x, y, 9, 1) + 0.45f * tiled_noise(x, y, 23, 2);
            each->fleck = 0.6f * tiled_noise(x, y, 47, 3) + 0.5f * tiled_noise(x, y, 29, 4);
            each->pore = 0.5f * kkh_random_bell(&random);
        }
    }
}

static float side_of(kkh_vec3 from, kkh_vec3 to, float x, float y)
{
    return (to.x - from.x) * (y - from.y) - (to.y - from.y) * (x - from.x);
}

static void fill_triangle(painter *work, const uint32_t *corners, size_t size, texel_painter *paint)
{
    kkh_vec3 at[3];
    float values[3][SITE_FLOATS];
    for (size_t corner = 0; corner < 3; corner++) {
        const float *uv = work->survey->body->uvs + 2 * (size_t)corners[corner];
        at[corner] = kkh_v3(kkh_clamp(uv[0] * (float)size - 0.5f, 1.0f, (float)size - 2.0f),
                            kkh_clamp(uv[1] * (float)size - 0.5f, 1.0f, (float)size - 2.0f), 0.0f);
        memcpy(values[corner], kkh_site_of(work->survey, corners[corner]), sizeof(kkh_site));
    }
    const kkh_vec3 low = kkh_v3_min(kkh_v3_min(at[0], at[1]), at[2]);
    const kkh_vec3 high = kkh_v3_max(kkh_v3_max(at[0], at[1]), at[2]);
    const float area = side_of(at[0], at[1], at[2].x, at[2].y);
    if (fabsf(area) < 1e-6f || high.x - low.x > WIDEST_TRIANGLE || high.y - low.y > WIDEST_TRIANGLE)
        return;
    const float per_area = 1.0f / area;
    for (int y = (int)low.y + 1; y <= (int)high.y; y++) {
        for (int x = (int)low.x + 1; x <= (int)high.x; x++) {
            const float first = side_of(at[1], at[2], (float)x, (float)y) * per_area;
            const float second = side_of(at[2], at[0], (float)x, (float)y) * per_area;
            const float third = 1.0f - first - second;
            if (kkh_min(kkh_min(first, second), third) < -1e-4f)
                continue;
            float mixed[SITE_FLOATS];
            kkh_site site;
            for (size_t field = 0; field < SITE_FLOATS; field++)
                mixed[field] =
                    first * values[0][field] + second * values[1][field] + third * values[2][field];
            memcpy(&site, mixed, sizeof site);
            work->covered[(size_t)y * size + (size_t)x] = 1;
            paint(work, &site, (size_t)x, (size_t)y);
        }
    }
}

/* Spreads each island's edge outwards, so that filtering finds no seam. */
static void bleed(uint8_t *covered, size_t size, uint8_t *const *pictures, size_t picture_count)
{
    const size_t steps[] = {1, 0 - (size_t)1, size, 0 - size};
    for (int pass = 1; pass <= BLEED; pass++) {
        const uint8_t *end = covered + size * (size - 1);
        for (uint8_t *at = covered + size; (at = memchr(at, pass, (size_t)(end - at))) != NULL; at++) {
            const size_t from = (size_t)(at - covered);
            for (size_t side = 0; side < 4; side++) {
                const size_t to = from + steps[side];
                for (size_t picture = 0; !covered[to] && picture < picture_count; picture++)
                    memcpy(pictures[picture] + 4 * to, pictures[picture] + 4 * from, 4);
                covered[to] = covered[to] ? covered[to] : (uint8_t)(pass + 1);
            }
        }
    }
}

static void fill_skin(painter *work, size_t size, texel_painter *paint, uint8_t *const *pictures,
                      size_t picture_count)
{
    const kkh_body *body = work->survey->body;
    memset(work->covered, 0, size * size);
    for (uint32_t index = 0; index < body->surfaces[0].index_count; index += 3)
        fill_triangle(work, body->indices + index, size, paint);
    bleed(work->covered, size, pictures, picture_count);
}

static kkh_vec3 stain(kkh_vec3 colour, kkh_vec3 tint, float share)
{
    return kkh_tinted(colour, kkh_v3_lerp(kkh_v3(1.0f, 1.0f, 1.0f), tint, share));
}

static void paint_detail(painter *work, const kkh_site *site, size_t x, size_t y)
{
    static const kkh_vec3 blood = {0.97f, 0.84f, 0.85f};
    static const kkh_vec3 melanin = {0.72f, 0.62f, 0.54f};
    static const kkh_vec3 shadow = {0.56f, 0.40f, 0.37f};
    const grain here = work->tile[y % TILE][x % TILE];
    const float on_head = kkh_smoothstep(-170.0f, -110.0f, site->at.y);
    kkh_vec3 colour = stain(kkh_v3(KKH_PLAIN_SKIN, KKH_PLAIN_SKIN, KKH_PLAIN_SKIN), blood,
                            (0.16f + 0.10f * on_head) * here.blotch);
    colour = stain(colour, shadow, site->hollow * site->hollow * 0.9f + 0.15f * site->hollow);
    float plain = 1.0f;
    float relief = 0.0f;
    if (site->lip_ring < 9.0f) {
        const float lip = kkh_lip_share(site);
        const float fan = site->at.x * (1.0f + 0.03f * (7.0f - site->lip_ring));
        const float furrow = lip * (2.0f * kkh_noise2(fabsf(0.62f * fan + 40.0f),
                                                      fabsf(0.12f * site->at.y + 20.0f), 128, 128, 2) -
                                    1.0f);
        colour = stain(colour, kkh_v3(0.84f, 0.57f, 0.62f), lip * (1.0f - 0.16f * furrow));
        colour = stain(colour, shadow, kkh_smoothstep(3.4f, 1.2f, site->lip_ring));
        relief = 0.07f * furrow;
        plain = 1.0f - lip;
    } else if (site->nail_ring < 4.0f) {
        colour = stain(colour, shadow, 0.4f * kkh_smoothstep(1.2f, 0.0f, fabsf(site->nail_ring - 2.0f)));
        plain = 1.0f - kkh_nail_share(site);
    }
    float depths[KKH_SKIN_AGES];
    kkh_skin_lines(site, depths);
    const float spots = kkh_smoothstep(0.45f, 0.95f, here.fleck) * (0.4f + 0.6f * on_head);
    const float pores = on_head * here.pore;
    for (size_t age = 0; age < KKH_SKIN_AGES; age++) {
        const float wear = age == KKH_SKIN_LINED ? 1.0f : 0.0f;
        const float pigment =
            (0.05f + 0.07f * wear) * here.fleck + (0.10f + 0.30f * wear) * spots + 0.075f * pores;
        const float height =
            relief - depths[age] + plain * ((0.04f + 0.015f * wear) * pores + 0.04f * wear * here.fleck);
        kkh_put_srgb(
            &work->srgb, work->colours[age] + 4 * (y * SIZE + x),
            stain(stain(colour, melanin, plain * pigment), shadow, kkh_min(0.8f * depths[age], 0.3f)));
        work->normals[age][4 * (y * SIZE + x) + 3] = kkh_unit_byte(0.75f + height * HEIGHT_STEPS / 255.0f);
    }
}

static void paint_sheen(painter *work, const kkh_site *site, size_t x, size_t y)
{
    const float oily = kkh_patch(site->at, kkh_v3(0.0f, -28.0f, 38.0f), kkh_v3(24.0f, 36.0f, 30.0f)) +
                       0.7f * kkh_patch(site->at, kkh_v3(0.0f, 42.0f, 20.0f), kkh_v3(60.0f, 42.0f, 50.0f)) +
                       0.6f * kkh_patch(site->at, kkh_v3(36.0f, -20.0f, 12.0f), kkh_v3(28.0f, 24.0f, 30.0f));
    float roughness =
        0.57f - 0.15f * oily + 0.035f * work->tile[y % TILE][x % TILE].fleck + 0.3f * site->hollow;
    roughness = kkh_lerp(roughness, 0.36f, kkh_lip_share(site));
    roughness = kkh_lerp(roughness, 0.30f, kkh_nail_share(site));
    const float lining = kkh_smoothstep(2.5f, 0.5f, site->lip_ring);
    kkh_put_rgb(work->sheen + 4 * (y * SHEEN_SIZE + x),
                kkh_v3((1.0f - 0.7f * site->hollow) * (1.0f - 0.8f * lining),
                       kkh_lerp(roughness, 0.9f, lining), 0.0f));
}

/* The slopes are gentle, so a normal's z is all but 1. */
static void heights_to_normals(uint8_t *texels, const uint8_t *covered)
{
    const size_t row = 4 * (size_t)SIZE;
    for (size_t at = SIZE; at < (size_t)SIZE * (SIZE - 1); at++) {
        uint8_t *texel = texels + 4 * at;
        if (covered[at] == 0 || covered[at] > BLEED)
            continue;
        const int right = (texel[-1] - texel[7]) * 5 / 4;
        const int up = (texel[row + 3] - (texel - row)[3]) * 5 / 4;
        texel[0] = (uint8_t)(128 + (right < -100 ? -100 : right > 100 ? 100 : right));
        texel[1] = (uint8_t)(128 + (up < -100 ? -100 : up > 100 ? 100 : up));
    }
    for (size_t at = 0; at < (size_t)SIZE * SIZE; at++)
        texels[4 * at + 3] = 255;
}

static uint8_t *start_picture(kkh_arena *arena, const char *name, uint32_t size, const uint8_t ground[4],
                              kkh_image *image)
{
    uint8_t *pixels = kkh_image_create(arena, name, size, size, image);
    uint32_t word;
    memcpy(&word, ground, 4);
    for (size_t at = 0; pixels && at < (size_t)size * size; at++)
        memcpy(pixels + 4 * at, &word, 4);
    return pixels;
}

bool kkh_skin_pictures_draw(kkh_arena *arena, const kkh_face_survey *survey, kkh_skin_pictures *pictures)
{
    static const char *const names[KKH_SKIN_AGES][2] = {{"skin", "skin normals"},
                                                        {"lined skin", "lined skin normals"}};
    painter *work = KKH_NEW(arena, painter, 1);
    if (!work)
        return false;
    work->survey = survey;
    work->covered = KKH_NEW_RAW(arena, uint8_t, (size_t)SIZE * SIZE);
    for (size_t age = 0; age < KKH_SKIN_AGES; age++) {
        work->colours[age] = start_picture(arena, names[age][0], SIZE, (const uint8_t[]){246, 246, 246, 255},
                                           &pictures->colours[age]);
        work->normals[age] = start_picture(arena, names[age][1], SIZE, (const uint8_t[]){128, 128, 255, 191},
                                           &pictures->normals[age]);
    }
    work->sheen =
        start_picture(arena, "skin sheen", SHEEN_SIZE, (const uint8_t[]){255, 145, 0, 255}, &pictures->sheen);
    if (arena->failed)
        return false;
    kkh_srgb_table_fill(&work->srgb);
    fill_tile(work);
    fill_skin(work, SHEEN_SIZE, paint_sheen, &work->sheen, 1);
    fill_skin(work, SIZE, paint_detail,
              (uint8_t *const[]){work->colours[0], work->colours[1], work->normals[0], work->normals[1]}, 4);
    for (size_t age = 0; age < KKH_SKIN_AGES; age++)
        heights_to_normals(work->normals[age], work->covered);
    kkh_arena_free(arena, work->covered);
    kkh_arena_free(arena, work);
    return true;
}
