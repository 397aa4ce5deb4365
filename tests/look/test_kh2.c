/* What "kh2." codes promise: typos refused, found in chat, short, and stable. */
#include "look/looks.h"

#include "base/decimal.h"
#include "look/code/kh2.h"
#include "look/ids.h"

#include <stdio.h>
#include <stdlib.h>

static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

static void assert_typo_is_refused(kkh_look *look, const char *typo, const char *code)
{
    if (strcmp(typo, code) != 0 && kkh_look_from_code(look, typo, NULL) == KKH_OK)
        fail_msg("%s was taken for %s", typo, code);
}

static size_t try_every_typo(kkh_look *look, const char *code)
{
    char typo[KKH_LOOK_CODE_SIZE + 1];
    size_t tried = 0;
    const int length = (int)strlen(code);
    for (int at = 2; at <= length; at++) { /* "kh" may be in any case, and any text may come before it */
        for (const char *letter = letters; *letter; letter++, tried += 2) {
            (void)snprintf(typo, sizeof typo, "%.*s%c%s", at, code, *letter, code + at);
            assert_typo_is_refused(look, typo, code);
            (void)snprintf(typo, sizeof typo, "%.*s%c%s", at, code, *letter, code + at + (at < length));
            assert_typo_is_refused(look, typo, code);
        }
        (void)snprintf(typo, sizeof typo, "%.*s%s", at, code, code + at + (at < length));
        assert_typo_is_refused(look, typo, code);
        for (int other = at + 1; other < length; other++, tried++) {
            (void)snprintf(typo, sizeof typo, "%s", code);
            typo[at] = code[other];
            typo[other] = code[at];
            assert_typo_is_refused(look, typo, code);
        }
    }
    return tried + (size_t)length - 2;
}

static void every_wrong_swapped_dropped_or_added_letter_is_refused(void **state)
{
    (void)state;
    size_t tried = 0;
    bool seen[4] = {false}; /* the last letter has 0, 2 or 4 spare bits */
    for (uint64_t seed = 0; !(seen[0] && seen[2] && seen[3]); seed++) {
        kkh_look look = random_look(test_pack(), seed, 0);
        const code_text code = code_of(&look);
        if (!seen[strlen(code.text) % 4])
            tried += try_every_typo(&look, code.text);
        seen[strlen(code.text) % 4] = true;
        assert_string_equal(code_of(&look).text, code.text);
    }
    print_message("%zu typos, none taken\n", tried);
}

static void a_code_is_found_in_chat_and_in_a_url(void **state)
{
    (void)state;
    static const char *const forms[][2] = {{"[21:04] Ann: try this one ", " and tell me"},
                                           {"https://example.com/play?v=2&look=", "&lang=en#top"},
                                           {"codes start with kh2. or kh1. so (", ")."},
                                           {"look%3A%20", "%20ok"},
                                           {"first line\n**", "**\nthanks"}};
    kkh_look look = random_look(test_pack(), 3, 0);
    code_text codes[2];
    assert_int_equal(kkh_look_to_kh1(&look, codes[1].text, sizeof codes[1].text, NULL, NULL), KKH_OK);
    assert_int_equal(kkh_look_from_code(&look, codes[1].text, NULL), KKH_OK); /* so that both hold it whole */
    codes[0] = code_of(&look);
    for (size_t at = 0; at < 2 * KKH_COUNT_OF(forms); at++) {
        char line[2 * KKH_LOOK_CODE_SIZE];
        (void)snprintf(line, sizeof line, "%s%s%s", forms[at / 2][0], codes[at % 2].text, forms[at / 2][1]);
        kkh_look pasted = default_look(test_pack()), loaded = pasted;
        kkh_error error;
        assert_ok(kkh_look_from_code(&pasted, line, &error), error);
        assert_ok(kkh_look_load_memory(&loaded, line, strlen(line), NULL, &error), error);
        kkh_look alone = default_look(test_pack()); /* kh1 does not carry all of a look */
        assert_ok(kkh_look_from_code(&alone, codes[at % 2].text, &error), error);
        assert_true(kkh_look_equals(&pasted, at % 2 ? &alone : &look) && kkh_look_equals(&loaded, &pasted));
    }
    assert_refused(test_pack(), "kh3.AAAA", KKH_ERROR_UNSUPPORTED, "later release");
}

