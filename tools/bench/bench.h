/* The benchmark's harness. Each cases/NAME.c defines `void bench_NAME(bench *)`, which the build lists. */
#ifndef KKH_TOOLS_BENCH_H
#define KKH_TOOLS_BENCH_H

#include <kkhuman/kkhuman.h>

typedef struct bench {
    const kkh_pack *pack;
    const char *pack_path;
    const char *assets_path;        /* a folder of MakeHuman's assets, or NULL */
    struct baseline_pack *baseline; /* see baseline.h */
    kkh_look **people;
    struct bench_results *results;
} bench;

/* One side of a comparison. `turn` counts up from 0, so that calls can differ. */
typedef struct bench_work {
    void (*run)(void *user, uint32_t turn);
    void *user;
} bench_work;

typedef struct bench_times {
    double ours_us;
    double baseline_us; /* 0 if the case has no baseline */
} bench_times;

/* Whether the command line asks for this case. */
bool bench_wants(const bench *run, const char *name);

/* The median time of one call of each. They take turns in rounds, so that both meet the same noise. */
bench_times bench_compare(bench_work ours, bench_work baseline);

enum {
    BENCH_MOST_SCENARIOS = 1024
};

/* Sets up one scenario, such as a slider to drag, in the `user` of our side's work. */
typedef void bench_scenario(void *user, uint32_t scenario);

typedef struct bench_spread {
    uint32_t median_scenario; /* by our time */
    double slowest_us;
} bench_spread;

/* The medians over `count` scenarios, in each of which both sides get one round, as long as bench_compare's.
 */
bench_times bench_compare_each(bench_scenario *choose, uint32_t count, bench_work ours, bench_work baseline,
                               bench_spread *spread);

/* Runs each once, on two threads at the same time. */
void bench_in_parallel(bench_work first, bench_work second);

/* Reports a case. `target` is the ratio that it must reach, or 0. */
void bench_report(bench *run, const char *name, bench_times times, double target);

/* Adds a figure, such as "read_us", to the case that was reported last. */
void bench_figure(bench *run, const char *key, double value);

/* The median time of a call that finds none of its data in any cache. */
double bench_cold_us(bench_work work);

double bench_median(double *values, size_t count); /* sorts them */
double bench_now_us(void);                         /* of this process on the CPU */
double bench_wall_us(void);

enum {
    BENCH_PEOPLE = 64
};

/* Unrelated random adults with no hair or clothes, the same in every run. */
const kkh_look *bench_person(const bench *run, uint32_t turn);

/* Lists the pack's face sliders, and returns their count. */
uint32_t bench_face_sliders(const kkh_pack *pack, uint32_t sliders[BENCH_MOST_SCENARIOS]);

/* For a bare human: skin and the helper eyes, teeth and tongue. */
extern const kkh_bake_options bench_bare;

extern void (*const bench_cases[])(bench *run); /* ends with NULL */

/* The kernel that KKH_KERNEL names, or one past the last for an unknown name. */
kkh_kernel bench_forced_kernel(const char *(*name_of)(kkh_kernel kernel));

/* Ends the program with the error's message unless `ok`. */
void bench_require(bool ok, const kkh_error *error);

#endif
