#include "anim/grip.h"

#include "body/pose_frames.h"
#include "body/transform.h"

#include <string.h>

/* In palm lengths, so that a fist has one shape at any size. They suit a handle of 3 cm in an adult's hand.
 */
static const float handle_behind_knuckles = 0.06f;
static const float handle_off_knuckles = 0.29f;
static const float finger_ring = 0.235f; /* from the handle's axis to a finger's bones */
static const float thumb_ring = 0.30f;
static const float thumb_along_handle = 0.44f;
static const float gathering = 0.22f; /* how far fingers lean towards the middle one */
static const float last_bone = 0.85f; /* of the one before it, where a rig has no tip */

/* Where around the handle the thumb's last two joints and its tip lie, in radians from behind it. */
static const float thumb_bearings[3] = {0.15f, 1.05f, 1.9f};

enum {
    FIRST_THUMB_BONE = 12
};

static const uint8_t knuckles[4] = {KKH_UAL_INDEX_01_L, KKH_UAL_MIDDLE_01_L, KKH_UAL_RING_01_L,
                                    KKH_UAL_PINKY_01_L};

static kkh_vec3 origin_of(const kkh_rig *rig, const kkh_transform *pose, uint32_t joint)
{
    return kkh_pose_frame(rig, pose, joint).origin;
}

bool kkh_hilt_find(const kkh_rig *rig, const kkh_roles *roles, size_t side, kkh_hilt *handle)
{
    const size_t arm = side * KKH_UAL_ARM_JOINTS;
    kkh_vec3 found[4];
    kkh_vec3 sum = {0.0f, 0.0f, 0.0f};
    size_t count = 0;
    for (size_t finger = 0; finger < 4; finger++) {
        if (!kkh_roles_have_finger(roles->joint, knuckles[finger] + arm))
            continue;
        found[count] = origin_of(rig, rig->rest, roles->joint[knuckles[finger] + arm]);
        sum = kkh_v3_add(sum, found[count++]);
    }
    if (count < 2)
        return false;
    const kkh_vec3 middle = kkh_v3_scale(sum, 1.0f / (float)count);
    const kkh_vec3 reach = kkh_v3_sub(middle, origin_of(rig, rig->rest, roles->joint[KKH_UAL_HAND_L + arm]));
    handle->palm = kkh_v3_length(reach);
    handle->axis = kkh_v3_unit(kkh_v3_sub(found[0], found[count - 1]));
    handle->ahead = kkh_v3_unit_or(kkh_v3_reject(reach, handle->axis), kkh_v3_perpendicular(handle->axis));
    handle->inward = kkh_v3_scale(kkh_v3_cross(handle->ahead, handle->axis), side == 0 ? 1.0f : -1.0f);
    handle->centre = kkh_v3_add_scaled(middle, handle->ahead, -handle_behind_knuckles * handle->palm);
    handle->centre = kkh_v3_add_scaled(handle->centre, handle->inward, handle_off_knuckles * handle->palm);
    return true;
}

kkh_vec3 kkh_finger_bone(const kkh_rig *rig, const kkh_transform *pose, const uint32_t *joints)
{
    const kkh_frame frame = kkh_pose_frame(rig, pose, joints[0]);
    if (joints[1] != KKH_NONE)
        return kkh_v3_sub(origin_of(rig, pose, joints[1]), frame.origin);
    const kkh_frame rest = kkh_pose_frame(rig, rig->rest, joints[0]);
    const kkh_vec3 before = kkh_v3_sub(rest.origin, origin_of(rig, rig->rest, joints[-1]));
    return kkh_quat_rotate(kkh_quat_mul(frame.rotation, kkh_quat_inverse(rest.rotation)),
                           kkh_v3_scale(before, last_bone));
}

