#include "anim/retarget/target.h"

#include "base/error.h"

/* In radians, at one joint. */
static const float easy_twist = 0.9f;
static const float easy_bend = 0.2f;
static const float most_twist = 4.4f;
static const float clavicle_drop = 0.078f; /* with the arm straight down */
static const float shoulder_blade_drop = 0.14f;

/* Sines of the slope from ankle to ball at rest: of a foot that is flat, and one in a high heel. */
static const float steepest_flat_foot = 0.42f;
static const float high_heeled_foot = 0.62f;
static const float pitch_in_heel = 0.45f; /* the share of a clip's that such a foot leaves out */

/* How many joints lie from the role's up to the next role's, that one left out. */
static uint32_t segment_joints(const kkh_humanoid *humanoid, size_t role)
{
    return kkh_rig_steps_up(humanoid->rig, humanoid->roles.joint[role + 1], humanoid->roles.joint[role]);
}

static void mark_segment(kkh_retarget_target *target, size_t role)
{
    const kkh_humanoid *humanoid = &target->humanoid;
    uint32_t joint = humanoid->roles.joint[role + 1];
    for (uint32_t left = segment_joints(humanoid, role); left > 0; left--) {
        joint = humanoid->rig->parents[joint];
        target->moves[joint] = true;
    }
}

static void find_moving_joints(kkh_retarget_target *target)
{
    const kkh_rig *rig = target->humanoid.rig;
    const uint8_t *carrier = target->humanoid.roles.carrier;
    bool *moves = target->moves;
    for (size_t role = KKH_UAL_PELVIS; role < KKH_UAL_HEAD; role++)
        mark_segment(target, role);
    for (size_t side = 0; side < 2; side++)
        mark_segment(target, kkh_limb_role(false, side) - 1);
    for (size_t bone = 0; bone < KKH_LIMB_BONES; bone++)
        mark_segment(target, kkh_limb_bones[bone]);
    for (uint32_t joint = 0; joint < rig->joint_count; joint++)
        moves[joint] |=
            carrier[joint] != (rig->parents[joint] == KKH_NONE ? KKH_UAL_ROOT : carrier[rig->parents[joint]]);
}

static kkh_status require_connected_limbs(const kkh_humanoid *humanoid, kkh_error *error)
{
    const char *const *names = humanoid->rig->names;
    for (size_t bone = 0; bone < KKH_LIMB_BONES; bone++) {
        const uint32_t *joints = humanoid->roles.joint + kkh_limb_bones[bone];
        if (segment_joints(humanoid, kkh_limb_bones[bone]) == 0)
            return kkh_fail(error, KKH_ERROR_MISMATCH,
                            "the body has \"%.80s\", but it does not hang from \"%.80s\"", names[joints[1]],
                            names[joints[0]]);
    }
    return KKH_OK;
}

kkh_status kkh_retarget_target_open(kkh_retarget_target *target, kkh_arena *arena, const kkh_rig *rig,
                                    kkh_error *error)
{
    *target = (kkh_retarget_target){0};
    KKH_TRY(kkh_humanoid_open(&target->humanoid, arena, rig, "the body", error));
    KKH_TRY(require_connected_limbs(&target->humanoid, error));
    kkh_humanoid_rest_in(&target->humanoid, rig->rest);
    if (!(target->humanoid.leg > 1e-9f && target->humanoid.leg < 1e9f))
        return kkh_fail(error, KKH_ERROR_MISMATCH, "the body's legs have no usable length");
    target->posed = KKH_NEW(arena, kkh_frame, rig->joint_count);
    target->moves = KKH_NEW(arena, bool, rig->joint_count);
    if (!target->posed || !target->moves)
        return kkh_fail_memory(error);
    find_moving_joints(target);
    return KKH_OK;
}

/* Spare joints of the spine and the neck each take a part of the bend at the next role. */
static void share_bend(kkh_retarget_target *target, const kkh_quat *changes, size_t role)
{
    const kkh_humanoid *humanoid = &target->humanoid;
    const uint32_t count = segment_joints(humanoid, role);
    uint32_t joint = humanoid->roles.joint[role + 1];
    for (uint32_t place = count; place > 1; place--) {
        joint = humanoid->rig->parents[joint];
        target->posed[joint].rotation =
            kkh_quat_nlerp(changes[role], changes[role + 1], (float)(place - 1) / (float)(count + 1));
    }
}

