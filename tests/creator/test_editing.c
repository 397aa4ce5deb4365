/* Edits, and undoing them. */
#include "session.h"

#include "base/random.h"
#include "creator/creator.h"

static void a_drag_is_one_step(void **state)
{
    (void)state;
    kkh_creator *creator = open_creator((kkh_creator_options){0});
    const kkh_creator_info *info = kkh_creator_get_info(creator);
    const kkh_look start = *info->look;
    assert_false(info->can_undo || kkh_creator_undo(creator) || kkh_creator_redo(creator));
    for (int frame = 1; frame <= 50; frame++)
        drag(creator, NOSE, 0.02f * (float)frame);
    assert_true(info->can_undo);
    drag(creator, AGE, 0.9f); /* another control ends the step, as letting go does */
    assert_true(kkh_creator_undo(creator));
    assert_true(state_of(creator, NOSE).value == 1.0f && !state_of(creator, AGE).changed);
    assert_true(kkh_creator_undo(creator));
    assert_true(kkh_look_equals(info->look, &start));
    assert_false(info->can_undo);

    drag(creator, NOSE, 0.5f); /* there and back again is no step, and keeps what can be redone */
    drag(creator, NOSE, 0.0f);
    kkh_creator_release(creator);
    assert_true(kkh_creator_redo(creator));
    choose(creator, "hair", "afro");
    assert_false(info->can_redo);
    kkh_creator_destroy(creator);
}

static void the_oldest_steps_are_forgotten(void **state)
{
    (void)state;
    kkh_creator *creator = open_creator((kkh_creator_options){0});
    for (int step = 1; step <= 200; step++) {
        drag(creator, NOSE, (float)(step - 127) / 127.0f);
        kkh_creator_release(creator);
    }
    int undone = 0;
    while (kkh_creator_undo(creator))
        undone++;
    assert_int_equal(undone, 127);
    assert_float_equal(state_of(creator, NOSE).value, (200.0f - 127.0f - 127.0f) / 127.0f, 1e-5f);
    kkh_creator_destroy(creator);
}

static void sides_are_mirrored_until_told_otherwise(void **state)
{
    (void)state;
    kkh_creator *creator = open_creator((kkh_creator_options){0});
    assert_true(is_listed(creator, NULL, RIGHT_EAR) && !is_listed(creator, NULL, LEFT_EAR));
    drag(creator, RIGHT_EAR, 1.0f);
    assert_true(state_of(creator, LEFT_EAR).value == 1.0f);
    kkh_creator_set_mirrored(creator, false);
    assert_true(is_listed(creator, "left ear", LEFT_EAR));
    assert_int_equal(kkh_creator_reset(creator, control_named(creator, RIGHT_EAR), NULL), KKH_OK);
    assert_true(state_of(creator, LEFT_EAR).value == 1.0f && !state_of(creator, RIGHT_EAR).changed);
    kkh_creator_set_mirrored(creator, true);
    assert_true(state_of(creator, RIGHT_EAR).changed); /* for the hidden side's sake */
    assert_int_equal(kkh_creator_reset(creator, control_named(creator, RIGHT_EAR), NULL), KKH_OK);
    assert_true(state_of(creator, LEFT_EAR).value == 0.0f);
    kkh_creator_destroy(creator);
}

static void garments_displace_each_other_and_take_colours(void **state)
{
    (void)state;
    kkh_error error;
    kkh_creator *creator = open_creator((kkh_creator_options){0});
    const float red[3] = {1.0f, 0.0f, 0.0f};
    const uint32_t colour = control_named(creator, "dress-colour");
    assert_false(state_of(creator, "dress-colour").enabled);
    assert_int_equal(kkh_creator_drag_colour(creator, colour, red, &error), KKH_ERROR_NOT_FOUND);
    choose(creator, "dress", "sundress");
    assert_true(wears(creator, "sundress") && wears(creator, "sneakers"));
    assert_false(wears(creator, "jeans") || wears(creator, "t-shirt"));
    assert_true(kkh_creator_is_chosen(creator, control_named(creator, "top"), 0));
    assert_false(state_of(creator, "dress-colour").changed);
    assert_ok(kkh_creator_drag_colour(creator, colour, red, &error), error);
    assert_string_equal(state_of(creator, "dress-colour").text, "#ff0000");
    assert_ok(kkh_creator_choose(creator, colour, 3, &error), error);
    assert_true(kkh_creator_is_chosen(creator, colour, 3) && !kkh_creator_is_chosen(creator, colour, 2));
    choose(creator, "shoes", "");
    assert_false(wears(creator, "sneakers"));
    kkh_creator_destroy(creator);
}

