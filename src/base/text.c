#include "base/text.h"

#include "base/decimal.h"
#include "base/signature.h"

#include <math.h>
#include <string.h>

static bool is_space(char character)
{
    return character == ' ' || (character >= '\t' && character <= '\r');
}

static void skip(kkh_span *span, size_t count)
{
    span->start += count;
    span->length -= count;
}

char kkh_ascii_lower(char character)
{
    return (char)(character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character);
}

kkh_span kkh_span_of(const char *string)
{
    return (kkh_span){string, strlen(string)};
}

kkh_span kkh_span_trim(kkh_span span)
{
    while (span.length > 0 && is_space(span.start[0]))
        skip(&span, 1);
    while (span.length > 0 && is_space(span.start[span.length - 1]))
        span.length--;
    return span;
}

bool kkh_span_starts_with(kkh_span span, const char *prefix)
{
    const size_t length = strlen(prefix);
    return length <= span.length && (length == 0 || memcmp(span.start, prefix, length) == 0);
}

bool kkh_span_equals(kkh_span span, const char *string)
{
    return strlen(string) == span.length && kkh_span_starts_with(span, string);
}

bool kkh_span_ends_with_any_case(kkh_span span, const char *suffix)
{
    const size_t length = strlen(suffix);
    if (length > span.length)
        return false;
    for (size_t at = 0; at < length; at++)
        if (kkh_ascii_lower(span.start[span.length - length + at]) != kkh_ascii_lower(suffix[at]))
            return false;
    return true;
}

bool kkh_span_holds_any_case(kkh_span text, const char *piece)
{
    for (; text.length > 0; text.length--)
        if (kkh_span_ends_with_any_case(text, piece))
            return true;
    return false;
}

bool kkh_span_equals_any_case(kkh_span span, const char *string)
{
    /* Most searches end on the first letter. Cases differ only in this bit. */
    if (span.length > 0 && ((span.start[0] ^ string[0]) & ~0x20) != 0)
        return false;
    return strlen(string) == span.length && kkh_span_ends_with_any_case(span, string);
}

kkh_span kkh_span_take_word(kkh_span *rest)
{
    while (rest->length > 0 && is_space(rest->start[0]))
        skip(rest, 1);
    kkh_span word = {rest->start, 0};
    while (word.length < rest->length && !is_space(word.start[word.length]))
        word.length++;
    skip(rest, word.length);
    return word;
}

bool kkh_span_to_float(kkh_span span, float *value)
{
    double read = 0.0;
    if (span.length == 0 || kkh_read_decimal(span.start, span.length, &read) != span.length ||
        !isfinite((float)read))
        return false;
    *value = (float)read;
    return true;
}

bool kkh_span_to_index(kkh_span span, uint32_t *value)
{
    uint64_t read = 0;
    for (size_t at = 0; at < span.length; at++) {
        if (span.start[at] < '0' || span.start[at] > '9')
            return false;
        read = read * 10 + (uint64_t)(span.start[at] - '0');
        if (read > UINT32_MAX)
            return false;
    }
    if (span.length > 0)
        *value = (uint32_t)read;
    return span.length > 0;
}

kkh_status kkh_text_open(kkh_text *text, const void *data, size_t size, kkh_error *error)
{
    *text = (kkh_text){.unread = {size > 0 ? data : "", size}, .line = {"", 0}};
    if (size > 0 && memchr(data, 0, size))
        return kkh_fail(error, KKH_ERROR_FORMAT, "not UTF-8 text; if it is UTF-16, save it as UTF-8");
    if (kkh_span_starts_with(text->unread, "\xEF\xBB\xBF"))
        skip(&text->unread, 3);
    return kkh_refuse_lfs_pointer(data, size, error);
}

bool kkh_text_next_line(kkh_text *text)
{
    kkh_span *unread = &text->unread;
    while (unread->length > 0) {
        size_t length = 0;
        while (length < unread->length && unread->start[length] != '\n' && unread->start[length] != '\r')
            length++;
        text->line = kkh_span_trim((kkh_span){unread->start, length});
        text->line_number++;
        skip(unread, length);
        if (unread->length > 0)
            skip(unread, unread->length > 1 && unread->start[0] == '\r' && unread->start[1] == '\n' ? 2 : 1);
        if (text->line.length > 0)
            return true;
    }
    return false;
}

static kkh_status fail_number(const kkh_text *text, kkh_span word, const char *kind, kkh_error *error)
{
    if (word.length == 0)
        return kkh_text_fail(text, error, KKH_ERROR_FORMAT, "a %s is missing", kind);
    const char *hint = memchr(word.start, ',', word.length) ? "; decimals take a point, not a comma" : "";
    return kkh_text_fail(text, error, KKH_ERROR_FORMAT, "\"%.*s\" is not a %s%s", KKH_SPAN_ARGS(word), kind,
                         hint);
}

kkh_status kkh_text_float(kkh_text *text, float *value, kkh_error *error)
{
    const kkh_span word = kkh_span_take_word(&text->line);
    return kkh_span_to_float(word, value) ? KKH_OK : fail_number(text, word, "number", error);
}

kkh_status kkh_text_index(kkh_text *text, uint32_t *value, kkh_error *error)
{
    const kkh_span word = kkh_span_take_word(&text->line);
    return kkh_span_to_index(word, value) ? KKH_OK : fail_number(text, word, "whole number", error);
}

static uint32_t smaller(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

uint32_t kkh_name_distance(kkh_span typed, const char *known)
{
    enum {
        LONGEST = 96,
        EDIT = 16,  /* a wrong, missing or extra letter */
        UNTYPED = 1 /* a letter of `known` before or after the piece that was typed */
    };
    const uint32_t known_length = (uint32_t)(strlen(known) < LONGEST ? strlen(known) : LONGEST);
    uint32_t row[LONGEST + 1];
    for (uint32_t at = 0; at <= known_length; at++)
        row[at] = at * UNTYPED;
    for (size_t letter = 0; letter < typed.length && letter < LONGEST; letter++) {
        uint32_t diagonal = row[0];
        row[0] += EDIT;
        for (uint32_t at = 1; at <= known_length; at++) {
            const bool same = kkh_ascii_lower(typed.start[letter]) == kkh_ascii_lower(known[at - 1]);
            const uint32_t best = smaller(diagonal + (same ? 0 : EDIT), smaller(row[at], row[at - 1]) + EDIT);
            diagonal = row[at];
            row[at] = best;
        }
    }
    uint32_t distance = UINT32_MAX;
    for (uint32_t at = 0; at <= known_length; at++)
        distance = smaller(distance, row[at] + (known_length - at) * UNTYPED);
    return distance;
}
