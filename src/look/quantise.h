/* Rounding a look as share codes do. Sliders, colours and the hair's length round as in kk-engine, to the
 * last bit, so both kinds of code give the same person. */
#ifndef KKH_LOOK_QUANTISE_H
#define KKH_LOOK_QUANTISE_H

#include "base/maths.h"
#include "look/look.h"

enum {
    KKH_CODE_TOP_STEP = 254 /* of a slider; even, so that the middle of a range is a step */
};

static inline uint8_t kkh_channel_to_byte(float channel)
{
    return (uint8_t)roundf(kkh_clamp(channel, 0.0f, 1.0f) * 255.0f);
}

static inline float kkh_channel_from_byte(uint8_t byte)
{
    return (float)byte / 255.0f;
}

void kkh_colour_quantise(float colour[3]);

uint8_t kkh_slider_to_step(const kkh_slider *slider, float value);

/* The value that a quantised look holds at this step: at the default's step, the exact default. */
float kkh_slider_from_step(const kkh_slider *slider, uint32_t step);

static inline float kkh_slider_quantise(const kkh_slider *slider, float value)
{
    return kkh_slider_from_step(slider, kkh_slider_to_step(slider, value));
}

/* For a number, or one channel of a colour. */
uint32_t kkh_property_to_step(const kkh_property *property, float value);
float kkh_property_from_step(const kkh_property *property, uint32_t step);

void kkh_look_quantise_sliders(kkh_look *look);
void kkh_item_quantise(kkh_look_item *item);

#endif
