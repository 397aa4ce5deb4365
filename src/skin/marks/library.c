#include "skin/marks/library.h"

#include "base/embedded.h"

#include <stdio.h>

typedef struct own_request {
    const kkh_assets *assets;
    const kkh_asset_entry *entry;
} own_request;

typedef struct own_mark {
    kkh_error fault; /* kept, so that a broken file is read once */
    kkh_mark mark;
    kkh_mark_picture picture;
} own_mark;

static bool is_mark_file(const kkh_embedded_file *file)
{
    return kkh_span_starts_with(kkh_span_of(file->path), "marks/");
}

static kkh_mark *find_in(const kkh_mark_list *list, const char *name)
{
    for (kkh_mark *mark = list->items; mark < list->items + list->count; mark++)
        if (kkh_span_equals_any_case(kkh_span_of(name), mark->name))
            return mark;
    return NULL;
}

kkh_status kkh_marks_list(kkh_arena *arena, const kkh_assets *assets, kkh_mark_list *list, kkh_error *error)
{
    size_t room = kkh_assets_count(assets, KKH_ASSET_MARK);
    for (const kkh_embedded_file *file = kkh_embedded_files; file->path; file++)
        room += is_mark_file(file);
    *list = (kkh_mark_list){0, KKH_NEW(arena, kkh_mark, room)};
    if (!list->items)
        return kkh_fail_memory(error);
    for (const kkh_embedded_file *file = kkh_embedded_files; file->path; file++)
        if (is_mark_file(file))
            KKH_TRY(kkh_mark_parse(arena, (kkh_bytes){file->data, file->size}, true,
                                   &list->items[list->count++], error));
    const kkh_mark_list built_in = *list;
    for (uint32_t at = 0; at < kkh_assets_count(assets, KKH_ASSET_MARK); at++) {
        const kkh_asset_entry *entry = (const kkh_asset_entry *)kkh_assets_at(assets, KKH_ASSET_MARK, at);
        kkh_mark *replaced = find_in(&built_in, entry->shown.name);
        const kkh_status status = kkh_mark_parse(arena, entry->recipe, false,
                                                 replaced ? replaced : &list->items[list->count], NULL);
        if (status == KKH_ERROR_MEMORY)
            return kkh_fail_memory(error);
        list->count += status == KKH_OK && !replaced;
    }
    return KKH_OK;
}

static kkh_status read_own(kkh_arena *arena, kkh_arena *scratch, const own_request *request, own_mark *own)
{
    const kkh_asset_files *files = &request->assets->files;
    const kkh_memory_file *file = NULL;
    kkh_bytes png = {0};
    KKH_TRY(kkh_mark_parse(arena, request->entry->recipe, false, &own->mark, &own->fault));
    KKH_TRY(kkh_asset_files_follow(files, request->entry->file, kkh_span_trim(kkh_span_of(own->mark.image)),
                                   scratch, &file, &own->fault));
    KKH_TRY(kkh_asset_files_read(files, file, scratch, &png, &own->fault));
    const kkh_status status = kkh_mark_picture_from_png(arena, &own->mark, png, &own->picture, &own->fault);
    if (status != KKH_OK)
        kkh_error_locate(&own->fault, "%s", file->path);
    return status;
}

static kkh_status build_own(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const own_request *request = context;
    own_mark *own = KKH_NEW(arena, own_mark, 1);
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    const kkh_status status = own ? read_own(arena, &scratch, request, own) : KKH_ERROR_MEMORY;
    kkh_arena_release(&scratch);
    if (status == KKH_ERROR_MEMORY)
        return kkh_fail_memory(error);
    if (status != KKH_OK)
        kkh_error_locate(&own->fault, "%s", request->entry->shown.path);
    *item = own;
    return KKH_OK;
}

kkh_status kkh_mark_load(const kkh_assets *assets, const kkh_asset_entry *entry, kkh_found_mark *found,
                         kkh_error *error)
{
    char key[16];
    const void *item = NULL;
    (void)snprintf(key, sizeof key, "%u", (unsigned)(entry - assets->entries));
    KKH_TRY(kkh_cache_get(assets->cache, build_own, key, &(own_request){assets, entry}, &item, error));
    const own_mark *own = item;
    if (own->fault.code != KKH_OK)
        return kkh_fail(error, own->fault.code, "%s", own->fault.message);
    *found = (kkh_found_mark){&own->mark, &own->picture, assets->cache};
    return KKH_OK;
}

static kkh_status build_list(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    (void)context;
    kkh_mark_list *list = KKH_NEW(arena, kkh_mark_list, 1);
    *item = list;
    return list ? kkh_marks_list(arena, NULL, list, error) : kkh_fail_memory(error);
}

typedef struct picture_request {
    const kkh_mark *mark;
    float fineness;
} picture_request;

static kkh_status build_picture(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const picture_request *request = context;
    kkh_mark_picture *picture = KKH_NEW(arena, kkh_mark_picture, 1);
    *item = picture;
    return picture ? kkh_mark_picture_draw(arena, request->mark, request->fineness, picture, error)
                   : kkh_fail_memory(error);
}

static kkh_status fail_unknown(const kkh_mark_list *list, const char *name, kkh_error *error)
{
    const kkh_span typed = kkh_span_of(name);
    const kkh_mark *nearest = list->items;
    for (const kkh_mark *mark = list->items; mark < list->items + list->count; mark++)
        if (kkh_name_distance(typed, mark->name) < kkh_name_distance(typed, nearest->name))
            nearest = mark;
    return kkh_fail(error, KKH_ERROR_NOT_FOUND, "no mark is called \"%.*s\"; the nearest is \"%s\"",
                    KKH_SPAN_ARGS(typed), nearest->name);
}

kkh_status kkh_mark_find(const kkh_wearer *wearer, const char *name, kkh_found_mark *found, kkh_error *error)
{
    kkh_cache *cache = wearer->cache;
    const kkh_assets *assets = wearer->options->assets;
    const kkh_asset *own = kkh_assets_find(assets, KKH_ASSET_MARK, name);
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(cache, build_list, "", NULL, &item, error));
    const kkh_mark_list *list = item;
    const kkh_mark *mark = find_in(list, name);
    /* A catalogue also finds by label, which must not hide a built-in name. */
    if (own && (!mark || kkh_span_equals_any_case(kkh_span_of(name), own->name)))
        return kkh_mark_load(assets, (const kkh_asset_entry *)own, found, error);
    if (!mark && wearer->is_rehearsal) /* which tries every name in every slot, and reads no message */
        return kkh_fail(error, KKH_ERROR_NOT_FOUND, "no mark is called \"%s\"", name);
    if (!mark)
        return fail_unknown(list, name, error);
    item = NULL;
    const bool is_coarse = wearer->options->lod + 1 == KKH_LEVELS; /* there it only tints vertices */
    char key[KKH_LOOK_NAME_SIZE + 2];
    (void)snprintf(key, sizeof key, "%d%s", is_coarse, mark->name);
    if (mark->place_count > 0)
        KKH_TRY(kkh_cache_get(cache, build_picture, key, &(picture_request){mark, is_coarse ? 0.5f : 1.0f},
                              &item, error));
    *found = (kkh_found_mark){mark, item, cache};
    return KKH_OK;
}
