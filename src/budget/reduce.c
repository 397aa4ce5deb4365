/* Making a reduced body: its triangles, draws, UVs, weights, regions and morphs. */
#include "budget/reduced.h"

#include "base/bits.h"
#include "base/error.h"
#include "body/reweigh.h"
#include "budget/decimate.h"
#include "budget/draws.h"
#include "budget/remap.h"
#include "geometry/groups.h"

#include <string.h>

typedef struct reducer {
    kkh_arena *arena;
    kkh_arena scratch;
    const kkh_reduce_request *request;
    kkh_body source; /* with its triangles within the budget */
    kkh_draw_plan plan;
    kkh_remap remap;
    uint32_t *chart_of;       /* for each new vertex */
    uint16_t *joint_of_other; /* for each joint of the runs' other rig, the one that takes its weights */
    kkh_reduced *reduced;
} reducer;

static const char *merged_name(const reducer *work, kkh_alpha_mode mode)
{
    if (work->plan.draw_count == 1)
        return "person";
    return mode == KKH_ALPHA_OPAQUE ? "opaque" : mode == KKH_ALPHA_MASK ? "masked" : "blended";
}

/* Blending is kept only where every member blends: an opaque surface would then need sorting too. */
static kkh_alpha_mode merged_alpha_mode(const reducer *work, const uint32_t *members, uint32_t count)
{
    kkh_alpha_mode mode = KKH_ALPHA_OPAQUE;
    for (uint32_t at = 0; at < count; at++) {
        const kkh_material *material = work->source.surfaces[members[at]].material;
        const kkh_alpha_mode own = kkh_material_under(material, &work->request->budget).alpha_mode;
        mode = at == 0 || own == mode ? own : KKH_ALPHA_MASK;
    }
    return mode;
}

/* From afar a weave is a flat colour, and then takes no room in the atlas and splits no vertices. */
static kkh_status choose_charting(const reducer *work, const kkh_material *material, kkh_charting *charting,
                                  kkh_error *error)
{
    bool is_flat = work->remap.is_distant && material->alpha_mode == KKH_ALPHA_OPAQUE &&
                   !material->emissive_image &&
                   !(material->metallic > 0.0f && material->metallic_roughness_image);
    if (is_flat && material->colour_image)
        KKH_TRY(kkh_is_plain_from_afar(work->request->images, material->colour_image, &is_flat, error));
    *charting = is_flat ? KKH_CHART_FLAT : KKH_CHART_WINDOW;
    return KKH_OK;
}

static kkh_status add_draw(reducer *work, uint32_t index, const uint32_t *members, uint32_t count,
                           kkh_surface *surface, kkh_error *error)
{
    kkh_remap *remap = &work->remap;
    kkh_reduced_draw *draw = &work->reduced->draws[index];
    const uint32_t first_chart = remap->chart_count;
    surface->first_index = remap->index_count;
    for (uint32_t at = 0; at < count; at++) {
        const kkh_surface *member = &work->source.surfaces[members[at]];
        kkh_charting charting = KKH_CHART_NONE;
        if (work->plan.is_merged[index])
            KKH_TRY(choose_charting(work, member->material, &charting, error));
        kkh_remap_add(remap, member, charting);
    }
    surface->index_count = remap->index_count - surface->first_index;
    surface->material = &draw->material;
    const kkh_alpha_mode mode = merged_alpha_mode(work, members, count);
    surface->name = count == 1 ? kkh_arena_string(work->arena, work->source.surfaces[members[0]].name)
                               : merged_name(work, mode);
    if (!work->plan.is_merged[index]) {
        draw->source = work->source.surfaces[members[0]].material;
        return KKH_OK;
    }
    draw->atlas = KKH_NEW(work->arena, kkh_atlas, 1);
    if (!draw->atlas)
        return kkh_fail_memory(error);
    *draw->atlas = (kkh_atlas){.chart_count = remap->chart_count - first_chart,
                               .charts = remap->charts + first_chart,
                               .alpha_mode = mode,
                               .kernel = work->request->kernel};
    return KKH_OK;
}