/* Skin folds over itself at the breastbone if the chest's joint takes all of a sharp bend, as UAL's jog has
 * it. */
static void spread_chest_bend(kkh_quat *changes)
{
    const kkh_quat within =
        kkh_quat_mul(kkh_quat_inverse(changes[KKH_UAL_SPINE_02]), changes[KKH_UAL_SPINE_03]);
    const float angle = 2.0f * kkh_v3_length(kkh_v3(within.x, within.y, within.z));
    if (angle > easy_bend)
        changes[KKH_UAL_SPINE_02] = kkh_quat_nlerp(changes[KKH_UAL_SPINE_02], changes[KKH_UAL_SPINE_03],
                                                   0.5f * kkh_smoothstep(easy_bend, 3.0f * easy_bend, angle));
}

/* The angle by which `child` is twisted within `parent`, about an axis at rest. It fades to nothing near a
 * half turn of either twist or swing, where it would flip. */
static float twist_angle(kkh_quat parent, kkh_quat child, kkh_vec3 axis)
{
    const kkh_quat within = kkh_quat_mul(kkh_quat_inverse(parent), child);
    const float sine = kkh_v3_dot(kkh_v3(within.x, within.y, within.z), axis);
    const float cosine = fabsf(within.w);
    return 2.0f * kkh_atan2(within.w < 0.0f ? -sine : sine, cosine) * kkh_smoothstep(0.0f, 0.35f, cosine);
}

/* An upper limb gains its twist on the way down from the shoulder or hip. A lower limb leads up to the twist
 * of the hand or foot. */
static void share_twist(kkh_retarget_target *target, const kkh_quat *changes, size_t role, bool upper)
{
    const kkh_humanoid *humanoid = &target->humanoid;
    const uint32_t count = segment_joints(humanoid, role);
    if (count < 2)
        return;
    const kkh_vec3 axis = kkh_v3_unit(kkh_role_bone(humanoid, humanoid->rest, role));
    const float own = twist_angle(changes[kkh_ual_parents[role]], changes[role], axis);
    const float whole = upper ? own : own + twist_angle(changes[role], changes[role + 1], axis);
    const uint32_t end = humanoid->roles.joint[role + 1];

    kkh_vec3 reach = {0.0f, 0.0f, 0.0f};
    for (uint32_t place = count, child = end; place > 0; place--, child = humanoid->rig->parents[child]) {
        const uint32_t joint = humanoid->rig->parents[child];
        const float share = ((float)place - (upper ? 0.0f : 0.5f)) / (float)count;
        const kkh_quat change =
            kkh_quat_mul(changes[role], kkh_quat_from_axis_angle(axis, whole * share - own));
        target->posed[joint].rotation = change;
        reach = kkh_v3_add(reach, kkh_quat_rotate(change, kkh_v3_sub(humanoid->rest[child].origin,
                                                                     humanoid->rest[joint].origin)));
    }
    /* The spare joints lie a little off the axis, so twisting them moved the limb's end. */
    const kkh_quat aim = kkh_quat_between(kkh_v3_unit(reach), kkh_quat_rotate(changes[role], axis));
    for (uint32_t place = count, joint = end; place > 0; place--) {
        joint = humanoid->rig->parents[joint];
        target->posed[joint].rotation = kkh_quat_mul(aim, target->posed[joint].rotation);
    }
}

/* The same angle with no fading. Past a half turn it carries on from `last`, which it replaces. */
static float continued_twist(kkh_quat parent, kkh_quat child, kkh_vec3 axis, float *last)
{
    const kkh_quat within = kkh_quat_mul(kkh_quat_inverse(parent), child);
    const float sine = kkh_v3_dot(kkh_v3(within.x, within.y, within.z), axis);
    const float angle = 2.0f * kkh_atan2(within.w < 0.0f ? -sine : sine, fabsf(within.w));
    const float around = angle - copysignf(2.0f * KKH_PI, angle);
    *last = fabsf(around - *last) < fabsf(angle - *last) && fabsf(around) < most_twist ? around : angle;
    return *last * kkh_smoothstep(0.0f, 0.2f, sqrtf(sine * sine + within.w * within.w));
}

