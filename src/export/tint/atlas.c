/* From pages to new images and UVs. */
#include "export/tint/pages.h"

#include "base/maths.h"
#include "image/image.h"

#include <float.h>
#include <string.h>

typedef struct atlas {
    kkh_tint_job *job;
    int32_t width, height;
    int32_t tile[2];                         /* the size of the colour image */
    int32_t offsets[KKH_TINT_MOST_PAGES][2]; /* from a place on each page to its place in the atlas */
    uint8_t *pages_of_blocks;                /* one more than the page, or 0 where no triangle is near */
} atlas;

static size_t tallest_unplaced(const kkh_tint_job *job, const bool *placed)
{
    size_t tallest = 0;
    for (size_t page = 1; page < job->page_count; page++)
        if (placed[tallest] ||
            (!placed[page] && job->pages[page].rect.height > job->pages[tallest].rect.height))
            tallest = page;
    return tallest;
}

/* Puts each page, the tallest first, at the lowest place where it fits on those before it. */
static bool pack_pages(atlas *packed)
{
    kkh_tint_job *job = packed->job;
    float area = 0.0f;
    for (const kkh_tint_page *page = job->pages; page < job->pages + job->page_count; page++) {
        area += (float)page->rect.width * (float)page->rect.height;
        packed->width = page->rect.width > packed->width ? page->rect.width : packed->width;
    }
    const int32_t across = (int32_t)(sqrtf(area) / (float)packed->width);
    packed->width *= across > 1 ? across : 1;
    const int32_t columns = packed->width / KKH_TINT_BLOCK;
    int32_t *skyline = KKH_NEW(&job->scratch, int32_t, (size_t)columns);
    bool placed[KKH_TINT_MOST_PAGES] = {0};
    for (size_t done = 0; skyline && done < job->page_count; done++) {
        const size_t page = tallest_unplaced(job, placed);
        placed[page] = true;
        const kkh_texel_rect rect = job->pages[page].rect;
        const int32_t span = rect.width / KKH_TINT_BLOCK;
        int32_t best = 0;
        int32_t lowest = INT32_MAX;
        for (int32_t first = 0; first + span <= columns; first++) {
            int32_t level = 0;
            for (int32_t column = first; column < first + span && level < lowest; column++)
                level = skyline[column] > level ? skyline[column] : level;
            best = level < lowest ? first : best;
            lowest = level < lowest ? level : lowest;
        }
        for (int32_t column = best; column < best + span; column++)
            skyline[column] = lowest + rect.height;
        packed->offsets[page][0] = best * KKH_TINT_BLOCK - rect.x;
        packed->offsets[page][1] = lowest - rect.y;
        packed->height = lowest + rect.height > packed->height ? lowest + rect.height : packed->height;
    }
    return skyline != NULL;
}

static void mark_blocks(const atlas *packed, uint32_t page, size_t triangle)
{
    const kkh_tint_job *job = packed->job;
    const kkh_texel_rect limit = job->pages[page].rect;
    float low[2] = {FLT_MAX, FLT_MAX};
    float high[2] = {-FLT_MAX, -FLT_MAX};
    for (size_t at = 0; at < 6; at++) {
        const float place = job->places[2 * (size_t)job->primitive->indices[3 * triangle + at / 2] + at % 2];
        low[at % 2] = kkh_min(low[at % 2], place);
        high[at % 2] = kkh_max(high[at % 2], place);
    }
    const kkh_texel_rect rect = kkh_texel_rect_around(low, high);
    const int32_t left = rect.x > limit.x ? rect.x : limit.x;
    const int32_t right =
        rect.x + rect.width < limit.x + limit.width ? rect.x + rect.width : limit.x + limit.width;
    for (int32_t y = rect.y > limit.y ? rect.y : limit.y;
         y < rect.y + rect.height && y < limit.y + limit.height; y += KKH_TINT_BLOCK) {
        const int32_t row =
            (y + packed->offsets[page][1]) / KKH_TINT_BLOCK * (packed->width / KKH_TINT_BLOCK);
        memset(packed->pages_of_blocks + row + (left + packed->offsets[page][0]) / KKH_TINT_BLOCK,
               (int)page + 1, (size_t)(right - left) / KKH_TINT_BLOCK);
    }
}

