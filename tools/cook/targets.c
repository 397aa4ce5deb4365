/* Every .target file, as kk-engine's target block. */
#include "cook/context.h"

#include "base/decimal.h"
#include "base/file.h"
#include "base/text.h"
#include "pack/pack.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <zlib.h>

enum {
    MAX_DEPTH = 8,
    MAX_TARGET_BYTES = 16 << 20,
    PLANES = 8
};

typedef struct target_block {
    cook_context *context;
    uint32_t count;
    kkh_writer records;
    kkh_writer entries; /* u16 step, x, y and z */
    char *text;
    int16_t *offsets;
    uint32_t *line_of; /* where the current file gave each vertex, or 0 */
} target_block;

const char *cook_makehuman_folder(const char *folder, const char *target)
{
    static const char *const limbs[] = {"arms", "hands", "legs", "feet"};
    if (kkh_span_starts_with(kkh_span_of(target), "measure-"))
        return "measure";
    for (size_t limb = 0; limb < KKH_COUNT_OF(limbs); limb++)
        if (strcmp(folder, limbs[limb]) == 0)
            return "armslegs";
    return folder;
}

static kkh_status read_offset(kkh_text *text, int16_t *offset, kkh_error *error)
{
    const kkh_span word = kkh_span_take_word(&text->line);
    double value = 0.0;
    if (word.length == 0)
        return kkh_text_fail(text, error, KKH_ERROR_FORMAT, "a row needs a vertex and three offsets");
    if (kkh_read_decimal(word.start, word.length, &value) != word.length)
        return kkh_text_fail(text, error, KKH_ERROR_FORMAT, "\"%.*s\" is not a number", KKH_SPAN_ARGS(word));
    const double steps = floor(value * 1000.0 + 0.5);
    if (fabs(steps) > INT16_MAX || fabs(value * 1000.0 - steps) > 1e-3)
        return kkh_text_fail(text, error, KKH_ERROR_FORMAT, "%.*s is not a multiple of 0.001 up to 32.767",
                             KKH_SPAN_ARGS(word));
    *offset = (int16_t)steps;
    return KKH_OK;
}

static kkh_status read_rows(target_block *block, size_t size, kkh_error *error)
{
    const uint32_t vertex_count = block->context->mesh.position_count;
    memset(block->line_of, 0, vertex_count * sizeof *block->line_of);
    kkh_text text;
    KKH_TRY(kkh_text_open(&text, block->text, size, error));
    while (kkh_text_next_line(&text)) {
        if (text.line.start[0] == '#')
            continue;
        uint32_t vertex = 0;
        KKH_TRY(kkh_text_index(&text, &vertex, error));
        if (vertex >= vertex_count)
            return kkh_text_fail(&text, error, KKH_ERROR_FORMAT, "vertex %u is beyond the mesh's %u", vertex,
                                 vertex_count);
        if (block->line_of[vertex] != 0)
            return kkh_text_fail(&text, error, KKH_ERROR_FORMAT, "vertex %u was already on line %u", vertex,
                                 block->line_of[vertex]);
        block->line_of[vertex] = text.line_number;
        for (size_t axis = 0; axis < 3; axis++)
            KKH_TRY(read_offset(&text, &block->offsets[3 * (size_t)vertex + axis], error));
        const kkh_span extra = kkh_span_take_word(&text.line);
        if (extra.length > 0 && extra.start[0] != '#')
            return kkh_text_fail(&text, error, KKH_ERROR_FORMAT, "\"%.*s\" follows the three offsets",
                                 KKH_SPAN_ARGS(extra));
    }
    return KKH_OK;
}

/* zlib reads MakeHuman's plain files and MPFB2's gzipped ones alike. */
static kkh_status read_target(target_block *block, const char *path, kkh_error *error)
{
    gzFile file = gzopen(path, "rb");
    const int size = file ? gzread(file, block->text, MAX_TARGET_BYTES + 1) : -1;
    const bool closed = file && gzclose(file) == Z_OK;
    if (size > MAX_TARGET_BYTES)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "larger than the limit of %d bytes", MAX_TARGET_BYTES);
    if (size < 0 || !closed)
        return kkh_fail(error, KKH_ERROR_FILE, "cannot be read, or is a damaged gzip file");
    return read_rows(block, (size_t)size, error);
}

