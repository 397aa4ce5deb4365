/* Carrying a source's vertices, colours and materials through to its reduced body. */
#include "budget/reduced.h"

#include "base/bits.h"
#include "body/bounds.h"
#include "budget/draws.h"
#include "budget/kernels.h"
#include "image/image.h"

#include <string.h>

uint64_t kkh_materials_key(const kkh_body *source)
{
    uint64_t key = 0;
    for (uint32_t at = 0; at < source->surface_count; at++) {
        const kkh_material *material = source->surfaces[at].material;
        uint64_t words[KKH_MAPS + 3] = {(uint64_t)material->alpha_mode, material->double_sided,
                                        kkh_material_glows(material)};
        for (size_t map = 0; map < KKH_MAPS; map++)
            words[3 + map] = kkh_material_map(material, map) ? kkh_material_map(material, map)->id : 0;
        key = kkh_content_id(key, words, sizeof words);
    }
    return key;
}

bool kkh_reduced_can_follow(const kkh_reduced *reduced, const kkh_body *source, const kkh_changes *changes)
{
    const bool plans_draws = reduced->budget.draws < UINT32_MAX || reduced->budget.texture_bytes < UINT32_MAX;
    if (reduced->is_decimated && changes->range_count > 0)
        return false;
    return !plans_draws || !(changes->materials_changed || changes->images_changed) ||
           kkh_materials_key(source) == reduced->materials_key;
}

static uint32_t first_from(const kkh_reduced *reduced, uint32_t source_vertex)
{
    return kkh_count_before(reduced->source_of, reduced->body.vertex_count, source_vertex);
}

kkh_range kkh_reduced_range(const kkh_reduced *reduced, kkh_range source)
{
    const uint32_t first = first_from(reduced, source.first);
    return (kkh_range){first, first_from(reduced, source.first + source.count) - first};
}

/* Four floats go at a time, and the next vertex overwrites the fourth. */
static void gather_run(const kkh_reduced *reduced, const kkh_vertex_run *run, size_t first, size_t end)
{
    const uint32_t *source_of = reduced->source_of;
    const float *from[2] = {run->positions, run->normals};
    float *positions = reduced->positions, *normals = reduced->normals;
    const float lift[4] = {0.0f, reduced->lift, 0.0f, 0.0f};
    const size_t start = run->first;
    for (size_t vertex = first; vertex + 1 < end; vertex++) {
        const size_t at = 3 * (source_of[vertex] - start);
        float position[4];
        memcpy(position, from[0] + at, sizeof position);
        for (size_t axis = 0; axis < 4; axis++)
            position[axis] += lift[axis];
        memcpy(positions + 3 * vertex, position, sizeof position);
        memcpy(normals + 3 * vertex, from[1] + at, 4 * sizeof(float));
    }
    const size_t last = source_of[end - 1] - start;
    kkh_v3_put(positions, end - 1, kkh_v3_add(kkh_v3_at(from[0], last), kkh_v3_at(lift, 0)));
    kkh_v3_put(normals, end - 1, kkh_v3_at(from[1], last));
}

static void gather_shape(const kkh_reduced *reduced, const kkh_body *source, kkh_range range)
{
    const uint32_t *source_of = reduced->source_of;
    const size_t end = (size_t)range.first + range.count;
    const kkh_vertex_run *run = reduced->runs;
    for (size_t first = range.first; first < end; run++) {
        const size_t count = kkh_run_end(run, source_of + first, end - first);
        if (count > 0)
            gather_run(reduced, run, first, first + count);
        first += count;
    }
    for (size_t vertex = range.first; reduced->sunken.ids && vertex < end; vertex++) {
        const uint32_t id = reduced->body.source_vertex[vertex];
        if (id != KKH_NONE && kkh_bit_test(reduced->sunken.ids, id))
            kkh_v3_put(reduced->positions, vertex,
                       kkh_v3_add_scaled(kkh_v3_at(reduced->positions, vertex),
                                         kkh_v3_at(reduced->normals, vertex), -reduced->sunken.depth));
    }
    for (size_t vertex = range.first; reduced->tangents && vertex < end; vertex++)
        memcpy(reduced->tangents + 4 * vertex, source->tangents + 4 * (size_t)source_of[vertex],
               4 * sizeof(float));
}

