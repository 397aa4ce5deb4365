/* Telling when a clip's feet are on the floor. */
#ifndef KKH_ANIM_RETARGET_GROUND_H
#define KKH_ANIM_RETARGET_GROUND_H

#include "base/arena.h"

#define KKH_TOUCHING 0.018f /* legs: a sole this near the floor, about 15 mm, is on it */

/* Turns the height of the clip's lowest point at each key, in legs, into how far it should be off the floor:
 * exactly 0 while a foot is planted. If the floor is not known to be at 0 it is found, and written to
 * `floor`. */
kkh_status kkh_find_lifts(kkh_arena *arena, const float *times, float *heights, size_t count,
                          bool floor_known, float *floor, kkh_error *error);

/* The value that `share` of the values lie below. It reorders them. */
float kkh_quantile(float *values, size_t count, float share);

#endif
