#include "support/edited.h"

#include <string.h>

static kkh_look *load(const char *text, test_text *log)
{
    kkh_error error;
    kkh_look *look = kkh_look_create(test_pack(), &error);
    const kkh_reporter reporter = test_log_notes(log);
    assert_ok(kkh_look_load_memory(look, text, strlen(text), &reporter, &error), error);
    return look;
}

static void a_preset_is_a_look(void **state)
{
    (void)state;
    test_text log;
    const test_text preset = test_fixture("kkhuman/human.preset.json");
    kkh_look *look = load(preset.text, &log);
    assert_string_equal(log.text, "\"third-eye\" is not a target of this pack, and was skipped.\n");
    assert_true(kkh_look_get(look, "macrodetails/Age") == 0.75f);
    assert_true(kkh_look_get(look, "macrodetails/Gender") == 0.0f);
    assert_true(kkh_look_get(look, "macrodetails/African") == 0.5f);
    assert_true(kkh_look_get(look, "breast/BreastSize") == 0.25f);
    assert_true(kkh_look_get(look, "nose/nose-hump-decr|incr") == -0.375f);
    assert_true(kkh_look_get(look, "ears/l-ear-flap-decr|incr") == 1.0f);
    assert_true(kkh_look_get(look, "ears/r-ear-flap-decr|incr") == 0.0f);
    assert_true(kkh_look_get(look, "head/head-oval") == 0.25f);
    assert_string_equal(kkh_look_get_hair(look), "long01");
    assert_string_equal(kkh_look_get_garment(look, 1, NULL), "plain shirt");
    assert_string_equal(kkh_look_get_asset(look, KKH_LOOK_SKIN), "old_female");

    kkh_buffer *saved = kkh_look_save_memory(look, KKH_LOOK_KKHUMAN, NULL);
    assert_null(strstr(kkh_buffer_data(saved), "phenotype"));
    kkh_buffer_destroy(saved);
    kkh_look_destroy(look);
}

static void what_is_wrong_is_named(void **state)
{
    (void)state;
    static const char *const edits[][3] = {{"0.75", "\"old\"", "\"age\" is not a number"},
                                           {"0.75", "7", "out of range"},
                                           {"\"cupsize\"", "\"wings\"", "\"wings\" is not a slider"},
                                           {"\"value\": 0.5", "\"weight\": 0.5", "\"nose-hump-decr\" lacks"},
                                           {"null", "3", "\"proxy\" holds the wrong kind"}};
    for (size_t at = 0; at < sizeof edits / sizeof *edits; at++) {
        test_text log;
        test_text preset = test_fixture("kkhuman/human.preset.json");
        test_edit(&preset, edits[at][0], edits[at][1]);
        kkh_look_destroy(load(preset.text, &log));
        assert_contains(log.text, edits[at][2]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_preset_is_a_look),
                                       cmocka_unit_test(what_is_wrong_is_named)};
    return RUN_TESTS(tests);
}
