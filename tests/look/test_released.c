/* What users stored with a release must open, whole, in every later one. Never remake these files. */
#include "look/looks.h"

static kkh_look released_person(const kkh_pack *pack)
{
    static const uint8_t colours[][3] = {{0xA8, 0x74, 0x52}, {0x55, 0x70, 0x4A}, {0x21, 0x16, 0x0F},
                                         {0x55, 0x3A, 0x23}, {0x3B, 0x54, 0x80}, {0x8E, 0x2F, 0x32}};
    kkh_look look = default_look(pack);
    kkh_look_set(&look, GENDER, 0.2f);
    kkh_look_set(&look, AGE, 0.7f);
    kkh_look_set(&look, HUMP, -0.3f); /* which the tiny pack lacks */
    kkh_look_set_hair(&look, "long", NULL);
    kkh_look_set_hair_length(&look, 1.25f);
    for (int at = 0; at < 6; at++) {
        const float colour[3] = {kkh_channel_from_byte(colours[at][0]), kkh_channel_from_byte(colours[at][1]),
                                 kkh_channel_from_byte(colours[at][2])};
        if (at <= KKH_COLOUR_HAIR_TIP)
            kkh_look_set_colour(&look, (kkh_look_colour)at, colour);
        else
            kkh_look_wear(&look, at == 4 ? "jeans" : "polo", colour, NULL);
    }
    return look;
}

static void assert_opens_as(const kkh_look *expected, const char *path)
{
    kkh_look look = default_look(expected->pack);
    kkh_error error;
    assert_ok(kkh_look_load(&look, test_source_path(path).text, NULL, &error), error);
    assert_true(kkh_look_equals(&look, expected));
}

static void assert_opens(const kkh_pack *pack, const char *path, bool is_code)
{
    kkh_look expected = released_person(pack);
    if (is_code)
        kkh_look_quantise(&expected, NULL);
    assert_opens_as(&expected, path);
}

static void the_first_releases_saves_open(void **state)
{
    (void)state;
    assert_opens(test_pack(), "tests/fixtures/release-1/person.kkhuman", false);
    assert_opens(test_pack(), "tests/fixtures/release-1/person.mhm", false);
}

static void the_first_releases_codes_open(void **state)
{
    (void)state;
    kkh_pack *tiny =
        kkh_pack_open(test_source_path("tests/fixtures/release-1/tiny.kkhpack").text, NULL, NULL);
    assert_opens(tiny, "tests/fixtures/release-1/tiny.code", true);
    kkh_pack_destroy(tiny);
    assert_opens(test_makehuman_pack(), "tests/fixtures/release-1/person.code", true);
}

static kkh_look second_person(void)
{
    static const float grey[3] = {0.2f, 0.2f, 0.2f}, half[3] = {0.5f};
    kkh_look look = released_person(test_pack());
    kkh_look_set(&look, "ears/l-ear-lobe-decr|incr", 0.25f);
    kkh_look_set(&look, "ears/r-ear-lobe-decr|incr", 0.25f);
    kkh_look_set_asset(&look, KKH_LOOK_SKIN, "pale", NULL);
    kkh_look_set_asset(&look, KKH_LOOK_BROWS, "eyebrow001", NULL);
    kkh_look_wear(&look, "a coat whose name is far longer than thirty-two bytes, caf\xC3\xA9", grey, NULL);
    kkh_item_set_material(kkh_look_edit(&look, KKH_LOOK_CLOTHES, 2), kkh_span_of("coats/red.mhmat"), NULL);
    kkh_look_set_property(&look, KKH_LOOK_CLOTHES, "polo", "colour3", grey, NULL);
    kkh_look_set_property(&look, KKH_LOOK_CLOTHES, "polo", "fit", half, NULL);
    kkh_look_set_property(&look, KKH_LOOK_HAIR, NULL, "hairline", half, NULL);
    kkh_look_add_item(&look, KKH_LOOK_BEARD, "goatee", NULL);
    kkh_look_set_property(&look, KKH_LOOK_BEARD, NULL, "colour", grey, NULL);
    kkh_look_add_item(&look, KKH_LOOK_MARKS, "scar", NULL);
    kkh_look_set_property(&look, KKH_LOOK_MARKS, "scar", "strength", half, NULL);
    return look;
}

static void the_second_releases_saves_and_codes_open(void **state)
{
    (void)state;
    kkh_look expected = second_person();
    assert_opens_as(&expected, "tests/fixtures/release-2/person.kkhuman");
    assert_opens_as(&expected, "tests/fixtures/release-2/person.mhm");
    kkh_look_quantise(&expected, NULL);
    assert_opens_as(&expected, "tests/fixtures/release-2/person.code");

    /* Most sliders moved, and no two alike, which a code writes in another way. */
    expected = default_look(test_makehuman_pack());
    for (uint32_t slider = 0; slider < 200; slider++)
        kkh_look_set_at(&expected, slider, (float)(slider % 7) / 7.0f);
    kkh_look_quantise(&expected, NULL);
    assert_opens_as(&expected, "tests/fixtures/release-2/dense.code");

    kkh_pack *tiny =
        kkh_pack_open(test_source_path("tests/fixtures/release-1/tiny.kkhpack").text, NULL, NULL);
    expected = released_person(tiny);
    kkh_look_set(&expected, "torso/torso-width-decr|incr", -0.5f); /* which travels by name */
    kkh_look_quantise(&expected, NULL);
    assert_opens_as(&expected, "tests/fixtures/release-2/tiny.code");
    kkh_pack_destroy(tiny);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_first_releases_saves_open),
                                       cmocka_unit_test(the_first_releases_codes_open),
                                       cmocka_unit_test(the_second_releases_saves_and_codes_open)};
    return RUN_TESTS(tests);
}
