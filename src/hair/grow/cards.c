#include "hair/grow/cards.h"

#include "hair/style/pattern.h"

enum {
    CARDS_PER_CLUMP = 5,
    MOST_TRIES = 12, /* for a root that is not clipped */
    CLUMP_SIDE = 24  /* of a grid over the chart, which holds the clumps' leaders */
};

static const float crest_twist = 0.3f;                         /* turns */
static const float parting_gap = 0.008f, whorl_radius = 0.03f; /* radians */
static const float whorl_share = 0.28f;                        /* of the parting's roots */
static const kkh_vec3 behind_parting = {0.0f, -0.52f, -0.85f};
static const float thinning_reach = 0.6f; /* radians from a bald patch */
static const float thinned_layer = 0.25f, thinned_width = 0.3f, most_shortening = 0.6f;

/* The ranges of chance, and the shades of the inmost layer. */
static const float darkest_lock = 0.84f, darkest_card = 0.9f, lightest_card = 1.05f;
static const float narrowest_card = 0.8f, widest_card = 1.2f;
static const float inmost_shade = 0.82f, inmost_close_cut_shade = 0.9f;
static const float inmost_width = 1.2f, outermost_width = 0.7f;
static const float wisp_height = 0.004f; /* metres */
static const float straight_crowding = 0.55f, wavy_crowding = 0.15f;
static const float lining_share = 0.2f; /* of the triangles */
static const float lining_length = 0.85f, lining_layer = 0.25f, lining_shade = 0.8f;
/* What is left of a close cut's cards at its hairline. */
static const float brow_edge_length = 0.8f, side_edge_length = 0.45f, edge_width = 0.6f;
static const float inmost_layer = 0.55f, outermost_layer = 1.1f;
static const float lock_stray = 0.6f, card_stray = 0.2f;     /* radians, if wholly tousled */
static const float neat_twist = 0.04f, tousled_twist = 0.2f; /* turns */
static const float frizz_from = 0.55f,
                   frizz_width = 0.7f; /* the outermost of a lining lie over the ringlets */
static const float ringlet_taper = 0.6f, most_ringlet_segments = 12.0f, most_unshown = 0.5f;
static const float shorn_shade = 0.88f;
static const float longest_crop = 0.03f, longest_flat_cut = 0.17f; /* metres */
static const float standing_lift = 0.55f, longest_standing = 0.16f;
static const float back_share = 0.25f; /* of the fronts of hanging hair */
static const float shortest_lock = 0.92f, shortest_close_lock = 0.76f, longest_lock = 1.04f;
static const float wave_scatter = 0.04f, straight_scatter = 0.1f; /* turns, within a clump */
static const float least_clearance = 0.0035f;                     /* metres */
static const float edge_depth = 0.3f, wispy_depth = 0.13f,
                   thinning_depth = 0.16f; /* radians inside the hairline */

static float sag_of(const kkh_grower *grower, uint32_t segments)
{
    const float step = kkh_min(0.75f * grower->length / (float)segments, grower->scalp->radius);
    return step * step / (8.0f * grower->scalp->radius);
}

static bool is_wound(const kkh_style *style)
{
    return style->pattern == KKH_HAIR_COIL && !style->painted_curls;
}

/* Ringlets are costly and full of gaps, so they get a dark lining of flat ones. */
static kkh_card_plan plan_lining(const kkh_grower *grower)
{
    kkh_card_plan plan = {.lining = true, .taper = 1.0f};
    plan.segments = (uint32_t)kkh_min(grower->style->segments, 8.0f);
    if (is_wound(grower->style))
        plan.count =
            (uint32_t)kkh_min(lining_share * (float)grower->triangles / (float)(2 * plan.segments), 200.0f);
    plan.width = grower->scalp->scale * kkh_min(0.36f / sqrtf((float)plan.count + 1.0f), 0.07f);
    plan.sag = sag_of(grower, plan.segments);
    return plan;
}

