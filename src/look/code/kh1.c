/* kk-engine's share code. Layout B is layout A with a block of garments, and nothing says which is which. We
 * read both and write B, the only one that kk-engine still reads. */
#include "look/code/code.h"

#include <string.h>

enum {
    NAME_BYTES = 32,
    KEY_OF_NO_SLIDERS = 0x811C ^ 0x9DC5, /* FNV-1a's starting value, folded */
    HEAD_BYTES = 16,
    LONGEST_PAYLOAD = HEAD_BYTES + 1 + NAME_BYTES + 1 + KKH_LOOK_GARMENTS * (4 + NAME_BYTES) +
                      KKH_MAX_SLIDERS / 8 + KKH_MAX_SLIDERS
};

_Static_assert((int)LONGEST_PAYLOAD <= (int)KKH_KH1_MAX_BYTES, "the limit must hold any look");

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
    bool cut = length == NAME_BYTES && whole < length && whole + 3 >= length;
    for (size_t at = whole; cut && at < length; at++)
        cut = (uint8_t)start[at] >= (at == whole ? 0xC2 : 0x80);
    return (kkh_span){start, cut ? whole : length};
}

static kkh_status read_head(kkh_reader *reader, kkh_look *look, kkh_error *error)
{
    const uint8_t version = kkh_read_u8(reader);
    const uint16_t key = kkh_read_u16(reader);
    if (!reader->overrun && version != KKH_KH1_VERSION)
        return kkh_fail(error, version > KKH_KH1_VERSION ? KKH_ERROR_UNSUPPORTED : KKH_ERROR_FORMAT,
                        "the code has version %d, which \"kh1.\" never has", version);
    if (!reader->overrun && key != key_of(look))
        return kkh_fail(error, KKH_ERROR_MISMATCH,
                        "the code is from a pack with other sliders (its key is %04X, this pack's is %04X)",
                        (unsigned)key, (unsigned)key_of(look));
    kkh_look_item *hair = kkh_look_edit(look, KKH_LOOK_HAIR, 0);
    read_colour(reader, kkh_look_edit(look, KKH_LOOK_SKIN, 0)->colours[0]);
    read_colour(reader, kkh_look_edit(look, KKH_LOOK_EYES, 0)->colours[0]);
    read_colour(reader, hair->colours[KKH_ITEM_ROOT]);
    read_colour(reader, hair->colours[KKH_ITEM_TIP]);
    hair->numbers[KKH_ITEM_LENGTH] = 2.0f * kkh_channel_from_byte(kkh_read_u8(reader));
    const kkh_span style = read_name(reader);
    if (reader->overrun)
        return kkh_fail(error, KKH_ERROR_FORMAT, "the code is cut short");
    return kkh_look_name_item(hair, style, KKH_ERROR_FORMAT, error);
}

static layout_fit worse(layout_fit a, layout_fit b)
{
    return a < b ? a : b;
}

static layout_fit read_garments(kkh_reader *reader, kkh_look *look, kkh_error *refusal)
{
    layout_fit fit = FIT_EXACT;
    for (uint32_t count = kkh_read_u8(reader); count > 0 && !reader->overrun; count--) {
        kkh_look_item garment = kkh_item_blank(KKH_LOOK_CLOTHES);
        const kkh_span name = read_name(reader);
        read_colour(reader, garment.colours[0]);
        if (fit == FIT_REFUSED)
            continue;
        if (name.length > NAME_BYTES)
            fit = FIT_ODD;
        if (kkh_span_trim(name).length == 0)
            kkh_set_error(refusal, KKH_ERROR_FORMAT, "a garment in the code has no name");
        else if (kkh_look_name_item(&garment, name, KKH_ERROR_FORMAT, refusal) == KKH_OK &&
                 kkh_look_put(look, &garment, refusal) == KKH_OK)
            continue;
        fit = FIT_REFUSED;
    }
    return fit;
}

static layout_fit read_sliders(kkh_reader *reader, kkh_look *look)
{
    const uint32_t count = kkh_look_cooked_slider_count(look);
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

/* Layout B wins a tie, since layout A's bitmap is unlikely to read as whole garments by chance. */
kkh_status kkh_kh1_read(kkh_look *look, kkh_bytes payload, kkh_error *error)
{
    if (payload.size > KKH_KH1_MAX_BYTES)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "the code is longer than any look's");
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
        const bool dressed = garments_fit == FIT_EXACT && kkh_look_count(&as_b, KKH_LOOK_CLOTHES) > 0;
        return kkh_fail(error, KKH_ERROR_FORMAT, "the code %s",
                        (dressed ? reader_b : reader_a).overrun ? "is cut short" : "goes on past its end");
    }
    kkh_look_assign(look, fit_b >= fit_a ? &as_b : &as_a);
    (void)kkh_look_settle_ancestry(look, KKH_ANCESTRY_TOLERANCE);
    return KKH_OK;
}

