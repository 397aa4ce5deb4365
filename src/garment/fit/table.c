#include "garment/fit/table.h"

enum {
    MOST_STORED_VERTICES = KKH_MAX_PACKED_VERTICES,
    MOST_STORED_INDICES = 12 * MOST_STORED_VERTICES
};

static void archive_columns(kkh_archive *archive, kkh_garment_table *table, size_t first, size_t count,
                            int32_t least, int32_t most)
{
    for (size_t column = first; column < first + count && !archive->failed; column++)
        kkh_archive_column(archive, kkh_table_column(table, column), table->vertex_count, 1, least, most);
}

/* What the range of no one column can tell. */
static bool rows_are_sound(const kkh_garment_table *table, const kkh_table_limits *limits)
{
    const size_t count = table->vertex_count;
    const int32_t *anchors = kkh_table_column(table, KKH_COLUMN_ANCHOR);
    const int32_t *weights = kkh_table_column(table, KKH_COLUMN_JOINT_WEIGHT);
    unsigned wrong = 0;
    for (size_t row = 0; row < count; row++)
        wrong |= weights[row] + weights[count + row] + weights[2 * count + row] >= KKH_JOINT_WEIGHT_STEPS;
    for (size_t term = 0; term < KKH_SKIN_TERMS; term++) {
        const int32_t *skin = kkh_table_column(table, KKH_COLUMN_SKIN + term);
        for (size_t row = 0; row < count; row++)
            wrong |= (uint32_t)(anchors[row] + skin[row]) >= limits->skin_count;
    }
    return wrong == 0;
}

void kkh_table_archive(kkh_archive *archive, kkh_arena *arena, const kkh_table_limits *limits,
                       kkh_garment_table *table)
{
    kkh_archive_count(archive, &table->vertex_count, MOST_STORED_VERTICES);
    kkh_archive_count(archive, &table->index_count, MOST_STORED_INDICES);
    table->values = kkh_archive_array(archive, arena, table->values,
                                      (size_t)KKH_COLUMNS * table->vertex_count, sizeof *table->values);
    table->indices =
        kkh_archive_array(archive, arena, table->indices, table->index_count, sizeof *table->indices);
    kkh_archive_indices(archive, table->indices, table->index_count, table->vertex_count);

    const int32_t skin = (int32_t)limits->skin_count;
    /* A cell has a ring of nodes below it. A garment with no nodes has cells of no weight. */
    const bool has_cells = limits->node_count > KKH_SPOKES;
    const int32_t last_cell = has_cells ? (int32_t)limits->node_count - KKH_SPOKES - 1 : 0;
    archive_columns(archive, table, KKH_COLUMN_UV, 2, INT16_MIN, INT16_MAX);
    archive_columns(archive, table, KKH_COLUMN_JOINT, 4, 0, (int32_t)limits->joint_count - 1);
    archive_columns(archive, table, KKH_COLUMN_JOINT_WEIGHT, 3, 0, KKH_JOINT_WEIGHT_STEPS);
    archive_columns(archive, table, KKH_COLUMN_ANCHOR, 1, 0, skin - 1);
    archive_columns(archive, table, KKH_COLUMN_PAINT, 1, 0, (int32_t)limits->paint_count - 1);
    archive_columns(archive, table, KKH_COLUMN_SHADE, 1, 0, UINT8_MAX);
    archive_columns(archive, table, KKH_COLUMN_LIFT, KKH_COLUMN_GUARDED - KKH_COLUMN_LIFT, INT16_MIN,
                    INT16_MAX);
    archive_columns(archive, table, KKH_COLUMN_GUARDED, 1, 0, 1);
    archive_columns(archive, table, KKH_COLUMN_LEAST_HEIGHT, 1, INT16_MIN, INT16_MAX);
    archive_columns(archive, table, KKH_COLUMN_CELL, KKH_CELL_TERMS, 0, last_cell);
    archive_columns(archive, table, KKH_COLUMN_CELL_WEIGHT, KKH_CELL_TERMS, 0,
                    has_cells ? KKH_TERM_STEPS : 0);
    archive_columns(archive, table, KKH_COLUMN_DOWN, KKH_COLUMN_SKIN - KKH_COLUMN_DOWN, 0, KKH_CELL_STEPS);
    archive_columns(archive, table, KKH_COLUMN_SKIN, KKH_SKIN_TERMS, -skin, skin);
    archive_columns(archive, table, KKH_COLUMN_SKIN_WEIGHT, KKH_SKIN_TERMS, 0, KKH_TERM_STEPS);
    kkh_archive_require(archive, !archive->failed && rows_are_sound(table, limits));
}

