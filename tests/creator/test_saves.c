/* The creator loses nothing of a save. */
#include "session.h"

#include <stdio.h>
#include <stdlib.h>

static const char game_save[] = "{\"format\": \"kk-human\", \"quest\": 1234567890123,"
                                " \"shape\": {\"macrodetails/Age\": 0.7, \"" NOSE "\": 0.123},"
                                " \"assets\": {\"eyebrows\": {\"name\": \"Thin\", \"uuid\": \"11-22\"}}}";

static test_path write_scratch(const char *name, const char *text)
{
    const test_path path = test_scratch_path(name);
    test_write_file(path.text, text, strlen(text));
    return path;
}

static bool file_has(const char *name, const char *piece)
{
    char *text = test_read_file(test_scratch_path(name).text, NULL);
    const bool has = strstr(text, piece) != NULL;
    free(text);
    return has;
}

static void finish(kkh_creator *creator, const char *note)
{
    kkh_error error;
    assert_ok(kkh_creator_done(creator, &error), error);
    assert_contains(kkh_creator_get_info(creator)->note, note);
    kkh_creator_destroy(creator);
}

static void a_save_that_cannot_be_carried_over_is_kept_beside_the_new_one(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"{\"format\": ", "kept.kkhuman.bak", "could not be read, so it is kept as"},
        {"{\"format\": \"kk-human\", \"version\": 2}", "kept.kkhuman.2.bak", "kept.kkhuman.2.bak"},
        {"version v1.2.0\nname Ann\n", "kept.kkhuman.3.bak", "in another format"},
        {"{\"format\": \"kk-human\", \"shape\": {\"" AGE "\": 0.1}}", "kept.kkhuman.4.bak",
         "outside this game's"},
        {"{\"format\": ", "kept.kkhuman.bak", "kept.kkhuman.bak"}}; /* which is not copied twice */
    for (size_t at = 0; at < KKH_COUNT_OF(cases); at++)
        (void)remove(test_scratch_path(cases[at][1]).text);
    for (size_t at = 0; at < KKH_COUNT_OF(cases); at++) {
        const test_path path = write_scratch("kept.kkhuman", cases[at][0]);
        finish(open_creator((kkh_creator_options){.save_path = path.text}), cases[at][2]);
        assert_true(file_has(cases[at][1], cases[at][0]));
        assert_true(file_has("kept.kkhuman", "\"clothes\""));

        kkh_creator *again = open_creator((kkh_creator_options){.save_path = path.text});
        assert_int_equal(kkh_creator_done(again, NULL), KKH_OK);
        assert_int_equal(kkh_creator_get_info(again)->note_number, 0);
        kkh_creator_destroy(again);
    }
}

static void what_the_player_did_not_change_is_saved_as_it_was(void **state)
{
    (void)state;
    const test_path path = write_scratch("game.kkhuman", game_save);
    kkh_creator *creator = open_creator((kkh_creator_options){.save_path = path.text});
    assert_string_equal(kkh_look_get_asset(look_of(creator), KKH_LOOK_BROWS), "Thin");
    drag(creator, NOSE, 1.0f);
    finish(creator, "");
    static const char *const pieces[] = {"1234567890123", "\"" AGE "\": 0.7\n", "\"" NOSE "\": 1,",
                                         "\"11-22\""};
    for (size_t at = 0; at < KKH_COUNT_OF(pieces); at++)
        assert_true(file_has("game.kkhuman", pieces[at]));

    /* The game's keys outlast another person, and do not mix with that person's. */
    const test_path other = write_scratch("other.kkhuman", "{\"format\": \"kk-human\", \"friend\": 1}");
    creator = open_creator((kkh_creator_options){.save_path = path.text});
    assert_int_equal(kkh_creator_load(creator, other.text, NULL), KKH_OK);
    assert_int_equal(kkh_creator_save(creator, other.text, NULL), KKH_OK);
    finish(creator, "");
    assert_true(file_has("game.kkhuman", "quest") && !file_has("game.kkhuman", "friend"));
    assert_false(file_has("game.kkhuman", "Thin"));
    assert_true(file_has("other.kkhuman", "friend") && !file_has("other.kkhuman", "quest"));
}

static void a_mhm_keeps_its_lines(void **state)
{
    (void)state;
    static const char *const lines[] = {"name Ann\n", "modifier macrodetails/Age 0.7\n",
                                        "eyes HighPolyEyes 2c12\n",
                                        "material HighPolyEyes 2c12 eyes/blue.mhmat\n", "pose wave.bvh\n"};
    char text[512];
    (void)snprintf(text, sizeof text, "version v1.2.0\n%s%s%s%s%s", lines[0], lines[1], lines[2], lines[3],
                   lines[4]);
    const test_path path = write_scratch("ann.mhm", text);
    kkh_creator *creator = open_creator((kkh_creator_options){.save_path = path.text});
    choose(creator, "hair", "afro");
    finish(creator, "");
    for (size_t at = 0; at < KKH_COUNT_OF(lines); at++)
        assert_true(file_has("ann.mhm", lines[at]));
    assert_true(file_has("ann.mhm", "afro"));
}

static void save_it_ourselves(void *user, const kkh_look *look, const char *code, kkh_human *human)
{
    (void)code;
    kkh_creator_destroy(*(kkh_creator **)user);
    kkh_human_destroy(human);
    assert_int_equal(kkh_look_save(look, test_scratch_path("ours.kkhuman").text, KKH_LOOK_KKHUMAN, NULL),
                     KKH_OK);
}

static void a_game_that_saves_for_itself_keeps_its_keys(void **state)
{
    (void)state;
    kkh_look *start = kkh_look_create(test_pack(), NULL);
    assert_int_equal(kkh_look_load_memory(start, game_save, strlen(game_save), NULL, NULL), KKH_OK);
    kkh_creator *creator = NULL;
    creator = open_creator(
        (kkh_creator_options){.start = start, .done = save_it_ourselves, .user = (void *)&creator});
    kkh_look_destroy(start);
    (void)remove(test_scratch_path("ours.kkhuman").text);
    assert_int_equal(kkh_creator_done(creator, NULL), KKH_OK);
    assert_true(file_has("ours.kkhuman", "1234567890123"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_save_that_cannot_be_carried_over_is_kept_beside_the_new_one),
        cmocka_unit_test(what_the_player_did_not_change_is_saved_as_it_was),
        cmocka_unit_test(a_mhm_keeps_its_lines),
        cmocka_unit_test(a_game_that_saves_for_itself_keeps_its_keys)};
    return RUN_TESTS(tests);
}
