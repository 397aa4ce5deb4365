/* From a mesh's points to its vertices' positions and smooth normals, redoing only what moved.
 *
 * Points are the welded corners, four floats each (x, y, z, 0). Vertices are what is drawn; several share a
 * point at a UV seam, and then share its normal too. The work is least when neighbours have near indices,
 * or better, when the vertices start with the points in the order of kkh_rings_order_in_strips. */
#ifndef KKH_SHAPE_SURFACER_H
#define KKH_SHAPE_SURFACER_H

#include "base/arena.h"
#include "base/bits.h"

typedef struct kkh_surfacer kkh_surfacer; /* constant, so bakes may share one */

typedef struct kkh_surfacer_mesh {
    uint32_t point_count;
    uint32_t face_count;
    const uint32_t *faces; /* 4 points each, counter-clockwise; a triangle repeats its third */
    uint32_t vertex_count;
    const uint32_t *point_of_vertex;
} kkh_surfacer_mesh;

typedef struct kkh_surfacer_job {
    kkh_kernel kernel;
    const float *points;
    const uint64_t *moved_points; /* a bit for each block of points; NULL means all, as the first run needs */
    float *positions;             /* 3 a vertex */
    float *normals;               /* or NULL, to write none */
    uint64_t *moved_vertices; /* gets a bit for each block of vertices that was written; must start clear */
} kkh_surfacer_job;

kkh_status kkh_surfacer_build(kkh_arena *arena, const kkh_surfacer_mesh *mesh, const kkh_surfacer **surfacer,
                              kkh_error *error);
void kkh_surfacer_run(const kkh_surfacer *surfacer, const kkh_surfacer_job *job);

#endif
