#include "budget/joints.h"

#include "base/error.h"
#include "body/roles.h"
#include "body/transform.h"

#include <string.h>

#define BOTH_ARMS(joint) (joint), (joint) + KKH_UAL_ARM_JOINTS
#define BOTH_LEGS(joint) (joint), (joint) + KKH_UAL_LEG_JOINTS

/* The roles that are kept first. The last eight close a hand as a mitten does. */
static const uint8_t ranked_roles[] = {KKH_UAL_PELVIS,
                                       BOTH_LEGS(KKH_UAL_THIGH_L),
                                       BOTH_LEGS(KKH_UAL_CALF_L),
                                       BOTH_LEGS(KKH_UAL_FOOT_L),
                                       BOTH_ARMS(KKH_UAL_UPPERARM_L),
                                       BOTH_ARMS(KKH_UAL_LOWERARM_L),
                                       BOTH_ARMS(KKH_UAL_HAND_L),
                                       KKH_UAL_SPINE_03,
                                       KKH_UAL_HEAD,
                                       KKH_UAL_ROOT,
                                       KKH_UAL_SPINE_01,
                                       KKH_UAL_NECK_01,
                                       BOTH_ARMS(KKH_UAL_CLAVICLE_L),
                                       KKH_UAL_SPINE_02,
                                       BOTH_LEGS(KKH_UAL_BALL_L),
                                       BOTH_ARMS(KKH_UAL_MIDDLE_01_L),
                                       BOTH_ARMS(KKH_UAL_MIDDLE_02_L),
                                       BOTH_ARMS(KKH_UAL_THUMB_01_L),
                                       BOTH_ARMS(KKH_UAL_THUMB_02_L)};

typedef struct chooser {
    const kkh_rig *rig;
    kkh_roles roles;
    uint16_t position[KKH_MAX_JOINTS]; /* in the list; or one of the three below */
    uint32_t *list;
    uint32_t count;
} chooser;

enum {
    FREE = UINT16_MAX,
    CHOSEN = UINT16_MAX - 1,
    SKIPPED = UINT16_MAX - 2 /* a listed joint hangs below it, and a parent may not come after its child */
};

/* The search takes a tenth as long as a crowd's whole bake, and our own UAL rig needs none. */
static void find_roles(const kkh_rig *rig, kkh_roles *roles)
{
    if (rig->names != kkh_ual_names) {
        kkh_roles_find(rig, roles);
        return;
    }
    roles->eyes[0] = roles->eyes[1] = KKH_NONE;
    for (uint32_t joint = 0; joint < KKH_UAL_COUNT; joint++) {
        roles->joint[joint] = joint;
        roles->carrier[joint] = (uint8_t)(kkh_ual_is_leaf(joint) ? joint - 1 : joint);
    }
}

static void choose(chooser *work, uint32_t joint, uint32_t *room)
{
    if (joint != KKH_NONE && work->position[joint] == FREE && *room > 0) {
        work->position[joint] = CHOSEN;
        --*room;
    }
}

/* Lengthens the list to at most `limit`. Joints with no role come last, and only if every role has room. */
static void extend_list(chooser *work, uint32_t limit)
{
    const kkh_rig *rig = work->rig;
    uint32_t room = limit - work->count;
    for (size_t rank = 0; rank < KKH_COUNT_OF(ranked_roles); rank++)
        choose(work, work->roles.joint[ranked_roles[rank]], &room);
    uint32_t other_roles = 0;
    for (uint32_t role = 0; role < KKH_UAL_COUNT; role++)
        other_roles += kkh_ual_takes_skin(role) && work->roles.joint[role] != KKH_NONE &&
                       work->position[work->roles.joint[role]] == FREE;
    if (other_roles <= room) {
        for (uint32_t role = 0; role < KKH_UAL_COUNT; role++)
            choose(work, kkh_ual_takes_skin(role) ? work->roles.joint[role] : KKH_NONE, &room);
        for (uint32_t joint = 0; joint < rig->joint_count; joint++)
            choose(work, joint, &room);
    }
    for (uint32_t joint = 0; joint < rig->joint_count; joint++) {
        if (work->position[joint] != CHOSEN)
            continue;
        work->position[joint] = (uint16_t)work->count;
        work->list[work->count++] = joint;
        for (uint32_t up = rig->parents[joint]; up != KKH_NONE && work->position[up] == FREE;
             up = rig->parents[up])
            work->position[up] = SKIPPED;
    }
}

/* The position of the joint, or else of its nearest ancestor, among the first `count`; or KKH_NONE. */
static uint32_t kept_at_or_above(const chooser *work, uint32_t joint, uint32_t count)
{
    while (joint != KKH_NONE && work->position[joint] >= count)
        joint = work->rig->parents[joint];
    return joint == KKH_NONE ? KKH_NONE : work->position[joint];
}

/* A dropped finger curls with the middle finger. */
static uint32_t stand_in_for(const chooser *work, uint32_t joint)
{
    const uint32_t role = work->roles.carrier[joint];
    const uint32_t side = role >= KKH_UAL_CLAVICLE_R ? KKH_UAL_ARM_JOINTS : 0;
    if (!kkh_role_is_finger(role) || role - side >= KKH_UAL_THUMB_01_L)
        return joint;
    const uint32_t middle =
        work->roles.joint[KKH_UAL_MIDDLE_01_L + side + (role - side - KKH_UAL_INDEX_01_L) % 4];
    return middle != KKH_NONE ? middle : joint;
}

