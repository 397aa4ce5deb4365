#include "budget/mips.h"

#include "base/error.h"
#include "base/maths.h"
#include "image/png_read.h"

#include <string.h>

enum {
    LARGEST_SIDE = 2048,
    TAIL_TEXELS = 64 * 64, /* the mips of no more are one item, so that a crowd's first use makes them all */
    JUDGED_TEXELS = 8 * 8, /* of the mip whose contrast tells whether an image is plain */
    PLAIN_CONTRAST = 14,   /* in sRGB steps */
    DECODED_SIDE = 512 /* a file's smaller mips are made from the one of this size, so it is decoded once */
};

typedef struct request {
    const kkh_image_reader *reader;
    const kkh_image *image;
    bool is_colour;
    uint32_t level;
} request;

static uint32_t big_endian(const uint8_t *bytes, size_t count)
{
    uint32_t value = 0;
    for (size_t at = 0; at < count; at++)
        value = value << 8 | bytes[at];
    return value;
}

static bool is_jpeg(const kkh_image *image)
{
    return image->mime_type && strcmp(image->mime_type, "image/jpeg") == 0;
}

/* Walks the segments as far as the frame's header. Like decoders, it passes over padding between them. */
static kkh_extent jpeg_extent(const uint8_t *bytes, size_t size)
{
    enum {
        FRAME_HEADER = 9,
        START_OF_IMAGE = 0xD8,
        END_OF_IMAGE = 0xD9,
        START_OF_SCAN = 0xDA
    };
    if (size < 2 || bytes[0] != 0xFF || bytes[1] != START_OF_IMAGE)
        return (kkh_extent){0, 0};
    for (size_t at = 2; at + FRAME_HEADER <= size;) {
        const uint8_t marker = bytes[at] == 0xFF ? bytes[at + 1] : 0;
        if (marker == END_OF_IMAGE || marker == START_OF_SCAN)
            break;
        if ((marker & 0xF0) == 0xC0 && marker != 0xC4 && marker != 0xC8 && marker != 0xCC)
            return (kkh_extent){big_endian(bytes + at + 7, 2), big_endian(bytes + at + 5, 2)};
        const bool has_length = marker > 1 && marker != 0xFF && (marker < 0xD0 || marker > START_OF_IMAGE);
        at += has_length ? 2 + big_endian(bytes + at + 2, 2) : 1;
    }
    return (kkh_extent){0, 0};
}

kkh_extent kkh_image_extent(const kkh_image *image)
{
    kkh_extent size = {0, 0};
    if (!image || !image->data)
        return size;
    if (!image->mime_type && image->size / 4 >= (uint64_t)image->width * image->height)
        size = (kkh_extent){image->width, image->height};
    else if (is_jpeg(image))
        size = jpeg_extent(image->data, image->size);
    else if (image->mime_type && image->size >= 24 && memcmp(image->data + 12, "IHDR", 4) == 0)
        size = (kkh_extent){big_endian(image->data + 16, 4), big_endian(image->data + 20, 4)};
    return size.width > 0 && size.height > 0 ? size : (kkh_extent){0, 0};
}

static uint32_t mip_side(uint32_t side, uint32_t level)
{
    /* The least power of two that is at least two thirds of the side. */
    uint32_t below = side < 2 * LARGEST_SIDE ? (2 * side + 2) / 3 - (side > 0) : LARGEST_SIDE;
    for (uint32_t shift = 1; shift < 16; shift *= 2)
        below |= below >> shift;
    const uint32_t power = below < LARGEST_SIDE ? below + 1 : LARGEST_SIDE;
    return power >> level > 0 ? power >> level : 1;
}

kkh_extent kkh_mip_extent(kkh_extent image, uint32_t level)
{
    return (kkh_extent){mip_side(image.width, level), mip_side(image.height, level)};
}

/* Colours are averaged as squares, which is near to linear light, and by their alpha, so that what is clear
 * does not stain what is not. */
static void average(const kkh_mip *from, kkh_extent first, kkh_extent end, bool is_colour, uint8_t result[4])
{
    uint64_t sums[4] = {0};
    uint64_t total = 0;
    for (size_t y = first.height; y < end.height; y++) {
        const uint8_t *texel = from->texels + 4 * (y * from->size.width + first.width);
        for (size_t x = first.width; x < end.width; x++, texel += 4) {
            const uint64_t weight = is_colour ? texel[3] + 1u : 1;
            for (size_t channel = 0; channel < 3; channel++)
                sums[channel] += weight * texel[channel] * (is_colour ? texel[channel] : 1u);
            sums[3] += texel[3];
            total += weight;
        }
    }
    const uint64_t count = (uint64_t)(end.width - first.width) * (end.height - first.height);
    for (size_t channel = 0; channel < 3; channel++) {
        const double mean = (double)sums[channel] / (double)total;
        result[channel] = (uint8_t)((is_colour ? sqrt(mean) : mean) + 0.5);
    }
    result[3] = (uint8_t)((double)sums[3] / (double)count + 0.5);
}

