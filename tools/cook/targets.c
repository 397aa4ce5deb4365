/* Every .target file, as kk-engine's target block. */
#include "cook/kitchen.h"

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

typedef struct gathering {
    kitchen *cooking;
    uint32_t count;
    kkh_writer records;
    kkh_writer entries; /* u16 step, x, y and z */
    char *text;
    int16_t *offsets;
    uint32_t *line_of; /* where the current file gave each vertex, or 0 */
} gathering;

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

static kkh_status read_rows(gathering *all, size_t size, kkh_error *error)
{
    const uint32_t vertex_count = all->cooking->mesh.position_count;
    memset(all->line_of, 0, vertex_count * sizeof *all->line_of);
    kkh_text text;
    KKH_TRY(kkh_text_open(&text, all->text, size, error));
    while (kkh_text_next_line(&text)) {
        if (text.line.start[0] == '#')
            continue;
        uint32_t vertex = 0;
        KKH_TRY(kkh_text_index(&text, &vertex, error));
        if (vertex >= vertex_count)
            return kkh_text_fail(&text, error, KKH_ERROR_FORMAT, "vertex %u is beyond the mesh's %u", vertex,
                                 vertex_count);
        if (all->line_of[vertex] != 0)
            return kkh_text_fail(&text, error, KKH_ERROR_FORMAT, "vertex %u was already on line %u", vertex,
                                 all->line_of[vertex]);
        all->line_of[vertex] = text.line_number;
        for (size_t axis = 0; axis < 3; axis++)
            KKH_TRY(read_offset(&text, &all->offsets[3 * (size_t)vertex + axis], error));
        const kkh_span extra = kkh_span_take_word(&text.line);
        if (extra.length > 0 && extra.start[0] != '#')
            return kkh_text_fail(&text, error, KKH_ERROR_FORMAT, "\"%.*s\" follows the three offsets",
                                 KKH_SPAN_ARGS(extra));
    }
    return KKH_OK;
}

/* zlib reads MakeHuman's plain files and MPFB2's gzipped ones alike. */
static kkh_status read_target(gathering *all, const char *path, kkh_error *error)
{
    gzFile file = gzopen(path, "rb");
    const int size = file ? gzread(file, all->text, MAX_TARGET_BYTES + 1) : -1;
    const bool closed = file && gzclose(file) == Z_OK;
    if (size > MAX_TARGET_BYTES)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "larger than the limit of %d bytes", MAX_TARGET_BYTES);
    if (size < 0 || !closed)
        return kkh_fail(error, KKH_ERROR_FILE, "cannot be read, or is a damaged gzip file");
    return read_rows(all, (size_t)size, error);
}

static kkh_status add_target(gathering *all, const char *path, const char *folder, kkh_span stem,
                             kkh_error *error)
{
    const kkh_status status = read_target(all, path, error);
    if (status != KKH_OK) {
        kkh_error_locate(error, "%s", path);
        return status;
    }
    uint32_t count = 0;
    for (size_t vertex = 0, previous = 0; vertex < all->cooking->mesh.position_count; vertex++) {
        const int16_t *offset = all->offsets + 3 * vertex;
        if (all->line_of[vertex] == 0 || (offset[0] == 0 && offset[1] == 0 && offset[2] == 0))
            continue;
        const int16_t entry[] = {(int16_t)(vertex - previous), offset[0], offset[1], offset[2]};
        kkh_write_bytes(&all->entries, entry, sizeof entry);
        previous = vertex;
        count++;
    }
    char name[COOK_NAME_SIZE];
    const int length = snprintf(name, sizeof name, "%s%s%.*s",
                                all->cooking->is_mpfb ? cook_makehuman_folder(folder, stem.start) : folder,
                                folder[0] ? "/" : "", (int)stem.length, stem.start);
    kkh_write_name(&all->records, name);
    kkh_write_padding(&all->records, 0);
    kkh_write_u32(&all->records, count);
    if (++all->count > KKH_MAX_TARGETS || length >= COOK_NAME_SIZE ||
        all->entries.size + all->records.size >= KKH_MAX_PACK_BYTES)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE,
                        "%s: too many targets, too much of them, or too long a name", path);
    return KKH_OK;
}

/* kk-engine's order: a folder's own files, and then its folders. `folder` is below targets/. */
static kkh_status walk(gathering *all, const char *path, const char *folder, unsigned depth, kkh_error *error)
{
    if (depth > MAX_DEPTH)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "%s: folders are nested over %d deep", path, MAX_DEPTH);
    kkh_arena *arena = &all->cooking->arena;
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
            KKH_TRY(walk(all, inner_path, inner_folder, depth + 1, error));
        } else if (at < count && kind == KKH_FILE_REGULAR && kkh_span_ends_with_any_case(stem, ".target")) {
            stem.length -= strlen(".target");
            KKH_TRY(add_target(all, inner_path, folder, stem, error));
        }
    }
    return KKH_OK;
}

static kkh_status write_block(const gathering *all, kkh_writer *chunk, kkh_error *error)
{
    kkh_write_u32(chunk, all->count);
    kkh_write_bytes(chunk, all->records.data, all->records.size);
    uint8_t *planes = kkh_write_space(chunk, all->entries.size);
    if (!planes || all->records.arena.failed || all->entries.arena.failed)
        return kkh_fail_memory(error);
    const size_t entry_count = all->entries.size / PLANES;
    for (size_t entry = 0; entry < entry_count; entry++)
        for (size_t plane = 0; plane < PLANES; plane++)
            planes[plane * entry_count + entry] = all->entries.data[entry * PLANES + plane];
    return KKH_OK;
}

kkh_status cook_targets(kitchen *cooking, kkh_error *error)
{
    kkh_arena *arena = &cooking->arena;
    gathering all = {.cooking = cooking};
    all.text = KKH_NEW_RAW(arena, char, MAX_TARGET_BYTES + 1);
    all.offsets = KKH_NEW(arena, int16_t, 3 * (size_t)cooking->mesh.position_count);
    all.line_of = KKH_NEW(arena, uint32_t, cooking->mesh.position_count);
    const char *path = kkh_path_join(arena, cooking->folder, "targets");
    kkh_status status = arena->failed ? kkh_fail_memory(error) : walk(&all, path, "", 0, error);
    if (status == KKH_OK)
        status = write_block(&all, &cooking->chunks[KKH_CHUNK_PLAIN_TARGETS], error);
    kkh_json_integer(&cooking->meta, "targetCount", all.count);
    kkh_arena_release(&all.records.arena);
    kkh_arena_release(&all.entries.arena);
    return status;
}
