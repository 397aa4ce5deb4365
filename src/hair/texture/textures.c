/* Choosing a style's texture. Its measures are rounded, so that styles share textures and no look can ask
 * for more than a few. */
#include "hair/texture/textures.h"

#include "base/error.h"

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
    bool close_cut;
    uint32_t turns, abreast; /* of ringlets, down and across a card */
    uint32_t coil_texels;
    bool distant;
} texture_request;

static const float longest_close_cut = 0.16f; /* metres */
static const float widest_fine_coil = 0.047f; /* as a share of a tuft's width */
static const float most_spare_turns = 1.4f;   /* a style may have so many times those that are drawn */

enum {
    MOST_TURNS = 36,
    FINE_COIL = 8, /* its radius, in texels */
    WIDE_COIL = 16
};

static texture_request request_for(const kkh_style *style, bool distant)
{
    if (kkh_pattern_is_rope(style->pattern))
        return (texture_request){.kind = ROPE, .pattern = style->pattern};
    if (!kkh_style_has_cards(style)) { /* from afar, all coils look alike */
        const bool is_wide = distant || style->radius > widest_fine_coil * style->width;
        const bool zigzags = !distant && style->pattern == KKH_HAIR_ZIGZAG;
        return (texture_request){.kind = TUFTS,
                                 .pattern = zigzags ? KKH_HAIR_ZIGZAG : KKH_HAIR_COIL,
                                 .coil_texels = is_wide ? WIDE_COIL : FINE_COIL};
    }
    if ((!style->painted_curls && style->pattern != KKH_HAIR_COIL) || kkh_style_is_tied(style))
        return (texture_request){.kind = STRANDS,
                                 .close_cut = style->length < longest_close_cut && !kkh_style_is_tied(style)};
    /* A look's length keeps the count of turns, as curls loosen under their own weight. */
    texture_request request = {.kind = RINGLETS,
                               .turns = KKH_FEWEST_TURNS,
                               .abreast =
                                   (uint32_t)kkh_clamp(style->width / (3.0f * style->radius) + 0.3f, 1.0f,
                                                       distant || !style->painted_curls ? 1.0f : 4.0f)};
    while (!distant && request.turns < MOST_TURNS &&
           style->turns * style->length > most_spare_turns * (float)request.turns)
        request.turns *= 2;
    return request;
}

static bool draw(kkh_arena *arena, const texture_request *request, kkh_canvas *canvas)
{
    switch (request->kind) {
    case STRANDS:
        return kkh_draw_strands(arena, request->close_cut, canvas);
    case RINGLETS:
        return kkh_draw_ringlets(arena, request->turns, request->abreast, canvas);
    case TUFTS:
        /* A tuft is only a few centimetres wide. */
        return kkh_draw_tufts(arena, request->pattern, request->coil_texels, canvas) &&
               (request->distant || kkh_canvas_halve(arena, canvas));
    default:
        return kkh_draw_rope(arena, request->pattern, canvas);
    }
}

/* The outline of single hairs needs every texel. Their slopes do not, and would take as much memory again. */
static bool map_normals(kkh_arena *arena, const kkh_canvas *canvas, const char *name, kkh_image *image)
{
    if (canvas->width < KKH_HAIR_TEXTURE_SIDE && canvas->height < KKH_HAIR_TEXTURE_SIDE)
        return kkh_canvas_normal_map(arena, canvas, name, image);
    kkh_canvas half;
    if (!kkh_canvas_half(arena, canvas, &half) || !kkh_canvas_normal_map(arena, &half, name, image))
        return false;
    kkh_arena_free(arena, half.texels);
    return true;
}

static kkh_status build_textures(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const texture_request *request = context;
    kkh_hair_textures *textures = KKH_NEW(arena, kkh_hair_textures, 1);
    kkh_canvas canvas;
    if (!textures || !draw(arena, request, &canvas) ||
        !(request->distant ? kkh_canvas_halve(arena, &canvas)
                           : map_normals(arena, &canvas, "hair normals", &textures->normal)))
        return kkh_fail_memory(error);
    textures->colour = kkh_canvas_finish(&canvas, "hair");
    *item = textures;
    return KKH_OK;
}

kkh_status kkh_hair_textures_get(kkh_cache *cache, const kkh_style *style, bool distant,
                                 const kkh_hair_textures **textures, kkh_error *error)
{
    texture_request request = request_for(style, distant);
    request.distant = distant;
    const char key[] = {(char)('0' + request.kind),      (char)('0' + request.pattern),
                        (char)('0' + request.close_cut), (char)('0' + request.turns),
                        (char)('0' + request.abreast),   (char)('0' + request.coil_texels),
                        (char)('0' + distant),           '\0'};
    const void *item;
    KKH_TRY(kkh_cache_get(cache, build_textures, key, &request, &item, error));
    *textures = item;
    return KKH_OK;
}