kkh_span kkh_kh1_name(const char *name)
{
    return kkh_span_trim((kkh_span){name, kkh_look_printable_length(kkh_span_of(name), NAME_BYTES)});
}

static uint8_t *write_colour(uint8_t *at, const float colour[3])
{
    for (size_t channel = 0; channel < 3; channel++)
        *at++ = kkh_channel_to_byte(colour[channel]);
    return at;
}

static uint8_t *write_name(uint8_t *at, const char *name)
{
    const kkh_span kept = kkh_kh1_name(name);
    *at++ = (uint8_t)kept.length;
    memcpy(at, kept.start, kept.length);
    return at + kept.length;
}

static uint8_t *write_sliders(uint8_t *at, const kkh_look *look)
{
    const uint32_t count = kkh_look_cooked_slider_count(look);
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

/* Compares an item with the same one as the code gives it back. */
static void report_item(const kkh_look_item *item, const kkh_look_item *carried, const kkh_reporter *reporter)
{
    const char *noun = kkh_slot_row_of(item->slot)->noun;
    const char *subject = item->name[0] ? item->name : noun;
    if (item->name[0] && !carried->name[0]) {
        kkh_note(reporter, KKH_NOTE_SKIPPED, subject, "A kh1 code has no room for the %s \"%s\".", noun,
                 subject);
        return;
    }
    if (strcmp(item->name, carried->name) != 0)
        kkh_note(reporter, KKH_NOTE_CLAMPED, subject, "A kh1 code cuts the name \"%s\" to \"%s\".", subject,
                 carried->name);
    if (item->material[0])
        kkh_note(reporter, KKH_NOTE_SKIPPED, subject, "A kh1 code has no room for the material of \"%s\".",
                 subject);
    KKH_EACH_PROPERTY (property, item->slot)
        if (!kkh_property_equals(property, kkh_item_value(item, property), kkh_item_value(carried, property)))
            kkh_note(reporter, KKH_NOTE_SKIPPED, subject, "A kh1 code has no room for the %s of \"%s\".",
                     property->shown.name, subject);
}

static void report_losses(const kkh_look *look, kkh_bytes payload, const kkh_reporter *reporter)
{
    kkh_look carried;
    kkh_look_init(&carried, look->pack);
    (void)kkh_kh1_read(&carried, payload, NULL);
    for (uint32_t slider = kkh_look_cooked_slider_count(look); slider < kkh_look_slider_count(look);
         slider++) {
        const char *name = look->pack->sliders[slider].shown.name;
        if (look->values[slider] != carried.values[slider])
            kkh_note(reporter, KKH_NOTE_SKIPPED, name, "A kh1 code has no room for the slider \"%s\".", name);
    }
    for (const kkh_look_item *item = look->items; item < look->items + kkh_look_item_count(look); item++) {
        const kkh_look_item blank = kkh_item_blank(item->slot);
        const uint32_t index =
            kkh_slot_is_list(item->slot) ? kkh_look_find(&carried, item->slot, kkh_kh1_name(item->name)) : 0;
        report_item(item, index == KKH_NONE ? &blank : kkh_look_at(&carried, item->slot, index), reporter);
    }
}

size_t kkh_kh1_write(const kkh_look *look, uint8_t *payload, const kkh_reporter *reporter)
{
    kkh_look quantised = *look;
    kkh_look_quantise(&quantised, reporter);
    const kkh_look_item *hair = kkh_look_hair(&quantised);
    uint8_t *at = payload;
    *at++ = KKH_KH1_VERSION;
    *at++ = (uint8_t)key_of(look);
    *at++ = (uint8_t)(key_of(look) >> 8);
    at = write_colour(at, kkh_look_skin(&quantised));
    at = write_colour(at, kkh_look_iris(&quantised));
    at = write_colour(at, hair->colours[KKH_ITEM_ROOT]);
    at = write_colour(at, hair->colours[KKH_ITEM_TIP]);
    *at++ = kkh_channel_to_byte(0.5f * hair->numbers[KKH_ITEM_LENGTH]);
    at = write_name(at, hair->name);
    *at++ = (uint8_t)kkh_look_count(look, KKH_LOOK_CLOTHES);
    for (uint32_t index = 0; index < kkh_look_count(look, KKH_LOOK_CLOTHES); index++) {
        const kkh_look_item *garment = kkh_look_at(&quantised, KKH_LOOK_CLOTHES, index);
        at = write_colour(write_name(at, garment->name), garment->colours[0]);
    }
    const size_t size = (size_t)(write_sliders(at, &quantised) - payload);
    KKH_ASSERT(size <= LONGEST_PAYLOAD);
    if (reporter && reporter->note)
        report_losses(&quantised, (kkh_bytes){payload, size}, reporter);
    return size;
}
