/* Rasterising vertex colours into a page, and applying it. */
#include "export/tint/pages.h"

#include "image/colour.h"

#include <stdlib.h>
#include <string.h>

enum {
    PAINTED = KKH_TINT_GUTTER + 2, /* a texel's reach when a triangle covers its centre */
    TOUCHED = PAINTED - 1          /* and when it only holds the middle of a smaller one */
};

typedef struct corner {
    float x, y;      /* from the centre of the page's first texel */
    float colour[4]; /* in steps of the table of gains */
} corner;

/* A colour is four 16-bit fields with 5 bits of fraction, so that one sum steps all of them. The table's
 * margin keeps rounding errors from carrying from one field to the next. */
static inline uint64_t packed(const float colour[4])
{
    uint64_t word = 0;
    for (size_t channel = 0; channel < 4; channel++)
        word += (uint64_t)(int64_t)(32.0f * colour[channel]) << 16 * channel;
    return word;
}

static const uint64_t margins = 0x0001000100010001u * (32 * KKH_TINT_MARGIN + 16);

static inline uint32_t look_up(const kkh_tint_job *job, uint64_t colour)
{
    const uint64_t mask = KKH_TINT_TABLE - 1;
    return (uint32_t)job->gain_of[colour >> 5 & mask] | (uint32_t)job->gain_of[colour >> 21 & mask] << 8 |
           (uint32_t)job->gain_of[colour >> 37 & mask] << 16 | (uint32_t)job->alpha_of[colour >> 53] << 24;
}

static inline uint32_t gain_at(const kkh_tint_job *job, const float colour[4])
{
    return look_up(job, packed(colour) + margins);
}

void kkh_tint_fill_tables(kkh_tint_job *job)
{
    kkh_kernel kernel = KKH_KERNEL_SCALAR;
    (void)kkh_kernel_resolve(KKH_KERNEL_BEST, &kernel, NULL);
    job->kernels = KKH_PICK_WIDE(kkh_tint, kernel);
    for (size_t at = 0; at < KKH_TINT_TABLE; at++) {
        const float linear = ((float)at - KKH_TINT_MARGIN) / KKH_TINT_STEPS;
        job->alpha_of[at] = kkh_unit_byte(linear);
        job->gain_of[at] = linear < 1.0f ? kkh_unit_byte(kkh_pow(linear, 1.0f / 2.4f)) : 255;
    }
}

static inline corner corner_of(const kkh_tint_job *job, const kkh_tint_page *page, size_t vertex)
{
    const uint8_t *colour = job->primitive->colours + 4 * vertex;
    return (corner){
        job->places[2 * vertex] - (float)page->rect.x - 0.5f,
        job->places[2 * vertex + 1] - (float)page->rect.y - 0.5f,
        {4.0f * (float)colour[0], 4.0f * (float)colour[1], 4.0f * (float)colour[2], 4.0f * (float)colour[3]}};
}

static inline corner middle_of(const kkh_tint_job *job, const kkh_tint_page *page, size_t triangle)
{
    const uint32_t *vertices = job->primitive->indices + 3 * triangle;
    const corner a = corner_of(job, page, vertices[0]);
    const corner b = corner_of(job, page, vertices[1]);
    const corner c = corner_of(job, page, vertices[2]);
    corner middle = {(a.x + b.x + c.x) / 3.0f, (a.y + b.y + c.y) / 3.0f, {0}};
    for (size_t channel = 0; channel < 4; channel++)
        middle.colour[channel] = (a.colour[channel] + b.colour[channel] + c.colour[channel]) / 3.0f;
    return middle;
}

static inline size_t texel_under(const kkh_tint_page *page, const corner *point)
{
    return (size_t)kkh_clamp(point->y + 0.5f, 0.0f, (float)(page->rect.height - 1)) *
               (size_t)page->rect.width +
           (size_t)kkh_clamp(point->x + 0.5f, 0.0f, (float)(page->rect.width - 1));
}

/* The first whole number above `value`, kept from 0 to `limit`. */
static inline int32_t next_centre(float value, int32_t limit)
{
    return (int32_t)kkh_clamp(value + 1.0f, 0.0f, (float)limit);
}

