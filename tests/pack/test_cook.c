#include "support/support.h"

#include "cook/cook.h"
#include "human/human.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char *const folders[] = {
    "", "/3dobjs", "/modifiers", "/rigs", "/targets", "/targets/macrodetails", "/targets/torso"};
static const char *const files[] = {"3dobjs/base.obj",
                                    "modifiers/modeling_modifiers.json",
                                    "rigs/default.mhskel",
                                    "rigs/default_weights.mhw",
                                    "targets/macrodetails/universal-male.target",
                                    "targets/macrodetails/universal-female.target",
                                    "targets/torso/torso-width-incr.target",
                                    "targets/torso/torso-width-decr.target",
                                    "targets/torso/l-bump.target",
                                    "targets/torso/r-bump.target"};

static test_path in_copy(const char *separator, const char *name)
{
    char relative[256];
    (void)snprintf(relative, sizeof relative, "data%s%s", separator, name);
    return test_scratch_path(relative);
}

/* Copies the tiny data folder, as Notepad would save it if `as_windows`. */
static void copy_data(bool as_windows)
{
    for (size_t at = 0; at < KKH_COUNT_OF(folders); at++)
        (void)mkdir(in_copy("", folders[at]).text, 0777);
    for (size_t at = 0; at < KKH_COUNT_OF(files); at++) {
        char relative[256];
        (void)snprintf(relative, sizeof relative, "tests/fixtures/tiny-data/%s", files[at]);
        char *text = test_read_file(test_source_path(relative).text, NULL);
        kkh_writer out = {0};
        kkh_write_text(&out, as_windows ? "\xEF\xBB\xBF" : "");
        for (const char *letter = text; *letter; letter++) {
            if (as_windows && (*letter == '\n' || *letter == ' '))
                kkh_write_text(&out, *letter == ' ' ? "\t " : " \r\n\r\n");
            else
                kkh_write_bytes(&out, letter, 1);
        }
        test_write_file(in_copy("/", files[at]).text, out.data, out.size);
        kkh_arena_release(&out.arena);
        free(text);
    }
}

static cook_result cook_copy(bool compatible)
{
    cook_result cooked;
    kkh_error error;
    assert_ok(
        cook(in_copy("", "").text, "abc", compatible ? COOK_COMPATIBLE : COOK_PREPARED, &cooked, &error),
        error);
    return cooked;
}

static void assert_near(kkh_vec3 found, float x, float y, float z)
{
    assert_true(kkh_v3_distance(found, kkh_v3(x, y, z)) < 1e-6f);
}

/* The figures follow from the fixture's files by hand. */
static void assert_tiny_person(const kkh_pack *pack)
{
    kkh_error error;
    assert_non_null(pack);
    kkh_look *look = kkh_look_create(pack, &error);
    assert_int_equal(kkh_look_set(look, "macrodetails/Gender", 0.75f), KKH_OK);
    assert_int_equal(kkh_look_set(look, "torso/torso-width-decr|incr", -0.5f), KKH_OK);
    assert_int_equal(kkh_look_set(look, "torso/l-bump", 1.0f), KKH_OK);
    for (uint32_t lod = 0; lod < 4; lod++) {
        const kkh_bake_options bare = {
            .size = sizeof bare, .flags = KKH_BAKE_NO_BASE_LAYER | KKH_BAKE_PLAIN_FACE, .lod = lod};
        kkh_human *human = kkh_bake(look, &bare, &error);
        if (!human)
            fail_msg("%s", error.message);
        float positions[3 * 15];
        assert_int_equal(kkh_human_pack_positions(human, positions), KKH_OK);
        assert_near(kkh_v3_at(positions, 0), -0.1f, 0.0f, -0.1f);
        assert_near(kkh_v3_at(positions, 5), -0.0875f, 0.8f, 0.1f);
        assert_near(kkh_v3_at(positions, 6), 0.0975f, 0.8002f, 0.13f);
        assert_near(kkh_v3_at(positions, 8), -0.1f, 1.75f, -0.1f);
        const kkh_body *body = kkh_human_body(human);
        assert_int_equal(body->index_count, 3 * 21);
        assert_int_equal(body->surface_count, 2);
        assert_string_equal(body->rig->names[0], "lower");
        assert_int_equal(body->rig->parents[1], 0);
        kkh_human_destroy(human);
    }
    kkh_look_destroy(look);
}