static kkh_status make_draws(reducer *work, kkh_error *error)
{
    const kkh_body *source = &work->source;
    kkh_body *body = &work->reduced->body;
    kkh_groups members;
    if (!kkh_plan_draws(&work->scratch, source, &work->request->budget, &work->plan) ||
        !kkh_group_by_key(&work->scratch, work->plan.draw_of, source->surface_count, work->plan.draw_count,
                          &members))
        return kkh_fail_memory(error);
    size_t merged = 0;
    for (uint32_t draw = 0; draw < work->plan.draw_count; draw++)
        merged += work->plan.is_merged[draw] ? kkh_group_size(&members, draw) : 0;
    const uint64_t index_count = 3 * kkh_drawn_triangles(source);
    if (index_count >= UINT32_MAX)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "the body's surfaces draw too many triangles");
    if (2 * merged > KKH_MOST_CHARTS)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "the body has too many surfaces for an atlas");
    kkh_surface *surfaces = KKH_NEW(work->arena, kkh_surface, work->plan.draw_count);
    work->reduced->draws = KKH_NEW(work->arena, kkh_reduced_draw, work->plan.draw_count);
    work->remap = (kkh_remap){.source = source,
                              .runs = work->reduced->runs,
                              .run_count = work->reduced->run_count,
                              .joint_of_other = work->request->runs.joint_of_other,
                              .kernel = work->request->kernel,
                              .on_head = work->request->on_head,
                              .is_distant = work->plan.atlas_bytes <= KKH_DISTANT_ATLAS_BYTES};
    work->remap.indices = KKH_NEW_RAW(work->arena, uint32_t, (size_t)index_count);
    work->remap.charts = merged > 0 ? KKH_NEW_RAW(work->arena, kkh_atlas_chart, 2 * merged) : NULL;
    if (work->arena->failed || !kkh_remap_start(&work->scratch, &work->remap, (size_t)index_count))
        return kkh_fail_memory(error);
    for (uint32_t draw = 0; draw < work->plan.draw_count; draw++)
        KKH_TRY(add_draw(work, draw, members.items + members.starts[draw], kkh_group_size(&members, draw),
                         &surfaces[draw], error));
    const kkh_underlays *underlays = &work->request->underlays;
    for (uint32_t at = 0; at < underlays->count; at++)
        for (uint32_t chart = 0; chart < work->remap.chart_count; chart++)
            if (work->remap.charts[chart].material == underlays->items[at].material)
                work->remap.charts[chart].ground = underlays->items[at].colour;
    work->reduced->charts = work->remap.charts;
    body->surfaces = surfaces;
    body->surface_count = work->plan.draw_count;
    body->indices = work->remap.indices;
    body->index_count = work->remap.index_count;
    return KKH_OK;
}

/* For some of the new vertices, which all come from this run. */
static void gather_weights(const reducer *work, const kkh_vertex_run *run, kkh_range range, uint16_t *joints,
                           float *weights)
{
    const kkh_joint_subset *subset = work->request->joints;
    const uint32_t *source_of = work->reduced->source_of + range.first;
    joints += 4 * (size_t)range.first;
    weights += 4 * (size_t)range.first;
    if (!subset->is_whole || run->is_on_other_rig) {
        KKH_PICK_WIDE(kkh_reweigh, work->request->kernel)
            ->run(&(kkh_reweigh_job){run->is_on_other_rig ? work->joint_of_other : subset->joint_of,
                                     source_of, run->joints, run->weights, range.count, joints, weights,
                                     run->first});
        return;
    }
    for (size_t vertex = 0; vertex < range.count; vertex++) {
        const size_t from = 4 * (size_t)(source_of[vertex] - run->first);
        memcpy(joints + 4 * vertex, run->joints + from, 4 * sizeof *joints);
        memcpy(weights + 4 * vertex, run->weights + from, 4 * sizeof *weights);
    }
}

