/* What the gaits are built from. Each limb is worked out as a left one, and mirrored for the right. Angles
 * are in degrees, and lengths in the mannequin's metres. */
#ifndef KKH_ANIM_GAIT_POSTURE_H
#define KKH_ANIM_GAIT_POSTURE_H

#include "anim/gait/gait.h"

/* One turn after another: `roll` about Z, `pitch` about X, `yaw` about Y. They are positive for the left side
 * up, the front down and the face to the left. */
kkh_quat kkh_gait_angles(float pitch, float yaw, float roll);

/* 1 at `peak`, and `cycles` times in a loop. */
static inline float kkh_gait_wave(float phase, float cycles, float peak)
{
    return kkh_cos(2.0f * KKH_PI * cycles * (phase - peak));
}

typedef struct kkh_gait_arm {
    float shrug;
    float forward;
    float out;
    float inward_roll;
    float elbow;
    float wrist; /* towards the thumb */
    float grip;  /* see kkh_curled_finger */
} kkh_gait_arm;

typedef struct kkh_gait_foot {
    kkh_vec3 ankle;
    float pitch;
    float toe_pitch;
    float yaw;
} kkh_gait_foot;

/* Set the hips and the trunk first. These add the style's own bearing, such as an elder's stoop. */
void kkh_gait_set_trunk(kkh_gait_pose *pose, const kkh_gait_style *style, kkh_quat pelvis, kkh_quat chest,
                        kkh_quat head);
void kkh_gait_set_arm(kkh_gait_pose *pose, const kkh_gait_style *style, bool right, kkh_gait_arm arm);
void kkh_gait_set_leg(kkh_gait_pose *pose, bool right, kkh_gait_foot foot);

static inline kkh_vec3 kkh_mannequin_bone(size_t role)
{
    return kkh_v3_sub(kkh_ual_rest[role + 1].origin, kkh_ual_rest[role].origin);
}

#endif