/* Turns the bone across the handle until its end lies on the ring around it, or as near as it gets. */
static void wrap_bone(const kkh_rig *rig, const kkh_hilt *handle, const uint32_t *joints, float clear,
                      kkh_transform *pose)
{
    const kkh_vec3 bone = kkh_finger_bone(rig, pose, joints);
    const kkh_vec3 flat = kkh_v3_unit_or(kkh_v3_reject(bone, handle->axis), handle->ahead);
    const kkh_vec3 to_axis =
        kkh_v3_reject(kkh_v3_sub(handle->centre, origin_of(rig, pose, joints[0])), handle->axis);
    const float length = kkh_v3_length(bone);
    const float distance = kkh_v3_length(to_axis);
    /* The bone is a chord of the ring, which is widened so that the chord's middle stays out of the handle.
     */
    const float ring = sqrtf(clear * clear + 0.12f * length * length);
    const float opening = kkh_acos((length * length + distance * distance - ring * ring) /
                                   kkh_max(2.0f * length * distance, 1e-12f));
    const kkh_vec3 curl = kkh_v3_cross(handle->ahead, handle->inward);
    const kkh_vec3 wanted = kkh_quat_rotate(kkh_quat_from_axis_angle(curl, -opening), kkh_v3_unit(to_axis));
    const float angle = kkh_atan2(kkh_v3_dot(kkh_v3_cross(flat, wanted), curl), kkh_v3_dot(flat, wanted));
    const float aside = kkh_v3_dot(kkh_v3_sub(handle->centre, origin_of(rig, pose, joints[0])), handle->axis);
    const kkh_vec3 gathered =
        kkh_v3_unit(kkh_v3_add_scaled(flat, handle->axis, gathering * aside / handle->palm));
    kkh_pose_swing(
        rig, pose, joints[0],
        kkh_quat_mul(kkh_quat_from_axis_angle(curl, angle), kkh_quat_between(kkh_v3_unit(bone), gathered)));
}

static void wrap_thumb_bone(const kkh_rig *rig, const kkh_hilt *handle, const uint32_t *joints, float bearing,
                            float ring, kkh_transform *pose)
{
    const kkh_vec3 around =
        kkh_v3_add_scaled(kkh_v3_scale(handle->ahead, -kkh_cos(bearing)), handle->inward, kkh_sin(bearing));
    kkh_vec3 goal = kkh_v3_add_scaled(handle->centre, around, ring);
    goal = kkh_v3_add_scaled(goal, handle->axis, thumb_along_handle * handle->palm);
    kkh_pose_swing(rig, pose, joints[0],
                   kkh_quat_between(kkh_v3_unit(kkh_finger_bone(rig, pose, joints)),
                                    kkh_v3_unit(kkh_v3_sub(goal, origin_of(rig, pose, joints[0])))));
}

void kkh_finger_wrap(const kkh_rig *rig, const kkh_hilt *handle, const uint32_t *joints, size_t bone,
                     float ring, float gain, kkh_transform *pose)
{
    /* The thumb is no longer on a thick handle, and so gets less far round it. */
    const float share = 1.0f / (1.0f + gain / (thumb_ring * handle->palm));
    if (bone < FIRST_THUMB_BONE)
        wrap_bone(rig, handle, joints, ring, pose);
    else
        wrap_thumb_bone(rig, handle, joints, share * thumb_bearings[bone - FIRST_THUMB_BONE], ring, pose);
}

void kkh_fist_find(const kkh_rig *rig, const kkh_roles *roles, size_t side, kkh_transform *scratch,
                   kkh_fist *fist)
{
    kkh_hilt handle;
    fist->count = 0;
    if (!kkh_hilt_find(rig, roles, side, &handle))
        return;
    memcpy(scratch, rig->rest, rig->joint_count * sizeof *scratch);
    for (size_t finger = 0; finger < 5; finger++) {
        const size_t role = KKH_UAL_INDEX_01_L + 4 * finger + side * KKH_UAL_ARM_JOINTS;
        if (!kkh_roles_have_finger(roles->joint, role))
            continue;
        for (size_t bone = 0; bone < 3 && roles->joint[role + bone] != KKH_NONE; bone++) {
            const uint32_t *joints = &roles->joint[role + bone];
            kkh_finger_wrap(rig, &handle, joints, 3 * finger + bone,
                            (finger == 4 ? thumb_ring : finger_ring) * handle.palm, 0.0f, scratch);
            fist->joints[fist->count] = joints[0];
            fist->rotations[fist->count++] = kkh_quat_load(scratch[joints[0]].rotation);
        }
    }
}
