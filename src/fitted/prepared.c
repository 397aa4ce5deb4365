#include "fitted/prepared.h"

#include "geometry/index_table.h"
#include "geometry/simplify.h"
#include "pack/pack.h"
#include "part/layering.h"

#include <stdio.h>

#define FEW_TRIANGLES 4000.0f
#define TALL_BOOT 0.25f /* metres; trousers go into these, and over shoes */

typedef struct request {
    const kkh_wearer *wearer;
    const kkh_loaded_fitted *loaded;
} request;

typedef struct preparer {
    const kkh_wearer *wearer;
    const kkh_fitted *asset;
    kkh_prepared_fitted *made;
    kkh_arena *arena;
    kkh_arena scratch;
    kkh_error *error;
    uint32_t *node_of_vertex;
    uint32_t *indices; /* of the whole asset at full detail */
    kkh_laid_mesh laid;
    /* For each vertex: */
    float *positions, *weights;
    uint16_t *joints;
    uint32_t *anchors;
} preparer;

/* Lower levels give up hard edges, which the simplifier would have to keep as seams. */
static bool merge_vertices(preparer *work)
{
    const kkh_fitted *asset = work->asset;
    uint32_t *merged = KKH_NEW(&work->scratch, uint32_t, asset->vertex_count);
    kkh_index_table table;
    if (!merged || !kkh_index_table_make(&work->scratch, asset->vertex_count, &table))
        return false;
    for (uint32_t index = 0; index < asset->surface_count; index++) {
        const kkh_fitted_surface *surface = &asset->surfaces[index];
        const bool needs_uvs = surface->material.colour_image || surface->material.normal_image ||
                               surface->material.metallic_roughness_image || surface->material.emissive_image;
        for (size_t vertex = surface->first_vertex; vertex < surface->first_vertex + surface->vertex_count;
             vertex++) {
            uint64_t uv = 0;
            uint32_t colour = 0;
            memcpy(&uv, asset->uvs + 2 * vertex, needs_uvs ? sizeof uv : 0);
            memcpy(&colour, asset->colours + 4 * vertex, sizeof colour);
            const uint64_t look = kkh_scramble(kkh_scramble(uv) ^ colour);
            uint32_t *first =
                kkh_index_table_at(&table, look << 24 | asset->point_of_vertex[vertex] << 6 | index);
            merged[vertex] = *first = *first == KKH_NONE ? (uint32_t)vertex : *first;
        }
    }
    for (uint32_t at = 0; at < asset->mesh.corner_count; at++)
        work->indices[at] = merged[work->indices[at]];
    return true;
}

static kkh_status make_nodes(preparer *work)
{
    const kkh_fitted *asset = work->asset;
    const kkh_point_mesh *mesh = &asset->mesh;
    const bool is_smooth = kkh_triangle_share(work->wearer) < 1.0f;
    const uint32_t face_count = mesh->corner_count / 3;
    uint32_t *points = KKH_NEW(work->arena, uint32_t, asset->vertex_count);
    uint32_t *faces = KKH_NEW(&work->scratch, uint32_t, 4 * (size_t)face_count);
    uint32_t *nodes = work->node_of_vertex = KKH_NEW(&work->scratch, uint32_t, asset->vertex_count);
    work->indices = kkh_arena_copy(&work->scratch, asset->indices, mesh->corner_count, sizeof(uint32_t));
    if (!points || work->scratch.failed || (is_smooth && !merge_vertices(work)))
        return kkh_fail_memory(work->error);
    uint32_t count = 0;
    for (; is_smooth && count < mesh->count; count++)
        points[count] = count;
    for (uint32_t vertex = 0; vertex < asset->vertex_count; vertex++) {
        if (is_smooth) {
            nodes[vertex] = asset->point_of_vertex[vertex];
        } else if (asset->shares_normal[vertex] == vertex) {
            points[count] = asset->point_of_vertex[vertex];
            nodes[vertex] = count++;
        } else {
            nodes[vertex] = nodes[asset->shares_normal[vertex]];
        }
    }
    for (size_t at = 0; at < 4 * (size_t)face_count; at++)
        faces[at] = nodes[asset->indices[at / 4 * 3 + (at % 4 < 3 ? at % 4 : 2)]];
    work->made->node_count = count;
    work->made->point_of_node = points;
    const kkh_surfacer_mesh surface = {count, face_count, faces, asset->vertex_count, nodes};
    return kkh_surfacer_build(work->arena, &surface, &work->made->surfacer, work->error);
}

