/* The surfacer's tables and kernels. Both kernels gather, so that no two lanes ever write one place. */
#ifndef KKH_SHAPE_NORMALS_H
#define KKH_SHAPE_NORMALS_H

#include "base/dependents.h"
#include "base/kernel.h"
#include "shape/surfacer.h"

struct kkh_surfacer {
    uint32_t vertex_count;
    const uint32_t *corners;         /* for each block of faces, 16 first corners, 16 second and so on */
    const uint32_t *point_of_vertex; /* padded to whole blocks */
    /* For each block of vertices, rows of 16 faces: one around each vertex. A vertex with fewer than the
     * others names the face after the last block, whose normal is zero. */
    const uint32_t *first_row;
    const uint32_t *rows;
    kkh_dependents face_blocks; /* of the blocks of points */
    kkh_dependents vertex_blocks;
};

typedef struct kkh_normal_kernels {
    void (*faces)(const kkh_surfacer *surfacer, const uint64_t *blocks, const float *points,
                  float *face_normals);
    void (*vertices)(const kkh_surfacer *surfacer, const kkh_surfacer_job *job, const float *face_normals);
} kkh_normal_kernels;

KKH_DECLARE_WIDE(kkh_normal_kernels, kkh_normals);

#endif
