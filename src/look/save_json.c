/* kk-engine's "kk-human" JSON, version 1. What it has no key for goes in keys that kk-engine passes over. */
#include "base/json.h"
#include "look/code.h"
#include "look/save.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_VALUES = 8192
};

/* A colour is "#rrggbb" under `hex`. Where that loses something, its floats are under `exact` too. */
typedef struct colour_keys {
    const char *hex;
    const char *exact;
} colour_keys;

static const colour_keys plain_keys = {"colour", "colourExact"};
static const colour_keys iris_keys = {"iris", "irisExact"};
static const colour_keys root_keys = {"root", "rootExact"};
static const colour_keys tip_keys = {"tip", "tipExact"};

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
    const cJSON *item = member(object, key, cJSON_String, reporter);
    return kkh_span_of(item ? item->valuestring : "");
}

/* `known` ends with a NULL. */
static void note_unknown_keys(const cJSON *object, const char *const *known, const kkh_reporter *reporter)
{
    for (const cJSON *item = cJSON_IsObject(object) ? object->child : NULL; item; item = item->next) {
        const char *const *key = known;
        while (*key && strcmp(*key, item->string) != 0)
            key++;
        const kkh_look_item subject = kkh_save_subject(kkh_span_of(item->string));
        if (!*key)
            kkh_note(reporter, KKH_NOTE_SKIPPED, subject.name, "The key \"%s\" is unknown, and was skipped.",
                     subject.name);
        else if (kkh_json_get(object, *key) != item)
            kkh_note(reporter, KKH_NOTE_SKIPPED, *key, "The key \"%s\" is repeated, and the first counts.",
                     *key);
    }
}

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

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

static void read_colour(const cJSON *object, colour_keys keys, float colour[3], const kkh_reporter *reporter)
{
    const cJSON *hex = member(object, keys.hex, cJSON_String, reporter);
    uint8_t bytes[3] = {0};
    if (!hex)
        return;
    const kkh_span text = kkh_span_trim(kkh_span_of(hex->valuestring));
    if (!parse_hex_colour(text, bytes)) {
        kkh_note(reporter, KKH_NOTE_SKIPPED, keys.hex, "The colour \"%.*s\" is not #rrggbb, and was skipped.",
                 KKH_SPAN_ARGS(text));
        return;
    }
    /* If the two disagree, someone has edited the hexadecimal one. */
    float exact[3] = {0};
    bool agree = kkh_json_to_floats(kkh_json_get(object, keys.exact), exact, 3);
    for (size_t channel = 0; channel < 3; channel++)
        agree = agree && kkh_channel_to_byte(exact[channel]) == bytes[channel];
    for (size_t channel = 0; channel < 3; channel++)
        colour[channel] =
            agree ? kkh_clamp(exact[channel], 0.0f, 1.0f) : kkh_channel_from_byte(bytes[channel]);
}

static bool read_item(const cJSON *object, const char *key, kkh_look_item *item, const kkh_reporter *reporter)
{
    const kkh_span name = text_member(object, key, reporter);
    const kkh_span uuid = text_member(object, "uuid", reporter);
    return kkh_save_name_item(item, name, uuid, reporter);
}

static void read_shape(kkh_look *look, const cJSON *shape, const kkh_reporter *reporter)
{
    const cJSON *item;
    cJSON_ArrayForEach (item, shape) {
        const kkh_span name = kkh_span_of(item->string);
        if (cJSON_IsNumber(item))
            (void)kkh_save_set_slider(look, name, number_of(item), reporter);
        else
            kkh_note(reporter, KKH_NOTE_SKIPPED, kkh_save_subject(name).name,
                     "The value of \"%.*s\" is not a number, and was skipped.", KKH_SPAN_ARGS(name));
    }
    if (kkh_look_settle_ancestry(look, KKH_ANCESTRY_TOLERANCE))
        kkh_note(reporter, KKH_NOTE_CLAMPED, "ancestry", "The ancestries were rescaled to sum to 1.");
}

static void read_hair(kkh_look *look, const cJSON *hair, const kkh_reporter *reporter)
{
    note_unknown_keys(hair, KEYS("style", "uuid", "length", "root", "rootExact", "tip", "tipExact"),
                      reporter);
    (void)read_item(hair, "style", &look->hair, reporter);
    const cJSON *length = member(hair, "length", cJSON_Number, reporter);
    if (length)
        look->hair_length = kkh_save_clamp(number_of(length), 0.0f, 2.0f, "hair length", reporter);
    read_colour(hair, root_keys, look->hair_root, reporter);
    read_colour(hair, tip_keys, look->hair_tip, reporter);
}

static void read_clothes(kkh_look *look, const cJSON *clothes, const kkh_reporter *reporter)
{
    const cJSON *garment;
    cJSON_ArrayForEach (garment, clothes) {
        kkh_look_worn worn = {.colour = {0.9f, 0.9f, 0.9f}};
        note_unknown_keys(garment, KEYS("id", "uuid", "colour", "colourExact"), reporter);
        read_colour(garment, plain_keys, worn.colour, reporter);
        if (read_item(garment, "id", &worn.item, reporter))
            kkh_save_put_on(look, &worn, reporter);
    }
}

