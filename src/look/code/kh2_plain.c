/* The plain form of a "kh2." payload. It holds what a "kh1." code does in just as many bytes, checksum and
 * all, so it serves the looks whose sliders are too scattered for records to be shorter. */
#include "look/code/kh2.h"
#include "look/ids.h"

enum {
    HEAD_BYTES = 14, /* the first byte, four colours and the hair's length */
    LONGEST_HAIR_NAME = 63,
    ANOTHER_FOLLOWS = 0x80, /* beside the length of a garment's name */
    GARMENT_BYTES = 4,      /* that length, and a colour */
    BITMAP_BYTES = 37,
    SLIDER_IDS = 8 * BITMAP_BYTES
};

_Static_assert(HEAD_BYTES + LONGEST_HAIR_NAME + KKH_LOOK_GARMENTS * (GARMENT_BYTES + KKH_LOOK_NAME_SIZE) +
                       BITMAP_BYTES + SLIDER_IDS + KKH_KH2_CHECKSUM_BYTES <=
                   KKH_LOOK_BYTES_SIZE,
               "a payload must hold any plain form");

/* How many of a slot's first properties the form holds. Each step of theirs is a byte. */
static const uint8_t held[KKH_SLOT_COUNT] = {
    [KKH_LOOK_SKIN] = 1, [KKH_LOOK_EYES] = 1, [KKH_LOOK_HAIR] = 3, [KKH_LOOK_CLOTHES] = 1};

static const kkh_look_slot head_slots[] = {KKH_LOOK_SKIN, KKH_LOOK_EYES, KKH_LOOK_HAIR};

static bool holds_item(const kkh_look_item *item)
{
    kkh_look_item kept = kkh_item_blank(item->slot);
    kkh_item_quantise(&kept);
    if (item->slot == KKH_LOOK_HAIR || item->slot == KKH_LOOK_CLOTHES)
        memcpy(kept.name, item->name, sizeof kept.name);
    const kkh_property_row *properties = kkh_slot_row_of(item->slot)->properties;
    for (size_t at = 0; at < held[item->slot]; at++)
        kkh_item_store(&kept, &properties[at], kkh_item_value(item, &properties[at]));
    return kkh_items_equal(item, &kept);
}

static size_t garments_size(const kkh_look *look)
{
    size_t size = 0;
    for (uint32_t at = 0; at < kkh_look_count(look, KKH_LOOK_CLOTHES); at++)
        size += GARMENT_BYTES + strlen(kkh_look_at(look, KKH_LOOK_CLOTHES, at)->name);
    return size;
}

static uint8_t *write_properties(uint8_t *out, const kkh_look_item *item)
{
    const kkh_property_row *properties = kkh_slot_row_of(item->slot)->properties;
    for (const kkh_property_row *property = properties; property < properties + held[item->slot]; property++)
        for (size_t at = 0; at < kkh_property_width(property); at++)
            *out++ = (uint8_t)kkh_property_to_step(&property->shown, kkh_item_value(item, property)[at]);
    return out;
}

static uint8_t *write_bytes(uint8_t *out, const void *bytes, size_t size)
{
    memcpy(out, bytes, size);
    return out + size;
}

size_t kkh_kh2_plain_write(const kkh_look *look, uint8_t *payload, size_t to_beat)
{
    const char *hair = kkh_look_hair(look)->name;
    size_t size = HEAD_BYTES + strlen(hair) + garments_size(look) + BITMAP_BYTES;
    uint8_t moved[BITMAP_BYTES] = {0}, steps[SLIDER_IDS];
    for (uint32_t slider = 0; slider < kkh_look_slider_count(look) && size < to_beat; slider++) {
        const kkh_slider *shown = &look->pack->sliders[slider].shown;
        if (look->values[slider] == shown->default_value)
            continue;
        const uint32_t id = kkh_slider_id(look->pack, slider);
        if (id >= SLIDER_IDS)
            return 0;
        moved[id / 8] |= (uint8_t)(1u << id % 8);
        steps[id] = kkh_slider_to_step(shown, look->values[slider]);
        size++;
    }
    if (size >= to_beat || strlen(hair) > LONGEST_HAIR_NAME)
        return 0;
    for (uint32_t at = 0; at < kkh_look_item_count(look); at++)
        if (!holds_item(&look->items[at]))
            return 0;

    const uint32_t garments = kkh_look_count(look, KKH_LOOK_CLOTHES);
    uint8_t *out = payload;
    *out++ = (uint8_t)(KKH_KH2_PLAIN + 2 * strlen(hair) + (garments > 0));
    for (size_t at = 0; at < KKH_COUNT_OF(head_slots); at++)
        out = write_properties(out, kkh_look_at(look, head_slots[at], 0));
    out = write_bytes(out, hair, strlen(hair));
    for (uint32_t at = 0; at < garments; at++) {
        const kkh_look_item *garment = kkh_look_at(look, KKH_LOOK_CLOTHES, at);
        *out++ = (uint8_t)(strlen(garment->name) + (at + 1 < garments ? ANOTHER_FOLLOWS : 0));
        out = write_properties(write_bytes(out, garment->name, strlen(garment->name)), garment);
    }
    out = write_bytes(out, moved, sizeof moved);
    for (uint32_t id = 0; id < SLIDER_IDS; id++)
        if (moved[id / 8] >> id % 8 & 1)
            *out++ = steps[id];
    KKH_ASSERT(out == payload + size);
    return size;
}

