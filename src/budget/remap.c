#include "budget/remap.h"

#include "base/bits.h"
#include "base/maths.h"

#include <string.h>

enum {
    LEAST_UNWRAPPED_SIDE = 512, /* a smaller image is not worth a second chart for the head */
    SMALL_SURFACE_SHARE = 40,   /* eyes and the like have under one triangle in so many */

    /* A tag is a chart and then the repeat along u and v, which is taken off the UVs. */
    REPEAT_BITS = 7,
    CHART_SHIFT = 2 * REPEAT_BITS,
    REPEAT_BIAS = 1 << (REPEAT_BITS - 1),
    FIRST_REPEAT = REPEAT_BIAS << REPEAT_BITS | REPEAT_BIAS,
    UNCHARTED = KKH_MOST_CHARTS << CHART_SHIFT | FIRST_REPEAT
};

#define LISTED 0x80000000u /* in the place of a tag, with the number of the vertex's latest copy */
#define FARTHEST_UV 1000.0f

typedef struct kkh_vertex_copy {
    uint32_t earlier; /* copy of the same vertex, or KKH_NONE */
    uint32_t tag;
    uint32_t index; /* by which triangles name it */
} vertex_copy;

bool kkh_remap_start(kkh_arena *scratch, kkh_remap *remap, size_t index_count)
{
    const size_t count = remap->source->vertex_count, most_copies = remap->charts ? index_count : 0;
    if (count + most_copies >= LISTED)
        return false;
    remap->used = KKH_NEW(scratch, uint64_t, kkh_words_for(count));
    remap->tags = KKH_NEW_RAW(scratch, uint32_t, count + most_copies);
    remap->copies = KKH_NEW_RAW(scratch, vertex_copy, most_copies);
    if (scratch->failed)
        return false;
    memset(remap->tags, 0xFF, count * sizeof *remap->tags);
    return true;
}

/* For a vertex that already has another tag, or several. */
static uint32_t find_copy(kkh_remap *remap, uint32_t vertex, uint32_t tag)
{
    if (!(remap->tags[vertex] & LISTED)) {
        remap->copies[remap->copy_count] = (vertex_copy){KKH_NONE, remap->tags[vertex], vertex};
        remap->tags[vertex] = LISTED | remap->copy_count++;
    }
    const uint32_t latest = remap->tags[vertex] & ~LISTED;
    for (uint32_t at = latest; at != KKH_NONE; at = remap->copies[at].earlier)
        if (remap->copies[at].tag == tag)
            return remap->copies[at].index;
    const uint32_t index = remap->source->vertex_count + remap->extra_count++;
    remap->copies[remap->copy_count] = (vertex_copy){latest, tag, index};
    remap->tags[vertex] = LISTED | remap->copy_count++;
    return index;
}

/* Whether a corner is its vertex's first is a coin toss, so nothing branches on that. */
static inline uint32_t add_corner(kkh_remap *remap, uint32_t *tags, uint64_t *used, uint32_t vertex,
                                  uint32_t tag)
{
    const uint32_t known = tags[vertex] & (tag | (0u - (tags[vertex] != KKH_NONE)));
    tags[vertex] = known;
    kkh_bit_set(used, vertex);
    return known == tag ? vertex : find_copy(remap, vertex, tag);
}

static void add_corners(kkh_remap *remap, const uint32_t *from, size_t count, uint32_t tag)
{
    uint32_t *to = remap->indices + remap->index_count, *tags = remap->tags;
    uint64_t *used = remap->used;
    for (size_t at = 0; at < count; at++)
        to[at] = add_corner(remap, tags, used, from[at], tag);
}

/* The repeat of the image that holds the middle of a triangle. Moving each triangle into the first keeps the
 * window small, however often the image repeats over a garment. */
static inline uint32_t repeat_of(const float *uvs, const uint32_t *corners)
{
    const float sum = uvs[2 * (size_t)corners[0]] + uvs[2 * (size_t)corners[1]] + uvs[2 * (size_t)corners[2]];
    return (uint32_t)(int32_t)kkh_min(kkh_max(sum * 0.3333f + REPEAT_BIAS, 0.0f), 2 * REPEAT_BIAS - 1);
}

static uint32_t start_chart(kkh_remap *remap, const kkh_material *material, float weight)
{
    remap->charts[remap->chart_count] = (kkh_atlas_chart){
        .material = material, .weight = weight, .low = {INFINITY, INFINITY}, .high = {-INFINITY, -INFINITY}};
    return remap->chart_count++;
}

