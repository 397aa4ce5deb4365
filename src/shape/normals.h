/* The surfacer's tables and kernel.
 *
 * A point's normal is the area vector of the ring of its neighbours: the sum of the corners that its faces
 * have there. That needs no pass over the faces, and where four quads meet it is one cross product. */
#ifndef KKH_SHAPE_NORMALS_H
#define KKH_SHAPE_NORMALS_H

#include "base/kernel.h"
#include "geometry/dependents.h"
#include "shape/surfacer.h"

/* One quad of the ring of each of a block of vertices. Points are named by 4 times their index, which is
 * their first float's. */
typedef struct kkh_ring_row {
    uint32_t corners[4 * KKH_BLOCK]; /* every vertex's first, then every second, and so on */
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
    const kkh_ring_row *rows;        /* one for each block of vertices, and then the poles' */
    uint32_t pole_block_count;
    const kkh_pole_block *poles;
    kkh_dependents vertex_blocks; /* of the blocks of points */
};

typedef struct kkh_normal_kernels {
    void (*vertices)(const kkh_surfacer *surfacer, const kkh_surfacer_job *job);
} kkh_normal_kernels;

KKH_DECLARE_WIDE(kkh_normal_kernels, kkh_normals);

#endif
