/* Threads that bake people from one pack, with no lock around the library. */
#ifndef CROWD_WORKERS_H
#define CROWD_WORKERS_H

#include <kkhuman/kkhuman.h>

typedef struct crowd_job {
    uint32_t person; /* which also seeds their look */
    uint32_t level;
    const kkh_budget *budget;
    /* The results, which are the taker's to destroy. `motion` is NULL on failure. */
    kkh_human *human;
    kkh_motion *motion;
    kkh_error error;
} crowd_job;

typedef struct crowd_workers crowd_workers;

/* NULL if the threads cannot be started. */
crowd_workers *crowd_workers_start(const kkh_pack *pack, const kkh_clips *clips, int thread_count);
void crowd_workers_stop(crowd_workers *workers);

/* False if the queue is full. It is short, so that what is wanted now does not wait behind what was. */
bool crowd_workers_give(crowd_workers *workers, crowd_job job);

/* False if no job has finished. It never waits for a bake. */
bool crowd_workers_take(crowd_workers *workers, crowd_job *job);

#endif
