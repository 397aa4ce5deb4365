#include "image/png_read.h"

#include "base/zlib_arena.h"
#include "image/image.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_DEFLATE_RATIO = 1032,
    /* The bits of a colour type. */
    HAS_PALETTE = 1,
    HAS_COLOUR = 2,
    HAS_ALPHA = 4
};

typedef struct png_chunk {
    const uint8_t *tag;
    kkh_bytes data;
} png_chunk;

typedef struct png_decoder {
    kkh_reader file;
    kkh_error *error;
    uint32_t width, height;
    uint32_t depth, type, channels;
    bool interlaced;
    uint8_t palette[256][4];
    bool has_palette;
    bool has_clear_colour;
    uint32_t clear_colour[3];
    z_stream stream;
} png_decoder;

/* The pixels of one pass over the image. */
typedef struct png_pass {
    uint8_t x, y, step_x, step_y;
} png_pass;

#define FAIL(png, cause) kkh_fail((png)->error, KKH_ERROR_FORMAT, "the PNG is damaged: %s", cause)

static uint32_t big_endian(const uint8_t *bytes, size_t size)
{
    uint32_t value = 0;
    for (size_t at = 0; at < size; at++)
        value = value << 8 | bytes[at];
    return value;
}

static bool has_tag(png_chunk chunk, const char *tag)
{
    return memcmp(chunk.tag, tag, 4) == 0;
}

static kkh_status next_chunk(png_decoder *png, png_chunk *chunk)
{
    const uint8_t *head = kkh_read_bytes(&png->file, 8, 1);
    const uint32_t size = head ? big_endian(head, 4) : 0;
    const uint8_t *data = kkh_read_bytes(&png->file, size, 1);
    const uint8_t *checksum = kkh_read_bytes(&png->file, 4, 1);
    if (!head || !data || !checksum)
        return FAIL(png, "it is cut short");
    *chunk = (png_chunk){head + 4, {data, size}};
    const bool is_critical = chunk->tag[0] < 'a';
    if (is_critical && crc32(crc32(0, chunk->tag, 4), data, size) != big_endian(checksum, 4))
        return FAIL(png, "a checksum is wrong");
    return KKH_OK;
}

static kkh_status read_header(png_decoder *png)
{
    /* For each colour type, the sum of the depths that it may have. */
    static const uint8_t depths[] = {1 + 2 + 4 + 8 + 16, 0, 8 + 16, 1 + 2 + 4 + 8, 8 + 16, 0, 8 + 16};
    static const uint8_t channels[] = {1, 0, 3, 1, 2, 0, 4};
    const uint8_t *signature = kkh_read_bytes(&png->file, 8, 1);
    if (!signature || memcmp(signature, "\x89PNG\r\n\x1a\n", 8) != 0)
        return kkh_fail(png->error, KKH_ERROR_FORMAT, "it is not a PNG");
    png_chunk chunk;
    KKH_TRY(next_chunk(png, &chunk));
    if (!has_tag(chunk, "IHDR") || chunk.data.size != 13)
        return FAIL(png, "it has no header");
    const uint8_t *header = chunk.data.data;
    png->width = big_endian(header, 4);
    png->height = big_endian(header + 4, 4);
    png->depth = header[8];
    png->type = header[9];
    png->interlaced = header[12] == 1;
    if (png->width == 0 || png->height == 0 || png->type >= sizeof depths ||
        (png->depth & depths[png->type]) == 0 || (png->depth & (png->depth - 1)) != 0 || header[10] != 0 ||
        header[11] != 0 || header[12] > 1)
        return FAIL(png, "its header is not valid");
    png->channels = channels[png->type];
    const uint64_t pixel_count = (uint64_t)png->width * png->height;
    if (png->width > KKH_PNG_MAX_SIDE || png->height > KKH_PNG_MAX_SIDE || pixel_count > KKH_PNG_MAX_PIXELS)
        return kkh_fail(png->error, KKH_ERROR_TOO_LARGE, "the PNG is over %d pixels, or %d on a side",
                        KKH_PNG_MAX_PIXELS, KKH_PNG_MAX_SIDE);
    if (pixel_count * png->channels * png->depth / 8 / MAX_DEFLATE_RATIO > png->file.bytes.size)
        return FAIL(png, "it is cut short");
    return KKH_OK;
}

