#include "part/texture.h"

#include "base/bits.h"
#include "image/colour.h"
#include "image/image.h"

#include <string.h>

enum {
    THUMBNAIL_SIDE = 128,
    BLUR_SIDE = 8, /* texels of a thumbnail: one texel of an atlas that gives the image 16 by 16 */
    /* Alphas. Painting programs leave a few steps of noise, and a mask draws the nearly clear and the nearly
     * opaque well. */
    LEAST_OPAQUE = 248,
    LEAST_TRANSLUCENT = 16,
    MOST_TRANSLUCENT = 223,
    /* How many times over a mesh may scan its image. Past that, a triangle is judged by its middle. */
    MOST_SCANS = 32,
    SMALLEST_SCAN = 1 << 18
};

#define LARGEST_UV 1000.0f

typedef struct texel_tally {
    uint64_t all, see_through, translucent;
} texel_tally;

static void average_block(const kkh_image *image, size_t left, size_t right, size_t top, size_t bottom,
                          uint8_t *rgba)
{
    uint64_t sums[4] = {0};
    for (size_t y = top; y < bottom; y++) {
        for (size_t x = left; x < right; x++) {
            const uint8_t *texel = image->data + 4 * (y * image->width + x);
            const uint64_t weight =
                1 + (uint64_t)texel[3] * texel[3]; /* what is clear has no colour to see */
            for (size_t channel = 0; channel < 3; channel++)
                sums[channel] += weight * texel[channel];
            sums[3] += weight;
        }
    }
    for (size_t channel = 0; channel < 3; channel++)
        rgba[channel] = (uint8_t)(sums[3] > 0 ? sums[channel] / sums[3] : 0);
    rgba[3] = 255;
}

bool kkh_texture_summarise(kkh_arena *arena, const kkh_image *pixels, kkh_texture_summary *summary)
{
    const size_t width = pixels->width, height = pixels->height;
    const uint32_t columns = width < THUMBNAIL_SIDE ? pixels->width : THUMBNAIL_SIDE;
    const uint32_t rows = height < THUMBNAIL_SIDE ? pixels->height : THUMBNAIL_SIDE;
    *summary = (kkh_texture_summary){.width = pixels->width, .height = pixels->height};
    uint8_t *small = kkh_image_create(arena, NULL, columns, rows, &summary->thumbnail);
    if (!small)
        return false;
    for (size_t y = 0; y < rows; y++)
        for (size_t x = 0; x < columns; x++)
            average_block(pixels, x * width / columns, (x + 1) * width / columns, y * height / rows,
                          (y + 1) * height / rows, small + 4 * (y * columns + x));

    size_t texel = 0;
    while (texel < width * height && pixels->data[4 * texel + 3] >= LEAST_OPAQUE)
        texel++;
    if (texel == width * height)
        return true;
    const size_t words = kkh_words_for(width * height);
    uint64_t *bits = KKH_NEW(arena, uint64_t, 2 * words);
    if (!bits)
        return false;
    for (; texel < width * height; texel++) {
        const uint8_t alpha = pixels->data[4 * texel + 3];
        if (alpha < LEAST_OPAQUE)
            kkh_bit_set(bits, texel);
        if (alpha >= LEAST_TRANSLUCENT && alpha <= MOST_TRANSLUCENT)
            kkh_bit_set(bits + words, texel);
    }
    summary->see_through = bits;
    summary->translucent = bits + words;
    return true;
}

static size_t wrap(float texels, uint32_t side)
{
    const int64_t place = (int64_t)floorf(texels) % side;
    return (size_t)(place < 0 ? place + side : place);
}

static kkh_vec3 in_texels(const float uv[2], uint32_t width, uint32_t height)
{
    return kkh_v3(kkh_clamp(uv[0], -LARGEST_UV, LARGEST_UV) * (float)width,
                  kkh_clamp(uv[1], -LARGEST_UV, LARGEST_UV) * (float)height, 0.0f);
}

kkh_srgb_texel kkh_srgb_texel_at(const kkh_image *pixels, const float uv[2])
{
    KKH_ASSERT(!pixels->mime_type);
    const kkh_vec3 place = in_texels(uv, pixels->width, pixels->height);
    const uint8_t *texel =
        pixels->data + 4 * (wrap(place.y, pixels->height) * pixels->width + wrap(place.x, pixels->width));
    return (kkh_srgb_texel){{texel[0], texel[1], texel[2]}};
}

kkh_vec3 kkh_texel_at(const kkh_image *pixels, const float uv[2])
{
    const kkh_srgb_texel stored = kkh_srgb_texel_at(pixels, uv);
    const uint8_t *texel = stored.channels;
    return kkh_linear_colour(
        (const float[]){(float)texel[0] / 255.0f, (float)texel[1] / 255.0f, (float)texel[2] / 255.0f});
}