static void map_joints(kkh_arena *arena, const chooser *work, kkh_joint_subset *subset)
{
    const uint32_t count = subset->rig.joint_count;
    uint16_t *joint_of = KKH_NEW_RAW(arena, uint16_t, work->rig->joint_count);
    subset->is_whole = count == work->rig->joint_count;
    for (uint32_t joint = 0; joint_of && joint < work->rig->joint_count; joint++) {
        const uint32_t own = work->roles.joint[work->roles.carrier[joint]];
        const bool role_is_kept = own != KKH_NONE && work->position[own] < count;
        const uint32_t kept = kept_at_or_above(work, role_is_kept ? joint : stand_in_for(work, joint), count);
        joint_of[joint] = (uint16_t)(kept != KKH_NONE ? kept : 0);
        subset->is_whole = subset->is_whole && kept == joint;
    }
    subset->joint_of = joint_of;
}

/* The roles stay as they were found, since a search of what is left might find others. */
static const uint32_t *map_roles(kkh_arena *arena, const chooser *work, uint32_t count)
{
    uint32_t *role_joints = KKH_NEW_RAW(arena, uint32_t, KKH_ROLE_COUNT);
    for (uint32_t role = 0; role_joints && role < KKH_ROLE_COUNT; role++) {
        const uint32_t joint =
            role < KKH_UAL_COUNT ? work->roles.joint[role] : work->roles.eyes[role - KKH_UAL_COUNT];
        role_joints[role] =
            joint != KKH_NONE && work->position[joint] < count ? work->position[joint] : KKH_NONE;
    }
    return role_joints;
}

static void list_joints(chooser *work, const kkh_budget *budgets, uint32_t level_count,
                        kkh_joint_subsets *subsets)
{
    memset(work->position, 0xFF, work->rig->joint_count * sizeof *work->position);
    for (uint32_t done = 0; done != (1u << level_count) - 1;) {
        uint32_t least = UINT32_MAX;
        for (uint32_t level = 0; level < level_count; level++)
            least = !(done >> level & 1) && budgets[level].joints < least ? budgets[level].joints : least;
        extend_list(work, least);
        for (uint32_t level = 0; level < level_count; level++) {
            if (budgets[level].joints != least)
                continue;
            subsets->levels[level].rig.joint_count = work->count;
            done |= 1u << level;
        }
    }
}

bool kkh_joint_subsets_choose(kkh_arena *arena, const kkh_rig *source, const kkh_budget *budgets,
                              uint32_t level_count, kkh_joint_subsets *subsets)
{
    chooser work;
    work.rig = source;
    work.count = 0;
    work.list = KKH_NEW_RAW(arena, uint32_t, source->joint_count);
    bool *on_head = KKH_NEW_RAW(arena, bool, source->joint_count);
    if (!work.list || !on_head)
        return false;
    find_roles(source, &work.roles);
    for (uint32_t joint = 0; joint < source->joint_count; joint++)
        on_head[joint] = work.roles.carrier[joint] == KKH_UAL_HEAD;
    list_joints(&work, budgets, level_count, subsets);

    const char **names = KKH_NEW_RAW(arena, const char *, work.count);
    uint32_t *parents = KKH_NEW_RAW(arena, uint32_t, work.count);
    subsets->rest = KKH_NEW_RAW(arena, kkh_transform, work.count);
    subsets->inverse_bind = KKH_NEW_RAW(arena, float, 16 * (size_t)work.count);
    for (uint32_t at = 0; !arena->failed && at < work.count; at++) {
        names[at] = source->names[work.list[at]];
        parents[at] = kept_at_or_above(&work, source->parents[work.list[at]], work.count);
        KKH_ASSERT(parents[at] == KKH_NONE || parents[at] < at);
    }
    for (kkh_joint_subset *level = subsets->levels; level < subsets->levels + level_count; level++) {
        level->rig = (kkh_rig){level->rig.joint_count, names, parents, subsets->rest, subsets->inverse_bind,
                               source->role_joints};
        map_joints(arena, &work, level);
        if (!level->is_whole)
            level->rig.role_joints = map_roles(arena, &work, level->rig.joint_count);
    }
    subsets->on_head = on_head;
    subsets->count = work.count;
    subsets->source_joint = work.list;
    subsets->parents = parents;
    return !arena->failed;
}

/* Exact unless the parent is scaled unevenly and the child is turned. */
static void put_under(const kkh_transform *parent, kkh_transform *child)
{
    const kkh_quat turn = kkh_quat_load(parent->rotation);
    for (size_t axis = 0; axis < 3; axis++) {
        child->translation[axis] *= parent->scale[axis];
        child->scale[axis] *= parent->scale[axis];
    }
    kkh_v3_put(child->translation, 0,
               kkh_v3_add(kkh_v3_at(parent->translation, 0),
                          kkh_quat_rotate(turn, kkh_v3_at(child->translation, 0))));
    kkh_quat_store(child->rotation, kkh_quat_unit(kkh_quat_mul(turn, kkh_quat_load(child->rotation))));
}

void kkh_joint_subsets_update(const kkh_joint_subsets *subsets, const kkh_rig *source)
{
    for (size_t at = 0; at < subsets->count; at++) {
        const size_t joint = subsets->source_joint[at];
        const uint32_t parent =
            subsets->parents[at] == KKH_NONE ? KKH_NONE : subsets->source_joint[subsets->parents[at]];
        subsets->rest[at] = source->rest[joint];
        for (uint32_t up = source->parents[joint]; up != parent; up = source->parents[up])
            put_under(&source->rest[up], &subsets->rest[at]);
        memcpy(subsets->inverse_bind + 16 * at, source->inverse_bind + 16 * joint, 16 * sizeof(float));
    }
}
