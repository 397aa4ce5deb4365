#include "budget/remap.h"

#include "base/bits.h"
#include "base/maths.h"
#include "budget/kernels.h"

#include <string.h>

enum {
    LEAST_UNWRAPPED_SIDE = 512, /* a smaller image is not worth a second chart for the head */
    SMALL_SURFACE_SHARE = 40,   /* eyes and the like have under one triangle in so many */

    /* A tag is a chart and then the repeat along u and v, which is taken off the UVs. */
    REPEAT_BITS = 7,
    CHART_SHIFT = 2 * REPEAT_BITS,
    REPEAT_BIAS = 1 << (REPEAT_BITS - 1),
    FIRST_REPEAT = REPEAT_BIAS << REPEAT_BITS | REPEAT_BIAS,
    REPEATS = (1 << CHART_SHIFT) - 1
};

#define LISTED 0x80000000u /* in the place of a tag, with the number of the vertex's latest copy */
#define FARTHEST_UV 1000.0f

typedef struct kkh_vertex_copy {
    uint32_t earlier; /* copy of the same vertex, or KKH_NONE */
    uint32_t tag;
    uint32_t index; /* by which triangles name it */
} vertex_copy;

typedef struct kkh_added_surface {
    uint32_t run;
    uint32_t first_index, index_count;
} added_surface;

bool kkh_remap_start(kkh_arena *scratch, kkh_remap *remap, size_t index_count)
{
    const size_t count = remap->source->vertex_count, most_copies = remap->charts ? index_count : 0;
    if (count + most_copies >= LISTED)
        return false;
    remap->added = KKH_NEW_RAW(scratch, added_surface, remap->source->surface_count);
    remap->tags_in_run = KKH_NEW(scratch, uint32_t, remap->run_count);
    remap->triangle_tags = KKH_NEW_RAW(scratch, uint32_t, index_count / 3);
    remap->is_used = KKH_NEW(scratch, uint8_t, 64 * kkh_words_for(count));
    remap->used = KKH_NEW_RAW(scratch, uint64_t, kkh_words_for(count));
    remap->tags = KKH_NEW_RAW(scratch, uint32_t, count + most_copies);
    remap->copies = KKH_NEW_RAW(scratch, vertex_copy, most_copies);
    return !scratch->failed;
}

/* The repeat of the image that holds the middle of a triangle. Moving each triangle into the first keeps the
 * window small, however often the image repeats over a garment. */
static inline uint32_t repeat_of(const float *a, const float *b, const float *c, size_t axis)
{
    const float sum = a[axis] + b[axis] + c[axis];
    return (uint32_t)(int32_t)kkh_min(kkh_max(sum * 0.3333f + REPEAT_BIAS, 0.0f), 2 * REPEAT_BIAS - 1);
}

static void tag_repeats(const kkh_vertex_run *run, const uint32_t *corners, size_t count, uint32_t *tags)
{
    const float *uvs = run->uvs;
    const size_t first = run->first;
    for (size_t at = 0; at < count; at++, corners += 3) {
        const float *a = uvs + 2 * (corners[0] - first), *b = uvs + 2 * (corners[1] - first),
                    *c = uvs + 2 * (corners[2] - first);
        tags[at] += (repeat_of(a, b, c, 0) << REPEAT_BITS | repeat_of(a, b, c, 1)) - FIRST_REPEAT;
    }
}

static void tag_all(uint32_t *tags, size_t count, uint32_t chart)
{
    for (size_t at = 0; at < count; at++)
        tags[at] = chart << CHART_SHIFT | FIRST_REPEAT;
}

static uint32_t start_chart(kkh_remap *remap, const kkh_material *material, float weight)
{
    remap->charts[remap->chart_count] = (kkh_atlas_chart){
        .material = material, .weight = weight, .low = {INFINITY, INFINITY}, .high = {-INFINITY, -INFINITY}};
    return remap->chart_count++;
}

static bool is_on_head(const kkh_remap *remap, const kkh_vertex_run *run, uint32_t vertex)
{
    const uint16_t joint = run->joints[4 * (size_t)(vertex - run->first)];
    return remap->on_head[run->is_on_other_rig ? remap->joint_of_other[joint] : joint];
}

/* Returns whether the triangles all have one tag. */
static bool add_windows(kkh_remap *remap, const kkh_surface *surface, const kkh_vertex_run *run,
                        uint32_t *restrict tags)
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
    const uint32_t *corners = source->indices + surface->first_index;
    const size_t count = surface->index_count / 3;
    const bool starts_on_head = splits && is_on_head(remap, run, corners[0]);
    tag_all(tags, count, start_chart(remap, material, weights[starts_on_head]));
    uint32_t any_other = 0;
    for (size_t at = 0; splits && at < count; at++) {
        const uint32_t is_other = is_on_head(remap, run, corners[3 * at]) != starts_on_head;
        tags[at] += is_other << CHART_SHIFT;
        any_other |= is_other;
    }
    if (any_other)
        (void)start_chart(remap, material, weights[!starts_on_head]);
    if (!run->has_unit_uvs)
        tag_repeats(run, corners, count, tags);
    return run->has_unit_uvs && !any_other;
}