static bool expand_mesh(kkh_arena *arena, const kkh_garment_table *table, const kkh_wearer *wearer,
                        kkh_cut_garment *garment)
{
    const size_t count = table->vertex_count;
    kkh_packed_vertex *packed = KKH_NEW_RAW(arena, kkh_packed_vertex, count);
    uint16_t *joints = KKH_NEW_RAW(arena, uint16_t, 4 * count);
    uint16_t *indices = KKH_NEW_RAW(arena, uint16_t, table->index_count);
    uint32_t *anchors = KKH_NEW_RAW(arena, uint32_t, count);
    uint8_t *paints = KKH_NEW_RAW(arena, uint8_t, 2 * count);
    kkh_part *part = &garment->part;
    if (arena->failed)
        return false;
    for (size_t at = 0; at < table->index_count; at++)
        indices[at] = (uint16_t)table->indices[at];
    for (size_t vertex = 0; vertex < count; vertex++) {
        const int32_t *row = table->values + vertex;
        int32_t rest = KKH_JOINT_WEIGHT_STEPS;
        for (size_t axis = 0; axis < 2; axis++)
            packed[vertex].uv[axis] = (int16_t)row[(KKH_COLUMN_UV + axis) * count];
        for (size_t slot = 4; slot-- > 0;) {
            const int32_t weight = slot > 0 ? row[(KKH_COLUMN_JOINT_WEIGHT + slot - 1) * count] : rest;
            joints[4 * vertex + slot] = (uint16_t)row[(KKH_COLUMN_JOINT + slot) * count];
            packed[vertex].weights[slot] = (uint8_t)weight;
            rest -= weight;
        }
        anchors[vertex] = kkh_skin_id(wearer, (uint32_t)row[KKH_COLUMN_ANCHOR * count]);
        paints[vertex] = (uint8_t)row[KKH_COLUMN_PAINT * count];
        paints[count + vertex] = (uint8_t)row[KKH_COLUMN_SHADE * count];
    }
    part->vertex_count = table->vertex_count;
    part->index_count = table->index_count;
    part->packed = packed;
    part->joints = joints;
    part->short_indices = indices;
    part->anchors = anchors;
    garment->paints = paints;
    garment->shades = paints + count;
    return true;
}

/* The rows of one block. */
typedef struct rows {
    const int32_t *values;
    size_t stride;
    size_t count;
} rows;

static rows rows_of(const kkh_garment_table *table, size_t block)
{
    const size_t left = table->vertex_count - block * KKH_BLOCK;
    return (rows){table->values + block * KKH_BLOCK, table->vertex_count,
                  left < KKH_BLOCK ? left : KKH_BLOCK};
}

/* How many of `most` columns there are up to the last that is not all 0. */
static uint8_t count_terms(rows from, size_t first_column, uint8_t most)
{
    for (; most > 0; most--) {
        int32_t any = 0;
        for (size_t lane = 0; lane < from.count; lane++)
            any |= from.values[(first_column + most - 1) * from.stride + lane];
        if (any != 0)
            break;
    }
    return most;
}

static void copy_lanes(rows from, size_t column, int16_t lanes[KKH_BLOCK])
{
    for (size_t lane = 0; lane < from.count; lane++)
        lanes[lane] = (int16_t)from.values[column * from.stride + lane];
}