/* Fewer of them are thicker. */
static kkh_card_plan plan_ringlets(const kkh_grower *grower, uint32_t triangles)
{
    const kkh_style *style = grower->style;
    kkh_card_plan plan = {.wound = true, .taper = ringlet_taper * style->taper, .crowding = wavy_crowding};
    plan.segments =
        (uint32_t)kkh_clamp(style->segments * sqrtf(sqrtf(grower->detail)), 2.0f, most_ringlet_segments);
    plan.count = (uint32_t)kkh_min((float)triangles / (float)(plan.segments * kkh_segment_triangles(&plan)),
                                   style->count * kkh_min(grower->detail, 3.0f));
    const float fewer = style->count / kkh_max((float)plan.count, 1.0f);
    plan.width = 2.0f * style->radius * kkh_clamp(sqrtf(sqrtf(fewer)), 0.8f, 1.5f) * grower->scalp->scale;
    plan.sag = sag_of(grower, plan.segments);
    /* All of the texture's turns on a short one would make it a spring. */
    plan.unshown = kkh_clamp(1.0f - style->turns * style->length / KKH_FEWEST_TURNS, 0.0f, most_unshown);
    return plan;
}

/* A double-sided material turns the normals of a card's back into the head, which draws a dark line round the
 * hair. So backs that must show are twins, with the front's normals, wherever there is room for them. */
typedef enum card_backs {
    NO_BACKS,
    HANGING_TWINS,
    ALL_TWINS,
    DOUBLE_SIDED
} card_backs;

static bool stands(const kkh_style *style)
{
    return style->lift > standing_lift && style->length < longest_standing && !is_wound(style);
}

static card_backs backs_of(const kkh_grower *grower)
{
    const kkh_style *style = grower->style;
    if (stands(style) && grower->is_merged) /* the cap shows behind a crop */
        return style->length < longest_crop ? NO_BACKS : DOUBLE_SIDED;
    if (stands(style))
        return ALL_TWINS;
    if (kkh_style_is_close_cut(style) && style->length < longest_flat_cut)
        return NO_BACKS;
    const bool has_room = grower->detail >= KKH_FINE_DETAIL && !grower->is_merged;
    return has_room && style->pattern <= KKH_HAIR_WAVE && !style->painted_curls ? HANGING_TWINS
                                                                                : DOUBLE_SIDED;
}

static kkh_card_plan plan_cards(const kkh_grower *grower, uint32_t triangles)
{
    const kkh_style *style = grower->style;
    kkh_card_plan plan = {.waved = style->pattern != KKH_HAIR_STRAIGHT && !style->painted_curls,
                          .backed = backs_of(grower) == ALL_TWINS,
                          .upright = stands(style) && backs_of(grower) == DOUBLE_SIDED,
                          .taper = style->taper};
    const float per_segment = plan.backed ? 4.0f : 2.0f;
    const float for_waves = plan.waved ? 9.0f * style->turns * style->length * grower->stretch : 0.0f;
    const float affordable = (float)grower->triangles / grower->detail / (per_segment * style->count);
    /* Hair that hangs is straight for most of its way, and needs its rings where it rounds the crown. */
    const bool hangs = !kkh_style_is_close_cut(style) && style->pattern <= KKH_HAIR_WAVE &&
                       grower->detail >= KKH_FINE_DETAIL;
    plan.crowding = hangs ? (plan.waved ? wavy_crowding : straight_crowding) : 0.0f;
    const float for_crown = floorf(style->segments * (1.0f + 0.5f * plan.crowding));
    const float full = kkh_min(kkh_max(for_crown, for_waves), 1.5f * affordable);
    const float thinning = sqrtf(sqrtf(grower->detail));
    plan.segments = (uint32_t)kkh_clamp(floorf(full) * thinning + 0.5f, 2.0f, KKH_MAX_CARD_RINGS - 1);
    const float backs = backs_of(grower) == HANGING_TWINS ? back_share : 0.0f;
    const float wanted = style->count / (1.0f + 0.7f * backs); /* fewer vertices pay for the twins */
    plan.count = (uint32_t)kkh_min(
        (float)triangles / ((1.0f + backs) * per_segment * (float)plan.segments),
        wanted * kkh_min(grower->detail * kkh_max(floorf(full), 2.0f) / (float)plan.segments, 3.0f));
    plan.backs = (uint32_t)(backs * per_segment * (float)(plan.count * plan.segments));
    const float fewer = style->count / kkh_max((float)plan.count, 1.0f);
    const float widest = kkh_max(style->width, 0.07f);
    plan.width = kkh_min(style->width * kkh_clamp(sqrtf(fewer), 0.7f, 3.0f), widest) * grower->scalp->scale;
    plan.sag = sag_of(grower, plan.segments);
    const float per_turn = grower->detail > 0.7f ? 7.5f : 5.0f;
    plan.turns =
        kkh_min(style->turns / grower->scalp->scale, (float)plan.segments / (per_turn * grower->length));
    return plan;
}

