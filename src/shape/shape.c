#include "shape/shape.h"

#include "shape/sum.h"
#include "shape/weights.h"

#include <float.h>
#include <string.h>

enum {
    CLEARING_LAYERS = 2 /* whole layers that take as long to sum as the sums take to clear */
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
    uint64_t pending[KKH_TERM_WORDS]; /* which of the shape's pending weights are in use */
} update;

static size_t side_size(const kkh_shape_plan *plan)
{
    return (size_t)plan->layers->block_count * KKH_BLOCK_VALUES;
}

static size_t lowest_count(const kkh_shape_plan *plan)
{
    return (size_t)kkh_blocks_for(plan->point_count / KKH_BLOCK / KKH_FLOOR_BLOCKS + 1) * KKH_BLOCK;
}

static uint32_t term_count(const kkh_shape_plan *plan)
{
    return plan->layers->layer_count * KKH_LAYER_SIDES;
}

size_t kkh_shape_size(const kkh_shape_plan *plan, bool merges)
{
    const size_t floats = 4 * (size_t)plan->point_count + lowest_count(plan) + plan->pack->info.slider_count;
    const size_t integers = KKH_LAYER_SIDES * side_size(plan) + (merges ? 2 * term_count(plan) : 0);
    const size_t size = floats * sizeof(float) + integers * sizeof(int32_t);
    return (size + KKH_ALIGNMENT - 1) / KKH_ALIGNMENT * KKH_ALIGNMENT;
}

static void make_lopsided(kkh_shape *shape, size_t block)
{
    const size_t size = side_size(shape->plan), first = block * KKH_BLOCK_VALUES;
    memset(shape->sums + KKH_LAYER_FIRST * size + first, 0, KKH_BLOCK_VALUES * sizeof(int32_t));
    memcpy(shape->sums + KKH_LAYER_SECOND * size + first, shape->plan->base + size + first,
           KKH_BLOCK_VALUES * sizeof(int32_t));
    kkh_bit_set(shape->lopsided, block);
}

static void clear_sums(kkh_shape *shape)
{
    memcpy(shape->sums + KKH_LAYER_BOTH * side_size(shape->plan), shape->plan->base,
           (size_t)shape->block_count * KKH_BLOCK_VALUES * sizeof(int32_t));
    memset(shape->lopsided, 0, sizeof shape->lopsided);
    KKH_EACH_BIT (block, shape->plan->lopsided, shape->plan->layers->block_count)
        make_lopsided(shape, block);
}

void kkh_shape_start(kkh_shape *shape, const kkh_shape_plan *plan, bool merges, void *memory)
{
    KKH_ASSERT(plan->layers->block_count % 2 == 0 && plan->layers->block_count <= KKH_MAX_BLOCKS);
    const size_t size = side_size(plan);
    *shape = (kkh_shape){.plan = plan, .points = memory, .block_count = plan->layers->block_count};
    shape->sums = (int32_t *)(shape->points + 4 * (size_t)plan->point_count);
    shape->lowest = (float *)(shape->sums + KKH_LAYER_SIDES * size);
    shape->values = shape->lowest + lowest_count(plan);
    for (size_t block = 0; block < lowest_count(plan); block++)
        shape->lowest[block] = FLT_MAX;
    if (!merges)
        return;
    shape->weights =
        memset(shape->values + plan->pack->info.slider_count, 0, 2 * sizeof(int32_t) * term_count(plan));
    shape->pending = shape->weights + term_count(plan);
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
    run->kernels->add_dense(run->shape->sums + side * side_size(plan), run->shape->block_count,
                            waiting->values, waiting->weights, waiting->count);
    waiting->count = 0;
}

/* A weight of over 16 bits takes several places in the batch. */
static void add_dense_layer(update *run, const kkh_layer *layer, size_t side, int32_t weight)
{
    batch *waiting = &run->batches[side];
    while (weight != 0) {
        const int32_t piece = weight > INT16_MAX ? INT16_MAX : weight < INT16_MIN ? INT16_MIN : weight;
        waiting->values[waiting->count] = layer->values;
        waiting->weights[waiting->count++] = (int16_t)piece;
        weight -= piece;
        if (waiting->count == KKH_DENSE_BATCH)
            sum_batch(run, side);
    }
}

