/* An allocator that knows how many bytes are out. */
#ifndef KKH_TOOLS_BENCH_TALLY_H
#define KKH_TOOLS_BENCH_TALLY_H

#include "base/arena.h"

typedef struct tally {
    kkh_arena arena;
    size_t bytes;
} tally;

static inline void *tally_allocate(void *user, size_t size, size_t alignment)
{
    (void)alignment; /* an arena's is the greatest that may be asked for */
    ((tally *)user)->bytes += size;
    return kkh_arena_raw(&((tally *)user)->arena, size, 1);
}

static inline void tally_release(void *user, void *memory, size_t size)
{
    ((tally *)user)->bytes -= size;
    kkh_arena_free(&((tally *)user)->arena, memory);
}

#endif
