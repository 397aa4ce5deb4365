#include "io/gltf/rig.h"

#include "io/gltf/bind_pose.h"
#include "io/gltf/primitive.h"

kkh_status kkh_gltf_make_rig(const kkh_gltf *gltf, const bool *wanted, kkh_arena *arena, uint32_t *joint_of,
                             kkh_rig *rig)
{
    kkh_load *load = gltf->load;
    uint32_t count = 0;
    for (uint32_t node = 0; node < gltf->node_count; node++)
        count += wanted[node];
    if (count > KKH_MAX_JOINTS)
        return kkh_fail(load->error, KKH_ERROR_TOO_LARGE, "over %d joints", KKH_MAX_JOINTS);
    const char **names = KKH_NEW(arena, const char *, count);
    uint32_t *parents = KKH_NEW(arena, uint32_t, count);
    kkh_transform *rest = KKH_NEW(arena, kkh_transform, count);
    float *inverse_bind = KKH_NEW(arena, float, 16 * (size_t)count);
    kkh_frame *frames = KKH_NEW(&load->scratch, kkh_frame, count);
    uint32_t *nearest = KKH_NEW(&load->scratch, uint32_t, gltf->node_count);
    if (arena->failed || load->scratch.failed)
        return kkh_fail_memory(load->error);
    for (uint32_t at = 0, joint = 0; at < gltf->node_count; at++) {
        const uint32_t index = gltf->node_order[at];
        const kkh_gltf_node *node = &gltf->nodes[index];
        const uint32_t parent = node->parent == KKH_NONE ? KKH_NONE : nearest[node->parent];
        nearest[index] = wanted[index] ? joint : parent;
        joint_of[index] = wanted[index] ? joint : KKH_NONE;
        if (!wanted[index])
            continue;
        names[joint] = kkh_arena_string(arena, node->name);
        parents[joint] = parent;
        frames[joint] = (kkh_frame){node->world.origin, kkh_affine_orientation(&node->world)};
        kkh_frame_to_joint(&frames[joint], parent == KKH_NONE ? NULL : &frames[parent], &rest[joint],
                           inverse_bind + 16 * (size_t)joint);
        joint++;
    }
    *rig = (kkh_rig){count, names, parents, rest, inverse_bind, NULL};
    return arena->failed ? kkh_fail_memory(load->error) : KKH_OK;
}

kkh_status kkh_gltf_mark_joints(kkh_gltf *gltf, bool *marks)
{
    for (uint32_t index = 0; index < gltf->lists[KKH_GLTF_SKIN].count; index++) {
        kkh_gltf_skin skin = {0};
        KKH_TRY(kkh_gltf_read_skin(gltf, index, &skin));
        for (uint32_t joint = 0; joint < skin.joint_count; joint++)
            marks[skin.nodes[joint]] = true;
    }
    return KKH_OK;
}

typedef struct rig_request {
    kkh_arena *arena;
    kkh_rig *rig;
} rig_request;

static kkh_status read_rig(kkh_gltf *gltf, void *user)
{
    const rig_request *request = user;
    if (gltf->lists[KKH_GLTF_SKIN].count == 0)
        return kkh_fail(gltf->load->error, KKH_ERROR_NOT_FOUND, "it has no skin");
    bool *marks = KKH_NEW(&gltf->load->scratch, bool, gltf->node_count);
    uint32_t *joint_of = KKH_NEW(&gltf->load->scratch, uint32_t, gltf->node_count);
    if (!marks || !joint_of)
        return kkh_fail_memory(gltf->load->error);
    KKH_TRY(kkh_gltf_take_bind_pose(gltf));
    KKH_TRY(kkh_gltf_mark_joints(gltf, marks));
    return kkh_gltf_make_rig(gltf, marks, request->arena, joint_of, request->rig);
}

static kkh_status load_rig(kkh_load *load, void *request)
{
    return kkh_gltf_with(load, read_rig, request);
}

kkh_status kkh_gltf_load_rig(const char *path, kkh_arena *arena, kkh_rig *rig, kkh_error *error)
{
    const kkh_load_options options = {.size = sizeof options, .allocator = arena->allocator};
    rig_request request = {arena, rig};
    return kkh_load_path(path, &options, load_rig, &request, error);
}
