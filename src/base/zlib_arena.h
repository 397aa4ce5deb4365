/* zlib, with its memory taken from an arena. */
#ifndef KKH_BASE_ZLIB_ARENA_H
#define KKH_BASE_ZLIB_ARENA_H

#include "base/arena.h"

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

#endif
