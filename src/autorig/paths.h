/* Shortest paths through a solid. */
#ifndef KKH_AUTORIG_PATHS_H
#define KKH_AUTORIG_PATHS_H

#include "autorig/solid.h"

typedef struct kkh_paths {
    const kkh_solid *solid;
    float *lengths;    /* for each voxel; negative if no path leads there */
    uint32_t *parents; /* the voxel before it; a source is its own */
    uint32_t *order;   /* the voxels that were reached, each after its parent */
    uint32_t reached;
    /* The queue: a ring of lists, one for each cost. */
    uint32_t *costs;
    uint32_t *earlier;
    uint32_t *later;
    uint32_t waiting;
} kkh_paths;

/* False when out of memory. */
bool kkh_paths_create(const kkh_solid *solid, kkh_arena *arena, kkh_paths *paths);

/* Forgets all paths and sources. */
void kkh_paths_clear(kkh_paths *paths);
void kkh_paths_add_source(kkh_paths *paths, uint32_t voxel);

/* A step onto a surface counts as `surface_cost` steps, up to 50, when paths are chosen, though not in their
 * lengths. A high cost keeps a path in its arm where the arm touches the ribs. */
void kkh_paths_spread(kkh_paths *paths, uint32_t surface_cost);

#endif
