#include "anim/humanoid.h"

#include "base/error.h"
#include "body/transform.h"

const uint8_t kkh_limb_bones[KKH_LIMB_BONES] = {KKH_UAL_UPPERARM_L, KKH_UAL_LOWERARM_L, KKH_UAL_UPPERARM_R,
                                                KKH_UAL_LOWERARM_R, KKH_UAL_THIGH_L,    KKH_UAL_CALF_L,
                                                KKH_UAL_THIGH_R,    KKH_UAL_CALF_R};

kkh_status kkh_humanoid_open(kkh_humanoid *humanoid, kkh_arena *arena, const kkh_rig *rig, const char *whose,
                             kkh_error *error)
{
    humanoid->rig = rig;
    kkh_roles_find(rig, &humanoid->roles);
    KKH_TRY(kkh_roles_require(&humanoid->roles, kkh_role_is_essential, whose, error));
    humanoid->rest = KKH_NEW(arena, kkh_frame, rig->joint_count);
    humanoid->scales = KKH_NEW(arena, kkh_vec3, rig->joint_count);
    return arena->failed ? kkh_fail_memory(error) : KKH_OK;
}

static kkh_vec3 times_each(kkh_vec3 scale, const float *vector)
{
    return kkh_v3(scale.x * vector[0], scale.y * vector[1], scale.z * vector[2]);
}

void kkh_humanoid_place(kkh_humanoid *humanoid, const kkh_transform *pose, kkh_frame *frames)
{
    const kkh_frame world = {{0.0f, 0.0f, 0.0f}, humanoid->upright};
    for (uint32_t joint = 0; joint < humanoid->rig->joint_count; joint++) {
        const uint32_t parent = humanoid->rig->parents[joint];
        KKH_ASSERT(parent == KKH_NONE || parent < joint);
        const kkh_frame *above = parent == KKH_NONE ? &world : &frames[parent];
        const kkh_vec3 scale = parent == KKH_NONE ? kkh_v3(1.0f, 1.0f, 1.0f) : humanoid->scales[parent];
        const kkh_vec3 offset = kkh_quat_rotate(above->rotation, times_each(scale, pose[joint].translation));
        frames[joint].origin = kkh_v3_add(above->origin, offset);
        frames[joint].rotation =
            kkh_quat_unit(kkh_quat_mul(above->rotation, kkh_quat_load(pose[joint].rotation)));
        humanoid->scales[joint] = times_each(scale, pose[joint].scale);
    }
}

static kkh_vec3 nearest_axis(kkh_vec3 v)
{
    if (fabsf(v.x) > fabsf(v.y) && fabsf(v.x) > fabsf(v.z))
        return kkh_v3(v.x < 0.0f ? -1.0f : 1.0f, 0.0f, 0.0f);
    if (fabsf(v.z) > fabsf(v.y))
        return kkh_v3(0.0f, 0.0f, v.z < 0.0f ? -1.0f : 1.0f);
    return kkh_v3(0.0f, v.y < 0.0f ? -1.0f : 1.0f, 0.0f);
}

static kkh_vec3 between_twins(const kkh_humanoid *humanoid, size_t left, size_t right)
{
    return kkh_v3_sub(kkh_role_origin(humanoid, humanoid->rest, left),
                      kkh_role_origin(humanoid, humanoid->rest, right));
}

/* Up is one of the file's axes. So is the facing, unless it is clearly askew. */
static bool find_upright(kkh_humanoid *humanoid)
{
    const kkh_vec3 legs = kkh_v3_unit(kkh_v3_add(between_twins(humanoid, KKH_UAL_THIGH_L, KKH_UAL_FOOT_L),
                                                 between_twins(humanoid, KKH_UAL_THIGH_R, KKH_UAL_FOOT_R)));
    const kkh_vec3 trunk =
        kkh_v3_unit(kkh_v3_add(between_twins(humanoid, KKH_UAL_UPPERARM_L, KKH_UAL_THIGH_L),
                               between_twins(humanoid, KKH_UAL_UPPERARM_R, KKH_UAL_THIGH_R)));
    const kkh_vec3 up = nearest_axis(kkh_v3_add_scaled(legs, trunk, 0.5f));
    const kkh_vec3 across = kkh_v3_add(between_twins(humanoid, KKH_UAL_THIGH_L, KKH_UAL_THIGH_R),
                                       between_twins(humanoid, KKH_UAL_UPPERARM_L, KKH_UAL_UPPERARM_R));
    kkh_vec3 left = kkh_v3_unit_or(kkh_v3_reject(across, up), kkh_v3_perpendicular(up));
    if (kkh_v3_dot(left, nearest_axis(left)) > 0.98f)
        left = nearest_axis(left);
    humanoid->upright = kkh_quat_inverse(kkh_quat_from_axes(left, up, kkh_v3_cross(left, up)));
    return kkh_v3_dot(legs, trunk) > 0.5f;
}

