/* Presets, variations, locks, families, measures, pulling, and hiding what is in the way. */
#include "session.h"

#include "base/maths.h"
#include "fitted/parts.h"

static const kkh_body *body_of(const kkh_creator *creator)
{
    return kkh_human_body(kkh_creator_get_info(creator)->human);
}

static bool shows(kkh_creator *creator, const char *name)
{
    for (int frame = 0; frame < 4; frame++)
        (void)update(creator, 1.0f);
    for (uint32_t at = 0; at < body_of(creator)->surface_count; at++)
        if (kkh_surface_is_of(&body_of(creator)->surfaces[at], name))
            return true;
    return false;
}

static void uncover(kkh_creator *creator, const char *control)
{
    assert_int_equal(kkh_creator_uncover(creator, control ? control_named(creator, control) : KKH_NONE, NULL),
                     KKH_OK);
}

static void only_what_covers_a_part_is_hidden(void **state)
{
    (void)state;
    kkh_creator *creator = open_creator((kkh_creator_options){0});
    choose(creator, "hair", "bob");
    choose(creator, "outer", "parka");
    const kkh_look dressed = *look_of(creator);
    assert_true(shows(creator, "hair"));
    uncover(creator, "nose/nose-point-down|up");
    uncover(creator, AGE);
    assert_false(kkh_creator_get_info(creator)->uncovered);
    uncover(creator, RIGHT_EAR);
    assert_true(!shows(creator, "hair") && shows(creator, "parka"));
    uncover(creator, "stomach/stomach-tone-decr|incr");
    assert_true(!shows(creator, "parka") && !shows(creator, "t-shirt") && shows(creator, "sneakers"));
    uncover(creator, NULL);
    assert_true(shows(creator, "hair"));
    uncover(creator, "long-ears");
    assert_false(shows(creator, "hair"));
    uncover(creator, NULL);
    kkh_creator_hide(creator, KKH_HIDE_CLOTHES);
    assert_true(shows(creator, "hair") && !shows(creator, "sneakers"));
    assert_true(kkh_look_equals(look_of(creator), &dressed));
    choose(creator, "shoes", "boots"); /* which the player would not otherwise see */
    assert_true(shows(creator, "boots") && kkh_creator_get_info(creator)->hidden == 0);
    kkh_creator_destroy(creator);
}

static void every_preset_and_outfit_can_be_chosen_and_then_reads_as_chosen(void **state)
{
    (void)state;
    static const char *const controls[] = {"outfit",      "people",      "body-preset",  "face-preset",
                                           "eyes-preset", "nose-preset", "mouth-preset", "ears-preset"};
    kkh_error error;
    kkh_creator *creator = open_creator((kkh_creator_options){0});
    assert_true(kkh_creator_control(creator, control_named(creator, "people"))->option_count >= 16);
    for (size_t at = 0; at < KKH_COUNT_OF(controls); at++) {
        const uint32_t control = control_named(creator, controls[at]);
        for (uint32_t option = 0; option < kkh_creator_control(creator, control)->option_count; option++) {
            assert_ok(kkh_creator_choose(creator, control, option, &error), error);
            assert_true(kkh_creator_is_chosen(creator, control, option));
            assert_false(option > 0 && kkh_creator_is_chosen(creator, control, option - 1));
        }
    }
    kkh_creator_destroy(creator);
}

static void a_games_outfits_come_first_and_glasses_stay_on(void **state)
{
    (void)state;
    const kkh_outfit_garment uniform[] = {{"tunic", (const float[]){1, 0, 0}}, {"boots", NULL}, {NULL, NULL}};
    const kkh_named_outfit outfits[] = {{"Guard", uniform}, {NULL, NULL}};
    const kkh_random_options random = {sizeof random, .outfits = outfits};
    kkh_creator *creator = open_creator((kkh_creator_options){.random = &random});
    assert_int_equal(option_named(creator, "outfit", "Guard"), 0);
    choose(creator, "glasses", "glasses");
    choose(creator, "outfit", "Guard");
    assert_true(wears(creator, "boots") && wears(creator, "glasses") && !wears(creator, "jeans"));
    assert_string_equal(state_of(creator, "top-colour").text, "#ff0000");
    kkh_creator_destroy(creator);
}

static void choose_what_is_pictured(kkh_creator *creator, const char *control, const char *option)
{
    kkh_camera camera;
    kkh_human *sample = kkh_creator_sample(creator, control_named(creator, control),
                                           option_named(creator, control, option), &camera, NULL);
    const kkh_look before = *look_of(creator);
    choose(creator, control, option);
    assert_true(kkh_look_equals(kkh_human_body(sample)->made->look, look_of(creator)));
    assert_false(kkh_look_equals(&before, look_of(creator)));
    kkh_human_destroy(sample);
}

