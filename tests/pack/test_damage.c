#include "support/support.h"

#include "pack/pack.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

static const char *const fixtures[] = {"tests/fixtures/release-1/tiny.kkhpack",
                                       "tests/fixtures/pack/kk-engine.kkhpack"};

/* From a block of exactly that size, so that a sanitizer sees any overrun. What opens is baked too. */
static kkh_error try_pack(const void *data, size_t size)
{
    test_heap heap = {0};
    const kkh_pack_options options = {.size = sizeof options, .allocator = test_allocator(&heap)};
    const kkh_bake_options bare = {
        .size = sizeof bare, .flags = KKH_BAKE_NO_BASE_LAYER | KKH_BAKE_PLAIN_FACE, .lod = 1};
    kkh_error error = {KKH_OK, ""};
    void *copy = malloc(size + (size == 0));
    assert_non_null(copy);
    kkh_pack *pack = kkh_pack_open_memory(memcpy(copy, data, size), size, &options, &error);
    free(copy);
    assert_true(pack ? error.code == KKH_OK : error.code != KKH_OK && error.message[0]);
    kkh_look *look = pack ? kkh_look_create(pack, NULL) : NULL;
    kkh_human_destroy(look ? kkh_bake(look, &bare, NULL) : NULL);
    kkh_look_destroy(look);
    kkh_pack_destroy(pack);
    assert_int_equal(heap.live_bytes, 0);
    assert_true(heap.peak_bytes < 8 << 20);
    return error;
}

static void every_shorter_pack_is_refused(void **state)
{
    (void)state;
    for (size_t fixture = 0; fixture < KKH_COUNT_OF(fixtures); fixture++) {
        size_t size;
        char *data = test_read_file(test_source_path(fixtures[fixture]).text, &size);
        assert_int_equal(try_pack(data, size).code, KKH_OK);
        for (size_t length = 0; length < size; length++) {
            const kkh_error error = try_pack(data, length);
            assert_contains(error.message, length < 8 ? "not a pack" : "truncated");
        }
        free(data);
    }
}

static void our_checksum_catches_every_changed_byte(void **state)
{
    (void)state;
    size_t size;
    char *data = test_read_file(test_source_path(fixtures[0]).text, &size);
    for (size_t at = 0; at < size; at++) {
        data[at] ^= 0x10;
        assert_int_not_equal(try_pack(data, size).code, KKH_OK);
        data[at] ^= 0x10;
    }
    free(data);
}

/* With the checksum made good, the damage reaches every reader behind it. */
static void no_changed_byte_crashes_or_leaks(void **state)
{
    (void)state;
    size_t refused = 0;
    for (size_t fixture = 0; fixture < KKH_COUNT_OF(fixtures); fixture++) {
        size_t size;
        uint8_t *data = (uint8_t *)test_read_file(test_source_path(fixtures[fixture]).text, &size);
        for (size_t at = 0; at < 2 * (size - 4); at++) {
            const uint8_t was = data[at / 2];
            data[at / 2] = at % 2 ? 0xFF : (uint8_t)(was + 1);
            const uint32_t sum = (uint32_t)crc32(0, data, (uInt)size - 4);
            if (fixture == 0)
                memcpy(data + size - 4, &sum, sizeof sum);
            refused += try_pack(data, size).code != KKH_OK;
            data[at / 2] = was;
        }
        free(data);
    }
    assert_true(refused > 1000);
}

/* They are inflated only when a bake needs them, long after the file's bytes have gone. */
static void damaged_levels_fail_only_the_bakes_that_need_them(void **state)
{
    (void)state;
    size_t size, tag = 0;
    uint8_t *data = (uint8_t *)test_read_file(test_source_path(fixtures[0]).text, &size);
    while (tag + 8 < size && memcmp(data + tag, "LODS", 4) != 0)
        tag++;
    data[tag + 4]++; /* the size that it states */
    const uint32_t sum = (uint32_t)crc32(0, data, (uInt)size - 4);
    memcpy(data + size - 4, &sum, sizeof sum);
    kkh_pack *pack = kkh_pack_open_memory(data, size, NULL, NULL);
    free(data);
    assert_non_null(pack);
    kkh_look *look = kkh_look_create(pack, NULL);
    kkh_bake_options options = {
        .size = sizeof options, .flags = KKH_BAKE_NO_BASE_LAYER | KKH_BAKE_PLAIN_FACE, .lod = 1};
    kkh_error error;
    assert_null(kkh_bake(look, &options, &error));
    assert_int_equal(error.code, KKH_ERROR_FORMAT);
    assert_contains(error.message, "the LODS chunk is damaged");
    options.lod = 0;
    kkh_human *human = kkh_bake(look, &options, &error);
    assert_non_null(human);
    kkh_human_destroy(human);
    kkh_look_destroy(look);
    kkh_pack_destroy(pack);
}

