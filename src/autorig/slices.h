/* Level cuts through an upright mesh's solid, and the legs, trunk and neck that they show. */
#ifndef KKH_AUTORIG_SLICES_H
#define KKH_AUTORIG_SLICES_H

#include "autorig/upright.h"

typedef struct kkh_slicer {
    const kkh_solid *solid;
    uint32_t *stamps; /* for each voxel, the last slice that held it */
    uint32_t *queue;
    uint32_t stamp;
} kkh_slicer;

/* One connected island of a cut. */
typedef struct kkh_slice {
    float area;      /* 0 if the cut met nothing */
    kkh_vec3 centre; /* weighted to the thickest part, so that a cape does not move it */
    kkh_box box;
    float joined; /* how much of its depth from back to front is unbroken across x = 0 */
} kkh_slice;

/* False when out of memory. */
bool kkh_slicer_create(const kkh_solid *solid, kkh_arena *arena, kkh_slicer *slicer);

/* The island at the height of `seed` that is thickest and within `reach` of it. With a `sign` of 1 or -1 only
 * that side of x = 0 counts; with 0, both do. */
kkh_slice kkh_slice_near(kkh_slicer *slicer, kkh_vec3 seed, float reach, float sign);

/* Follows an island up or down from `from`, and gives its slice at a height. */
kkh_slice kkh_slice_follow(kkh_slicer *slicer, kkh_vec3 from, float height, float sign);

float kkh_slice_radius(const kkh_slice *slice);

#endif
