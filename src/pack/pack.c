#include "pack/pack.h"

#include "base/file.h"
#include "base/kernel.h"
#include "base/signature.h"
#include "pack/prepared.h"
#include "pack/read.h"

#include <string.h>

enum {
    MAX_META_VALUES = 1 << 19,
    LEAST_FOR_A_LARGE_PAGE = 1500000 /* bytes of chunks, which with their tables about fill one */
};

static kkh_status read_targets(kkh_pack *pack, const kkh_chunks *chunks, kkh_error *error)
{
    kkh_layers *layers = &pack->layers;
    if (chunks->of[KKH_CHUNK_DENSE_TARGETS].data) {
        KKH_TRY(kkh_layers_decode(&pack->arena, chunks->of[KKH_CHUNK_DENSE_TARGETS], pack->info.vertex_count,
                                  pack->info.kernel, layers, error));
    } else {
        KKH_TRY(kkh_layers_lay_out(&pack->arena, pack, layers, error));
        KKH_TRY(kkh_layers_from_plain(&pack->arena, chunks->of[KKH_CHUNK_PLAIN_TARGETS], layers, error));
    }
    kkh_pack_name *names = KKH_NEW(&pack->arena, kkh_pack_name, layers->target_count);
    if (!names)
        return kkh_fail_memory(error);
    for (uint32_t target = 0; target < layers->target_count; target++)
        names[target] = (kkh_pack_name){layers->targets[target].name, target};
    const char *twice = kkh_names_sort(names, layers->target_count);
    if (twice)
        return kkh_fail(error, KKH_ERROR_FORMAT, "two targets are named \"%s\"", twice);
    pack->targets_by_name = names;
    pack->info.target_count = layers->target_count;
    return kkh_pack_read_macro_targets(pack, error);
}

static kkh_bytes keep_chunk(kkh_pack *pack, kkh_bytes chunk)
{
    return (kkh_bytes){kkh_arena_copy(&pack->arena, chunk.data, chunk.size, 1), chunk.size};
}

static kkh_status read_contents(kkh_pack *pack, const kkh_chunks *chunks, const cJSON *meta, kkh_error *error)
{
    if (!cJSON_IsObject(meta))
        return kkh_fail_chunk(&pack->arena, KKH_CHUNK_META, "it is not a JSON object", error);
    /* The large arrays come first, so that the small ones fill what they leave of the arena's page. */
    pack->pose_units = keep_chunk(pack, chunks->of[KKH_CHUNK_POSE_UNITS]);
    pack->levels = keep_chunk(pack, chunks->of[KKH_CHUNK_LEVELS]);
    pack->levels_are_deflated = chunks->levels_are_deflated;
    KKH_TRY(kkh_pack_read_mesh(pack, chunks, meta, error));
    KKH_TRY(read_targets(pack, chunks, error));
    KKH_TRY(kkh_pack_read_sliders(pack, meta, error));
    KKH_TRY(
        kkh_pack_read_skeleton(pack, kkh_json_get(meta, "skeleton"), chunks->of[KKH_CHUNK_WEIGHTS], error));
    KKH_TRY(kkh_pack_read_credits(pack, meta, error));

    pack->id = chunks->id.hex[0] ? chunks->id : kkh_pack_identify(pack, chunks->of[KKH_CHUNK_PLAIN_TARGETS]);
    pack->info.id = pack->id.hex;
    pack->info.pose_unit_count = kkh_read_u32(&(kkh_reader){.bytes = pack->pose_units});
    return pack->arena.failed ? kkh_fail_memory(error) : KKH_OK;
}

static kkh_status read_pack(kkh_pack *pack, const kkh_chunks *chunks, kkh_error *error)
{
    const kkh_chunk required[] = {KKH_CHUNK_META, KKH_CHUNK_POSITIONS, KKH_CHUNK_FACES,
                                  chunks->id.hex[0] ? KKH_CHUNK_DENSE_TARGETS : KKH_CHUNK_PLAIN_TARGETS};
    for (size_t at = 0; at < KKH_COUNT_OF(required); at++)
        if (!chunks->of[required[at]].data)
            return kkh_fail(error, KKH_ERROR_FORMAT, "the pack has no %s chunk", kkh_chunk_tag(required[at]));

    const kkh_bytes text = chunks->of[KKH_CHUNK_META];
    cJSON *meta = NULL;
    kkh_status status =
        kkh_json_parse(text.data, text.size, MAX_META_VALUES, &pack->arena.allocator, &meta, error);
    if (status == KKH_OK)
        status = read_contents(pack, chunks, meta, error);
    else if (status != KKH_ERROR_MEMORY)
        kkh_error_locate(error, "the META chunk");
    cJSON_Delete(meta);
    return status;
}

