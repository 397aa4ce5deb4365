/* The dress form's hot loops; see dress_form.h. */
#include "base/wide/maths.h"
#include "garment/fit/dress_form.h"
#include "garment/fit/unpack_block.h"

enum {
    BRIDGING_PASSES = 4,
    HALF_TURN = KKH_SPOKES / 2, /* spokes so far apart are exact opposites, so one product serves both */
    PARTS = KKH_BLOCK / WIDE,
    READ_AHEAD = 768,    /* bytes */
    ROW = KKH_SPOKES + 2 /* a ring's values, between copies of its last and its first */
};

#define DART_TAPER 0.95f  /* the fastest that darts narrow cloth, or it would cling under a full bust */
#define MOST_RAISE 0.007f /* by a guard; beyond it, the skin has slid away from under the cloth */

#define EACH_SPOKES(spoke) for (size_t spoke = 0; (spoke) < KKH_SPOKES; (spoke) += WIDE)

/* u x directions_u + v x directions_v */
WIDE_INLINE wide project(wide u, wide v, const float *directions_u, const float *directions_v)
{
    return wide_add(wide_mul(u, wide_load(directions_u)), wide_mul(v, wide_load(directions_v)));
}

/* Points in the frame of a ring. */
typedef struct ring_coords {
    wide past, u, v;
} ring_coords;

/* A block of samples, each between the ring `first` and the next. */
typedef struct placed_samples {
    float first[KKH_BLOCK];
    float u[2][KKH_BLOCK], v[2][KKH_BLOCK], fade[2][KKH_BLOCK];
} placed_samples;

WIDE_INLINE ring_coords in_ring(const kkh_ring *ring, bool is_upright, wide3 position)
{
    const wide3 offset = wide3_sub(position, wide3_splat(ring->origin));
    if (is_upright)
        return (ring_coords){wide_times(offset.y, -1.0f), offset.x, offset.z};
    return (ring_coords){wide3_dot(offset, wide3_splat(ring->axis)), wide3_dot(offset, wide3_splat(ring->u)),
                         wide3_dot(offset, wide3_splat(ring->v))};
}

WIDE_INLINE ring_coords if_positive(wide test, ring_coords yes, ring_coords no)
{
    const wide zero = wide_splat(0.0f);
    return (ring_coords){wide_if_less(zero, test, yes.past, no.past), wide_if_less(zero, test, yes.u, no.u),
                         wide_if_less(zero, test, yes.v, no.v)};
}

WIDE_INLINE bool any_before(const kkh_ring *ring, bool is_upright, const wide3 positions[PARTS])
{
    wide least = in_ring(ring, is_upright, positions[0]).past;
    for (size_t part = 1; part < PARTS; part++)
        least = wide_min(least, in_ring(ring, is_upright, positions[part]).past);
    return wide_any_less(least, wide_splat(0.0f));
}

/* A point counts in full at its nearer ring and fades out at the other, so that nothing jumps in a drag.
 * On a limb it fades less, because the skin has fewer loops there than the form has rings. */
WIDE_INLINE void place_samples(const kkh_form *form, kkh_tube tube, bool is_upright, uint32_t home,
                               const wide3 positions[PARTS], placed_samples *placed)
{
    const kkh_ring *rings = form->rings[tube];
    const uint32_t last = kkh_tube_rings(tube) - 1;
    const float fading = (tube == KKH_TUBE_TRUNK ? 0.12f : 0.025f) * form->plan->size;
    const wide zero = wide_splat(0.0f);
    uint32_t start = home < last ? home : last - 1;
    while (start > 0 && any_before(&rings[start], is_upright, positions))
        start--;
    for (size_t part = 0; part < PARTS; part++) {
        ring_coords at[2] = {in_ring(&rings[start], is_upright, positions[part]),
                             in_ring(&rings[start + 1], is_upright, positions[part])};
        wide first = wide_splat((float)start);
        for (uint32_t ring = start + 2; ring <= last && wide_any_less(zero, at[1].past); ring++) {
            const wide past = at[1].past;
            first = wide_add(first, wide_if_less(zero, past, wide_splat(1.0f), zero));
            at[0] = if_positive(past, at[1], at[0]);
            at[1] = if_positive(past, in_ring(&rings[ring], is_upright, positions[part]), at[1]);
        }
        const wide gap = wide_max(wide_sub(at[0].past, at[1].past), wide_splat(1e-6f));
        wide_store(placed->first + part * WIDE, first);
        for (size_t side = 0; side < 2; side++) {
            const wide far =
                wide_max(wide_sub(wide_div(wide_abs(at[side].past), gap), wide_splat(0.5f)), zero);
            wide_store(placed->u[side] + part * WIDE, at[side].u);
            wide_store(placed->v[side] + part * WIDE, at[side].v);
            wide_store(placed->fade[side] + part * WIDE, wide_times(wide_mul(far, far), -fading));
        }
    }
}

