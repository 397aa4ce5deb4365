/* Finds the arms and legs, by names or else by symmetry, and then their toes. */
#include "body/role_search/search.h"

/* The joint whose name most surely puts it in that limb. It may not be `hand` or above it, which rules out
 * an arm that is called a front leg. */
static uint32_t named_anchor(const kkh_role_search *search, bool legs, size_t side, uint32_t hand)
{
    uint32_t best = KKH_NONE;
    float best_score = -INFINITY;
    for (uint32_t joint = 0; joint < search->count; joint++) {
        const kkh_search_joint *own = &search->joints[joint];
        const float *scores = kkh_limb_name_scores(legs, own->hint.kind);
        const float surety = scores[2] > 0.0f ? 0.75f : kkh_max(scores[0], scores[1]);
        const bool vague = own->hint.kind == KKH_JOINT_SHOULDER || own->hint.kind == KKH_JOINT_HIP;
        if (own->hint.side != side || own->hint.helper || own->hint.tip || vague || !(surety > 0.0f) ||
            kkh_rig_steps_up(search->rig, hand, joint) > 0)
            continue;
        const float score = surety + (own->named_below > 0 ? 3.0f : 0.0f) - (float)own->hint.other_words;
        if (score > best_score) {
            best = joint;
            best_score = score;
        }
    }
    return best;
}

/* IK rigs hang a foot or a hand from the root. It is known by its name, or by lying where the limb ends. */
static uint32_t find_loose_end(const kkh_role_search *search, const kkh_limb_fit *fit, bool leg, size_t side)
{
    const kkh_vec3 hinge = kkh_search_origin(search, fit->joints[1]);
    const kkh_vec3 upper = kkh_v3_sub(hinge, kkh_search_origin(search, fit->joints[0]));
    const bool marked = fit->joints[2] != KKH_NONE;
    const kkh_vec3 expected = marked ? kkh_search_origin(search, fit->joints[2]) : kkh_v3_add(hinge, upper);
    uint32_t best = fit->joints[2];
    float best_score = 0.0f;
    for (uint32_t joint = 0; joint < search->count; joint++) {
        const kkh_joint_hint hint = search->joints[joint].hint;
        const bool named = hint.kind == (leg ? KKH_JOINT_FOOT : KKH_JOINT_HAND) && hint.side == side;
        const float away = kkh_v3_distance(kkh_search_origin(search, joint), expected) / kkh_v3_length(upper);
        /* Beside a marked end, a joint with nothing below it is more likely an IK goal. */
        const bool plausible =
            hint.kind == KKH_JOINT_UNKNOWN && (!marked || search->joints[joint].children > 0);
        const float tolerance = named ? 1.0f : (marked ? 0.05f : 0.35f);
        const float score = tolerance - away - (hint.helper ? 0.3f : 0.0f);
        if (score > best_score && !hint.tip && (named || plausible) &&
            search->rig->parents[joint] != KKH_NONE &&
            kkh_rig_steps_up(search->rig, joint, fit->joints[0]) == 0) {
            best = joint;
            best_score = score;
        }
    }
    return best;
}

static bool ends_in_a_real_joint(const kkh_role_search *search, const kkh_limb_fit *fit, bool leg)
{
    if (fit->joints[2] == KKH_NONE)
        return false;
    const kkh_search_joint *end = &search->joints[fit->joints[2]];
    return !end->hint.tip && (end->children > 0 || !leg || end->hint.kind != KKH_JOINT_UNKNOWN);
}