kkh_vec3 kkh_blurred_texel_at(const kkh_image *pixels, const float uv[2])
{
    kkh_vec3 sum = {0.0f, 0.0f, 0.0f};
    for (int row = -BLUR_SIDE / 2; row < BLUR_SIDE / 2; row++) {
        for (int column = -BLUR_SIDE / 2; column < BLUR_SIDE / 2; column++) {
            const float near[2] = {uv[0] + (float)column / (float)pixels->width,
                                   uv[1] + (float)row / (float)pixels->height};
            sum = kkh_v3_add(sum, kkh_texel_at(pixels, near));
        }
    }
    return kkh_v3_scale(sum, 1.0f / (BLUR_SIDE * BLUR_SIDE));
}

static void count_texels(const kkh_texture_summary *texture, float x, float y, size_t count,
                         texel_tally *tally)
{
    const size_t row = wrap(y, texture->height) * texture->width;
    for (size_t at = 0, column = wrap(x, texture->width); at < count; at++) {
        tally->see_through += kkh_bit_test(texture->see_through, row + column);
        tally->translucent += kkh_bit_test(texture->translucent, row + column);
        column = column + 1 < texture->width ? column + 1 : 0;
    }
    tally->all += count;
}

/* Counts the texels whose centres lie in the triangle, and the one at its middle. */
static texel_tally scan_triangle(const kkh_texture_summary *texture, const kkh_vec3 corners[3],
                                 uint64_t *budget)
{
    texel_tally tally = {0};
    const kkh_vec3 middle =
        kkh_v3_scale(kkh_v3_add(kkh_v3_add(corners[0], corners[1]), corners[2]), 1.0f / 3);
    count_texels(texture, middle.x, middle.y, 1, &tally);
    const kkh_vec3 low = kkh_v3_min(kkh_v3_min(corners[0], corners[1]), corners[2]);
    const kkh_vec3 high = kkh_v3_max(kkh_v3_max(corners[0], corners[1]), corners[2]);
    const uint64_t rows = (uint64_t)(high.y - low.y) + 1;
    const uint64_t cost = rows * ((uint64_t)(high.x - low.x) + 1);
    if (cost > *budget)
        return tally;
    *budget -= cost;
    for (uint64_t row = 0; row <= rows; row++) {
        const float y = floorf(low.y) + 0.5f + (float)row;
        float left = INFINITY, right = -INFINITY;
        for (size_t at = 0; at < 3; at++) {
            const kkh_vec3 from = corners[at], to = corners[(at + 1) % 3];
            if ((from.y <= y) == (to.y <= y))
                continue;
            const float x = kkh_lerp(from.x, to.x, (y - from.y) / (to.y - from.y));
            left = kkh_min(left, x);
            right = kkh_max(right, x);
        }
        if (left < right)
            count_texels(texture, roundf(left), y, (size_t)(roundf(right) - roundf(left)), &tally);
    }
    return tally;
}

kkh_opacity kkh_sort_by_opacity(const kkh_texture_summary *texture, const float *uvs, const uint32_t *indices,
                                uint32_t index_count, uint32_t *sorted)
{
    const uint64_t texel_count = (uint64_t)texture->width * texture->height;
    uint64_t budget = MOST_SCANS * (texel_count > SMALLEST_SCAN ? texel_count : SMALLEST_SCAN);
    texel_tally total = {0};
    uint32_t front = 0, back = index_count;
    for (const uint32_t *triangle = indices; triangle < indices + index_count; triangle += 3) {
        kkh_vec3 corners[3];
        for (size_t at = 0; at < 3; at++)
            corners[at] = in_texels(uvs + 2 * (size_t)triangle[at], texture->width, texture->height);
        const texel_tally tally =
            texture->see_through ? scan_triangle(texture, corners, &budget) : (texel_tally){0};
        if (tally.see_through == 0) {
            memcpy(sorted + front, triangle, 3 * sizeof *triangle);
            front += 3;
            continue;
        }
        total.all += tally.all;
        total.translucent += tally.translucent;
        for (size_t at = 0; at < 3; at++)
            sorted[--back] = triangle[at];
    }
    for (size_t low = front, end = index_count; low + 1 < end; low++, end--) { /* they went in backwards */
        const uint32_t spare = sorted[low];
        sorted[low] = sorted[end - 1];
        sorted[end - 1] = spare;
    }
    return (kkh_opacity){front, total.all > 0 ? (float)total.translucent / (float)total.all : 0.0f};
}