bool kkh_prepared_follow(const kkh_prepared_fitted *prepared, const kkh_wearer *wearer, kkh_fitting *fitting,
                         float *points)
{
    if (!kkh_fitter_run(&prepared->fitter, wearer, fitting))
        return false;
    const kkh_fitted *asset = &prepared->loaded->asset;
    kkh_point_mesh mesh = asset->mesh;
    const float *first = fitting->points,
                *second = first + 4 * (size_t)(asset->binding.row_count - mesh.count);
    for (size_t point = 0; point < mesh.count; point++)
        kkh_v3_put(points, point,
                   kkh_v3_lerp(kkh_v3_at(first + 4 * point, 0), kkh_v3_at(second + 4 * point, 0), 0.5f));
    mesh.positions = points;
    kkh_point_mesh_stiffen(&mesh, &prepared->pieces, asset->mesh.positions, true);
    return true;
}

static kkh_status lay_on_pack(preparer *work)
{
    const kkh_fitted *asset = work->asset;
    kkh_wearer reference = *work->wearer;
    reference.points = reference.reference_points;
    reference.floor = &(float){0.0f}; /* a row's weights sum to 1, so only rounding would depend on it */
    kkh_fitting fitting;
    KKH_TRY(
        kkh_fitter_build(work->arena, &asset->binding, NULL, work->wearer, &work->made->fitter, work->error));
    KKH_TRY(kkh_fitted_weigh(&work->scratch, work->wearer, asset, &work->laid, work->error));
    KKH_TRY(kkh_fitting_start(&work->scratch, &work->made->fitter, &fitting, work->error));
    float *positions = KKH_NEW(&work->scratch, float, 3 * (size_t)asset->mesh.count);
    if (!positions || !kkh_group_by_key(work->arena, asset->mesh.pieces, asset->mesh.count,
                                        asset->mesh.piece_count, &work->made->pieces))
        return kkh_fail_memory(work->error);
    (void)kkh_prepared_follow(work->made, &reference, &fitting, positions);
    work->laid.positions = positions;
    work->laid.cover_count = asset->binding.deleted_count;
    work->laid.covers = asset->binding.deleted;
    return kkh_nearest_skin(work->wearer, positions, asset->mesh.count, work->laid.anchors, work->error);
}

static kkh_status lay_on_body(preparer *work)
{
    const kkh_fitted *asset = work->asset;
    uint32_t *opaque = KKH_NEW(&work->scratch, uint32_t, asset->mesh.corner_count);
    if (!opaque)
        return kkh_fail_memory(work->error);
    uint32_t count = 0;
    for (const kkh_fitted_surface *surface = asset->surfaces;
         surface < asset->surfaces + asset->surface_count; surface++)
        for (uint32_t at = 0; surface->material.alpha_mode == KKH_ALPHA_OPAQUE && at < surface->index_count;
             at++)
            opaque[count++] = asset->mesh.corners[surface->first_index + at];
    KKH_TRY(
        kkh_fitted_lay_on_body(&work->scratch, work->wearer, asset, opaque, count, &work->laid, work->error));
    work->made->fixed_points =
        kkh_arena_copy(work->arena, work->laid.positions, asset->mesh.count, 3 * sizeof(float));
    return work->made->fixed_points ? KKH_OK : kkh_fail_memory(work->error);
}

