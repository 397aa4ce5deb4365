#include "garment/mannequin/gauges.h"

#include "geometry/index_table.h"

#include <string.h>

enum {
    SMOOTHING_PASSES = 4,
    BOUNDS_PASSES = 3,
    JOINT_BLURRING_PASSES = 4
};

/* Metres on a person of ordinary size. A smoothed point stays within MOST_SLIDE of its skin, so that a hem
 * stays over the skin that it hides. */
#define MOST_SLIDE 0.004f
#define SAMPLE_SPACING 0.011f

#define LOWEST_CHEST_LEVEL 1.8f

/* Ranges of KKH_GAUGE_LEVEL. */
static const kkh_interval shoulders = {0.25f, 0.9f};   /* the chest and back begin to follow the form */
static const kkh_interval under_arms = {1.0f, 1.4f};   /* so do the sides */
static const kkh_interval hips = {2.5f, 3.0f};         /* depth goes over from the trunk's to the leg's */
static const kkh_interval below_neck = {0.3f, 0.8f};   /* joints are smoothed from here */
static const kkh_interval upper_thighs = {3.2f, 3.6f}; /* to here */
/* but not on the belly between these, where hems, waistbands and drawn skin all meet */
static const kkh_interval above_waist = {1.6f, 1.85f};
static const kkh_interval below_waist = {2.45f, 2.75f};

/* The bounds of a ring's skin, in its u and v. */
typedef struct ring_bounds {
    float middle_u, middle_v, half_u, half_v;
} ring_bounds;

typedef struct gauging {
    kkh_mannequin *mannequin;
    kkh_arena *scratch;
    kkh_groups neighbours;
    kkh_form form;
    ring_bounds bounds[KKH_TUBES][KKH_RINGS];
} gauging;

static bool shapes_landmark(const kkh_cloth_point *point, kkh_tube tube)
{
    if (tube == KKH_TUBE_TRUNK)
        return point->values[KKH_GAUGE_SLEEVE] < 0.25f && point->values[KKH_POINT_HEAD] < 0.02f;
    return kkh_point_limb(point) == tube;
}

/* Picks the skin that lies nearest to a small circle around the joint. */
static void bind_landmark(kkh_mannequin *mannequin, kkh_tube tube, int index)
{
    const kkh_vec3 *joints = mannequin->joints[tube];
    const kkh_vec3 axis =
        kkh_v3_unit(kkh_v3_sub(joints[index < 2 ? index + 1 : 2], joints[index > 0 ? index - 1 : 0]));
    const kkh_vec3 u = kkh_v3_perpendicular(axis);
    const kkh_vec3 v = kkh_v3_cross(axis, u);
    const float radius = (tube == KKH_TUBE_TRUNK && index > 0 ? 0.12f : 0.06f) * mannequin->plan.size;
    kkh_landmark *landmark = &mannequin->plan.landmarks[tube][index];
    landmark->offset = joints[index];
    for (int spoke = 0; spoke < KKH_LANDMARK_POINTS; spoke++) {
        const int direction = spoke * (KKH_SPOKES / KKH_LANDMARK_POINTS);
        const kkh_vec3 ideal = kkh_v3_add_scaled(
            kkh_v3_add_scaled(joints[index], u, radius * mannequin->plan.spoke_u[direction]), v,
            radius * mannequin->plan.spoke_v[direction]);
        float least = INFINITY;
        for (uint32_t at = 0; at < mannequin->cloth.point_count; at++) {
            const kkh_cloth_point *point = &mannequin->cloth.points[at];
            if (!shapes_landmark(point, tube))
                continue;
            const kkh_vec3 offset = kkh_v3_sub(point->skin, ideal);
            const float along = kkh_v3_dot(offset, axis);
            const float cost = kkh_v3_dot(offset, offset) + 8.0f * along * along;
            if (cost < least) {
                least = cost;
                landmark->points[spoke] = point->follows.ids[0];
            }
        }
        landmark->offset =
            kkh_v3_add_scaled(landmark->offset, kkh_v3_at(mannequin->skin.positions, landmark->points[spoke]),
                              -1.0f / KKH_LANDMARK_POINTS);
    }
}

