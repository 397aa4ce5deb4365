/* A humanoid is two pairs of mirrored chains, at the two ends of a trunk. Plaits, skirts, wings and IK
 * controls come in pairs too, so every two pairs are scored as arms and legs. */
#include "body/role_search/search.h"

enum {
    MOST_CHILDREN = 24, /* of one joint that are compared: those that reach furthest */
    MOST_PAIRS = 16     /* likewise the longest */
};

static const float worst_limb_score = -5.0f;

typedef struct mirrored_pair {
    uint32_t tops[2];
    float share;             /* of the longest pair's length */
    float length;            /* over which the two have bones of equal lengths */
    kkh_limb_fit fits[2][2]; /* as arms, and as legs */
} mirrored_pair;

typedef struct pair_list {
    size_t count;
    mirrored_pair pairs[MOST_PAIRS];
} pair_list;

static float mirrored_length(const kkh_role_search *search, uint32_t one, uint32_t other)
{
    const float slack = 0.02f * search->joints[one].reach;
    const uint32_t fork = search->rig->parents[one];
    const float skew =
        fabsf(kkh_search_distance(search, one, fork) - kkh_search_distance(search, other, fork));
    float length = 0.0f;
    float apart = 0.0f;
    for (size_t step = 0; step < 16; step++) {
        apart = kkh_max(apart, kkh_search_distance(search, one, other));
        const uint32_t next[2] = {kkh_search_next(search, one), kkh_search_next(search, other)};
        if (next[0] == KKH_NONE || next[1] == KKH_NONE)
            break;
        const float bones[2] = {kkh_search_distance(search, one, next[0]),
                                kkh_search_distance(search, other, next[1])};
        if (!(fabsf(bones[0] - bones[1]) <= 0.15f * kkh_max(bones[0], bones[1]) + slack))
            break;
        length += kkh_min(bones[0], bones[1]) - fabsf(bones[0] - bones[1]);
        one = next[0];
        other = next[1];
    }
    /* A limb and its IK double are alike too, but lie in one place. */
    return apart > 0.05f * length && skew < 0.1f * length ? length : 0.0f;
}

static void offer_pair(pair_list *list, uint32_t one, uint32_t other, float length)
{
    size_t place = list->count;
    if (list->count < MOST_PAIRS) {
        list->count++;
    } else {
        place = 0;
        for (size_t at = 1; at < MOST_PAIRS; at++)
            place = list->pairs[at].length < list->pairs[place].length ? at : place;
        if (list->pairs[place].length >= length)
            return;
    }
    list->pairs[place] = (mirrored_pair){.tops = {one, other}, .length = length};
}

/* A joint offers only its few best pairs, so that a skirt of many chains does not fill the list. */
static void pair_children(const kkh_role_search *search, uint32_t fork, pair_list *list)
{
    uint32_t children[MOST_CHILDREN];
    size_t count = 0;
    for (uint32_t joint = fork + 1; joint < search->count; joint++) {
        if (search->rig->parents[joint] != fork || search->joints[joint].children == 0)
            continue;
        size_t place = count < MOST_CHILDREN ? count++ : MOST_CHILDREN;
        for (; place > 0 && search->joints[children[place - 1]].reach < search->joints[joint].reach; place--)
            if (place < MOST_CHILDREN)
                children[place] = children[place - 1];
        if (place < MOST_CHILDREN)
            children[place] = joint;
    }
    for (size_t offered = 0; offered < MOST_PAIRS / 4; offered++) {
        size_t best[2] = {0, 0};
        float longest = 0.0f;
        for (size_t one = 0; one < count; one++) {
            for (size_t other = one + 1; other < count; other++) {
                const float length = mirrored_length(search, children[one], children[other]);
                if (length > longest) {
                    best[0] = one;
                    best[1] = other;
                    longest = length;
                }
            }
        }
        if (longest == 0.0f)
            return;
        offer_pair(list, children[best[0]], children[best[1]], longest);
        children[best[1]] = children[--count];
        children[best[0]] = children[--count];
    }
}

