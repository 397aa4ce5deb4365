/* Where one foot goes on the game's ground. All is in the model's space. */
#ifndef KKH_ANIM_FOOTHOLD_H
#define KKH_ANIM_FOOTHOLD_H

#include "anim/retarget/soles.h"

#include <kkhuman/anim.h>

typedef struct kkh_foothold {
    const kkh_ground *ground;
    float floor; /* the height that the pose was made for */
    float leg;
    kkh_vec3 ankle;
    kkh_vec3 ahead; /* level, and of unit length */
    size_t count;   /* at least 1 */
    kkh_vec3 sole[2 * KKH_SOLE_DIRECTIONS];

    kkh_quat tilt; /* the results: a turn about the ankle, and then a rise */
    float rise;
} kkh_foothold;

/* It tilts `sole` too. */
void kkh_find_foothold(kkh_foothold *foot);

#endif
