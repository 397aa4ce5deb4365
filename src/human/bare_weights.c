/* Four weights for each bare vertex. Bones are merged into UAL's joints before the four are chosen. */
#include "human/bare_mesh.h"

#include "body/rig.h"
#include "geometry/groups.h"
#include "human/ual_skeleton.h"

#include <string.h>

typedef struct request {
    const kkh_bare_mesh *mesh;
    const uint16_t *joint_of_bone; /* NULL for the pack's own rig */
} request;

typedef struct by_vertex {
    uint32_t *first;
    uint16_t *joints;
    float *weights;
} by_vertex;

static by_vertex sort_by_vertex(kkh_arena *scratch, const request *wanted)
{
    const kkh_pack *pack = wanted->mesh->plan->pack;
    const kkh_pack_bone *end = pack->bones + pack->info.bone_count;
    size_t total = 0;
    for (const kkh_pack_bone *bone = pack->bones; bone < end; bone++)
        total += bone->weight_count;
    by_vertex sorted;
    sorted.first = kkh_groups_begin(scratch, pack->info.vertex_count);
    sorted.joints = KKH_NEW_RAW(scratch, uint16_t, total);
    sorted.weights = KKH_NEW_RAW(scratch, float, total);
    if (scratch->failed)
        return sorted;
    for (const kkh_pack_bone *bone = pack->bones; bone < end; bone++)
        for (uint32_t at = 0; at < bone->weight_count; at++)
            kkh_groups_count(sorted.first, bone->weight_vertices[at]);
    kkh_groups_sum(sorted.first, pack->info.vertex_count);
    for (uint32_t index = 0; index < pack->info.bone_count; index++) {
        const kkh_pack_bone *bone = &pack->bones[index];
        for (uint32_t at = 0; at < bone->weight_count; at++) {
            const uint32_t place = kkh_groups_place(sorted.first, bone->weight_vertices[at]);
            sorted.joints[place] = wanted->joint_of_bone ? wanted->joint_of_bone[index] : (uint16_t)index;
            sorted.weights[place] = bone->weights[at];
        }
    }
    return sorted;
}

static kkh_status build_weights(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const request *wanted = context;
    const kkh_bare_mesh *mesh = wanted->mesh;
    kkh_bare_weights *made = KKH_NEW(arena, kkh_bare_weights, 1);
    uint16_t *joints = KKH_NEW_RAW(arena, uint16_t, 4 * (size_t)mesh->vertex_count);
    float *weights = KKH_NEW_RAW(arena, float, 4 * (size_t)mesh->vertex_count);
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    const by_vertex all = sort_by_vertex(&scratch, wanted);
    const bool ready = made && joints && weights && !scratch.failed;
    for (size_t vertex = 0; ready && vertex < mesh->vertex_count; vertex++) {
        const uint32_t source = mesh->source_vertex[vertex];
        if (vertex > 0 && source == mesh->source_vertex[vertex - 1]) { /* across a UV seam */
            memcpy(joints + 4 * vertex, joints + 4 * (vertex - 1), 4 * sizeof *joints);
            memcpy(weights + 4 * vertex, weights + 4 * (vertex - 1), 4 * sizeof *weights);
            continue;
        }
        const uint32_t first = all.first[source];
        kkh_keep_four_weights(all.joints + first, all.weights + first, all.first[source + 1] - first,
                              joints + 4 * vertex, weights + 4 * vertex);
    }
    kkh_arena_release(&scratch);
    if (!ready)
        return kkh_fail_memory(error);
    *made = (kkh_bare_weights){joints, weights};
    *item = made;
    return KKH_OK;
}

kkh_status kkh_bare_weights_get(const kkh_pack *pack, kkh_skeleton skeleton, const kkh_bare_weights **weights,
                                kkh_error *error)
{
    request wanted = {0};
    KKH_TRY(kkh_bare_mesh_get(pack, &wanted.mesh, error));
    if (skeleton == KKH_SKELETON_UAL) {
        const kkh_ual_binding *binding = NULL;
        KKH_TRY(kkh_ual_binding_get(pack, &binding, error));
        wanted.joint_of_bone = kkh_ual_joint_of_bone(binding);
    }
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(pack->cache, build_weights, wanted.joint_of_bone ? "ual" : "own", &wanted, &item,
                          error));
    *weights = item;
    return KKH_OK;
}
