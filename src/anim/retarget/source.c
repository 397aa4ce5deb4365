#include "anim/retarget/source.h"

#include "base/error.h"

/* A clip has no mesh, so its soles are those of an average foot. In legs. */
static const float heel_behind_ankle = 0.06f;
static const float ball_ahead_of_ankle = 0.17f;
static const float usual_ankle_height = 0.09f;
static const float toes_to_instep = 0.65f;     /* of their lengths */
static const float usual_instep_slope = 0.45f; /* radians */

/* CMU's rest pose swings each leg out by 20 degrees, foot and all, so its soles are not level. The sign of
 * that is a foot which slopes sideways as the shin does. */
static void find_foot_roll(kkh_humanoid *humanoid, size_t foot)
{
    if (!kkh_humanoid_has(humanoid, foot + 1))
        return;
    const kkh_vec3 shin = kkh_role_bone(humanoid, humanoid->rest, foot - 1);
    const kkh_vec3 instep = kkh_role_bone(humanoid, humanoid->rest, foot);
    const float lean = kkh_atan2(shin.x, -shin.y);
    if (fabsf(lean) < 0.2f || fabsf(kkh_atan2(instep.x, -instep.y) - lean) > 0.05f)
        return;
    for (size_t role = foot; role <= foot + 2; role++)
        humanoid->rest_turns[role] = kkh_quat_from_axis_angle(kkh_v3(0.0f, 0.0f, 1.0f), lean);
}

static void measure_feet(kkh_retarget_source *source, bool floor_unknown)
{
    kkh_humanoid *humanoid = &source->humanoid;
    float ankle = INFINITY;
    float drop = 0.0f;
    for (size_t side = 0; side < 2; side++) {
        const size_t foot = KKH_UAL_FOOT_L + side * KKH_UAL_LEG_JOINTS;
        find_foot_roll(humanoid, foot);
        source->ankle_to_ball[side] = kkh_humanoid_has(humanoid, foot + 1)
                                          ? kkh_quat_rotate(kkh_quat_inverse(humanoid->rest_turns[foot]),
                                                            kkh_role_bone(humanoid, humanoid->rest, foot))
                                          : kkh_v3(0.0f, 0.0f, ball_ahead_of_ankle * humanoid->leg);
        ankle = kkh_min(ankle, kkh_role_origin(humanoid, humanoid->rest, foot).y);
        drop = kkh_max(drop, -source->ankle_to_ball[side].y);
    }
    source->on_floor =
        !floor_unknown && ankle - drop > -0.04f * humanoid->leg && ankle - drop < 0.25f * humanoid->leg;
    source->ankle_height = source->on_floor ? ankle : kkh_max(drop, usual_ankle_height * humanoid->leg);
}

/* A zero pose may lay every bone along an axis: collar bones that point up, or feet that carry on down the
 * shin. No body stands so, and a neutral one has them sideways and forward. */
static void find_folded_bones(kkh_humanoid *humanoid)
{
    for (size_t side = 0; side < 2; side++) {
        const size_t clavicle = kkh_limb_role(false, side) - 1;
        const size_t foot = kkh_limb_role(true, side) + 2;
        const kkh_vec3 outward = {side == 0 ? 1.0f : -1.0f, 0.0f, 0.0f};
        if (kkh_humanoid_has(humanoid, clavicle)) {
            const kkh_vec3 bone = kkh_v3_unit_or(kkh_role_bone(humanoid, humanoid->rest, clavicle), outward);
            if (kkh_v3_dot(bone, outward) < 0.35f)
                humanoid->rest_turns[clavicle] = kkh_quat_between(outward, bone);
        }
        if (kkh_humanoid_has(humanoid, foot + 1) &&
            kkh_v3_unit(kkh_role_bone(humanoid, humanoid->rest, foot)).y < -0.99f) {
            humanoid->rest_turns[foot] =
                kkh_quat_from_axis_angle(kkh_v3(1.0f, 0.0f, 0.0f), 0.5f * KKH_PI - usual_instep_slope);
            humanoid->rest_turns[foot + 1] =
                kkh_quat_from_axis_angle(kkh_v3(1.0f, 0.0f, 0.0f), 0.5f * KKH_PI);
        }
    }
}

