/* Writing the payload of a "kh2." code. */
#include "look/code/kh2.h"
#include "look/ids.h"

enum {
    LONGEST_RECORDS = KKH_LOOK_BYTES_SIZE - KKH_KH2_LONGEST_HEAD - KKH_KH2_CHECKSUM_BYTES
};

/* Counts on past LONGEST_RECORDS, and stores nothing there. */
typedef struct bit_writer {
    uint8_t *bytes;
    size_t bit_count;
} bit_writer;

/* The highest bit first. */
static void write_bits(bit_writer *out, uint32_t value, uint32_t count)
{
    for (; count-- > 0; out->bit_count++) {
        const size_t at = out->bit_count / 8, bit = out->bit_count % 8;
        if (at < LONGEST_RECORDS)
            out->bytes[at] = (uint8_t)((bit == 0 ? 0u : out->bytes[at]) | (value >> count & 1u) << (7 - bit));
    }
}

static void write_rice(bit_writer *out, uint32_t value, uint32_t low_bits)
{
    for (uint32_t high = value >> low_bits; high > 0; high--)
        write_bits(out, 1, 1);
    write_bits(out, 0, low_bits == KKH_RICE_PLAIN_BYTE ? 0 : 1);
    write_bits(out, value, low_bits);
}

/* Picks the shortest of the eight parameters from `least` up, and writes it and the values. */
static void write_rice_list(bit_writer *out, const uint16_t *values, uint32_t count, uint32_t least)
{
    uint32_t best = least, best_size = UINT32_MAX;
    for (uint32_t low_bits = least; low_bits < least + 8; low_bits++) {
        uint32_t size = count * (low_bits + (low_bits != KKH_RICE_PLAIN_BYTE));
        for (uint32_t at = 0; at < count; at++)
            size += (uint32_t)values[at] >> low_bits;
        if (size < best_size) {
            best = low_bits;
            best_size = size;
        }
    }
    write_bits(out, best - least, 3);
    for (uint32_t at = 0; at < count; at++)
        write_rice(out, values[at], best);
}

static void write_text(bit_writer *out, const char *text)
{
    const size_t length = strlen(text);
    KKH_ASSERT(length < KKH_LOOK_NAME_SIZE);
    const uint32_t id = length > 0 ? kkh_name_id(text) : KKH_NONE;
    if (length == 0 || id != KKH_NONE) {
        write_bits(out, length == 0 ? KKH_KH2_EMPTY : KKH_KH2_ID, 2);
        if (length > 0)
            write_rice(out, id, KKH_RICE_NAME_ID);
        return;
    }
    bool is_ascii = true;
    for (size_t at = 0; at < length; at++)
        is_ascii = is_ascii && (uint8_t)text[at] < 0x80;
    write_bits(out, is_ascii ? KKH_KH2_ASCII : KKH_KH2_UTF8, 2);
    write_bits(out, (uint32_t)length, 7);
    for (size_t at = 0; at < length; at++)
        write_bits(out, (uint8_t)text[at], is_ascii ? 7 : 8);
}

static bool is_moved(const kkh_look *look, uint32_t slider)
{
    return look->values[slider] != look->pack->sliders[slider].shown.default_value;
}

static bool is_left(const kkh_slider *slider)
{
    return strstr(slider->name, "/l-") != NULL;
}

/* Whether every moved slider that has an id and a side has a twin with an id and the same value. */
static bool is_symmetric(const kkh_look *look)
{
    for (uint32_t slider = 0; slider < kkh_look_slider_count(look); slider++) {
        const kkh_slider *shown = &look->pack->sliders[slider].shown;
        if (!is_moved(look, slider) || !(kkh_kh2_is_right(shown) || is_left(shown)) ||
            kkh_slider_id(look->pack, slider) == KKH_NONE)
            continue;
        if (shown->mirror == KKH_NONE || look->values[shown->mirror] != look->values[slider] ||
            kkh_slider_id(look->pack, shown->mirror) == KKH_NONE)
            return false;
    }
    return true;
}

/* The steps from the default, modulo 256, in the order 0, -1, 1, -2, 2 and so on. */
static uint8_t zigzag_offset(const kkh_slider *slider, float value)
{
    const uint8_t offset =
        (uint8_t)(kkh_slider_to_step(slider, value) - kkh_slider_to_step(slider, slider->default_value));
    return (uint8_t)(offset < 128 ? 2 * offset : 2 * (255 - offset) + 1);
}

/* `offsets` is by id, and 0 for a slider that is not written. Whichever are fewer are listed: the ids that
 * are written, or those that are not. */
static void write_slider_record(bit_writer *out, const uint8_t *offsets, uint32_t end, bool symmetric)
{
    uint16_t list[KKH_MAX_SLIDERS];
    uint32_t moved = 0, count = 0;
    for (uint32_t id = 0; id < end; id++)
        moved += offsets[id] != 0;
    const bool lists_unmoved = 2 * moved > end;
    for (uint32_t id = 0, next = 0; id < end; id++) {
        if ((offsets[id] == 0) != lists_unmoved)
            continue;
        list[count++] = (uint16_t)(id - next);
        next = id + 1;
    }
    write_rice(out, KKH_KH2_SLIDERS, KKH_RICE_TAG);
    write_bits(out, symmetric, 1);
    write_bits(out, lists_unmoved, 1);
    if (lists_unmoved)
        write_rice(out, end, KKH_RICE_SLIDER_END);
    write_rice(out, count, KKH_RICE_SLIDER_COUNT);
    write_rice_list(out, list, count, 0);
    count = 0;
    for (uint32_t id = 0; id < end; id++)
        if (offsets[id] != 0)
            list[count++] = offsets[id];
    write_rice_list(out, list, count, 1);
}

