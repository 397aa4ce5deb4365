#include "budget/remap.h"

#include "base/maths.h"

#include <string.h>

enum {
    LEAST_UNWRAPPED_SIDE = 512, /* a smaller image is not worth a second chart for the head */
    SMALL_SURFACE_SHARE = 40    /* eyes and the like have under one triangle in so many */
};

#define FARTHEST_UV 1000.0f

/* How much of an atlas each kind of chart deserves. */
static const float head_weight = 6.0f, see_through_weight = 2.5f, cloth_weight = 2.0f, small_weight = 0.5f;

bool kkh_remap_start(kkh_arena *scratch, kkh_remap *remap, size_t index_count)
{
    remap->first_copy = KKH_NEW_RAW(scratch, uint32_t, remap->source->vertex_count);
    remap->copies =
        KKH_NEW_RAW(scratch, kkh_vertex_copy,
                    remap->charts || index_count < remap->source->vertex_count ? index_count
                                                                               : remap->source->vertex_count);
    if (!remap->first_copy || !remap->copies)
        return false;
    memset(remap->first_copy, 0xFF, remap->source->vertex_count * sizeof *remap->first_copy);
    return true;
}

static float tame(float uv)
{
    return kkh_clamp(uv, -FARTHEST_UV, FARTHEST_UV);
}

static uint32_t add_copy(kkh_remap *remap, size_t vertex, kkh_vertex_copy copy)
{
    copy.next = remap->first_copy[vertex];
    remap->copies[remap->copy_count] = copy;
    remap->first_copy[vertex] = remap->copy_count;
    for (size_t axis = 0; copy.chart != KKH_NONE && axis < 2; axis++) {
        kkh_atlas_chart *chart = &remap->charts[copy.chart];
        const float uv = tame(remap->source->uvs[2 * vertex + axis]) - (float)copy.repeat[axis];
        chart->low[axis] = kkh_min(chart->low[axis], uv);
        chart->high[axis] = kkh_max(chart->high[axis], uv);
    }
    return remap->copy_count++;
}

static inline uint32_t find_copy(kkh_remap *remap, size_t vertex, kkh_vertex_copy wanted)
{
    for (uint32_t at = remap->first_copy[vertex]; at != KKH_NONE; at = remap->copies[at].next)
        if (remap->copies[at].chart == wanted.chart &&
            memcmp(remap->copies[at].repeat, wanted.repeat, sizeof wanted.repeat) == 0)
            return at;
    return add_copy(remap, vertex, wanted);
}

/* The repeat of the image that holds the middle of a triangle. Moving each triangle into the first keeps the
 * window small, however often the image repeats over a garment. */
static inline int16_t repeat_of(const float *uvs, const uint32_t *corners)
{
    const float a = uvs[2 * (size_t)corners[0]], b = uvs[2 * (size_t)corners[1]],
                c = uvs[2 * (size_t)corners[2]];
    const float middle = 0.5f * (kkh_min(kkh_min(a, b), c) + kkh_max(kkh_max(a, b), c));
    return (int16_t)((int32_t)(tame(middle) + FARTHEST_UV) - (int32_t)FARTHEST_UV);
}

static uint32_t start_chart(kkh_remap *remap, const kkh_material *material, float weight)
{
    remap->charts[remap->chart_count] = (kkh_atlas_chart){
        .material = material, .weight = weight, .low = {INFINITY, INFINITY}, .high = {-INFINITY, -INFINITY}};
    return remap->chart_count++;
}

static void add_merged(kkh_remap *remap, const kkh_surface *surface)
{
    const kkh_body *source = remap->source;
    const kkh_material *material = surface->material;
    const bool is_opaque = material->alpha_mode == KKH_ALPHA_OPAQUE;
    const bool splits = is_opaque && kkh_image_extent(material->colour_image).width >= LEAST_UNWRAPPED_SIDE;
    const bool is_small = surface->index_count < source->index_count / SMALL_SURFACE_SHARE;
    const float weights[2] = {is_small    ? small_weight
                              : is_opaque ? cloth_weight
                                          : see_through_weight,
                              is_small ? small_weight : head_weight};
    uint32_t charts[2] = {KKH_NONE, KKH_NONE};
    uint32_t *to = remap->indices + remap->index_count;
    const uint32_t *corners = source->indices + surface->first_index;
    for (const uint32_t *end = corners + surface->index_count; corners < end; corners += 3, to += 3) {
        const bool on_head = splits && remap->on_head[source->joints[4 * (size_t)corners[0]]];
        if (charts[on_head] == KKH_NONE)
            charts[on_head] = start_chart(remap, material, weights[on_head]);
        const kkh_vertex_copy copy = {
            0, charts[on_head], {repeat_of(source->uvs, corners), repeat_of(source->uvs + 1, corners)}};
        for (size_t corner = 0; corner < 3; corner++)
            to[corner] = find_copy(remap, corners[corner], copy);
    }
}

void kkh_remap_add(kkh_remap *remap, const kkh_surface *surface, bool is_merged)
{
    const uint32_t *from = remap->source->indices + surface->first_index;
    uint32_t *to = remap->indices + remap->index_count;
    if (is_merged)
        add_merged(remap, surface);
    for (size_t at = 0, count = is_merged ? 0 : surface->index_count; at < count; at++)
        to[at] = find_copy(remap, from[at], (kkh_vertex_copy){.chart = KKH_NONE});
    remap->index_count += surface->index_count;
}

void kkh_remap_finish(kkh_remap *remap, uint32_t *source_of, uint32_t *copy_of)
{
    uint32_t *first_copy = remap->first_copy;
    kkh_vertex_copy *copies = remap->copies;
    uint32_t count = 0;
    for (uint32_t vertex = 0, end = remap->source->vertex_count; vertex < end; vertex++) {
        uint32_t at = first_copy[vertex];
        if (at == KKH_NONE)
            continue;
        first_copy[vertex] = count;
        while (at != KKH_NONE) {
            const uint32_t next = copies[at].next;
            source_of[count] = vertex;
            copy_of[count] = at;
            copies[at].next = count++; /* now its number */
            at = next;
        }
    }
    uint32_t *indices = remap->indices;
    for (size_t at = 0, end = remap->index_count; at < end; at++)
        indices[at] = copies[indices[at]].next;
}

void kkh_remap_uvs(const kkh_remap *remap, const uint32_t *source_of, const uint32_t *copy_of, float *uvs)
{
    for (size_t vertex = 0; vertex < remap->copy_count; vertex++) {
        const kkh_vertex_copy copy = remap->copies[copy_of[vertex]];
        const float *from = remap->source->uvs + 2 * (size_t)source_of[vertex];
        const kkh_atlas_chart *chart = copy.chart != KKH_NONE ? &remap->charts[copy.chart] : NULL;
        for (size_t axis = 0; axis < 2; axis++)
            uvs[2 * vertex + axis] =
                chart
                    ? (tame(from[axis]) - (float)copy.repeat[axis]) * chart->scale[axis] + chart->offset[axis]
                    : from[axis];
    }
}