/* As `average` does it for squares of four, in loops that compilers widen. */
static void halve_colours(const kkh_mip *from, uint8_t *restrict to)
{
    const size_t width = from->size.width / 2;
    for (size_t y = 0; y < from->size.height / 2; y++, to += 4 * width) {
        const uint8_t *restrict upper = from->texels + 16 * y * width, *restrict lower = upper + 8 * width;
        for (size_t x = 0; x < width; x++) {
            uint32_t texels[4];
            memcpy(&texels[0], upper + 8 * x, 4);
            memcpy(&texels[1], upper + 8 * x + 4, 4);
            memcpy(&texels[2], lower + 8 * x, 4);
            memcpy(&texels[3], lower + 8 * x + 4, 4);
            float sums[3] = {0.0f}, total = 0.0f;
            for (size_t at = 0; at < 4; at++) {
                const float weight = (float)(int32_t)((texels[at] >> 24) + 1);
                for (size_t channel = 0; channel < 3; channel++) {
                    const float value = (float)(int32_t)(texels[at] >> 8 * channel & 255);
                    sums[channel] += weight * value * value;
                }
                total += weight;
            }
            uint32_t mean = (uint32_t)(int32_t)(0.25f * total - 0.5f) << 24;
            for (size_t channel = 0; channel < 3; channel++)
                mean |= (uint32_t)(int32_t)(sqrtf(sums[channel] / total) + 0.5f) << 8 * channel;
            memcpy(to + 4 * x, &mean, 4);
        }
    }
}

static void resample(const kkh_mip *from, bool is_colour, kkh_extent size, uint8_t *texel)
{
    if (is_colour && from->size.width == 2 * size.width && from->size.height == 2 * size.height) {
        halve_colours(from, texel);
        return;
    }
    for (uint32_t y = 0; y < size.height; y++) {
        for (uint32_t x = 0; x < size.width; x++, texel += 4) {
            const kkh_extent first = {x * from->size.width / size.width, y * from->size.height / size.height};
            const kkh_extent next = {(x + 1) * from->size.width / size.width,
                                     (y + 1) * from->size.height / size.height};
            const kkh_extent end = {next.width + (next.width == first.width),
                                    next.height + (next.height == first.height)};
            average(from, first, end, is_colour, texel);
        }
    }
}

/* Leaves the texels NULL if the file is damaged or too large. */
static kkh_status decode(kkh_arena *scratch, const request *wanted, kkh_mip *pixels, kkh_error *error)
{
    const kkh_image *image = wanted->image;
    const kkh_extent size = kkh_image_extent(image);
    *pixels = (kkh_mip){.size = size, .texels = NULL};
    if (size.width > KKH_PNG_MAX_SIDE || size.height > KKH_PNG_MAX_SIDE ||
        size.width * size.height > KKH_PNG_MAX_PIXELS)
        return KKH_OK;
    if (!image->mime_type) {
        pixels->texels = image->data;
    } else if (is_jpeg(image)) {
        const kkh_image_decoder *decoder = &wanted->reader->decoder;
        uint8_t *texels = KKH_NEW_RAW(scratch, uint8_t, 4 * (size_t)size.width * size.height);
        if (!texels)
            return kkh_fail_memory(error);
        pixels->texels =
            decoder->decode(decoder->user, image, size.width, size.height, texels) ? texels : NULL;
    } else {
        kkh_image read = {0};
        if (kkh_png_read(scratch, (kkh_bytes){image->data, image->size}, &read, NULL) == KKH_ERROR_MEMORY)
            return kkh_fail_memory(error);
        *pixels = (kkh_mip){.size = {read.width, read.height}, .texels = read.data};
    }
    return KKH_OK;
}

static bool is_kept(const kkh_image *image)
{
    return image->id != 0 && !image->per_person;
}

static size_t bytes_at(kkh_extent whole, uint32_t level)
{
    const kkh_extent size = kkh_mip_extent(whole, level);
    return 4 * (size_t)size.width * size.height;
}

static uint32_t first_level_within(kkh_extent whole, size_t texels)
{
    uint32_t level = 0;
    for (kkh_extent size = kkh_mip_extent(whole, 0); (size_t)size.width * size.height > texels; level++)
        size = (kkh_extent){(size.width + 1) / 2, (size.height + 1) / 2};
    return level;
}

static kkh_status build_mip(kkh_arena *arena, const void *context, const void **item, kkh_error *error);

static kkh_status get_cached(const request *wanted, const void **texels, kkh_error *error)
{
    char key[19] = {(char)('a' + wanted->level), wanted->is_colour ? 'c' : 'd'};
    for (size_t digit = 0; digit < 16; digit++)
        key[2 + digit] = (char)('a' + (wanted->image->id >> 4 * digit & 15));
    return kkh_cache_get(wanted->reader->cache, build_mip, key, wanted, texels, error);
}

