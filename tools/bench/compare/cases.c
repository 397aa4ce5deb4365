#include "side.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    FIRST_USE_ROUNDS = 5,
    PREPARED_ROUNDS = 3,
    FEW_STRANGERS = 10, /* for the cases in which the first release takes tens of milliseconds for each */
    FRAME_US = 16667,
    PACKED_SIZE = 28
};

/* An open pack, with a look for each stranger. The first release takes options whose later fields are zero.
 */
typedef struct scene {
    const side *library;
    kkh_pack *pack;
    kkh_look *looks[STRANGERS];
    uint32_t people; /* that take turns */
    kkh_bake_options options;
    kkh_human *human;
    void *vertices;
} scene;

static scene open_scene(const side *library)
{
    kkh_error error;
    scene stage = {.library = library, .people = STRANGERS, .options.size = sizeof stage.options};
    stage.pack = library->pack_open(library->pack_path, &library->pack_options, &error);
    bench_require(stage.pack != NULL, &error);
    return stage;
}

static void read_code(scene *stage, const comparison *run, uint32_t person)
{
    kkh_error error;
    stage->looks[person] = stage->library->look_create(stage->pack, &error);
    bench_require(stage->looks[person] && stage->library->look_from_code(
                                              stage->looks[person], run->codes[person], &error) == KKH_OK,
                  &error);
}

static void bake(void *user, uint32_t turn)
{
    scene *stage = user;
    kkh_error error;
    stage->library->human_destroy(stage->human);
    stage->human = stage->library->bake(stage->looks[turn % stage->people], &stage->options, &error);
    bench_require(stage->human != NULL, &error);
}

static void draw_strangers(void *user, uint32_t turn)
{
    (void)turn;
    comparison *run = user;
    kkh_error error;
    const scene stage = open_scene(&run->theirs);
    kkh_look *look = run->theirs.look_create(stage.pack, &error);
    for (uint32_t person = 0; person < STRANGERS; person++)
        bench_require(look && run->theirs.look_randomise(look, person + 1, NULL, &error) == KKH_OK &&
                          run->theirs.look_to_code(look, run->codes[person], CODE_SIZE, &error) == KKH_OK,
                      &error);
}

/* Prints a row up to its cold figures. */
static void print_row(const char *name, bench_times times, double target)
{
    const double ratio = times.baseline_us / times.ours_us;
    printf("| `%s` | %.3f ms | %.3f ms | %.1fx%s | %.1fx |", name, times.ours_us / 1e3,
           times.baseline_us / 1e3, ratio, ratio < target ? ", missed" : "", target);
}

/* One process's first people. */
typedef struct arrival {
    const comparison *run;
    const side *library;
    uint32_t first, count;
    double open_us, bakes_us;
    uint32_t late_count; /* of people who took longer than a frame */
} arrival;

static void arrive(void *user, uint32_t turn)
{
    (void)turn;
    arrival *work = user;
    const double start = bench_now_us();
    scene stage = open_scene(work->library);
    work->open_us = bench_now_us() - start;
    for (uint32_t person = work->first; person < work->first + work->count; person++) {
        const double before = bench_now_us();
        read_code(&stage, work->run, person);
        bake(&stage, person);
        const double taken = bench_now_us() - before;
        work->bakes_us += taken;
        work->late_count += taken > FRAME_US;
    }
}

/* One person is timed with the opening of the pack, and is another in each round. */
static void compare_first_use(const comparison *run, const char *name, uint32_t count, double target)
{
    if (!compare_wants(run, name))
        return;
    arrival *work = compare_shared_memory(sizeof *work);
    double times[2][FIRST_USE_ROUNDS];
    uint32_t late[2];
    for (uint32_t round = 0; round < FIRST_USE_ROUNDS; round++) {
        for (size_t theirs = 0; theirs < 2; theirs++) {
            *work = (arrival){
                run, theirs ? &run->theirs : &run->ours, count == 1 ? round : 0, count, 0.0, 0.0, 0};
            compare_in_new_process((bench_work){arrive, work});
            times[theirs][round] = work->bakes_us + (count == 1 ? work->open_us : 0.0);
            late[theirs] = work->late_count;
        }
    }
    print_row(
        name,
        (bench_times){bench_median(times[0], FIRST_USE_ROUNDS), bench_median(times[1], FIRST_USE_ROUNDS)},
        target);
    printf(" first use; over a frame: %u, %u |\n", late[0], late[1]);
}

static void reshape(void *user, uint32_t turn)
{
    scene *stage = user;
    kkh_error error;
    bench_require(stage->library->reshape(stage->human, stage->looks[turn % stage->people], NULL, &error) ==
                      KKH_OK,
                  &error);
}