static void both_forms_bake_the_same_person_and_have_one_id(void **state)
{
    (void)state;
    copy_data(false);
    cook_result cooked[] = {cook_copy(false), cook_copy(true)};
    for (size_t form = 0; form < 2; form++) {
        kkh_pack *pack = kkh_pack_open_memory(kkh_buffer_data(cooked[form].file),
                                              kkh_buffer_size(cooked[form].file), NULL, NULL);
        assert_tiny_person(pack);
        assert_string_equal(kkh_pack_get_info(pack)->id, cooked[0].pack->id.hex);
        assert_contains(kkh_pack_get_info(pack)->credits, "\"commit\": \"abc\"");
        assert_int_equal(kkh_pack_slider(pack, 1)->mirror, 2);
        kkh_pack_destroy(pack);
    }
    cook_result_release(&cooked[0]);
    cook_result_release(&cooked[1]);
}

static void the_first_releases_pack_still_opens(void **state)
{
    (void)state;
    kkh_pack *pack =
        kkh_pack_open(test_source_path("tests/fixtures/release-1/tiny.kkhpack").text, NULL, NULL);
    assert_tiny_person(pack);
    copy_data(false);
    cook_result cooked = cook_copy(false);
    assert_string_equal(kkh_pack_get_info(pack)->id, cooked.pack->id.hex);
    cook_result_release(&cooked);
    kkh_pack_destroy(pack);
}

static void files_as_windows_saves_them_cook_to_the_same_bytes(void **state)
{
    (void)state;
    copy_data(false);
    cook_result clean = cook_copy(false);
    copy_data(true);
    cook_result saved = cook_copy(false);
    assert_int_equal(kkh_buffer_size(saved.file), kkh_buffer_size(clean.file));
    assert_memory_equal(kkh_buffer_data(saved.file), kkh_buffer_data(clean.file),
                        kkh_buffer_size(clean.file));
    cook_result_release(&clean);
    cook_result_release(&saved);
}

static void one_step_in_one_target_changes_the_id(void **state)
{
    (void)state;
    copy_data(false);
    cook_result before = cook_copy(false);
    const char row[] = "6 .1 .003 .3\n";
    test_write_file(in_copy("/", "targets/torso/l-bump.target").text, row, strlen(row));
    cook_result after = cook_copy(false);
    assert_string_not_equal(before.pack->id.hex, after.pack->id.hex);
    assert_string_not_equal(before.content.hex, after.content.hex);
    assert_int_equal(before.pack->slider_key, after.pack->slider_key);
    cook_result_release(&before);
    cook_result_release(&after);
}

static void a_broken_file_is_named_with_its_line(void **state)
{
    static const char bump[] = "targets/torso/l-bump.target";
    static const char *const cases[][3] = {
        {bump, "# fine\n15 0 0 1\n", "l-bump.target: line 2: vertex 15 is beyond"},
        {bump, "1 0 0 1\n\n1 0 1 0\n", "line 3: vertex 1 was already on line 1"},
        {bump, "1 0 nan 1\n", "line 1: \"nan\" is not a number"},
        {bump, "1 0 0,5 1\n", "line 1: \"0,5\" is not a number"},
        {bump, "1 0 1\n", "line 1: a row needs"},
        {bump, "1 0 1 2 3\n", "line 1: \"3\" follows"},
        {bump, "1 0 0.0005 1\n", "line 1: 0.0005 is not a multiple"},
        {bump, "1 0 33 1\n", "line 1: 33 is past 32.767"},
        {"3dobjs/base.obj", "v 0 0 0\nv 1 x 0\n", "base.obj: line 2"},
        {"modifiers/modeling_modifiers.json", "[\n{\"group\": }]", "modeling_modifiers.json: line 2"},
        {"modifiers/modeling_modifiers.json", "[{\"group\": \"a\", \"modifiers\": [{\"target\": \"b\"}]}]",
         "missing target \"a/b\""},
        {"rigs/default_weights.mhw", "{\"weights\": {\"lower\": [[99, 1]]}}",
         "default_weights.mhw: an entry of \"lower\""},
        {"rigs/default.mhskel", "{\"bones\": {\"a\": {\"parent\": \"a\"}}}", "comes before its parent"}};
    (void)state;
    for (size_t at = 0; at < KKH_COUNT_OF(cases); at++) {
        copy_data(false);
        test_write_file(in_copy("/", cases[at][0]).text, cases[at][1], strlen(cases[at][1]));
        cook_result cooked;
        kkh_error error;
        assert_int_not_equal(cook(in_copy("", "").text, NULL, COOK_LEAN, &cooked, &error), KKH_OK);
        assert_contains(error.message, cases[at][2]);
        assert_null(cooked.file);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(both_forms_bake_the_same_person_and_have_one_id),
                                       cmocka_unit_test(the_first_releases_pack_still_opens),
                                       cmocka_unit_test(files_as_windows_saves_them_cook_to_the_same_bytes),
                                       cmocka_unit_test(one_step_in_one_target_changes_the_id),
                                       cmocka_unit_test(a_broken_file_is_named_with_its_line)};
    return RUN_TESTS(tests);
}
