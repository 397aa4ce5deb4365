/* The cast loses nobody. */
#include "session.h"

#include "base/file.h"

#include <stdio.h>
#include <stdlib.h>

static kkh_creator *open_again(void)
{
    return open_creator((kkh_creator_options){.save_path = test_scratch_path("player1.kkhuman").text});
}

static kkh_creator *open_afresh(const char *cast)
{
    static const char *const files[] = {"player1.kkhuman", "cast.kkhcast", "cast.kkhcast.bak"};
    for (size_t at = 0; at < KKH_COUNT_OF(files); at++)
        (void)remove(test_scratch_path(files[at]).text);
    if (cast)
        test_write_file(test_scratch_path("cast.kkhcast").text, cast, strlen(cast));
    return open_again();
}

static void edit(kkh_creator *creator, kkh_cast_action action, uint32_t person, const char *name)
{
    kkh_error error;
    assert_ok(kkh_creator_edit_cast(creator, action, person, name, &error), error);
}

static void assert_cast(const kkh_creator *creator, const char *wanted)
{
    char names[512] = "";
    for (uint32_t at = 0; kkh_creator_person(creator, at); at++)
        (void)snprintf(names + strlen(names), sizeof names - strlen(names), "%s;",
                       kkh_creator_person(creator, at)->name);
    assert_string_equal(names, wanted);
}

static void assert_file_has(const char *name, const char *piece)
{
    char *text = test_read_file(test_scratch_path(name).text, NULL);
    assert_contains(text, piece);
    free(text);
}

static void people_are_saved_copied_renamed_and_brought_back(void **state)
{
    (void)state;
    kkh_creator *creator = open_afresh(NULL);
    const kkh_creator_info *info = kkh_creator_get_info(creator);
    edit(creator, KKH_CAST_ADD, KKH_NONE, "  Ana ");
    drag(creator, NOSE, 1.0f);
    assert_true(info->person == 0 && info->person_changed);
    edit(creator, KKH_CAST_ADD, KKH_NONE, "Ana");
    edit(creator, KKH_CAST_DUPLICATE, 0, NULL);
    assert_cast(creator, "Ana;Ana 3;Ana 2;");
    edit(creator, KKH_CAST_RENAME, 2, "../\"B\\o\" %s \xC3\xA9");
    assert_true(info->person == 2 && !info->person_changed);
    edit(creator, KKH_CAST_DELETE, 0, NULL);
    edit(creator, KKH_CAST_DELETE, 1, NULL);
    assert_true(info->person == KKH_NONE);
    edit(creator, KKH_CAST_RESTORE, KKH_NONE, NULL);
    assert_string_equal(info->deleted, "Ana");
    edit(creator, KKH_CAST_RESTORE, KKH_NONE, NULL);
    assert_null(info->deleted);
    edit(creator, KKH_CAST_OPEN, 0, NULL);
    assert_true(info->person == 0 && state_of(creator, NOSE).value == 0.0f);
    assert_true(kkh_creator_undo(creator) && info->person == 2);
    assert_int_equal(kkh_creator_edit_cast(creator, KKH_CAST_RENAME, 0, "a\nb", NULL), KKH_ERROR_FORMAT);
    assert_int_equal(kkh_creator_edit_cast(creator, KKH_CAST_RENAME, 0, " ", NULL), KKH_ERROR_FORMAT);
    assert_int_equal(kkh_creator_edit_cast(creator, KKH_CAST_DELETE, 3, NULL, NULL), KKH_ERROR_ARGUMENT);

    kkh_creator *other = open_again(); /* a second window on the same file */
    edit(other, KKH_CAST_ADD, KKH_NONE, "Cy");
    edit(creator, KKH_CAST_REPLACE, 1, NULL);
    assert_cast(creator, "Ana;Ana 3;../\"B\\o\" %s \xC3\xA9;Cy;");
    assert_string_equal(kkh_creator_person(creator, 1)->code, info->code);
    kkh_camera camera;
    kkh_human *portrait = kkh_creator_portrait(other, 2, &camera, NULL);
    assert_true(kkh_look_get(kkh_human_body(portrait)->made->look, NOSE) == 1.0f && camera.target[1] > 1.4f);
    kkh_human_destroy(portrait);
    kkh_creator_destroy(other);
    kkh_creator_destroy(creator);
}

static void done_keeps_whoever_else_was_in_the_save(void **state)
{
    (void)state;
    char first[KKH_LOOK_CODE_SIZE];
    kkh_creator *creator = open_afresh(NULL);
    const kkh_creator_info *info = kkh_creator_get_info(creator);
    assert_int_equal(kkh_creator_done(creator, NULL), KKH_OK);
    drag(creator, NOSE, 1.0f);
    assert_int_equal(kkh_creator_randomise(creator, KKH_NONE, NULL), KKH_OK);
    assert_true(kkh_creator_undo(creator)); /* so this is the same person, changed */
    assert_int_equal(kkh_creator_done(creator, NULL), KKH_OK);
    assert_int_equal(kkh_file_kind_of(test_scratch_path("cast.kkhcast").text), KKH_FILE_ABSENT);

    (void)snprintf(first, sizeof first, "%s", info->code);
    assert_int_equal(kkh_creator_randomise(creator, KKH_NONE, NULL), KKH_OK);
    assert_int_equal(kkh_creator_done(creator, NULL), KKH_OK);
    assert_cast(creator, "Earlier character;");
    assert_string_equal(kkh_creator_person(creator, 0)->code, first);
    assert_contains(info->note, "now in the cast");

    edit(creator, KKH_CAST_ADD, KKH_NONE, "Second");
    edit(creator, KKH_CAST_OPEN, 0, NULL);
    drag(creator, NOSE, -1.0f);
    assert_int_equal(kkh_creator_done(creator, NULL), KKH_OK);
    assert_cast(creator, "Earlier character;Second;");
    assert_string_equal(kkh_creator_person(creator, 0)->code, first);
    kkh_creator_destroy(creator);
}

