#include "garment/fit/table.h"

#include "pack/archive_mesh.h"

enum {
    MOST_STORED_INDICES = 12 * KKH_MAX_PACKED_VERTICES,
    LEAST_BYTES_OF_A_ROW = 16 /* so that a small file cannot claim much memory */
};

typedef struct table_archiver {
    kkh_archive *archive;
    kkh_garment_table *table;
    uint16_t *rows;
    kkh_vertex_list list; /* of the rows that the next columns are stored for */
} table_archiver;

/* Chooses the rows in which a column that is already archived lies within a range. */
static void choose_rows(table_archiver *work, size_t column, int32_t least, int32_t most)
{
    const int32_t *values = kkh_table_column(work->table, column);
    uint32_t count = 0;
    for (uint32_t row = 0, end = work->table->vertex_count; row < end; row++) {
        work->rows[count] = (uint16_t)row;
        count += (uint32_t)(values[row] >= least) & (uint32_t)(values[row] <= most);
    }
    work->list.count = count;
}

/* Columns that are alike. */
typedef struct column_run {
    size_t first, count;
    int32_t least, most;
} column_run;

static void archive_runs(const table_archiver *work, const column_run *runs, size_t run_count)
{
    kkh_vertex_column columns[KKH_MOST_COLUMNS];
    size_t count = 0;
    for (const column_run *run = runs; run < runs + run_count; run++) {
        KKH_ASSERT(count + run->count <= KKH_MOST_COLUMNS);
        for (size_t at = 0; at < run->count; at++)
            columns[count++] = (kkh_vertex_column){kkh_table_column(work->table, run->first + at), run->least,
                                                   run->most, at > 0};
    }
    kkh_archive_vertex_columns(work->archive, &work->list, columns, count);
}

static void archive_column(const table_archiver *work, size_t column, int32_t least, int32_t most)
{
    kkh_archive_break(work->archive);
    kkh_archive_vertex_values(work->archive, &work->list, kkh_table_column(work->table, column), least, most);
}

/* For terms, each of which only some rows have: the first those with a count of 1 or more. */
static void archive_terms(table_archiver *work, size_t counts, size_t first, size_t count, int32_t least,
                          int32_t most)
{
    kkh_archive_break(work->archive);
    choose_rows(work, counts, 1, INT32_MAX);
    const int32_t *term_counts = kkh_table_column(work->table, counts);
    for (size_t term = 0; term < count; term++) {
        uint32_t kept = 0;
        for (uint32_t at = 0, end = work->list.count; at < end; at++) {
            const uint16_t row = work->rows[kept] = work->rows[at];
            kept += term_counts[row] > (int32_t)term;
        }
        work->list.count = kept;
        kkh_archive_vertex_values(work->archive, &work->list, kkh_table_column(work->table, first + term),
                                  least, most);
    }
}

/* What the range of no one column can tell. */
static bool rows_are_sound(const kkh_garment_table *table, const kkh_table_limits *limits)
{
    const size_t count = table->vertex_count;
    const int32_t *thinnings = kkh_table_column(table, KKH_COLUMN_THINNINGS);
    unsigned wrong = 0;
    for (size_t at = 0; at < count; at++) {
        const int32_t *row = table->values + at;
        const int32_t *weights = row + KKH_COLUMN_JOINT_WEIGHT * count;
        wrong |= weights[0] + weights[count] + weights[2 * count] >= limits->weight_steps;
        const uint32_t heir = (uint32_t)((int32_t)at + row[KKH_COLUMN_HEIR * count]);
        wrong |= heir >= count || (heir != at && thinnings[heir] <= thinnings[at]);
        int32_t point = row[KKH_COLUMN_ANCHOR * count];
        for (size_t term = 0; term < (size_t)row[KKH_COLUMN_SKIN_COUNT * count]; term++) {
            point += row[(KKH_COLUMN_SKIN + term) * count];
            wrong |= (uint32_t)point >= limits->skin_count;
        }
    }
    return wrong == 0;
}

