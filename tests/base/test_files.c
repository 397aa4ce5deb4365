#define _XOPEN_SOURCE 700 /* NOLINT(bugprone-reserved-identifier) */

#include "support/support.h"

#include "base/file.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void assert_holds(const char *path, const char *expected)
{
    char *text = test_read_file(path, NULL);
    assert_string_equal(text, expected);
    free(text);
}

#ifndef _WIN32
#include <sys/resource.h>
#include <sys/stat.h>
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

static void a_saved_file_keeps_its_mode_whatever_the_umask(void **state)
{
    static const mode_t modes[] = {0600, 0664, 0777};
    (void)state;
    const test_path path = test_scratch_path("mode");
    const mode_t mask = umask(027);
    (void)remove(path.text);
    struct stat status;
    test_write_file(path.text, "new", 3);
    assert_true(stat(path.text, &status) == 0 && (status.st_mode & 0777) == 0640);
    for (size_t at = 0; at < KKH_COUNT_OF(modes); at++) {
        assert_int_equal(chmod(path.text, modes[at]), 0);
        test_write_file(path.text, "again", 5);
        assert_int_equal(stat(path.text, &status), 0);
        assert_int_equal(status.st_mode & 0777, modes[at]);
    }
    (void)umask(mask);
}
#endif

static void the_longest_names_are_saved_in_any_script(void **state)
{
    static const char *const letters[] = {"abc", "\xE4\xBA\xBA"};
    (void)state;
    for (size_t script = 0; script < KKH_COUNT_OF(letters); script++) {
        char name[256] = "";
        for (size_t at = 0; at < 255; at += 3)
            memcpy(name + at, letters[script], 3);
        test_write_file(test_scratch_path(name).text, "first", 5);
        test_write_file(test_scratch_path(name).text, "second", 6);
        assert_holds(test_scratch_path(name).text, "second");
    }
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
#ifndef _WIN32
    assert_int_equal(kkh_file_read("/dev/zero", 100000, &arena, &bytes, NULL), KKH_ERROR_TOO_LARGE);
#endif
    assert_int_equal(kkh_file_read(test_scratch_path("").text, 5, &arena, &bytes, NULL), KKH_ERROR_FILE);
    kkh_arena_release(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
#ifndef _WIN32
        cmocka_unit_test(a_full_disk_or_a_kill_leaves_the_old_file_whole),
        cmocka_unit_test(a_saved_file_keeps_its_mode_whatever_the_umask),
#endif
        cmocka_unit_test(the_longest_names_are_saved_in_any_script),
        cmocka_unit_test(reading_stops_at_its_limit)};
    return RUN_TESTS(tests);
}
