/* Unpacking the blocks of a TGTB chunk, which is most of the work of opening a pack. */
#ifndef KKH_PACK_LAYERS_UNPACK_H
#define KKH_PACK_LAYERS_UNPACK_H

#include "base/kernel.h"
#include "pack/layers.h"

/* A block's header has the width in bits of each axis's values, and then this flag. */
enum {
    KKH_WIDTH_BITS = 5,
    KKH_STEPPED = 1 << 15 /* each value is stored less the one before it */
};

static inline unsigned kkh_row_width(unsigned header, size_t axis)
{
    return header >> axis * KKH_WIDTH_BITS & ((1u << KKH_WIDTH_BITS) - 1);
}

static inline unsigned kkh_block_width(unsigned header)
{
    return kkh_row_width(header, 0) + kkh_row_width(header, 1) + kkh_row_width(header, 2);
}

typedef struct kkh_unpack_kernels {
    /* Writes a layer's values, before its predictor's are added. False if they are wrong or cut short. */
    bool (*unpack)(kkh_reader *reader, size_t block_count, int16_t *values);
} kkh_unpack_kernels;

KKH_DECLARE_WIDE(kkh_unpack_kernels, kkh_unpack);

#endif