static void names_travel_in_full_and_in_every_slot(void **state)
{
    (void)state;
    kkh_look look = default_look(test_pack()), read = look;
    char name[KKH_LOOK_NAME_SIZE] = {0};
    memset(name, 'n', sizeof name - 1);
    KKH_EACH_SLOT (slot)
        for (uint32_t index = 0; index < kkh_look_slot_info(slot)->capacity; index++) {
            name[sizeof name - 2] = (char)('a' + index);
            assert_int_equal(kkh_look_add_item(&look, slot, name, NULL), KKH_OK);
        }
    for (uint32_t slider = 0; slider < kkh_look_slider_count(&look); slider++)
        kkh_look_set_at(&look, slider, 0.37f);
    assert_int_equal(kkh_look_from_code(&read, code_of(&look).text, NULL), KKH_OK);
    kkh_look_quantise(&look, NULL);
    assert_true(kkh_look_equals(&read, &look));
    assert_int_equal(kkh_look_count(&read, KKH_LOOK_CLOTHES), 16);
}

static void set_or_not(kkh_look *look, kkh_look_item *item, const char *property, float chance,
                       kkh_random *random)
{
    float value[3];
    for (size_t at = 0; at < 3; at++)
        value[at] = kkh_random_between(random, 0.05f, 1.0f);
    if (kkh_random_between(random, 0.0f, 1.0f) < chance)
        assert_int_equal(kkh_look_set_property(look, item->slot, item->name, property, value, NULL), KKH_OK);
}

/* Far more than a street has. The names stand in for built-in ones, whose ids are as short. */
static void adorn(kkh_look *look, kkh_random *random)
{
    kkh_look_add_item(look, KKH_LOOK_BROWS, "wavy", NULL);
    kkh_look_add_item(look, KKH_LOOK_LASHES, "wavy", NULL);
    if (kkh_look_get(look, GENDER) > 0.5f)
        kkh_look_add_item(look, KKH_LOOK_BEARD, "wavy", NULL);
    for (int at = 0; at < 2; at++) {
        kkh_look_add_item(look, KKH_LOOK_MARKS, at ? "wavy" : "puff", NULL);
        kkh_look_wear(look, at ? "wavy" : "puff", (const float[]){0.1f, 0.2f, 0.3f}, NULL);
    }
    for (kkh_look_item *item = look->items; item < look->items + kkh_look_item_count(look); item++)
        KKH_EACH_PROPERTY (property, item->slot) {
            const float chance = !item->name[0] ? 0.0f : item->slot == KKH_LOOK_CLOTHES ? 0.3f : 0.7f;
            set_or_not(look, item, property->shown.name, chance, random);
        }
}

static size_t kh1_length(const kkh_look *look)
{
    code_text code;
    assert_int_equal(kkh_look_to_kh1(look, code.text, sizeof code.text, NULL, NULL), KKH_OK);
    return strlen(code.text);
}

static void codes_are_shorter_than_kh1_and_leave_room_for_more_items(void **state)
{
    (void)state;
    enum {
        PEOPLE = 500
    };
    size_t plain = 0, old = 0, adorned = 0, longest = 0;
    kkh_random random = {1};
    for (uint64_t seed = 0; seed < PEOPLE; seed++) {
        kkh_look look = random_look(test_pack(), seed, 0);
        const size_t length = strlen(code_of(&look).text);
        if (kkh_look_count(&look, KKH_LOOK_MARKS) == 0 && !kkh_look_get_asset(&look, KKH_LOOK_BEARD)[0])
            assert_true(length <= kh1_length(&look));
        plain += length;
        old += kh1_length(&look);
        longest = length > longest ? length : longest;
        adorn(&look, &random);
        adorned += strlen(code_of(&look).text);
    }
    print_message("mean letters: kh2 %zu (longest %zu), kh1 %zu, kh2 with more items %zu\n", plain / PEOPLE,
                  longest, old / PEOPLE, adorned / PEOPLE);
    assert_true(plain <= (size_t)220 * PEOPLE);
    assert_true(longest < 2400); /* the first release's KKH_LOOK_CODE_SIZE */
}

