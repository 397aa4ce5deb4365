/* The heaviest part that touches sets the hips' height: the trunk, or else a knee, or else a foot, or else a
 * hand or the head. The neck and the limbs then give or reach. The hips stay at zero, so the floor is at
 * -height. */
#include "anim/retarget/floor_contact.h"

#include "anim/two_bone.h"

enum {
    STEPS = 3
};

static const float most_trunk_pitch = 0.6f; /* radians */
static const float most_neck_bend = 0.7f;
static const float most_limb_swing = 1.0f;

typedef struct contact_solver {
    kkh_hull *hull;
    kkh_retarget_target *target;
    const float *touches;
} contact_solver;

static float lowest(const contact_solver *solver, size_t part)
{
    return kkh_hull_lowest(solver->hull, solver->target, part).y;
}

static kkh_vec3 origin_of(const contact_solver *solver, size_t role)
{
    return kkh_role_origin(&solver->target->humanoid, solver->target->posed, role);
}

/* A turn about a level axis that raises the end of `lever`. It is damped where the lever stands upright. */
static kkh_quat raising_turn(const contact_solver *solver, kkh_vec3 lever, float rise, float most)
{
    const kkh_vec3 axis = kkh_v3_cross(lever, kkh_v3(0.0f, 1.0f, 0.0f));
    const float arm = kkh_v3_length(axis);
    const float damping = 0.04f * solver->target->humanoid.leg;
    const float limit = most / (float)STEPS;
    return kkh_quat_from_axis_angle(kkh_v3_unit(axis),
                                    kkh_clamp(rise * arm / (arm * arm + damping * damping), -limit, limit));
}

/* Where a part belongs: never under the floor, and down on it as far as it touches. */
static float wanted_height(const contact_solver *solver, size_t part, float touch, float floor)
{
    return kkh_max(kkh_lerp(lowest(solver, part), floor, touch), floor);
}

static void swing_part_to(const contact_solver *solver, size_t role, size_t part, float height, float most)
{
    for (size_t step = 0; step < STEPS; step++) {
        const kkh_vec3 point = kkh_hull_lowest(solver->hull, solver->target, part);
        if (!(fabsf(height - point.y) > 1e-4f * solver->target->humanoid.leg))
            return;
        const kkh_vec3 lever = kkh_v3_sub(point, origin_of(solver, role));
        kkh_retarget_target_swing(solver->target, role, raising_turn(solver, lever, height - point.y, most));
    }
}

/* Pitches the trunk until the seat and the chest are level, and leaves the legs pointing as they did. */
static void level_trunk(const contact_solver *solver)
{
    const float both = solver->touches[KKH_BODY_SEAT] * solver->touches[KKH_BODY_CHEST];
    if (both == 0.0f)
        return;
    const float wanted = (1.0f - both) * (lowest(solver, KKH_BODY_CHEST) - lowest(solver, KKH_BODY_SEAT));
    for (size_t step = 0; step < STEPS; step++) {
        const kkh_vec3 shoulders =
            kkh_v3_lerp(origin_of(solver, KKH_UAL_UPPERARM_L), origin_of(solver, KKH_UAL_UPPERARM_R), 0.5f);
        const float rise = wanted - (lowest(solver, KKH_BODY_CHEST) - lowest(solver, KKH_BODY_SEAT));
        const kkh_quat turn = raising_turn(solver, kkh_v3_scale(shoulders, 0.85f), rise, most_trunk_pitch);
        kkh_retarget_target_swing(solver->target, KKH_UAL_PELVIS, turn);
        for (size_t side = 0; side < 2; side++)
            kkh_retarget_target_swing(solver->target, kkh_limb_role(true, side), kkh_quat_inverse(turn));
    }
}

static float either(const contact_solver *solver, size_t left)
{
    return kkh_max(solver->touches[left], solver->touches[left + 1]);
}

/* The hips' height at which the lower of two parts is on the floor. One that does not touch counts less. */
static float height_on(const contact_solver *solver, size_t first)
{
    const float heights[2] = {-lowest(solver, first), -lowest(solver, first + 1)};
    const float *touches = solver->touches + first;
    const size_t surer = touches[1] > touches[0];
    const float share = touches[surer] > 0.0f ? touches[1 - surer] / touches[surer] : 0.0f;
    return kkh_lerp(heights[surer], kkh_max(heights[0], heights[1]), share);
}

static float find_height(const contact_solver *solver, float height)
{
    const float off_feet = 1.0f - either(solver, KKH_BODY_FOOT);
    const float on_trunk = either(solver, KKH_BODY_SEAT);
    height = kkh_lerp(height, height_on(solver, KKH_BODY_HAND), off_feet * either(solver, KKH_BODY_HAND));
    height = kkh_lerp(height, -lowest(solver, KKH_BODY_HEAD), off_feet * solver->touches[KKH_BODY_HEAD]);
    height = kkh_lerp(height, height_on(solver, KKH_BODY_KNEE), either(solver, KKH_BODY_KNEE));
    height = kkh_max(height, -kkh_min(lowest(solver, KKH_BODY_KNEE), lowest(solver, KKH_BODY_KNEE + 1)));
    height = kkh_lerp(height, height_on(solver, KKH_BODY_SEAT), on_trunk);
    return kkh_max(height, -kkh_min(lowest(solver, KKH_BODY_SEAT), lowest(solver, KKH_BODY_CHEST)));
}

