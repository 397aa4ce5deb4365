/* What a player expects of dyes, dresses, the search, the mirror and typed values. */
#include "session.h"

#include <stdio.h>

static void pick_swatch(kkh_creator *creator, const char *control, const char *label)
{
    const kkh_control *colour = kkh_creator_control(creator, control_named(creator, control));
    uint32_t at = 0;
    while (at < colour->option_count && strcmp(colour->options[at].label, label) != 0)
        at++;
    assert_int_equal(kkh_creator_choose(creator, control_named(creator, control), at, NULL), KKH_OK);
}

static void a_garment_takes_the_dye_of_the_last_in_its_place(void **state)
{
    (void)state;
    kkh_creator *creator = open_creator((kkh_creator_options){0});
    choose(creator, "top", "hoodie");
    assert_false(state_of(creator, "top-colour").changed); /* nothing was dyed, so it has its own colour */
    pick_swatch(creator, "top-colour", "Red");
    choose(creator, "top-pattern", "dots");
    choose(creator, "top", "polo");
    assert_string_equal(state_of(creator, "top-colour").text, "#b82c2a");
    assert_string_equal(state_of(creator, "top-pattern").text, "Dots");
    choose(creator, "top", "");
    choose(creator, "top", "sweater");
    assert_string_equal(state_of(creator, "top-colour").text, "#b82c2a");
    choose(creator, "bottom", "chinos");
    assert_false(state_of(creator, "bottom-colour").changed);

    choose(creator, "marks", "lipstick");
    pick_swatch(creator, "marks-colour", "Blue");
    choose(creator, "marks", "lipstick");
    choose(creator, "marks", "lipstick");
    assert_string_equal(state_of(creator, "marks-colour").text, "#244694");
    kkh_creator_destroy(creator);
}

static void what_a_dress_displaced_comes_back(void **state)
{
    (void)state;
    kkh_creator *creator = open_creator((kkh_creator_options){0});
    choose(creator, "bottom", "chinos");
    pick_swatch(creator, "bottom-colour", "Forest");
    choose(creator, "dress", "sundress");
    choose(creator, "dress", "gown");
    choose(creator, "dress", "");
    assert_true(wears(creator, "t-shirt") && wears(creator, "chinos"));
    assert_string_equal(state_of(creator, "bottom-colour").text, "#28583e");
    assert_true(kkh_creator_undo(creator));
    choose(creator, "top", "polo");
    assert_true(wears(creator, "chinos") && !wears(creator, "gown") && !wears(creator, "t-shirt"));

    choose(creator, "dress", "gown");
    const kkh_look dressed = *look_of(creator);
    kkh_creator_destroy(creator);
    creator = open_creator((kkh_creator_options){.start = &dressed}); /* who never wore anything else */
    assert_int_equal(kkh_creator_reset(creator, control_named(creator, "dress"), NULL), KKH_OK);
    assert_true(wears(creator, "t-shirt") && wears(creator, "jeans"));
    kkh_creator_destroy(creator);
}

static void tips_follow_the_roots_until_they_are_chosen(void **state)
{
    (void)state;
    kkh_creator *creator = open_creator((kkh_creator_options){0});
    pick_swatch(creator, "hair-colour", "Blond");
    assert_true(state_of(creator, "hair-tips").colour[0] > state_of(creator, "hair-colour").colour[0]);
    pick_swatch(creator, "hair-tips", "Pink");
    pick_swatch(creator, "hair-colour", "Black");
    assert_string_equal(state_of(creator, "hair-tips").text, "#d8709a");
    pick_swatch(creator, "hair-tips", "Soft black"); /* which is much like the roots */
    pick_swatch(creator, "hair-colour", "White");
    assert_string_equal(state_of(creator, "hair-tips").text, "#221a16");
    assert_int_equal(kkh_creator_reset(creator, control_named(creator, "hair-tips"), NULL), KKH_OK);
    pick_swatch(creator, "hair-colour", "Blue");
    assert_true(state_of(creator, "hair-tips").colour[2] > 0.65f && !state_of(creator, "hair-tips").changed);
    kkh_creator_destroy(creator);
}

static bool finds_option(const kkh_creator *creator, const char *search, const char *control,
                         const char *option)
{
    uint32_t found[128];
    const uint32_t count =
        kkh_creator_list_options(creator, control_named(creator, control), search, found, 128);
    for (uint32_t at = 0; at < count && at < 128; at++)
        if (found[at] == option_named(creator, control, option))
            return is_listed(creator, search, control);
    return false;
}

static void the_search_knows_a_players_words(void **state)
{
    (void)state;
    static const char *const cases[][2] = {{"eyebrow", "eyebrows"},
                                           {"Eyebrows", "eyebrows/eyebrows-trans-down|up"},
                                           {"hair color", "hair-colour"},
                                           {"gray", "hair-colour"},
                                           {"pants", "bottom"},
                                           {"bald", "hair"},
                                           {"elf", "long-ears"},
                                           {"bangs", "hair-fringe"},
                                           {"skin color", "skin"},
                                           {"makeup", "marks"},
                                           {"fat", "macrodetails-universal/Weight"},
                                           {"boxer", "nose/nose-compression-compress|uncompress"}};
    kkh_creator *creator = open_creator((kkh_creator_options){0});
    for (size_t at = 0; at < KKH_COUNT_OF(cases); at++)
        if (!is_listed(creator, cases[at][0], cases[at][1]) ||
            kkh_creator_list(creator, KKH_NONE, cases[at][0], NULL, 0) > 20)
            fail_msg("\"%s\" does not find %s, or finds too much", cases[at][0], cases[at][1]);
    assert_true(finds_option(creator, "pants", "bottom", "jeans"));
    assert_false(finds_option(creator, "pants", "bottom", "skirt"));
    assert_true(finds_option(creator, "bald", "hair", "") && !finds_option(creator, "bald", "hair", "afro"));
    assert_true(finds_option(creator, "curly hair", "hair", "curly"));
    assert_false(finds_option(creator, "curly hair", "hair", "bob"));
    assert_true(finds_option(creator, "hair", "hair", "bob"));
    kkh_creator_destroy(creator);
}

