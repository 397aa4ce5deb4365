#include "base/json.h"

#include "base/decimal.h"
#include "base/text.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* To read a number cJSON calls localeconv and strtod, which follow the host's locale and are not thread-safe.
 * So it is given a copy of the text with "null" in the place of each number, and ours go into its tree
 * afterwards. The pass that makes the copy also applies our limits, before cJSON allocates anything. */
typedef struct number {
    double value;
    kkh_span text; /* "null" where the text has a null too */
} number;

typedef struct scanner {
    kkh_span text;
    size_t copied; /* of the text */
    kkh_writer copy;
    number *numbers; /* one for each null of the copy */
    size_t number_count;
} scanner;

static kkh_status fail_at(kkh_span text, size_t at, kkh_status code, const char *cause, kkh_error *error)
{
    size_t line = 1;
    for (size_t before = 0; before < at && before < text.length; before++) {
        const bool precedes_newline = before + 1 < text.length && text.start[before + 1] == '\n';
        line += text.start[before] == '\n' || (text.start[before] == '\r' && !precedes_newline);
    }
    return kkh_fail(error, code, "line %zu: %s", line, cause);
}

static kkh_span text_from(const scanner *scan, size_t at)
{
    return (kkh_span){scan->text.start + at, scan->text.length - at};
}

/* Takes the number or the null that starts at *at, and leaves *at on its last byte. */
static kkh_status take_number(scanner *scan, size_t *at, kkh_error *error)
{
    const kkh_span rest = text_from(scan, *at);
    const bool is_null = rest.start[0] == 'n';
    double value = 0.0;
    const size_t taken = is_null ? strlen("null") : kkh_read_decimal(rest.start, rest.length, &value);
    if (taken == 0 || (taken < rest.length && !is_null && strchr(".eE+-", rest.start[taken])))
        return fail_at(scan->text, *at, KKH_ERROR_FORMAT, "a number is malformed or out of range", error);
    if (taken < rest.length && !strchr(",]} \t\r\n", rest.start[taken]))
        return fail_at(scan->text, *at, KKH_ERROR_FORMAT, "this is not valid JSON", error);
    number *numbers =
        kkh_arena_grow(&scan->copy.arena, scan->numbers, scan->number_count + 1, sizeof(number));
    if (!numbers)
        return kkh_fail_memory(error);
    scan->numbers = numbers;
    numbers[scan->number_count++] = (number){value, {rest.start, taken}};
    kkh_write_bytes(&scan->copy, scan->text.start + scan->copied, *at - scan->copied);
    kkh_write_text(&scan->copy, "null");
    scan->copied = *at + taken;
    *at += taken - 1;
    return KKH_OK;
}

static kkh_status skip_string(const scanner *scan, size_t *at, kkh_error *error)
{
    for (++*at; *at < scan->text.length && scan->text.start[*at] != '"'; ++*at) {
        if (scan->text.start[*at] != '\\')
            continue;
        if (kkh_span_starts_with(text_from(scan, ++*at), "u0000")) /* cJSON would end the string there */
            return fail_at(scan->text, *at, KKH_ERROR_FORMAT, "a string holds a zero character", error);
    }
    return KKH_OK;
}

static kkh_status scan_text(scanner *scan, size_t max_values, kkh_error *error)
{
    size_t values = 1;
    int64_t depth = 0;
    for (size_t at = 0; at < scan->text.length; at++) {
        const char character = scan->text.start[at];
        const bool opens = character == '[' || character == '{';
        if (character == '"')
            KKH_TRY(skip_string(scan, &at, error));
        else if (character == '-' || (character >= '0' && character <= '9') ||
                 (character == 'n' && kkh_span_starts_with(text_from(scan, at), "null")))
            KKH_TRY(take_number(scan, &at, error));
        else if (character == ']' || character == '}')
            depth--;
        else if (opens && ++depth > KKH_JSON_MAX_DEPTH)
            return fail_at(scan->text, at, KKH_ERROR_TOO_LARGE, "the JSON is nested over 64 deep", error);
        else if ((opens || character == ',') && ++values > max_values)
            return kkh_fail(error, KKH_ERROR_TOO_LARGE, "the JSON has over %zu values", max_values);
        if (scan->number_count > values) /* numbers with no commas between them */
            return fail_at(scan->text, at, KKH_ERROR_FORMAT, "this is not valid JSON", error);
    }
    kkh_write_bytes(&scan->copy, scan->text.start + scan->copied, scan->text.length - scan->copied);
    kkh_write_u8(&scan->copy, 0);
    return scan->copy.arena.failed ? kkh_fail_memory(error) : KKH_OK;
}

/* A number that a float may not hold keeps its text too, for kkh_json_copy. */
static bool set_number(cJSON *item, const number *read)
{
    item->type = cJSON_Number;
    (void)cJSON_SetNumberHelper(item, read->value);
    const kkh_span text = read->text;
    if (text.length <= FLT_DIG && !memchr(text.start, 'e', text.length) &&
        !memchr(text.start, 'E', text.length))
        return true;
    item->valuestring = cJSON_malloc(text.length + 1);
    if (item->valuestring)
        ((char *)memcpy(item->valuestring, text.start, text.length))[text.length] = 0;
    return item->valuestring != NULL;
}

static bool restore_numbers(cJSON *item, const scanner *scan, size_t *next)
{
    for (; item; item = item->next) {
        KKH_ASSERT(!cJSON_IsNull(item) || *next < scan->number_count);
        const number *read = cJSON_IsNull(item) ? &scan->numbers[(*next)++] : NULL;
        if ((read && read->text.start[0] != 'n' && !set_number(item, read)) ||
            !restore_numbers(item->child, scan, next))
            return false;
    }
    return true;
}

static kkh_status parse(scanner *scan, size_t max_values, cJSON **root, kkh_error *error)
{
    KKH_TRY(scan_text(scan, max_values, error));
    const kkh_span copy = {(const char *)scan->copy.data, scan->copy.size - 1};
    const char *end = copy.start;
    cJSON *parsed = cJSON_ParseWithLengthOpts(copy.start, copy.length + 1, &end, true);
    if (!parsed) {
        const size_t at = (size_t)(end - copy.start);
        const char *cause = at >= copy.length ? "the JSON ends too soon" : "this is not valid JSON";
        return fail_at(copy, at, KKH_ERROR_FORMAT, cause, error);
    }
    size_t next = 0;
    if (!restore_numbers(parsed, scan, &next)) {
        cJSON_Delete(parsed);
        return kkh_fail_memory(error);
    }
    *root = parsed;
    return KKH_OK;
}

kkh_status kkh_json_parse(const void *data, size_t size, size_t max_values, const kkh_allocator *allocator,
                          cJSON **root, kkh_error *error)
{
    kkh_text text;
    KKH_TRY(kkh_text_open(&text, data, size, error));
    scanner scan = {.text = text.unread, .copy = {.arena = kkh_arena_make(allocator)}};
    const kkh_status status = parse(&scan, max_values, root, error);
    kkh_arena_release(&scan.copy.arena);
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
