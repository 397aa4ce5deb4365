/* The dress form's hot loops; see dress_form.h. */
#include "base/wide.h"
#include "garment/fit/dress_form.h"

enum {
    BRIDGING_PASSES = 4,
    SMOOTHING_PASSES = 2,
    ROW = KKH_SPOKES + 2 /* a ring's values, between copies of its last and its first */
};

#define MOST_RAISE 0.007f /* by a guard; beyond it, the skin has slid away from under the cloth */

#define EACH_SPOKES(spoke) for (size_t spoke = 0; (spoke) < KKH_SPOKES; (spoke) += WIDE)

/* u x directions_u + v x directions_v */
WIDE_INLINE wide project(wide u, wide v, const float *directions_u, const float *directions_v)
{
    return wide_add(wide_mul(u, wide_load(directions_u)), wide_mul(v, wide_load(directions_v)));
}

/* A point counts in full at its nearer ring and fades out at the other, so that nothing jumps in a drag.
 * On a limb it fades less, because the skin has fewer loops there than the form has rings. */
WIDE_INLINE void reach_ring(kkh_form *form, kkh_tube tube, uint32_t ring, kkh_vec3 position, float away)
{
    const kkh_ring *at = &form->rings[tube][ring];
    const kkh_vec3 offset = kkh_v3_sub(position, at->origin);
    const float far =
        0.5f * (away - 0.5f + fabsf(away - 0.5f)); /* a maximum would be a branch on a coin toss */
    const wide fade = wide_splat(far * far * (tube == KKH_TUBE_TRUNK ? 0.12f : 0.025f) * form->plan->size);
    const wide u = wide_splat(kkh_v3_dot(offset, at->u));
    const wide v = wide_splat(kkh_v3_dot(offset, at->v));
    float *row = form->skin[tube][ring];
    EACH_SPOKES(spoke)
    {
        const wide reach = project(u, v, form->plan->reach_u + spoke, form->plan->reach_v + spoke);
        wide_store(row + spoke, wide_max(wide_load(row + spoke), wide_sub(reach, fade)));
    }
}

static void reach_skin(kkh_form *form, kkh_tube tube, kkh_ring_span span, const float *skin)
{
    const kkh_tube_samples *samples = &form->plan->samples[tube];
    const uint32_t count = kkh_tube_rings(tube);
    for (uint32_t home = span.first; home < span.first + span.count; home++) {
        for (uint32_t sample = samples->ring_starts[home]; sample < samples->ring_starts[home + 1];
             sample++) {
            const kkh_vec3 position = kkh_v3_at(skin, samples->points[sample]);
            float share = 0.0f;
            const uint32_t ring = kkh_ring_before(form->rings[tube], count, home, position, &share);
            reach_ring(form, tube, ring, position, fabsf(share));
            reach_ring(form, tube, ring + 1, position, fabsf(1.0f - share));
        }
    }
}

/* Moves each inner ring towards the line between its neighbours; only outwards if it `bridges`. */
WIDE_INLINE void even_out(kkh_reach *reach, const kkh_ring *rings, uint32_t count, bool bridges)
{
    for (uint32_t start = 1; start <= 2; start++) {
        for (uint32_t ring = start; ring + 1 < count; ring += 2) {
            const wide share = wide_splat((rings[ring].along - rings[ring - 1].along) /
                                          (rings[ring + 1].along - rings[ring - 1].along));
            EACH_SPOKES(spoke)
            {
                const wide before = wide_load(reach[ring - 1] + spoke);
                const wide own = wide_load(reach[ring] + spoke);
                const wide line =
                    wide_add(before, wide_mul(wide_sub(wide_load(reach[ring + 1] + spoke), before), share));
                wide_store(reach[ring] + spoke,
                           bridges ? wide_max(own, line) : wide_mul(wide_add(own, line), wide_splat(0.5f)));
            }
        }
    }
}

