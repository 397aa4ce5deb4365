#include "custom/settings.h"

#include "base/json.h"
#include "custom/morphs.h"

#include <string.h>

enum {
    MAX_VALUES = 4096,
    LONGEST_TEXT = 1023
};

static kkh_status read_text(kkh_arena *arena, const cJSON *member, const char **text, kkh_error *error)
{
    if (!cJSON_IsString(member))
        return kkh_fail(error, KKH_ERROR_FORMAT, "\"%s\" must be text", member->string);
    if (*text)
        return kkh_fail(error, KKH_ERROR_FORMAT, "\"%s\" is given twice", member->string);
    const kkh_span span = kkh_span_trim(kkh_span_of(member->valuestring));
    for (size_t at = 0, step; at < span.length; at += step) {
        step = kkh_printable_character(span.start + at, span.length - at);
        if (step == 0 || span.length > LONGEST_TEXT)
            return kkh_fail(error, KKH_ERROR_FORMAT, "\"%s\" must be one line of UTF-8, of up to %d bytes",
                            member->string, LONGEST_TEXT);
    }
    if (span.length > 0)
        *text = kkh_arena_text(arena, span.start, span.length);
    return arena->failed ? kkh_fail_memory(error) : KKH_OK;
}

/* With or without "custom/". */
static kkh_status read_name(kkh_arena *arena, const cJSON *member, const char **name, kkh_error *error)
{
    KKH_TRY(read_text(arena, member, name, error));
    if (!*name)
        return KKH_OK;
    const char *relative = kkh_custom_relative(*name);
    return kkh_custom_name(arena, kkh_span_of(relative ? relative : *name), name, error);
}

static bool has_key(const cJSON *member, const char *key)
{
    return kkh_span_equals_any_case(kkh_span_trim(kkh_span_of(member->string)), key);
}

static kkh_status read_member(kkh_arena *arena, const cJSON *member, kkh_slider_settings *settings,
                              kkh_error *error)
{
    if (has_key(member, "format") || has_key(member, "version") || cJSON_IsNull(member))
        return KKH_OK;
    if (has_key(member, "label"))
        return read_text(arena, member, &settings->label, error);
    if (has_key(member, "description"))
        return read_text(arena, member, &settings->description, error);
    if (has_key(member, "tab"))
        return read_text(arena, member, &settings->tab, error);
    if (has_key(member, "negative"))
        return read_name(arena, member, &settings->negative, error);
    if (has_key(member, "mirror"))
        return read_name(arena, member, &settings->mirror, error);
    if (!has_key(member, "adult_only")) {
        settings->unknown_key = kkh_arena_string(arena, member->string);
        return settings->unknown_key ? KKH_OK : kkh_fail_memory(error);
    }
    settings->adult_only = settings->adult_only || cJSON_IsTrue(member);
    return cJSON_IsBool(member) ? KKH_OK
                                : kkh_fail(error, KKH_ERROR_FORMAT, "\"adult_only\" must be true or false");
}

static kkh_status read_root(kkh_arena *arena, const cJSON *root, kkh_slider_settings *settings,
                            kkh_error *error)
{
    if (!cJSON_IsObject(root))
        return kkh_fail(error, KKH_ERROR_FORMAT, "it is not a JSON object");
    const cJSON *member;
    cJSON_ArrayForEach (member, root)
        if (has_key(member, "format") && cJSON_IsString(member) &&
            !kkh_span_equals_any_case(kkh_span_trim(kkh_span_of(member->valuestring)), "kkh-slider"))
            return KKH_OK;
    settings->is_ours = true;
    cJSON_ArrayForEach (member, root)
        if (has_key(member, "version") && !(cJSON_IsNumber(member) && member->valuedouble == 1.0))
            return kkh_fail(error, KKH_ERROR_UNSUPPORTED,
                            "its \"version\" is not the number 1, the only one known here");
    cJSON_ArrayForEach (member, root)
        KKH_TRY(read_member(arena, member, settings, error));
    return KKH_OK;
}

kkh_status kkh_slider_settings_read(kkh_arena *arena, kkh_bytes file, kkh_slider_settings *settings,
                                    kkh_error *error)
{
    *settings = (kkh_slider_settings){0};
    if (file.size > KKH_SLIDER_SETTINGS_MAX_BYTES)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "it is over %d bytes", KKH_SLIDER_SETTINGS_MAX_BYTES);
    cJSON *root = NULL;
    KKH_TRY(kkh_json_parse(file.data, file.size, MAX_VALUES, &arena->allocator, &root, error));
    const kkh_status status = read_root(arena, root, settings, error);
    cJSON_Delete(root);
    return status;
}
