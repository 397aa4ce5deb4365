/* Braids, twists and locs as tubes: hanging free, plaited along the scalp in rows, or wound into knots. */
#include "hair/grow/comb.h"
#include "hair/style/pattern.h"

enum {
    ROW_POINTS = 25,
    ROW_TAIL_POINTS = 6,
    ROW_SEARCH_STEPS = 96,
    GUIDES_PER_KNOT = 16,
    KNOT_GUIDE_POINTS = 9,
    MOST_SIDES = 6
};

typedef struct tube {
    uint32_t sides;
    uint32_t segments;
    float radius;
    float shade;
    float phase;    /* where in the texture it starts */
    float roll;     /* in turns about its own length */
    float crowding; /* of the rings towards the root, where a rope bends most */
    float abreast;  /* the ropes that a flat tube, of one side, stands for */
    float relief;   /* how deep the strands are cut into the mesh, as a fraction of the radius */
} tube;

/* Strands that cross in each metre, as seen down one side. */
static float lobes_per_metre(const kkh_grower *grower)
{
    const kkh_style *style = grower->style;
    return style->turns * (style->pattern == KKH_HAIR_BRAID ? 3.0f : 2.0f) / grower->scalp->scale;
}

/* What all the rings of one tube share. The last side closes the ring. */
typedef struct cross_section {
    float u[MOST_SIDES + 1], outward[MOST_SIDES + 1], sideways[MOST_SIDES + 1];
    uint32_t light[MOST_SIDES + 1]; /* out of 256; the side towards the head is darker */
    float v_per_metre;
} cross_section;

static cross_section section_of(const kkh_grower *grower, const tube *it)
{
    KKH_ASSERT(it->sides <= MOST_SIDES);
    cross_section section = {.v_per_metre = lobes_per_metre(grower) / KKH_ROPE_LOBES};
    for (uint32_t i = 0; i <= it->sides; i++) {
        section.u[i] = (float)i / (float)it->sides;
        section.outward[i] = kkh_turn_sin(section.u[i] + it->roll);
        section.sideways[i] = -kkh_turn_cos(section.u[i] + it->roll);
        section.light[i] = (uint32_t)(256.0f * (0.8f + 0.2f * section.outward[i]));
    }
    return section;
}

static void add_ring(const kkh_grower *grower, const tube *it, const cross_section *section,
                     const kkh_guide_frame *frame, float radius, float distance, kkh_hair_binding binding)
{
    kkh_groom *groom = grower->groom;
    const kkh_vec3 face = kkh_v3_cross(frame->tangent, frame->side);
    const kkh_vec3 lean = kkh_v3_scale(frame->normal, 0.35f);
    const float v = it->phase + distance * section->v_per_metre;
    const uint32_t shade = binding.shade, sheen = binding.sheen;
    const uint32_t first = groom->mesh.vertex_count;
    for (uint32_t i = 0; i < it->sides; i++) {
        const kkh_vec3 spoke =
            kkh_v3_add_scaled(kkh_v3_scale(face, section->outward[i]), frame->side, section->sideways[i]);
        const float cut =
            it->relief > 0.0f
                ? it->relief * (kkh_rope_at(grower->style->pattern, section->u[i], v).height - 0.7f)
                : 0.0f;
        binding.shade = (uint8_t)(shade * section->light[i] >> 8);
        binding.sheen = (uint8_t)(sheen * section->light[i] >> 8);
        kkh_groom_vertex(groom,
                         (kkh_skin_point){kkh_v3_add_scaled(frame->position, spoke, radius * (1.0f + cut)),
                                          kkh_v3_unit(kkh_v3_add(spoke, lean))},
                         section->u[i], v, binding);
    }
    kkh_groom_vertex(groom, (kkh_skin_point){groom->mesh.positions[first], groom->mesh.normals[first]}, 1.0f,
                     v, groom->bindings[first]);
}

/* Stands for ropes that lie side by side, with a copy of the texture's face for each. */
static void add_ribbon_ring(const kkh_grower *grower, const tube *it, const cross_section *section,
                            const kkh_guide_frame *frame, float radius, float distance,
                            kkh_hair_binding binding)
{
    const float v = it->phase + distance * section->v_per_metre;
    for (uint32_t edge = 0; edge < 2; edge++) {
        const float sign = edge ? 1.0f : -1.0f;
        const kkh_skin_point point = {
            kkh_v3_add_scaled(frame->position, frame->side, sign * radius * it->abreast),
            kkh_v3_unit(kkh_v3_add_scaled(frame->normal, frame->side, 0.7f * sign))};
        kkh_groom_vertex(grower->groom, point, edge ? 0.5f * it->abreast : 0.0f, v, binding);
    }
}

