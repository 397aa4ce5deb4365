/* kkhuman-bench: its command line and its report. */
#include "bench.h"

#include "base/file.h"
#include "base/json.h"
#include "base/text.h"
#include "baseline.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] = "usage: kkhuman-bench [--json] [--pack FILE] [--assets DIR] [CASE...]\n"
                            "Times the library beside a baseline, on one core. KKH_KERNEL forces a kernel.\n";

typedef struct bench_results {
    bool as_json;
    char **wanted;
    size_t wanted_count;
    size_t reported;
    kkh_writer text;
    kkh_json_writer json;
} bench_results;

const kkh_bake_options bench_bare = {.size = sizeof bench_bare,
                                     .flags = KKH_BAKE_NO_BASE_LAYER | KKH_BAKE_PLAIN_FACE};

bool bench_wants(const bench *run, const char *name)
{
    bool wanted = run->results->wanted_count == 0;
    for (size_t at = 0; at < run->results->wanted_count; at++)
        wanted = wanted || strcmp(run->results->wanted[at], name) == 0;
    return wanted;
}

static float to_hundredths(double value)
{
    return (float)(round(value * 100.0) / 100.0);
}

/* The program never sets a locale, so printf's decimals have a point. */
void bench_report(bench *run, const char *name, bench_times times, double target)
{
    bench_results *results = run->results;
    if (results->reported++ > 0)
        kkh_json_end_object(&results->json);
    kkh_json_begin_object(&results->json, name);
    kkh_json_float(&results->json, "ours_us", to_hundredths(times.ours_us));
    kkh_json_float(&results->json, "baseline_us", to_hundredths(times.baseline_us));
    if (results->as_json)
        return;
    printf("%-22s %11.1f", name, times.ours_us);
    if (times.baseline_us > 0.0)
        printf(" %12.1f %7.1fx", times.baseline_us, times.baseline_us / times.ours_us);
    if (target > 0.0)
        printf(" %5.0fx%s", target, times.baseline_us < target * times.ours_us ? "  MISSED" : "");
    printf("\n");
    (void)fflush(stdout);
}

void bench_figure(bench *run, const char *key, double value)
{
    kkh_json_float(&run->results->json, key, to_hundredths(value));
    if (!run->results->as_json)
        printf("    %-26s %.2f\n", key, value);
}

const kkh_look *bench_person(const bench *run, uint32_t turn)
{
    return run->people[turn % BENCH_PEOPLE];
}

static bool read_arguments(int count, char **arguments, bench *run)
{
    run->results->wanted = arguments;
    for (int at = 1; at < count; at++) {
        if (strcmp(arguments[at], "--json") == 0)
            run->results->as_json = true;
        else if (strcmp(arguments[at], "--pack") == 0 && at + 1 < count)
            run->pack_path = arguments[++at];
        else if (strcmp(arguments[at], "--assets") == 0 && at + 1 < count)
            run->assets_path = arguments[++at];
        else if (arguments[at][0] != '-')
            arguments[run->results->wanted_count++] = arguments[at];
        else
            return false;
    }
    return true;
}

static void run_cases(bench *run)
{
    kkh_error error;
    kkh_look *people[BENCH_PEOPLE];
    const kkh_random_options undressed = {.size = sizeof undressed,
                                          .aspects = KKH_RANDOM_SHAPE | KKH_RANDOM_COLOURS};
    for (uint32_t person = 0; person < BENCH_PEOPLE; person++) {
        people[person] = kkh_look_create(run->pack, &error);
        bench_require(people[person] &&
                          kkh_look_randomise(people[person], person + 1, &undressed, &error) == KKH_OK,
                      &error);
    }
    run->people = people;
    run->baseline = baseline_pack_create(run->pack);
    for (size_t at = 0; bench_cases[at]; at++)
        bench_cases[at](run);
    baseline_pack_destroy(run->baseline);
    for (uint32_t person = 0; person < BENCH_PEOPLE; person++)
        kkh_look_destroy(people[person]);
    run->people = NULL;
}

int main(int count, char **arguments)
{
    bench_results results = {.json = {.out = &results.text, .indented = true}};
    bench run = {.pack_path = KKH_BUILT_PACK, .results = &results};
    if (kkh_file_kind_of(KKH_BENCH_ASSETS) == KKH_FILE_FOLDER)
        run.assets_path = KKH_BENCH_ASSETS;
    const bool helps = count == 2 && strcmp(arguments[1], "--help") == 0;
    const kkh_pack_options options = {.size = sizeof options, .kernel = bench_forced_kernel(kkh_kernel_name)};
    if (helps || !read_arguments(count, arguments, &run) || !kkh_kernel_name(options.kernel)) {
        (void)fputs(usage, helps ? stdout : stderr);
        return helps ? 0 : 2;
    }
    kkh_error error;
    kkh_pack *pack = kkh_pack_open(run.pack_path, &options, &error);
    bench_require(pack != NULL, &error);
    run.pack = pack;
    if (!results.as_json)
        printf("kernel: %s\n%-22s %11s %12s %8s %6s\n", kkh_kernel_name(kkh_pack_get_info(pack)->kernel),
               "case", "ours, us", "baseline, us", "ratio", "target");
    kkh_json_begin_object(&results.json, NULL);
    run_cases(&run);
    kkh_pack_destroy(pack);
    if (results.reported == 0) {
        (void)fputs("kkhuman-bench: no case has that name\n", stderr);
    } else if (results.as_json) {
        kkh_json_end_object(&results.json);
        kkh_json_end_object(&results.json);
        (void)fwrite(results.text.data, 1, results.text.size, stdout);
    }
    kkh_arena_release(&results.text.arena);
    return results.reported > 0 ? 0 : 2;
}