static void assert_no_longer_than_kh1(const kkh_look *look)
{
    const code_text code = code_of(look);
    assert_true(strlen(code.text) <= kh1_length(look));
    kkh_look read = default_look(test_pack()), rounded = *look;
    assert_int_equal(kkh_look_from_code(&read, code.text, NULL), KKH_OK);
    kkh_look_quantise(&rounded, NULL);
    assert_true(kkh_look_equals(&read, &rounded));
}

static void codes_are_no_longer_than_kh1_however_many_sliders_move(void **state)
{
    (void)state;
    (void)test_makehuman_pack();
    for (uint64_t seed = 0; seed <= 200; seed++) {
        kkh_look look = wild_look(test_pack(), seed, (float)seed / 200.0f);
        assert_no_longer_than_kh1(&look);
        const kkh_random_options colours = {sizeof colours, .aspects = KKH_RANDOM_COLOURS};
        kkh_look dyed = look;
        kkh_look_randomise(&dyed, seed, &colours, NULL);
        for (int which = KKH_COLOUR_SKIN; which <= KKH_COLOUR_HAIR_TIP; which++)
            kkh_look_set_colour(&look, (kkh_look_colour)which,
                                kkh_look_get_colour(&dyed, (kkh_look_colour)which));
        kkh_look_set_hair_length(&look, 0.3f);
        assert_no_longer_than_kh1(&look);
        kkh_look_set_hair(&look, seed % 2 ? "\xC3\xA9" : "long", NULL);
        for (uint32_t at = 0; at <= seed % KKH_LOOK_GARMENTS; at++) /* short names favour kh1 */
            kkh_look_wear(&look, (const char[]){(char)('a' + at), 0}, (const float[]){0.1f, 0.2f, 0.3f},
                          NULL);
        assert_no_longer_than_kh1(&look);
    }
}

static void the_plain_form_is_frozen_and_refuses_typos(void **state)
{
    (void)state;
    kkh_look look = default_look(test_makehuman_pack()), read = look;
    const float colour[3] = {0.2f, 0.4f, 0.6f};
    for (uint32_t id = 0; id < 291; id++)
        if (id * id % 13 < 4 && !strstr(kkh_slider_of_id(id), "macrodetails"))
            kkh_look_set(&look, kkh_slider_of_id(id), (id % 2 ? 1.0f : -1.0f) * (float)(id % 7 + 2) / 8.0f);
    for (int which = KKH_COLOUR_SKIN; which <= KKH_COLOUR_HAIR_TIP; which++)
        kkh_look_set_colour(&look, (kkh_look_colour)which, colour);
    kkh_look_set_hair(&look, "bun", NULL);
    kkh_look_wear(&look, "obi", colour, NULL);
    kkh_look_wear(&look, "gi", colour, NULL);
    kkh_look_quantise(&look, NULL);
    static const char frozen[] =
        "kh2.hzNmmTNmmYAzZpkzZplidW6Db2JpM2aZAmdpM2aZA3JCTsgJOSEn5ISckBNyQk7ICTkhJ-SEnJAT"
        "ckJOAAg5ISKgAF-vfxD-X85P3hD-QJ8w3hCvAL8w3l_uT78w_iCfT78QzgCfT95A7gCfMK8g7gC_X84g"
        "7k_-QM4gnxCvQM4A3l-vQO4w_l-vIL8Q_l_OT94Q_kCfMN4QrwC_MN5f_iCfT78Qn0C_3kCVjhvq";
    assert_string_equal(code_of(&look).text, frozen);
    (void)try_every_typo(&read, frozen);
    assert_int_equal(kkh_look_from_code(&read, frozen, NULL), KKH_OK);
    assert_true(kkh_look_equals(&read, &look));

    kkh_look_set_property(&look, KKH_LOOK_CLOTHES, "gi", "colour2", colour, NULL); /* only records hold it */
    assert_int_equal(kkh_look_from_code(&read, code_of(&look).text, NULL), KKH_OK);
    kkh_look_quantise(&look, NULL);
    assert_true(kkh_look_equals(&read, &look));
}