static void add_windows(kkh_remap *remap, const kkh_surface *surface)
{
    /* How much of an atlas each kind of chart deserves. */
    const float head_weight = 6.0f, see_through_weight = 2.5f, small_weight = 0.5f;
    const float cloth_weight = remap->is_distant ? 7.0f : 2.0f; /* where only patterns have windows */
    const kkh_body *source = remap->source;
    const kkh_material *material = surface->material;
    const bool is_opaque = material->alpha_mode == KKH_ALPHA_OPAQUE;
    const bool is_skin = source->source_vertex && surface->name && strcmp(surface->name, "skin") == 0;
    const bool splits =
        is_opaque && (is_skin || kkh_image_extent(material->colour_image).width >= LEAST_UNWRAPPED_SIDE);
    /* A few triangles may carry what a small chart would cut away: freckles near by, and brows from afar. */
    const bool is_small = surface->index_count < source->index_count / SMALL_SURFACE_SHARE &&
                          (remap->is_distant ? is_opaque : material->alpha_mode != KKH_ALPHA_MASK);
    const float weights[2] = {is_small || (is_skin && remap->is_distant) ? small_weight
                              : is_opaque                                ? cloth_weight
                                                                         : see_through_weight,
                              is_small ? small_weight : head_weight};
    uint32_t charts[2] = {KKH_NONE, KKH_NONE};
    uint32_t *to = remap->indices + remap->index_count, *tags = remap->tags;
    uint64_t *used = remap->used;
    const float *uvs = source->uvs;
    const uint32_t *corners = source->indices + surface->first_index;
    for (const uint32_t *end = corners + surface->index_count; corners < end; corners += 3, to += 3) {
        const bool on_head = splits && remap->on_head[source->joints[4 * (size_t)corners[0]]];
        if (charts[on_head] == KKH_NONE)
            charts[on_head] = start_chart(remap, material, weights[on_head]);
        const uint32_t tag = charts[on_head] << CHART_SHIFT | repeat_of(uvs, corners) << REPEAT_BITS |
                             repeat_of(uvs + 1, corners);
        for (size_t corner = 0; corner < 3; corner++)
            to[corner] = add_corner(remap, tags, used, corners[corner], tag);
    }
}

void kkh_remap_add(kkh_remap *remap, const kkh_surface *surface, kkh_charting charting)
{
    const uint32_t *from = remap->source->indices + surface->first_index;
    if (charting == KKH_CHART_WINDOW) {
        add_windows(remap, surface);
    } else if (charting == KKH_CHART_FLAT) {
        const uint32_t chart = start_chart(remap, surface->material, 0.0f);
        add_corners(remap, from, surface->index_count, chart << CHART_SHIFT | FIRST_REPEAT);
    } else {
        add_corners(remap, from, surface->index_count, UNCHARTED);
    }
    remap->index_count += surface->index_count;
}

uint32_t kkh_remap_vertex_count(const kkh_remap *remap)
{
    uint32_t count = remap->extra_count;
    for (size_t word = 0; word < kkh_words_for(remap->source->vertex_count); word++)
        count += kkh_count_bits(remap->used[word]);
    return count;
}

/* A vertex's copies go in the order in which they were made, so that its first keeps its own index. */
static uint32_t number_copies(kkh_remap *remap, uint32_t vertex, uint32_t first, uint32_t *source_of,
                              uint32_t *tag_of)
{
    const uint32_t latest = remap->tags[vertex] & ~LISTED;
    uint32_t end = first;
    for (uint32_t at = latest; at != KKH_NONE; at = remap->copies[at].earlier)
        end++;
    for (uint32_t at = latest, number = end; at != KKH_NONE; at = remap->copies[at].earlier) {
        source_of[--number] = vertex;
        tag_of[number] = remap->copies[at].tag;
        remap->tags[remap->copies[at].index] = number;
    }
    return end;
}

static uint32_t number_vertices(kkh_remap *remap, uint32_t *source_of, uint32_t *tag_of)
{
    uint32_t *tags = remap->tags;
    uint32_t count = 0;
    for (size_t word = 0; word < kkh_words_for(remap->source->vertex_count); word++) {
        for (uint64_t left = remap->used[word]; left != 0; left &= left - 1) {
            const uint32_t vertex = 64 * (uint32_t)word + kkh_bit_next(&left, 0, 64);
            if (tags[vertex] & LISTED) {
                count = number_copies(remap, vertex, count, source_of, tag_of);
                continue;
            }
            source_of[count] = vertex;
            tag_of[count] = tags[vertex];
            tags[vertex] = count++;
        }
    }
    return count;
}

void kkh_remap_finish(kkh_remap *remap, uint32_t *source_of, uint32_t *chart_of, float *uvs)
{
    const size_t count = number_vertices(remap, source_of, chart_of); /* which holds tags until the end */
    uint32_t *indices = remap->indices;
    const uint32_t *numbers = remap->tags;
    for (size_t at = 0, end = remap->index_count; at < end; at++)
        indices[at] = numbers[indices[at]];

    const float *from = remap->source->uvs;
    for (size_t vertex = 0; vertex < count;) {
        const uint32_t chart = chart_of[vertex] >> CHART_SHIFT;
        if (chart == KKH_MOST_CHARTS) {
            memcpy(uvs + 2 * vertex, from + 2 * (size_t)source_of[vertex], 2 * sizeof *uvs);
            chart_of[vertex++] = KKH_NONE;
            continue;
        }
        kkh_atlas_chart *window = &remap->charts[chart];
        float low[2] = {window->low[0], window->low[1]}, high[2] = {window->high[0], window->high[1]};
        for (; vertex < count && chart_of[vertex] >> CHART_SHIFT == chart; vertex++) {
            for (size_t axis = 0; axis < 2; axis++) {
                const int32_t repeat =
                    (int32_t)(chart_of[vertex] >> (axis == 0 ? REPEAT_BITS : 0) & (2 * REPEAT_BIAS - 1));
                const float own = from[2 * (size_t)source_of[vertex] + axis];
                const float uv =
                    kkh_min(kkh_max(own, -FARTHEST_UV), FARTHEST_UV) - (float)(repeat - REPEAT_BIAS);
                uvs[2 * vertex + axis] = uv;
                low[axis] = kkh_min(low[axis], uv);
                high[axis] = kkh_max(high[axis], uv);
            }
            chart_of[vertex] = chart;
        }
        memcpy(window->low, low, sizeof low);
        memcpy(window->high, high, sizeof high);
    }
}
