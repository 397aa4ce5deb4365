/* All of the library's memory comes from arenas: sets of allocations that are released together, so that
 * an error path has one thing to undo. Under sanitizers each is a separate block, so that they see overruns.
 */
#ifndef KKH_BASE_ARENA_H
#define KKH_BASE_ARENA_H

#include "base/assert.h"

#include <kkhuman/base.h>

enum {
    KKH_ALIGNMENT = 64 /* of every allocation */
};

/* A value that may be moved, such as into an object that it allocated. */
typedef struct kkh_arena {
    kkh_allocator allocator;
    struct kkh_arena_block *newest;
    bool failed; /* set by the first failure, so that a run of allocations needs one check */
    bool is_pooled;
    uint32_t pool_room; /* bytes, from `pool` on */
    char *pool;
} kkh_arena;

/* `allocator` may be NULL or all zero. Allocates nothing. */
kkh_arena kkh_arena_make(const kkh_allocator *allocator);

/* For many small allocations that go together. They share blocks, so freeing one early gives nothing back,
 * and up to 32 KB lie unused. */
kkh_arena kkh_arena_pooled(const kkh_allocator *allocator);
void kkh_arena_start_pooling(kkh_arena *arena);

/* Frees everything. The arena may itself lie in that memory; one that does not can be used again. */
void kkh_arena_release(kkh_arena *arena);

/* What it has asked of the allocator and still has. It walks every allocation. */
size_t kkh_arena_bytes(const kkh_arena *arena);

/* NULL if the allocator fails or count x size overflows. A count of 0 still gives a pointer. */
void *kkh_arena_raw(kkh_arena *arena, size_t count, size_t size);
void *kkh_arena_zeroed(kkh_arena *arena, size_t count, size_t size);
void *kkh_arena_copy(kkh_arena *arena, const void *items, size_t count, size_t size);
char *kkh_arena_text(kkh_arena *arena, const char *text, size_t length);
char *kkh_arena_string(kkh_arena *arena, const char *string);

/* As kkh_arena_raw, for megabytes that are written once. From malloc they come in large pages where the
 * system has those, which spares thousands of page faults. */
void *kkh_arena_large(kkh_arena *arena, size_t size);
/* The same, but a last page that would be a quarter full is taken whole, since clearing it is quicker than
 * faulting that much in. It may waste 1.5 MB. */
void *kkh_arena_whole_pages(kkh_arena *arena, size_t size);
/* Takes one large page, where there are those, from which allocations of any size come while they fit.
 * Freeing one of them gives nothing back. It is for an arena that is about to be given that much to keep. */
void kkh_arena_add_page(kkh_arena *arena);

#define KKH_NEW(arena, type, count) ((type *)kkh_arena_zeroed(arena, count, sizeof(type)))
#define KKH_NEW_RAW(arena, type, count) ((type *)kkh_arena_raw(arena, count, sizeof(type)))

/* Returns `items`, or a copy at least twice as large, with room for `count` of them. `items` may be NULL.
 * On failure it returns NULL and `items` is still valid. */
void *kkh_arena_grow(kkh_arena *arena, void *items, size_t count, size_t size);

/* Frees one allocation early. `memory` may be NULL. */
void kkh_arena_free(kkh_arena *arena, const void *memory);

#endif
