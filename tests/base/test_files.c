#define _XOPEN_SOURCE 700 /* NOLINT(bugprone-reserved-identifier) */

#include "support/support.h"

#include "base/file.h"
#include "base/json.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* A limit on file size stops the write half way: with an error, as a full disk does, or else with a signal
 * that kills the writer there. Returns the child's wait status. */
static int replace_in_child(const char *path, bool killed)
{
    static const char larger[100000];
    const pid_t child = fork();
    if (child == 0) {
        const struct rlimit size = {sizeof larger / 2, sizeof larger / 2};
        (void)signal(SIGXFSZ, killed ? SIG_DFL : SIG_IGN);
        (void)setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        (void)setrlimit(RLIMIT_FSIZE, &size);
        _exit((int)kkh_file_replace(path, larger, sizeof larger, NULL));
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}

static void assert_holds(const char *path, const char *expected)
{
    char *text = test_read_file(path, NULL);
    assert_string_equal(text, expected);
    free(text);
}

static void a_full_disk_or_a_kill_leaves_the_old_file_whole(void **state)
{
    (void)state;
    const test_path path = test_scratch_path("save");
    const test_path leftover = test_scratch_path("save.0.part");
    (void)remove(leftover.text);
    test_write_file(path.text, "old", 3);
    int status = replace_in_child(path.text, false);
    assert_true(WIFEXITED(status) && WEXITSTATUS(status) == KKH_ERROR_FILE);
    assert_holds(path.text, "old");
    assert_int_equal(kkh_file_kind_of(leftover.text), KKH_FILE_ABSENT);

    status = replace_in_child(path.text, true);
    assert_true(WIFSIGNALED(status));
    assert_holds(path.text, "old");
    test_write_file(path.text, "new", 3);
    assert_holds(path.text, "new");
}

static void reading_stops_at_its_limit(void **state)
{
    (void)state;
    kkh_arena arena = kkh_arena_make(NULL);
    kkh_bytes bytes;
    const test_path path = test_scratch_path("five");
    test_write_file(path.text, "12345", 5);
    assert_int_equal(kkh_file_read(path.text, 5, &arena, &bytes, NULL), KKH_OK);
    assert_int_equal(kkh_file_read(path.text, 4, &arena, &bytes, NULL), KKH_ERROR_TOO_LARGE);
    assert_int_equal(kkh_file_read("/dev/zero", 100000, &arena, &bytes, NULL), KKH_ERROR_TOO_LARGE);
    assert_int_equal(kkh_file_read(test_scratch_path("").text, 5, &arena, &bytes, NULL), KKH_ERROR_FILE);
    kkh_arena_release(&arena);
}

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

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_full_disk_or_a_kill_leaves_the_old_file_whole),
                                       cmocka_unit_test(reading_stops_at_its_limit),
                                       cmocka_unit_test(json_keeps_text_as_text_and_numbers_in_order),
                                       cmocka_unit_test(bad_json_is_refused_with_its_line)};
    return RUN_TESTS(tests);
}
