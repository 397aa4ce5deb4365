#include "shape/shape.h"

#include "shape/sum.h"
#include "shape/weights.h"

#include <float.h>
#include <string.h>

enum {
    TERM_WORDS = 2 * KKH_MAX_TARGETS * KKH_LAYER_SIDES / 64
};

/* Dense layers that wait to be summed in one pass. */
typedef struct batch {
    size_t count;
    const int16_t *values[KKH_DENSE_BATCH];
    int16_t weights[KKH_DENSE_BATCH];
} batch;

typedef struct update {
    kkh_shape *shape;
    const kkh_sum_kernels *kernels;
    batch batches[KKH_LAYER_SIDES];
    bool moved_any;
    bool moved_all;
    uint64_t pending[TERM_WORDS]; /* which of the shape's pending weights are in use */
} update;

static size_t side_size(const kkh_shape_plan *plan)
{
    return (size_t)plan->layers->block_count * KKH_BLOCK_VALUES;
}

static size_t lowest_count(const kkh_shape_plan *plan)
{
    return (size_t)kkh_blocks_for(plan->point_count / KKH_BLOCK) * KKH_BLOCK;
}

static uint32_t term_count(const kkh_shape_plan *plan)
{
    return plan->layers->layer_count * KKH_LAYER_SIDES;
}

size_t kkh_shape_size(const kkh_shape_plan *plan, bool merges)
{
    const size_t floats = 4 * (size_t)plan->point_count + lowest_count(plan) + plan->pack->info.slider_count;
    const size_t integers = KKH_LAYER_SIDES * side_size(plan) + (merges ? term_count(plan) : 0);
    const size_t size = floats * sizeof(float) + integers * sizeof(int32_t);
    return (size + KKH_ALIGNMENT - 1) / KKH_ALIGNMENT * KKH_ALIGNMENT;
}

void kkh_shape_start(kkh_shape *shape, const kkh_shape_plan *plan, bool merges, void *memory)
{
    const size_t size = side_size(plan);
    *shape = (kkh_shape){.plan = plan, .points = memory};
    shape->sums = (int32_t *)(shape->points + 4 * (size_t)plan->point_count);
    shape->lowest = (float *)(shape->sums + KKH_LAYER_SIDES * size);
    shape->values = shape->lowest + lowest_count(plan);
    memcpy(shape->sums, plan->base, 2 * size * sizeof(int32_t));
    memset(shape->sums + KKH_LAYER_BOTH * size, 0, size * sizeof(int32_t));
    for (size_t block = 0; block < lowest_count(plan); block++)
        shape->lowest[block] = FLT_MAX;
    if (merges)
        shape->pending =
            memset(shape->values + plan->pack->info.slider_count, 0, term_count(plan) * sizeof(int32_t));
}

static void sum_batch(update *run, size_t side)
{
    batch *waiting = &run->batches[side];
    if (waiting->count == 0)
        return;
    if (waiting->count % 2 != 0) {
        waiting->values[waiting->count] = waiting->values[0];
        waiting->weights[waiting->count] = 0;
    }
    const kkh_shape_plan *plan = run->shape->plan;
    run->kernels->add_dense(run->shape->sums + side * side_size(plan), plan->layers->block_count,
                            waiting->values, waiting->weights, waiting->count);
    waiting->count = 0;
}

static void add_layer(update *run, uint32_t index, size_t side, int32_t weight)
{
    kkh_shape *shape = run->shape;
    const kkh_layer *layer = &shape->plan->layers->layers[index];
    const bool dense = layer->block_count == shape->plan->layers->block_count;
    run->moved_any = true;
    run->moved_all = run->moved_all || dense;
    if (dense && weight == (int16_t)weight) {
        batch *waiting = &run->batches[side];
        waiting->values[waiting->count] = layer->values;
        waiting->weights[waiting->count++] = (int16_t)weight;
        if (waiting->count == KKH_DENSE_BATCH)
            sum_batch(run, side);
        return;
    }
    run->kernels->add_sparse(shape->sums + side * side_size(shape->plan), layer, weight);
    const uint64_t twins = side + 1; /* as bits: the first, the second, or both */
    for (size_t at = 0; !run->moved_all && at < layer->block_count; at++)
        shape->moved_bits[layer->blocks[at] / 32] |= twins << layer->blocks[at] % 32 * 2;
}

