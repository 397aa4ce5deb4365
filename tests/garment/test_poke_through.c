/* How many of the drawn vertices that clothes cover come through them, at rest and through a walk, a jog, a
 * crouch and sitting. The aims are 1,000 in a million on all, and 3,000 on the worst person. Bounds above
 * those are the figures of docs/quality.md.
 *
 * `test_garment_poke_through FIRST COUNT` reports on other random people, and on every extreme in every
 * outfit. */
#include "fitting_room.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

enum {
    POSES = 5,
    COSTUMES = 8,
    OUTFITS = ROOM_OUTFITS + COSTUMES,
    AIM_ON_ALL = 1000,
    AIM_ON_ONE = 3000
};

static const char *const clip_names[POSES] = {NULL, "Walk_Loop", "Jog_Fwd_Loop", "Crouch_Fwd_Loop",
                                              "Sitting_Idle_Loop"};

/* Hoods, long coats, armour and open shoes, which the fitting room's outfits lack. */
static const char *const costumes[COSTUMES] = {"hoodie,jeans,sandals",
                                               "blouse,skirt,trench coat,heels",
                                               "t-shirt,jeans,parka,boots",
                                               "polo,trousers,lab coat,shoes",
                                               "kimono,sandals",
                                               "robe,ankle boots",
                                               "tunic,leggings,leather armour,knee boots,cape",
                                               "plate armour,plate greaves,boots,cloak"};

static uint32_t first_seed = 1, seed_count = 48, outfits_each = 3;
static bool is_survey; /* of other people than the bounds are for */

/* Shares are in a million. */
typedef struct findings {
    room_tally total;
    uint32_t people, people_over_aim;
    uint64_t worst, worst_with_deep;
} findings;

static uint64_t share_of(room_tally tally)
{
    return tally.showing * 1000000 / tally.drawn;
}

static uint64_t share_with_deep(room_tally tally)
{
    return (tally.showing + tally.deep_showing) * 1000000 / (tally.drawn + tally.deep);
}

/* What is covered is decided on the default adult or child in the same clothes, so that cloth which misses
 * another body is noticed. */
static room_layers *layers_of(const kkh_look *person)
{
    kkh_look *look = kkh_look_create(test_pack(), NULL), *plain = kkh_look_create(test_pack(), NULL);
    assert_int_equal(kkh_look_copy(look, person, NULL), KKH_OK);
    for (uint32_t slider = 0; kkh_pack_slider(test_pack(), slider); slider++)
        kkh_look_set_at(look, slider, kkh_look_get_at(plain, slider));
    kkh_look_set_ancestry(look, 1.0f, 1.0f, 1.0f);
    if (kkh_look_get(person, "macrodetails/Age") < kkh_age_from_years(18.0f))
        kkh_look_set(look, "macrodetails/Age", kkh_age_from_years(17.0f));
    kkh_human *human = room_bake(look, 0);
    room_layers *layers = room_layers_find(kkh_human_body(human));
    kkh_human_destroy(human);
    kkh_look_destroy(plain);
    kkh_look_destroy(look);
    return layers;
}

/* It destroys the look. */
static void watch(kkh_look *look, const kkh_clips *clips, findings found[POSES])
{
    room_layers *layers = layers_of(look);
    kkh_human *human = room_bake(look, 0);
    const kkh_body *body = kkh_human_body(human);
    for (findings *pose = found; pose < found + POSES; pose++) {
        const char *clip = clip_names[pose - found];
        const float phase = (float)(pose->people++ * 37 % 100) / 100.0f;
        const room_tally tally =
            clip ? room_watch_clip(layers, body, clips, kkh_clips_find(clips, clip), phase)
                 : room_look_for_gaps(layers, body->positions, body->normals);
        room_tally_add(&pose->total, tally);
        pose->people_over_aim += share_of(tally) > AIM_ON_ONE;
        if (share_of(tally) > pose->worst)
            pose->worst = share_of(tally);
        if (share_with_deep(tally) > pose->worst_with_deep)
            pose->worst_with_deep = share_with_deep(tally);
    }
    kkh_human_destroy(human);
    room_layers_destroy(layers);
    kkh_look_destroy(look);
}

static kkh_clips *load_clips(void)
{
    (void)test_makehuman_pack(); /* the bounds are for its people */
    kkh_clips *clips = kkh_clips_load(
        test_shared_path("data/ual/def53/AnimationLibrary_Godot_Standard.gltf").text, NULL, NULL);
    assert_non_null(clips);
    return clips;
}