static void a_second_windows_changes_are_not_lost(void **state)
{
    (void)state;
    kkh_creator *creator = open_afresh(NULL);
    edit(creator, KKH_CAST_ADD, KKH_NONE, "Ana");
    kkh_creator *other = open_again();
    const char *theirs = kkh_creator_get_info(other)->code;
    drag(other, NOSE, 1.0f);
    edit(other, KKH_CAST_REPLACE, 0, NULL);
    edit(creator, KKH_CAST_RENAME, 0, "Bo");
    assert_string_equal(kkh_creator_person(creator, 0)->code, theirs);

    edit(creator, KKH_CAST_RENAME, 0, "Ana");
    drag(other, NOSE, -1.0f);
    edit(other, KKH_CAST_REPLACE, 0, NULL);
    edit(creator, KKH_CAST_DELETE, 0, NULL);
    edit(creator, KKH_CAST_RESTORE, KKH_NONE, NULL);
    assert_string_equal(kkh_creator_person(creator, 0)->code, theirs);

    /* The save's person leaves the cast's file, while the first window still lists them. */
    char saved[KKH_LOOK_CODE_SIZE];
    (void)snprintf(saved, sizeof saved, "%s", theirs);
    assert_int_equal(kkh_creator_done(other, NULL), KKH_OK);
    drag(other, NOSE, 0.5f);
    edit(other, KKH_CAST_REPLACE, 0, NULL);
    assert_int_equal(kkh_creator_done(creator, NULL), KKH_OK);
    assert_cast(creator, "Ana;Earlier character;");
    assert_string_equal(kkh_creator_person(creator, 1)->code, saved);
    kkh_creator_destroy(other);
    kkh_creator_destroy(creator);
}

static void the_first_format_opens_and_keeps_a_games_keys(void **state)
{
    (void)state;
    char *frozen = test_read_file(test_source_path("tests/fixtures/cast/version-1.kkhcast").text, NULL);
    kkh_creator *creator = open_afresh(frozen);
    free(frozen);
    assert_cast(creator, "Smith;Tall \xE2\x80\x9Cguard\xE2\x80\x9D;From a later game;");
    edit(creator, KKH_CAST_OPEN, 1, NULL);
    assert_float_equal(state_of(creator, HEIGHT).value, 0.9f, 0.01f);
    assert_true(wears(creator, "boots"));
    assert_int_not_equal(kkh_creator_edit_cast(creator, KKH_CAST_OPEN, 2, NULL, NULL), KKH_OK);
    edit(creator, KKH_CAST_RENAME, 0, "Baker");
    edit(creator, KKH_CAST_DELETE, 0, NULL);
    edit(creator, KKH_CAST_RESTORE, KKH_NONE, NULL);
    assert_file_has("cast.kkhcast", "\"level\": 7");
    assert_file_has("cast.kkhcast", "\"campaign\": \"north\"");
    assert_file_has("cast.kkhcast", "kh9.unknown");
    kkh_creator_destroy(creator);
}

static void a_cast_that_cannot_be_read_is_kept_beside_the_new_one(void **state)
{
    (void)state;
    static const char later[] = "{\"format\": \"kkh-cast\", \"version\": 2, \"people\": []}";
    kkh_creator *creator = open_afresh(later);
    assert_contains(kkh_creator_get_info(creator)->note, "\"version\"");
    edit(creator, KKH_CAST_ADD, KKH_NONE, NULL);
    assert_cast(creator, "Character;");
    assert_file_has("cast.kkhcast.bak", later);
    kkh_creator_destroy(creator);
}

static void running_out_of_memory_changes_nothing(void **state)
{
    (void)state;
    test_heap heap = {0};
    const kkh_bake_options bake = {sizeof bake, .allocator = test_allocator(&heap)};
    kkh_creator_destroy(open_afresh(NULL));
    kkh_creator *creator = open_creator(
        (kkh_creator_options){.bake = &bake, .cast_path = test_scratch_path("cast.kkhcast").text});
    edit(creator, KKH_CAST_ADD, KKH_NONE, "Ana");
    for (size_t fail_at = 1;; fail_at++) {
        heap.fail_at = heap.allocations + fail_at;
        const kkh_status status = kkh_creator_edit_cast(creator, KKH_CAST_RENAME, 0, "Bo", NULL);
        if (status == KKH_OK)
            break;
        assert_int_equal(status, KKH_ERROR_MEMORY);
        assert_cast(creator, "Ana;");
        assert_file_has("cast.kkhcast", "Ana");
    }
    kkh_creator_destroy(creator);
    assert_int_equal(heap.live_bytes, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(people_are_saved_copied_renamed_and_brought_back),
        cmocka_unit_test(done_keeps_whoever_else_was_in_the_save),
        cmocka_unit_test(a_second_windows_changes_are_not_lost),
        cmocka_unit_test(the_first_format_opens_and_keeps_a_games_keys),
        cmocka_unit_test(a_cast_that_cannot_be_read_is_kept_beside_the_new_one),
        cmocka_unit_test(running_out_of_memory_changes_nothing)};
    return RUN_TESTS(tests);
}
