/* A person with a face and three or four garments, but no hair, beside the baseline's bare body. */
#include "bench.h"
#include "tally.h"

#include "baseline.h"
#include "look/look.h"

#include <math.h>

enum {
    PEOPLE = 16,
    DRAG_STEPS = 50
};

static const char *const outfits[][4] = {{"t-shirt", "jeans", "sneakers"},
                                         {"blouse", "skirt", "loafers"},
                                         {"polo", "chinos", "shoes"},
                                         {"long sleeve", "trousers", "boots", "denim jacket"}};

typedef struct scene {
    bench *run;
    kkh_look looks[PEOPLE];
    uint32_t slider; /* that is dragged on the first look; KKH_NONE for a new person each turn */
    float undragged; /* its value before */
    uint32_t face_sliders[BENCH_MOST_SCENARIOS];
    kkh_human *ours;
    baseline_human *theirs;
} scene;

static const kkh_look *look_at(scene *stage, uint32_t turn)
{
    if (stage->slider == KKH_NONE)
        return &stage->looks[turn % PEOPLE];
    const float t = fabsf(2.0f * (float)(turn % DRAG_STEPS) / DRAG_STEPS - 1.0f);
    (void)kkh_look_set_at(&stage->looks[0], stage->slider, 0.45f + 0.5f * t);
    return &stage->looks[0];
}

static kkh_human *bake(const kkh_look *look)
{
    kkh_error error;
    kkh_human *human = kkh_bake(look, NULL, &error);
    bench_require(human != NULL, &error);
    return human;
}

static void bake_ours(void *user, uint32_t turn)
{
    kkh_human_destroy(bake(look_at(user, turn)));
}

static void bake_theirs(void *user, uint32_t turn)
{
    baseline_human_destroy(baseline_bake(((scene *)user)->run->baseline, look_at(user, turn)));
}

static void reshape_ours(void *user, uint32_t turn)
{
    kkh_changes changes;
    kkh_error error;
    bench_require(kkh_reshape(((scene *)user)->ours, look_at(user, turn), &changes, &error) == KKH_OK,
                  &error);
}

static void reshape_theirs(void *user, uint32_t turn)
{
    baseline_reshape(((scene *)user)->theirs, look_at(user, turn));
}

static void choose_face_slider(void *user, uint32_t scenario)
{
    scene *stage = user;
    if (stage->slider != KKH_NONE)
        (void)kkh_look_set_at(&stage->looks[0], stage->slider, stage->undragged);
    stage->slider = stage->face_sliders[scenario];
    stage->undragged = kkh_look_get_at(&stage->looks[0], stage->slider);
}

/* The median over every face slider. */
static void time_face_drags(scene *stage)
{
    bench_spread spread;
    const uint32_t count = bench_face_sliders(stage->run->pack, stage->face_sliders);
    bench_report(stage->run, "face_drag_dressed",
                 bench_compare_each(choose_face_slider, count, (bench_work){reshape_ours, stage},
                                    (bench_work){reshape_theirs, stage}, &spread),
                 20);
    bench_figure(stage->run, "slowest_slider_us", spread.slowest_us);
    choose_face_slider(stage, 0);
}

/* The first bake of a pack cuts the garments, which later ones find in it. */
static double first_bake_us(const scene *stage)
{
    kkh_error error;
    kkh_pack *pack = kkh_pack_open(stage->run->pack_path, NULL, &error);
    bench_require(pack != NULL, &error);
    kkh_look look = stage->looks[0];
    look.pack = pack;
    const double start = bench_now_us();
    kkh_human_destroy(bake(&look));
    const double time = bench_now_us() - start;
    kkh_pack_destroy(pack);
    return time;
}

