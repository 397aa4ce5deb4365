#include "export/tint/tint.h"

#include "export/tint/gradient.h"
#include "export/tint/pages.h"
#include "image/colour.h"
#include "image/image.h"

#include <float.h>
#include <string.h>

enum {
    PLAIN_SIDE = 512,        /* of the image that a surface with UVs and no colour image gets */
    MOST_UNROLLED = 3 << 18, /* texels of a repeating image laid out whole; past it the images are halved */
    ALLOWANCE = 1 << 18,     /* texels for the pages after the first */
    SMALL_PAGE = 1 << 12,
    MOST_REPEATS = 500 /* either way, so that one texel a repeat always fits */
};

/* In sRGB steps: what a chart may be off by, and what a whole surface may be before its UVs are moved. */
static const float chart_tolerance = 6.0f;
static const float surface_tolerance = 2.0f;

typedef struct uv_range {
    float low[2], high[2];
    float area; /* the triangles' sum */
} uv_range;

/* Moves the greatest value of each channel into the material. False if that leaves all vertices white. */
static bool factor_out(kkh_primitive *primitive)
{
    const size_t size = 4 * (size_t)primitive->vertex_count;
    bool varies = false;
    for (size_t channel = 0; channel < 4; channel++) {
        uint32_t most = 0;
        for (size_t at = channel; at < size; at += 4)
            most = primitive->colours[at] > most ? primitive->colours[at] : most;
        if (channel == 3 && primitive->material.alpha_mode == KKH_ALPHA_OPAQUE)
            most = 0;
        else
            primitive->material.colour[channel] *= (float)most / 255.0f;
        for (size_t at = channel; at < size; at += 4) {
            primitive->colours[at] =
                (uint8_t)(most > 0 ? (primitive->colours[at] * 255u + most / 2) / most : 255);
            varies |= primitive->colours[at] != 255;
        }
    }
    return varies;
}

static uv_range measure_uvs(const kkh_primitive *primitive)
{
    uv_range range = {{FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX}, 0.0f};
    for (size_t at = 0; at < 2 * (size_t)primitive->vertex_count; at++) {
        range.low[at % 2] = kkh_min(range.low[at % 2], primitive->uvs[at]);
        range.high[at % 2] = kkh_max(range.high[at % 2], primitive->uvs[at]);
    }
    for (const uint32_t *corners = primitive->indices; corners < primitive->indices + primitive->index_count;
         corners += 3) {
        const float *a = primitive->uvs + 2 * (size_t)corners[0];
        const float *b = primitive->uvs + 2 * (size_t)corners[1];
        const float *c = primitive->uvs + 2 * (size_t)corners[2];
        range.area += 0.5f * fabsf((b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1]));
    }
    return range;
}

static bool is_within(const uv_range *range, float low, float high)
{
    return range->low[0] >= low && range->low[1] >= low && range->high[0] <= high && range->high[1] <= high;
}

static const kkh_image *white_image(kkh_arena *arena, uint32_t side)
{
    kkh_image *image = KKH_NEW(arena, kkh_image, 1);
    uint8_t *pixels = image ? kkh_image_create(arena, "white", side, side, image) : NULL;
    if (pixels)
        memset(pixels, 255, image->size);
    return pixels ? image : NULL;
}

/* The first page of a repeating image. It is empty if memory ran out. */
static kkh_texel_rect unroll(kkh_tint_job *job, const uv_range *range)
{
    kkh_material *material = &job->primitive->material;
    while (!job->scratch.failed) {
        const float size[2] = {(float)material->colour_image->width, (float)material->colour_image->height};
        const float low[2] = {range->low[0] * size[0], range->low[1] * size[1]};
        const float high[2] = {range->high[0] * size[0], range->high[1] * size[1]};
        const kkh_texel_rect rect = kkh_texel_rect_around(low, high);
        if ((float)rect.width * (float)rect.height <= MOST_UNROLLED || size[0] * size[1] == 1.0f)
            return rect;
        for (size_t which = 0; which < KKH_MATERIAL_IMAGES; which++) {
            const kkh_image **image = kkh_material_image(material, which);
            *image = *image ? kkh_halved_image(&job->scratch, *image) : NULL;
        }
    }
    return (kkh_texel_rect){0};
}

