/* Hair that is drawn over the scalp to one or two ties, and leaves each as a tail, a plait or a bun. Each tie
 * has an axis, which is a guide of its own, and the rest is built round that. Lengths are metres on the usual
 * head. */
#include "hair/grow/cards.h"
#include "hair/grow/tube.h"
#include "hair/style/pattern.h"

enum {
    POINTS = 15,
    HELD_POINTS = 4, /* of an axis, before it falls */
    BAND_RINGS = 4,
    CORE_RINGS = 7,
    BRUSH_RINGS = 4, /* of the loose end of a plait */
    PLAIT_STRANDS = 3
};

static const float triangles_for_a_card = 32.0f; /* of the style's count, with its share of the tail */
static const float scalp_share = 0.54f, end_share = 0.38f;
static const float scalp_taper = 0.45f, least_height = 0.003f, tie_height = 0.009f;
static const float band_girth = 0.5f, band_shade = 0.1f; /* the first, of the tail's girth */
static const float band_from = 0.045f, band_to = 0.09f;  /* along the axis */
static const float plait_pitch = 4.6f;                   /* girths to each full turn of a strand */
static const float held_step = 0.0125f;                  /* between the points of an axis, before it falls */
static const float bun_depth = 1.1f, bun_base = 0.15f;   /* in girths, and in turns up its round side */
static const float root_girth = 0.38f;                   /* as a share of what follows it */
static const float plait_end = 0.9f;
static const float least_inset = 0.012f, most_inset = 0.026f, above_sideburn = 0.27f; /* turns */
static const float over_ear = 0.3f, from_parting = 0.75f; /* how far a route bends, in radii */
static const float darkest_card = 0.79f, inmost_scalp_shade = 0.85f, inmost_tail_shade = 0.65f;
static const float edge_width = 0.7f, ragged_tail = 0.3f; /* shares of a card's width and length */
static const float low_arch = 0.11f, high_arch = 0.065f;  /* turns at each held point, by the tie's height */
static const float bun_winding = 0.55f, stray_winding = 0.4f; /* turns round the axis */

typedef struct tying {
    uint32_t tie_count;
    kkh_card_plan scalp, end, bangs; /* `end` is for one tie */
    uint32_t sides;                  /* of tubes; 0 if there are too few triangles for any */
    uint32_t plait_rings, plait_strands;
    float girth; /* the radius of a tail, a plait or a bun */
} tying;

static kkh_card_plan plan_set(const kkh_grower *grower, float triangles, float segments, float width)
{
    const float thinning = sqrtf(sqrtf(grower->detail));
    kkh_card_plan plan = {.segments = (uint32_t)kkh_clamp(segments * thinning + 0.5f, 3.0f, 24.0f)};
    plan.count = (uint32_t)(triangles / (float)(2 * plan.segments));
    plan.width = width * grower->scalp->scale * kkh_clamp(1.0f / thinning, 0.8f, 2.0f);
    return plan;
}

/* The rings of all one tie's tubes. */
static uint32_t tube_rings(const kkh_style *style, const tying *it)
{
    if (it->sides == 0)
        return 0;
    if (style->build == KKH_BUILD_PLAITS)
        return it->plait_strands * it->plait_rings + BAND_RINGS + BRUSH_RINGS;
    return style->build == KKH_BUILD_BUN ? CORE_RINGS : BAND_RINGS;
}

static tying plan_tying(const kkh_grower *grower)
{
    const kkh_style *style = grower->style;
    const float spent =
        (float)grower->triangles * kkh_min(style->count * triangles_for_a_card / 15000.0f, 0.9f);
    tying it = {.tie_count = style->tie_count,
                .scalp = plan_set(grower, scalp_share * spent, 9.0f, style->width),
                .bangs = kkh_plan_bangs(grower, false),
                .sides = spent > 5000.0f   ? 8
                         : spent > 2000.0f ? 6
                         : spent > 250.0f  ? 4
                                           : 0,
                .girth = style->girth * grower->scalp->scale};
    const float each = end_share * spent / (float)it.tie_count;
    it.scalp.taper = scalp_taper;
    it.scalp.sag = 1.1f * grower->scalp->radius / (float)(it.scalp.segments * it.scalp.segments);
    if (style->build == KKH_BUILD_PLAITS) {
        const float rings = each / (float)(2 * (it.sides + 1));
        const float turns = grower->length / (plait_pitch * it.girth);
        it.plait_strands = rings > 4.0f * PLAIT_STRANDS * turns ? PLAIT_STRANDS : 1;
        it.plait_rings = (uint32_t)kkh_clamp(rings / (float)it.plait_strands, 3.0f, 400.0f);
        return it;
    }
    const float cards = kkh_max(each - (float)(2 * it.sides * tube_rings(style, &it)), 0.0f);
    if (style->build == KKH_BUILD_BUN)
        it.girth *= sqrtf(sqrtf(grower->stretch));
    it.end = plan_set(grower, cards, 14.0f, style->girth * (style->build == KKH_BUILD_BUN ? 0.5f : 0.8f));
    it.end.taper = style->taper;
    it.end.waved = style->pattern == KKH_HAIR_WAVE;
    it.end.turns = kkh_min(style->turns, (float)it.end.segments / (5.0f * grower->length));
    return it;
}

