/* What users stored with the first release must open, whole, in every later one. Never remake these files. */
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

static void assert_opens(const kkh_pack *pack, const char *path, bool is_code)
{
    kkh_look expected = released_person(pack), look = default_look(pack);
    if (is_code)
        kkh_look_quantise(&expected, NULL);
    kkh_error error;
    assert_ok(kkh_look_load(&look, test_source_path(path).text, NULL, &error), error);
    assert_true(kkh_look_equals(&look, &expected));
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

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_first_releases_saves_open),
                                       cmocka_unit_test(the_first_releases_codes_open)};
    return RUN_TESTS(tests);
}
