#include "fitted/carry/physique.h"

/* In statures. */
#define ANKLE_HEIGHT 0.045f /* rigs put the foot's joint anywhere from here down to the sole */
#define SHOULDER_HEIGHT 0.81f

#define MOST_FOOT_CHANGE 1.25f /* beyond the change of stature; what is longer is the point of a shoe */

kkh_limb_share kkh_limb_share_of(const kkh_role_weights *on)
{
    kkh_limb_share share = {0.0f, 0.0f};
    for (size_t at = 0; at < 4; at++) {
        const uint32_t role = on->roles[at];
        if (role >= KKH_UAL_THIGH_L)
            share.leg += role < KKH_UAL_THIGH_R ? on->weights[at] : -on->weights[at];
        else if (role >= KKH_UAL_UPPERARM_L && role != KKH_UAL_CLAVICLE_R)
            share.arm += role < KKH_UAL_CLAVICLE_R ? on->weights[at] : -on->weights[at];
    }
    return share;
}

kkh_role_weights kkh_role_weights_of(const kkh_roles *roles, const uint16_t joints[4], const float weights[4])
{
    kkh_role_weights given, merged;
    for (size_t at = 0; at < 4; at++) {
        given.roles[at] = roles->carrier[joints[at]];
        given.weights[at] = weights[at];
    }
    kkh_keep_four_weights(given.roles, given.weights, 4, merged.roles, merged.weights);
    return merged;
}

kkh_role_weights kkh_role_weights_between(const kkh_role_weights *on, const uint32_t corners[3],
                                          const float place[3])
{
    uint16_t roles[12];
    float weights[12];
    for (size_t at = 0; at < 12; at++) {
        roles[at] = on[corners[at / 4]].roles[at % 4];
        weights[at] = place[at / 4] * on[corners[at / 4]].weights[at % 4];
    }
    kkh_role_weights result;
    kkh_keep_four_weights(roles, weights, 12, result.roles, result.weights);
    return result;
}

float kkh_weight_on_role(const kkh_role_weights *on, uint32_t role)
{
    float sum = 0.0f;
    for (size_t at = 0; at < 4; at++)
        sum += on->roles[at] == role ? on->weights[at] : 0.0f;
    return sum;
}

static kkh_vec3 hips_of(const kkh_physique *body)
{
    return kkh_v3_lerp(body->joints[KKH_UAL_THIGH_L], body->joints[KKH_UAL_THIGH_R], 0.5f);
}

static kkh_vec3 shoulders_of(const kkh_physique *body)
{
    return kkh_v3_lerp(body->joints[KKH_UAL_UPPERARM_L], body->joints[KKH_UAL_UPPERARM_R], 0.5f);
}

float kkh_physique_stature(const kkh_physique *physique)
{
    return (shoulders_of(physique).y - physique->floor) / SHOULDER_HEIGHT;
}

kkh_box kkh_physique_head(const kkh_physique *physique)
{
    /* In statures from the head's joint, which most game rigs put at the level of the mouth. */
    static const kkh_vec3 low = {-0.050f, -0.013f, -0.048f}, high = {0.050f, 0.117f, 0.073f};
    if (!kkh_box_is_empty(physique->head))
        return physique->head;
    const float stature = kkh_physique_stature(physique);
    const kkh_vec3 joint = physique->has[KKH_UAL_HEAD]
                               ? physique->joints[KKH_UAL_HEAD]
                               : kkh_v3_add(shoulders_of(physique), kkh_v3(0.0f, 0.075f * stature, 0.0f));
    return (kkh_box){kkh_v3_add_scaled(joint, low, stature), kkh_v3_add_scaled(joint, high, stature)};
}

/* `fallback` if either is too short to tell. */
static float ratio_or(float to, float from, float fallback)
{
    return to > 1e-2f * fallback * from && from > 1e-2f * to / fallback ? to / from : fallback;
}

static kkh_affine pinned(kkh_affine map, kkh_vec3 from, kkh_vec3 to)
{
    map.origin = kkh_v3_sub(to, kkh_affine_direction(&map, from));
    return map;
}

static kkh_affine scaling(float x, float y, float z)
{
    return (kkh_affine){{x, 0.0f, 0.0f}, {0.0f, y, 0.0f}, {0.0f, 0.0f, z}, {0.0f, 0.0f, 0.0f}};
}

