/* Each joint's frame is UAL's own after a "turn": the rotation that takes that part of the mannequin from its
 * T to where the mesh has it. */
#include "body/ual.h"

#include "base/assert.h"

enum {
    FINGERS = 5,
    FINGER_JOINTS = 4
};

static kkh_vec3 mannequin_bone(size_t from, size_t to)
{
    return kkh_v3_sub(kkh_ual_rest[to].origin, kkh_ual_rest[from].origin);
}

/* `turn`, and then the shortest arc that lays the mannequin's bone along the mesh's. */
static kkh_quat swing(kkh_quat turn, const kkh_vec3 *origins, size_t from, size_t to)
{
    const kkh_vec3 carried = kkh_quat_rotate(turn, kkh_v3_unit(mannequin_bone(from, to)));
    const kkh_vec3 wanted = kkh_v3_unit_or(kkh_v3_sub(origins[to], origins[from]), carried);
    return kkh_quat_mul(kkh_quat_between(carried, wanted), turn);
}

/* `turn`, and then a roll about `axis` that takes `side` as far towards `wanted` as `trust` says. */
static kkh_quat roll(kkh_quat turn, kkh_vec3 axis, kkh_vec3 side, kkh_vec3 wanted, float trust)
{
    const kkh_vec3 from = kkh_v3_unit(kkh_v3_reject(side, axis));
    const kkh_vec3 to = kkh_v3_unit_or(kkh_v3_reject(wanted, axis), from);
    const float angle = kkh_atan2(kkh_v3_dot(kkh_v3_cross(from, to), axis), kkh_v3_dot(from, to));
    return kkh_quat_mul(kkh_quat_from_axis_angle(axis, angle * trust), turn);
}

/* An arm or a leg, which on the mannequin bends about `hinge`. A clear bend shows where the mesh's hinge is.
 * A slight one, or one that goes sideways or backwards, is only noise in the fit. */
static void turn_limb(const kkh_vec3 *origins, size_t upper, kkh_vec3 hinge, kkh_quat *turns)
{
    const kkh_quat plain = swing(KKH_QUAT_IDENTITY, origins, upper, upper + 1);
    const kkh_vec3 axis = kkh_quat_rotate(plain, kkh_v3_unit(mannequin_bone(upper, upper + 1)));
    const kkh_vec3 lower = kkh_v3_unit_or(kkh_v3_sub(origins[upper + 2], origins[upper + 1]), axis);
    const kkh_vec3 bend = kkh_v3_cross(axis, lower);
    const kkh_vec3 plain_hinge = kkh_quat_rotate(plain, hinge);
    const float agreement = kkh_v3_dot(kkh_v3_unit_or(bend, plain_hinge), plain_hinge);
    const float trust =
        kkh_smoothstep(0.25f, 0.55f, kkh_v3_length(bend)) * kkh_smoothstep(0.0f, 0.5f, agreement);
    turns[upper] = roll(plain, axis, plain_hinge, bend, trust);
    turns[upper + 1] = swing(turns[upper], origins, upper + 1, upper + 2);
}

/* The hand aims at the middle knuckle, and the row of knuckles shows which way its palm faces. */
static void turn_hand(const kkh_vec3 *origins, size_t side, kkh_quat *turns)
{
    const size_t hand = KKH_UAL_HAND_L + side;
    const size_t index = KKH_UAL_INDEX_01_L + side;
    const size_t middle = KKH_UAL_MIDDLE_01_L + side;
    const size_t pinky = KKH_UAL_PINKY_01_L + side;
    const kkh_quat aimed = swing(turns[hand - 1], origins, hand, middle);
    const kkh_vec3 axis = kkh_quat_rotate(aimed, kkh_v3_unit(mannequin_bone(hand, middle)));
    const kkh_vec3 knuckles = kkh_v3_reject(kkh_v3_sub(origins[index], origins[pinky]), axis);
    const float length = kkh_v3_distance(origins[middle], origins[hand]);
    const float trust = length > 0.0f ? kkh_smoothstep(0.05f, 0.15f, kkh_v3_length(knuckles) / length) : 0.0f;
    turns[hand] = roll(aimed, axis, kkh_quat_rotate(aimed, mannequin_bone(pinky, index)), knuckles, trust);

    /* Fingers are the inner loop: their swings are independent, so the processor can overlap them. */
    for (size_t along = 0; along < FINGER_JOINTS; along++)
        for (size_t finger = 0; finger < FINGERS; finger++) {
            const size_t joint = index + finger * FINGER_JOINTS + along;
            const kkh_quat parent = turns[kkh_ual_parents[joint]];
            turns[joint] = along + 1 < FINGER_JOINTS ? swing(parent, origins, joint, joint + 1) : parent;
        }
}

