/* Writing a "kk-human" save. Each `old` is the same place in the save that the look came from, or NULL. */
#include "look/json_layout.h"
#include "look/quantise.h"
#include "look/save.h"
#include "look/save_values.h"

#include <stdio.h>

typedef struct save_writer {
    kkh_json_writer json;
    const kkh_look *look;
    const kkh_look *loaded; /* as the old save gave it */
} save_writer;

static const cJSON *first_member(const cJSON *object)
{
    return cJSON_IsObject(object) ? object->child : NULL;
}

static void copy_unknown(kkh_json_writer *json, const cJSON *old, kkh_json_key_test *is_known,
                         const void *context)
{
    for (const cJSON *member = first_member(old); member; member = member->next)
        if (!is_known(context, member->string))
            kkh_json_copy(json, member->string, member);
}

static bool is_slider_key(const void *look, const char *key)
{
    float sign = 1.0f;
    return kkh_save_find_slider(look, kkh_span_of(key), &sign) != KKH_NONE;
}

static void write_shape(kkh_json_writer *json, const kkh_look *look, const cJSON *old)
{
    kkh_json_begin_object(json, "shape");
    for (uint32_t slider = 0; slider < kkh_look_slider_count(look); slider++) {
        const kkh_slider *shown = &look->pack->sliders[slider].shown;
        if (look->values[slider] != shown->default_value)
            kkh_json_float(json, shown->name, look->values[slider]);
    }
    copy_unknown(json, old, is_slider_key, look);
    kkh_json_end_object(json);
}

static void write_colour(kkh_json_writer *json, const kkh_property_row *property, const float colour[3])
{
    unsigned packed = 0;
    bool lossless = true;
    for (size_t channel = 0; channel < 3; channel++) {
        const uint8_t byte = kkh_channel_to_byte(colour[channel]);
        packed = packed << 8 | byte;
        lossless = lossless && kkh_channel_from_byte(byte) == colour[channel];
    }
    char hex[16];
    (void)snprintf(hex, sizeof hex, "#%06x", packed);
    kkh_json_string(json, property->shown.name, hex);
    if (!lossless)
        kkh_json_floats(json, kkh_json_exact_key(property).text, colour, 3);
}

static bool is_default(const kkh_look_item *item, const kkh_property_row *property)
{
    return kkh_property_equals(property, kkh_item_value(item, property), kkh_property_default(property));
}

/* kk-engine's keys are always written, and the rest only where they say something. */
static bool is_written(const kkh_look_item *item, const kkh_property_row *property)
{
    const bool is_kk_engines =
        property->mhm_key || (property->shown.is_colour && property->default_colour[0] != KKH_NO_COLOUR);
    return is_kk_engines || !is_default(item, property);
}

static void write_entry(kkh_json_writer *json, const char *key, const kkh_json_entry *entry,
                        const kkh_look_item *item, const cJSON *old)
{
    kkh_json_begin_object(json, key);
    if (entry->name_key)
        kkh_json_string(json, entry->name_key, item->name);
    if (entry->uuid_key && item->uuid[0])
        kkh_json_string(json, entry->uuid_key, item->uuid);
    if (entry->material_key && item->material[0])
        kkh_json_string(json, entry->material_key, item->material);
    KKH_EACH_PROPERTY (property, item->slot) {
        if (!entry->has_properties || !is_written(item, property))
            continue;
        if (property->shown.is_colour)
            write_colour(json, property, kkh_item_value(item, property));
        else
            kkh_json_float(json, property->shown.name, *kkh_item_value(item, property));
    }
    copy_unknown(json, old, kkh_is_entry_key, entry);
    kkh_json_end_object(json);
}

static kkh_span name_in(const cJSON *object, const kkh_json_entry *entry)
{
    return kkh_span_trim(kkh_span_of(kkh_json_get_string(object, entry->name_key, "")));
}