/* A tube along a whole guide. `girths` scales its radius at each guide point. */
static void add_tube(const kkh_grower *grower, const tube *it, uint32_t guide, const float *girths)
{
    kkh_groom *groom = grower->groom;
    const kkh_guide_point *points = kkh_groom_guide(groom, guide);
    /* The last ring but one stands close to the last, which closes the end. */
    const float end = 1.0f - kkh_min(1.5f * it->radius / kkh_max(kkh_groom_guide_length(groom, guide), 1e-6f),
                                     1.0f / (float)it->segments);
    const cross_section section = section_of(grower, it);
    kkh_vec3 previous = points->position;
    float distance = 0.0f;
    for (uint32_t ring = 0; ring <= it->segments; ring++) {
        const bool last = ring == it->segments;
        const float even = (float)ring / (float)(it->segments - 1);
        const float along = last ? 1.0f : end * even * kkh_lerp(1.0f, even, it->crowding);
        const kkh_hair_binding binding = kkh_groom_binding(groom, guide, along, it->shade);
        kkh_guide_frame frame = kkh_groom_frame(groom, binding, guide);
        const float *girth = girths + (binding.point - guide * groom->points_per_guide);
        const float radius = it->radius * kkh_lerp(girth[0], girth[1], binding.t);
        if (ring == 0) /* the open end is buried */
            frame.position = kkh_v3_add_scaled(frame.position, frame.normal, -0.6f * radius);
        distance += kkh_v3_distance(frame.position, previous);
        previous = frame.position;
        (it->sides > 1 ? add_ring : add_ribbon_ring)(grower, it, &section, &frame,
                                                     last ? 0.05f * radius : radius, distance, binding);
    }
    kkh_groom_sheet(groom, it->segments + 1, it->sides + 1);
}

static bool reserve_tubes(kkh_grower *grower, uint32_t count, const tube *it)
{
    return kkh_groom_reserve_mesh(grower, count * (it->segments + 1) * (it->sides + 1),
                                  count * it->segments * it->sides * 2);
}

/* How much a rope's girth varies. */
static float lumpiness(const kkh_style *style)
{
    return style->pattern == KKH_HAIR_LOC ? 0.2f : 0.04f;
}

static kkh_strand choose_strand(kkh_grower *grower, const tube *it, kkh_vec3 root)
{
    const kkh_style *style = grower->style;
    kkh_random *random = &grower->random;
    const float step = kkh_min(0.75f * grower->length / (float)it->segments, grower->scalp->radius);
    kkh_strand strand = {.root = root,
                         .clearance = it->radius * (1.0f + 0.5f * lumpiness(style)) +
                                      step * step / (8.0f * grower->scalp->radius)};
    strand.length =
        kkh_comb_length(grower, root) * kkh_random_between(random, 0.9f - 0.2f * style->tousle, 1.05f);
    strand.layer = kkh_comb_layer(kkh_v3_sub(root, kkh_parting_nearest(style, root))) *
                   kkh_random_between(random, 0.6f, 1.15f);
    strand.stray = style->tousle * kkh_random_between(random, -0.6f, 0.6f);
    return strand;
}

/* Kinks a combed guide, and puts a tube on it. */
static void add_rope(kkh_grower *grower, tube it, const kkh_strand *strand, uint32_t guide)
{
    const kkh_style *style = grower->style;
    kkh_groom *groom = grower->groom;
    kkh_random *random = &grower->random;
    const float lumps = lumpiness(style);
    it.radius *= 1.0f + kkh_random_between(random, -lumps, lumps);
    it.phase = kkh_random_between(random, 0.0f, 1.0f);
    it.roll = kkh_random_between(random, -0.08f, 0.08f);
    it.shade =
        kkh_random_between(random, 0.8f, 1.0f) * kkh_lerp(0.7f, 1.0f, kkh_min(strand->layer * 1.4f, 1.0f));
    kkh_guide_point *points = kkh_groom_guide(groom, guide);
    float girths[KKH_MAX_GUIDE_POINTS] = {0};
    for (uint32_t i = 0; i < groom->points_per_guide; i++) {
        const float along = (float)i / (float)(groom->points_per_guide - 1);
        girths[i] =
            kkh_lerp(1.0f, style->taper, along * along) * (1.0f + kkh_random_between(random, -lumps, lumps));
        const float kink = i > 1 ? style->frizz * grower->scalp->scale * kkh_random_bell(random) : 0.0f;
        const kkh_vec3 side = kkh_v3_cross(points[i].normal, kkh_v3(0.0f, -1.0f, 0.0f));
        points[i].position = kkh_v3_add_scaled(points[i].position, side, kink);
    }
    add_tube(grower, &it, guide, girths);
}