static void the_mirror_hides_no_difference(void **state)
{
    (void)state;
    kkh_creator *creator = open_creator((kkh_creator_options){0});
    kkh_creator_set_mirrored(creator, false);
    drag(creator, LEFT_EAR, 1.0f);
    kkh_creator_set_mirrored(creator, true);
    assert_true(is_listed(creator, NULL, LEFT_EAR) && state_of(creator, LEFT_EAR).uneven);
    assert_false(is_listed(creator, NULL, "ears/l-ear-lobe-decr|incr"));
    drag(creator, LEFT_EAR, 0.5f);
    assert_true(is_listed(creator, NULL, LEFT_EAR)); /* while it is held */
    kkh_creator_release(creator);
    assert_false(is_listed(creator, NULL, LEFT_EAR) || state_of(creator, RIGHT_EAR).uneven);
    assert_string_equal(state_of(creator, RIGHT_EAR).text, "+50");
    kkh_creator_destroy(creator);
}

static void labels_are_plain_and_body_shapes_have_their_own(void **state)
{
    (void)state;
    static const char *const jargon[] = {"Set", "Offset", "Squash", "Fur"};
    kkh_creator *creator = open_creator((kkh_creator_options){0});
    const kkh_control *control = NULL;
    for (uint32_t at = 0; (control = kkh_creator_control(creator, at)) != NULL; at++) {
        for (size_t word = 0; word < KKH_COUNT_OF(jargon); word++) {
            assert_string_not_equal(control->label, jargon[word]);
            for (uint32_t option = 0; option < control->option_count; option++)
                assert_string_not_equal(control->options[option].label, jargon[word]);
        }
        for (uint32_t before = 0; strstr(control->name, "bodyshapes/") && before < at; before++)
            if (strstr(kkh_creator_control(creator, before)->name, "bodyshapes/"))
                assert_string_not_equal(control->label, kkh_creator_control(creator, before)->label);
    }
    kkh_creator_destroy(creator);
}

static void loading_with_no_save_says_so(void **state)
{
    (void)state;
    kkh_error error;
    const test_path save = test_scratch_path("none.kkhuman");
    (void)remove(save.text);
    kkh_creator *creator = open_creator((kkh_creator_options){.save_path = save.text});
    assert_false(kkh_creator_get_info(creator)->has_save);
    assert_int_equal(kkh_creator_load(creator, NULL, &error), KKH_ERROR_FILE);
    assert_string_equal(error.message, "nothing has been saved yet");
    assert_ok(kkh_creator_save(creator, NULL, &error), error);
    assert_true(kkh_creator_get_info(creator)->has_save);
    kkh_creator_destroy(creator);
}

static void values_are_typed_as_people_write_them(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {AGE, " 31 ", "31 years"},      {AGE, "64 Years", "64 years"}, {AGE, "19", "19 years"},
        {HEIGHT, "172", "172 cm"},      {HEIGHT, "1,81 m", "181 cm"},  {HEIGHT, "1m60", "160 cm"},
        {HEIGHT, "5'8\"", "173 cm"},    {HEIGHT, "6 ft", "183 cm"},    {HEIGHT, "1.69", "169 cm"},
        {HEIGHT, "65in", "165 cm"},     {NOSE, "-40", "-40"},          {NOSE, "+7%", "+7"},
        {"skin", "#C89664", "#c89664"}, {"skin", "a63", "#aa6633"}};
    static const char *const refused[][2] = {
        {AGE, ""},          {AGE, "old"},  {AGE, "3 months"}, {HEIGHT, "1,720"},  {HEIGHT, "-170"},
        {HEIGHT, "172 kg"}, {NOSE, "4-2"}, {NOSE, "nan"},     {"skin", "#12345"}, {"skin", "red"}};
    kkh_error error;
    kkh_creator *creator = open_creator((kkh_creator_options){0});
    const kkh_creator_info *info = kkh_creator_get_info(creator);
    for (size_t at = 0; at < KKH_COUNT_OF(refused); at++)
        assert_int_equal(
            kkh_creator_type(creator, control_named(creator, refused[at][0]), refused[at][1], NULL),
            KKH_ERROR_FORMAT);
    assert_false(info->can_undo);
    for (size_t at = 0; at < KKH_COUNT_OF(cases); at++) {
        assert_ok(kkh_creator_type(creator, control_named(creator, cases[at][0]), cases[at][1], &error),
                  error);
        assert_string_equal(state_of(creator, cases[at][0]).text, cases[at][2]);
    }
    assert_int_equal(info->note_number, 0);
    assert_ok(kkh_creator_type(creator, control_named(creator, AGE), "5", &error), error);
    assert_string_equal(info->note, "The nearest is 18 years.");
    kkh_creator_destroy(creator);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_garment_takes_the_dye_of_the_last_in_its_place),
                                       cmocka_unit_test(what_a_dress_displaced_comes_back),
                                       cmocka_unit_test(tips_follow_the_roots_until_they_are_chosen),
                                       cmocka_unit_test(the_search_knows_a_players_words),
                                       cmocka_unit_test(the_mirror_hides_no_difference),
                                       cmocka_unit_test(labels_are_plain_and_body_shapes_have_their_own),
                                       cmocka_unit_test(loading_with_no_save_says_so),
                                       cmocka_unit_test(values_are_typed_as_people_write_them)};
    return RUN_TESTS(tests);
}
