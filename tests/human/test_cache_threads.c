#include "support/people.h"

#include "base/system.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    THREADS = 8
};

typedef struct race {
    kkh_cache cache;
    atomic_int arrived, builds, failures;
    int builds_that_fail;
    const void *items[THREADS];
} race;

/* It does not finish until every thread has come to ask. */
static kkh_status build_slowly(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    race *run = *(race *const *)context;
    for (uint32_t tries = 0; run->arrived < THREADS || tries < 20; tries++)
        kkh_system_pause(tries);
    *item = kkh_arena_zeroed(arena, 1000, 1);
    return run->builds++ < run->builds_that_fail ? kkh_fail_memory(error) : KKH_OK;
}

static void *ask(void *user)
{
    race *run = user;
    kkh_cache holder = kkh_cache_holder(&run->cache, NULL);
    const int thread = run->arrived++;
    run->failures +=
        kkh_cache_get(&holder, build_slowly, "", (const void *)&run, &run->items[thread], NULL) != KKH_OK;
    kkh_cache_release(&holder);
    return NULL;
}

static void run_threads(void *(*work)(void *), void *user)
{
    pthread_t threads[THREADS];
    for (size_t at = 0; at < THREADS; at++)
        assert_int_equal(pthread_create(&threads[at], NULL, work, user), 0);
    for (size_t at = 0; at < THREADS; at++)
        assert_int_equal(pthread_join(threads[at], NULL), 0);
}

static void one_thread_builds_and_another_takes_over_if_it_fails(void **state)
{
    (void)state;
    for (int failing = 0; failing < 4; failing += 3) {
        race run = {.builds_that_fail = failing};
        run_threads(ask, &run);
        assert_int_equal(run.builds, failing + 1);
        assert_int_equal(run.failures, failing);
        int served = 0;
        const void *item = NULL;
        assert_int_equal(kkh_cache_get(&run.cache, build_slowly, "", NULL, &item, NULL), KKH_OK);
        for (size_t at = 0; at < THREADS; at++)
            served += run.items[at] == item;
        assert_int_equal(served, THREADS - failing);
        kkh_cache_release(&run.cache);
    }
}

typedef struct crowd {
    const kkh_pack *pack;
    kkh_look looks[2];
    uint64_t hashes[2];
    atomic_int started, wrong;
} crowd;

static const kkh_bake_options distant = {.size = sizeof distant, .lod = 2};

static void *bake_and_trim(void *user)
{
    crowd *people = user;
    const int thread = people->started++;
    for (int round = 0; round < 4; round++) {
        const int person = (thread + round) % 2;
        kkh_human *human = kkh_bake(&people->looks[person], &distant, NULL);
        (void)kkh_pack_trim(people->pack);
        people->wrong += hash_of_human(human) != people->hashes[person];
        kkh_human_destroy(human);
    }
    return NULL;
}

static void trimming_beside_bakes_changes_nobody(void **state)
{
    (void)state;
    static crowd people;
    people.pack = test_pack();
    for (size_t at = 0; at < 2; at++) {
        people.looks[at] = random_look(people.pack, at + 1, 0);
        kkh_human *human = must_bake(&people.looks[at], distant);
        people.hashes[at] = hash_of_human(human);
        kkh_human_destroy(human);
    }
    run_threads(bake_and_trim, &people);
    assert_int_equal(people.wrong, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(one_thread_builds_and_another_takes_over_if_it_fails),
                                       cmocka_unit_test(trimming_beside_bakes_changes_nobody)};
    return RUN_TESTS(tests);
}
