/* Reading a "kk-human" save. */
#include "look/json_layout.h"
#include "look/mpfb_read.h"
#include "look/quantise.h"
#include "look/save.h"
#include "look/save_values.h"

#include <float.h>
#include <string.h>

/* The member if it has the wanted cJSON type. One of another type gets a note. */
static const cJSON *member(const cJSON *object, const char *key, int type, const kkh_reporter *reporter)
{
    const cJSON *item = kkh_json_get(object, key);
    if (!item || (item->type & type))
        return item;
    kkh_note(reporter, KKH_NOTE_SKIPPED, key, "\"%s\" holds the wrong kind of value, and was skipped.", key);
    return NULL;
}

static kkh_span text_member(const cJSON *object, const char *key, const kkh_reporter *reporter)
{
    const cJSON *item = key ? member(object, key, cJSON_String, reporter) : NULL;
    return kkh_span_of(item ? item->valuestring : "");
}

static void note_unknown_keys(const cJSON *object, kkh_json_key_test *is_known, const void *context,
                              const kkh_reporter *reporter)
{
    for (const cJSON *item = cJSON_IsObject(object) ? object->child : NULL; item; item = item->next) {
        const kkh_subject key = kkh_save_subject(kkh_span_of(item->string));
        if (!is_known(context, item->string))
            kkh_note(reporter, KKH_NOTE_SKIPPED, key.text, "The key \"%s\" is unknown, and was skipped.",
                     key.text);
        else if (kkh_json_get(object, item->string) != item)
            kkh_note(reporter, KKH_NOTE_SKIPPED, key.text,
                     "The key \"%s\" is repeated, and the first counts.", key.text);
    }
}

static float number_of(const cJSON *item)
{
    const double value = item->valuedouble;
    return value > (double)FLT_MAX ? FLT_MAX : value < -(double)FLT_MAX ? -FLT_MAX : (float)value;
}

static bool parse_hex_colour(kkh_span text, uint8_t bytes[3])
{
    static const char digits[] = "0123456789abcdef";
    if (text.length != 7 || text.start[0] != '#')
        return false;
    for (size_t at = 0; at < 6; at++) {
        const char *digit = strchr(digits, kkh_ascii_lower(text.start[1 + at]));
        if (!digit)
            return false;
        bytes[at / 2] = (uint8_t)(bytes[at / 2] << 4 | (digit - digits));
    }
    return true;
}

static void read_colour(const cJSON *object, const kkh_property_row *property, float colour[3],
                        const kkh_reporter *reporter)
{
    const char *key = property->shown.name;
    const cJSON *hex = member(object, key, cJSON_String, reporter);
    uint8_t bytes[3] = {0};
    if (!hex)
        return;
    const kkh_span text = kkh_span_trim(kkh_span_of(hex->valuestring));
    if (!parse_hex_colour(text, bytes)) {
        kkh_note(reporter, KKH_NOTE_SKIPPED, key, "The colour \"%.*s\" is not #rrggbb, and was skipped.",
                 KKH_SPAN_ARGS(text));
        return;
    }
    /* If the two disagree, someone has edited the hexadecimal one. */
    float exact[3] = {0};
    bool agree = kkh_json_to_floats(kkh_json_get(object, kkh_json_exact_key(property).text), exact, 3);
    for (size_t channel = 0; channel < 3; channel++)
        agree = agree && kkh_channel_to_byte(exact[channel]) == bytes[channel];
    for (size_t channel = 0; channel < 3; channel++)
        colour[channel] =
            agree ? kkh_clamp(exact[channel], 0.0f, 1.0f) : kkh_channel_from_byte(bytes[channel]);
}

static void read_shape(kkh_look *look, const cJSON *shape, const kkh_reporter *reporter)
{
    const cJSON *item;
    cJSON_ArrayForEach (item, shape) {
        const kkh_span name = kkh_span_of(item->string);
        if (cJSON_IsNumber(item))
            (void)kkh_save_set_slider(look, name, number_of(item), reporter);
        else
            kkh_note(reporter, KKH_NOTE_SKIPPED, kkh_save_subject(name).text,
                     "The value of \"%.*s\" is not a number, and was skipped.", KKH_SPAN_ARGS(name));
    }
    if (kkh_look_settle_ancestry(look, KKH_ANCESTRY_TOLERANCE))
        kkh_note(reporter, KKH_NOTE_CLAMPED, "ancestry", "The ancestries were rescaled to sum to 1.");
}