typedef struct tube_position {
    uint32_t ring;
    float share; /* of the way to the next ring */
    float place; /* the level, or the place on the arm */
} tube_position;

static tube_position locate(const gauging *work, kkh_tube tube, kkh_vec3 position)
{
    const uint32_t count = kkh_tube_rings(tube);
    tube_position at = {0};
    at.ring = kkh_ring_before(work->form.rings[tube], count, count / 2, position, &at.share);
    at.place = kkh_lerp(kkh_ring_place(tube, at.ring), kkh_ring_place(tube, at.ring + 1), at.share);
    at.share = kkh_clamp(at.share, 0.0f, 1.0f);
    return at;
}

/* The tube whose shape the point helps to give, or KKH_TUBES. */
static kkh_tube sampled_by(const gauging *work, uint32_t index)
{
    const kkh_mannequin *mannequin = work->mannequin;
    const kkh_cloth_point *point = &mannequin->cloth.points[index];
    const float sleeve = point->values[KKH_GAUGE_SLEEVE];
    if (sleeve > 0.3f) {
        const float place = locate(work, kkh_point_limb(point), point->skin).place;
        return sleeve > 0.6f && place > -0.05f && place < 2.05f ? kkh_point_limb(point) : KKH_TUBES;
    }
    const float level = locate(work, KKH_TUBE_TRUNK, point->skin).place;
    if (level > KKH_LEVEL_LEG_TOPS)
        return sleeve > 0.25f ? KKH_TUBES : kkh_point_limb(point);
    /* On a trunk, the finest triangles are the anatomy that cloth must not show. */
    const uint32_t *around = work->neighbours.starts + index;
    float longest = 0.0f;
    for (uint32_t at = around[0]; at < around[1]; at++)
        longest = kkh_max(
            longest, kkh_v3_distance(point->skin, mannequin->cloth.points[work->neighbours.items[at]].skin));
    const bool fine =
        level < LOWEST_CHEST_LEVEL && longest < 0.006f * mannequin->plan.size && mannequin->changes_shape;
    return fine || level < -0.05f || point->values[KKH_POINT_HEAD] > 0.02f ? KKH_TUBES : KKH_TUBE_TRUNK;
}

/* Takes one point from each small cell, and sorts them by tube and ring. */
static bool choose_samples(gauging *work)
{
    kkh_mannequin *mannequin = work->mannequin;
    const kkh_cloth *cloth = &mannequin->cloth;
    uint32_t starts[KKH_TUBES * KKH_RINGS + 2] = {0};
    uint32_t *homes = KKH_NEW_RAW(work->scratch, uint32_t, cloth->point_count);
    kkh_index_table cells;
    if (!homes || !kkh_index_table_make(work->scratch, cloth->point_count, &cells))
        return false;
    for (uint32_t index = 0; index < cloth->point_count; index++) {
        const kkh_vec3 skin = cloth->points[index].skin;
        const kkh_tube tube = sampled_by(work, index);
        uint32_t *taken =
            kkh_index_table_at(&cells, kkh_cell_key(skin, SAMPLE_SPACING * mannequin->plan.size));
        homes[index] = KKH_NONE;
        if (tube == KKH_TUBES || *taken == (uint32_t)tube)
            continue;
        *taken = (uint32_t)tube;
        homes[index] = (uint32_t)tube * KKH_RINGS + locate(work, tube, skin).ring;
        kkh_groups_count(starts, homes[index]);
    }
    uint32_t *points =
        KKH_NEW_RAW(cloth->arena, uint32_t, kkh_groups_sum(starts, (size_t)KKH_TUBES * KKH_RINGS));
    if (!points)
        return false;
    for (uint32_t index = 0; index < cloth->point_count; index++)
        if (homes[index] != KKH_NONE)
            points[kkh_groups_place(starts, homes[index])] = cloth->points[index].follows.ids[0];
    for (int tube = 0; tube < KKH_TUBES; tube++) {
        kkh_tube_samples *samples = &mannequin->plan.samples[tube];
        samples->points = points;
        memcpy(samples->ring_starts, starts + tube * KKH_RINGS, sizeof samples->ring_starts);
    }
    return true;
}

