#include "makehuman/target.h"

#include "base/decimal.h"
#include "base/text.h"
#include "base/zlib_arena.h"

#include <math.h>

typedef struct target_reader {
    kkh_text text;
    kkh_target_source source;
    uint32_t vertex_count;
    int16_t *dense;
    uint32_t *line_of; /* where the file gave each vertex, or 0 */
} target_reader;

/* A gzip file ends with the size of what it holds. */
static kkh_status gunzip(kkh_arena *scratch, kkh_bytes *file, kkh_error *error)
{
    const uint32_t size = kkh_read_u32(&(kkh_reader){.bytes = *file, .at = file->size - sizeof size});
    if (size > KKH_TARGET_MAX_BYTES)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "a damaged gzip file, or one that holds over %d bytes",
                        KKH_TARGET_MAX_BYTES);
    uint8_t *text = KKH_NEW_RAW(scratch, uint8_t, size);
    z_stream stream = {
        .next_in = file->data, .avail_in = (uInt)file->size, .next_out = text, .avail_out = size};
    kkh_zlib_use_arena(&stream, scratch);
    if (!text || inflateInit2(&stream, 16 + MAX_WBITS) != Z_OK)
        return kkh_fail_memory(error);
    const bool whole = inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.avail_in == 0;
    (void)inflateEnd(&stream);
    if (scratch->failed)
        return kkh_fail_memory(error);
    *file = (kkh_bytes){text, size};
    return whole ? KKH_OK : kkh_fail(error, KKH_ERROR_FORMAT, "a damaged gzip file");
}

static kkh_status read_offset(target_reader *reader, int16_t *offset, kkh_error *error)
{
    kkh_text *text = &reader->text;
    const kkh_span word = kkh_span_take_word(&text->line);
    double value = 0.0;
    if (word.length == 0)
        return kkh_text_fail(text, error, KKH_ERROR_FORMAT, "a row needs a vertex and three offsets");
    if (kkh_read_decimal(word.start, word.length, &value) != word.length)
        return kkh_text_fail(text, error, KKH_ERROR_FORMAT, "\"%.*s\" is not a number", KKH_SPAN_ARGS(word));
    const double steps = floor(value * 1000.0 + 0.5);
    if (fabs(steps) > INT16_MAX)
        return kkh_text_fail(text, error, KKH_ERROR_FORMAT, "%.*s is past 32.767; offsets are in decimetres",
                             KKH_SPAN_ARGS(word));
    if (reader->source == KKH_TARGET_OF_THE_PACK && fabs(value * 1000.0 - steps) > 1e-3)
        return kkh_text_fail(text, error, KKH_ERROR_FORMAT, "%.*s is not a multiple of 0.001",
                             KKH_SPAN_ARGS(word));
    *offset = (int16_t)steps;
    return KKH_OK;
}

static kkh_status read_comment(kkh_text *text, kkh_error *error)
{
    kkh_span rest = {text->line.start + 1, text->line.length - 1};
    if (!kkh_span_equals_any_case(kkh_span_take_word(&rest), "basemesh"))
        return KKH_OK;
    const kkh_span mesh = kkh_span_take_word(&rest);
    if (mesh.length == 0 || kkh_span_equals_any_case(mesh, "hm08"))
        return KKH_OK;
    return kkh_text_fail(text, error, KKH_ERROR_MISMATCH, "it is made for the base mesh \"%.*s\", not hm08",
                         KKH_SPAN_ARGS(mesh));
}

static kkh_status read_row(target_reader *reader, kkh_error *error)
{
    kkh_text *text = &reader->text;
    uint32_t vertex = 0;
    KKH_TRY(kkh_text_index(text, &vertex, error));
    if (vertex >= reader->vertex_count)
        return kkh_text_fail(text, error, KKH_ERROR_FORMAT, "vertex %u is beyond the mesh's %u", vertex,
                             reader->vertex_count);
    if (reader->line_of[vertex] != 0)
        return kkh_text_fail(text, error, KKH_ERROR_FORMAT, "vertex %u was already on line %u", vertex,
                             reader->line_of[vertex]);
    reader->line_of[vertex] = text->line_number;
    for (size_t axis = 0; axis < 3; axis++)
        KKH_TRY(read_offset(reader, &reader->dense[3 * (size_t)vertex + axis], error));
    const kkh_span extra = kkh_span_take_word(&text->line);
    if (extra.length > 0 && extra.start[0] != '#')
        return kkh_text_fail(text, error, KKH_ERROR_FORMAT, "\"%.*s\" follows the three offsets",
                             KKH_SPAN_ARGS(extra));
    return KKH_OK;
}

static kkh_status read_rows(kkh_arena *scratch, kkh_bytes file, target_reader *reader, kkh_error *error)
{
    if (file.size > KKH_TARGET_MAX_BYTES)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "larger than the limit of %d bytes",
                        KKH_TARGET_MAX_BYTES);
    if (file.size >= 4 && file.data[0] == 0x1F && file.data[1] == 0x8B)
        KKH_TRY(gunzip(scratch, &file, error));
    KKH_TRY(kkh_text_open(&reader->text, file.data, file.size, error));
    reader->dense = KKH_NEW(scratch, int16_t, 3 * (size_t)reader->vertex_count);
    reader->line_of = KKH_NEW(scratch, uint32_t, reader->vertex_count);
    if (scratch->failed)
        return kkh_fail_memory(error);
    while (kkh_text_next_line(&reader->text)) {
        if (reader->text.line.start[0] != '#')
            KKH_TRY(read_row(reader, error));
        else if (reader->source == KKH_TARGET_OF_A_GAME)
            KKH_TRY(read_comment(&reader->text, error));
    }
    return KKH_OK;
}

kkh_status kkh_target_read(kkh_arena *arena, kkh_bytes file, uint32_t vertex_count, kkh_target_source source,
                           kkh_offsets *offsets, kkh_error *error)
{
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    target_reader reader = {.source = source, .vertex_count = vertex_count};
    kkh_status status = read_rows(&scratch, file, &reader, error);
    if (status == KKH_OK && !kkh_offsets_from_dense(arena, reader.dense, vertex_count, offsets))
        status = kkh_fail_memory(error);
    kkh_arena_release(&scratch);
    return status;
}
