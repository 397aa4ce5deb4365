#include "budget/atlas.h"

#include "budget/kernels.h"
#include "image/colour.h"
#include "image/image.h"

#include <string.h>

typedef kkh_texel_tint tint;

static const float faded_cutoff = 0.3f; /* of the alpha of a chart that has a ground */

/* The line through two points, each a byte before and after. */
static void set_line(tint *result, size_t channel, float low, float low_after, float high_after)
{
    const float slope = kkh_clamp((high_after - low_after) / (255.0f - low), 0.0f, 1.0f);
    const int gain = (int)(256.0f * slope + 0.5f);
    const int bias = (int)(high_after + 0.5f) - (255 * gain >> 8);
    result->gains[channel] = (uint16_t)gain;
    result->biases[channel] = (int16_t)bias;
}

static void repeat_first_texel(tint *result)
{
    uint64_t gains, biases;
    memcpy(&gains, result->gains, sizeof gains);
    memcpy(&biases, result->biases, sizeof biases);
    for (size_t at = 0; at < KKH_TINT_RUN; at += 4) {
        memcpy(result->gains + at, &gains, sizeof gains);
        memcpy(result->biases + at, &biases, sizeof biases);
    }
}

static void set_factor(tint *result, size_t channel, float factor)
{
    const float half_in_linear = 0.21586f; /* of the byte 128 */
    factor = kkh_clamp(factor, 0.0f, 1.0f);
    set_line(result, channel, 128.0f, 255.0f * kkh_linear_to_srgb(factor * half_in_linear),
             255.0f * kkh_linear_to_srgb(factor));
}

/* In a masked atlas, the alpha at which the material was cut moves to the atlas's own cutoff. */
static void set_alpha(tint *result, const kkh_atlas_chart *chart, kkh_alpha_mode atlas_mode)
{
    const kkh_material *material = chart->material;
    const float factor = kkh_clamp(material->colour[3], 0.0f, 1.0f);
    const float cutoff = chart->ground ? faded_cutoff
                         : material->alpha_mode == KKH_ALPHA_MASK
                             ? kkh_clamp(material->alpha_cutoff, 0.0f, 1.0f)
                             : KKH_BLEND_CUTOFF;
    if (material->alpha_mode == KKH_ALPHA_OPAQUE)
        set_line(result, 3, 0.0f, 255.0f, 255.0f);
    else if (atlas_mode == KKH_ALPHA_BLEND)
        set_line(result, 3, 0.0f, 0.0f, 255.0f * factor);
    else if (factor < cutoff || factor == 0.0f)
        set_line(result, 3, 0.0f, 0.0f, 0.0f);
    else {
        const float shift = 255.0f * (KKH_ATLAS_CUTOFF - cutoff / factor);
        set_line(result, 3, 0.0f, shift, 255.0f + shift);
    }
}

static tint colour_tint(const float factors[3])
{
    tint result;
    for (size_t channel = 0; channel < 3; channel++)
        set_factor(&result, channel, factors[channel]);
    set_line(&result, 3, 0.0f, 255.0f, 255.0f);
    return result;
}

static void tint_row(const kkh_atlas *atlas, const tint *by, const uint8_t *from, size_t size, uint8_t *to)
{
    if (size > 0)
        KKH_PICK_WIDE(kkh_budget_loops, atlas->kernel)->tint(by, from, size, to);
}

static uint8_t *row_of(const kkh_image *image, uint32_t x, uint32_t y)
{
    return (uint8_t *)image->data + 4 * ((size_t)y * image->width + x);
}

/* Tints one repeat of the image at most, and copies the rest. */
static void paint_colours(const kkh_atlas *atlas, const kkh_atlas_chart *chart, const tint *by)
{
    const kkh_image *image = &atlas->images[KKH_ATLAS_COLOUR];
    static const uint8_t white[4] = {255, 255, 255, 255};
    const kkh_mip mip =
        chart->mips[KKH_MAP_COLOUR].texels ? chart->mips[KKH_MAP_COLOUR] : (kkh_mip){{1, 1}, white, NULL};
    const kkh_chart_rect rect = chart->rect;
    const size_t first = (uint32_t)chart->origin[0] & (mip.size.width - 1);
    const size_t once = rect.width < mip.size.width ? rect.width : mip.size.width;
    const size_t before_wrap = once < mip.size.width - first ? once : mip.size.width - first;
    for (uint32_t y = 0; y < rect.height; y++) {
        uint8_t *to = row_of(image, rect.x, rect.y + y);
        if (y >= mip.size.height) {
            memcpy(to, row_of(image, rect.x, rect.y + y - mip.size.height), 4 * (size_t)rect.width);
            continue;
        }
        const size_t row = ((uint32_t)chart->origin[1] + y) & (mip.size.height - 1);
        const uint8_t *from = mip.texels + 4 * row * mip.size.width;
        tint_row(atlas, by, from + 4 * first, 4 * before_wrap, to);
        tint_row(atlas, by, from, 4 * (once - before_wrap), to + 4 * before_wrap);
        for (size_t done = once; done < rect.width; done *= 2)
            memcpy(to + 4 * done, to, 4 * (done < rect.width - done ? done : rect.width - done));
    }
}

