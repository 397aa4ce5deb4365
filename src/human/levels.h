/* The bare body's triangles at each level of detail. */
#ifndef KKH_HUMAN_LEVELS_H
#define KKH_HUMAN_LEVELS_H

#include "base/bytes.h"
#include "part/part.h"

typedef struct kkh_level {
    uint32_t index_count;
    const uint32_t *indices;
    const kkh_surface *surfaces; /* one for each of the bare body's, though it may be empty */
} kkh_level;

/* The level that the wearer's options ask for: from the pack, if it was cooked with levels. */
kkh_status kkh_level_of(const kkh_wearer *wearer, kkh_level *level, kkh_error *error);

/* Chooses the lower levels, and writes the LODS chunk. */
kkh_status kkh_levels_write(const kkh_pack *pack, kkh_writer *chunk, kkh_error *error);

#endif
