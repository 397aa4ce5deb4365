#include "support/support.h"

#include "base/inflate.h"
#include "base/random.h"
#include "base/zlib_arena.h"

#include <string.h>

enum {
    MOST_BYTES = 150000
};

/* Stretches of rare and common bytes, runs, and copies from near and far. */
static void fill(uint8_t *bytes, size_t size, kkh_random *random)
{
    for (size_t at = 0; at < size;) {
        const uint32_t kind = kkh_random_below(random, 4);
        const size_t back = 1 + kkh_random_below(random, kind == 0 ? 20 : 32768);
        for (uint32_t left = 1 + kkh_random_below(random, 300); left > 0 && at < size; left--, at++)
            bytes[at] =
                kind < 2 && back <= at
                    ? bytes[at - back]
                    : (uint8_t)kkh_random_below(random, 1 + kkh_random_below(random, 50) / 49 * 250 + 3);
    }
}

static kkh_bytes deflated(kkh_arena *arena, const uint8_t *bytes, size_t size, int level, int strategy)
{
    const size_t room = 2 * size + 100;
    uint8_t *stored = KKH_NEW_RAW(arena, uint8_t, room);
    z_stream stream = {.next_in = bytes, .avail_in = (uInt)size, .next_out = stored, .avail_out = (uInt)room};
    assert_int_equal(deflateInit2(&stream, level, Z_DEFLATED, -MAX_WBITS, 8, strategy), Z_OK);
    assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
    assert_int_equal(deflateEnd(&stream), Z_OK);
    return (kkh_bytes){kkh_arena_copy(arena, stored, room - stream.avail_out, 1), room - stream.avail_out};
}

static void it_reads_whatever_zlib_writes(void **state)
{
    static const int ways[][2] = {{0, Z_DEFAULT_STRATEGY},
                                  {1, Z_DEFAULT_STRATEGY},
                                  {9, Z_DEFAULT_STRATEGY},
                                  {5, Z_FILTERED},
                                  {6, Z_HUFFMAN_ONLY},
                                  {6, Z_RLE},
                                  {6, Z_FIXED}};
    (void)state;
    kkh_random random = {1};
    for (size_t size = 0; size < MOST_BYTES; size += 1 + size) {
        kkh_arena arena = {0};
        uint8_t *plain = KKH_NEW_RAW(&arena, uint8_t, size);
        uint8_t *read = KKH_NEW_RAW(&arena, uint8_t, size + 1 + KKH_INFLATE_SLACK);
        fill(plain, size, &random);
        for (size_t way = 0; way < KKH_COUNT_OF(ways); way++) {
            const kkh_bytes stored = deflated(&arena, plain, size, ways[way][0], ways[way][1]);
            kkh_reader reader = {.bytes = stored};
            assert_true(kkh_inflate(&reader, read, size));
            assert_int_equal(reader.at, stored.size);
            assert_memory_equal(read, plain, size);
            assert_false(kkh_inflate(&(kkh_reader){.bytes = stored}, read, size + 1));
            assert_false(size > 0 && kkh_inflate(&(kkh_reader){.bytes = stored}, read, size - 1));
        }
        kkh_arena_release(&arena);
    }
}

static bool zlib_reads(kkh_bytes stored, uint8_t *bytes, size_t size)
{
    z_stream stream = {
        .next_in = stored.data, .avail_in = (uInt)stored.size, .next_out = bytes, .avail_out = (uInt)size};
    assert_int_equal(inflateInit2(&stream, -MAX_WBITS), Z_OK);
    const bool whole = inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.avail_out == 0;
    assert_int_equal(inflateEnd(&stream), Z_OK);
    return whole;
}

static void damage_is_refused_or_read_as_zlib_reads_it(void **state)
{
    enum {
        SIZE = 2000,
        GUARD = 0xA5
    };
    (void)state;
    kkh_arena arena = {0};
    uint8_t plain[SIZE], expected[SIZE], read[SIZE + KKH_INFLATE_SLACK + 1];
    fill(plain, SIZE, &(kkh_random){2});
    read[sizeof read - 1] = GUARD;
    for (int way = 0; way < 3; way++) {
        const kkh_bytes sound =
            deflated(&arena, plain, SIZE, 3 * way, way == 1 ? Z_FIXED : Z_DEFAULT_STRATEGY);
        for (size_t size = 0; size < sound.size; size++) {
            const uint8_t *cut = kkh_arena_copy(&arena, sound.data, size, 1);
            assert_false(kkh_inflate(&(kkh_reader){.bytes = {cut, size}}, read, SIZE));
            kkh_arena_free(&arena, cut);
        }
        uint8_t *bytes = kkh_arena_copy(&arena, sound.data, sound.size, 1);
        for (size_t bit = 0; bit < 8 * sound.size; bit++) {
            bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
            const bool was_read = kkh_inflate(&(kkh_reader){.bytes = {bytes, sound.size}}, read, SIZE);
            if (zlib_reads((kkh_bytes){bytes, sound.size}, expected, SIZE))
                assert_true(was_read && memcmp(read, expected, SIZE) == 0);
            assert_int_equal(read[sizeof read - 1], GUARD);
            bytes[bit / 8] = sound.data[bit / 8];
        }
    }
    kkh_arena_release(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(it_reads_whatever_zlib_writes),
                                       cmocka_unit_test(damage_is_refused_or_read_as_zlib_reads_it)};
    return RUN_TESTS(tests);
}
