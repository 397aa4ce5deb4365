#include "fitted/load.h"

#include "image/png_read.h"
#include "makehuman/load.h"
#include "skin/marks/library.h"

#include <stdio.h>
#include <string.h>

typedef struct request {
    const kkh_assets *assets;
    const kkh_asset_entry *entry;
} request;

/* Leaves `summary` NULL for a JPEG or a damaged PNG, which are passed on as they are. */
static bool summarise(kkh_arena *arena, const kkh_image *file, const kkh_texture_summary **summary)
{
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    kkh_image pixels;
    const kkh_status status = kkh_png_read(&scratch, (kkh_bytes){file->data, file->size}, &pixels, NULL);
    kkh_texture_summary *made = status == KKH_OK ? KKH_NEW(arena, kkh_texture_summary, 1) : NULL;
    const bool done =
        status == KKH_OK ? made && kkh_texture_summarise(arena, &pixels, made) : status != KKH_ERROR_MEMORY;
    kkh_arena_release(&scratch);
    *summary = made;
    return done;
}

static bool describe_surfaces(kkh_arena *arena, kkh_loaded_fitted *loaded)
{
    const kkh_fitted *asset = &loaded->asset;
    for (uint32_t at = 0; at < asset->surface_count; at++) {
        char name[KKH_LOOK_NAME_SIZE + KKH_FITTED_NAME_SIZE];
        (void)snprintf(name, sizeof name, "%s/%s", loaded->entry->shown.name, asset->surfaces[at].name);
        loaded->names[at] =
            asset->surface_count == 1 ? loaded->entry->shown.name : kkh_arena_string(arena, name);
        const kkh_image *image = asset->surfaces[at].material.colour_image;
        uint32_t first = 0;
        while (asset->surfaces[first].material.colour_image != image)
            first++;
        loaded->textures[at] = loaded->textures[first];
        if (image && first == at && !summarise(arena, image, &loaded->textures[at]))
            return false;
    }
    return !arena->failed;
}

/* A broken asset is kept too, with its fault, so that it is read only once. */
static kkh_status build(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const request *wanted = context;
    kkh_loaded_fitted *loaded = KKH_NEW(arena, kkh_loaded_fitted, 1);
    if (!loaded)
        return kkh_fail_memory(error);
    loaded->entry = wanted->entry;
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    kkh_bytes bytes = {0};
    kkh_status status =
        kkh_asset_files_read(&wanted->assets->files, wanted->entry->file, &scratch, &bytes, &loaded->fault);
    if (status == KKH_OK)
        status = kkh_fitted_read(arena, bytes, &loaded->asset, &loaded->fault);
    kkh_arena_release(&scratch);
    if (status == KKH_ERROR_MEMORY || (status == KKH_OK && !describe_surfaces(arena, loaded)))
        return kkh_fail_memory(error);
    if (status != KKH_OK)
        kkh_error_locate(&loaded->fault, "%s", wanted->entry->file->path);
    loaded->fault.code = status;
    *item = loaded;
    return KKH_OK;
}

kkh_status kkh_fitted_load(const kkh_assets *assets, const kkh_asset_entry *entry,
                           const kkh_loaded_fitted **loaded, kkh_error *error)
{
    const request wanted = {assets, entry};
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(assets->cache, build, entry->file->path, &wanted, &item, error));
    *loaded = item;
    if ((*loaded)->fault.code != KKH_OK && error)
        *error = (*loaded)->fault;
    return (*loaded)->fault.code;
}

kkh_status kkh_assets_preload(const kkh_assets *assets, const kkh_asset *asset, kkh_error *error)
{
    for (uint32_t at = 0; assets && at < assets->entry_count; at++) {
        const kkh_asset_entry *entry = &assets->entries[at];
        const kkh_loaded_asset *makehuman = NULL;
        const kkh_loaded_fitted *fitted = NULL;
        if (&entry->shown != asset)
            continue;
        if (asset->kind == KKH_ASSET_FITTED)
            return kkh_fitted_load(assets, entry, &fitted, error);
        if (asset->kind == KKH_ASSET_MARK)
            return kkh_mark_load(assets, entry, &(kkh_found_mark){0}, error);
        return kkh_recipe_format(asset->kind) ? KKH_OK : kkh_asset_load(assets, entry, &makehuman, error);
    }
    return kkh_fail(error, KKH_ERROR_ARGUMENT, "the asset is not one of this catalogue's");
}