void kkh_remap_add(kkh_remap *remap, const kkh_surface *surface, kkh_charting charting)
{
    KKH_ASSERT(surface->index_count >= 3 && surface->index_count % 3 == 0);
    uint32_t *tags = remap->triangle_tags + remap->index_count / 3;
    const uint32_t *corners = remap->source->indices + surface->first_index;
    uint32_t run = 0;
    while (corners[0] - remap->runs[run].first >= remap->runs[run].count)
        run++;
    remap->added[remap->added_count++] = (added_surface){run, remap->index_count, surface->index_count};
    remap->tags_in_run[run]++;
    if (charting == KKH_CHART_WINDOW)
        remap->tags_in_run[run] += !add_windows(remap, surface, &remap->runs[run], tags);
    else
        tag_all(tags, surface->index_count / 3,
                charting == KKH_CHART_FLAT ? start_chart(remap, surface->material, 0.0f) : KKH_MOST_CHARTS);
    memcpy(remap->indices + remap->index_count, corners, surface->index_count * sizeof *remap->indices);
    remap->index_count += surface->index_count;
}

/* For a vertex that has another tag, or several. */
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

/* It goes backwards, so that each vertex is left with the tag of its first triangle. */
static void tag_vertices(const kkh_remap *remap)
{
    uint32_t *tags = remap->tags;
    uint8_t *is_used = remap->is_used;
    const uint32_t *indices = remap->indices, *triangle_tags = remap->triangle_tags;
    for (size_t at = remap->index_count / 3; at-- > 0;) {
        const size_t a = indices[3 * at], b = indices[3 * at + 1], c = indices[3 * at + 2];
        tags[a] = tags[b] = tags[c] = triangle_tags[at];
        is_used[a] = is_used[b] = is_used[c] = 1;
    }
}

static void copy_shared_vertices(kkh_remap *remap, const added_surface *surface)
{
    const uint32_t *tags = remap->tags, *tag = remap->triangle_tags + surface->first_index / 3;
    for (uint32_t *corners = remap->indices + surface->first_index, *end = corners + surface->index_count;
         corners < end; corners += 3, tag++) {
        if (((tags[corners[0]] ^ *tag) | (tags[corners[1]] ^ *tag) | (tags[corners[2]] ^ *tag)) == 0)
            continue;
        for (size_t at = 0; at < 3; at++)
            corners[at] = tags[corners[at]] == *tag ? corners[at] : find_copy(remap, corners[at], *tag);
    }
}

uint32_t kkh_remap_split(kkh_remap *remap)
{
    const uint64_t gathers_low_bits = 0x0102040810204080u; /* of eight bytes, into the product's highest */
    tag_vertices(remap);
    for (uint32_t at = 0; remap->charts && at < remap->added_count; at++)
        if (remap->tags_in_run[remap->added[at].run] > 1)
            copy_shared_vertices(remap, &remap->added[at]);
    uint32_t count = remap->extra_count;
    for (size_t word = 0; word < kkh_words_for(remap->source->vertex_count); word++) {
        uint64_t bytes[8], bits = 0;
        memcpy(bytes, remap->is_used + 64 * word, sizeof bytes);
        for (size_t at = 0; at < 8; at++)
            bits |= bytes[at] * gathers_low_bits >> 56 << 8 * at;
        remap->used[word] = bits;
        count += kkh_count_bits(bits);
    }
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

/* Copies UVs into their first repeat, and turns tags into charts. */
static void gather_uvs(const kkh_remap *remap, const uint32_t *source_of, size_t count, uint32_t *tags,
                       float *uvs)
{
    size_t vertex = 0;
    for (const kkh_vertex_run *run = remap->runs; run < remap->runs + remap->run_count; run++) {
        const float *from = run->uvs;
        const size_t first = run->first;
        for (const size_t end = kkh_run_end(run, source_of, count); vertex < end; vertex++) {
            memcpy(uvs + 2 * vertex, from + 2 * (source_of[vertex] - first), 2 * sizeof *uvs);
            const int32_t repeats = (int32_t)(tags[vertex] & REPEATS);
            if (repeats == FIRST_REPEAT)
                continue;
            uvs[2 * vertex] -= (float)((repeats >> REPEAT_BITS) - REPEAT_BIAS);
            uvs[2 * vertex + 1] -= (float)(repeats % (2 * REPEAT_BIAS) - REPEAT_BIAS);
        }
    }
    for (vertex = 0; vertex < count; vertex++)
        tags[vertex] =
            tags[vertex] >> CHART_SHIFT == KKH_MOST_CHARTS ? KKH_NONE : tags[vertex] >> CHART_SHIFT;
}

void kkh_remap_finish(kkh_remap *remap, uint32_t *source_of, uint32_t *chart_of, float *uvs)
{
    const size_t count = number_vertices(remap, source_of, chart_of); /* which holds tags for now */
    const uint32_t *numbers = remap->tags;
    for (uint32_t *corners = remap->indices, *end = corners + remap->index_count; corners < end; corners += 3)
        for (size_t at = 0; at < 3; at++)
            corners[at] = numbers[corners[at]];
    gather_uvs(remap, source_of, count, chart_of, uvs);
    for (size_t first = 0, end; first < count; first = end) {
        end = kkh_chart_end(chart_of, first, count);
        if (chart_of[first] == KKH_NONE)
            continue;
        kkh_atlas_chart *window = &remap->charts[chart_of[first]];
        KKH_PICK_WIDE(kkh_budget_loops, remap->kernel)
            ->bound_uvs(uvs + 2 * first, end - first, FARTHEST_UV, window->low, window->high);
    }
}

size_t kkh_chart_end(const uint32_t *chart_of, size_t first, size_t count)
{
    enum {
        STRIDE = 8
    };
    size_t end = first + 1;
    while (end + STRIDE <= count &&
           memcmp(chart_of + end - 1, chart_of + end, STRIDE * sizeof *chart_of) == 0)
        end += STRIDE;
    while (end < count && chart_of[end] == chart_of[first])
        end++;
    return end;
}
