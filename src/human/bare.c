#include "human/bare.h"

#include "body/bounds.h"
#include "part/part.h"

#include <string.h>

static const struct {
    const char *name;
    float colour[3];
    float roughness;
} plain_surfaces[KKH_BARE_SURFACES] = {{"skin", {0.80f, 0.62f, 0.52f}, 0.6f},
                                       {"eyes", {0.90f, 0.89f, 0.87f}, 0.2f},
                                       {"teeth", {0.90f, 0.87f, 0.78f}, 0.3f},
                                       {"tongue", {0.72f, 0.38f, 0.38f}, 0.4f}};

static size_t aligned(size_t size)
{
    return (size + KKH_ALIGNMENT - 1) / KKH_ALIGNMENT * KKH_ALIGNMENT;
}

/* The large arrays share one block, which heaps keep for the next bake where they would hand several smaller
 * ones back to the system. */
static bool allocate_arrays(kkh_arena *arena, kkh_bare *bare)
{
    const kkh_bare_mesh *mesh = bare->mesh;
    const size_t shape_size = kkh_shape_size(mesh->plan, true);
    const size_t floats = 3 * (size_t)mesh->vertex_count;
    const size_t array_size = aligned((floats + 1) * sizeof(float));
    char *memory = KKH_NEW_RAW(arena, char, shape_size + 2 * array_size);
    uint64_t *moved = KKH_NEW(arena, uint64_t, kkh_words_for(kkh_blocks_for(mesh->vertex_count)));
    if (!memory || !moved)
        return false;
    kkh_shape_start(&bare->shape, mesh->plan, true, memory);
    bare->surfacing = (kkh_surfacer_job){.kernel = mesh->plan->pack->info.kernel,
                                         .points = bare->shape.points,
                                         .positions = (float *)(memory + shape_size),
                                         .normals = (float *)(memory + shape_size + array_size),
                                         .moved_vertices = moved};
    bare->surfacing.positions[floats] = bare->surfacing.normals[floats] = 0.0f;
    return true;
}

kkh_status kkh_bare_create(kkh_arena *arena, const kkh_pack *pack, kkh_bare **bare, kkh_error *error)
{
    static const kkh_made unrecorded = {.producer = KKH_MADE_FROM_LOOK};
    const kkh_bare_weights *weights = NULL;
    kkh_bare *made = KKH_NEW(arena, kkh_bare, 1);
    if (!made)
        return kkh_fail_memory(error);
    KKH_TRY(kkh_bare_mesh_get(pack, &made->mesh, error));
    KKH_TRY(kkh_bare_weights_get(pack, KKH_SKELETON_MAKEHUMAN, &weights, error));
    KKH_TRY(kkh_pack_rig_start(arena, pack, &made->rig, error));
    if (!allocate_arrays(arena, made))
        return kkh_fail_memory(error);

    const kkh_bare_mesh *mesh = made->mesh;
    const uint32_t *first_index = mesh->triangles.first_index;
    for (size_t at = 0; at < KKH_BARE_SURFACES; at++) {
        made->materials[at] = kkh_plain_material(plain_surfaces[at].colour, plain_surfaces[at].roughness);
        made->surfaces[at] = (kkh_surface){plain_surfaces[at].name, first_index[at],
                                           first_index[at + 1] - first_index[at], &made->materials[at]};
    }
    made->body = (kkh_body){.vertex_count = mesh->vertex_count,
                            .positions = made->surfacing.positions,
                            .normals = made->surfacing.normals,
                            .uvs = mesh->uvs,
                            .joints = weights->joints,
                            .weights = weights->weights,
                            .source_vertex = mesh->source_vertex,
                            .index_count = first_index[KKH_BARE_SURFACES],
                            .indices = mesh->triangles.indices,
                            .surface_count = KKH_BARE_SURFACES,
                            .surfaces = made->surfaces,
                            .region_count = mesh->region_count,
                            .regions = mesh->regions,
                            .rig = &made->rig.rig,
                            .made = &unrecorded};
    *bare = made;
    return KKH_OK;
}

void kkh_bare_leave_out_helpers(kkh_bare *bare)
{
    bare->shape.block_count = bare->shape.plan->body_blocks;
}

kkh_status kkh_bare_make_distant(kkh_bare *bare, const kkh_bare *reference, kkh_error *error)
{
    bare->surfacing.normals = NULL;
    bare->body.normals = reference->body.normals;
    return kkh_shape_faint_weights_get(bare->shape.plan->pack, &bare->shape.least_weights, error);
}

bool kkh_bare_update(kkh_bare *bare, const float *values, float ear_length)
{
    memset(bare->surfacing.moved_vertices, 0,
           kkh_words_for(kkh_blocks_for(bare->mesh->vertex_count)) * sizeof(uint64_t));
    bare->joints_moved = false;
    bool moved = kkh_shape_update(&bare->shape, values);
    moved |= kkh_ears_reweigh(&bare->ears, ear_length, &bare->shape);
    moved |= kkh_face_rest_reweigh(&bare->rest, &bare->shape);
    if (!moved)
        return false;
    kkh_ears_add(&bare->ears, &bare->shape);
    kkh_face_rest_add(&bare->rest, &bare->shape);
    bare->surfacing.moved_points = bare->shape.moved;
    kkh_surfacer_run(bare->mesh->surfacer, &bare->surfacing);
    bare->joints_moved = kkh_pack_rig_update(&bare->rig, &bare->shape);
    kkh_v3_put(bare->body.root, 0, kkh_pack_rig_root(&bare->rig));
    return true;
}

static kkh_status build_reference(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const kkh_pack *pack = context;
    kkh_bare *bare = NULL;
    KKH_TRY(kkh_bare_create(arena, pack, &bare, error));
    (void)kkh_bare_update(bare, bare->mesh->plan->default_values, 0.0f);
    const kkh_box box = kkh_box_around(pack->info.kernel, bare->body.positions, bare->body.vertex_count);
    kkh_v3_put(bare->body.bounds_min, 0, box.low);
    kkh_v3_put(bare->body.bounds_max, 0, box.high);
    *item = bare;
    return KKH_OK;
}

kkh_status kkh_bare_reference(const kkh_pack *pack, const kkh_bare **reference, kkh_error *error)
{
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(pack->cache, build_reference, "", pack, &item, error));
    *reference = item;
    return KKH_OK;
}