/* Weight and then Age, through an adult's range. */
static void drag(void *user, uint32_t turn)
{
    scene *stage = user;
    const uint32_t step = turn % 50 < 25 ? turn % 50 : 50 - turn % 50;
    const char *slider = turn / 50 % 2 ? "macrodetails/Age" : "macrodetails-universal/Weight";
    bench_require(stage->library->look_set(stage->looks[0], slider, 0.45f + 0.02f * (float)step) == KKH_OK,
                  &(kkh_error){KKH_ERROR_NOT_FOUND, "the pack has no Age or Weight"});
    reshape(stage, 0);
}

static void pack_vertices(void *user, uint32_t turn)
{
    (void)turn;
    static const kkh_vertex_element elements[] = {{KKH_ATTRIBUTE_POSITION, KKH_FORMAT_FLOAT32, 0, 0},
                                                  {KKH_ATTRIBUTE_NORMAL, KKH_FORMAT_SNORM10, 12, 0},
                                                  {KKH_ATTRIBUTE_UV, KKH_FORMAT_FLOAT16, 16, 0},
                                                  {KKH_ATTRIBUTE_JOINTS, KKH_FORMAT_UINT8, 20, 0},
                                                  {KKH_ATTRIBUTE_WEIGHTS, KKH_FORMAT_UNORM8, 24, 0}};
    const kkh_vertex_layout layout = {sizeof layout, elements, 5, PACKED_SIZE};
    scene *stage = user;
    kkh_error error = {KKH_ERROR_MEMORY, "out of memory"};
    const kkh_body *body = stage->library->human_body(stage->human);
    const size_t size = (size_t)body->vertex_count * PACKED_SIZE;
    stage->vertices = stage->vertices ? stage->vertices : malloc(size);
    bench_require(stage->vertices &&
                      stage->library->body_write_vertices(body, &layout, 0, body->vertex_count,
                                                          stage->vertices, size, &error) == KKH_OK,
                  &error);
}

static void write_glb(void *user, uint32_t turn)
{
    (void)turn;
    const scene *stage = user;
    kkh_error error;
    kkh_buffer *file =
        stage->library->body_save_glb_memory(stage->library->human_body(stage->human), NULL, &error);
    bench_require(file != NULL, &error);
    stage->library->buffer_destroy(file);
}

typedef struct warm_case {
    const char *name;
    void (*work)(void *user, uint32_t turn);
    uint32_t people;
    uint32_t flags; /* with KKH_BAKE_PLAIN_FACE they also have no hair or clothes */
    bool is_crowd;  /* on our side */
    double target;
    const comparison *run;
} warm_case;

static void set_scene(scene *stage, const warm_case *chosen)
{
    const side *library = stage->library;
    stage->people = chosen->people;
    stage->options.flags = chosen->flags;
    if (chosen->is_crowd && library->budget_named)
        stage->options.budgets[0] = library->budget_named(KKH_BUDGET_CROWD);
    for (uint32_t person = 0; person < chosen->people; person++) {
        read_code(stage, chosen->run, person);
        kkh_look *look = stage->looks[person];
        while (chosen->flags & KKH_BAKE_PLAIN_FACE && library->look_get_garment(look, 0, NULL))
            (void)library->look_take_off(look, library->look_get_garment(look, 0, NULL));
        if (chosen->flags & KKH_BAKE_PLAIN_FACE)
            (void)library->look_set_hair(look, "", NULL);
        bake(stage, person);
    }
}

/* A turn of this is everyone once, so that both sides are timed on the same people. */
static void bake_everyone(void *user, uint32_t turn)
{
    (void)turn;
    for (uint32_t person = 0; person < ((const scene *)user)->people; person++)
        bake(user, person);
}

static void compare_warm(void *user, uint32_t turn)
{
    (void)turn;
    const warm_case *chosen = user;
    scene ours = open_scene(&chosen->run->ours), theirs = open_scene(&chosen->run->theirs);
    set_scene(&ours, chosen);
    set_scene(&theirs, chosen);
    void (*const work)(void *, uint32_t) = chosen->work == bake ? bake_everyone : chosen->work;
    const double calls = chosen->work == bake ? chosen->people : 1.0;
    const bench_times times = bench_compare((bench_work){work, &ours}, (bench_work){work, &theirs});
    print_row(chosen->name, (bench_times){times.ours_us / calls, times.baseline_us / calls}, chosen->target);
    const double ours_cold = bench_cold_us((bench_work){chosen->work, &ours});
    printf(" %.3f, %.3f ms |\n", ours_cold / 1e3, bench_cold_us((bench_work){chosen->work, &theirs}) / 1e3);
}

