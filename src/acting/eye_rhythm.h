/* When eyes blink and where they dart. Events have their own times, so the frame rate does not change them.
 */
#ifndef KKH_ACTING_EYE_RHYTHM_H
#define KKH_ACTING_EYE_RHYTHM_H

#include "base/random.h"

#include <stdbool.h>

typedef struct kkh_eye_rhythm {
    kkh_random blinks, saccades;
    float since_blink, blink_gap; /* seconds */
    float since_saccade, fixation;
    float from[2], to[2]; /* radians of yaw and pitch, away from the gaze */
} kkh_eye_rhythm;

void kkh_eye_rhythm_start(kkh_eye_rhythm *rhythm, uint64_t seed);
void kkh_eye_rhythm_step(kkh_eye_rhythm *rhythm, float seconds, bool has_target, bool is_speaking);

/* Blinks now, unless it has just done so. */
void kkh_eye_rhythm_prompt(kkh_eye_rhythm *rhythm);

/* 1 when the lids are shut. */
float kkh_eye_rhythm_closure(const kkh_eye_rhythm *rhythm);
float kkh_eye_rhythm_offset(const kkh_eye_rhythm *rhythm, size_t axis);

#endif