bool kkh_grow_ropes(kkh_grower *grower)
{
    const kkh_style *style = grower->style;
    const bool flat = grower->detail < 0.3f;
    const float fewer = kkh_min(sqrtf(grower->detail) * (flat ? 1.6f : 1.2f), 1.0f);
    kkh_vec3 centres[KKH_MAX_SECTIONS];
    const uint32_t count = kkh_section_centres(style, &grower->head->hairline,
                                               (uint32_t)kkh_max(style->count * fewer, 1.0f), centres);
    tube it = {.sides = 1,
               .radius = style->radius * grower->scalp->scale * 1.2f,
               .crowding = 0.45f,
               .abreast = fewer < 0.5f ? 3.0f : 2.0f};
    if (!flat) {
        it.sides = grower->detail > 1.8f ? 6 : grower->detail > 0.7f ? 4 : 3;
        /* A polygon is thinner than its circle. */
        it.radius = style->radius * grower->scalp->scale * (it.sides == 3 ? 1.25f : 1.1f) / sqrtf(fewer);
    }
    grower->groom->double_sided = flat;
    if (count == 0 || grower->triangles < count * it.sides * 2 * 3)
        return true;
    it.segments = (uint32_t)kkh_min((float)grower->triangles / (float)(count * it.sides * 2), 96.0f);
    if (!kkh_groom_reserve_guides(grower, count, (uint32_t)style->segments + 1) ||
        !reserve_tubes(grower, count, &it))
        return false;
    kkh_groom *groom = grower->groom;
    kkh_strand strands[KKH_MAX_SECTIONS];
    for (uint32_t i = 0; i < count; i++)
        if (kkh_head_has_skin(grower->head, kkh_chart_of(centres[i])) && kkh_grows_at(style, centres[i]))
            strands[groom->guide_count++] = choose_strand(grower, &it, centres[i]);
    KKH_PICK_WIDE(kkh_comber, grower->kernel)->comb(grower, strands, groom->guide_count, 0, groom->points);
    for (uint32_t guide = 0; guide < groom->guide_count; guide++)
        add_rope(grower, it, &strands[guide], guide);
    return true;
}

static const float row_sinking =
    0.15f; /* of its radius, at its start, which would stand off a hollow temple */

/* Where a row enters the hair at the front, and leaves it at the back. */
static void find_row_ends(const kkh_hairline *hairline, float across, float *start, float *end)
{
    *start = 1.0f;
    *end = 0.0f;
    for (uint32_t i = 0; i <= ROW_SEARCH_STEPS; i++) {
        const float along = (float)i / ROW_SEARCH_STEPS;
        if (kkh_hairline_depth(hairline, kkh_chart_of(kkh_row_direction(across, along))) > 0.03f) {
            *start = kkh_min(*start, along);
            *end = along;
        }
    }
    *end -= 0.025f;
}

/* Lays the next guide along the scalp, all but its tail. False if the row has no room there. */
static bool lay_row(const kkh_grower *grower, float radius, float across, float girths[ROW_POINTS])
{
    kkh_groom *groom = grower->groom;
    kkh_guide_point *points = kkh_groom_guide(groom, groom->guide_count);
    const uint32_t on_scalp = ROW_POINTS - ROW_TAIL_POINTS;
    float start;
    float end;
    find_row_ends(&grower->head->hairline, across, &start, &end);
    if (start >= end || !kkh_head_has_skin(grower->head, kkh_chart_of(kkh_row_direction(across, start))))
        return false;
    for (uint32_t i = 0; i < on_scalp; i++) {
        const kkh_vec3 direction =
            kkh_row_direction(across, kkh_lerp(start, end, (float)i / (float)(on_scalp - 1)));
        const kkh_chart_point chart = kkh_chart_of(direction);
        const kkh_skin_point skin = kkh_scalp_at(grower->scalp, chart);
        /* A row thickens as it takes in hair, and where the rows spread. */
        girths[i] =
            kkh_clamp(0.35f + 0.45f * kkh_row_spacing(direction), 0.72f, 1.1f) * (i == 0 ? 0.6f : 1.0f);
        const float height =
            i == 0 ? -row_sinking * radius : 0.002f * grower->scalp->scale + 0.3f * radius * girths[i];
        points[i] = (kkh_guide_point){kkh_v3_add_scaled(skin.position, skin.normal, height), skin.normal,
                                      chart, 0.0f, 0.0f};
    }
    for (uint32_t i = on_scalp; i < ROW_POINTS; i++)
        girths[i] = 0.72f * kkh_lerp(1.0f, grower->style->taper, (float)(i + 1 - on_scalp) / ROW_TAIL_POINTS);
    return true;
}

