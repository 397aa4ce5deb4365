#include "garment/fit/dress_form.h"

enum {
    LEVELS = 6,
    LEG_TOP_RING = 22,    /* above it the legs have no samples */
    SAMPLE_TRAVEL = 4,    /* rings that a point of skin may move by from where it is on the reference */
    ARM_RINGS_A_BONE = 10 /* (KKH_ARM_RINGS - 1) / 2 */
};

/* Close together on the foot, whose outline changes quickly. */
static const float ring_levels[KKH_RINGS] = {
    0.0f,  0.125f, 0.25f, 0.375f, 0.5f,  0.625f, 0.75f, 0.875f, 1.0f,  1.1f,  1.2f,  1.3f,  1.4f,
    1.5f,  1.6f,   1.7f,  1.8f,   1.9f,  2.0f,   2.1f,  2.2f,   2.3f,  2.4f,  2.5f,  2.6f,  2.7f,
    2.8f,  2.9f,   3.0f,  3.1f,   3.2f,  3.3f,   3.4f,  3.5f,   3.6f,  3.7f,  3.8f,  3.9f,  4.0f,
    4.08f, 4.16f,  4.24f, 4.32f,  4.4f,  4.48f,  4.56f, 4.64f,  4.71f, 4.78f, 4.84f, 4.89f, 4.93f,
    4.97f, 5.0f,   5.12f, 5.24f,  5.35f, 5.45f,  5.55f, 5.64f,  5.73f, 5.82f, 5.91f, 6.0f};

float kkh_ring_place(kkh_tube tube, uint32_t ring)
{
    return kkh_tube_is_arm(tube) ? (float)ring / ARM_RINGS_A_BONE : ring_levels[ring];
}

float kkh_ring_at_place(kkh_tube tube, float place)
{
    if (kkh_tube_is_arm(tube))
        return kkh_clamp(place * ARM_RINGS_A_BONE, 0.0f, KKH_ARM_RINGS - 1);
    uint32_t ring = 0;
    for (uint32_t step = KKH_RINGS / 2; step > 0; step /= 2)
        if (ring + step < KKH_RINGS - 1 && ring_levels[ring + step] <= place)
            ring += step;
    const float share = (place - ring_levels[ring]) / (ring_levels[ring + 1] - ring_levels[ring]);
    return (float)ring + kkh_clamp(share, 0.0f, 1.0f);
}

kkh_ring_span kkh_ring_span_join(kkh_ring_span a, kkh_ring_span b)
{
    if (a.count == 0 || b.count == 0)
        return a.count == 0 ? b : a;
    const uint32_t first = a.first < b.first ? a.first : b.first;
    const uint32_t end = a.first + a.count > b.first + b.count ? a.first + a.count : b.first + b.count;
    return (kkh_ring_span){first, end - first};
}

void kkh_form_plan_directions(kkh_form_plan *plan)
{
    for (uint32_t spoke = 0; spoke < KKH_SPOKES / 2; spoke++) {
        const float angle = 2.0f * KKH_PI * (float)spoke / KKH_SPOKES;
        /* A body's flat sides face along the axes, and a hull is furthest off on a flat side. */
        const float crowded = angle - 0.1f * kkh_sin(4.0f * angle);
        plan->spoke_u[spoke] = kkh_sin(angle);
        plan->spoke_v[spoke] = kkh_cos(angle);
        plan->reach_u[spoke] = kkh_sin(crowded);
        plan->reach_v[spoke] = kkh_cos(crowded);
        const uint32_t opposite = spoke + KKH_SPOKES / 2;
        plan->spoke_u[opposite] = -plan->spoke_u[spoke];
        plan->spoke_v[opposite] = -plan->spoke_v[spoke];
        plan->reach_u[opposite] = -plan->reach_u[spoke];
        plan->reach_v[opposite] = -plan->reach_v[spoke];
    }
}

static kkh_vec3 landmark_position(const kkh_landmark *landmark, const float *skin)
{
    kkh_vec3 sum = {0};
    for (int point = 0; point < KKH_LANDMARK_POINTS; point++)
        sum = kkh_v3_add(sum, kkh_v3_at(skin, landmark->points[point]));
    return kkh_v3_add_scaled(landmark->offset, sum, 1.0f / KKH_LANDMARK_POINTS);
}

