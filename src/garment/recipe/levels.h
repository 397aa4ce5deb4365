/* Named heights on the body, in the units of KKH_GAUGE_LEVEL, and ranges of any gauge. */
#ifndef KKH_GARMENT_RECIPE_LEVELS_H
#define KKH_GARMENT_RECIPE_LEVELS_H

#include "base/maths.h"

#define KKH_LEVEL_SHOULDERS 0.25f /* the highest at which a top hangs on the trunk */
#define KKH_LEVEL_ARMPITS 1.0f
#define KKH_LEVEL_WAIST 2.0f
#define KKH_LEVEL_HIP_BONES 2.3f
#define KKH_LEVEL_LEG_TOPS 2.4f /* skin below it shapes the legs' tubes, and skin above it the trunk's */
#define KKH_LEVEL_SEAT 2.7f     /* where cloth begins to go with the legs */
#define KKH_LEVEL_CROTCH 3.0f
#define KKH_LEVEL_THIGH_TOPS 3.1f /* clear of the crotch */
#define KKH_LEVEL_KNEES 4.0f
#define KKH_LEVEL_CALVES 4.5f
#define KKH_LEVEL_LOWER_SHINS 4.8f
#define KKH_LEVEL_ANKLES 5.0f
#define KKH_LEVEL_FLOOR 6.0f

typedef struct kkh_interval {
    float low, high;
} kkh_interval;

#define KKH_UNBOUNDED 100.0f /* an interval's end that the recipe leaves open */

/* Smoothly from 0 to 1 across the interval. */
static inline float kkh_fade_in(kkh_interval over, float value)
{
    return kkh_smoothstep(over.low, over.high, value);
}

/* Smoothly from 1 to 0 across the interval. */
static inline float kkh_fade_out(kkh_interval over, float value)
{
    return kkh_smoothstep(over.high, over.low, value);
}

#endif
