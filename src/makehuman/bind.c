#include "makehuman/bind.h"

#include "body/rig.h"
#include "part/skin_map.h"
#include "shape/rings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct request {
    const kkh_wearer *wearer;
    const kkh_loaded_asset *loaded;
} request;

typedef struct binder {
    const kkh_wearer *wearer;
    const kkh_asset_base *base;
    const kkh_loaded_asset *loaded;
    kkh_arena *arena;
    kkh_arena scratch;
    kkh_bound_asset *bound;
    kkh_error *error;
    uint32_t *row_of_point;
    uint32_t *point_of_row;
    uint32_t *point_of_vertex;
    uint32_t *faces;
    kkh_surfacer_mesh mesh;
} binder;

static int compare_keys(const void *first, const void *second)
{
    const uint64_t a = *(const uint64_t *)first;
    const uint64_t b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

/* Replaces each key with the index of the item that takes that place when they are sorted by key. */
static kkh_status sort_by_key(binder *bind, uint32_t *keys, uint32_t count)
{
    uint64_t *pairs = KKH_NEW_RAW(&bind->scratch, uint64_t, count);
    if (!pairs)
        return kkh_fail_memory(bind->error);
    for (uint32_t at = 0; at < count; at++)
        pairs[at] = (uint64_t)keys[at] << 32 | at;
    qsort(pairs, count, sizeof *pairs, compare_keys);
    for (uint32_t at = 0; at < count; at++)
        keys[at] = (uint32_t)pairs[at];
    kkh_arena_free(&bind->scratch, pairs);
    return KKH_OK;
}

/* Lists the faces by the points' present order. Quads stay whole, which halves the work; any other face goes
 * as its triangles. */
static void list_faces(binder *bind)
{
    const kkh_obj *obj = &bind->loaded->obj;
    const kkh_obj_triangles *triangles = &bind->loaded->triangles;
    const uint32_t *triangle = triangles->indices;
    for (uint32_t point = 0; point < bind->mesh.point_count; point++)
        bind->point_of_row[bind->row_of_point[point]] = point;
    uint32_t *next = bind->faces;
    for (const kkh_obj_face *face = obj->faces; face < obj->faces + obj->face_count; face++) {
        for (uint32_t at = 0; face->corner_count == 4 && at < 4; at++)
            *next++ = bind->point_of_row[obj->corners[face->first_corner + at].position];
        for (uint32_t cut = 2; cut < face->corner_count; cut++, triangle += 3)
            for (uint32_t at = 0; face->corner_count != 4 && at < 4; at++)
                *next++ = bind->point_of_row[triangles->vertices[triangle[at < 3 ? at : 2]].position];
    }
    bind->mesh.face_count = (uint32_t)((next - bind->faces) / 4);
}

/* Points lie in strips, for quick normals. Those follow the order of the wearer's points, so that a slider
 * moves few blocks and reads come from the cache. */
static kkh_status order_points(binder *bind)
{
    const kkh_mhclo *mhclo = &bind->loaded->mhclo;
    bind->row_of_point = KKH_NEW_RAW(&bind->scratch, uint32_t, mhclo->row_count);
    bind->point_of_row = KKH_NEW_RAW(&bind->scratch, uint32_t, mhclo->row_count);
    bind->faces =
        KKH_NEW_RAW(&bind->scratch, uint32_t, 4 * (size_t)(bind->loaded->triangles.index_count / 3));
    if (!bind->row_of_point || !bind->point_of_row || !bind->faces)
        return kkh_fail_memory(bind->error);
    bind->mesh = (kkh_surfacer_mesh){.point_count = mhclo->row_count, .faces = bind->faces};
    for (uint32_t row = 0; row < mhclo->row_count; row++)
        bind->row_of_point[row] =
            bind->wearer->point_of[bind->base->nearest_skin[mhclo->rows[row].vertices[0]]];
    KKH_TRY(sort_by_key(bind, bind->row_of_point, mhclo->row_count));
    list_faces(bind);
    uint32_t *order = kkh_rings_order_in_strips(&bind->scratch, &bind->mesh);
    if (!order)
        return kkh_fail_memory(bind->error);
    for (uint32_t point = 0; point < mhclo->row_count; point++)
        order[point] = bind->row_of_point[order[point]];
    bind->row_of_point = order;
    list_faces(bind);
    return kkh_fitter_build(bind->arena, mhclo, bind->row_of_point, bind->wearer, &bind->bound->fitter,
                            bind->error);
}

/* Each point's first vertex in turn, and then the others of the seams. */
static kkh_status order_vertices(binder *bind)
{
    const kkh_obj_triangles *triangles = &bind->loaded->triangles;
    const uint32_t count = triangles->vertex_count;
    uint32_t *order = KKH_NEW_RAW(&bind->scratch, uint32_t, count);
    uint32_t *new_index = KKH_NEW_RAW(&bind->scratch, uint32_t, count);
    uint32_t *rows = KKH_NEW_RAW(bind->arena, uint32_t, count);
    uint32_t *indices = KKH_NEW_RAW(bind->arena, uint32_t, triangles->index_count);
    float *uvs = KKH_NEW(bind->arena, float, 2 * (size_t)count);
    bind->point_of_vertex = KKH_NEW_RAW(&bind->scratch, uint32_t, count);
    bool *has_vertex = KKH_NEW(&bind->scratch, bool, bind->mesh.point_count);
    if (!has_vertex || !order || !new_index || !rows || !indices || !uvs || !bind->point_of_vertex)
        return kkh_fail_memory(bind->error);
    for (uint32_t at = 0; at < count; at++) {
        const uint32_t point = bind->point_of_row[triangles->vertices[at].position];
        order[at] = has_vertex[point] ? bind->mesh.point_count + point : point;
        has_vertex[point] = true;
    }
    KKH_TRY(sort_by_key(bind, order, count));
    for (size_t vertex = 0; vertex < count; vertex++) {
        const kkh_obj_corner corner = triangles->vertices[order[vertex]];
        new_index[order[vertex]] = (uint32_t)vertex;
        rows[vertex] = corner.position;
        bind->point_of_vertex[vertex] = bind->point_of_row[corner.position];
        if (corner.uv != KKH_NONE) {
            uvs[2 * vertex] = bind->loaded->obj.uvs[2 * (size_t)corner.uv];
            uvs[2 * vertex + 1] = 1.0f - bind->loaded->obj.uvs[2 * (size_t)corner.uv + 1];
        }
    }
    for (uint32_t at = 0; at < triangles->index_count; at++)
        indices[at] = new_index[triangles->indices[at]];
    bind->bound->vertex_count = count;
    bind->bound->rows = rows;
    bind->bound->uvs = uvs;
    bind->bound->triangles = (kkh_index_list){triangles->index_count, indices};
    return KKH_OK;
}

static kkh_status make_surfacer(binder *bind)
{
    bind->mesh.vertex_count = bind->bound->vertex_count;
    bind->mesh.point_of_vertex = bind->point_of_vertex;
    return kkh_surfacer_build(bind->arena, &bind->mesh, &bind->bound->surfacer, bind->error);
}

/* MakeHuman's rule: each fitting weight times each bone weight, without the tiny and the negative. */
void kkh_mhclo_row_weights(const kkh_asset_base *base, const kkh_mhclo_row *row, uint16_t *kept_joints,
                           float *kept_weights)
{
    uint16_t joints[3 * KKH_BASE_WEIGHTS];
    float weights[3 * KKH_BASE_WEIGHTS];
    size_t count = 0;
    for (size_t corner = 0; corner < 3; corner++) {
        const kkh_vertex_weights *source = &base->weights[row->vertices[corner]];
        for (uint32_t at = 0; at < source->count; at++) {
            joints[count] = source->joints[at];
            weights[count] = row->weights[corner] * source->weights[at];
            count += weights[count] > 0.0001f ? 1 : 0;
        }
    }
    kkh_keep_four_weights(joints, weights, count, kept_joints, kept_weights);
}

/* An .mhw comes first, but a vertex that it leaves out, or gives to bones of another rig, still has to move.
 */
static kkh_status bind_weights(binder *bind)
{
    const kkh_loaded_asset *loaded = bind->loaded;
    kkh_bound_asset *bound = bind->bound;
    uint16_t *joints = KKH_NEW_RAW(bind->arena, uint16_t, 4 * (size_t)bound->vertex_count);
    float *weights = KKH_NEW_RAW(bind->arena, float, 4 * (size_t)bound->vertex_count);
    kkh_vertex_weights *own = KKH_NEW(&bind->scratch, kkh_vertex_weights, loaded->mhclo.row_count);
    if (!joints || !weights || !own)
        return kkh_fail_memory(bind->error);
    for (uint32_t index = 0; index < loaded->bone_count; index++) {
        const kkh_asset_bone *bone = &loaded->bones[index];
        const uint32_t joint = kkh_rig_find_joint(bind->wearer->reference->rig, bone->name);
        for (uint32_t at = 0; at < bone->count; at++)
            kkh_vertex_weights_add(&own[bone->vertices[at]], joint, bone->weights[at]);
    }
    for (size_t vertex = 0; vertex < bound->vertex_count; vertex++) {
        kkh_vertex_weights given = own[bound->rows[vertex]];
        if (given.count > 0)
            kkh_keep_four_weights(given.joints, given.weights, given.count, joints + 4 * vertex,
                                  weights + 4 * vertex);
        else
            kkh_mhclo_row_weights(bind->base, &loaded->mhclo.rows[bound->rows[vertex]], joints + 4 * vertex,
                                  weights + 4 * vertex);
    }
    bound->joints = joints;
    bound->weights = weights;
    return KKH_OK;
}

static kkh_status place_on_reference(binder *bind)
{
    kkh_bound_asset *bound = bind->bound;
    const size_t count = 3 * (size_t)bound->vertex_count;
    float *positions = KKH_NEW_RAW(bind->arena, float, count);
    uint32_t *anchors = KKH_NEW_RAW(bind->arena, uint32_t, bound->vertex_count);
    if (!positions || !anchors)
        return kkh_fail_memory(bind->error);
    kkh_wearer reference = *bind->wearer;
    reference.points = reference.reference_points;
    kkh_fitting fitting;
    KKH_TRY(kkh_fitting_start(&bind->scratch, &bound->fitter, &fitting, bind->error));
    (void)kkh_fitter_run(&bound->fitter, &reference, &fitting);
    for (size_t at = 0; at < count; at++)
        positions[at] = fitting.points[4 * (size_t)bind->point_of_vertex[at / 3] + at % 3];
    bound->positions = positions;
    bound->anchors = anchors;
    return kkh_nearest_skin(bind->wearer, positions, bound->vertex_count, anchors, bind->error);
}

static kkh_status bind_all(binder *bind)
{
    KKH_TRY(kkh_asset_base_get(bind->wearer, &bind->base, bind->error));
    KKH_TRY(order_points(bind));
    KKH_TRY(order_vertices(bind));
    KKH_TRY(make_surfacer(bind));
    KKH_TRY(bind_weights(bind));
    return place_on_reference(bind);
}

static kkh_status build_bound(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const request *wanted = context;
    kkh_bound_asset *bound = KKH_NEW(arena, kkh_bound_asset, 1);
    if (!bound)
        return kkh_fail_memory(error);
    bound->loaded = wanted->loaded;
    binder bind = {.wearer = wanted->wearer,
                   .loaded = wanted->loaded,
                   .arena = arena,
                   .scratch = kkh_arena_make(&arena->allocator),
                   .bound = bound,
                   .error = error};
    const kkh_status status = bind_all(&bind);
    kkh_arena_release(&bind.scratch);
    *item = bound;
    return status;
}

kkh_status kkh_asset_bind(const kkh_wearer *wearer, const kkh_loaded_asset *loaded,
                          const kkh_bound_asset **bound, kkh_error *error)
{
    const request wanted = {wearer, loaded};
    const void *item = NULL;
    char key[96];
    (void)snprintf(key, sizeof key, "%p %s", (const void *)loaded, wearer->pack->info.id);
    kkh_status status = kkh_mhclo_check_vertices(&loaded->mhclo, wearer->pack->info.vertex_count, error);
    if (status == KKH_OK)
        status = kkh_cache_get(wearer->options->assets->cache, build_bound, key, &wanted, &item, error);
    if (status == KKH_OK)
        *bound = item;
    else
        kkh_error_locate(error, "%s", loaded->entry->file->path);
    return status;
}
