/* Keeping both feet on the floor when the clip has them there. Other legs and feet than the clip's own would
 * leave one in the air. */
#ifndef KKH_ANIM_FOOTING_H
#define KKH_ANIM_FOOTING_H

#include "anim/soles.h"

/* Bends the posed puppet's legs, by a few degrees at most, to bring the foot on the side `higher` towards the
 * other's level: down by the share `lower_by` of the way, or up by `raise_by`. */
void kkh_level_feet(const kkh_soles *soles, kkh_puppet *puppet, size_t higher, float lower_by,
                    float raise_by);

#endif
