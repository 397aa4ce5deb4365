/* What the reader and the writer of "kh2." codes agree on. docs/formats.md has the layout. Players have
 * stored codes that depend on every number here. */
#ifndef KKH_LOOK_CODE_KH2_H
#define KKH_LOOK_CODE_KH2_H

#include "look/code/code.h"

#include <string.h>
#include <zlib.h>

enum {
    KKH_KH2_SHORT_LENGTHS = 224, /* records of fewer bytes have a length of one byte */
    KKH_KH2_LONGEST_HEAD = 3,
    KKH_KH2_CHECKSUM_BYTES = 4
};

/* MakeHuman usually names a material after its asset, so an empty one stands for the name and this. */
#define KKH_KH2_MHMAT ".mhmat"

typedef enum kkh_kh2_tag {
    KKH_KH2_END,
    KKH_KH2_SLIDERS,      /* all that have ids */
    KKH_KH2_NAMED_SLIDER, /* one that has none, such as a game's own */
    KKH_KH2_ITEM          /* plus its slot */
} kkh_kh2_tag;

typedef enum kkh_kh2_text {
    KKH_KH2_EMPTY,
    KKH_KH2_ID,
    KKH_KH2_ASCII,
    KKH_KH2_UTF8
} kkh_kh2_text;

/* The parameters of Rice codes: how many low bits follow the unary part. */
enum {
    KKH_RICE_TAG = 2,
    KKH_RICE_NAME_ID = 6,
    KKH_RICE_SLIDER_END = 7,
    KKH_RICE_SLIDER_COUNT = 5,
    KKH_RICE_PLAIN_BYTE = 8 /* has no unary part */
};

static inline uint32_t kkh_kh2_checksum(const uint8_t *bytes, size_t size)
{
    return (uint32_t)crc32(0, bytes, (uInt)size);
}

/* The bits that hold a step of the property. */
static inline uint32_t kkh_kh2_step_bits(const kkh_property *property)
{
    uint32_t bits = 0;
    while (property->steps >> bits != 0)
        bits++;
    return bits;
}

/* A named slider travels by its range and step, since a patch may give it a second side. */
typedef enum kkh_kh2_range {
    KKH_KH2_ONE_SIDED, /* 0 to 1 */
    KKH_KH2_TWO_SIDED, /* -1 to 1 */
    KKH_KH2_PACKS_RANGE
} kkh_kh2_range;

/* In a symmetric code such a slider stands for its left twin too. */
static inline bool kkh_kh2_is_right(const kkh_slider *slider)
{
    return strstr(slider->name, "/r-") != NULL;
}

kkh_status kkh_kh2_fail_malformed(kkh_error *error);
kkh_status kkh_kh2_fail_later(const char *what, uint32_t number, kkh_error *error);
kkh_status kkh_kh2_fail_lacking(kkh_span slider, kkh_error *error);
kkh_status kkh_kh2_find_slider(const kkh_look *look, uint32_t id, uint32_t *slider, kkh_error *error);

/* The plain form, without its checksum. The writer takes a quantised look and returns the size, or 0 and
 * writes nothing if the form cannot hold the look in fewer bytes than `to_beat`. The reader takes a default
 * look. The size is as in kkh_kh2_size. */
size_t kkh_kh2_plain_write(const kkh_look *look, uint8_t *payload, size_t to_beat);
kkh_status kkh_kh2_plain_read(kkh_look *look, kkh_bytes form, kkh_error *error);
size_t kkh_kh2_plain_size(kkh_bytes start);

#endif
