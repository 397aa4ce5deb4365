/* Skirts, coats and capes with skinning alone, as in a .glb. The bounds are just above the figures of
 * docs/quality.md. */
#include "stage.h"

enum {
    MOMENTS = 4
};

/* Percentages. */
enum {
    INVERTED,
    INVERTED_IN_SIGHT,
    THROUGH,
    THROUGH_IN_SIGHT,
    PIERCED,
    MEASURES
};

typedef struct tallies {
    tally inverted[STAGE_CLIPS], through[STAGE_CLIPS], pierced[STAGE_CLIPS];
} tallies;

static void watch(actor it, const char *garment, tallies *sums)
{
    for (stage_clip clip = 0; clip < STAGE_CLIPS; clip++) {
        actor_play(&it, clip);
        for (int moment = 0; moment < (clip == STAGE_SIT ? 1 : MOMENTS); moment++) {
            /* Each is at another point of the half cycle. */
            actor_advance(&it, 0.375f * kkh_motion_describe(it.motion)->duration);
            actor_draw(&it);
            actor_watch(&it);
            tally_add(&sums->inverted[clip], count_inverted(&it, garment));
            tally_add(&sums->through[clip], count_through(&it, garment, NULL));
            tally_add(&sums->pierced[clip], count_pierced(&it, garment));
        }
    }
    actor_destroy(&it);
}

static void assert_within(const tallies *sums, const double most[STAGE_CLIPS][MEASURES])
{
    bool holds = true;
    for (stage_clip clip = 0; clip < STAGE_CLIPS; clip++) {
        const double found[MEASURES] = {
            tally_percent(sums->inverted[clip]), percent_in_sight(sums->inverted[clip]),
            tally_percent(sums->through[clip]), percent_in_sight(sums->through[clip]),
            tally_percent(sums->pierced[clip])};
        print_message("%-18s %.2f%% inverted (%.2f%% in sight), %.2f%% through (%.2f%%), %.0f%% pierced\n",
                      stage_clip_names[clip], found[INVERTED], found[INVERTED_IN_SIGHT], found[THROUGH],
                      found[THROUGH_IN_SIGHT], found[PIERCED]);
        holds = holds && sums->through[clip].count > 0;
        for (size_t measure = 0; measure < MEASURES; measure++)
            holds = holds && found[measure] <= most[clip][measure];
    }
    assert_true(holds);
}

static void they_hang_on_both_skeletons(void **state)
{
    (void)state;
    static const char *const garments[] = {"long skirt", "robe", "skirt", "tea dress", "long coat", "cape"};
    static const double most[STAGE_CLIPS][MEASURES] = {{0.1, 0.1, 0.05, 0.05, 0},  {0.55, 0.4, 0.15, 0.1, 0},
                                                       {1.9, 0.4, 2.2, 0.2, 0},    {0.25, 0.1, 0.05, 0.05, 0},
                                                       {0.1, 0.05, 0.05, 0.05, 0}, {0.25, 0.1, 0.1, 0.1, 0}};
    tallies sums = {0};
    for (uint32_t at = 0; at < KKH_COUNT_OF(garments); at++)
        watch(
            actor_in(at % STAGE_PEOPLE, garments[at], (kkh_bake_options){.skeleton = (kkh_skeleton)(at % 2)}),
            garments[at], &sums);
    assert_within(&sums, most);
}

static void close_skirts_hang_on_every_build(void **state)
{
    (void)state;
    static const char *const garments[] = {"mini skirt", "pencil skirt"};
    static const double most[STAGE_CLIPS][MEASURES] = {
        {0.1, 0.1, 0.05, 0.05, 0}, {0.5, 0.4, 0.1, 0.05, 3},  {2.1, 0.5, 1.5, 0.05, 7},
        {0.7, 0.2, 0.3, 0.05, 0},  {0.1, 0.1, 0.05, 0.05, 0}, {0.15, 0.15, 0.05, 0.05, 3}};
    tallies sums = {0};
    for (uint32_t at = 0; at < 2 * STAGE_PEOPLE; at++)
        watch(actor_in(at / 2, garments[at % 2], (kkh_bake_options){.skeleton = (kkh_skeleton)(at / 2 % 2)}),
              garments[at % 2], &sums);
    assert_within(&sums, most);
}

