#include "support/support.h"

#include "base/json.h"

#include <locale.h>
#include <string.h>

static void json_keeps_text_as_text_and_numbers_in_order(void **state)
{
    static const char hostile[] = "\"}, 1.5 \\ \n \xC3\xA9";
    (void)state;
    kkh_writer out = {0};
    kkh_json_writer json = {.out = &out, .indented = true};
    kkh_json_begin_object(&json, NULL);
    kkh_json_string(&json, hostile, hostile);
    kkh_json_floats(&json, "list", (const float[]){0.1f, -2.5e-12f}, 2);
    kkh_json_float(&json, "last", 7.25f);
    kkh_json_end_object(&json);
    cJSON *root = NULL;
    float list[2];
    assert_int_equal(kkh_json_parse(out.data, out.size, 10, NULL, &root, NULL), KKH_OK);
    assert_string_equal(kkh_json_get_string(root, hostile, ""), hostile);
    assert_true(kkh_json_to_floats(kkh_json_get(root, "list"), list, 2) && list[0] == 0.1f &&
                list[1] == -2.5e-12f);
    assert_true(kkh_json_get_float(root, "last", 0.0f) == 7.25f);
    cJSON_Delete(root);
    kkh_arena_release(&out.arena);
}

static void bad_json_is_refused_with_its_line(void **state)
{
    static const char *const cases[][2] = {{"{\r\n\"a\": 1e999}", "line 2: a number"},
                                           {"{} x", "line 1: this is not"},
                                           {"[1,\n2,", "ends too soon"},
                                           {"[1,\n2 3 4]", "line 2: this is not"},
                                           {"[nul1]", "this is not"},
                                           {"[1null]", "this is not"},
                                           {"[\"\\u0000\"]", "zero character"},
                                           {"[1,2,3,4,5,6,7,8,9,10]", "over 8 values"}};
    (void)state;
    cJSON *root = NULL;
    kkh_error error;
    for (size_t at = 0; at < KKH_COUNT_OF(cases); at++) {
        assert_int_not_equal(kkh_json_parse(cases[at][0], strlen(cases[at][0]), 8, NULL, &root, &error),
                             KKH_OK);
        assert_contains(error.message, cases[at][1]);
    }
    char deep[KKH_JSON_MAX_DEPTH + 1];
    memset(deep, '[', sizeof deep);
    assert_int_equal(kkh_json_parse(deep, sizeof deep, 1000, NULL, &root, &error), KKH_ERROR_TOO_LARGE);
}

#ifdef __GLIBC__
static unsigned locale_reads;

/* Takes the place of the C library's, for cJSON too. */
struct lconv *localeconv(void)
{
    static struct lconv comma = {.decimal_point = ","};
    locale_reads++;
    return &comma;
}
#endif

static void numbers_and_nulls_are_told_apart_without_the_locale(void **state)
{
    static const char text[] = "{\"null\": null, \"a\": [1.5,null,-2,\"3 null\"], \"b\": "
                               "{\"c\":null,\"d\":[1e300,18446744073709551615]}}";
    (void)state;
    cJSON *root = NULL;
    assert_int_equal(kkh_json_parse(text, sizeof text - 1, 20, NULL, &root, NULL), KKH_OK);
    kkh_writer out = {0};
    kkh_json_copy(&(kkh_json_writer){.out = &out}, NULL, root);
    kkh_write_u8(&out, 0);
    assert_string_equal(out.data, "{\"null\":null,\"a\":[1.5,null,-2,\"3 "
                                  "null\"],\"b\":{\"c\":null,\"d\":[1e300,18446744073709551615]}}");
#ifdef __GLIBC__
    assert_int_equal(locale_reads, 0);
#endif
    cJSON_Delete(root);
    kkh_arena_release(&out.arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(json_keeps_text_as_text_and_numbers_in_order),
                                       cmocka_unit_test(bad_json_is_refused_with_its_line),
                                       cmocka_unit_test(numbers_and_nulls_are_told_apart_without_the_locale)};
    return RUN_TESTS(tests);
}
