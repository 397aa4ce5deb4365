/* Each column's cell is looked at through a window, a cell wider on either side. It is slit as far up as the
 * triangles in the window fail to join the two sides. */
#include "sim/cloth/slits.h"

#include "geometry/adjacency.h"
#include "geometry/weld.h"

enum {
    MARGIN = 1,      /* cells, which hold a lap */
    WIDEST_SLIT = 6, /* windows. More in a row have met an uneven hem */
    CLEAR_OF_EDGES = 3,
    HALVINGS = 8
};

#define PARTING 0.4f /* rows below its top, over which a slit's edges go over to their own columns */
#define UNEVEN_HEM UINT32_MAX

typedef struct search {
    const kkh_cloth_cage *cage;
    kkh_cloth_cage_place *places;
    const uint32_t *welded;
    uint32_t triangle_count;
    const uint32_t *corners;        /* welded, and counted from the garment's first vertex */
    uint32_t *parents;              /* sets of the vertices, and then of the window's two sides */
    float tops[KKH_CAGE_MOST_ROWS]; /* in rows, of the slit that starts nearest to each; or 0 */
} search;

/* In cells, from the middle of this one. */
static float offset_from(const kkh_cloth_cage_place *place, uint32_t cell)
{
    const uint32_t half = KKH_SHEET_COLUMNS / 2;
    return (float)((place->column + 3 * half - cell) % KKH_SHEET_COLUMNS) - (float)half + place->around -
           0.5f;
}

/* The vertex, or the side of the window that it lies beyond. */
static uint32_t item_at(const search *work, uint32_t vertex, uint32_t cell)
{
    const float offset = offset_from(&work->places[vertex], cell);
    return fabsf(offset) < 0.5f + MARGIN ? vertex : work->cage->drawn.count + (offset > 0.0f);
}

/* Joins the window's cloth from `depth` rows down. Returns whether that joins its sides. */
static bool is_joined_below(const search *work, uint32_t cell, float depth)
{
    const uint32_t count = work->cage->drawn.count;
    for (uint32_t at = 0; at < count + 2; at++)
        work->parents[at] = at;
    for (uint32_t corner = 0; corner < 3 * work->triangle_count; corner++) {
        const uint32_t ends[2] = {work->corners[corner], work->corners[kkh_next_corner(corner)]};
        const kkh_cloth_cage_place *from = &work->places[ends[0]], *to = &work->places[ends[1]];
        if ((float)from->row + from->down < depth || (float)to->row + to->down < depth ||
            fabsf(offset_from(from, cell)) + fabsf(offset_from(to, cell)) > 0.5f * KKH_SHEET_COLUMNS)
            continue;
        const uint32_t root = kkh_set_root(work->parents, item_at(work, ends[0], cell));
        work->parents[root] = kkh_set_root(work->parents, item_at(work, ends[1], cell));
    }
    return kkh_set_root(work->parents, count) == kkh_set_root(work->parents, count + 1);
}

static bool is_slit_at(const search *work, uint32_t cell, float depth)
{
    const bool is_clear =
        work->cage->is_closed || (cell >= CLEAR_OF_EDGES && cell + 1 + CLEAR_OF_EDGES < KKH_SHEET_COLUMNS);
    return is_clear && !is_joined_below(work, cell, depth);
}

/* Unties the cell's rows, and moves the cloth of each edge to its own column. It reaches at least to `top`.
 */
static void open_slit(search *work, uint32_t cell, float top, uint32_t *gaps)
{
    float joined = 0.0f;
    for (int step = 0; step < HALVINGS; step++) {
        const float middle = 0.5f * (top + joined);
        *(is_slit_at(work, cell, middle) ? &top : &joined) = middle;
    }
    const uint32_t tied = (uint32_t)kkh_min(top + 0.5f, (float)work->cage->row_count - 2.0f);
    work->tops[tied] = kkh_max(work->tops[tied], top);
    for (uint32_t row = tied + 1; row < work->cage->row_count; row++)
        gaps[row] |= 1u << cell;
    (void)is_slit_at(work, cell, top);
    const uint32_t count = work->cage->drawn.count;
    const uint32_t sides[2] = {kkh_set_root(work->parents, count), kkh_set_root(work->parents, count + 1)};
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        kkh_cloth_cage_place *place = &work->places[vertex];
        const float offset = offset_from(place, cell);
        if (fabsf(offset) >= 0.5f + MARGIN || (float)place->row + place->down < top)
            continue;
        const uint32_t root = kkh_set_root(work->parents, work->welded[vertex]);
        const bool is_after = root == sides[1] || (root != sides[0] && offset > 0.0f);
        const float own = is_after ? kkh_max(offset, 0.5f) : kkh_min(offset, -0.5f);
        const float parted = kkh_min(((float)place->row + place->down - top) / PARTING, 1.0f);
        const float around = kkh_lerp(offset, own, parted) + 0.5f + MARGIN;
        place->column = (cell + KKH_SHEET_COLUMNS - MARGIN + (uint32_t)around) % KKH_SHEET_COLUMNS;
        place->around = around - floorf(around);
    }
}

