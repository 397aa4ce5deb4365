#include "shape/normals.h"

#include "base/wide.h"

#include <string.h>

enum {
    BATCH = 16 /* blocks */
};

WIDE_INLINE wide3 diagonal(const float *points, const kkh_diagonal *ends)
{
    wide rows[4];
    for (size_t lane = 0; lane < 4; lane++) {
        uint32_t pairs[WIDE];
        for (size_t at = 0; at < WIDE; at += 4) {
            pairs[at] = (uint32_t)ends[at + lane];
            pairs[at + 1] = (uint32_t)(ends[at + lane] >> 32);
        }
        rows[lane] = wide_sub(wide_load_quads(points, pairs + 1, 1), wide_load_quads(points, pairs, 1));
    }
    wide_transpose(rows);
    return (wide3){rows[0], rows[1], rows[2]};
}

/* The cross product of a quad's diagonals is twice its area. */
WIDE_INLINE wide3 area(const float *points, const kkh_diagonal *diagonals)
{
    return wide3_cross(diagonal(points, diagonals), diagonal(points, diagonals + KKH_BLOCK));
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

/* Finding an area waits on loads, and making it unit on a root and a division. So each is made unit a turn
 * after it is found, which overlaps the two. */
static void write_batch(const kkh_surfacer *surfacer, const float *points, size_t first, size_t count,
                        float *positions, float *normals)
{
    const uint32_t *point_of = surfacer->point_of_vertex + first * KKH_BLOCK;
    const kkh_ring_row *rows = surfacer->rows + (first - surfacer->strip_block_count);
    const size_t size = count * KKH_BLOCK;
    wide3 last = area(points, rows->diagonals);
    for (size_t at = WIDE; at < size; at += WIDE) {
        const wide3 next = area(points, rows[at / KKH_BLOCK].diagonals + at % KKH_BLOCK);
        wide_store_xyz(normals + 3 * (at - WIDE), direction_of(last));
        last = next;
    }
    wide_store_xyz(normals + 3 * (size - WIDE), direction_of(last));
    for (size_t at = 0; at < size; at += KKH_BLOCK)
        copy_positions(points, point_of + at, positions + 3 * at);
}

/* `x` has the strips' points, with y and z `stride` floats on. */
WIDE_INLINE wide3 strip_area(const float *points, const float *x, size_t stride, const kkh_diagonal *across)
{
    const float *y = x + stride, *z = y + stride;
    const wide3 along = {wide_sub(wide_load(x + 1), wide_load(x - 1)),
                         wide_sub(wide_load(y + 1), wide_load(y - 1)),
                         wide_sub(wide_load(z + 1), wide_load(z - 1))};
    return wide3_cross(along, diagonal(points, across));
}

static void write_strips(const kkh_surfacer *surfacer, const float *points, size_t first, size_t count,
                         float *positions, float *normals)
{
    enum {
        STRIDE = (BATCH + 2) * KKH_BLOCK /* with a block of margin on each side */
    };
    const float *own = points + 4 * first * KKH_BLOCK;
    const size_t size = count * KKH_BLOCK;
    _Alignas(KKH_ALIGNMENT) float axes[3 * STRIDE];
    float *x = axes + KKH_BLOCK;
    for (size_t axis = 0; axis < 3; axis++) {
        axes[axis * STRIDE + KKH_BLOCK - 1] = first > 0 ? (own - 4)[axis] : 0.0f;
        x[axis * STRIDE + size] = own[4 * size + axis];
    }
    for (size_t at = 0; at < size; at += WIDE) {
        const wide3 point = wide_load_xyz0(own + 4 * at);
        wide_store(x + at, point.x);
        wide_store(x + STRIDE + at, point.y);
        wide_store(x + (size_t)2 * STRIDE + at, point.z);
        wide_store_xyz(positions + 3 * at, point);
    }
    const kkh_diagonal *across = surfacer->across_strips + first * KKH_BLOCK;
    wide3 area = strip_area(points, x, STRIDE, across);
    for (size_t at = WIDE; at < size; at += WIDE) {
        const wide3 next = strip_area(points, x + at, STRIDE, across + at);
        wide_store_xyz(normals + 3 * (at - WIDE), direction_of(area));
        area = next;
    }
    wide_store_xyz(normals + 3 * (size - WIDE), direction_of(area));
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
        wide3 sum = area(job->points, surfacer->rows[block->first_row].diagonals + lane);
        for (size_t row = block->first_row + 1; row < block->end_row; row++)
            sum = wide3_add(sum, area(job->points, surfacer->rows[row].diagonals + lane));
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
        const bool in_strips = first < surfacer->strip_block_count;
        const uint32_t last = in_strips ? surfacer->strip_block_count : whole;
        const uint32_t limit = first + BATCH < last ? first + BATCH : last;
        end = kkh_bit_next_clear(job->moved_vertices, first, limit);
        end = end < limit ? end : limit;
        const size_t at = (size_t)3 * KKH_BLOCK * first;
        (in_strips ? write_strips : write_batch)(surfacer, job->points, first, end - first,
                                                 job->positions + at, job->normals + at);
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
