/* Choosing a style's texture. Its measures are rounded, so that styles share textures and no look can ask
 * for more than a few. */
#include "hair/texture/textures.h"

#include "base/error.h"

#include <stdio.h>

typedef enum texture_kind {
    STRANDS,
    RINGLETS,
    TUFTS,
    ROPE
} texture_kind;

/* Only the members that its kind uses are set. */
typedef struct texture_request {
    texture_kind kind;
    kkh_hair_pattern pattern;
    bool close_cut, frizzy;
    uint32_t turns, abreast; /* of ringlets, down and across a card */
    uint32_t coil_texels;
    bool distant;
} texture_request;

static const float longest_close_cut = 0.16f, least_frizz = 0.0012f; /* metres */

/* To a multiple of `step`, from that to `most`. */
static uint32_t rounded(float value, uint32_t step, uint32_t most)
{
    return (uint32_t)(kkh_clamp(value, (float)step, (float)most) / (float)step + 0.5f) * step;
}

static texture_request request_for(const kkh_style *style, float stretch)
{
    if (kkh_pattern_is_rope(style->pattern))
        return (texture_request){.kind = ROPE, .pattern = style->pattern};
    if (!kkh_style_has_cards(style))
        return (texture_request){.kind = TUFTS,
                                 .pattern = style->pattern,
                                 .coil_texels = rounded(256.0f * style->radius / style->width, 8, 24)};
    if (!style->painted_curls || kkh_style_is_tied(style))
        return (texture_request){.kind = STRANDS,
                                 .close_cut =
                                     (style->length < longest_close_cut && !kkh_style_is_tied(style)),
                                 .frizzy = (style->frizz > least_frizz)};
    /* Longer hair keeps its count of turns, as curls loosen under their own weight. */
    const float length = style->length * (stretch < 0.7f ? 0.55f : 1.0f);
    return (texture_request){
        .kind = RINGLETS,
        .turns = rounded(0.85f * style->turns * length, 3, 39),
        .abreast = (uint32_t)kkh_clamp(style->width / (3.0f * style->radius) + 0.3f, 1.0f, 4.0f)};
}

static bool draw(kkh_arena *arena, const texture_request *request, kkh_canvas *canvas)
{
    switch (request->kind) {
    case STRANDS:
        return kkh_draw_strands(arena, request->close_cut, request->frizzy, canvas);
    case RINGLETS:
        return kkh_draw_ringlets(arena, request->turns, request->abreast, canvas);
    case TUFTS:
        return kkh_draw_tufts(arena, request->pattern, request->coil_texels, canvas);
    default:
        return kkh_draw_rope(arena, request->pattern, canvas);
    }
}

/* The outline of single hairs needs every texel. Their slopes do not, and would take as much memory again. */
static bool map_normals(kkh_arena *arena, const kkh_canvas *canvas, const char *name, kkh_image *image)
{
    if (canvas->width < KKH_HAIR_TEXTURE_SIDE)
        return kkh_canvas_normal_map(arena, canvas, name, image);
    kkh_canvas half;
    if (!kkh_canvas_half(arena, canvas, &half) || !kkh_canvas_normal_map(arena, &half, name, image))
        return false;
    kkh_arena_free(arena, half.texels);
    return true;
}

const kkh_hair_textures *kkh_hair_textures_from(kkh_arena *arena, kkh_canvas *canvas, const char *colour_name,
                                                const char *normal_name)
{
    kkh_hair_textures *textures = KKH_NEW(arena, kkh_hair_textures, 1);
    if (!textures || !(normal_name ? map_normals(arena, canvas, normal_name, &textures->normal)
                                   : kkh_canvas_halve(arena, canvas)))
        return NULL;
    textures->colour = kkh_canvas_finish(canvas, colour_name);
    return textures;
}

static kkh_status build_textures(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const texture_request *request = context;
    kkh_canvas canvas;
    *item = draw(arena, request, &canvas)
                ? kkh_hair_textures_from(arena, &canvas, "hair", request->distant ? NULL : "hair normals")
                : NULL;
    return *item ? KKH_OK : kkh_fail_memory(error);
}

kkh_status kkh_hair_textures_get(kkh_cache *cache, const kkh_style *style, float stretch, bool distant,
                                 const kkh_hair_textures **textures, kkh_error *error)
{
    texture_request request = request_for(style, stretch);
    request.distant = distant;
    if (distant) { /* from afar, these differences are below a pixel */
        request.frizzy = false;
        request.pattern = request.kind == TUFTS ? KKH_HAIR_COIL : request.pattern;
        request.coil_texels = request.kind == TUFTS ? 16 : 0;
        request.turns = request.turns > 6 ? 12 : request.turns > 0 ? 6 : 0;
    }
    char key[96];
    snprintf(key, sizeof key, "%d %d %d %d %u %u %u %d", (int)request.kind, (int)request.pattern,
             request.close_cut, request.frizzy, (unsigned)request.turns, (unsigned)request.abreast,
             (unsigned)request.coil_texels, distant);
    const void *item;
    KKH_TRY(kkh_cache_get(cache, build_textures, key, &request, &item, error));
    *textures = item;
    return KKH_OK;
}
