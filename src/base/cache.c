#include "base/cache.h"

#include "base/error.h"

#include <string.h>

#ifdef _MSC_VER
#include <intrin.h>
#endif

typedef struct kkh_cache_entry {
    struct kkh_cache_entry *older;
    kkh_cache_builder *build;
    const char *key;
    const void *item;
    kkh_arena arena;
} entry;

static entry *load_newest(kkh_cache *cache)
{
#ifdef _MSC_VER
    return _InterlockedCompareExchangePointer((void *volatile *)&cache->newest, NULL, NULL);
#else
    return __atomic_load_n(&cache->newest, __ATOMIC_ACQUIRE);
#endif
}

static bool publish(kkh_cache *cache, entry *fresh)
{
    entry *expected = fresh->older;
#ifdef _MSC_VER
    return _InterlockedCompareExchangePointer((void *volatile *)&cache->newest, fresh, expected) == expected;
#else
    return __atomic_compare_exchange_n(&cache->newest, &expected, fresh, false, __ATOMIC_ACQ_REL,
                                       __ATOMIC_ACQUIRE);
#endif
}

static const entry *find(const entry *newest, kkh_cache_builder *build, const char *key)
{
    while (newest && (newest->build != build || strcmp(newest->key, key) != 0))
        newest = newest->older;
    return newest;
}

kkh_status kkh_cache_get(kkh_cache *cache, kkh_cache_builder *build, const char *key, const void *context,
                         const void **item, kkh_error *error)
{
    const entry *found = find(load_newest(cache), build, key);
    if (found) {
        *item = found->item;
        return KKH_OK;
    }

    kkh_arena arena = kkh_arena_make(&cache->allocator);
    entry *fresh = KKH_NEW(&arena, entry, 1);
    const char *kept_key = kkh_arena_string(&arena, key);
    const kkh_status status =
        fresh && kept_key ? build(&arena, context, &fresh->item, error) : kkh_fail_memory(error);
    if (status != KKH_OK) {
        kkh_arena_release(&arena);
        return status;
    }
    fresh->build = build;
    fresh->key = kept_key;
    fresh->arena = arena;
    do {
        fresh->older = load_newest(cache);
        found = find(fresh->older, build, key);
    } while (!found && !publish(cache, fresh));

    *item = found ? found->item : fresh->item;
    if (found)
        kkh_arena_release(&arena);
    return KKH_OK;
}

void kkh_cache_release(kkh_cache *cache)
{
    while (cache->newest) {
        entry *released = cache->newest;
        cache->newest = released->older;
        kkh_arena_release(&released->arena);
    }
}
