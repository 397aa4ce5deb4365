/* The kernel of CPU skinning, which works on one batch of vertices at a time. */
#ifndef KKH_ANIM_SKIN_H
#define KKH_ANIM_SKIN_H

#include "base/kernel.h"

enum {
    KKH_SKIN_BATCH = 64
};

/* Packed arrays for a whole batch. One more float can be read after the positions and the normals. An output
 * that is NULL is not wanted. */
typedef struct kkh_skin_batch {
    const float *matrices;
    const uint16_t *joints;
    const float *weights;
    const float *positions;
    const float *normals;
    const float *tangents;
    float *skinned_positions;
    float *skinned_normals;
    float *skinned_tangents;
} kkh_skin_batch;

typedef struct kkh_skinning_kernels {
    void (*skin)(const kkh_skin_batch *batch);
} kkh_skinning_kernels;

KKH_DECLARE_WIDE(kkh_skinning_kernels, kkh_skinner);

#endif
