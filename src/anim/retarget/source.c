#include "anim/retarget/source.h"

#include "base/error.h"

/* A clip has no mesh, so its soles are those of an average foot. In legs. */
static const float heel_behind_ankle = 0.06f;
static const float ball_ahead_of_ankle = 0.17f;
static const float usual_ankle_height = 0.09f;
static const float toes_to_instep = 0.65f; /* of their lengths */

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

static void measure_feet(kkh_retarget_source *source)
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
    source->on_floor = ankle - drop > -0.04f * humanoid->leg && ankle - drop < 0.25f * humanoid->leg;
    source->ankle_height = source->on_floor ? ankle : kkh_max(drop, usual_ankle_height * humanoid->leg);
}

/* A lone joint is no finger: CMU's stands for the whole hand, and holds only noise. */
static bool drives_finger(const kkh_humanoid *humanoid, size_t role)
{
    const size_t hand = role > KKH_UAL_HAND_R ? KKH_UAL_HAND_R : KKH_UAL_HAND_L;
    const size_t knuckle = role - (role - hand - 1) % 4;
    return kkh_humanoid_has(humanoid, knuckle) && kkh_humanoid_has(humanoid, knuckle + 1);
}

static void find_drivers(kkh_retarget_source *source)
{
    const kkh_humanoid *humanoid = &source->humanoid;
    for (size_t role = 0; role < KKH_UAL_COUNT; role++)
        source->drivers[role] = kkh_ual_takes_skin((uint32_t)role) ? humanoid->roles.joint[role] : KKH_NONE;
    /* Where an upper limb shares its twist among joints, the last of them has all of it. */
    for (size_t bone = 0; bone < KKH_LIMB_BONES; bone += 2)
        source->drivers[kkh_limb_bones[bone]] =
            humanoid->rig->parents[humanoid->roles.joint[kkh_limb_bones[bone + 1]]];

    for (size_t role = 0; role < KKH_UAL_COUNT; role++) {
        const uint32_t driver = source->drivers[role];
        if (kkh_role_is_finger(role) && !drives_finger(humanoid, role)) {
            source->drivers[role] = source->drivers[role > KKH_UAL_HAND_R ? KKH_UAL_HAND_R : KKH_UAL_HAND_L];
            source->to_turn[role] =
                kkh_quat_mul(source->to_turn[role > KKH_UAL_HAND_R ? KKH_UAL_HAND_R : KKH_UAL_HAND_L],
                             kkh_relaxed_finger(role));
        } else if (driver != KKH_NONE) {
            source->to_turn[role] =
                kkh_quat_mul(kkh_quat_inverse(humanoid->rest[driver].rotation), humanoid->rest_turns[role]);
        }
    }
}

kkh_status kkh_retarget_source_open(kkh_retarget_source *source, kkh_arena *arena, const kkh_rig *skeleton,
                                    const kkh_clip *clip, float start, kkh_error *error)
{
    kkh_humanoid *humanoid = &source->humanoid;
    KKH_TRY(kkh_humanoid_open(humanoid, arena, skeleton, "the clip's skeleton", error));
    source->clip = clip;
    source->pose = KKH_NEW(arena, kkh_transform, skeleton->joint_count);
    source->frames = KKH_NEW(arena, kkh_frame, skeleton->joint_count);
    if (!source->pose || !source->frames)
        return kkh_fail_memory(error);
    /* Some files lay every bone along one axis, and only their keys unfold a person. */
    if (!kkh_humanoid_rest_in(humanoid, skeleton->rest)) {
        kkh_clip_sample(skeleton, clip, 0.0f, source->pose);
        kkh_humanoid_rest_in(humanoid, source->pose);
    }
    if (!(humanoid->leg > 1e-9f && humanoid->leg < 1e9f))
        return kkh_fail(error, KKH_ERROR_MISMATCH, "the legs of the clip's skeleton have no usable length");
    measure_feet(source);
    find_drivers(source);

    /* A capture starts anywhere in its studio. */
    kkh_clip_sample(skeleton, clip, start, source->pose);
    kkh_humanoid_place(humanoid, source->pose, source->frames);
    source->origin = kkh_humanoid_hips(humanoid, source->on_floor ? humanoid->rest : source->frames);
    source->origin.y = 0.0f;
    return KKH_OK;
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
    read_turns(source, sampled->turns);
    sampled->hips = kkh_v3_scale(kkh_v3_sub(kkh_humanoid_hips(humanoid, source->frames), source->origin),
                                 1.0f / humanoid->leg);
    sampled->root = kkh_v3(0.0f, 0.0f, 0.0f);
    if (source->on_floor && kkh_humanoid_has(humanoid, KKH_UAL_ROOT)) {
        const kkh_vec3 travel = kkh_v3_sub(kkh_role_origin(humanoid, source->frames, KKH_UAL_ROOT),
                                           kkh_role_origin(humanoid, humanoid->rest, KKH_UAL_ROOT));
        sampled->root = kkh_v3(travel.x / humanoid->leg, 0.0f, travel.z / humanoid->leg);
    }
    for (size_t side = 0; side < 2; side++)
        sampled->soles[side] = sole_height(source, sampled->turns, side);
    sampled->stride =
        kkh_v3_scale(kkh_v3_sub(ball_of(source, sampled->turns, 0), ball_of(source, sampled->turns, 1)),
                     1.0f / humanoid->leg);
}
