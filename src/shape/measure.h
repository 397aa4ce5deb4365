/* A few points of a shape, without the cost of the rest. Nothing here allocates, once the pack has baked or
 * measured for the first time. `values` has one for each of the pack's sliders. */
#ifndef KKH_SHAPE_MEASURE_H
#define KKH_SHAPE_MEASURE_H

#include "pack/pack.h"

/* The bare skin's height, in metres. */
kkh_status kkh_shape_height(const kkh_pack *pack, const float *values, float *height, kkh_error *error);

#endif
