/* A block's binding with each field in an array of its own. Only *_wide.c files include this.
 *
 * It is apart from the kernel that reads it because its plain loops need the compiler's vectoriser, which is
 * off for code that adds to products of floats wherever the CPU could fuse them. */
#ifndef KKH_GARMENT_FIT_UNPACK_BLOCK_H
#define KKH_GARMENT_FIT_UNPACK_BLOCK_H

#include "base/wide.h"
#include "garment/fit/dress_form.h"

/* Points and nodes are named by their first float. */
typedef struct kkh_unpacked_block {
    uint32_t points[KKH_SKIN_TERMS][KKH_BLOCK];
    int32_t weights[KKH_SKIN_TERMS][KKH_BLOCK];
    struct kkh_unpacked_cell {
        uint32_t corners[2][KKH_BLOCK]; /* the upper two */
        int32_t weights[KKH_BLOCK], down[KKH_BLOCK], around[KKH_BLOCK];
    } cells[KKH_CELL_TERMS];
    int16_t turns[3][KKH_BLOCK];
    int16_t sinks[KKH_BLOCK]; /* if the job has any */
} kkh_unpacked_block;

void KKH_WIDE_NAME(kkh_unpack_block)(const kkh_bind_job *job, const kkh_bind_block *block,
                                     kkh_unpacked_block *unpacked);

#endif