static void gather_pack_vertices(const kkh_vertex_run *run, kkh_range range, const uint32_t *source_of,
                                 uint32_t *pack_vertex)
{
    if (!run->source_vertex)
        memset(pack_vertex + range.first, 0xFF, range.count * sizeof *pack_vertex);
    for (size_t vertex = range.first; run->source_vertex && vertex < range.first + range.count; vertex++)
        pack_vertex[vertex] = run->source_vertex[source_of[vertex] - run->first];
}

static bool make_vertices(reducer *work)
{
    kkh_arena *arena = work->arena;
    kkh_reduced *reduced = work->reduced;
    kkh_body *body = &reduced->body;
    const kkh_body *source = &work->source;
    const size_t count = body->vertex_count = kkh_remap_split(&work->remap);
    work->chart_of = KKH_NEW_RAW(&work->scratch, uint32_t, count);
    uint32_t *source_of = KKH_NEW_RAW(arena, uint32_t, count);
    uint32_t *pack_vertex = source->source_vertex ? KKH_NEW_RAW(arena, uint32_t, count) : NULL;
    float *uvs = KKH_NEW_RAW(arena, float, 2 * count);
    uint16_t *joints = KKH_NEW_RAW(arena, uint16_t, 4 * count);
    float *weights = KKH_NEW_RAW(arena, float, 4 * count);
    body->positions = reduced->positions = KKH_NEW_RAW(arena, float, 3 * count + 1);
    body->normals = reduced->normals = KKH_NEW_RAW(arena, float, 3 * count);
    body->tangents = reduced->tangents = source->tangents ? KKH_NEW_RAW(arena, float, 4 * count) : NULL;
    body->colours = reduced->colours = source->colours ? KKH_NEW_RAW(arena, uint8_t, 4 * count) : NULL;
    reduced->solid = work->remap.charts ? KKH_NEW(arena, uint64_t, kkh_words_for(count)) : NULL;
    if (arena->failed || !work->chart_of)
        return false;
    kkh_remap_finish(&work->remap, source_of, work->chart_of, uvs);
    reduced->source_of = source_of;
    reduced->positions[3 * count] = 0.0f;
    kkh_range range = {0, 0};
    for (const kkh_vertex_run *run = reduced->runs; run < reduced->runs + reduced->run_count; run++) {
        range.first += range.count;
        range.count = kkh_run_end(run, source_of, count) - range.first;
        gather_weights(work, run, range, joints, weights);
        if (pack_vertex)
            gather_pack_vertices(run, range, source_of, pack_vertex);
    }
    while (work->request->has_coarse_skin && pack_vertex && reduced->coarse_count < count &&
           pack_vertex[reduced->coarse_count] != KKH_NONE)
        reduced->coarse_count++;
    body->uvs = uvs;
    body->joints = joints;
    body->weights = weights;
    body->source_vertex = pack_vertex;
    if (reduced->coarse_count > 0)
        reduced->area_sums = KKH_NEW_RAW(arena, float, 4 * ((size_t)reduced->coarse_count + 1));
    return !arena->failed;
}

/* A lean, distant person should hold a quarter of a megabyte in all, so a large mesh gets half the atlas, and
 * a huge one a quarter. */
static uint32_t atlas_bytes_for(const reducer *work)
{
    enum {
        LARGE_MESH_BYTES = 178000,
        HUGE_MESH_BYTES = 195000,
        VERTEX_BYTES = 64
    };
    const kkh_body *body = &work->reduced->body;
    const uint64_t mesh_bytes =
        (uint64_t)body->vertex_count * VERTEX_BYTES + body->index_count * sizeof(uint32_t);
    const bool is_tight = work->remap.is_distant && (work->request->budget.flags & KKH_BUDGET_LEAN) &&
                          work->plan.atlas_bytes >= 2 * KKH_LEAST_ATLAS_BYTES;
    const int halvings = is_tight ? (mesh_bytes > LARGE_MESH_BYTES) + (mesh_bytes > HUGE_MESH_BYTES) : 0;
    return work->plan.atlas_bytes >> halvings;
}

