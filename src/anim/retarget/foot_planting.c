/* Thigh, calf and foot each pitch about the knee's hinge. A few steps of least squares find the smallest such
 * turns that close the gap, while sliding the feet little. */
#include "anim/retarget/foot_planting.h"

enum {
    SEGMENTS = 3,
    STEPS = 4
};

static const float most_turn[SEGMENTS] = {0.07f, 0.07f, 0.25f}; /* radians */
static const float slide_tolerance = 0.25f; /* legs of slide that cost as much as a radian */

typedef struct leg_solver {
    size_t thigh; /* its role */
    kkh_vec3 hinge;
    float freedom[SEGMENTS];
    float turned[SEGMENTS];
    float plan[SEGMENTS]; /* the cheapest mix of turns that raises the sole */
    float rise;           /* by which the plan does so, in legs */
    float sole;
} leg_solver;

/* A foot that is flat bears the weight, so the one on its heel or its toes does most of the giving. */
static leg_solver open_leg(const kkh_retarget_target *target, size_t side)
{
    const kkh_humanoid *humanoid = &target->humanoid;
    const size_t thigh = KKH_UAL_THIGH_L + side * KKH_UAL_LEG_JOINTS;
    const kkh_quat calf = kkh_quat_mul(target->posed[humanoid->roles.joint[thigh + 1]].rotation,
                                       humanoid->rest_turns[thigh + 1]);
    const kkh_quat foot = target->posed[humanoid->roles.joint[thigh + 2]].rotation;
    const float tilt = kkh_smoothstep(0.995f, 0.85f, kkh_quat_rotate(foot, kkh_v3(0.0f, 1.0f, 0.0f)).y);
    const float ease = 0.2f + tilt;
    return (leg_solver){.thigh = thigh,
                        .hinge = kkh_quat_rotate(calf, kkh_v3(1.0f, 0.0f, 0.0f)),
                        .freedom = {ease, ease, 6.0f * tilt}};
}

static void plan_leg(leg_solver *leg, const kkh_soles *soles, const kkh_retarget_target *target, size_t side)
{
    const kkh_humanoid *humanoid = &target->humanoid;
    const kkh_vec3 contact = kkh_soles_lowest(soles, target, side).point;
    const kkh_vec3 ahead = kkh_v3_cross(leg->hinge, kkh_v3(0.0f, 1.0f, 0.0f));
    float rises[SEGMENTS];
    float slides[SEGMENTS];
    float coupling = 0.0f;
    float sliding = slide_tolerance * slide_tolerance;
    for (size_t at = 0; at < SEGMENTS; at++) {
        const kkh_vec3 end =
            at + 1 < SEGMENTS ? kkh_role_origin(humanoid, target->posed, leg->thigh + at + 1) : contact;
        const kkh_vec3 segment = kkh_v3_sub(end, kkh_role_origin(humanoid, target->posed, leg->thigh + at));
        const kkh_vec3 moved = kkh_v3_scale(kkh_v3_cross(leg->hinge, segment), 1.0f / humanoid->leg);
        rises[at] = moved.y;
        slides[at] = kkh_v3_dot(moved, ahead);
        coupling += leg->freedom[at] * rises[at] * slides[at];
        sliding += leg->freedom[at] * slides[at] * slides[at];
    }
    leg->sole = contact.y / humanoid->leg;
    leg->rise = 0.0f;
    for (size_t at = 0; at < SEGMENTS; at++) {
        leg->plan[at] = leg->freedom[at] * (rises[at] - slides[at] * coupling / sliding);
        leg->rise += leg->plan[at] * rises[at];
    }
}

static void follow_plan(leg_solver *leg, kkh_retarget_target *target, float amount)
{
    float above = 0.0f;
    for (size_t at = 0; at < SEGMENTS; at++) {
        const float total =
            kkh_clamp(leg->turned[at] + amount * leg->plan[at], -most_turn[at], most_turn[at]);
        const float turn = total - leg->turned[at];
        kkh_retarget_target_swing(target, leg->thigh + at,
                                  kkh_quat_from_axis_angle(leg->hinge, turn - above));
        leg->turned[at] = total;
        above = turn;
    }
}

void kkh_plant_feet(const kkh_soles *soles, kkh_retarget_target *target, size_t higher, float lower_by,
                    float raise_by)
{
    const float damping = 0.002f; /* for two straight legs, which no small turn makes longer */
    leg_solver legs[2] = {open_leg(target, 1 - higher), open_leg(target, higher)};
    float wanted = 0.0f;
    for (size_t step = 0; step < STEPS; step++) {
        plan_leg(&legs[0], soles, target, 1 - higher);
        plan_leg(&legs[1], soles, target, higher);
        const float actual = legs[1].sole - legs[0].sole;
        if (step == 0)
            wanted = actual * (1.0f - (actual > 0.0f ? lower_by : raise_by));
        if (!(fabsf(wanted - actual) > 1e-4f))
            return;
        const float amount = (wanted - actual) / (legs[0].rise + legs[1].rise + damping);
        follow_plan(&legs[0], target, -amount);
        follow_plan(&legs[1], target, amount);
    }
}
