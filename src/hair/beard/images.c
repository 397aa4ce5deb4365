#include "hair/beard/images.h"

#include "base/decimal.h"
#include "base/error.h"
#include "image/canvas.h"
#include "image/noise.h"

#include <stdio.h>

enum {
    SHELL_WIDTH = 256,
    SHELL_HEIGHT = 512,
    CARD_SIDE = 256,
    COLUMN = CARD_SIDE / KKH_BEARD_COLUMNS,
    HAIR_STEPS = 20
};

static const kkh_ink clear = {0.55f, 0.0f, 0.0f, 0.0f};

/* A layer of strokes on the skin. Lengths are in millimetres, and widths in texels. */
typedef struct stroke_kind {
    float spacing;
    float shortest, longest;
    float width, opacity;
    float darkest, lightest;
    bool is_shadow; /* it stands for the depth of the beard, and fades with its fill */
} stroke_kind;

static const stroke_kind layers[] = {{2.0f, 4.0f, 4.0f, 7.0f, 0.3f, 0.35f, 0.5f, true},
                                     {0.7f, 0.8f, 5.0f, 0.75f, 0.75f, 0.25f, 1.0f, false}};

static const float longest_drawn = 8.0f; /* millimetres; longer beards share an image */

static const uint32_t hairs_in_column[KKH_BEARD_COLUMNS] = {26, 15, 9, 5};
static const float card_hair_width = 2.5f, card_hair_kink = 20.0f; /* texels */

static void draw_layer(const kkh_canvas *canvas, const kkh_beard_patch *patch, const stroke_kind *kind,
                       kkh_random *random)
{
    /* A smaller canvas has fewer strokes of the same width in texels, and both sides of the face draw on it.
     */
    const float shrunk = (float)SHELL_WIDTH / (float)canvas->width;
    const float spacing = kind->spacing * (kind->is_shadow ? 1.0f : sqrtf(shrunk));
    const uint32_t count = (uint32_t)(0.5f * kkh_beard_patch_area(patch) / (spacing * spacing));
    const float width = (float)canvas->width, height = (float)canvas->height;
    for (uint32_t i = 0; i < count; i++) {
        const kkh_beard_root root = kkh_beard_scatter(patch, ((float)i + 0.5f) / (float)count, random);
        const float density = root.growth.density;
        const float chance = kkh_random_between(random, 0.0f, 1.0f);
        if (density <= (kind->is_shadow ? 0.1f : chance))
            continue;
        const kkh_vec3 flow = kkh_beard_flow(root.at, root.normal, root.growth.moustache);
        const kkh_vec3 way = kkh_v3_add_scaled(flow, kkh_v3_cross(root.normal, flow),
                                               kkh_random_between(random, -0.45f, 0.45f));
        const float half = 0.5f * kkh_clamp(0.5f * root.growth.length, kind->shortest, kind->longest);
        float from[2], to[2];
        kkh_beard_uv(kkh_v3_add_scaled(root.at, way, -half), from);
        kkh_beard_uv(kkh_v3_add_scaled(root.at, way, half), to);
        kkh_pen pen = {from[0] * width,
                       from[1] * height,
                       kind->is_shadow ? kind->width / shrunk : kind->width,
                       {.alpha = kind->opacity},
                       0.0f};
        pen.ink.shade = kkh_random_between(random, kind->darkest, kind->lightest);
        pen.ink.alpha *= kind->is_shadow ? patch->style->fill * kkh_smoothstep(0.35f, 1.0f, density) * density
                                         : kkh_lerp(0.42f, 1.0f, patch->style->fill);
        kkh_canvas_line(canvas, &pen, to[0] * width, to[1] * height);
    }
}

