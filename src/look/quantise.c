#include "look/quantise.h"

uint8_t kkh_slider_to_step(const kkh_slider *slider, float value)
{
    const float range = slider->maximum - slider->minimum;
    if (range <= 0.0f)
        return 0;
    return (uint8_t)roundf(kkh_clamp((value - slider->minimum) / range, 0.0f, 1.0f) * KKH_CODE_TOP_STEP);
}

float kkh_slider_from_step(const kkh_slider *slider, uint32_t step)
{
    if (step == kkh_slider_to_step(slider, slider->default_value))
        return slider->default_value;
    const float value =
        slider->minimum + (slider->maximum - slider->minimum) * (float)step / KKH_CODE_TOP_STEP;
    return kkh_clamp(value, slider->minimum, slider->maximum);
}

void kkh_colour_quantise(float colour[3])
{
    for (size_t channel = 0; channel < 3; channel++)
        colour[channel] = kkh_channel_from_byte(kkh_channel_to_byte(colour[channel]));
}

uint32_t kkh_property_to_step(const kkh_property *property, float value)
{
    const float along = (value - property->minimum) / (property->maximum - property->minimum);
    return (uint32_t)roundf(kkh_clamp(along, 0.0f, 1.0f) * (float)property->steps);
}

float kkh_property_from_step(const kkh_property *property, uint32_t step)
{
    KKH_ASSERT(step <= property->steps);
    /* Multiplying first keeps a whole number, such as a pattern's, exact. */
    return property->minimum + (property->maximum - property->minimum) * (float)step / (float)property->steps;
}

void kkh_item_quantise(kkh_look_item *item)
{
    item->uuid[0] = '\0';
    KKH_EACH_PROPERTY (property, item->slot) {
        float *value = (float *)kkh_item_value(item, property);
        if (!property->shown.is_colour)
            *value = kkh_property_from_step(&property->shown, kkh_property_to_step(&property->shown, *value));
        else if (value[0] != KKH_NO_COLOUR)
            kkh_colour_quantise(value);
    }
}

static void round_sliders(kkh_look *look)
{
    for (uint32_t slider = 0; slider < kkh_look_slider_count(look); slider++) {
        const kkh_slider *shown = &look->pack->sliders[slider].shown;
        if (look->values[slider] != shown->default_value)
            look->values[slider] = kkh_slider_quantise(shown, look->values[slider]);
    }
}

void kkh_look_quantise_sliders(kkh_look *look)
{
    round_sliders(look);
    /* Rounding can carry the sum of the ancestries past what a reader leaves alone. */
    if (kkh_look_settle_ancestry(look, KKH_ANCESTRY_TOLERANCE))
        round_sliders(look);
}

void kkh_look_quantise(kkh_look *look, const kkh_reporter *reporter)
{
    if (!look)
        return;
    kkh_look_quantise_sliders(look);
    for (kkh_look_item *item = look->items; item < look->items + kkh_look_item_count(look); item++) {
        if (item->uuid[0])
            kkh_note(reporter, KKH_NOTE_SKIPPED, item->name,
                     "A share code carries \"%s\" by its name, without its uuid.", item->name);
        kkh_item_quantise(item);
    }
}
