/* The sliders, and the macro targets that the 11 macro sliders blend. */
#include "pack/read.h"

#include "base/text.h"
#include "pack/extend.h"

#include <string.h>

static const char *const macro_names[KKH_MACRO_COUNT] = {
    "Gender",         "Age",     "Muscle", "Weight",   "Height", "BodyProportions", "BreastSize",
    "BreastFirmness", "African", "Asian",  "Caucasian"};

static const char *const factor_words[KKH_FACTOR_COUNT] = {"female",
                                                           "male",
                                                           "baby",
                                                           "child",
                                                           "young",
                                                           "old",
                                                           "minmuscle",
                                                           "averagemuscle",
                                                           "maxmuscle",
                                                           "minweight",
                                                           "averageweight",
                                                           "maxweight",
                                                           "minheight",
                                                           "averageheight",
                                                           "maxheight",
                                                           "uncommonproportions",
                                                           "regularproportions",
                                                           "idealproportions",
                                                           "mincup",
                                                           "averagecup",
                                                           "maxcup",
                                                           "minfirmness",
                                                           "averagefirmness",
                                                           "maxfirmness",
                                                           "african",
                                                           "asian",
                                                           "caucasian"};

/* 0 unless every word of the name's last part is a factor. */
static uint32_t factors_of(const char *name)
{
    const char *slash = strrchr(name, '/');
    uint32_t factors = 0;
    for (const char *next = slash ? slash + 1 : name; *next; next += *next == '-') {
        const kkh_span word = {next, strcspn(next, "-")};
        next += word.length;
        uint32_t factor = 0;
        while (factor < KKH_FACTOR_COUNT && !kkh_span_equals(word, factor_words[factor]))
            factor++;
        if (factor < KKH_FACTOR_COUNT)
            factors |= 1u << factor;
        else if (!kkh_span_equals(word, "universal"))
            return 0;
    }
    return factors;
}

kkh_status kkh_pack_read_macro_targets(kkh_pack *pack, kkh_error *error)
{
    kkh_macro_target *found = KKH_NEW(&pack->arena, kkh_macro_target, pack->layers.target_count);
    if (!found)
        return kkh_fail_memory(error);
    for (uint32_t target = 0; target < pack->layers.target_count; target++) {
        const uint32_t factors = factors_of(pack->layers.targets[target].name);
        if (factors != 0)
            found[pack->macro_target_count++] = (kkh_macro_target){target, factors};
    }
    pack->macro_targets = found;
    return KKH_OK;
}

static void read_macro(kkh_pack *pack, const char *macro_name, uint32_t index, kkh_slider *shown)
{
    shown->flags |= KKH_SLIDER_MACRO;
    shown->default_value = 0.5f;
    for (size_t macro = 0; macro < KKH_MACRO_COUNT; macro++) {
        if (strcmp(macro_name, macro_names[macro]) != 0 || pack->macro_sliders[macro] != KKH_NONE)
            continue;
        pack->macro_sliders[macro] = index;
        if (macro >= KKH_MACRO_AFRICAN) {
            shown->flags |= KKH_SLIDER_ANCESTRY;
            shown->default_value = 1.0f / 3.0f;
        }
    }
}

static kkh_status read_detail(const kkh_pack *pack, const cJSON *modifier, kkh_pack_slider_entry *slider,
                              kkh_error *error)
{
    kkh_slider *shown = &slider->shown;
    shown->minimum = kkh_json_get_float(modifier, "min", 0.0f);
    shown->maximum = kkh_json_get_float(modifier, "max", 1.0f);
    shown->default_value = kkh_json_get_float(modifier, "default", 0.0f);
    if (shown->minimum < -1.0f || shown->maximum > 1.0f || shown->minimum >= shown->maximum ||
        shown->default_value < shown->minimum || shown->default_value > shown->maximum)
        return kkh_fail(error, KKH_ERROR_FORMAT, "the slider \"%s\" has a bad range or default", shown->name);
    const cJSON *target;
    const cJSON *targets = kkh_json_get(modifier, "targets");
    cJSON_ArrayForEach (target, targets) {
        const char *name = cJSON_IsString(target) ? target->valuestring : "";
        slider->negative_target = slider->positive_target;
        slider->positive_target = kkh_pack_find_target(pack, name);
        if (slider->positive_target == KKH_NONE)
            return kkh_fail(error, KKH_ERROR_FORMAT, "the slider \"%s\" needs the missing target \"%s\"",
                            shown->name, name);
    }
    return KKH_OK;
}

