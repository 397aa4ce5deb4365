/* The payloads of the two kinds of share code, and their text. docs/formats.md describes them. */
#ifndef KKH_LOOK_CODE_CODE_H
#define KKH_LOOK_CODE_CODE_H

#include "look/quantise.h"

enum {
    KKH_KH1_VERSION = 1, /* a payload's first byte, and the digit in its text's prefix */
    KKH_KH2_VERSION = 2,
    KKH_KH2_PLAIN = 128, /* a first byte from here up starts the plain form of version 2 */
    KKH_KH1_MAX_BYTES = 1792,
    KKH_MAX_PASTED_BYTES = 16384
};

static inline int kkh_code_version(uint8_t first_byte)
{
    return first_byte >= KKH_KH2_PLAIN ? KKH_KH2_VERSION : first_byte;
}

/* The readers replace the look's value, or leave it alone. The writers fill `payload`, which has room for
 * KKH_KH1_MAX_BYTES or KKH_LOOK_BYTES_SIZE. */
kkh_status kkh_kh1_read(kkh_look *look, kkh_bytes payload, kkh_error *error);
size_t kkh_kh1_write(const kkh_look *look, uint8_t *payload, const kkh_reporter *reporter);

kkh_status kkh_kh2_read(kkh_look *look, kkh_bytes payload, kkh_error *error);
kkh_status kkh_kh2_write(const kkh_look *look, uint8_t *payload, size_t *size, kkh_error *error);

/* The size of the whole payload that starts so. If that cannot be told yet, a size to read up to first. */
size_t kkh_kh2_size(kkh_bytes known);

/* The start of a name that a "kh1." code has room for. */
kkh_span kkh_kh1_name(const char *name);

/* Whether the text starts with a share code's prefix, and whether it has one anywhere. */
bool kkh_code_starts_text(kkh_span text);
bool kkh_code_is_in_text(kkh_span text);

kkh_status kkh_code_read_text(kkh_look *look, kkh_span text, kkh_error *error);

#endif