static ring_bounds blend_bounds(ring_bounds from, ring_bounds to, float share)
{
    return (ring_bounds){kkh_lerp(from.middle_u, to.middle_u, share),
                         kkh_lerp(from.middle_v, to.middle_v, share), kkh_lerp(from.half_u, to.half_u, share),
                         kkh_lerp(from.half_v, to.half_v, share)};
}

static void measure_bounds(gauging *work, kkh_tube tube)
{
    const float least = 0.01f * work->mannequin->plan.size;
    const uint32_t count = kkh_tube_rings(tube);
    ring_bounds *bounds = work->bounds[tube];
    ring_bounds last = {0.0f, 0.0f, least, least};
    for (uint32_t ring = count; ring-- > 0;) {
        const float *reach = work->form.skin[tube][ring];
        const float left = reach[KKH_SPOKES / 4];
        const float right = reach[3 * KKH_SPOKES / 4];
        const float back = reach[KKH_SPOKES / 2];
        if (left + right > least && reach[0] + back > least)
            last = (ring_bounds){0.5f * (left - right), 0.5f * (reach[0] - back), 0.5f * (left + right),
                                 0.5f * (reach[0] + back)};
        bounds[ring] = last;
    }
    for (int pass = 0; pass < BOUNDS_PASSES; pass++)
        for (uint32_t ring = 1; ring + 1 < count; ring++)
            bounds[ring] =
                blend_bounds(bounds[ring], blend_bounds(bounds[ring - 1], bounds[ring + 1], 0.5f), 0.6f);
}

/* Smooths away nipples, navels and clefts, so that the points spread evenly over the form, and has each point
 * follow the skin around it. Fingers would only shrink. */
static bool smooth(gauging *work)
{
    kkh_cloth *cloth = &work->mannequin->cloth;
    const kkh_groups *neighbours = &work->neighbours;
    kkh_vec3 *means = KKH_NEW_RAW(work->scratch, kkh_vec3, cloth->point_count);
    uint32_t *ids = KKH_NEW_RAW(work->scratch, uint32_t, cloth->point_count);
    if (!means || !ids)
        return false;
    for (int pass = 0; pass < SMOOTHING_PASSES; pass++) {
        for (uint32_t index = 0; index < cloth->point_count; index++)
            means[index] = kkh_cloth_mean_around(cloth, neighbours, index);
        for (uint32_t index = 0; index < cloth->point_count; index++) {
            kkh_cloth_point *point = &cloth->points[index];
            const kkh_vec3 smoothed =
                kkh_v3_lerp(point->position, means[index], 0.6f * (1.0f - point->values[KKH_GAUGE_SLEEVE]));
            const kkh_vec3 slide = kkh_v3_reject(kkh_v3_sub(smoothed, point->skin), point->normal);
            const float most = MOST_SLIDE * work->mannequin->plan.size;
            point->position =
                kkh_v3_add_scaled(smoothed, slide, most / kkh_max(kkh_v3_length(slide), most) - 1.0f);
            if (fabsf(point->skin.x - work->mannequin->middle) < 0.02f * most)
                point->position.x = work->mannequin->middle;
        }
    }
    for (uint32_t index = 0; index < cloth->point_count; index++)
        ids[index] = cloth->points[index].follows.ids[0];
    for (uint32_t index = 0; index < cloth->point_count; index++) {
        kkh_cloth_point *point = &cloth->points[index];
        if (point->values[KKH_GAUGE_SLEEVE] > 0.5f &&
            locate(work, kkh_point_limb(point), point->skin).place > 1.5f)
            continue;
        for (uint32_t at = neighbours->starts[index]; at < neighbours->starts[index + 1]; at++)
            kkh_influences_add(&point->follows, ids[neighbours->items[at]], 0.7f);
        kkh_influences_normalise(&point->follows, KKH_MOST_INFLUENCES);
    }
    return true;
}