/* Shares the budget among `count` tubes of a length, and cuts the strands in if the rings are close enough.
 */
static tube plan_fine_tubes(const kkh_grower *grower, uint32_t count, float length)
{
    tube it = {.sides = grower->detail > 0.4f    ? 6
                        : grower->detail > 0.15f ? 4
                                                 : 3,
               .radius = grower->style->radius * grower->scalp->scale,
               .shade = 1.0f};
    const float lobes = length * lobes_per_metre(grower);
    const float wanted =
        kkh_clamp(6.0f * lobes, 48.0f, 1024.0f) * kkh_min(6.0f * grower->detail / (float)it.sides, 1.5f);
    it.segments =
        (uint32_t)kkh_min((float)grower->triangles / (float)(count * it.sides * 2), kkh_max(wanted, 8.0f));
    it.relief = (float)it.segments > 2.2f * lobes ? 0.4f : 0.0f;
    return it;
}

bool kkh_grow_rows(kkh_grower *grower)
{
    const uint32_t count = kkh_row_count(grower->style);
    tube it = plan_fine_tubes(grower, count, 3.4f * grower->scalp->radius + grower->length);
    if (it.segments < 6)
        return true;
    if (!kkh_groom_reserve_guides(grower, count, ROW_POINTS) || !reserve_tubes(grower, count, &it))
        return false;
    kkh_groom *groom = grower->groom;
    kkh_strand tails[KKH_MAX_ROWS];
    float girths[KKH_MAX_ROWS][ROW_POINTS];
    for (uint32_t i = 0; i < count; i++) {
        if (!lay_row(grower, it.radius, (2.0f * (float)i + 1.0f) / (float)count - 1.0f,
                     girths[groom->guide_count]))
            continue;
        kkh_strand *tail = &tails[groom->guide_count++];
        *tail =
            (kkh_strand){.layer = kkh_random_between(&grower->random, 0.0f, 0.6f), .clearance = it.radius};
        tail->length = grower->length * kkh_random_between(&grower->random, 0.85f, 1.05f);
    }
    KKH_PICK_WIDE(kkh_comber, grower->kernel)
        ->comb(grower, tails, groom->guide_count, ROW_POINTS - ROW_TAIL_POINTS, groom->points);
    for (uint32_t guide = 0; guide < groom->guide_count; guide++) {
        it.phase = kkh_random_between(&grower->random, 0.0f, 1.0f);
        add_tube(grower, &it, guide, girths[guide]);
    }
    return true;
}

typedef struct knot {
    kkh_skin_point base;
    kkh_vec3 east, north;
    float radius; /* of the rope's widest turn */
    float height;
    float windings;
    float phase;
} knot;

/* The rope winds up from the scalp, swells, and closes over the top. */
static kkh_vec3 knot_point(const knot *it, float along)
{
    const float turns = it->phase + along * it->windings;
    const float out = it->radius * kkh_turn_sin(kkh_lerp(0.13f, 0.49f, along * (0.55f + 0.45f * along)));
    kkh_vec3 point = kkh_v3_add_scaled(it->base.position, it->base.normal,
                                       it->height * along * (1.5f - 0.5f * along * along));
    point = kkh_v3_add_scaled(point, it->east, out * kkh_turn_cos(turns));
    return kkh_v3_add_scaled(point, it->north, out * kkh_turn_sin(turns));
}

static knot plan_knot(kkh_grower *grower, kkh_vec3 tie, const tube *rope)
{
    knot it = {.base = kkh_scalp_at(grower->scalp, kkh_chart_of(tie))};
    it.east = kkh_v3_perpendicular(it.base.normal);
    it.north = kkh_v3_cross(it.base.normal, it.east);
    const float girth = 0.5f * grower->style->width * grower->scalp->scale * sqrtf(sqrtf(grower->stretch));
    const float own = grower->style->radius * grower->scalp->scale;
    const float windings = kkh_clamp(grower->length / (4.0f * kkh_max(girth - own, own)), 1.5f, 12.0f);
    it.height = 1.15f * own * windings;
    /* A thickened rope fills the same knot in fewer turns. */
    it.radius = kkh_max(girth - rope->radius, 0.7f * rope->radius);
    it.windings = kkh_min(windings * own / rope->radius, (float)rope->segments / 5.0f);
    it.phase = kkh_random_between(&grower->random, 0.0f, 1.0f);
    return it;
}