/* Two rows of roots make the parting, and meet in a fan at the crown. A scatter covers the rest. */
static void place_roots(const kkh_grower *grower, const kkh_card_plan *plan, uint32_t *cursor,
                        kkh_chart_point *points)
{
    const kkh_style *style = grower->style;
    const kkh_hairline *hairline = &grower->head->hairline;
    const uint32_t parted = style->parting > 0.5f && !plan->lining ? plan->count / 11 * 2 : 0;
    const uint32_t scattered = plan->count - parted;
    const float inset = 0.05f + 0.2f * plan->width / grower->scalp->radius;
    /* An undercut or a crest keeps its count of cards, on less of the scalp. */
    const bool is_clipped = style->undercut > 0.0f || style->strip < 1.0f;
    if (scattered > KKH_HAIRLINE_SIDE) /* so many read most of it, in no order */
        kkh_prefetch_ahead(hairline->depth, 0, sizeof hairline->depth);
    for (uint32_t found = 0, tries = 0; found < scattered;) {
        kkh_hairline_scatter_points(hairline, kkh_min(inset, 0.3f), cursor, scattered - found,
                                    points + found);
        for (uint32_t at = found; at < scattered; at++) {
            const bool stays = !is_clipped || ++tries == MOST_TRIES ||
                               kkh_unclipped_depth(style, kkh_chart_direction(points[at])) > 0.0f;
            points[found] = points[at];
            found += stays;
            tries = stays ? 0 : tries;
        }
    }
    for (uint32_t at = 0; at < parted; at++) {
        const float t = ((float)at + 0.5f) / (float)parted / (1.0f - whorl_share);
        const float turn = 0.25f * kkh_max(t - 1.0f, 0.0f) * (1.0f - whorl_share) / whorl_share;
        const float side = at % 2 ? 1.0f : -1.0f;
        const float spread = t > 1.0f ? whorl_radius : parting_gap;
        kkh_vec3 root = kkh_parting_at(style, kkh_lerp(0.6f * inset - 0.02f, 1.0f, kkh_min(t, 1.0f)));
        root = kkh_v3_add_scaled(root, behind_parting, spread * kkh_turn_sin(turn));
        root.x += side * spread * kkh_turn_cos(turn);
        points[scattered + at] = kkh_chart_of(kkh_v3_unit(root));
    }
}

/* The nearest of the leaders that are in the root's cell of the grid or next to it, or else the card itself.
 */
