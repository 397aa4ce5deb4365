#include "anim/gait/posture.h"

#include "anim/humanoid.h"
#include "base/error.h"

/* From the pelvis to the head. A model at rest slumps, with a flat chest and its head ahead of its shoulders.
 */
static const float upright[] = {1.5f, 1.0f, -0.5f, -2.5f, -8.0f, -1.0f};
/* An elder's stoop: the pelvis tucks under, the upper back rounds, and the neck juts to keep the eyes ahead.
 */
static const float stoop[] = {-5.5f, 1.0f, 8.5f, 17.5f, 27.0f, 6.0f};
/* A heavy body leans back from its belly. */
static const float counterpoise[] = {1.5f, -1.0f, -2.5f, -2.0f, 1.0f, 0.0f};

kkh_quat kkh_gait_angles(float pitch, float yaw, float roll)
{
    const float radians = KKH_PI / 180.0f;
    const kkh_quat about_x = kkh_quat_from_axis_angle(kkh_v3(1.0f, 0.0f, 0.0f), pitch * radians);
    const kkh_quat about_y = kkh_quat_from_axis_angle(kkh_v3(0.0f, 1.0f, 0.0f), yaw * radians);
    const kkh_quat about_z = kkh_quat_from_axis_angle(kkh_v3(0.0f, 0.0f, 1.0f), roll * radians);
    return kkh_quat_mul(about_y, kkh_quat_mul(about_x, about_z));
}

static void set_turn(kkh_gait_pose *pose, size_t left_role, bool right, kkh_quat left_turn)
{
    const size_t across = left_role >= KKH_UAL_THIGH_L ? KKH_UAL_LEG_JOINTS : KKH_UAL_ARM_JOINTS;
    pose->turns[left_role + (right ? across : 0)] = right ? kkh_quat_mirror(left_turn) : left_turn;
}

static kkh_quat as_left(kkh_quat turn, bool right)
{
    return right ? kkh_quat_mirror(turn) : turn;
}

void kkh_gait_set_trunk(kkh_gait_pose *pose, const kkh_gait_style *style, kkh_quat pelvis, kkh_quat chest,
                        kkh_quat head)
{
    const kkh_quat turns[] = {
        pelvis, kkh_quat_nlerp(pelvis, chest, 0.4f), kkh_quat_nlerp(pelvis, chest, 0.75f),
        chest,  kkh_quat_nlerp(chest, head, 0.5f),   head};
    pose->turns[KKH_UAL_ROOT] = KKH_QUAT_IDENTITY;
    for (size_t at = 0; at < KKH_COUNT_OF(turns); at++)
        pose->turns[KKH_UAL_PELVIS + at] =
            kkh_quat_mul(turns[at], kkh_gait_angles(upright[at] + style->elder * stoop[at] +
                                                        style->heavy * counterpoise[at],
                                                    0.0f, 0.0f));
}

void kkh_gait_set_arm(kkh_gait_pose *pose, const kkh_gait_style *style, bool right, kkh_gait_arm arm)
{
    const kkh_quat chest = as_left(pose->turns[KKH_UAL_SPINE_03], right);
    const float rounding = -2.0f + 9.0f * style->elder + 0.22f * arm.forward;
    set_turn(pose, KKH_UAL_CLAVICLE_L, right,
             kkh_quat_mul(chest, kkh_gait_angles(0.0f, -rounding, arm.shrug - 3.0f)));
    /* The arm hangs by its weight, so it takes the chest's heading and none of its lean. */
    const kkh_quat heading = kkh_quat_from_axis_angle(kkh_v3(0.0f, 1.0f, 0.0f), 0.6f * kkh_heading_of(chest));
    const float out = arm.out + 3.0f * style->heavy + 4.0f * style->child - 1.5f * style->feminine;
    const kkh_quat hanging = kkh_quat_mul(heading, kkh_gait_angles(-arm.forward, 0.0f, out - 90.0f));
    const kkh_quat upper =
        kkh_quat_mul(hanging, kkh_gait_angles(arm.inward_roll - 6.0f * style->feminine, 0.0f, 0.0f));
    const kkh_quat lower = kkh_quat_mul(
        upper, kkh_gait_angles(2.0f, -arm.elbow - 9.0f * style->elder, 1.0f + 4.0f * style->feminine));
    const kkh_quat hand = kkh_quat_mul(lower, kkh_gait_angles(2.0f, 6.0f - arm.wrist, 3.0f));
    set_turn(pose, KKH_UAL_UPPERARM_L, right, upper);
    set_turn(pose, KKH_UAL_LOWERARM_L, right, lower);
    set_turn(pose, KKH_UAL_HAND_L, right, hand);
    for (size_t finger = KKH_UAL_INDEX_01_L; finger <= KKH_UAL_THUMB_04_LEAF_L; finger++)
        set_turn(pose, finger, right, kkh_quat_mul(hand, kkh_curled_finger(finger, arm.grip)));
}

