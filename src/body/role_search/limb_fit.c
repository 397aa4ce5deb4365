/* Every three joints of a chain are scored as a limb. A telling name is worth 3 points, and each way in which
 * the proportions are wrong costs up to as much, so good names win and proportions settle vague ones. */
#include "body/role_search/search.h"

enum {
    MOST_ABOVE = 8, /* joints of a chain that are tried above its anchor, and in all */
    MAX_CHAIN = 18
};

static const float most_cost = 3.0f;
static const float lower_to_upper = 0.9f; /* the usual ratio of a limb's two bones */

/* For the upper, the lower and the end joint of an arm, and then of a leg. */
static const float name_scores[2][KKH_JOINT_KINDS][3] = {{[KKH_JOINT_CLAVICLE] = {-2.0f, -3.0f, -3.0f},
                                                          [KKH_JOINT_SHOULDER] = {1.0f, -3.0f, -3.0f},
                                                          [KKH_JOINT_UPPER_ARM] = {3.0f, -3.0f, -3.0f},
                                                          [KKH_JOINT_ARM] = {1.5f, 0.5f, 0.0f},
                                                          [KKH_JOINT_FOREARM] = {-3.0f, 3.0f, -2.0f},
                                                          [KKH_JOINT_HAND] = {-3.0f, -3.0f, 3.0f}},
                                                         {[KKH_JOINT_PELVIS] = {-1.0f, -3.0f, -3.0f},
                                                          [KKH_JOINT_HIP] = {1.0f, -3.0f, -3.0f},
                                                          [KKH_JOINT_THIGH] = {3.0f, -3.0f, -3.0f},
                                                          [KKH_JOINT_LEG] = {1.0f, 1.0f, 0.0f},
                                                          [KKH_JOINT_CALF] = {-3.0f, 3.0f, -2.0f},
                                                          [KKH_JOINT_FOOT] = {-3.0f, -3.0f, 3.0f},
                                                          [KKH_JOINT_TOE] = {-3.0f, -3.0f, -3.0f}}};

const float *kkh_limb_name_scores(bool legs, uint32_t kind)
{
    return name_scores[legs][kind];
}

typedef struct joint_chain {
    const kkh_role_search *search;
    bool legs;
    size_t count;
    uint32_t joints[MAX_CHAIN];
    float from_middle; /* how far its first joint is from the body's middle */
} joint_chain;

static void follow_chain(joint_chain *chain, uint32_t anchor, uint32_t fork)
{
    const uint32_t *parents = chain->search->rig->parents;
    size_t above = 0;
    for (uint32_t joint = parents[anchor]; joint != fork && joint != KKH_NONE && above < MOST_ABOVE;
         joint = parents[joint])
        above++;
    chain->count = above;
    for (uint32_t joint = parents[anchor]; above > 0; joint = parents[joint])
        chain->joints[--above] = joint;
    for (uint32_t joint = anchor; joint != KKH_NONE && chain->count < MAX_CHAIN;
         joint = kkh_search_next(chain->search, joint))
        chain->joints[chain->count++] = joint;
}

static float name_score(const joint_chain *chain, size_t at, size_t place)
{
    const kkh_joint_hint hint = chain->search->joints[chain->joints[at]].hint;
    if (hint.tip)
        return place == 2 ? 0.0f : -4.0f;
    if (hint.helper)
        return -2.0f;
    const float score = name_scores[chain->legs][hint.kind][place];
    const kkh_joint_hint before = chain->search->joints[chain->joints[at > 0 ? at - 1 : 0]].hint;
    if (at == 0 || score < 3.0f || before.kind != hint.kind || before.helper)
        return score;
    /* "upperarm02" only continues "upperarm01". Of "wrist" and "hand", either may be the joint. */
    return before.spelling == hint.spelling ? -1.0f : score - 0.5f;
}

static float capped_cost(float weight, float error)
{
    return kkh_min(weight * error * error, most_cost);
}

/* Joints that lie within a bone are there for twist, so they keep to its line. */
static float bone_cost(const joint_chain *chain, size_t from, size_t to)
{
    const kkh_vec3 start = kkh_search_origin(chain->search, chain->joints[from]);
    const kkh_vec3 bone = kkh_v3_sub(kkh_search_origin(chain->search, chain->joints[to]), start);
    float furthest = 0.0f;
    for (size_t at = from + 1; at < to; at++) {
        const kkh_vec3 offset = kkh_v3_sub(kkh_search_origin(chain->search, chain->joints[at]), start);
        furthest = kkh_max(furthest, kkh_v3_length(kkh_v3_reject(offset, kkh_v3_unit(bone))));
    }
    float passed = 0.0f;
    for (size_t at = from + 1; at < to; at++)
        passed += chain->search->joints[chain->joints[at]].branches >= 3 ? 1.5f : 0.15f; /* such as a hand */
    return passed + capped_cost(30.0f, furthest / kkh_v3_length(bone));
}