static uint32_t nearest_leader(const kkh_card_set *set, const kkh_vec3 *roots, const uint16_t *grid,
                               uint32_t cell, uint32_t index)
{
    const kkh_strand *strand = &set->strands[index];
    uint32_t nearest = index;
    float best = 0.93f;
    for (const uint16_t *row = grid + cell; row < grid + cell + (size_t)3 * CLUMP_SIDE; row += CLUMP_SIDE) {
        for (size_t column = 0; column < 3; column++) {
            const float closeness = kkh_v3_dot(strand->root, roots[row[column]]);
            const uint32_t is_nearer =
                0u - (closeness > best); /* a mask, since a branch would be a coin toss */
            nearest ^= (nearest ^ (row[column] - 1u)) & is_nearer;
            best = kkh_max(closeness, best);
        }
    }
    /* No clump spans the parting. */
    const kkh_vec3 own = set->cards[index].from_parting;
    const kkh_vec3 other = set->cards[nearest].from_parting;
    const float agreement = kkh_v3_dot(own, other);
    return agreement * fabsf(agreement) > 0.5f * kkh_v3_dot(own, own) * kkh_v3_dot(other, other) ? nearest
                                                                                                 : index;
}

/* The first cards lead clumps, and the rest follow them. */
static bool plant(kkh_grower *grower, kkh_card_set *set, uint32_t *cursor)
{
    const kkh_card_plan *plan = &set->plan;
    const uint32_t leaders = plan->count / CARDS_PER_CLUMP;
    const float cells = kkh_min(1.7f * sqrtf((float)leaders), CLUMP_SIDE - 2.5f);
    /* A cell holds a place in `roots`: a leader plus one, or 0 for a root that is near nothing. */
    uint16_t grid[CLUMP_SIDE * CLUMP_SIDE] = {0};
    kkh_vec3 *roots = KKH_NEW(grower->scratch, kkh_vec3, (size_t)leaders + 1);
    kkh_chart_point *charts = KKH_NEW_RAW(grower->scratch, kkh_chart_point, plan->count);
    if (!roots || !charts)
        return false;
    /* Each step waits on square roots. In a short loop of its own, many cards wait together. */
    place_roots(grower, plan, cursor, charts);
    for (uint32_t i = 0; i < plan->count; i++)
        set->strands[i].root = kkh_chart_direction(charts[i]);
    for (uint32_t i = 0; i < plan->count; i++) {
        const kkh_vec3 root = set->strands[i].root;
        if (!kkh_head_has_skin(grower->head, charts[i]) || !kkh_grows_at(grower->style, root))
            continue;
        set->strands[set->count].root = root;
        set->cards[set->count++].chart = charts[i];
    }
    for (uint32_t i = 0; i < set->count; i++)
        set->cards[i].from_parting =
            kkh_v3_sub(set->strands[i].root, kkh_parting_nearest(grower->style, set->strands[i].root));
    for (uint32_t i = 0; i < set->count; i++) {
        const kkh_chart_point chart = set->cards[i].chart;
        const uint32_t cell = (uint32_t)(kkh_clamp(chart.v, 0.0f, 1.0f) * cells) * CLUMP_SIDE +
                              (uint32_t)(kkh_clamp(chart.u, 0.0f, 1.0f) * cells);
        if (i < leaders) {
            grid[cell + CLUMP_SIDE + 1] = (uint16_t)(i + 1);
            roots[i + 1] = set->strands[i].root;
        }
        set->leaders[i] = i < leaders ? i : nearest_leader(set, roots, grid, cell, i);
    }
    return true;
}

static void suit_crest_and_balding(const kkh_grower *grower, kkh_card *card, kkh_strand *strand,
                                   uint32_t index)
{
    const kkh_style *style = grower->style;
    /* A crest's cards face every way, or it would be a comb from the side. */
    if (style->strip < 1.0f) {
        card->twist = crest_twist * (2.0f * kkh_golden_step(index) - 1.0f);
        card->width = kkh_min(card->width, 2.0f * style->strip * grower->scalp->radius);
    }
    /* What is left beside a bald patch is short and fine, and lies flat. */
    if (style->recession > 0.0f) {
        const float depth = kkh_receded_depth(style->recession, strand->root);
        const float full = kkh_smoothstep(0.0f, thinning_reach, depth);
        card->width *= kkh_lerp(thinned_width, 1.0f, kkh_smoothstep(0.0f, 2.0f * thinning_depth, depth));
        strand->layer *= kkh_lerp(thinned_layer, 1.0f, full);
        if (kkh_style_is_close_cut(style))
            strand->length *= 1.0f - (1.0f - full) * kkh_min(1.5f * style->recession, most_shortening);
    }
}

