/* Share codes as bytes, and as text: "kh1." or "kh2.", and the payload in URL-safe base64 with no padding. */
#include "look/code/code.h"

#include "look/source.h"

#include <stdio.h>
#include <string.h>

enum {
    PREFIX_SIZE = sizeof "kh2."
};

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

_Static_assert(PREFIX_SIZE + (4 * KKH_LOOK_BYTES_SIZE + 2) / 3 <= KKH_LOOK_CODE_SIZE,
               "the text's size must hold any payload");

kkh_status kkh_look_to_bytes(const kkh_look *look, void *bytes, size_t capacity, size_t *size,
                             kkh_error *error)
{
    if (!look || !bytes || !size)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the look, the bytes or the size is NULL");
    uint8_t payload[KKH_LOOK_BYTES_SIZE];
    size_t written = 0;
    KKH_TRY(kkh_kh2_write(look, payload, &written, error));
    if (written > capacity)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "the look needs %zu bytes, and there is room for %zu",
                        written, capacity);
    memcpy(bytes, payload, written);
    *size = written;
    return KKH_OK;
}

static kkh_status fail_too_long(kkh_error *error)
{
    return kkh_fail(error, KKH_ERROR_TOO_LARGE, "the code is longer than any look's");
}

kkh_status kkh_look_from_bytes(kkh_look *look, const void *bytes, size_t size, kkh_error *error)
{
    if (!look || (!bytes && size > 0))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the look or the bytes are NULL");
    if (size > KKH_LOOK_BYTES_SIZE)
        return fail_too_long(error);
    const kkh_bytes payload = {size > 0 ? bytes : "", size};
    if (kkh_code_version(payload.data[0]) > KKH_KH2_VERSION)
        return kkh_fail(error, KKH_ERROR_UNSUPPORTED, "the code has version %d, and needs a later release",
                        payload.data[0]);
    KKH_TRY((payload.data[0] == KKH_KH1_VERSION ? kkh_kh1_read : kkh_kh2_read)(look, payload, error));
    kkh_look_drop_source(look);
    return KKH_OK;
}

static kkh_status write_text(kkh_bytes payload, char *code, size_t capacity, kkh_error *error)
{
    const size_t needed = PREFIX_SIZE + (4 * payload.size + 2) / 3;
    if (needed > capacity)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "the code needs %zu bytes, and there is room for %zu",
                        needed, capacity);
    char *at = code + snprintf(code, capacity, "kh%d.", kkh_code_version(payload.data[0]));
    for (size_t bit = 0; bit < 8 * payload.size; bit += 6) {
        const size_t next = bit / 8 + 1;
        const unsigned pair =
            (unsigned)payload.data[bit / 8] << 8 | (next < payload.size ? payload.data[next] : 0u);
        *at++ = alphabet[pair >> (10 - bit % 8) & 63];
    }
    *at = '\0';
    return KKH_OK;
}

kkh_status kkh_look_to_code(const kkh_look *look, char *code, size_t capacity, kkh_error *error)
{
    if (!look || !code)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the look or the code is NULL");
    uint8_t payload[KKH_LOOK_BYTES_SIZE];
    size_t size = 0;
    KKH_TRY(kkh_kh2_write(look, payload, &size, error));
    return write_text((kkh_bytes){payload, size}, code, capacity, error);
}