static size_t hair_name_length(uint8_t first)
{
    return (size_t)(first - KKH_KH2_PLAIN) / 2;
}

size_t kkh_kh2_plain_size(kkh_bytes start)
{
    size_t size = HEAD_BYTES + hair_name_length(start.data[0]);
    for (bool more = start.data[0] % 2 != 0; more;) {
        if (size >= start.size)
            return size + GARMENT_BYTES;
        more = start.data[size] >= ANOTHER_FOLLOWS;
        size += GARMENT_BYTES + (size_t)(start.data[size] % ANOTHER_FOLLOWS);
    }
    const size_t bitmap = size;
    size += BITMAP_BYTES;
    for (size_t id = 0; bitmap + BITMAP_BYTES <= start.size && id < SLIDER_IDS; id++)
        size += start.data[bitmap + id / 8] >> id % 8 & 1u;
    return size;
}

static void read_properties(kkh_reader *in, kkh_look_item *item)
{
    const kkh_property_row *properties = kkh_slot_row_of(item->slot)->properties;
    for (const kkh_property_row *property = properties; property < properties + held[item->slot];
         property++) {
        float value[3];
        for (size_t at = 0; at < kkh_property_width(property); at++)
            value[at] = kkh_property_from_step(&property->shown, kkh_read_u8(in));
        kkh_item_store(item, property, value);
    }
}

static kkh_status read_name(kkh_reader *in, size_t length, kkh_look_item *item, kkh_error *error)
{
    const kkh_span name = {(const char *)kkh_read_bytes(in, length, 1), length};
    KKH_TRY(kkh_look_name_item(item, name, KKH_ERROR_FORMAT, error));
    return kkh_slot_is_list(item->slot) && !item->name[0] ? kkh_kh2_fail_malformed(error) : KKH_OK;
}

kkh_status kkh_kh2_plain_read(kkh_look *look, kkh_bytes form, kkh_error *error)
{
    KKH_ASSERT(form.size == kkh_kh2_plain_size(form));
    kkh_reader in = {.bytes = form, .at = 1};
    for (size_t at = 0; at < KKH_COUNT_OF(head_slots); at++)
        read_properties(&in, kkh_look_edit(look, head_slots[at], 0));
    KKH_TRY(read_name(&in, hair_name_length(form.data[0]), kkh_look_edit(look, KKH_LOOK_HAIR, 0), error));
    for (bool more = form.data[0] % 2 != 0; more;) {
        kkh_look_item garment = kkh_item_blank(KKH_LOOK_CLOTHES);
        const uint8_t length = kkh_read_u8(&in);
        more = length >= ANOTHER_FOLLOWS;
        KKH_TRY(read_name(&in, length % ANOTHER_FOLLOWS, &garment, error));
        read_properties(&in, &garment);
        KKH_TRY(kkh_look_put(look, &garment, error));
    }
    const uint8_t *moved = kkh_read_bytes(&in, BITMAP_BYTES, 1);
    for (uint32_t id = 0; id < SLIDER_IDS; id++) {
        if (!(moved[id / 8] >> id % 8 & 1))
            continue;
        uint32_t slider = 0;
        KKH_TRY(kkh_kh2_find_slider(look, id, &slider, error));
        const uint8_t step = kkh_read_u8(&in);
        if (step > KKH_CODE_TOP_STEP)
            return kkh_kh2_fail_malformed(error);
        look->values[slider] = kkh_slider_from_step(&look->pack->sliders[slider].shown, step);
    }
    return KKH_OK;
}
