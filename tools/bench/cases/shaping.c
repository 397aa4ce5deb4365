/* A bare human: reshaping it in three ways, baking it, and measuring it without a bake. */
#include "bench.h"

#include "baseline.h"
#include "human/human.h"
#include "shape/weights.h"

#include <stdlib.h>
#include <string.h>

typedef struct scene {
    bench *run;
    kkh_look look;
    uint32_t slider; /* that is dragged; KKH_NONE for a new person each turn */
    uint32_t face_sliders[BENCH_MOST_SCENARIOS];
    kkh_human *ours;
    baseline_human *theirs;
    uint64_t sink;
} scene;

static const kkh_look *look_at(scene *stage, uint32_t turn)
{
    if (stage->slider == KKH_NONE)
        return bench_person(stage->run, turn);
    const kkh_slider *slider = kkh_pack_slider(stage->run->pack, stage->slider);
    const float t = 0.45f + 0.5f * fabsf((float)(turn % 50) / 25.0f - 1.0f); /* adult, for Age */
    (void)kkh_look_set_at(&stage->look, stage->slider, kkh_lerp(slider->minimum, slider->maximum, t));
    return &stage->look;
}

static void reshape_ours(void *user, uint32_t turn)
{
    scene *stage = user;
    kkh_changes changes;
    kkh_error error;
    bench_require(kkh_reshape(stage->ours, look_at(stage, turn), &changes, &error) == KKH_OK, &error);
}

static void reshape_theirs(void *user, uint32_t turn)
{
    baseline_reshape(((scene *)user)->theirs, look_at(user, turn));
}

static void bake_ours(void *user, uint32_t turn)
{
    kkh_error error;
    kkh_human *human = kkh_bake(look_at(user, turn), &bench_bare, &error);
    bench_require(human != NULL, &error);
    kkh_human_destroy(human);
}

static void bake_theirs(void *user, uint32_t turn)
{
    baseline_human_destroy(baseline_bake(((scene *)user)->run->baseline, look_at(user, turn)));
}

static void measure_ours(void *user, uint32_t turn)
{
    kkh_measures measures;
    kkh_error error;
    bench_require(kkh_look_measure(look_at(user, turn), &measures, &error) == KKH_OK, &error);
}

typedef struct reading {
    scene *stage;
    bool whole; /* from no weights at all, as a bake starts */
    uint64_t layers[2 * KKH_MAX_TARGETS / 64];
    size_t bytes;
    size_t turns;
} reading;

static void mark_layers(void *user, uint32_t target, int32_t change)
{
    reading *read = user;
    const kkh_target *found = &read->stage->run->pack->layers.targets[target];
    for (size_t side = 0; change != 0 && side < KKH_LAYER_SIDES; side++)
        if (found->layers[side] != KKH_NONE)
            kkh_bit_set(read->layers, found->layers[side]);
}

/* Touches each cache line of the targets whose weights change, and does nothing with them. */
static void read_targets(void *user, uint32_t turn)
{
    reading *read = user;
    const kkh_pack *pack = read->stage->run->pack;
    float before[KKH_MAX_SLIDERS];
    memcpy(before, look_at(read->stage, turn)->values, pack->info.slider_count * sizeof *before);
    memset(read->layers, 0, sizeof read->layers);
    kkh_weight_changes(pack, read->whole ? NULL : before, look_at(read->stage, turn + 1)->values, mark_layers,
                       read);
    uint64_t total = 0;
    KKH_EACH_BIT (index, read->layers, pack->layers.layer_count) {
        const kkh_layer *layer = &pack->layers.layers[index];
        const size_t count = (size_t)layer->block_count * KKH_BLOCK_VALUES;
        for (size_t at = 0; at < count; at += 32)
            total += (uint16_t)layer->values[at];
        read->bytes += count * sizeof *layer->values;
    }
    read->stage->sink += total;
    read->turns++;
}

static void add_figures(scene *stage, bench_work ours, bench_work theirs, bool whole)
{
    reading read = {.stage = stage, .whole = whole};
    bench_figure(stage->run, "read_us",
                 bench_compare((bench_work){read_targets, &read}, (bench_work){0}).ours_us);
    bench_figure(stage->run, "read_kb", (double)read.bytes / (double)read.turns / 1e3);
    bench_figure(stage->run, "ours_cold_us", bench_cold_us(ours));
    bench_figure(stage->run, "baseline_cold_us", bench_cold_us(theirs));
}

