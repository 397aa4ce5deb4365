#include "base/cache.h"

#include "base/error.h"
#include "base/system.h"

#include <string.h>

#ifdef _MSC_VER
#include <intrin.h>
#endif

enum {
    SPINS = 200, /* for the lock, before giving up the core */
    USUAL_HOLDS = 32
};

typedef struct kkh_cache_entry {
    struct kkh_cache_entry *next; /* in its bucket */
    kkh_cache_builder *build;
    uint32_t hash;
    uint32_t holder_count;
    bool is_ready;
    bool is_kept; /* it was asked of the cache itself */
    const void *item;
    size_t bytes;
    kkh_arena arena;       /* the item's */
    kkh_cache_holds needs; /* its arena also has the entry */
    char key[];
} entry;

static bool try_lock(kkh_cache *cache)
{
#ifdef _MSC_VER
    return _InterlockedExchange(&cache->lock, 1) == 0;
#else
    return __atomic_exchange_n(&cache->lock, 1, __ATOMIC_ACQUIRE) == 0;
#endif
}

/* Nothing allocates or builds under the lock, so it is held for about a hundred instructions. */
static void lock(kkh_cache *cache)
{
    for (uint32_t tries = 0; !try_lock(cache); tries++)
        if (tries >= SPINS)
            kkh_system_pause(tries - SPINS);
}

static void unlock(kkh_cache *cache)
{
#ifdef _MSC_VER
    (void)_InterlockedExchange(&cache->lock, 0);
#else
    __atomic_store_n(&cache->lock, 0, __ATOMIC_RELEASE);
#endif
}

static uint32_t hash_of(const char *key)
{
    uint32_t hash = 2166136261u;
    for (; *key; key++)
        hash = (hash ^ (uint8_t)*key) * 16777619u;
    return hash ^ hash >> 16;
}

/* The link to the entry, or else the empty one at the end of its bucket. */
static entry **find(kkh_cache *cache, kkh_cache_builder *build, const char *key, uint32_t hash)
{
    entry **link = &cache->buckets[hash % KKH_CACHE_BUCKETS];
    while (*link && ((*link)->hash != hash || (*link)->build != build || strcmp((*link)->key, key) != 0))
        link = &(*link)->next;
    return link;
}

/* A prepared pack has a dozen entries in a bucket, and every bake asks for the same few. */
static void move_to_front(kkh_cache *cache, entry **link)
{
    entry *moved = *link;
    entry **front = &cache->buckets[moved->hash % KKH_CACHE_BUCKETS];
    *link = moved->next;
    moved->next = *front;
    *front = moved;
}

static bool make_room(kkh_cache_holds *holds, uint32_t usual)
{
    void *grown = kkh_arena_grow(&holds->arena, (void *)holds->entries,
                                 holds->count < usual ? usual : holds->count + 1, sizeof(entry *));
    if (grown)
        holds->entries = (entry **)grown;
    return grown != NULL;
}

/* `holds` has room for one more, or is NULL to keep the entry for good. */
static void hold(kkh_cache_holds *holds, entry *held)
{
    if (!holds) {
        held->is_kept = true;
        return;
    }
    for (uint32_t at = 0; at < holds->count; at++)
        if (holds->entries[at] == held)
            return;
    holds->entries[holds->count++] = held;
    held->holder_count++;
}

static void let_go(kkh_cache_holds *holds)
{
    while (holds->count > 0)
        holds->entries[--holds->count]->holder_count--;
}

static void free_entries(entry *first)
{
    while (first) {
        entry *freed = first;
        first = first->next;
        kkh_arena_release(&freed->arena);
        kkh_arena_release(&freed->needs.arena);
    }
}

static entry *create_entry(const kkh_cache *cache, kkh_cache_builder *build, const char *key, uint32_t hash)
{
    kkh_arena own = kkh_arena_make(&cache->allocator);
    const size_t key_size = strlen(key) + 1;
    entry *fresh = kkh_arena_zeroed(&own, 1, sizeof *fresh + key_size);
    if (!fresh)
        return NULL;
    fresh->build = build;
    fresh->hash = hash;
    fresh->arena = kkh_arena_make(&cache->allocator);
    fresh->needs.arena = own;
    memcpy(fresh->key, key, key_size);
    return fresh;
}