/* These leave the least room, and the most of the legs drawn. */
static void narrow_cuts_hang_over_trousers(void **state)
{
    (void)state;
    static const char *const outfits[STAGE_PEOPLE][2] = {
        {"tunic", "tunic,trousers"}, {"lab coat", "lab coat,trousers"}, {"trench coat", "trench coat,jeans"}};
    static const double most[STAGE_CLIPS][MEASURES] = {
        {0.1, 0.1, 0.05, 0.05, 0}, {0.45, 0.25, 0.2, 0.2, 0}, {2.8, 0.2, 4.6, 0.1, 0},
        {0.7, 0.1, 0.05, 0.05, 0}, {0.1, 0.1, 0.05, 0.05, 0}, {0.25, 0.15, 0.15, 0.15, 0}};
    tallies sums = {0};
    for (uint32_t at = 0; at < STAGE_PEOPLE; at++)
        watch(actor_in(at, outfits[at][1], (kkh_bake_options){.skeleton = KKH_SKELETON_UAL}), outfits[at][0],
              &sums);
    assert_within(&sums, most);
}

static void they_hang_on_a_body_from_a_file(void **state)
{
    (void)state;
    static const double most[STAGE_CLIPS][MEASURES] = {
        {0.1, 0.05, 0.05, 0.05, 0},  {0.15, 0.05, 0.4, 0.4, 0},  {1.1, 0.25, 2.2, 0.6, 0},
        {0.05, 0.05, 0.05, 0.05, 0}, {0.1, 0.05, 0.05, 0.05, 0}, {0.15, 0.05, 0.5, 0.45, 0}};
    kkh_model *model = kkh_model_load(
        test_shared_path("data/ual/base-characters/Superhero_Male_FullBody.gltf").text, NULL, NULL);
    kkh_look *look = stage_look(0, "long skirt");
    tallies sums = {0};
    watch(actor_of(kkh_dress(kkh_model_body(model), look, NULL, NULL)), "long skirt", &sums);
    assert_within(&sums, most);
    kkh_look_destroy(look);
    kkh_model_destroy(model);
}

/* With each vertex on the nearer thigh alone, the skirt tears at the middle and the shins come through. */
static void bad_weights_fail_the_measures(void **state)
{
    (void)state;
    actor it = actor_in(0, "long skirt", (kkh_bake_options){.skeleton = KKH_SKELETON_UAL});
    actor_play(&it, STAGE_CROUCH);
    actor_advance(&it, 0.0f);
    const uint16_t thighs[2] = {(uint16_t)kkh_rig_find_role(it.body->rig, "thigh_l"),
                                (uint16_t)kkh_rig_find_role(it.body->rig, "thigh_r")};
    for (size_t at = 0; at < 4 * (size_t)it.body->vertex_count; at++)
        if (it.body->source_vertex[at / 4] == KKH_NONE)
            ((uint16_t *)it.body->joints)[at] = thighs[kkh_v3_at(it.body->positions, at / 4).x < 0.0f];
    actor_draw(&it);
    actor_watch(&it);
    assert_true(percent_in_sight(count_through(&it, "long skirt", NULL)) > 10.0);
    const tally inverted = count_inverted(&it, "long skirt");
    assert_true(inverted.faults > 20 && inverted.seen > 0);
    assert_true(count_pierced(&it, "long skirt").faults > 0);
    actor_destroy(&it);
}

static void what_is_inside_a_skirt_is_out_of_sight(void **state)
{
    (void)state;
    actor it = actor_in(0, "long skirt", (kkh_bake_options){.skeleton = KKH_SKELETON_UAL});
    actor_draw(&it);
    actor_watch(&it);
    assert_false(is_in_sight(&it, kkh_v3(0.0f, 0.4f, 0.0f)));
    assert_true(is_in_sight(&it, kkh_v3(0.0f, 0.4f, 0.4f)));
    actor_destroy(&it);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(they_hang_on_both_skeletons),
                                       cmocka_unit_test(close_skirts_hang_on_every_build),
                                       cmocka_unit_test(narrow_cuts_hang_over_trousers),
                                       cmocka_unit_test(they_hang_on_a_body_from_a_file),
                                       cmocka_unit_test(bad_weights_fail_the_measures),
                                       cmocka_unit_test(what_is_inside_a_skirt_is_out_of_sight)};
    return RUN_TESTS(tests);
}
