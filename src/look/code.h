/* The share code's rounding, which is kk-engine's to the last bit, and its text. */
#ifndef KKH_LOOK_CODE_H
#define KKH_LOOK_CODE_H

#include "base/maths.h"
#include "look/look.h"

enum {
    KKH_CODE_TOP_STEP = 254, /* even, so that the middle of a range is a step */
    KKH_CODE_NAME_BYTES = 32,
    KKH_MAX_PASTED_BYTES = 16384
};

static inline uint8_t kkh_channel_to_byte(float channel)
{
    return (uint8_t)roundf(kkh_clamp(channel, 0.0f, 1.0f) * 255.0f);
}

static inline float kkh_channel_from_byte(uint8_t byte)
{
    return (float)byte / 255.0f;
}

static inline uint8_t kkh_hair_length_to_byte(float length)
{
    return kkh_channel_to_byte(length * 0.5f);
}

static inline float kkh_hair_length_from_byte(uint8_t byte)
{
    return kkh_channel_from_byte(byte) * 2.0f;
}

uint8_t kkh_slider_to_step(const kkh_slider *slider, float value);

/* The value that a quantised look holds at this step: at the default's step, the exact default. */
float kkh_slider_from_step(const kkh_slider *slider, uint32_t step);

static inline float kkh_slider_quantise(const kkh_slider *slider, float value)
{
    return kkh_slider_from_step(slider, kkh_slider_to_step(slider, value));
}

void kkh_colour_quantise(float colour[3]);

/* The start of a name that a code has room for. */
kkh_span kkh_code_name(const char *name);

/* Whether pasted text starts as a share code does. */
bool kkh_code_is_text(kkh_span text);
kkh_status kkh_code_read_text(kkh_look *look, kkh_span text, kkh_error *error);

#endif
