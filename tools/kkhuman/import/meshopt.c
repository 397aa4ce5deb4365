#include "import/decoders.h"

#ifdef KKH_WITH_MESHOPTIMIZER

#include <meshoptimizer.h>

#include <string.h>

typedef struct stream {
    kkh_bytes packed;
    uint32_t count;
    uint32_t stride;
    const char *mode;
    const char *filter;
} stream;

static kkh_status read_stream(kkh_gltf *gltf, const cJSON *json, stream *read)
{
    *read = (stream){.mode = kkh_json_get_string(json, "mode", ""),
                     .filter = kkh_json_get_string(json, "filter", "NONE")};
    KKH_TRY(kkh_gltf_whole(gltf, json, "count", &read->count));
    KKH_TRY(kkh_gltf_whole(gltf, json, "byteStride", &read->stride));
    if (read->count == 0 || read->stride == 0 || read->stride > 256)
        return kkh_gltf_fail(gltf, "its meshopt count or stride is out of range");
    KKH_TRY(kkh_load_spend(gltf->load, read->count, read->stride));
    return kkh_gltf_buffer_range(gltf, json, &read->packed);
}

/* meshoptimizer asserts its preconditions, so each is checked first. */
static bool decode(const stream *from, void *to)
{
    const uint8_t *data = from->packed.data;
    const size_t size = from->packed.size;
    const bool holds_indices = from->stride == 2 || from->stride == 4;
    if (strcmp(from->mode, "ATTRIBUTES") == 0 && from->stride % 4 == 0)
        return meshopt_decodeVertexBuffer(to, from->count, from->stride, data, size) == 0;
    if (strcmp(from->mode, "TRIANGLES") == 0 && holds_indices && from->count % 3 == 0)
        return meshopt_decodeIndexBuffer(to, from->count, from->stride, data, size) == 0;
    return strcmp(from->mode, "INDICES") == 0 && holds_indices &&
           meshopt_decodeIndexSequence(to, from->count, from->stride, data, size) == 0;
}

static bool unfilter(const stream *from, void *data)
{
    if (strcmp(from->filter, "OCTAHEDRAL") == 0 && (from->stride == 4 || from->stride == 8))
        meshopt_decodeFilterOct(data, from->count, from->stride);
    else if (strcmp(from->filter, "QUATERNION") == 0 && from->stride == 8)
        meshopt_decodeFilterQuat(data, from->count, from->stride);
    else if (strcmp(from->filter, "EXPONENTIAL") == 0 && from->stride % 4 == 0)
        meshopt_decodeFilterExp(data, from->count, from->stride);
    else
        return strcmp(from->filter, "NONE") == 0;
    return true;
}

kkh_status cli_decode_meshopt(kkh_gltf *gltf, const cJSON *extension, kkh_bytes *bytes)
{
    stream from;
    KKH_TRY(read_stream(gltf, extension, &from));
    uint8_t *data = kkh_arena_raw(&gltf->load->scratch, from.count, from.stride);
    if (!data)
        return kkh_fail_memory(gltf->load->error);
    if (!decode(&from, data) || !unfilter(&from, data))
        return kkh_gltf_fail(gltf,
                             "its meshopt data is damaged, or too new for meshoptimizer 0.%d; with gltfpack, "
                             "use -c or -cc and not -cz",
                             MESHOPTIMIZER_VERSION / 10);
    *bytes = (kkh_bytes){data, (size_t)from.count * from.stride};
    return KKH_OK;
}

#else

kkh_status cli_decode_meshopt(kkh_gltf *gltf, const cJSON *extension, kkh_bytes *bytes)
{
    (void)extension;
    (void)bytes;
    return kkh_fail(gltf->load->error, KKH_ERROR_UNSUPPORTED,
                    "meshopt needs meshoptimizer, and this kkhuman was built without it (Debian's "
                    "libmeshoptimizer-dev)");
}

#endif
