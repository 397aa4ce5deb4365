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

/* Sums are laid out as a layer's values are. */
typedef struct kkh_sum_kernels {
    /* Whole layers, two at a time: an odd `count` needs one more with a weight of 0. */
    void (*add_dense)(int32_t *sums, uint32_t block_count, const int16_t *const *values,
                      const int16_t *weights, size_t count);
    void (*add_sparse)(int32_t *sums, const kkh_layer *layer, int32_t weight);
    /* The least y + bias, in metres, of both twins in `count` blocks of slots. `size` is the stride from one
     * side's sums to the next. */
    float (*lowest)(const int32_t *sums, size_t size, const float *bias, size_t count);
    float (*least)(const float *values, size_t count); /* a multiple of 16 */
    void (*place)(const int32_t *own, const int32_t *both, bool mirrored, float floor, float *points);
} kkh_sum_kernels;

KKH_DECLARE_WIDE(kkh_sum_kernels, kkh_sum);

#endif
