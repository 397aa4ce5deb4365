/* What many bakes share but only some need, built on first use and then never changed.
 *
 * Threads that miss together wait for one of them to build the item, so no builder may need its own item,
 * even through others. If that one fails, the next tries for itself.
 *
 * An item that was asked of a cache itself lasts as long as the cache. One that was asked through a holder
 * lasts until the holder is released, with all that its builder asked of that holder; then it may be trimmed.
 * So an item of the first kind must never point into one of the second. */
#ifndef KKH_BASE_CACHE_H
#define KKH_BASE_CACHE_H

#include "base/arena.h"

enum {
    KKH_CACHE_BUCKETS = 64
};

typedef struct kkh_cache_holds {
    kkh_arena arena;
    uint32_t count;
    struct kkh_cache_entry **entries;
} kkh_cache_holds;

/* Start a cache as {.allocator = ...}. Any thread may use it, and one at a time may use a holder. */
typedef struct kkh_cache {
    kkh_allocator allocator;
    long lock;
    size_t bytes;
    struct kkh_cache_entry *buckets[KKH_CACHE_BUCKETS];

    /* In a holder: */
    struct kkh_cache *shared;
    kkh_cache_holds holds;
    struct kkh_cache_entry *building;
} kkh_cache;

/* Builds the item in `arena`, which starts empty. It may ask the cache for other items. */
typedef kkh_status kkh_cache_builder(kkh_arena *arena, const void *context, const void **item,
                                     kkh_error *error);

/* A way into `shared` that records, in memory from `allocator`, what it is asked for. Allocates nothing. */
kkh_cache kkh_cache_holder(kkh_cache *shared, const kkh_allocator *allocator);

/* The item that `build` makes under `key`, which tells apart the items of one builder. Keys must come from a
 * bounded set, never from a stranger's look. */
kkh_status kkh_cache_get(kkh_cache *cache, kkh_cache_builder *build, const char *key, const void *context,
                         const void **item, kkh_error *error);

/* What the finished items have taken from the allocator. */
size_t kkh_cache_bytes(kkh_cache *cache);

/* Frees the items that nothing holds, and returns their bytes. */
size_t kkh_cache_trim(kkh_cache *cache);

/* A holder lets go of its items. A cache, which must have no holders left, frees them. */
void kkh_cache_release(kkh_cache *cache);

#endif
