/* META's modifiers, descriptions and sliders, from either layout. */
#include "cook/context.h"

#include <stdio.h>
#include <string.h>

typedef struct name {
    char text[COOK_NAME_SIZE];
} name;

static name format_name(const char *format, ...) KKH_PRINTF(1, 2);

static name format_name(const char *format, ...)
{
    name made;
    va_list arguments;
    va_start(arguments, format);
    kkh_format_line(made.text, sizeof made.text, format, arguments);
    va_end(arguments);
    return made;
}

static void write_macro(kkh_json_writer *meta, const char *group, const char *macro)
{
    const name full = format_name("%s/%s", group, macro);
    kkh_json_begin_object(meta, NULL);
    kkh_json_string(meta, "name", full.text);
    kkh_json_string(meta, "group", group);
    kkh_json_string(meta, "macro", macro);
    kkh_json_end_object(meta);
}

/* `low` and `high` are NULL for a one-sided slider. */
static void write_detail(kkh_json_writer *meta, const char *group, const char *stem, const char *low,
                         const char *high)
{
    const name first = low ? format_name("%s/%s-%s", group, stem, low) : format_name("%s/%s", group, stem);
    const name full = high ? format_name("%s|%s", first.text, high) : first;
    kkh_json_begin_object(meta, NULL);
    kkh_json_string(meta, "name", full.text);
    kkh_json_string(meta, "group", group);
    kkh_json_begin_array(meta, "targets");
    kkh_json_string(meta, NULL, first.text);
    if (high) {
        const name second = format_name("%s/%s-%s", group, stem, high);
        kkh_json_string(meta, NULL, second.text);
    }
    kkh_json_end_array(meta);
    kkh_json_integer(meta, "min", low ? -1 : 0);
    kkh_json_integer(meta, "max", 1);
    kkh_json_integer(meta, "default", 0);
    kkh_json_end_object(meta);
}

static kkh_status use_modifiers(cook_context *context, const cJSON *groups, kkh_error *error)
{
    const cJSON *entry;
    cJSON_ArrayForEach (entry, groups) {
        const char *group = kkh_json_get_string(entry, "group", NULL);
        const cJSON *modifiers = kkh_json_get(entry, "modifiers");
        if (!group || !cJSON_IsArray(modifiers))
            return kkh_fail(error, KKH_ERROR_FORMAT,
                            "each entry needs a \"group\" and a list of \"modifiers\"");
        const cJSON *modifier;
        cJSON_ArrayForEach (modifier, modifiers) {
            const char *macro = kkh_json_get_string(modifier, "macrovar", NULL);
            const char *stem = kkh_json_get_string(modifier, "target", NULL);
            const char *low = kkh_json_get_string(modifier, "min", NULL);
            const char *high = kkh_json_get_string(modifier, "max", NULL);
            if (macro)
                write_macro(&context->meta, group, macro);
            else if (stem && !low == !high)
                write_detail(&context->meta, group, stem, low, high);
            else
                return kkh_fail(
                    error, KKH_ERROR_FORMAT,
                    "a modifier of \"%s\" needs a \"macrovar\", or a \"target\" with both or neither of "
                    "\"min\" and \"max\"",
                    group);
        }
    }
    return KKH_OK;
}

static kkh_status copy_members(cook_context *context, const cJSON *object, kkh_error *error)
{
    if (!cJSON_IsObject(object))
        return kkh_fail(error, KKH_ERROR_FORMAT, "not a JSON object");
    const cJSON *member;
    cJSON_ArrayForEach (member, object)
        kkh_json_copy(&context->meta, member->string, member);
    return KKH_OK;
}

/* The order of the sets is the order of sliders in share codes. Only the first set's modifiers must exist. */
static kkh_status use_each_set(cook_context *context, const char *suffix, bool keyed, cook_json_reader *use,
                               kkh_error *error)
{
    static const char *const sets[] = {"modeling", "measurement", "bodyshapes"};
    for (size_t set = 0; set < KKH_COUNT_OF(sets); set++) {
        const name file = format_name("modifiers/%s_%s.json", sets[set], suffix);
        if (!cook_has(context, file.text) && (set > 0 || use != use_modifiers))
            continue;
        if (keyed)
            kkh_json_begin_object(&context->meta, sets[set]);
        KKH_TRY(cook_with_json(context, file.text, use, error));
        if (keyed)
            kkh_json_end_object(&context->meta);
    }
    return KKH_OK;
}