static void add_knot_tube(const kkh_grower *grower, const knot *it, const tube *rope)
{
    kkh_groom *groom = grower->groom;
    const uint32_t guide = kkh_groom_nearest_tip(groom, knot_point(it, 1.0f));
    const cross_section section = section_of(grower, rope);
    kkh_vec3 previous = knot_point(it, 0.0f);
    kkh_vec3 next = previous;
    float distance = 0.0f;
    for (uint32_t ring = 0; ring <= rope->segments; ring++) {
        const float along = (float)ring / (float)rope->segments;
        kkh_guide_frame frame = {.position = next, .normal = it->base.normal};
        next = knot_point(it, (float)(ring + 1) / (float)rope->segments);
        frame.tangent = kkh_v3_unit(kkh_v3_sub(next, previous));
        frame.side = kkh_v3_unit(kkh_v3_cross(frame.normal, frame.tangent));
        distance += kkh_v3_distance(frame.position, previous);
        previous = frame.position;
        kkh_hair_binding binding = kkh_groom_binding(groom, guide, 1.0f, kkh_lerp(0.7f, 1.0f, along));
        binding.tip = kkh_unit_byte(along);
        const bool end = ring == 0 || ring == rope->segments;
        add_ring(grower, rope, &section, &frame, end ? 0.05f * rope->radius : rope->radius, distance,
                 binding);
    }
    kkh_groom_sheet(groom, rope->segments + 1, rope->sides + 1);
}

/* Each root is led to the nearest knot, and up it. */
static void grow_knot_guides(const kkh_grower *grower, const knot *knots)
{
    const kkh_style *style = grower->style;
    const uint32_t gathered = KNOT_GUIDE_POINTS / 3;
    uint32_t cursor = 0;
    for (uint32_t i = 0; i < style->tie_count * GUIDES_PER_KNOT; i++) {
        const kkh_vec3 root = kkh_hairline_scatter(&grower->head->hairline, 0.02f, &cursor);
        if (!kkh_head_has_skin(grower->head, kkh_chart_of(root)))
            continue;
        uint32_t nearest = 0;
        for (uint32_t tie = 1; tie < style->tie_count; tie++)
            if (kkh_v3_dot(root, style->ties[tie]) > kkh_v3_dot(root, style->ties[nearest]))
                nearest = tie;
        kkh_guide_point *points = kkh_groom_guide(grower->groom, grower->groom->guide_count++);
        kkh_comb_gather(grower, root, style->ties[nearest], points, gathered);
        knot own = knots[nearest];
        own.phase += (float)i * 0.618f;
        own.windings = 1.0f;
        for (uint32_t at = gathered + 1; at < KNOT_GUIDE_POINTS; at++) {
            points[at] = points[gathered];
            points[at].position =
                knot_point(&own, (float)(at - gathered) / (float)(KNOT_GUIDE_POINTS - 1 - gathered));
        }
    }
}

bool kkh_grow_knots(kkh_grower *grower)
{
    const kkh_style *style = grower->style;
    tube rope = plan_fine_tubes(grower, style->tie_count, grower->length);
    /* With segments for only a turn or two, a thicker rope keeps the knot solid. */
    if (rope.segments < 24)
        rope.radius = kkh_max(rope.radius, 0.3f * style->width * grower->scalp->scale);
    if (rope.segments < 6)
        return true;
    if (!kkh_groom_reserve_guides(grower, style->tie_count * GUIDES_PER_KNOT, KNOT_GUIDE_POINTS) ||
        !reserve_tubes(grower, style->tie_count, &rope))
        return false;
    knot knots[KKH_MAX_KNOTS] = {{.radius = 0.0f}};
    for (uint32_t i = 0; i < style->tie_count; i++)
        knots[i] = plan_knot(grower, style->ties[i], &rope);
    grow_knot_guides(grower, knots);
    for (uint32_t i = 0; i < style->tie_count && grower->groom->guide_count > 0; i++)
        add_knot_tube(grower, &knots[i], &rope);
    return true;
}