/* Half the roots are along the hairline, which is where the eye looks for the hair to start. */
static kkh_vec3 choose_root(kkh_grower *grower, const kkh_card_plan *plan, uint32_t index, uint32_t *cursor)
{
    const uint32_t edging = plan->count / 2;
    if (index >= edging) {
        kkh_vec3 root = kkh_hairline_scatter(&grower->head->hairline, 0.2f, cursor);
        /* Two ties part the hair all the way down the back, and roots near that line are drawn in to it. */
        if (grower->style->tie_count > 1 && fabsf(root.x) < 0.35f)
            root.x = root.x < 0.0f ? -0.005f : 0.005f;
        return kkh_v3_unit(root);
    }
    const float azimuth = ((float)index + 0.5f) / (float)edging;
    const float inset = kkh_random_between(&grower->random, least_inset, most_inset);
    /* Sideburns are too short to tie. */
    const float lowest = kkh_turn_cos(azimuth) > -0.25f ? above_sideburn : 0.5f;
    const float polar = kkh_min(kkh_hairline_polar(azimuth), lowest) - inset;
    return kkh_chart_polar(azimuth,
                           grower->style->bangs > 0.0f ? kkh_min(polar, kkh_bangs_parting(azimuth)) : polar);
}

static bool gather(kkh_grower *grower, const tying *it)
{
    const kkh_style *style = grower->style;
    kkh_card_set set;
    uint32_t cursor = 0;
    if (!kkh_cards_begin(grower, &it->scalp, &set))
        return false;
    for (uint32_t i = 0; i < it->scalp.count; i++) {
        const kkh_vec3 root = choose_root(grower, &it->scalp, i, &cursor);
        const float layer = kkh_random_between(&grower->random, 0.0f, 1.0f);
        const float shade = kkh_random_between(&grower->random, darkest_card, 1.0f);
        if (!kkh_head_has_skin(grower->head, kkh_chart_of(root)) || !kkh_grows_at(style, root))
            continue;
        const kkh_vec3 tie = style->ties[it->tie_count - 1 > 0 &&
                                         kkh_v3_dot(root, style->ties[1]) > kkh_v3_dot(root, style->ties[0])];
        const float reach = kkh_v3_distance(root, tie);
        const float front = kkh_smoothstep(-0.1f, 0.7f, root.z);
        /* It passes above the ears, and leaves a parting sideways. */
        kkh_vec3 via = kkh_v3_add(kkh_v3_add(root, tie), kkh_v3(0.0f, over_ear * front, 0.0f));
        via.x += (root.x < style->part_at ? -from_parting : from_parting) * style->parting * front *
                 kkh_smoothstep(0.1f, 0.5f, root.y);
        via = kkh_v3_scale(kkh_v3_unit(via), 1.0f + 0.25f * reach * reach);
        const float height =
            least_height + it->scalp.sag / grower->scalp->scale + 0.5f * reach * layer * style->volume;
        kkh_card *card = kkh_cards_lay(grower, &set, &(kkh_route){root, via, tie, height, tie_height, 0.0f});
        const bool on_edge = i < it->scalp.count / 2;
        card->shade = shade * kkh_lerp(inmost_scalp_shade, 1.0f, layer);
        card->width *= on_edge ? edge_width : 1.0f;
        card->column = grower->detail < KKH_FINE_DETAIL ? 0 : on_edge ? 2 + i % 2 : (uint32_t)(2.99f * layer);
    }
    kkh_cards_end(grower, &set);
    return true;
}

