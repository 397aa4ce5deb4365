/* Thigh, calf and foot each pitch about the knee's hinge. A few steps of least squares find the smallest such
 * turns that close the gap, while sliding the feet little. */
#include "anim/footing.h"

enum {
    SEGMENTS = 3,
    STEPS = 4
};

static const float most_turn[SEGMENTS] = {0.07f, 0.07f, 0.25f}; /* radians */
static const float slide_tolerance = 0.25f; /* legs of slide that cost as much as a radian */

typedef struct leg {
    size_t thigh; /* its role */
    kkh_vec3 hinge;
    float freedom[SEGMENTS];
    float turned[SEGMENTS];
    float plan[SEGMENTS]; /* the cheapest mix of turns that raises the sole */
    float rise;           /* by which the plan does so, in legs */
    float sole;
} leg;

/* A foot that is flat bears the weight, so the one on its heel or its toes does most of the giving. */
static leg open_leg(const kkh_puppet *puppet, size_t side)
{
    const kkh_figure *figure = &puppet->figure;
    const size_t thigh = KKH_UAL_THIGH_L + side * KKH_UAL_LEG_JOINTS;
    const kkh_quat calf =
        kkh_quat_mul(puppet->posed[figure->roles.joint[thigh + 1]].rotation, figure->rest_turns[thigh + 1]);
    const kkh_quat foot = puppet->posed[figure->roles.joint[thigh + 2]].rotation;
    const float tilt = kkh_smoothstep(0.995f, 0.85f, kkh_quat_rotate(foot, kkh_v3(0.0f, 1.0f, 0.0f)).y);
    const float ease = 0.2f + tilt;
    return (leg){.thigh = thigh,
                 .hinge = kkh_quat_rotate(calf, kkh_v3(1.0f, 0.0f, 0.0f)),
                 .freedom = {ease, ease, 6.0f * tilt}};
}

static void plan_leg(leg *limb, const kkh_soles *soles, const kkh_puppet *puppet, size_t side)
{
    const kkh_figure *figure = &puppet->figure;
    const kkh_vec3 contact = kkh_soles_lowest(soles, puppet, side).point;
    const kkh_vec3 ahead = kkh_v3_cross(limb->hinge, kkh_v3(0.0f, 1.0f, 0.0f));
    float rises[SEGMENTS];
    float slides[SEGMENTS];
    float coupling = 0.0f;
    float sliding = slide_tolerance * slide_tolerance;
    for (size_t at = 0; at < SEGMENTS; at++) {
        const kkh_vec3 end =
            at + 1 < SEGMENTS ? kkh_role_origin(figure, puppet->posed, limb->thigh + at + 1) : contact;
        const kkh_vec3 segment = kkh_v3_sub(end, kkh_role_origin(figure, puppet->posed, limb->thigh + at));
        const kkh_vec3 moved = kkh_v3_scale(kkh_v3_cross(limb->hinge, segment), 1.0f / figure->leg);
        rises[at] = moved.y;
        slides[at] = kkh_v3_dot(moved, ahead);
        coupling += limb->freedom[at] * rises[at] * slides[at];
        sliding += limb->freedom[at] * slides[at] * slides[at];
    }
    limb->sole = contact.y / figure->leg;
    limb->rise = 0.0f;
    for (size_t at = 0; at < SEGMENTS; at++) {
        limb->plan[at] = limb->freedom[at] * (rises[at] - slides[at] * coupling / sliding);
        limb->rise += limb->plan[at] * rises[at];
    }
}

static void follow_plan(leg *limb, kkh_puppet *puppet, float amount)
{
    float above = 0.0f;
    for (size_t at = 0; at < SEGMENTS; at++) {
        const float total =
            kkh_clamp(limb->turned[at] + amount * limb->plan[at], -most_turn[at], most_turn[at]);
        const float turn = total - limb->turned[at];
        kkh_puppet_swing(puppet, limb->thigh + at, kkh_quat_from_axis_angle(limb->hinge, turn - above));
        limb->turned[at] = total;
        above = turn;
    }
}

void kkh_level_feet(const kkh_soles *soles, kkh_puppet *puppet, size_t higher, float lower_by, float raise_by)
{
    const float damping = 0.002f; /* for two straight legs, which no small turn makes longer */
    leg legs[2] = {open_leg(puppet, 1 - higher), open_leg(puppet, higher)};
    float wanted = 0.0f;
    for (size_t step = 0; step < STEPS; step++) {
        plan_leg(&legs[0], soles, puppet, 1 - higher);
        plan_leg(&legs[1], soles, puppet, higher);
        const float actual = legs[1].sole - legs[0].sole;
        if (step == 0)
            wanted = actual * (1.0f - (actual > 0.0f ? lower_by : raise_by));
        if (!(fabsf(wanted - actual) > 1e-4f))
            return;
        const float amount = (wanted - actual) / (legs[0].rise + legs[1].rise + damping);
        follow_plan(&legs[0], puppet, -amount);
        follow_plan(&legs[1], puppet, amount);
    }
}
