/* Rigs number their spines in every way, so the trunk is known by where the limbs and the head join it. */
#include "body/role_search/search.h"

/* In trunk lengths above the shoulders. A joint that is higher marks the top of the skull. */
static const float highest_head = 0.6f;

typedef struct trunk_line {
    kkh_vec3 hips;
    kkh_vec3 shoulders;
    kkh_vec3 left; /* of unit length */
    float length;  /* 0 if the limbs or the rest pose are not known */
} trunk_line;

static void fill(uint32_t *role, uint32_t joint)
{
    if (*role == KKH_NONE)
        *role = joint;
}

static uint32_t ancestor(const kkh_rig *rig, uint32_t joint, uint32_t steps)
{
    for (; steps > 0 && joint != KKH_NONE; steps--)
        joint = rig->parents[joint];
    return joint;
}

/* The plainest name of that kind, below `above` unless that is KKH_NONE. Of equals, the first. */
static uint32_t find_named(const kkh_role_search *search, kkh_joint_kind kind, size_t side, uint32_t above)
{
    uint32_t best = KKH_NONE;
    for (uint32_t joint = 0; joint < search->count; joint++) {
        const kkh_joint_hint hint = search->joints[joint].hint;
        if (hint.kind != kind || hint.side != side || hint.helper || hint.tip ||
            (best != KKH_NONE && hint.other_words >= search->joints[best].hint.other_words))
            continue;
        /* A mesh may be called "Head" too, but only the joint has a body above it. */
        if (above != KKH_NONE ? kkh_rig_steps_up(search->rig, joint, above) > 0
                              : ancestor(search->rig, joint, 2) != KKH_NONE)
            best = joint;
    }
    return best;
}

/* Of `joint` and its ancestors, the nearest to `point`. */
static uint32_t nearest_above(const kkh_role_search *search, uint32_t joint, kkh_vec3 point)
{
    uint32_t best = joint;
    for (; joint != KKH_NONE; joint = search->rig->parents[joint])
        if (kkh_v3_distance(kkh_search_origin(search, joint), point) <=
            kkh_v3_distance(kkh_search_origin(search, best), point))
            best = joint;
    return best;
}

static uint32_t find_chest(const kkh_role_search *search, const trunk_line *line, uint32_t hips)
{
    const kkh_rig *rig = search->rig;
    uint32_t chest =
        kkh_rig_common_ancestor(rig, search->found[KKH_UAL_UPPERARM_L], search->found[KKH_UAL_UPPERARM_R]);
    /* An export of deforming bones alone may hang the arms from the root, beside the spine. */
    if (line->length > 0.0f && (chest == KKH_NONE || kkh_rig_common_ancestor(rig, chest, hips) == chest)) {
        uint32_t top = KKH_NONE;
        for (uint32_t joint = 0; joint < search->count; joint++)
            if (search->joints[joint].hint.kind == KKH_JOINT_SPINE && !search->joints[joint].hint.helper &&
                (top == KKH_NONE || kkh_rig_steps_up(rig, joint, top) > 0))
                top = joint;
        if (top != KKH_NONE)
            chest = nearest_above(search, top, kkh_v3_lerp(line->hips, line->shoulders, 0.75f));
    }
    /* 3ds Max's Biped hangs the clavicles from the neck. */
    if (chest != KKH_NONE && search->joints[chest].hint.kind == KKH_JOINT_NECK &&
        rig->parents[chest] != hips && rig->parents[chest] != KKH_NONE)
        chest = rig->parents[chest];
    return chest;
}

static uint32_t find_pelvis(const kkh_role_search *search, const trunk_line *line, uint32_t hips,
                            uint32_t chest)
{
    const uint32_t fork = chest == KKH_NONE ? hips : kkh_rig_common_ancestor(search->rig, hips, chest);
    if (chest == KKH_NONE || !(line->length > 0.0f))
        return fork;
    /* The thighs may hang from a root on the floor, beside the pelvis. */
    if (fork == KKH_NONE ||
        kkh_v3_distance(kkh_search_origin(search, fork), line->hips) > 0.6f * line->length)
        return nearest_above(search, chest, line->hips);
    /* Biped again: its thighs hang from the first joint of the spine. */
    const uint32_t above = search->rig->parents[fork];
    const bool in_spine = search->joints[fork].hint.kind == KKH_JOINT_SPINE && above != KKH_NONE &&
                          search->joints[above].hint.kind == KKH_JOINT_PELVIS;
    return in_spine ? above : fork;
}

/* The child that carries on up the middle of the body, or KKH_NONE. */
static uint32_t next_up_the_neck(const kkh_role_search *search, const trunk_line *line, uint32_t parent)
{
    const kkh_vec3 up = kkh_v3_unit(kkh_v3_sub(line->shoulders, line->hips));
    uint32_t best = KKH_NONE;
    float best_score = -INFINITY;
    for (uint32_t joint = parent + 1; joint < search->count; joint++) {
        const kkh_search_joint *own = &search->joints[joint];
        if (search->rig->parents[joint] != parent || own->hint.tip || own->hint.side != KKH_SIDE_NONE ||
            joint == search->found[KKH_UAL_UPPERARM_L] || joint == search->found[KKH_UAL_UPPERARM_R] ||
            joint == search->found[KKH_UAL_CLAVICLE_L] || joint == search->found[KKH_UAL_CLAVICLE_R])
            continue;
        const kkh_vec3 step = kkh_v3_sub(kkh_search_origin(search, joint), kkh_search_origin(search, parent));
        const float rise = kkh_v3_dot(step, up) / line->length;
        const float aside = kkh_v3_length(kkh_v3_reject(step, up)) / line->length;
        const float score = rise - 2.0f * aside + (own->children > 0 ? 0.5f : 0.0f);
        const bool central = fabsf(kkh_v3_dot(step, line->left)) < (0.02f + 0.3f * rise) * line->length;
        if (central && aside <= 1.5f * rise + 0.01f && score > best_score) {
            best = joint;
            best_score = score;
        }
    }
    return best;
}

