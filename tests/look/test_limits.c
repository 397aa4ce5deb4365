#include "look/looks.h"

#include "look/limits.h"

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

static void assert_fails(const kkh_look *look, kkh_limits limits, kkh_status code, const char *cause)
{
    kkh_error error = {0};
    limits.size = sizeof limits;
    assert_int_equal(kkh_look_check(look, &limits, &error), code);
    assert_contains(error.message, cause);
}

static void a_check_says_why_a_look_fails(void **state)
{
    (void)state;
    kkh_look look = default_look(test_pack());
    kkh_look_set(&look, HUMP, 0.1f);
    kkh_look_set_hair(&look, "afro", NULL);
    kkh_look_wear(&look, "jeans", NULL, NULL);
    assert_int_equal(kkh_look_check(&look, NULL, NULL), KKH_OK);
    const kkh_status no = KKH_ERROR_NOT_ALLOWED;
    assert_fails(&look, (kkh_limits){.min_years = 30.0f}, no,
                 "age is 25 years, and the game allows at least 30");
    assert_fails(&look, (kkh_limits){.max_years = 20.0f}, no, "at most 20");
    assert_fails(&look, (kkh_limits){.min_height = 1.8f}, no, "cm, and the game allows at least 180");
    assert_fails(&look, (kkh_limits){.max_height = 1.5f}, no, "at most 150");
    assert_fails(&look, (kkh_limits){.banned_sliders = NAMES("nose")}, no, HUMP);
    assert_fails(&look, (kkh_limits){.allowed_hair = NAMES("long")}, no, "hairstyle \"afro\"");
    assert_fails(&look, (kkh_limits){.allowed_garments = NAMES(NULL)}, no, "garment \"jeans\"");
    kkh_look_set_asset(&look, KKH_LOOK_PROXY, "skeleton", NULL);
    assert_fails(&look, (kkh_limits){.allowed_items = NAMES("scar")}, no, "proxy \"skeleton\"");
    assert_fails(&look, (kkh_limits){.banned_sliders = NAMES("noes")}, KKH_ERROR_NOT_FOUND, "noes");
    assert_fails(&look, (kkh_limits){.max_years = 12.0f}, KKH_ERROR_ARGUMENT, "no age");
    assert_fails(&look, (kkh_limits){.min_height = NAN}, KKH_ERROR_ARGUMENT, "no range");

    kkh_look_set(&look, AGE, kkh_age_from_years(17.9f));
    assert_fails(&look, (kkh_limits){0}, no, "17.9 years, and the game allows at least 18");
    kkh_look_set(&look, AGE, kkh_age_from_years(17.999f));
    assert_fails(&look, (kkh_limits){0}, no, "17.9 years, and the game allows at least 18");
    kkh_look_set(&look, "breast/BreastSize", 1.0f);
    assert_fails(&look, (kkh_limits){.min_years = 1.0f}, no, "may not move under 18");
}

static void any_look_is_pulled_inside_and_so_is_its_code(void **state)
{
    (void)state;
    const kkh_limits games[] = {
        {.size = sizeof(kkh_limits)},
        {sizeof(kkh_limits), 20.0f, 40.0f, 1.6f, 1.9f, NAMES("measure", HUMP, "macrodetails/Asian"),
         NAMES("jeans"), NAMES("t-shirt"), NAMES("jeans")},
        {.size = sizeof(kkh_limits), .min_height = 1.74f, .max_height = 1.76f},
        {.size = sizeof(kkh_limits), .min_years = 6.0f, .max_years = 12.0f, .max_height = 1.45f},
    };
    for (uint64_t seed = 0; seed < 240; seed++) {
        const kkh_limits *limits = &games[seed / 2 % KKH_COUNT_OF(games)];
        kkh_look look = unrounded_look(seed);
        kkh_error error;
        kkh_look_set(&look, AGE, (float)(seed % 23) / 22.0f);
        assert_ok(kkh_look_constrain(&look, limits, NULL, &error), error);
        assert_ok(kkh_look_check(&look, limits, &error), error);
        kkh_look again = look;
        assert_ok(kkh_look_constrain(&again, limits, NULL, &error), error);
        assert_true(kkh_look_equals(&again, &look));
        kkh_look_quantise(&look, NULL);
        assert_ok(kkh_look_check(&look, limits, &error), error);
    }
}

static void a_game_may_ask_for_one_age(void **state)
{
    (void)state;
    for (int whole = 1; whole <= 90; whole++) {
        const float years = (float)whole;
        const kkh_limits limits = {.size = sizeof limits, .min_years = years, .max_years = years};
        kkh_look look = default_look(test_pack());
        kkh_error error;
        assert_ok(kkh_look_constrain(&look, &limits, NULL, &error), error);
        kkh_look_quantise(&look, NULL);
        assert_ok(kkh_look_check(&look, &limits, &error), error);
        const float age = kkh_look_get(&look, AGE);
        assert_true(age >= kkh_age_from_years(years) && kkh_age_to_years(age) < years + 0.52f);
    }
}

static void constraining_moves_little_and_says_what(void **state)
{
    (void)state;
    kkh_look look = random_look(test_pack(), 4, 0);
    const kkh_look before = look;
    kkh_limits limits = {.size = sizeof limits, .min_height = 3.5f};
    test_text log;
    const kkh_reporter reporter = test_log_notes(&log);
    assert_int_equal(kkh_look_constrain(&look, &limits, &reporter, NULL), KKH_ERROR_NOT_ALLOWED);
    assert_true(kkh_look_equals(&look, &before));
    limits.min_height = 2.0f;
    assert_int_equal(kkh_look_constrain(&look, &limits, &reporter, NULL), KKH_OK);
    assert_string_equal(log.text,
                        "The slider \"macrodetails-height/Height\" was moved to suit the game's limits.\n");
    float height = 0.0f;
    assert_int_equal(kkh_look_height(&look, &height, NULL), KKH_OK);
    assert_true(height >= 2.0f && height < 2.01f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_check_says_why_a_look_fails),
                                       cmocka_unit_test(any_look_is_pulled_inside_and_so_is_its_code),
                                       cmocka_unit_test(a_game_may_ask_for_one_age),
                                       cmocka_unit_test(constraining_moves_little_and_says_what)};
    return RUN_TESTS(tests);
}
