/* Choosing a style's picture. Its measures are rounded, so that styles share pictures and no look can ask
 * for more than a few. */
#include "hair/texture/textures.h"

#include <stdio.h>

typedef enum picture_kind {
    STRANDS,
    RINGLETS,
    TUFTS,
    ROPE
} picture_kind;

typedef struct picture_order {
    picture_kind kind;
    uint32_t first, second;
} picture_order;

static picture_order order_for(const kkh_style *style, float stretch)
{
    if (style->pattern >= KKH_HAIR_BRAID)
        return (picture_order){ROPE, style->pattern, 0};
    if (style->build != KKH_BUILD_CARDS)
        return (picture_order){TUFTS, style->pattern,
                               (uint32_t)kkh_clamp(256.0f * style->radius / style->width, 3.0f, 24.0f)};
    if (!style->painted_curls)
        return (picture_order){STRANDS, style->length<0.16f, style->frizz> 0.0012f};
    const float length = style->length * (stretch < 0.7f ? 0.55f : stretch < 1.35f ? 1.0f : 1.6f);
    return (picture_order){RINGLETS, (uint32_t)kkh_clamp(0.85f * style->turns * length, 2.0f, 40.0f),
                           (uint32_t)kkh_clamp(style->width / (3.0f * style->radius) + 0.3f, 1.0f, 4.0f)};
}

static bool draw(kkh_arena *arena, const picture_order *order, kkh_canvas *canvas)
{
    switch (order->kind) {
    case STRANDS:
        return kkh_draw_strands(arena, order->first != 0, order->second, canvas);
    case RINGLETS:
        return kkh_draw_ringlets(arena, order->first, order->second, canvas);
    case TUFTS:
        return kkh_draw_tufts(arena, (kkh_hair_pattern)order->first, order->second, canvas);
    default:
        return kkh_draw_rope(arena, (kkh_hair_pattern)order->first, canvas);
    }
}

const kkh_hair_pictures *kkh_hair_pictures_from(kkh_arena *arena, kkh_canvas *canvas, const char *colour_name,
                                                const char *normal_name)
{
    kkh_hair_pictures *pictures = KKH_NEW(arena, kkh_hair_pictures, 1);
    if (!pictures || !kkh_canvas_normal_map(arena, canvas, normal_name, &pictures->normal))
        return NULL;
    pictures->colour = kkh_canvas_finish(canvas, colour_name);
    return pictures;
}

static kkh_status build_pictures(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    kkh_canvas canvas;
    *item =
        draw(arena, context, &canvas) ? kkh_hair_pictures_from(arena, &canvas, "hair", "hair normals") : NULL;
    return *item ? KKH_OK : kkh_fail_memory(error);
}

kkh_status kkh_hair_pictures_get(kkh_cache *cache, const kkh_style *style, float stretch,
                                 const kkh_hair_pictures **pictures, kkh_error *error)
{
    const picture_order order = order_for(style, stretch);
    char key[48];
    snprintf(key, sizeof key, "%u %u %u", (unsigned)order.kind, (unsigned)order.first,
             (unsigned)order.second);
    const void *item;
    KKH_TRY(kkh_cache_get(cache, build_pictures, key, &order, &item, error));
    *pictures = item;
    return KKH_OK;
}
