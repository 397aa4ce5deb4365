/* Which points of the skin and nodes of the dress form a point of cloth moves with. */
#include "garment/cut/cut.h"

/* Shares out the steps so that no rounding builds up: each term gets what takes the sum nearest to its due.
 */
typedef struct binder {
    const kkh_cutting *cutting;
    kkh_cloth_binding binding;
    float due;
    int32_t given;
} binder;

static int32_t steps_for(binder *work, float weight)
{
    const int32_t before = work->given;
    work->due = kkh_min(work->due + weight, 1.0f);
    work->given = (int32_t)(work->due * KKH_TERM_STEPS + 0.5f);
    return work->given - before;
}

static void add_to_sums(kkh_cloth_binding *binding, const kkh_oriented_points *source, uint32_t index,
                        float weight)
{
    binding->position = kkh_v3_add_scaled(binding->position, kkh_v3_at(source->positions, index), weight);
    binding->normal = kkh_v3_add_scaled(binding->normal, kkh_v3_at(source->normals, index), weight);
}

static void add_cell(binder *work, kkh_tube tube, float place, const float direction[2], float half_turns,
                     float weight)
{
    const kkh_tube_drape *drape = &work->cutting->drapes[tube];
    KKH_ASSERT(drape->span.count >= 2 && work->binding.cell_count < KKH_CELL_TERMS);
    const float last = (float)(drape->span.count - 1);
    const float down = kkh_clamp(kkh_ring_at_place(tube, place) - (float)drape->span.first, 0.0f, last);
    const float turns = kkh_atan2(direction[0], direction[1]) / (2.0f * KKH_PI) + 1.0f + 0.5f * half_turns;
    const uint32_t around = (uint32_t)(turns * (KKH_SPOKES * KKH_CELL_STEPS) + 0.5f);
    const uint32_t ring = (uint32_t)kkh_min(down, last - 1.0f);
    const uint32_t node = drape->first_node + ring * KKH_SPOKES + around / KKH_CELL_STEPS % KKH_SPOKES;
    const kkh_cell_place cell = {(int32_t)node, steps_for(work, weight),
                                 (int32_t)((down - (float)ring) * KKH_CELL_STEPS + 0.5f),
                                 (int32_t)(around % KKH_CELL_STEPS)};
    if (cell.weight == 0)
        return;
    work->binding.cells[work->binding.cell_count++] = cell;
    for (uint32_t corner = 0; corner < 4; corner++) {
        const int32_t steps = cell.weight * (corner / 2 ? cell.down : KKH_CELL_STEPS - cell.down) *
                              (corner % 2 ? cell.around : KKH_CELL_STEPS - cell.around);
        add_to_sums(&work->binding, &work->cutting->nodes,
                    (corner % 2 ? kkh_next_node_around(node) : node) + corner / 2 * KKH_SPOKES,
                    (float)steps / (KKH_TERM_STEPS * KKH_CELL_STEPS * KKH_CELL_STEPS));
    }
}

static void add_skin(binder *work, uint32_t point, float weight)
{
    kkh_cloth_binding *binding = &work->binding;
    const int32_t steps = steps_for(work, weight);
    if (steps == 0)
        return;
    binding->skin[binding->skin_count] = point;
    binding->skin_weights[binding->skin_count++] = steps;
    add_to_sums(binding, &work->cutting->mannequin->skin, point, (float)steps / KKH_TERM_STEPS);
}

kkh_cloth_binding kkh_cut_binding(const kkh_cutting *cutting, const kkh_cloth_point *point)
{
    const float *values = point->values;
    const kkh_tube limb = kkh_point_limb(point);
    const float least = 0.01f; /* below it, a term is not worth its time */
    float trunk = values[KKH_POINT_TRUNK_WEIGHT];
    float on_limb = values[KKH_POINT_LIMB_WEIGHT];
    trunk = trunk > least && cutting->drapes[KKH_TUBE_TRUNK].span.count > 0 ? trunk : 0.0f;
    on_limb = on_limb > least && cutting->drapes[limb].span.count > 0 ? on_limb : 0.0f;
    const float held = trunk + on_limb;
    const float factor = held > 1.0f - 2.0f * least ? 1.0f / held : 1.0f;

    binder work = {.cutting = cutting, .binding.is_guarded = values[KKH_POINT_SLACK] > 0.0f};
    const float sink = trunk > 0.0f && on_limb > 0.0f ? 0.0f : values[KKH_POINT_SINK];
    for (int far = 0; far < (sink > 0.0f ? 2 : 1); far++) {
        const float share = factor * (far ? sink : 1.0f - sink);
        if (trunk > 0.0f)
            add_cell(&work, KKH_TUBE_TRUNK, values[KKH_GAUGE_LEVEL], values + KKH_POINT_TRUNK_U, (float)far,
                     trunk * share);
        if (on_limb > 0.0f)
            add_cell(&work, limb, values[kkh_tube_is_arm(limb) ? KKH_GAUGE_ARM : KKH_GAUGE_LEVEL],
                     values + KKH_POINT_LIMB_U, (float)far, on_limb * share);
    }
    if (held > 1.0f - 2.0f * least)
        return work.binding;
    kkh_influences follows = point->follows;
    kkh_influences_normalise(&follows, KKH_SKIN_TERMS);
    for (uint32_t term = 0; term < follows.count; term++)
        add_skin(&work, follows.ids[term], follows.weights[term] * (1.0f - held));
    return work.binding;
}
