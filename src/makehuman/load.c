#include "makehuman/load.h"

#include "base/json.h"
#include "base/signature.h"
#include "image/image.h"
#include "io/load.h"

#include <stdio.h>
#include <string.h>

typedef struct request {
    const kkh_assets *assets;
    const kkh_asset_entry *entry;
    const kkh_memory_file *material; /* in the place of its own; or NULL */
} request;

typedef struct loader {
    const kkh_asset_files *files;
    kkh_arena *arena;
    kkh_arena scratch;
    kkh_loaded_asset *asset;
    kkh_error *error;
} loader;

/* A mesh and its weights stay in the folder of the file that names them. */
static kkh_status read_own_file(loader *load, kkh_asset_link link, kkh_bytes *bytes)
{
    const kkh_span folder = kkh_path_folder(kkh_span_of(load->asset->entry->file->path));
    const char *own = NULL;
    const char *path = NULL;
    KKH_TRY(kkh_path_follow(&load->scratch, kkh_span_of(""), link.path, &own, load->error));
    KKH_TRY(kkh_path_follow(&load->scratch, folder, link.path, &path, load->error));
    const kkh_memory_file *file = kkh_asset_files_find(load->files, path);
    if (!file)
        return kkh_fail(load->error, KKH_ERROR_NOT_FOUND, "\"%s\" is missing", own);
    return kkh_asset_files_read(load->files, file, &load->scratch, bytes, load->error);
}

/* Keeps the error as a warning if it is that a file is missing or of no use. */
static kkh_status do_without(loader *load, const kkh_memory_file *from, kkh_asset_link link,
                             kkh_status status)
{
    (void)kkh_asset_link_locate(link, status, load->error);
    if (status != KKH_ERROR_NOT_FOUND && status != KKH_ERROR_UNSUPPORTED && status != KKH_ERROR_FILE)
        return status;
    kkh_error_locate(load->error, "%s", from->path);
    KKH_ASSERT(load->asset->warning_count < KKH_COUNT_OF(load->asset->warnings));
    load->asset->warnings[load->asset->warning_count++] = kkh_arena_string(load->arena, load->error->message);
    return load->arena->failed ? kkh_fail_memory(load->error) : KKH_OK;
}

static kkh_status read_image(loader *load, const kkh_memory_file *from, kkh_span reference,
                             const kkh_image **image)
{
    const kkh_memory_file *file = NULL;
    kkh_bytes bytes = {0};
    KKH_TRY(kkh_asset_files_follow(load->files, from, reference, &load->scratch, &file, load->error));
    KKH_TRY(kkh_asset_files_read(load->files, file, load->arena, &bytes, load->error));
    kkh_image read = {.name = kkh_path_file(kkh_span_of(file->path)).start,
                      .mime_type = kkh_image_type(bytes),
                      .data = bytes.data,
                      .size = bytes.size};
    if (kkh_refuse_lfs_pointer(bytes.data, bytes.size, NULL) != KKH_OK)
        return kkh_fail(load->error, KKH_ERROR_UNSUPPORTED,
                        "\"%s\" is only a Git LFS pointer: run git lfs pull", read.name);
    if (!read.mime_type)
        return kkh_fail(load->error, KKH_ERROR_UNSUPPORTED, "\"%s\" is not a PNG or a JPEG", read.name);
    kkh_image_finish(&read);
    *image = kkh_arena_copy(load->arena, &read, 1, sizeof read);
    return *image ? KKH_OK : kkh_fail_memory(load->error);
}

static kkh_status read_material(loader *load, const kkh_memory_file *file)
{
    kkh_loaded_asset *asset = load->asset;
    kkh_bytes bytes = {0};
    KKH_TRY(kkh_asset_files_read(load->files, file, &load->scratch, &bytes, load->error));
    KKH_TRY(kkh_mhmat_read(bytes, &asset->mhmat, load->error));
    const kkh_image **images = asset->maps.images;
    for (size_t map = 0; map < KKH_MHMAT_MAPS; map++) {
        const kkh_asset_link link = asset->mhmat.maps[map];
        if (link.path.length > 0)
            KKH_TRY(do_without(load, file, link, read_image(load, file, link.path, &images[map])));
    }
    asset->lost_diffuse_map =
        asset->mhmat.maps[KKH_MHMAT_DIFFUSE].path.length > 0 && !images[KKH_MHMAT_DIFFUSE];
    KKH_TRY(do_without(load, file, asset->mhmat.maps[KKH_MHMAT_TRANSPARENCY],
                       kkh_asset_maps_read_colour(load->arena, &asset->mhmat, &asset->maps, load->error)));
    return do_without(load, file, asset->mhmat.maps[KKH_MHMAT_NORMAL],
                      kkh_asset_maps_scale_normals(load->arena, &asset->mhmat, &asset->maps, load->error));
}

