/* The command's own part in undoing Draco and meshopt. Assimp is not ours, so the packed bytes stand in for
 * what it would decode. */
#include "import/decoders.h"
#include "loaded.h"

kkh_status cli_decode_draco(cli_draco_primitive *primitive, kkh_error *error)
{
    const kkh_bytes packed = primitive->packed;
    if (packed.size == 0)
        return kkh_fail(error, KKH_ERROR_FORMAT, "it has no Draco data");
    for (size_t at = 0; at < primitive->index_count; at++)
        primitive->indices[at] = packed.data[at % packed.size] % primitive->vertex_count;
    for (size_t index = 0; index < primitive->attribute_count; index++) {
        const cli_draco_attribute *attribute = &primitive->attributes[index];
        for (size_t at = 0; at < (size_t)primitive->vertex_count * attribute->width; at++)
            attribute->values[at] = (float)packed.data[(at + index) % packed.size] / 16.0f - 1.0f;
    }
    return KKH_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    kkh_arena arena = kkh_arena_make(NULL);
    cli_repacked repacked = {.arena = &arena};
    if (kkh_load_memory(data, size, NULL, cli_repack_gltf, &repacked, NULL) == KKH_OK)
        fuzz_as_mesh(repacked.glb.data, repacked.glb.size);
    kkh_arena_release(&arena);
    return 0;
}
