#include "image/canvas.h"

#include <string.h>

enum {
    MAX_SIDE = 4096,
    ONE = 1 << 16,     /* a texel, in the fixed point of a stroke's coordinates */
    FULL = 256,        /* complete coverage; also a texel, in distances from a stroke's middle */
    PAIR = 0x00FF00FF, /* two of a texel's bytes, with room for their sums */
    CURVE_STEP = 6     /* texels to each straight piece */
};

bool kkh_canvas_create(kkh_arena *arena, uint32_t width, uint32_t height, kkh_ink background,
                       kkh_canvas *canvas)
{
    KKH_ASSERT(width <= MAX_SIDE && height <= MAX_SIDE);
    const size_t count = (size_t)width * height;
    const kkh_texel texel = kkh_texel_of(background);
    kkh_texel *texels = KKH_NEW_RAW(arena, kkh_texel, count);
    *canvas = (kkh_canvas){width, height, texels, {0, 0, (int32_t)width, (int32_t)height}};
    if (!texels)
        return false;
    for (size_t i = 0; i < count; i++)
        texels[i] = texel;
    return true;
}

void kkh_canvas_clip(kkh_canvas *canvas, uint32_t left, uint32_t top, uint32_t width, uint32_t height)
{
    KKH_ASSERT(left + width <= canvas->width && top + height <= canvas->height);
    canvas->clip[0] = (int32_t)left;
    canvas->clip[1] = (int32_t)top;
    canvas->clip[2] = (int32_t)(left + width);
    canvas->clip[3] = (int32_t)(top + height);
}

static int32_t ceiling_within(float value, int32_t low, int32_t high)
{
    return high - (int32_t)((float)high - kkh_clamp(value, (float)low, (float)high));
}

/* A texel's four bytes, 16 bits apart: shade, alpha, right and up. */
static const uint64_t low_bytes = 0x00FF00FF00FF00FFu;

static uint64_t spread(kkh_texel texel)
{
    return (texel | (uint64_t)texel << 24) & low_bytes;
}

/* Moves a texel towards a spread one, by `coverage` out of FULL. */
static kkh_texel blend(kkh_texel texel, uint64_t to, uint32_t coverage)
{
    const uint64_t from = spread(texel);
    const uint64_t mixed = ((from << 8) + (to - from) * coverage + 0x0080008000800080u) >> 8 & low_bytes;
    return (kkh_texel)(mixed | mixed >> 24);
}

/* Walks the axis along which the line is longer, the major one, and fills a run of texels across it at each
 * step. A texel's coverage falls off over the last texel of its distance from the line. */
void kkh_canvas_line(const kkh_canvas *canvas, kkh_pen *pen, float x, float y)
{
    KKH_ASSERT(pen->round >= 0.0f && pen->round <= 0.5f && pen->width >= 0.0f && pen->width <= 64.0f);
    const bool steep = fabsf(y - pen->y) > fabsf(x - pen->x);
    const float major_from = (steep ? pen->y : pen->x) - 0.5f;
    const float minor_from = (steep ? pen->x : pen->y) - 0.5f;
    const float major_run = steep ? y - pen->y : x - pen->x;
    const float minor_run = steep ? x - pen->x : y - pen->y;
    pen->x = x;
    pen->y = y;
    const int32_t *major_clip = canvas->clip + steep;
    const int32_t first = ceiling_within(major_from + kkh_min(major_run, 0.0f), major_clip[0], major_clip[2]);
    const int32_t end = ceiling_within(major_from + kkh_max(major_run, 0.0f), major_clip[0], major_clip[2]);
    if (first >= end)
        return;
    const float slope = minor_run / major_run;
    const float start = minor_from + slope * ((float)first - major_from);
    if (!(fabsf(start) < 2.0f * MAX_SIDE && fabsf(slope) <= 1.0f))
        return;
    const float secant = sqrtf(1.0f + slope * slope);
    const float radius = 0.5f * pen->width + 0.5f;
    const int32_t half_run = (int32_t)(radius * secant * ONE);
    const int32_t step = (int32_t)(slope * ONE);
    const int32_t cosine = (int32_t)(FULL / secant);
    const int32_t reach = (int32_t)(radius * FULL);

    /* The slopes at a texel's distance from the middle, spread like the ink, so that one product scales both.
     */
    const float edge = pen->round * KKH_SLOPE_STEPS / (secant * radius);
    const uint64_t rounding = ((uint64_t)(int32_t)(steep ? edge : -slope * edge) << 32) +
                              ((uint64_t)(int32_t)(steep ? slope * edge : -edge) << 48);
    const kkh_texel ink = kkh_texel_of(pen->ink);
    const uint32_t opacity = (ink >> 16 & 0xFF) + (ink >> 23 & 1);
    const uint64_t opaque_ink = spread(ink | KKH_TEXEL_OPAQUE) << 8;

    /* Every run is equally long, which keeps the inner loop predictable. At the clip's edge it slides
     * inwards, over texels that the stroke does not cover. */
    const int32_t low = canvas->clip[!steep];
    const int32_t high = canvas->clip[!steep + 2];
    const int32_t widest = (2 * half_run + ONE - 1) / ONE;
    const int32_t length = widest < high - low ? widest : high - low;
    const size_t major_stride = steep ? canvas->width : 1;
    const size_t minor_stride = steep ? 1 : canvas->width;
    kkh_texel *texels = canvas->texels;
    int32_t middle = (int32_t)(start * ONE);
    for (size_t i = (size_t)first; i < (size_t)end; i++, middle += step) {
        int32_t nearest = (middle - half_run + ONE - 1) / ONE;
        nearest = nearest < low ? low : nearest > high - length ? high - length : nearest;
        int32_t off = (int32_t)((int64_t)(nearest * ONE - middle) * cosine / ONE);
        size_t index = i * major_stride + (size_t)nearest * minor_stride;
        for (int32_t left = length; left > 0; left--, off += cosine, index += minor_stride) {
            int32_t inside = reach - (off < 0 ? -off : off);
            inside = inside < 0 ? 0 : inside > FULL ? FULL : inside;
            texels[index] = blend(texels[index], (opaque_ink + rounding * (uint64_t)off) >> 8 & low_bytes,
                                  (uint32_t)inside * opacity / FULL);
        }
    }
}