/* An upright stretch of the body. It leans by shearing, so that belts and hems stay level. */
static kkh_affine map_column(const kkh_vec3 from[2], const kkh_vec3 to[2], float width, float depth)
{
    const kkh_vec3 before = kkh_v3_sub(from[1], from[0]);
    const kkh_vec3 after = kkh_v3_sub(to[1], to[0]);
    kkh_affine map = scaling(width, depth, depth);
    if (before.y > 0.0f && after.y > 0.0f)
        map.y = kkh_v3_scale(kkh_v3(after.x - width * before.x, after.y, after.z - depth * before.z),
                             1.0f / before.y);
    return pinned(map, from[0], to[0]);
}

static float span_ratio(const kkh_physique *from, const kkh_physique *to, uint32_t left, uint32_t right,
                        float size)
{
    return ratio_or(kkh_v3_distance(to->joints[left], to->joints[right]),
                    kkh_v3_distance(from->joints[left], from->joints[right]), size);
}

/* Rigs agree on the hips and the shoulders, and not on the joints of the spine. */
static void map_trunk(const kkh_physique *from, const kkh_physique *to, float size, kkh_affine *maps)
{
    const kkh_box heads[2] = {kkh_physique_head(from), kkh_physique_head(to)};
    const kkh_vec3 before = kkh_box_size(heads[0]), after = kkh_box_size(heads[1]);
    const kkh_affine head = scaling(ratio_or(after.x, before.x, size), ratio_or(after.y, before.y, size),
                                    ratio_or(after.z, before.z, size));
    maps[KKH_UAL_HEAD] = pinned(head, kkh_box_centre(heads[0]), kkh_box_centre(heads[1]));

    const kkh_vec3 trunks[2][2] = {{hips_of(from), shoulders_of(from)}, {hips_of(to), shoulders_of(to)}};
    const float hips = sqrtf(size * span_ratio(from, to, KKH_UAL_THIGH_L, KKH_UAL_THIGH_R, size));
    const float shoulders = span_ratio(from, to, KKH_UAL_UPPERARM_L, KKH_UAL_UPPERARM_R, size);
    const float chest = sqrtf(size * shoulders);
    maps[KKH_UAL_ROOT] = maps[KKH_UAL_PELVIS] = map_column(trunks[0], trunks[1], hips, size);
    maps[KKH_UAL_SPINE_01] = map_column(trunks[0], trunks[1], sqrtf(hips * chest), size);
    maps[KKH_UAL_SPINE_02] = maps[KKH_UAL_SPINE_03] = map_column(trunks[0], trunks[1], chest, size);
    maps[KKH_UAL_CLAVICLE_L] = maps[KKH_UAL_CLAVICLE_R] = map_column(trunks[0], trunks[1], shoulders, size);
    maps[KKH_UAL_NECK_01] = kkh_affine_lerp(&maps[KKH_UAL_SPINE_03], &maps[KKH_UAL_HEAD], 0.4f);
}

/* `turn` comes in as the parent's, so that the bone gains no twist, and goes out as its own. */
static kkh_affine map_bone(const kkh_vec3 from[2], const kkh_vec3 to[2], float girth, kkh_quat *turn)
{
    const kkh_vec3 before = kkh_v3_sub(from[1], from[0]), after = kkh_v3_sub(to[1], to[0]);
    const kkh_vec3 axis = kkh_v3_unit(before);
    *turn = kkh_quat_unit(
        kkh_quat_mul(kkh_quat_between(kkh_quat_rotate(*turn, axis), kkh_v3_unit(after)), *turn));
    const float extra = ratio_or(kkh_v3_length(after), kkh_v3_length(before), girth) - girth;
    kkh_affine stretch = scaling(girth, girth, girth);
    stretch.x = kkh_v3_add_scaled(stretch.x, axis, extra * axis.x);
    stretch.y = kkh_v3_add_scaled(stretch.y, axis, extra * axis.y);
    stretch.z = kkh_v3_add_scaled(stretch.z, axis, extra * axis.z);
    const kkh_affine rotation = kkh_affine_rotation(*turn);
    return pinned(kkh_affine_mul(&rotation, &stretch), from[0], to[0]);
}

static bool both_have(const kkh_physique *from, const kkh_physique *to, uint32_t role)
{
    return from->has[role] && to->has[role];
}

