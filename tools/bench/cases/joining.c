/* Fifty players join: each code is decoded and baked, and the bake is kept until the next round replaces it.
 */
#include "bench.h"

#include "baseline.h"

#include <float.h>

enum {
    PLAYERS = 50
};

typedef struct lobby {
    const bench *run;
    char codes[PLAYERS][KKH_LOOK_CODE_SIZE];
    kkh_human *ours[PLAYERS];
    baseline_human *theirs[PLAYERS];
} lobby;

typedef struct batch {
    lobby *room;
    size_t first;
    size_t step;
    bool is_ours;
} batch;

static void bake_batch(void *user, uint32_t turn)
{
    (void)turn;
    const batch *part = user;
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
}

static void join_on_two_threads(void *user, uint32_t turn)
{
    batch halves[] = {{user, 0, 2, true}, {user, 1, 2, true}};
    (void)turn;
    bench_in_parallel((bench_work){bake_batch, &halves[0]}, (bench_work){bake_batch, &halves[1]});
}

static double least_wall_us(bench_work work)
{
    double least = DBL_MAX;
    for (uint32_t turn = 0; turn < 15; turn++) {
        const double start = bench_wall_us();
        work.run(work.user, turn);
        const double took = bench_wall_us() - start;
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
    batch ours = {&room, 0, 1, true};
    batch theirs = {&room, 0, 1, false};
    const bench_work alone = {bake_batch, &ours};
    bench_report(run, "join", bench_compare(alone, (bench_work){bake_batch, &theirs}), 8);
    const double both = least_wall_us((bench_work){join_on_two_threads, &room});
    bench_figure(run, "two_threads_us", both);
    bench_figure(run, "two_threads_speedup", least_wall_us(alone) / both);
    for (size_t player = 0; player < PLAYERS; player++) {
        kkh_human_destroy(room.ours[player]);
        baseline_human_destroy(room.theirs[player]);
    }
}
