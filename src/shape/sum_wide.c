#include "shape/sum.h"

#include "base/wide.h"

#include <float.h>

enum {
    LINE = 32 /* values in a cache line */
};

/* A layer is read once and seldom twice, so it is rarely in a near cache. */
WIDE_INLINE void read_ahead(const int16_t *values, size_t lines)
{
    kkh_prefetch_ahead(values, lines * LINE * sizeof *values, 1);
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

static void add_sparse(int32_t *sums, uint32_t block_count, const kkh_layer *layer, int32_t weight)
{
    const int16_t *values = layer->values;
    const uint16_t *end = layer->blocks + layer->block_count;
    for (const uint16_t *block = layer->blocks; block < end && *block < block_count;
         block++, values += KKH_BLOCK_VALUES) {
        int32_t *to = sums + (size_t)*block * KKH_BLOCK_VALUES;
        read_ahead(values, 24);
        read_ahead(values, 25);
        for (size_t at = 0; at < KKH_BLOCK_VALUES; at += WIDE)
            wide_int_store(to + at,
                           wide_int_add(wide_int_load(to + at), wide_shorts_times(values + at, weight)));
    }
}

/* In metres, with x as the first twin has it. `twin` is KKH_LAYER_BOTH where the two are alike. */
WIDE_INLINE wide coordinate(const kkh_sums *sums, size_t twin, size_t at)
{
    wide_int sum = wide_int_load(sums->values + KKH_LAYER_BOTH * sums->side_size + at);
    if (twin != KKH_LAYER_BOTH)
        sum = wide_int_add(sum, wide_int_load(sums->values + twin * sums->side_size + at));
    return wide_mul(wide_int_to_float(sum), wide_splat(KKH_METRES_PER_UNIT));
}

static float lowest(const kkh_sums *sums, const float *bias, size_t first, size_t end)
{
    wide low = wide_splat(FLT_MAX);
    for (size_t block = first; block < end; block++) {
        const bool is_lopsided = kkh_bit_test(sums->lopsided, block);
        for (size_t lane = 0; lane < KKH_BLOCK; lane += WIDE) {
            const size_t at = block * KKH_BLOCK_VALUES + KKH_BLOCK + lane;
            const float *biases = bias + 2 * block * KKH_BLOCK + lane;
            const wide one =
                is_lopsided ? coordinate(sums, KKH_LAYER_FIRST, at) : coordinate(sums, KKH_LAYER_BOTH, at);
            const wide other = is_lopsided ? coordinate(sums, KKH_LAYER_SECOND, at) : one;
            low = wide_min(low, wide_min(wide_add(one, wide_load(biases)),
                                         wide_add(other, wide_load(biases + KKH_BLOCK))));
        }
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

/* Each quad of a row is a point. */
WIDE_INLINE void load_points(const kkh_sums *sums, size_t twin, size_t at, float floor, wide rows[4])
{
    rows[0] = coordinate(sums, twin, at);
    rows[1] = wide_sub(coordinate(sums, twin, at + KKH_BLOCK), wide_splat(floor));
    rows[2] = coordinate(sums, twin, at + (size_t)2 * KKH_BLOCK);
    rows[3] = wide_splat(0.0f);
    wide_transpose(rows);
}

static void place(const kkh_sums *shared, size_t first, size_t end, float floor, float *points)
{
    static const float mirror[16] = {-1, 1, 1, 1, -1, 1, 1, 1, -1, 1, 1, 1, -1, 1, 1, 1};
    const kkh_sums sums = *shared;
    for (size_t block = first; block < end; block++) {
        const bool is_lopsided = kkh_bit_test(sums.lopsided, block);
        for (size_t lane = 0; lane < KKH_BLOCK; lane += WIDE) {
            const size_t at = block * KKH_BLOCK_VALUES + lane;
            float *to = points + 4 * (2 * block * KKH_BLOCK + lane);
            wide rows[4];
            if (is_lopsided)
                load_points(&sums, KKH_LAYER_FIRST, at, floor, rows);
            else
                load_points(&sums, KKH_LAYER_BOTH, at, floor, rows);
            for (size_t row = 0; row < 4; row++)
                wide_store_quads(to + 4 * row, 16, rows[row]);
            if (is_lopsided)
                load_points(&sums, KKH_LAYER_SECOND, at, floor, rows);
            for (size_t row = 0; row < 4; row++)
                wide_store_quads(to + 4 * (KKH_BLOCK + row), 16, wide_mul(rows[row], wide_load(mirror)));
        }
    }
}

const kkh_sum_kernels KKH_WIDE_NAME(kkh_sum) = {add_dense, add_sparse, lowest, place, least};
