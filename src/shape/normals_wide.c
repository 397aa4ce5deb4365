#include "shape/normals.h"

#include "base/wide.h"

#include <string.h>

/* Indices in the tables are already times 4, the floats in a point. */
enum {
    STRIDE = 1
};

/* The cross product of a quad's diagonals, which is twice its area. It stays in x, y, z, 0 form, and is
 * stored as z, x, y, 0, which saves a shuffle. */
static void faces(const kkh_surfacer *surfacer, const uint64_t *blocks, const float *points,
                  float *face_normals)
{
    const uint32_t block_count = surfacer->face_blocks.result_count;
    KKH_EACH_BIT (block, blocks, block_count) {
        for (size_t first = 0; first < KKH_BLOCK; first += WIDE) {
            for (size_t face = first; face < first + 4; face++) {
                const uint32_t *corners = surfacer->corners + (size_t)block * 4 * KKH_BLOCK + face;
                const wide a = wide_sub(wide_load_quads(points, corners + (size_t)2 * KKH_BLOCK, STRIDE),
                                        wide_load_quads(points, corners, STRIDE));
                const wide b = wide_sub(wide_load_quads(points, corners + (size_t)3 * KKH_BLOCK, STRIDE),
                                        wide_load_quads(points, corners + KKH_BLOCK, STRIDE));
                wide_store_quads(face_normals + 4 * ((size_t)block * KKH_BLOCK + face), 16,
                                 wide_sub(wide_mul(a, wide_yzx(b)), wide_mul(wide_yzx(a), b)));
            }
        }
    }
}

WIDE_INLINE void write_block(const kkh_surfacer *surfacer, size_t block, const float *points,
                             const float *face_normals, float *positions, float *normals)
{
    const uint32_t *rows = surfacer->rows + (size_t)surfacer->first_row[block] * KKH_BLOCK;
    const uint32_t *end = surfacer->rows + (size_t)surfacer->first_row[block + 1] * KKH_BLOCK;
    for (size_t first = 0; first < KKH_BLOCK; first += WIDE) {
        wide sums[4];
        for (size_t lane = 0; lane < 4; lane++)
            sums[lane] = wide_load_quads(face_normals, rows + first + lane, STRIDE);
        for (const uint32_t *row = rows + KKH_BLOCK; row < end; row += KKH_BLOCK)
            for (size_t lane = 0; lane < 4; lane++)
                sums[lane] = wide_add(sums[lane], wide_load_quads(face_normals, row + first + lane, STRIDE));
        wide_transpose(sums);
        wide_store_xyz(normals + 3 * first, wide3_unit((wide3){sums[1], sums[2], sums[0]}));
    }
    /* Each copy of four floats spills one, which the next overwrites. */
    const uint32_t *point_of = surfacer->point_of_vertex + block * KKH_BLOCK;
    for (size_t lane = 0; lane + 1 < KKH_BLOCK; lane++)
        memcpy(positions + 3 * lane, points + point_of[lane], 4 * sizeof(float));
    memcpy(positions + (size_t)3 * (KKH_BLOCK - 1), points + point_of[KKH_BLOCK - 1], 3 * sizeof(float));
}

static void vertices(const kkh_surfacer *surfacer, const kkh_surfacer_job *job, const float *face_normals)
{
    const uint32_t block_count = surfacer->vertex_blocks.result_count;
    KKH_EACH_BIT (block, job->moved_vertices, block_count) {
        const size_t first = (size_t)block * KKH_BLOCK;
        const size_t left = surfacer->vertex_count - first;
        float last[2][3 * KKH_BLOCK];
        write_block(surfacer, block, job->points, face_normals,
                    left < KKH_BLOCK ? last[0] : job->positions + 3 * first,
                    left < KKH_BLOCK ? last[1] : job->normals + 3 * first);
        if (left < KKH_BLOCK) {
            memcpy(job->positions + 3 * first, last[0], 3 * left * sizeof(float));
            memcpy(job->normals + 3 * first, last[1], 3 * left * sizeof(float));
        }
    }
}

const kkh_normal_kernels KKH_WIDE_NAME(kkh_normals) = {faces, vertices};