/* The garment's reach: around the skin and what is worn, and hanging from the ring above. */
static void hang(kkh_form *form, kkh_tube tube, const kkh_tube_drape *drape, kkh_reach *reach)
{
    const uint32_t first = drape->span.first;
    const uint32_t count = drape->span.count;
    const kkh_ring *rings = form->rings[tube] + first;
    for (uint32_t ring = 0; ring < count; ring++) {
        const wide ease = wide_splat(drape->ease[first + ring] * form->scale);
        const uint32_t above = ring > 0 ? ring - 1 : 0;
        const wide narrowing =
            wide_splat(drape->taper[first + ring] * (rings[ring].along - rings[above].along));
        const float *skin = form->skin[tube][first + ring];
        const bool empty = skin[0] < 0.5f * KKH_NO_REACH;
        EACH_SPOKES(spoke)
        {
            wide value = wide_add(empty ? wide_splat(0.0f) : wide_load(skin + spoke), ease);
            value = wide_max(value, wide_load(form->worn[tube][first + ring] + spoke));
            if (ring > 0) {
                const wide hanging = wide_load(reach[above] + spoke);
                value = empty ? hanging : wide_max(value, wide_sub(hanging, narrowing));
            }
            wide_store(reach[ring] + spoke, value);
        }
    }
    for (int pass = 0; pass < BRIDGING_PASSES; pass++)
        even_out(reach, rings, count, true);
    for (int pass = 0; pass < SMOOTHING_PASSES; pass++)
        even_out(reach, rings, count, false);

    for (uint32_t ring = 0; ring < count; ring++) {
        if (drape->bulk[first + ring] < 0.0f)
            continue;
        const wide bulk = wide_splat(drape->bulk[first + ring] * form->scale);
        EACH_SPOKES(spoke)
        wide_store(form->worn[tube][first + ring] + spoke, wide_add(wide_load(reach[ring] + spoke), bulk));
    }
}

WIDE_INLINE void wrap(float row[ROW])
{
    row[0] = row[KKH_SPOKES];
    row[ROW - 1] = row[1];
}

/* Where each spoke from the middle of the ring's box leaves the hull. Taken as polar points, the hull's sides
 * give the inverse of that distance as one more reach. */
static void trace_ring(const kkh_form_plan *plan, const kkh_ring *ring, const kkh_reach reach,
                       float nodes[3][ROW])
{
    const float least = 0.002f * plan->size;
    const wide middle_u = wide_splat(0.5f * (reach[KKH_SPOKES / 4] - reach[3 * KKH_SPOKES / 4]));
    const wide middle_v = wide_splat(0.5f * (reach[0] - reach[KKH_SPOKES / 2]));
    const wide half_u =
        wide_splat(kkh_max(0.5f * (reach[KKH_SPOKES / 4] + reach[3 * KKH_SPOKES / 4]), least));
    const wide half_v = wide_splat(kkh_max(0.5f * (reach[0] + reach[KKH_SPOKES / 2]), least));
    float polar_u[KKH_SPOKES];
    float polar_v[KKH_SPOKES];
    EACH_SPOKES(spoke)
    {
        const wide middle = project(middle_u, middle_v, plan->reach_u + spoke, plan->reach_v + spoke);
        const wide distance = wide_max(wide_sub(wide_load(reach + spoke), middle), wide_splat(least));
        wide_store(polar_u + spoke, wide_div(wide_mul(wide_load(plan->reach_u + spoke), half_u), distance));
        wide_store(polar_v + spoke, wide_div(wide_mul(wide_load(plan->reach_v + spoke), half_v), distance));
    }

    wide inverses[KKH_SPOKES / WIDE];
    EACH_SPOKES(spoke)
    inverses[spoke / WIDE] = wide_splat(0.5f);
    for (size_t side = 0; side < KKH_SPOKES; side++) {
        const wide u = wide_splat(polar_u[side]);
        const wide v = wide_splat(polar_v[side]);
        EACH_SPOKES(spoke)
        inverses[spoke / WIDE] =
            wide_max(inverses[spoke / WIDE], project(u, v, plan->spoke_u + spoke, plan->spoke_v + spoke));
    }
    float lengths[ROW];
    EACH_SPOKES(spoke)
    wide_store(lengths + 1 + spoke, wide_div(wide_splat(0.25f), inverses[spoke / WIDE]));
    wrap(lengths);

    const float origin[3] = {ring->origin.x, ring->origin.y, ring->origin.z};
    const float along_u[3] = {ring->u.x, ring->u.y, ring->u.z};
    const float along_v[3] = {ring->v.x, ring->v.y, ring->v.z};
    EACH_SPOKES(spoke)
    {
        const wide own = wide_load(lengths + 1 + spoke);
        const wide rounded = wide_add(wide_add(own, own),
                                      wide_add(wide_load(lengths + spoke), wide_load(lengths + 2 + spoke)));
        const wide u =
            wide_add(middle_u, wide_mul(wide_mul(half_u, rounded), wide_load(plan->spoke_u + spoke)));
        const wide v =
            wide_add(middle_v, wide_mul(wide_mul(half_v, rounded), wide_load(plan->spoke_v + spoke)));
        for (int axis = 0; axis < 3; axis++) {
            const wide offset =
                wide_add(wide_mul(u, wide_splat(along_u[axis])), wide_mul(v, wide_splat(along_v[axis])));
            wide_store(nodes[axis] + 1 + spoke, wide_add(wide_splat(origin[axis]), offset));
        }
    }
    for (int axis = 0; axis < 3; axis++)
        wrap(nodes[axis]);
}