static void a_code_outlives_its_pack_and_names_a_slider_that_is_lacking(void **state)
{
    (void)state;
    kkh_pack *tiny =
        kkh_pack_open(test_source_path("tests/fixtures/release-1/tiny.kkhpack").text, NULL, NULL);
    kkh_look small = default_look(tiny), large = default_look(test_pack());
    kkh_look_set(&small, GENDER, 1.0f);
    assert_int_equal(kkh_look_from_code(&large, code_of(&small).text, NULL), KKH_OK);
    assert_true(kkh_look_get(&large, GENDER) == 1.0f);

    kkh_look_set(&large, HUMP, 0.5f);
    assert_refused(tiny, code_of(&large).text, KKH_ERROR_MISMATCH, "\"" HUMP "\", which this game lacks");
    assert_int_equal(kkh_look_set(&small, "torso/torso-width-decr|incr", -1.0f), KKH_OK); /* it has no id */
    assert_refused(test_pack(), code_of(&small).text, KKH_ERROR_MISMATCH, "\"torso/torso-width-decr|incr\"");
    kkh_look read = default_look(tiny);
    assert_int_equal(kkh_look_from_code(&read, code_of(&small).text, NULL), KKH_OK);
    assert_true(kkh_look_get(&read, "torso/torso-width-decr|incr") == -1.0f);
    kkh_pack_destroy(tiny);
}

static void assert_records_refused(const char *bits, kkh_status code, const char *cause)
{
    uint8_t payload[64] = {KKH_KH2_VERSION};
    size_t count = 0;
    for (; *bits; bits++)
        if (*bits != ' ') {
            payload[2 + count / 8] |= (uint8_t)((*bits - '0') << (7 - count % 8));
            count++;
        }
    payload[1] = (uint8_t)((count + 7) / 8);
    const uint32_t checksum = kkh_kh2_checksum(payload, 2u + payload[1]);
    memcpy(payload + 2 + payload[1], &checksum, sizeof checksum);
    kkh_look look = default_look(test_pack());
    kkh_error error = {0};
    assert_int_equal(kkh_look_from_bytes(&look, payload, 6u + payload[1], &error), code);
    assert_contains(error.message, cause);
}

static void what_a_later_release_added_is_refused_and_never_dropped(void **state)
{
    (void)state;
    const kkh_status later = KKH_ERROR_UNSUPPORTED;
    assert_records_refused("1111111111111111 0 00", later, "kind of item 61");
    assert_records_refused("11010 01 1111111111111111 0 000000 0 0 000", later, "built-in item 1024");
    assert_records_refused("11010 00 0 1111111111111111 0", later, "hairstyle property 15");
    assert_records_refused("001 0 0 000001 111 1111111 0 0000000 111 00000010 000", later, "slider 896");
    assert_records_refused("11011 00 0 0 000", KKH_ERROR_FORMAT, "malformed"); /* a garment with no name */
    assert_records_refused("000 00000 00000000", KKH_ERROR_FORMAT, "malformed");
}