WIDE_INLINE void raise_rings(const kkh_form_plan *plan, const placed_samples *placed, kkh_reach *reach)
{
    wide along_u[HALF_TURN / WIDE], along_v[HALF_TURN / WIDE];
    for (size_t part = 0; part < HALF_TURN / WIDE; part++) {
        along_u[part] = wide_load(plan->reach_u + part * WIDE);
        along_v[part] = wide_load(plan->reach_v + part * WIDE);
    }
    for (size_t lane = 0; lane < KKH_BLOCK; lane++) {
        kkh_reach *rows = reach + (int32_t)placed->first[lane];
        for (size_t side = 0; side < 2; side++) {
            const wide u = wide_splat(placed->u[side][lane]), v = wide_splat(placed->v[side][lane]);
            const wide fade = wide_splat(placed->fade[side][lane]);
            for (size_t part = 0; part < HALF_TURN / WIDE; part++) {
                float *row = rows[side] + part * WIDE;
                const wide along = wide_add(wide_mul(u, along_u[part]), wide_mul(v, along_v[part]));
                wide_store(row, wide_max(wide_add(fade, along), wide_load(row)));
                wide_store(row + HALF_TURN, wide_max(wide_sub(fade, along), wide_load(row + HALF_TURN)));
            }
        }
    }
}