static void add_layer(update *run, uint32_t index, size_t side, int32_t weight)
{
    kkh_shape *shape = run->shape;
    const kkh_layer *layer = &shape->plan->layers->layers[index];
    const bool dense = layer->block_count == shape->plan->layers->block_count;
    run->moved_any = true;
    run->moved_all = run->moved_all || dense;
    for (size_t at = 0; side != KKH_LAYER_BOTH && at < layer->block_count; at++)
        if (!kkh_bit_test(shape->lopsided, layer->blocks[at]))
            make_lopsided(shape, layer->blocks[at]);
    if (dense && weight >= 2 * INT16_MIN && weight <= -2 * INT16_MIN) {
        add_dense_layer(run, layer, side, weight);
        return;
    }
    run->kernels->add_sparse(shape->sums + side * side_size(shape->plan), shape->block_count, layer, weight);
    const uint64_t twins = side + 1; /* as bits: the first, the second, or both */
    for (size_t at = 0; !run->moved_all && at < layer->block_count && layer->blocks[at] < shape->block_count;
         at++)
        shape->moved_bits[layer->blocks[at] / 32] |= twins << layer->blocks[at] % 32 * 2;
}

static void add_target(void *user, uint32_t target, int32_t change)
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

static const kkh_layer *layer_of(const kkh_shape *shape, uint32_t term)
{
    return &shape->plan->layers->layers[term / KKH_LAYER_SIDES];
}

static int32_t counted(const kkh_shape *shape, uint32_t term, int32_t weight)
{
    const int32_t least = shape->least_weights[term / KKH_LAYER_SIDES];
    return weight * ((weight >= least) | (weight <= -least));
}

/* Adds the pending changes to the weights. If summing every weight from scratch reads less than summing the
 * changes, as between unrelated people, it clears the sums and makes every weight pending. */
static void commit_pending(update *run)
{
    kkh_shape *shape = run->shape;
    const uint32_t count = term_count(shape->plan), whole = shape->plan->layers->block_count;
    size_t changed_blocks = 0;
    size_t summed_blocks = shape->summed_blocks;
    bool is_whole = false;
    for (size_t word = 0; word < kkh_words_for(count); word++) {
        uint64_t summed = shape->summed[word] & ~run->pending[word];
        for (uint64_t left = run->pending[word]; left != 0; left &= left - 1) {
            const uint32_t bit = kkh_bit_next(&left, 0, 64), term = 64 * (uint32_t)word + bit;
            int32_t before = shape->weights[term], after = shape->weights[term] += shape->pending[term];
            if (shape->least_weights) {
                before = counted(shape, term, before);
                after = counted(shape, term, after);
                shape->pending[term] = after - before;
            }
            const size_t blocks = layer_of(shape, term)->block_count * (size_t)(after != before);
            summed_blocks = summed_blocks + blocks * (after != 0) - blocks * (before != 0);
            summed |= (uint64_t)(after != 0) << bit;
            changed_blocks += blocks;
            is_whole |= blocks == whole;
        }
        shape->summed[word] = summed;
    }
    shape->summed_blocks = summed_blocks;
    run->moved_all = run->moved_all || is_whole;
    if (changed_blocks <= summed_blocks + (size_t)CLEARING_LAYERS * whole)
        return;
    clear_sums(shape);
    run->moved_any = run->moved_all = true;
    memcpy(shape->pending, shape->weights, count * sizeof *shape->weights);
    for (uint32_t term = 0; shape->least_weights && term < count; term++)
        shape->pending[term] = counted(shape, term, shape->pending[term]);
    memcpy(run->pending, shape->summed, kkh_words_for(count) * sizeof *run->pending);
}

/* Most layers end before the hardware prefetcher would start on them. */
static void prefetch_layer(const kkh_layer *layer)
{
    const size_t count = (size_t)(layer->block_count < 16 ? layer->block_count : 16) * KKH_BLOCK_VALUES;
    KKH_PREFETCH(layer->blocks);
    for (size_t at = 0; at < count; at += KKH_ALIGNMENT / sizeof *layer->values)
        KKH_PREFETCH(layer->values + at);
}

static void sum_pending(update *run)
{
    kkh_shape *shape = run->shape;
    const uint32_t count = term_count(shape->plan);
    commit_pending(run);
    for (uint32_t term = kkh_bit_next(run->pending, 0, count), next; term < count; term = next) {
        next = kkh_bit_next(run->pending, term + 1, count);
        if (next < count)
            prefetch_layer(layer_of(shape, next));
        const int32_t change = shape->pending[term];
        size_t side = term % KKH_LAYER_SIDES;
        if (side == KKH_LAYER_FIRST && shape->pending[term + 1] == change) { /* left and right move alike */
            shape->pending[term + 1] = 0;
            side = KKH_LAYER_BOTH;
        }
        if (change != 0)
            add_layer(run, term / KKH_LAYER_SIDES, side, change);
        shape->pending[term] = 0;
    }
}

static void sum_changes(update *run, const float *values)
{
    kkh_shape *shape = run->shape;
    if (!shape->has_values)
        clear_sums(shape);
    kkh_weight_changes(shape->plan->pack, shape->has_values ? shape->values : NULL, values, add_target, run);
    if (shape->pending)
        sum_pending(run);
    for (size_t side = 0; side < KKH_LAYER_SIDES; side++)
        sum_batch(run, side);
}

