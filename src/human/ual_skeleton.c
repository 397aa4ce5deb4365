#include "human/ual_skeleton.h"

#include "base/error.h"
#include "body/roles.h"

#include <string.h>

/* A UAL joint lies midway between two of the pack's, which are mostly the same one. */
struct kkh_ual_binding {
    uint32_t between[KKH_UAL_COUNT][2];
    uint16_t *joint_of_bone;
};

static kkh_status find_roles(kkh_arena *arena, const kkh_pack *pack, kkh_roles *roles, kkh_error *error)
{
    const uint32_t count = pack->info.bone_count;
    const char **names = KKH_NEW(arena, const char *, count);
    uint32_t *parents = KKH_NEW(arena, uint32_t, count);
    if (!names || !parents)
        return kkh_fail_memory(error);
    for (uint32_t bone = 0; bone < count; bone++) {
        names[bone] = pack->bones[bone].name;
        parents[bone] = pack->bones[bone].parent;
    }
    kkh_roles_find(&(kkh_rig){.joint_count = count, .names = names, .parents = parents}, roles);
    kkh_arena_free(arena, (const void *)names);
    kkh_arena_free(arena, parents);
    return kkh_roles_require(roles, kkh_ual_takes_skin, "the pack's rig", error);
}

/* Where toes have bones of their own, the ball is between the second toe's root and the third's, and the tip
 * is the end of the second. */
static void bind_toes(const kkh_pack *pack, const kkh_roles *roles, uint32_t ball, kkh_ual_binding *binding)
{
    const char side = ball == KKH_UAL_BALL_L ? 'L' : 'R';
    uint32_t tip = pack->bones[roles->joint[ball]].tail;
    for (uint32_t bone = 0; bone < pack->info.bone_count; bone++) {
        const char *name = pack->bones[bone].name;
        if (strlen(name) != strlen("toe1-1.L") || name[7] != side)
            continue;
        if (strncmp(name, "toe2-1", 6) == 0)
            binding->between[ball][0] = pack->bones[bone].head;
        else if (strncmp(name, "toe3-1", 6) == 0)
            binding->between[ball][1] = pack->bones[bone].head;
        else if (strncmp(name, "toe2-3", 6) == 0)
            tip = pack->bones[bone].tail;
    }
    binding->between[ball + 1][0] = binding->between[ball + 1][1] = tip;
}

static kkh_status build_binding(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const kkh_pack *pack = context;
    kkh_roles roles;
    KKH_TRY(find_roles(arena, pack, &roles, error));
    kkh_ual_binding *binding = KKH_NEW(arena, kkh_ual_binding, 1);
    uint16_t *joint_of_bone = KKH_NEW(arena, uint16_t, pack->info.bone_count);
    if (!binding || !joint_of_bone)
        return kkh_fail_memory(error);

    for (uint32_t bone = 0; bone < pack->info.bone_count; bone++)
        joint_of_bone[bone] = roles.carrier[bone] == KKH_UAL_ROOT ? KKH_UAL_PELVIS : roles.carrier[bone];
    for (uint32_t joint = KKH_UAL_PELVIS; joint < KKH_UAL_COUNT; joint++)
        binding->between[joint][0] = binding->between[joint][1] =
            kkh_ual_is_leaf(joint) ? pack->bones[roles.joint[joint - 1]].tail
                                   : pack->bones[roles.joint[joint]].head;
    /* MakeHuman's root bone runs from the sacrum to between the hips, and UAL's pelvis is just behind them.
     */
    binding->between[KKH_UAL_PELVIS][1] = pack->bones[roles.joint[KKH_UAL_PELVIS]].tail;
    bind_toes(pack, &roles, KKH_UAL_BALL_L, binding);
    bind_toes(pack, &roles, KKH_UAL_BALL_R, binding);
    binding->joint_of_bone = joint_of_bone;
    *item = binding;
    return KKH_OK;
}

kkh_status kkh_ual_binding_get(const kkh_pack *pack, const kkh_ual_binding **binding, kkh_error *error)
{
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(pack->cache, build_binding, "", pack, &item, error));
    *binding = item;
    return KKH_OK;
}

const uint16_t *kkh_ual_joint_of_bone(const kkh_ual_binding *binding)
{
    return binding->joint_of_bone;
}

void kkh_ual_place(const kkh_ual_binding *binding, const kkh_vec3 *pack_joints,
                   kkh_frame frames[KKH_UAL_COUNT])
{
    kkh_vec3 origins[KKH_UAL_COUNT];
    origins[KKH_UAL_ROOT] = kkh_v3(0.0f, 0.0f, 0.0f);
    for (size_t joint = KKH_UAL_PELVIS; joint < KKH_UAL_COUNT; joint++)
        origins[joint] = kkh_v3_lerp(pack_joints[binding->between[joint][0]],
                                     pack_joints[binding->between[joint][1]], 0.5f);
    kkh_ual_frames(origins, frames);
}
