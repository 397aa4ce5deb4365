/* The pictures that hair wears. They depend on the style alone, so each is drawn once and kept. */
#ifndef KKH_HAIR_TEXTURE_TEXTURES_H
#define KKH_HAIR_TEXTURE_TEXTURES_H

#include "hair/chart.h"
#include "hair/style/style.h"
#include "image/canvas.h"

enum {
    KKH_CARD_COLUMNS = 4, /* in a picture for cards, from the fullest to the wispiest; roots are at the top */
    KKH_ROPE_LOBES = 8    /* down a picture for ropes, which goes once round a rope and repeats along it */
};

/* About the mean of a picture's visible texels, in linear light. Materials make up for it. */
#define KKH_PICTURE_BRIGHTNESS 0.62f

typedef struct kkh_hair_pictures {
    kkh_image colour, normal;
} kkh_hair_pictures;

/* Uses up the canvas. NULL if memory ran out. */
const kkh_hair_pictures *kkh_hair_pictures_from(kkh_arena *arena, kkh_canvas *canvas, const char *colour_name,
                                                const char *normal_name);

/* A picture for a cloud has a solid quarter at the top left, and a tuft in each of the others. */

/* Below this height on the sphere a fade leaves only stubble, which the cap shows. */
static inline float kkh_fade_line(const kkh_style *style)
{
    return style->fade > 0.0f ? kkh_lerp(-0.5f, 0.5f, style->fade) : -1.0f;
}

/* From 0 in a groove to 1 on a strand, at a point of a rope's picture. */
float kkh_rope_height(kkh_hair_pattern pattern, float u, float v);

/* Each draws on a canvas of its own making, and returns false if memory ran out. */
bool kkh_draw_strands(kkh_arena *arena, bool close_cut, uint32_t frizz, kkh_canvas *canvas);
bool kkh_draw_ringlets(kkh_arena *arena, uint32_t turns, uint32_t abreast, kkh_canvas *canvas);
bool kkh_draw_tufts(kkh_arena *arena, kkh_hair_pattern pattern, uint32_t coil_texels, kkh_canvas *canvas);
bool kkh_draw_rope(kkh_arena *arena, kkh_hair_pattern pattern, kkh_canvas *canvas);

kkh_status kkh_hair_pictures_get(kkh_cache *cache, const kkh_style *style, float stretch,
                                 const kkh_hair_pictures **pictures, kkh_error *error);

/* The cap's picture lies over the chart. */
kkh_status kkh_cap_pictures_get(kkh_cache *cache, const kkh_style *style, const kkh_hairline *hairline,
                                const kkh_hair_pictures **pictures, kkh_error *error);

#endif