/* Four floats for each vertex of coarse skin. The corners that are not of it share one more sum. */
static const float *sum_areas(const kkh_reduced *reduced)
{
    enum {
        BATCH = 64
    };
    const size_t count = reduced->coarse_count;
    float *sums = memset(reduced->area_sums, 0, 4 * (count + 1) * sizeof *sums);
    const uint32_t *next = reduced->body.indices, *end = next + reduced->body.index_count;
    while (next < end) {
        uint32_t corners[4 * (BATCH + 4)];
        float areas[4 * BATCH];
        size_t listed = 0;
        for (; next < end && listed < BATCH; next += 3)
            if (next[0] < count)
                memcpy(corners + 4 * listed++, next, 3 * sizeof *next);
        memset(corners + 4 * listed, 0, 16 * sizeof *corners);
        KKH_PICK_WIDE(kkh_budget_loops, reduced->kernel)->areas(reduced->positions, corners, listed, areas);
        for (size_t at = 0; at < 4 * listed; at += 4) {
            for (size_t corner = at; corner < at + 3; corner++) {
                float *to = sums + 4 * (corners[corner] < count ? corners[corner] : count);
                float sum[4];
                for (size_t axis = 0; axis < 4; axis++)
                    sum[axis] = to[axis] + areas[at + axis];
                memcpy(to, sum, sizeof sum);
            }
        }
    }
    return sums;
}

/* A coarse level keeps vertices in creases, such as under an eyelid. Their own normals would shade the long
 * triangles around them as if those lay in the crease too. The twins on a seam are neighbours in the arrays.
 */
static void smooth_coarse_skin(const kkh_reduced *reduced)
{
    const kkh_body *body = &reduced->body;
    const size_t count = reduced->coarse_count;
    float *normals = reduced->normals;
    const float *sums = sum_areas(reduced);
    const uint32_t *ids = body->source_vertex;
    for (size_t first = 0, end; first < count;) {
        kkh_vec3 sum = kkh_v3_at(sums + 4 * first, 0);
        for (end = first + 1; end < count && ids[end] == ids[first]; end++)
            sum = kkh_v3_add(sum, kkh_v3_at(sums + 4 * end, 0));
        for (sum = kkh_v3_unit(sum); first < end; first++)
            kkh_v3_put(normals, first, sum);
    }
    for (size_t vertex = 0; reduced->tangents && vertex < count; vertex++) {
        const kkh_vec3 normal = kkh_v3_at(normals, vertex);
        float *tangent = reduced->tangents + 4 * vertex;
        kkh_v3_put(
            tangent, 0,
            kkh_v3_unit_or(kkh_v3_reject(kkh_v3_at(tangent, 0), normal), kkh_v3_perpendicular(normal)));
    }
}

/* Normals reach across coarse triangles, so if any of that skin moves, all of it is redone. */
static void widen_to_coarse_skin(const kkh_reduced *reduced, kkh_changes *changes)
{
    const uint32_t end = reduced->coarse_count > 0 ? reduced->source_of[reduced->coarse_count - 1] + 1 : 0;
    uint32_t joined = 0;
    while (joined < changes->range_count && changes->ranges[joined].first < end)
        joined++;
    if (joined == 0)
        return;
    const kkh_range last = changes->ranges[joined - 1];
    changes->ranges[0] = (kkh_range){0, last.first + last.count > end ? last.first + last.count : end};
    memmove(changes->ranges + 1, changes->ranges + joined, (changes->range_count - joined) * sizeof last);
    changes->range_count -= joined - 1;
}