static bool same_state(const kkh_control_state *a, const kkh_control_state *b, const char *name)
{
    return a->value == b->value && (strcmp(name, HEIGHT) == 0 || strcmp(a->text, b->text) == 0);
}

/* What follows from another tab's controls: a preset, a measure, or the styling of a garment or an outfit. */
static bool follows_others(const kkh_creator *creator, uint32_t control)
{
    const kkh_binding *binding = &creator->layout.controls[control];
    const bool is_tint = binding->slot == KKH_LOOK_BROWS || binding->slot == KKH_LOOK_LASHES ||
                         binding->slot == KKH_LOOK_BEARD;
    return binding->generator ||
           (binding->kind == KKH_BINDS_PROPERTY && (is_tint || binding->slot == KKH_LOOK_CLOTHES));
}

static void random_and_reset_keep_to_their_tab(void **state)
{
    (void)state;
    kkh_error error;
    kkh_creator *creator = open_creator((kkh_creator_options){.seed = 5});
    const kkh_look start = *look_of(creator);
    static kkh_control_state before[KKH_MAX_SLIDERS];
    for (uint32_t at = 0; kkh_creator_control(creator, at); at++)
        before[at] = kkh_creator_state(creator, at);
    for (uint32_t tab = 0; kkh_creator_tab(creator, tab); tab++) {
        assert_ok(kkh_creator_randomise(creator, tab, &error), error);
        if (kkh_look_equals(look_of(creator), &start))
            fail_msg("nothing was drawn on %s", kkh_creator_tab(creator, tab)->name);
        if (tab == tab_of(creator, "people") || tab == tab_of(creator, "children") ||
            tab == tab_of(creator, "outfit")) {
            assert_true(kkh_creator_undo(creator)); /* these make whole people and outfits */
            continue;
        }
        for (uint32_t at = 0; kkh_creator_control(creator, at); at++) {
            const kkh_control *control = kkh_creator_control(creator, at);
            const kkh_control_state now = kkh_creator_state(creator, at);
            if (control->tab != tab && !follows_others(creator, at) &&
                !same_state(&now, &before[at], control->name))
                fail_msg("drawing %s moved %s", kkh_creator_tab(creator, tab)->name, control->name);
        }
        assert_ok(kkh_creator_reset_tab(creator, tab, &error), error);
        assert_true(kkh_look_equals(look_of(creator), &start));
    }
    kkh_creator_destroy(creator);
}

static void edit_somehow(kkh_creator *creator, kkh_random *random)
{
    uint32_t count = 0;
    while (kkh_creator_control(creator, count))
        count++;
    /* Half of the time one of the last, which are the colours, hair and clothes. */
    const uint32_t among = kkh_random_below(random, 2) ? count : 90;
    const uint32_t index = count - 1 - kkh_random_below(random, among);
    const kkh_control *control = kkh_creator_control(creator, index);
    const float value = kkh_random_between(random, -1.2f, 1.2f);
    const uint32_t way = kkh_random_below(random, 12);
    kkh_error error;
    kkh_status status = KKH_OK;
    if (way < 2)
        status = kkh_creator_randomise(creator, way ? control->tab : KKH_NONE, &error);
    else if (way == 2)
        status = kkh_creator_reset_tab(creator, control->tab, &error);
    else if (way == 3)
        status = kkh_creator_reset(creator, index, &error);
    else if (way == 4)
        status = kkh_creator_drag(
            creator, kkh_creator_find(creator, "macrodetails/Gender") + kkh_random_below(random, 9), value,
            &error); /* the body type */
    else if (control->kind == KKH_CONTROL_SLIDER)
        status = kkh_creator_drag(creator, index, value, &error);
    else if (control->kind == KKH_CONTROL_COLOUR && way < 9)
        status = kkh_creator_drag_colour(creator, index, (float[]){value, 0.3f, 1.0f - value}, &error);
    else
        status = kkh_creator_choose(creator, index, kkh_random_below(random, control->option_count), &error);
    if (status != KKH_OK && kkh_creator_state(creator, index).enabled)
        fail_msg("%s: %s", control->name, error.message);
    kkh_creator_release(creator);
}