static uint32_t mean_texel(const kkh_image *image)
{
    const size_t count = (size_t)image->width * image->height;
    const size_t step = count / 4096 | 1;
    uint32_t mean = 0;
    for (uint32_t channel = 0; channel < 4; channel++) {
        uint32_t sum = 0;
        uint32_t taken = 0;
        for (size_t at = 0; at < count; at += step, taken++)
            sum += image->data[4 * at + channel];
        mean |= sum / (taken > 0 ? taken : 1) << 8 * channel;
    }
    return mean;
}

/* A length in the colour image's texels, in those of an image that is `size` long on that axis. */
static int64_t rescaled(const atlas *packed, size_t axis, int32_t length, uint32_t size)
{
    const int64_t product = (int64_t)length * size;
    return product / packed->tile[axis] - (product % packed->tile[axis] < 0);
}

static size_t wrapped(int64_t place, uint32_t size)
{
    return (size_t)((place % size + size) % size);
}

/* Copies the texels of a run of blocks from the repeating source. */
static void copy_blocks(const atlas *packed, kkh_texel_rect run, uint32_t page, const kkh_image *source,
                        const kkh_image *made, uint8_t *pixels)
{
    const int64_t left = rescaled(packed, 0, run.x, source->width);
    const int64_t right = rescaled(packed, 0, run.x + run.width, source->width);
    const int64_t shift[2] = {rescaled(packed, 0, packed->offsets[page][0], source->width),
                              rescaled(packed, 1, packed->offsets[page][1], source->height)};
    const int64_t bottom = rescaled(packed, 1, run.y + run.height, source->height);
    for (int64_t y = rescaled(packed, 1, run.y, source->height); y < bottom; y++) {
        const uint8_t *row = source->data + 4 * wrapped(y - shift[1], source->height) * source->width;
        for (int64_t x = left; x < right;) {
            const size_t from = wrapped(x - shift[0], source->width);
            const size_t count =
                (size_t)(right - x) < source->width - from ? (size_t)(right - x) : source->width - from;
            memcpy(pixels + 4 * ((size_t)y * made->width + (size_t)x), row + 4 * from, 4 * count);
            x += (int64_t)count;
        }
    }
}

static void tint_blocks(const atlas *packed, kkh_texel_rect run, uint32_t index, uint8_t *pixels)
{
    const kkh_tint_page *page = &packed->job->pages[index];
    for (int32_t y = run.y; y < run.y + run.height; y++) {
        uint8_t *texels = pixels + 4 * ((size_t)y * (size_t)packed->width + (size_t)run.x);
        uint32_t *gains = page->gains +
                          (size_t)(y - packed->offsets[index][1] - page->rect.y) * (size_t)page->rect.width +
                          (run.x - packed->offsets[index][0] - page->rect.x);
        packed->job->kernels->apply(texels, (uint8_t *)gains, (size_t)run.width);
        memcpy(texels, gains, 4 * (size_t)run.width);
    }
}

/* Blocks that no triangle uses take the image's mean, which costs a PNG nothing and suits its mip maps. */
static const kkh_image *make_image(const atlas *packed, kkh_arena *arena, const kkh_image *source,
                                   bool tinted)
{
    const int64_t width = rescaled(packed, 0, packed->width, source->width);
    const int64_t height = rescaled(packed, 1, packed->height, source->height);
    kkh_image *made = KKH_NEW(arena, kkh_image, 1);
    arena->failed |= (uint64_t)width * (uint64_t)height > SIZE_MAX / 8;
    if (arena->failed)
        return NULL;
    *made = kkh_image_of(tinted ? packed->job->primitive->name : source->name,
                         width > 0 ? (uint32_t)width : 1, height > 0 ? (uint32_t)height : 1, NULL);
    uint8_t *pixels = kkh_arena_whole_pages(arena, made->size);
    if (!pixels)
        return NULL;
    made->data = pixels;
    const uint32_t mean = mean_texel(source);
    uint32_t blank = tinted ? packed->job->pages[0].mean : mean;
    if (tinted)
        packed->job->kernels->apply((const uint8_t *)&mean, (uint8_t *)&blank, 1);
    for (size_t at = 0, size = made->size; at < size; at += 4)
        memcpy(pixels + at, &blank, 4);
    const int32_t columns = packed->width / KKH_TINT_BLOCK;
    for (int32_t row = 0; row < packed->height / KKH_TINT_BLOCK; row++) {
        const uint8_t *pages = packed->pages_of_blocks + (size_t)row * (size_t)columns;
        for (int32_t first = 0, end = 0; first < columns; first = end) {
            while (end < columns && pages[end] == pages[first])
                end++;
            const kkh_texel_rect run = {first * KKH_TINT_BLOCK, row * KKH_TINT_BLOCK,
                                        (end - first) * KKH_TINT_BLOCK, KKH_TINT_BLOCK};
            if (pages[first] > 0)
                copy_blocks(packed, run, pages[first] - 1u, source, made, pixels);
            if (pages[first] > 0 && tinted)
                tint_blocks(packed, run, pages[first] - 1u, pixels);
        }
    }
    return made;
}