/* Several windows in a row see each slit, and it is given to the one in their middle. Returns a bit for each,
 * or UNEVEN_HEM. */
static uint32_t find_cells(const search *work, float depth)
{
    uint32_t seen = 0, cells = 0;
    for (uint32_t cell = 0; cell < KKH_SHEET_COLUMNS; cell++)
        seen |= (uint32_t)is_slit_at(work, cell, depth) << cell;
    for (uint32_t cell = 0; cell < KKH_SHEET_COLUMNS; cell++) {
        uint32_t width = 0;
        while (width <= WIDEST_SLIT && seen >> (cell + width) % KKH_SHEET_COLUMNS & 1)
            width++;
        if (width > WIDEST_SLIT)
            return UNEVEN_HEM;
        if (width > 0 && !(seen >> kkh_column_beside(0, cell, -1) & 1))
            cells |= 1u << (cell + (width - 1) / 2) % KKH_SHEET_COLUMNS;
    }
    return cells;
}

/* It looks half a row above the hem, or as much higher as it takes to find cloth all the way round. */
static void open_slits(search *work, uint32_t *gaps)
{
    uint32_t cells = UNEVEN_HEM, row = work->cage->row_count - 1;
    while (cells == UNEVEN_HEM && row-- > 1)
        cells = find_cells(work, (float)row + 0.5f);
    for (uint32_t cell = 0; cells != UNEVEN_HEM && cell < KKH_SHEET_COLUMNS; cell++)
        if (cells >> cell & 1)
            open_slit(work, cell, (float)row + 0.5f, gaps);
}

/* Moves a row to the top of its slit. A cell that opened above the top would stretch the cloth in it. */
static void move_row(kkh_cloth_cage *cage, uint32_t row, float top, kkh_cloth_cage_place *places)
{
    const float shift = top - (float)row;
    for (uint32_t column = 0; column < KKH_SHEET_COLUMNS; column++) {
        kkh_vec3 *position = &cage->points[row][column].position;
        *position = kkh_v3_lerp(*position, cage->points[shift > 0.0f ? row + 1 : row - 1][column].position,
                                fabsf(shift));
    }
    for (kkh_cloth_cage_place *place = places; place < places + cage->drawn.count; place++) {
        if (place->row + 1 != row && place->row != row)
            continue;
        const float below = (float)place->row + place->down - top;
        place->row = below < 0.0f ? row - 1 : row;
        place->down = below < 0.0f ? 1.0f + below / (1.0f + shift) : below / (1.0f - shift);
    }
}

bool kkh_cage_find_slits(kkh_arena *scratch, const kkh_figure *figure, kkh_cloth_cage *cage,
                         kkh_cage_slits *slits)
{
    const kkh_body *body = figure->drawn;
    const kkh_range own = cage->drawn;
    uint32_t *corners = KKH_NEW_RAW(scratch, uint32_t, body->index_count);
    search work = {.cage = cage,
                   .places = KKH_NEW_RAW(scratch, kkh_cloth_cage_place, own.count),
                   .welded = kkh_weld(scratch, body->positions + 3 * (size_t)own.first, own.count, 0.0f),
                   .corners = corners,
                   .parents = KKH_NEW_RAW(scratch, uint32_t, (size_t)own.count + 2)};
    if (scratch->failed)
        return false;
    for (uint32_t vertex = 0; vertex < own.count; vertex++)
        work.places[vertex] = kkh_cloth_cage_locate_vertex(figure, cage, (size_t)own.first + vertex);
    for (size_t first = 0; first + 2 < body->index_count; first += 3) {
        uint32_t *triangle = corners + 3 * (size_t)work.triangle_count;
        bool swings = true;
        for (size_t at = 0; swings && at < 3; at++) {
            const uint32_t vertex = body->indices[first + at] - own.first;
            swings = vertex < own.count && work.places[vertex].share > 0.0f;
            triangle[at] = swings ? work.welded[vertex] : 0;
        }
        work.triangle_count += swings;
    }
    for (uint32_t row = 0; row < cage->row_count; row++)
        slits->gaps[row] = kkh_cloth_cage_gaps(cage);
    open_slits(&work, slits->gaps);
    for (uint32_t row = 1; row < cage->row_count; row++)
        if (work.tops[row] > 0.0f)
            move_row(cage, row, work.tops[row], work.places);
    slits->places = work.places;
    return true;
}