static kkh_vec3 middle_of(const kkh_role_search *search, const kkh_limb_fit fits[2], size_t place)
{
    return kkh_search_midpoint(search, fits[0].joints[place], fits[1].joints[place]);
}

static kkh_vec3 across(const kkh_role_search *search, const kkh_limb_fit fits[2], size_t place)
{
    return kkh_v3_sub(kkh_search_origin(search, fits[0].joints[place]),
                      kkh_search_origin(search, fits[1].joints[place]));
}

static float body_score(const kkh_role_search *search, const mirrored_pair *arm_pair,
                        const mirrored_pair *leg_pair)
{
    const kkh_rig *rig = search->rig;
    const kkh_limb_fit *arms = arm_pair->fits[0];
    const kkh_limb_fit *legs = leg_pair->fits[1];
    for (size_t side = 0; side < 2; side++)
        if (!(arms[side].score > worst_limb_score && legs[side].score > worst_limb_score) ||
            kkh_rig_steps_up(rig, arms[0].top, legs[side].top) > 0 ||
            kkh_rig_steps_up(rig, legs[0].top, arms[side].top) > 0)
            return -INFINITY;
    /* The legs leave the trunk nearer to its root than the arms do. */
    const uint32_t fork = kkh_rig_common_ancestor(rig, arms[0].top, legs[0].top);
    if (kkh_rig_steps_up(rig, legs[0].top, fork) >= kkh_rig_steps_up(rig, arms[0].top, fork))
        return -INFINITY;

    const kkh_vec3 trunk = kkh_v3_sub(middle_of(search, arms, 0), middle_of(search, legs, 0));
    float upright = 1.0f;
    for (size_t side = 0; side < 2; side++) {
        const kkh_vec3 thigh = kkh_v3_sub(kkh_search_origin(search, legs[side].joints[0]),
                                          kkh_search_origin(search, legs[side].joints[1]));
        upright = kkh_min(kkh_v3_dot(kkh_v3_unit(trunk), kkh_v3_unit(thigh)), upright);
    }
    const float level =
        fabsf(kkh_v3_dot(kkh_v3_unit(across(search, arms, 0)), kkh_v3_unit(across(search, legs, 0))));
    const float size = kkh_v3_length(trunk);
    if (!(upright > 0.5f && level > 0.5f && size > 0.0f))
        return -INFINITY;
    /* Arms as long as the trunk, legs that are longer than a skirt, and shoulders that are wider than a head.
     */
    const float build = kkh_min(arm_pair->length / size, 1.0f) + 2.0f * leg_pair->share +
                        kkh_min(2.0f * kkh_v3_length(across(search, arms, 0)) / size, 1.0f);
    return 0.5f * (arms[0].score + arms[1].score + legs[0].score + legs[1].score) + 4.0f * upright +
           2.0f * level + 3.0f * build;
}

/* Arms are the first long pair up the trunk from the legs. One that hangs from further on is hair, or ears.
 */
static float cost_of_passed_arms(const kkh_role_search *search, const pair_list *list,
                                 const mirrored_pair *arms, const mirrored_pair *legs)
{
    const kkh_rig *rig = search->rig;
    for (const mirrored_pair *other = list->pairs; other < list->pairs + list->count; other++) {
        const uint32_t fork = rig->parents[other->tops[0]];
        if (other->length > 0.4f * arms->length &&
            kkh_rig_steps_up(rig, rig->parents[arms->tops[0]], fork) > 0 &&
            body_score(search, other, legs) > -INFINITY)
            return 3.0f;
    }
    return 0.0f;
}

