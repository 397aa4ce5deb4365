/* From a garment's table to the arrays that a bake reads. */
#include "garment/fit/table.h"

#include "pack/pack.h"

#include <string.h>

enum {
    KINDS = 9, /* of vertex: guarded, with terms of skin or with neither; and with 0, 1 or 2 cells */
    GROUPS = (KKH_MOST_THINNINGS + 1) * KINDS,
    NO_HEIR = UINT16_MAX
};

static const int32_t never_raised = INT16_MIN; /* as a guard's least height */

_Static_assert(KKH_MAX_PACK_VERTICES <= UINT16_MAX, "a pack's skin ids have 16 bits");
_Static_assert((3 * KKH_RINGS + 2 * KKH_ARM_RINGS) * KKH_SPOKES <= 1 << (32 - KKH_CELL_NODE),
               "a cell's word has room for every node");

typedef struct expander {
    const kkh_garment_table *table;
    size_t count;
    uint16_t *row_of; /* each vertex's */
    uint16_t *vertex_of;
    kkh_cut_garment *garment;
} expander;

static inline int32_t value_of(const expander *work, size_t column, size_t row)
{
    return work->table->values[column * work->count + row];
}

/* Those that last longest come first, so that a thinner form has a prefix of the vertices. Then they go by
 * kind, since a block takes as long as its slowest vertex, and back and forth, so that like meets like. */
static uint16_t group_of(const expander *work, size_t row)
{
    const int32_t tier = KKH_MOST_THINNINGS - value_of(work, KKH_COLUMN_THINNINGS, row);
    const int32_t kind = (value_of(work, KKH_COLUMN_GUARDED, row)          ? 0
                          : value_of(work, KKH_COLUMN_SKIN_COUNT, row) > 0 ? 3
                                                                           : 6) +
                         value_of(work, KKH_COLUMN_CELL_COUNT, row);
    return (uint16_t)(tier * KINDS + (tier % 2 ? KINDS - 1 - kind : kind));
}

static void order_vertices(const expander *work)
{
    uint32_t starts[GROUPS + 1] = {0};
    uint16_t *groups = work->vertex_of;
    for (size_t row = 0; row < work->count; row++) {
        groups[row] = group_of(work, row);
        starts[groups[row] + 1]++;
    }
    for (size_t group = 0; group < GROUPS; group++)
        starts[group + 1] += starts[group];
    for (size_t done = 1; done <= KKH_MOST_THINNINGS; done++)
        work->garment->vertices_left[done - 1] = starts[GROUPS - done * KINDS];
    for (size_t row = 0; row < work->count; row++) {
        const uint32_t vertex = starts[groups[row]]++;
        work->vertex_of[row] = (uint16_t)vertex;
        work->row_of[vertex] = (uint16_t)row;
    }
}

static bool expand_triangles(kkh_arena *arena, const expander *work)
{
    const kkh_garment_table *table = work->table;
    const size_t lasting = work->garment->vertices_left[KKH_MOST_THINNINGS - 1];
    uint16_t *indices = KKH_NEW_RAW(arena, uint16_t, table->index_count);
    uint16_t *heirs = KKH_NEW_RAW(arena, uint16_t, work->count - lasting);
    if (!indices || !heirs)
        return false;
    for (size_t at = 0; at < table->index_count; at++)
        indices[at] = work->vertex_of[table->indices[at]];
    for (size_t vertex = lasting; vertex < work->count; vertex++) {
        const int32_t row = work->row_of[vertex];
        const int32_t step = value_of(work, KKH_COLUMN_HEIR, (size_t)row);
        heirs[vertex - lasting] = step != 0 ? work->vertex_of[row + step] : NO_HEIR;
    }
    work->garment->part.index_count = table->index_count;
    work->garment->part.short_indices = indices;
    work->garment->heirs = heirs;
    return true;
}

static inline void put_heavier_first(uint32_t *first, uint32_t *second)
{
    const uint32_t heavier = *first > *second ? *first : *second;
    *second ^= *first ^ heavier;
    *first = heavier;
}

/* Each is a weight above a 16-bit joint, and they fall. */
static inline void list_influences(const int32_t *row, size_t stride, uint32_t steps, uint32_t influences[4])
{
    uint32_t rest = steps;
    for (size_t slot = 1; slot < 4; slot++) {
        const uint32_t weight = (uint32_t)row[(KKH_COLUMN_JOINT_WEIGHT + slot - 1) * stride];
        influences[slot] = weight << 16 | (uint32_t)row[(KKH_COLUMN_JOINT + slot) * stride];
        rest -= weight;
    }
    influences[0] = rest << 16 | (uint32_t)row[KKH_COLUMN_JOINT * stride];
    put_heavier_first(&influences[0], &influences[1]);
    put_heavier_first(&influences[2], &influences[3]);
    put_heavier_first(&influences[0], &influences[2]);
    put_heavier_first(&influences[1], &influences[3]);
    put_heavier_first(&influences[1], &influences[2]);
}

