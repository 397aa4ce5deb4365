/* Reading the payload of a "kh2." code. Anyone can compute a checksum, so every field is checked too. */
#include "base/bits.h"
#include "look/code/kh2.h"
#include "look/ids.h"

#include <stdio.h>

typedef struct bit_reader {
    kkh_bytes bytes;
    size_t at; /* in bits; past the end, each reads as 0 */
} bit_reader;

static bool is_overrun(const bit_reader *in)
{
    return in->at > 8 * in->bytes.size;
}

static uint32_t read_bits(bit_reader *in, uint32_t count)
{
    uint32_t value = 0;
    for (; count > 0; count--, in->at++) {
        const uint32_t byte = in->at / 8 < in->bytes.size ? in->bytes.data[in->at / 8] : 0;
        value = value << 1 | (byte >> (7 - in->at % 8) & 1);
    }
    return value;
}

/* Below 2^24, since a payload has under 2^16 bits. */
static uint32_t read_rice(bit_reader *in, uint32_t low_bits)
{
    uint32_t high = 0;
    while (low_bits != KKH_RICE_PLAIN_BYTE && read_bits(in, 1))
        high++;
    return high << low_bits | read_bits(in, low_bits);
}

/* `text` may point into `buffer`. */
static kkh_status read_text(bit_reader *in, char buffer[KKH_LOOK_NAME_SIZE], kkh_span *text, kkh_error *error)
{
    const uint32_t kind = read_bits(in, 2);
    if (kind == KKH_KH2_ID) {
        const uint32_t id = read_rice(in, KKH_RICE_NAME_ID);
        if (!kkh_name_of_id(id))
            return kkh_kh2_fail_later("built-in item", id, error);
        *text = kkh_span_of(kkh_name_of_id(id));
        return KKH_OK;
    }
    *text = (kkh_span){buffer, kind == KKH_KH2_EMPTY ? 0 : read_bits(in, 7)};
    for (size_t at = 0; at < text->length; at++)
        buffer[at] = (char)read_bits(in, kind == KKH_KH2_ASCII ? 7 : 8);
    buffer[text->length] = '\0';
    return strlen(buffer) == text->length ? KKH_OK : kkh_kh2_fail_malformed(error);
}

static kkh_status set_slider(kkh_look *look, uint32_t id, uint32_t zigzag, bool symmetric, kkh_error *error)
{
    uint32_t slider = 0;
    KKH_TRY(kkh_kh2_find_slider(look, id, &slider, error));
    const kkh_slider *shown = &look->pack->sliders[slider].shown;
    const uint32_t offset = zigzag % 2 ? 255 - zigzag / 2 : zigzag / 2;
    const uint32_t step = (kkh_slider_to_step(shown, shown->default_value) + offset) % 256;
    if (zigzag > 255 || step > KKH_CODE_TOP_STEP)
        return kkh_kh2_fail_malformed(error);
    look->values[slider] = kkh_slider_from_step(shown, step);
    if (!symmetric || !kkh_kh2_is_right(shown))
        return KKH_OK;
    if (shown->mirror == KKH_NONE)
        return kkh_fail(error, KKH_ERROR_MISMATCH,
                        "the code needs the left twin of the slider \"%s\", which this game lacks",
                        shown->name);
    return kkh_look_set_at(look, shown->mirror, look->values[slider]);
}

static kkh_status read_sliders(bit_reader *in, kkh_look *look, kkh_error *error)
{
    uint64_t listed[KKH_MAX_SLIDERS / 64] = {0};
    const bool symmetric = read_bits(in, 1) != 0;
    const bool lists_unmoved = read_bits(in, 1) != 0;
    const uint32_t end = lists_unmoved ? read_rice(in, KKH_RICE_SLIDER_END) : KKH_MAX_SLIDERS;
    if (end > KKH_MAX_SLIDERS)
        return kkh_kh2_fail_malformed(error);
    const uint32_t count = read_rice(in, KKH_RICE_SLIDER_COUNT);
    const uint32_t gap_bits = read_bits(in, 3);
    for (uint32_t at = 0, id = 0; at < count; at++, id++) {
        id += read_rice(in, gap_bits);
        if (id >= end)
            return kkh_kh2_fail_malformed(error);
        kkh_bit_set(listed, id);
    }
    const uint32_t offset_bits = 1 + read_bits(in, 3);
    for (uint32_t id = 0; id < end; id++) {
        if (kkh_bit_test(listed, id) == lists_unmoved)
            continue;
        KKH_TRY(set_slider(look, id, read_rice(in, offset_bits), symmetric, error));
    }
    return KKH_OK;
}

static kkh_status read_named_slider(bit_reader *in, kkh_look *look, kkh_error *error)
{
    char buffer[KKH_LOOK_NAME_SIZE];
    kkh_span name;
    KKH_TRY(read_text(in, buffer, &name, error));
    const uint32_t range = read_bits(in, 2);
    const uint32_t step = read_bits(in, 8);
    if (range > KKH_KH2_PACKS_RANGE || step > KKH_CODE_TOP_STEP)
        return kkh_kh2_fail_malformed(error);
    float sign = 1.0f;
    const uint32_t slider = kkh_pack_slider_signed(look->pack, name.start, name.length, &sign);
    if (slider == KKH_NONE)
        return kkh_kh2_fail_lacking(name, error);
    const kkh_slider *ours = &look->pack->sliders[slider].shown;
    kkh_slider theirs = *ours;
    if (range != KKH_KH2_PACKS_RANGE) {
        theirs.minimum = range == KKH_KH2_TWO_SIDED ? -1.0f : 0.0f;
        theirs.maximum = 1.0f;
    }
    const float value = sign * kkh_slider_from_step(&theirs, step);
    if (value < ours->minimum || value > ours->maximum)
        return kkh_fail(error, KKH_ERROR_MISMATCH,
                        "the code needs a side of the slider \"%s\" that this game lacks", ours->name);
    look->values[slider] = value;
    return KKH_OK;
}