static kkh_status get_source(kkh_arena *scratch, const request *wanted, kkh_mip *source, kkh_error *error)
{
    const kkh_extent whole = kkh_image_extent(wanted->image);
    request larger = *wanted;
    for (larger.level = 0; kkh_mip_extent(whole, larger.level).width > DECODED_SIDE;)
        larger.level++;
    if (!wanted->image->mime_type || !is_kept(wanted->image) || larger.level >= wanted->level)
        return decode(scratch, wanted, source, error);
    const void *texels = NULL;
    KKH_TRY(get_cached(&larger, &texels, error));
    *source = (kkh_mip){.size = kkh_mip_extent(whole, larger.level), .texels = texels};
    return KKH_OK;
}

/* The first level of the tail is followed by all the smaller ones. */
static kkh_status build_mip(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const request *wanted = context;
    const kkh_extent whole = kkh_image_extent(wanted->image);
    const bool is_tail = bytes_at(whole, wanted->level) / 4 <= TAIL_TEXELS;
    uint32_t last = wanted->level;
    size_t bytes = bytes_at(whole, last);
    while (is_tail && bytes_at(whole, last) > 4)
        bytes += bytes_at(whole, ++last);
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    kkh_mip source;
    kkh_status status = get_source(&scratch, wanted, &source, error);
    uint8_t *texels = NULL;
    if (status == KKH_OK && source.texels) {
        texels = KKH_NEW_RAW(arena, uint8_t, bytes);
        status = texels ? KKH_OK : kkh_fail_memory(error);
    }
    *item = texels;
    for (uint32_t level = wanted->level; texels && level <= last; texels += bytes_at(whole, level++)) {
        const kkh_extent size = kkh_mip_extent(whole, level);
        if (size.width == source.size.width && size.height == source.size.height)
            memcpy(texels, source.texels, bytes_at(whole, level));
        else
            resample(&source, wanted->is_colour, size, texels);
        source = (kkh_mip){.size = size, .texels = texels};
    }
    kkh_arena_release(&scratch);
    return status;
}

static kkh_status get_texels(kkh_arena *arena, request wanted, kkh_mip *mip, kkh_error *error)
{
    const kkh_extent whole = kkh_image_extent(wanted.image);
    const uint32_t level = wanted.level, tail = first_level_within(whole, TAIL_TEXELS);
    wanted.level = level < tail ? level : tail;
    const void *item = NULL;
    KKH_TRY(is_kept(wanted.image) ? get_cached(&wanted, &item, error)
                                  : build_mip(arena, &wanted, &item, error));
    mip->owned = is_kept(wanted.image) ? NULL : item;
    mip->texels = item;
    for (uint32_t larger = tail; item && larger < level && bytes_at(whole, larger) > 4; larger++)
        mip->texels += bytes_at(whole, larger);
    return KKH_OK;
}

kkh_status kkh_mip_get(const kkh_image_reader *reader, kkh_arena *arena, const kkh_image *image,
                       bool is_colour, uint32_t level, kkh_mip *mip, kkh_error *error)
{
    const kkh_extent whole = kkh_image_extent(image);
    *mip = (kkh_mip){.size = kkh_mip_extent(whole, level), .texels = NULL};
    if (!image)
        return KKH_OK;
    const char *name = image->name ? image->name : "";
    if (is_jpeg(image) && !reader->decoder.decode)
        return kkh_fail(
            error, KKH_ERROR_UNSUPPORTED,
            "the budget must read the JPEG image \"%s\": set kkh_bake_options.decoder, or use a PNG", name);
    if (!image->mime_type && mip->size.width == whole.width && mip->size.height == whole.height)
        mip->texels = image->data;
    else if (whole.width > 0)
        KKH_TRY(get_texels(arena, (request){reader, image, is_colour, level}, mip, error));
    if (!mip->texels)
        kkh_note(reader->reporter, KKH_NOTE_SKIPPED, name,
                 "The image \"%s\" is damaged or too large, and is left out.", name);
    return KKH_OK;
}

kkh_status kkh_is_plain_from_afar(const kkh_image_reader *reader, const kkh_image *image, bool *is_plain,
                                  kkh_error *error)
{
    const kkh_extent whole = kkh_image_extent(image);
    const uint32_t level = first_level_within(whole, JUDGED_TEXELS);
    kkh_mip mip = {0};
    /* A larger image, or a file, is likely to be unwrapped, with small details that matter. */
    if (is_kept(image) && !image->mime_type && whole.width > 0 && whole.width < DECODED_SIDE)
        KKH_TRY(get_texels(NULL, (request){reader, image, true, level}, &mip, error));
    const uint8_t *texels = mip.texels;
    uint8_t least[4] = {255, 255, 255, 255}, most[4] = {0};
    for (size_t at = 0, size = texels ? bytes_at(whole, level) : 0; at < size; at += 4) {
        for (size_t channel = 0; channel < 4; channel++) {
            least[channel] = texels[at + channel] < least[channel] ? texels[at + channel] : least[channel];
            most[channel] = texels[at + channel] > most[channel] ? texels[at + channel] : most[channel];
        }
    }
    *is_plain = texels != NULL;
    for (size_t channel = 0; channel < 3; channel++)
        *is_plain = *is_plain && most[channel] - least[channel] <= PLAIN_CONTRAST;
    return KKH_OK;
}
