/* Morph targets as lists of the vertices that they move, and kk-engine's block of such lists, from which
 * kkh_layers_from_plain makes layers. */
#ifndef KKH_PACK_PLAIN_H
#define KKH_PACK_PLAIN_H

#include "base/bytes.h"

#define KKH_METRES_PER_OFFSET 1e-4f

typedef struct kkh_offset {
    uint16_t vertex;
    int16_t by[3]; /* in tenths of a millimetre; never INT16_MIN, and not all 0 */
} kkh_offset;

typedef struct kkh_offsets {
    uint32_t count;
    kkh_offset *rows; /* by ascending vertex */
} kkh_offsets;

/* From x, y and z for every vertex. False if memory ran out. */
bool kkh_offsets_from_dense(kkh_arena *arena, const int16_t *dense, uint32_t vertex_count,
                            kkh_offsets *offsets);

/* Start one with an arena in each writer, and end it with kkh_plain_finish. */
typedef struct kkh_plain_writer {
    uint32_t count;
    kkh_writer records;
    kkh_writer entries; /* u16 step from the last vertex, x, y and z */
} kkh_plain_writer;

/* Fails past the pack's limits on targets. */
kkh_status kkh_plain_add(kkh_plain_writer *plain, const char *name, kkh_offsets offsets, kkh_error *error);

/* Writes the block, and releases the writer's memory. False if any ran out. */
bool kkh_plain_finish(kkh_plain_writer *plain, kkh_writer *block);

#endif
