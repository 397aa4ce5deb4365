#include "image/png_write.h"

#include <stdlib.h>
#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

enum {
    FILTER_PAETH = 4,
    CHUNK_SIZE = 1 << 16
};

static void put_big_endian(uint8_t bytes[4], uint32_t value)
{
    for (int at = 0; at < 4; at++)
        bytes[at] = (uint8_t)(value >> (24 - 8 * at));
}

static void write_chunk(kkh_writer *out, const char *type, const uint8_t *data, uint32_t size)
{
    uint8_t *chunk = kkh_write_space(out, (size_t)size + 12);
    if (!chunk)
        return;
    put_big_endian(chunk, size);
    for (int at = 0; at < 4; at++)
        chunk[4 + at] = (uint8_t)type[at];
    if (size > 0)
        memcpy(chunk + 8, data, size);
    put_big_endian(chunk + 8 + size, (uint32_t)crc32(0, chunk + 4, size + 4));
}

static int predict(int left, int above, int corner)
{
    const int from_left = abs(above - corner);
    const int from_above = abs(left - corner);
    const int from_corner = abs(left + above - 2 * corner);
    if (from_left <= from_above && from_left <= from_corner)
        return left;
    return from_above <= from_corner ? above : corner;
}

/* `above` is NULL for the first row. */
static void filter_row(const uint8_t *row, const uint8_t *above, size_t width, size_t channels, uint8_t *line)
{
    *line++ = FILTER_PAETH;
    for (size_t pixel = 0; pixel < width; pixel++) {
        for (size_t at = 4 * pixel; at < 4 * pixel + channels; at++) {
            const int left = pixel > 0 ? row[at - 4] : 0;
            const int corner = pixel > 0 && above ? above[at - 4] : 0;
            *line++ = (uint8_t)(row[at] - predict(left, above ? above[at] : 0, corner));
        }
    }
}

static void *zlib_allocate(void *arena, unsigned count, unsigned size)
{
    return kkh_arena_zeroed(arena, count, size);
}

static void zlib_release(void *arena, void *memory)
{
    kkh_arena_free(arena, memory);
}

/* Compresses the stream's input, writing a chunk whenever `chunk` fills and when the stream ends. */
static void compress_line(kkh_writer *out, z_stream *stream, uint8_t *chunk, bool last)
{
    int result = Z_OK;
    while (result == Z_OK && (last || stream->avail_in > 0)) {
        result = deflate(stream, last ? Z_FINISH : Z_NO_FLUSH);
        if (stream->avail_out == 0 || result == Z_STREAM_END) {
            write_chunk(out, "IDAT", chunk, CHUNK_SIZE - stream->avail_out);
            stream->next_out = chunk;
            stream->avail_out = CHUNK_SIZE;
        }
    }
}

static bool write_rows(kkh_writer *out, const uint8_t *pixels, size_t width, size_t height, size_t channels,
                       kkh_arena *scratch)
{
    uint8_t *line = kkh_arena_raw(scratch, width + 1, channels);
    uint8_t *chunk = kkh_arena_raw(scratch, CHUNK_SIZE, 1);
    z_stream stream = {.zalloc = zlib_allocate, .zfree = zlib_release, .opaque = scratch};
    if (!line || !chunk || deflateInit(&stream, 5) != Z_OK)
        return false;
    stream.next_out = chunk;
    stream.avail_out = CHUNK_SIZE;
    for (size_t row = 0; row < height; row++) {
        const uint8_t *start = pixels + 4 * width * row;
        filter_row(start, row > 0 ? start - 4 * width : NULL, width, channels, line);
        stream.next_in = line;
        stream.avail_in = (uInt)(1 + width * channels);
        compress_line(out, &stream, chunk, row + 1 == height);
    }
    return deflateEnd(&stream) == Z_OK;
}

void kkh_png_write(kkh_writer *out, const uint8_t *pixels, uint32_t width, uint32_t height)
{
    bool opaque = true;
    for (size_t pixel = 0; opaque && pixel < (size_t)width * height; pixel++)
        opaque = pixels[4 * pixel + 3] == 255;
    uint8_t header[13] = {[8] = 8, [9] = opaque ? 2 : 6};
    put_big_endian(header, width);
    put_big_endian(header + 4, height);
    kkh_write_text(out, "\x89PNG\r\n\x1a\n");
    write_chunk(out, "IHDR", header, sizeof header);
    kkh_arena scratch = kkh_arena_make(&out->arena.allocator);
    if (!write_rows(out, pixels, width, height, opaque ? 3 : 4, &scratch))
        out->arena.failed = true;
    kkh_arena_release(&scratch);
    write_chunk(out, "IEND", NULL, 0);
}
