#include "anim/puppet.h"

#include "base/error.h"

/* How many joints lie from the role's up to the next role's, that one left out. */
static uint32_t segment_joints(const kkh_figure *figure, size_t role)
{
    return kkh_rig_steps_up(figure->rig, figure->roles.joint[role + 1], figure->roles.joint[role]);
}

static void mark_segment(kkh_puppet *puppet, size_t role)
{
    const kkh_figure *figure = &puppet->figure;
    uint32_t joint = figure->roles.joint[role + 1];
    for (uint32_t left = segment_joints(figure, role); left > 0; left--) {
        joint = figure->rig->parents[joint];
        puppet->moves[joint] = true;
    }
}

static void find_moving_joints(kkh_puppet *puppet)
{
    const kkh_rig *rig = puppet->figure.rig;
    const uint8_t *carrier = puppet->figure.roles.carrier;
    bool *moves = puppet->moves;
    for (size_t role = KKH_UAL_PELVIS; role < KKH_UAL_HEAD; role++)
        mark_segment(puppet, role);
    for (size_t bone = 0; bone < KKH_LIMB_BONES; bone++)
        mark_segment(puppet, kkh_limb_bones[bone]);
    for (uint32_t joint = 0; joint < rig->joint_count; joint++)
        moves[joint] |=
            carrier[joint] != (rig->parents[joint] == KKH_NONE ? KKH_UAL_ROOT : carrier[rig->parents[joint]]);
}

kkh_status kkh_puppet_open(kkh_puppet *puppet, kkh_arena *arena, const kkh_rig *rig, kkh_error *error)
{
    KKH_TRY(kkh_figure_open(&puppet->figure, arena, rig, "the body", error));
    kkh_figure_rest_in(&puppet->figure, rig->rest);
    if (!(puppet->figure.leg > 1e-9f && puppet->figure.leg < 1e9f))
        return kkh_fail(error, KKH_ERROR_MISMATCH, "the body's legs have no usable length");
    puppet->posed = KKH_NEW(arena, kkh_frame, rig->joint_count);
    puppet->moves = KKH_NEW(arena, bool, rig->joint_count);
    if (!puppet->posed || !puppet->moves)
        return kkh_fail_memory(error);
    find_moving_joints(puppet);
    return KKH_OK;
}

