/* The share code's payload. Layout B is layout A with a block of garments, and nothing says which is which.
 */
#include "look/code.h"

#include <string.h>

enum {
    VERSION = 1,
    KEY_OF_NO_SLIDERS = 0x811C ^ 0x9DC5, /* FNV-1a's starting value, folded */
    HEAD_BYTES = 16,
    LONGEST_PAYLOAD = HEAD_BYTES + 1 + KKH_CODE_NAME_BYTES + 1 +
                      KKH_LOOK_GARMENTS * (4 + KKH_CODE_NAME_BYTES) + KKH_MAX_SLIDERS / 8 + KKH_MAX_SLIDERS
};

_Static_assert(LONGEST_PAYLOAD <= KKH_LOOK_BYTES_SIZE, "the public size must hold any look");

/* How well a payload reads in one layout, from worst to best. */
typedef enum layout_fit {
    FIT_NONE,    /* its length is wrong */
    FIT_REFUSED, /* the length is right, but a garment cannot be worn */
    FIT_ODD,     /* readable, with bytes that no writer makes */
    FIT_EXACT
} layout_fit;

static uint16_t key_of(const kkh_look *look)
{
    return look->pack ? look->pack->slider_key : KEY_OF_NO_SLIDERS;
}

static void read_colour(kkh_reader *reader, float colour[3])
{
    for (size_t channel = 0; channel < 3; channel++)
        colour[channel] = kkh_channel_from_byte(kkh_read_u8(reader));
}

static kkh_span read_name(kkh_reader *reader)
{
    const size_t length = kkh_read_u8(reader);
    const char *start = (const char *)kkh_read_bytes(reader, length, 1);
    if (!start)
        return kkh_span_of("");
    /* kk-engine cuts long names without regard to characters, which can leave the start of one. */
    const size_t whole = kkh_look_printable_length((kkh_span){start, length}, length);
    bool cut = length == KKH_CODE_NAME_BYTES && whole < length && whole + 3 >= length;
    for (size_t at = whole; cut && at < length; at++)
        cut = (uint8_t)start[at] >= (at == whole ? 0xC2 : 0x80);
    return (kkh_span){start, cut ? whole : length};
}

static kkh_status read_head(kkh_reader *reader, kkh_look *look, kkh_error *error)
{
    const uint8_t version = kkh_read_u8(reader);
    const uint16_t key = kkh_read_u16(reader);
    if (!reader->overrun && version != VERSION)
        return kkh_fail(error, version > VERSION ? KKH_ERROR_UNSUPPORTED : KKH_ERROR_FORMAT,
                        "the code has version %d, and only version 1 is known", version);
    if (!reader->overrun && key != key_of(look))
        return kkh_fail(error, KKH_ERROR_MISMATCH,
                        "the code is from a pack with other sliders (its key is %04X, this pack's is %04X)",
                        (unsigned)key, (unsigned)key_of(look));
    read_colour(reader, look->skin);
    read_colour(reader, look->iris);
    read_colour(reader, look->hair_root);
    read_colour(reader, look->hair_tip);
    look->hair_length = kkh_hair_length_from_byte(kkh_read_u8(reader));
    const kkh_span hair = read_name(reader);
    if (reader->overrun)
        return kkh_fail(error, KKH_ERROR_FORMAT, "the code is cut short");
    return kkh_look_name_item(&look->hair, hair, KKH_ERROR_FORMAT, error);
}

static layout_fit worse(layout_fit a, layout_fit b)
{
    return a < b ? a : b;
}

static layout_fit read_garments(kkh_reader *reader, kkh_look *look, kkh_error *refusal)
{
    layout_fit fit = FIT_EXACT;
    for (uint32_t count = kkh_read_u8(reader); count > 0 && !reader->overrun; count--) {
        kkh_look_worn worn;
        const kkh_span name = read_name(reader);
        read_colour(reader, worn.colour);
        if (fit == FIT_REFUSED)
            continue;
        if (name.length > KKH_CODE_NAME_BYTES)
            fit = FIT_ODD;
        if (kkh_span_trim(name).length == 0)
            kkh_set_error(refusal, KKH_ERROR_FORMAT, "a garment in the code has no name");
        else if (kkh_look_name_item(&worn.item, name, KKH_ERROR_FORMAT, refusal) == KKH_OK &&
                 kkh_look_put_on(look, &worn, refusal) == KKH_OK)
            continue;
        fit = FIT_REFUSED;
    }
    return fit;
}

static layout_fit read_sliders(kkh_reader *reader, kkh_look *look)
{
    const uint32_t count = kkh_look_slider_count(look);
    const uint8_t *moved = kkh_read_bytes(reader, (count + 7) / 8, 1);
    if (reader->overrun)
        return FIT_NONE;
    layout_fit fit = count % 8 != 0 && moved[count / 8] >> count % 8 ? FIT_ODD : FIT_EXACT;
    for (uint32_t slider = 0; slider < count; slider++) {
        if (!(moved[slider / 8] >> slider % 8 & 1))
            continue;
        const kkh_slider *shown = &look->pack->sliders[slider].shown;
        const uint8_t step = kkh_read_u8(reader);
        look->values[slider] = kkh_slider_from_step(shown, step);
        if (step > KKH_CODE_TOP_STEP || look->values[slider] == shown->default_value)
            fit = FIT_ODD;
    }
    return reader->overrun || reader->at != reader->bytes.size ? FIT_NONE : fit;
}