/* Writes the direction of the point's spoke, and returns how far in front of the ring's middle it is. */
static float find_spoke(const gauging *work, kkh_tube tube, tube_position at, kkh_vec3 position,
                        float direction[2])
{
    const kkh_ring *rings = work->form.rings[tube] + at.ring;
    const ring_bounds bounds =
        blend_bounds(work->bounds[tube][at.ring], work->bounds[tube][at.ring + 1], at.share);
    const kkh_vec3 offset = kkh_v3_sub(position, kkh_v3_lerp(rings[0].origin, rings[1].origin, at.share));
    const float u = kkh_v3_dot(offset, kkh_v3_lerp(rings[0].u, rings[1].u, at.share)) - bounds.middle_u;
    const float v = kkh_v3_dot(offset, kkh_v3_lerp(rings[0].v, rings[1].v, at.share)) - bounds.middle_v;
    const kkh_vec3 unit = kkh_v3_unit(kkh_v3(u / bounds.half_u, v / bounds.half_v, 0.0f));
    direction[0] = unit.x;
    direction[1] = unit.y;
    return v / work->mannequin->plan.size;
}

static void gauge_point(const gauging *work, kkh_cloth_point *point)
{
    float *values = point->values;
    const float sleeve = values[KKH_GAUGE_SLEEVE];
    const kkh_tube limb = kkh_point_limb(point);
    const tube_position on_trunk = locate(work, KKH_TUBE_TRUNK, point->position);
    const tube_position on_limb = locate(work, limb, point->position);
    const float level = on_trunk.place;
    const float trunk_depth =
        find_spoke(work, KKH_TUBE_TRUNK, on_trunk, point->position, values + KKH_POINT_TRUNK_U);
    const float limb_depth = find_spoke(work, limb, on_limb, point->position, values + KKH_POINT_LIMB_U);
    const bool is_arm = kkh_tube_is_arm(limb);
    const float on_arm = kkh_smoothstep(0.3f, 0.7f, sleeve);

    values[KKH_GAUGE_LEVEL] = kkh_lerp(level, kkh_min(level, KKH_LEVEL_ARMPITS), on_arm);
    values[KKH_GAUGE_ARM] = is_arm ? kkh_clamp(on_limb.place, 0.0f, 3.0f) * on_arm : 0.0f;
    values[KKH_GAUGE_ACROSS] =
        fabsf(point->position.x - work->mannequin->middle) / work->mannequin->plan.size;
    values[KKH_GAUGE_DEPTH] = kkh_lerp(trunk_depth, limb_depth, is_arm ? on_arm : kkh_fade_in(hips, level));
    values[KKH_GAUGE_EDGE] = values[KKH_GAUGE_NECK] = 1.0f;

    /* The trunk's rings say little about the tops of the shoulders, or the armpits. */
    const float facing = fabsf(values[KKH_POINT_TRUNK_V]);
    const float high = kkh_fade_in(shoulders, level) * kkh_smoothstep(0.35f, 0.8f, facing);
    values[KKH_POINT_TRUNK_WEIGHT] =
        kkh_lerp(high, 1.0f, kkh_fade_in(under_arms, level)) * kkh_smoothstep(0.3f, 0.05f, sleeve);
    values[KKH_POINT_LIMB_WEIGHT] =
        is_arm ? kkh_smoothstep(0.7f, 0.95f, sleeve) * kkh_smoothstep(0.15f, 0.5f, values[KKH_GAUGE_ARM])
               : 0.0f;
}