WIDE_INLINE wide3 load_nodes(float nodes[3][ROW], size_t at)
{
    return (wide3){wide_load(nodes[0] + at), wide_load(nodes[1] + at), wide_load(nodes[2] + at)};
}

static void drape_tube(kkh_form *form, kkh_tube tube, const kkh_tube_drape *drape, float *positions,
                       float *normals)
{
    kkh_reach reach[KKH_RINGS];
    float nodes[4][3][ROW]; /* the last few rings */
    const size_t count = drape->span.count;
    const kkh_ring *rings = form->rings[tube] + drape->span.first;
    if (count == 0)
        return;
    hang(form, tube, drape, reach);
    trace_ring(form->plan, &rings[0], reach[0], nodes[0]);
    for (size_t ring = 0; ring < count; ring++) {
        const size_t above = ring > 0 ? ring - 1 : 0;
        const size_t below = ring + 1 < count ? ring + 1 : ring;
        if (below > ring)
            trace_ring(form->plan, &rings[below], reach[below], nodes[below % 4]);
        EACH_SPOKES(spoke)
        {
            const wide3 around =
                wide3_sub(load_nodes(nodes[ring % 4], spoke + 2), load_nodes(nodes[ring % 4], spoke));
            const wide3 down =
                wide3_sub(load_nodes(nodes[below % 4], spoke + 1), load_nodes(nodes[above % 4], spoke + 1));
            const size_t node = drape->first_node + ring * KKH_SPOKES + spoke;
            wide_store_xyz(positions + 3 * node, load_nodes(nodes[ring % 4], spoke + 1));
            wide_store_xyz(normals + 3 * node, wide3_unit(wide3_cross(down, around)));
        }
    }
}

WIDE_INLINE wide load_steps(const int16_t *steps, float step)
{
    return wide_mul(wide_int_to_float(wide_shorts_times(steps, 1)), wide_splat(step));
}

WIDE_INLINE wide3 load_lanes(const int16_t steps[3][KKH_BLOCK], size_t lane, float step)
{
    return (wide3){load_steps(steps[0] + lane, step), load_steps(steps[1] + lane, step),
                   load_steps(steps[2] + lane, step)};
}

/* Each quad of a row is one vertex's, so that only the finished sums need transposing. */
typedef struct quad_sums {
    wide positions[4];
    wide normals[4];
} quad_sums;

#define SPREAD(quads, lane) WIDE_SHUFFLE(quads, quads, lane, lane, lane, lane)

WIDE_INLINE void add_point(quad_sums *sums, size_t row, const kkh_oriented_points *source,
                           const uint32_t *points, wide weight)
{
    sums->positions[row] =
        wide_add(sums->positions[row], wide_mul(wide_load_quads(source->positions, points + row, 3), weight));
    sums->normals[row] =
        wide_add(sums->normals[row], wide_mul(wide_load_quads(source->normals, points + row, 3), weight));
}

