#include "custom/morphs.h"

#include "custom/sculpt.h"
#include "makehuman/target.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* One file, while it is read. */
typedef struct morph_file {
    kkh_custom_morphs *morphs;
    const kkh_asset_files *files;
    const char *path;
    kkh_span name; /* its path below custom/, with no extension */
    kkh_arena scratch;
    bool is_full; /* the list is, which is an error and not a file to skip */
} morph_file;

const char *kkh_custom_relative(const char *path)
{
    const size_t length = strlen(KKH_CUSTOM_PREFIX);
    return strlen(path) > length && kkh_span_equals_any_case((kkh_span){path, length}, KKH_CUSTOM_PREFIX)
               ? path + length
               : NULL;
}

kkh_status kkh_custom_name(kkh_arena *arena, kkh_span name, const char **full_name, kkh_error *error)
{
    char text[KKH_LONGEST_SLIDER_NAME + 1];
    name = kkh_span_trim(name);
    if (name.length == 0 || strlen(KKH_CUSTOM_PREFIX) + name.length >= sizeof text)
        return kkh_fail(error, KKH_ERROR_FORMAT, "a slider's name must have 1 to %zu bytes",
                        KKH_LONGEST_SLIDER_NAME - strlen(KKH_CUSTOM_PREFIX));
    for (size_t at = 0, step; at < name.length; at += step) {
        step = kkh_printable_character(name.start + at, name.length - at);
        if (step == 0 || name.start[at] == '|')
            return kkh_fail(error, KKH_ERROR_FORMAT, "the name \"%.*s\" must be printable UTF-8 with no '|'",
                            KKH_SPAN_ARGS(name));
    }
    (void)snprintf(text, sizeof text, KKH_CUSTOM_PREFIX "%.*s", (int)name.length, name.start);
    *full_name = kkh_arena_string(arena, text);
    return *full_name ? KKH_OK : kkh_fail_memory(error);
}

uint32_t kkh_custom_morph_named(const kkh_custom_morphs *morphs, const char *full_name)
{
    for (uint32_t at = 0; at < morphs->count; at++)
        if (strcmp(morphs->items[at].name, full_name) == 0)
            return at;
    return KKH_NONE;
}

kkh_status kkh_custom_skip(const kkh_custom_morphs *morphs, const char *path, kkh_status status,
                           kkh_error *cause, kkh_error *error)
{
    if (status != KKH_OK && !strstr(cause->message, path))
        kkh_error_locate(cause, "%s", path);
    return kkh_asset_skip(morphs->reporter, path, status, cause, error);
}

static kkh_status check_morph(const kkh_custom_morphs *morphs, const kkh_named_offsets *morph,
                              kkh_error *error)
{
    const kkh_offsets *offsets = &morph->offsets;
    if (kkh_custom_morph_named(morphs, morph->name) != KKH_NONE ||
        kkh_pack_find_target(morphs->pack, morph->name) != KKH_NONE ||
        kkh_pack_find_slider(morphs->pack, morph->name, NULL) != KKH_NONE)
        return kkh_fail(error, KKH_ERROR_FORMAT, "there is already a \"%s\"", morph->name);
    if (offsets->count == 0)
        return kkh_fail(error, KKH_ERROR_FORMAT, "\"%s\" moves nothing", morph->name);
    for (size_t at = 0; at < 3 * (size_t)offsets->count; at++)
        if (abs(offsets->rows[at / 3].by[at % 3]) > KKH_CUSTOM_MAX_OFFSET)
            return kkh_fail(error, KKH_ERROR_TOO_LARGE, "\"%s\" moves vertex %u by over %d cm", morph->name,
                            (unsigned)offsets->rows[at / 3].vertex, KKH_CUSTOM_MAX_OFFSET / 100);
    return KKH_OK;
}

/* A shape key that is refused leaves the file's others in. With an empty `key` the morph has the file's name.
 */
static kkh_status add_morph(void *user, const char *key, kkh_offsets offsets, kkh_error *error)
{
    morph_file *file = user;
    kkh_custom_morphs *morphs = file->morphs;
    kkh_named_offsets morph = {.offsets = offsets};
    kkh_error cause;
    kkh_status status =
        kkh_custom_name(morphs->arena, key[0] ? kkh_span_of(key) : file->name, &morph.name, &cause);
    if (status == KKH_OK)
        status = check_morph(morphs, &morph, &cause);
    if (status != KKH_OK)
        return kkh_custom_skip(morphs, file->path, status, &cause, error);
    file->is_full = morphs->count == 2 * KKH_MAX_SLIDERS;
    if (file->is_full)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "custom/ holds over %d morphs", 2 * KKH_MAX_SLIDERS);
    kkh_named_offsets *items = kkh_arena_grow(morphs->arena, morphs->items, morphs->count + 1, sizeof *items);
    morph.offsets.rows = kkh_arena_copy(morphs->arena, offsets.rows, offsets.count, sizeof *offsets.rows);
    if (!items || !morph.offsets.rows)
        return kkh_fail_memory(error);
    morphs->items = items;
    items[morphs->count++] = morph;
    return KKH_OK;
}