void kkh_canvas_curve(const kkh_canvas *canvas, kkh_ink ink, const kkh_vec3 points[3])
{
    const int pieces = 2 + (int)(kkh_v3_distance(points[0], points[2]) / CURVE_STEP);
    kkh_pen pen = {.x = points[0].x, .y = points[0].y, .ink = ink};
    float width = points[0].z;
    for (int piece = 1; piece <= pieces; piece++) {
        const float t = (float)piece / (float)pieces;
        const kkh_vec3 to =
            kkh_v3_lerp(kkh_v3_lerp(points[0], points[1], t), kkh_v3_lerp(points[1], points[2], t), t);
        pen.width = 0.5f * (width + to.z);
        pen.ink.alpha = ink.alpha * kkh_min(pen.width, 1.0f);
        kkh_canvas_line(canvas, &pen, to.x, to.y);
        width = to.z;
    }
}

/* The mean of one pair of bytes over a square of four texels. */
static uint32_t mean_pair(const kkh_texel *upper, const kkh_texel *lower, int shift)
{
    const uint32_t sum = (upper[0] >> shift & PAIR) + (upper[1] >> shift & PAIR) +
                         (lower[0] >> shift & PAIR) + (lower[1] >> shift & PAIR);
    return ((sum + 0x00020002u) >> 2 & PAIR) << shift;
}

bool kkh_canvas_half(kkh_arena *arena, const kkh_canvas *canvas, kkh_canvas *half)
{
    KKH_ASSERT(canvas->width % 2 == 0 && canvas->height % 2 == 0);
    if (!kkh_canvas_create(arena, canvas->width / 2, canvas->height / 2, (kkh_ink){0}, half))
        return false;
    const size_t width = half->width;
    for (uint32_t y = 0; y < half->height; y++) {
        const kkh_texel *upper = kkh_canvas_at(canvas, 0, 2 * y);
        const kkh_texel *lower = upper + 2 * width;
        kkh_texel *to = kkh_canvas_at(half, 0, y);
        for (size_t x = 0; x < width; x++)
            to[x] = mean_pair(upper + 2 * x, lower + 2 * x, 0) | mean_pair(upper + 2 * x, lower + 2 * x, 8);
    }
    return true;
}

bool kkh_canvas_halve(kkh_arena *arena, kkh_canvas *canvas)
{
    kkh_canvas half;
    if (!kkh_canvas_half(arena, canvas, &half))
        return false;
    kkh_arena_free(arena, canvas->texels);
    *canvas = half;
    return true;
}

bool kkh_canvas_normal_map(kkh_arena *arena, const kkh_canvas *canvas, const char *name, kkh_image *image)
{
    uint8_t *restrict pixels = kkh_image_create(arena, name, canvas->width, canvas->height, image);
    const kkh_texel *restrict texels = canvas->texels;
    if (!pixels)
        return false;
    for (size_t i = 0, count = (size_t)canvas->width * canvas->height; i < count; i++) {
        const float right = (float)((int32_t)(texels[i] >> 8 & 0xFF) - 128);
        const float up = (float)((int32_t)(texels[i] >> 24) - 128);
        const float scale = 127.0f / sqrtf(right * right + up * up + KKH_SLOPE_STEPS * KKH_SLOPE_STEPS);
        const int32_t rgb = (int32_t)(128.25f + right * scale) | (int32_t)(128.25f + up * scale) << 8 |
                            (int32_t)(128.25f + KKH_SLOPE_STEPS * scale) << 16;
        memcpy(pixels + 4 * i, &(uint32_t){(uint32_t)rgb | 0xFF000000u}, 4);
    }
    kkh_image_finish(image);
    return true;
}

kkh_image kkh_canvas_finish(kkh_canvas *canvas, const char *name)
{
    uint32_t greys[256];
    for (int shade = 0; shade < 256; shade++)
        greys[shade] = kkh_unit_byte(kkh_linear_to_srgb((float)shade / 255.0f)) * 0x010101u;
    const size_t count = (size_t)canvas->width * canvas->height;
    kkh_texel *texels = canvas->texels;
    const uint8_t *pixels = (const uint8_t *)texels;
    for (size_t i = 0; i < count; i++)
        texels[i] = greys[texels[i] & 0xFF] | (texels[i] << 8 & 0xFF000000u);
    canvas->texels = NULL;
    kkh_image image = {
        .name = name, .width = canvas->width, .height = canvas->height, .data = pixels, .size = 4 * count};
    kkh_image_finish(&image);
    return image;
}
