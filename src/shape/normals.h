/* The surfacer's tables and kernel.
 *
 * A point's normal is the area vector of the ring of its neighbours: the sum of the corners that its faces
 * have there. That needs no pass over the faces, and where four quads meet it is one cross product. */
#ifndef KKH_SHAPE_NORMALS_H
#define KKH_SHAPE_NORMALS_H

#include "base/kernel.h"
#include "geometry/dependents.h"
#include "shape/surfacer.h"

/* One quad of the ring of each vertex in a block. A vertex with fewer than the others has empty ones. */
typedef struct kkh_ring_row {
    uint32_t corners[4][KKH_BLOCK];
} kkh_ring_row;

/* Points are named by 4 times their index, which is their first float's. */
struct kkh_surfacer {
    uint32_t vertex_count;
    const uint32_t *point_of_vertex; /* padded to whole blocks */
    const uint32_t *first_row;       /* for each block of vertices, and one more */
    const kkh_ring_row *rows;
    kkh_dependents vertex_blocks; /* of the blocks of points */
};

typedef struct kkh_normal_kernels {
    void (*vertices)(const kkh_surfacer *surfacer, const kkh_surfacer_job *job);
} kkh_normal_kernels;

KKH_DECLARE_WIDE(kkh_normal_kernels, kkh_normals);

#endif