static bool spread_to_vertices(preparer *work)
{
    const size_t count = work->asset->vertex_count;
    work->positions = KKH_NEW(&work->scratch, float, 3 * count);
    work->joints = KKH_NEW(work->arena, uint16_t, 4 * count);
    work->weights = KKH_NEW(work->arena, float, 4 * count);
    work->anchors = KKH_NEW(work->arena, uint32_t, count);
    if (!work->positions || work->arena->failed)
        return false;
    for (size_t vertex = 0; vertex < count; vertex++) {
        const size_t point = work->asset->point_of_vertex[vertex];
        kkh_v3_put(work->positions, vertex, kkh_v3_at(work->laid.positions, point));
        memcpy(work->joints + 4 * vertex, work->laid.joints + 4 * point, 4 * sizeof(uint16_t));
        memcpy(work->weights + 4 * vertex, work->laid.weights + 4 * point, 4 * sizeof(float));
        work->anchors[vertex] = work->laid.anchors[point];
    }
    return true;
}

/* Exporters mark many a plain cloth as blended, so the texels decide. */
static bool sort_by_opacity(preparer *work, uint32_t index, kkh_part *part)
{
    const kkh_texture_summary *texture = work->made->loaded->textures[index];
    const kkh_image *image = part->material.colour_image;
    const uint8_t *colours = work->asset->colours + 4 * (size_t)work->asset->surfaces[index].first_vertex;
    bool may_be_opaque = part->material.colour[3] == 1.0f && (!image || texture);
    for (size_t vertex = 0; vertex < part->vertex_count; vertex++)
        may_be_opaque = may_be_opaque && colours[4 * vertex + 3] == 255;
    if (part->material.alpha_mode == KKH_ALPHA_OPAQUE || part->role != KKH_PART_CLOTH || !may_be_opaque)
        return true;
    if (!texture || !texture->see_through) {
        part->material.alpha_mode = KKH_ALPHA_OPAQUE;
        return true;
    }
    uint32_t *sorted = KKH_NEW_RAW(work->arena, uint32_t, part->index_count);
    if (!sorted)
        return false;
    part->opaque_index_count =
        kkh_sort_by_opacity(texture, part->uvs, part->indices, part->index_count, sorted).opaque_index_count;
    part->indices = sorted;
    return true;
}

static bool make_part(preparer *work, uint32_t index, kkh_index_list triangles)
{
    const kkh_fitted *asset = work->asset;
    const kkh_fitted_surface *surface = &asset->surfaces[index];
    const size_t first = surface->first_vertex;
    kkh_part *part = &work->made->parts[index];
    uint32_t *indices = KKH_NEW(work->arena, uint32_t, surface->index_count);
    if (!indices)
        return false;
    const kkh_part_role hairy = asset->slot == KKH_FITTED_HAIR ? KKH_PART_HAIR : KKH_PART_FEATURE;
    *part = (kkh_part){.name = work->made->loaded->names[index],
                       .material = surface->material,
                       .vertex_count = surface->vertex_count,
                       .uvs = asset->uvs + 2 * first,
                       .joints = work->joints + 4 * first,
                       .weights = work->weights + 4 * first,
                       .indices = indices,
                       .role = kkh_fitted_slot_is_hairy(asset->slot) ? hairy : KKH_PART_CLOTH,
                       .layer = kkh_fitted_slot_at(asset->slot)->layer,
                       .anchors = work->anchors + first,
                       .takes = kkh_fitted_slot_at(asset->slot)->takes,
                       .replaces = asset->slot == KKH_FITTED_HAIR ? "hair" : NULL};
    /* The skin under clothes is gone, so a cuff would show the sky. */
    part->material.double_sided = part->material.double_sided || part->role == KKH_PART_CLOTH;
    for (uint32_t at = 0; at < triangles.count && part->index_count < surface->index_count; at += 3) {
        bool is_own = true;
        for (uint32_t corner = 0; corner < 3; corner++) {
            indices[part->index_count + corner] = triangles.indices[at + corner] - surface->first_vertex;
            is_own = is_own && indices[part->index_count + corner] < surface->vertex_count;
        }
        part->index_count += is_own ? 3 : 0;
    }
    return sort_by_opacity(work, index, part);
}