typedef struct preparing {
    const comparison *run;
    bool is_crowd;
    uint32_t round;
    double prepare_us[PREPARED_ROUNDS];
    double megabytes[3]; /* when prepared, after the strangers, and when trimmed */
    /* Each stranger's first bake, and the same in a second pass. The least of the rounds leaves out noise. */
    double bake_us[2][STRANGERS];
} preparing;

static void prepare_and_bake(void *user, uint32_t turn)
{
    (void)turn;
    preparing *work = user;
    const side *library = &work->run->ours;
    scene stage = open_scene(library);
    stage.options.budgets[0] = work->is_crowd ? library->budget_named(KKH_BUDGET_CROWD) : NULL;
    const kkh_prepare_options narrow = {.size = sizeof narrow, .bake = &stage.options};
    kkh_error error;
    const double start = bench_now_us();
    bench_require(library->pack_prepare(stage.pack, work->is_crowd ? &narrow : NULL, &error) == KKH_OK,
                  &error);
    work->prepare_us[work->round] = bench_now_us() - start;
    work->megabytes[0] = (double)library->pack_memory(stage.pack) / 1e6;
    for (uint32_t person = 0; person < STRANGERS; person++)
        read_code(&stage, work->run, person);
    for (uint32_t at = 0; at < 2 * STRANGERS; at++) {
        const double before = bench_now_us();
        bake(&stage, at);
        const double taken = bench_now_us() - before;
        double *least = &work->bake_us[at / STRANGERS][at % STRANGERS];
        *least = work->round == 0 || taken < *least ? taken : *least;
    }
    library->human_destroy(stage.human);
    work->megabytes[1] = (double)library->pack_memory(stage.pack) / 1e6;
    (void)library->pack_trim(stage.pack);
    work->megabytes[2] = (double)library->pack_memory(stage.pack) / 1e6;
}

static void report_preparing(const comparison *run, const char *name, bool is_crowd, double most_megabytes)
{
    if (!compare_wants(run, name))
        return;
    preparing *work = compare_shared_memory(sizeof *work);
    *work = (preparing){.run = run, .is_crowd = is_crowd};
    for (; work->round < PREPARED_ROUNDS; work->round++)
        compare_in_new_process((bench_work){prepare_and_bake, work});
    double worst = 0.0;
    for (size_t person = 0; person < STRANGERS; person++) {
        const double ratio = work->bake_us[0][person] / work->bake_us[1][person];
        worst = ratio > worst ? ratio : worst;
    }
    printf("| `%s` | %.0f ms | %.1fx%s | %.1f MB | %.1f MB%s | %.0f MB | %.1f MB |\n", name,
           bench_median(work->prepare_us, PREPARED_ROUNDS) / 1e3, worst, worst >= 2.0 ? ", missed" : "",
           work->megabytes[0], work->megabytes[1], work->megabytes[1] > most_megabytes ? ", missed" : "",
           most_megabytes, work->megabytes[2]);
}

void compare_all(comparison *run)
{
    const uint32_t bare = KKH_BAKE_NO_BASE_LAYER | KKH_BAKE_PLAIN_FACE;
    warm_case cases[] = {{"dressed", bake, STRANGERS, 0, false, 2.0, run},
                         {"crowd", bake, STRANGERS, 0, true, 6.0, run},
                         {"face_shapes", bake, FEW_STRANGERS, KKH_BAKE_FACE_SHAPES, false, 8.0, run},
                         {"vertices_packed", pack_vertices, 1, 0, false, 3.0, run},
                         {"write_glb", write_glb, 1, 0, false, 4.0, run},
                         {"new_person", reshape, STRANGERS, bare, false, 1.4, run},
                         {"macro_drag", drag, 1, bare, false, 1.4, run}};
    compare_in_new_process((bench_work){draw_strangers, run});
    printf("| case | ours | first release | ratio | target | cold: ours, first release |\n");
    printf("|---|---|---|---|---|---|\n");
    compare_first_use(run, "first_person", 1, 4.0);
    compare_first_use(run, "first_hundred", STRANGERS, 5.0);
    for (size_t at = 0; at < sizeof cases / sizeof *cases; at++)
        if (compare_wants(run, cases[at].name))
            compare_in_new_process((bench_work){compare_warm, &cases[at]});
    printf("\n| case | time | worst first bake over warm | memory | after 100 people | target | trimmed |\n");
    printf("|---|---|---|---|---|---|---|\n");
    report_preparing(run, "prepare", false, 96.0);
    report_preparing(run, "prepare_crowd", true, 32.0);
    compare_threads(run);
}