/* Blends a painted chart over its ground, as a renderer would have, so that the cut falls where little of it
 * is left. `clear` is the alpha that its clear texels were given. Squares are near to linear light. */
static void fade_to_ground(const kkh_atlas *atlas, const kkh_atlas_chart *chart, int clear)
{
    uint8_t ground[3];
    for (size_t channel = 0; channel < 3; channel++)
        ground[channel] = kkh_unit_byte(kkh_linear_to_srgb(kkh_clamp(chart->ground[channel], 0.0f, 1.0f)));
    for (uint32_t y = 0; y < chart->rect.height; y++) {
        uint8_t *texel = row_of(&atlas->images[KKH_ATLAS_COLOUR], chart->rect.x, chart->rect.y + y);
        for (const uint8_t *end = texel + 4 * (size_t)chart->rect.width; texel < end; texel += 4) {
            if (texel[3] <= clear) {
                memcpy(texel, ground, sizeof ground);
                continue;
            }
            const float cover = (float)(texel[3] - clear) / (float)(255 - clear);
            for (size_t channel = 0; channel < 3; channel++)
                texel[channel] = (uint8_t)(sqrtf(kkh_lerp((float)(ground[channel] * ground[channel]),
                                                          (float)(texel[channel] * texel[channel]), cover)) +
                                           0.5f);
        }
    }
}

/* The mip's texel that lies under the middle of a texel of a smaller layer. */
static size_t nearest(int32_t origin, uint32_t at, uint32_t shift, uint32_t period, uint32_t side)
{
    const uint32_t texel = ((uint32_t)origin + (at << shift) + (1u << shift >> 1)) & (period - 1);
    return side >= period ? (size_t)texel * (side / period) : texel / (period / side);
}

static void fill(const kkh_image *image, kkh_chart_rect rect, const uint8_t texel[4])
{
    uint8_t *first = row_of(image, rect.x, rect.y);
    for (size_t x = 0; x < rect.width; x++)
        memcpy(first + 4 * x, texel, 4);
    for (uint32_t y = 1; y < rect.height; y++)
        memcpy(row_of(image, rect.x, rect.y + y), first, 4 * (size_t)rect.width);
}

static kkh_chart_rect rect_in(kkh_atlas_layer layer, kkh_chart_rect rect)
{
    const uint32_t shift = kkh_atlas_shift(layer);
    return (kkh_chart_rect){rect.x >> shift, rect.y >> shift, rect.width >> shift, rect.height >> shift};
}

/* Copies the channels in `mask` of a map into one of the smaller layers. */
static void sample_map(const kkh_atlas *atlas, kkh_atlas_layer layer, const kkh_atlas_chart *chart,
                       kkh_map map, const uint8_t mask[4])
{
    const kkh_mip mip = chart->mips[map];
    const kkh_chart_rect rect = rect_in(layer, chart->rect);
    const uint32_t shift = kkh_atlas_shift(layer);
    uint16_t columns[1024];
    uint32_t taken;
    if (!mip.texels)
        return;
    memcpy(&taken, mask, 4);
    KKH_ASSERT(rect.width <= sizeof columns / sizeof *columns);
    for (uint32_t x = 0; x < rect.width; x++)
        columns[x] = (uint16_t)nearest(chart->origin[0], x, shift, chart->period.width, mip.size.width);
    for (uint32_t y = 0; y < rect.height; y++) {
        const size_t row = nearest(chart->origin[1], y, shift, chart->period.height, mip.size.height);
        const uint8_t *from = mip.texels + 4 * row * mip.size.width;
        uint8_t *to = row_of(&atlas->images[layer], rect.x, rect.y + y);
        for (size_t x = 0; x < rect.width; x++) {
            uint32_t texel, old;
            memcpy(&texel, from + 4 * (size_t)columns[x], 4);
            memcpy(&old, to + 4 * x, 4);
            texel = (texel & taken) | (old & ~taken);
            memcpy(to + 4 * x, &texel, 4);
        }
    }
}