typedef struct bounds {
    uint64_t on_one, on_all_with_deep, on_one_with_deep;
} bounds;

static void assert_within(const findings found[POSES], const bounds most[POSES])
{
    for (size_t pose = 0; pose < POSES; pose++)
        print_message(
            "%-17s %4u in a million show, %5u on the worst, %2u of %u over the aim; with deep %4u, %5u\n",
            pose > 0 ? clip_names[pose] : "at rest", (unsigned)share_of(found[pose].total),
            (unsigned)found[pose].worst, (unsigned)found[pose].people_over_aim, (unsigned)found[pose].people,
            (unsigned)share_with_deep(found[pose].total), (unsigned)found[pose].worst_with_deep);
    for (size_t pose = 0; !is_survey && pose < POSES; pose++) {
        assert_in_range(share_of(found[pose].total), 0, AIM_ON_ALL);
        assert_in_range(found[pose].worst, 0, most[pose].on_one);
        assert_in_range(share_with_deep(found[pose].total), 0, most[pose].on_all_with_deep);
        assert_in_range(found[pose].worst_with_deep, 0, most[pose].on_one_with_deep);
    }
}

static void little_shows_on_random_people(void **state)
{
    (void)state;
    /* These go under cloth, and the measure takes an accessory to be over it. */
    static const char *const left_off[] = {"watch", "tie", "necklace"};
    kkh_clips *clips = load_clips();
    findings found[POSES] = {0};
    for (uint32_t seed = first_seed; seed < first_seed + seed_count; seed++) {
        kkh_look *look = kkh_look_create(test_pack(), NULL);
        assert_int_equal(kkh_look_randomise(look, seed, NULL, NULL), KKH_OK);
        (void)kkh_look_remove_item(look, KKH_LOOK_HAIR, NULL);
        (void)kkh_look_remove_item(look, KKH_LOOK_BEARD, NULL);
        for (size_t at = 0; at < KKH_COUNT_OF(left_off); at++)
            (void)kkh_look_take_off(look, left_off[at]);
        watch(look, clips, found);
    }
    kkh_clips_destroy(clips);
    assert_within(found, (bounds[POSES]){{AIM_ON_ONE, AIM_ON_ALL, AIM_ON_ONE},
                                         {AIM_ON_ONE, AIM_ON_ALL, AIM_ON_ONE},
                                         {AIM_ON_ONE, AIM_ON_ALL, 3800},
                                         {AIM_ON_ONE, AIM_ON_ALL, 4500},
                                         {AIM_ON_ONE, AIM_ON_ALL, 3900}});
}

/* A stride that shares no factor with the count of outfits deals them all out. */
static void little_shows_on_extreme_bodies(void **state)
{
    (void)state;
    kkh_clips *clips = load_clips();
    findings found[POSES] = {0};
    for (uint32_t turn = 0; turn < ROOM_EXTREMES * outfits_each; turn++) {
        const uint32_t outfit = 7 * turn % OUTFITS;
        kkh_look *look = room_person(turn / outfits_each);
        room_wear(look, outfit < ROOM_OUTFITS ? room_outfit(outfit) : costumes[outfit - ROOM_OUTFITS]);
        watch(look, clips, found);
    }
    kkh_clips_destroy(clips);
    assert_within(found, (bounds[POSES]){{AIM_ON_ONE, AIM_ON_ALL, AIM_ON_ONE},
                                         {AIM_ON_ONE, AIM_ON_ALL, 3700},
                                         {12500, 1450, 12000},
                                         {17500, 1600, 14000},
                                         {5900, AIM_ON_ALL, 8400}});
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
        room_layers *layers = layers_of(look);
        const room_tally tally = room_look_for_gaps(layers, shrunk, body->normals);
        assert_true(tally.showing * 20 > tally.drawn);
        room_layers_destroy(layers);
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

int main(int count, char **words)
{
    if (count == 3) {
        first_seed = (uint32_t)strtoul(words[1], NULL, 10);
        seed_count = (uint32_t)strtoul(words[2], NULL, 10);
        outfits_each = OUTFITS;
        is_survey = true;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(little_shows_on_random_people),
                                       cmocka_unit_test(little_shows_on_extreme_bodies),
                                       cmocka_unit_test(clothes_that_are_too_tight_fail_the_measure),
                                       cmocka_unit_test(legs_through_a_wide_skirt_fail_the_measure)};
    return RUN_TESTS(tests);
}
