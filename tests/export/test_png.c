/* Our PNG encoder, against zlib's inflate and the predictor as the standard words it. */
#include "base/random.h"
#include "image/png_write.h"
#include "support/support.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

static uint32_t big_endian(const uint8_t *bytes)
{
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static int paeth(int left, int above, int corner)
{
    const int guess = left + above - corner;
    if (abs(guess - left) <= abs(guess - above) && abs(guess - left) <= abs(guess - corner))
        return left;
    return abs(guess - above) <= abs(guess - corner) ? above : corner;
}

/* Returns the file's size. */
static size_t assert_round_trip(const uint8_t *pixels, size_t width, size_t height, size_t channels)
{
    kkh_writer file = {0};
    kkh_writer stream = {0};
    kkh_png_write(&file, pixels, (uint32_t)width, (uint32_t)height);
    assert_int_equal(file.data[25], channels == 1 ? 3 : channels == 3 ? 2 : 6);
    for (const uint8_t *chunk = file.data + 8; chunk < file.data + file.size;
         chunk += 12 + big_endian(chunk)) {
        assert_int_equal(crc32(0, chunk + 4, big_endian(chunk) + 4),
                         big_endian(chunk + 8 + big_endian(chunk)));
        if (memcmp(chunk + 4, "IDAT", 4) == 0)
            kkh_write_bytes(&stream, chunk + 8, big_endian(chunk));
    }
    const size_t line = 1 + width * channels;
    uLongf size = (uLongf)(line * height);
    uint8_t *rows = KKH_NEW(&stream.arena, uint8_t, size);
    assert_int_equal(uncompress(rows, &size, stream.data, (uLong)stream.size), Z_OK);
    assert_int_equal(size, line * height);
    size_t wrong = 0;
    for (size_t y = 0; y < height; y++) {
        uint8_t *row = rows + y * line + 1;
        wrong += row[-1] != 4;
        for (size_t at = 0; at + 1 < line; at++) {
            const bool has_left = at >= channels;
            row[at] = (uint8_t)(row[at] + paeth(has_left ? row[at - channels] : 0, y ? (row - line)[at] : 0,
                                                y && has_left ? (row - line)[at - channels] : 0));
            wrong += row[at] != pixels[4 * (y * width + at / channels) + at % channels];
        }
    }
    assert_int_equal(wrong, 0);
    const size_t file_size = file.size;
    kkh_arena_release(&file.arena);
    kkh_arena_release(&stream.arena);
    return file_size;
}

typedef enum pattern {
    FLAT,
    NOISE,
    SPECKS, /* whose values are each half as frequent as the one before, which makes the longest codes */
    TILES,
    PATTERNS
} pattern;

static uint8_t value_of(pattern kind, size_t x, size_t y, size_t channel)
{
    uint64_t bits = kkh_scramble((kind == TILES ? x % 37 + y % 5 * 37 : x + (y << 16)) * 4 + channel);
    uint8_t zeros = 0;
    for (; kind == SPECKS && (bits & 1); bits >>= 1)
        zeros++;
    return kind == FLAT     ? (uint8_t)(10 + channel)
           : kind == SPECKS ? (uint8_t)(zeros * 9 + channel)
                            : (uint8_t)bits;
}

static void every_kind_of_image_comes_back(void **state)
{
    (void)state;
    static const size_t sizes[][2] = {{1, 1}, {2, 3}, {1, 300}, {97, 31}, {333, 290}, {70000, 2}};
    static const size_t layouts[] = {1, 3, 4};
    for (size_t trial = 0; trial < KKH_COUNT_OF(sizes) * 3 * PATTERNS; trial++) {
        const pattern kind = (pattern)(trial % PATTERNS);
        const size_t channels = layouts[trial / PATTERNS % 3];
        const size_t *size = sizes[trial / PATTERNS / 3];
        const size_t byte_count = 4 * size[0] * size[1];
        uint8_t *pixels = malloc(byte_count);
        assert_non_null(pixels);
        for (size_t at = 0; at < byte_count; at++)
            pixels[at] = at % 4 == 3 && channels < 4
                             ? 255
                             : value_of(kind, at / 4 % size[0], at / 4 / size[0], channels == 1 ? 0 : at % 4);
        const size_t file_size = assert_round_trip(pixels, size[0], size[1], channels);
        if (byte_count > 300000 && (kind == FLAT || kind == TILES))
            assert_true(file_size < byte_count / 20);
        free(pixels);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_kind_of_image_comes_back)};
    return RUN_TESTS(tests);
}
