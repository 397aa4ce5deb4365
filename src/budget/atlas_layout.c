/* Each chart takes one mip of its image, so painting copies rows and resamples nothing. The layout chooses
 * the mips: the finest, in proportion to the charts' weights, that still pack on shelves. */
#include "budget/atlas.h"

#include "base/error.h"
#include "base/maths.h"
#include "image/image.h"

#include <stdlib.h>

enum {
    SMALLEST_SIDE = 32,
    LARGEST_SIDE = 2048,
    LARGEST_WITHOUT_NORMALS = 256, /* a person who gets so few texels is too far off for bumps to show */
    GRID = 4,                      /* rectangles lie on it, so that they are whole texels in every layer */
    MEAN_LEVEL = 11,               /* 1 x 1, whatever the image */
    MOST_REFINED = 64              /* with more charts, none is tried at a finer mip on its own */
};

typedef struct packer {
    kkh_atlas *atlas;
    uint64_t *order; /* for sorting: a chart's height, and its number */
    uint32_t gutter; /* around each window, against bleeding in an engine's mipmaps */
} packer;

static uint64_t area_of(const kkh_atlas_chart *chart)
{
    return (uint64_t)chart->rect.width * chart->rect.height;
}

static void set_level(const packer *work, kkh_atlas_chart *chart, uint32_t level)
{
    chart->level = level;
    chart->period = kkh_mip_extent(chart->image, level);
    const uint32_t periods[2] = {chart->period.width, chart->period.height};
    uint32_t sides[2];
    for (size_t axis = 0; axis < 2; axis++) {
        const int32_t first =
            periods[axis] > 1 ? (int32_t)floorf(chart->low[axis] * (float)periods[axis]) : 0;
        const int32_t end = periods[axis] > 1 ? (int32_t)ceilf(chart->high[axis] * (float)periods[axis]) : 1;
        chart->origin[axis] = first - (int32_t)work->gutter;
        sides[axis] = ((uint32_t)(end - first) + 2 * work->gutter + GRID - 1) / GRID * GRID;
    }
    chart->rect.width = sides[0];
    chart->rect.height = sides[1];
}