/* Layout B wins a tie, since an accident must then have spelt out whole garments. */
static kkh_status read_payload(kkh_look *look, kkh_bytes payload, bool *was_layout_b, kkh_error *error)
{
    kkh_look as_a;
    kkh_look_init(&as_a, look->pack);
    kkh_reader reader_a = {.bytes = payload};
    KKH_TRY(read_head(&reader_a, &as_a, error));
    kkh_look as_b = as_a;
    kkh_reader reader_b = reader_a;

    kkh_error refusal = {KKH_ERROR_FORMAT, ""};
    const layout_fit fit_a = read_sliders(&reader_a, &as_a);
    const layout_fit garments_fit = read_garments(&reader_b, &as_b, &refusal);
    const layout_fit fit_b = worse(garments_fit, read_sliders(&reader_b, &as_b));
    if (fit_a == FIT_NONE && fit_b == FIT_REFUSED)
        return kkh_fail(error, refusal.code, "%s", refusal.message);
    if (fit_a == FIT_NONE && fit_b == FIT_NONE) {
        const bool dressed = garments_fit == FIT_EXACT && as_b.garment_count > 0;
        return kkh_fail(error, KKH_ERROR_FORMAT, "the code %s",
                        (dressed ? reader_b : reader_a).overrun ? "is cut short" : "goes on past its end");
    }
    *was_layout_b = fit_b >= fit_a;
    kkh_look_assign(look, *was_layout_b ? &as_b : &as_a);
    (void)kkh_look_settle_ancestry(look, KKH_ANCESTRY_TOLERANCE);
    return KKH_OK;
}

kkh_status kkh_look_from_bytes(kkh_look *look, const void *bytes, size_t size, kkh_error *error)
{
    if (!look || (!bytes && size > 0))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the look or the bytes are NULL");
    if (size > KKH_LOOK_BYTES_SIZE)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "the code is longer than any look's");
    bool was_layout_b;
    return read_payload(look, (kkh_bytes){size > 0 ? bytes : "", size}, &was_layout_b, error);
}

static uint8_t *write_colour(uint8_t *at, const float colour[3])
{
    for (size_t channel = 0; channel < 3; channel++)
        *at++ = kkh_channel_to_byte(colour[channel]);
    return at;
}

static uint8_t *write_name(uint8_t *at, const char *name)
{
    const kkh_span kept = kkh_code_name(name);
    *at++ = (uint8_t)kept.length;
    memcpy(at, kept.start, kept.length);
    return at + kept.length;
}

static uint8_t *write_sliders(uint8_t *at, const kkh_look *look)
{
    const uint32_t count = kkh_look_slider_count(look);
    uint8_t *moved = memset(at, 0, (count + 7) / 8);
    at += (count + 7) / 8;
    for (uint32_t slider = 0; slider < count; slider++) {
        const kkh_slider *shown = &look->pack->sliders[slider].shown;
        if (look->values[slider] == shown->default_value)
            continue;
        moved[slider / 8] |= (uint8_t)(1u << slider % 8);
        *at++ = kkh_slider_to_step(shown, look->values[slider]);
    }
    return at;
}

static size_t write_payload(const kkh_look *quantised, bool layout_b, uint8_t *payload)
{
    uint8_t *at = payload;
    *at++ = VERSION;
    *at++ = (uint8_t)key_of(quantised);
    *at++ = (uint8_t)(key_of(quantised) >> 8);
    at = write_colour(at, quantised->skin);
    at = write_colour(at, quantised->iris);
    at = write_colour(at, quantised->hair_root);
    at = write_colour(at, quantised->hair_tip);
    *at++ = kkh_hair_length_to_byte(quantised->hair_length);
    at = write_name(at, quantised->hair.name);
    if (layout_b)
        *at++ = (uint8_t)quantised->garment_count;
    for (uint32_t index = 0; index < quantised->garment_count; index++) {
        at = write_name(at, quantised->garments[index].item.name);
        at = write_colour(at, quantised->garments[index].colour);
    }
    return (size_t)(write_sliders(at, quantised) - payload);
}

static bool reads_as_layout_b(const kkh_pack *pack, kkh_bytes payload)
{
    kkh_look look;
    kkh_look_init(&look, pack);
    bool was_layout_b = false;
    (void)read_payload(&look, payload, &was_layout_b, NULL);
    return was_layout_b;
}

kkh_status kkh_look_to_bytes(const kkh_look *look, void *bytes, size_t capacity, size_t *size,
                             kkh_error *error)
{
    if (!look || !bytes || !size)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the look, the bytes or the size is NULL");
    kkh_look quantised = *look;
    kkh_look_quantise(&quantised, NULL);
    uint8_t payload[LONGEST_PAYLOAD];
    const bool dressed = quantised.garment_count > 0;
    size_t written = write_payload(&quantised, dressed, payload);
    /* A rare bitmap spells out a garment. Layout B with no garments cannot be mistaken. */
    if (!dressed && reads_as_layout_b(look->pack, (kkh_bytes){payload, written}))
        written = write_payload(&quantised, true, payload);
    if (written > capacity)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "the look needs %zu bytes, and there is room for %zu",
                        written, capacity);
    memcpy(bytes, payload, written);
    *size = written;
    return KKH_OK;
}
