/* Fingers are the chains that hang from a hand. Names say which is which, or else their places do. */
#include "body/role_search/search.h"

enum {
    FINGERS = 5,
    FINGER_JOINTS = 4 /* with the tip */
};

/* From the thumb across the hand, as in kkh_joint_kind. */
static const uint8_t knuckle_roles[FINGERS] = {KKH_UAL_THUMB_01_L, KKH_UAL_INDEX_01_L, KKH_UAL_MIDDLE_01_L,
                                               KKH_UAL_RING_01_L, KKH_UAL_PINKY_01_L};

/* Up to five. */
static size_t count_bones(const kkh_role_search *search, uint32_t joint)
{
    size_t count = 0;
    for (; joint != KKH_NONE && !search->joints[joint].hint.tip && count < 5;
         joint = kkh_search_next(search, joint))
        count++;
    return count;
}

/* A metacarpal starts nearer to the wrist than it is long, as no phalanx does. */
static uint32_t skip_metacarpal(const kkh_role_search *search, uint32_t hand, uint32_t first)
{
    const uint32_t next = kkh_search_next(search, first);
    if (next == KKH_NONE)
        return first;
    const bool by_length =
        count_bones(search, first) >= FINGER_JOINTS &&
        kkh_search_distance(search, first, next) > kkh_search_distance(search, first, hand);
    return by_length || search->joints[first].hint.kind == KKH_JOINT_METACARPAL ? next : first;
}

static bool find_named(const kkh_role_search *search, uint32_t hand, uint32_t *firsts)
{
    bool any = false;
    for (uint32_t joint = hand + 1; joint < search->count; joint++) {
        const kkh_joint_hint hint = search->joints[joint].hint;
        if (hint.kind < KKH_JOINT_THUMB || hint.kind > KKH_JOINT_PINKY || hint.helper || hint.tip ||
            firsts[hint.kind - KKH_JOINT_THUMB] != KKH_NONE ||
            kkh_rig_steps_up(search->rig, joint, hand) == 0)
            continue;
        firsts[hint.kind - KKH_JOINT_THUMB] = joint;
        any |= hint.kind != KKH_JOINT_THUMB;
    }
    return any;
}

/* The chains of two bones or more that hang from the hand, or from a palm that only branches into them. */
static size_t list_chains(const kkh_role_search *search, uint32_t hand, uint32_t *chains)
{
    size_t count = 0;
    for (uint32_t joint = hand + 1; joint < search->count && count < FINGERS; joint++) {
        const uint32_t parent = search->rig->parents[joint];
        const uint32_t depth = kkh_rig_steps_up(search->rig, joint, hand);
        if (depth > 0 && (depth == 1 || search->joints[parent].branches >= 2) &&
            search->joints[joint].branches < 2 && !search->joints[joint].hint.helper &&
            count_bones(search, joint) >= 2)
            chains[count++] = joint;
    }
    return count;
}

/* The thumb's third joint, or its last, is the least far along the hand. */
static size_t find_thumb(const kkh_role_search *search, uint32_t hand, const uint32_t *chains, size_t count)
{
    kkh_vec3 directions[FINGERS];
    kkh_vec3 sum = {0.0f, 0.0f, 0.0f};
    for (size_t at = 0; at < count; at++) {
        uint32_t joint = chains[at];
        for (size_t step = 0; step < 2 && kkh_search_next(search, joint) != KKH_NONE; step++)
            joint = kkh_search_next(search, joint);
        directions[at] = kkh_v3_sub(kkh_search_origin(search, joint), kkh_search_origin(search, hand));
        sum = kkh_v3_add(sum, directions[at]);
    }
    size_t thumb = 0;
    for (size_t at = 1; at < count; at++)
        if (kkh_v3_dot(directions[at], sum) < kkh_v3_dot(directions[thumb], sum))
            thumb = at;
    return thumb;
}

static void find_unnamed(const kkh_role_search *search, uint32_t hand, uint32_t *firsts)
{
    uint32_t chains[FINGERS];
    size_t count = list_chains(search, hand, chains);
    if (count < 2)
        return;
    size_t taken = find_thumb(search, hand, chains, count);
    for (size_t at = 0; at < count; at++)
        taken = chains[at] == firsts[0] ? at : taken;
    firsts[0] = chains[taken];
    chains[taken] = chains[--count];
    const uint32_t beside = kkh_search_next(search, firsts[0]);
    for (size_t finger = 1; count > 0; finger++) {
        taken = 0;
        for (size_t at = 1; at < count; at++)
            if (kkh_search_distance(search, skip_metacarpal(search, hand, chains[at]), beside) <
                kkh_search_distance(search, skip_metacarpal(search, hand, chains[taken]), beside))
                taken = at;
        firsts[finger] = chains[taken];
        chains[taken] = chains[--count];
    }
}

void kkh_search_fingers(kkh_role_search *search, size_t hand_role)
{
    const uint32_t hand = search->found[hand_role];
    if (hand == KKH_NONE)
        return;
    uint32_t firsts[FINGERS] = {KKH_NONE, KKH_NONE, KKH_NONE, KKH_NONE, KKH_NONE};
    if (!find_named(search, hand, firsts))
        find_unnamed(search, hand, firsts);
    for (size_t finger = 0; finger < FINGERS; finger++) {
        uint32_t *found = search->found + knuckle_roles[finger] + (hand_role - KKH_UAL_HAND_L);
        uint32_t joint = firsts[finger];
        if (joint != KKH_NONE && finger > 0)
            joint = skip_metacarpal(search, hand, joint);
        for (size_t along = 0; along < FINGER_JOINTS; along++) {
            if (found[along] == KKH_NONE && joint != KKH_NONE &&
                (along + 1 == FINGER_JOINTS || !search->joints[joint].hint.tip))
                found[along] = joint;
            joint = found[along] == KKH_NONE ? KKH_NONE : kkh_search_next(search, found[along]);
        }
    }
}
