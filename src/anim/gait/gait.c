/* Feet are placed and the legs reach for them, so that they neither slide nor sink. Each limb is worked out
 * as a left one, and mirrored for the right. Angles are in degrees, and lengths in the mannequin's metres. */
#include "anim/gait/gait.h"

#include "anim/humanoid.h"
#include "base/error.h"

static const float stride = 1.3f;   /* of two steps */
static const float toe_off = 0.62f; /* the phase at which a foot that struck at 0 leaves the floor */

/* One turn after another: `roll` about Z, `pitch` about X, `yaw` about Y. They are positive for the left side
 * up, the front down and the face to the left. */
static kkh_quat angles(float pitch, float yaw, float roll)
{
    const float radians = KKH_PI / 180.0f;
    const kkh_quat about_x = kkh_quat_from_axis_angle(kkh_v3(1.0f, 0.0f, 0.0f), pitch * radians);
    const kkh_quat about_y = kkh_quat_from_axis_angle(kkh_v3(0.0f, 1.0f, 0.0f), yaw * radians);
    const kkh_quat about_z = kkh_quat_from_axis_angle(kkh_v3(0.0f, 0.0f, 1.0f), roll * radians);
    return kkh_quat_mul(about_y, kkh_quat_mul(about_x, about_z));
}

/* 1 at `peak`, and `cycles` times in a loop. */
static float wave(float phase, float cycles, float peak)
{
    return kkh_cos(2.0f * KKH_PI * cycles * (phase - peak));
}

typedef struct knot {
    float phase;
    float value;
} knot;

static float chord(const knot *knots, size_t from)
{
    return (knots[from + 1].value - knots[from].value) / (knots[from + 1].phase - knots[from].phase);
}

/* Level at the ends and at each peak, so that the curve never overshoots its knots. */
static float slope_at(const knot *knots, size_t count, size_t at)
{
    if (at == 0 || at + 1 == count)
        return 0.0f;
    const float before = chord(knots, at - 1);
    const float after = chord(knots, at);
    return before * after > 0.0f ? 2.0f * before * after / (before + after) : 0.0f;
}

static float hermite(knot from, float from_slope, knot to, float to_slope, float phase)
{
    const float span = to.phase - from.phase;
    const float share = (phase - from.phase) / span;
    return kkh_lerp(from.value, to.value, kkh_smoothstep(0.0f, 1.0f, share)) +
           span * share * (1.0f - share) * ((1.0f - share) * from_slope - share * to_slope);
}

