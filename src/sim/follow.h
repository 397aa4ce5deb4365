/* The mesh follows the guides: each vertex keeps its offset from a place on a guide, and turns as the guide
 * has there. */
#ifndef KKH_SIM_FOLLOW_H
#define KKH_SIM_FOLLOW_H

#include "sim/solver.h"

/* Where a guide's point is, and how it has turned from its rest. They are in the order of the strands' lanes.
 */
typedef struct kkh_bend {
    kkh_vec3 position;
    float unused;
    kkh_quat turn;
} kkh_bend;

typedef struct kkh_vertex_block {
    float offset[3][KKH_BLOCK];
    float normal[3][KKH_BLOCK];
    float t[KKH_BLOCK]; /* of the way to the guide's next point */
    uint32_t bend[KKH_BLOCK];
} kkh_vertex_block;

typedef struct kkh_followers {
    uint32_t vertex_count;
    kkh_vertex_block *blocks;
    kkh_bend *bends;
} kkh_followers;

typedef struct kkh_follow_kernels {
    /* Fills the bends. Given the chest's pose, they are where points must be at rest for skinning to bring
     * them to where they are. */
    void (*bend)(const kkh_strands *strands, const kkh_affine *chest, kkh_bend *bends);
    void (*write)(const kkh_strands *strands, const kkh_followers *mesh, char *positions, char *normals,
                  size_t stride);
} kkh_follow_kernels;

KKH_DECLARE_WIDE(kkh_follow_kernels, kkh_follower);

#endif