/* Moves a hand or a foot straight up or down, without turning it. */
static void move_limb_end(const contact_solver *solver, bool leg, size_t upper, float rise)
{
    kkh_retarget_target *target = solver->target;
    const kkh_vec3 joints[3] = {origin_of(solver, upper), origin_of(solver, upper + 1),
                                origin_of(solver, upper + 2)};
    const kkh_quat turn = kkh_quat_mul(target->posed[target->humanoid.roles.joint[upper + 1]].rotation,
                                       target->humanoid.rest_turns[upper + 1]);
    const kkh_two_bone_swings swings =
        kkh_solve_two_bone(joints, kkh_v3(joints[2].x, joints[2].y + rise, joints[2].z),
                           kkh_quat_rotate(turn, kkh_v3(0.0f, 0.0f, leg ? 1.0f : -1.0f)));
    kkh_retarget_target_swing(target, upper, swings.upper);
    kkh_retarget_target_swing(target, upper + 1, swings.lower);
    kkh_retarget_target_swing(target, upper + 2, kkh_quat_inverse(kkh_quat_mul(swings.lower, swings.upper)));
}

/* `reach` scales how far parts that touch are brought down. */
static void settle_limb(const contact_solver *solver, bool leg, size_t side, float floor, float reach)
{
    const size_t upper = kkh_limb_role(leg, side);
    const size_t hinge = (leg ? KKH_BODY_KNEE : KKH_BODY_ELBOW) + side;
    const size_t end = (leg ? KKH_BODY_FOOT : KKH_BODY_HAND) + side;
    const float end_height = wanted_height(solver, end, reach * solver->touches[end], floor);
    const float rise = end_height - lowest(solver, end);
    if (fabsf(rise) > 1e-4f * solver->target->humanoid.leg)
        move_limb_end(solver, leg, upper, rise);
    const float reached = lowest(solver, end);
    swing_part_to(solver, upper, hinge, wanted_height(solver, hinge, reach * solver->touches[hinge], floor),
                  most_limb_swing);
    /* What the hinge's move took from the end. An end that was out of reach is not chased any further. */
    const float kept = kkh_lerp(lowest(solver, end), reached, solver->touches[end]);
    swing_part_to(solver, upper + 1, end, kkh_max(kkh_lerp(kept, end_height, solver->touches[hinge]), floor),
                  most_limb_swing);
}

bool kkh_is_near_floor(const kkh_retarget_target *target, const float touches[KKH_BODY_PARTS], float height)
{
    const kkh_humanoid *humanoid = &target->humanoid;
    for (size_t part = 0; part < KKH_BODY_FOOT; part++) {
        const float flesh = (part >= KKH_BODY_KNEE ? 0.2f : 0.45f) * humanoid->leg; /* generously */
        if (touches[part] > 0.0f ||
            kkh_role_origin(humanoid, target->posed, kkh_body_part_role(humanoid, part)).y + height < flesh)
            return true;
    }
    return false;
}

float kkh_rest_on_floor(kkh_hull *hull, kkh_retarget_target *target, const float touches[KKH_BODY_PARTS],
                        float height)
{
    const contact_solver solver = {hull, target, touches};
    level_trunk(&solver);
    const float rested = find_height(&solver, height);
    /* Feet that alone bear the body have been planted already. */
    const float off_soles =
        kkh_max(kkh_max(either(&solver, KKH_BODY_SEAT), either(&solver, KKH_BODY_KNEE)),
                kkh_smoothstep(0.0f, 0.02f * target->humanoid.leg, fabsf(rested - height)));
    for (size_t side = 0; side < 2; side++) {
        settle_limb(&solver, false, side, -rested, 1.0f);
        if (off_soles > 0.0f)
            settle_limb(&solver, true, side, -rested, off_soles);
    }
    const size_t neck = kkh_humanoid_has(&target->humanoid, KKH_UAL_NECK_01) ? KKH_UAL_NECK_01 : KKH_UAL_HEAD;
    if (kkh_humanoid_has(&target->humanoid, neck))
        swing_part_to(
            &solver, neck, KKH_BODY_HEAD,
            wanted_height(&solver, KKH_BODY_HEAD, touches[KKH_BODY_HEAD] * touches[KKH_BODY_CHEST], -rested),
            most_neck_bend);
    /* Whatever could not give way lifts the body. */
    float least = -rested;
    for (size_t part = KKH_BODY_HEAD; part < (off_soles > 0.0f ? KKH_BODY_PARTS : KKH_BODY_FOOT); part++)
        least = kkh_min(lowest(&solver, part), least);
    return -least;
}
