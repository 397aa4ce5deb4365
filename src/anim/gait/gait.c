/* Feet are placed and the legs reach for them, so that they neither slide nor sink. The left heel strikes at
 * phase 0. Angles are in degrees, and lengths in the mannequin's metres. */
#include "anim/gait/gait.h"

#include "anim/gait/posture.h"
#include "anim/humanoid.h"
#include "base/error.h"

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

/* One foot's loop, for a young adult. */
typedef struct step_shape {
    float stride;  /* of two steps */
    float strike;  /* how far ahead of the hips the ankle lands */
    float toe_off; /* the phase at which it leaves the floor */
    knot pitches[10];
    float straddle;  /* how much of the extra width and toe-out of the old and the heavy it has */
    float kept_lift; /* the part of the lifts that does not shrink with a shorter stride */
    knot lifts[4];   /* of the ankle in the air, over its height at rest */
} step_shape;

static const step_shape walk_step = {
    .stride = 1.36f,
    .strike = 0.295f,
    .toe_off = 0.62f,
    .straddle = 1.0f,
    .pitches = {{0.0f, -19.0f},
                {0.1f, 0.0f},
                {0.3f, 0.0f},
                {0.41f, 7.0f},
                {0.5f, 21.0f},
                {0.62f, 56.0f},
                {0.67f, 60.0f},
                {0.77f, 27.0f},
                {0.87f, -1.0f},
                {1.0f, -19.0f}},
    .lifts = {{0.69f, 0.16f}, {0.76f, 0.122f}, {0.82f, 0.07f}, {0.92f, 0.027f}}};

static const step_shape run_step = {
    .stride = 2.2f,
    .strike = 0.2f,
    .toe_off = 0.33f,
    .straddle = 0.4f,
    .pitches = {{0.0f, -7.0f},
                {0.05f, 0.0f},
                {0.15f, 0.0f},
                {0.24f, 17.0f},
                {0.33f, 54.0f},
                {0.46f, 88.0f},
                {0.58f, 88.0f},
                {0.75f, 40.0f},
                {0.9f, -2.0f},
                {1.0f, -7.0f}},
    .kept_lift = 0.5f,
    .lifts = {{0.43f, 0.25f}, {0.57f, 0.37f}, {0.76f, 0.21f}, {0.91f, 0.08f}}};

typedef struct step_cycle {
    const step_shape *shape;
    float length; /* of its stride, as a part of the shape's */
    float width;  /* from the middle to the ankle */
    float toe_out;
} step_cycle;

static step_cycle styled_steps(const step_shape *shape, const kkh_gait_style *style, float width)
{
    return (step_cycle){
        shape, (1.0f - 0.34f * style->elder) * (1.0f - 0.13f * style->heavy) * (1.0f - 0.1f * style->child),
        width + shape->straddle * 0.03f * style->heavy + shape->straddle * 0.018f * style->elder +
            0.02f * style->child - 0.014f * style->feminine,
        6.0f + shape->straddle * 4.0f * (style->heavy + style->elder) - 3.0f * style->feminine};
}

static float foot_pitch(const step_cycle *steps, float phase)
{
    return steps->length * curve(steps->shape->pitches, KKH_COUNT_OF(steps->shape->pitches), phase);
}

/* The floor runs back at an even speed, and the foot rolls over it on its heel and then on its ball. */
static kkh_vec3 planted_ankle(const step_cycle *steps, float phase)
{
    const float height = kkh_ual_rest[KKH_UAL_FOOT_L].origin.y;
    const kkh_vec3 flat = {steps->width, height,
                           steps->length * (steps->shape->strike - steps->shape->stride * phase)};
    const float pitch = foot_pitch(steps, phase);
    const kkh_vec3 pivot = pitch < 0.0f ? kkh_v3(0.0f, -height, -0.05f) : kkh_mannequin_bone(KKH_UAL_FOOT_L);
    return kkh_v3_sub(kkh_v3_add(flat, kkh_quat_rotate(kkh_gait_angles(0.0f, steps->toe_out, 0.0f), pivot)),
                      kkh_quat_rotate(kkh_gait_angles(pitch, steps->toe_out, 0.0f), pivot));
}