/* Returns how many of the texels were painted already. */
static inline uint32_t fill_span(const kkh_tint_job *job, const kkh_tint_page *page, size_t first,
                                 size_t count, uint64_t colour, uint64_t step)
{
    uint32_t *restrict gains = page->gains + first;
    uint8_t *restrict reach = page->reach + first;
    uint32_t overlap = 0;
    uint32_t gain = look_up(job, colour);
    for (size_t at = 0; at < count; at++, colour += step) {
        gain = step != 0 ? look_up(job, colour) : gain;
        const bool taken = reach[at] == PAINTED;
        overlap += taken;
        gains[at] = taken ? gains[at] : gain;
        reach[at] = PAINTED;
    }
    return overlap;
}

/* `at` holds the corners from top to bottom. Returns false if it covers no texel's centre. */
static bool fill_triangle(const kkh_tint_job *job, kkh_tint_page *page, const corner at[3])
{
    const float area = (at[1].x - at[0].x) * (at[2].y - at[0].y) - (at[2].x - at[0].x) * (at[1].y - at[0].y);
    if (fabsf(area) < 1e-2f)
        return false;
    float across[4];
    float down[4];
    for (size_t channel = 0; channel < 4; channel++) {
        const float second = (at[1].colour[channel] - at[0].colour[channel]) / area;
        const float third = (at[2].colour[channel] - at[0].colour[channel]) / area;
        across[channel] = second * (at[2].y - at[0].y) - third * (at[1].y - at[0].y);
        down[channel] = third * (at[1].x - at[0].x) - second * (at[2].x - at[0].x);
    }
    const kkh_tint_page own = *page;
    const int32_t top = next_centre(at[0].y, own.rect.height);
    const int32_t bottom = next_centre(at[2].y, own.rect.height);
    const int32_t anchor = (int32_t)at[0].x;
    float first[4];
    for (size_t channel = 0; channel < 4; channel++)
        first[channel] = at[0].colour[channel] + across[channel] * ((float)anchor - at[0].x) +
                         down[channel] * ((float)top - at[0].y);
    const uint64_t steps[2] = {packed(across), packed(down)};
    const float slopes[3] = {(at[1].x - at[0].x) / kkh_max(at[1].y - at[0].y, 1e-9f),
                             (at[2].x - at[1].x) / kkh_max(at[2].y - at[1].y, 1e-9f),
                             (at[2].x - at[0].x) / kkh_max(at[2].y - at[0].y, 1e-9f)};
    uint64_t colour = packed(first) + margins;
    bool any = false;
    for (int32_t y = top; y < bottom; y++, colour += steps[1]) {
        const size_t half = (float)y > at[1].y;
        const int32_t near = (int32_t)(at[half].x + 1.0f + slopes[half] * ((float)y - at[half].y));
        const int32_t far = (int32_t)(at[0].x + 1.0f + slopes[2] * ((float)y - at[0].y));
        const int32_t left = near < far ? near : far;
        const int32_t right = near < far ? far : near;
        const int32_t start = left > 0 ? left : 0;
        const int32_t end = right < own.rect.width ? right : own.rect.width;
        if (end <= start)
            continue;
        page->overlap +=
            fill_span(job, &own, (size_t)y * (size_t)own.rect.width + (size_t)start, (size_t)(end - start),
                      colour + (uint64_t)(start - anchor) * steps[0], steps[0]);
        any = true;
    }
    return any;
}

static void paint_triangle(const kkh_tint_job *job, kkh_tint_page *page, size_t triangle)
{
    const uint32_t *indices = job->primitive->indices + 3 * triangle;
    size_t order[3] = {indices[0], indices[1], indices[2]};
    for (size_t step = 0; step < 3; step++) {
        size_t *pair = order + step % 2;
        const size_t first = pair[0];
        if (job->places[2 * first + 1] > job->places[2 * pair[1] + 1]) {
            pair[0] = pair[1];
            pair[1] = first;
        }
    }
    const corner corners[3] = {corner_of(job, page, order[0]), corner_of(job, page, order[1]),
                               corner_of(job, page, order[2])};
    if (fill_triangle(job, page, corners))
        return;
    const corner middle = middle_of(job, page, triangle);
    const size_t texel = texel_under(page, &middle);
    if (page->reach[texel] != PAINTED) {
        page->reach[texel] = TOUCHED;
        page->gains[texel] = gain_at(job, middle.colour);
    }
}

/* Hundreds of hair cards may lie on one strip of texels, and only the first needs painting. */
static bool is_painted_over(const kkh_tint_job *job, const kkh_tint_chart *chart, const kkh_tint_page *page)
{
    for (size_t at = 0; at < chart->triangle_count; at++) {
        const corner middle = middle_of(job, page, chart->triangles[at]);
        if (page->reach[texel_under(page, &middle)] != PAINTED)
            return false;
    }
    return true;
}

