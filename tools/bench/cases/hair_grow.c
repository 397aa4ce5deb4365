/* The slowest of the styles to regrow on a bare human, with all else that kkh_restyle does. */
#include "bench.h"

#include <math.h>

enum {
    TRIES = 21
};

static double restyle_us(kkh_human *human, const kkh_look *look)
{
    kkh_error error;
    const double start = bench_now_us();
    bench_require(kkh_restyle(human, look, NULL, &error) == KKH_OK, &error);
    return bench_now_us() - start;
}

typedef struct drag {
    kkh_human *human;
    kkh_look *look;
} drag;

static void widen_head(void *user, uint32_t turn)
{
    kkh_error error;
    const drag *it = user;
    (void)kkh_look_set(it->look, "head/head-scale-horiz-decr|incr", 0.01f * (float)(turn % 50));
    bench_require(kkh_reshape(it->human, it->look, NULL, &error) == KKH_OK, &error);
}

static drag wear(const bench *run, const char *style)
{
    kkh_error error;
    drag it = {.look = kkh_look_create(run->pack, &error)};
    bench_require(it.look && kkh_look_set_hair(it.look, style, &error) == KKH_OK, &error);
    it.human = kkh_bake(it.look, &bench_bare, &error);
    bench_require(it.human != NULL, &error);
    return it;
}

void bench_hair_grow(bench *run)
{
    if (!bench_wants(run, "hair_grow"))
        return;
    kkh_error error;
    kkh_hairstyles *styles = kkh_hairstyles_create(NULL, NULL, &error);
    bench_require(styles != NULL, &error);
    const drag people[] = {wear(run, "long"), wear(run, "")};
    const bench_times dragging = bench_compare((bench_work){widen_head, (void *)&people[0]},
                                               (bench_work){widen_head, (void *)&people[1]});
    double slowest = 0.0;
    double slowest_first = 0.0;
    double sum = 0.0;
    for (uint32_t i = 0; i < kkh_hairstyles_count(styles); i++) {
        bench_require(kkh_look_set_hair(people[0].look, kkh_hairstyles_at(styles, i)->name, &error) == KKH_OK,
                      &error);
        double times[TRIES];
        for (size_t at = 0; at < TRIES; at++)
            times[at] = restyle_us(people[0].human, people[0].look);
        slowest_first = fmax(slowest_first, times[0]);
        const double median = bench_median(times, TRIES);
        slowest = fmax(slowest, median);
        sum += median;
    }
    bench_report(run, "hair_grow", (bench_times){slowest, 0.0}, 0);
    bench_figure(run, "mean_us", sum / kkh_hairstyles_count(styles));
    /* A pack's first use of a style draws its textures, unless an earlier case did. */
    bench_figure(run, "first_us", slowest_first);
    bench_figure(run, "ride_us", dragging.ours_us - dragging.baseline_us);
    for (size_t i = 0; i < 2; i++) {
        kkh_human_destroy(people[i].human);
        kkh_look_destroy(people[i].look);
    }
    kkh_hairstyles_destroy(styles);
}