static void read_assets(kkh_look *look, const cJSON *assets, const kkh_reporter *reporter)
{
    const char *known[KKH_LOOK_SLOTS + 1] = {NULL};
    for (int slot = 0; slot < KKH_LOOK_SLOTS; slot++) {
        known[slot] = kkh_save_slot_key((kkh_look_slot)slot);
        const cJSON *asset = member(assets, known[slot], cJSON_Object, reporter);
        if (slot != KKH_LOOK_SKIN) {
            (void)read_item(asset, "name", &look->assets[slot], reporter);
            continue;
        }
        const kkh_span name = text_member(asset, "name", reporter);
        kkh_save_set_skin_file(look, text_member(asset, "file", reporter), reporter);
        if (kkh_span_equals(name, look->assets[slot].name))
            continue;
        look->skin_file[0] = '\0';
        (void)kkh_save_name_item(&look->assets[slot], name, kkh_span_of(""), reporter);
    }
    note_unknown_keys(assets, known, reporter);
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

    note_unknown_keys(root, KEYS("format", "version", "shape", "skin", "eyes", "hair", "clothes", "assets"),
                      reporter);
    read_shape(look, member(root, "shape", cJSON_Object, reporter), reporter);
    const cJSON *skin = member(root, "skin", cJSON_Object, reporter);
    note_unknown_keys(skin, KEYS("colour", "colourExact"), reporter);
    read_colour(skin, plain_keys, look->skin, reporter);
    const cJSON *eyes = member(root, "eyes", cJSON_Object, reporter);
    note_unknown_keys(eyes, KEYS("iris", "irisExact"), reporter);
    read_colour(eyes, iris_keys, look->iris, reporter);
    read_hair(look, member(root, "hair", cJSON_Object, reporter), reporter);
    read_clothes(look, member(root, "clothes", cJSON_Array, reporter), reporter);
    read_assets(look, member(root, "assets", cJSON_Object, reporter), reporter);
    return KKH_OK;
}

kkh_status kkh_look_read_json(kkh_look *look, kkh_span save, const kkh_reporter *reporter, kkh_error *error)
{
    cJSON *root = NULL;
    KKH_TRY(kkh_json_parse(save.start, save.length, MAX_VALUES, kkh_look_allocator(look), &root, error));
    const kkh_status status = read_root(look, root, reporter, error);
    cJSON_Delete(root);
    return status;
}

static void write_colour(kkh_json_writer *json, colour_keys keys, const float colour[3])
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
    kkh_json_string(json, keys.hex, hex);
    if (!lossless)
        kkh_json_floats(json, keys.exact, colour, 3);
}

static void write_item(kkh_json_writer *json, const char *key, const kkh_look_item *item)
{
    kkh_json_string(json, key, item->name);
    if (item->uuid[0])
        kkh_json_string(json, "uuid", item->uuid);
}

static void write_assets(kkh_json_writer *json, const kkh_look *look)
{
    bool begun = false;
    for (int slot = 0; slot < KKH_LOOK_SLOTS; slot++) {
        if (!look->assets[slot].name[0])
            continue;
        if (!begun)
            kkh_json_begin_object(json, "assets");
        begun = true;
        kkh_json_begin_object(json, kkh_save_slot_key((kkh_look_slot)slot));
        write_item(json, "name", &look->assets[slot]);
        if (slot == KKH_LOOK_SKIN && look->skin_file[0])
            kkh_json_string(json, "file", look->skin_file);
        kkh_json_end_object(json);
    }
    if (begun)
        kkh_json_end_object(json);
}

void kkh_look_write_json(const kkh_look *look, kkh_writer *out)
{
    kkh_json_writer writer = {.out = out, .indented = true};
    kkh_json_writer *json = &writer;
    kkh_json_begin_object(json, NULL);
    kkh_json_string(json, "format", "kk-human");
    kkh_json_integer(json, "version", 1);

    kkh_json_begin_object(json, "shape");
    for (uint32_t slider = 0; slider < kkh_look_slider_count(look); slider++) {
        const kkh_slider *shown = &look->pack->sliders[slider].shown;
        if (look->values[slider] != shown->default_value)
            kkh_json_float(json, shown->name, look->values[slider]);
    }
    kkh_json_end_object(json);

    kkh_json_begin_object(json, "skin");
    write_colour(json, plain_keys, look->skin);
    kkh_json_end_object(json);
    kkh_json_begin_object(json, "eyes");
    write_colour(json, iris_keys, look->iris);
    kkh_json_end_object(json);

    kkh_json_begin_object(json, "hair");
    write_item(json, "style", &look->hair);
    kkh_json_float(json, "length", look->hair_length);
    write_colour(json, root_keys, look->hair_root);
    write_colour(json, tip_keys, look->hair_tip);
    kkh_json_end_object(json);

    kkh_json_begin_array(json, "clothes");
    for (uint32_t at = 0; at < look->garment_count; at++) {
        kkh_json_begin_object(json, NULL);
        write_item(json, "id", &look->garments[at].item);
        write_colour(json, plain_keys, look->garments[at].colour);
        kkh_json_end_object(json);
    }
    kkh_json_end_array(json);
    write_assets(json, look);
    kkh_json_end_object(json);
}
