/* The planes in which a mesh is like its mirror image, found on a coarse solid in the mesh's own axes. */
#ifndef KKH_AUTORIG_SYMMETRY_H
#define KKH_AUTORIG_SYMMETRY_H

#include "autorig/solid.h"

enum {
    KKH_MIRROR_SAMPLES = 1024
};

typedef struct kkh_symmetry {
    const kkh_welded *welded;
    kkh_solid solid;
    kkh_vec3 core; /* the middle of the thickest parts */
    uint32_t sample_count;
    kkh_vec3 samples[KKH_MIRROR_SAMPLES]; /* spread over the surface */
} kkh_symmetry;

typedef struct kkh_mirror {
    kkh_vec3 normal;
    float offset;
    float likeness; /* the share of the surface that it maps onto the surface */
} kkh_mirror;

kkh_status kkh_symmetry_measure(const kkh_welded *welded, kkh_arena *arena, kkh_symmetry *symmetry,
                                kkh_error *error);

/* The two directions in which a mesh with this `up` is most like its mirror image, the likelier first. They
 * may point backwards. Returns how many are worth trying. */
uint32_t kkh_symmetry_facings(const kkh_symmetry *symmetry, kkh_vec3 up, kkh_vec3 facings[2]);

/* The best of the planes with this normal, within `reach` thirds of a cell of the core. */
kkh_mirror kkh_best_mirror(const kkh_symmetry *symmetry, kkh_vec3 normal, int reach);

/* The voxel at a point's mirror image, or NULL. */
const kkh_voxel *kkh_mirror_image(const kkh_symmetry *symmetry, const kkh_mirror *plane, kkh_vec3 point);

#endif