/* MPFB2 names a slider's two targets, which differ in their last word. */
static kkh_status write_mpfb_pair(cook_context *context, const char *folder, const char *negative,
                                  const char *positive, kkh_error *error)
{
    const char *dash = strrchr(negative, '-');
    const size_t shared = dash ? (size_t)(dash - negative) + 1 : 0;
    if (!dash || strncmp(negative, positive, shared) != 0)
        return kkh_fail(error, KKH_ERROR_FORMAT, "\"%s\" and \"%s\" are not one slider's ends", negative,
                        positive);
    const name stem = format_name("%.*s", (int)shared - 1, negative);
    write_detail(&context->meta, cook_makehuman_folder(folder, negative), stem.text, negative + shared,
                 positive + shared);
    return KKH_OK;
}

static kkh_status write_mpfb_category(cook_context *context, const char *folder, const cJSON *category,
                                      kkh_error *error)
{
    static const char *const keys[][2] = {{"negative-right", "positive-right"},
                                          {"negative-left", "positive-left"},
                                          {"negative-unsided", "positive-unsided"}};
    const cJSON *opposites = kkh_json_get(category, "opposites");
    for (size_t side = 0; side < KKH_COUNT_OF(keys); side++) {
        const char *negative = kkh_json_get_string(opposites, keys[side][0], "");
        if (negative[0])
            KKH_TRY(write_mpfb_pair(context, folder, negative,
                                    kkh_json_get_string(opposites, keys[side][1], ""), error));
    }
    if (opposites)
        return KKH_OK;
    if (strcmp(kkh_json_get_string(category, "name", ""), "eye-eyefold-concave-convex") == 0) {
        /* The one pair that target.json does not mark as such. */
        write_detail(&context->meta, folder, "r-eye-eyefold", "concave", "convex");
        write_detail(&context->meta, folder, "l-eye-eyefold", "concave", "convex");
        return KKH_OK;
    }
    const cJSON *targets = kkh_json_get(category, "targets");
    const cJSON *target;
    cJSON_ArrayForEach (target, targets)
        if (cJSON_IsString(target))
            write_detail(&context->meta, cook_makehuman_folder(folder, target->valuestring),
                         target->valuestring, NULL, NULL);
    return KKH_OK;
}

static kkh_status use_mpfb_sliders(cook_context *context, const cJSON *folders, kkh_error *error)
{
    static const char *const unlisted_macros[][2] = {{"breast", "BreastSize"},
                                                     {"breast", "BreastFirmness"},
                                                     {"macrodetails", "Gender"},
                                                     {"macrodetails", "Age"},
                                                     {"macrodetails", "African"},
                                                     {"macrodetails", "Asian"},
                                                     {"macrodetails", "Caucasian"},
                                                     {"macrodetails-universal", "Muscle"},
                                                     {"macrodetails-universal", "Weight"},
                                                     {"macrodetails-height", "Height"},
                                                     {"macrodetails-proportions", "BodyProportions"}};
    if (!cJSON_IsObject(folders))
        return kkh_fail(error, KKH_ERROR_FORMAT, "not a JSON object");
    const cJSON *folder;
    cJSON_ArrayForEach (folder, folders) {
        const cJSON *categories = kkh_json_get(folder, "categories");
        const cJSON *category;
        cJSON_ArrayForEach (category, categories)
            KKH_TRY(write_mpfb_category(context, folder->string, category, error));
    }
    for (size_t macro = 0; macro < KKH_COUNT_OF(unlisted_macros); macro++)
        write_macro(&context->meta, unlisted_macros[macro][0], unlisted_macros[macro][1]);
    return KKH_OK;
}

kkh_status cook_sliders(cook_context *context, kkh_error *error)
{
    kkh_json_begin_array(&context->meta, "modifiers");
    KKH_TRY(context->is_mpfb ? cook_with_json(context, "targets/target.json", use_mpfb_sliders, error)
                             : use_each_set(context, "modifiers", false, use_modifiers, error));
    kkh_json_end_array(&context->meta);
    kkh_json_begin_object(&context->meta, "descriptions");
    KKH_TRY(use_each_set(context, "modifiers_desc", false, copy_members, error));
    kkh_json_end_object(&context->meta);
    kkh_json_begin_object(&context->meta, "sliders");
    KKH_TRY(use_each_set(context, "sliders", true, copy_members, error));
    kkh_json_end_object(&context->meta);
    return KKH_OK;
}
