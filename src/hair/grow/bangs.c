/* A cut fringe: cards that fan out from above the forehead and end level over the brows. */
#include "hair/grow/cards.h"
#include "hair/style/pattern.h"

/* In turns: down from the top of the head, or round from the brow. */
static const float front_root = 0.165f, back_root = 0.07f, shortest_end = 0.205f, longest_end = 0.256f;
static const float root_spread = 0.1f, end_spread = 0.135f, side_drop = 0.035f;
static const float card_width = 0.02f, lowest = 0.004f; /* metres */
static const float share_of_triangles = 0.07f;
static const float freedom = 0.3f; /* to swing, as a fraction of its length */

kkh_card_plan kkh_plan_bangs(const kkh_grower *grower, bool backed)
{
    kkh_card_plan plan = {
        .segments = grower->detail > KKH_FINE_DETAIL ? 6 : 3, .taper = 1.0f, .backed = backed};
    if (grower->style->bangs > 0.0f)
        plan.count = (uint32_t)kkh_min(share_of_triangles * (float)grower->triangles /
                                           (float)(plan.segments * (backed ? 4 : 2)),
                                       200.0f);
    plan.width =
        card_width * grower->scalp->scale * kkh_clamp(sqrtf(50.0f / ((float)plan.count + 1.0f)), 1.0f, 2.0f);
    return plan;
}

static void lay_card(kkh_grower *grower, kkh_card_set *set, float across, float back)
{
    const kkh_style *style = grower->style;
    const float ragged = kkh_random_between(&grower->random, -1.0f, 0.2f) * (0.008f + 0.04f * style->tousle);
    const float stray = kkh_random_between(&grower->random, -0.02f, 0.02f) * (0.2f + style->tousle);
    const float shade = kkh_random_between(&grower->random, 0.8f, 1.0f);
    const float sides = across * across * across * across;
    /* A side parting sweeps it the other way. */
    const float swept = -0.09f * style->part_at * (1.0f - sides);
    const kkh_vec3 root = kkh_chart_polar(across * root_spread * (1.0f + 0.6f * back) - swept,
                                          kkh_lerp(front_root, back_root, back));
    const kkh_vec3 end =
        kkh_chart_polar(across * end_spread + swept + stray,
                        kkh_lerp(shortest_end, longest_end, style->bangs) + side_drop * sides + ragged);
    if (!kkh_head_has_skin(grower->head, kkh_chart_of(root)))
        return;
    const kkh_route route = {root,
                             kkh_v3_lerp(root, end, 0.5f),
                             end,
                             lowest + back * 0.55f * kkh_min(style->volume, 0.02f),
                             lowest + 0.004f * back + (set->plan.segments < 6 ? 0.002f : 0.0f),
                             freedom};
    kkh_card *card = kkh_cards_lay(grower, set, &route);
    card->shade = shade * kkh_lerp(0.85f, 1.0f, back);
    card->column = grower->detail < KKH_FINE_DETAIL ? 0 : (uint32_t)(back * (KKH_CARD_COLUMNS - 1.01f));
}

bool kkh_grow_bangs(kkh_grower *grower, const kkh_card_plan *plan)
{
    kkh_card_set set;
    if (!kkh_cards_begin(grower, plan, &set))
        return false;
    for (uint32_t i = 0; i < plan->count; i++)
        lay_card(grower, &set, 2.0f * ((float)i + 0.5f) / (float)plan->count - 1.0f, kkh_golden_step(i));
    kkh_cards_end(grower, &set);
    return true;
}