/* A wide, full card on the outside would show as a flat facet. So those are narrow, and wisps stand off them.
 */
static void soften_outline(const kkh_grower *grower, kkh_card *card, kkh_strand *strand, float outermost)
{
    card->width *= kkh_lerp(inmost_width, outermost_width, outermost);
    strand->clearance += wisp_height * grower->scalp->scale * kkh_smoothstep(0.7f, 1.0f, outermost);
}

static void choose_card(kkh_grower *grower, const kkh_card_set *set, uint32_t index)
{
    const kkh_style *style = grower->style;
    kkh_random *random = &grower->random;
    const kkh_card_plan *plan = &set->plan;
    kkh_card *it = &set->cards[index];
    kkh_strand *strand = &set->strands[index];
    const kkh_vec3 root = strand->root;
    const uint32_t leader = set->leaders[index];
    if (leader == index) {
        it->shade = kkh_random_between(random, darkest_lock, 1.0f);
        it->phase = kkh_random_between(random, 0.0f, 0.15f + 1.2f * style->tousle);
        strand->stray = style->tousle * kkh_random_between(random, -lock_stray, lock_stray);
    } else {
        it->shade = set->cards[leader].shade * kkh_random_between(random, darkest_card, lightest_card);
        it->phase = set->cards[leader].phase + kkh_random_between(random, -1.0f, 1.0f) *
                                                   (plan->waved                           ? wave_scatter
                                                    : style->pattern == KKH_HAIR_STRAIGHT ? straight_scatter
                                                                                          : 0.5f);
        strand->stray =
            set->strands[leader].stray + style->tousle * kkh_random_between(random, -card_stray, card_stray);
    }
    const float receded = kkh_receded_depth(style->recession, root);
    const float depth = kkh_min(kkh_hairline_depth(&grower->head->hairline, it->chart), receded);
    const float edge = kkh_smoothstep(0.0f, edge_depth, depth);
    const bool close_cut = kkh_style_is_close_cut(style);
    /* Were a close cut's tips level, they would draw a step across the hair below them. */
    const float shortest = (close_cut ? shortest_close_lock : shortest_lock) - 0.2f * style->tousle;
    strand->length = kkh_comb_length(grower, root) * kkh_random_between(random, shortest, longest_lock);
    if (close_cut)
        strand->length *= kkh_lerp(root.y > 0.3f ? brow_edge_length : side_edge_length, 1.0f, edge);
    const float outermost = kkh_random_between(random, 0.0f, 1.0f);
    strand->layer = kkh_comb_layer(it->from_parting) * kkh_lerp(inmost_layer, outermost_layer, outermost);
    /* Clipped sides lie flat, where layers would show as shingles. */
    strand->flatness =
        close_cut ? (1.0f - kkh_min(style->sides, 1.0f)) * kkh_smoothstep(0.75f, 0.25f, root.y) : 0.0f;
    strand->layer *= 1.0f - strand->flatness;
    strand->clearance = least_clearance * grower->scalp->scale + plan->sag +
                        (plan->waved || plan->wound ? 0.5f * style->radius * grower->scalp->scale : 0.0f);
    /* The fullest cards lie inside, and wisps on top. */
    it->column = grower->detail < KKH_FINE_DETAIL || style->clump > 0.8f
                     ? index % 2
                     : (uint32_t)(outermost * outermost * (KKH_CARD_COLUMNS - 0.01f));
    /* A full card would be a shingle on a crop, and would draw a straight edge along a hairline. */
    if (grower->detail >= KKH_FINE_DETAIL) {
        if (close_cut && strand->length < longest_crop * grower->scalp->scale)
            it->column = KKH_CARD_COLUMNS - 1 - index % 2;
        if ((depth < wispy_depth && root.z > 0.0f) || receded < thinning_depth)
            it->column = KKH_CARD_COLUMNS - 1;
    }
    it->shade *= kkh_lerp(close_cut ? inmost_close_cut_shade : inmost_shade, 1.0f, outermost);
    if (kkh_style_is_shorn(style)) /* the sheen would speckle it */
        it->shade *= shorn_shade;
    it->width = plan->width * kkh_random_between(random, narrowest_card, widest_card) *
                (close_cut ? kkh_lerp(edge_width, 1.0f, edge) : 1.0f);
    it->twist = kkh_random_between(random, -1.0f, 1.0f) * kkh_lerp(neat_twist, tousled_twist, style->tousle);
    if (!close_cut && grower->detail >= KKH_FINE_DETAIL && !style->painted_curls && !is_wound(style))
        soften_outline(grower, it, strand, outermost);
    suit_crest_and_balding(grower, it, strand, index);
    if (plan->wound) {
        it->phase = kkh_random_between(random, 0.0f, 1.0f);
        it->width *= kkh_random_between(random, narrowest_card, widest_card);
        it->column = KKH_FLAT_RINGLETS + index / 2 % (KKH_CARD_COLUMNS - KKH_FLAT_RINGLETS);
    } else if (plan->lining && outermost > frizz_from) {
        strand->clearance += style->radius * grower->scalp->scale;
        it->width *= frizz_width;
        it->column = KKH_FLAT_RINGLETS - 1;
    } else if (plan->lining) {
        strand->length *= lining_length;
        strand->layer *= lining_layer;
        strand->clearance -= 0.5f * plan->sag;
        it->shade *= lining_shade;
        it->column = index / 2 % KKH_FLAT_RINGLETS;
    } else if (style->painted_curls) {
        it->column %= KKH_FLAT_RINGLETS;
    }
}