/* Spare joints of the spine and the neck each take a part of the bend at the next role. */
static void share_bend(kkh_puppet *puppet, const kkh_quat *changes, size_t role)
{
    const kkh_figure *figure = &puppet->figure;
    const uint32_t count = segment_joints(figure, role);
    uint32_t joint = figure->roles.joint[role + 1];
    for (uint32_t place = count; place > 1; place--) {
        joint = figure->rig->parents[joint];
        puppet->posed[joint].rotation =
            kkh_quat_nlerp(changes[role], changes[role + 1], (float)(place - 1) / (float)(count + 1));
    }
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
static void share_twist(kkh_puppet *puppet, const kkh_quat *changes, size_t role, bool upper)
{
    const kkh_figure *figure = &puppet->figure;
    const uint32_t count = segment_joints(figure, role);
    if (count < 2)
        return;
    const kkh_vec3 axis = kkh_v3_unit(kkh_role_bone(figure, figure->rest, role));
    const float own = twist_angle(changes[kkh_ual_parents[role]], changes[role], axis);
    const float whole = upper ? own : own + twist_angle(changes[role], changes[role + 1], axis);
    const uint32_t end = figure->roles.joint[role + 1];

    kkh_vec3 reach = {0.0f, 0.0f, 0.0f};
    for (uint32_t place = count, child = end; place > 0; place--, child = figure->rig->parents[child]) {
        const uint32_t joint = figure->rig->parents[child];
        const float share = ((float)place - (upper ? 0.0f : 0.5f)) / (float)count;
        const kkh_quat change =
            kkh_quat_mul(changes[role], kkh_quat_from_axis_angle(axis, whole * share - own));
        puppet->posed[joint].rotation = change;
        reach = kkh_v3_add(reach, kkh_quat_rotate(change, kkh_v3_sub(figure->rest[child].origin,
                                                                     figure->rest[joint].origin)));
    }
    /* The spare joints lie a little off the axis, so twisting them moved the limb's end. */
    const kkh_quat aim = kkh_quat_between(kkh_v3_unit(reach), kkh_quat_rotate(changes[role], axis));
    for (uint32_t place = count, joint = end; place > 0; place--) {
        joint = figure->rig->parents[joint];
        puppet->posed[joint].rotation = kkh_quat_mul(aim, puppet->posed[joint].rotation);
    }
}

static void place_joints(kkh_puppet *puppet)
{
    const kkh_figure *figure = &puppet->figure;
    for (uint32_t joint = 0; joint < figure->rig->joint_count; joint++) {
        const uint32_t parent = figure->rig->parents[joint];
        const kkh_vec3 rest = figure->rest[joint].origin;
        puppet->posed[joint].origin = parent == KKH_NONE ? rest : kkh_puppet_carry(puppet, parent, rest);
        if (parent != KKH_NONE && !puppet->moves[joint])
            puppet->posed[joint].rotation = puppet->posed[parent].rotation;
    }
    const kkh_vec3 hips = kkh_figure_hips(figure, puppet->posed);
    for (uint32_t joint = 0; joint < figure->rig->joint_count; joint++)
        puppet->posed[joint].origin = kkh_v3_sub(puppet->posed[joint].origin, hips);
}

void kkh_puppet_pose(kkh_puppet *puppet, const kkh_quat turns[KKH_UAL_COUNT])
{
    const kkh_figure *figure = &puppet->figure;
    kkh_quat changes[KKH_UAL_COUNT];
    for (size_t role = 0; role < KKH_UAL_COUNT; role++)
        changes[role] = kkh_quat_mul(turns[role], kkh_quat_inverse(figure->rest_turns[role]));
    for (uint32_t joint = 0; joint < figure->rig->joint_count; joint++)
        puppet->posed[joint].rotation = changes[figure->roles.carrier[joint]];
    for (size_t role = KKH_UAL_PELVIS; role < KKH_UAL_HEAD; role++)
        share_bend(puppet, changes, role);
    for (size_t bone = 0; bone < KKH_LIMB_BONES; bone++)
        share_twist(puppet, changes, kkh_limb_bones[bone], bone % 2 == 0);
    place_joints(puppet);
}

void kkh_puppet_swing(kkh_puppet *puppet, size_t role, kkh_quat swing)
{
    const kkh_rig *rig = puppet->figure.rig;
    const uint32_t top = puppet->figure.roles.joint[role];
    const kkh_vec3 pivot = puppet->posed[top].origin;
    bool hangs[KKH_MAX_JOINTS];
    for (uint32_t joint = top; joint < rig->joint_count; joint++) {
        const uint32_t parent = rig->parents[joint];
        hangs[joint] = joint == top || (parent != KKH_NONE && parent >= top && hangs[parent]);
        if (!hangs[joint])
            continue;
        kkh_frame *frame = &puppet->posed[joint];
        frame->origin = kkh_v3_add(pivot, kkh_quat_rotate(swing, kkh_v3_sub(frame->origin, pivot)));
        frame->rotation = kkh_quat_mul(swing, frame->rotation);
    }
}

kkh_quat kkh_puppet_local(const kkh_puppet *puppet, uint32_t joint)
{
    const kkh_figure *figure = &puppet->figure;
    const uint32_t parent = figure->rig->parents[joint];
    const kkh_quat above = parent == KKH_NONE
                               ? figure->upright
                               : kkh_quat_mul(puppet->posed[parent].rotation, figure->rest[parent].rotation);
    const kkh_quat own = kkh_quat_mul(puppet->posed[joint].rotation, figure->rest[joint].rotation);
    return kkh_quat_unit(kkh_quat_mul(kkh_quat_inverse(above), own));
}
