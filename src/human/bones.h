/* The tables and kernel that place the pack's bones on its joints, 16 at a time. */
#ifndef KKH_HUMAN_BONES_H
#define KKH_HUMAN_BONES_H

#include "base/bits.h"
#include "base/kernel.h"
#include "body/rig.h"

#define KKH_LEAST_OPENNESS 1e-6f /* a plane that is less open than this gives no roll */

typedef struct kkh_bone_block {
    uint32_t head[KKH_BLOCK]; /* joints */
    uint32_t tail[KKH_BLOCK];
    uint32_t plane[3][KKH_BLOCK];
    uint32_t parent[KKH_BLOCK]; /* a frame; a root's is the one after the last block, the identity */
    /* On the pack's default person: the plane's normal, and the sine of its corner. */
    float usual_side[3][KKH_BLOCK];
    float usual_openness[KKH_BLOCK];
} kkh_bone_block;

/* The outputs have room for whole blocks, and `joints` has one float more than its own. */
typedef struct kkh_bone_kernels {
    void (*place)(const kkh_bone_block *blocks, size_t block_count, const kkh_vec3 *joints, kkh_frame *frames,
                  kkh_transform *rest, float *inverse_bind);
} kkh_bone_kernels;

KKH_DECLARE_WIDE(kkh_bone_kernels, kkh_bones);

#endif
