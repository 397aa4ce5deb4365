/* zlib, with its memory taken from an arena. */
#ifndef KKH_BASE_ZLIB_ARENA_H
#define KKH_BASE_ZLIB_ARENA_H

#include "base/bytes.h"

#define ZLIB_CONST
#include <zlib.h>

static inline void *kkh_zlib_allocate(void *arena, unsigned count, unsigned size)
{
    return kkh_arena_zeroed(arena, count, size);
}

static inline void kkh_zlib_release(void *arena, void *memory)
{
    kkh_arena_free(arena, memory);
}

/* Call it before inflateInit or deflateInit. */
static inline void kkh_zlib_use_arena(z_stream *stream, kkh_arena *arena)
{
    stream->zalloc = kkh_zlib_allocate;
    stream->zfree = kkh_zlib_release;
    stream->opaque = arena;
}

/* Whether `stored` inflates to exactly `size` bytes. `window_bits` is as for inflateInit2. */
static inline bool kkh_zlib_inflate(kkh_arena *arena, kkh_bytes stored, int window_bits, uint8_t *bytes,
                                    size_t size)
{
    z_stream stream = {
        .next_in = stored.data, .avail_in = (uInt)stored.size, .next_out = bytes, .avail_out = (uInt)size};
    kkh_zlib_use_arena(&stream, arena);
    const bool whole = inflateInit2(&stream, window_bits) == Z_OK &&
                       inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.avail_out == 0;
    (void)inflateEnd(&stream);
    return whole;
}

#endif
