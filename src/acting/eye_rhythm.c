#include "acting/eye_rhythm.h"

/* In seconds. People blink about 17 times a minute at rest and 26 in talk, at log-normal intervals. */
static const float closing = 0.07f;
static const float shut = 0.045f;
static const float opening = 0.17f;
static const float median_gap = 3.0f;
static const float median_gap_in_talk = 2.0f;
static const float gap_spread = 0.6f;
static const float double_blink_chance = 0.07f;
static const float saccade_time = 0.04f;
static const float median_fixation = 0.9f;
static const float fixation_spread = 0.55f;

/* The deviation of a saccade's yaw, in radians. Pitch has half as much. */
static const float scanning = 0.018f; /* over what is looked at */
static const float wandering = 0.075f;

static float log_normal(kkh_random *random, float median, float spread)
{
    return median * kkh_exp(spread * kkh_random_bell(random));
}

void kkh_eye_rhythm_start(kkh_eye_rhythm *rhythm, uint64_t seed)
{
    *rhythm = (kkh_eye_rhythm){.blinks = {kkh_scramble(seed)}, .saccades = {kkh_scramble(~seed)}};
    rhythm->since_blink = closing + shut + opening;
    rhythm->blink_gap = rhythm->since_blink + kkh_random_between(&rhythm->blinks, 0.2f, median_gap);
    rhythm->fixation = kkh_random_between(&rhythm->saccades, 0.1f, median_fixation);
}

void kkh_eye_rhythm_step(kkh_eye_rhythm *rhythm, float seconds, bool has_target, bool is_speaking)
{
    const float whole_blink = closing + shut + opening;
    rhythm->since_blink += seconds;
    while (rhythm->since_blink >= rhythm->blink_gap) {
        rhythm->since_blink -= rhythm->blink_gap;
        const bool twice = kkh_random_between(&rhythm->blinks, 0.0f, 1.0f) < double_blink_chance;
        const float gap =
            log_normal(&rhythm->blinks, is_speaking ? median_gap_in_talk : median_gap, gap_spread);
        rhythm->blink_gap = twice ? whole_blink : kkh_max(gap, whole_blink);
    }
    rhythm->since_saccade += seconds;
    while (rhythm->since_saccade >= rhythm->fixation) {
        rhythm->since_saccade -= rhythm->fixation;
        rhythm->fixation = log_normal(&rhythm->saccades, median_fixation, fixation_spread);
        for (size_t axis = 0; axis < 2; axis++) {
            rhythm->from[axis] = rhythm->to[axis];
            rhythm->to[axis] =
                (has_target ? scanning : wandering) * kkh_random_bell(&rhythm->saccades) / (float)(axis + 1);
        }
    }
}

void kkh_eye_rhythm_prompt(kkh_eye_rhythm *rhythm)
{
    if (rhythm->since_blink > 1.0f)
        rhythm->blink_gap = rhythm->since_blink;
}

float kkh_eye_rhythm_closure(const kkh_eye_rhythm *rhythm)
{
    const float time = rhythm->since_blink;
    return kkh_min(kkh_smoothstep(0.0f, closing, time),
                   kkh_smoothstep(closing + shut + opening, closing + shut, time));
}

float kkh_eye_rhythm_offset(const kkh_eye_rhythm *rhythm, size_t axis)
{
    return kkh_lerp(rhythm->from[axis], rhythm->to[axis],
                    kkh_smoothstep(0.0f, saccade_time, rhythm->since_saccade));
}
