#include "body/role_search/search.h"

#include <string.h>

static bool names_a_limb(kkh_joint_hint hint)
{
    return hint.kind >= KKH_JOINT_CLAVICLE && !hint.helper && !hint.tip;
}

static uint8_t one_more(uint8_t count, bool more)
{
    return more && count < UINT8_MAX ? (uint8_t)(count + 1) : count;
}

/* Children come after their parents, so a backward pass has finished each joint before its parent. */
static void survey(kkh_role_search *search)
{
    const kkh_rig *rig = search->rig;
    memset(search->joints, 0, search->count * sizeof *search->joints);
    if (rig->rest)
        kkh_rig_frames(&(kkh_rig){.joint_count = search->count, .parents = rig->parents, .rest = rig->rest},
                       search->frames);
    else
        memset(search->frames, 0, search->count * sizeof *search->frames);
    for (uint32_t joint = search->count; joint-- > 0;) {
        kkh_search_joint *own = &search->joints[joint];
        own->hint = kkh_read_joint_name(rig->names[joint]);
        if (rig->parents[joint] == KKH_NONE)
            continue;
        kkh_search_joint *parent = &search->joints[rig->parents[joint]];
        parent->children = one_more(parent->children, true);
        parent->branches = one_more(parent->branches, own->children > 0);
        if (own->hint.helper && own->children == 0)
            continue;
        const uint8_t named = one_more(own->named_below, names_a_limb(own->hint));
        const float reach = own->reach + kkh_search_distance(search, joint, rig->parents[joint]);
        if (named > parent->named_below || (named == parent->named_below && !(reach < parent->reach))) {
            parent->main_child = (uint16_t)joint;
            parent->named_below = named;
            parent->reach = reach;
        }
    }
}

/* A joint plays one role at most: the one that it was given, or else the first that claims it. */
static void drop_repeats(uint32_t *found, const uint32_t *given)
{
    for (size_t role = 0; role < KKH_ROLE_COUNT; role++)
        for (size_t other = 0; found[role] != KKH_NONE && other < KKH_ROLE_COUNT; other++)
            if (other != role && found[other] == found[role] && !(given && given[role] != KKH_NONE) &&
                (other < role || (given && given[other] != KKH_NONE)))
                found[role] = KKH_NONE;
}

void kkh_roles_search(const kkh_rig *rig, const uint32_t *given, uint32_t found[KKH_ROLE_COUNT])
{
    kkh_role_search search;
    search.rig = rig;
    search.count = rig->joint_count < KKH_MAX_JOINTS ? rig->joint_count : KKH_MAX_JOINTS;
    search.found = found;
    for (size_t role = 0; role < KKH_ROLE_COUNT; role++)
        found[role] = given ? given[role] : KKH_NONE;
    survey(&search);
    kkh_search_limbs(&search);
    for (size_t side = 0; side < 2; side++) {
        kkh_search_toes(&search, KKH_UAL_FOOT_L + side * KKH_UAL_LEG_JOINTS);
        kkh_search_fingers(&search, KKH_UAL_HAND_L + side * KKH_UAL_ARM_JOINTS);
    }
    kkh_search_trunk(&search);
    drop_repeats(found, given);
}