static kkh_status read_properties(bit_reader *in, kkh_look_item *item, kkh_error *error)
{
    const kkh_slot_row *row = kkh_slot_row_of(item->slot);
    uint32_t passed = 0;
    for (uint32_t advance; (advance = read_rice(in, 0)) > 0;) {
        passed += advance;
        if (passed > row->property_count)
            return kkh_fail(error, KKH_ERROR_UNSUPPORTED,
                            "the code gives the %s property %u, which is from a later release", row->noun,
                            (unsigned)passed - 1);
        const kkh_property_row *property = &row->properties[passed - 1];
        float value[3];
        for (size_t at = 0; at < kkh_property_width(property); at++) {
            const uint32_t step = read_bits(in, kkh_kh2_step_bits(&property->shown));
            if (step > property->shown.steps)
                return kkh_kh2_fail_malformed(error);
            value[at] = kkh_property_from_step(&property->shown, step);
        }
        kkh_item_store(item, property, value);
    }
    return KKH_OK;
}

static kkh_status read_item(bit_reader *in, kkh_look *look, uint32_t slot, kkh_error *error)
{
    if (slot >= KKH_SLOT_COUNT)
        return kkh_kh2_fail_later("the kind of item", slot, error);
    kkh_look_item item = kkh_item_blank((kkh_look_slot)slot);
    char buffer[KKH_LOOK_NAME_SIZE];
    kkh_span text;
    KKH_TRY(read_text(in, buffer, &text, error));
    KKH_TRY(kkh_look_name_item(&item, text, KKH_ERROR_FORMAT, error));
    if (read_bits(in, 1)) {
        KKH_TRY(read_text(in, buffer, &text, error));
        char usual[KKH_LOOK_NAME_SIZE + sizeof KKH_KH2_MHMAT];
        (void)snprintf(usual, sizeof usual, "%s" KKH_KH2_MHMAT, item.name);
        KKH_TRY(kkh_item_set_material(&item, text.length > 0 ? text : kkh_span_of(usual), error));
    }
    KKH_TRY(read_properties(in, &item, error));
    if (kkh_slot_is_list(item.slot) && !item.name[0])
        return kkh_kh2_fail_malformed(error);
    return kkh_look_put(look, &item, error);
}

static kkh_status read_records(bit_reader *in, kkh_look *look, kkh_error *error)
{
    bool has_sliders = false;
    for (uint32_t tag; (tag = read_rice(in, KKH_RICE_TAG)) != KKH_KH2_END;) {
        if (tag == KKH_KH2_SLIDERS && has_sliders)
            return kkh_kh2_fail_malformed(error);
        has_sliders = has_sliders || tag == KKH_KH2_SLIDERS;
        KKH_TRY(tag == KKH_KH2_SLIDERS        ? read_sliders(in, look, error)
                : tag == KKH_KH2_NAMED_SLIDER ? read_named_slider(in, look, error)
                                              : read_item(in, look, tag - KKH_KH2_ITEM, error));
    }
    if (is_overrun(in) || (in->at + 7) / 8 != in->bytes.size)
        return kkh_kh2_fail_malformed(error);
    return KKH_OK;
}

static size_t head_size(const uint8_t *start)
{
    return start[1] < KKH_KH2_SHORT_LENGTHS ? 2 : 3;
}

size_t kkh_kh2_size(kkh_bytes known)
{
    const uint8_t *start = known.data;
    if (known.size < KKH_KH2_LONGEST_HEAD)
        return KKH_KH2_LONGEST_HEAD;
    if (start[0] >= KKH_KH2_PLAIN)
        return kkh_kh2_plain_size(known) + KKH_KH2_CHECKSUM_BYTES;
    const size_t length =
        head_size(start) == 2 ? start[1] : (size_t)(start[1] - KKH_KH2_SHORT_LENGTHS) << 8 | start[2];
    return head_size(start) + length + KKH_KH2_CHECKSUM_BYTES;
}

kkh_status kkh_kh2_read(kkh_look *look, kkh_bytes payload, kkh_error *error)
{
    KKH_ASSERT(payload.size <= KKH_LOOK_BYTES_SIZE);
    if (payload.size < kkh_kh2_size(payload))
        return kkh_fail(error, KKH_ERROR_FORMAT, "the code is cut short");
    if (payload.size > kkh_kh2_size(payload))
        return kkh_fail(error, KKH_ERROR_FORMAT, "the code goes on past its end");
    const size_t checked = payload.size - KKH_KH2_CHECKSUM_BYTES, head = head_size(payload.data);
    uint32_t checksum;
    memcpy(&checksum, payload.data + checked, sizeof checksum);
    if (checksum != kkh_kh2_checksum(payload.data, checked) ||
        kkh_code_version(payload.data[0]) != KKH_KH2_VERSION)
        return kkh_fail(error, KKH_ERROR_FORMAT, "the code is mistyped or damaged: its checksum is wrong");

    kkh_look read;
    kkh_look_init(&read, look->pack);
    if (payload.data[0] >= KKH_KH2_PLAIN)
        KKH_TRY(kkh_kh2_plain_read(&read, (kkh_bytes){payload.data, checked}, error));
    else
        KKH_TRY(read_records(&(bit_reader){{payload.data + head, checked - head}, 0}, &read, error));
    kkh_look_quantise(&read, NULL); /* the defaults too, as the writer did */
    kkh_look_assign(look, &read);
    return KKH_OK;
}