/* A vertex is repeated only where its charts lie on different pages. `slots` has the page of each vertex and
 * kind, or KKH_NONE, and gets the new vertex. */
static bool move_vertices(const atlas *packed, kkh_arena *arena, uint32_t *slots)
{
    const kkh_tint_job *job = packed->job;
    kkh_primitive *primitive = job->primitive;
    const size_t slot_count = KKH_TINT_KINDS * (size_t)primitive->vertex_count;
    uint32_t *sources = KKH_NEW_RAW(arena, uint32_t, slot_count);
    float *uvs = KKH_NEW_RAW(arena, float, 2 * slot_count);
    if (!sources || !uvs)
        return false;
    size_t count = 0;
    uint32_t latest = KKH_NONE;
    for (size_t slot = 0; slot < slot_count; slot++) {
        const size_t vertex = slot / KKH_TINT_KINDS;
        const uint32_t page = slots[slot];
        latest = slot % KKH_TINT_KINDS == 0 ? KKH_NONE : latest;
        if (page != KKH_NONE && page != latest) {
            uvs[2 * count] =
                (job->places[2 * vertex] + (float)packed->offsets[page][0]) / (float)packed->width;
            uvs[2 * count + 1] =
                (job->places[2 * vertex + 1] + (float)packed->offsets[page][1]) / (float)packed->height;
            sources[count++] = primitive->sources[vertex];
            latest = page;
        }
        slots[slot] = (uint32_t)count - 1;
    }
    for (size_t at = 0; at < primitive->index_count; at++)
        primitive->indices[at] = slots[KKH_TINT_KINDS * (size_t)primitive->indices[at] + job->kinds[at / 3]];
    primitive->vertex_count = (uint32_t)count;
    primitive->sources = sources;
    primitive->uvs = uvs;
    return true;
}

bool kkh_tint_make_atlas(kkh_tint_job *job, kkh_arena *arena)
{
    kkh_primitive *primitive = job->primitive;
    const kkh_image *colour = primitive->material.colour_image;
    atlas packed = {.job = job, .tile = {(int32_t)colour->width, (int32_t)colour->height}};
    if (!pack_pages(&packed))
        return false;
    const size_t slot_count = KKH_TINT_KINDS * (size_t)primitive->vertex_count;
    uint32_t *slots = KKH_NEW_RAW(&job->scratch, uint32_t, slot_count);
    packed.pages_of_blocks = kkh_arena_zeroed(&job->scratch, (size_t)packed.width / KKH_TINT_BLOCK,
                                              (size_t)packed.height / KKH_TINT_BLOCK);
    if (!slots || !packed.pages_of_blocks)
        return false;
    memset(slots, 0xFF, slot_count * sizeof *slots);
    for (const kkh_tint_chart *chart = job->charts; chart < job->charts + job->chart_count; chart++) {
        for (size_t at = 0; at < chart->triangle_count; at++) {
            const size_t triangle = chart->triangles[at];
            mark_blocks(&packed, chart->page, triangle);
            for (size_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++)
                slots[KKH_TINT_KINDS * (size_t)primitive->indices[corner] + job->kinds[triangle]] =
                    chart->page;
        }
    }
    for (size_t which = 0; which < KKH_MATERIAL_IMAGES; which++) {
        const kkh_image **image = kkh_material_image(&primitive->material, which);
        if (*image)
            *image = make_image(&packed, arena, *image, which == 0);
    }
    return !arena->failed && move_vertices(&packed, arena, slots);
}