static bool expand_attributes(kkh_arena *arena, const expander *work, const kkh_wearer *wearer)
{
    const size_t count = work->count;
    kkh_packed_vertex *packed = KKH_NEW_RAW(arena, kkh_packed_vertex, count);
    const bool is_narrow = wearer->pack && wearer->pack->info.bone_count <= UINT8_MAX + 1;
    uint8_t *byte_joints = is_narrow ? KKH_NEW_RAW(arena, uint8_t, 4 * count) : NULL;
    uint16_t *short_anchors = is_narrow ? KKH_NEW_RAW(arena, uint16_t, count) : NULL;
    uint16_t *joints = is_narrow ? NULL : KKH_NEW_RAW(arena, uint16_t, 4 * count);
    uint32_t *anchors = is_narrow ? NULL : KKH_NEW_RAW(arena, uint32_t, count);
    uint8_t *paints = KKH_NEW_RAW(arena, uint8_t, 2 * count);
    if (arena->failed)
        return false;
    const int32_t *values = work->table->values;
    const uint32_t weight_steps = (uint32_t)kkh_part_weight_steps(&work->garment->part);
    for (size_t vertex = 0; vertex < count; vertex++) {
        const int32_t *row = values + work->row_of[vertex];
        uint32_t influences[4];
        list_influences(row, count, weight_steps, influences);
        packed[vertex].uv[0] = (int16_t)row[KKH_COLUMN_UV * count];
        packed[vertex].uv[1] = (int16_t)row[(KKH_COLUMN_UV + 1) * count];
        for (size_t slot = 0; slot < 4; slot++) {
            packed[vertex].weights[slot] = (uint8_t)(influences[slot] >> 16);
            if (is_narrow)
                byte_joints[4 * vertex + slot] = (uint8_t)influences[slot];
            else
                joints[4 * vertex + slot] = (uint16_t)influences[slot];
        }
        const uint32_t anchor = kkh_skin_id(wearer, (uint32_t)row[KKH_COLUMN_ANCHOR * count]);
        if (is_narrow)
            short_anchors[vertex] = (uint16_t)anchor;
        else
            anchors[vertex] = anchor;
        paints[vertex] = (uint8_t)row[KKH_COLUMN_PAINT * count];
        paints[count + vertex] = (uint8_t)row[KKH_COLUMN_SHADE * count];
    }
    kkh_part *part = &work->garment->part;
    part->vertex_count = (uint32_t)count;
    part->packed = packed;
    part->joints = joints;
    part->byte_joints = byte_joints;
    part->anchors = anchors;
    part->short_anchors = short_anchors;
    work->garment->paints = paints;
    work->garment->shades = paints + count;
    return true;
}

/* Fills a vertex's lane of its block, and of the block's terms. */
static void fill_lane(const expander *work, size_t vertex, kkh_bind_block *block, kkh_bind_term *terms,
                      kkh_cell_term *cells, uint64_t *reads)
{
    const size_t lane = vertex % KKH_BLOCK, count = work->count;
    const int32_t *row = work->table->values + work->row_of[vertex];
    block->lift[lane] = (int16_t)row[KKH_COLUMN_LIFT * count];
    for (size_t axis = 0; axis < 3; axis++) {
        block->shift[axis][lane] = (int16_t)row[(KKH_COLUMN_SHIFT + axis) * count];
        block->turn[axis][lane] = (int8_t)row[(KKH_COLUMN_TURN + axis) * count];
    }
    for (size_t term = 0; term < (size_t)row[KKH_COLUMN_CELL_COUNT * count]; term++) {
        const uint32_t down = (uint32_t)row[(KKH_COLUMN_DOWN + term) * count];
        const uint32_t around = (uint32_t)row[(KKH_COLUMN_AROUND + term) * count];
        const uint32_t node = down / KKH_RING_STEPS * KKH_SPOKES + around / KKH_CELL_STEPS;
        cells[term].words[lane] = (uint32_t)row[(KKH_COLUMN_CELL_WEIGHT + term) * count] |
                                  down % KKH_RING_STEPS << KKH_CELL_DOWN |
                                  around % KKH_CELL_STEPS << KKH_CELL_AROUND | node << KKH_CELL_NODE;
    }
    const uint32_t anchor = (uint32_t)row[KKH_COLUMN_ANCHOR * count];
    uint32_t point = anchor;
    for (size_t term = 0; term < (size_t)row[KKH_COLUMN_SKIN_COUNT * count]; term++) {
        point += (uint32_t)row[(KKH_COLUMN_SKIN + term) * count];
        terms[term].words[lane] =
            (uint32_t)row[(KKH_COLUMN_SKIN_WEIGHT + term) * count] | point << KKH_TERM_POINT;
        kkh_bit_set(reads, point / KKH_BLOCK);
    }
    if (row[KKH_COLUMN_GUARDED * count]) {
        terms[block->skin_terms].words[lane] = anchor;
        terms[block->skin_terms + 1].words[lane] = (uint32_t)row[KKH_COLUMN_LEAST_HEIGHT * count];
        kkh_bit_set(reads, anchor / KKH_BLOCK);
    }
}

