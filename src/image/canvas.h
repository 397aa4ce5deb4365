/* A grey texture and its normal map, drawn with anti-aliased strokes. Colour comes later, from a material
 * and its vertices. Coordinates are in texels from the top left corner, so the first texel's centre is at
 * (0.5, 0.5). */
#ifndef KKH_IMAGE_CANVAS_H
#define KKH_IMAGE_CANVAS_H

#include "image/colour.h"
#include "image/image.h"

typedef struct kkh_ink {
    float shade;     /* linear, from 0 to 1 */
    float alpha;     /* in a pen, how much a stroke covers */
    float right, up; /* the normal's slopes, which are clamped to KKH_MAX_SLOPE either way */
} kkh_ink;

#define KKH_MAX_SLOPE 1.4f

/* An ink in bytes, from the lowest: shade, right, alpha and up. One multiplication blends all four. */
typedef uint32_t kkh_texel;

#define KKH_TEXEL_OPAQUE 0x00FF0000u

typedef struct kkh_canvas {
    uint32_t width, height;
    kkh_texel *texels;
    int32_t clip[4]; /* left, top, right and bottom; the last two are not included */
} kkh_canvas;

typedef struct kkh_pen {
    float x, y;
    float width;
    kkh_ink ink;
    float round; /* the slope that is added at the stroke's edges, from 0 to 0.5 */
} kkh_pen;

/* False if memory ran out. A side has at most 4,096 texels. */
bool kkh_canvas_create(kkh_arena *arena, uint32_t width, uint32_t height, kkh_ink background,
                       kkh_canvas *canvas);

/* Keeps later strokes inside a rectangle of the canvas. */
void kkh_canvas_clip(kkh_canvas *canvas, uint32_t left, uint32_t top, uint32_t width, uint32_t height);

/* Draws from where the pen is, and moves it. */
void kkh_canvas_line(const kkh_canvas *canvas, kkh_pen *pen, float x, float y);

/* A quadratic Bezier curve through control points whose z is the stroke's width. It fades where it is
 * narrower than a texel. */
void kkh_canvas_curve(const kkh_canvas *canvas, kkh_ink ink, const kkh_vec3 points[3]);

/* A new canvas of half the sides, which are even. False if memory ran out. */
bool kkh_canvas_half(kkh_arena *arena, const kkh_canvas *canvas, kkh_canvas *half);

/* Replaces the canvas with that. If memory runs out it returns false, and
 * the canvas is as it was. */
bool kkh_canvas_halve(kkh_arena *arena, kkh_canvas *canvas);

/* A tangent-space normal map of the slopes, with +Y up as in glTF. False if memory ran out. */
bool kkh_canvas_normal_map(kkh_arena *arena, const kkh_canvas *canvas, const char *name, kkh_image *image);

/* Turns the canvas's own memory into an sRGB image with alpha. The canvas cannot be used again. */
kkh_image kkh_canvas_finish(kkh_canvas *canvas, const char *name);

static inline kkh_texel *kkh_canvas_at(const kkh_canvas *canvas, uint32_t x, uint32_t y)
{
    KKH_ASSERT(x < canvas->width && y < canvas->height);
    return &canvas->texels[(size_t)y * canvas->width + x];
}

enum {
    KKH_SLOPE_STEPS = 64 /* of a byte, to a slope of 1 */
};

static inline kkh_texel kkh_texel_of(kkh_ink ink)
{
    const float right = kkh_clamp(ink.right, -KKH_MAX_SLOPE, KKH_MAX_SLOPE) * KKH_SLOPE_STEPS + 128.5f;
    const float up = kkh_clamp(ink.up, -KKH_MAX_SLOPE, KKH_MAX_SLOPE) * KKH_SLOPE_STEPS + 128.5f;
    return kkh_unit_byte(ink.shade) | (uint32_t)(int32_t)right << 8 |
           (uint32_t)kkh_unit_byte(ink.alpha) << 16 | (uint32_t)(int32_t)up << 24;
}

static inline float kkh_texel_alpha(kkh_texel texel)
{
    return (float)(int32_t)(texel >> 16 & 0xFF) * (1.0f / 255.0f);
}

/* Moves a texel towards another, by a coverage that is clamped from 0 to 1. */
static inline kkh_texel kkh_texel_blend(kkh_texel under, kkh_texel over, float coverage)
{
    const uint32_t pair = 0x00FF00FFu, half = 0x00800080u;
    const uint32_t taken = (uint32_t)(int32_t)(kkh_clamp(coverage, 0.0f, 1.0f) * 256.0f), kept = 256 - taken;
    return (((under & pair) * kept + (over & pair) * taken + half) >> 8 & pair) |
           (((under >> 8 & pair) * kept + (over >> 8 & pair) * taken + half) & ~pair);
}

#endif
