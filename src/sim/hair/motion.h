/* Hair in motion: a copy of a body's guides and hair mesh, and the state of their simulation. */
#ifndef KKH_SIM_HAIR_MOTION_H
#define KKH_SIM_HAIR_MOTION_H

#include "hair/hair_parts.h"
#include "sim/carrier.h"
#include "sim/follow.h"

/* What a frame says of the figure, in the space of the head at rest. */
typedef struct kkh_hair_pose {
    kkh_affine chest; /* from the chest at rest */
    kkh_collider arms[2];
} kkh_hair_pose;

struct kkh_hair {
    kkh_arena arena;
    kkh_guides guides;
    kkh_range vertices;
    kkh_followers mesh;
    const kkh_follow_kernels *follower;

    kkh_strands strands;
    const kkh_solver_kernels *kernels;
    uint32_t head_joint, chest_joint;
    uint32_t arm_joints[2]; /* the head's, for an arm that is not there */
    kkh_collider arms[2];   /* at rest */

    kkh_hair_pose pose;      /* of the last frame */
    kkh_hair_pose simulated; /* of the last frame that took long enough to simulate */
    kkh_carrier carrier;
};

/* Hair as a finished body wears it. */
typedef struct kkh_hair_source {
    const kkh_hair_part *part;
    const kkh_body *body;
    uint32_t first_vertex;       /* of the part in the body; the cap's vertices come just before */
    uint32_t first_drawn_vertex; /* of the part in the body that the game draws, which may have fewer */
    const float (*to_rest)[16];  /* for each of the body's joints, from the wearer's pose; or NULL */
    float lift;
    kkh_kernel kernel;
} kkh_hair_source;

kkh_hair *kkh_hair_make(const kkh_hair_source *source, const kkh_hair_options *options, kkh_error *error);

/* The block and lane of a guide's point. */
static inline kkh_point_block *kkh_hair_block(const kkh_hair *hair, uint32_t guide, uint32_t point)
{
    return hair->strands.blocks + (size_t)point * hair->strands.block_count + guide / KKH_BLOCK;
}

static inline uint32_t kkh_hair_bend_index(const kkh_hair *hair, uint32_t guide, uint32_t point)
{
    return point * hair->strands.block_count * KKH_BLOCK + guide;
}

#endif
