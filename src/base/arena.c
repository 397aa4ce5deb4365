#include "base/arena.h"

#include "base/system.h"

#include <stdlib.h>
#include <string.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define EXACT_BLOCKS
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(EXACT_BLOCKS)
#include <sanitizer/asan_interface.h>
#define MAY_POOL false
#else
#define MAY_POOL true
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#endif

enum {
    POOL_SIZE = 32768,
    MOST_POOLED = 8192
};

typedef struct kkh_arena_block {
    struct kkh_arena_block *older;
    struct kkh_arena_block *newer;
    void *start; /* what the allocator returned, or NULL in a pool */
    size_t size; /* of what follows this header */
} block;

static block *block_of(const void *memory)
{
    return (block *)((const char *)memory - KKH_ALIGNMENT);
}

static void release_block(const kkh_allocator *allocator, block *header)
{
    if (!allocator->allocate)
        free(header->start);
    else if (allocator->release)
        allocator->release(allocator->user, header->start, KKH_ALIGNMENT + header->size);
}

/* malloc with our own alignment: MSVC has no aligned_alloc, and glibc's fragments the heap. */
static block *allocate_block(const kkh_allocator *allocator, size_t size, size_t alignment)
{
    char *start = allocator->allocate
                      ? allocator->allocate(allocator->user, KKH_ALIGNMENT + size, KKH_ALIGNMENT)
                      : malloc(KKH_ALIGNMENT + size + alignment);
    if (!start)
        return NULL;
    KKH_ASSERT(size <= SIZE_MAX - 2 * alignment);
    const size_t gap =
        allocator->allocate ? 0 : alignment - (((uintptr_t)start + KKH_ALIGNMENT) & (alignment - 1));
    block *header = (block *)(start + gap);
    *header = (block){.start = start, .size = size};
    if (!allocator->allocate)
        ASAN_POISON_MEMORY_REGION(start + gap + KKH_ALIGNMENT + size, alignment - gap);
    return header;
}

kkh_arena kkh_arena_make(const kkh_allocator *allocator)
{
    kkh_arena arena = {0};
    if (allocator)
        arena.allocator = *allocator;
    return arena;
}

kkh_arena kkh_arena_pooled(const kkh_allocator *allocator)
{
    kkh_arena arena = kkh_arena_make(allocator);
    kkh_arena_start_pooling(&arena);
    return arena;
}

void kkh_arena_start_pooling(kkh_arena *arena)
{
    arena->is_pooled = MAY_POOL;
}

void kkh_arena_release(kkh_arena *arena)
{
    const kkh_allocator allocator = arena->allocator;
    block *header = arena->newest;
    arena->newest = NULL;
    arena->failed = false;
    arena->pool_room = 0;
    while (header) {
        block *older = header->older;
        release_block(&allocator, header);
        header = older;
    }
}

size_t kkh_arena_bytes(const kkh_arena *arena)
{
    size_t bytes = 0;
    for (const block *header = arena->newest; header; header = header->older)
        bytes += KKH_ALIGNMENT + header->size;
    return bytes;
}

static inline void *allocate(kkh_arena *arena, size_t count, size_t size, size_t alignment)
{
    const bool fits = size == 0 || count <= SIZE_MAX / 2 / size;
    block *header = fits ? allocate_block(&arena->allocator, count * size, alignment) : NULL;
    if (!header) {
        arena->failed = true;
        return NULL;
    }
    header->older = arena->newest;
    if (arena->newest)
        arena->newest->newer = header;
    arena->newest = header;
    return (char *)header + KKH_ALIGNMENT;
}

static size_t room_in_pool(size_t size)
{
    return (size + (size_t)2 * KKH_ALIGNMENT - 1) / KKH_ALIGNMENT * KKH_ALIGNMENT;
}

static void *take_from_pool(kkh_arena *arena, size_t size)
{
    const size_t taken = room_in_pool(size);
    if (taken > arena->pool_room) {
        char *pool = allocate(arena, POOL_SIZE, 1, KKH_ALIGNMENT);
        if (!pool)
            return NULL;
        arena->pool = pool;
        arena->pool_room = POOL_SIZE;
    }
    block *header = (block *)arena->pool;
    *header = (block){.size = size};
    arena->pool += taken;
    arena->pool_room -= (uint32_t)taken;
    return (char *)header + KKH_ALIGNMENT;
}

void *kkh_arena_raw(kkh_arena *arena, size_t count, size_t size)
{
    if (arena->is_pooled && count <= MOST_POOLED && size <= MOST_POOLED && count * size <= MOST_POOLED)
        return take_from_pool(arena, count * size);
    const uint32_t room = arena->pool_room;
    if (!arena->is_pooled && room > 0 && count <= room && size <= room && (uint64_t)count * size <= room &&
        room_in_pool(count * size) <= room)
        return take_from_pool(arena, count * size);
    return allocate(arena, count, size, KKH_ALIGNMENT);
}

void kkh_arena_add_page(kkh_arena *arena)
{
    const size_t page = MAY_POOL && !arena->allocator.allocate ? kkh_system_large_page_size() : 0;
    arena->pool = page > 0 ? kkh_arena_large(arena, page) : NULL;
    arena->pool_room = arena->pool ? (uint32_t)page : 0;
}

void *kkh_arena_large(kkh_arena *arena, size_t size)
{
    const size_t page = kkh_system_large_page_size();
    if (arena->allocator.allocate || page == 0 || size < page)
        return kkh_arena_raw(arena, size, 1);
    void *memory = allocate(arena, size, 1, page);
    if (memory)
        kkh_system_use_large_pages(memory, size / page * page);
    return memory;
}

void *kkh_arena_whole_pages(kkh_arena *arena, size_t size)
{
    const size_t page = arena->allocator.allocate ? 0 : kkh_system_large_page_size();
    const bool is_rounded = page > 0 && size < SIZE_MAX / 2 && size % page >= page / 4;
    return kkh_arena_large(arena, is_rounded ? size - size % page + page : size);
}

void *kkh_arena_zeroed(kkh_arena *arena, size_t count, size_t size)
{
    void *memory = kkh_arena_raw(arena, count, size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void *kkh_arena_copy(kkh_arena *arena, const void *items, size_t count, size_t size)
{
    void *memory = kkh_arena_raw(arena, count, size);
    return memory && count > 0 ? memcpy(memory, items, count * size) : memory;
}

char *kkh_arena_text(kkh_arena *arena, const char *text, size_t length)
{
    char *copy = kkh_arena_zeroed(arena, length + 1, 1);
    return copy && length > 0 ? memcpy(copy, text, length) : copy;
}

char *kkh_arena_string(kkh_arena *arena, const char *string)
{
    return kkh_arena_text(arena, string, strlen(string));
}

void *kkh_arena_grow(kkh_arena *arena, void *items, size_t count, size_t size)
{
    const size_t capacity = items ? block_of(items)->size / size : 0;
    if (items && count <= capacity)
        return items;
    void *grown = kkh_arena_raw(arena, count > 2 * capacity ? count : 2 * capacity, size);
    if (grown && items) {
        memcpy(grown, items, capacity * size);
        kkh_arena_free(arena, items);
    }
    return grown;
}

void kkh_arena_free(kkh_arena *arena, const void *memory)
{
    if (!memory || !block_of(memory)->start)
        return;
    block *header = block_of(memory);
    if (header->older)
        header->older->newer = header->newer;
    if (header->newer)
        header->newer->older = header->older;
    else
        arena->newest = header->older;
    release_block(&arena->allocator, header);
}
