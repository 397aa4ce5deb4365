/* A picture of hair, drawn one hair at a time. It is grey, since colour comes from the material and the
 * vertices, and it has a normal map to match. */
#ifndef KKH_HAIR_TEXTURE_CANVAS_H
#define KKH_HAIR_TEXTURE_CANVAS_H

#include "base/arena.h"
#include "base/maths.h"

#include <kkhuman/body.h>

/* About the mean of a picture's visible texels, in linear light. Materials make up for it. */
#define KKH_PICTURE_BRIGHTNESS 0.62f

typedef struct kkh_texel {
    float shade; /* linear */
    float alpha;
    float right, up; /* the normal's lean */
} kkh_texel;

typedef struct kkh_canvas {
    uint32_t width, height;
    kkh_texel *texels;
    int32_t clip[4]; /* strokes stay within left, top, right and bottom, the last two not included */
} kkh_canvas;

typedef struct kkh_pen {
    float x, y;
    float width;   /* in texels */
    kkh_texel ink; /* its alpha is how much it covers */
    float round;   /* how far the normal leans at the edges of the stroke */
} kkh_pen;

typedef struct kkh_hair_pictures {
    kkh_image colour, normal;
} kkh_hair_pictures;

bool kkh_canvas_create(kkh_arena *arena, uint32_t width, uint32_t height, kkh_texel ground,
                       kkh_canvas *canvas);

static inline kkh_texel *kkh_canvas_at(const kkh_canvas *canvas, uint32_t x, uint32_t y)
{
    return &canvas->texels[(size_t)y * canvas->width + x];
}

/* Draws from where the pen is, and moves it. */
void kkh_canvas_line(const kkh_canvas *canvas, kkh_pen *pen, float x, float y);

/* Frees the canvas. NULL if memory ran out. */
const kkh_hair_pictures *kkh_canvas_finish(kkh_arena *arena, const kkh_canvas *canvas,
                                           const char *colour_name, const char *normal_name);

/* Smooth noise from 0 to 1 with a bump for each whole number, which repeats after `period`. */
float kkh_hair_noise(float at, uint32_t period, uint32_t seed);

#endif