static void find_drivers(kkh_retarget_source *source)
{
    const kkh_humanoid *humanoid = &source->humanoid;
    for (size_t role = 0; role < KKH_UAL_COUNT; role++)
        source->drivers[role] = kkh_ual_takes_skin((uint32_t)role) ? humanoid->roles.joint[role] : KKH_NONE;
    for (size_t side = 0; side < 2; side++) {
        uint32_t *hand = &source->drivers[kkh_limb_role(false, side) + 2];
        *hand = kkh_palm_joint(humanoid->rig, *hand);
    }
    /* Where an upper limb shares its twist among joints, the last of them has all of it. */
    for (size_t bone = 0; bone < KKH_LIMB_BONES; bone += 2) {
        const uint32_t *joints = humanoid->roles.joint + kkh_limb_bones[bone];
        if (kkh_rig_steps_up(humanoid->rig, joints[1], joints[0]) > 0)
            source->drivers[kkh_limb_bones[bone]] = humanoid->rig->parents[joints[1]];
    }

    for (size_t role = 0; role < KKH_UAL_COUNT; role++) {
        const uint32_t driver = source->drivers[role];
        if (kkh_role_is_finger(role) && !kkh_roles_have_finger(humanoid->roles.joint, role)) {
            source->drivers[role] = source->drivers[role > KKH_UAL_HAND_R ? KKH_UAL_HAND_R : KKH_UAL_HAND_L];
            source->to_turn[role] =
                kkh_quat_mul(source->to_turn[role > KKH_UAL_HAND_R ? KKH_UAL_HAND_R : KKH_UAL_HAND_L],
                             kkh_curled_finger(role, KKH_LOOSE_GRIP));
        } else if (driver != KKH_NONE) {
            source->to_turn[role] =
                kkh_quat_mul(kkh_quat_inverse(humanoid->rest[driver].rotation), humanoid->rest_turns[role]);
        }
    }
}

kkh_status kkh_retarget_source_open(kkh_retarget_source *source, kkh_arena *arena, const kkh_clips *clips,
                                    const kkh_clip *clip, float start, kkh_error *error)
{
    kkh_humanoid *humanoid = &source->humanoid;
    const kkh_rig *skeleton = &clips->skeleton;
    KKH_TRY(kkh_humanoid_open(humanoid, arena, skeleton, "the clip's skeleton", error));
    source->clip = clip;
    source->pose = KKH_NEW(arena, kkh_transform, skeleton->joint_count);
    source->frames = KKH_NEW(arena, kkh_frame, skeleton->joint_count);
    if (!source->pose || !source->frames)
        return kkh_fail_memory(error);
    kkh_humanoid_rest_in(humanoid, clips->neutral ? clips->neutral : skeleton->rest);
    if (!(humanoid->leg > 1e-9f && humanoid->leg < 1e9f))
        return kkh_fail(error, KKH_ERROR_MISMATCH, "the legs of the clip's skeleton have no usable length");
    find_folded_bones(humanoid);
    measure_feet(source, clips->floor_unknown);
    find_drivers(source);

    /* A capture starts anywhere in its studio. */
    kkh_clip_sample(skeleton, clip, start, source->pose);
    kkh_humanoid_place(humanoid, source->pose, source->frames);
    source->origin = kkh_humanoid_hips(humanoid, source->on_floor ? humanoid->rest : source->frames);
    source->origin.y = 0.0f;
    return KKH_OK;
}

/* A hand or foot that hangs from the root keeps its own rotation while it is at the end of its limb. If the
 * limb leaves it behind, it goes with the limb. */
static void attach_loose_end(kkh_retarget_source *source, size_t role)
{
    const kkh_humanoid *humanoid = &source->humanoid;
    const uint32_t lower = humanoid->roles.joint[role - 1];
    const uint32_t end = humanoid->roles.joint[role];
    if (kkh_rig_steps_up(humanoid->rig, end, lower) > 0)
        return;
    kkh_frame *frames = source->frames;
    const kkh_quat change =
        kkh_quat_mul(frames[lower].rotation, kkh_quat_inverse(humanoid->rest[lower].rotation));
    const kkh_vec3 own = frames[end].origin;
    const kkh_vec3 carried = kkh_v3_add(
        frames[lower].origin, kkh_quat_rotate(change, kkh_role_bone(humanoid, humanoid->rest, role - 1)));
    const kkh_quat with_limb = kkh_quat_mul(kkh_quat_mul(change, humanoid->rest[end].rotation),
                                            kkh_quat_inverse(frames[end].rotation));
    const kkh_quat turn =
        kkh_quat_nlerp(KKH_QUAT_IDENTITY, with_limb,
                       kkh_smoothstep(0.02f, 0.1f, kkh_v3_distance(own, carried) / humanoid->leg));
    for (uint32_t joint = end; joint < humanoid->rig->joint_count; joint++)
        if (joint == end || kkh_rig_steps_up(humanoid->rig, joint, end) > 0)
            frames[joint] =
                (kkh_frame){kkh_v3_add(carried, kkh_quat_rotate(turn, kkh_v3_sub(frames[joint].origin, own))),
                            kkh_quat_mul(turn, frames[joint].rotation)};
}

