/* The space that a mesh fills, as cubic cells. Pieces may overlap, have holes and be wound either way. */
#ifndef KKH_AUTORIG_SOLID_H
#define KKH_AUTORIG_SOLID_H

#include "autorig/welded.h"
#include "geometry/grid.h"

enum {
    KKH_CELL_SURFACE = 1, /* a triangle touches it */
    KKH_CELL_INSIDE = 2,  /* its centre is inside the mesh */
    KKH_CELL_FLOORED = 4, /* seen from below, too: not so the space in a skirt */
    KKH_NEIGHBOURS = 26
};

/* A filled cell. */
typedef struct kkh_voxel {
    kkh_vec3 centre;
    float depth; /* how far it is from the outside; 0 unless it is inside */
    uint32_t cell;
    uint32_t triangle; /* the first that touches it, or KKH_NONE */
    uint8_t flags;
} kkh_voxel;

typedef struct kkh_solid {
    kkh_grid grid; /* z runs slowest. One layer of centres lies on x = 0, and the outermost cells are empty */
    uint32_t *voxel_of; /* for each cell; KKH_NONE if it is empty */
    uint32_t count;
    kkh_voxel *voxels; /* in the order of their cells */
    int32_t neighbour_offsets[KKH_NEIGHBOURS];
    float neighbour_distances[KKH_NEIGHBOURS]; /* in steps */
} kkh_solid;

/* Fills the part of the mesh that is in `box`. Pieces a few cells apart are joined by a thread of cells.
 * False when out of memory. */
bool kkh_solid_fill(const kkh_triangles *triangles, kkh_box box, float step, kkh_arena *arena,
                    kkh_solid *solid);

/* The voxel that holds a point, or NULL. */
const kkh_voxel *kkh_solid_at(const kkh_solid *solid, kkh_vec3 point);

/* The index of the voxel nearest to a point. The solid must have one. */
uint32_t kkh_solid_nearest(const kkh_solid *solid, kkh_vec3 point);

/* How far one can go from a point in a unit direction, up to `limit`, before leaving the solid. */
float kkh_solid_run(const kkh_solid *solid, kkh_vec3 from, kkh_vec3 direction, float limit);

/* The steps along each axis to a neighbour. */
static inline kkh_vec3 kkh_neighbour_way(int which)
{
    const int code = which < KKH_NEIGHBOURS / 2 ? which : which + 1;
    const int steps[3] = {code % 3 - 1, code / 3 % 3 - 1, code / 9 - 1};
    return kkh_v3((float)steps[0], (float)steps[1], (float)steps[2]);
}

/* May be KKH_NONE. */
static inline uint32_t kkh_solid_neighbour(const kkh_solid *solid, uint32_t voxel, int which)
{
    return solid->voxel_of[(int32_t)solid->voxels[voxel].cell + solid->neighbour_offsets[which]];
}

/* Inside, and clear of every surface. */
static inline bool kkh_voxel_is_clear(const kkh_voxel *voxel)
{
    return (voxel->flags & (KKH_CELL_SURFACE | KKH_CELL_INSIDE)) == KKH_CELL_INSIDE;
}

#endif
