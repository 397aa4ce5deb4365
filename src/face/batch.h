/* Poses several face shapes at once, with a shape in each lane of a kernel. No lane affects another, so the
 * result does not depend on how many there are. */
#ifndef KKH_FACE_BATCH_H
#define KKH_FACE_BATCH_H

#include "base/kernel.h"
#include "face/poser.h"

#define KKH_LEAST_MORPH_OFFSET 2e-5f /* metres; smaller ones are left out */

/* In the arrays of floats, each value is a run with one for each lane. */
typedef struct kkh_shape_batch {
    const kkh_face_poser *poser;
    size_t lanes;
    uint64_t moved_bones[KKH_MAX_BONES / 64]; /* in any lane */
    float *bones;                             /* a kkh_face_pose's 12 values for each bone */
    /* The bones' offsets are scaled by the first, plus the others times a point's left and lip weights. */
    float masks[3][KKH_BLOCK];
    float *offsets;        /* 3 values a point. The bones' offsets are added to what is there */
    float *normal_offsets; /* likewise for the parts' points; those of nodes are replaced */
    uint16_t *moved;       /* set for each point: a bit for each lane in which it moved */
} kkh_shape_batch;

typedef struct kkh_shape_kernels {
    size_t lanes;
    void (*pose)(const kkh_shape_batch *batch);
} kkh_shape_kernels;

KKH_DECLARE_WIDE(kkh_shape_kernels, kkh_shape_poser);

static inline kkh_vec3 kkh_batch_get(const kkh_shape_batch *batch, const float *vectors, size_t index,
                                     size_t lane)
{
    const float *at = vectors + 3 * index * batch->lanes + lane;
    return kkh_v3(at[0], at[batch->lanes], at[2 * batch->lanes]);
}

static inline void kkh_batch_set(const kkh_shape_batch *batch, float *vectors, size_t index, size_t lane,
                                 kkh_vec3 value)
{
    float *at = vectors + 3 * index * batch->lanes + lane;
    at[0] = value.x;
    at[batch->lanes] = value.y;
    at[2 * batch->lanes] = value.z;
}

#endif
