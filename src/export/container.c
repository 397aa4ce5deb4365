#include "export/container.h"

enum {
    FILE_HEADER = 12,
    CHUNK_HEADER = 8
};

kkh_buffer *kkh_glb_join(kkh_bytes json, kkh_bytes binary, const kkh_allocator *allocator, kkh_error *error)
{
    KKH_ASSERT(binary.size % 4 == 0);
    const uint64_t json_size = ((uint64_t)json.size + 3) / 4 * 4;
    const uint64_t size =
        FILE_HEADER + CHUNK_HEADER + json_size + (binary.size > 0 ? CHUNK_HEADER + (uint64_t)binary.size : 0);
    if (size > UINT32_MAX) {
        kkh_set_error(error, KKH_ERROR_TOO_LARGE, "a .glb cannot be larger than 4 GiB");
        return NULL;
    }
    kkh_writer out = {.arena = kkh_arena_make(allocator)};
    if (kkh_write_space(&out, (size_t)size)) /* takes all the memory at once */
        out.size = 0;
    kkh_write_text(&out, "glTF");
    kkh_write_u32(&out, 2);
    kkh_write_u32(&out, (uint32_t)size);
    kkh_write_u32(&out, (uint32_t)json_size);
    kkh_write_text(&out, "JSON");
    kkh_write_bytes(&out, json.data, json.size);
    kkh_write_padding(&out, ' ');
    if (binary.size > 0) {
        kkh_write_u32(&out, (uint32_t)binary.size);
        kkh_write_bytes(&out, "BIN", 4);
        kkh_write_bytes(&out, binary.data, binary.size);
    }
    return kkh_writer_finish(&out, error);
}
