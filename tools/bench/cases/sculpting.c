/* Pulling the skin, and solving for measures. The baseline of each is the one reshape of a bare body that
 * kk-engine needs to show any change. */
#include "bench.h"

#include "baseline.h"

#include <math.h>
#include <stdlib.h>

typedef struct sculpting {
    const bench *run;
    kkh_look *look;
    kkh_human *human;
    kkh_pull *pull;
    baseline_human *theirs;
    float eye[3], aim[3];
    float sweep; /* metres */
    float *weights;
    float measures[BENCH_PEOPLE][KKH_TAPE_COUNT];
} sculpting;

/* The pointer circles, and spends about half of its time out of reach. */
static void aim_at(const sculpting *work, uint32_t turn, float direction[3])
{
    const float angle = 0.1f * (float)(turn % 63), radius = work->sweep * (float)(turn % 17) / 16.0f;
    direction[0] = work->aim[0] - work->eye[0] + radius * cosf(angle);
    direction[1] = work->aim[1] - work->eye[1] + radius * sinf(angle);
    direction[2] = work->aim[2] - work->eye[2];
}

static void hover(void *user, uint32_t turn)
{
    sculpting *work = user;
    float direction[3];
    aim_at(work, turn, direction);
    (void)kkh_pull_pick(work->pull, work->human, NULL, work->eye, direction);
}

static void highlight(void *user, uint32_t turn)
{
    sculpting *work = user;
    kkh_pull_highlight(work->pull, work->human, turn % 2, work->weights);
}

static void drag(void *user, uint32_t turn)
{
    sculpting *work = user;
    float direction[3];
    kkh_error error;
    aim_at(work, turn, direction);
    bench_require(kkh_pull_drag(work->pull, work->look, work->eye, direction, &error) == KKH_OK &&
                      kkh_reshape(work->human, work->look, NULL, &error) == KKH_OK,
                  &error);
}

static void solve(void *user, uint32_t turn)
{
    sculpting *work = user;
    kkh_error error;
    bench_require(
        kkh_look_copy(work->look, bench_person(work->run, turn + 1), &error) == KKH_OK &&
            kkh_look_set_tape(work->look, work->measures[turn % BENCH_PEOPLE], NULL, NULL, &error) == KKH_OK,
        &error);
}

static void their_reshape(void *user, uint32_t turn)
{
    sculpting *work = user;
    baseline_reshape(work->theirs, bench_person(work->run, turn));
}

static void time_case(bench *run, const char *name, void (*ours)(void *user, uint32_t turn), sculpting *work)
{
    if (!bench_wants(run, name))
        return;
    bench_report(run, name, bench_compare((bench_work){ours, work}, (bench_work){their_reshape, work}), 0.0);
    double slowest = 0.0;
    for (uint32_t turn = 0; turn < BENCH_PEOPLE; turn++) {
        const double start = bench_now_us();
        ours(work, turn);
        slowest = fmax(slowest, bench_now_us() - start);
    }
    bench_figure(run, "slowest_us", slowest);
}

/* On someone with hair and clothes, `below` metres under the crown and a little to the left. */
static void time_pull(bench *run, const char *const names[3], float below, float sweep, sculpting *work)
{
    if (!bench_wants(run, names[0]) && !bench_wants(run, names[1]) && !bench_wants(run, names[2]))
        return;
    kkh_error error;
    kkh_measures measures;
    kkh_presets *presets = kkh_presets_create(run->pack, NULL, NULL, &error);
    bench_require(presets &&
                      kkh_look_apply_preset(work->look, kkh_presets_at(presets, 0), NULL, &error) == KKH_OK,
                  &error);
    kkh_presets_destroy(presets);
    work->human = kkh_bake(work->look, NULL, &error);
    work->pull = kkh_pull_create(run->pack, &error);
    bench_require(work->human && work->pull && kkh_human_measure(work->human, &measures, &error) == KKH_OK,
                  &error);
    work->weights = calloc(kkh_human_body(work->human)->vertex_count, sizeof *work->weights);
    work->eye[1] = work->aim[1] = measures.bounds_max[1] - below;
    work->eye[0] = work->aim[0] = 0.5f * sweep;
    work->eye[2] = 1.0f;
    work->sweep = sweep;
    time_case(run, names[0], hover, work);
    hover(work, 0);
    time_case(run, names[1], highlight, work);
    bench_require(kkh_pull_begin(work->pull, work->look, true, NULL, &error) == KKH_OK, &error);
    time_case(run, names[2], drag, work);
    free(work->weights);
    kkh_pull_destroy(work->pull);
    kkh_human_destroy(work->human);
}

void bench_sculpting(bench *run)
{
    kkh_error error;
    sculpting work = {.run = run, .look = kkh_look_create(run->pack, &error)};
    bench_require(work.look != NULL, &error);
    work.theirs = baseline_bake(run->baseline, work.look);
    time_pull(run, (const char *const[]){"pull_pick_face", "pull_light_face", "pull_drag_face"}, 0.145f,
              0.02f, &work);
    time_pull(run, (const char *const[]){"pull_pick_body", "pull_light_body", "pull_drag_body"}, 0.8f, 0.12f,
              &work);
    const bool wants_tape = bench_wants(run, "tape_solve") || bench_wants(run, "tape_solve_out_of_reach");
    for (uint32_t turn = 0; wants_tape && turn < BENCH_PEOPLE; turn++)
        bench_require(kkh_look_get_tape(bench_person(run, turn), work.measures[turn], &error) == KKH_OK,
                      &error);
    time_case(run, "tape_solve", solve, &work);
    for (uint32_t turn = 0; turn < BENCH_PEOPLE; turn++)
        work.measures[turn][turn % KKH_TAPE_COUNT] *= 1.3f + 0.1f * (float)(turn % 7);
    time_case(run, "tape_solve_out_of_reach", solve, &work);
    baseline_human_destroy(work.theirs);
    kkh_look_destroy(work.look);
}