static void follow_shape(kkh_reduced *reduced, const kkh_body *source, float lift, kkh_changes *changes)
{
    kkh_body *body = &reduced->body;
    if (changes->rebuilt || lift != reduced->lift) {
        changes->range_count = 1;
        changes->ranges[0] = (kkh_range){0, source->vertex_count};
    }
    reduced->lift = lift;
    widen_to_coarse_skin(reduced, changes);
    uint32_t kept = 0;
    for (uint32_t at = 0; at < changes->range_count; at++) {
        const kkh_range range = changes->ranges[kept] = kkh_reduced_range(reduced, changes->ranges[at]);
        gather_shape(reduced, source, range);
        kept += range.count > 0;
    }
    changes->range_count = kept;
    memcpy(body->root, source->root, sizeof body->root);
    if (kept == 0)
        return;
    if (changes->ranges[0].first < reduced->coarse_count)
        smooth_coarse_skin(reduced);
    const kkh_box box = kkh_box_around(reduced->kernel, body->positions, body->vertex_count);
    kkh_v3_put(body->bounds_min, 0, box.low);
    kkh_v3_put(body->bounds_max, 0, box.high);
}

static void gather_colours(const kkh_reduced *reduced, const kkh_body *source)
{
    uint8_t *colours = reduced->colours;
    const uint8_t *from = source->colours;
    const uint32_t *source_of = reduced->source_of;
    const uint32_t count = reduced->body.vertex_count;
    for (size_t vertex = 0; vertex < count; vertex++)
        memcpy(colours + 4 * vertex, from + 4 * (size_t)source_of[vertex], 4);
    for (uint32_t first = 0;
         reduced->solid && (first = kkh_bit_next(reduced->solid, first, count)) < count;) {
        const size_t end = kkh_bit_next_clear(reduced->solid, first, count);
        for (size_t vertex = first; vertex < end; vertex++) {
            uint32_t colour;
            memcpy(&colour, colours + 4 * vertex, sizeof colour);
            memcpy(colours + 4 * vertex, &(uint32_t){colour | 0xFF000000u}, sizeof colour);
        }
        first = (uint32_t)end;
    }
}

void kkh_reduced_update(kkh_reduced *reduced, const kkh_body *source, float lift, kkh_changes *changes)
{
    follow_shape(reduced, source, lift, changes);
    if (reduced->colours && (changes->rebuilt || changes->colours_changed))
        gather_colours(reduced, source);
    if (!changes->rebuilt && !changes->materials_changed && !changes->images_changed)
        return;
    for (kkh_reduced_draw *draw = reduced->draws; draw < reduced->draws + reduced->body.surface_count;
         draw++) {
        if (draw->atlas)
            changes->images_changed |= kkh_atlas_paint(draw->atlas);
        else
            draw->material = kkh_material_under(draw->source, &reduced->budget);
    }
}

void kkh_reduced_detach(kkh_arena *arena, kkh_reduced *reduced)
{
    for (uint32_t draw = 0; draw < reduced->body.surface_count; draw++) {
        kkh_atlas *atlas = reduced->draws[draw].atlas;
        for (; atlas && atlas->chart_count > 0; atlas->chart_count--)
            for (size_t map = 0; map < KKH_MAPS; map++)
                kkh_arena_free(arena, atlas->charts[atlas->chart_count - 1].mips[map].owned);
    }
    kkh_arena_free(arena, reduced->source_of);
    kkh_arena_free(arena, reduced->runs);
    kkh_arena_free(arena, reduced->area_sums);
    kkh_arena_free(arena, reduced->solid);
    kkh_arena_free(arena, reduced->charts);
    kkh_arena_free(arena, reduced->sunken.ids);
    reduced->sunken.ids = NULL;
    reduced->source_of = NULL;
    reduced->runs = NULL;
    reduced->area_sums = NULL;
    reduced->solid = NULL;
    reduced->charts = NULL;
}
