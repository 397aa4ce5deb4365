#include "acting/gaze.h"

#include "base/error.h"
#include "body/pose_frames.h"
#include "body/roles.h"
#include "body/transform.h"

#include <kkhuman/anatomy.h>

/* The least and the most of yaw, and of pitch. */
static const float head_limits[2][2] = {{-1.2f, 1.2f}, {-0.65f, 0.55f}};
static const float eye_limits[2][2] = {{-0.42f, 0.42f}, {-0.37f, 0.31f}};
static const float farthest_yaw = 1.95f; /* that is looked at at all */
static const float head_share = 0.78f;
static const float neck_share = 0.4f;     /* of the head's turn */
static const float clip_kept = 0.2f;      /* of the head's own movement in the pose */
static const float head_quickness = 8.0f; /* 1/s, of a critically damped spring */
static const float eye_speed = 7.0f;      /* rad/s */
static const float far_shift = 0.45f;     /* a person blinks as the eyes go this far */
static const float most_vergence = 0.2f;

kkh_status kkh_gaze_start(kkh_gaze *gaze, const kkh_body *body, kkh_error *error)
{
    *gaze = (kkh_gaze){.neck = KKH_NONE, .head = KKH_NONE, .eye_joints = {KKH_NONE, KKH_NONE}};
    kkh_socket sockets[KKH_SOCKET_COUNT];
    const kkh_status status = kkh_body_sockets(body, sockets, NULL);
    if (status != KKH_OK)
        return status == KKH_ERROR_MEMORY ? kkh_fail_memory(error) : KKH_OK;
    const kkh_rig *rig = body->rig;
    kkh_roles roles;
    kkh_roles_find(rig, &roles);
    gaze->neck = roles.joint[KKH_UAL_NECK_01];
    gaze->head = roles.joint[KKH_UAL_HEAD];
    float eyes[16];
    KKH_TRY(kkh_socket_matrix(&sockets[KKH_SOCKET_EYES], rig, rig->rest, eyes, error));
    const kkh_vec3 head = kkh_pose_frame(rig, rig->rest, gaze->head).origin;
    for (size_t side = 0; side < 2; side++) {
        const kkh_vec3 aside = {(side == 0 ? 0.5f : -0.5f) * sockets[KKH_SOCKET_EYES].width, 0.0f, 0.0f};
        gaze->eye_offsets[side] = kkh_v3_sub(kkh_matrix_move(eyes, aside), head);
        gaze->eye_joints[side] = roles.eyes[side];
    }
    return KKH_OK;
}

/* The joint's rotation away from rest. */
static kkh_quat change_of(const kkh_rig *rig, const kkh_transform *pose, uint32_t joint)
{
    return kkh_quat_mul(kkh_pose_frame(rig, pose, joint).rotation,
                        kkh_quat_inverse(kkh_pose_frame(rig, rig->rest, joint).rotation));
}

static void angles_within(kkh_quat frame, kkh_vec3 direction, float angles[2])
{
    const kkh_vec3 local = kkh_quat_rotate(kkh_quat_inverse(frame), direction);
    angles[0] = kkh_atan2(local.x, local.z);
    angles[1] = kkh_atan2(local.y, sqrtf(local.x * local.x + local.z * local.z));
}

static kkh_quat turn_of(float yaw, float pitch)
{
    return kkh_quat_mul(kkh_quat_from_axis_angle(kkh_v3(0.0f, 1.0f, 0.0f), yaw),
                        kkh_quat_from_axis_angle(kkh_v3(-1.0f, 0.0f, 0.0f), pitch));
}

/* Solved exactly, so it is stable at any frame time. */
static void follow(float state[2], float goal, float seconds)
{
    const float decay = kkh_exp(-head_quickness * seconds);
    const float off = state[0] - goal;
    const float drift = (state[1] + head_quickness * off) * seconds;
    state[0] = goal + (off + drift) * decay;
    state[1] = (state[1] - head_quickness * drift) * decay;
}

static kkh_vec3 from_eye(const kkh_gaze *gaze, const kkh_rig *rig, const kkh_transform *pose, kkh_vec3 offset)
{
    const kkh_vec3 head = kkh_pose_frame(rig, pose, gaze->head).origin;
    return kkh_v3_sub(gaze->target,
                      kkh_v3_add(head, kkh_quat_rotate(change_of(rig, pose, gaze->head), offset)));
}

