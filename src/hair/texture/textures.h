/* The textures that hair wears. They depend on the style alone, so each is drawn once and kept. */
#ifndef KKH_HAIR_TEXTURE_TEXTURES_H
#define KKH_HAIR_TEXTURE_TEXTURES_H

#include "hair/style/layout.h"
#include "hair/style/pattern.h"
#include "image/canvas.h"

enum {
    KKH_HAIR_TEXTURE_SIDE = 512
};

/* About the mean of a texture's visible texels, in linear light. Materials make up for it. */
#define KKH_HAIR_BRIGHTNESS 0.62f

typedef struct kkh_hair_textures {
    kkh_image colour;
    kkh_image normal; /* without data in a distant set, whose colour has half the size */
} kkh_hair_textures;

/* Each draws on a canvas of its own making, and returns false if memory ran out. */
bool kkh_draw_strands(kkh_arena *arena, bool close_cut, kkh_canvas *canvas);
bool kkh_draw_ringlets(kkh_arena *arena, uint32_t turns, uint32_t abreast, kkh_canvas *canvas);
bool kkh_draw_tufts(kkh_arena *arena, kkh_hair_pattern pattern, uint32_t coil_texels, kkh_canvas *canvas);
bool kkh_draw_rope(kkh_arena *arena, kkh_hair_pattern pattern, kkh_canvas *canvas);

kkh_status kkh_hair_textures_get(kkh_cache *cache, const kkh_style *style, bool distant,
                                 const kkh_hair_textures **textures, kkh_error *error);

/* The cap's texture lies over the chart. */
kkh_status kkh_cap_image_get(kkh_cache *cache, const kkh_style *style, const kkh_hairline *hairline,
                             bool distant, const kkh_image **image, kkh_error *error);

#endif
