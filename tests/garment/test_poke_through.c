/* How many of the drawn vertices that clothes cover come through them, on 50 people, at rest and through a
 * walk, a jog, a crouch and sitting. The aim for one person is 3,000 in a million. Bounds above that count
 * deep vertices too, and are the figures of docs/quality.md. */
#include "fitting_room.h"

#include <stdlib.h>
#include <string.h>

enum {
    PEOPLE = 50,
    COSTUMES = 8,
    MOST_ON_ALL = 1000 /* showing vertices in a million that are drawn and covered */
};

/* In a million, like MOST_ON_ALL. */
typedef struct bounds {
    uint64_t on_one;
    uint64_t on_all_with_deep;
    uint64_t on_one_with_deep;
} bounds;

/* Hoods, long coats, armour and open shoes, which the fitting room's outfits lack. */
static const char *const costumes[COSTUMES] = {"hoodie,jeans,sandals",
                                               "blouse,skirt,trench coat,heels",
                                               "t-shirt,jeans,parka,boots",
                                               "polo,trousers,lab coat,shoes",
                                               "kimono,sandals",
                                               "robe,ankle boots",
                                               "tunic,leggings,leather armour,knee boots,cape",
                                               "plate armour,plate greaves,boots,cloak"};

static const char *outfit_at(uint32_t index)
{
    return index < ROOM_OUTFITS ? room_outfit(index) : costumes[index - ROOM_OUTFITS];
}

/* What is covered is decided on the default adult or child, so that cloth which misses another body is
 * noticed. */
static room_layers *layers_of(uint32_t outfit, const kkh_look *person)
{
    const bool minor = kkh_look_get(person, "macrodetails/Age") < kkh_age_from_years(18.0f);
    static room_layers *known[2][ROOM_OUTFITS + COSTUMES];
    room_layers **layers = &known[minor][outfit];
    if (!*layers) {
        kkh_look *look = kkh_look_create(test_pack(), NULL);
        if (minor)
            kkh_look_set(look, "macrodetails/Age", kkh_age_from_years(17.0f));
        room_wear(look, outfit_at(outfit));
        kkh_human *human = room_bake(look, 0);
        *layers = room_layers_find(kkh_human_body(human));
        kkh_human_destroy(human);
        kkh_look_destroy(look);
    }
    return *layers;
}

static uint64_t share_with_deep(room_tally tally)
{
    return (tally.showing + tally.deep_showing) * 1000000 / (tally.drawn + tally.deep);
}

/* `clips` is NULL for the rest pose. */
static void watch_everyone(const char *what, const kkh_clips *clips, uint32_t clip, bool in_costume,
                           bounds most)
{
    (void)test_makehuman_pack(); /* the bounds are for its people */
    room_tally total = {0};
    uint64_t worst = 0;
    uint64_t worst_with_deep = 0;
    for (uint32_t person = 0; person < (in_costume ? 3 * COSTUMES : PEOPLE); person++) {
        const uint32_t outfit = in_costume ? ROOM_OUTFITS + person % COSTUMES : person % ROOM_OUTFITS;
        kkh_look *look = room_person(person);
        room_wear(look, outfit_at(outfit));
        kkh_human *human = room_bake(look, 0);
        const kkh_body *body = kkh_human_body(human);
        const room_tally tally =
            clips ? room_watch_clip(layers_of(outfit, look), body, clips, clip, (float)person / PEOPLE)
                  : room_look_for_gaps(layers_of(outfit, look), body->positions, body->normals);
        room_tally_add(&total, tally);
        if (tally.showing * 1000000 / tally.drawn > worst)
            worst = tally.showing * 1000000 / tally.drawn;
        if (share_with_deep(tally) > worst_with_deep)
            worst_with_deep = share_with_deep(tally);
        kkh_human_destroy(human);
        kkh_look_destroy(look);
    }
    const uint64_t overall = total.showing * 1000000 / total.drawn;
    print_message("%s: of a million drawn vertices that are covered, %u show, and %u on the worst person\n",
                  what, (unsigned)overall, (unsigned)worst);
    print_message("  with those deep inside, %u and %u\n", (unsigned)share_with_deep(total),
                  (unsigned)worst_with_deep);
    assert_in_range(overall, 0, MOST_ON_ALL);
    assert_in_range(worst, 0, most.on_one);
    assert_in_range(share_with_deep(total), 0, most.on_all_with_deep);
    assert_in_range(worst_with_deep, 0, most.on_one_with_deep);
}