static kkh_status read_linked_material(loader *load, kkh_asset_link link)
{
    const kkh_memory_file *from = load->asset->entry->file;
    const kkh_memory_file *file = NULL;
    KKH_TRY(kkh_mhmat_read((kkh_bytes){0}, &load->asset->mhmat, load->error));
    if (link.path.length > 0)
        KKH_TRY(do_without(
            load, from, link,
            kkh_asset_files_follow(load->files, from, link.path, &load->scratch, &file, load->error)));
    const kkh_status status = file ? read_material(load, file) : KKH_OK;
    if (status != KKH_OK)
        kkh_error_locate(load->error, "%.*s", KKH_SPAN_ARGS(link.path));
    return kkh_asset_link_locate(link, status, load->error);
}

static kkh_status read_bone(loader *load, const cJSON *pairs, kkh_asset_bone *bone)
{
    const size_t count = (size_t)cJSON_GetArraySize(pairs);
    bone->name = kkh_arena_string(load->arena, pairs->string);
    bone->vertices = KKH_NEW_RAW(load->arena, uint32_t, count);
    bone->weights = KKH_NEW_RAW(load->arena, float, count);
    if (load->arena->failed)
        return kkh_fail_memory(load->error);
    for (const cJSON *pair = pairs->child; pair; pair = pair->next) {
        float numbers[2];
        if (!kkh_json_to_floats(pair, numbers, 2) || numbers[1] > 1e6f ||
            !kkh_json_to_index(pair->child, load->asset->mhclo.row_count, &bone->vertices[bone->count]))
            return kkh_fail(load->error, KKH_ERROR_FORMAT,
                            "item %u of \"%.80s\" is not a vertex below %u and a weight",
                            (unsigned)bone->count, bone->name, (unsigned)load->asset->mhclo.row_count);
        bone->weights[bone->count++] = numbers[1];
    }
    return KKH_OK;
}

static kkh_status read_bones(loader *load, const cJSON *bones)
{
    kkh_loaded_asset *asset = load->asset;
    if (!bones || !cJSON_IsObject(bones))
        return kkh_fail(load->error, KKH_ERROR_FORMAT, "it has no \"weights\"");
    const int count = cJSON_GetArraySize(bones);
    if (count > KKH_MAX_BONES)
        return kkh_fail(load->error, KKH_ERROR_TOO_LARGE, "over %d bones", KKH_MAX_BONES);
    asset->bones = KKH_NEW(load->arena, kkh_asset_bone, (size_t)count);
    if (!asset->bones)
        return kkh_fail_memory(load->error);
    for (const cJSON *pairs = bones->child; pairs; pairs = pairs->next)
        if (pairs->child)
            KKH_TRY(read_bone(load, pairs, &asset->bones[asset->bone_count++]));
    return KKH_OK;
}

static kkh_status read_weights(loader *load, kkh_asset_link link)
{
    kkh_bytes bytes = {0};
    kkh_status status = read_own_file(load, link, &bytes);
    if (status != KKH_OK)
        return do_without(load, load->asset->entry->file, link, status);
    cJSON *json = NULL;
    status = kkh_json_parse(bytes.data, bytes.size, KKH_MHW_MAX_VALUES, &load->scratch.allocator, &json,
                            load->error);
    if (status == KKH_OK)
        status = read_bones(load, kkh_json_get(json, "weights"));
    cJSON_Delete(json);
    if (status != KKH_OK)
        kkh_error_locate(load->error, "%.*s", KKH_SPAN_ARGS(link.path));
    return kkh_asset_link_locate(link, status, load->error);
}

static kkh_status refuse_genitals(const kkh_mhclo *mhclo, kkh_error *error)
{
    enum {
        FIRST = 15128, /* hm08's group helper-genital */
        LAST = 15327
    };
    for (const kkh_mhclo_row *row = mhclo->rows; row < mhclo->rows + mhclo->row_count; row++)
        for (size_t at = 0; at < 3; at++)
            if (row->vertices[at] >= FIRST && row->vertices[at] <= LAST)
                return kkh_fail(error, KKH_ERROR_MISMATCH,
                                "vertex %u is in the genital helper, which is never baked",
                                (unsigned)row->vertices[at]);
    return KKH_OK;
}