static void archive_values(table_archiver *work, const kkh_table_limits *limits)
{
    const int32_t rows = (int32_t)work->table->vertex_count;
    const int32_t skin = (int32_t)limits->skin_count;
    const int32_t last_joint = (int32_t)limits->joint_count - 1;
    const int32_t cell_rings = (int32_t)limits->node_count / KKH_SPOKES - 1; /* a cell has a ring below it */
    choose_rows(work, KKH_COLUMN_THINNINGS, INT32_MIN, INT32_MAX);
    const column_run of_every_row[] = {{KKH_COLUMN_THINNINGS, 1, 0, KKH_MOST_THINNINGS},
                                       {KKH_COLUMN_UV, 2, INT16_MIN, INT16_MAX},
                                       {KKH_COLUMN_JOINT, 1, 0, last_joint},
                                       {KKH_COLUMN_JOINT_WEIGHT, 3, 0, limits->weight_steps},
                                       {KKH_COLUMN_ANCHOR, 1, 0, skin - 1},
                                       {KKH_COLUMN_SHADE, 1, 0, UINT8_MAX},
                                       {KKH_COLUMN_LIFT, 1, INT16_MIN, INT16_MAX},
                                       {KKH_COLUMN_SHIFT, 3, INT16_MIN, INT16_MAX},
                                       {KKH_COLUMN_TURN, 3, INT8_MIN, INT8_MAX},
                                       {KKH_COLUMN_PAINT, 1, 0, (int32_t)limits->paint_count - 1},
                                       {KKH_COLUMN_GUARDED, 1, 0, 1},
                                       {KKH_COLUMN_CELL_COUNT, 1, 0, cell_rings > 0 ? KKH_CELL_TERMS : 0},
                                       {KKH_COLUMN_SKIN_COUNT, 1, 0, KKH_SKIN_TERMS}};
    archive_runs(work, of_every_row, KKH_COUNT_OF(of_every_row));

    choose_rows(work, KKH_COLUMN_THINNINGS, 0, KKH_MOST_THINNINGS - 1);
    archive_column(work, KKH_COLUMN_HEIR, -rows, rows);
    choose_rows(work, KKH_COLUMN_GUARDED, 1, 1);
    archive_column(work, KKH_COLUMN_LEAST_HEIGHT, INT16_MIN, INT16_MAX);
    kkh_archive_break(work->archive);
    for (size_t slot = 1; slot < 4; slot++) {
        choose_rows(work, KKH_COLUMN_JOINT_WEIGHT + slot - 1, 1, INT32_MAX);
        kkh_archive_vertex_values(work->archive, &work->list,
                                  kkh_table_column(work->table, KKH_COLUMN_JOINT + slot), 0, last_joint);
    }
    const size_t cells = KKH_COLUMN_CELL_COUNT;
    archive_terms(work, cells, KKH_COLUMN_CELL_WEIGHT, KKH_CELL_TERMS, 0, KKH_TERM_STEPS);
    archive_terms(work, cells, KKH_COLUMN_DOWN, KKH_CELL_TERMS, 0, cell_rings * KKH_RING_STEPS - 1);
    archive_terms(work, cells, KKH_COLUMN_AROUND, KKH_CELL_TERMS, 0, KKH_SPOKES * KKH_CELL_STEPS - 1);
    archive_terms(work, KKH_COLUMN_SKIN_COUNT, KKH_COLUMN_SKIN, KKH_SKIN_TERMS, -skin, skin);
    archive_terms(work, KKH_COLUMN_SKIN_COUNT, KKH_COLUMN_SKIN_WEIGHT, KKH_SKIN_TERMS, 0, KKH_TERM_STEPS);
}

void kkh_table_archive(kkh_archive *archive, kkh_arena *scratch, const kkh_table_limits *limits,
                       kkh_garment_table *table)
{
    const size_t left = archive->out ? SIZE_MAX : archive->in.bytes.size - archive->in.at;
    kkh_archive_count(archive, &table->vertex_count, KKH_MAX_PACKED_VERTICES);
    kkh_archive_count(archive, &table->index_count, MOST_STORED_INDICES);
    kkh_archive_require(archive,
                        table->vertex_count <= left / LEAST_BYTES_OF_A_ROW && table->index_count / 3 <= left);
    if (archive->failed)
        return;
    if (!archive->out) {
        table->values = KKH_NEW(scratch, int32_t, (size_t)KKH_COLUMNS * table->vertex_count);
        table->indices = KKH_NEW_RAW(scratch, uint32_t, table->index_count);
    }
    table_archiver work = {archive, table, KKH_NEW_RAW(scratch, uint16_t, table->vertex_count), {0}};
    archive->failed = archive->out_of_memory = scratch->failed;
    work.list.vertices = work.rows;
    work.list.predictors =
        kkh_archive_triangles(archive, scratch, table->indices, table->index_count, table->vertex_count);
    if (!archive->failed)
        archive_values(&work, limits);
    kkh_archive_require(archive, !archive->failed && rows_are_sound(table, limits));
}