WIDE_INLINE void add_term(quad_sums *sums, const kkh_oriented_points *source, const uint32_t *points,
                          wide weights)
{
    add_point(sums, 0, source, points, SPREAD(weights, 0));
    add_point(sums, 1, source, points, SPREAD(weights, 1));
    add_point(sums, 2, source, points, SPREAD(weights, 2));
    add_point(sums, 3, source, points, SPREAD(weights, 3));
}

WIDE_INLINE void add_cell(quad_sums *sums, const kkh_oriented_points *nodes, const kkh_cell_term *cell,
                          size_t lane)
{
    uint32_t corners[2][WIDE];
    for (size_t at = 0; at < WIDE; at++) {
        corners[0][at] = (uint16_t)cell->cells[lane + at];
        corners[1][at] = kkh_next_node_around(corners[0][at]);
    }
    const kkh_oriented_points below = {nodes->positions + (size_t)3 * KKH_SPOKES,
                                       nodes->normals + (size_t)3 * KKH_SPOKES};
    const wide weight = load_steps(cell->weights + lane, 1.0f / KKH_TERM_STEPS);
    const wide around = load_steps(cell->around + lane, 1.0f / KKH_CELL_STEPS);
    const wide lower = wide_mul(weight, load_steps(cell->down + lane, 1.0f / KKH_CELL_STEPS));
    for (size_t ring = 0; ring < 2; ring++) {
        const wide share = ring == 0 ? wide_sub(weight, lower) : lower;
        const wide next = wide_mul(share, around);
        add_term(sums, ring == 0 ? nodes : &below, corners[0], wide_sub(share, next));
        add_term(sums, ring == 0 ? nodes : &below, corners[1], next);
    }
}

WIDE_INLINE wide3 raise_above_skin(const kkh_bind_job *job, const kkh_bind_term *guard, size_t lane,
                                   wide3 position)
{
    const wide3 skin = wide_gather_xyz(job->skin.positions, guard->points + lane, 3);
    const wide3 up = wide_gather_xyz(job->skin.normals, guard->points + lane, 3);
    const wide lack =
        wide_sub(load_steps(guard->weights + lane, job->step), wide3_dot(wide3_sub(position, skin), up));
    return wide3_add_scaled(position, up,
                            wide_min(wide_max(lack, wide_splat(0.0f)), wide_splat(MOST_RAISE * job->scale)));
}

static void bind_block(const kkh_bind_job *job, const kkh_bind_block *block, float *positions, float *normals)
{
    const kkh_bind_term *terms = job->terms + block->first_term;
    const wide zero = wide_splat(0.0f);
    for (size_t lane = 0; lane < KKH_BLOCK; lane += WIDE) {
        quad_sums sums = {{zero, zero, zero, zero}, {zero, zero, zero, zero}};
        for (const kkh_bind_term *term = terms; term < terms + block->skin_terms; term++)
            add_term(&sums, &job->skin, term->points + lane,
                     load_steps(term->weights + lane, 1.0f / KKH_TERM_STEPS));
        for (size_t cell = 0; cell < block->cell_terms; cell++)
            add_cell(&sums, &job->nodes, job->cells + block->first_cell + cell, lane);
        wide_transpose(sums.positions);
        wide_transpose(sums.normals);
        const wide3 normal = {sums.normals[0], sums.normals[1], sums.normals[2]};
        const wide3 offset = wide3_add_scaled(load_lanes(block->shift, lane, job->step), normal,
                                              load_steps(block->lift + lane, job->step));
        wide3 position = wide3_add((wide3){sums.positions[0], sums.positions[1], sums.positions[2]}, offset);
        if (block->guard_terms > 0)
            position = raise_above_skin(job, &terms[block->skin_terms], lane, position);
        wide_store_xyz(positions + 3 * lane, position);
        wide_store_xyz(normals + 3 * lane,
                       wide3_unit(wide3_add(normal, load_lanes(block->turn, lane, 1.0f / KKH_TURN_STEPS))));
    }
}

const kkh_cloth_kernels KKH_WIDE_NAME(kkh_cloth) = {reach_skin, drape_tube, bind_block};
