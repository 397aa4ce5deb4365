/* Other languages. */
#include "session.h"

#include "creator/creator.h"

static void load(kkh_creator *creator, const char *path)
{
    kkh_error error;
    assert_ok(kkh_creator_load_words(creator, test_source_path(path).text, &error), error);
}

static const char *label_of(const kkh_creator *creator, const char *control)
{
    return kkh_creator_control(creator, control_named(creator, control))->label;
}

static void assert_translated(const kkh_creator *spanish, const char *english)
{
    if (strlen(english) > 1 && !kkh_words_find(&spanish->words, "", english))
        fail_msg("assets/creator/es.kkhwords lacks \"%s\"", english);
}

static void spanish_has_words_for_every_tab_and_control(void **state)
{
    (void)state;
    kkh_creator *english = open_creator((kkh_creator_options){0});
    kkh_creator *creator = open_creator((kkh_creator_options){0});
    load(creator, "assets/creator/es.kkhwords");
    for (uint32_t at = 0; kkh_creator_control(english, at); at++) {
        const kkh_control *control = kkh_creator_control(english, at);
        const kkh_tab *tab = kkh_creator_tab(english, control->tab);
        const char *const texts[] = {tab->label,         tab->group,           control->section,
                                     control->label,     control->description, control->low_label,
                                     control->high_label};
        for (size_t text = 0; text < KKH_COUNT_OF(texts); text++)
            assert_translated(creator, texts[text]);
        /* An item or a preset may be added before it is translated. */
        const kkh_binding *binding = &english->layout.controls[at];
        const uint32_t own =
            binding->kind == KKH_BINDS_ITEM || binding->generator ? 1 : control->option_count;
        for (uint32_t option = 0; option < own && option < control->option_count; option++)
            assert_translated(creator, control->options[option].label);
    }
    kkh_creator_destroy(english);
    assert_string_equal(state_of(creator, AGE).text, "25 a\xC3\xB1os");
    assert_int_equal(kkh_creator_type(creator, control_named(creator, AGE), "40 a\xC3\xB1os", NULL), KKH_OK);
    assert_string_equal(state_of(creator, "bottom").text, "Vaqueros");
    assert_true(is_listed(creator, "MENTON", "chin/chin-cleft-decr|incr"));
    assert_true(is_listed(creator, "P\xC3\x81rpado", "eyes/r-eye-eyefold-down|up"));
    assert_true(is_listed(creator, "cabello", "hair"));
    assert_int_equal(kkh_creator_load_words(creator, NULL, NULL), KKH_OK);
    assert_string_equal(label_of(creator, NOSE), "Hump");
    kkh_creator_destroy(creator);
}

static void the_first_format_opens_and_the_narrowest_context_wins(void **state)
{
    (void)state;
    kkh_creator *creator = open_creator((kkh_creator_options){0});
    load(creator, "tests/fixtures/words/version-1.kkhwords");
    assert_string_equal(label_of(creator, "hip/hip-scale-horiz-decr|incr"), "Largeur");
    assert_string_equal(label_of(creator, "nose/nose-scale-horiz-decr|incr"), "Largeur du nez");
    assert_string_equal(label_of(creator, "nose/nose-point-width-decr|incr"), "Pointe");
    assert_string_equal(label_of(creator, NOSE), "Hump");
    assert_string_equal(state_of(creator, AGE).text, "%s 25 ans");
    assert_string_equal(kkh_creator_translate(creator, "Done"), "Termin\xC3\xA9");
    assert_true(is_listed(creator, "pif", "nose/nose-scale-horiz-decr|incr"));
    kkh_creator_destroy(creator);
}

static void a_bad_file_is_named_and_changes_nothing(void **state)
{
    (void)state;
#define HEAD "{\"format\": \"kkh-words\", \"version\": 1, "
    static const char *const cases[][2] = {
        {"{\"format\": \"kkh-cast\"}", "\"format\""},
        {"{\"format\": \"kkh-words\", \"version\": 2}", "\"version\""},
        {HEAD "\"Words\": {}}", "no \"words\""},
        {HEAD "\"words\": []}", "not an object"},
        {HEAD "\"words\": {\"Nose\": 1}}", "\"Nose\" are not text"},
        {HEAD "\"words\": {\"Nose\": \"Ne\xE9z\"}}", "UTF-8"},
        {HEAD "\"words\": {\"{} years\": \"ans\"}}", "lack its {}"},
        {HEAD "\"words\": {\"Nose\": \"Nez\", \"Nose \": \"Pif\"}}", "two translations"}};
    kkh_error error;
    kkh_creator *creator = open_creator((kkh_creator_options){0});
    load(creator, "tests/fixtures/words/version-1.kkhwords");
    for (size_t at = 0; at < KKH_COUNT_OF(cases); at++) {
        assert_int_not_equal(
            kkh_creator_load_words_memory(creator, cases[at][0], strlen(cases[at][0]), &error), KKH_OK);
        assert_contains(error.message, cases[at][1]);
    }
    assert_string_equal(label_of(creator, "hip/hip-scale-horiz-decr|incr"), "Largeur");
    kkh_creator_destroy(creator);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spanish_has_words_for_every_tab_and_control),
        cmocka_unit_test(the_first_format_opens_and_the_narrowest_context_wins),
        cmocka_unit_test(a_bad_file_is_named_and_changes_nothing)};
    return RUN_TESTS(tests);
}
