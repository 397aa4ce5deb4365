/* Loose hair, as layers of textured ribbons that gather in clumps. */
#include "hair/comb.h"
#include "hair/textures.h"

enum {
    CARDS_PER_CLUMP = 5,
    MOST_RINGS = 64
};

typedef struct card {
    kkh_strand strand;
    uint32_t clump; /* the card that leads it */
    uint32_t column;
    float width;
    float shade;
    float phase;
    float tightness; /* of a ringlet; its sign is the way that it winds */
    float twist;     /* in turns, about its own length */
} card;

typedef struct card_plan {
    uint32_t count;
    uint32_t segments; /* of each card, which its guide may have fewer of */
    float width;
    float sag;   /* how far a coarse card's flat segments cut into the curve that they follow */
    float turns; /* in each metre of a card; fewer than the style's if the segments could not follow those */
    bool wound;  /* into ringlets */
    bool lining;
    bool backed; /* each triangle has a twin that faces the other way */
    bool waved;  /* the pattern is in the mesh, and not in the picture */
} card_plan;

static uint32_t triangles_of(const card_plan *plan)
{
    return plan->count * plan->segments * (plan->backed ? 4 : 2);
}

static float sag_of(const kkh_grower *grower, uint32_t segments)
{
    const float step = kkh_min(0.75f * grower->length / (float)segments, grower->scalp->radius);
    return step * step / (8.0f * grower->scalp->radius);
}

static bool is_wound(const kkh_style *style)
{
    return style->pattern == KKH_HAIR_COIL && !style->painted_curls;
}

/* Ringlets are costly and full of gaps, so those that hang get a dark lining of plain cards. */
static card_plan plan_lining(const kkh_grower *grower)
{
    card_plan plan = {.lining = true, .segments = grower->detail > 0.3f ? 10 : 5};
    if (is_wound(grower->style) && !kkh_style_is_close_cut(grower->style))
        plan.count = (uint32_t)kkh_min(0.06f * (float)grower->triangles / (float)plan.segments, 120.0f);
    plan.width = grower->scalp->scale * kkh_min(0.3f / sqrtf((float)plan.count + 1.0f), 0.07f);
    plan.sag = sag_of(grower, plan.segments);
    return plan;
}

static card_plan plan_cards(const kkh_grower *grower, uint32_t triangles)
{
    const kkh_style *style = grower->style;
    card_plan plan = {.waved = style->pattern != KKH_HAIR_STRAIGHT && !style->painted_curls,
                      .wound = is_wound(style)};
    /* A double-sided material would turn the normals of standing hair into the head. */
    plan.backed = style->lift > 0.55f && style->length < 0.16f && !plan.wound;
    const float per_segment = plan.backed ? 4.0f : 2.0f;
    const float for_waves = plan.waved ? 9.0f * style->turns * style->length * grower->stretch : 0.0f;
    const float affordable = (float)grower->triangles / grower->detail / (per_segment * style->count);
    const float full = kkh_min(kkh_max(floorf(style->segments), for_waves), 1.5f * affordable);
    const float thinning = sqrtf(sqrtf(grower->detail));
    plan.segments = (uint32_t)kkh_clamp(floorf(full) * thinning + 0.5f, 2.0f, MOST_RINGS - 1);
    plan.count = (uint32_t)kkh_min(
        (float)triangles / (per_segment * (float)plan.segments),
        style->count * kkh_min(grower->detail * kkh_max(floorf(full), 2.0f) / (float)plan.segments, 3.0f));
    const float fewer = style->count / kkh_max((float)plan.count, 1.0f);
    const float widest = kkh_max(style->width, 0.07f);
    plan.width = kkh_min(style->width * kkh_clamp(sqrtf(fewer), 0.7f, 3.0f), widest) * grower->scalp->scale;
    plan.sag = sag_of(grower, plan.segments);
    const float per_turn = grower->detail > 0.7f ? 7.0f : 5.0f;
    plan.turns =
        kkh_min(style->turns / grower->scalp->scale, (float)plan.segments / (per_turn * grower->length));
    return plan;
}

/* Two rows of roots make the parting, and a scatter covers the rest. */
static kkh_vec3 place_root(kkh_grower *grower, const card_plan *plan, uint32_t index, uint32_t *cursor)
{
    const kkh_style *style = grower->style;
    const uint32_t parted = style->parting > 0.5f && !plan->lining ? plan->count / 14 * 2 : 0;
    const float inset = 0.05f + 0.2f * plan->width / grower->scalp->radius;
    if (index < plan->count - parted)
        return kkh_hairline_scatter(&grower->head->hairline, kkh_min(inset, 0.3f), cursor);
    const uint32_t at = index - (plan->count - parted);
    const float share = ((float)at + 0.5f) / (float)parted;
    kkh_vec3 root = kkh_parting_at(style, kkh_lerp(0.6f * inset - 0.02f, 1.08f, share));
    root.x += at % 2 ? 0.008f : -0.008f;
    return kkh_v3_unit(root);
}