static void place_upright_rings(kkh_form *form, kkh_vec3 landmarks[KKH_TUBES][KKH_LANDMARKS_PER_TUBE])
{
    float heights[LEVELS + 1] = {0.0f};
    for (int level = LEVELS - 1; level >= 0; level--) {
        const float height = level < 3 ? landmarks[KKH_TUBE_TRUNK][level].y
                                       : 0.5f * (landmarks[KKH_TUBE_LEFT_LEG][level - 3].y +
                                                 landmarks[KKH_TUBE_RIGHT_LEG][level - 3].y);
        heights[level] = kkh_max(height, heights[level + 1] + 0.01f * form->plan->size);
    }
    form->scale = heights[0] / form->plan->height;

    for (uint32_t ring = 0; ring < KKH_RINGS; ring++) {
        const uint32_t level = ring + 1 < KKH_RINGS ? (uint32_t)ring_levels[ring] : LEVELS - 1;
        const float height = kkh_lerp(heights[level], heights[level + 1], ring_levels[ring] - (float)level);
        const float down_leg = kkh_min((heights[3] - height) / (heights[3] - heights[5]), 1.0f);
        for (int tube = KKH_TUBE_TRUNK; tube <= KKH_TUBE_RIGHT_LEG; tube++) {
            kkh_vec3 origin = tube == KKH_TUBE_TRUNK
                                  ? landmarks[tube][2]
                                  : kkh_v3_lerp(landmarks[tube][0], landmarks[tube][2], down_leg);
            origin.y = height;
            form->rings[tube][ring] = (kkh_ring){
                origin, {0.0f, -1.0f, 0.0f}, {1.0f, 0.0f, 0.0f}, {0.0f, 0.0f, 1.0f}, heights[0] - height};
        }
    }
}

static void place_arm_rings(kkh_ring *rings, const kkh_vec3 landmarks[KKH_LANDMARKS_PER_TUBE])
{
    const kkh_vec3 upper = kkh_v3_sub(landmarks[1], landmarks[0]);
    const kkh_vec3 lower = kkh_v3_sub(landmarks[2], landmarks[1]);
    const kkh_vec3 upper_axis = kkh_v3_unit(upper);
    const kkh_vec3 lower_axis = kkh_v3_unit(lower);
    kkh_vec3 front = {0.0f, 0.0f, 1.0f};
    for (uint32_t ring = 0; ring < KKH_ARM_RINGS; ring++) {
        const float place = (float)ring / ARM_RINGS_A_BONE;
        const float bend = kkh_clamp((place - 0.7f) / 0.6f, 0.0f, 1.0f);
        const float beyond = 0.3f * bend * bend + kkh_max(place - 1.3f, 0.0f); /* rounds the elbow */
        kkh_ring *at = &rings[ring];
        at->origin = kkh_v3_add_scaled(kkh_v3_add_scaled(landmarks[0], upper, place - beyond), lower, beyond);
        at->axis = kkh_v3_unit(kkh_v3_lerp(upper_axis, lower_axis, bend));
        at->v = front = kkh_v3_unit(kkh_v3_reject(front, at->axis));
        at->u = kkh_v3_cross(at->v, at->axis);
        at->along =
            ring == 0 ? 0.0f : at[-1].along + kkh_max(kkh_v3_distance(at[-1].origin, at->origin), 1e-4f);
    }
}

void kkh_form_place_rings(kkh_form *form, const kkh_form_plan *plan, const float *skin)
{
    kkh_vec3 landmarks[KKH_TUBES][KKH_LANDMARKS_PER_TUBE];
    for (int tube = 0; tube < KKH_TUBES; tube++)
        for (int landmark = 0; landmark < KKH_LANDMARKS_PER_TUBE; landmark++)
            landmarks[tube][landmark] = landmark_position(&plan->landmarks[tube][landmark], skin);
    form->plan = plan;
    place_upright_rings(form, landmarks);
    place_arm_rings(form->rings[KKH_TUBE_LEFT_ARM], landmarks[KKH_TUBE_LEFT_ARM]);
    place_arm_rings(form->rings[KKH_TUBE_RIGHT_ARM], landmarks[KKH_TUBE_RIGHT_ARM]);
}

uint32_t kkh_form_input_count(const kkh_form_plan *plan)
{
    uint32_t count = KKH_TUBES * KKH_LANDMARKS_PER_TUBE * KKH_LANDMARK_POINTS;
    for (int tube = 0; tube < KKH_TUBES; tube++)
        count += plan->samples[tube].ring_starts[KKH_RINGS] - plan->samples[tube].ring_starts[0];
    return count;
}

/* Returns the next record, and sets `changed` if any of these did. */
static kkh_vec3 *record_points(const uint32_t *points, size_t count, const float *skin,
                               const uint64_t *blocks, kkh_vec3 *record, bool *changed)
{
    for (size_t at = 0; at < count; at++) {
        if (blocks && !kkh_bit_test(blocks, points[at] / KKH_BLOCK))
            continue;
        const kkh_vec3 now = kkh_v3_at(skin, points[at]);
        *changed = *changed || now.x != record[at].x || now.y != record[at].y || now.z != record[at].z;
        record[at] = now;
    }
    return record + count;
}

bool kkh_form_record_inputs(const kkh_form_plan *plan, const float *skin, const uint64_t *blocks,
                            kkh_vec3 *record)
{
    bool changed = !blocks;
    for (int tube = 0; tube < KKH_TUBES; tube++) {
        const kkh_tube_samples *samples = &plan->samples[tube];
        record = record_points(samples->points + samples->ring_starts[0],
                               samples->ring_starts[KKH_RINGS] - samples->ring_starts[0], skin, blocks,
                               record, &changed);
        for (int landmark = 0; landmark < KKH_LANDMARKS_PER_TUBE; landmark++)
            record = record_points(plan->landmarks[tube][landmark].points, KKH_LANDMARK_POINTS, skin, blocks,
                                   record, &changed);
    }
    return changed;
}

