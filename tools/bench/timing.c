#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_ROUNDS = 41,
    LEAST_ROUNDS = 5,
    COLD_CALLS = 9,
    FLUSH_BYTES = 192 << 20 /* several times any last-level cache */
};

/* Long enough for each side to win back the caches, so that neither is timed on what the other evicted. */
static const double round_us = 30000.0;
static const double case_us = 600000.0;

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double bench_median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_doubles);
    return values[count / 2];
}

/* The mean time of a call, over calls that fill a round. The clock is read seldom, since it costs too. */
static double time_round(bench_work work, uint32_t *turn)
{
    if (!work.run)
        return 0.0;
    const double start = bench_now_us();
    uint32_t calls = 0;
    double elapsed = 0.0;
    for (uint32_t batch = 1; elapsed < round_us; batch = calls / 4 + 1) {
        for (uint32_t call = 0; call < batch; call++)
            work.run(work.user, (*turn)++);
        calls += batch;
        elapsed = bench_now_us() - start;
    }
    return elapsed / calls;
}

bench_times bench_compare(bench_work ours, bench_work baseline)
{
    uint32_t turns[2] = {0, 0};
    double times[2][MOST_ROUNDS];
    (void)time_round(ours, &turns[0]);
    (void)time_round(baseline, &turns[1]);
    const double start = bench_now_us();
    size_t rounds = 0;
    for (; rounds < LEAST_ROUNDS || (rounds < MOST_ROUNDS && bench_now_us() - start < case_us); rounds++) {
        times[0][rounds] = time_round(ours, &turns[0]);
        times[1][rounds] = time_round(baseline, &turns[1]);
    }
    return (bench_times){bench_median(times[0], rounds), bench_median(times[1], rounds)};
}

bench_times bench_compare_each(bench_scenario *choose, uint32_t count, bench_work ours, bench_work baseline,
                               bench_spread *spread)
{
    double times[2][BENCH_MOST_SCENARIOS], sorted[BENCH_MOST_SCENARIOS];
    if (count == 0 || count > BENCH_MOST_SCENARIOS)
        abort();
    for (uint32_t scenario = 0; scenario < count; scenario++) {
        choose(ours.user, scenario);
        for (size_t side = 0; side < 2; side++) {
            const bench_work work = side == 0 ? ours : baseline;
            uint32_t turn = 0;
            work.run(work.user, turn++); /* the jump from the last scenario is not part of this one */
            times[side][scenario] = time_round(work, &turn);
        }
        sorted[scenario] = times[0][scenario];
    }
    const bench_times medians = {bench_median(sorted, count), bench_median(times[1], count)};
    *spread = (bench_spread){.slowest_us = sorted[count - 1]};
    while (times[0][spread->median_scenario] != medians.ours_us)
        spread->median_scenario++;
    return medians;
}

double bench_cold_us(bench_work work)
{
    volatile char *other = calloc(FLUSH_BYTES, 1);
    if (!other)
        abort();
    double times[COLD_CALLS];
    for (uint32_t call = 0; call < COLD_CALLS; call++) {
        for (size_t at = 0; at < FLUSH_BYTES; at += 64)
            other[at] = (char)(other[at] + 1);
        const double start = bench_now_us();
        work.run(work.user, call);
        times[call] = bench_now_us() - start;
    }
    free((void *)other);
    return bench_median(times, COLD_CALLS);
}

void bench_require(bool ok, const kkh_error *error)
{
    if (ok)
        return;
    (void)fprintf(stderr, "kkhuman-bench: %s\n", error->message);
    exit(1);
}

kkh_kernel bench_forced_kernel(const char *(*name_of)(kkh_kernel kernel))
{
    const char *wanted = getenv("KKH_KERNEL");
    kkh_kernel kernel = KKH_KERNEL_BEST;
    while (wanted && *wanted && name_of(kernel) && strcmp(wanted, name_of(kernel)) != 0)
        kernel++;
    return kernel;
}