static bool note_reads(kkh_mannequin *mannequin)
{
    const kkh_form_plan *plan = &mannequin->plan;
    uint64_t *reads =
        KKH_NEW(mannequin->cloth.arena, uint64_t, kkh_words_for(kkh_blocks_for(mannequin->skin_count)));
    for (int tube = 0; reads && tube < KKH_TUBES; tube++) {
        const kkh_tube_samples *samples = &plan->samples[tube];
        for (uint32_t sample = samples->ring_starts[0]; sample < samples->ring_starts[KKH_RINGS]; sample++)
            kkh_bit_set(reads, samples->points[sample] / KKH_BLOCK);
        for (int point = 0; point < KKH_LANDMARKS_PER_TUBE * KKH_LANDMARK_POINTS; point++)
            kkh_bit_set(
                reads,
                plan->landmarks[tube][point / KKH_LANDMARK_POINTS].points[point % KKH_LANDMARK_POINTS] /
                    KKH_BLOCK);
    }
    mannequin->form_reads = reads;
    return reads != NULL;
}

static bool plan_form(gauging *work)
{
    kkh_mannequin *mannequin = work->mannequin;
    kkh_form_plan_directions(&mannequin->plan);
    kkh_ring_span all[KKH_TUBES];
    for (int tube = 0; tube < KKH_TUBES; tube++) {
        all[tube] = (kkh_ring_span){0, kkh_tube_rings((kkh_tube)tube)};
        for (int landmark = 0; landmark < KKH_LANDMARKS_PER_TUBE; landmark++)
            bind_landmark(mannequin, (kkh_tube)tube, landmark);
    }
    kkh_form_place_rings(&work->form, &mannequin->plan, mannequin->skin.positions);
    if (!choose_samples(work) || !note_reads(mannequin))
        return false;
    kkh_form_measure(&work->form, all, mannequin->skin.positions, &kkh_cloth_scalar);
    for (int tube = 0; tube < KKH_TUBES; tube++)
        measure_bounds(work, (kkh_tube)tube);
    return true;
}

/* The skin's joint weights outline its anatomy, and jump wherever a fifth joint was left out. Cloth that kept
 * them would crease along those lines in every pose. */
static void smooth_joints(kkh_cloth *cloth, const kkh_groups *neighbours)
{
    for (uint32_t index = 0; index < cloth->point_count; index++) {
        float *values = cloth->points[index].values;
        const float level = values[KKH_GAUGE_LEVEL];
        const float on_belly = kkh_fade_in(above_waist, level) * kkh_fade_out(below_waist, level) *
                               kkh_smoothstep(-0.5f, 0.0f, values[KKH_POINT_TRUNK_V]);
        values[KKH_POINT_SCRATCH] = kkh_lerp(0.08f, 0.7f, kkh_fade_in(below_neck, level)) *
                                    kkh_fade_out(upper_thighs, level) * (1.0f - on_belly) *
                                    kkh_smoothstep(0.6f, 0.3f, values[KKH_GAUGE_ARM]);
    }
    kkh_cloth_blur_joints(cloth, neighbours, JOINT_BLURRING_PASSES);
}

kkh_status kkh_mannequin_gauge(kkh_mannequin *mannequin, kkh_arena *scratch, kkh_error *error)
{
    kkh_cloth borrowed = mannequin->cloth; /* the same points, with its workings in the scratch arena */
    borrowed.arena = scratch;
    gauging *work = KKH_NEW(scratch, gauging, 1);
    if (!work || !kkh_cloth_neighbours(&borrowed, &work->neighbours))
        return kkh_fail_memory(error);
    work->mannequin = mannequin;
    work->scratch = scratch;
    kkh_cloth_blur(&borrowed, &work->neighbours, KKH_GAUGE_SLEEVE, 2);
    if (!plan_form(work) || !smooth(work))
        return kkh_fail_memory(error);
    for (uint32_t index = 0; index < borrowed.point_count; index++)
        gauge_point(work, &borrowed.points[index]);
    smooth_joints(&borrowed, &work->neighbours);
    return scratch->failed ? kkh_fail_memory(error) : KKH_OK;
}