/* A bun's stands straight out. Any other arches over and falls clear of the neck and the back. */
static uint32_t grow_axis(kkh_grower *grower, const tying *it, kkh_vec3 tie)
{
    const bool is_bun = grower->style->build == KKH_BUILD_BUN;
    const kkh_chart_point chart = kkh_chart_of(tie);
    const kkh_skin_point skin = kkh_scalp_at(grower->scalp, chart);
    const uint32_t guide = grower->groom->guide_count++;
    kkh_guide_point *points = kkh_groom_guide(grower->groom, guide);
    const kkh_vec3 up =
        kkh_v3_unit_or(kkh_v3_reject(kkh_v3(0.0f, 1.0f, 0.0f), skin.normal), kkh_v3(0.0f, 0.0f, 1.0f));
    const float arch =
        is_bun ? 0.0f : kkh_lerp(low_arch, high_arch, kkh_smoothstep(-0.4f, 0.2f, tie.y)); /* in turns */
    const float step = is_bun ? bun_depth * it->girth / (POINTS - 1) : held_step * grower->scalp->scale;
    kkh_vec3 position = skin.position;
    for (uint32_t i = 0; i < (is_bun ? POINTS : HELD_POINTS); i++) {
        const float sine = kkh_turn_sin(arch * (float)i), cosine = kkh_turn_cos(arch * (float)i);
        const kkh_vec3 normal = kkh_v3_unit(kkh_v3_add_scaled(kkh_v3_scale(up, cosine), skin.normal, sine));
        points[i] =
            (kkh_guide_point){position, normal, chart, is_bun || i < 2 ? 0.0f : step * (float)(i - 1), 0.0f};
        position =
            kkh_v3_add_scaled(kkh_v3_add_scaled(position, skin.normal, step * cosine), up, -step * sine);
    }
    const kkh_strand strand = {.root = tie, .length = grower->length, .clearance = 0.8f * it->girth};
    if (!is_bun)
        KKH_PICK_WIDE(kkh_comber, grower->kernel)->comb(grower, &strand, 1, HELD_POINTS, points);
    return guide;
}

static kkh_tube_ring ring_at(const kkh_groom *groom, uint32_t axis, float along, float radius, float shade)
{
    const kkh_hair_binding binding = kkh_groom_binding(groom, axis, along, shade);
    return (kkh_tube_ring){kkh_groom_frame(groom, binding, axis), radius, kkh_tube_solid_v(2.0f * along),
                           binding};
}

static void add_band(kkh_groom *groom, const tying *it, uint32_t axis, float from, float to, float radius)
{
    for (uint32_t i = 0; i < BAND_RINGS; i++) {
        const bool rim = i == 0 || i == BAND_RINGS - 1;
        const kkh_tube_ring ring =
            ring_at(groom, axis, i < BAND_RINGS / 2 ? from : to, rim ? 0.5f * radius : radius, band_shade);
        kkh_tube_add_ring(groom, &ring, it->sides);
    }
    kkh_groom_sheet(groom, BAND_RINGS, it->sides + 1);
}

/* A tail is pinched at its band, swells, and draws in to its end. Both are fractions of its girth. */
static float tail_girth(float along)
{
    return kkh_lerp(0.8f * band_girth, 1.0f, kkh_smoothstep(band_to, 0.42f, along)) *
           kkh_lerp(1.0f, 0.5f, kkh_smoothstep(0.5f, 1.1f, along));
}

/* A bun is a ring of hair rolled outward, with a dimple in its middle. */
static float bun_girth(float along)
{
    return 0.12f + 0.88f * kkh_turn_sin(kkh_lerp(bun_base, 0.5f, along));
}

static float bun_height(float along)
{
    return kkh_turn_sin(0.3f * along);
}