static kkh_status lay_out_atlases(const reducer *work, kkh_error *error)
{
    const kkh_reduced *reduced = work->reduced;
    for (kkh_reduced_draw *draw = reduced->draws; draw < reduced->draws + reduced->body.surface_count;
         draw++) {
        if (!draw->atlas)
            continue;
        KKH_TRY(
            kkh_atlas_lay_out(work->arena, draw->atlas, atlas_bytes_for(work), work->request->images, error));
        draw->material = draw->atlas->material;
    }
    float *uvs = (float *)reduced->body.uvs; /* make_vertices made them */
    const uint32_t *chart_of = work->chart_of;
    for (size_t first = 0, end, count = reduced->body.vertex_count; first < count; first = end) {
        end = kkh_chart_end(chart_of, first, count);
        if (chart_of[first] == KKH_NONE)
            continue;
        const kkh_atlas_chart *chart = &work->remap.charts[chart_of[first]];
        const float scale[2] = {chart->scale[0], chart->scale[1]},
                    offset[2] = {chart->offset[0], chart->offset[1]};
        for (size_t vertex = first; vertex < end; vertex++)
            for (size_t axis = 0; axis < 2; axis++)
                uvs[2 * vertex + axis] = uvs[2 * vertex + axis] * scale[axis] + offset[axis];
        if (chart->material->alpha_mode == KKH_ALPHA_OPAQUE)
            kkh_bits_set_run(reduced->solid, first, end);
    }
    return KKH_OK;
}

/* What is left of a sparse list of the source's vertices. `entries` says where in the list each came from. */
typedef struct sublist {
    uint32_t count;
    uint32_t *vertices;
    uint32_t *entries;
} sublist;

static void select_entries(const reducer *work, const uint32_t *vertices, uint32_t count, sublist *kept)
{
    const uint32_t *source_of = work->reduced->source_of;
    const uint32_t total = work->reduced->body.vertex_count;
    kept->count = 0;
    for (uint32_t entry = 0; entry < count; entry++) {
        /* A game's own list may be out of order or out of range, and must not overrun ours. */
        if (vertices[entry] >= work->source.vertex_count ||
            (entry > 0 && vertices[entry] <= vertices[entry - 1]))
            continue;
        for (uint32_t vertex = kkh_remap_first(&work->remap, vertices[entry]);
             vertex < total && source_of[vertex] == vertices[entry] && kept->count < total; vertex++) {
            kept->vertices[kept->count] = vertex;
            kept->entries[kept->count++] = entry;
        }
    }
}

static const float *gather_entries(kkh_arena *arena, const sublist *kept, const float *values, size_t width)
{
    float *gathered = values ? KKH_NEW_RAW(arena, float, width * kept->count) : NULL;
    for (size_t at = 0; gathered && at < kept->count; at++)
        for (size_t part = 0; part < width; part++)
            gathered[width * at + part] = values[width * kept->entries[at] + part];
    return gathered;
}

