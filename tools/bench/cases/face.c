/* What the painted skin, eyeballs, teeth, brows and lashes add to a person in the base layer. The baseline of
 * each case is the same work with KKH_BAKE_PLAIN_FACE. */
#include "bench.h"

typedef struct face_case {
    const bench *run;
    kkh_bake_options options;
    kkh_look *look;
    kkh_human *human;
    const char *slider;
} face_case;

static void bake(void *user, uint32_t turn)
{
    const face_case *person = user;
    kkh_error error;
    kkh_human *human = kkh_bake(bench_person(person->run, turn), &person->options, &error);
    bench_require(human != NULL, &error);
    kkh_human_destroy(human);
}

/* With no slider, it drags the skin's colour. */
static void drag(void *user, uint32_t turn)
{
    const face_case *person = user;
    const float value = (float)(turn % 50) / 100.0f;
    kkh_error error = {KKH_ERROR_ARGUMENT, "the pack lacks a slider of the face"};
    const kkh_status set =
        person->slider ? kkh_look_set(person->look, person->slider, value)
                       : kkh_look_set_colour(person->look, KKH_COLOUR_SKIN,
                                             (const float[3]){0.4f + value, 0.3f + value, 0.2f + value});
    bench_require(set == KKH_OK && kkh_reshape(person->human, person->look, NULL, &error) == KKH_OK, &error);
}

static void compare(bench *run, const char *name, void (*work)(void *, uint32_t), const char *slider)
{
    if (!bench_wants(run, name))
        return;
    kkh_error error;
    face_case people[2];
    for (size_t plain = 0; plain < 2; plain++) {
        face_case *person = &people[plain];
        *person = (face_case){.run = run, .slider = slider, .look = kkh_look_create(run->pack, &error)};
        person->options =
            (kkh_bake_options){.size = sizeof(kkh_bake_options), .flags = plain ? KKH_BAKE_PLAIN_FACE : 0};
        person->human = person->look ? kkh_bake(person->look, &person->options, &error) : NULL;
        bench_require(person->human != NULL, &error);
    }
    const bench_times times = bench_compare((bench_work){work, &people[0]}, (bench_work){work, &people[1]});
    bench_report(run, name, times, 0.0);
    bench_figure(run, "added_us", times.ours_us - times.baseline_us);
    for (size_t plain = 0; plain < 2; plain++) {
        kkh_human_destroy(people[plain].human);
        kkh_look_destroy(people[plain].look);
    }
}

/* A pack's first bake, which draws the textures. */
static double first_bake_us(const bench *run, uint32_t flags)
{
    double times[3];
    for (size_t round = 0; round < 3; round++) {
        kkh_error error;
        kkh_pack *pack = kkh_pack_open(run->pack_path, NULL, &error);
        kkh_look *look = pack ? kkh_look_create(pack, &error) : NULL;
        bench_require(look != NULL, &error);
        const double start = bench_now_us();
        kkh_human *human =
            kkh_bake(look, &(kkh_bake_options){.size = sizeof(kkh_bake_options), .flags = flags}, &error);
        times[round] = bench_now_us() - start;
        bench_require(human != NULL, &error);
        kkh_human_destroy(human);
        kkh_look_destroy(look);
        kkh_pack_destroy(pack);
    }
    return bench_median(times, 3);
}

void bench_face(bench *run)
{
    compare(run, "face_parts_bake", bake, NULL);
    compare(run, "face_parts_drag_chin", drag, "chin/chin-width-decr|incr");
    compare(run, "face_parts_drag_eye", drag, "eyes/l-eye-scale-decr|incr");
    compare(run, "face_parts_drag_colour", drag, NULL);
    if (!bench_wants(run, "face_parts_first_bake"))
        return;
    const double plain_us = first_bake_us(run, KKH_BAKE_PLAIN_FACE);
    bench_report(run, "face_parts_first_bake", (bench_times){first_bake_us(run, 0), plain_us}, 0.0);
}
