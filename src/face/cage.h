/* A cage is one of MakeHuman's helper meshes, which every target moves along with the face. Eyeballs and
 * teeth are placed by the affine map that best carries their cage from the default person to this one. */
#ifndef KKH_FACE_CAGE_H
#define KKH_FACE_CAGE_H

#include "base/kernel.h"
#include "face/mesh.h"
#include "geometry/affine.h"

enum {
    KKH_CAGE_POINTS = 72
};

typedef struct kkh_cage {
    uint32_t count;
    uint32_t points[KKH_CAGE_POINTS];
    kkh_vec3 weights[KKH_CAGE_POINTS]; /* of each point in the map's three axes, by least squares */
    kkh_vec3 centre;                   /* in the survey's millimetres */
} kkh_cage;

void kkh_cage_find(const kkh_skin_survey *survey, const char *group, kkh_cage *cage);
bool kkh_cage_has_moved(const kkh_cage *cage, const kkh_wearer *wearer);

/* From millimetres about the cage's centre to metres on the wearer. */
kkh_affine kkh_cage_fit(const kkh_cage *cage, const kkh_wearer *wearer);

/* Places `count` of the mesh's vertices, none or at least KKH_BLOCK, and marks them as moved. */
void kkh_cage_carry(const kkh_cage *cage, kkh_kernel kernel, const kkh_affine *map, const kkh_face_mesh *mesh,
                    uint32_t first, uint32_t count, const kkh_part_shape *shape);

typedef struct kkh_cage_kernels {
    void (*carry)(const kkh_affine *place, const kkh_affine *turn, const kkh_mesh_builder *mesh,
                  kkh_range vertices, const kkh_part_shape *shape);
} kkh_cage_kernels;

KKH_DECLARE_WIDE(kkh_cage_kernels, kkh_cage_carrier);

#endif