static uint32_t nearest_leader(const kkh_style *style, const card *cards, uint32_t leaders, uint32_t index)
{
    const kkh_vec3 root = cards[index].strand.root;
    uint32_t nearest = index;
    float best = 0.93f;
    for (uint32_t i = 0; i < leaders; i++) {
        const float closeness = kkh_v3_dot(root, cards[i].strand.root);
        if (closeness > best) {
            best = closeness;
            nearest = i;
        }
    }
    /* No clump spans the parting. */
    const float agreement =
        kkh_v3_dot(kkh_comb_flow(style, root), kkh_comb_flow(style, cards[nearest].strand.root));
    return agreement > 0.7f ? nearest : index;
}

static void choose_card(kkh_grower *grower, const card_plan *plan, card *cards, uint32_t index)
{
    const kkh_style *style = grower->style;
    kkh_random *random = &grower->random;
    card *it = &cards[index];
    const kkh_vec3 root = it->strand.root;
    if (it->clump == index) {
        it->shade = kkh_random_between(random, 0.84f, 1.0f);
        it->phase = kkh_random_between(random, 0.0f, 0.15f + 1.2f * style->tousle);
        it->strand.stray = style->tousle * kkh_random_between(random, -0.6f, 0.6f);
    } else {
        it->shade = cards[it->clump].shade * kkh_random_between(random, 0.9f, 1.05f);
        it->phase =
            cards[it->clump].phase + kkh_random_between(random, -1.0f, 1.0f) * (plan->waved ? 0.04f : 0.5f);
        it->strand.stray =
            cards[it->clump].strand.stray + style->tousle * kkh_random_between(random, -0.2f, 0.2f);
    }
    const float depth = kkh_hairline_depth(&grower->head->hairline, kkh_chart_of(root));
    const float edge = kkh_smoothstep(0.0f, 0.3f, depth);
    const bool close_cut = kkh_style_is_close_cut(style);
    it->strand.length =
        kkh_comb_length(grower, root) * kkh_random_between(random, 0.92f - 0.2f * style->tousle, 1.04f);
    if (close_cut)
        it->strand.length *= kkh_lerp(root.y > 0.3f ? 0.8f : 0.45f, 1.0f, edge);
    const float outermost = kkh_random_between(random, 0.0f, 1.0f);
    it->strand.layer = kkh_comb_layer(style, root) * kkh_lerp(0.55f, 1.1f, outermost);
    /* Clipped sides lie flat, where layers would show as shingles. */
    it->strand.flatness =
        close_cut ? (1.0f - kkh_min(style->sides, 1.0f)) * kkh_smoothstep(0.75f, 0.25f, root.y) : 0.0f;
    it->strand.layer *= 1.0f - it->strand.flatness;
    it->strand.clearance = 0.0035f * grower->scalp->scale + plan->sag +
                           (plan->waved ? 0.5f * style->radius * grower->scalp->scale : 0.0f);
    /* The fullest cards lie inside, and wisps on top. */
    it->column = grower->detail < 0.3f || style->clump > 0.8f
                     ? index % 2
                     : (uint32_t)(outermost * outermost * (KKH_CARD_COLUMNS - 0.01f));
    it->shade *= kkh_lerp(close_cut ? 0.9f : 0.8f, 1.0f, outermost);
    it->width = plan->width * kkh_random_between(random, 0.8f, 1.2f) *
                (close_cut ? kkh_lerp(0.6f, 1.0f, edge) : 1.0f);
    it->twist = kkh_random_between(random, -1.0f, 1.0f) * (0.04f + 0.16f * style->tousle);
    if (plan->wound) {
        it->phase = kkh_random_between(random, 0.0f, 1.0f);
        it->tightness = kkh_random_between(random, 0.8f, 1.15f) * (it->twist < 0.0f ? -1.0f : 1.0f);
        it->twist = 0.0f;
        it->column = 1 + index % 2;
    } else if (plan->lining) {
        it->strand.length *= 0.85f;
        it->strand.layer *= 0.25f;
        it->strand.clearance -= 0.5f * plan->sag;
        it->shade *= 0.8f;
        it->column = 0;
    }
}