static kkh_kh2_range range_of(const kkh_slider *slider)
{
    if (slider->maximum != 1.0f || (slider->minimum != 0.0f && slider->minimum != -1.0f))
        return KKH_KH2_PACKS_RANGE;
    return slider->minimum < 0.0f ? KKH_KH2_TWO_SIDED : KKH_KH2_ONE_SIDED;
}

static kkh_status write_sliders(bit_writer *out, const kkh_look *look, kkh_error *error)
{
    uint8_t offsets[KKH_MAX_SLIDERS] = {0};
    uint32_t end = 0;
    const bool symmetric = is_symmetric(look);
    for (uint32_t slider = 0; slider < kkh_look_slider_count(look); slider++) {
        if (!is_moved(look, slider))
            continue;
        const kkh_slider *shown = &look->pack->sliders[slider].shown;
        const uint32_t id = kkh_slider_id(look->pack, slider);
        if (id == KKH_NONE) {
            if (strlen(shown->name) >= KKH_LOOK_NAME_SIZE)
                return kkh_fail(error, KKH_ERROR_TOO_LARGE,
                                "the slider \"%.80s...\" has a name over %d bytes long", shown->name,
                                KKH_LOOK_NAME_SIZE - 1);
            write_rice(out, KKH_KH2_NAMED_SLIDER, KKH_RICE_TAG);
            write_text(out, shown->name);
            write_bits(out, range_of(shown), 2);
            write_bits(out, kkh_slider_to_step(shown, look->values[slider]), 8);
        } else if (!symmetric || !is_left(shown)) {
            offsets[id] = zigzag_offset(shown, look->values[slider]);
            end = id < end ? end : id + 1;
        }
    }
    if (end > 0)
        write_slider_record(out, offsets, end, symmetric);
    return KKH_OK;
}

static bool is_named_after(const kkh_look_item *item)
{
    const size_t length = strlen(item->name);
    return strncmp(item->material, item->name, length) == 0 &&
           strcmp(item->material + length, KKH_KH2_MHMAT) == 0;
}

static void write_item(bit_writer *out, const kkh_look_item *item)
{
    kkh_look_item blank = kkh_item_blank(item->slot);
    kkh_item_quantise(&blank);
    if (kkh_items_equal(item, &blank))
        return;
    write_rice(out, KKH_KH2_ITEM + (uint32_t)item->slot, KKH_RICE_TAG);
    write_text(out, item->name);
    write_bits(out, item->material[0] != '\0', 1);
    if (item->material[0])
        write_text(out, is_named_after(item) ? "" : item->material);
    uint32_t skipped = 0;
    KKH_EACH_PROPERTY (property, item->slot) {
        const float *value = kkh_item_value(item, property);
        if (kkh_property_equals(property, value, kkh_item_value(&blank, property))) {
            skipped++;
            continue;
        }
        write_rice(out, skipped + 1, 0);
        skipped = 0;
        for (size_t at = 0; at < kkh_property_width(property); at++)
            write_bits(out, kkh_property_to_step(&property->shown, value[at]),
                       kkh_kh2_step_bits(&property->shown));
    }
    write_rice(out, 0, 0);
}

kkh_status kkh_kh2_write(const kkh_look *look, uint8_t *payload, size_t *size, kkh_error *error)
{
    kkh_look quantised = *look;
    kkh_look_quantise(&quantised, NULL);
    bit_writer out = {payload + KKH_KH2_LONGEST_HEAD, 0};
    KKH_TRY(write_sliders(&out, &quantised, error));
    for (uint32_t at = 0; at < kkh_look_item_count(&quantised); at++)
        write_item(&out, &quantised.items[at]);
    write_rice(&out, KKH_KH2_END, KKH_RICE_TAG);
    const size_t length = (out.bit_count + 7) / 8;
    if (length > LONGEST_RECORDS)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "the look's names are too long for a code of %d bytes",
                        KKH_LOOK_BYTES_SIZE);

    size_t at = 0;
    payload[at++] = KKH_KH2_VERSION;
    if (length >= KKH_KH2_SHORT_LENGTHS)
        payload[at++] = (uint8_t)(KKH_KH2_SHORT_LENGTHS + (length >> 8));
    payload[at++] = (uint8_t)length;
    memmove(payload + at, out.bytes, length);
    at += length;
    const size_t plain = kkh_kh2_plain_write(&quantised, payload, at);
    at = plain > 0 ? plain : at;
    const uint32_t checksum = kkh_kh2_checksum(payload, at);
    memcpy(payload + at, &checksum, sizeof checksum);
    *size = at + sizeof checksum;
    KKH_ASSERT(*size == kkh_kh2_size((kkh_bytes){payload, *size}));
    return KKH_OK;
}
