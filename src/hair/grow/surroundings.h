/* The kernels that measure what hair grows on and falls over. */
#ifndef KKH_HAIR_GROW_SURROUNDINGS_H
#define KKH_HAIR_GROW_SURROUNDINGS_H

#include "base/kernel.h"
#include "hair/grow/torso_map.h"

typedef struct kkh_surroundings_kernels {
    /* Each result is the weighted sum of three of the values. `count` is a multiple of 4, and it writes one
     * float past the last. */
    void (*blend)(const float *values, const uint32_t *vertices, const float *weights, size_t count,
                  float *results);
    /* Raises the map to the points that lie within it. */
    void (*mark_points)(kkh_torso_map *torso, const float *positions, const uint32_t *vertices, size_t count);
    /* Likewise where each edge crosses the rows between its ends. An edge is its upper and its lower vertex.
     */
    void (*mark_edges)(kkh_torso_map *torso, const float *positions, const uint32_t *ends, size_t count);
    /* Raises a row to about its convex hull, and to a ramp from the row below it, which may be NULL. */
    void (*bridge)(float *row, const float *below);
} kkh_surroundings_kernels;

KKH_DECLARE_WIDE(kkh_surroundings_kernels, kkh_surroundings);

#endif