kkh_status kkh_look_to_kh1(const kkh_look *look, char *code, size_t capacity, const kkh_reporter *reporter,
                           kkh_error *error)
{
    if (!look || !code)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the look or the code is NULL");
    uint8_t payload[KKH_KH1_MAX_BYTES];
    const size_t size = kkh_kh1_write(look, payload, reporter);
    return write_text((kkh_bytes){payload, size}, code, capacity, error);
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

/* Takes a prefix such as "kh2." and returns its version, or returns 0. It may be in any case, since a phone
 * gives the first letter a capital. */
static int take_prefix(kkh_span *rest)
{
    char prefix[PREFIX_SIZE - 1];
    for (size_t at = 0; at < sizeof prefix; at++)
        if (!take_character(rest, &prefix[at]))
            return 0;
    const bool fits = kkh_ascii_lower(prefix[0]) == 'k' && kkh_ascii_lower(prefix[1]) == 'h' &&
                      prefix[2] >= '1' && prefix[2] <= '9' && prefix[3] == '.';
    return fits ? prefix[2] - '0' : 0;
}

/* Moves `rest` past the next prefix and returns its version, or returns 0. */
static int find_prefix(kkh_span *rest)
{
    for (; rest->length > 0; *rest = (kkh_span){rest->start + 1, rest->length - 1}) {
        kkh_span after = *rest;
        const int version = kkh_ascii_lower(rest->start[0]) == 'k' ? take_prefix(&after) : 0;
        if (version != 0) {
            *rest = after;
            return version;
        }
    }
    return 0;
}

bool kkh_code_starts_text(kkh_span text)
{
    return take_prefix(&text) != 0;
}

bool kkh_code_is_in_text(kkh_span text)
{
    return find_prefix(&text) != 0;
}

static const char *find_digit(char character)
{
    return memchr(alphabet, character, sizeof alphabet - 1);
}

typedef struct decoder {
    kkh_span rest;
    uint8_t payload[KKH_LOOK_BYTES_SIZE];
    size_t size;
    unsigned bits; /* the last `bit_count` are not yet in the payload */
    unsigned bit_count;
} decoder;

/* Decodes until the payload has `size` bytes, or the text ends. */
static kkh_status decode(decoder *in, size_t size, kkh_error *error)
{
    KKH_ASSERT(size <= sizeof in->payload);
    for (char character; in->size < size && take_character(&in->rest, &character);) {
        const char *digit = find_digit(character);
        if (!digit)
            return kkh_fail(error, KKH_ERROR_FORMAT, "letter %zu of the code, \"%c\", cannot be part of one",
                            PREFIX_SIZE + (8 * in->size + in->bit_count) / 6, character ? character : '?');
        in->bits = (in->bits & 0xFF) << 6 | (unsigned)(digit - alphabet);
        in->bit_count += 6;
        if (in->bit_count >= 8) {
            in->bit_count -= 8;
            in->payload[in->size++] = (uint8_t)(in->bits >> in->bit_count);
        }
    }
    return KKH_OK;
}

/* The code tells its own length, so any text may follow it but one more letter. */
static kkh_status read_kh2(kkh_look *look, kkh_span text, kkh_error *error)
{
    decoder in = {.rest = text};
    size_t size = kkh_kh2_size((kkh_bytes){in.payload, 0});
    while (in.size < size && in.size < sizeof in.payload && in.rest.length > 0) {
        KKH_TRY(decode(&in, size < sizeof in.payload ? size : sizeof in.payload, error));
        size = kkh_kh2_size((kkh_bytes){in.payload, in.size});
    }
    if (in.size == size && in.rest.length > 0 && find_digit(in.rest.start[0]))
        return kkh_fail(error, KKH_ERROR_FORMAT, "the code is mistyped: it goes on past its end");
    if (in.size == size && (in.bits & ((1u << in.bit_count) - 1)) != 0)
        return kkh_fail(error, KKH_ERROR_FORMAT, "the code is mistyped or damaged: its last letter is wrong");
    return kkh_kh2_read(look, (kkh_bytes){in.payload, in.size}, error);
}

static kkh_status read_all_as_kh1(kkh_look *look, kkh_span text, kkh_error *error)
{
    decoder in = {.rest = text};
    KKH_TRY(decode(&in, KKH_KH1_MAX_BYTES + 1, error)); /* one too many, for the reader to refuse */
    return kkh_kh1_read(look, (kkh_bytes){in.payload, in.size}, error);
}

/* The code does not state its length. It is the rest of the text, which may be wrapped, or else one word. */
static kkh_status read_kh1(kkh_look *look, kkh_span text, kkh_error *error)
{
    const kkh_status status = read_all_as_kh1(look, text, error);
    kkh_span word = {text.start, 0};
    while (word.length < text.length && find_digit(text.start[word.length]))
        word.length++;
    return status == KKH_OK || read_all_as_kh1(look, word, NULL) == KKH_OK ? KKH_OK : status;
}

/* A line may mention a prefix before the code itself, so each is tried. If none will do, the cause is that of
 * the first which is more than damaged, or else of the first. */
kkh_status kkh_code_read_text(kkh_look *look, kkh_span text, kkh_error *error)
{
    if (text.length > KKH_MAX_PASTED_BYTES)
        return fail_too_long(error);
    kkh_error refusal = {KKH_ERROR_FORMAT,
                         "this is not a share code, which starts with \"kh2.\" or \"kh1.\""};
    bool is_first = true;
    for (int version; (version = find_prefix(&text)) != 0; is_first = false) {
        kkh_error cause = {KKH_ERROR_UNSUPPORTED, "this kind of share code needs a later release"};
        if (version <= KKH_KH2_VERSION &&
            (version == KKH_KH1_VERSION ? read_kh1 : read_kh2)(look, text, &cause) == KKH_OK) {
            kkh_look_drop_source(look);
            return KKH_OK;
        }
        if (is_first || (refusal.code == KKH_ERROR_FORMAT && cause.code != KKH_ERROR_FORMAT))
            refusal = cause;
    }
    return kkh_fail(error, refusal.code, "%s", refusal.message);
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
