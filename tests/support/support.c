#include "support/support.h"

#include "base/file.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool skipped_any;
static kkh_pack *opened_pack;

/* Games adopt their player's locale, so the tests adopt the environment's. */
void test_start(void)
{
    (void)setlocale(LC_ALL, "");
}

int test_finish(int failures)
{
    kkh_pack_destroy(opened_pack);
    return failures > 0 ? 1 : skipped_any ? 77 : 0;
}

void test_lacks(const char *what)
{
    if (getenv("KKH_NO_SKIPS"))
        fail_msg("this test needs %s", what);
    print_message("skipped: this test needs %s\n", what);
    skipped_any = true;
    skip();
}

static test_path path_in(const char *folder, const char *relative)
{
    test_path path;
    assert_true(snprintf(path.text, sizeof path.text, "%s/%s", folder, relative) < (int)sizeof path.text);
    return path;
}

test_path test_shared_path(const char *format, ...)
{
    char relative[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(relative, sizeof relative, format, arguments);
    va_end(arguments);
    const test_path path = path_in(KKH_TEST_SHARED_DIR, relative);
    if (kkh_file_kind_of(path.text) == KKH_FILE_ABSENT)
        test_lacks(path.text);
    return path;
}

test_path test_source_path(const char *relative)
{
    return path_in(KKH_TEST_SOURCE_DIR, relative);
}

test_path test_scratch_path(const char *name)
{
    const char *folder = getenv("KKH_TEST_SCRATCH");
    return path_in(folder ? folder : KKH_TEST_SCRATCH_DIR, name);
}

char *test_read_file(const char *path, size_t *size)
{
    kkh_arena arena = kkh_arena_make(NULL);
    kkh_bytes bytes = {0};
    kkh_error error;
    assert_ok(kkh_file_read(path, SIZE_MAX / 4, &arena, &bytes, &error), error);
    char *copy = malloc(bytes.size + 1);
    if (!copy || !bytes.data)
        abort();
    memcpy(copy, bytes.data, bytes.size + 1);
    kkh_arena_release(&arena);
    if (size)
        *size = bytes.size;
    return copy;
}

void test_write_file(const char *path, const void *data, size_t size)
{
    kkh_error error;
    assert_ok(kkh_file_replace(path, data, size, &error), error);
}

const char *test_pack_path(void)
{
    if (kkh_file_kind_of(KKH_TEST_PACK) == KKH_FILE_ABSENT)
        test_lacks("a cooked pack");
    return KKH_TEST_PACK;
}

const kkh_pack *test_pack(void)
{
    kkh_error error;
    if (!opened_pack)
        opened_pack = kkh_pack_open(test_pack_path(), NULL, &error);
    if (!opened_pack)
        fail_msg("%s", error.message);
    return opened_pack;
}

const kkh_pack *test_makehuman_pack(void)
{
    if (kkh_pack_find_slider(test_pack(), "bodyshapes/bodyshapes-elvs-fem-apple", NULL) == KKH_NONE)
        test_lacks("a pack from MakeHuman's own data");
    return opened_pack;
}

void test_contains(const char *text, const char *piece, const char *file, int line)
{
    if (!strstr(text, piece)) {
        print_error("\"%s\" does not contain \"%s\"\n", text, piece);
        _fail(file, line);
    }
}

static void *counted_allocate(void *user, size_t size, size_t alignment)
{
    test_heap *heap = user;
    if (++heap->allocations == heap->fail_at)
        return NULL;
    heap->live_bytes += size;
    if (heap->live_bytes > heap->peak_bytes)
        heap->peak_bytes = heap->live_bytes;
#ifdef _WIN32
    return _aligned_malloc(size, alignment);
#else
    return aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
#endif
}

static void counted_release(void *user, void *memory, size_t size)
{
    ((test_heap *)user)->live_bytes -= size;
#ifdef _WIN32
    _aligned_free(memory);
#else
    free(memory);
#endif
}

kkh_allocator test_allocator(test_heap *heap)
{
    return (kkh_allocator){counted_allocate, counted_release, heap};
}
