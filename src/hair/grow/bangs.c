/* A cut fringe: cards that fan out from above the forehead and end level over the brows. */
#include "hair/grow/cards.h"
#include "hair/style/pattern.h"

/* In turns: down from the top of the head, or round from the brow. */
static const float front_root = 0.17f, back_root = 0.085f, corner_root = 0.185f, corner = 0.135f;
static const float shortest_end = 0.205f, longest_end = 0.256f, end_spread = 0.15f, side_drop = 0.06f;
static const float side_from = 0.62f; /* of the way across, where it starts to thin out and grow longer */
static const float side_width = 0.55f;
static const float overlap = 0.015f; /* turns, of the parting, since the roots of cards are sparse */
static const float card_width = 0.02f, lowest = 0.004f; /* metres */
static const float share_of_triangles = 0.07f;
static const float freedom = 0.3f; /* to swing, as a fraction of its length */

kkh_card_plan kkh_plan_bangs(const kkh_grower *grower, bool backed)
{
    kkh_card_plan plan = {
        .segments = grower->detail > KKH_FINE_DETAIL ? 6 : 3, .taper = 0.85f, .backed = backed};
    if (grower->style->bangs > 0.0f)
        plan.count = (uint32_t)kkh_min(share_of_triangles * (float)grower->triangles /
                                           (float)(plan.segments * (backed ? 4 : 2)),
                                       200.0f);
    plan.width =
        card_width * grower->scalp->scale * kkh_clamp(sqrtf(50.0f / ((float)plan.count + 1.0f)), 1.0f, 2.0f);
    return plan;
}

float kkh_bangs_parting(float azimuth)
{
    const float out = (azimuth - roundf(azimuth)) / corner;
    return kkh_lerp(back_root, corner_root, out * out);
}

/* Its roots fill a wedge that narrows to the temples, so its sides lie on the skin and not over other hair.
 */
static void lay_card(kkh_grower *grower, kkh_card_set *set, float across, float back)
{
    const kkh_style *style = grower->style;
    const float side = kkh_smoothstep(side_from, 1.0f, fabsf(across));
    const float ragged =
        kkh_random_between(&grower->random, -1.0f, 0.2f) * (0.012f + 0.04f * style->tousle + 0.02f * side);
    const float stray = kkh_random_between(&grower->random, -0.02f, 0.02f) * (0.2f + style->tousle);
    const float shade = kkh_random_between(&grower->random, 0.8f, 1.0f);
    /* A side parting sweeps it the other way. */
    const float swept = -0.09f * style->part_at * (1.0f - side);
    const float azimuth = across * corner;
    const float parting = kkh_bangs_parting(azimuth) - overlap;
    const kkh_vec3 root =
        kkh_chart_polar(azimuth - swept, kkh_lerp(kkh_max(front_root, parting), parting, back));
    const kkh_vec3 end = kkh_chart_polar(across * end_spread + swept + stray,
                                         kkh_lerp(shortest_end, longest_end, style->bangs) +
                                             side_drop * side * style->bangs + ragged);
    if (!kkh_head_has_skin(grower->head, kkh_chart_of(root)))
        return;
    const float raised = back * (1.0f - side);
    const kkh_route route = {root,
                             kkh_v3_lerp(root, end, 0.5f),
                             end,
                             lowest + raised * 0.55f * kkh_min(style->volume, 0.02f),
                             lowest + 0.004f * raised + (set->plan.segments < 6 ? 0.002f : 0.0f),
                             freedom};
    kkh_card *card = kkh_cards_lay(grower, set, &route);
    card->shade = shade * kkh_lerp(0.85f, 1.0f, back);
    if (grower->detail < KKH_FINE_DETAIL)
        return;
    card->width *= kkh_lerp(1.0f, side_width, side);
    card->column = (uint32_t)(kkh_max(back, side) * (KKH_CARD_COLUMNS - 1.01f));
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
