/* The surfacer's tables and kernel.
 *
 * A point's normal is the area vector of the ring of its neighbours: the sum of the corners that its faces
 * have there. That needs no pass over the faces, and where four quads meet it is one cross product. */
#ifndef KKH_SHAPE_NORMALS_H
#define KKH_SHAPE_NORMALS_H

#include "base/kernel.h"
#include "geometry/dependents.h"
#include "shape/surfacer.h"

/* From one point, in the low half, to another. Each is named by 4 times its index, which is its first
 * float's. The kernel waits on loads, and this is one. */
typedef uint64_t kkh_diagonal;

/* One quad of the ring of each of a block of vertices. */
typedef struct kkh_ring_row {
    kkh_diagonal diagonals[2 * KKH_BLOCK]; /* every vertex's first, and then every second */
} kkh_ring_row;

/* Few vertices have a ring of more than one quad, so these poles are gathered into blocks of their own. A
 * pole with fewer quads than the others has empty ones. */
typedef struct kkh_pole_block {
    uint32_t count;
    uint32_t vertices[KKH_BLOCK]; /* ascending */
    uint32_t first_row, end_row;
} kkh_pole_block;

struct kkh_surfacer {
    uint32_t vertex_count;
    const uint32_t *point_of_vertex; /* padded to whole blocks */
    const kkh_ring_row *rows;        /* one for each later block of vertices, and then the poles' */
    /* In so many first blocks, vertices are points in strips: one diagonal joins the points on either
     * side, which need no gathering. The ends of strips count as poles. */
    uint32_t strip_block_count;
    const kkh_diagonal *across_strips; /* the other diagonal of each of those vertices */
    uint32_t pole_block_count;
    const kkh_pole_block *poles;
    kkh_dependents vertex_blocks; /* of the blocks of points */
};

typedef struct kkh_normal_kernels {
    void (*vertices)(const kkh_surfacer *surfacer, const kkh_surfacer_job *job);
} kkh_normal_kernels;

KKH_DECLARE_WIDE(kkh_normal_kernels, kkh_normals);

#endif
