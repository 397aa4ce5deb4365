#include "body/rig_repair.h"

#include "base/error.h"
#include "body/transform.h"

#include <string.h>

/* The lower bone is about as long as the upper. It lies along the same axis of its own joint, in a rig whose
 * bones do that, and otherwise straight on. */
static kkh_vec3 limb_end_offset(const kkh_transform *lower)
{
    const kkh_vec3 upper = kkh_v3_scale(kkh_v3_at(lower->translation, 0), 0.9f);
    const kkh_vec3 straight = kkh_quat_rotate(kkh_quat_inverse(kkh_quat_load(lower->rotation)), upper);
    const kkh_vec3 along = kkh_v3_unit(upper);
    const bool on_an_axis = kkh_max(fabsf(along.x), kkh_max(fabsf(along.y), fabsf(along.z))) > 0.999f;
    return on_an_axis && kkh_v3_dot(along, kkh_v3_unit(straight)) > 0.5f ? upper : straight;
}

static kkh_status append_joint(kkh_arena *arena, kkh_rig *rig, const char *name, uint32_t parent,
                               kkh_vec3 offset, kkh_error *error)
{
    const uint32_t count = rig->joint_count;
    const char **names = KKH_NEW(arena, const char *, count + 1);
    uint32_t *parents = KKH_NEW(arena, uint32_t, count + 1);
    kkh_transform *rest = KKH_NEW(arena, kkh_transform, count + 1);
    if (!names || !parents || !rest)
        return kkh_fail_memory(error);
    memcpy((void *)names, (const void *)rig->names, count * sizeof *names);
    memcpy(parents, rig->parents, count * sizeof *parents);
    memcpy(rest, rig->rest, count * sizeof *rest);
    names[count] = name;
    parents[count] = parent;
    rest[count] = (kkh_transform){{offset.x, offset.y, offset.z}, {0, 0, 0, 1}, {1, 1, 1}};
    kkh_arena_free(arena, (const void *)rig->names);
    kkh_arena_free(arena, rig->parents);
    kkh_arena_free(arena, rig->rest);
    rig->names = names;
    rig->parents = parents;
    rig->rest = rest;
    rig->joint_count++;
    return KKH_OK;
}

kkh_status kkh_rig_add_limb_ends(kkh_arena *arena, kkh_rig *rig, uint32_t role_joints[KKH_ROLE_COUNT],
                                 kkh_error *error)
{
    for (size_t limb = 0; limb < 4 && rig->joint_count < KKH_MAX_JOINTS; limb++) {
        const size_t upper = kkh_limb_role(limb >= 2, limb % 2);
        const uint32_t lower = role_joints[upper + 1];
        const uint32_t steps = kkh_rig_steps_up(rig, lower, role_joints[upper]);
        if (steps == 0 || role_joints[upper + 2] != KKH_NONE)
            continue;
        /* Twist joints divide the upper bone about evenly. */
        const kkh_vec3 offset = kkh_v3_scale(limb_end_offset(&rig->rest[lower]), (float)steps);
        KKH_TRY(append_joint(arena, rig, kkh_ual_names[upper + 2], lower, offset, error));
        role_joints[upper + 2] = rig->joint_count - 1;
    }
    return KKH_OK;
}

/* While joints are being hung anew, a parent may come after its child. */
static bool hangs_from(const uint32_t *parents, uint32_t joint, uint32_t above)
{
    while (joint != KKH_NONE && joint != above)
        joint = parents[joint];
    return joint == above;
}

static void connect(uint32_t *parents, const uint32_t *role_joints)
{
    for (size_t role = KKH_UAL_SPINE_01; role < KKH_UAL_COUNT; role++) {
        uint32_t above = kkh_ual_parents[role];
        while (above != KKH_UAL_PELVIS && role_joints[above] == KKH_NONE)
            above = kkh_ual_parents[above];
        const uint32_t joint = role_joints[role];
        const uint32_t parent = role_joints[above];
        if (joint != KKH_NONE && parent != KKH_NONE && !hangs_from(parents, joint, parent) &&
            !hangs_from(parents, parent, joint))
            parents[joint] = parent;
    }
}

/* The old order, except that a joint waits for its parent. */
static void order_parents_first(const uint32_t *parents, uint32_t count, uint32_t *new_index)
{
    memset(new_index, 0xFF, count * sizeof *new_index);
    for (uint32_t placed = 0; placed < count;)
        for (uint32_t joint = 0; joint < count; joint++)
            if (new_index[joint] == KKH_NONE &&
                (parents[joint] == KKH_NONE || new_index[parents[joint]] != KKH_NONE))
                new_index[joint] = placed++;
}

kkh_status kkh_rig_connect_roles(kkh_arena *arena, kkh_rig *rig, uint32_t role_joints[KKH_ROLE_COUNT],
                                 uint32_t *new_index, kkh_error *error)
{
    const uint32_t count = rig->joint_count;
    kkh_frame *frames = KKH_NEW(arena, kkh_frame, count);
    uint32_t *connected = kkh_arena_copy(arena, rig->parents, count, sizeof *connected);
    const char **names = KKH_NEW(arena, const char *, count);
    uint32_t *parents = KKH_NEW(arena, uint32_t, count);
    kkh_transform *rest = KKH_NEW(arena, kkh_transform, count);
    float *inverse_bind = KKH_NEW(arena, float, 16 * (size_t)count);
    if (!frames || !connected || !names || !parents || !rest || !inverse_bind)
        return kkh_fail_memory(error);
    kkh_rig_frames(rig, frames);
    connect(connected, role_joints);
    order_parents_first(connected, count, new_index);
    for (uint32_t joint = 0; joint < count; joint++) {
        const size_t to = new_index[joint];
        const bool is_root = connected[joint] == KKH_NONE;
        names[to] = rig->names[joint];
        parents[to] = is_root ? KKH_NONE : new_index[connected[joint]];
        kkh_frame_to_joint(&frames[joint], is_root ? NULL : &frames[connected[joint]], &rest[to],
                           inverse_bind + 16 * to);
    }
    for (size_t role = 0; role < KKH_ROLE_COUNT; role++)
        if (role_joints[role] != KKH_NONE)
            role_joints[role] = new_index[role_joints[role]];
    const void *spent[] = {frames,       connected, (const void *)rig->names,
                           rig->parents, rig->rest, rig->inverse_bind};
    for (size_t at = 0; at < KKH_COUNT_OF(spent); at++)
        kkh_arena_free(arena, spent[at]);
    *rig = (kkh_rig){count, names, parents, rest, inverse_bind, role_joints};
    return KKH_OK;
}
