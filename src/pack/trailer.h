/* What the reader and the writer of prepared parts agree on. */
#ifndef KKH_PACK_TRAILER_H
#define KKH_PACK_TRAILER_H

#include "base/zlib_arena.h"
#include "pack/prepared.h"

#define KKH_TRAILER_MAGIC "KKHPREP1"

enum {
    KKH_DIGEST_DIGITS = 64,
    KKH_MAX_DIRECTORY_BYTES = 1 << 20
};

/* The last bytes of the file. The parts run from `start` to the directory, which comes just before this. */
typedef struct kkh_trailer_footer {
    uint32_t start;
    uint32_t directory_size;
    uint32_t directory_checksum;
    uint32_t checksum; /* of the three above */
    char magic[sizeof KKH_TRAILER_MAGIC - 1];
} kkh_trailer_footer;

static inline uint32_t kkh_checksum(const void *data, size_t size)
{
    return (uint32_t)crc32(0, data, (uInt)size);
}

/* The pack that the parts were made on: a game's own sliders change none of them. */
static inline const char *kkh_cooked_id(const kkh_pack *pack)
{
    return pack->cooked ? pack->cooked->id.hex : pack->id.hex;
}

#endif