static void read_properties(const cJSON *object, kkh_look_item *item, const kkh_reporter *reporter)
{
    KKH_EACH_PROPERTY (property, item->slot) {
        if (property->shown.is_colour) {
            read_colour(object, property, item->colours[property->place], reporter);
            continue;
        }
        const cJSON *number = member(object, property->shown.name, cJSON_Number, reporter);
        if (number)
            kkh_save_set_property(item, property, (const float[3]){number_of(number)}, reporter);
    }
}

static bool read_name(const cJSON *object, const kkh_json_entry *entry, kkh_look_item *item,
                      const kkh_reporter *reporter)
{
    const kkh_span name = text_member(object, entry->name_key, reporter);
    const kkh_span uuid = text_member(object, entry->uuid_key, reporter);
    if (!kkh_save_name_item(item, name, uuid, reporter))
        return false;
    /* A skin's file gives its name. If the two disagree, someone has edited the name. */
    kkh_look_item with_material = *item;
    if (kkh_save_set_material(&with_material, text_member(object, entry->material_key, reporter), reporter) &&
        strcmp(with_material.name, item->name) == 0)
        *item = with_material;
    return true;
}

static void read_entry(kkh_look *look, const cJSON *object, const kkh_json_entry *entry,
                       const kkh_reporter *reporter)
{
    const bool is_list = kkh_slot_is_list(entry->slot);
    kkh_look_item item = is_list ? kkh_item_blank(entry->slot) : *kkh_look_at(look, entry->slot, 0);
    note_unknown_keys(object, kkh_is_entry_key, entry, reporter);
    if (entry->has_properties)
        read_properties(object, &item, reporter);
    if (!entry->name_key || read_name(object, entry, &item, reporter) || !is_list)
        (void)kkh_save_put(look, &item, reporter);
}

static void read_slots(kkh_look *look, const cJSON *parent, bool in_assets, const kkh_reporter *reporter)
{
    KKH_EACH_SLOT (slot) {
        kkh_json_entry entry;
        if (!kkh_json_entry_of(slot, in_assets, &entry))
            continue;
        const char *key = kkh_slot_row_of(slot)->shown.name;
        const cJSON *held =
            member(parent, key, kkh_slot_is_list(slot) ? cJSON_Array : cJSON_Object, reporter);
        if (cJSON_IsObject(held)) {
            read_entry(look, held, &entry, reporter);
            continue;
        }
        const cJSON *object;
        cJSON_ArrayForEach (object, held)
            read_entry(look, object, &entry, reporter);
    }
}

static kkh_status read_root(kkh_look *look, const cJSON *root, const kkh_reporter *reporter, kkh_error *error)
{
    if (strcmp(kkh_json_get_string(root, "format", ""), "kk-human") != 0)
        return kkh_fail(error, KKH_ERROR_FORMAT,
                        "this JSON is not a look: it lacks \"format\": \"kk-human\"");
    const cJSON *version = kkh_json_get(root, "version");
    if (version && !cJSON_IsNumber(version))
        return kkh_fail(error, KKH_ERROR_FORMAT, "the save's \"version\" is not a number");
    if (version && version->valuedouble > 1.0)
        return kkh_fail(error, KKH_ERROR_UNSUPPORTED,
                        "the save's version is above 1; it needs a later release");

    note_unknown_keys(root, kkh_is_root_key, NULL, reporter);
    read_shape(look, member(root, "shape", cJSON_Object, reporter), reporter);
    read_slots(look, root, false, reporter);
    const cJSON *assets = member(root, "assets", cJSON_Object, reporter);
    read_slots(look, assets, true, reporter);
    note_unknown_keys(assets, kkh_is_assets_key, NULL, reporter);
    return KKH_OK;
}

kkh_status kkh_look_read_json(kkh_look *look, kkh_span save, bool *is_preset, const kkh_reporter *reporter,
                              kkh_error *error)
{
    cJSON *root = NULL;
    KKH_TRY(
        kkh_json_parse(save.start, save.length, KKH_MAX_SAVE_VALUES, kkh_look_allocator(look), &root, error));
    *is_preset = kkh_is_mpfb_preset(root);
    if (*is_preset)
        kkh_look_read_mpfb(look, root, reporter);
    const kkh_status status = *is_preset ? KKH_OK : read_root(look, root, reporter, error);
    cJSON_Delete(root);
    return status;
}