/* Riggers put a twist joint at the very middle of its bone, where a shoulder or an elbow seldom is. */
static float midway_cost(const joint_chain *chain, size_t at)
{
    if (at == 0 || at + 1 >= chain->count)
        return 0.0f;
    const uint32_t *joints = chain->joints + at;
    const float off = kkh_v3_distance(kkh_search_origin(chain->search, joints[0]),
                                      kkh_search_midpoint(chain->search, joints[-1], joints[1]));
    return off < 0.005f * kkh_search_distance(chain->search, joints[-1], joints[1]) ? 0.7f : 0.0f;
}

/* `end` is the chain's count for a limb that has no last joint. */
static float limb_score(const joint_chain *chain, size_t upper, size_t lower, size_t end)
{
    const kkh_role_search *search = chain->search;
    const uint32_t *joints = chain->joints;
    const bool whole = end < chain->count;
    const float first = kkh_search_distance(search, joints[upper], joints[lower]);
    const float second =
        whole ? kkh_search_distance(search, joints[lower], joints[end]) : lower_to_upper * first;
    const float length = first + second;
    /* How much further from the body's middle it starts than usual. Shoulders may be very broad. */
    const float lead = (chain->from_middle + kkh_search_distance(search, joints[0], joints[upper])) / length -
                       (chain->legs ? 0.15f : 0.33f);
    float score =
        name_score(chain, upper, 0) + name_score(chain, lower, 1) - bone_cost(chain, upper, lower) -
        (lead > 0.0f && !chain->legs ? kkh_min(capped_cost(8.0f, lead), 0.6f) : capped_cost(8.0f, lead)) -
        capped_cost(22.0f, (second - lower_to_upper * first) / length);
    score -= midway_cost(chain, upper) + (chain->legs ? 0.0f : midway_cost(chain, lower));
    if (upper >= 2) /* few rigs have more than a clavicle or a hip before the limb */
        score -= 0.25f;
    if (!whole)
        return score - 1.0f;
    const kkh_search_joint *last = &search->joints[joints[end]];
    score += name_score(chain, end, 2) - bone_cost(chain, lower, end);
    /* Little lies beyond a limb's end, but a cartoon's fingers may be long. */
    const bool has_fingers = !chain->legs && last->branches >= 2;
    score -= capped_cost(12.0f, kkh_max(last->reach / length - (has_fingers ? 0.9f : 0.45f), 0.0f));
    return has_fingers ? score + 1.0f : score;
}

static kkh_limb_fit fit_limb(const joint_chain *chain)
{
    kkh_limb_fit best = {KKH_NONE, {KKH_NONE, KKH_NONE, KKH_NONE}, -INFINITY};
    for (size_t upper = 0; upper < chain->count; upper++) {
        for (size_t lower = upper + 1; lower < chain->count; lower++) {
            const size_t stop = lower + 1 == chain->count ? chain->count + 1 : chain->count;
            for (size_t end = lower + 1; end < stop; end++) {
                const float score = limb_score(chain, upper, lower, end);
                const uint32_t last = end < chain->count ? chain->joints[end] : KKH_NONE;
                if (score > best.score)
                    best = (kkh_limb_fit){
                        chain->joints[0], {chain->joints[upper], chain->joints[lower], last}, score};
            }
        }
    }
    return best;
}

void kkh_fit_limbs(const kkh_role_search *search, const uint32_t anchors[2], bool legs, kkh_limb_fit fits[2])
{
    const uint32_t fork = kkh_rig_common_ancestor(search->rig, anchors[0], anchors[1]);
    joint_chain chains[2] = {{.search = search, .legs = legs}, {.search = search, .legs = legs}};
    for (size_t side = 0; side < 2; side++)
        if (anchors[side] != KKH_NONE && anchors[side] != fork)
            follow_chain(&chains[side], anchors[side], fork);
    if (chains[0].count > 0 && chains[1].count > 0)
        chains[0].from_middle = chains[1].from_middle =
            0.5f * kkh_search_distance(search, chains[0].joints[0], chains[1].joints[0]);
    for (size_t side = 0; side < 2; side++)
        fits[side] = fit_limb(&chains[side]);
}