/* What each garment costs the first time it is worn, after a first has made the pack ready for cutting. */
static void time_cutting(bench *run)
{
    kkh_error error;
    tally held = {0};
    const kkh_pack_options options = {.size = sizeof options,
                                      .allocator = {tally_allocate, tally_release, &held}};
    kkh_pack *pack = kkh_pack_open(run->pack_path, &options, &error);
    bench_require(pack != NULL, &error);
    kkh_wardrobe *wardrobe = kkh_wardrobe_create(NULL, &error);
    bench_require(wardrobe != NULL, &error);
    kkh_look look;
    kkh_look_init(&look, pack);
    kkh_human *human = kkh_bake(&look, &bench_bare, &error);
    bench_require(human != NULL, &error);
    const size_t bare_bytes = held.bytes;

    double times[256] = {0.0};
    size_t count = 0;
    size_t first_bytes = 0;
    for (; count < KKH_COUNT_OF(times) && count < kkh_wardrobe_count(wardrobe); count++) {
        (void)kkh_look_take_off(&look, NULL);
        (void)kkh_look_wear(&look, kkh_wardrobe_at(wardrobe, (uint32_t)count)->name, NULL, NULL);
        const double start = bench_now_us();
        kkh_human *dressed = kkh_bake(&look, &bench_bare, &error);
        bench_require(dressed != NULL, &error);
        times[count] = bench_now_us() - start;
        kkh_human_destroy(dressed);
        first_bytes = count == 0 ? held.bytes : first_bytes;
    }
    bench_report(run, "cut_garment", (bench_times){bench_median(times + 1, count - 1), 0.0}, 0);
    bench_figure(run, "first_us", times[0]);
    bench_figure(run, "slowest_later_us", times[count - 1]);
    bench_figure(run, "first_mb", (double)(first_bytes - bare_bytes) / 1e6);
    bench_figure(run, "each_later_mb", (double)(held.bytes - first_bytes) / 1e6 / (double)(count - 1));
    bench_figure(run, "whole_wardrobe_mb", (double)(held.bytes - bare_bytes) / 1e6);
    kkh_human_destroy(human);
    kkh_wardrobe_destroy(wardrobe);
    kkh_pack_destroy(pack);
}

static void dress_people(scene *stage)
{
    for (uint32_t person = 0; person < PEOPLE; person++) {
        kkh_look *look = &stage->looks[person];
        kkh_look_init(look, stage->run->pack);
        kkh_look_assign(look, bench_person(stage->run, person));
        (void)kkh_look_set_hair(look, NULL, NULL);
        (void)kkh_look_take_off(look, NULL);
        const char *const *outfit = outfits[person % KKH_COUNT_OF(outfits)];
        for (size_t garment = 0; garment < KKH_COUNT_OF(outfits[0]) && outfit[garment]; garment++)
            (void)kkh_look_wear(look, outfit[garment], NULL, NULL);
    }
}

void bench_dressed(bench *run)
{
    static scene stage;
    stage = (scene){.run = run, .slider = KKH_NONE};
    dress_people(&stage);
    if (bench_wants(run, "bake_dressed")) {
        for (uint32_t person = 0; person < KKH_COUNT_OF(outfits); person++)
            bake_ours(&stage, person);
        bench_report(run, "bake_dressed",
                     bench_compare((bench_work){bake_ours, &stage}, (bench_work){bake_theirs, &stage}), 3);
        bench_figure(run, "first_bake_us", first_bake_us(&stage));
    }
    if (bench_wants(run, "cut_garment"))
        time_cutting(run);
    if (!bench_wants(run, "face_drag_dressed") && !bench_wants(run, "macro_drag_dressed"))
        return;
    stage.ours = bake(&stage.looks[0]);
    stage.theirs = baseline_bake(run->baseline, &stage.looks[0]);
    if (bench_wants(run, "face_drag_dressed"))
        time_face_drags(&stage);
    if (bench_wants(run, "macro_drag_dressed")) {
        stage.slider = run->pack->macro_sliders[KKH_MACRO_WEIGHT];
        bench_report(run, "macro_drag_dressed",
                     bench_compare((bench_work){reshape_ours, &stage}, (bench_work){reshape_theirs, &stage}),
                     0);
    }
    kkh_human_destroy(stage.ours);
    baseline_human_destroy(stage.theirs);
}
