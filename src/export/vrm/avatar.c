#include "export/vrm/avatar.h"

#include "body/check.h"

#include <string.h>

/* Appends a joint whose axes are the model's, and returns it. */
static uint32_t add_joint(kkh_vrm *vrm, const char *name, uint32_t parent, kkh_vec3 origin)
{
    const size_t joint = vrm->rig.joint_count++;
    KKH_ASSERT(parent < joint);
    vrm->names[joint] = name;
    vrm->parents[joint] = parent;
    vrm->frames[joint] = (kkh_frame){origin, KKH_QUAT_IDENTITY};
    kkh_frame_to_joint(&vrm->frames[joint], &vrm->frames[parent], &vrm->rest[joint],
                       vrm->inverse_bind + 16 * joint);
    return (uint32_t)joint;
}

static bool is_required(uint32_t role)
{
    return kkh_role_is_essential(role) || role == KKH_UAL_SPINE_01 || role == KKH_UAL_HEAD ||
           role == KKH_UAL_HAND_L || role == KKH_UAL_HAND_R || role == KKH_UAL_FOOT_L ||
           role == KKH_UAL_FOOT_R;
}

static kkh_status check_pose(const kkh_vrm *vrm, kkh_error *error)
{
    const float least_cosine = 0.96f; /* 16 degrees */
    KKH_TRY(kkh_roles_require(&vrm->roles, is_required, "a VRM must be a humanoid, and the body", error));
    for (uint32_t side = 0; side < 2; side++) {
        const uint32_t *arm = vrm->roles.joint + (size_t)side * KKH_UAL_ARM_JOINTS;
        const kkh_vec3 reach = kkh_v3_unit(
            kkh_v3_sub(vrm->frames[arm[KKH_UAL_HAND_L]].origin, vrm->frames[arm[KKH_UAL_UPPERARM_L]].origin));
        if ((side == 0 ? reach.x : -reach.x) < least_cosine)
            return kkh_fail(error, KKH_ERROR_MISMATCH,
                            "a VRM rests in a T that faces +Z; make the body with KKH_REST_T");
    }
    return KKH_OK;
}

/* Marks the vertices of the left eyeball 1, and those of the right 2. */
static void mark_eyes(const kkh_vrm *vrm, uint8_t *sides)
{
    const kkh_body *body = &vrm->body;
    const float middle = vrm->frames[vrm->roles.joint[KKH_UAL_HEAD]].origin.x;
    for (const kkh_surface *surface = body->surfaces; surface < body->surfaces + body->surface_count;
         surface++) {
        for (uint32_t at = 0;
             surface->name && strcmp(surface->name, "eyes") == 0 && at < surface->index_count; at++) {
            const size_t vertex = body->indices[surface->first_index + at];
            sides[vertex] = body->positions[3 * vertex] > middle ? 1 : 2;
        }
    }
}

/* The centre of the sphere that fits the marked vertices by least squares, since an eyeball may have no back.
 */
static bool fit_centre(const kkh_body *body, const uint8_t *sides, uint8_t side, kkh_vec3 *centre)
{
    kkh_vec3 mean = {0};
    float count = 0.0f;
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
        if (sides[vertex] == side) {
            count += 1.0f;
            mean = kkh_v3_lerp(mean, kkh_v3_at(body->positions, vertex), 1.0f / count);
        }
    }
    kkh_vec3 rows[3] = {{0}};
    kkh_vec3 moments = {0};
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
        if (sides[vertex] != side)
            continue;
        const kkh_vec3 offset = kkh_v3_sub(kkh_v3_at(body->positions, vertex), mean);
        rows[0] = kkh_v3_add_scaled(rows[0], offset, offset.x);
        rows[1] = kkh_v3_add_scaled(rows[1], offset, offset.y);
        rows[2] = kkh_v3_add_scaled(rows[2], offset, offset.z);
        moments = kkh_v3_add_scaled(moments, offset, 0.5f * kkh_v3_dot(offset, offset));
    }
    const float determinant = kkh_v3_dot(rows[0], kkh_v3_cross(rows[1], rows[2]));
    if (!(determinant > 1e-20f))
        return false;
    const kkh_vec3 shift = {kkh_v3_dot(moments, kkh_v3_cross(rows[1], rows[2])),
                            kkh_v3_dot(moments, kkh_v3_cross(rows[2], rows[0])),
                            kkh_v3_dot(moments, kkh_v3_cross(rows[0], rows[1]))};
    *centre = kkh_v3_add_scaled(mean, shift, 1.0f / determinant);
    return true;
}

