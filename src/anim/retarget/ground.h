/* Telling when a clip's feet are on the floor. */
#ifndef KKH_ANIM_RETARGET_GROUND_H
#define KKH_ANIM_RETARGET_GROUND_H

#include "base/arena.h"

#define KKH_TOUCHING 0.018f /* legs: a sole this near the floor, about 15 mm, is on it */

typedef enum kkh_floor_kind {
    KKH_FLOOR_UNKNOWN,
    KKH_FLOOR_AT_ZERO,
    KKH_FLOOR_EXACT /* at zero, and with no noise in the feet, so that even a low flight is a real one */
} kkh_floor_kind;

/* Turns the height of the clip's lowest point at each key, in legs, into how far it should be off the floor:
 * exactly 0 while a foot is planted. If the floor is not known to be at 0 it is found, and written to
 * `floor`. */
kkh_status kkh_find_lifts(kkh_arena *arena, const float *times, float *heights, size_t count,
                          kkh_floor_kind kind, float *floor, kkh_error *error);

/* The value that `share` of the values lie below. It reorders them. */
float kkh_quantile(float *values, size_t count, float share);

#endif