/* A .gltf's buffers. The loader gives their paths from the file's own folder. */
static bool read_beside(void *user, const char *path, const void **data, size_t *size)
{
    morph_file *file = user;
    const char *inner = NULL;
    kkh_bytes bytes = {0};
    if (kkh_path_follow(&file->scratch, kkh_path_folder(kkh_span_of(file->path)), kkh_span_of(path), &inner,
                        NULL) != KKH_OK)
        return false;
    const kkh_memory_file *found = kkh_asset_files_find(file->files, inner);
    if (!found || kkh_asset_files_read(file->files, found, &file->scratch, &bytes, NULL) != KKH_OK)
        return false;
    *data = bytes.data;
    *size = bytes.size;
    return true;
}

static bool take_suffix(kkh_span *name, const char *suffix)
{
    const bool ends_so = kkh_span_ends_with_any_case(*name, suffix);
    name->length -= ends_so ? strlen(suffix) : 0;
    return ends_so;
}

static bool has_sibling(const morph_file *file, const char *extension)
{
    char path[512];
    (void)snprintf(path, sizeof path, KKH_CUSTOM_PREFIX "%.*s%s", (int)file->name.length, file->name.start,
                   extension);
    return kkh_asset_files_find(file->files, path) != NULL;
}

/* What goes with a morph or with something to wear, and is no mistake in this folder. */
static bool is_companion(kkh_span name)
{
    static const char *const extensions[] = {".json", ".bin", ".mtl",   ".png",   ".jpg",   ".jpeg", ".thumb",
                                             ".txt",  ".md",  ".mhclo", ".proxy", ".mhmat", ".mhw",  ".db"};
    for (size_t at = 0; at < KKH_COUNT_OF(extensions); at++)
        if (kkh_span_ends_with_any_case(name, extensions[at]))
            return true;
    return false;
}

static kkh_status read_file(morph_file *file, const kkh_memory_file *entry, kkh_error *error)
{
    const kkh_pack *pack = file->morphs->pack;
    if (is_companion(file->name))
        return KKH_OK;
    const bool is_target = take_suffix(&file->name, ".target") || take_suffix(&file->name, ".target.gz");
    if (!is_target && !take_suffix(&file->name, ".glb") && !take_suffix(&file->name, ".gltf") &&
        !take_suffix(&file->name, ".obj"))
        return kkh_fail(error, KKH_ERROR_UNSUPPORTED, "a slider is made from a .target, .glb, .gltf or .obj");
    if (!is_target && (has_sibling(file, ".mhclo") || has_sibling(file, ".proxy")))
        return KKH_OK;

    kkh_bytes bytes;
    KKH_TRY(kkh_asset_files_read(file->files, entry, &file->scratch, &bytes, error));
    if (is_target) {
        kkh_offsets offsets;
        KKH_TRY(kkh_target_read(&file->scratch, bytes, pack->info.vertex_count, KKH_TARGET_OF_A_GAME,
                                &offsets, error));
        return add_morph(file, "", offsets, error);
    }
    const kkh_load_options options = {.size = sizeof options,
                                      .allocator = file->scratch.allocator,
                                      .name = file->path,
                                      .files = {read_beside, file}};
    const kkh_status status =
        kkh_sculpt_read(pack, bytes, &options, (kkh_sculpt_sink){add_morph, file}, error);
    return file->scratch.failed ? kkh_fail_memory(error) : status;
}

static int compare_morphs(const void *a, const void *b)
{
    return strcmp(((const kkh_named_offsets *)a)->name, ((const kkh_named_offsets *)b)->name);
}

kkh_status kkh_custom_morphs_read(kkh_custom_morphs *morphs, const kkh_asset_files *files, kkh_error *error)
{
    for (uint32_t at = 0; at < files->count; at++) {
        const char *path = files->items[at].path;
        if (!kkh_custom_relative(path))
            continue;
        morph_file file = {morphs, files, path, kkh_span_of(kkh_custom_relative(path)),
                           .scratch = kkh_arena_make(&morphs->arena->allocator)};
        kkh_error cause;
        const kkh_status status = read_file(&file, &files->items[at], &cause);
        kkh_arena_release(&file.scratch);
        if (file.is_full)
            return kkh_fail(error, KKH_ERROR_TOO_LARGE, "%s", cause.message);
        KKH_TRY(kkh_custom_skip(morphs, path, status, &cause, error));
    }
    if (morphs->count > 0)
        qsort(morphs->items, morphs->count, sizeof *morphs->items, compare_morphs);
    return KKH_OK;
}