/* But for the targets. */
static size_t size_to_keep(const kkh_chunks *chunks)
{
    size_t size = 0;
    for (kkh_chunk chunk = 0; chunk < KKH_CHUNK_COUNT; chunk++)
        if (chunk != KKH_CHUNK_PLAIN_TARGETS && chunk != KKH_CHUNK_DENSE_TARGETS)
            size += chunks->of[chunk].size;
    return size;
}

kkh_pack *kkh_pack_from_chunks(const kkh_chunks *chunks, const kkh_pack_options *options, kkh_error *error)
{
    kkh_arena arena = kkh_arena_make(&options->allocator);
    kkh_pack *pack = KKH_NEW(&arena, kkh_pack, 1);
    kkh_cache *cache = KKH_NEW(&arena, kkh_cache, 1);
    if (!pack || !cache) {
        kkh_arena_release(&arena);
        (void)kkh_fail_memory(error);
        return NULL;
    }
    cache->allocator = arena.allocator;
    if (size_to_keep(chunks) >= LEAST_FOR_A_LARGE_PAGE)
        kkh_arena_add_page(&arena);
    pack->arena = arena;
    pack->cache = cache;
    if (kkh_kernel_resolve(options->kernel, &pack->info.kernel, error) == KKH_OK &&
        read_pack(pack, chunks, error) == KKH_OK)
        return pack;
    kkh_pack_destroy(pack);
    return NULL;
}

kkh_pack *kkh_pack_open_memory(const void *data, size_t size, const kkh_pack_options *options,
                               kkh_error *error)
{
    kkh_pack_options chosen;
    if (kkh_read_options(&chosen, sizeof chosen, options, error) != KKH_OK)
        return NULL;
    kkh_arena scratch = kkh_arena_make(&chosen.allocator);
    kkh_chunks chunks;
    kkh_pack *pack = NULL;
    if (kkh_refuse_lfs_pointer(data, size, error) == KKH_OK &&
        kkh_container_read(&scratch, (kkh_bytes){data, size}, &chunks, error) == KKH_OK)
        pack = kkh_pack_from_chunks(&chunks, &chosen, error);
    kkh_arena_release(&scratch);
    if (!pack || kkh_prepared_open_memory(pack, (kkh_bytes){data, size}, error) == KKH_OK)
        return pack;
    kkh_pack_destroy(pack);
    return NULL;
}

kkh_pack *kkh_pack_open(const char *path, const kkh_pack_options *options, kkh_error *error)
{
    kkh_pack_options chosen;
    if (kkh_read_options(&chosen, sizeof chosen, options, error) != KKH_OK ||
        kkh_kernel_resolve(chosen.kernel, &chosen.kernel, error) != KKH_OK)
        return NULL;
    kkh_arena scratch = kkh_arena_make(&chosen.allocator);
    kkh_bytes file;
    kkh_pack *pack = NULL;
    if (kkh_read_without_trailer(path, &scratch, &file, error) == KKH_OK) {
        pack = kkh_pack_open_memory(file.data, file.size, &chosen, error);
        if (!pack)
            kkh_error_locate(error, "%s", path);
    }
    kkh_arena_release(&scratch);
    if (!pack || pack->prepared || kkh_prepared_open_file(pack, path, error) == KKH_OK)
        return pack;
    kkh_pack_destroy(pack);
    return NULL;
}

void kkh_pack_destroy(kkh_pack *pack)
{
    if (!pack)
        return;
    kkh_cache_release(pack->cache);
    kkh_arena_release(&pack->arena);
}

const kkh_pack *kkh_pack_for_values(const kkh_pack *pack, const float *values)
{
    for (uint32_t slider = pack->cooked_slider_count; slider < pack->info.slider_count; slider++)
        if (values[slider] != 0.0f)
            return pack;
    return pack->cooked ? pack->cooked : pack;
}

const kkh_pack_info *kkh_pack_get_info(const kkh_pack *pack)
{
    return pack ? &pack->info : NULL;
}

const kkh_slider *kkh_pack_slider(const kkh_pack *pack, uint32_t index)
{
    return pack && index < pack->info.slider_count ? &pack->sliders[index].shown : NULL;
}