static void add_eyes(kkh_vrm *vrm, uint8_t *sides)
{
    kkh_vec3 centres[2];
    mark_eyes(vrm, sides);
    if (!fit_centre(&vrm->body, sides, 1, &centres[0]) || !fit_centre(&vrm->body, sides, 2, &centres[1]))
        return;
    for (size_t side = 0; side < 2; side++)
        vrm->roles.eyes[side] =
            add_joint(vrm, side ? "eye_r" : "eye_l", vrm->roles.joint[KKH_UAL_HEAD], centres[side]);
    for (size_t vertex = 0; vertex < vrm->body.vertex_count; vertex++) {
        if (sides[vertex] == 0)
            continue;
        memcpy(vrm->joints + 4 * vertex, (const uint16_t[4]){(uint16_t)vrm->roles.eyes[sides[vertex] - 1]},
               4 * sizeof(uint16_t));
        memcpy(vrm->weights + 4 * vertex, (const float[4]){1.0f}, 4 * sizeof(float));
    }
}

kkh_status kkh_vrm_make_avatar(kkh_arena *arena, const kkh_body *body, kkh_vrm *vrm, kkh_error *error)
{
    KKH_TRY(kkh_body_check(body, error));
    const kkh_rig *rig = body->rig;
    const size_t room = (size_t)rig->joint_count + 2;
    vrm->names = KKH_NEW(arena, const char *, room);
    vrm->parents = KKH_NEW(arena, uint32_t, room);
    vrm->rest = KKH_NEW(arena, kkh_transform, room);
    vrm->inverse_bind = KKH_NEW(arena, float, 16 * room);
    vrm->frames = KKH_NEW(arena, kkh_frame, room);
    vrm->joints = kkh_arena_copy(arena, body->joints, body->vertex_count, 4 * sizeof *body->joints);
    vrm->weights = kkh_arena_copy(arena, body->weights, body->vertex_count, 4 * sizeof *body->weights);
    uint8_t *sides = KKH_NEW(arena, uint8_t, body->vertex_count);
    if (arena->failed)
        return kkh_fail_memory(error);
    for (size_t joint = 0; joint < rig->joint_count; joint++) {
        vrm->names[joint] = rig->names[joint];
        vrm->parents[joint] = rig->parents[joint];
        vrm->rest[joint] = rig->rest[joint];
    }
    memcpy(vrm->inverse_bind, rig->inverse_bind, 16 * sizeof(float) * rig->joint_count);
    vrm->rig = (kkh_rig){.joint_count = rig->joint_count,
                         .names = vrm->names,
                         .parents = vrm->parents,
                         .rest = vrm->rest,
                         .inverse_bind = vrm->inverse_bind};
    vrm->body = *body;
    vrm->body.rig = &vrm->rig;
    vrm->body.joints = vrm->joints;
    vrm->body.weights = vrm->weights;
    kkh_rig_frames(rig, vrm->frames);
    kkh_roles_find(rig, &vrm->roles);
    KKH_TRY(check_pose(vrm, error));
    if (vrm->roles.eyes[0] == KKH_NONE || vrm->roles.eyes[1] == KKH_NONE)
        add_eyes(vrm, sides);
    return KKH_OK;
}