static bool contains(kkh_texel_rect outer, kkh_texel_rect inner)
{
    return inner.x >= outer.x && inner.y >= outer.y && inner.x + inner.width <= outer.x + outer.width &&
           inner.y + inner.height <= outer.y + outer.height;
}

/* The chart that a page of its own would help most, or NULL. Most charts, such as hair cards, share one
 * allowance of texels. A panel of cloth or a button, on which a wrong colour is plain to see, may go past
 * it. */
static kkh_tint_chart *neediest_chart(const kkh_tint_job *job, float area, int64_t spent)
{
    kkh_tint_chart *best = NULL;
    float most = 0.0f;
    for (kkh_tint_chart *chart = job->charts; chart < job->charts + job->chart_count; chart++) {
        const int64_t cost = (int64_t)chart->rect.width * chart->rect.height;
        const bool stands_out = chart->area > 0.015f * area || cost <= SMALL_PAGE;
        const float need = chart->area * chart->error;
        if (chart->error > chart_tolerance && spent + cost <= (stands_out ? 4 * ALLOWANCE : ALLOWANCE) &&
            need > most) {
            best = chart;
            most = need;
        }
    }
    return best ? kkh_tint_typical_chart(job, best, chart_tolerance) : NULL;
}

/* Each new page is painted from one chart, and serves any other that it suits better than its own. */
static bool add_pages(kkh_tint_job *job, float area)
{
    int64_t spent = 0;
    for (size_t attempt = 1; attempt < KKH_TINT_MOST_PAGES; attempt++) {
        kkh_tint_chart *own = neediest_chart(job, area, spent);
        kkh_tint_page *page = &job->pages[job->page_count];
        if (!own)
            break;
        if (!kkh_tint_paint_page(job, &job->scratch, own->rect, own, 1, page))
            return false;
        const bool helps = kkh_tint_error(job, own, page) < 0.9f * own->error;
        own->error = 0.0f; /* it is not tried again */
        if (!helps) {
            kkh_arena_free(&job->scratch, page->gains);
            kkh_arena_free(&job->scratch, page->reach);
            continue;
        }
        own->page = job->page_count;
        for (kkh_tint_chart *chart = job->charts; chart < job->charts + job->chart_count; chart++) {
            const bool may_move = chart->error > chart_tolerance && contains(page->rect, chart->rect);
            const float error = may_move ? kkh_tint_error(job, chart, page) : FLT_MAX;
            chart->page = error < chart->error ? job->page_count : chart->page;
            chart->error = kkh_min(error, chart->error);
        }
        job->page_count++;
        spent += (int64_t)page->rect.width * page->rect.height;
    }
    return true;
}

static bool place_vertices(kkh_tint_job *job)
{
    const kkh_primitive *primitive = job->primitive;
    const float size[2] = {(float)primitive->material.colour_image->width,
                           (float)primitive->material.colour_image->height};
    job->places = KKH_NEW_RAW(&job->scratch, float, 2 * (size_t)primitive->vertex_count);
    for (size_t at = 0; job->places && at < 2 * (size_t)primitive->vertex_count; at++)
        job->places[at] = primitive->uvs[at] * size[at % 2];
    return job->places != NULL;
}

/* Paints every chart on the first page, and adds more if they would help. */
static bool paint_charts(kkh_tint_job *job, kkh_arena *arena, kkh_texel_rect rect, bool repeats)
{
    if (!kkh_tint_find_charts(job))
        return false;
    kkh_tint_put_typical_first(job);
    if (!kkh_tint_paint_page(job, arena, rect, job->charts, job->chart_count, &job->pages[0]))
        return false;
    float error = 0.0f;
    float area = 0.0f;
    for (kkh_tint_chart *chart = job->charts; chart < job->charts + job->chart_count; chart++) {
        chart->error = kkh_tint_error(job, chart, &job->pages[0]);
        error += chart->error * chart->area;
        area += chart->area;
    }
    return (!repeats && error <= surface_tolerance * area) || add_pages(job, area);
}

