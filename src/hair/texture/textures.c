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

static texture_request request_for(const kkh_style *style, float stretch)
{
    if (kkh_pattern_is_rope(style->pattern))
        return (texture_request){.kind = ROPE, .pattern = style->pattern};
    if (style->build != KKH_BUILD_CARDS)
        return (texture_request){.kind = TUFTS,
                                 .pattern = style->pattern,
                                 .coil_texels =
                                     (uint32_t)kkh_clamp(256.0f * style->radius / style->width, 3.0f, 24.0f)};
    if (!style->painted_curls)
        return (texture_request){.kind = STRANDS,
                                 .close_cut = (style->length < longest_close_cut),
                                 .frizzy = (style->frizz > least_frizz)};
    const float length = style->length * (stretch < 0.7f ? 0.55f : stretch < 1.35f ? 1.0f : 1.6f);
    return (texture_request){
        .kind = RINGLETS,
        .turns = (uint32_t)kkh_clamp(0.85f * style->turns * length, 2.0f, 40.0f),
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

const kkh_hair_textures *kkh_hair_textures_from(kkh_arena *arena, kkh_canvas *canvas, const char *colour_name,
                                                const char *normal_name)
{
    kkh_hair_textures *textures = KKH_NEW(arena, kkh_hair_textures, 1);
    if (!textures || !(normal_name ? kkh_canvas_normal_map(arena, canvas, normal_name, &textures->normal)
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
    char key[96];
    snprintf(key, sizeof key, "%d %d %d %d %u %u %u %d", (int)request.kind, (int)request.pattern,
             request.close_cut, request.frizzy, (unsigned)request.turns, (unsigned)request.abreast,
             (unsigned)request.coil_texels, distant);
    const void *item;
    KKH_TRY(kkh_cache_get(cache, build_textures, key, &request, &item, error));
    *textures = item;
    return KKH_OK;
}
