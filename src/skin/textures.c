#include "skin/textures.h"

#include "base/error.h"
#include "image/image.h"
#include "image/noise.h"
#include "pack/pack.h"
#include "skin/shader.h"

#include <string.h>

enum {
    FULL_SIDE_BITS = 10, /* a texel is 0.8 mm on the face */
    WIDEST_TRIANGLE = 128,
    BLEED = 3 /* texels around each UV island */
};

static const float faintest_hollow = 0.09f;

/* Roughness. */
static const float dry_skin = 0.54f, oil = -0.14f, hollows = 0.3f;
static const float lips = 0.36f, nails = 0.30f, mouth_lining = 0.9f;

/* The nose, forehead and cheeks. */
static const kkh_skin_patch oily_patches[] = {{{0.0f, -28.0f, 38.0f}, {24.0f, 36.0f, 30.0f}, 1.0f},
                                              {{0.0f, 42.0f, 20.0f}, {60.0f, 42.0f, 50.0f}, 0.4f},
                                              {{36.0f, -20.0f, 12.0f}, {28.0f, 24.0f, 30.0f}, 0.25f}};

typedef struct texture_request {
    const kkh_skin_survey *survey;
    const kkh_skin_shader_kernels *kernels;
    bool distant;
} texture_request;

typedef struct rasteriser {
    const texture_request *request;
    uint32_t side;
    kkh_skin_target target;
    kkh_skin_sheen *sheens; /* for each of the body's vertices */
    uint8_t *covered;       /* for each texel: 1 in an island, then one more for each texel of bleed */
    kkh_skin_fragments fragments;
} rasteriser;

/* Value noise from -1 to 1, with so many bumps along a side of the tile. */
typedef struct grain_octave {
    uint32_t bumps;
    float blotch, fleck, wander; /* its weights */
} grain_octave;

enum {
    MOST_BUMPS = 47
};

static const grain_octave octaves[] = {
    {9, 0.6f, 0.0f, 1.0f}, {23, 0.45f, 0.0f, 0.0f}, {29, 0.0f, 0.5f, 0.0f}, {MOST_BUMPS, 0.0f, 0.6f, 0.0f}};

static void add_octave(kkh_skin_grain *grain, const grain_octave *octave)
{
    const uint32_t bumps = octave->bumps;
    kkh_noise_span spans[KKH_GRAIN_SIDE];
    for (size_t at = 0; at < KKH_GRAIN_SIDE; at++)
        spans[at] = kkh_noise_span_at((float)at * (float)bumps / KKH_GRAIN_SIDE, bumps);
    for (const kkh_noise_span *down = spans; down < spans + KKH_GRAIN_SIDE; down++) {
        float row[MOST_BUMPS];
        for (uint32_t x = 0; x < bumps; x++)
            row[x] = 2.0f * kkh_lerp(kkh_white_noise(x, down->before, bumps),
                                     kkh_white_noise(x, down->after, bumps), down->weight) -
                     1.0f;
        for (const kkh_noise_span *across = spans; across < spans + KKH_GRAIN_SIDE; across++, grain++) {
            const float value = kkh_lerp(row[across->before], row[across->after], across->weight);
            grain->blotch += octave->blotch * value;
            grain->fleck += octave->fleck * value;
            grain->wander += octave->wander * value;
        }
    }
}

static void fill_grain(kkh_skin_grain *grain)
{
    kkh_random random = {1};
    for (size_t at = 0; at < (size_t)KKH_GRAIN_SIDE * KKH_GRAIN_SIDE; at++)
        grain[at] = (kkh_skin_grain){.pore = 0.5f * kkh_random_bell(&random)};
    for (size_t at = 0; at < KKH_COUNT_OF(octaves); at++)
        add_octave(grain, &octaves[at]);
}

static kkh_skin_sheen sheen_at(const kkh_skin_coords *coords)
{
    const float oily = kkh_is_on_face(coords)
                           ? kkh_patches_weight(coords->at, oily_patches, KKH_COUNT_OF(oily_patches))
                           : 0.0f;
    const float lining = kkh_smoothstep(2.5f, 0.5f, coords->lip_ring);
    float roughness = dry_skin + oil * oily + hollows * coords->hollow;
    roughness = kkh_lerp(roughness, lips, kkh_lip_weight(coords->at.x, coords->lip_ring));
    roughness = kkh_lerp(roughness, nails, kkh_nail_weight(coords));
    return (kkh_skin_sheen){(1.0f - 0.7f * coords->hollow) * (1.0f - 0.8f * lining),
                            kkh_lerp(roughness, mouth_lining, lining)};
}