/* A foot at rest is flat on the floor whatever its slope from ankle to ball, so only its heading is fitted.
 */
static void turn_foot(const kkh_vec3 *origins, size_t foot, kkh_quat *turns)
{
    const kkh_vec3 along = kkh_v3_sub(origins[foot + 2], origins[foot]);
    const kkh_quat heading = kkh_quat_from_axis_angle(kkh_v3(0.0f, 1.0f, 0.0f), kkh_atan2(along.x, along.z));
    turns[foot] = turns[foot + 1] = turns[foot + 2] = heading;
}

void kkh_ual_frames(const kkh_vec3 origins[KKH_UAL_COUNT], kkh_frame frames[KKH_UAL_COUNT])
{
    /* The trunk, neck, head and clavicles keep these: swinging them would tip the head and shrug. */
    kkh_quat turns[KKH_UAL_COUNT];
    for (size_t joint = 0; joint < KKH_UAL_COUNT; joint++)
        turns[joint] = KKH_QUAT_IDENTITY;

    for (size_t right = 0; right < 2; right++) {
        const size_t arm = right * KKH_UAL_ARM_JOINTS;
        const size_t leg = right * KKH_UAL_LEG_JOINTS;
        turn_limb(origins, KKH_UAL_UPPERARM_L + arm, kkh_v3(0.0f, right ? 1.0f : -1.0f, 0.0f), turns);
        turn_hand(origins, arm, turns);
        turn_limb(origins, KKH_UAL_THIGH_L + leg, kkh_v3(1.0f, 0.0f, 0.0f), turns);
        turn_foot(origins, KKH_UAL_FOOT_L + leg, turns);
    }
    for (size_t joint = 0; joint < KKH_UAL_COUNT; joint++) {
        frames[joint].origin = origins[joint];
        frames[joint].rotation = kkh_quat_unit(kkh_quat_mul(turns[joint], kkh_ual_rest[joint].rotation));
    }
}

void kkh_ual_t_pose(const kkh_frame rest[KKH_UAL_COUNT], kkh_frame posed[KKH_UAL_COUNT])
{
    KKH_ASSERT(rest != posed);
    posed[KKH_UAL_ROOT] = rest[KKH_UAL_ROOT];
    for (size_t joint = KKH_UAL_PELVIS; joint < KKH_UAL_COUNT; joint++) {
        const uint32_t parent = kkh_ual_parents[joint];
        const kkh_quat turn = kkh_quat_mul(posed[parent].rotation, kkh_quat_inverse(rest[parent].rotation));
        const kkh_vec3 bone = kkh_quat_rotate(turn, kkh_v3_sub(rest[joint].origin, rest[parent].origin));
        posed[joint] = (kkh_frame){kkh_v3_add(posed[parent].origin, bone), kkh_ual_rest[joint].rotation};
    }
    /* Legs that close and straighten reach further down. */
    const float lift = kkh_max(rest[KKH_UAL_FOOT_L].origin.y - posed[KKH_UAL_FOOT_L].origin.y,
                               rest[KKH_UAL_FOOT_R].origin.y - posed[KKH_UAL_FOOT_R].origin.y);
    for (size_t joint = KKH_UAL_PELVIS; joint < KKH_UAL_COUNT; joint++)
        posed[joint].origin.y += lift;
}