static void any_edits_stay_shareable_and_can_be_undone(void **state)
{
    (void)state;
    enum {
        STEPS = 120
    };
    static kkh_look trail[STEPS + 1];
    const kkh_limits limits = {sizeof limits, .min_years = 12, .min_height = 1.5f, .max_height = 1.8f};
    for (uint64_t seed = 0; seed < 4; seed++) {
        kkh_error error;
        kkh_random random = {seed};
        kkh_creator *creator = open_creator((kkh_creator_options){.limits = &limits, .seed = seed});
        kkh_creator_set_mirrored(creator, seed % 2);
        size_t last = 0;
        trail[0] = *look_of(creator);
        while (last < STEPS) {
            edit_somehow(creator, &random);
            kkh_look received = trail[0];
            assert_ok(kkh_look_from_code(&received, kkh_creator_get_info(creator)->code, &error), error);
            assert_true(kkh_look_equals(&received, look_of(creator)));
            assert_ok(kkh_look_check(&received, &limits, &error), error);
            if (!kkh_look_equals(&received, &trail[last]))
                trail[++last] = received;
        }
        for (size_t step = STEPS; step-- > 0;)
            assert_true(kkh_creator_undo(creator) && kkh_look_equals(look_of(creator), &trail[step]));
        assert_false(kkh_creator_undo(creator));
        for (size_t step = 1; step <= STEPS; step++)
            assert_true(kkh_creator_redo(creator) && kkh_look_equals(look_of(creator), &trail[step]));
        kkh_creator_destroy(creator);
    }
}

static void wrong_calls_change_nothing(void **state)
{
    (void)state;
    kkh_creator *creator = open_creator((kkh_creator_options){0});
    const uint32_t nose = control_named(creator, NOSE);
    const uint32_t skin = control_named(creator, "skin");
    const kkh_status results[] = {kkh_creator_drag(creator, nose, NAN, NULL),
                                  kkh_creator_drag(creator, skin, 0.5f, NULL),
                                  kkh_creator_drag(creator, KKH_NONE, 0.5f, NULL),
                                  kkh_creator_drag(NULL, nose, 0.5f, NULL),
                                  kkh_creator_drag_colour(creator, skin, (float[]){0.0f, NAN, 0.0f}, NULL),
                                  kkh_creator_drag_colour(creator, skin, NULL, NULL),
                                  kkh_creator_drag_colour(creator, nose, (float[]){0.0f, 0.0f, 0.0f}, NULL),
                                  kkh_creator_choose(creator, nose, 0, NULL),
                                  kkh_creator_choose(creator, skin, 1000, NULL),
                                  kkh_creator_reset(creator, KKH_NONE, NULL),
                                  kkh_creator_reset_tab(creator, 99, NULL),
                                  kkh_creator_randomise(creator, 99, NULL),
                                  kkh_creator_paste(creator, NULL, NULL),
                                  kkh_creator_save(creator, NULL, NULL),
                                  kkh_creator_update(creator, NAN, &(kkh_changes){0}, NULL)};
    for (size_t at = 0; at < KKH_COUNT_OF(results); at++)
        assert_int_equal(results[at], KKH_ERROR_ARGUMENT);
    assert_null(kkh_creator_sample(creator, skin, 0, &(kkh_camera){0}, NULL));
    assert_false(kkh_creator_get_info(creator)->can_undo);
    kkh_creator_destroy(creator);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_drag_is_one_step),
                                       cmocka_unit_test(the_oldest_steps_are_forgotten),
                                       cmocka_unit_test(sides_are_mirrored_until_told_otherwise),
                                       cmocka_unit_test(garments_displace_each_other_and_take_colours),
                                       cmocka_unit_test(random_and_reset_keep_to_their_tab),
                                       cmocka_unit_test(any_edits_stay_shareable_and_can_be_undone),
                                       cmocka_unit_test(wrong_calls_change_nothing)};
    return RUN_TESTS(tests);
}
