/* What many bakes share but only some need, built on first use and then never changed.
 *
 * It takes no lock. Threads that miss together each build the item, one copy is published and the others
 * are dropped, so a builder must give the same result every time. */
#ifndef KKH_BASE_CACHE_H
#define KKH_BASE_CACHE_H

#include "base/arena.h"

typedef struct kkh_cache {
    kkh_allocator allocator;
    struct kkh_cache_entry *newest;
} kkh_cache;

/* Builds the item in `arena`. It may ask the cache for other items. */
typedef kkh_status kkh_cache_builder(kkh_arena *arena, const void *context, const void **item,
                                     kkh_error *error);

/* The item that `build` makes under `key`, which tells apart the items of one builder. It lasts as long as
 * the cache. Keys must come from a bounded set, never from a stranger's look. */
kkh_status kkh_cache_get(kkh_cache *cache, kkh_cache_builder *build, const char *key, const void *context,
                         const void **item, kkh_error *error);

void kkh_cache_release(kkh_cache *cache);

#endif
