/* The times at which a clip is retargeted. */
#ifndef KKH_ANIM_RETARGET_KEY_TIMES_H
#define KKH_ANIM_RETARGET_KEY_TIMES_H

#include "anim/clip.h"

enum {
    KKH_MAX_KEY_SPLITS = 24 /* parts that the gap between two of a clip's keys is split into, at most */
};

/* Ascending times from 0 to `end` - `start`, between which linear keys are true to the clip: each of its own
 * keys to the nearest tick, a tick before each step, and enough more for curves and for the soles. Time and
 * memory follow the number of keys, whatever the clip's length. Over KKH_MAX_MOTION_KEYS is an error. */
kkh_status kkh_choose_key_times(kkh_arena *arena, const kkh_clip *clip, float start, float end, float **times,
                                uint32_t *count, kkh_error *error);

#endif
