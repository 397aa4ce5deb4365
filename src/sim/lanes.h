/* Moving vectors between registers and memory, for the *_wide.c files of sim/. */
#ifndef KKH_SIM_LANES_H
#define KKH_SIM_LANES_H

#include "base/wide/maths.h"
#include "sim/solver.h"

#include <string.h>

WIDE_INLINE void store3(float rows[3][KKH_BLOCK], size_t lane, wide3 value)
{
    wide_store(rows[0] + lane, value.x);
    wide_store(rows[1] + lane, value.y);
    wide_store(rows[2] + lane, value.z);
}

/* From three rows of KKH_SHEET_COLUMNS. */
#define COLUMNS_AT(rows, column)                                                                             \
    ((wide3){wide_load((rows)[0] + (column)), wide_load((rows)[1] + (column)),                               \
             wide_load((rows)[2] + (column))})

WIDE_INLINE void store_columns(float rows[3][KKH_SHEET_COLUMNS], size_t column, wide3 value)
{
    wide_store(rows[0] + column, value.x);
    wide_store(rows[1] + column, value.y);
    wide_store(rows[2] + column, value.z);
}

/* The first `count` lanes go to a game's vertices. */
WIDE_INLINE void scatter(char *to, size_t stride, size_t count, wide3 value)
{
    float packed[3 * WIDE];
    wide_store_xyz(packed, value);
    for (size_t i = 0; i < count; i++)
        memcpy(to + i * stride, packed + 3 * i, sizeof(kkh_vec3));
}

#endif