static int compare_keys(const void *first, const void *second)
{
    const uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

/* Few charts change their height from one try to the next, so the last order is nearly right. */
static void sort_by_height(const packer *work)
{
    const kkh_atlas *atlas = work->atlas;
    const bool are_many = atlas->chart_count > MOST_REFINED;
    for (uint32_t at = 0; at < atlas->chart_count; at++) {
        const uint32_t chart = (uint32_t)work->order[at];
        const uint64_t key = (uint64_t)~atlas->charts[chart].rect.height << 32 | chart;
        uint32_t place = at;
        for (; !are_many && place > 0 && work->order[place - 1] > key; place--)
            work->order[place] = work->order[place - 1];
        work->order[place] = key;
    }
    if (are_many)
        qsort(work->order, atlas->chart_count, sizeof *work->order, compare_keys);
}

/* Tallest first. On a shelf, short charts stack in columns. Those that find no room lie at the origin. */
static bool pack_shelves(const packer *work)
{
    const kkh_atlas *atlas = work->atlas;
    sort_by_height(work);
    kkh_chart_rect shelf = {0}, column = {0};
    bool fits = true;
    for (uint32_t at = 0; at < atlas->chart_count; at++) {
        kkh_chart_rect *rect = &atlas->charts[(uint32_t)work->order[at]].rect;
        if (column.height + rect->height > shelf.height || column.x + rect->width > atlas->size.width)
            column = (kkh_chart_rect){column.x + column.width, 0, 0, 0};
        if (column.x + rect->width > atlas->size.width || shelf.height == 0) {
            shelf = (kkh_chart_rect){0, shelf.y + shelf.height, 0, rect->height};
            column = (kkh_chart_rect){0};
        }
        fits = fits && rect->width <= atlas->size.width && shelf.y + shelf.height <= atlas->size.height;
        rect->x = fits ? column.x : 0;
        rect->y = fits ? shelf.y + column.height : 0;
        column.width = rect->width > column.width ? rect->width : column.width;
        column.height += rect->height;
    }
    return fits;
}

/* Gives each chart the finest mip that has at most `area` texels for each unit of its weight. */
static bool pack_at(const packer *work, float area)
{
    for (kkh_atlas_chart *chart = work->atlas->charts; chart < work->atlas->charts + work->atlas->chart_count;
         chart++)
        while (chart->level < MEAN_LEVEL && (float)area_of(chart) > area * chart->weight)
            set_level(work, chart, chart->level + 1);
    return pack_shelves(work);
}

static bool pack_whole(packer *work, kkh_extent size)
{
    work->atlas->size = size;
    work->gutter = size.width > 256 ? size.width / 128 : size.width > 128 ? 2 : 1;
    for (uint32_t at = 0; at < work->atlas->chart_count; at++)
        set_level(work, &work->atlas->charts[at], work->atlas->charts[at].weight > 0.0f ? 0 : MEAN_LEVEL);
    return pack_shelves(work);
}

/* Halving a mip frees three quarters of it, so there is often room to give some their size back. */
static void refine(const packer *work)
{
    kkh_atlas *atlas = work->atlas;
    for (uint64_t tried = 0;;) {
        kkh_atlas_chart *neediest = NULL;
        for (uint32_t at = 0; at < atlas->chart_count; at++) {
            kkh_atlas_chart *chart = &atlas->charts[at];
            if (!(tried >> at & 1) && chart->level > 0 && chart->weight > 0.0f &&
                (!neediest ||
                 chart->weight * (float)area_of(neediest) > neediest->weight * (float)area_of(chart)))
                neediest = chart;
        }
        if (!neediest)
            break;
        tried |= (uint64_t)1 << (neediest - atlas->charts);
        set_level(work, neediest, neediest->level - 1);
        if (!pack_shelves(work))
            set_level(work, neediest, neediest->level + 1);
    }
    (void)pack_shelves(work);
}

static void pack_scaled(const packer *work)
{
    const kkh_atlas *atlas = work->atlas;
    float total = 0.0f;
    for (uint32_t at = 0; at < atlas->chart_count; at++)
        total += atlas->charts[at].weight;
    float area = 2.0f * (float)(atlas->size.width * atlas->size.height) / kkh_max(total, 1.0f);
    while (!pack_at(work, area) && area > 1.0f)
        area *= 0.8f;
    if (area <= 1.0f)
        (void)pack_at(work, 0.0f);
    else if (atlas->chart_count <= MOST_REFINED)
        refine(work);
}

static bool has_layer(const kkh_atlas *atlas, kkh_extent size, kkh_atlas_layer layer)
{
    bool any = layer == KKH_ATLAS_COLOUR || layer == KKH_ATLAS_SURFACE;
    for (uint32_t at = 0; !any && at < atlas->chart_count; at++) {
        const kkh_material *material = atlas->charts[at].material;
        any = layer == KKH_ATLAS_NORMAL ? material->normal_image && size.width > LARGEST_WITHOUT_NORMALS
                                        : kkh_material_glows(material);
    }
    return any;
}

static uint32_t bytes_at(const kkh_atlas *atlas, kkh_extent size)
{
    uint32_t bytes = 0;
    for (kkh_atlas_layer layer = 0; layer < KKH_ATLAS_LAYERS; layer++)
        bytes +=
            has_layer(atlas, size, layer) ? 4 * size.width * size.height >> 2 * kkh_atlas_shift(layer) : 0;
    return bytes;
}

static kkh_extent twice_the_area(kkh_extent size)
{
    return size.width > size.height ? (kkh_extent){size.width, size.width}
                                    : (kkh_extent){2 * size.width, size.height};
}

/* The smallest atlas that holds every image whole, or else the largest that is allowed. */
static void pack(packer *work, uint32_t most_bytes)
{
    kkh_extent size = {SMALLEST_SIDE, SMALLEST_SIDE};
    (void)pack_whole(work, size);
    uint64_t needed = 0;
    for (uint32_t at = 0; at < work->atlas->chart_count; at++)
        needed += area_of(&work->atlas->charts[at]);
    for (;; size = twice_the_area(size)) {
        const bool is_last =
            size.height == LARGEST_SIDE || bytes_at(work->atlas, twice_the_area(size)) > most_bytes;
        if ((is_last || needed <= (uint64_t)size.width * size.height) && pack_whole(work, size))
            return;
        if (is_last)
            break;
    }
    pack_scaled(work);
}

static void map_uvs(const packer *work, kkh_atlas_chart *chart)
{
    const uint32_t periods[2] = {chart->period.width, chart->period.height};
    const float corner[2] = {(float)chart->rect.x, (float)chart->rect.y};
    const float middle[2] = {0.5f * (float)chart->rect.width, 0.5f * (float)chart->rect.height};
    const float sides[2] = {(float)work->atlas->size.width, (float)work->atlas->size.height};
    for (size_t axis = 0; axis < 2; axis++) {
        /* Even a flat colour spans a texel, so that an engine can still derive tangents from the UVs. */
        const float span = kkh_max(chart->high[axis] - chart->low[axis], 1.0f);
        const float scale = periods[axis] > 1 ? (float)periods[axis] : 1.0f / span;
        const float start =
            periods[axis] > 1 ? -(float)chart->origin[axis] : middle[axis] - 0.5f - chart->low[axis] * scale;
        chart->scale[axis] = scale / sides[axis];
        chart->offset[axis] = (corner[axis] + start) / sides[axis];
    }
}

static kkh_status get_mips(kkh_arena *arena, const kkh_atlas *atlas, kkh_atlas_chart *chart,
                           const kkh_image_reader *reader, kkh_error *error)
{
    static const kkh_atlas_layer layer_of[KKH_MAPS] = {KKH_ATLAS_COLOUR, KKH_ATLAS_NORMAL, KKH_ATLAS_SURFACE,
                                                       KKH_ATLAS_SURFACE, KKH_ATLAS_EMISSIVE};
    for (size_t map = 0; map < KKH_MAPS; map++) {
        const kkh_image *image =
            atlas->images[layer_of[map]].data ? kkh_material_map(chart->material, map) : NULL;
        chart->mips[map] = (kkh_mip){.texels = NULL};
        if (!image)
            continue;
        const kkh_extent whole = kkh_image_extent(image);
        const uint32_t width = chart->period.width >> kkh_atlas_shift(layer_of[map]);
        uint32_t level = map == KKH_MAP_COLOUR ? chart->level : 0;
        while (map != KKH_MAP_COLOUR && kkh_mip_extent(whole, level).width > width && level < MEAN_LEVEL)
            level++;
        KKH_TRY(kkh_mip_get(reader, arena, image, map == KKH_MAP_COLOUR || map == KKH_MAP_EMISSIVE, level,
                            &chart->mips[map], error));
    }
    return KKH_OK;
}

static void make_material(kkh_arena *arena, kkh_atlas *atlas)
{
    static const char *const names[KKH_ATLAS_LAYERS] = {"atlas", "atlas normals", "atlas roughness",
                                                        "atlas glow"};
    const kkh_image *made[KKH_ATLAS_LAYERS] = {NULL};
    for (kkh_atlas_layer layer = 0; layer < KKH_ATLAS_LAYERS; layer++) {
        if (!has_layer(atlas, atlas->size, layer))
            continue;
        (void)kkh_image_create(arena, names[layer], atlas->size.width >> kkh_atlas_shift(layer),
                               atlas->size.height >> kkh_atlas_shift(layer), &atlas->images[layer]);
        atlas->images[layer].per_person = true;
        made[layer] = &atlas->images[layer];
    }
    const float glow = made[KKH_ATLAS_EMISSIVE] ? 1.0f : 0.0f;
    atlas->material = (kkh_material){.colour = {1.0f, 1.0f, 1.0f, 1.0f},
                                     .metallic = 1.0f,
                                     .roughness = 1.0f,
                                     .emissive = {glow, glow, glow},
                                     .alpha_mode = atlas->alpha_mode,
                                     .alpha_cutoff = KKH_ATLAS_CUTOFF,
                                     .colour_image = made[KKH_ATLAS_COLOUR],
                                     .normal_image = made[KKH_ATLAS_NORMAL],
                                     .metallic_roughness_image = made[KKH_ATLAS_SURFACE],
                                     .occlusion_image = made[KKH_ATLAS_SURFACE],
                                     .emissive_image = made[KKH_ATLAS_EMISSIVE]};
    for (uint32_t at = 0; at < atlas->chart_count; at++)
        atlas->material.double_sided |= atlas->charts[at].material->double_sided;
}

kkh_status kkh_atlas_lay_out(kkh_arena *arena, kkh_atlas *atlas, uint32_t most_bytes,
                             const kkh_image_reader *reader, kkh_error *error)
{
    packer work = {atlas, KKH_NEW_RAW(arena, uint64_t, atlas->chart_count), 0};
    if (!work.order)
        return kkh_fail_memory(error);
    for (uint32_t at = 0; at < atlas->chart_count; at++)
        work.order[at] = at;
    kkh_atlas_chart *end = atlas->charts + atlas->chart_count;
    for (kkh_atlas_chart *chart = atlas->charts; chart < end; chart++)
        for (size_t map = 0; map < KKH_MAPS && chart->image.width == 0; map++)
            chart->image = kkh_image_extent(kkh_material_map(chart->material, map));
    pack(&work, most_bytes);
    const bool fits = pack_shelves(&work);
    kkh_arena_free(arena, work.order);
    if (!fits)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "%u materials do not fit an atlas of %u bytes",
                        (unsigned)atlas->chart_count, (unsigned)most_bytes);
    make_material(arena, atlas);
    if (arena->failed)
        return kkh_fail_memory(error);
    for (kkh_atlas_chart *chart = atlas->charts; chart < end; chart++) {
        map_uvs(&work, chart);
        KKH_TRY(get_mips(arena, atlas, chart, reader, error));
    }
    return KKH_OK;
}