/* Toes point ahead, and so does a bent knee. With neither, it faces as glTF's or Blender's characters do. */
static kkh_vec3 find_front(const kkh_role_search *search, const kkh_limb_fit legs[2], kkh_vec3 up)
{
    kkh_vec3 ahead = {0.0f, 0.0f, 0.0f};
    float leg = 0.0f;
    for (size_t side = 0; side < 2; side++) {
        const uint32_t *joints = legs[side].joints;
        leg += kkh_search_distance(search, joints[0], joints[1]);
        if (joints[2] == KKH_NONE)
            continue;
        const uint32_t toe = kkh_search_next(search, joints[2]);
        const uint32_t from[2] = {joints[0], joints[2]};
        ahead =
            kkh_v3_add(ahead, toe != KKH_NONE ? kkh_v3_sub(kkh_search_origin(search, toe),
                                                           kkh_search_origin(search, joints[2]))
                                              : kkh_v3_sub(kkh_search_origin(search, joints[1]),
                                                           kkh_search_midpoint(search, from[0], from[1])));
    }
    const kkh_vec3 usual = fabsf(up.z) > 0.7f ? kkh_v3(0.0f, -up.z, 0.0f) : kkh_v3(0.0f, 0.0f, 1.0f);
    return kkh_v3_add_scaled(kkh_v3_reject(ahead, up), usual, 0.01f * leg);
}

/* A name that tells the side is believed, even if it tells nothing else. */
static float leftness(const kkh_role_search *search, const kkh_limb_fit fits[2])
{
    const uint8_t sides[2] = {search->joints[fits[0].joints[1]].hint.side,
                              search->joints[fits[1].joints[1]].hint.side};
    return sides[0] + sides[1] != KKH_SIDE_LEFT + KKH_SIDE_RIGHT ? 0.0f
                                                                 : (sides[0] == KKH_SIDE_LEFT ? 1.0f : -1.0f);
}

static void order_sides(const kkh_role_search *search, const kkh_limb_fit *arm_fits,
                        const kkh_limb_fit *leg_fits, uint32_t arms[2], uint32_t legs[2])
{
    const kkh_vec3 up =
        kkh_v3_unit(kkh_v3_sub(middle_of(search, arm_fits, 0), middle_of(search, leg_fits, 0)));
    kkh_vec3 left = kkh_v3_add(kkh_v3_scale(across(search, arm_fits, 0), leftness(search, arm_fits)),
                               kkh_v3_scale(across(search, leg_fits, 0), leftness(search, leg_fits)));
    left = kkh_v3_unit_or(left, kkh_v3_cross(up, find_front(search, leg_fits, up)));
    const size_t left_arm = kkh_v3_dot(across(search, arm_fits, 0), left) < 0.0f;
    const size_t left_leg = kkh_v3_dot(across(search, leg_fits, 0), left) < 0.0f;
    for (size_t side = 0; side < 2; side++) {
        arms[side] = arm_fits[side ^ left_arm].joints[1];
        legs[side] = leg_fits[side ^ left_leg].joints[1];
    }
}

bool kkh_find_limbs_by_symmetry(const kkh_role_search *search, uint32_t arms[2], uint32_t legs[2])
{
    pair_list list = {0};
    for (uint32_t joint = 0; joint < search->count; joint++)
        if (search->joints[joint].branches >= 2)
            pair_children(search, joint, &list);
    float longest = 0.0f;
    for (size_t at = 0; at < list.count; at++)
        longest = kkh_max(longest, list.pairs[at].length);
    for (mirrored_pair *pair = list.pairs; pair < list.pairs + list.count; pair++) {
        pair->share = pair->length / longest;
        kkh_fit_limbs(search, pair->tops, false, pair->fits[0]);
        kkh_fit_limbs(search, pair->tops, true, pair->fits[1]);
    }

    float best = -INFINITY;
    for (size_t one = 0; one < list.count; one++) {
        for (size_t other = 0; other < list.count; other++) {
            float score = body_score(search, &list.pairs[one], &list.pairs[other]);
            if (score > best)
                score -= cost_of_passed_arms(search, &list, &list.pairs[one], &list.pairs[other]);
            if (score > best) {
                best = score;
                order_sides(search, list.pairs[one].fits[0], list.pairs[other].fits[1], arms, legs);
            }
        }
    }
    return best > -INFINITY;
}