/* Gives the chest's frame and the target's angles in it, and returns whether it can be looked at. */
static bool find_target(const kkh_gaze *gaze, const kkh_rig *rig, const kkh_transform *pose, kkh_quat *chest,
                        float angles[2])
{
    *chest = change_of(rig, pose, rig->parents[gaze->neck != KKH_NONE ? gaze->neck : gaze->head]);
    angles_within(*chest,
                  from_eye(gaze, rig, pose, kkh_v3_lerp(gaze->eye_offsets[0], gaze->eye_offsets[1], 0.5f)),
                  angles);
    return gaze->has_target && fabsf(angles[0]) < farthest_yaw;
}

void kkh_gaze_turn_head(kkh_gaze *gaze, const kkh_rig *rig, kkh_transform *pose, float nod, float seconds)
{
    if (gaze->head == KKH_NONE)
        return;
    kkh_quat chest;
    float wanted[2];
    float own[2];
    float aimed[2];
    const bool attends = find_target(gaze, rig, pose, &chest, wanted);
    angles_within(chest, kkh_quat_rotate(change_of(rig, pose, gaze->head), kkh_v3(0.0f, 0.0f, 1.0f)), own);
    follow(gaze->attention, attends ? 1.0f : 0.0f, seconds);
    for (size_t axis = 0; axis < 2; axis++) {
        const float goal = kkh_clamp(head_share * wanted[axis], head_limits[axis][0], head_limits[axis][1]);
        follow(gaze->head_aim[axis], attends ? goal : 0.0f, seconds);
        aimed[axis] = gaze->head_aim[axis][0] + own[axis] * kkh_lerp(1.0f, clip_kept, gaze->attention[0]);
        aimed[axis] = kkh_clamp(aimed[axis], kkh_min(head_limits[axis][0], own[axis]),
                                kkh_max(head_limits[axis][1], own[axis]));
    }
    const kkh_quat within =
        kkh_quat_mul(turn_of(aimed[0], aimed[1] + nod), kkh_quat_inverse(turn_of(own[0], own[1])));
    kkh_quat swing = kkh_quat_mul(chest, kkh_quat_mul(within, kkh_quat_inverse(chest)));
    if (gaze->neck != KKH_NONE) {
        const kkh_quat part = kkh_quat_nlerp(KKH_QUAT_IDENTITY, swing, neck_share);
        kkh_pose_swing(rig, pose, gaze->neck, part);
        swing = kkh_quat_mul(swing, kkh_quat_inverse(part));
    }
    kkh_pose_swing(rig, pose, gaze->head, swing);
}

void kkh_gaze_aim_eyes(kkh_gaze *gaze, const kkh_rig *rig, const kkh_transform *pose, const float offset[2],
                       float seconds)
{
    float goals[2][2] = {{0.0f}};
    kkh_quat chest;
    if (gaze->head != KKH_NONE && find_target(gaze, rig, pose, &chest, goals[0])) {
        const kkh_quat head = change_of(rig, pose, gaze->head);
        for (size_t side = 0; side < 2; side++)
            angles_within(head, from_eye(gaze, rig, pose, gaze->eye_offsets[side]), goals[side]);
    } else {
        goals[0][0] = goals[0][1] = 0.0f;
    }
    gaze->has_shifted = false;
    for (size_t axis = 0; axis < 2; axis++) {
        /* The pair is limited as one, so that neither eye goes on without the other. */
        const float middle = 0.5f * (goals[0][axis] + goals[1][axis]) + offset[axis];
        const float both = kkh_clamp(middle, eye_limits[axis][0], eye_limits[axis][1]);
        const float apart =
            kkh_clamp(0.5f * (goals[0][axis] - goals[1][axis]), -most_vergence, most_vergence);
        for (size_t side = 0; side < 2; side++) {
            const float move = both + (side == 0 ? apart : -apart) - gaze->eye_aims[side][axis];
            gaze->eye_aims[side][axis] += kkh_clamp(move, -eye_speed * seconds, eye_speed * seconds);
            gaze->has_shifted |= fabsf(move) > far_shift;
        }
    }
}

void kkh_gaze_turn_eye_joints(const kkh_gaze *gaze, const kkh_rig *rig, kkh_transform *pose)
{
    for (size_t side = 0; side < 2; side++) {
        const uint32_t joint = gaze->eye_joints[side];
        if (joint == KKH_NONE)
            continue;
        const kkh_quat rest = kkh_pose_frame(rig, rig->rest, joint).rotation;
        const kkh_quat turn = turn_of(gaze->eye_aims[side][0], gaze->eye_aims[side][1]);
        const kkh_quat within = kkh_quat_mul(kkh_quat_inverse(rest), kkh_quat_mul(turn, rest));
        kkh_quat_store(pose[joint].rotation,
                       kkh_quat_unit(kkh_quat_mul(kkh_quat_load(rig->rest[joint].rotation), within)));
    }
}
