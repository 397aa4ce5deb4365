#include "shape/sum.h"

#include "base/wide.h"

#include <float.h>

enum {
    LINE = 32 /* values in a cache line */
};

/* A layer is read once and seldom twice, so it is rarely in a near cache. The address may lie past the
 * layer's end, so it is computed as an integer: as a pointer that would be undefined. */
WIDE_INLINE void read_ahead(const int16_t *values, size_t lines)
{
    KKH_PREFETCH((const void *)((uintptr_t)values + lines * LINE * sizeof *values));
}

/* Inlined with a constant `pairs`, so that the weights and pointers stay in registers. */
WIDE_INLINE void add_pairs(int32_t *sums, size_t size, const int16_t *const *values, const int16_t *weights,
                           size_t pairs)
{
    wide_int packed[KKH_DENSE_BATCH / 2];
    const int16_t *from[KKH_DENSE_BATCH];
    for (size_t pair = 0; pair < pairs; pair++) {
        packed[pair] = wide_int_splat(
            (int32_t)((uint32_t)(uint16_t)weights[2 * pair + 1] << 16 | (uint16_t)weights[2 * pair]));
        from[2 * pair] = values[2 * pair];
        from[2 * pair + 1] = values[2 * pair + 1];
    }
    for (size_t at = 0; at < size; at += (size_t)2 * WIDE) {
        wide_int low = wide_int_splat(0);
        wide_int high = low;
        for (size_t pair = 0; pair < pairs; pair++)
            wide_short_weigh(wide_short_load(from[2 * pair] + at), wide_short_load(from[2 * pair + 1] + at),
                             packed[pair], &low, &high);
        for (size_t layer = 0; at % LINE == 0 && layer < 2 * pairs; layer++)
            read_ahead(from[layer] + at, 8);
        wide_int_in_order(&low, &high);
        wide_int_store(sums + at, wide_int_add(wide_int_load(sums + at), low));
        wide_int_store(sums + at + WIDE, wide_int_add(wide_int_load(sums + at + WIDE), high));
    }
}

static void add_dense(int32_t *sums, uint32_t block_count, const int16_t *const *values,
                      const int16_t *weights, size_t count)
{
    const size_t size = (size_t)block_count * KKH_BLOCK_VALUES;
    if (count > 6)
        add_pairs(sums, size, values, weights, 4);
    else if (count > 4)
        add_pairs(sums, size, values, weights, 3);
    else if (count > 2)
        add_pairs(sums, size, values, weights, 2);
    else
        add_pairs(sums, size, values, weights, 1);
}

static void add_sparse(int32_t *sums, const kkh_layer *layer, int32_t weight)
{
    const int16_t *values = layer->values;
    const uint16_t *end = layer->blocks + layer->block_count;
    for (const uint16_t *block = layer->blocks; block < end; block++, values += KKH_BLOCK_VALUES) {
        int32_t *to = sums + (size_t)*block * KKH_BLOCK_VALUES;
        read_ahead(values, 24);
        read_ahead(values, 25);
        for (size_t at = 0; at < KKH_BLOCK_VALUES; at += WIDE)
            wide_int_store(to + at,
                           wide_int_add(wide_int_load(to + at), wide_shorts_times(values + at, weight)));
    }
}

WIDE_INLINE wide coordinate(const int32_t *own, const int32_t *both, size_t at, float scale)
{
    return wide_mul(wide_int_to_float(wide_int_add(wide_int_load(own + at), wide_int_load(both + at))),
                    wide_splat(scale));
}

static float lowest(const int32_t *sums, size_t size, const float *bias, size_t count)
{
    wide low = wide_splat(FLT_MAX);
    for (size_t block = 0; block < 2 * count; block++) {
        const int32_t *first = sums + block / 2 * KKH_BLOCK_VALUES;
        for (size_t lane = 0; lane < KKH_BLOCK; lane += WIDE)
            low = wide_min(low, wide_add(coordinate(first + block % 2 * size, first + KKH_LAYER_BOTH * size,
                                                    KKH_BLOCK + lane, KKH_METRES_PER_UNIT),
                                         wide_load(bias + block * KKH_BLOCK + lane)));
    }
    return wide_least(low);
}

static float least(const float *values, size_t count)
{
    wide low = wide_load(values);
    for (size_t at = WIDE; at < count; at += WIDE)
        low = wide_min(low, wide_load(values + at));
    return wide_least(low);
}

static void place(const int32_t *own, const int32_t *both, bool mirrored, float floor, float *points)
{
    for (size_t lane = 0; lane < KKH_BLOCK; lane += WIDE) {
        const wide3 point = {
            coordinate(own, both, lane, mirrored ? -KKH_METRES_PER_UNIT : KKH_METRES_PER_UNIT),
            wide_sub(coordinate(own, both, KKH_BLOCK + lane, KKH_METRES_PER_UNIT), wide_splat(floor)),
            coordinate(own, both, (size_t)2 * KKH_BLOCK + lane, KKH_METRES_PER_UNIT)};
        wide_store_xyz0(points + 4 * lane, point);
    }
}

const kkh_sum_kernels KKH_WIDE_NAME(kkh_sum) = {add_dense, add_sparse, lowest, least, place};
