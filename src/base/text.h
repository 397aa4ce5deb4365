/* Reading line-based text as people save it: any line ending, a BOM, tabs, stray spaces, blank lines. */
#ifndef KKH_BASE_TEXT_H
#define KKH_BASE_TEXT_H

#include "base/error.h"

/* A piece of someone else's text, with no terminator. Print it with "%.*s" and KKH_SPAN_ARGS. */
typedef struct kkh_span {
    const char *start;
    size_t length;
} kkh_span;

/* A message quotes at most 80 bytes, so that its cause still fits. */
#define KKH_SPAN_ARGS(span) (int)((span).length < 80 ? (span).length : 80), (span).start

kkh_span kkh_span_of(const char *string);
kkh_span kkh_span_trim(kkh_span span);
bool kkh_span_equals(kkh_span span, const char *string);
bool kkh_span_equals_any_case(kkh_span span, const char *string); /* ASCII letters only */
bool kkh_span_starts_with(kkh_span span, const char *prefix);
bool kkh_span_ends_with_any_case(kkh_span span, const char *suffix);
bool kkh_span_holds_any_case(kkh_span text, const char *piece);

/* Takes the next word off the front of `rest`. It is empty when none is left. */
kkh_span kkh_span_take_word(kkh_span *rest);

/* True if the whole span is one finite number of that type. */
bool kkh_span_to_float(kkh_span span, float *value);
bool kkh_span_to_index(kkh_span span, uint32_t *value);

char kkh_ascii_lower(char character);

/* The byte count of the UTF-8 character at `text`, or 0 if it is malformed or a control character. */
size_t kkh_printable_character(const char *text, size_t length);

typedef struct kkh_text {
    kkh_span unread;
    kkh_span line;        /* what is left of the current line; take words from it */
    uint32_t line_number; /* from 1 */
} kkh_text;

/* Skips a BOM. Refuses zero bytes, which mean a binary file or UTF-16. */
kkh_status kkh_text_open(kkh_text *text, const void *data, size_t size, kkh_error *error);

/* Moves to the next line that is not blank, and trims it. False at the end. */
bool kkh_text_next_line(kkh_text *text);

/* Take the line's next word as a number, or fail with its line and the word. */
kkh_status kkh_text_float(kkh_text *text, float *value, kkh_error *error);
kkh_status kkh_text_index(kkh_text *text, uint32_t *value, kkh_error *error);

/* Like kkh_fail, with "line N: " in front. The caller that knows the file adds it with kkh_error_locate. */
#define kkh_text_fail(text, error, code, ...)                                                                \
    (kkh_set_error(error, code, __VA_ARGS__),                                                                \
     kkh_error_locate(error, "line %u", (unsigned)(text)->line_number), (kkh_status)(code))

/* How unlike two names are, whatever their case, for "did you mean". A `typed` name that is a piece of
 * `known` is close to it. Only the first 96 bytes of each count. */
uint32_t kkh_name_distance(kkh_span typed, const char *known);

#endif
