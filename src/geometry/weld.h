/* Finding the vertices that are at one place, such as the two sides of a UV seam. */
#ifndef KKH_GEOMETRY_WELD_H
#define KKH_GEOMETRY_WELD_H

#include "base/arena.h"

/* For each vertex, the first one at its place, which may be itself. With a `step` above 0, a place is the
 * nearest multiple of it on each axis; with 0, positions must be equal. NULL if memory ran out. */
uint32_t *kkh_weld(kkh_arena *arena, const float *positions, uint32_t vertex_count, float step);

#endif
