/* Better-shaped triangles over the same vertices. */
#ifndef KKH_GEOMETRY_FLIPS_H
#define KKH_GEOMETRY_FLIPS_H

#include <stdbool.h>
#include <stdint.h>

/* Turns the edge between two triangles wherever that makes the thinner one fatter and the surface is nearly
 * flat. Only triangles whose corners are all free change. It is quadratic, so it is for a small patch. */
void kkh_flip_slivers(const float *positions, const bool *is_free, uint32_t *indices, uint32_t index_count);

#endif