static void every_built_in_slider_and_item_has_one_id(void **state)
{
    (void)state;
    for (uint32_t id = 0; kkh_name_of_id(id); id++)
        assert_int_equal(kkh_name_id(kkh_name_of_id(id)), id);
    kkh_wardrobe *wardrobe = kkh_wardrobe_create(NULL, NULL);
    kkh_hairstyles *styles = kkh_hairstyles_create(NULL, NULL, NULL);
    const uint32_t garments = kkh_wardrobe_count(wardrobe);
    for (uint32_t at = 0; at < garments + kkh_hairstyles_count(styles); at++) {
        const char *name = at < garments ? kkh_wardrobe_at(wardrobe, at)->name
                                         : kkh_hairstyles_at(styles, at - garments)->name;
        if (kkh_name_id(name) == KKH_NONE)
            fail_msg("append \"%s\" to `names` in src/look/ids.c", name);
    }
    kkh_hairstyles_destroy(styles);
    kkh_wardrobe_destroy(wardrobe);
    for (uint32_t slider = 0; slider < test_makehuman_pack()->info.slider_count; slider++)
        assert_int_not_equal(kkh_slider_id(test_makehuman_pack(), slider), KKH_NONE);
}

/* The line that tests/fixtures/release-2/ids.txt has for "KIND NUMBER [NUMBER]", from today's tables. */
static void describe(kkh_span line, char *text, size_t capacity)
{
    const kkh_span kind = kkh_span_take_word(&line);
    uint32_t id = 0, index = 0;
    assert_true(kkh_span_to_index(kkh_span_take_word(&line), &id));
    if (!kkh_span_equals(kind, "property")) {
        const kkh_slot_info *slot = kkh_look_slot_info((kkh_look_slot)id);
        const char *name = kkh_span_equals(kind, "name")     ? kkh_name_of_id(id)
                           : kkh_span_equals(kind, "slider") ? kkh_slider_of_id(id)
                           : slot                            ? slot->name
                                                             : NULL;
        (void)snprintf(text, capacity, "%.*s %u %s", KKH_SPAN_ARGS(kind), (unsigned)id, name ? name : "");
        return;
    }
    assert_true(kkh_span_to_index(kkh_span_take_word(&line), &index));
    assert_non_null(kkh_look_slot_property((kkh_look_slot)id, index));
    const kkh_property_row *row = &kkh_slot_row_of((kkh_look_slot)id)->properties[index];
    int at = snprintf(text, capacity, "property %u %u %s %s %s %u", (unsigned)id, (unsigned)index,
                      row->shown.name, kkh_decimal(row->shown.minimum).text,
                      kkh_decimal(row->shown.maximum).text, (unsigned)row->shown.steps);
    for (size_t part = 0; part < kkh_property_width(row); part++)
        at += snprintf(text + at, capacity - (size_t)at, " %s",
                       kkh_decimal(kkh_property_default(row)[part]).text);
}

static void the_tables_only_grow(void **state)
{
    (void)state;
    size_t size = 0;
    char *frozen = test_read_file(test_source_path("tests/fixtures/release-2/ids.txt").text, &size);
    kkh_text text = {.unread = {frozen, size}};
    while (kkh_text_next_line(&text)) {
        char today[256];
        describe(text.line, today, sizeof today);
        if (!kkh_span_equals(text.line, today))
            fail_msg("stored codes need \"%.*s\", which is now \"%s\"", KKH_SPAN_ARGS(text.line), today);
    }
    assert_true(text.line_number > 400);
    free(frozen);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_wrong_swapped_dropped_or_added_letter_is_refused),
        cmocka_unit_test(a_code_is_found_in_chat_and_in_a_url),
        cmocka_unit_test(names_travel_in_full_and_in_every_slot),
        cmocka_unit_test(codes_are_shorter_than_kh1_and_leave_room_for_more_items),
        cmocka_unit_test(codes_are_no_longer_than_kh1_however_many_sliders_move),
        cmocka_unit_test(the_plain_form_is_frozen_and_refuses_typos),
        cmocka_unit_test(a_code_outlives_its_pack_and_names_a_slider_that_is_lacking),
        cmocka_unit_test(what_a_later_release_added_is_refused_and_never_dropped),
        cmocka_unit_test(every_built_in_slider_and_item_has_one_id),
        cmocka_unit_test(the_tables_only_grow)};
    return RUN_TESTS(tests);
}