static void lay_end_card(kkh_grower *grower, const tying *it, kkh_card_set *set, uint32_t axis,
                         const kkh_guide_frame *frames)
{
    const kkh_style *style = grower->style;
    const bool is_bun = style->build == KKH_BUILD_BUN;
    const uint32_t index = set->count;
    const float layer = ((float)index + 0.5f) / (float)set->plan.count;
    const float cut = is_bun ? 1.0f : 1.0f - kkh_random_between(&grower->random, 0.0f, ragged_tail) * layer;
    const float stray = kkh_random_between(&grower->random, -1.0f, 1.0f) * style->tousle;
    const float depth = is_bun ? kkh_lerp(0.88f, 1.05f, layer) : kkh_lerp(0.3f, 1.05f, sqrtf(layer));
    const float winding = is_bun ? bun_winding + 0.5f * stray_winding * stray : stray_winding * stray;
    const kkh_guide_point *middle = kkh_groom_guide(grower->groom, axis);
    kkh_guide_point *points = kkh_groom_guide(grower->groom, set->first_guide + index);
    for (uint32_t i = 0; i < POINTS; i++) {
        const float even = (float)i / (POINTS - 1);
        const float along = is_bun ? bun_height(even) : even * kkh_lerp(1.0f, cut, even);
        const float place = kkh_clamp(along, 0.0f, 0.9999f) * (POINTS - 1);
        const uint32_t before = (uint32_t)place;
        const float t = place - (float)before;
        const kkh_guide_frame *frame = &frames[before];
        const float turn = kkh_golden_step(index) + winding * even;
        const kkh_vec3 spoke = kkh_v3_add_scaled(kkh_v3_scale(frame->normal, kkh_turn_cos(turn)), frame->side,
                                                 kkh_turn_sin(turn));
        const float girth = is_bun ? bun_girth(even) : tail_girth(along) * (1.0f + stray * along);
        /* No root stands so far from the tie that it would leave the scalp. */
        const float radius = it->girth * girth * depth * (i == 0 ? root_girth : 1.0f);
        points[i] = (kkh_guide_point){
            kkh_v3_add_scaled(kkh_v3_lerp(middle[before].position, middle[before + 1].position, t), spoke,
                              radius),
            kkh_v3_unit(
                kkh_v3_add_scaled(spoke, frame->tangent, is_bun ? 3.0f * even * even * even - 0.3f : 0.0f)),
            middle->anchor, kkh_lerp(middle[before].loose, middle[before + 1].loose, t),
            kkh_lerp(middle[before].chest, middle[before + 1].chest, t)};
    }
    kkh_card *card = kkh_cards_add(grower, set, grower->length * cut);
    card->shade =
        kkh_random_between(&grower->random, darkest_card, 1.0f) * kkh_lerp(inmost_tail_shade, 1.0f, layer);
    card->phase = 0.1f * stray;
    card->twist = is_bun ? 0.0f : 0.3f * stray;
    card->column =
        grower->detail < KKH_FINE_DETAIL ? 0 : (uint32_t)(layer * layer * (KKH_CARD_COLUMNS - 0.01f));
}

static bool add_end_cards(kkh_grower *grower, const tying *it, uint32_t axis)
{
    kkh_guide_frame frames[POINTS];
    for (uint32_t i = 0; i < POINTS; i++) {
        frames[i] = ring_at(grower->groom, axis, (float)i / (POINTS - 1), 0.0f, 1.0f).frame;
        frames[i].normal = kkh_v3_cross(frames[i].tangent, frames[i].side);
    }
    kkh_card_set set;
    if (!kkh_cards_begin(grower, &it->end, &set))
        return false;
    while (set.count < it->end.count)
        lay_end_card(grower, it, &set, axis, frames);
    kkh_cards_end(grower, &set);
    return true;
}

static void add_bun_core(kkh_groom *groom, const tying *it, uint32_t axis)
{
    for (uint32_t i = 0; i < CORE_RINGS; i++) {
        const float even = (float)i / (CORE_RINGS - 1);
        const float radius = i + 1 < CORE_RINGS ? 0.85f * it->girth * bun_girth(even) : 0.01f * it->girth;
        const kkh_tube_ring ring = ring_at(groom, axis, 0.93f * bun_height(even), radius, 0.7f);
        kkh_tube_add_ring(groom, &ring, it->sides);
    }
    kkh_groom_sheet(groom, CORE_RINGS, it->sides + 1);
}