/* A missing joint is put on its parent, whose turn it then shares. */
static void find_rest_turns(kkh_humanoid *humanoid)
{
    kkh_vec3 origins[KKH_UAL_COUNT] = {{0.0f, 0.0f, 0.0f}};
    for (size_t role = KKH_UAL_PELVIS; role < KKH_UAL_COUNT; role++)
        origins[role] = kkh_humanoid_has(humanoid, role) ? kkh_role_origin(humanoid, humanoid->rest, role)
                                                         : origins[kkh_ual_parents[role]];
    kkh_frame frames[KKH_UAL_COUNT];
    kkh_ual_frames(origins, frames);
    for (size_t role = 0; role < KKH_UAL_COUNT; role++)
        humanoid->rest_turns[role] =
            kkh_quat_mul(frames[role].rotation, kkh_quat_inverse(kkh_ual_rest[role].rotation));
}

bool kkh_humanoid_rest_in(kkh_humanoid *humanoid, const kkh_transform *pose)
{
    humanoid->upright = KKH_QUAT_IDENTITY;
    kkh_humanoid_place(humanoid, pose, humanoid->rest);
    const bool standing = find_upright(humanoid);
    kkh_humanoid_place(humanoid, pose, humanoid->rest);
    find_rest_turns(humanoid);
    humanoid->leg = 0.0f;
    for (size_t bone = KKH_LIMB_BONES / 2; bone < KKH_LIMB_BONES; bone++)
        humanoid->leg += 0.5f * kkh_v3_length(kkh_role_bone(humanoid, humanoid->rest, kkh_limb_bones[bone]));
    return standing;
}

kkh_quat kkh_curled_finger(size_t role, float grip)
{
    /* For the index, middle, little and ring fingers, in radians: each joint's curl from flat, and how far
     * the finger closes in on the middle one. */
    static const float curls[4][4] = {{0.26f, 0.68f, 0.90f, 0.90f},
                                      {0.34f, 0.84f, 1.10f, 1.10f},
                                      {0.44f, 1.00f, 1.28f, 1.28f},
                                      {0.40f, 0.94f, 1.22f, 1.22f}};
    static const float closings[4] = {0.07f, 0.0f, -0.14f, -0.06f};
    /* Where the bones of a left thumb point, with the fingers along +X and the palm down: beside the index.
     */
    static const kkh_vec3 thumb[4] = {
        {0.78f, -0.45f, 0.43f}, {0.92f, -0.35f, 0.16f}, {0.88f, -0.46f, -0.08f}, {0.88f, -0.46f, -0.08f}};
    KKH_ASSERT(kkh_role_is_finger(role));
    const bool right = role > KKH_UAL_HAND_R;
    const size_t at = role - (right ? KKH_UAL_INDEX_01_R : KKH_UAL_INDEX_01_L);
    const kkh_vec3 thumb_in_t =
        kkh_v3_sub(kkh_ual_rest[KKH_UAL_THUMB_03_L].origin, kkh_ual_rest[KKH_UAL_THUMB_01_L].origin);
    const kkh_quat turn =
        at < 16
            ? kkh_quat_mul(kkh_quat_from_axis_angle(kkh_v3(0.0f, 0.0f, -1.0f), grip * curls[at / 4][at % 4]),
                           kkh_quat_from_axis_angle(kkh_v3(0.0f, 1.0f, 0.0f), closings[at / 4]))
            : kkh_quat_between(kkh_v3_unit(thumb_in_t), kkh_v3_unit(thumb[at % 4]));
    return right ? kkh_quat_mirror(turn) : turn;
}
