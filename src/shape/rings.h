/* The ring of neighbours round each point of a mesh, cut into quads whose areas sum to the point's normal. */
#ifndef KKH_SHAPE_RINGS_H
#define KKH_SHAPE_RINGS_H

#include "geometry/groups.h"
#include "shape/surfacer.h"

enum {
    KKH_RING_FACES = 64 /* that count towards one normal, which bounds the tables for any mesh */
};

typedef struct kkh_rings {
    kkh_groups corners; /* each point's, as places in the mesh's `faces` */
    kkh_groups quads;   /* each point's, with four items to a quad. Most have one */
} kkh_rings;

/* It reads only the mesh's points and faces. If out of memory, it leaves `scratch` failed. */
kkh_rings kkh_rings_find(kkh_arena *scratch, const kkh_surfacer_mesh *mesh);

static inline uint32_t *kkh_ring_quads(const kkh_rings *rings, uint32_t point)
{
    return rings->quads.items + 4 * (size_t)rings->quads.starts[point];
}

/* Whether its one quad starts at the point before it, and lies opposite the point after it. */
bool kkh_ring_is_in_strip(const kkh_rings *rings, uint32_t point);

/* Lists the points strip by strip along the mesh's edge loops, and each strip by the lowest point on it. A
 * mesh in that order has the quickest normals. NULL if out of memory. */
uint32_t *kkh_rings_order_in_strips(kkh_arena *scratch, const kkh_surfacer_mesh *mesh);

#endif