/* The last joint of the neck's chain that is low enough, or the first that branches into a face or hair. */
static uint32_t find_unnamed_head(const kkh_role_search *search, const trunk_line *line, uint32_t chest)
{
    const kkh_vec3 up = kkh_v3_unit(kkh_v3_sub(line->shoulders, line->hips));
    uint32_t head = next_up_the_neck(search, line, chest);
    /* A rig that marks the tips of its toes marks the top of its head too. */
    const bool has_tips = search->found[KKH_UAL_BALL_LEAF_L] != KKH_NONE;
    for (size_t steps = 0; head != KKH_NONE && steps < 8; steps++) {
        const uint32_t next = next_up_the_neck(search, line, head);
        if (next == KKH_NONE || (has_tips && steps > 0 && search->joints[next].children == 0) ||
            search->joints[head].children > (steps == 0 ? 3 : 1) ||
            kkh_v3_dot(kkh_v3_sub(kkh_search_origin(search, next), line->shoulders), up) >
                (steps == 0 ? 1.25f : 1.0f) * highest_head * line->length)
            break;
        head = next;
    }
    return head;
}

static void find_head(kkh_role_search *search, const trunk_line *line, uint32_t chest)
{
    uint32_t *found = search->found;
    fill(&found[KKH_UAL_HEAD], find_named(search, KKH_JOINT_HEAD, KKH_SIDE_NONE, chest));
    if (found[KKH_UAL_HEAD] == KKH_NONE && chest != KKH_NONE && line->length > 0.0f)
        found[KKH_UAL_HEAD] = find_unnamed_head(search, line, chest);
    fill(&found[KKH_UAL_HEAD], find_named(search, KKH_JOINT_HEAD, KKH_SIDE_NONE, KKH_NONE));
    const uint32_t neck = kkh_rig_steps_up(search->rig, found[KKH_UAL_HEAD], chest);
    if (neck >= 2)
        fill(&found[KKH_UAL_NECK_01], ancestor(search->rig, found[KKH_UAL_HEAD], neck - 1));
    for (size_t side = 0; side < 2; side++)
        fill(&found[KKH_ROLE_EYE_L + side], find_named(search, KKH_JOINT_EYE, side, found[KKH_UAL_HEAD]));
}

void kkh_search_trunk(kkh_role_search *search)
{
    const kkh_rig *rig = search->rig;
    uint32_t *found = search->found;
    trunk_line line = {0};
    if (found[KKH_UAL_THIGH_L] != KKH_NONE && found[KKH_UAL_THIGH_R] != KKH_NONE &&
        found[KKH_UAL_UPPERARM_L] != KKH_NONE && found[KKH_UAL_UPPERARM_R] != KKH_NONE) {
        line.hips = kkh_search_midpoint(search, found[KKH_UAL_THIGH_L], found[KKH_UAL_THIGH_R]);
        line.shoulders = kkh_search_midpoint(search, found[KKH_UAL_UPPERARM_L], found[KKH_UAL_UPPERARM_R]);
        line.left =
            kkh_v3_unit(kkh_v3_sub(kkh_search_origin(search, found[KKH_UAL_UPPERARM_L]), line.shoulders));
        line.length = kkh_v3_distance(line.hips, line.shoulders);
    }
    const uint32_t hips = kkh_rig_common_ancestor(rig, found[KKH_UAL_THIGH_L], found[KKH_UAL_THIGH_R]);
    const uint32_t chest =
        found[KKH_UAL_SPINE_03] != KKH_NONE ? found[KKH_UAL_SPINE_03] : find_chest(search, &line, hips);
    fill(&found[KKH_UAL_PELVIS], find_pelvis(search, &line, hips, chest));

    const uint32_t spine = kkh_rig_steps_up(rig, chest, found[KKH_UAL_PELVIS]);
    if (spine >= 1)
        fill(&found[KKH_UAL_SPINE_03], chest);
    if (spine >= 2)
        fill(&found[KKH_UAL_SPINE_01], ancestor(rig, chest, spine - 1 - (spine - 1) / 4));
    if (spine >= 3)
        fill(&found[KKH_UAL_SPINE_02], ancestor(rig, chest, spine - 1 - 3 * (spine - 1) / 4));
    find_head(search, &line, chest);

    /* Only above the pelvis, since MakeHuman's "root" is its pelvis. */
    for (uint32_t joint = ancestor(rig, found[KKH_UAL_PELVIS], 1); joint != KKH_NONE;
         joint = rig->parents[joint])
        if (search->joints[joint].hint.kind == KKH_JOINT_ROOT)
            fill(&found[KKH_UAL_ROOT], joint);
}
