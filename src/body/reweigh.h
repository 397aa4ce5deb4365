/* The kernel that moves skin weights to a rig of fewer joints. */
#ifndef KKH_BODY_REWEIGH_H
#define KKH_BODY_REWEIGH_H

#include "base/kernel.h"

/* All arrays but the first two have four values for each vertex. */
typedef struct kkh_reweigh_job {
    const uint16_t *joint_of; /* the new joint for each old one */
    const uint32_t *vertices; /* the old vertex for each new one, or NULL for the same */
    const uint16_t *joints;
    const float *weights;
    size_t count;
    uint16_t *new_joints;  /* may be `joints`, if `vertices` is NULL */
    float *new_weights;    /* likewise */
    uint32_t first_vertex; /* the number in `vertices` of the first that the old arrays hold */
} kkh_reweigh_job;

typedef struct kkh_reweigh_kernels {
    /* Weights that meet on one joint are added. The strongest come first, and unused slots name joint 0. */
    void (*run)(const kkh_reweigh_job *job);
} kkh_reweigh_kernels;

KKH_DECLARE_WIDE(kkh_reweigh_kernels, kkh_reweigh);

#endif
