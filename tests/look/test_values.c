#include "look/looks.h"

static void sliders_clamp_and_refuse_what_is_wrong(void **state)
{
    (void)state;
    kkh_look look = default_look(test_pack());
    assert_int_equal(kkh_look_set(&look, HUMP, 7.0f), KKH_OK);
    assert_int_equal(kkh_look_set(&look, HUMP, NAN), KKH_ERROR_ARGUMENT);
    assert_true(kkh_look_get(&look, HUMP) == 1.0f);
    assert_int_equal(kkh_look_set(&look, "nose/nose-hump", 0.0f), KKH_ERROR_NOT_FOUND);
    assert_int_equal(kkh_look_set_at(&look, 5000, 0.0f), KKH_ERROR_ARGUMENT);
    kkh_error error;
    assert_int_equal(kkh_pack_find_slider(test_pack(), "nose/nose-hump", &error), KKH_NONE);
    assert_contains(error.message, HUMP);
}

static void one_ancestry_rescales_the_other_two(void **state)
{
    (void)state;
    kkh_look look = default_look(test_pack());
    kkh_look_set(&look, "macrodetails/Asian", 0.6f);
    kkh_look_set(&look, "macrodetails/African", 0.6f);
    assert_float_equal(kkh_look_get(&look, "macrodetails/Asian"), 0.3f, 1e-6f);
    assert_float_equal(kkh_look_get(&look, "macrodetails/Caucasian"), 0.1f, 1e-6f);
    kkh_look_set(&look, "macrodetails/African", 1.0f);
    kkh_look_set(&look, "macrodetails/African", 0.0f);
    assert_float_equal(kkh_look_get(&look, "macrodetails/Asian"), 0.5f, 1e-6f);
}

static void age_converts_to_and_from_years(void **state)
{
    (void)state;
    assert_true(isnan(kkh_age_from_years(NAN)) && isnan(kkh_age_to_years(NAN)));
    static const float stops[][2] = {
        {0.0f, 1.0f}, {0.1875f, 10.0f}, {0.5f, 25.0f}, {0.75f, 57.5f}, {1.0f, 90.0f}};
    for (size_t at = 0; at < KKH_COUNT_OF(stops); at++) {
        assert_float_equal(kkh_age_to_years(stops[at][0]), stops[at][1], 1e-5f);
        assert_float_equal(kkh_age_from_years(stops[at][1]), stops[at][0], 1e-6f);
    }
}

static void looks_copy_compare_mirror_and_reset(void **state)
{
    (void)state;
    const kkh_look original = unrounded_look(2), fresh = default_look(test_pack());
    kkh_look *look = kkh_look_create(test_pack(), NULL);
    assert_int_equal(kkh_look_copy(look, &original, NULL), KKH_OK);
    assert_true(kkh_look_equals(look, &original));
    kkh_look_mirror(look, KKH_MIRROR_SWAP);
    assert_false(kkh_look_equals(look, &original));
    kkh_look_mirror(look, KKH_MIRROR_SWAP);
    assert_true(kkh_look_equals(look, &original));
    kkh_look_set(look, "ears/l-ear-lobe-decr|incr", 0.25f);
    kkh_look_mirror(look, KKH_MIRROR_LEFT_TO_RIGHT);
    assert_true(kkh_look_get(look, "ears/r-ear-lobe-decr|incr") == 0.25f);
    kkh_look_reset(look);
    assert_true(kkh_look_equals(look, &fresh));
    const kkh_look packless = default_look(NULL);
    assert_int_equal(kkh_look_copy(look, &packless, NULL), KKH_ERROR_MISMATCH);
    kkh_look_destroy(look);
}

static void a_look_holds_sixteen_garments_with_printable_names(void **state)
{
    (void)state;
    kkh_look look = default_look(NULL);
    for (char name[] = "a"; name[0] <= 'q'; name[0]++)
        assert_int_equal(kkh_look_wear(&look, name, NULL, NULL),
                         name[0] < 'q' ? KKH_OK : KKH_ERROR_TOO_LARGE);
    assert_int_equal(kkh_look_take_off(&look, "a"), KKH_OK);
    assert_int_equal(kkh_look_take_off(&look, "a"), KKH_ERROR_NOT_FOUND);
    assert_string_equal(kkh_look_get_garment(&look, 0, NULL), "b");
    assert_int_equal(kkh_look_wear(&look, "two\nlines", NULL, NULL), KKH_ERROR_ARGUMENT);
    assert_null(kkh_look_get_garment(&look, 15, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(sliders_clamp_and_refuse_what_is_wrong),
                                       cmocka_unit_test(one_ancestry_rescales_the_other_two),
                                       cmocka_unit_test(age_converts_to_and_from_years),
                                       cmocka_unit_test(looks_copy_compare_mirror_and_reset),
                                       cmocka_unit_test(a_look_holds_sixteen_garments_with_printable_names)};
    return RUN_TESTS(tests);
}