static void write_list(save_writer *out, const char *key, const kkh_json_entry *entry, const cJSON *old)
{
    const cJSON *first = cJSON_IsArray(old) ? old->child : NULL;
    kkh_json_begin_array(&out->json, key);
    for (uint32_t index = 0; index < kkh_look_count(out->look, entry->slot); index++) {
        const kkh_look_item *item = kkh_look_at(out->look, entry->slot, index);
        const cJSON *same = NULL;
        for (const cJSON *object = first; object; object = object->next)
            same = kkh_span_equals(name_in(object, entry), item->name) ? object : same;
        write_entry(&out->json, NULL, entry, item, same);
    }
    for (const cJSON *object = first; object; object = object->next) /* those that the reader skipped */
        if (kkh_look_find(out->loaded, entry->slot, name_in(object, entry)) == KKH_NONE &&
            kkh_look_find(out->look, entry->slot, name_in(object, entry)) == KKH_NONE)
            kkh_json_copy(&out->json, NULL, object);
    kkh_json_end_array(&out->json);
}

/* Whether the slot's member of "assets" would say anything. */
static bool has_asset(const kkh_look *look, kkh_look_slot slot)
{
    kkh_json_entry entry;
    if (!kkh_json_entry_of(slot, true, &entry) || kkh_look_count(look, slot) == 0)
        return false;
    const kkh_look_item *item = kkh_look_at(look, slot, 0);
    KKH_EACH_PROPERTY (property, slot)
        if (entry.has_properties && !is_default(item, property))
            return true;
    return item->name[0] != '\0';
}

static void write_slots(save_writer *out, bool in_assets, const cJSON *old_parent)
{
    KKH_EACH_SLOT (slot) {
        const char *key = kkh_slot_row_of(slot)->shown.name;
        const cJSON *old = kkh_json_get(old_parent, key);
        kkh_json_entry entry;
        if (!kkh_json_entry_of(slot, in_assets, &entry) || (in_assets && !old && !has_asset(out->look, slot)))
            continue;
        if (in_assets && old && !cJSON_IsObject(old) && !has_asset(out->look, slot))
            kkh_json_copy(&out->json, key, old);
        else if (kkh_slot_is_list(slot))
            write_list(out, key, &entry, old);
        else
            write_entry(&out->json, key, &entry, kkh_look_at(out->look, slot, 0), old);
    }
}

static void write_root(save_writer *out, const cJSON *old)
{
    kkh_json_writer *json = &out->json;
    kkh_json_begin_object(json, NULL);
    kkh_json_string(json, "format", "kk-human");
    kkh_json_integer(json, "version", 1);
    write_shape(json, out->look, kkh_json_get(old, "shape"));
    write_slots(out, false, old);

    const cJSON *old_assets = kkh_json_get(old, "assets");
    bool has_assets = cJSON_IsObject(old_assets);
    KKH_EACH_SLOT (slot)
        has_assets = has_assets || has_asset(out->look, slot);
    if (has_assets) {
        kkh_json_begin_object(json, "assets");
        write_slots(out, true, old_assets);
        copy_unknown(json, old_assets, kkh_is_assets_key, NULL);
        kkh_json_end_object(json);
    } else if (old_assets) { /* a game's own, of another shape */
        kkh_json_copy(json, "assets", old_assets);
    }
    copy_unknown(json, old, kkh_is_root_key, NULL);
    kkh_json_end_object(json);
}

kkh_status kkh_look_write_json(const kkh_look *look, kkh_span source, kkh_writer *out, kkh_error *error)
{
    kkh_look loaded;
    kkh_look_init(&loaded, look->pack);
    cJSON *old = NULL;
    if (source.length > 0) {
        KKH_TRY(kkh_look_read_json(&loaded, source, &(bool){false}, NULL, error));
        KKH_TRY(kkh_json_parse(source.start, source.length, KKH_MAX_SAVE_VALUES, kkh_look_allocator(look),
                               &old, error));
    }
    write_root(&(save_writer){{.out = out, .indented = true}, look, &loaded}, old);
    cJSON_Delete(old);
    return KKH_OK;
}