static inline void set_fragment(kkh_skin_fragments *fragments, size_t at, uint32_t texel, float second,
                                float third)
{
    fragments->texels[at] = texel;
    fragments->weights[0][at] = second;
    fragments->weights[1][at] = third;
}

static void repeat_tile(uint8_t *pixels, size_t pixel_size, size_t side, size_t tile)
{
    const size_t row = side * pixel_size;
    for (size_t y = 0; y < tile; y++)
        for (size_t x = tile; x < side; x += tile)
            memcpy(pixels + y * row + x * pixel_size, pixels + y * row, tile * pixel_size);
    for (size_t y = tile; y < side; y += tile)
        memcpy(pixels + y * row, pixels, tile * row);
}

static void flush(rasteriser *work)
{
    if (work->fragments.count > 0)
        work->request->kernels->shade(&work->target, &work->fragments);
    work->fragments.count = 0;
}

/* The background already shows a triangle whose corners are all so. */
static bool is_plain(const kkh_skin_coords *coords)
{
    if (coords->lid_ring == 0.0f) /* an eyeball hides its socket */
        return true;
    return !kkh_is_on_face(coords) && coords->lip_ring == KKH_FAR_RING && coords->hollow < faintest_hollow &&
           !kkh_has_hand_creases(coords) && coords->nail_ring >= KKH_NAIL_RINGS;
}

/* Shades one tile of plain skin in the corner of each texture, and repeats it over the rest. */
static void fill_background(rasteriser *work)
{
    const kkh_skin_coords plain = {.at.y = 2.0f * KKH_FACE_BOTTOM,
                                   .lip_ring = KKH_FAR_RING,
                                   .nail_ring = KKH_FAR_RING,
                                   .knuckles = {2.0f * KKH_KNUCKLE_REACH, 2.0f * KKH_KNUCKLE_REACH}};
    kkh_skin_fragments *fragments = &work->fragments;
    const kkh_skin_target *target = &work->target;
    const uint32_t side = work->side;
    for (size_t corner = 0; corner < 3; corner++) {
        fragments->corners[corner] = &plain;
        fragments->sheens[corner] = sheen_at(&plain);
    }
    for (uint32_t y = 0; y < KKH_GRAIN_SIDE; y++) {
        for (uint32_t x = 0; x < KKH_GRAIN_SIDE; x++)
            set_fragment(fragments, x, y * side + x, 0.0f, 0.0f);
        fragments->count = KKH_GRAIN_SIDE;
        flush(work);
    }
    memset((void *)fragments->corners, 0, sizeof fragments->corners);
    repeat_tile(target->sheen, 4, side / 2, KKH_GRAIN_SIDE / 2);
    repeat_tile(target->colours, 4, side, KKH_GRAIN_SIDE);
    if (target->heights)
        repeat_tile(target->heights, 1, side, KKH_GRAIN_SIDE);
}