static kkh_status read_mesh(loader *load, const kkh_memory_file *material)
{
    kkh_loaded_asset *asset = load->asset;
    const kkh_mhclo *mhclo = &asset->mhclo;
    kkh_bytes bytes = {0};
    KKH_TRY(kkh_asset_files_read(load->files, asset->entry->file, &load->scratch, &bytes, load->error));
    KKH_TRY(kkh_mhclo_read(load->arena, bytes, &asset->mhclo, load->error));
    KKH_TRY(refuse_genitals(mhclo, load->error));
    KKH_TRY(kkh_asset_link_locate(mhclo->obj, read_own_file(load, mhclo->obj, &bytes), load->error));
    KKH_TRY(kkh_mhclo_read_obj(load->arena, mhclo, bytes, &asset->obj, load->error));
    KKH_TRY(kkh_obj_triangulate(load->arena, &asset->obj, false, &asset->triangles, load->error));
    if (mhclo->weights.path.length > 0)
        KKH_TRY(read_weights(load, mhclo->weights));
    return material ? read_material(load, material) : read_linked_material(load, mhclo->material);
}

/* A broken asset is kept too, with its fault, so that it is read only once. */
static kkh_status build(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const request *wanted = context;
    const kkh_asset_entry *entry = wanted->entry;
    kkh_loaded_asset *asset = KKH_NEW(arena, kkh_loaded_asset, 1);
    if (!asset)
        return kkh_fail_memory(error);
    asset->entry = entry;
    loader load = {&wanted->assets->files, arena, kkh_arena_make(&arena->allocator), asset, &asset->fault};
    const kkh_status status = entry->shown.kind == KKH_ASSET_SKIN ? read_material(&load, entry->file)
                                                                  : read_mesh(&load, wanted->material);
    kkh_arena_release(&load.scratch);
    if (status == KKH_ERROR_MEMORY)
        return kkh_fail_memory(error);
    if (status != KKH_OK)
        kkh_error_locate(&asset->fault, "%s", entry->file->path);
    asset->fault.code = status;
    *item = asset;
    return KKH_OK;
}

static kkh_status get(const request *wanted, const kkh_loaded_asset **loaded, kkh_error *error)
{
    const void *item = NULL;
    char key[48];
    (void)snprintf(key, sizeof key, "%p %p", (const void *)wanted->entry, (const void *)wanted->material);
    KKH_TRY(kkh_cache_get(wanted->assets->cache, build, key, wanted, &item, error));
    *loaded = item;
    if ((*loaded)->fault.code != KKH_OK && error)
        *error = (*loaded)->fault;
    return (*loaded)->fault.code;
}

kkh_status kkh_asset_load(const kkh_assets *assets, const kkh_asset_entry *entry,
                          const kkh_loaded_asset **loaded, kkh_error *error)
{
    return get(&(request){assets, entry, NULL}, loaded, error);
}

kkh_status kkh_asset_load_with_material(const kkh_assets *assets, const kkh_asset_entry *entry,
                                        const char *path, const kkh_loaded_asset **loaded, kkh_error *error)
{
    request wanted = {assets, entry, NULL};
    kkh_arena scratch = kkh_arena_make(&assets->arena.allocator);
    const kkh_status status = kkh_asset_files_follow(&assets->files, entry->file, kkh_span_of(path), &scratch,
                                                     &wanted.material, error);
    kkh_arena_release(&scratch);
    KKH_TRY(status);
    /* A stranger's code may name any material, and each pair that is tried stays in the cache. */
    const kkh_span folder = kkh_path_folder(kkh_span_of(entry->file->path));
    const bool is_its_own = strncmp(wanted.material->path, folder.start, folder.length) == 0;
    if (!kkh_span_ends_with_any_case(kkh_span_of(wanted.material->path), ".mhmat") ||
        !(is_its_own || entry->shown.kind == KKH_ASSET_EYES))
        return kkh_fail(error, KKH_ERROR_MISMATCH, "\"%s\" is not a .mhmat in the asset's folder",
                        wanted.material->path);
    return get(&wanted, loaded, error);
}

bool kkh_asset_is_for_adults(const kkh_loaded_asset *asset, kkh_asset_kind worn_as)
{
    return worn_as == KKH_ASSET_PROXY ||
           (worn_as == KKH_ASSET_SKIN && asset->maps.images[KKH_MHMAT_DIFFUSE] && !asset->maps.colour);
}

bool kkh_asset_skin_shows(const kkh_loaded_asset *skin)
{
    return skin->maps.images[KKH_MHMAT_DIFFUSE] || !(skin->lost_diffuse_map || skin->mhmat.blends_skin);
}
