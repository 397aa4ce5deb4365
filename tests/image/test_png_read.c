#include "image/png_read.h"
#include "image/png_write.h"
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* PyPNG encoded each from the pixels of `expected_pixel`. */
static const struct {
    const char *name;
    bool grey, alpha;
} samples[] = {{"rgba8", false, true},      {"rgba16-interlaced", false, true},
               {"rgb8", false, false},      {"palette8", false, true},
               {"grey2", true, false},      {"grey2-interlaced", true, false},
               {"grey-alpha8", true, true}, {"grey8-keyed", true, true}};

static void expected_pixel(size_t sample, size_t x, size_t y, uint8_t *rgba)
{
    const size_t colour[] = {x * 23, y * 40, x * y * 5, 255 - (x + y) % 3 * 100};
    const size_t level = (x + y) % 4;
    const size_t grey[] = {85 * level, 85 * level, 85 * level, level == 1 ? 0 : 255};
    for (size_t at = 0; at < 4; at++)
        rgba[at] = (uint8_t)(at == 3 && !samples[sample].alpha ? 255
                             : samples[sample].grey            ? grey[at]
                                                               : colour[at]);
}

static uint8_t *read_sample(size_t sample, size_t *size)
{
    char path[96];
    (void)snprintf(path, sizeof path, "tests/fixtures/png/%s.png", samples[sample].name);
    return (uint8_t *)test_read_file(test_source_path(path).text, size);
}

static void reads_every_colour_type_as_another_encoder_wrote_it(void **state)
{
    (void)state;
    for (size_t sample = 0; sample < KKH_COUNT_OF(samples); sample++) {
        size_t size = 0;
        uint8_t *file = read_sample(sample, &size);
        kkh_arena arena = kkh_arena_make(NULL);
        kkh_image image;
        kkh_error error;
        assert_ok(kkh_png_read(&arena, (kkh_bytes){file, size}, &image, &error), error);
        assert_true(image.width == 11 && image.height == 7);
        for (size_t at = 0; at < image.size / 4; at++) {
            uint8_t expected[4];
            expected_pixel(sample, at % 11, at / 11, expected);
            assert_memory_equal(image.data + 4 * at, expected, 4);
        }
        kkh_arena_release(&arena);
        free(file);
    }
}

static void a_cut_or_damaged_file_is_refused(void **state)
{
    (void)state;
    enum {
        END_CHUNK = 12
    };
    size_t size = 0;
    uint8_t *file = read_sample(1, &size);
    for (size_t at = 0; at < size - END_CHUNK; at++) {
        kkh_arena arena = kkh_arena_make(NULL);
        kkh_image image = {0};
        const uint8_t *start = kkh_arena_copy(&arena, file, at, 1);
        assert_int_equal(kkh_png_read(&arena, (kkh_bytes){start, at}, &image, NULL), KKH_ERROR_FORMAT);
        file[at] ^= 1;
        assert_int_equal(kkh_png_read(&arena, (kkh_bytes){file, size}, &image, NULL), KKH_ERROR_FORMAT);
        file[at] ^= 1;
        assert_null(image.data);
        kkh_arena_release(&arena);
    }
    free(file);
}

static void reads_many_chunks_and_refuses_what_is_too_wide(void **state)
{
    (void)state;
    for (uint32_t width = KKH_PNG_MAX_SIDE; width <= KKH_PNG_MAX_SIDE + 1; width++) {
        kkh_writer file = {0};
        uint32_t *noise = KKH_NEW(&file.arena, uint32_t, 8 * (size_t)width);
        for (uint32_t at = 1; at < 8 * width; at++)
            noise[at] = noise[at - 1] * 1664525u + 1013904223u;
        kkh_png_write(&file, (const uint8_t *)noise, width, 8);
        kkh_image image;
        const kkh_status status = kkh_png_read(&file.arena, (kkh_bytes){file.data, file.size}, &image, NULL);
        assert_int_equal(status, width > KKH_PNG_MAX_SIDE ? KKH_ERROR_TOO_LARGE : KKH_OK);
        assert_true(status != KKH_OK || memcmp(image.data, noise, image.size) == 0);
        kkh_arena_release(&file.arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(reads_every_colour_type_as_another_encoder_wrote_it),
                                       cmocka_unit_test(a_cut_or_damaged_file_is_refused),
                                       cmocka_unit_test(reads_many_chunks_and_refuses_what_is_too_wide)};
    return RUN_TESTS(tests);
}