/* Skin collapses at a joint that twists far. Rolling the upper arm and the forearm about their own lengths
 * shares a large twist among the shoulder, the elbow and the wrist, and moves no joint. */
static void spread_arm_twist(kkh_retarget_target *target, kkh_quat *changes, size_t side)
{
    const kkh_humanoid *humanoid = &target->humanoid;
    const size_t arm = kkh_limb_role(false, side);
    const kkh_vec3 upper = kkh_v3_unit(kkh_role_bone(humanoid, humanoid->rest, arm));
    const kkh_vec3 lower = kkh_v3_unit(kkh_role_bone(humanoid, humanoid->rest, arm + 1));
    /* As if the arm were straight at rest, so that a bend of the elbow is no twist. */
    const kkh_quat straight = kkh_quat_mul(changes[arm], kkh_quat_between(lower, upper));
    const float elbow = continued_twist(straight, changes[arm + 1], lower, &target->twists[side][0]);
    const float wrist = continued_twist(changes[arm + 1], changes[arm + 2], lower, &target->twists[side][1]);
    const float need = kkh_max(kkh_smoothstep(easy_twist, 2.0f * easy_twist, fabsf(elbow)),
                               kkh_smoothstep(1.8f * easy_twist, 2.6f * easy_twist, fabsf(wrist)));
    if (need == 0.0f)
        return;
    const float shoulder = twist_angle(changes[arm - 1], changes[arm], upper);
    const float even = (shoulder + elbow + wrist) / 3.0f;
    changes[arm] = kkh_quat_mul(changes[arm], kkh_quat_from_axis_angle(upper, need * (even - shoulder)));
    changes[arm + 1] = kkh_quat_mul(changes[arm + 1], kkh_quat_from_axis_angle(lower, need * (wrist - even)));
}

/* A shoulder sinks as its arm comes down, which few clips key and no capture's marker shows. A joint between
 * the clavicle and the arm is the shoulder blade's, and sinks further. */
static void drop_shoulder(kkh_retarget_target *target, const kkh_quat *turns, size_t side)
{
    const kkh_humanoid *humanoid = &target->humanoid;
    const size_t clavicle = kkh_limb_role(false, side) - 1;
    const float outward = side == 0 ? 1.0f : -1.0f;
    const kkh_quat chest = turns[KKH_UAL_SPINE_03];
    const kkh_vec3 arm = kkh_quat_rotate(kkh_quat_mul(kkh_quat_inverse(chest), turns[clavicle + 1]),
                                         kkh_v3(outward, 0.0f, 0.0f));
    const float hanging = kkh_smoothstep(0.5f, 1.0f, -arm.y);
    const kkh_vec3 axis = kkh_quat_rotate(chest, kkh_v3(0.0f, 0.0f, -outward));
    uint32_t joint = humanoid->roles.joint[clavicle + 1];
    for (uint32_t left = segment_joints(humanoid, clavicle); left > 0; left--) {
        joint = humanoid->rig->parents[joint];
        const float angle = hanging * (left > 1 ? clavicle_drop + shoulder_blade_drop : clavicle_drop);
        target->posed[joint].rotation =
            kkh_quat_mul(kkh_quat_from_axis_angle(axis, angle), target->posed[joint].rotation);
    }
}

/* A foot in a high heel is already on its way to tiptoe, and would stand upright if it took all of the clip's
 * pitch as well. */
static void allow_for_heel(const kkh_humanoid *humanoid, kkh_quat *changes, size_t side)
{
    const size_t foot = kkh_limb_role(true, side) + 2;
    if (!kkh_humanoid_has(humanoid, foot + 1))
        return;
    const float slope = -kkh_v3_unit(kkh_role_bone(humanoid, humanoid->rest, foot)).y;
    const float share = pitch_in_heel * kkh_smoothstep(steepest_flat_foot, high_heeled_foot, slope);
    const kkh_vec3 ahead = kkh_quat_rotate(changes[foot], kkh_v3(0.0f, 0.0f, 1.0f));
    if (share > 0.0f && ahead.y < 0.0f)
        changes[foot] =
            kkh_quat_mul(changes[foot], kkh_quat_from_axis_angle(kkh_v3(1.0f, 0.0f, 0.0f), share * ahead.y));
}

