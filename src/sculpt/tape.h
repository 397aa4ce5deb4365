/* The tape measure, on slider values. */
#ifndef KKH_SCULPT_TAPE_H
#define KKH_SCULPT_TAPE_H

#include "pack/pack.h"

#include <kkhuman/sculpt.h>

kkh_status kkh_tape_read(const kkh_pack *pack, const float *values, float metres[KKH_TAPE_COUNT],
                         kkh_error *error);

#endif