/* Each strand of a plait runs a figure of eight round the axis. From afar one tube stands for all three. */
static void add_plait_strand(const kkh_grower *grower, const tying *it, uint32_t axis, uint32_t strand)
{
    kkh_groom *groom = grower->groom;
    const float held = (float)(HELD_POINTS - 1) / (POINTS - 1);
    const float turns = kkh_min(grower->length / (plait_pitch * it->girth), (float)it->plait_rings / 5.0f);
    const float woven = it->plait_strands > 1 ? 1.0f : 0.0f;
    for (uint32_t i = 0; i < it->plait_rings; i++) {
        /* The held points are close together, and get few of the rings. */
        const float even = (float)i / (float)(it->plait_rings - 1);
        const float along =
            even < 0.12f ? even * held / 0.12f : kkh_lerp(held, plait_end, (even - 0.12f) / 0.88f);
        const float girth = it->girth * kkh_lerp(1.0f, grower->style->taper, even) *
                            kkh_lerp(1.0f, 0.55f, kkh_smoothstep(0.93f, 1.0f, even));
        const float turn = even * turns + (float)strand / PLAIT_STRANDS;
        const float over = kkh_turn_sin(2.0f * turn);
        kkh_tube_ring ring =
            ring_at(groom, axis, along, girth * kkh_lerp(0.8f, 0.52f, woven), 0.85f + 0.15f * woven * over);
        const kkh_vec3 face = kkh_v3_cross(ring.frame.tangent, ring.frame.side);
        ring.frame.position = kkh_v3_add_scaled(ring.frame.position, ring.frame.side,
                                                0.62f * woven * girth * kkh_turn_sin(turn));
        ring.frame.position = kkh_v3_add_scaled(ring.frame.position, face, 0.3f * woven * girth * over);
        ring.frame.tangent = kkh_v3_unit(
            kkh_v3_add_scaled(ring.frame.tangent, ring.frame.side, 0.6f * woven * kkh_turn_cos(turn)));
        ring.frame.side = kkh_v3_cross(face, ring.frame.tangent);
        kkh_tube_add_ring(groom, &ring, it->sides);
    }
    kkh_groom_sheet(groom, it->plait_rings, it->sides + 1);
}

static void add_plait(const kkh_grower *grower, const tying *it, uint32_t axis)
{
    kkh_groom *groom = grower->groom;
    const float girth = it->girth * grower->style->taper;
    for (uint32_t strand = 0; strand < it->plait_strands; strand++)
        add_plait_strand(grower, it, axis, strand);
    add_band(groom, it, axis, plait_end - 0.012f, plait_end + 0.006f, 0.68f * girth);
    for (uint32_t i = 0; i < BRUSH_RINGS; i++) {
        const float t = (float)i / (BRUSH_RINGS - 1);
        kkh_tube_ring ring =
            ring_at(groom, axis, kkh_lerp(plait_end, 1.0f, t), girth * (0.5f + 1.6f * t * (1.0f - t)), 1.0f);
        ring.v = kkh_lerp(0.4f, 0.99f, t);
        kkh_tube_add_ring(groom, &ring, it->sides);
    }
    kkh_groom_sheet(groom, BRUSH_RINGS, it->sides + 1);
}

static bool add_end(kkh_grower *grower, const tying *it, kkh_vec3 tie)
{
    const kkh_hair_build build = grower->style->build;
    if (!kkh_head_has_skin(grower->head, kkh_chart_of(tie)))
        return true;
    const uint32_t axis = grow_axis(grower, it, tie);
    if (it->sides > 0 && build == KKH_BUILD_PLAITS)
        add_plait(grower, it, axis);
    else if (it->sides > 0 && build == KKH_BUILD_BUN)
        add_bun_core(grower->groom, it, axis);
    else if (it->sides > 0)
        add_band(grower->groom, it, axis, band_from, band_to, 1.25f * band_girth * it->girth);
    return add_end_cards(grower, it, axis);
}

bool kkh_grow_tied(kkh_grower *grower)
{
    const tying it = plan_tying(grower);
    const uint32_t rings = it.tie_count * tube_rings(grower->style, &it);
    const uint32_t vertices = kkh_cards_vertex_room(&it.scalp) + kkh_cards_vertex_room(&it.bangs) +
                              it.tie_count * kkh_cards_vertex_room(&it.end) + rings * (it.sides + 1);
    const uint32_t triangles = kkh_cards_triangles(&it.scalp) + kkh_cards_triangles(&it.bangs) +
                               it.tie_count * kkh_cards_triangles(&it.end) + 2 * rings * it.sides;
    if (triangles > grower->triangles)
        return true;
    /* Cards lie all round a tail, so its near side closes it unless they are few. */
    grower->groom->double_sided = grower->detail < KKH_FINE_DETAIL;
    bool grown = kkh_groom_reserve_guides(
                     grower, it.scalp.count + it.bangs.count + it.tie_count * (it.end.count + 1), POINTS) &&
                 kkh_groom_reserve_mesh(grower, vertices, triangles) && gather(grower, &it) &&
                 kkh_grow_bangs(grower, &it.bangs);
    for (uint32_t i = 0; grown && i < it.tie_count; i++)
        grown = add_end(grower, &it, grower->style->ties[i]);
    return grown;
}
