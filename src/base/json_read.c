#include "base/json.h"

#include "base/decimal.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

/* cJSON reads numbers through the locale. So we read them first, leave it a "0" in the place of each, and
 * put ours into its tree. The same pass applies our limits before cJSON allocates anything. */
typedef struct survey {
    kkh_arena arena;
    char *text;
    size_t length;
    double *numbers;
    size_t number_count;
} survey;

static kkh_status fail_at(const survey *found, size_t at, kkh_status code, const char *cause,
                          kkh_error *error)
{
    size_t line = 1;
    for (size_t before = 0; before < at && before < found->length; before++)
        line +=
            found->text[before] == '\n' || (found->text[before] == '\r' && found->text[before + 1] != '\n');
    return kkh_fail(error, code, "line %zu: %s", line, cause);
}

static kkh_status take_number(survey *found, size_t *at, kkh_error *error)
{
    double *numbers = kkh_arena_grow(&found->arena, found->numbers, found->number_count + 1, sizeof(double));
    if (!numbers)
        return kkh_fail_memory(error);
    found->numbers = numbers;
    const size_t taken =
        kkh_read_decimal(found->text + *at, found->length - *at, numbers + found->number_count);
    if (taken == 0 || strspn(found->text + *at + taken, ".eE+-") > 0)
        return fail_at(found, *at, KKH_ERROR_FORMAT, "a number is malformed or out of range", error);
    found->number_count++;
    memset(found->text + *at, ' ', taken);
    found->text[*at] = '0';
    *at += taken - 1;
    return KKH_OK;
}

static kkh_status skip_string(const survey *found, size_t *at, kkh_error *error)
{
    for (++*at; *at < found->length && found->text[*at] != '"'; ++*at) {
        if (found->text[*at] != '\\')
            continue;
        if (strncmp(found->text + ++*at, "u0000", 5) == 0) /* cJSON would end the string there */
            return fail_at(found, *at, KKH_ERROR_FORMAT, "a string holds a zero character", error);
    }
    return KKH_OK;
}

static kkh_status survey_text(survey *found, size_t max_values, kkh_error *error)
{
    size_t values = 1;
    int64_t depth = 0;
    for (size_t at = 0; at < found->length; at++) {
        const char character = found->text[at];
        const bool opens = character == '[' || character == '{';
        if (character == '"')
            KKH_TRY(skip_string(found, &at, error));
        else if (character == '-' || (character >= '0' && character <= '9'))
            KKH_TRY(take_number(found, &at, error));
        else if (character == ']' || character == '}')
            depth--;
        else if (opens && ++depth > KKH_JSON_MAX_DEPTH)
            return fail_at(found, at, KKH_ERROR_TOO_LARGE, "the JSON is nested over 64 deep", error);
        else if ((opens || character == ',') && ++values > max_values)
            return kkh_fail(error, KKH_ERROR_TOO_LARGE, "the JSON has over %zu values", max_values);
    }
    return KKH_OK;
}

static void restore_numbers(cJSON *item, const survey *found, size_t *next)
{
    for (; item; item = item->next) {
        if (cJSON_IsNumber(item) && *next < found->number_count)
            (void)cJSON_SetNumberHelper(item, found->numbers[(*next)++]);
        restore_numbers(item->child, found, next);
    }
}

static kkh_status parse(survey *found, size_t max_values, cJSON **root, kkh_error *error)
{
    if (!found->text)
        return kkh_fail_memory(error);
    KKH_TRY(survey_text(found, max_values, error));
    const char *end = found->text;
    cJSON *parsed = cJSON_ParseWithLengthOpts(found->text, found->length + 1, &end, true);
    if (!parsed) {
        const size_t at = (size_t)(end - found->text);
        const char *cause = at >= found->length ? "the JSON ends too soon" : "this is not valid JSON";
        return fail_at(found, at, KKH_ERROR_FORMAT, cause, error);
    }
    size_t next = 0;
    restore_numbers(parsed, found, &next);
    *root = parsed;
    return KKH_OK;
}

kkh_status kkh_json_parse(const void *data, size_t size, size_t max_values, const kkh_allocator *allocator,
                          cJSON **root, kkh_error *error)
{
    kkh_text text;
    KKH_TRY(kkh_text_open(&text, data, size, error));
    survey found = {.arena = kkh_arena_make(allocator), .length = text.unread.length};
    found.text = kkh_arena_text(&found.arena, text.unread.start, text.unread.length);
    const kkh_status status = parse(&found, max_values, root, error);
    kkh_arena_release(&found.arena);
    return status;
}

const cJSON *kkh_json_get(const cJSON *object, const char *key)
{
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

const char *kkh_json_get_string(const cJSON *object, const char *key, const char *fallback)
{
    const char *value = cJSON_GetStringValue(kkh_json_get(object, key));
    return value ? value : fallback;
}

static bool is_float(const cJSON *item)
{
    return item && cJSON_IsNumber(item) && isfinite((float)item->valuedouble);
}

float kkh_json_get_float(const cJSON *object, const char *key, float fallback)
{
    const cJSON *item = kkh_json_get(object, key);
    return is_float(item) ? (float)item->valuedouble : fallback;
}

bool kkh_json_to_index(const cJSON *item, uint32_t limit, uint32_t *value)
{
    if (!item || !cJSON_IsNumber(item) || item->valuedouble < 0.0 || item->valuedouble >= limit ||
        item->valuedouble != (uint32_t)item->valuedouble)
        return false;
    *value = (uint32_t)item->valuedouble;
    return true;
}

bool kkh_json_to_floats(const cJSON *item, float *values, size_t count)
{
    if (!item || !cJSON_IsArray(item))
        return false;
    const cJSON *element = item->child;
    for (size_t at = 0; at < count; at++, element = element->next) {
        if (!is_float(element))
            return false;
        values[at] = (float)element->valuedouble;
    }
    return element == NULL;
}