/* The smaller layers start white, take what maps there are, and are then tinted in place. */
static void paint_small(const kkh_atlas *atlas, kkh_atlas_layer layer, const kkh_atlas_chart *chart,
                        const tint *by)
{
    static const uint8_t white[4] = {255, 255, 255, 255}, rgb[4] = {255, 255, 255, 0};
    const kkh_image *image = &atlas->images[layer];
    const kkh_chart_rect rect = rect_in(layer, chart->rect);
    if (layer == KKH_ATLAS_NORMAL) {
        sample_map(atlas, layer, chart, KKH_MAP_NORMAL, rgb);
        return;
    }
    const bool is_flat = layer == KKH_ATLAS_SURFACE ? !chart->mips[KKH_MAP_METALLIC_ROUGHNESS].texels &&
                                                          !chart->mips[KKH_MAP_OCCLUSION].texels
                                                    : !chart->mips[KKH_MAP_EMISSIVE].texels;
    uint8_t row[4 * 512];
    tint_row(atlas, by, white, 4, row);
    fill(image, rect, is_flat ? row : white);
    if (is_flat)
        return;
    if (layer == KKH_ATLAS_SURFACE) {
        sample_map(atlas, layer, chart, KKH_MAP_OCCLUSION, (const uint8_t[]){255, 0, 0, 0});
        sample_map(atlas, layer, chart, KKH_MAP_METALLIC_ROUGHNESS, (const uint8_t[]){0, 255, 255, 0});
    } else {
        sample_map(atlas, layer, chart, KKH_MAP_EMISSIVE, rgb);
    }
    KKH_ASSERT(4 * (size_t)rect.width <= sizeof row);
    for (uint32_t y = 0; y < rect.height; y++) {
        memcpy(row, row_of(image, rect.x, rect.y + y), 4 * (size_t)rect.width);
        tint_row(atlas, by, row, 4 * (size_t)rect.width, row_of(image, rect.x, rect.y + y));
    }
}

static tint tint_for(const kkh_atlas *atlas, kkh_atlas_layer layer, const kkh_atlas_chart *chart)
{
    const kkh_material *material = chart->material;
    tint result;
    if (layer == KKH_ATLAS_COLOUR || layer == KKH_ATLAS_EMISSIVE) {
        result = colour_tint(layer == KKH_ATLAS_COLOUR ? material->colour : material->emissive);
        if (layer == KKH_ATLAS_COLOUR)
            set_alpha(&result, chart, atlas->alpha_mode);
        repeat_first_texel(&result);
        return result;
    }
    const bool scaled = layer == KKH_ATLAS_SURFACE;
    const float factors[4] = {1.0f, scaled ? material->roughness : 1.0f, scaled ? material->metallic : 1.0f,
                              1.0f};
    for (size_t channel = 0; channel < 4; channel++)
        set_line(&result, channel, 0.0f, 0.0f, 255.0f * kkh_clamp(factors[channel], 0.0f, 1.0f));
    repeat_first_texel(&result);
    return result;
}

/* Folds in all that decides a chart's texels, which is far quicker than hashing them. */
static uint64_t add_to_id(uint64_t id, const kkh_atlas_chart *chart, const tint *by)
{
    uint64_t words[KKH_MAPS + 8] = {
        chart->rect.x,     chart->rect.y,
        chart->rect.width, chart->rect.height,
        chart->level,      (uint64_t)(uint32_t)chart->origin[0] << 32 | (uint32_t)chart->origin[1]};
    memcpy(&words[6], by->gains, sizeof *words);
    memcpy(&words[7], by->biases, sizeof *words);
    for (size_t map = 0; map < KKH_MAPS; map++) {
        const kkh_image *image = kkh_material_map(chart->material, map);
        const kkh_mip mip = chart->mips[map];
        if (mip.texels) /* a game's own image may have no id */
            words[8 + map] =
                image->id ? image->id
                          : kkh_content_id(0, mip.texels, 4 * (size_t)mip.size.width * mip.size.height);
    }
    return kkh_content_id(id, words, sizeof words);
}

static bool paint_layer(kkh_atlas *atlas, kkh_atlas_layer layer)
{
    static const uint8_t unused[KKH_ATLAS_LAYERS][4] = {
        {96, 96, 96, 255}, {128, 128, 255, 255}, {255, 200, 0, 255}, {0, 0, 0, 255}};
    kkh_image *image = &atlas->images[layer];
    const uint64_t before = image->id;
    if (before == 0)
        fill(image, (kkh_chart_rect){0, 0, image->width, image->height}, unused[layer]);
    else if (layer == KKH_ATLAS_NORMAL) /* it has no factor */
        return false;
    image->id = (uint64_t)image->width << 32 | image->height << 2 | (uint32_t)layer;
    for (const kkh_atlas_chart *chart = atlas->charts; chart < atlas->charts + atlas->chart_count; chart++) {
        const tint by = tint_for(atlas, layer, chart);
        if (layer == KKH_ATLAS_COLOUR)
            paint_colours(atlas, chart, &by);
        else
            paint_small(atlas, layer, chart, &by);
        image->id = add_to_id(image->id, chart, &by);
        if (layer == KKH_ATLAS_COLOUR && chart->ground) {
            fade_to_ground(atlas, chart, by.biases[3]);
            image->id = kkh_content_id(image->id, chart->ground, 3 * sizeof *chart->ground);
        }
    }
    return image->id != before;
}

bool kkh_atlas_paint(kkh_atlas *atlas)
{
    bool changed = false;
    for (kkh_atlas_layer layer = 0; layer < KKH_ATLAS_LAYERS; layer++)
        changed |= atlas->images[layer].data && paint_layer(atlas, layer);
    return changed;
}