static void place_joints(kkh_retarget_target *target)
{
    const kkh_humanoid *humanoid = &target->humanoid;
    for (uint32_t joint = 0; joint < humanoid->rig->joint_count; joint++) {
        const uint32_t parent = humanoid->rig->parents[joint];
        const kkh_vec3 rest = humanoid->rest[joint].origin;
        target->posed[joint].origin =
            parent == KKH_NONE ? rest : kkh_retarget_target_carry(target, parent, rest);
        if (parent != KKH_NONE && !target->moves[joint])
            target->posed[joint].rotation = target->posed[parent].rotation;
    }
    const kkh_vec3 hips = kkh_humanoid_hips(humanoid, target->posed);
    for (uint32_t joint = 0; joint < humanoid->rig->joint_count; joint++)
        target->posed[joint].origin = kkh_v3_sub(target->posed[joint].origin, hips);
}

void kkh_retarget_target_pose(kkh_retarget_target *target, const kkh_quat turns[KKH_UAL_COUNT])
{
    const kkh_humanoid *humanoid = &target->humanoid;
    kkh_quat changes[KKH_UAL_COUNT];
    for (size_t role = 0; role < KKH_UAL_COUNT; role++)
        changes[role] = kkh_quat_mul(turns[role], kkh_quat_inverse(humanoid->rest_turns[role]));
    for (size_t side = 0; side < 2; side++) {
        spread_arm_twist(target, changes, side);
        if (target->may_wear_heels)
            allow_for_heel(humanoid, changes, side);
    }
    if (target->drops_shoulders)
        spread_chest_bend(changes);
    for (uint32_t joint = 0; joint < humanoid->rig->joint_count; joint++)
        target->posed[joint].rotation = changes[humanoid->roles.carrier[joint]];
    for (size_t role = KKH_UAL_PELVIS; role < KKH_UAL_HEAD; role++)
        share_bend(target, changes, role);
    for (size_t bone = 0; bone < KKH_LIMB_BONES; bone++)
        share_twist(target, changes, kkh_limb_bones[bone], bone % 2 == 0);
    for (size_t side = 0; target->drops_shoulders && side < 2; side++)
        drop_shoulder(target, turns, side);
    place_joints(target);
}

void kkh_retarget_target_swing(kkh_retarget_target *target, size_t role, kkh_quat swing)
{
    const kkh_rig *rig = target->humanoid.rig;
    const uint32_t top = target->humanoid.roles.joint[role];
    const kkh_vec3 pivot = target->posed[top].origin;
    bool hangs[KKH_MAX_JOINTS];
    for (uint32_t joint = top; joint < rig->joint_count; joint++) {
        const uint32_t parent = rig->parents[joint];
        hangs[joint] = joint == top || (parent != KKH_NONE && parent >= top && hangs[parent]);
        if (!hangs[joint])
            continue;
        kkh_frame *frame = &target->posed[joint];
        frame->origin = kkh_v3_add(pivot, kkh_quat_rotate(swing, kkh_v3_sub(frame->origin, pivot)));
        frame->rotation = kkh_quat_mul(swing, frame->rotation);
    }
}

kkh_quat kkh_retarget_target_local(const kkh_retarget_target *target, uint32_t joint)
{
    const kkh_humanoid *humanoid = &target->humanoid;
    const uint32_t parent = humanoid->rig->parents[joint];
    const kkh_quat above =
        parent == KKH_NONE ? humanoid->upright
                           : kkh_quat_mul(target->posed[parent].rotation, humanoid->rest[parent].rotation);
    const kkh_quat own = kkh_quat_mul(target->posed[joint].rotation, humanoid->rest[joint].rotation);
    return kkh_quat_unit(kkh_quat_mul(kkh_quat_inverse(above), own));
}

kkh_vec3 kkh_retarget_target_skin(const kkh_retarget_target *target, const kkh_body *body, size_t vertex)
{
    const kkh_vec3 rest = kkh_quat_rotate(target->humanoid.upright, kkh_v3_at(body->positions, vertex));
    kkh_vec3 placed = {0.0f, 0.0f, 0.0f};
    for (size_t at = 4 * vertex; at < 4 * vertex + 4 && body->weights[at] > 0.0f; at++)
        placed = kkh_v3_add_scaled(placed, kkh_retarget_target_carry(target, body->joints[at], rest),
                                   body->weights[at]);
    return placed;
}