/* One part for all the materials, with the opaque triangles first. */
static kkh_part join_parts(const preparer *work)
{
    const kkh_fitted *asset = work->asset;
    const bool is_exact = !work->wearer->pack; /* with no skin map to measure against, the claims stand */
    kkh_part whole = {.material = {.alpha_mode = is_exact ? KKH_ALPHA_OPAQUE : KKH_ALPHA_MASK},
                      .vertex_count = asset->vertex_count,
                      .uvs = asset->uvs,
                      .indices = work->indices,
                      .role = work->made->parts[0].role,
                      .tailored = is_exact,
                      .cover_count = work->laid.cover_count,
                      .covers = work->laid.covers};
    for (int pass = 0; pass < 2; pass++) {
        whole.opaque_index_count = whole.index_count;
        for (uint32_t index = 0; index < asset->surface_count; index++) {
            const kkh_part *part = &work->made->parts[index];
            const uint32_t opaque = kkh_opaque_index_count(part);
            for (uint32_t at = pass ? opaque : 0; at < (pass ? part->index_count : opaque); at++)
                work->indices[whole.index_count++] = part->indices[at] + asset->surfaces[index].first_vertex;
        }
    }
    return whole;
}

/* The part covers what the whole asset does, since a seam between materials is no hem. Its colours are its
 * own.
 */
static kkh_status share_coverage(preparer *work, uint32_t index, const kkh_coverage *whole)
{
    const kkh_fitted_surface *surface = &work->asset->surfaces[index];
    const kkh_texture_summary *texture = work->made->loaded->textures[index];
    kkh_part *part = &work->made->parts[index];
    kkh_part alone = *part;
    alone.role = KKH_PART_FEATURE;
    alone.tailored = !work->wearer->pack;
    alone.material.alpha_mode = alone.tailored ? KKH_ALPHA_OPAQUE : alone.material.alpha_mode;
    const kkh_coverage_request request = {&alone, work->positions + 3 * (size_t)surface->first_vertex,
                                          texture ? &texture->thumbnail : NULL};
    const kkh_coverage *own = NULL;
    KKH_TRY(kkh_coverage_measure(&work->scratch, work->wearer, &request, &own, work->error));
    kkh_coverage *shared = kkh_arena_copy(work->arena, whole, 1, sizeof *whole);
    uint32_t *hits = KKH_NEW(&work->scratch, uint32_t, whole->hit_count);
    if (!shared || !hits)
        return kkh_fail_memory(work->error);
    for (uint32_t at = 0; at < whole->hit_count; at++) {
        const uint32_t vertex = whole->hits[at] - surface->first_vertex;
        hits[at] = vertex < surface->vertex_count ? vertex : KKH_NONE;
    }
    shared->hits = kkh_arena_copy(work->arena, hits, shared->hit_count, sizeof *hits);
    /* The rule for minors lets a few swatches of a part pass. Each counts once for every material here, so
     * that an asset gets no more by being cut into many. */
    shared->swatch_count = own->swatch_count * work->asset->surface_count;
    kkh_swatch *swatches = KKH_NEW(work->arena, kkh_swatch, shared->swatch_count);
    kkh_vec3 *blurred = own->blurred ? KKH_NEW(work->arena, kkh_vec3, shared->swatch_count) : NULL;
    for (uint32_t at = 0; swatches && at < shared->swatch_count; at++) {
        swatches[at] = own->swatches[at / work->asset->surface_count];
        if (blurred)
            blurred[at] = own->blurred[at / work->asset->surface_count];
    }
    shared->blurred = blurred;
    shared->swatches = swatches;
    shared->has_unknown_colour = own->has_unknown_colour;
    part->coverage = shared;
    part->stands = work->wearer->pack &&
                   (work->asset->slot == KKH_GARMENT_SHOES || (whole->zones & KKH_ZONE_BIT(KKH_ZONE_SOLES)));
    if (part->stands && work->asset->slot != KKH_GARMENT_SOCKS)
        part->takes |= KKH_PLACE_SHOES;
    return work->arena->failed ? kkh_fail_memory(work->error) : KKH_OK;
}

