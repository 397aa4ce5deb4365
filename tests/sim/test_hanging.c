/* Skirts, coats and capes with skinning alone, as in a .glb. The bounds are just above the figures of
 * docs/quality.md. */
#include "stage.h"

enum {
    MOMENTS = 4
};

/* Percentages for each clip. */
typedef struct bounds {
    double inverted[STAGE_CLIPS], through[STAGE_CLIPS];
} bounds;

typedef struct tallies {
    tally inverted[STAGE_CLIPS], through[STAGE_CLIPS];
} tallies;

static void watch(actor it, const char *garment, tallies *sums)
{
    for (stage_clip clip = 0; clip < STAGE_CLIPS; clip++) {
        actor_play(&it, clip);
        for (int moment = 0; moment < (clip == STAGE_SIT ? 1 : MOMENTS); moment++) {
            /* Each is at another point of the half cycle. */
            actor_advance(&it, 0.375f * kkh_motion_describe(it.motion)->duration);
            actor_draw(&it);
            tally_add(&sums->inverted[clip], count_inverted(&it, garment));
            tally_add(&sums->through[clip], count_through(&it, garment, NULL));
        }
    }
    actor_destroy(&it);
}

static void assert_within(const tallies *sums, bounds most)
{
    bool holds = true;
    for (stage_clip clip = 0; clip < STAGE_CLIPS; clip++) {
        const double inverted = tally_percent(sums->inverted[clip]);
        const double through = tally_percent(sums->through[clip]);
        print_message("%-18s %.2f%% inverted, %.2f%% through\n", stage_clip_names[clip], inverted, through);
        holds = holds && sums->through[clip].count > 0 && inverted <= most.inverted[clip] &&
                through <= most.through[clip];
    }
    assert_true(holds);
}

static void they_hang_on_both_skeletons(void **state)
{
    (void)state;
    static const char *const garments[] = {"long skirt", "robe", "skirt", "tea dress", "long coat", "cape"};
    tallies sums = {0};
    for (uint32_t at = 0; at < sizeof garments / sizeof *garments; at++)
        watch(
            actor_in(at % STAGE_PEOPLE, garments[at], (kkh_bake_options){.skeleton = (kkh_skeleton)(at % 2)}),
            garments[at], &sums);
    assert_within(&sums, (bounds){{0.2, 0.9, 2.0, 0.7, 0.1, 0.5}, {0.1, 0.2, 2.2, 0.2, 0.1, 0.1}});
}

static void close_skirts_hang_on_every_build(void **state)
{
    (void)state;
    static const char *const garments[] = {"mini skirt", "pencil skirt"};
    tallies sums = {0};
    for (uint32_t at = 0; at < 2 * STAGE_PEOPLE; at++)
        watch(actor_in(at / 2, garments[at % 2], (kkh_bake_options){.skeleton = (kkh_skeleton)(at / 2 % 2)}),
              garments[at % 2], &sums);
    assert_within(&sums, (bounds){{0.3, 0.8, 3.5, 1.8, 0.4, 0.7}, {0.1, 0.2, 1.5, 0.3, 0.1, 0.1}});
}

static void they_hang_on_a_body_from_a_file(void **state)
{
    (void)state;
    kkh_model *model = kkh_model_load(
        test_shared_path("data/ual/base-characters/Superhero_Male_FullBody.gltf").text, NULL, NULL);
    kkh_look *look = stage_look(0, "long skirt");
    tallies sums = {0};
    watch(actor_of(kkh_dress(kkh_model_body(model), look, NULL, NULL)), "long skirt", &sums);
    assert_within(&sums, (bounds){{0.1, 0.7, 1.4, 0.3, 0.1, 0.3}, {0.2, 1.0, 2.6, 0.2, 0.2, 0.9}});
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
    assert_true(tally_percent(count_through(&it, "long skirt", NULL)) > 10.0);
    assert_true(count_inverted(&it, "long skirt").faults > 20);
    actor_destroy(&it);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(they_hang_on_both_skeletons), cmocka_unit_test(close_skirts_hang_on_every_build),
        cmocka_unit_test(they_hang_on_a_body_from_a_file), cmocka_unit_test(bad_weights_fail_the_measures)};
    return RUN_TESTS(tests);
}