/* Keeps those of a ring's samples that reach farthest along every so many spokes, and returns their count. */
static uint32_t keep_outermost(const kkh_form_plan *plan, const kkh_ring *ring, uint32_t spoke_step,
                               const uint32_t *points, uint32_t count, const float *skin, uint32_t *kept)
{
    uint32_t kept_count = 0;
    for (uint32_t spoke = 0; count > 0 && spoke < KKH_SPOKES; spoke += spoke_step) {
        const kkh_vec3 outward =
            kkh_v3_add_scaled(kkh_v3_scale(ring->u, plan->spoke_u[spoke]), ring->v, plan->spoke_v[spoke]);
        uint32_t best = points[0], known = 0;
        for (uint32_t at = 1; at < count; at++)
            if (kkh_v3_dot(kkh_v3_sub(kkh_v3_at(skin, points[at]), kkh_v3_at(skin, best)), outward) > 0.0f)
                best = points[at];
        while (known < kept_count && kept[known] != best)
            known++;
        if (known == kept_count)
            kept[kept_count++] = best;
    }
    return kept_count;
}

bool kkh_form_plan_coarsen(kkh_arena *arena, kkh_form_plan *plan, const float *skin)
{
    kkh_form *form = KKH_NEW_RAW(arena, kkh_form, 1);
    uint32_t *points = KKH_NEW_RAW(arena, uint32_t, (size_t)KKH_TUBES * KKH_RINGS * KKH_SPOKES / 2);
    if (!form || !points)
        return false;
    kkh_form_place_rings(form, plan, skin);
    uint32_t count = 0;
    for (int tube = 0; tube < KKH_TUBES; tube++) {
        const kkh_tube_samples all = plan->samples[tube];
        for (uint32_t ring = 0; ring < KKH_RINGS; ring++) {
            const uint32_t first = all.ring_starts[ring], end = all.ring_starts[ring + 1];
            plan->samples[tube].ring_starts[ring] = count;
            if (ring < kkh_tube_rings((kkh_tube)tube) && end > first)
                count += keep_outermost(plan, &form->rings[tube][ring], tube == KKH_TUBE_TRUNK ? 2 : 4,
                                        all.points + first, end - first, skin, points + count);
        }
        plan->samples[tube].ring_starts[KKH_RINGS] = count;
        plan->samples[tube].points = points;
    }
    plan->is_coarse = true;
    kkh_arena_free(arena, form);
    return true;
}

static void clear_reach(kkh_reach *reach, uint32_t count)
{
    for (uint32_t ring = 0; ring < count; ring++)
        for (int spoke = 0; spoke < KKH_SPOKES; spoke++)
            reach[ring][spoke] = KKH_NO_REACH;
}

/* Widens the trunk to go around a leg. */
static void take_in_leg(kkh_form *form, kkh_tube leg, kkh_ring_span span)
{
    for (uint32_t ring = span.first; ring < span.first + span.count; ring++) {
        const kkh_vec3 apart = kkh_v3_sub(form->rings[leg][ring].origin, form->rings[0][ring].origin);
        float *trunk = form->skin[KKH_TUBE_TRUNK][ring];
        for (int spoke = 0; spoke < KKH_SPOKES; spoke++) {
            const float shift = apart.x * form->plan->reach_u[spoke] + apart.z * form->plan->reach_v[spoke];
            trunk[spoke] = kkh_max(trunk[spoke], form->skin[leg][ring][spoke] + shift);
        }
    }
}

void kkh_form_measure(kkh_form *form, const kkh_ring_span wanted[KKH_TUBES], const float *skin,
                      const kkh_cloth_kernels *kernels)
{
    const kkh_ring_span trunk = wanted[KKH_TUBE_TRUNK];
    const uint32_t hips_first = trunk.first > LEG_TOP_RING ? trunk.first : LEG_TOP_RING;
    const uint32_t trunk_end = trunk.first + trunk.count;
    const kkh_ring_span hips = {hips_first, trunk_end > hips_first ? trunk_end - hips_first : 0};
    for (int index = 0; index < KKH_TUBES; index++) {
        const kkh_tube tube = (kkh_tube)index;
        const bool is_leg = tube != KKH_TUBE_TRUNK && !kkh_tube_is_arm(tube);
        const kkh_ring_span span = is_leg ? kkh_ring_span_join(wanted[tube], hips) : wanted[tube];
        if (span.count == 0)
            continue;
        const uint32_t count = kkh_tube_rings(tube);
        const uint32_t first = span.first > SAMPLE_TRAVEL ? span.first - SAMPLE_TRAVEL : 0;
        const uint32_t end = span.first + span.count + SAMPLE_TRAVEL;
        clear_reach(form->skin[tube], count);
        clear_reach(form->worn[tube] + span.first, span.count);
        kernels->reach(form, tube, (kkh_ring_span){first, (end < count ? end : count) - first}, skin);
        if (is_leg)
            take_in_leg(form, tube, hips);
    }
}