/* A mesh that is unwrapped with next to no overlap, as skin is, needs no charts. */
static bool paint_tile(kkh_tint_job *job, kkh_arena *arena, kkh_texel_rect rect, const uv_range *range)
{
    kkh_tint_page *page = &job->pages[0];
    if (range->area < 1.0f) {
        if (!kkh_tint_single_chart(job) || !kkh_tint_paint_page(job, arena, rect, job->charts, 1, page))
            return false;
        if ((float)page->overlap < 0.02f * range->area * (float)rect.width * (float)rect.height)
            return true;
        kkh_arena_free(arena, page->gains);
    }
    return paint_charts(job, arena, rect, false);
}

static kkh_tint_result bake_pages(kkh_tint_job *job, kkh_arena *arena, const uv_range *range)
{
    kkh_material *material = &job->primitive->material;
    const bool is_unit = is_within(range, -1e-3f, 1.001f);
    if (!material->colour_image)
        material->colour_image = white_image(&job->scratch, is_unit ? PLAIN_SIDE : PLAIN_SIDE / 2);
    const kkh_image *source = material->colour_image;
    if (!source)
        return KKH_TINT_NO_MEMORY;
    /* What uses only part of its image, as lashes do, is cropped. */
    const float extent = (range->high[0] - range->low[0]) * (range->high[1] - range->low[1]);
    const bool one_tile = is_unit && extent > 0.7f && source->width % KKH_TINT_BLOCK == 0 &&
                          source->height % KKH_TINT_BLOCK == 0;
    const kkh_texel_rect rect = one_tile
                                    ? (kkh_texel_rect){0, 0, (int32_t)source->width, (int32_t)source->height}
                                    : unroll(job, range);
    job->page_count = 1;
    kkh_tint_fill_tables(job);
    if (job->scratch.failed || !place_vertices(job) ||
        !(one_tile ? paint_tile(job, arena, rect, range) : paint_charts(job, arena, rect, !is_unit)))
        return KKH_TINT_NO_MEMORY;
    uint8_t *gains = (uint8_t *)job->pages[0].gains;
    if (!one_tile || job->page_count > 1) {
        const bool made = kkh_tint_make_atlas(job, arena);
        kkh_arena_free(arena, gains);
        return made ? KKH_TINT_MOVED : KKH_TINT_NO_MEMORY;
    }
    const size_t count = (size_t)source->width * source->height;
    const kkh_image tinted = kkh_image_of(job->primitive->name, source->width, source->height, gains);
    job->kernels->apply(source->data, gains, count);
    material->colour_image = kkh_arena_copy(arena, &tinted, 1, sizeof tinted);
    return arena->failed ? KKH_TINT_NO_MEMORY : KKH_TINT_IN_PLACE;
}

kkh_tint_result kkh_bake_tint(kkh_arena *arena, kkh_primitive *primitive)
{
    if (!primitive->colours || !factor_out(primitive)) {
        primitive->colours = NULL;
        return KKH_TINT_IN_PLACE;
    }
    bool has_images = false;
    for (size_t which = 0; which < KKH_MATERIAL_IMAGES; which++) {
        const kkh_image *image = *kkh_material_image(&primitive->material, which);
        if (image && image->mime_type)
            return KKH_TINT_KEPT;
        has_images |= image != NULL;
    }
    const uv_range range = measure_uvs(primitive);
    if (!is_within(&range, -MOST_REPEATS, MOST_REPEATS))
        return KKH_TINT_KEPT;
    /* A bare skin's UVs are worth keeping, for the textures that a game gives it. */
    const bool is_unwrapped = is_within(&range, 0.0f, 1.0f) && range.area > 0.25f;
    kkh_tint_result result = KKH_TINT_MOVED;
    if (has_images || is_unwrapped || primitive->material.alpha_mode != KKH_ALPHA_OPAQUE) {
        kkh_tint_job job = {.scratch = kkh_arena_make(&arena->allocator), .primitive = primitive};
        result = bake_pages(&job, arena, &range);
        kkh_arena_release(&job.scratch);
    } else if (!kkh_tint_make_gradient(arena, primitive)) {
        result = KKH_TINT_NO_MEMORY;
    }
    primitive->colours = NULL;
    return result;
}