static void place_points(update *run)
{
    kkh_shape *shape = run->shape;
    const kkh_shape_plan *plan = shape->plan;
    const uint32_t block_count = 2 * shape->block_count;
    const kkh_sums sums = {shape->sums, side_size(plan), shape->lopsided};
    if (run->moved_all)
        kkh_bits_fill(shape->moved_bits, block_count);
    for (uint32_t block = 0; (block = kkh_bit_next(shape->moved_bits, block, block_count)) < block_count;) {
        const size_t first = block - block % KKH_FLOOR_BLOCKS;
        block = first + KKH_FLOOR_BLOCKS < block_count ? (uint32_t)first + KKH_FLOOR_BLOCKS : block_count;
        shape->lowest[first / KKH_FLOOR_BLOCKS] =
            run->kernels->lowest(&sums, plan->floor_bias, first / 2, block / 2);
    }
    const float floor = run->kernels->least(shape->lowest, lowest_count(plan));
    if (floor != shape->floor) {
        shape->floor = floor;
        run->moved_all = true;
        kkh_bits_fill(shape->moved_bits, block_count);
    }
    for (uint32_t block = 0; (block = kkh_bit_next(shape->moved_bits, block, block_count)) < block_count;) {
        const size_t first = block / 2;
        block = kkh_bit_next_clear(shape->moved_bits, block, block_count);
        run->kernels->place(&sums, first, (block + 1) / 2, floor, shape->points);
    }
}

static bool are_in_range(const kkh_pack *pack, const float *values)
{
    for (uint32_t slider = 0; slider < pack->info.slider_count; slider++)
        if (!(values[slider] >= pack->sliders[slider].shown.minimum &&
              values[slider] <= pack->sliders[slider].shown.maximum))
            return false;
    return true;
}

bool kkh_shape_update(kkh_shape *shape, const float *values)
{
    const kkh_pack *pack = shape->plan->pack;
    update run = {.shape = shape,
                  .kernels = KKH_PICK_WIDE(kkh_sum, pack->info.kernel),
                  .moved_any = !shape->has_values,
                  .moved_all = !shape->has_values};
    KKH_ASSERT(term_count(shape->plan) <= KKH_TERM_WORDS * 64);
    KKH_ASSERT(are_in_range(pack, values));
    memset(shape->moved_bits, 0, sizeof shape->moved_bits);
    sum_changes(&run, values);
    memcpy(shape->values, values, pack->info.slider_count * sizeof *values);
    shape->has_values = true;
    if (run.moved_any)
        place_points(&run);
    shape->moved = run.moved_all ? NULL : shape->moved_bits;
    return run.moved_any;
}

void kkh_shape_reset_block(kkh_shape *shape, uint32_t block)
{
    if (block / 2 >= shape->block_count)
        return;
    const kkh_sums sums = {shape->sums, side_size(shape->plan), shape->lopsided};
    if (!kkh_shape_has_placed(shape, block))
        KKH_PICK_WIDE(kkh_sum, shape->plan->pack->info.kernel)
            ->place(&sums, block / 2, block / 2 + 1, shape->floor, shape->points);
    kkh_bit_set(shape->moved_bits, block);
}

kkh_vec3 kkh_shape_summed_point(const kkh_shape *shape, uint32_t point)
{
    const size_t block = point / KKH_BLOCK / 2, twin = point / KKH_BLOCK % 2, size = side_size(shape->plan);
    const int32_t *sums = shape->sums + block * KKH_BLOCK_VALUES + point % KKH_BLOCK;
    const bool is_lopsided = kkh_bit_test(shape->lopsided, block);
    float xyz[3];
    for (size_t axis = 0; axis < 3; axis++, sums += KKH_BLOCK) {
        const uint32_t own = is_lopsided ? (uint32_t)sums[twin * size] : 0;
        xyz[axis] = (float)(int32_t)((uint32_t)sums[KKH_LAYER_BOTH * size] + own) * KKH_METRES_PER_UNIT;
    }
    return kkh_v3(twin == KKH_LAYER_FIRST ? xyz[0] : -xyz[0], xyz[1], xyz[2]);
}

kkh_vec3 kkh_shape_joint(const kkh_shape *shape, uint32_t joint)
{
    const kkh_pack_joint *listed = &shape->plan->pack->joints[joint];
    KKH_ASSERT(joint < shape->plan->pack->joint_count && listed->count > 0);
    kkh_vec3 sum = kkh_shape_vertex(shape, listed->vertices[0]);
    for (uint32_t at = 1; at < listed->count; at++)
        sum = kkh_v3_add(sum, kkh_shape_vertex(shape, listed->vertices[at]));
    return kkh_v3_scale(sum, 1.0f / (float)listed->count);
}
