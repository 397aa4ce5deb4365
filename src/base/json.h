/* JSON in through cJSON, with our limits and our decimals; JSON out as a stream. */
#ifndef KKH_BASE_JSON_H
#define KKH_BASE_JSON_H

#include "base/bytes.h"

#include <cJSON.h>

enum {
    KKH_JSON_MAX_DEPTH = 64
};

/* Parses one JSON value; free it with cJSON_Delete. Refuses deeper nesting, more than `max_values` values
 * (which bounds cJSON's memory at about 150 bytes each) and text after the end. Every number is finite.
 * Walk arrays with cJSON_ArrayForEach: indexing them is quadratic. */
kkh_status kkh_json_parse(const void *data, size_t size, size_t max_values, const kkh_allocator *allocator,
                          cJSON **root, kkh_error *error);

/* Look-ups that accept NULL and values of the wrong type. Keys are case-sensitive. */
const cJSON *kkh_json_get(const cJSON *object, const char *key);
const char *kkh_json_get_string(const cJSON *object, const char *key, const char *fallback);
float kkh_json_get_float(const cJSON *object, const char *key, float fallback);

/* True if `item` is a whole number below `limit`. */
bool kkh_json_to_index(const cJSON *item, uint32_t limit, uint32_t *value);

/* True if `item` is an array of exactly `count` numbers that fit floats. */
bool kkh_json_to_floats(const cJSON *item, float *values, size_t count);

/* In each call that writes a value, `key` is its name inside an object, and NULL elsewhere. */
typedef struct kkh_json_writer {
    kkh_writer *out;
    bool indented; /* by two spaces, with a final newline */
    bool after_value;
    uint32_t depth;
} kkh_json_writer;

void kkh_json_begin_object(kkh_json_writer *json, const char *key);
void kkh_json_end_object(kkh_json_writer *json);
void kkh_json_begin_array(kkh_json_writer *json, const char *key);
void kkh_json_end_array(kkh_json_writer *json);
/* Bytes that are not UTF-8 become U+FFFD. A NULL `value` is written as null. */
void kkh_json_string(kkh_json_writer *json, const char *key, const char *value);
void kkh_json_float(kkh_json_writer *json, const char *key, float value); /* null unless finite */
void kkh_json_floats(kkh_json_writer *json, const char *key, const float *values, size_t count);
void kkh_json_integer(kkh_json_writer *json, const char *key, int64_t value);
void kkh_json_bool(kkh_json_writer *json, const char *key, bool value);
/* Writes a parsed value again, and loses no digit of its numbers. */
void kkh_json_copy(kkh_json_writer *json, const char *key, const cJSON *value);

#endif