/* Draws a guide towards its leader's, more and more on the way to the tip. */
static void join_clump(const kkh_grower *grower, const card *cards, uint32_t index)
{
    const kkh_groom *groom = grower->groom;
    kkh_guide_point *points = kkh_groom_guide(groom, index);
    const kkh_guide_point *leader = kkh_groom_guide(groom, cards[index].clump);
    const uint32_t last = groom->points_per_guide - 1;
    /* Neighbours may fall on opposite sides of a shoulder. */
    if (fabsf(points[last].position.z - leader[last].position.z) > 0.5f * grower->scalp->radius)
        return;
    for (uint32_t i = 1; i <= last; i++) {
        kkh_vec3 pull = kkh_v3_sub(leader[i].position, points[i].position);
        if (grower->style->lift < 0.8f) {
            /* Hair that lies down keeps its layer and its length. */
            const kkh_vec3 along = kkh_v3_sub(points[i].position, points[i - 1].position);
            const kkh_vec3 side = kkh_v3_unit(kkh_v3_cross(points[i].normal, along));
            pull = kkh_v3_scale(side, kkh_v3_dot(pull, side));
        }
        points[i].position =
            kkh_v3_add_scaled(points[i].position, pull, grower->style->clump * (float)i / (float)last);
        kkh_comb_clear(grower, cards[index].strand.clearance, &points[i]);
    }
}

/* Swings a ring of a card from side to side. Cards with pictures of ringlets only wander. */
static void wave(const kkh_grower *grower, const card_plan *plan, const card *it, float distance,
                 kkh_guide_frame *frame)
{
    const float scale = grower->scalp->scale;
    const float rate = plan->waved ? plan->turns : (float)plan->segments / 4.5f / it->strand.length;
    /* Waves keep step by height, as they do in real hair, so that neighbours form bands. */
    const float fallen = 0.8f * (grower->scalp->centre.y - frame->position.y) + 0.2f * distance;
    const float turns = it->phase + rate * (plan->waved ? fallen : distance);
    const float radius = (plan->waved ? grower->style->radius : 0.006f) * scale *
                         kkh_smoothstep(0.015f * scale, 0.14f * scale, distance);
    const float swing = radius * kkh_turn_sin(turns);
    frame->position =
        kkh_v3_add_scaled(frame->position, frame->side, it->strand.root.x < 0.0f ? -swing : swing);
    frame->position = kkh_v3_add_scaled(frame->position, frame->normal, 0.45f * swing);
    frame->normal =
        kkh_v3_add_scaled(frame->normal, frame->tangent, -KKH_PI * rate * radius * kkh_turn_cos(turns));
}

/* Winds a card round its guide, face outward, as a ringlet. It lies flat for its first stretch. Returns how
 * much light reaches the ring. */
static float wind(const kkh_grower *grower, const card_plan *plan, const card *it, float distance,
                  kkh_guide_frame *frame)
{
    const float onset = kkh_min(0.8f / plan->turns, 0.25f * it->strand.length);
    const float curled = kkh_max(distance - 0.8f * onset * it->phase, 0.0f);
    const float share = kkh_min(curled / onset, 1.0f);
    const float rate = plan->turns * it->tightness;
    const float turns = rate * (curled - onset * share * (1.0f - 0.5f * share));
    const float radius =
        grower->style->radius * grower->scalp->scale * share * (1.0f - 0.25f * distance / it->strand.length);
    const float cosine = kkh_turn_cos(turns);
    const kkh_vec3 face = kkh_v3_cross(frame->tangent, frame->side);
    const kkh_vec3 spoke = kkh_v3_add_scaled(kkh_v3_scale(face, cosine), frame->side, kkh_turn_sin(turns));
    const kkh_vec3 heading = kkh_v3_add_scaled(frame->tangent, kkh_v3_cross(frame->tangent, spoke),
                                               -2.0f * KKH_PI * rate * share * radius);
    frame->position =
        kkh_v3_add_scaled(kkh_v3_add_scaled(frame->position, spoke, radius), face, 0.4f * radius);
    frame->tangent = kkh_v3_unit(heading);
    frame->side = kkh_v3_cross(spoke, frame->tangent);
    frame->normal = kkh_v3_unit(kkh_v3_add_scaled(spoke, frame->normal, 0.7f * cosine));
    return 0.85f + 0.15f * cosine;
}