static void grids_give_what_they_picture_and_keep_what_is_locked(void **state)
{
    (void)state;
    kkh_creator *creator = open_creator((kkh_creator_options){0});
    const uint64_t grid = state_of(creator, "similar-faces").samples;
    choose(creator, "similar-faces", "others");
    assert_true(state_of(creator, "similar-faces").samples != grid &&
                !kkh_creator_get_info(creator)->can_undo);
    drag(creator, NOSE, 1.0f);
    drag(creator, AGE, 0.75f);
    const float age = state_of(creator, AGE).value;
    choose(creator, "locks", "nose");
    choose_what_is_pictured(creator, "similar-faces", "3");
    assert_false(state_of(creator, "macrodetails-universal/Weight").changed);
    const uint64_t children = state_of(creator, "children").samples;
    choose_what_is_pictured(creator, "children", "2");
    assert_true(state_of(creator, AGE).value == age);
    assert_string_equal(state_of(creator, "children").text, "2");
    assert_int_equal(kkh_creator_randomise(creator, KKH_NONE, NULL), KKH_OK);
    assert_true(state_of(creator, NOSE).value == 1.0f && state_of(creator, AGE).value != age);
    choose(creator, "locks", "nose");

    const kkh_look own = *look_of(creator);
    choose(creator, "second-parent", "own");
    assert_true(state_of(creator, "children").samples != children);
    drag(creator, "blend", 0.0f);
    assert_true(kkh_creator_is_chosen(creator, control_named(creator, "first-parent"), 1));
    assert_false(kkh_look_equals(look_of(creator), &own));
    drag(creator, "blend", 1.0f);
    assert_true(kkh_look_equals(look_of(creator), &own));
    kkh_creator_destroy(creator);
}

static void each_typed_measure_holds_while_the_next_is_typed(void **state)
{
    (void)state;
    static const struct {
        const char *control, *typed;
        float metres;
    } measures[] = {{"tape-height", "178", 1.78f},
                    {"tape-chest", "40 in", 1.016f},
                    {"tape-waist", "84", 0.84f},
                    {"tape-hips", "101 cm", 1.01f},
                    {"tape-inside-leg", "82", 0.82f}};
    kkh_creator *creator = open_creator((kkh_creator_options){0});
    for (size_t at = 0; at < KKH_COUNT_OF(measures); at++)
        assert_int_equal(
            kkh_creator_type(creator, control_named(creator, measures[at].control), measures[at].typed, NULL),
            KKH_OK);
    for (size_t at = 0; at < KKH_COUNT_OF(measures); at++)
        assert_float_equal(state_of(creator, measures[at].control).value, measures[at].metres, 0.01f);
    assert_string_equal(kkh_creator_get_info(creator)->note, "");
    drag(creator, "tape-inside-leg", 1.15f);
    drag(creator, "tape-height", 1.2f);
    assert_contains(kkh_creator_get_info(creator)->note, "not met: Height");
    kkh_creator_destroy(creator);
}

static void a_pull_follows_the_ray_and_is_one_step(void **state)
{
    (void)state;
    kkh_error error;
    kkh_creator *creator = open_creator((kkh_creator_options){0});
    const kkh_body *body = body_of(creator);
    kkh_vec3 tip = {0, 0, -1}; /* of the nose */
    for (uint32_t at = 0; at < body->vertex_count; at++)
        if (body->source_vertex[at] != KKH_NONE && body->positions[3 * at + 1] > 1.4f &&
            body->positions[3 * at + 2] > tip.z)
            tip = kkh_v3_at(body->positions, at);
    (void)update(creator, 0.0f);
    const float across[3] = {1, 0, 0};
    float origin[3] = {-1, tip.y, tip.z - 0.004f};
    assert_int_equal(kkh_creator_pull(creator, origin, across, NULL), KKH_ERROR_ARGUMENT);
    const kkh_spot *spot = kkh_creator_point(creator, NULL, origin, across);
    assert_string_equal(spot->label, "Nose");
    assert_int_equal(kkh_creator_control(creator, spot->control)->tab, tab_of(creator, NOSE));
    for (int frame = 0; frame < 6; frame++) {
        origin[2] += 0.001f;
        assert_ok(kkh_creator_pull(creator, origin, across, &error), error);
        assert_false(update(creator, 0.016f).rebuilt);
    }
    float reach = 0;
    for (uint32_t at = 0; at < body->vertex_count; at++)
        if (body->source_vertex[at] != KKH_NONE && body->positions[3 * at + 1] > 1.4f)
            reach = kkh_max(reach, body->positions[3 * at + 2]);
    assert_float_equal(reach - tip.z, 0.006f, 0.002f);
    assert_false(spot->at_limit);
    assert_true(kkh_creator_undo(creator) && !kkh_creator_get_info(creator)->can_undo);
    assert_null(kkh_creator_point(creator, NULL, (const float[]){-1, 3, 0}, across));
    kkh_creator_destroy(creator);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_covers_a_part_is_hidden),
        cmocka_unit_test(every_preset_and_outfit_can_be_chosen_and_then_reads_as_chosen),
        cmocka_unit_test(a_games_outfits_come_first_and_glasses_stay_on),
        cmocka_unit_test(grids_give_what_they_picture_and_keep_what_is_locked),
        cmocka_unit_test(each_typed_measure_holds_while_the_next_is_typed),
        cmocka_unit_test(a_pull_follows_the_ray_and_is_one_step)};
    return RUN_TESTS(tests);
}
