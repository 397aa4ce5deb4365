#include "shape/normals.h"

#include "base/wide.h"

#include <string.h>

enum {
    PARTS = KKH_BLOCK / WIDE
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
WIDE_INLINE wide3 area(const float *points, const kkh_ring_row *row, size_t first)
{
    return wide3_cross(diagonal(points, row->corners[0] + first, row->corners[2] + first),
                       diagonal(points, row->corners[1] + first, row->corners[3] + first));
}

WIDE_INLINE void sum_rings(const kkh_surfacer *surfacer, size_t block, const float *points, wide3 sums[PARTS])
{
    const kkh_ring_row *rows = surfacer->rows + surfacer->first_row[block];
    const kkh_ring_row *end = surfacer->rows + surfacer->first_row[block + 1];
    for (size_t part = 0; part < PARTS; part++)
        sums[part] = area(points, rows, part * WIDE);
    for (const kkh_ring_row *row = rows + 1; row < end; row++)
        for (size_t part = 0; part < PARTS; part++)
            sums[part] = wide3_add(sums[part], area(points, row, part * WIDE));
}

/* Each copy of four floats spills one, which the next overwrites. */
WIDE_INLINE void copy_positions(const float *points, const uint32_t *point_of, float *positions)
{
    for (size_t lane = 0; lane + 1 < KKH_BLOCK; lane++)
        memcpy(positions + 3 * lane, points + point_of[lane], 4 * sizeof(float));
    memcpy(positions + (size_t)3 * (KKH_BLOCK - 1), points + point_of[KKH_BLOCK - 1], 3 * sizeof(float));
}

static void vertices(const kkh_surfacer *surfacer, const kkh_surfacer_job *job)
{
    const uint32_t block_count = surfacer->vertex_blocks.result_count;
    KKH_EACH_BIT (block, job->moved_vertices, block_count) {
        const size_t first = (size_t)block * KKH_BLOCK;
        const size_t left = surfacer->vertex_count - first;
        float last[2][3 * KKH_BLOCK];
        float *normals = left < KKH_BLOCK ? last[1] : job->normals + 3 * first;
        wide3 sums[PARTS];
        sum_rings(surfacer, block, job->points, sums);
        for (size_t part = 0; part < PARTS; part++)
            wide_store_xyz(normals + 3 * part * WIDE, wide3_unit(sums[part]));
        copy_positions(job->points, surfacer->point_of_vertex + first,
                       left < KKH_BLOCK ? last[0] : job->positions + 3 * first);
        if (left < KKH_BLOCK) {
            memcpy(job->positions + 3 * first, last[0], 3 * left * sizeof(float));
            memcpy(job->normals + 3 * first, last[1], 3 * left * sizeof(float));
        }
    }
}

const kkh_normal_kernels KKH_WIDE_NAME(kkh_normals) = {vertices};