/* Whether any of eight texels of `from` has a reach over one more than its twin of `to`. */
static inline bool any_nearer(const uint8_t *from, const uint8_t *to)
{
    const uint64_t ones = 0x0101010101010101u;
    uint64_t words[2];
    memcpy(&words[0], from, 8);
    memcpy(&words[1], to, 8);
    return ((words[0] + 126 * ones - words[1]) & 128 * ones) != 0;
}

/* Lets each texel take the gain of the one `step` before it, if that is nearer to paint. Runs of eight with
 * nothing to change are passed over. */
static void spread(const kkh_tint_page *page, ptrdiff_t step)
{
    const ptrdiff_t count = (ptrdiff_t)page->rect.width * page->rect.height;
    const ptrdiff_t way = step > 0 ? 1 : -1;
    uint8_t *reach = page->reach;
    for (ptrdiff_t done = step * way; done + 8 <= count; done += 8) {
        const ptrdiff_t lowest = step > 0 ? done : count - 8 - done;
        if (!any_nearer(reach + lowest - step, reach + lowest))
            continue;
        for (ptrdiff_t at = step > 0 ? lowest : lowest + 7, left = 8; left > 0; left--, at += way) {
            if (reach[at - step] > reach[at] + 1) {
                reach[at] = (uint8_t)(reach[at - step] - 1);
                page->gains[at] = page->gains[at - step];
            }
        }
    }
}

static uint32_t mean_gain(const kkh_tint_job *job, const kkh_tint_chart *charts, uint32_t count)
{
    float sums[4] = {0};
    float area = 0.0f;
    for (const kkh_tint_chart *chart = charts; chart < charts + count; chart++) {
        for (size_t at = 0, step = 1 + chart->triangle_count / 1024; at < chart->triangle_count; at += step) {
            const float weight = (float)step * job->areas[chart->triangles[at]];
            area += weight;
            const size_t vertex = job->primitive->indices[3 * (size_t)chart->triangles[at]];
            for (size_t channel = 0; channel < 4; channel++)
                sums[channel] += weight * (float)job->primitive->colours[4 * vertex + channel];
        }
    }
    for (size_t channel = 0; channel < 4; channel++)
        sums[channel] = 4.0f * roundf(sums[channel] / area);
    return gain_at(job, sums);
}

bool kkh_tint_paint_page(kkh_tint_job *job, kkh_arena *arena, kkh_texel_rect rect,
                         const kkh_tint_chart *charts, uint32_t count, kkh_tint_page *page)
{
    const size_t size = (size_t)rect.width * (size_t)rect.height;
    uint32_t *gains = kkh_arena_whole_pages(arena, size * sizeof *gains);
    const uint32_t mean = mean_gain(job, charts, count);
    *page = (kkh_tint_page){rect, gains, mean, KKH_NEW(&job->scratch, uint8_t, size), 0};
    if (!gains || !page->reach)
        return false;
    for (size_t at = 0; at < size; at++)
        gains[at] = mean;
    for (const kkh_tint_chart *chart = charts; chart < charts + count; chart++) {
        const bool hidden = is_painted_over(job, chart, page);
        for (size_t at = 0; !hidden && at < chart->triangle_count; at++)
            paint_triangle(job, page, chart->triangles[at]);
    }
    const ptrdiff_t steps[4] = {1, -1, rect.width, -rect.width};
    for (size_t at = 0; at < 4; at++)
        spread(page, steps[at]);
    return true;
}

float kkh_tint_error(const kkh_tint_job *job, const kkh_tint_chart *chart, const kkh_tint_page *page)
{
    float sum = 0.0f;
    for (size_t at = 0; at < chart->triangle_count; at++) {
        const corner middle = middle_of(job, page, chart->triangles[at]);
        const uint32_t wanted = gain_at(job, middle.colour);
        const uint32_t found = page->gains[texel_under(page, &middle)];
        int worst = 0;
        for (uint32_t shift = 0; shift < 32; shift += 8) {
            const int difference = abs((int)(wanted >> shift & 255) - (int)(found >> shift & 255));
            worst = difference > worst ? difference : worst;
        }
        sum += job->areas[chart->triangles[at]] * (float)(worst * worst);
    }
    return sqrtf(sum / chart->area);
}
