#include "look/save_values.h"

#include "base/decimal.h"
#include "base/maths.h"

#include <string.h>

kkh_subject kkh_save_subject(kkh_span word)
{
    kkh_subject subject = {{0}};
    memcpy(subject.text, word.start, kkh_look_printable_length(word, sizeof subject.text - 1));
    return subject;
}

static float clamp(float value, float low, float high, const char *subject, const kkh_reporter *reporter)
{
    const float held = kkh_clamp(value, low, high);
    if (held != value)
        kkh_note(reporter, KKH_NOTE_CLAMPED, subject, "%s was %s, which is out of range, and is now %s.",
                 subject, kkh_decimal(value).text, kkh_decimal(held).text);
    return held;
}

uint32_t kkh_save_find_slider(const kkh_look *look, kkh_span name, float *sign)
{
    name = kkh_span_trim(name);
    const uint32_t exact = kkh_pack_slider_signed(look->pack, name.start, name.length, sign);
    if (exact != KKH_NONE)
        return exact;
    *sign = 1.0f;
    for (uint32_t slider = 0; slider < kkh_look_slider_count(look); slider++)
        if (kkh_span_equals_any_case(name, look->pack->sliders[slider].shown.name))
            return slider;
    return KKH_NONE;
}

bool kkh_save_set_slider(kkh_look *look, kkh_span name, float value, const kkh_reporter *reporter)
{
    float sign = 1.0f;
    const uint32_t slider = kkh_save_find_slider(look, name, &sign);
    if (slider == KKH_NONE) {
        kkh_note(reporter, KKH_NOTE_SKIPPED, kkh_save_subject(name).text,
                 "The slider \"%.*s\" is not in this pack, and was skipped.", KKH_SPAN_ARGS(name));
        return false;
    }
    const kkh_slider *shown = &look->pack->sliders[slider].shown;
    /* MakeHuman lists the ends of a game's pair as two sliders, so the idle end must not undo the other. */
    if (value != 0.0f || kkh_span_equals_any_case(kkh_span_trim(name), shown->name))
        look->values[slider] = clamp(sign * value, shown->minimum, shown->maximum, shown->name, reporter);
    return true;
}

void kkh_save_set_property(kkh_look_item *item, const kkh_property_row *property, const float *value,
                           const kkh_reporter *reporter)
{
    kkh_error subject;
    kkh_set_error(&subject, KKH_OK, "%s %s", kkh_slot_row_of(item->slot)->shown.name, property->shown.name);
    float held[3];
    for (size_t at = 0; at < kkh_property_width(property); at++)
        held[at] =
            clamp(value[at], property->shown.minimum, property->shown.maximum, subject.message, reporter);
    kkh_item_store(item, property, held);
}

static bool is_uuid(kkh_span uuid, size_t capacity)
{
    for (size_t at = 0; at < uuid.length; at++)
        if ((uint8_t)uuid.start[at] <= ' ' || (uint8_t)uuid.start[at] > '~')
            return false;
    return uuid.length < capacity;
}

bool kkh_save_name_item(kkh_look_item *item, kkh_span name, kkh_span uuid, const kkh_reporter *reporter)
{
    kkh_error error;
    if (kkh_look_name_item(item, name, KKH_ERROR_FORMAT, &error) != KKH_OK) {
        kkh_note(reporter, KKH_NOTE_SKIPPED, kkh_save_subject(name).text, "A choice was skipped: %s.",
                 error.message);
        return false;
    }
    item->material[0] = '\0';
    if (!item->name[0])
        return true;
    if (is_uuid(uuid, sizeof item->uuid))
        memcpy(item->uuid, uuid.start, uuid.length);
    else
        kkh_note(reporter, KKH_NOTE_SKIPPED, item->name, "The uuid of \"%s\" is malformed, and was skipped.",
                 item->name);
    return true;
}

bool kkh_save_set_material(kkh_look_item *item, kkh_span path, const kkh_reporter *reporter)
{
    kkh_error error;
    if (kkh_item_set_material(item, path, &error) == KKH_OK)
        return true;
    kkh_note(reporter, KKH_NOTE_SKIPPED, kkh_save_subject(path).text, "A material was skipped: %s.",
             error.message);
    return false;
}

bool kkh_save_put(kkh_look *look, const kkh_look_item *item, const kkh_reporter *reporter)
{
    const kkh_slot_row *row = kkh_slot_row_of(item->slot);
    const bool is_list = kkh_slot_is_list(item->slot);
    const uint32_t count = kkh_look_count(look, item->slot);
    kkh_error error;
    if (is_list && !item->name[0]) {
        kkh_note(reporter, KKH_NOTE_SKIPPED, row->shown.name, "A %s with no name was skipped.", row->noun);
        return false;
    }
    if (kkh_look_put(look, item, &error) != KKH_OK) {
        kkh_note(reporter, KKH_NOTE_SKIPPED, item->name, "A %s was skipped: %s.", row->noun, error.message);
        return false;
    }
    if (is_list && kkh_look_count(look, item->slot) == count)
        kkh_note(reporter, KKH_NOTE_REPLACED, item->name, "\"%s\" is worn twice, and the later one counts.",
                 item->name);
    return true;
}
