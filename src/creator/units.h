/* A slider's value as a player reads and types it: in years, centimetres or hundredths. */
#ifndef KKH_CREATOR_UNITS_H
#define KKH_CREATOR_UNITS_H

#include "creator/creator.h"

/* `value` is what the slider has now. */
void kkh_units_write(const kkh_creator *creator, const kkh_binding *slider, float value, char *text,
                     size_t capacity);

#endif