/* A role with no joint follows its parent or, in the trunk, goes halfway to the next joint. */
static void read_turns(const kkh_retarget_source *source, kkh_quat *turns)
{
    turns[KKH_UAL_ROOT] = KKH_QUAT_IDENTITY;
    for (size_t role = KKH_UAL_PELVIS; role < KKH_UAL_COUNT; role++) {
        const uint32_t driver = source->drivers[role];
        turns[role] = driver == KKH_NONE
                          ? turns[kkh_ual_parents[role]]
                          : kkh_quat_mul(source->frames[driver].rotation, source->to_turn[role]);
    }
    for (size_t role = KKH_UAL_NECK_01; role > KKH_UAL_PELVIS; role--)
        if (source->drivers[role] == KKH_NONE)
            turns[role] = kkh_quat_nlerp(turns[role], turns[role + 1], 0.5f);

    /* Joints within a limb, or keys that move joints, can take a bone off the line that its rotation says. */
    for (size_t bone = 0; bone < KKH_LIMB_BONES; bone++) {
        const size_t role = kkh_limb_bones[bone];
        const kkh_vec3 in_t =
            kkh_v3_unit(kkh_v3_sub(kkh_ual_rest[role + 1].origin, kkh_ual_rest[role].origin));
        const kkh_vec3 turned = kkh_quat_rotate(turns[role], in_t);
        const kkh_vec3 actual =
            kkh_v3_unit_or(kkh_role_bone(&source->humanoid, source->frames, role), turned);
        turns[role] = kkh_quat_mul(kkh_quat_between(turned, actual), turns[role]);
    }
}

static float sole_height(const kkh_retarget_source *source, const kkh_quat *turns, size_t side)
{
    const size_t foot = KKH_UAL_FOOT_L + side * KKH_UAL_LEG_JOINTS;
    const float leg = source->humanoid.leg;
    const float depth = source->ankle_height;
    const kkh_vec3 ball = source->ankle_to_ball[side];
    const float heel = kkh_quat_rotate(turns[foot], kkh_v3(0.0f, -depth, -heel_behind_ankle * leg)).y;
    const float pad = kkh_quat_rotate(turns[foot], kkh_v3(0.0f, -depth, ball.z)).y;
    const float tip =
        kkh_quat_rotate(turns[foot], ball).y +
        kkh_quat_rotate(turns[foot + 1], kkh_v3(0.0f, -depth - ball.y, toes_to_instep * ball.z)).y;
    return (kkh_role_origin(&source->humanoid, source->frames, foot).y + kkh_min(heel, kkh_min(pad, tip))) /
           leg;
}

static kkh_vec3 ball_of(const kkh_retarget_source *source, const kkh_quat *turns, size_t side)
{
    const size_t foot = KKH_UAL_FOOT_L + side * KKH_UAL_LEG_JOINTS;
    return kkh_v3_add(kkh_role_origin(&source->humanoid, source->frames, foot),
                      kkh_quat_rotate(turns[foot], source->ankle_to_ball[side]));
}

void kkh_retarget_source_sample(kkh_retarget_source *source, float time, kkh_source_pose *sampled)
{
    kkh_humanoid *humanoid = &source->humanoid;
    kkh_clip_sample(humanoid->rig, source->clip, time, source->pose);
    kkh_humanoid_place(humanoid, source->pose, source->frames);
    for (size_t limb = 0; limb < 4; limb++)
        attach_loose_end(source, kkh_limb_role(limb >= 2, limb % 2) + 2);
    read_turns(source, sampled->turns);
    sampled->hips = kkh_v3_scale(kkh_v3_sub(kkh_humanoid_hips(humanoid, source->frames), source->origin),
                                 1.0f / humanoid->leg);
    sampled->root = kkh_v3(0.0f, 0.0f, 0.0f);
    sampled->root_heading = 0.0f;
    if (source->on_floor && kkh_humanoid_has(humanoid, KKH_UAL_ROOT)) {
        const kkh_vec3 travel = kkh_v3_sub(kkh_role_origin(humanoid, source->frames, KKH_UAL_ROOT),
                                           kkh_role_origin(humanoid, humanoid->rest, KKH_UAL_ROOT));
        sampled->root = kkh_v3(travel.x / humanoid->leg, 0.0f, travel.z / humanoid->leg);
        const uint32_t root = humanoid->roles.joint[KKH_UAL_ROOT];
        sampled->root_heading = kkh_heading_of(
            kkh_quat_mul(source->frames[root].rotation, kkh_quat_inverse(humanoid->rest[root].rotation)));
    }
    for (size_t side = 0; side < 2; side++)
        sampled->soles[side] = sole_height(source, sampled->turns, side);
    sampled->stride =
        kkh_v3_scale(kkh_v3_sub(ball_of(source, sampled->turns, 0), ball_of(source, sampled->turns, 1)),
                     1.0f / humanoid->leg);
}