/* A mesh that has few triangles to start with keeps more of them, or it would sink into the body. */
static uint32_t triangles_to_keep(uint32_t count, float share)
{
    const float all = (float)count;
    return (uint32_t)kkh_min(share * kkh_max(all, sqrtf(all * FEW_TRIANGLES)), 0.8f * all);
}

static kkh_status make_parts(preparer *work)
{
    const kkh_fitted *asset = work->asset;
    kkh_index_list triangles = {asset->mesh.corner_count, work->indices};
    const kkh_simplify_mesh mesh = {.vertex_count = asset->vertex_count,
                                    .positions = work->positions,
                                    .joints = work->joints,
                                    .weights = work->weights,
                                    .index_count = triangles.count,
                                    .indices = triangles.indices};
    const uint32_t count = triangles.count / 3;
    if (kkh_triangle_share(work->wearer) < 1.0f)
        KKH_TRY(kkh_simplify(&work->scratch, &mesh,
                             triangles_to_keep(count, kkh_triangle_share(work->wearer)), &triangles,
                             work->error));
    const bool is_tall_boot = asset->slot == KKH_GARMENT_SHOES &&
                              kkh_box_of(asset->mesh.positions, NULL, asset->mesh.count).high.y > TALL_BOOT;
    for (uint32_t index = 0; index < asset->surface_count; index++) {
        if (!make_part(work, index, triangles))
            return kkh_fail_memory(work->error);
        if (is_tall_boot)
            work->made->parts[index].layer = KKH_LAYER_TROUSERS + 1;
    }
    const kkh_part whole = join_parts(work);
    const kkh_coverage *coverage = NULL;
    KKH_TRY(kkh_coverage_measure(work->arena, work->wearer,
                                 &(kkh_coverage_request){&whole, work->positions, NULL}, &coverage,
                                 work->error));
    for (uint32_t index = 0; index < asset->surface_count; index++)
        KKH_TRY(share_coverage(work, index, coverage));
    return KKH_OK;
}

static kkh_status prepare(preparer *work)
{
    KKH_TRY(make_nodes(work));
    KKH_TRY(work->wearer->pack ? lay_on_pack(work) : lay_on_body(work));
    return spread_to_vertices(work) ? make_parts(work) : kkh_fail_memory(work->error);
}

static kkh_status build(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const request *wanted = context;
    preparer work = {.wearer = wanted->wearer,
                     .asset = &wanted->loaded->asset,
                     .made = KKH_NEW(arena, kkh_prepared_fitted, 1),
                     .arena = arena,
                     .scratch = kkh_arena_make(&arena->allocator),
                     .error = error};
    if (!work.made)
        return kkh_fail_memory(error);
    work.made->loaded = wanted->loaded;
    const kkh_status status = prepare(&work);
    kkh_arena_release(&work.scratch);
    *item = work.made;
    return status;
}

kkh_status kkh_fitted_prepare(const kkh_wearer *wearer, const kkh_loaded_fitted *loaded,
                              const kkh_prepared_fitted **prepared, kkh_error *error)
{
    const request wanted = {wearer, loaded};
    const kkh_pack *pack = wearer->pack;
    const void *item = NULL;
    char key[112];
    (void)snprintf(key, sizeof key, "%p %c %s", (const void *)loaded, kkh_detail_digit(wearer),
                   pack ? pack->info.id : "");
    kkh_status status = KKH_OK;
    if (pack && pack->info.vertex_count != loaded->asset.pack_vertex_count)
        status = kkh_fail(error, KKH_ERROR_MISMATCH, "it was fitted to a pack with another mesh");
    else
        status = kkh_cache_get(pack ? wearer->options->assets->cache : wearer->cache, build, key, &wanted,
                               &item, error);
    if (status != KKH_OK)
        kkh_error_locate(error, "%s", loaded->entry->file->path);
    *prepared = item;
    return status;
}