/* Both sides must have made the same body, or the times mean nothing. */
static void check_agreement(scene *stage)
{
    reshape_ours(stage, 7);
    reshape_theirs(stage, 7);
    const kkh_error error = {KKH_ERROR_MISMATCH, "the baseline's body is over 0.1 mm from ours"};
    bench_require(baseline_distance(stage->theirs, kkh_human_body(stage->ours)) < 1e-4f, &error);
}

uint32_t bench_face_sliders(const kkh_pack *pack, uint32_t sliders[BENCH_MOST_SCENARIOS])
{
    static const char *const groups[] = {"head",  "forehead", "eyebrows", "eyes", "nose",
                                         "mouth", "ears",     "chin",     "cheek"};
    uint32_t count = 0;
    for (uint32_t slider = 0; kkh_pack_slider(pack, slider); slider++)
        for (size_t group = 0; group < KKH_COUNT_OF(groups); group++)
            if (strcmp(kkh_pack_slider(pack, slider)->group, groups[group]) == 0)
                sliders[count++] = slider;
    return count;
}

static void choose_face_slider(void *user, uint32_t scenario)
{
    scene *stage = user;
    kkh_look_assign(&stage->look, bench_person(stage->run, scenario));
    stage->slider = stage->face_sliders[scenario];
}

/* Weight and then Age, on each of several people. */
static void choose_macro_slider(void *user, uint32_t scenario)
{
    scene *stage = user;
    kkh_look_assign(&stage->look, bench_person(stage->run, scenario / 2));
    stage->slider = stage->run->pack->macro_sliders[scenario % 2 ? KKH_MACRO_AGE : KKH_MACRO_WEIGHT];
}

static void time_reshapes(scene *stage)
{
    const bench_work ours = {reshape_ours, stage};
    const bench_work theirs = {reshape_theirs, stage};
    bench_spread spread;
    if (bench_wants(stage->run, "new_person")) {
        bench_report(stage->run, "new_person", bench_compare(ours, theirs), 8);
        add_figures(stage, ours, theirs, false);
        check_agreement(stage);
    }
    if (bench_wants(stage->run, "macro_drag")) {
        bench_report(stage->run, "macro_drag",
                     bench_compare_each(choose_macro_slider, 16, ours, theirs, &spread), 8);
        add_figures(stage, ours, theirs, false);
        check_agreement(stage);
    }
    if (bench_wants(stage->run, "face_drag")) {
        const uint32_t count = bench_face_sliders(stage->run->pack, stage->face_sliders);
        bench_report(stage->run, "face_drag",
                     bench_compare_each(choose_face_slider, count, ours, theirs, &spread), 40);
        bench_figure(stage->run, "slowest_slider_us", spread.slowest_us);
        choose_face_slider(stage, spread.median_scenario);
        add_figures(stage, ours, theirs, false);
        check_agreement(stage);
    }
    stage->slider = KKH_NONE;
}

void bench_shaping(bench *run)
{
    kkh_error error;
    scene stage = {.run = run, .slider = KKH_NONE};
    stage.ours = kkh_bake(bench_person(run, 0), &bench_bare, &error);
    bench_require(stage.ours != NULL, &error);
    stage.theirs = baseline_bake(run->baseline, bench_person(run, 0));
    time_reshapes(&stage);

    const bench_work ours = {bake_ours, &stage};
    const bench_work theirs = {bake_theirs, &stage};
    if (bench_wants(run, "bake")) {
        bench_report(run, "bake", bench_compare(ours, theirs), 8);
        add_figures(&stage, ours, theirs, true);
    }
    if (bench_wants(run, "measure"))
        bench_report(run, "measure", bench_compare((bench_work){measure_ours, &stage}, ours), 3);
    if (bench_wants(run, "new_person_ual")) {
        kkh_bake_options options = bench_bare;
        options.skeleton = KKH_SKELETON_UAL;
        kkh_human_destroy(stage.ours);
        stage.ours = kkh_bake(bench_person(run, 0), &options, &error);
        bench_require(stage.ours != NULL, &error);
        bench_report(run, "new_person_ual",
                     bench_compare((bench_work){reshape_ours, &stage}, (bench_work){reshape_theirs, &stage}),
                     8);
    }
    kkh_human_destroy(stage.ours);
    baseline_human_destroy(stage.theirs);
}
