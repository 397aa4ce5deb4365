/* Rounding a look as its share code does. */
#include "look/code.h"

#include <string.h>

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

kkh_span kkh_code_name(const char *name)
{
    return kkh_span_trim((kkh_span){name, kkh_look_printable_length(kkh_span_of(name), KKH_CODE_NAME_BYTES)});
}

static void quantise_item(kkh_look_item *item, const kkh_reporter *reporter)
{
    const kkh_span kept = kkh_code_name(item->name);
    if (item->name[kept.length])
        kkh_note(reporter, KKH_NOTE_CLAMPED, item->name, "A share code cuts the name \"%s\" to \"%.*s\".",
                 item->name, KKH_SPAN_ARGS(kept));
    if (item->uuid[0])
        kkh_note(reporter, KKH_NOTE_SKIPPED, item->name,
                 "A share code has no room for the uuid of \"%s\", which travels by its name alone.",
                 item->name);
    item->name[kept.length] = '\0';
    item->uuid[0] = '\0';
}

static void quantise_garments(kkh_look *look, const kkh_reporter *reporter)
{
    const uint32_t count = look->garment_count;
    look->garment_count = 0;
    for (uint32_t at = 0; at < count; at++) { /* put on anew, since two cut names may be one */
        kkh_look_worn worn = look->garments[at];
        quantise_item(&worn.item, reporter);
        kkh_colour_quantise(worn.colour);
        (void)kkh_look_put_on(look, &worn, NULL);
    }
}

static void quantise_sliders(kkh_look *look)
{
    for (uint32_t slider = 0; slider < kkh_look_slider_count(look); slider++) {
        const kkh_slider *shown = &look->pack->sliders[slider].shown;
        if (look->values[slider] != shown->default_value)
            look->values[slider] = kkh_slider_quantise(shown, look->values[slider]);
    }
}

void kkh_look_quantise(kkh_look *look, const kkh_reporter *reporter)
{
    if (!look)
        return;
    quantise_sliders(look);
    /* Rounding can carry the sum of the ancestries past what a reader leaves alone. */
    if (kkh_look_settle_ancestry(look, KKH_ANCESTRY_TOLERANCE))
        quantise_sliders(look);
    kkh_colour_quantise(look->skin);
    kkh_colour_quantise(look->iris);
    kkh_colour_quantise(look->hair_root);
    kkh_colour_quantise(look->hair_tip);
    look->hair_length = kkh_hair_length_from_byte(kkh_hair_length_to_byte(look->hair_length));
    quantise_item(&look->hair, reporter);
    quantise_garments(look, reporter);
    for (size_t slot = 0; slot < KKH_LOOK_SLOTS; slot++) {
        const char *name = look->assets[slot].name;
        if (name[0])
            kkh_note(reporter, KKH_NOTE_SKIPPED, name, "A share code has no room for the asset \"%s\".",
                     name);
    }
    memset(look->assets, 0, sizeof look->assets);
    look->skin_file[0] = '\0';
}