static void reach_skin(kkh_form *form, kkh_tube tube, kkh_ring_span span, const float *skin)
{
    const kkh_tube_samples *samples = &form->plan->samples[tube];
    const uint32_t end = samples->ring_starts[span.first + span.count];
    uint32_t home = span.first;
    for (uint32_t first = samples->ring_starts[home]; first < end; first += KKH_BLOCK) {
        const uint32_t *points = samples->points + first;
        uint32_t padded[KKH_BLOCK];
        if (end - first < KKH_BLOCK) {
            for (uint32_t lane = 0; lane < KKH_BLOCK; lane++)
                padded[lane] = points[lane < end - first ? lane : 0];
            points = padded;
        }
        wide3 positions[PARTS];
        for (size_t part = 0; part < PARTS; part++)
            positions[part] = wide_gather_xyz(skin, points + part * WIDE, 3);
        while (samples->ring_starts[home + 1] <= first)
            home++;
        placed_samples placed;
        if (kkh_tube_is_arm(tube))
            place_samples(form, tube, false, home, positions, &placed);
        else
            place_samples(form, tube, true, home, positions, &placed);
        raise_rings(form->plan, &placed, form->skin[tube]);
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
    const wide gap = wide_splat(drape->dart_gap * form->scale);
    kkh_reach closest[KKH_RINGS]; /* of the darted rings */
    for (uint32_t ring = 0; ring < count; ring++) {
        const uint32_t dart = first + ring - drape->darted.first;
        const wide ease = wide_splat(drape->ease[first + ring] * form->scale);
        const uint32_t above = ring > 0 ? ring - 1 : 0;
        const wide narrowing =
            wide_splat(drape->taper[first + ring] * (rings[ring].along - rings[above].along));
        const wide steepest = wide_splat(DART_TAPER * (rings[ring].along - rings[above].along));
        const float *skin = form->skin[tube][first + ring];
        const bool empty = skin[0] < 0.5f * KKH_NO_REACH;
        EACH_SPOKES(spoke)
        {
            wide value = wide_add(empty ? wide_splat(0.0f) : wide_load(skin + spoke), ease);
            value = wide_max(value, wide_load(form->worn[tube][first + ring] + spoke));
            wide least = value;
            if (ring > 0) {
                const wide hanging = wide_load(reach[above] + spoke);
                value = empty ? hanging : wide_max(value, wide_sub(hanging, narrowing));
            }
            if (dart < drape->darted.count) {
                if (dart > 0)
                    least = wide_max(least, wide_sub(wide_load(closest[dart - 1] + spoke), steepest));
                wide_store(closest[dart] + spoke, empty ? value : least);
                value = empty ? value : wide_min(value, wide_add(least, gap));
            }
            wide_store(reach[ring] + spoke, value);
        }
    }
    for (int pass = 0; pass < BRIDGING_PASSES; pass++)
        even_out(reach, rings, count, true);
    even_out(reach, rings, count, false);
    for (uint32_t dart = 0; dart < drape->darted.count; dart++) {
        float *row = reach[drape->darted.first - first + dart];
        EACH_SPOKES(spoke)
        {
            const wide least = wide_load(closest[dart] + spoke);
            wide_store(row + spoke, wide_min(wide_max(wide_load(row + spoke), least), wide_add(least, gap)));
        }
    }
    even_out(reach, rings, count, false);

    for (uint32_t ring = 0; ring < count; ring++) {
        if (drape->bulk[first + ring] < 0.0f)
            continue;
        const wide bulk = wide_splat(drape->bulk[first + ring] * form->scale);
        EACH_SPOKES(spoke)
        wide_store(form->worn[tube][first + ring] + spoke, wide_add(wide_load(reach[ring] + spoke), bulk));
    }
    for (uint32_t at = 0; at < drape->bloused.count; at++)
        for (size_t spoke = 0; spoke < KKH_SPOKES; spoke++)
            reach[drape->bloused.first - first + at][spoke] += drape->blousing[at] * form->scale;
}

/* A ring on its way from reaches to nodes. */
typedef struct outline {
    float middle_u, middle_v, half_u, half_v; /* of its box */
    float polar_u[KKH_SPOKES], polar_v[KKH_SPOKES];
    float lengths[ROW];
} outline;

/* `value` is of the spokes from `spoke` on. */
WIDE_INLINE void put_in_row(float row[ROW], size_t spoke, wide value)
{
    wide_store(row + 1 + spoke, value);
    if (spoke == 0)
        row[ROW - 1] = row[1];
    if (spoke + WIDE == KKH_SPOKES)
        row[0] = row[KKH_SPOKES];
}

/* The hull's sides as polar points about the middle of its box, which is stretched to a square. */
WIDE_INLINE void find_polar_points(const kkh_form_plan *plan, const kkh_reach reach, outline *ring)
{
    const float least = 0.002f * plan->size;
    ring->middle_u = 0.5f * (reach[KKH_SPOKES / 4] - reach[3 * KKH_SPOKES / 4]);
    ring->middle_v = 0.5f * (reach[0] - reach[HALF_TURN]);
    ring->half_u = kkh_max(0.5f * (reach[KKH_SPOKES / 4] + reach[3 * KKH_SPOKES / 4]), least);
    ring->half_v = kkh_max(0.5f * (reach[0] + reach[HALF_TURN]), least);
    EACH_SPOKES(spoke)
    {
        const wide middle = project(wide_splat(ring->middle_u), wide_splat(ring->middle_v),
                                    plan->reach_u + spoke, plan->reach_v + spoke);
        const wide nearness = wide_div(
            wide_splat(1.0f), wide_max(wide_sub(wide_load(reach + spoke), middle), wide_splat(least)));
        wide_store(ring->polar_u + spoke,
                   wide_mul(wide_times(wide_load(plan->reach_u + spoke), ring->half_u), nearness));
        wide_store(ring->polar_v + spoke,
                   wide_mul(wide_times(wide_load(plan->reach_v + spoke), ring->half_v), nearness));
    }
}

/* Where each spoke leaves the hull. The polar points give the inverse of that distance as one more reach. */
WIDE_INLINE void trace_spokes(const kkh_form_plan *plan, outline *ring)
{
    wide most[HALF_TURN / WIDE], least[HALF_TURN / WIDE];
    for (size_t part = 0; part < HALF_TURN / WIDE; part++) {
        most[part] = wide_splat(0.5f);
        least[part] = wide_splat(-0.5f);
    }
    for (size_t side = 0, step = plan->is_coarse ? 2 : 1; side < KKH_SPOKES; side += step) {
        for (size_t part = 0; part < HALF_TURN / WIDE; part++) {
            const wide along = project(wide_splat(ring->polar_u[side]), wide_splat(ring->polar_v[side]),
                                       plan->spoke_u + part * WIDE, plan->spoke_v + part * WIDE);
            most[part] = wide_max(most[part], along);
            least[part] = wide_min(least[part], along);
        }
    }
    for (size_t part = 0; part < HALF_TURN / WIDE; part++) {
        put_in_row(ring->lengths, part * WIDE, wide_div(wide_splat(0.25f), most[part]));
        put_in_row(ring->lengths, HALF_TURN + part * WIDE, wide_div(wide_splat(-0.25f), least[part]));
    }
}

WIDE_INLINE void place_nodes(const kkh_form_plan *plan, const kkh_ring *frame, const outline *ring,
                             float nodes[3][ROW])
{
    const wide3 origin = wide3_splat(frame->origin);
    const wide3 along_u = wide3_splat(frame->u), along_v = wide3_splat(frame->v);
    EACH_SPOKES(spoke)
    {
        const wide own = wide_load(ring->lengths + 1 + spoke);
        const wide rounded = wide_add(wide_add(own, own), wide_add(wide_load(ring->lengths + spoke),
                                                                   wide_load(ring->lengths + 2 + spoke)));
        const wide u = wide_add(wide_splat(ring->middle_u), wide_mul(wide_times(rounded, ring->half_u),
                                                                     wide_load(plan->spoke_u + spoke)));
        const wide v = wide_add(wide_splat(ring->middle_v), wide_mul(wide_times(rounded, ring->half_v),
                                                                     wide_load(plan->spoke_v + spoke)));
        const wide3 node = wide3_add(origin, wide3_add_scaled(wide3_scale(along_u, u), along_v, v));
        put_in_row(nodes[0], spoke, node.x);
        put_in_row(nodes[1], spoke, node.y);
        put_in_row(nodes[2], spoke, node.z);
    }
}

/* Each step reads across the vectors that the last one wrote, which stalls until they have reached the cache.
 * So it takes several rings before the next begins. */
static void trace_rings(const kkh_form_plan *plan, const kkh_ring *frames, kkh_reach *reach, uint64_t wanted,
                        float (*nodes)[3][ROW])
{
    enum {
        BATCH = 8
    };
    outline rings[BATCH];
    while (wanted != 0) {
        size_t listed[BATCH], batch = 0;
        for (; wanted != 0 && batch < BATCH; wanted &= wanted - 1)
            listed[batch++] = kkh_bit_next(&wanted, 0, KKH_RINGS);
        for (size_t at = 0; at < batch; at++)
            find_polar_points(plan, reach[listed[at]], &rings[at]);
        for (size_t at = 0; at < batch; at++)
            trace_spokes(plan, &rings[at]);
        for (size_t at = 0; at < batch; at++)
            place_nodes(plan, &frames[listed[at]], &rings[at], nodes[listed[at]]);
    }
}

WIDE_INLINE wide3 load_nodes(float nodes[3][ROW], size_t at)
{
    return (wide3){wide_load(nodes[0] + at), wide_load(nodes[1] + at), wide_load(nodes[2] + at)};
}

static void drape_tube(kkh_form *form, kkh_tube tube, const kkh_tube_drape *drape, float *positions,
                       float *normals)
{
    kkh_reach reach[KKH_RINGS];
    float nodes[KKH_RINGS][3][ROW];
    const size_t count = drape->span.count;
    if (count == 0)
        return;
    const uint64_t all = UINT64_MAX >> (KKH_RINGS - count), read = all & ~drape->unread;
    hang(form, tube, drape, reach);
    trace_rings(form->plan, form->rings[tube] + drape->span.first, reach,
                (read | read << 1 | read >> 1) & all, nodes);
    KKH_EACH_BIT (ring, &read, (uint32_t)count) {
        const size_t above = ring > 0 ? ring - 1 : 0;
        const size_t below = ring + 1 < count ? ring + 1 : ring;
        EACH_SPOKES(spoke)
        {
            const wide3 around =
                wide3_sub(load_nodes(nodes[ring], spoke + 2), load_nodes(nodes[ring], spoke));
            const wide3 down =
                wide3_sub(load_nodes(nodes[below], spoke + 1), load_nodes(nodes[above], spoke + 1));
            const size_t node = drape->first_node + (size_t)ring * KKH_SPOKES + spoke;
            wide_store_xyz(positions + 3 * node, load_nodes(nodes[ring], spoke + 1));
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

WIDE_INLINE wide load_field(const int32_t *steps, float step)
{
    return wide_mul(wide_int_to_float(wide_int_load(steps)), wide_splat(step));
}

/* Each quad of a row is one vertex's, so that only the finished sums need transposing. */
typedef struct quad_sums {
    wide positions[4];
    wide normals[4];
} quad_sums;

#define SPREAD(quads, lane) WIDE_SHUFFLE(quads, quads, lane, lane, lane, lane)

/* Points are named by their first float. */
WIDE_INLINE void add_point(quad_sums *sums, size_t row, const kkh_oriented_points *source,
                           const uint32_t *points, wide weight)
{
    sums->positions[row] =
        wide_add(sums->positions[row], wide_mul(wide_load_quads(source->positions, points + row, 1), weight));
    sums->normals[row] =
        wide_add(sums->normals[row], wide_mul(wide_load_quads(source->normals, points + row, 1), weight));
}

WIDE_INLINE void add_term(quad_sums *sums, const kkh_oriented_points *source, const uint32_t *points,
                          wide weights)
{
    add_point(sums, 0, source, points, SPREAD(weights, 0));
    add_point(sums, 1, source, points, SPREAD(weights, 1));
    add_point(sums, 2, source, points, SPREAD(weights, 2));
    add_point(sums, 3, source, points, SPREAD(weights, 3));
}

WIDE_INLINE void add_cell(quad_sums *sums, const kkh_oriented_points *nodes,
                          const struct kkh_unpacked_cell *cell, size_t lane)
{
    const kkh_oriented_points below = {nodes->positions + (size_t)3 * KKH_SPOKES,
                                       nodes->normals + (size_t)3 * KKH_SPOKES};
    const wide weight = load_field(cell->weights + lane, 1.0f / KKH_TERM_STEPS);
    const wide around = load_field(cell->around + lane, 1.0f / KKH_CELL_STEPS);
    const wide lower = wide_mul(weight, load_field(cell->down + lane, 1.0f / KKH_CELL_STEPS));
    for (size_t ring = 0; ring < 2; ring++) {
        const wide share = ring == 0 ? wide_sub(weight, lower) : lower;
        const wide next = wide_mul(share, around);
        add_term(sums, ring == 0 ? nodes : &below, cell->corners[0] + lane, wide_sub(share, next));
        add_term(sums, ring == 0 ? nodes : &below, cell->corners[1] + lane, next);
    }
}

WIDE_INLINE wide3 raise_above_skin(const kkh_bind_job *job, const kkh_bind_term *guard, size_t lane,
                                   wide3 position)
{
    const wide3 skin = wide_gather_xyz(job->skin.positions, guard->words + lane, 3);
    const wide3 up = wide_gather_xyz(job->skin.normals, guard->words + lane, 3);
    const wide least = wide_int_to_float(wide_int_load((const int32_t *)guard[1].words + lane));
    const wide lack =
        wide_sub(wide_mul(least, wide_splat(job->step)), wide3_dot(wide3_sub(position, skin), up));
    return wide3_add_scaled(position, up,
                            wide_min(wide_max(lack, wide_splat(0.0f)), wide_splat(MOST_RAISE * job->scale)));
}

static void bind_block(const kkh_bind_job *job, const kkh_bind_block *block, float *positions, float *normals)
{
    const kkh_bind_term *terms = job->terms + block->first_term;
    const wide zero = wide_splat(0.0f);
    wide3 facings[PARTS];
    kkh_prefetch_ahead(block, 2 * sizeof *block, sizeof *block);
    kkh_prefetch_ahead(positions, READ_AHEAD, 3 * sizeof(float) * KKH_BLOCK);
    kkh_prefetch_ahead(normals, READ_AHEAD, 3 * sizeof(float) * KKH_BLOCK);
    kkh_unpacked_block unpacked;
    KKH_WIDE_NAME(kkh_unpack_block)(job, block, &unpacked);
    for (size_t lane = 0; lane < KKH_BLOCK; lane += WIDE) {
        quad_sums sums = {{zero, zero, zero, zero}, {zero, zero, zero, zero}};
        for (size_t term = 0; term < block->skin_terms; term++)
            add_term(&sums, &job->skin, unpacked.points[term] + lane,
                     load_field(unpacked.weights[term] + lane, 1.0f / KKH_TERM_STEPS));
        for (size_t cell = 0; cell < block->cell_terms; cell++)
            add_cell(&sums, &job->nodes, &unpacked.cells[cell], lane);
        wide_transpose(sums.positions);
        wide_transpose(sums.normals);
        const wide3 normal = {sums.normals[0], sums.normals[1], sums.normals[2]};
        const wide3 offset = wide3_add_scaled(load_lanes(block->shift, lane, job->step), normal,
                                              load_steps(block->lift + lane, job->step));
        wide3 position = wide3_add((wide3){sums.positions[0], sums.positions[1], sums.positions[2]}, offset);
        if (block->guard_terms > 0)
            position = raise_above_skin(job, &terms[block->skin_terms], lane, position);
        if (job->pressed || job->sunk)
            position = wide3_add_scaled(position, normal, load_steps(unpacked.sinks + lane, job->step));
        wide_store_xyz(positions + 3 * lane, position);
        facings[lane / WIDE] = wide3_add(
            normal, load_lanes((const int16_t(*)[KKH_BLOCK])unpacked.turns, lane, 1.0f / KKH_TURN_STEPS));
    }
    for (size_t part = 0; part < PARTS; part++)
        wide_store_xyz(normals + 3 * part * WIDE, wide3_unit(facings[part]));
}

const kkh_cloth_kernels KKH_WIDE_NAME(kkh_cloth) = {reach_skin, drape_tube, bind_block};
