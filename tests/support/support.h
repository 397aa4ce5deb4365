/* What every test program shares. Each tests/AREA/test_NAME.c is a program of its own. */
#ifndef KKH_TESTS_SUPPORT_H
#define KKH_TESTS_SUPPORT_H

#include <kkhuman/kkhuman.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* The value for main to return: 0, 1, or 77, which ctest counts as skipped. */
#define RUN_TESTS(tests) (test_start(), test_finish(cmocka_run_group_tests(tests, NULL, NULL)))
void test_start(void);
int test_finish(int failures);

/* Skips the running test, saying what it lacks. Where KKH_NO_SKIPS is set, as in CI, it fails instead. */
void test_lacks(const char *what);

typedef struct test_path {
    char text[1024];
} test_path;

/* A file of the outside data, such as "reference/looks/baby.mhm". Skips the test if it is not there. */
test_path test_shared_path(const char *format, ...);
test_path test_source_path(const char *relative);
/* In a folder of the build that belongs to this program. */
test_path test_scratch_path(const char *name);

/* The whole file and a zero byte; free it. `size` may be NULL. */
char *test_read_file(const char *path, size_t *size);
void test_write_file(const char *path, const void *data, size_t size);

/* The pack that the build cooked, from either source, opened once. Skips the test if there is none. */
const char *test_pack_path(void);
const kkh_pack *test_pack(void);
/* The same, but it also skips unless the pack is from MakeHuman's own data. */
const kkh_pack *test_makehuman_pack(void);

#define assert_ok(call, error)                                                                               \
    do {                                                                                                     \
        if ((call) != KKH_OK)                                                                                \
            fail_msg("%s", (error).message);                                                                 \
    } while (0)
#define assert_contains(text, piece) test_contains(text, piece, __FILE__, __LINE__)
void test_contains(const char *text, const char *piece, const char *file, int line);

/* Counts what passes through it. Allocation number `fail_at`, from 1, fails; 0 means none. */
typedef struct test_heap {
    size_t allocations;
    size_t fail_at;
    size_t live_bytes;
    size_t peak_bytes;
} test_heap;

kkh_allocator test_allocator(test_heap *heap);

#endif