static uint8_t most_in_block(const expander *work, size_t column, size_t block)
{
    int32_t most = 0;
    for (size_t vertex = block * KKH_BLOCK; vertex < (block + 1) * KKH_BLOCK && vertex < work->count;
         vertex++) {
        const int32_t value = value_of(work, column, work->row_of[vertex]);
        most = value > most ? value : most;
    }
    return (uint8_t)most;
}

static bool expand_binding(kkh_arena *arena, const expander *work, uint32_t skin_count)
{
    const uint32_t block_count = kkh_blocks_for((uint32_t)work->count);
    kkh_bind_block *blocks = KKH_NEW(arena, kkh_bind_block, block_count);
    uint32_t term_count = 0, cell_count = 0;
    for (uint32_t at = 0; blocks && at < block_count; at++) {
        kkh_bind_block *block = &blocks[at];
        block->first_term = term_count;
        block->first_cell = cell_count;
        block->skin_terms = most_in_block(work, KKH_COLUMN_SKIN_COUNT, at);
        block->guard_terms = most_in_block(work, KKH_COLUMN_GUARDED, at) ? 2 : 0;
        block->cell_terms = most_in_block(work, KKH_COLUMN_CELL_COUNT, at);
        term_count += (uint32_t)block->skin_terms + block->guard_terms;
        cell_count += block->cell_terms;
    }
    kkh_bind_term *terms = KKH_NEW(arena, kkh_bind_term, term_count);
    kkh_cell_term *cells = KKH_NEW(arena, kkh_cell_term, cell_count);
    uint64_t *reads = KKH_NEW(arena, uint64_t, kkh_words_for(kkh_blocks_for(skin_count)));
    if (!blocks || !terms || !cells || !reads)
        return false;
    for (const kkh_bind_block *block = blocks; block < blocks + block_count; block++)
        for (size_t lane = 0; block->guard_terms > 0 && lane < KKH_BLOCK; lane++)
            terms[block->first_term + block->skin_terms + 1].words[lane] = (uint32_t)never_raised;
    for (size_t vertex = 0; vertex < work->count; vertex++) {
        kkh_bind_block *block = &blocks[vertex / KKH_BLOCK];
        fill_lane(work, vertex, block, terms + block->first_term, cells + block->first_cell, reads);
    }
    work->garment->blocks = blocks;
    work->garment->terms = terms;
    work->garment->cells = cells;
    work->garment->skin_reads = reads;
    return true;
}

bool kkh_table_expand(kkh_arena *arena, const kkh_garment_table *table, const kkh_wearer *wearer,
                      uint32_t skin_count, kkh_cut_garment *garment)
{
    KKH_ASSERT(table->vertex_count <= KKH_MAX_PACKED_VERTICES);
    uint16_t *orders = KKH_NEW_RAW(arena, uint16_t, 2 * (size_t)table->vertex_count);
    if (!orders)
        return false;
    const expander work = {table, table->vertex_count, orders, orders + table->vertex_count, garment};
    order_vertices(&work);
    const bool done = expand_triangles(arena, &work) && expand_attributes(arena, &work, wearer) &&
                      expand_binding(arena, &work, skin_count);
    kkh_arena_free(arena, orders);
    return done;
}

bool kkh_garment_thin(kkh_arena *arena, uint32_t thinnings, kkh_cut_garment *garment)
{
    KKH_ASSERT(thinnings >= 1 && thinnings <= KKH_MOST_THINNINGS);
    kkh_part *part = &garment->part;
    const uint32_t lasting = garment->vertices_left[KKH_MOST_THINNINGS - 1];
    const uint32_t left = garment->vertices_left[thinnings - 1];
    uint16_t *kept = KKH_NEW_RAW(arena, uint16_t, (size_t)part->index_count + part->vertex_count);
    if (!kept)
        return false;
    uint16_t *vertex_for = kept + part->index_count;
    for (uint32_t vertex = 0; vertex < part->vertex_count; vertex++) { /* an heir comes before its vertex */
        const uint32_t heir = vertex < left ? vertex : garment->heirs[vertex - lasting];
        vertex_for[vertex] = heir < left || heir == NO_HEIR ? (uint16_t)heir : vertex_for[heir];
    }
    uint32_t count = 0;
    for (const uint16_t *corners = part->short_indices; corners < part->short_indices + part->index_count;
         corners += 3) {
        const uint16_t a = vertex_for[corners[0]], b = vertex_for[corners[1]], c = vertex_for[corners[2]];
        memcpy(kept + count, (const uint16_t[]){a, b, c}, 3 * sizeof *kept);
        count += 3u * (uint32_t)((a != b) & (b != c) & (c != a) & (a != NO_HEIR) & (b != NO_HEIR) &
                                 (c != NO_HEIR));
    }
    part->vertex_count = left;
    part->index_count = count;
    part->short_indices = kkh_arena_copy(arena, kept, count, sizeof *kept);
    kkh_arena_free(arena, kept);
    return part->short_indices != NULL;
}
