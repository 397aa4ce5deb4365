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

typedef struct texture_request {
    texture_kind kind;
    uint32_t first, second;
} texture_request;

static texture_request request_for(const kkh_style *style, float stretch)
{
    if (kkh_pattern_is_rope(style->pattern))
        return (texture_request){ROPE, style->pattern, 0};
    if (style->build != KKH_BUILD_CARDS)
        return (texture_request){TUFTS, style->pattern,
                                 (uint32_t)kkh_clamp(256.0f * style->radius / style->width, 3.0f, 24.0f)};
    if (!style->painted_curls)
        return (texture_request){STRANDS, style->length<0.16f, style->frizz> 0.0012f};
    const float length = style->length * (stretch < 0.7f ? 0.55f : stretch < 1.35f ? 1.0f : 1.6f);
    return (texture_request){RINGLETS, (uint32_t)kkh_clamp(0.85f * style->turns * length, 2.0f, 40.0f),
                             (uint32_t)kkh_clamp(style->width / (3.0f * style->radius) + 0.3f, 1.0f, 4.0f)};
}

static bool draw(kkh_arena *arena, const texture_request *request, kkh_canvas *canvas)
{
    switch (request->kind) {
    case STRANDS:
        return kkh_draw_strands(arena, request->first != 0, request->second, canvas);
    case RINGLETS:
        return kkh_draw_ringlets(arena, request->first, request->second, canvas);
    case TUFTS:
        return kkh_draw_tufts(arena, (kkh_hair_pattern)request->first, request->second, canvas);
    default:
        return kkh_draw_rope(arena, (kkh_hair_pattern)request->first, canvas);
    }
}

const kkh_hair_textures *kkh_hair_textures_from(kkh_arena *arena, kkh_canvas *canvas, const char *colour_name,
                                                const char *normal_name)
{
    kkh_hair_textures *textures = KKH_NEW(arena, kkh_hair_textures, 1);
    if (!textures || !kkh_canvas_normal_map(arena, canvas, normal_name, &textures->normal))
        return NULL;
    textures->colour = kkh_canvas_finish(canvas, colour_name);
    return textures;
}

static kkh_status build_textures(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    kkh_canvas canvas;
    *item =
        draw(arena, context, &canvas) ? kkh_hair_textures_from(arena, &canvas, "hair", "hair normals") : NULL;
    return *item ? KKH_OK : kkh_fail_memory(error);
}

kkh_status kkh_hair_textures_get(kkh_cache *cache, const kkh_style *style, float stretch,
                                 const kkh_hair_textures **textures, kkh_error *error)
{
    const texture_request request = request_for(style, stretch);
    char key[48];
    snprintf(key, sizeof key, "%u %u %u", (unsigned)request.kind, (unsigned)request.first,
             (unsigned)request.second);
    const void *item;
    KKH_TRY(kkh_cache_get(cache, build_textures, key, &request, &item, error));
    *textures = item;
    return KKH_OK;
}
