/* A cut garment as columns of small integers, with a row for each vertex. It is what the cutter makes and
 * what a pack stores, so a garment has the same bits from either. */
#ifndef KKH_GARMENT_FIT_TABLE_H
#define KKH_GARMENT_FIT_TABLE_H

#include "garment/fit/cut_garment.h"
#include "pack/archive.h"

enum {
    KKH_SKIN_TERMS = 8,
    KKH_CELL_TERMS = 2
};

/* Weights that are 0 come last, and the other columns of their terms are 0 too. See kkh_bind_block. */
typedef enum kkh_column {
    KKH_COLUMN_UV,
    KKH_COLUMN_JOINT = KKH_COLUMN_UV + 2,
    KKH_COLUMN_JOINT_WEIGHT = KKH_COLUMN_JOINT + 4,  /* of the last three; the first has the rest */
    KKH_COLUMN_ANCHOR = KKH_COLUMN_JOINT_WEIGHT + 3, /* a vertex of the body */
    KKH_COLUMN_PAINT,
    KKH_COLUMN_SHADE,
    KKH_COLUMN_LIFT,
    KKH_COLUMN_SHIFT,
    KKH_COLUMN_TURN = KKH_COLUMN_SHIFT + 3,
    KKH_COLUMN_GUARDED = KKH_COLUMN_TURN + 3, /* 1 if it must stay above its anchor */
    KKH_COLUMN_LEAST_HEIGHT,
    KKH_COLUMN_CELL,
    KKH_COLUMN_CELL_WEIGHT = KKH_COLUMN_CELL + KKH_CELL_TERMS,
    KKH_COLUMN_DOWN = KKH_COLUMN_CELL_WEIGHT + KKH_CELL_TERMS,
    KKH_COLUMN_AROUND = KKH_COLUMN_DOWN + KKH_CELL_TERMS,
    KKH_COLUMN_SKIN = KKH_COLUMN_AROUND + KKH_CELL_TERMS, /* a point of skin, less the anchor */
    KKH_COLUMN_SKIN_WEIGHT = KKH_COLUMN_SKIN + KKH_SKIN_TERMS,
    KKH_COLUMNS = KKH_COLUMN_SKIN_WEIGHT + KKH_SKIN_TERMS
} kkh_column;

typedef struct kkh_garment_table {
    uint32_t vertex_count;
    int32_t *values;
    uint32_t index_count;
    uint32_t *indices;
} kkh_garment_table;

/* What a table's numbers must stay below. */
typedef struct kkh_table_limits {
    uint32_t skin_count; /* which is also the body's count of vertices, in a table that is stored */
    uint32_t node_count;
    uint32_t joint_count;
    uint32_t paint_count;
} kkh_table_limits;

static inline int32_t *kkh_table_column(const kkh_garment_table *table, size_t column)
{
    return table->values + column * table->vertex_count;
}

/* A table that is read lies in `arena`. */
void kkh_table_archive(kkh_archive *archive, kkh_arena *arena, const kkh_table_limits *limits,
                       kkh_garment_table *table);

/* Sets the garment's mesh and binding. False if memory ran out. */
bool kkh_table_expand(kkh_arena *arena, const kkh_garment_table *table, const kkh_wearer *wearer,
                      uint32_t skin_count, kkh_cut_garment *garment);

#endif