static kkh_quat aim_leg_bone(size_t role, kkh_vec3 direction, kkh_vec3 hinge)
{
    const kkh_vec3 up = kkh_v3_scale(direction, -1.0f);
    const kkh_quat plumb = kkh_quat_between(kkh_v3_unit(kkh_mannequin_bone(role)), kkh_v3(0.0f, -1.0f, 0.0f));
    return kkh_quat_mul(kkh_quat_from_axes(hinge, up, kkh_v3_cross(hinge, up)), plumb);
}

void kkh_gait_set_leg(kkh_gait_pose *pose, bool right, kkh_gait_foot foot)
{
    const float thigh = kkh_v3_length(kkh_mannequin_bone(KKH_UAL_THIGH_L));
    const float calf = kkh_v3_length(kkh_mannequin_bone(KKH_UAL_CALF_L));
    const kkh_vec3 hips = kkh_v3(right ? -pose->hips.x : pose->hips.x, pose->hips.y, pose->hips.z);
    const kkh_vec3 hip =
        kkh_v3_add(hips, kkh_quat_rotate(as_left(pose->turns[KKH_UAL_PELVIS], right),
                                         kkh_v3(kkh_ual_rest[KKH_UAL_THIGH_L].origin.x, 0.0f, 0.0f)));
    const kkh_vec3 down = kkh_v3_unit(kkh_v3_sub(foot.ankle, hip));
    /* The last few millimetres of reach come ever harder, so that the knee does not snap straight. */
    const float slack = thigh + calf - kkh_v3_distance(foot.ankle, hip);
    const float reach = thigh + calf - 0.5f * (slack + sqrtf(slack * slack + 0.003f * 0.003f));

    const kkh_vec3 side =
        kkh_quat_rotate(kkh_gait_angles(0.0f, 0.6f * foot.yaw, 0.0f), kkh_v3(1.0f, 0.0f, 0.0f));
    const kkh_vec3 hinge = kkh_v3_unit(kkh_v3_reject(side, down));
    const float along = (reach * reach + thigh * thigh - calf * calf) / (2.0f * reach);
    const kkh_vec3 knee = kkh_v3_add_scaled(kkh_v3_scale(down, along), kkh_v3_cross(down, hinge),
                                            sqrtf(kkh_max(thigh * thigh - along * along, 0.0f)));
    const kkh_vec3 shin = kkh_v3_sub(kkh_v3_scale(down, reach), knee);
    set_turn(pose, KKH_UAL_THIGH_L, right, aim_leg_bone(KKH_UAL_THIGH_L, kkh_v3_unit(knee), hinge));
    set_turn(pose, KKH_UAL_CALF_L, right, aim_leg_bone(KKH_UAL_CALF_L, kkh_v3_unit(shin), hinge));
    set_turn(pose, KKH_UAL_FOOT_L, right, kkh_gait_angles(foot.pitch, foot.yaw, 0.0f));
    set_turn(pose, KKH_UAL_BALL_L, right, kkh_gait_angles(foot.toe_pitch, foot.yaw, 0.0f));
    set_turn(pose, KKH_UAL_BALL_LEAF_L, right, kkh_gait_angles(foot.toe_pitch, foot.yaw, 0.0f));
}
