/* The memory that many threads take when they all miss a new pack's cache together. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier) */

#include "side.h"

#include <pthread.h>
#include <stdio.h>
#include <sys/resource.h>

enum {
    THREADS = 64
};

typedef struct rush {
    const comparison *run;
    const side *library;
    uint32_t thread_count;
    double peak_megabytes;
} rush;

typedef struct baker {
    const side *library;
    pthread_mutex_t *gate;
    kkh_look **looks;
    uint32_t look_count;
} baker;

/* The humans are kept, as a game would keep them. */
static void *bake_when_let_in(void *user)
{
    const baker *work = user;
    (void)pthread_mutex_lock(work->gate);
    (void)pthread_mutex_unlock(work->gate);
    kkh_error error;
    for (uint32_t at = 0; at < work->look_count; at++)
        bench_require(work->library->bake(work->looks[at], NULL, &error) != NULL, &error);
    return NULL;
}

static double peak_megabytes(void)
{
    struct rusage usage = {0};
    (void)getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
    return (double)usage.ru_maxrss / 1e6;
#else
    return (double)usage.ru_maxrss * 1024.0 / 1e6;
#endif
}

static void bake_together(void *user, uint32_t turn)
{
    (void)turn;
    rush *work = user;
    const side *library = work->library;
    kkh_error error;
    kkh_pack *pack = library->pack_open(library->pack_path, &library->pack_options, &error);
    bench_require(pack != NULL, &error);
    kkh_look *looks[THREADS];
    for (uint32_t at = 0; at < THREADS; at++) {
        looks[at] = library->look_create(pack, &error);
        bench_require(looks[at] && library->look_from_code(looks[at], work->run->codes[at], &error) == KKH_OK,
                      &error);
    }
    pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
    pthread_t threads[THREADS];
    baker bakers[THREADS];
    const uint32_t each = THREADS / work->thread_count;
    (void)pthread_mutex_lock(&gate);
    for (size_t at = 0; at < work->thread_count; at++) {
        bakers[at] = (baker){library, &gate, looks + at * each, each};
        bench_require(pthread_create(&threads[at], NULL, bake_when_let_in, &bakers[at]) == 0,
                      &(kkh_error){KKH_ERROR_MEMORY, "cannot start a thread"});
    }
    (void)pthread_mutex_unlock(&gate);
    for (size_t at = 0; at < work->thread_count; at++)
        (void)pthread_join(threads[at], NULL);
    work->peak_megabytes = peak_megabytes();
}

void compare_threads(const comparison *run)
{
    if (!compare_wants(run, "threads"))
        return;
    rush *work = compare_shared_memory(sizeof *work);
    printf("\n| case | threads | peak memory: ours | first release |\n|---|---|---|---|\n");
    for (uint32_t count = 1; count <= THREADS; count *= THREADS) {
        printf("| `threads` | %u |", (unsigned)count);
        for (size_t theirs = 0; theirs < 2; theirs++) {
            *work = (rush){run, theirs ? &run->theirs : &run->ours, count, 0.0};
            compare_in_new_process((bench_work){bake_together, work});
            printf(" %.0f MB |", work->peak_megabytes);
        }
        printf("\n");
    }
}