static float curve(const knot *knots, size_t count, float phase)
{
    size_t at = 0;
    while (at + 2 < count && phase > knots[at + 1].phase)
        at++;
    return hermite(knots[at], slope_at(knots, count, at), knots[at + 1], slope_at(knots, count, at + 1),
                   phase);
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

static void set_trunk(kkh_gait_pose *pose, kkh_quat pelvis, kkh_quat chest, kkh_quat head)
{
    pose->turns[KKH_UAL_ROOT] = KKH_QUAT_IDENTITY;
    pose->turns[KKH_UAL_PELVIS] = pelvis;
    pose->turns[KKH_UAL_SPINE_01] = kkh_quat_nlerp(pelvis, chest, 0.45f);
    pose->turns[KKH_UAL_SPINE_02] = kkh_quat_nlerp(pelvis, chest, 0.8f);
    pose->turns[KKH_UAL_SPINE_03] = chest;
    pose->turns[KKH_UAL_NECK_01] = kkh_quat_nlerp(chest, head, 0.5f);
    pose->turns[KKH_UAL_HEAD] = head;
}

typedef struct arm_pose {
    float shrug;
    float forward;
    float out;
    float elbow;
    float wrist; /* towards the thumb */
} arm_pose;

static void set_arm(kkh_gait_pose *pose, bool right, arm_pose arm)
{
    const kkh_quat chest = as_left(pose->turns[KKH_UAL_SPINE_03], right);
    set_turn(pose, KKH_UAL_CLAVICLE_L, right,
             kkh_quat_mul(chest, angles(0.0f, -0.15f * arm.forward, arm.shrug - 3.0f)));
    /* The arm hangs by its weight, so it takes only a part of the chest's lean. It is rolled a little inward.
     */
    const kkh_quat hanging = kkh_quat_mul(kkh_quat_nlerp(KKH_QUAT_IDENTITY, chest, 0.5f),
                                          angles(-arm.forward, 0.0f, arm.out - 90.0f));
    const kkh_quat upper = kkh_quat_mul(hanging, angles(10.0f, 0.0f, 0.0f));
    const kkh_quat lower = kkh_quat_mul(upper, angles(4.0f, -arm.elbow, 2.0f));
    const kkh_quat hand = kkh_quat_mul(lower, angles(6.0f, 4.0f - arm.wrist, -3.0f));
    set_turn(pose, KKH_UAL_UPPERARM_L, right, upper);
    set_turn(pose, KKH_UAL_LOWERARM_L, right, lower);
    set_turn(pose, KKH_UAL_HAND_L, right, hand);
    for (size_t finger = KKH_UAL_INDEX_01_L; finger <= KKH_UAL_THUMB_04_LEAF_L; finger++)
        set_turn(pose, finger, right, kkh_quat_mul(hand, kkh_relaxed_finger(finger)));
}

typedef struct foot_pose {
    kkh_vec3 ankle;
    float pitch;
    float toe_pitch;
    float yaw;
} foot_pose;

static kkh_vec3 mannequin_bone(size_t role)
{
    return kkh_v3_sub(kkh_ual_rest[role + 1].origin, kkh_ual_rest[role].origin);
}

static kkh_quat aim_leg_bone(size_t role, kkh_vec3 direction, kkh_vec3 hinge)
{
    const kkh_vec3 up = kkh_v3_scale(direction, -1.0f);
    const kkh_quat plumb = kkh_quat_between(kkh_v3_unit(mannequin_bone(role)), kkh_v3(0.0f, -1.0f, 0.0f));
    return kkh_quat_mul(kkh_quat_from_axes(hinge, up, kkh_v3_cross(hinge, up)), plumb);
}

static void set_leg(kkh_gait_pose *pose, bool right, foot_pose foot)
{
    const float thigh = kkh_v3_length(mannequin_bone(KKH_UAL_THIGH_L));
    const float calf = kkh_v3_length(mannequin_bone(KKH_UAL_CALF_L));
    const kkh_vec3 hips = kkh_v3(right ? -pose->hips.x : pose->hips.x, pose->hips.y, pose->hips.z);
    const kkh_vec3 hip =
        kkh_v3_add(hips, kkh_quat_rotate(as_left(pose->turns[KKH_UAL_PELVIS], right),
                                         kkh_v3(kkh_ual_rest[KKH_UAL_THIGH_L].origin.x, 0.0f, 0.0f)));
    const kkh_vec3 down = kkh_v3_unit(kkh_v3_sub(foot.ankle, hip));
    /* The last few millimetres of reach come ever harder, so that the knee does not snap straight. */
    const float slack = thigh + calf - kkh_v3_distance(foot.ankle, hip);
    const float reach = thigh + calf - 0.5f * (slack + sqrtf(slack * slack + 0.003f * 0.003f));

    const kkh_vec3 side = kkh_quat_rotate(angles(0.0f, 0.6f * foot.yaw, 0.0f), kkh_v3(1.0f, 0.0f, 0.0f));
    const kkh_vec3 hinge = kkh_v3_unit(kkh_v3_reject(side, down));
    const float along = (reach * reach + thigh * thigh - calf * calf) / (2.0f * reach);
    const kkh_vec3 knee = kkh_v3_add_scaled(kkh_v3_scale(down, along), kkh_v3_cross(down, hinge),
                                            sqrtf(kkh_max(thigh * thigh - along * along, 0.0f)));
    const kkh_vec3 shin = kkh_v3_sub(kkh_v3_scale(down, reach), knee);
    set_turn(pose, KKH_UAL_THIGH_L, right, aim_leg_bone(KKH_UAL_THIGH_L, kkh_v3_unit(knee), hinge));
    set_turn(pose, KKH_UAL_CALF_L, right, aim_leg_bone(KKH_UAL_CALF_L, kkh_v3_unit(shin), hinge));
    set_turn(pose, KKH_UAL_FOOT_L, right, angles(foot.pitch, foot.yaw, 0.0f));
    set_turn(pose, KKH_UAL_BALL_L, right, angles(foot.toe_pitch, foot.yaw, 0.0f));
    set_turn(pose, KKH_UAL_BALL_LEAF_L, right, angles(foot.toe_pitch, foot.yaw, 0.0f));
}

void kkh_gait_idle(float phase, kkh_gait_pose *pose)
{
    /* The weight dwells on each foot, and the head drifts out of step with it. */
    const float sway = wave(phase, 1.0f, 0.25f);
    const float weight = sway * (1.3f - 0.3f * sway * sway);
    const float late_weight = wave(phase, 1.0f, 0.31f);
    const float breath = wave(phase, 2.0f, 0.2f);
    const float glance = wave(phase, 1.0f, 0.55f) + 0.4f * wave(phase, 2.0f, 0.1f);
    pose->hips = kkh_v3(0.022f * weight, 0.929f - 0.0012f * weight * weight, -0.008f + 0.003f * breath);
    set_trunk(pose, angles(0.0f, 1.2f * late_weight, 1.7f * weight),
              angles(0.6f - 0.9f * breath, -0.8f * late_weight, -1.5f * late_weight),
              angles(1.0f + 0.5f * wave(phase, 2.0f, 0.42f), 2.5f * glance, 0.5f * late_weight));
    for (int right = 0; right < 2; right++) {
        const float own_side = right ? -late_weight : late_weight;
        set_arm(pose, right,
                (arm_pose){0.9f * breath, -3.0f + 0.8f * own_side, 7.0f + 0.8f * own_side + 0.4f * breath,
                           (right ? 17.0f : 14.0f) + 1.2f * wave(phase, 2.0f, 0.26f), 0.0f});
        const kkh_vec3 ankle = {0.115f, kkh_ual_rest[KKH_UAL_FOOT_L].origin.y, right ? -0.05f : -0.03f};
        set_leg(pose, right, (foot_pose){ankle, 0.0f, 0.0f, right ? 10.0f : 7.0f});
    }
}

static float foot_pitch(float phase)
{
    static const knot pitches[] = {{0.0f, -18.0f}, {0.1f, 0.0f},   {0.32f, 0.0f},  {0.42f, 5.0f},
                                   {0.5f, 16.0f},  {0.62f, 52.0f}, {0.67f, 58.0f}, {0.77f, 25.0f},
                                   {0.87f, -2.0f}, {1.0f, -18.0f}};
    return curve(pitches, KKH_COUNT_OF(pitches), phase);
}

/* The floor runs back at an even speed, and the foot rolls over it on its heel and then on its ball. */
static kkh_vec3 planted_ankle(float phase)
{
    const float height = kkh_ual_rest[KKH_UAL_FOOT_L].origin.y;
    const kkh_vec3 flat = {0.075f, height, 0.295f - stride * phase};
    const float pitch = foot_pitch(phase);
    const kkh_vec3 pivot = pitch < 0.0f ? kkh_v3(0.0f, -height, -0.05f) : mannequin_bone(KKH_UAL_FOOT_L);
    return kkh_v3_sub(kkh_v3_add(flat, pivot), kkh_quat_rotate(angles(pitch, 0.0f, 0.0f), pivot));
}

static kkh_vec3 swinging_ankle(float phase)
{
    const float instant = 0.01f;
    const kkh_vec3 leaves = planted_ankle(toe_off);
    const kkh_vec3 leaving =
        kkh_v3_scale(kkh_v3_sub(leaves, planted_ankle(toe_off - instant)), 1.0f / instant);
    const kkh_vec3 lands = planted_ankle(0.0f);
    const knot heights[] = {{0.5f, planted_ankle(0.5f).y},
                            {toe_off, leaves.y},
                            {0.69f, 0.265f},
                            {0.82f, 0.18f},
                            {0.92f, 0.132f},
                            {1.0f, lands.y}};
    return kkh_v3(
        lands.x + 0.012f * kkh_sin(KKH_PI * (phase - toe_off) / (1.0f - toe_off)),
        curve(heights, KKH_COUNT_OF(heights), phase),
        hermite((knot){toe_off, leaves.z}, leaving.z, (knot){1.0f, lands.z}, -0.7f * stride, phase));
}

static foot_pose walking_foot(float phase)
{
    const float pitch = foot_pitch(phase);
    /* The toes stay flat while the heel rises, and spring straight in the air. */
    const float toes = pitch < 0.0f ? pitch : pitch * kkh_smoothstep(toe_off - 0.02f, toe_off + 0.14f, phase);
    return (foot_pose){phase < toe_off ? planted_ankle(phase) : swinging_ankle(phase), pitch, toes, 5.0f};
}

void kkh_gait_walk(float phase, kkh_gait_pose *pose)
{
    /* The left heel strikes at 0. The hips are lowest just after each strike, and shift over the foot that
     * bears the weight. The chest turns against them, and the head stays on its way. */
    const float bounce = wave(phase, 2.0f, 0.27f);
    const float left_ahead = wave(phase, 1.0f, 0.0f);
    pose->hips = kkh_v3(0.017f * wave(phase, 1.0f, 0.28f), 0.9135f + 0.0125f * bounce, 0.0f);
    set_trunk(
        pose, angles(2.0f - 0.6f * bounce, -5.0f * left_ahead, 2.8f * wave(phase, 1.0f, 0.17f)),
        angles(2.5f + 0.7f * wave(phase, 2.0f, 0.1f), 4.0f * left_ahead, -1.0f * wave(phase, 1.0f, 0.2f)),
        angles(1.0f + 0.5f * bounce, 0.6f * left_ahead, 0.0f));
    for (int right = 0; right < 2; right++) {
        const float shifted = phase + (right ? 0.5f : 0.0f);
        const float own = shifted - floorf(shifted);
        set_leg(pose, right, walking_foot(own));
        /* Each arm goes with the other leg. The forearm and then the hand trail behind it. */
        set_arm(pose, right,
                (arm_pose){0.4f * bounce, -5.0f + 14.0f * wave(own, 1.0f, 0.5f), 7.0f,
                           22.0f + 10.0f * wave(own, 1.0f, 0.55f), 4.0f * wave(own, 1.0f, 0.64f)});
    }
}