static bool add_cards(kkh_grower *grower, const kkh_card_plan *plan, uint32_t *cursor)
{
    kkh_groom *groom = grower->groom;
    kkh_card_set set;
    if (plan->count == 0)
        return true;
    if (!kkh_cards_begin(grower, plan, &set))
        return false;
    set.leaders = KKH_NEW_RAW(grower->scratch, uint32_t, plan->count);
    if (!set.leaders || !plant(grower, &set, cursor))
        return false;
    for (uint32_t i = 0; i < set.count; i++)
        choose_card(grower, &set, i);
    const kkh_comb_kernels *comber = KKH_PICK_WIDE(kkh_comber, grower->kernel);
    comber->comb(grower, set.strands, set.count, 0, kkh_groom_guide(groom, set.first_guide));
    comber->clump(grower, set.strands, set.leaders, set.count, kkh_groom_guide(groom, set.first_guide));
    kkh_cards_end(grower, &set);
    return true;
}

bool kkh_grow_cards(kkh_grower *grower)
{
    const kkh_card_plan lining = plan_lining(grower);
    const kkh_card_plan bangs = kkh_plan_bangs(grower, backs_of(grower) == ALL_TWINS);
    const uint32_t extra = kkh_cards_triangles(&lining) + kkh_cards_triangles(&bangs);
    const kkh_card_plan plan =
        (is_wound(grower->style) ? plan_ringlets : plan_cards)(grower, grower->triangles - extra);
    const uint32_t vertices =
        kkh_cards_vertex_room(&plan) + kkh_cards_vertex_room(&lining) + kkh_cards_vertex_room(&bangs);
    uint32_t cursor = 0;
    grower->groom->double_sided = backs_of(grower) == DOUBLE_SIDED;
    return kkh_groom_reserve_guides(grower, plan.count + lining.count + bangs.count,
                                    (uint32_t)grower->style->segments + 1) &&
           kkh_groom_reserve_mesh(grower, vertices, kkh_cards_triangles(&plan) + extra) &&
           add_cards(grower, &plan, &cursor) && add_cards(grower, &lining, &cursor) &&
           kkh_grow_bangs(grower, &bangs);
}