static void foreign_newer_and_oversized_packs_say_so(void **state)
{
    static const char newer[] = "KKHPACK1\2\0\0\0\0\0\0";
    static const char cut[] = "KKHPACK1\1\0\0\0\3\0\0\0META\x63\0\0";
    static const char empty[] = "KKHPACK1\1\0\0\0\0\0\0";
    static const char bomb[] = "KKHPACK1\1\0\0\0\1\0\0\0TGTZ\4\0\0\0\xFF\xFF\xFF\x7F";
    static const char liar[] = "KKHPACK1\1\0\0\0\1\0\0\0TGTZ\4\0\0\0\0\0\0\7";
    (void)state;
    kkh_error error = try_pack("glTF\2\0\0\0 and so on", 18);
    assert_contains(error.message, "not a pack");
    error = try_pack(newer, sizeof newer);
    assert_int_equal(error.code, KKH_ERROR_UNSUPPORTED);
    assert_contains(error.message, "use a newer library");
    error = try_pack(cut, sizeof cut);
    assert_contains(error.message, "truncated");
    error = try_pack(empty, sizeof empty);
    assert_contains(error.message, "no META chunk");
    assert_int_equal(try_pack(bomb, sizeof bomb - 1).code, KKH_ERROR_TOO_LARGE);
    assert_int_equal(try_pack(liar, sizeof liar - 1).code, KKH_ERROR_FORMAT);

    assert_null(kkh_pack_open("no/such.kkhpack", NULL, &error));
    assert_int_equal(error.code, KKH_ERROR_FILE);
    assert_contains(error.message, "no/such.kkhpack");
}

static void each_allocation_of_an_open_may_fail(void **state)
{
    (void)state;
    for (size_t fixture = 0; fixture < KKH_COUNT_OF(fixtures); fixture++) {
        kkh_pack *pack = NULL;
        test_heap heap = {0};
        while (!pack) {
            heap = (test_heap){.fail_at = heap.fail_at + 1};
            const kkh_pack_options options = {.size = sizeof options, .allocator = test_allocator(&heap)};
            kkh_error error = {KKH_OK, ""};
            pack = kkh_pack_open(test_source_path(fixtures[fixture]).text, &options, &error);
            assert_int_equal(error.code, pack ? KKH_OK : KKH_ERROR_MEMORY);
            kkh_pack_destroy(pack);
            assert_int_equal(heap.live_bytes, 0);
        }
        assert_true(heap.fail_at > heap.allocations);
    }
}

static void an_unknown_slider_suggests_the_nearest(void **state)
{
    static const char *const cases[][2] = {{"macrodetails/gendr", "\"macrodetails/Gender\""},
                                           {"weight", "\"macrodetails-universal/Weight\""},
                                           {"nose-hump", "\"nose/nose-hump-decr|incr\""}};
    (void)state;
    for (size_t at = 0; at < KKH_COUNT_OF(cases); at++) {
        kkh_error error;
        assert_int_equal(kkh_pack_find_slider(test_pack(), cases[at][0], &error), KKH_NONE);
        assert_contains(error.message, cases[at][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_shorter_pack_is_refused),
                                       cmocka_unit_test(our_checksum_catches_every_changed_byte),
                                       cmocka_unit_test(no_changed_byte_crashes_or_leaks),
                                       cmocka_unit_test(damaged_levels_fail_only_the_bakes_that_need_them),
                                       cmocka_unit_test(foreign_newer_and_oversized_packs_say_so),
                                       cmocka_unit_test(each_allocation_of_an_open_may_fail),
                                       cmocka_unit_test(an_unknown_slider_suggests_the_nearest)};
    return RUN_TESTS(tests);
}