static void add_card(const kkh_grower *grower, const card_plan *plan, const card *it, uint32_t guide)
{
    const kkh_style *style = grower->style;
    kkh_groom *groom = grower->groom;
    const float left = (float)(it->column + guide % 2) / KKH_CARD_COLUMNS;
    const float right = (float)(it->column + 1 - guide % 2) / KKH_CARD_COLUMNS;
    const uint32_t first_index = groom->index_count;
    kkh_vec3 previous = kkh_groom_guide(groom, guide)->position;
    float distance = 0.0f;
    for (uint32_t ring = 0; ring <= plan->segments; ring++) {
        const float along = (float)ring / (float)plan->segments;
        kkh_hair_tag tag = kkh_groom_tag(groom, guide, along, 1.0f);
        kkh_guide_frame frame = kkh_groom_frame(groom, tag, guide);
        distance += kkh_v3_distance(frame.position, previous);
        previous = frame.position;
        const float free =
            kkh_smoothstep(0.0f, kkh_min(0.09f * grower->scalp->scale, it->strand.length), distance);
        /* Low layers are in the shadow of those above once they leave the root. */
        const float buried = kkh_lerp(0.85f,
                                      kkh_lerp(kkh_style_is_close_cut(style) ? 0.8f : 0.55f, 1.0f,
                                               kkh_min(it->strand.layer * 1.3f, 1.0f)),
                                      free);
        tag.shade = kkh_unit_byte(it->shade * kkh_lerp(buried, 1.0f, along * along * 0.7f));
        if (plan->wound)
            tag.shade = (uint8_t)((float)tag.shade * wind(grower, plan, it, distance, &frame));
        else if (style->pattern != KKH_HAIR_STRAIGHT)
            wave(grower, plan, it, distance, &frame);
        const float twist = it->twist * free;
        const kkh_vec3 face = kkh_v3_cross(frame.tangent, frame.side);
        const kkh_vec3 across =
            kkh_v3_add_scaled(kkh_v3_scale(frame.side, kkh_turn_cos(twist)), face, kkh_turn_sin(twist));
        const float half = 0.5f * it->width * kkh_lerp(1.0f, style->taper, along) *
                           (plan->wound ? 1.6f - 0.6f * free : 1.0f);
        /* The normals fan out as the head's do, and a little more, to round each lock. */
        const float fan = half / grower->scalp->radius + (plan->wound ? 0.4f : 0.1f) * free;
        for (uint32_t edge = 0; edge < 2; edge++) {
            const float sign = edge ? 1.0f : -1.0f;
            const kkh_skin_point point = {
                kkh_v3_add_scaled(frame.position, across, sign * half),
                kkh_v3_unit(kkh_v3_add_scaled(frame.normal, frame.side, sign * fan))};
            kkh_groom_vertex(groom, point, edge ? right : left, distance, tag);
        }
    }
    for (size_t i = groom->vertex_count - 2 * (plan->segments + 1); i < groom->vertex_count; i++)
        groom->uvs[2 * i + 1] = 0.002f + 0.996f * groom->uvs[2 * i + 1] / kkh_max(distance, 1e-9f);
    kkh_groom_sheet(groom, plan->segments + 1, 2);
    const uint32_t end = groom->index_count;
    for (uint32_t i = first_index; plan->backed && i < end; i += 3)
        kkh_groom_triangle(groom, groom->indices[i], groom->indices[i + 2], groom->indices[i + 1]);
}

static void add_cards(kkh_grower *grower, const card_plan *plan, card *cards, uint32_t *cursor)
{
    kkh_groom *groom = grower->groom;
    const uint32_t first = groom->guide_count;
    const uint32_t leaders = plan->count / CARDS_PER_CLUMP;
    for (uint32_t i = 0; i < plan->count; i++) {
        const uint32_t guide = groom->guide_count;
        card *it = &cards[guide];
        it->strand.root = place_root(grower, plan, i, cursor);
        if (!kkh_head_has_skin(grower->head, kkh_chart_of(it->strand.root)) ||
            it->strand.root.y < kkh_fade_line(grower->style))
            continue;
        it->clump = guide - first < leaders
                        ? guide
                        : first + nearest_leader(grower->style, cards + first, leaders, guide - first);
        choose_card(grower, plan, cards, guide);
        kkh_comb_strand(grower, &it->strand, kkh_groom_guide(groom, guide));
        if (it->clump != guide)
            join_clump(grower, cards, guide);
        add_card(grower, plan, it, groom->guide_count++);
    }
}

bool kkh_grow_cards(kkh_grower *grower)
{
    const card_plan lining = plan_lining(grower);
    const card_plan plan = plan_cards(grower, grower->triangles - triangles_of(&lining));
    const uint32_t count = plan.count + lining.count;
    const uint32_t rings = plan.count * (plan.segments + 1) + lining.count * (lining.segments + 1);
    card *cards = KKH_NEW(grower->scratch, card, count);
    if (!cards || !kkh_groom_reserve_guides(grower, count, (uint32_t)grower->style->segments + 1) ||
        !kkh_groom_reserve_mesh(grower, 2 * rings, triangles_of(&plan) + triangles_of(&lining)))
        return false;
    grower->groom->double_sided = !plan.backed;
    uint32_t cursor = 0;
    add_cards(grower, &plan, cards, &cursor);
    add_cards(grower, &lining, cards, &cursor);
    return true;
}
