/* Fifty players join: each code is decoded and baked, and the bake is kept until the next round replaces it.
 */
#include "bench.h"

#include "baseline.h"

#include <float.h>
#include <pthread.h>
#include <time.h>

enum {
    PLAYERS = 50
};

typedef struct lobby {
    const bench *run;
    char codes[PLAYERS][KKH_LOOK_CODE_SIZE];
    kkh_human *ours[PLAYERS];
    baseline_human *theirs[PLAYERS];
} lobby;

typedef struct share {
    lobby *room;
    size_t first;
    size_t step;
    bool is_ours;
} share;

static void *bake_share(void *user)
{
    const share *part = user;
    lobby *room = part->room;
    kkh_error error;
    kkh_look *look = kkh_look_create(room->run->pack, &error);
    for (size_t player = part->first; player < PLAYERS; player += part->step) {
        bench_require(look && kkh_look_from_code(look, room->codes[player], &error) == KKH_OK, &error);
        if (part->is_ours) {
            kkh_human_destroy(room->ours[player]);
            room->ours[player] = kkh_bake(look, &bench_bare, &error);
            bench_require(room->ours[player] != NULL, &error);
        } else {
            if (room->theirs[player])
                baseline_human_destroy(room->theirs[player]);
            room->theirs[player] = baseline_bake(room->run->baseline, look);
        }
    }
    kkh_look_destroy(look);
    return NULL;
}

static void join_on_one_thread(void *user, uint32_t turn)
{
    (void)turn;
    (void)bake_share(user);
}

static void join_on_two_threads(void *user, uint32_t turn)
{
    const kkh_error error = {KKH_ERROR_MEMORY, "cannot start a thread"};
    share halves[] = {{user, 0, 2, true}, {user, 1, 2, true}};
    pthread_t other;
    (void)turn;
    bench_require(pthread_create(&other, NULL, bake_share, &halves[1]) == 0, &error);
    (void)bake_share(&halves[0]);
    (void)pthread_join(other, NULL);
}

static double least_wall_us(bench_work work)
{
    double least = DBL_MAX;
    for (uint32_t turn = 0; turn < 15; turn++) {
        struct timespec start, end;
        (void)timespec_get(&start, TIME_UTC);
        work.run(work.user, turn);
        (void)timespec_get(&end, TIME_UTC);
        const double took =
            (double)(end.tv_sec - start.tv_sec) * 1e6 + (double)(end.tv_nsec - start.tv_nsec) / 1e3;
        least = took < least ? took : least;
    }
    return least;
}

void bench_joining(bench *run)
{
    if (!bench_wants(run, "join"))
        return;
    kkh_error error;
    lobby room = {.run = run};
    for (uint32_t player = 0; player < PLAYERS; player++)
        bench_require(kkh_look_to_code(bench_person(run, player), room.codes[player], KKH_LOOK_CODE_SIZE,
                                       &error) == KKH_OK,
                      &error);
    share ours = {&room, 0, 1, true};
    share theirs = {&room, 0, 1, false};
    const bench_work alone = {join_on_one_thread, &ours};
    bench_report(run, "join", bench_compare(alone, (bench_work){join_on_one_thread, &theirs}), 8);
    const double both = least_wall_us((bench_work){join_on_two_threads, &room});
    bench_figure(run, "two_threads_us", both);
    bench_figure(run, "two_threads_speedup", least_wall_us(alone) / both);
    for (size_t player = 0; player < PLAYERS; player++) {
        kkh_human_destroy(room.ours[player]);
        baseline_human_destroy(room.theirs[player]);
    }
}
