/* Resting a body on the floor by more than its feet, as when it kneels, crawls, sits or lies. */
#ifndef KKH_ANIM_RETARGET_FLOOR_CONTACT_H
#define KKH_ANIM_RETARGET_FLOOR_CONTACT_H

#include "anim/retarget/hull.h"

/* False if only the feet can matter, with the hips at `height` over the floor. It needs no hull. */
bool kkh_is_near_floor(const kkh_retarget_target *target, const float touches[KKH_BODY_PARTS], float height);

/* Bends the posed target so that each part which `touches` is on the floor, and none is under it. Returns the
 * hips' new height. */
float kkh_rest_on_floor(kkh_hull *hull, kkh_retarget_target *target, const float touches[KKH_BODY_PARTS],
                        float height);

#endif