static kkh_status add_target(target_block *block, const char *path, const char *folder, kkh_span stem,
                             kkh_error *error)
{
    const kkh_status status = read_target(block, path, error);
    if (status != KKH_OK) {
        kkh_error_locate(error, "%s", path);
        return status;
    }
    uint32_t count = 0;
    for (size_t vertex = 0, previous = 0; vertex < block->context->mesh.position_count; vertex++) {
        const int16_t *offset = block->offsets + 3 * vertex;
        if (block->line_of[vertex] == 0 || (offset[0] == 0 && offset[1] == 0 && offset[2] == 0))
            continue;
        const int16_t entry[] = {(int16_t)(vertex - previous), offset[0], offset[1], offset[2]};
        kkh_write_bytes(&block->entries, entry, sizeof entry);
        previous = vertex;
        count++;
    }
    char name[COOK_NAME_SIZE];
    const int length = snprintf(name, sizeof name, "%s%s%.*s",
                                block->context->is_mpfb ? cook_makehuman_folder(folder, stem.start) : folder,
                                folder[0] ? "/" : "", (int)stem.length, stem.start);
    kkh_write_name(&block->records, name);
    kkh_write_padding(&block->records, 0);
    kkh_write_u32(&block->records, count);
    if (++block->count > KKH_MAX_TARGETS || length >= COOK_NAME_SIZE ||
        block->entries.size + block->records.size >= KKH_MAX_PACK_BYTES)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE,
                        "%s: too many targets, too much of them, or too long a name", path);
    return KKH_OK;
}

/* kk-engine's order: a folder's own files, and then its folders. `folder` is below targets/. */
static kkh_status walk(target_block *block, const char *path, const char *folder, unsigned depth,
                       kkh_error *error)
{
    if (depth > MAX_DEPTH)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "%s: folders are nested over %d deep", path, MAX_DEPTH);
    kkh_arena *arena = &block->context->arena;
    const char **names = NULL;
    size_t count = 0;
    KKH_TRY(kkh_folder_list(path, arena, &names, &count, error));
    for (size_t at = 0; at < 2 * count; at++) {
        const char *inner_path = kkh_path_join(arena, path, names[at % count]);
        const char *inner_folder = kkh_path_join(arena, folder, names[at % count]);
        if (!inner_path || !inner_folder)
            return kkh_fail_memory(error);
        kkh_span stem = kkh_span_of(names[at % count]);
        if (kkh_span_ends_with_any_case(stem, ".gz"))
            stem.length -= strlen(".gz");
        const kkh_file_kind kind = kkh_file_kind_of(inner_path);
        if (at >= count && kind == KKH_FILE_FOLDER) {
            KKH_TRY(walk(block, inner_path, inner_folder, depth + 1, error));
        } else if (at < count && kind == KKH_FILE_REGULAR && kkh_span_ends_with_any_case(stem, ".target")) {
            stem.length -= strlen(".target");
            KKH_TRY(add_target(block, inner_path, folder, stem, error));
        }
    }
    return KKH_OK;
}

static kkh_status write_block(const target_block *block, kkh_writer *chunk, kkh_error *error)
{
    kkh_write_u32(chunk, block->count);
    kkh_write_bytes(chunk, block->records.data, block->records.size);
    uint8_t *planes = kkh_write_space(chunk, block->entries.size);
    if (!planes || block->records.arena.failed || block->entries.arena.failed)
        return kkh_fail_memory(error);
    const size_t entry_count = block->entries.size / PLANES;
    for (size_t entry = 0; entry < entry_count; entry++)
        for (size_t plane = 0; plane < PLANES; plane++)
            planes[plane * entry_count + entry] = block->entries.data[entry * PLANES + plane];
    return KKH_OK;
}

kkh_status cook_targets(cook_context *context, kkh_error *error)
{
    kkh_arena *arena = &context->arena;
    target_block block = {.context = context};
    block.text = KKH_NEW_RAW(arena, char, MAX_TARGET_BYTES + 1);
    block.offsets = KKH_NEW(arena, int16_t, 3 * (size_t)context->mesh.position_count);
    block.line_of = KKH_NEW(arena, uint32_t, context->mesh.position_count);
    const char *path = kkh_path_join(arena, context->folder, "targets");
    kkh_status status = arena->failed ? kkh_fail_memory(error) : walk(&block, path, "", 0, error);
    if (status == KKH_OK)
        status = write_block(&block, &context->chunks[KKH_CHUNK_PLAIN_TARGETS], error);
    kkh_json_integer(&context->meta, "targetCount", block.count);
    kkh_arena_release(&block.records.arena);
    kkh_arena_release(&block.entries.arena);
    return status;
}
