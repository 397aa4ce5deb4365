/* MakeHuman's .target: rows of a vertex and its offset in decimetres, plain or gzipped as MPFB2 has them. */
#ifndef KKH_MAKEHUMAN_TARGET_H
#define KKH_MAKEHUMAN_TARGET_H

#include "pack/plain.h"

enum {
    KKH_TARGET_MAX_BYTES = 16 << 20 /* once inflated */
};

typedef enum kkh_target_source {
    KKH_TARGET_OF_THE_PACK, /* every offset must be whole tenths of a millimetre, so that cooking loses
                               nothing */
    KKH_TARGET_OF_A_GAME    /* offsets are rounded, and a "# basemesh" line must name hm08 */
} kkh_target_source;

/* Errors name the line; the caller adds the file. */
kkh_status kkh_target_read(kkh_arena *arena, kkh_bytes file, uint32_t vertex_count, kkh_target_source source,
                           kkh_offsets *offsets, kkh_error *error);

#endif
