#include "creator/units.h"

#include "base/decimal.h"
#include "creator/generators/generator.h"
#include "creator/history.h"
#include "creator/layout.h"

#include <stdio.h>
#include <string.h>

#define INCH 0.0254f
#define LONGEST_IN_METRES 3.0f /* a larger number with no unit is in centimetres */
#define INTO_THE_YEAR 0.4f     /* so that an age, once rounded for a share code, still reads as typed */
#define HEIGHT_HALVINGS 12

typedef enum unit {
    UNIT_HUNDREDTHS,
    UNIT_YEARS,
    UNIT_STATURE, /* a slider that is read as the height that it leads to */
    UNIT_METRES
} unit;

static unit unit_of(const kkh_creator *creator, const kkh_binding *slider)
{
    if (slider->kind != KKH_BINDS_SLIDER)
        return slider->generator && slider->generator->is_in_metres ? UNIT_METRES : UNIT_HUNDREDTHS;
    if (slider->slider == kkh_look_macro_slider(&creator->look, KKH_MACRO_AGE))
        return UNIT_YEARS;
    return slider->slider == kkh_look_macro_slider(&creator->look, KKH_MACRO_HEIGHT) ? UNIT_STATURE
                                                                                     : UNIT_HUNDREDTHS;
}

/* The number that is shown. Ages are rounded down, as they are told. */
static int reading(const kkh_creator *creator, unit measured_in, float value)
{
    if (measured_in == UNIT_YEARS)
        return (int)(kkh_age_to_years(value) + 0.001f);
    return (int)roundf(100.0f * (measured_in == UNIT_STATURE ? creator->info.height : value));
}

void kkh_units_write(const kkh_creator *creator, const kkh_binding *slider, float value, char *text,
                     size_t capacity)
{
    const unit measured_in = unit_of(creator, slider);
    const int number = reading(creator, measured_in, value);
    const bool is_signed = slider->shown.minimum < 0.0f;
    const char *pattern = is_signed ? "{}" : "{}%";
    if (measured_in != UNIT_HUNDREDTHS)
        pattern = measured_in != UNIT_YEARS ? "{} cm" : number == 1 ? "{} year" : "{} years";
    char digits[16];
    (void)snprintf(digits, sizeof digits, is_signed && number != 0 ? "%+d" : "%d", number);
    kkh_words_fill(text, capacity, kkh_creator_translate(creator, pattern), digits);
}

static void skip(kkh_span *text, size_t count)
{
    *text = kkh_span_trim((kkh_span){text->start + count, text->length - count});
}

/* A comma may stand for the point, unless three digits follow it and it might part the thousands. */
static bool take_number(kkh_span *text, float *number)
{
    char digits[24];
    size_t length = 0, comma = 0;
    for (; length < text->length && length < sizeof digits && strchr("+-.,0123456789", text->start[length]);
         length++) {
        comma = text->start[length] == ',' ? length + 1 : comma;
        digits[length] = text->start[length] == ',' ? '.' : text->start[length];
    }
    double value = 0.0;
    if (length == 0 || kkh_read_decimal(digits, length, &value) != length || (comma && length - comma == 3))
        return false;
    *number = (float)value;
    skip(text, length);
    return true;
}

/* `names` ends with a NULL. Where one begins another, the longer comes first. */
static bool take_unit(kkh_span *text, const char *const *names)
{
    for (; *names; names++) {
        const size_t length = strlen(*names);
        if (length <= text->length && kkh_span_equals_any_case((kkh_span){text->start, length}, *names)) {
            skip(text, length);
            return true;
        }
    }
    return false;
}

static bool read_metres(kkh_span text, float *metres)
{
    static const char *const inch[] = {"inches", "inch", "in", "\"", "''", "\xE2\x80\x9D", NULL};
    static const char *const foot[] = {"feet", "foot", "ft", "'", "\xE2\x80\x99", NULL};
    float number = 0.0f, rest = 0.0f;
    if (!take_number(&text, &number))
        return false;
    if (take_unit(&text, inch)) {
        *metres = number * INCH;
    } else if (take_unit(&text, foot)) {
        if (take_number(&text, &rest))
            (void)take_unit(&text, inch);
        *metres = (12.0f * number + rest) * INCH;
    } else if (take_unit(&text, (const char *const[]){"mm", NULL})) {
        *metres = 0.001f * number;
    } else if (take_unit(&text, (const char *const[]){"m", NULL})) {
        (void)take_number(&text, &rest); /* as in 1m72 */
        *metres = number + 0.01f * rest;
    } else {
        const bool in_centimetres = take_unit(&text, (const char *const[]){"cm", NULL});
        *metres = in_centimetres || number > LONGEST_IN_METRES ? 0.01f * number : number;
    }
    return text.length == 0 && *metres > 0.0f && rest >= 0.0f;
}