static void watch_file(const char *name, bool in_costume, bounds most)
{
    kkh_error error;
    kkh_clips *clips =
        kkh_clips_load(test_shared_path("data/ual/def53/clips/%s.glb", name).text, NULL, &error);
    assert_non_null(clips);
    watch_everyone(name, clips, 0, in_costume, most);
    kkh_clips_destroy(clips);
}

static void little_shows_at_rest(void **state)
{
    (void)state;
    watch_everyone("at rest", NULL, 0, false, (bounds){1100, 40, 1000});
}

static void little_shows_in_a_walk(void **state)
{
    (void)state;
    watch_file("Walk_Loop", false, (bounds){1300, 170, 1800});
}

static void little_shows_in_a_jog(void **state)
{
    (void)state;
    watch_file("Jog_Fwd_Loop", false, (bounds){2500, 700, 9500});
}

static void little_shows_through_costumes(void **state)
{
    (void)state;
    watch_file("Walk_Loop", true, (bounds){2000, 900, 3500});
}

static void little_shows_in_a_crouch_or_a_chair(void **state)
{
    (void)state;
    kkh_clips *clips = kkh_clips_load(
        test_shared_path("data/ual/def53/AnimationLibrary_Godot_Standard.gltf").text, NULL, NULL);
    assert_non_null(clips);
    watch_everyone("crouching", clips, kkh_clips_find(clips, "Crouch_Fwd_Loop"), false,
                   (bounds){3000, 750, 4200});
    watch_everyone("sitting", clips, kkh_clips_find(clips, "Sitting_Idle_Loop"), false,
                   (bounds){2200, 180, 3000});
    kkh_clips_destroy(clips);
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
        const room_tally tally = room_look_for_gaps(layers_of(outfit, look), shrunk, body->normals);
        assert_true(tally.showing * 20 > tally.drawn);
        free(shrunk);
        kkh_human_destroy(human);
        kkh_look_destroy(look);
    }
}

/* The skirt's far wall must not excuse a leg that is through its near one. */
static void legs_through_a_wide_skirt_fail_the_measure(void **state)
{
    (void)state;
    kkh_look *look = kkh_look_create(test_pack(), NULL);
    room_wear(look, "sweater,long skirt");
    kkh_human *human = room_bake(look, 0);
    const kkh_body *body = kkh_human_body(human);
    room_layers *layers = room_layers_find(body);
    const room_tally before = room_look_for_gaps(layers, body->positions, body->normals);
    const kkh_surface *skirt = room_surface(body, "long skirt");
    float *narrowed = calloc(body->vertex_count, 3 * sizeof(float));
    memcpy(narrowed, body->positions, 3 * sizeof(float) * body->vertex_count);
    for (uint32_t at = 0; at < skirt->index_count; at++) {
        const size_t x = 3 * (size_t)body->indices[skirt->first_index + at];
        narrowed[x] = 0.75f * body->positions[x];
    }
    const room_tally after = room_look_for_gaps(layers, narrowed, body->normals);
    print_message("a skirt a quarter too narrow: %u of %u show, and %u before\n", (unsigned)after.showing,
                  (unsigned)after.drawn, (unsigned)before.showing);
    assert_true(before.showing * 1000 < 3 * before.drawn);
    assert_true(after.showing * 100 > 2 * after.drawn);
    free(narrowed);
    room_layers_destroy(layers);
    kkh_human_destroy(human);
    kkh_look_destroy(look);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(little_shows_at_rest),
                                       cmocka_unit_test(little_shows_in_a_walk),
                                       cmocka_unit_test(little_shows_in_a_jog),
                                       cmocka_unit_test(little_shows_through_costumes),
                                       cmocka_unit_test(little_shows_in_a_crouch_or_a_chair),
                                       cmocka_unit_test(clothes_that_are_too_tight_fail_the_measure),
                                       cmocka_unit_test(legs_through_a_wide_skirt_fail_the_measure)};
    return RUN_TESTS(tests);
}
