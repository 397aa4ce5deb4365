/* Under 0.1% of covered vertices may show, on 50 people, at rest and through a walk and a jog. */
#include "fitting_room.h"

#include <stdlib.h>

enum {
    PEOPLE = 50
};

/* What is covered is decided on the default person, so that cloth which misses another body is noticed. */
static room_layers *layers_of(uint32_t outfit)
{
    static room_layers *known[ROOM_OUTFITS];
    room_layers **layers = &known[outfit % ROOM_OUTFITS];
    if (!*layers) {
        kkh_look *look = kkh_look_create(test_pack(), NULL);
        room_wear(look, room_outfit(outfit));
        kkh_human *human = room_bake(look, 0);
        *layers = room_layers_find(kkh_human_body(human));
        kkh_human_destroy(human);
        kkh_look_destroy(look);
    }
    return *layers;
}

/* `clips` is NULL for the rest pose. */
static void watch_everyone(const char *what, const kkh_clips *clips)
{
    room_tally total = {0};
    uint64_t worst = 0;
    for (uint32_t person = 0; person < PEOPLE; person++) {
        kkh_look *look = room_person(person);
        room_wear(look, room_outfit(person));
        kkh_human *human = room_bake(look, 0);
        const kkh_body *body = kkh_human_body(human);
        const room_tally tally = clips
                                     ? room_watch_clip(layers_of(person), body, clips, (float)person / PEOPLE)
                                     : room_look_for_gaps(layers_of(person), body->positions, body->normals);
        room_tally_add(&total, tally);
        if (tally.showing * 1000000 / tally.covered > worst)
            worst = tally.showing * 1000000 / tally.covered;
        kkh_human_destroy(human);
        kkh_look_destroy(look);
    }
    print_message("%s: %u of a million covered vertices show (%u of a million that are drawn; %u on the "
                  "worst person)\n",
                  what, (unsigned)(total.showing * 1000000 / total.covered),
                  (unsigned)(total.showing * 1000000 / total.drawn), (unsigned)worst);
    assert_true(total.showing * 1000 < total.covered);
}

static void watch_file(const char *name)
{
    kkh_error error;
    kkh_clips *clips =
        kkh_clips_load(test_shared_path("data/ual/def53/clips/%s.glb", name).text, NULL, &error);
    assert_non_null(clips);
    watch_everyone(name, clips);
    kkh_clips_destroy(clips);
}

static void little_shows_at_rest(void **state)
{
    (void)state;
    watch_everyone("at rest", NULL);
}

static void little_shows_in_a_walk(void **state)
{
    (void)state;
    watch_file("Walk_Loop");
}

static void little_shows_in_a_jog(void **state)
{
    (void)state;
    watch_file("Jog_Fwd_Loop");
}

static void clothes_that_are_too_tight_fail_the_measure(void **state)
{
    (void)state;
    for (uint32_t outfit = 4; outfit <= 6; outfit++) {
        kkh_look *look = room_person(ROOM_EXTREMES + outfit);
        room_wear(look, room_outfit(outfit));
        kkh_human *human = room_bake(look, 0);
        const kkh_body *body = kkh_human_body(human);
        float *shrunk = calloc(body->vertex_count, 3 * sizeof(float));
        for (size_t at = 0; at < 3 * (size_t)body->vertex_count; at++)
            shrunk[at] = body->positions[at] -
                         (body->source_vertex[at / 3] == KKH_NONE ? 0.01f * body->normals[at] : 0.0f);
        const room_tally tally = room_look_for_gaps(layers_of(outfit), shrunk, body->normals);
        assert_true(tally.showing * 100 > tally.covered);
        free(shrunk);
        kkh_human_destroy(human);
        kkh_look_destroy(look);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(little_shows_at_rest),
                                       cmocka_unit_test(little_shows_in_a_walk),
                                       cmocka_unit_test(little_shows_in_a_jog),
                                       cmocka_unit_test(clothes_that_are_too_tight_fail_the_measure)};
    return RUN_TESTS(tests);
}
