/* The share code as text: "kh1." and the payload in URL-safe base64, with no padding. */
#include "look/code.h"

#include <string.h>

#define PREFIX "kh1."

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

_Static_assert(sizeof PREFIX + (4 * KKH_LOOK_BYTES_SIZE + 2) / 3 <= KKH_LOOK_CODE_SIZE,
               "the public size must hold any look");

kkh_status kkh_look_to_code(const kkh_look *look, char *code, size_t capacity, kkh_error *error)
{
    if (!code)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the code is NULL");
    uint8_t payload[KKH_LOOK_BYTES_SIZE + 1] = {0};
    size_t size = 0;
    KKH_TRY(kkh_look_to_bytes(look, payload, KKH_LOOK_BYTES_SIZE, &size, error));
    const size_t needed = sizeof PREFIX + (4 * size + 2) / 3;
    if (needed > capacity)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "the code needs %zu bytes, and there is room for %zu",
                        needed, capacity);
    memcpy(code, PREFIX, sizeof PREFIX);
    char *at = code + strlen(PREFIX);
    for (size_t bit = 0; bit < 8 * size; bit += 6) {
        const unsigned pair = (unsigned)payload[bit / 8] << 8 | payload[bit / 8 + 1];
        *at++ = alphabet[pair >> (10 - bit % 8) & 63];
    }
    *at = '\0';
    return KKH_OK;
}

/* The size of the space, line break or quote at the start of `text`, or 0. */
static size_t wrapping_size(kkh_span text)
{
    /* What chat programs and word processors add: no-break and zero-width spaces, a soft hyphen, a BOM, and
     * curly and angled quotes. */
    static const char *const typeset[] = {"\xC2\xA0",     "\xE2\x80\x8B", "\xC2\xAD",     "\xEF\xBB\xBF",
                                          "\xE2\x80\x98", "\xE2\x80\x99", "\xE2\x80\x9C", "\xE2\x80\x9D",
                                          "\xE2\x80\x9E", "\xC2\xAB",     "\xC2\xBB",     "\xE2\x80\xAF"};
    if (text.start[0] && strchr(" \t\r\n\v\f\"'`", text.start[0]))
        return 1;
    for (size_t at = 0; (uint8_t)text.start[0] >= 0x80 && at < KKH_COUNT_OF(typeset); at++)
        if (kkh_span_starts_with(text, typeset[at]))
            return strlen(typeset[at]);
    return 0;
}

/* Takes the next character that counts. False at the end. */
static bool take_character(kkh_span *rest, char *character)
{
    while (rest->length > 0) {
        const size_t skipped = wrapping_size(*rest);
        const size_t size = skipped > 0 ? skipped : 1;
        *character = rest->start[0];
        *rest = (kkh_span){rest->start + size, rest->length - size};
        if (skipped == 0)
            return true;
    }
    return false;
}

/* In any case, since a phone gives the first letter a capital. */
static bool take_prefix(kkh_span *rest)
{
    char character;
    for (const char *wanted = PREFIX; *wanted; wanted++)
        if (!take_character(rest, &character) || kkh_ascii_lower(character) != *wanted)
            return false;
    return true;
}

bool kkh_code_is_text(kkh_span text)
{
    return take_prefix(&text);
}

kkh_status kkh_code_read_text(kkh_look *look, kkh_span text, kkh_error *error)
{
    if (text.length > KKH_MAX_PASTED_BYTES)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "the code is longer than any look's");
    kkh_span rest = text;
    if (!take_prefix(&rest))
        return kkh_fail(error, KKH_ERROR_FORMAT,
                        "this is not a share code, which starts with \"" PREFIX "\"");
    uint8_t payload[KKH_LOOK_BYTES_SIZE + 1]; /* one too many, for the payload's reader to refuse */
    size_t size = 0;
    unsigned bits = 0;
    unsigned bit_count = 0;
    for (char character; size < sizeof payload && take_character(&rest, &character);) {
        const char *digit = memchr(alphabet, character, sizeof alphabet - 1);
        if (!digit)
            return kkh_fail(error, KKH_ERROR_FORMAT, "byte %zu of the code, \"%c\", cannot be part of one",
                            text.length - rest.length, character ? character : '?');
        bits = (bits & 0xFF) << 6 | (unsigned)(digit - alphabet);
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            payload[size++] = (uint8_t)(bits >> bit_count);
        }
    }
    return kkh_look_from_bytes(look, payload, size, error);
}

kkh_status kkh_look_from_code(kkh_look *look, const char *code, kkh_error *error)
{
    if (!look || !code)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the look or the code is NULL");
    size_t length = 0;
    while (length <= KKH_MAX_PASTED_BYTES && code[length])
        length++;
    return kkh_code_read_text(look, (kkh_span){code, length}, error);
}