static bool read_years(const kkh_creator *creator, kkh_span text, float *years)
{
    if (!take_number(&text, years))
        return false;
    const char *shown = kkh_creator_translate(creator, "{} years");
    return text.length == 0 || kkh_span_equals_any_case(text, "years") ||
           kkh_span_equals_any_case(text, "year") ||
           (kkh_span_starts_with(kkh_span_of(shown), "{} ") && kkh_span_equals_any_case(text, shown + 3));
}

/* The height grows with its slider. */
static float slider_for_height(const kkh_creator *creator, const kkh_binding *slider, float metres)
{
    kkh_look look = creator->look;
    float low = slider->shown.minimum, high = slider->shown.maximum, height = 0.0f;
    for (int halving = 0; halving < HEIGHT_HALVINGS; halving++) {
        look.values[slider->slider] = 0.5f * (low + high);
        (void)kkh_look_height(&look, &height, NULL);
        *(height < metres ? &low : &high) = look.values[slider->slider];
    }
    return 0.5f * (low + high);
}

/* Gives the slider's value, and what it should then read. */
static bool read_slider(const kkh_creator *creator, const kkh_binding *slider, kkh_span text, float *value,
                        float *wanted)
{
    const unit measured_in = unit_of(creator, slider);
    if (measured_in == UNIT_YEARS) {
        const bool sound = read_years(creator, text, wanted);
        *wanted = floorf(*wanted);
        *value = kkh_age_from_years(*wanted + INTO_THE_YEAR);
        return sound;
    }
    if (measured_in == UNIT_HUNDREDTHS) {
        const bool sound = take_number(&text, wanted) && (text.length == 0 || kkh_span_equals(text, "%"));
        *value = 0.01f * *wanted;
        return sound;
    }
    if (!read_metres(text, value))
        return false;
    *wanted = 100.0f * *value;
    if (measured_in == UNIT_STATURE)
        *value = slider_for_height(creator, slider, *value);
    return true;
}

/* #RRGGBB or #RGB, with or without the sign. */
static bool read_colour(kkh_span text, float colour[3])
{
    static const char digits[] = "0123456789abcdef";
    (void)take_unit(&text, (const char *const[]){"#", NULL});
    if (text.length != 3 && text.length != 6)
        return false;
    const size_t width = text.length / 3;
    for (size_t channel = 0; channel < 3; channel++) {
        const char *high = strchr(digits, kkh_ascii_lower(text.start[width * channel]));
        const char *low = strchr(digits, kkh_ascii_lower(text.start[width * channel + width - 1]));
        if (!high || !low)
            return false;
        colour[channel] = kkh_channel_from_byte((uint8_t)(16 * (high - digits) + (low - digits)));
    }
    return true;
}

static kkh_status type_slider(kkh_creator *creator, uint32_t control, kkh_span text, kkh_error *error)
{
    const kkh_binding *slider = &creator->layout.controls[control];
    float value = 0.0f, wanted = 0.0f;
    if (!read_slider(creator, slider, text, &value, &wanted))
        return kkh_fail(error, KKH_ERROR_FORMAT, "%s %s",
                        kkh_creator_translate(creator, "type a value such as"),
                        kkh_creator_state(creator, control).text);
    const uint32_t notes = creator->info.note_number;
    kkh_creator_release(creator);
    KKH_TRY(kkh_creator_drag(creator, control, value, error));
    const kkh_control_state state = kkh_creator_state(creator, control);
    const float shown = (float)reading(creator, unit_of(creator, slider), state.value);
    if (fabsf(shown - wanted) > 1.0f && creator->info.note_number == notes)
        kkh_creator_tell(creator, "The nearest is {}.", state.text);
    return KKH_OK;
}

kkh_status kkh_creator_type(kkh_creator *creator, uint32_t control, const char *text, kkh_error *error)
{
    const kkh_binding *binding = kkh_creator_binding(creator, control, error);
    if (!binding)
        return KKH_ERROR_ARGUMENT;
    const kkh_control_kind kind = binding->shown.kind;
    if (!text || (kind != KKH_CONTROL_SLIDER && kind != KKH_CONTROL_COLOUR))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "\"%s\" is no slider or colour, or the text is NULL",
                        binding->shown.name);
    const kkh_span typed = kkh_span_trim(kkh_span_of(text));
    float colour[3];
    if (kind == KKH_CONTROL_SLIDER) {
        KKH_TRY(type_slider(creator, control, typed, error));
    } else if (read_colour(typed, colour)) {
        kkh_creator_release(creator);
        KKH_TRY(kkh_creator_drag_colour(creator, control, colour, error));
    } else {
        return kkh_fail(error, KKH_ERROR_FORMAT, "%s #c89664",
                        kkh_creator_translate(creator, "type a value such as"));
    }
    kkh_creator_release(creator);
    return KKH_OK;
}