static bool make_regions_and_morphs(reducer *work)
{
    kkh_arena *arena = work->arena;
    const kkh_body *source = &work->source;
    kkh_body *body = &work->reduced->body;
    sublist kept = {.vertices = KKH_NEW_RAW(&work->scratch, uint32_t, body->vertex_count)};
    kept.entries = KKH_NEW_RAW(&work->scratch, uint32_t, body->vertex_count);
    kkh_region *regions = source->region_count ? KKH_NEW(arena, kkh_region, source->region_count) : NULL;
    kkh_morph *morphs = source->morph_count ? KKH_NEW(arena, kkh_morph, source->morph_count) : NULL;
    if (work->scratch.failed)
        return false;
    for (uint32_t at = 0; regions && at < source->region_count; at++) {
        const kkh_region *from = &source->regions[at];
        select_entries(work, from->vertices, from->count, &kept);
        regions[at] = (kkh_region){.name = kkh_arena_string(arena, from->name), .count = kept.count};
        regions[at].vertices = kkh_arena_copy(arena, kept.vertices, kept.count, sizeof *kept.vertices);
        regions[at].values = gather_entries(arena, &kept, from->values, 1);
    }
    for (uint32_t at = 0; morphs && at < source->morph_count; at++) {
        const kkh_morph *from = &source->morphs[at];
        select_entries(work, from->vertices, from->count, &kept);
        morphs[at] = (kkh_morph){.name = kkh_arena_string(arena, from->name), .count = kept.count};
        morphs[at].vertices = kkh_arena_copy(arena, kept.vertices, kept.count, sizeof *kept.vertices);
        morphs[at].position_offsets = gather_entries(arena, &kept, from->position_offsets, 3);
        morphs[at].normal_offsets = gather_entries(arena, &kept, from->normal_offsets, 3);
    }
    body->regions = regions;
    body->morphs = morphs;
    return !arena->failed;
}

static bool take_runs(reducer *work)
{
    const kkh_reduce_request *request = work->request;
    const kkh_vertex_runs *given = &request->runs;
    const kkh_body *source = &work->source;
    KKH_ASSERT(given->count == 0 || !work->reduced->is_decimated);
    const kkh_vertex_run whole = {.count = source->vertex_count,
                                  .positions = source->positions,
                                  .normals = source->normals,
                                  .uvs = source->uvs,
                                  .joints = source->joints,
                                  .weights = source->weights,
                                  .source_vertex = source->source_vertex};
    work->reduced->run_count = given->count > 0 ? given->count : 1;
    work->reduced->runs = kkh_arena_copy(work->arena, given->count > 0 ? given->items : &whole,
                                         work->reduced->run_count, sizeof whole);
    work->joint_of_other = KKH_NEW_RAW(&work->scratch, uint16_t, given->other_joint_count);
    for (size_t joint = 0; work->joint_of_other && joint < given->other_joint_count; joint++)
        work->joint_of_other[joint] = request->joints->joint_of[given->joint_of_other[joint]];
    return work->reduced->runs && work->joint_of_other;
}

static kkh_status reduce(reducer *work, kkh_error *error)
{
    const kkh_reduce_request *request = work->request;
    work->reduced->is_decimated = kkh_drawn_triangles(&work->source) > request->budget.triangles;
    if (work->reduced->is_decimated)
        KKH_TRY(
            kkh_decimate(&work->scratch, &work->source, request->on_head, request->budget.triangles, error));
    if (!take_runs(work))
        return kkh_fail_memory(error);
    KKH_TRY(make_draws(work, error));
    if (!make_vertices(work) || !make_regions_and_morphs(work))
        return kkh_fail_memory(error);
    return lay_out_atlases(work, error);
}

kkh_status kkh_reduce(kkh_arena *arena, const kkh_reduce_request *request, kkh_reduced *reduced,
                      kkh_error *error)
{
    *reduced = (kkh_reduced){.body = *request->source,
                             .budget = request->budget,
                             .sunken = request->sunken,
                             .kernel = request->kernel,
                             .materials_key = kkh_materials_key(request->source)};
    reduced->body.rig = &request->joints->rig;
    reducer work = {.arena = arena,
                    .scratch = kkh_arena_pooled(&arena->allocator),
                    .request = request,
                    .source = *request->source,
                    .reduced = reduced};
    const kkh_status status = reduce(&work, error);
    kkh_arena_release(&work.scratch);
    return status;
}