static void read_transparency(png_decoder *png, kkh_bytes data)
{
    for (size_t at = 0; (png->type & HAS_PALETTE) && at < data.size && at < 256; at++)
        png->palette[at][3] = data.data[at];
    png->has_clear_colour =
        !(png->type & (HAS_PALETTE | HAS_ALPHA)) && data.size == 2 * (size_t)png->channels;
    for (size_t at = 0; png->has_clear_colour && at < 3; at++)
        png->clear_colour[at] = big_endian(data.data + 2 * (at % png->channels), 2);
}

/* Reads up to the first pixel data, and hands that to zlib. */
static kkh_status read_preamble(png_decoder *png)
{
    for (size_t at = 0; at < 256; at++)
        png->palette[at][3] = 255;
    png_chunk chunk;
    do {
        KKH_TRY(next_chunk(png, &chunk));
        for (size_t at = 0; has_tag(chunk, "PLTE") && at < chunk.data.size / 3 && at < 256; at++) {
            memcpy(png->palette[at], chunk.data.data + 3 * at, 3);
            png->has_palette = true;
        }
        if (has_tag(chunk, "tRNS"))
            read_transparency(png, chunk.data);
    } while (!has_tag(chunk, "IDAT"));
    png->stream.next_in = chunk.data.data;
    png->stream.avail_in = (uInt)chunk.data.size;
    return (png->type & HAS_PALETTE) && !png->has_palette ? FAIL(png, "it has no palette") : KKH_OK;
}

static kkh_status inflate_bytes(png_decoder *png, uint8_t *bytes, size_t size)
{
    z_stream *stream = &png->stream;
    stream->next_out = bytes;
    stream->avail_out = (uInt)size;
    for (;;) {
        const int result = inflate(stream, Z_NO_FLUSH);
        if (result == Z_MEM_ERROR)
            return kkh_fail_memory(png->error);
        if (result != Z_OK && result != Z_BUF_ERROR && (result != Z_STREAM_END || stream->avail_out > 0))
            return FAIL(png, "its pixels cannot be inflated");
        if (stream->avail_out == 0)
            return KKH_OK;
        png_chunk chunk;
        KKH_TRY(next_chunk(png, &chunk));
        if (!has_tag(chunk, "IDAT"))
            return FAIL(png, "it has too few pixels");
        stream->next_in = chunk.data.data;
        stream->avail_in = (uInt)chunk.data.size;
    }
}

static int paeth(int left, int above, int corner)
{
    const int from_left = abs(above - corner);
    const int from_above = abs(left - corner);
    const int from_corner = abs(left + above - 2 * corner);
    if (from_left <= from_above && from_left <= from_corner)
        return left;
    return from_above <= from_corner ? above : corner;
}

/* Both rows have `step` zeros before them, which stand for the pixel left of the image. */
static void unfilter(uint8_t filter, uint8_t *row, const uint8_t *above, size_t size, size_t step)
{
    const uint8_t *left = row - step;
    const uint8_t *corner = above - step;
    for (size_t at = 0; filter == 1 && at < size; at++)
        row[at] = (uint8_t)(row[at] + left[at]);
    for (size_t at = 0; filter == 2 && at < size; at++)
        row[at] = (uint8_t)(row[at] + above[at]);
    for (size_t at = 0; filter == 3 && at < size; at++)
        row[at] = (uint8_t)(row[at] + (left[at] + above[at]) / 2);
    for (size_t at = 0; filter == 4 && at < size; at++)
        row[at] = (uint8_t)(row[at] + paeth(left[at], above[at], corner[at]));
}

static uint32_t sample_at(const uint8_t *row, size_t index, uint32_t depth)
{
    if (depth >= 8)
        return big_endian(row + index * (depth / 8), depth / 8);
    const size_t bit = index * depth;
    return (uint32_t)row[bit / 8] >> (8 - depth - bit % 8) & ((1u << depth) - 1);
}

