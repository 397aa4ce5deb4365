#include "export/container.h"

#include <string.h>

enum {
    GLB_MAGIC = 0x46546C67,
    JSON_CHUNK = 0x4E4F534A,
    BINARY_CHUNK = 0x004E4942
};

kkh_buffer *kkh_glb_join(kkh_bytes json, kkh_writer *binary, kkh_error *error)
{
    const size_t binary_size = binary->size;
    const uint64_t json_size = ((uint64_t)json.size + 3) / 4 * 4;
    const uint64_t front_size = 20 + json_size + (binary_size > 0 ? 8 : 0);
    if (front_size + binary_size > UINT32_MAX) {
        kkh_set_error(error, KKH_ERROR_TOO_LARGE, "a .glb cannot be larger than 4 GiB");
        return NULL;
    }
    if (kkh_write_space(binary, (size_t)front_size)) {
        KKH_ASSERT(binary_size % 4 == 0);
        const uint32_t header[5] = {GLB_MAGIC, 2, (uint32_t)binary->size, (uint32_t)json_size, JSON_CHUNK};
        const uint32_t chunk[2] = {(uint32_t)binary_size, BINARY_CHUNK};
        memmove(binary->data + front_size, binary->data, binary_size);
        memcpy(binary->data, header, sizeof header);
        memset(binary->data + sizeof header, ' ', (size_t)json_size);
        memcpy(binary->data + sizeof header, json.data, json.size);
        memcpy(binary->data + sizeof header + json_size, chunk, binary_size > 0 ? sizeof chunk : 0);
    }
    return kkh_writer_finish(binary, error);
}
