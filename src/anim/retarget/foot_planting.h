/* Keeping both feet on the floor when the clip has them there. Other legs and feet than the clip's own would
 * leave one in the air. */
#ifndef KKH_ANIM_RETARGET_FOOT_PLANTING_H
#define KKH_ANIM_RETARGET_FOOT_PLANTING_H

#include "anim/retarget/soles.h"

/* Bends the posed target's legs, by a few degrees at most, to bring the foot on the side `higher` towards the
 * other's level: down by the share `lower_by` of the way, or up by `raise_by`. */
void kkh_plant_feet(const kkh_soles *soles, kkh_retarget_target *target, size_t higher, float lower_by,
                    float raise_by);

#endif
