#include "workers.h"

#include <SDL.h>

enum {
    MOST_THREADS = 16,
    MOST_JOBS = 64 /* given and not yet taken */
};

typedef struct queue {
    crowd_job jobs[MOST_JOBS];
    size_t first, count;
} queue;

struct crowd_workers {
    const kkh_pack *pack;
    const kkh_clips *clips;
    SDL_Thread *threads[MOST_THREADS];
    size_t outstanding; /* the main thread's alone */
    SDL_mutex *lock;    /* over the rest */
    SDL_cond *wake;
    queue waiting, finished;
    bool stopping;
};

static void push(queue *onto, crowd_job job)
{
    onto->jobs[(onto->first + onto->count++) % MOST_JOBS] = job;
}

static bool pop(queue *from, crowd_job *job)
{
    if (from->count == 0)
        return false;
    *job = from->jobs[from->first];
    from->first = (from->first + 1) % MOST_JOBS;
    from->count--;
    return true;
}

static void bake(const crowd_workers *workers, crowd_job *job)
{
    const kkh_bake_options options = {sizeof options, .budgets = {job->budget}};
    kkh_look *look = kkh_look_create(workers->pack, &job->error);
    if (look && kkh_look_randomise(look, job->person + 1, NULL, &job->error) == KKH_OK)
        job->human = kkh_bake(look, &options, &job->error);
    if (job->human)
        job->motion = kkh_motion_bind(workers->clips, kkh_clips_find(workers->clips, "walk"),
                                      kkh_human_body(job->human), NULL, &job->error);
    kkh_look_destroy(look);
}

static int work(void *user)
{
    crowd_workers *workers = user;
    SDL_LockMutex(workers->lock);
    while (!workers->stopping) {
        crowd_job job;
        if (!pop(&workers->waiting, &job)) {
            SDL_CondWait(workers->wake, workers->lock);
            continue;
        }
        SDL_UnlockMutex(workers->lock);
        bake(workers, &job);
        SDL_LockMutex(workers->lock);
        push(&workers->finished, job);
    }
    SDL_UnlockMutex(workers->lock);
    return 0;
}

crowd_workers *crowd_workers_start(const kkh_pack *pack, const kkh_clips *clips, int thread_count)
{
    crowd_workers *workers = SDL_calloc(1, sizeof *workers);
    if (!workers)
        return NULL;
    workers->pack = pack;
    workers->clips = clips;
    workers->lock = SDL_CreateMutex();
    workers->wake = SDL_CreateCond();
    for (int at = 0; workers->lock && workers->wake && at < SDL_clamp(thread_count, 1, MOST_THREADS); at++)
        workers->threads[at] = SDL_CreateThread(work, "baker", workers);
    if (workers->threads[0])
        return workers;
    crowd_workers_stop(workers);
    return NULL;
}

void crowd_workers_stop(crowd_workers *workers)
{
    if (!workers)
        return;
    SDL_LockMutex(workers->lock);
    workers->stopping = true;
    SDL_CondBroadcast(workers->wake);
    SDL_UnlockMutex(workers->lock);
    for (size_t at = 0; at < MOST_THREADS; at++)
        SDL_WaitThread(workers->threads[at], NULL);
    for (crowd_job job; pop(&workers->finished, &job);) {
        kkh_motion_destroy(job.motion);
        kkh_human_destroy(job.human);
    }
    SDL_DestroyCond(workers->wake);
    SDL_DestroyMutex(workers->lock);
    SDL_free(workers);
}

bool crowd_workers_give(crowd_workers *workers, crowd_job job)
{
    if (workers->outstanding == MOST_JOBS)
        return false;
    workers->outstanding++;
    SDL_LockMutex(workers->lock);
    push(&workers->waiting, job);
    SDL_CondSignal(workers->wake);
    SDL_UnlockMutex(workers->lock);
    return true;
}

bool crowd_workers_take(crowd_workers *workers, crowd_job *job)
{
    SDL_LockMutex(workers->lock);
    const bool any = pop(&workers->finished, job);
    SDL_UnlockMutex(workers->lock);
    workers->outstanding -= any;
    return any;
}
