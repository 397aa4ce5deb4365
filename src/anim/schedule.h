/* The times at which a clip is retargeted. */
#ifndef KKH_ANIM_SCHEDULE_H
#define KKH_ANIM_SCHEDULE_H

#include "anim/clip.h"

/* Ascending times from 0 to `end` - `start`, between which linear keys are true to the clip: each of its own
 * keys to the nearest tick, a tick before each step, and enough more for curves and for the soles. */
kkh_status kkh_schedule_keys(kkh_arena *arena, const kkh_clip *clip, float start, float end, float **times,
                             uint32_t *count, kkh_error *error);

#endif
