/* The kernels that add weighted layers into integer sums, and turn the sums into points. */
#ifndef KKH_SHAPE_SUM_H
#define KKH_SHAPE_SUM_H

#include "base/kernel.h"
#include "pack/layers.h"

enum {
    KKH_DENSE_BATCH = 8,  /* layers that one pass over the sums takes */
    KKH_FLOOR_BLOCKS = 16 /* of points, which share one lowest height */
};

/* The sums' unit is a tenth of a millimetre over 2^16, so they hold 3.27 m either side of MakeHuman's origin.
 */
#define KKH_METRES_PER_UNIT (1e-4f / 65536.0f)

/* For each kkh_layer_side, laid out as a layer's values are. */
typedef struct kkh_sums {
    const int32_t *values;
    size_t side_size;
    const uint64_t *lopsided; /* the blocks in which the first and the second side count */
} kkh_sums;

typedef struct kkh_sum_kernels {
    /* Whole layers, two at a time: an odd `count` needs one more with a weight of 0. */
    void (*add_dense)(int32_t *sums, uint32_t block_count, const int16_t *const *values,
                      const int16_t *weights, size_t count);
    /* Of the layer's blocks, only those below `block_count`. */
    void (*add_sparse)(int32_t *sums, uint32_t block_count, const kkh_layer *layer, int32_t weight);
    /* These two take the blocks of slots from `first` to before `end`, and both twins of each. This gives the
     * least y + bias, in metres. */
    float (*lowest)(const kkh_sums *sums, const float *bias, size_t first, size_t end);
    void (*place)(const kkh_sums *sums, size_t first, size_t end, float floor, float *points);
    float (*least)(const float *values, size_t count); /* a multiple of 16 */
} kkh_sum_kernels;

KKH_DECLARE_WIDE(kkh_sum_kernels, kkh_sum);

#endif