static void map_hand(const kkh_physique *from, const kkh_physique *to, uint32_t hand, float size,
                     kkh_quat turn, kkh_affine *maps)
{
    const uint32_t index = hand + 1, middle = hand + 5, little = hand + 9;
    const uint32_t end = hand + KKH_UAL_CLAVICLE_R - KKH_UAL_HAND_L;
    kkh_vec3 palms[2][2] = {{from->joints[hand], from->joints[middle]},
                            {to->joints[hand], to->joints[middle]}};
    if (!both_have(from, to, middle)) {
        palms[0][1] = kkh_v3_lerp(from->joints[hand - 1], from->joints[hand], 1.4f);
        palms[1][1] = kkh_v3_lerp(to->joints[hand - 1], to->joints[hand], 1.4f);
    }
    maps[hand] = map_bone(palms[0], palms[1], size, &turn);
    if (both_have(from, to, index) && both_have(from, to, little)) {
        const kkh_vec3 axis = kkh_v3_unit(kkh_v3_sub(palms[1][1], palms[1][0]));
        const kkh_vec3 before = kkh_quat_rotate(turn, kkh_v3_sub(from->joints[index], from->joints[little]));
        const kkh_vec3 after = kkh_v3_sub(to->joints[index], to->joints[little]);
        turn = kkh_quat_mul(kkh_quat_between(kkh_v3_unit(kkh_v3_reject(before, axis)),
                                             kkh_v3_unit(kkh_v3_reject(after, axis))),
                            turn);
        maps[hand] = map_bone(palms[0], palms[1], size, &turn);
    }
    kkh_quat finger = turn;
    for (uint32_t role = index; role < end; role++) {
        finger = kkh_ual_parents[role] == hand ? turn : finger;
        maps[role] = maps[kkh_ual_parents[role]];
        if (!kkh_ual_is_leaf(role) && both_have(from, to, role) && both_have(from, to, role + 1))
            maps[role] = map_bone(&from->joints[role], &to->joints[role], size, &finger);
    }
}

static kkh_vec3 ankle_of(const kkh_physique *body, uint32_t foot)
{
    const kkh_vec3 knee = body->joints[foot - 1], joint = body->joints[foot];
    const float drop = knee.y - (body->floor + ANKLE_HEIGHT * kkh_physique_stature(body));
    return kkh_v3_lerp(knee, joint, kkh_clamp(drop / (knee.y - joint.y), 0.5f, 1.5f));
}

/* A foot stays flat on the floor, and its heel goes to the other's. */
static void map_leg(const kkh_physique *from, const kkh_physique *to, uint32_t side, float size,
                    kkh_affine *maps)
{
    const uint32_t thigh = KKH_UAL_THIGH_L + side * KKH_UAL_LEG_JOINTS, foot = thigh + 2;
    kkh_vec3 shins[2][2] = {{from->joints[thigh + 1], ankle_of(from, foot)},
                            {to->joints[thigh + 1], ankle_of(to, foot)}};
    kkh_affine map = pinned(scaling(size, size, size), shins[0][1], shins[1][1]);
    const kkh_box before = from->feet[side], after = to->feet[side];
    if (!kkh_box_is_empty(before) && !kkh_box_is_empty(after)) {
        const float length = kkh_clamp(ratio_or(kkh_box_size(after).z, kkh_box_size(before).z, size),
                                       size / MOST_FOOT_CHANGE, size * MOST_FOOT_CHANGE);
        map = pinned(scaling(sqrtf(size * length), size, length),
                     kkh_v3(kkh_box_centre(before).x, from->floor, before.low.z),
                     kkh_v3(kkh_box_centre(after).x, to->floor, after.low.z));
        shins[1][1] = kkh_v3_lerp(shins[1][1], kkh_affine_point(&map, shins[0][1]), 0.5f);
    }
    kkh_quat turn = KKH_QUAT_IDENTITY;
    maps[thigh] = map_bone(&from->joints[thigh], &to->joints[thigh], size, &turn);
    maps[thigh + 1] = map_bone(shins[0], shins[1], size, &turn);
    maps[foot] = maps[foot + 1] = maps[foot + 2] = map;
}

void kkh_physique_map(const kkh_physique *from, const kkh_physique *to, kkh_affine maps[KKH_UAL_COUNT])
{
    const float size = kkh_physique_stature(to) / kkh_physique_stature(from);
    map_trunk(from, to, size, maps);
    for (uint32_t side = 0; side < 2; side++) {
        const uint32_t arm = KKH_UAL_UPPERARM_L + side * KKH_UAL_ARM_JOINTS;
        kkh_quat turn = KKH_QUAT_IDENTITY;
        maps[arm] = map_bone(&from->joints[arm], &to->joints[arm], size, &turn);
        maps[arm + 1] = map_bone(&from->joints[arm + 1], &to->joints[arm + 1], size, &turn);
        map_hand(from, to, arm + 2, size, turn, maps);
        map_leg(from, to, side, size, maps);
    }
}
