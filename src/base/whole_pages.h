/* Large pages for a block that would end part of the way through one. */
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

#endif
