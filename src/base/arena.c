#include "base/arena.h"

#include <stdlib.h>
#include <string.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define EXACT_BLOCKS
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(EXACT_BLOCKS)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#endif

typedef struct kkh_arena_block {
    struct kkh_arena_block *older;
    struct kkh_arena_block *newer;
    void *start; /* what the allocator returned */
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
static block *allocate_block(const kkh_allocator *allocator, size_t size)
{
    char *start = allocator->allocate
                      ? allocator->allocate(allocator->user, KKH_ALIGNMENT + size, KKH_ALIGNMENT)
                      : malloc(KKH_ALIGNMENT + size + KKH_ALIGNMENT);
    if (!start)
        return NULL;
    KKH_ASSERT(size <= SIZE_MAX - (size_t)2 * KKH_ALIGNMENT);
    const size_t gap = allocator->allocate ? 0 : KKH_ALIGNMENT - (uintptr_t)start % KKH_ALIGNMENT;
    block *header = (block *)(start + gap);
    *header = (block){.start = start, .size = size};
    if (!allocator->allocate)
        ASAN_POISON_MEMORY_REGION(start + gap + KKH_ALIGNMENT + size, KKH_ALIGNMENT - gap);
    return header;
}

kkh_arena kkh_arena_make(const kkh_allocator *allocator)
{
    kkh_arena arena = {0};
    if (allocator)
        arena.allocator = *allocator;
    return arena;
}

void kkh_arena_release(kkh_arena *arena)
{
    const kkh_allocator allocator = arena->allocator;
    block *header = arena->newest;
    arena->newest = NULL;
    arena->failed = false;
    while (header) {
        block *older = header->older;
        release_block(&allocator, header);
        header = older;
    }
}

void *kkh_arena_raw(kkh_arena *arena, size_t count, size_t size)
{
    const bool fits = size == 0 || count <= SIZE_MAX / 2 / size;
    block *header = fits ? allocate_block(&arena->allocator, count * size) : NULL;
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
    if (!memory)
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