/* The first joint above the upper arm with a clavicle's name, or else the first of the arm's chain. */
static uint32_t find_clavicle(const kkh_role_search *search, uint32_t top, uint32_t upper_arm, size_t side)
{
    uint32_t loose = KKH_NONE;
    for (uint32_t joint = 0; joint < search->count; joint++) {
        const kkh_joint_hint hint = search->joints[joint].hint;
        if ((hint.kind != KKH_JOINT_CLAVICLE && hint.kind != KKH_JOINT_SHOULDER) || hint.side != side ||
            hint.helper || hint.tip || joint == upper_arm)
            continue;
        if (kkh_rig_steps_up(search->rig, upper_arm, joint) > 0)
            return joint;
        if (loose == KKH_NONE && kkh_rig_steps_up(search->rig, joint, upper_arm) == 0)
            loose = joint;
    }
    return kkh_rig_steps_up(search->rig, upper_arm, top) > 0 ? top : loose;
}

static void assign_limbs(kkh_role_search *search, const uint32_t anchors[2], bool legs)
{
    kkh_limb_fit fits[2];
    kkh_fit_limbs(search, anchors, legs, fits);
    for (size_t side = 0; side < 2; side++) {
        kkh_limb_fit *fit = &fits[side];
        uint32_t *found = search->found + kkh_limb_role(legs, side);
        if (fit->top == KKH_NONE)
            continue;
        if (!ends_in_a_real_joint(search, fit, legs))
            fit->joints[2] = find_loose_end(search, fit, legs, side);
        for (size_t place = 0; place < 3; place++)
            if (found[place] == KKH_NONE)
                found[place] = fit->joints[place];
        if (!legs && found[-1] == KKH_NONE)
            found[-1] = find_clavicle(search, fit->top, found[0], side);
    }
}

static uint32_t given_anchor(const kkh_role_search *search, bool legs, size_t side)
{
    const uint32_t *given = search->found + kkh_limb_role(legs, side);
    return given[1] != KKH_NONE ? given[1] : (given[0] != KKH_NONE ? given[0] : given[2]);
}

void kkh_search_limbs(kkh_role_search *search)
{
    uint32_t anchors[2][2]; /* the arms' and the legs' */
    bool paired[2];
    for (size_t legs = 0; legs < 2; legs++) {
        for (size_t side = 0; side < 2; side++) {
            anchors[legs][side] = given_anchor(search, legs, side);
            if (anchors[legs][side] == KKH_NONE)
                anchors[legs][side] = named_anchor(search, legs, side, legs ? anchors[0][side] : KKH_NONE);
        }
        kkh_limb_fit fits[2];
        kkh_fit_limbs(search, anchors[legs], legs, fits);
        paired[legs] = fits[0].top != KKH_NONE && fits[1].top != KKH_NONE;
    }
    uint32_t by_symmetry[2][2];
    const bool symmetric =
        !(paired[0] && paired[1]) && kkh_find_limbs_by_symmetry(search, by_symmetry[0], by_symmetry[1]);
    for (size_t legs = 0; legs < 2; legs++)
        assign_limbs(search, symmetric && !paired[legs] ? by_symmetry[legs] : anchors[legs], legs);
}

void kkh_search_toes(kkh_role_search *search, size_t foot_role)
{
    uint32_t *found = search->found + foot_role;
    if (found[0] == KKH_NONE || search->joints[found[0]].hint.tip)
        return;
    for (uint32_t joint = found[0] + 1; found[1] == KKH_NONE && joint < search->count; joint++) {
        const kkh_joint_hint hint = search->joints[joint].hint;
        if (hint.kind == KKH_JOINT_TOE && !hint.helper && !hint.tip &&
            kkh_rig_steps_up(search->rig, joint, found[0]) > 0)
            found[1] = joint;
    }
    const uint32_t next = kkh_search_next(search, found[0]);
    if (found[1] == KKH_NONE && next != KKH_NONE && !search->joints[next].hint.tip)
        found[1] = next;
    const uint32_t tip = found[1] == KKH_NONE ? KKH_NONE : kkh_search_next(search, found[1]);
    if (found[2] == KKH_NONE && tip != KKH_NONE && search->joints[tip].children == 0 &&
        (search->joints[tip].hint.tip || search->joints[tip].hint.kind == KKH_JOINT_UNKNOWN))
        found[2] = tip;
}