static void fill_skin_terms(rows from, const kkh_bind_block *block, kkh_bind_term *terms, uint64_t *reads)
{
    const int32_t *anchors = from.values + KKH_COLUMN_ANCHOR * from.stride;
    for (size_t term = 0; term < block->skin_terms; term++, terms++) {
        copy_lanes(from, KKH_COLUMN_SKIN_WEIGHT + term, terms->weights);
        for (size_t lane = 0; lane < from.count; lane++) {
            if (terms->weights[lane] == 0)
                continue;
            terms->points[lane] =
                (uint32_t)(anchors[lane] + from.values[(KKH_COLUMN_SKIN + term) * from.stride + lane]);
            kkh_bit_set(reads, terms->points[lane] / KKH_BLOCK);
        }
    }
    for (size_t lane = 0; block->guard_terms > 0 && lane < KKH_BLOCK; lane++) {
        terms->weights[lane] = INT16_MIN;
        if (lane >= from.count || from.values[KKH_COLUMN_GUARDED * from.stride + lane] == 0)
            continue;
        terms->points[lane] = (uint32_t)anchors[lane];
        terms->weights[lane] = (int16_t)from.values[KKH_COLUMN_LEAST_HEIGHT * from.stride + lane];
        kkh_bit_set(reads, terms->points[lane] / KKH_BLOCK);
    }
}

static void fill_block(rows from, kkh_bind_block *block, kkh_cell_term *cells)
{
    copy_lanes(from, KKH_COLUMN_LIFT, block->lift);
    for (size_t axis = 0; axis < 3; axis++) {
        copy_lanes(from, KKH_COLUMN_SHIFT + axis, block->shift[axis]);
        copy_lanes(from, KKH_COLUMN_TURN + axis, block->turn[axis]);
    }
    for (size_t term = 0; term < block->cell_terms; term++) {
        copy_lanes(from, KKH_COLUMN_CELL + term, cells[term].cells);
        copy_lanes(from, KKH_COLUMN_CELL_WEIGHT + term, cells[term].weights);
        copy_lanes(from, KKH_COLUMN_DOWN + term, cells[term].down);
        copy_lanes(from, KKH_COLUMN_AROUND + term, cells[term].around);
    }
}

bool kkh_table_expand(kkh_arena *arena, const kkh_garment_table *table, const kkh_wearer *wearer,
                      uint32_t skin_count, kkh_cut_garment *garment)
{
    const uint32_t block_count = kkh_blocks_for(table->vertex_count);
    kkh_bind_block *blocks = KKH_NEW(arena, kkh_bind_block, block_count);
    uint64_t *reads = KKH_NEW(arena, uint64_t, kkh_words_for(kkh_blocks_for(skin_count)));
    if (!blocks || !reads || !expand_mesh(arena, table, wearer, garment))
        return false;
    uint32_t term_count = 0, cell_count = 0;
    for (uint32_t at = 0; at < block_count; at++) {
        kkh_bind_block *block = &blocks[at];
        block->first_term = term_count;
        block->first_cell = cell_count;
        block->skin_terms = count_terms(rows_of(table, at), KKH_COLUMN_SKIN_WEIGHT, KKH_SKIN_TERMS);
        block->guard_terms = count_terms(rows_of(table, at), KKH_COLUMN_GUARDED, 1);
        block->cell_terms = count_terms(rows_of(table, at), KKH_COLUMN_CELL_WEIGHT, KKH_CELL_TERMS);
        term_count += (uint32_t)block->skin_terms + block->guard_terms;
        cell_count += block->cell_terms;
    }
    kkh_bind_term *terms = KKH_NEW(arena, kkh_bind_term, term_count);
    kkh_cell_term *cells = KKH_NEW(arena, kkh_cell_term, cell_count);
    if (!terms || !cells)
        return false;
    for (uint32_t at = 0; at < block_count; at++) {
        fill_block(rows_of(table, at), &blocks[at], cells + blocks[at].first_cell);
        fill_skin_terms(rows_of(table, at), &blocks[at], terms + blocks[at].first_term, reads);
    }
    garment->blocks = blocks;
    garment->terms = terms;
    garment->cells = cells;
    garment->skin_reads = reads;
    return true;
}
