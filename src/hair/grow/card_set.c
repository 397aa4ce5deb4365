/* What every build that uses cards does with a set of them. */
#include "hair/grow/cards.h"

bool kkh_cards_begin(kkh_grower *grower, const kkh_card_plan *plan, kkh_card_set *set)
{
    *set = (kkh_card_set){.plan = *plan, .first_guide = grower->groom->guide_count};
    if (plan->count == 0)
        return true;
    set->cards = KKH_NEW(grower->scratch, kkh_card, plan->count);
    set->strands = KKH_NEW(grower->scratch, kkh_strand, plan->count);
    return set->cards && set->strands;
}

kkh_card *kkh_cards_add(const kkh_grower *grower, kkh_card_set *set, float length)
{
    KKH_ASSERT(set->count < set->plan.count);
    set->strands[set->count] =
        (kkh_strand){.length = kkh_max(length, 1e-3f * grower->scalp->radius), .layer = 1.0f};
    set->cards[set->count] = (kkh_card){.width = set->plan.width, .shade = 1.0f};
    return &set->cards[set->count++];
}

kkh_card *kkh_cards_lay(const kkh_grower *grower, kkh_card_set *set, const kkh_route *route)
{
    const uint32_t last = grower->groom->points_per_guide - 1;
    kkh_guide_point *points = kkh_groom_guide(grower->groom, set->first_guide + set->count);
    const float step = 1.1f * grower->scalp->radius * kkh_v3_distance(route->from, route->to) / (float)last;
    for (uint32_t i = 0; i <= last; i++) {
        const float t = (float)i / (float)last;
        const kkh_vec3 way =
            kkh_v3_lerp(kkh_v3_lerp(route->from, route->via, t), kkh_v3_lerp(route->via, route->to, t), t);
        const kkh_chart_point chart = kkh_chart_of(kkh_v3_unit(way));
        const kkh_skin_point skin = kkh_scalp_at(grower->scalp, chart);
        const float left = kkh_max(1.0f - 2.5f * t, 0.0f);
        const float height =
            kkh_lerp(kkh_lerp(route->height, route->end_height, t * t * t), KKH_ROOT_HEIGHT, left * left);
        points[i] =
            (kkh_guide_point){kkh_v3_add_scaled(skin.position, skin.normal, height * grower->scalp->scale),
                              skin.normal, chart, route->freedom * step * (float)i, 0.0f};
    }
    return kkh_cards_add(grower, set, step * (float)last);
}

void kkh_cards_end(const kkh_grower *grower, const kkh_card_set *set)
{
    const uint32_t across = kkh_cards_across(&set->plan);
    const uint32_t front_and_back[12] = {0, across, 1,      1, across,     across + 1,
                                         0, 1,      across, 1, across + 1, across};
    const uint32_t per_quad = set->plan.backed ? 12 : 6;
    uint32_t indices[6 * KKH_RINGLET_SIDES * KKH_MAX_CARD_RINGS], count = 0;
    KKH_ASSERT(!(set->plan.wound && set->plan.backed));
    if (set->count == 0)
        return;
    KKH_PICK_WIDE(kkh_card_shaper, grower->kernel)->shape(grower, set);
    for (uint32_t segment = 0; segment < set->plan.segments; segment++)
        for (uint32_t side = 0; side + 1 < across; side++)
            for (uint32_t at = 0; at < per_quad; at++)
                indices[count++] = across * segment + side + front_and_back[at];
    kkh_groom_repeat(grower->groom, indices, count, across * (set->plan.segments + 1), set->count);
    grower->groom->guide_count += set->count;
}