static kkh_status build_shell(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const kkh_beard_request *request = context;
    const uint32_t shrunk = request->level >= KKH_FIRST_DISTANT_LEVEL ? 2 : 1;
    kkh_beard_patch patch;
    KKH_TRY(kkh_beard_patch_get(request, &patch, error));
    kkh_image *image = KKH_NEW(arena, kkh_image, 1);
    kkh_canvas canvas;
    if (!image || !kkh_canvas_create(arena, SHELL_WIDTH / shrunk, SHELL_HEIGHT / shrunk, clear, &canvas))
        return kkh_fail_memory(error);
    kkh_random random = {61};
    for (size_t layer = 0; layer < KKH_COUNT_OF(layers); layer++)
        draw_layer(&canvas, &patch, &layers[layer], &random);
    *image = kkh_canvas_finish(&canvas, "stubble");
    *item = image;
    return KKH_OK;
}

kkh_status kkh_beard_shell_image(const kkh_beard_request *request, const kkh_image **image, kkh_error *error)
{
    const kkh_beard_style *style = request->style;
    const kkh_beard_style drawn = {.moustache = kkh_min(style->moustache, longest_drawn),
                                   .chin = kkh_min(style->chin, longest_drawn),
                                   .cheeks = kkh_min(style->cheeks, longest_drawn),
                                   .fill = style->fill};
    const kkh_beard_request shared = {request->cache, request->survey, &drawn, request->level};
    char key[160];
    (void)snprintf(key, sizeof key, "%d %s %s %s %s", request->level >= KKH_FIRST_DISTANT_LEVEL,
                   kkh_decimal(drawn.moustache).text, kkh_decimal(drawn.chin).text,
                   kkh_decimal(drawn.cheeks).text, kkh_decimal(drawn.fill).text);
    const void *item;
    KKH_TRY(kkh_cache_get(request->cache, build_shell, key, &shared, &item, error));
    *image = item;
    return KKH_OK;
}

/* Beard hair is wiry: each kinks in its own way. */
static void draw_card_hair(const kkh_canvas *canvas, float middle, kkh_random *random)
{
    const float offset = kkh_random_between(random, -1.0f, 1.0f);
    const float start = kkh_random_between(random, 0.0f, 0.2f + 0.15f * offset * offset);
    const float end = 0.99f - kkh_random_between(random, 0.0f, 0.3f + 0.2f * offset * offset);
    const float drift = kkh_random_between(random, -0.12f, 0.12f) - 0.1f * offset;
    const uint32_t seed = kkh_random_below(random, 1 << 20);
    kkh_pen pen = {.ink.alpha = 1.0f};
    pen.ink.shade = kkh_random_between(random, 0.3f, 1.0f);
    for (uint32_t step = 0; step <= HAIR_STEPS; step++) {
        const float t = (float)step / HAIR_STEPS;
        const float v = kkh_lerp(start, end, t);
        const float x = middle + COLUMN * (0.38f * offset + drift * v) +
                        card_hair_kink * (kkh_noise1(6.0f * v, 64, seed) - 0.5f);
        pen.width = card_hair_width * kkh_min(0.5f + 3.0f * (1.0f - t), 1.0f);
        if (step == 0) {
            pen.x = x;
            pen.y = v * CARD_SIDE;
        }
        kkh_canvas_line(canvas, &pen, x, v * CARD_SIDE);
    }
}

static kkh_status build_cards(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    (void)context;
    kkh_image *image = KKH_NEW(arena, kkh_image, 1);
    kkh_canvas canvas;
    if (!image || !kkh_canvas_create(arena, CARD_SIDE, CARD_SIDE, clear, &canvas))
        return kkh_fail_memory(error);
    kkh_random random = {67};
    for (uint32_t column = 0; column < KKH_BEARD_COLUMNS; column++) {
        kkh_canvas_clip(&canvas, column * COLUMN + 1, 1, COLUMN - 2, CARD_SIDE - 2);
        for (uint32_t hair = 0; hair < hairs_in_column[column]; hair++)
            draw_card_hair(&canvas, ((float)column + 0.5f) * COLUMN, &random);
    }
    *image = kkh_canvas_finish(&canvas, "beard");
    *item = image;
    return KKH_OK;
}

kkh_status kkh_beard_card_image(kkh_cache *cache, const kkh_image **image, kkh_error *error)
{
    const void *item;
    KKH_TRY(kkh_cache_get(cache, build_cards, "", NULL, &item, error));
    *image = item;
    return KKH_OK;
}
