#include "look/mpfb_read.h"

#include "look/save_values.h"

#include <float.h>
#include <math.h>
#include <string.h>

bool kkh_is_mpfb_preset(const cJSON *root)
{
    return cJSON_IsObject(kkh_json_get(root, "phenotype")) && !kkh_json_get(root, "format");
}

static void skip(const char *name, const char *cause, const kkh_reporter *reporter)
{
    const kkh_subject subject = kkh_save_subject(kkh_span_of(name));
    kkh_note(reporter, KKH_NOTE_SKIPPED, subject.text, "\"%s\" %s, and was skipped.", subject.text, cause);
}

static void set_slider(kkh_look *look, uint32_t slider, float value, const kkh_reporter *reporter)
{
    (void)kkh_save_set_slider(look, kkh_span_of(look->pack->sliders[slider].shown.name), value, reporter);
}

/* The ancestries lie one level down, under "race". */
static void read_macros(kkh_look *look, const cJSON *object, const kkh_reporter *reporter)
{
    static const char *const keys[KKH_MACRO_COUNT] = {
        [KKH_MACRO_GENDER] = "gender",      [KKH_MACRO_AGE] = "age",
        [KKH_MACRO_MUSCLE] = "muscle",      [KKH_MACRO_WEIGHT] = "weight",
        [KKH_MACRO_HEIGHT] = "height",      [KKH_MACRO_PROPORTIONS] = "proportions",
        [KKH_MACRO_CUP] = "cupsize",        [KKH_MACRO_FIRMNESS] = "firmness",
        [KKH_MACRO_AFRICAN] = "african",    [KKH_MACRO_ASIAN] = "asian",
        [KKH_MACRO_CAUCASIAN] = "caucasian"};
    for (const cJSON *item = cJSON_IsObject(object) ? object->child : NULL; item; item = item->next) {
        uint32_t slider = KKH_NONE;
        for (size_t macro = 0; macro < KKH_MACRO_COUNT; macro++)
            if (kkh_span_equals_any_case(kkh_span_of(item->string), keys[macro]))
                slider = kkh_look_macro_slider(look, (kkh_macro)macro);
        if (strcmp(item->string, "race") == 0 && cJSON_IsObject(item))
            continue;
        if (slider == KKH_NONE)
            skip(item->string, "is not a slider of this pack", reporter);
        else if (!cJSON_IsNumber(item) || fabs(item->valuedouble) > (double)FLT_MAX)
            skip(item->string, "is not a number", reporter);
        else
            set_slider(look, slider, (float)item->valuedouble, reporter);
    }
}

/* A path of either kind of slash, without its folders. */
static kkh_span file_name(const char *path)
{
    kkh_span name = kkh_span_trim(kkh_span_of(path));
    for (size_t at = name.length; at > 0; at--)
        if (name.start[at - 1] == '/' || name.start[at - 1] == '\\')
            return (kkh_span){name.start + at, name.length - at};
    return name;
}

static kkh_span without(kkh_span name, const char *ending)
{
    name.length -= kkh_span_ends_with_any_case(name, ending) ? strlen(ending) : 0;
    return name;
}

/* MPFB2 names a target without its group, and keeps it in other folders than MakeHuman does. */
static bool is_target(const kkh_pack *pack, uint32_t target, kkh_span name)
{
    const char *full = target == KKH_NONE ? NULL : pack->layers.targets[target].name;
    const char *slash = full ? strrchr(full, '/') : NULL;
    return full && kkh_span_equals_any_case(name, slash ? slash + 1 : full);
}

/* The two ends of a pair are separate targets there, so what a preset has of both adds up. */
static void read_target(kkh_look *look, const cJSON *entry, const kkh_reporter *reporter)
{
    const char *written = kkh_json_get_string(entry, "target", NULL);
    const float weight = kkh_json_get_float(entry, "value", FLT_MAX);
    if (!written || fabsf(weight) > 1e6f) {
        skip(written ? written : "targets", "lacks a name or a usable value", reporter);
        return;
    }
    const kkh_span name = without(without(file_name(written), ".gz"), ".target");
    for (uint32_t slider = 0; slider < kkh_look_slider_count(look); slider++) {
        const kkh_pack_slider_entry *known = &look->pack->sliders[slider];
        const bool is_low_end = is_target(look->pack, known->negative_target, name);
        if (is_low_end || is_target(look->pack, known->positive_target, name)) {
            set_slider(look, slider, look->values[slider] + (is_low_end ? -weight : weight), reporter);
            return;
        }
    }
    skip(written, "is not a target of this pack", reporter);
}

/* MakeHuman's clothes and hair come in their own colours, so they start untinted. */
static void read_asset(kkh_look *look, kkh_look_slot slot, const char *key, const cJSON *path,
                       const kkh_reporter *reporter)
{
    if (!cJSON_IsString(path)) {
        if (path && !cJSON_IsNull(path))
            skip(key, "holds the wrong kind of value", reporter);
        return;
    }
    const kkh_span name =
        without(without(without(file_name(path->valuestring), ".mhclo"), ".proxy"), ".mhmat");
    kkh_look_item item = kkh_slot_is_list(slot) ? kkh_item_blank(slot) : *kkh_look_at(look, slot, 0);
    const size_t untinted = slot == KKH_LOOK_HAIR ? 2 : slot == KKH_LOOK_CLOTHES ? 1 : 0;
    for (size_t at = 0; at < 3 * untinted; at++)
        item.colours[at / 3][at % 3] = 1.0f;
    if (name.length > 0 && kkh_save_name_item(&item, name, kkh_span_of(""), reporter))
        (void)kkh_save_put(look, &item, reporter);
}

static const cJSON *first_of(const cJSON *root, const char *key, const kkh_reporter *reporter)
{
    const cJSON *list = kkh_json_get(root, key);
    if (list && !cJSON_IsArray(list) && !cJSON_IsNull(list))
        skip(key, "is not a list", reporter);
    return list && cJSON_IsArray(list) ? list->child : NULL;
}

void kkh_look_read_mpfb(kkh_look *look, const cJSON *root, const kkh_reporter *reporter)
{
    static const struct {
        const char *key;
        kkh_look_slot slot;
    } parts[] = {{"hair", KKH_LOOK_HAIR},        {"eyes", KKH_LOOK_EYES},      {"eyebrows", KKH_LOOK_BROWS},
                 {"eyelashes", KKH_LOOK_LASHES}, {"teeth", KKH_LOOK_TEETH},    {"tongue", KKH_LOOK_TONGUE},
                 {"proxy", KKH_LOOK_PROXY},      {"skin_mhmat", KKH_LOOK_SKIN}};
    const cJSON *phenotype = kkh_json_get(root, "phenotype");
    read_macros(look, phenotype, reporter);
    read_macros(look, kkh_json_get(phenotype, "race"), reporter);
    (void)kkh_look_settle_ancestry(look, KKH_ANCESTRY_ROUNDING);
    for (const cJSON *entry = first_of(root, "targets", reporter); entry; entry = entry->next)
        read_target(look, entry, reporter);
    for (size_t at = 0; at < KKH_COUNT_OF(parts); at++)
        read_asset(look, parts[at].slot, parts[at].key, kkh_json_get(root, parts[at].key), reporter);
    for (const cJSON *path = first_of(root, "clothes", reporter); path; path = path->next)
        read_asset(look, KKH_LOOK_CLOTHES, "clothes", path, reporter);
    const cJSON *materials = kkh_json_get(root, "alternative_materials");
    if (materials && materials->child)
        skip("alternative_materials", "is not supported", reporter);
}
