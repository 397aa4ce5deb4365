#include "base/json.h"

#include "base/decimal.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

static void write_quoted(kkh_writer *out, const char *text)
{
    kkh_write_u8(out, '"');
    for (size_t left = strlen(text); left > 0;) {
        const size_t length = kkh_printable_character(text, left);
        if (*text == '"' || *text == '\\')
            kkh_write_u8(out, '\\');
        if (length > 0)
            kkh_write_bytes(out, text, length);
        else
            kkh_write_format(out, "\\u%04x", (uint8_t)*text < 0x80 ? (unsigned)*text : 0xFFFDu);
        text += length ? length : 1;
        left -= length ? length : 1;
    }
    kkh_write_u8(out, '"');
}

static void break_line(const kkh_json_writer *json)
{
    if (json->indented)
        kkh_write_format(json->out, "\n%*s", (int)json->depth * 2, "");
}

static void begin_value(kkh_json_writer *json, const char *key)
{
    if (json->after_value)
        kkh_write_u8(json->out, ',');
    if (json->depth > 0)
        break_line(json);
    if (key) {
        write_quoted(json->out, key);
        kkh_write_text(json->out, json->indented ? ": " : ":");
    }
    json->after_value = true;
}

static void open_bracket(kkh_json_writer *json, const char *key, uint8_t bracket)
{
    begin_value(json, key);
    kkh_write_u8(json->out, bracket);
    json->depth++;
    json->after_value = false;
}

static void close_bracket(kkh_json_writer *json, uint8_t bracket)
{
    KKH_ASSERT(json->depth > 0);
    json->depth--;
    if (json->after_value)
        break_line(json);
    kkh_write_u8(json->out, bracket);
    json->after_value = true;
    if (json->depth == 0)
        break_line(json);
}

static void write_float(kkh_writer *out, float value)
{
    const kkh_decimal_text decimal = kkh_decimal(value);
    kkh_write_text(out, isfinite(value) ? decimal.text : "null");
}

void kkh_json_begin_object(kkh_json_writer *json, const char *key)
{
    open_bracket(json, key, '{');
}

void kkh_json_end_object(kkh_json_writer *json)
{
    close_bracket(json, '}');
}

void kkh_json_begin_array(kkh_json_writer *json, const char *key)
{
    open_bracket(json, key, '[');
}

void kkh_json_end_array(kkh_json_writer *json)
{
    close_bracket(json, ']');
}

void kkh_json_string(kkh_json_writer *json, const char *key, const char *value)
{
    begin_value(json, key);
    if (value)
        write_quoted(json->out, value);
    else
        kkh_write_text(json->out, "null");
}

void kkh_json_float(kkh_json_writer *json, const char *key, float value)
{
    begin_value(json, key);
    write_float(json->out, value);
}

void kkh_json_floats(kkh_json_writer *json, const char *key, const float *values, size_t count)
{
    begin_value(json, key);
    kkh_write_u8(json->out, '[');
    for (size_t at = 0; at < count; at++) {
        if (at > 0)
            kkh_write_text(json->out, json->indented ? ", " : ",");
        write_float(json->out, values[at]);
    }
    kkh_write_u8(json->out, ']');
}

void kkh_json_integer(kkh_json_writer *json, const char *key, int64_t value)
{
    begin_value(json, key);
    kkh_write_format(json->out, "%lld", (long long)value);
}

void kkh_json_bool(kkh_json_writer *json, const char *key, bool value)
{
    begin_value(json, key);
    kkh_write_text(json->out, value ? "true" : "false");
}

void kkh_json_copy(kkh_json_writer *json, const char *key, const cJSON *value)
{
    if (value && (cJSON_IsObject(value) || cJSON_IsArray(value))) {
        const bool object = cJSON_IsObject(value);
        open_bracket(json, key, object ? '{' : '[');
        for (const cJSON *member = value->child; member; member = member->next)
            kkh_json_copy(json, object ? member->string : NULL, member);
        close_bracket(json, object ? '}' : ']');
    } else if (value && cJSON_IsNumber(value) && value->valuestring) {
        begin_value(json, key);
        kkh_write_text(json->out, value->valuestring);
    } else if (value && cJSON_IsNumber(value)) {
        kkh_json_float(json, key, (float)value->valuedouble);
    } else if (cJSON_IsBool(value)) {
        kkh_json_bool(json, key, cJSON_IsTrue(value));
    } else {
        kkh_json_string(json, key, cJSON_GetStringValue(value));
    }
}
