/* More ways for an arena to take large pages, and so to spare page faults. */
#ifndef KKH_BASE_WHOLE_PAGES_H
#define KKH_BASE_WHOLE_PAGES_H

#include "base/arena.h"
#include "base/system.h"

/* As kkh_arena_large, but a last page that would be a quarter full is taken whole, since clearing it is
 * quicker than faulting that much in. It may waste 1.5 MB. */
static inline void *kkh_arena_whole_pages(kkh_arena *arena, size_t size)
{
    const size_t page = arena->allocator.allocate ? 0 : kkh_system_large_page_size();
    const bool is_rounded = page > 0 && size < SIZE_MAX / 2 && size % page >= page / 4;
    return kkh_arena_large(arena, is_rounded ? size - size % page + page : size);
}

/* Takes one large page, where there are those, from which allocations of any size come while they fit.
 * Freeing one of them gives nothing back. It is for an arena that is about to be given that much to keep. */
void kkh_arena_add_page(kkh_arena *arena);

#endif
