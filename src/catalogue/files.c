#include "catalogue/files.h"

#include "base/system.h"

#include <stdlib.h>
#include <string.h>

typedef struct walker {
    kkh_arena *arena;
    const kkh_reporter *reporter;
    kkh_asset_files *files;
    uint32_t visits;
    kkh_error *error;
} walker;

static int order_in_any_case(const char *a, const char *b)
{
    for (; *a && kkh_ascii_lower(*a) == kkh_ascii_lower(*b); a++)
        b++;
    return (uint8_t)kkh_ascii_lower(*a) - (uint8_t)kkh_ascii_lower(*b);
}

int kkh_asset_name_order(const char *a, const char *b)
{
    const int order = order_in_any_case(a, b);
    return order != 0 ? order : strcmp(a, b);
}

static int compare_files(const void *a, const void *b)
{
    return kkh_asset_name_order(((const kkh_memory_file *)a)->path, ((const kkh_memory_file *)b)->path);
}

static void sort_files(kkh_asset_files *files)
{
    if (files->count > 0)
        qsort(files->items, files->count, sizeof *files->items, compare_files);
}

kkh_status kkh_asset_skip(const kkh_reporter *reporter, const char *subject, kkh_status status,
                          const kkh_error *cause, kkh_error *error)
{
    if (status == KKH_ERROR_MEMORY)
        return kkh_fail_memory(error);
    if (status != KKH_OK)
        kkh_note(reporter, KKH_NOTE_SKIPPED, subject, "%s; it is skipped.", cause->message);
    return KKH_OK;
}

static kkh_status add_file(kkh_arena *arena, kkh_asset_files *files, kkh_memory_file file, kkh_error *error)
{
    kkh_memory_file *items = kkh_arena_grow(arena, files->items, files->count + 1, sizeof *items);
    if (!items || !file.path)
        return kkh_fail_memory(error);
    files->items = items;
    items[files->count++] = file;
    return KKH_OK;
}

static kkh_status walk_folder(walker *walk, const char *path, uint32_t depth);

static kkh_status visit(walker *walk, kkh_arena *scratch, const char *folder, const char *name,
                        uint32_t depth)
{
    if (++walk->visits > KKH_ASSETS_MAX_FILES)
        return kkh_fail(walk->error, KKH_ERROR_TOO_LARGE, "%s: it holds over %d files", walk->files->root,
                        KKH_ASSETS_MAX_FILES);
    const char *path = kkh_path_join(scratch, folder, name);
    const char *unresolved = path ? kkh_path_join(scratch, walk->files->root, path) : NULL;
    if (!unresolved)
        return kkh_fail_memory(walk->error);
    const char *resolved = NULL;
    kkh_file_kind kind = KKH_FILE_ABSENT;
    kkh_error cause;
    const kkh_status status = kkh_folder_locate(scratch, walk->files->root, path, &resolved, &kind, &cause);
    if (status != KKH_OK)
        return kkh_asset_skip(walk->reporter, path, status, &cause, walk->error);
    if (kind == KKH_FILE_REGULAR)
        return add_file(walk->arena, walk->files,
                        (kkh_memory_file){kkh_arena_string(walk->arena, path), NULL, 0}, walk->error);
    /* A linked folder is reached by its real path anyway, and may be a loop. */
    return kind == KKH_FILE_FOLDER && kkh_path_equals(resolved, unresolved)
               ? walk_folder(walk, path, depth + 1)
               : KKH_OK;
}

static kkh_status walk_folder(walker *walk, const char *path, uint32_t depth)
{
    kkh_arena scratch = kkh_arena_make(&walk->arena->allocator);
    const char *full_path = kkh_path_join(&scratch, walk->files->root, path);
    const char **names = NULL;
    size_t count = 0;
    kkh_error cause;
    kkh_status status =
        full_path ? kkh_folder_list(full_path, &scratch, &names, &count, &cause) : kkh_fail_memory(&cause);
    if (status == KKH_OK && depth > KKH_ASSETS_MAX_DEPTH)
        status = kkh_fail(&cause, KKH_ERROR_TOO_LARGE, "%s: it is over %d folders deep", path,
                          KKH_ASSETS_MAX_DEPTH);
    count = status == KKH_OK ? count : 0;
    if (status != KKH_OK && depth == 0)
        kkh_set_error(walk->error, status, "%s", cause.message);
    else
        status = kkh_asset_skip(walk->reporter, path, status, &cause, walk->error);
    for (size_t at = 0; status == KKH_OK && at < count; at++)
        status = visit(walk, &scratch, path, names[at], depth);
    kkh_arena_release(&scratch);
    return status;
}

kkh_status kkh_asset_files_from_folder(kkh_arena *arena, const char *folder, const kkh_reporter *reporter,
                                       kkh_asset_files *files, kkh_error *error)
{
    if (!folder)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the folder is NULL");
    if (kkh_file_kind_of(folder) != KKH_FILE_FOLDER)
        return kkh_fail(error, KKH_ERROR_FILE, "%s: there is no such folder", folder);
    *files = (kkh_asset_files){.root = kkh_folder_resolve(arena, kkh_span_of(folder))};
    if (!files->root)
        return kkh_fail_memory(error);
    walker walk = {arena, reporter, files, 0, error};
    KKH_TRY(walk_folder(&walk, "", 0));
    sort_files(files);
    return KKH_OK;
}