static kkh_status read_slider(kkh_pack *pack, const cJSON *modifier, uint32_t index,
                              kkh_pack_slider_entry *slider, kkh_error *error)
{
    const kkh_span name = kkh_span_of(kkh_json_get_string(modifier, "name", ""));
    if (name.length == 0 || name.length > KKH_LONGEST_SLIDER_NAME)
        return kkh_fail(error, KKH_ERROR_FORMAT, "slider %u has no name, or one over %d bytes", index,
                        KKH_LONGEST_SLIDER_NAME);
    *slider = (kkh_pack_slider_entry){.negative_target = KKH_NONE, .positive_target = KKH_NONE};
    kkh_slider *shown = &slider->shown;
    *shown = (kkh_slider){.label = "", .description = "", .maximum = 1.0f, .mirror = KKH_NONE, .tab = ""};
    shown->name = kkh_arena_string(&pack->arena, name.start);
    shown->group = kkh_arena_string(&pack->arena, kkh_json_get_string(modifier, "group", ""));
    if (!shown->name || !shown->group)
        return kkh_fail_memory(error);
    if (kkh_span_starts_with(name, "genitals/"))
        shown->flags |= KKH_SLIDER_HIDDEN | KKH_SLIDER_ADULT_ONLY;
    if (kkh_span_starts_with(name, "breast/") || kkh_span_starts_with(name, "pelvis/bulge"))
        shown->flags |= KKH_SLIDER_ADULT_ONLY;

    const char *macro_name = kkh_json_get_string(modifier, "macro", "");
    if (!macro_name[0])
        return read_detail(pack, modifier, slider, error);
    read_macro(pack, macro_name, index, shown);
    return KKH_OK;
}

static void pair_sides(const kkh_pack *pack, kkh_pack_slider_entry *sliders)
{
    for (uint32_t left = 0; left < pack->info.slider_count; left++) {
        char name[KKH_LONGEST_SLIDER_NAME + 1];
        const size_t length = strlen(sliders[left].shown.name);
        memcpy(name, sliders[left].shown.name, length + 1);
        char *side = strchr(name, '/');
        if (!side || strncmp(side, "/l-", 3) != 0)
            continue;
        side[1] = 'r';
        const uint32_t right = kkh_pack_slider_named(pack, name, length);
        if (right == KKH_NONE)
            continue;
        sliders[left].shown.mirror = right;
        sliders[left].shown.flags |= KKH_SLIDER_LEFT;
        sliders[right].shown.mirror = left;
        sliders[right].shown.flags |= KKH_SLIDER_RIGHT;
    }
}

/* MakeHuman's slider files are nested by tab and box; the labels are wherever a "mod" is. */
static void read_labels(kkh_pack *pack, const cJSON *tree, kkh_pack_slider_entry *sliders)
{
    const char *name = kkh_json_get_string(tree, "mod", "");
    const uint32_t slider = name[0] ? kkh_pack_slider_named(pack, name, strlen(name)) : KKH_NONE;
    if (slider != KKH_NONE)
        sliders[slider].shown.label = kkh_arena_string(&pack->arena, kkh_json_get_string(tree, "label", ""));
    const cJSON *branch;
    cJSON_ArrayForEach (branch, tree)
        read_labels(pack, branch, sliders);
}

static void read_descriptions(kkh_pack *pack, const cJSON *descriptions, kkh_pack_slider_entry *sliders)
{
    const cJSON *text;
    cJSON_ArrayForEach (text, descriptions) {
        if (!text->string || !cJSON_IsString(text))
            continue;
        const uint32_t slider = kkh_pack_slider_named(pack, text->string, strlen(text->string));
        if (slider != KKH_NONE)
            sliders[slider].shown.description = kkh_arena_string(&pack->arena, text->valuestring);
    }
}

/* FNV-1a over the names, each followed by 0xFF, folded to 16 bits: kk-engine's key. */
static uint16_t key_of(const kkh_pack *pack)
{
    uint32_t hash = 2166136261u;
    for (uint32_t slider = 0; slider < pack->info.slider_count; slider++) {
        for (const char *letter = pack->sliders[slider].shown.name; *letter; letter++)
            hash = (hash ^ (uint8_t)*letter) * 16777619u;
        hash = (hash ^ 0xFFu) * 16777619u;
    }
    return (uint16_t)(hash >> 16 ^ hash);
}

kkh_status kkh_pack_read_sliders(kkh_pack *pack, const cJSON *meta, kkh_error *error)
{
    const cJSON *modifiers = kkh_json_get(meta, "modifiers");
    KKH_TRY(kkh_pack_count(modifiers, KKH_MAX_SLIDERS, "sliders", &pack->info.slider_count, error));
    kkh_pack_slider_entry *sliders = KKH_NEW(&pack->arena, kkh_pack_slider_entry, pack->info.slider_count);
    kkh_pack_name *names = KKH_NEW(&pack->arena, kkh_pack_name, pack->info.slider_count);
    if (!sliders || !names)
        return kkh_fail_memory(error);
    for (size_t macro = 0; macro < KKH_MACRO_COUNT; macro++)
        pack->macro_sliders[macro] = KKH_NONE;

    uint32_t index = 0;
    const cJSON *modifier;
    cJSON_ArrayForEach (modifier, modifiers) {
        KKH_TRY(read_slider(pack, modifier, index, &sliders[index], error));
        names[index] = (kkh_pack_name){sliders[index].shown.name, index};
        index++;
    }
    const char *twice = kkh_names_sort(names, index);
    if (twice)
        return kkh_fail(error, KKH_ERROR_FORMAT, "two sliders are named \"%s\"", twice);
    pack->sliders = sliders;
    pack->sliders_by_name = names;
    pack->cooked_slider_count = index;
    pack->slider_key = key_of(pack);
    pair_sides(pack, sliders);
    read_labels(pack, kkh_json_get(meta, "sliders"), sliders);
    read_descriptions(pack, kkh_json_get(meta, "descriptions"), sliders);
    return pack->arena.failed ? kkh_fail_memory(error) : KKH_OK;
}
