/* Warm bakes of random dressed people under each budget, beside the same people at full detail. */
#include "bench.h"

enum {
    PEOPLE = 32
};

typedef struct batch {
    kkh_look *const *looks;
    kkh_bake_options options;
} batch;

static void bake_all(void *user, uint32_t turn)
{
    (void)turn;
    const batch *work = user;
    for (size_t person = 0; person < PEOPLE; person++) {
        kkh_error error;
        kkh_human *human = kkh_bake(work->looks[person], &work->options, &error);
        bench_require(human != NULL, &error);
        kkh_human_destroy(human);
    }
}

void bench_budgets(bench *run)
{
    static const char *const names[] = {"bake_desktop", "bake_mobile", "bake_crowd"};
    kkh_look *looks[PEOPLE];
    for (size_t person = 0; person < PEOPLE; person++) {
        kkh_error error;
        looks[person] = kkh_look_create(run->pack, &error);
        bench_require(looks[person] && kkh_look_randomise(looks[person], person + 1, NULL, &error) == KKH_OK,
                      &error);
    }
    for (kkh_budget_name name = 0; name <= KKH_BUDGET_CROWD; name++) {
        if (!bench_wants(run, names[name]))
            continue;
        batch ours = {looks, {sizeof ours.options, .budgets = {kkh_budget_named(name)}}};
        batch full = {looks, {sizeof full.options, .skeleton = KKH_SKELETON_UAL}};
        bake_all(&ours, 0);
        bake_all(&full, 0);
        const bench_times times = bench_compare((bench_work){bake_all, &ours}, (bench_work){bake_all, &full});
        bench_report(run, names[name], (bench_times){times.ours_us / PEOPLE, times.baseline_us / PEOPLE},
                     0.0);
    }
    for (size_t person = 0; person < PEOPLE; person++)
        kkh_look_destroy(looks[person]);
}