static void fill_triangle(rasteriser *work, const uint32_t *corners)
{
    const kkh_skin_survey *survey = work->request->survey;
    kkh_skin_fragments *fragments = &work->fragments;
    const uint32_t side = work->side;
    kkh_vec3 at[3];
    for (size_t corner = 0; corner < 3; corner++) {
        const float *uv = survey->body->uvs + 2 * (size_t)corners[corner];
        at[corner] = kkh_v3(kkh_clamp(uv[0] * (float)side - 0.5f, 1.0f, (float)side - 2.0f),
                            kkh_clamp(uv[1] * (float)side - 0.5f, 1.0f, (float)side - 2.0f), 0.0f);
    }
    const kkh_vec3 low = kkh_v3_min(kkh_v3_min(at[0], at[1]), at[2]);
    const kkh_vec3 high = kkh_v3_max(kkh_v3_max(at[0], at[1]), at[2]);
    const float area = kkh_v3_cross(kkh_v3_sub(at[1], at[0]), kkh_v3_sub(at[2], at[0])).z;
    if (fabsf(area) < 1e-6f || high.x - low.x > WIDEST_TRIANGLE || high.y - low.y > WIDEST_TRIANGLE)
        return;
    for (size_t corner = 0; corner < 3; corner++) {
        fragments->corners[corner] = kkh_coords_of(survey, corners[corner]);
        fragments->sheens[corner] = work->sheens[corners[corner]];
    }
    const kkh_vec3 to_second = kkh_v3_scale(kkh_v3_sub(at[1], at[0]), 1.0f / area);
    const kkh_vec3 to_third = kkh_v3_scale(kkh_v3_sub(at[2], at[0]), 1.0f / area);
    const int left = (int)low.x + 1;
    const int right = (int)high.x;
    for (int y = (int)low.y + 1; y <= (int)high.y; y++) {
        if (fragments->count + WIDEST_TRIANGLE + 1 > KKH_MAX_FRAGMENTS)
            flush(work);
        uint8_t *covered = work->covered + (size_t)y * side;
        const kkh_vec3 from = {(float)left - at[0].x, (float)y - at[0].y, 0.0f};
        float second = kkh_v3_cross(from, to_third).z;
        float third = kkh_v3_cross(to_second, from).z;
        uint32_t count = fragments->count;
        /* Every texel of the box is written, and those outside are overwritten: that needs no branch. */
        for (uint32_t x = (uint32_t)left; x <= (uint32_t)right; x++) {
            const bool inside = kkh_min(kkh_min(second, third), 1.0f - second - third) >= -1e-4f;
            set_fragment(fragments, count, (uint32_t)y * side + x, second, third);
            covered[x] |= inside;
            count += inside;
            second += to_third.y;
            third -= to_second.y;
        }
        fragments->count = count;
    }
    flush(work);
}

static void copy_texel(const rasteriser *work, uint32_t from, uint32_t to)
{
    const kkh_skin_target *target = &work->target;
    memcpy(target->colours + 4 * (size_t)to, target->colours + 4 * (size_t)from, 4);
    memmove(target->sheen + 4 * (size_t)kkh_sheen_texel(target->side_bits, to),
            target->sheen + 4 * (size_t)kkh_sheen_texel(target->side_bits, from), 4);
}

/* Whether eight texels in a row, and all their neighbours, are in an island. */
static bool is_interior(const uint8_t *at, size_t side)
{
    static const uint8_t ones[8] = {1, 1, 1, 1, 1, 1, 1, 1};
    return memcmp(at - 1, ones, 8) == 0 && memcmp(at + 1, ones, 8) == 0 && memcmp(at - side, ones, 8) == 0 &&
           memcmp(at + side, ones, 8) == 0;
}

/* Spreads the edge of what was shaded outwards, so that filtering finds no seam. */
static void bleed(const rasteriser *work)
{
    const uint32_t side = work->side;
    const uint32_t steps[] = {1, UINT32_MAX, side, 0 - side};
    uint8_t *covered = work->covered;
    const uint8_t *end = covered + (size_t)side * (side - 1) - 8;
    for (int pass = 1; pass <= BLEED; pass++) {
        for (uint8_t *at = covered + side; (at = memchr(at, pass, (size_t)(end - at))) != NULL; at++) {
            while (at + 8 < end && is_interior(at, side) && at[8] == pass)
                at += 8;
            const uint32_t from = (uint32_t)(at - covered);
            for (size_t way = 0; way < KKH_COUNT_OF(steps); way++) {
                const uint32_t to = from + steps[way];
                if (covered[to])
                    continue;
                copy_texel(work, from, to);
                covered[to] = (uint8_t)(pass + 1);
            }
        }
    }
}

/* From a rise in heights over two texels: 128 / (1.6 mm x KKH_HEIGHT_STEPS x KKH_OLDEST_RELIEF) is 13 / 64.
 */
static uint8_t slope_byte(int16_t rise)
{
    return (uint8_t)((uint16_t)(13 * rise + 128 * 64 + 32) >> 6);
}

