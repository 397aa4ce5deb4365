#include "shape/normals.h"

#include "base/wide.h"

#include <string.h>

enum {
    PARTS = KKH_BLOCK / WIDE,
    BATCH = 16 /* blocks */
};

WIDE_INLINE wide3 diagonal(const float *points, const uint32_t *from, const uint32_t *to)
{
    wide rows[4];
    for (size_t lane = 0; lane < 4; lane++)
        rows[lane] = wide_sub(wide_load_quads(points, to + lane, 1), wide_load_quads(points, from + lane, 1));
    wide_transpose(rows);
    return (wide3){rows[0], rows[1], rows[2]};
}

/* The cross product of a quad's diagonals is twice its area. */
WIDE_INLINE wide3 area(const float *points, const uint32_t *corners)
{
    return wide3_cross(diagonal(points, corners, corners + (size_t)2 * KKH_BLOCK),
                       diagonal(points, corners + KKH_BLOCK, corners + (size_t)3 * KKH_BLOCK));
}

/* Like wide3_unit, in fewer steps. The trifle that is added to y turns an area of nothing upwards. */
WIDE_INLINE wide3 direction_of(wide3 area)
{
    area.y = wide_add(area.y, wide_splat(1e-18f));
    const wide square = wide_max(wide3_dot(area, area), wide_splat(1e-37f));
    return wide3_scale(area, wide_div(wide_splat(1.0f), wide_sqrt(square)));
}

/* Each copy of four floats spills one, which the next overwrites. */
WIDE_INLINE void copy_positions(const float *points, const uint32_t *point_of, float *positions)
{
    for (size_t lane = 0; lane + 1 < KKH_BLOCK; lane++)
        memcpy(positions + 3 * lane, points + point_of[lane], 4 * sizeof(float));
    memcpy(positions + (size_t)3 * (KKH_BLOCK - 1), points + point_of[KKH_BLOCK - 1], 3 * sizeof(float));
}

/* Finding the areas waits on loads, and making them unit on a root and a division. In loops of their own,
 * each overlaps many blocks. */
static void write_batch(const kkh_surfacer *surfacer, const float *points, size_t first, size_t count,
                        float *positions, float *normals)
{
    wide3 areas[BATCH * PARTS];
    const uint32_t *point_of = surfacer->point_of_vertex + first * KKH_BLOCK;
    wide3 *next = areas;
    for (const kkh_ring_row *row = surfacer->rows + first, *end = row + count; row < end; row++)
        for (const uint32_t *corners = row->corners; corners < row->corners + KKH_BLOCK; corners += WIDE)
            *next++ = area(points, corners);
    for (size_t block = 0; block < count; block++) {
        for (size_t part = block * PARTS; part < (block + 1) * PARTS; part++)
            wide_store_xyz(normals + 3 * part * WIDE, direction_of(areas[part]));
        copy_positions(points, point_of + block * KKH_BLOCK, positions + 3 * block * KKH_BLOCK);
    }
}

static void write_poles(const kkh_surfacer *surfacer, const kkh_pole_block *block,
                        const kkh_surfacer_job *job)
{
    bool any_moved = false;
    for (size_t lane = 0; lane < block->count && !any_moved; lane++)
        any_moved = kkh_bit_test(job->moved_vertices, block->vertices[lane] / KKH_BLOCK);
    if (!any_moved)
        return;
    float normals[3 * KKH_BLOCK];
    for (size_t lane = 0; lane < KKH_BLOCK; lane += WIDE) {
        wide3 sum = area(job->points, surfacer->rows[block->first_row].corners + lane);
        for (size_t row = block->first_row + 1; row < block->end_row; row++)
            sum = wide3_add(sum, area(job->points, surfacer->rows[row].corners + lane));
        wide_store_xyz(normals + 3 * lane, direction_of(sum));
    }
    for (size_t lane = 0; lane < block->count; lane++)
        memcpy(job->normals + 3 * (size_t)block->vertices[lane], normals + 3 * lane, 3 * sizeof(float));
}

static void write_positions(const kkh_surfacer *surfacer, const kkh_surfacer_job *job)
{
    const uint32_t whole = surfacer->vertex_count / KKH_BLOCK;
    const uint32_t *point_of = surfacer->point_of_vertex;
    for (size_t block = 0; block < whole; block++)
        if (kkh_bit_test(job->moved_vertices, block))
            copy_positions(job->points, point_of + block * KKH_BLOCK, job->positions + 3 * block * KKH_BLOCK);
    for (size_t vertex = (size_t)whole * KKH_BLOCK; vertex < surfacer->vertex_count; vertex++)
        memcpy(job->positions + 3 * vertex, job->points + point_of[vertex], 3 * sizeof(float));
}

static void vertices(const kkh_surfacer *surfacer, const kkh_surfacer_job *job)
{
    if (!job->normals) {
        write_positions(surfacer, job);
        return;
    }
    const uint32_t whole = surfacer->vertex_count / KKH_BLOCK;
    for (uint32_t first = 0, end; (first = kkh_bit_next(job->moved_vertices, first, whole)) < whole;
         first = end) {
        const uint32_t limit = first + BATCH < whole ? first + BATCH : whole;
        end = kkh_bit_next_clear(job->moved_vertices, first, limit);
        end = end < limit ? end : limit;
        const size_t at = (size_t)3 * KKH_BLOCK * first;
        write_batch(surfacer, job->points, first, end - first, job->positions + at, job->normals + at);
    }
    const size_t left = surfacer->vertex_count % KKH_BLOCK;
    if (left > 0 && kkh_bit_test(job->moved_vertices, whole)) {
        float last[2][3 * KKH_BLOCK];
        write_batch(surfacer, job->points, whole, 1, last[0], last[1]);
        memcpy(job->positions + (size_t)3 * KKH_BLOCK * whole, last[0], 3 * left * sizeof(float));
        memcpy(job->normals + (size_t)3 * KKH_BLOCK * whole, last[1], 3 * left * sizeof(float));
    }
    for (size_t block = 0; block < surfacer->pole_block_count; block++)
        write_poles(surfacer, &surfacer->poles[block], job);
}

const kkh_normal_kernels KKH_WIDE_NAME(kkh_normals) = {vertices};