static void hear_weight(void *user, uint32_t target, int32_t change)
{
    update *run = user;
    for (size_t side = 0; side < KKH_LAYER_SIDES; side++) {
        const uint32_t layer = run->shape->plan->layers->targets[target].layers[side];
        if (layer == KKH_NONE)
            continue;
        if (run->shape->pending) {
            run->shape->pending[(size_t)layer * KKH_LAYER_SIDES + side] += change;
            kkh_bit_set(run->pending, (size_t)layer * KKH_LAYER_SIDES + side);
        } else {
            add_layer(run, layer, side, change);
        }
    }
}

static void sum_changes(update *run, const float *values)
{
    kkh_shape *shape = run->shape;
    kkh_weight_changes(shape->plan->pack, shape->has_values ? shape->values : NULL, values, hear_weight, run);
    const uint32_t count = shape->pending ? term_count(shape->plan) : 0;
    KKH_EACH_BIT (term, run->pending, count) {
        if (shape->pending[term] != 0)
            add_layer(run, term / KKH_LAYER_SIDES, term % KKH_LAYER_SIDES, shape->pending[term]);
        shape->pending[term] = 0;
    }
    for (size_t side = 0; side < KKH_LAYER_SIDES; side++)
        sum_batch(run, side);
}

static void place_points(update *run)
{
    kkh_shape *shape = run->shape;
    const kkh_shape_plan *plan = shape->plan;
    const uint32_t block_count = plan->point_count / KKH_BLOCK;
    const size_t size = side_size(plan);
    if (run->moved_all)
        kkh_bits_fill(shape->moved_bits, block_count);
    KKH_EACH_BIT (block, shape->moved_bits, block_count) {
        const int32_t *first = shape->sums + (size_t)block / 2 * KKH_BLOCK_VALUES;
        shape->lowest[block] = run->kernels->lowest(first + block % 2 * size, first + KKH_LAYER_BOTH * size,
                                                    plan->floor_bias + (size_t)block * KKH_BLOCK);
    }
    const float floor = run->kernels->least(shape->lowest, lowest_count(plan));
    if (floor != shape->floor) {
        shape->floor = floor;
        run->moved_all = true;
        kkh_bits_fill(shape->moved_bits, block_count);
    }
    KKH_EACH_BIT (block, shape->moved_bits, block_count) {
        const int32_t *first = shape->sums + (size_t)block / 2 * KKH_BLOCK_VALUES;
        run->kernels->place(first + block % 2 * size, first + KKH_LAYER_BOTH * size, block % 2 == 1, floor,
                            shape->points + 4 * (size_t)block * KKH_BLOCK);
    }
}

bool kkh_shape_update(kkh_shape *shape, const float *values)
{
    const kkh_pack *pack = shape->plan->pack;
    update run = {.shape = shape,
                  .kernels = KKH_PICK_WIDE(kkh_sum, pack->info.kernel),
                  .moved_any = !shape->has_values,
                  .moved_all = !shape->has_values};
    memset(shape->moved_bits, 0, sizeof shape->moved_bits);
    sum_changes(&run, values);
    memcpy(shape->values, values, pack->info.slider_count * sizeof *values);
    shape->has_values = true;
    if (run.moved_any)
        place_points(&run);
    shape->moved = run.moved_all ? NULL : shape->moved_bits;
    return run.moved_any;
}

kkh_vec3 kkh_shape_joint(const kkh_shape *shape, uint32_t joint)
{
    const kkh_pack_joint *listed = &shape->plan->pack->joints[joint];
    kkh_vec3 sum = kkh_shape_vertex(shape, listed->vertices[0]);
    for (uint32_t at = 1; at < listed->count; at++)
        sum = kkh_v3_add(sum, kkh_shape_vertex(shape, listed->vertices[at]));
    return kkh_v3_scale(sum, 1.0f / (float)listed->count);
}
