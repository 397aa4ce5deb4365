#include "image/png_write.h"

#include "image/png_deflate.h"
#include "image/png_filter.h"

#include <string.h>
#include <zlib.h>

enum {
    FILTER_PAETH = 4,
    BAND_BYTES = 1 << 18 /* filtered and compressed at a time, so that they stay in the cache */
};

static void put_big_endian(uint8_t bytes[4], uint32_t value)
{
    for (int at = 0; at < 4; at++)
        bytes[at] = (uint8_t)(value >> (24 - 8 * at));
}

static void write_chunk(kkh_writer *out, const char *type, const uint8_t *data, size_t size)
{
    uint8_t *chunk = kkh_write_space(out, size + 12);
    if (!chunk)
        return;
    put_big_endian(chunk, (uint32_t)size);
    for (int at = 0; at < 4; at++)
        chunk[4 + at] = (uint8_t)type[at];
    if (size > 0)
        memcpy(chunk + 8, data, size);
    put_big_endian(chunk + 8 + size, (uint32_t)crc32(0, chunk + 4, (uInt)size + 4));
}

/* 1 for opaque grey, 3 for opaque colour, or 4. */
static size_t channels_needed(const uint8_t *pixels, size_t width, size_t height)
{
    uint32_t common = UINT32_MAX;
    uint32_t differences = 0;
    for (size_t row = 0; row < height && common >> 24 == 255; row++) {
        for (size_t at = row * width; at < (row + 1) * width; at++) {
            uint32_t pixel;
            memcpy(&pixel, pixels + 4 * at, 4);
            common &= pixel;
            differences |= pixel ^ pixel >> 8;
        }
    }
    return common >> 24 != 255 ? 4 : (differences & 0xFFFF) != 0 ? 3 : 1;
}

/* May read one pixel past the row's end, and write five bytes past the line's. */
static void pack_line(const uint8_t *restrict rgba, size_t width, size_t channels, uint8_t *restrict line)
{
    *line++ = FILTER_PAETH;
    if (channels == 4)
        memcpy(line, rgba, 4 * width);
    for (size_t pixel = 0; channels == 3 && pixel < width; pixel += 2) {
        uint64_t pair;
        memcpy(&pair, rgba + 4 * pixel, 8);
        pair = (pair & 0xFFFFFF) | pair >> 32 << 24;
        memcpy(line + 3 * pixel, &pair, 8);
    }
    for (size_t pixel = 0; channels == 1 && pixel < width; pixel++)
        line[pixel] = rgba[4 * pixel];
}

static bool write_rows(kkh_writer *out, const uint8_t *pixels, size_t width, size_t height, size_t channels,
                       kkh_arena *scratch)
{
    const size_t line_size = 1 + width * channels;
    const size_t most_rows = BAND_BYTES / line_size + 1 < height ? BAND_BYTES / line_size + 1 : height;
    uint8_t *band = KKH_NEW(scratch, uint8_t, most_rows * line_size + 2 * (size_t)KKH_DEFLATE_SLACK);
    uint8_t *residuals = kkh_arena_zeroed(scratch, width + 1, 4);
    const uint8_t *above = kkh_arena_zeroed(scratch, width, 4);
    kkh_deflater *deflater = kkh_deflater_create(scratch, width, channels, most_rows);
    if (scratch->failed)
        return false;
    band += KKH_DEFLATE_SLACK;
    write_chunk(out, "IDAT", (const uint8_t[]){0x78, 0x01}, 2); /* zlib's header */
    uint32_t checksum = 1;
    kkh_kernel kernel = KKH_KERNEL_SCALAR;
    (void)kkh_kernel_resolve(KKH_KERNEL_BEST, &kernel, NULL);
    for (size_t first = 0; first < height; first += most_rows) {
        const size_t count = height - first < most_rows ? height - first : most_rows;
        for (size_t row = 0; row < count; row++) {
            const uint8_t *current = pixels + 4 * width * (first + row);
            if (memcmp(current, above, 4 * width) == 0)
                memset(residuals, 0, 4 * width);
            else
                KKH_PICK_WIDE(kkh_png_filter, kernel)->paeth(current, above, 4 * width, residuals);
            pack_line(residuals, width, channels, band + row * line_size);
            above = current;
        }
        checksum = kkh_adler32(checksum, band, count * line_size);
        size_t size = 0;
        const uint8_t *block = kkh_deflate_band(deflater, band, count, first + count == height, &size);
        write_chunk(out, "IDAT", block, size);
    }
    uint8_t trailer[4];
    put_big_endian(trailer, checksum);
    write_chunk(out, "IDAT", trailer, sizeof trailer);
    return true;
}

/* Grey goes through a palette, because some engines load a greyscale PNG in a format that has no sRGB form.
 */
static void write_header(kkh_writer *out, uint32_t width, uint32_t height, size_t channels)
{
    uint8_t header[13] = {[8] = 8, [9] = channels == 1 ? 3 : channels == 3 ? 2 : 6};
    uint8_t palette[3 * 256];
    put_big_endian(header, width);
    put_big_endian(header + 4, height);
    kkh_write_text(out, "\x89PNG\r\n\x1a\n");
    write_chunk(out, "IHDR", header, sizeof header);
    for (size_t at = 0; at < sizeof palette; at++)
        palette[at] = (uint8_t)(at / 3);
    if (channels == 1)
        write_chunk(out, "PLTE", palette, sizeof palette);
}

void kkh_png_write(kkh_writer *out, const uint8_t *pixels, uint32_t width, uint32_t height)
{
    KKH_ASSERT(width > 0 && height > 0);
    const size_t channels = channels_needed(pixels, width, height);
    write_header(out, width, height, channels);
    kkh_arena scratch = kkh_arena_make(&out->arena.allocator);
    if (!write_rows(out, pixels, width, height, channels, &scratch))
        out->arena.failed = true;
    kkh_arena_release(&scratch);
    write_chunk(out, "IEND", NULL, 0);
}
