/* How a body's volume is shared among its limbs. */
#ifndef KKH_ANATOMY_VOLUME_H
#define KKH_ANATOMY_VOLUME_H

#include "anatomy/undressed.h"
#include "base/arena.h"

/* Integrals of 1, of each coordinate, and of each product of two, over a solid. */
typedef struct kkh_moments {
    double volume;
    double first[3];
    double second[3][3];
} kkh_moments;

/* Adds each role's part of the solid to moments[limb_of_role[role]]. The mesh may have holes, and pieces that
 * overlap. */
kkh_status kkh_volume_measure(kkh_arena *scratch, const kkh_undressed *undressed,
                              const uint8_t limb_of_role[KKH_UAL_COUNT], kkh_moments *moments,
                              kkh_error *error);

/* Both need a volume above 0. */
kkh_vec3 kkh_moments_centre(const kkh_moments *moments);
float kkh_moments_variance(const kkh_moments *moments, kkh_vec3 unit_axis);

#endif