static kkh_vec3 swinging_ankle(const step_cycle *steps, float phase)
{
    const step_shape *shape = steps->shape;
    const float instant = 0.01f;
    const float toe_off = shape->toe_off;
    const kkh_vec3 leaves = planted_ankle(steps, toe_off);
    const float leaving = (leaves.z - planted_ankle(steps, toe_off - instant).z) / instant;
    const kkh_vec3 lands = planted_ankle(steps, 0.0f);
    knot heights[7] = {
        {toe_off - 0.1f, planted_ankle(steps, toe_off - 0.1f).y}, {toe_off, leaves.y}, [6] = {1.0f, lands.y}};
    for (size_t at = 0; at < KKH_COUNT_OF(shape->lifts); at++)
        heights[2 + at] = (knot){shape->lifts[at].phase, kkh_ual_rest[KKH_UAL_FOOT_L].origin.y +
                                                             kkh_lerp(steps->length, 1.0f, shape->kept_lift) *
                                                                 shape->lifts[at].value};
    const float through = (phase - toe_off) / (1.0f - toe_off);
    return kkh_v3(kkh_lerp(leaves.x, lands.x, through) + 0.014f * kkh_sin(KKH_PI * through),
                  curve(heights, KKH_COUNT_OF(heights), phase),
                  hermite((knot){toe_off, leaves.z}, leaving, (knot){1.0f, lands.z},
                          -0.7f * steps->length * shape->stride, phase));
}

static kkh_gait_foot stepping_foot(const step_cycle *steps, float phase)
{
    const float toe_off = steps->shape->toe_off;
    const float pitch = foot_pitch(steps, phase);
    /* The toes stay flat while the heel rises, and spring straight in the air. */
    const float toes = pitch < 0.0f ? pitch : pitch * kkh_smoothstep(toe_off - 0.02f, toe_off + 0.14f, phase);
    return (kkh_gait_foot){phase < toe_off ? planted_ankle(steps, phase) : swinging_ankle(steps, phase),
                           pitch, toes, steps->toe_out};
}

static float phase_of_side(float phase, bool right)
{
    const float shifted = phase + (right ? 0.5f : 0.0f);
    return shifted - floorf(shifted);
}

void kkh_gait_idle(const kkh_gait_style *style, float phase, kkh_gait_pose *pose)
{
    /* The weight dwells on each foot. That hip rises, the other knee gives, and the shoulders tilt the other
     * way. The head drifts out of step with them. */
    const float sway = kkh_gait_wave(phase, 1.0f, 0.12f);
    const float range = 1.0f - 0.45f * style->elder - 0.2f * style->heavy;
    const float weight = range * sway * (1.45f - 0.45f * sway * sway);
    const float late_weight = range * kkh_gait_wave(phase, 1.0f, 0.18f);
    const float breath = (1.0f + 0.4f * style->heavy) * kkh_gait_wave(phase, 2.0f, 0.2f);
    const float glance =
        (1.0f + style->child) * (kkh_gait_wave(phase, 1.0f, 0.75f) + 0.4f * kkh_gait_wave(phase, 2.0f, 0.1f));
    const float tilt = 2.6f + 1.2f * style->feminine;
    const float width = 0.11f + 0.03f * style->heavy + 0.012f * style->elder - 0.022f * style->feminine;
    pose->hips = kkh_v3(0.032f * weight, 0.9303f - 0.0016f * tilt * weight * weight - 0.014f * style->elder,
                        -0.004f + 0.002f * breath - 0.02f * style->elder);
    kkh_gait_set_trunk(
        pose, style, kkh_gait_angles(0.0f, 2.0f * late_weight, tilt * weight),
        kkh_gait_angles(0.8f - 0.9f * breath, -1.2f * late_weight, -2.0f * late_weight),
        kkh_gait_angles(1.0f + 0.6f * kkh_gait_wave(phase, 2.0f, 0.42f), 3.5f * glance, 0.8f * late_weight));
    for (int right = 0; right < 2; right++) {
        const float own_side = right ? -late_weight : late_weight;
        kkh_gait_set_arm(
            pose, style, right,
            (kkh_gait_arm){.shrug = 0.8f * breath,
                           .forward = -3.0f + 1.2f * own_side,
                           .out = 6.5f + 1.0f * own_side + 0.3f * breath,
                           .inward_roll = 14.0f,
                           .elbow = (right ? 19.0f : 15.0f) + 1.2f * kkh_gait_wave(phase, 2.0f, 0.26f),
                           .grip = right ? 1.15f : 1.0f});
        const kkh_vec3 ankle = {width, kkh_ual_rest[KKH_UAL_FOOT_L].origin.y, right ? -0.05f : -0.025f};
        kkh_gait_set_leg(pose, right,
                         (kkh_gait_foot){ankle, 0.0f, 0.0f, (right ? 11.0f : 7.0f) + 4.0f * style->heavy});
    }
}