/* For an entry that is in the cache and not ready, which tells other threads to wait. */
static kkh_status build_entry(kkh_cache *cache, kkh_cache_holds *holds, entry *fresh, const void *context,
                              const void **item, kkh_error *error)
{
    kkh_cache *shared = holds ? cache->shared : cache;
    entry *outer = cache->building;
    if (holds)
        cache->building = fresh;
    const kkh_status status = fresh->build(&fresh->arena, context, &fresh->item, error);
    if (holds)
        cache->building = outer;
    fresh->bytes = kkh_arena_bytes(&fresh->arena) + kkh_arena_bytes(&fresh->needs.arena);

    lock(shared);
    if (status == KKH_OK) {
        fresh->is_ready = true;
        shared->bytes += fresh->bytes;
        hold(holds, fresh);
        *item = fresh->item;
    } else {
        *find(shared, fresh->build, fresh->key, fresh->hash) = fresh->next;
        fresh->next = NULL;
        let_go(&fresh->needs);
    }
    unlock(shared);
    if (status != KKH_OK)
        free_entries(fresh);
    return status;
}

kkh_status kkh_cache_get(kkh_cache *cache, kkh_cache_builder *build, const char *key, const void *context,
                         const void **item, kkh_error *error)
{
    kkh_cache *shared = cache->shared ? cache->shared : cache;
    kkh_cache_holds *holds = !cache->shared    ? NULL
                             : cache->building ? &cache->building->needs
                                               : &cache->holds;
    if (holds && !make_room(holds, cache->building ? 4 : USUAL_HOLDS))
        return kkh_fail_memory(error);
    const uint32_t hash = hash_of(key);
    entry *fresh = NULL;
    for (uint32_t tries = 0;; tries++) {
        lock(shared);
        entry **link = find(shared, build, key, hash);
        const bool is_missing = !*link;
        const bool is_ready = *link && (*link)->is_ready;
        if (is_ready) {
            hold(holds, *link);
            *item = (*link)->item;
            move_to_front(shared, link);
        } else if (is_missing) {
            *link = fresh;
        }
        unlock(shared);

        if (is_ready) {
            free_entries(fresh);
            return KKH_OK;
        }
        if (is_missing && fresh)
            return build_entry(cache, holds, fresh, context, item, error);
        if (!is_missing) {
            kkh_system_pause(tries);
            continue;
        }
        fresh = create_entry(shared, build, key, hash);
        if (!fresh)
            return kkh_fail_memory(error);
    }
}

kkh_cache kkh_cache_holder(kkh_cache *shared, const kkh_allocator *allocator)
{
    KKH_ASSERT(!shared->shared);
    return (kkh_cache){
        .allocator = shared->allocator, .shared = shared, .holds.arena = kkh_arena_make(allocator)};
}

size_t kkh_cache_bytes(kkh_cache *cache)
{
    lock(cache);
    const size_t bytes = cache->bytes;
    unlock(cache);
    return bytes;
}

/* Moves the entries that nothing holds to the list `unused`, and returns whether there were any. */
static bool take_unused(kkh_cache *cache, entry **unused)
{
    const entry *before = *unused;
    for (size_t bucket = 0; bucket < KKH_CACHE_BUCKETS; bucket++) {
        for (entry **link = &cache->buckets[bucket]; *link;) {
            entry *seen = *link;
            if (!seen->is_ready || seen->is_kept || seen->holder_count > 0) {
                link = &seen->next;
                continue;
            }
            *link = seen->next;
            seen->next = *unused;
            *unused = seen;
            cache->bytes -= seen->bytes;
            let_go(&seen->needs);
        }
    }
    return *unused != before;
}

/* All go in one turn of the lock, since an item may point into another that its caller asked for first. */
size_t kkh_cache_trim(kkh_cache *cache)
{
    entry *unused = NULL;
    lock(cache);
    const size_t before = cache->bytes;
    while (take_unused(cache, &unused))
        continue;
    const size_t freed = before - cache->bytes;
    unlock(cache);
    free_entries(unused);
    return freed;
}

void kkh_cache_release(kkh_cache *cache)
{
    if (cache->shared) {
        if (cache->holds.count > 0) { /* one that was never used may outlive its cache */
            lock(cache->shared);
            let_go(&cache->holds);
            unlock(cache->shared);
        }
        kkh_arena_release(&cache->holds.arena);
        cache->holds.entries = NULL;
        return;
    }
    for (size_t bucket = 0; bucket < KKH_CACHE_BUCKETS; bucket++) {
        free_entries(cache->buckets[bucket]);
        cache->buckets[bucket] = NULL;
    }
    cache->bytes = 0;
}