/* The slopes are gentle, so a normal's z is all but 1. */
static void write_normals(const uint8_t *restrict heights, size_t side, uint8_t *restrict pixels)
{
    for (size_t at = side; at < side * (side - 1); at++) {
        const uint16_t slopes =
            (uint16_t)(slope_byte((int16_t)(heights[at - 1] - heights[at + 1])) |
                       slope_byte((int16_t)(heights[at + side] - heights[at - side])) << 8);
        memcpy(pixels + 4 * at, &(uint32_t){slopes | 0xFFFF0000u}, 4);
    }
    memcpy(pixels, pixels + 4 * side, 4 * side);
    memcpy(pixels + 4 * side * (side - 1), pixels + 4 * side * (side - 2), 4 * side);
}

/* Makes an image of the next pixels of a block, and returns them. */
static uint8_t *take_image(uint8_t **block, const char *name, uint32_t side, kkh_image *image)
{
    uint8_t *pixels = *block;
    *image = kkh_image_of(name, side, side, pixels);
    *block += image->size;
    return pixels;
}

static bool draw_textures(kkh_arena *arena, kkh_arena *scratch, const texture_request *request,
                          kkh_skin_textures *textures)
{
    const kkh_skin_survey *survey = request->survey;
    const kkh_body *body = survey->body;
    const uint32_t side_bits = FULL_SIDE_BITS - (uint32_t)request->distant, side = 1u << side_bits;
    const size_t area = (size_t)side * side;
    kkh_skin_grain *grain = KKH_NEW_RAW(scratch, kkh_skin_grain, (size_t)KKH_GRAIN_SIDE * KKH_GRAIN_SIDE);
    rasteriser work = {.request = request, .side = side, .target = {.grain = grain, .side_bits = side_bits}};
    const size_t relief_count = request->distant ? 0 : 1;
    uint8_t *pixels = kkh_arena_large(arena, 4 * area * (1 + relief_count) + area);
    work.covered = kkh_arena_large(scratch, area * (1 + relief_count));
    work.sheens = KKH_NEW_RAW(scratch, kkh_skin_sheen, body->vertex_count);
    bool *plain = KKH_NEW_RAW(scratch, bool, body->vertex_count);
    if (!pixels || !work.covered || scratch->failed)
        return false;
    memset(work.covered, 0, area);
    work.target.colours = take_image(&pixels, "skin", side, &textures->colour);
    work.target.heights = request->distant ? NULL : work.covered + area;
    work.target.sheen = take_image(&pixels, "skin sheen", side / 2, &textures->sheen);
    fill_grain(grain);
    request->kernels->start(&work.target);
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++) {
        work.sheens[vertex] = sheen_at(kkh_coords_of(survey, vertex));
        plain[vertex] = is_plain(kkh_coords_of(survey, vertex));
    }
    fill_background(&work);
    const uint32_t *end = body->indices + body->surfaces[KKH_GROUP_SKIN].index_count;
    for (const uint32_t *corners = body->indices; corners < end; corners += 3)
        if (!(plain[corners[0]] && plain[corners[1]] && plain[corners[2]]))
            fill_triangle(&work, corners);
    bleed(&work);
    kkh_image_finish(&textures->sheen);
    kkh_image_finish(&textures->colour);
    if (work.target.heights) {
        write_normals(work.target.heights, side,
                      take_image(&pixels, "skin normals", side, &textures->normal));
        /* The heights settle the pixels, in a quarter of the bytes. */
        textures->normal.id = kkh_content_id(side, work.target.heights, area);
    }
    return true;
}

static kkh_status build_textures(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    kkh_skin_textures *textures = KKH_NEW(arena, kkh_skin_textures, 1);
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    const bool drawn = textures && draw_textures(arena, &scratch, context, textures);
    kkh_arena_release(&scratch);
    *item = textures;
    return drawn ? KKH_OK : kkh_fail_memory(error);
}

kkh_status kkh_skin_textures_get(const kkh_wearer *wearer, const kkh_skin_survey *survey,
                                 const kkh_skin_textures **textures, kkh_error *error)
{
    const texture_request request = {survey, KKH_PICK_WIDE(kkh_skin_shader, wearer->kernel),
                                     wearer->options->lod >= KKH_FIRST_DISTANT_LEVEL};
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(wearer->cache, build_textures, request.distant ? "distant" : "", &request, &item,
                          error));
    *textures = item;
    return KKH_OK;
}