void kkh_gait_walk(const kkh_gait_style *style, float phase, kkh_gait_pose *pose)
{
    /* The hips are lowest just after each strike, and shift over the foot that bears the weight. The chest
     * turns against them, a heavy one rocks from side to side, and the head stays on its way. */
    const step_cycle steps = styled_steps(&walk_step, style, 0.068f);
    const float vigour = steps.length * steps.length;
    const float bounce = kkh_gait_wave(phase, 2.0f, 0.28f);
    const float left_ahead = kkh_gait_wave(phase, 1.0f, 0.0f);
    const float on_left = kkh_gait_wave(phase, 1.0f, 0.28f);
    pose->hips =
        kkh_v3((0.02f + 0.014f * style->heavy + 0.005f * style->elder) * on_left,
               0.9275f - 0.016f * style->elder + 0.0155f * vigour * (bounce - 1.0f), -0.02f * style->elder);
    const float hip_drop = (3.2f + 2.0f * style->feminine) * vigour;
    kkh_gait_set_trunk(pose, style,
                       kkh_gait_angles(2.5f - 0.8f * bounce,
                                       -(6.0f + 2.0f * style->feminine) * vigour * left_ahead,
                                       hip_drop * kkh_gait_wave(phase, 1.0f, 0.17f)),
                       kkh_gait_angles(3.0f + 1.0f * kkh_gait_wave(phase, 2.0f, 0.1f),
                                       6.0f * vigour * kkh_gait_wave(phase, 1.0f, -0.02f),
                                       -1.3f * kkh_gait_wave(phase, 1.0f, 0.2f) -
                                           (2.2f * style->heavy + 1.2f * style->child) * on_left),
                       kkh_gait_angles(1.5f + 0.7f * bounce, 1.0f * left_ahead, -0.4f * on_left));
    for (int right = 0; right < 2; right++) {
        const float own = phase_of_side(phase, right);
        kkh_gait_set_leg(pose, right, stepping_foot(&steps, own));
        /* Each arm goes with the other leg, the left a little further. The forearm and the hand trail it. */
        const float swing = vigour * (right ? 0.92f : 1.05f);
        const float ahead = swing * kkh_gait_wave(own, 1.0f, 0.5f);
        kkh_gait_set_arm(pose, style, right,
                         (kkh_gait_arm){.shrug = 0.6f * kkh_gait_wave(phase, 2.0f, 0.34f),
                                        .forward = -7.0f + 16.0f * ahead,
                                        .out = 7.0f - 1.5f * ahead,
                                        .inward_roll = 12.0f + 4.0f * ahead,
                                        .elbow = 24.0f + 12.0f * swing * kkh_gait_wave(own, 1.0f, 0.56f),
                                        .wrist = 6.0f * swing * kkh_gait_wave(own, 1.0f, 0.66f),
                                        .grip = KKH_LOOSE_GRIP});
    }
}

void kkh_gait_run(const kkh_gait_style *style, float phase, kkh_gait_pose *pose)
{
    /* Unlike a walk's, the hips are lowest over the planted foot, and highest in the flight between steps. */
    const step_cycle steps = styled_steps(&run_step, style, 0.05f);
    const float vigour = steps.length;
    const float bounce = kkh_gait_wave(phase, 2.0f, 0.41f);
    const float left_ahead = kkh_gait_wave(phase, 1.0f, -0.1f);
    const float on_left = kkh_gait_wave(phase, 1.0f, 0.16f);
    pose->hips =
        kkh_v3((0.01f + 0.012f * style->heavy) * on_left, 0.915f - vigour * (0.03f - 0.036f * bounce), 0.0f);
    kkh_gait_set_trunk(
        pose, style,
        kkh_gait_angles(9.0f + 1.5f * bounce, -6.0f * vigour * left_ahead, 4.0f * vigour * on_left),
        kkh_gait_angles(9.0f * vigour - 1.5f * bounce, 12.0f * vigour * left_ahead,
                        -(1.5f + 2.0f * style->heavy) * on_left),
        kkh_gait_angles(3.0f - 1.0f * bounce, 1.5f * left_ahead, 0.0f));
    for (int right = 0; right < 2; right++) {
        const float own = phase_of_side(phase, right);
        kkh_gait_set_leg(pose, right, stepping_foot(&steps, own));
        const float ahead = vigour * kkh_gait_wave(own, 1.0f, 0.4f);
        kkh_gait_set_arm(pose, style, right,
                         (kkh_gait_arm){.shrug = 1.5f + 1.2f * kkh_gait_wave(phase, 2.0f, 0.47f),
                                        .forward = -15.0f + 27.0f * ahead,
                                        .out = 12.0f - 3.0f * ahead,
                                        .inward_roll = 20.0f + 8.0f * ahead,
                                        .elbow = 97.0f - 18.0f * style->elder +
                                                 13.0f * vigour * kkh_gait_wave(own, 1.0f, 0.44f),
                                        .wrist = 4.0f * kkh_gait_wave(own, 1.0f, 0.52f),
                                        .grip = 2.4f});
    }
}
