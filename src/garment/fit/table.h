/* A cut garment as columns of small integers, with a row for each vertex. It is what the cutter makes and
 * what a pack stores, so a garment has the same bits from either.
 *
 * It also holds the garment's thinner forms. A thinning drops some vertices, and each one's triangles pass to
 * a neighbour that is kept. */
#ifndef KKH_GARMENT_FIT_TABLE_H
#define KKH_GARMENT_FIT_TABLE_H

#include "garment/fit/cut_garment.h"
#include "pack/archive.h"

enum {
    KKH_RING_STEPS = KKH_CELL_STEPS + 1 /* since a place may be at either end of its cell */
};

/* The columns of terms and joints that a vertex does not have are 0. See kkh_bind_block. */
typedef enum kkh_column {
    KKH_COLUMN_THINNINGS, /* how many it outlasts */
    KKH_COLUMN_HEIR,      /* the row that takes its triangles at the next, less its own; 0 if they all go */
    KKH_COLUMN_UV,
    KKH_COLUMN_JOINT = KKH_COLUMN_UV + 2,            /* in rising order, which neighbours share */
    KKH_COLUMN_JOINT_WEIGHT = KKH_COLUMN_JOINT + 4,  /* of the last three; the first has the rest */
    KKH_COLUMN_ANCHOR = KKH_COLUMN_JOINT_WEIGHT + 3, /* a vertex of the body */
    KKH_COLUMN_PAINT,
    KKH_COLUMN_SHADE,
    KKH_COLUMN_LIFT,
    KKH_COLUMN_SHIFT,
    KKH_COLUMN_TURN = KKH_COLUMN_SHIFT + 3,
    KKH_COLUMN_GUARDED = KKH_COLUMN_TURN + 3, /* 1 if it must stay above its anchor */
    KKH_COLUMN_LEAST_HEIGHT,
    KKH_COLUMN_CELL_COUNT,
    KKH_COLUMN_CELL_WEIGHT,
    KKH_COLUMN_DOWN = KKH_COLUMN_CELL_WEIGHT + KKH_CELL_TERMS, /* KKH_RING_STEPS for each ring of nodes */
    KKH_COLUMN_AROUND = KKH_COLUMN_DOWN + KKH_CELL_TERMS,      /* KKH_CELL_STEPS for each spoke */
    KKH_COLUMN_SKIN_COUNT = KKH_COLUMN_AROUND + KKH_CELL_TERMS,
    KKH_COLUMN_SKIN, /* a point of skin, less the one before it or else the anchor */
    KKH_COLUMN_SKIN_WEIGHT = KKH_COLUMN_SKIN + KKH_SKIN_TERMS,
    KKH_COLUMNS = KKH_COLUMN_SKIN_WEIGHT + KKH_SKIN_TERMS
} kkh_column;

/* Its rows and triangles are as kkh_number_by_first_use leaves them. */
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
    int32_t weight_steps;
} kkh_table_limits;

static inline int32_t *kkh_table_column(const kkh_garment_table *table, size_t column)
{
    return table->values + column * table->vertex_count;
}

/* A table that is read lies in `scratch`. */
void kkh_table_archive(kkh_archive *archive, kkh_arena *scratch, const kkh_table_limits *limits,
                       kkh_garment_table *table);

/* Sets the garment's mesh and binding. Its vertices are in an order of its own. False if memory ran out. */
bool kkh_table_expand(kkh_arena *arena, const kkh_garment_table *table, const kkh_wearer *wearer,
                      uint32_t skin_count, kkh_cut_garment *garment);

/* Leaves a copy of a garment with the vertices and triangles that outlast so many thinnings. Only its indices
 * are new. False if memory ran out. */
bool kkh_garment_thin(kkh_arena *arena, uint32_t thinnings, kkh_cut_garment *garment);

#endif