static void expand_pixel(const png_decoder *png, const uint8_t *row, size_t index, uint8_t *rgba)
{
    const size_t first = index * png->channels;
    if (png->type & HAS_PALETTE) {
        memcpy(rgba, png->palette[sample_at(row, first, png->depth)], 4);
        return;
    }
    bool is_clear = png->has_clear_colour;
    for (size_t at = 0; at < 3; at++) {
        const uint32_t sample = sample_at(row, first + (png->type & HAS_COLOUR ? at : 0), png->depth);
        is_clear = is_clear && sample == png->clear_colour[at];
        rgba[at] = (uint8_t)(png->depth == 16 ? sample >> 8 : sample * (255 / ((1u << png->depth) - 1)));
    }
    if (png->type & HAS_ALPHA)
        rgba[3] = row[(first + png->channels - 1) * (png->depth / 8)];
    else
        rgba[3] = is_clear ? 0 : 255;
}

static void expand_row(const png_decoder *png, const uint8_t *row, size_t count, size_t stride, uint8_t *rgba)
{
    const bool is_plain = png->depth == 8 && png->channels >= 3 && !png->has_clear_colour;
    for (size_t at = 0; !is_plain && at < count; at++)
        expand_pixel(png, row, at, rgba + at * stride);
    for (size_t at = 0, channels = png->channels; is_plain && at < count; at++) {
        memcpy(rgba + at * stride, row + at * channels, 3);
        rgba[at * stride + 3] = channels == 4 ? row[4 * at + 3] : 255;
    }
}

static kkh_status read_pass(png_decoder *png, kkh_arena *scratch, png_pass pass, uint8_t *pixels)
{
    const size_t count = (png->width + pass.step_x - 1 - pass.x) / pass.step_x;
    const size_t size = (count * png->channels * png->depth + 7) / 8;
    const size_t step = (png->channels * png->depth + 7) / 8;
    uint8_t *rows = KKH_NEW(scratch, uint8_t, 2 * (step + size));
    if (!rows)
        return kkh_fail_memory(png->error);
    uint8_t *row = rows + step;
    uint8_t *above = row + size + step;
    for (size_t y = pass.y; count > 0 && y < png->height; y += pass.step_y) {
        KKH_TRY(inflate_bytes(png, row - 1, 1 + size));
        const uint8_t filter = row[-1];
        row[-1] = 0;
        if (filter > 4)
            return FAIL(png, "a row has an unknown filter");
        unfilter(filter, row, above, size, step);
        expand_row(png, row, count, 4 * (size_t)pass.step_x, pixels + 4 * (y * png->width + pass.x));
        uint8_t *spare = above;
        above = row;
        row = spare;
    }
    return KKH_OK;
}

static kkh_status read_pixels(png_decoder *png, kkh_arena *scratch, uint8_t *pixels)
{
    static const png_pass adam7[] = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                                     {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
    kkh_zlib_use_arena(&png->stream, scratch);
    if (!pixels || inflateInit(&png->stream) != Z_OK)
        return kkh_fail_memory(png->error);
    if (!png->interlaced)
        return read_pass(png, scratch, (png_pass){0, 0, 1, 1}, pixels);
    for (size_t at = 0; at < KKH_COUNT_OF(adam7); at++)
        KKH_TRY(read_pass(png, scratch, adam7[at], pixels));
    return KKH_OK;
}

kkh_status kkh_png_read(kkh_arena *arena, kkh_bytes file, kkh_image *image, kkh_error *error)
{
    png_decoder png = {.file = {.bytes = file}, .error = error};
    KKH_TRY(read_header(&png));
    KKH_TRY(read_preamble(&png));
    kkh_image read;
    uint8_t *pixels = kkh_image_create(arena, NULL, png.width, png.height, &read);
    kkh_arena scratch = kkh_arena_make(&arena->allocator); /* zlib's state goes with it */
    const kkh_status status = read_pixels(&png, &scratch, pixels);
    kkh_arena_release(&scratch);
    if (status == KKH_OK)
        *image = read;
    else
        kkh_arena_free(arena, pixels);
    return status;
}
