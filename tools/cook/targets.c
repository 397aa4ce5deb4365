/* Every .target file, as kk-engine's target block. */
#include "cook/context.h"

#include "base/file.h"
#include "base/text.h"
#include "makehuman/target.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_DEPTH = 8
};

typedef struct target_block {
    cook_context *context;
    kkh_plain_writer plain;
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

static kkh_status convert_target(target_block *block, kkh_arena *scratch, kkh_bytes file, const char *folder,
                                 kkh_span stem, kkh_error *error)
{
    char name[COOK_NAME_SIZE];
    if (snprintf(name, sizeof name, "%s%s%.*s",
                 block->context->is_mpfb ? cook_makehuman_folder(folder, stem.start) : folder,
                 folder[0] ? "/" : "", (int)stem.length, stem.start) >= COOK_NAME_SIZE)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "its name is over %d bytes", COOK_NAME_SIZE - 1);
    kkh_offsets offsets;
    KKH_TRY(kkh_target_read(scratch, file, block->context->mesh.position_count, KKH_TARGET_OF_THE_PACK,
                            &offsets, error));
    return kkh_plain_add(&block->plain, name, offsets, error);
}

static kkh_status add_target(target_block *block, const char *path, const char *folder, kkh_span stem,
                             kkh_error *error)
{
    kkh_arena scratch = kkh_arena_make(NULL);
    kkh_bytes file;
    kkh_status status = kkh_file_read(path, KKH_TARGET_MAX_BYTES, &scratch, &file, error);
    if (status == KKH_OK) {
        status = convert_target(block, &scratch, file, folder, stem, error);
        if (status != KKH_OK)
            kkh_error_locate(error, "%s", path);
    }
    kkh_arena_release(&scratch);
    return status;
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

kkh_status cook_targets(cook_context *context, kkh_error *error)
{
    target_block block = {.context = context};
    const char *path = kkh_path_join(&context->arena, context->folder, "targets");
    const kkh_status status = path ? walk(&block, path, "", 0, error) : kkh_fail_memory(error);
    kkh_json_integer(&context->meta, "targetCount", block.plain.count);
    return kkh_plain_finish(&block.plain, &context->chunks[KKH_CHUNK_PLAIN_TARGETS]) ? status
                                                                                     : kkh_fail_memory(error);
}