kkh_status kkh_asset_files_from_memory(kkh_arena *arena, const kkh_memory_file *given, size_t count,
                                       const kkh_reporter *reporter, kkh_asset_files *files, kkh_error *error)
{
    *files = (kkh_asset_files){0};
    if (count > KKH_ASSETS_MAX_FILES)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "over %d files", KKH_ASSETS_MAX_FILES);
    for (size_t at = 0; at < count; at++) {
        if (!given || !given[at].path || (!given[at].data && given[at].size > 0))
            return kkh_fail(error, KKH_ERROR_ARGUMENT, "file %zu has a NULL path or NULL data", at);
        kkh_memory_file file = given[at];
        kkh_error cause;
        const kkh_status status =
            kkh_path_follow(arena, kkh_span_of(""), kkh_span_of(file.path), &file.path, &cause);
        KKH_TRY(status == KKH_OK ? add_file(arena, files, file, error)
                                 : kkh_asset_skip(reporter, given[at].path, status, &cause, error));
    }
    sort_files(files);
    for (uint32_t at = 1; at < files->count; at++)
        if (strcmp(files->items[at - 1].path, files->items[at].path) == 0)
            return kkh_fail(error, KKH_ERROR_ARGUMENT, "\"%s\" is given twice", files->items[at].path);
    return KKH_OK;
}

const kkh_memory_file *kkh_asset_files_find(const kkh_asset_files *files, const char *path)
{
    uint32_t low = 0;
    for (uint32_t high = files->count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (kkh_asset_name_order(files->items[middle].path, path) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    if (low < files->count && order_in_any_case(files->items[low].path, path) == 0)
        return &files->items[low];
    return low > 0 && order_in_any_case(files->items[low - 1].path, path) == 0 ? &files->items[low - 1]
                                                                               : NULL;
}

kkh_status kkh_asset_files_follow(const kkh_asset_files *files, const kkh_memory_file *from,
                                  kkh_span reference, kkh_arena *scratch, const kkh_memory_file **file,
                                  kkh_error *error)
{
    const kkh_span beside = kkh_path_folder(kkh_span_of(from->path));
    const kkh_span top = kkh_span_of("");
    const size_t data = kkh_span_starts_with(reference, "data/") ? strlen("data/") : 0;
    const kkh_span tries[][2] = {{beside, reference},
                                 {top, reference},
                                 {top, {reference.start + data, reference.length - data}},
                                 {beside, kkh_path_file(reference)}};
    *file = NULL;
    for (size_t at = 0; !*file && at < KKH_COUNT_OF(tries); at++) {
        const char *path = NULL;
        const kkh_status status = kkh_path_follow(scratch, tries[at][0], tries[at][1], &path, NULL);
        if (status == KKH_ERROR_MEMORY)
            return kkh_fail_memory(error);
        *file = status == KKH_OK ? kkh_asset_files_find(files, path) : NULL;
    }
    return *file ? KKH_OK
                 : kkh_fail(error, KKH_ERROR_NOT_FOUND, "\"%.*s\" is missing", KKH_SPAN_ARGS(reference));
}

kkh_status kkh_asset_files_read(const kkh_asset_files *files, const kkh_memory_file *file, kkh_arena *arena,
                                kkh_bytes *bytes, kkh_error *error)
{
    if (files->root)
        return kkh_folder_read(arena, files->root, file->path, KKH_ASSET_MAX_BYTES, bytes, error);
    if (file->size > KKH_ASSET_MAX_BYTES)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "\"%s\" is over %d bytes", file->path,
                        KKH_ASSET_MAX_BYTES);
    *bytes = (kkh_bytes){file->data, file->size};
    return KKH_OK;
}

kkh_status kkh_asset_files_read_start(const kkh_asset_files *files, const kkh_memory_file *file, size_t most,
                                      kkh_arena *arena, kkh_bytes *bytes, kkh_error *error)
{
    if (!files->root) {
        *bytes = (kkh_bytes){file->data, file->size < most ? file->size : most};
        return KKH_OK;
    }
    const char *full_path = kkh_path_join(arena, files->root, file->path);
    uint8_t *data = KKH_NEW_RAW(arena, uint8_t, most);
    if (!full_path || !data)
        return kkh_fail_memory(error);
    FILE *stream = kkh_system_open(full_path);
    if (!stream)
        return kkh_fail(error, KKH_ERROR_FILE, "it cannot be opened");
    *bytes = (kkh_bytes){data, fread(data, 1, most, stream)};
    const bool failed = ferror(stream) != 0;
    (void)fclose(stream);
    return failed ? kkh_fail(error, KKH_ERROR_FILE, "it cannot be read") : KKH_OK;
}
