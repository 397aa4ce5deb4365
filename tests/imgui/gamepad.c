/* The demo, played with a virtual gamepad through SDL, and given files as if they were dropped on it. */
#include "support/support.h"

#include "app.h"

#include <stdio.h>
#include <string.h>

typedef struct couch {
    demo_app app;
    SDL_Joystick *pad;
    const kkh_creator_info *info;
    test_path save;
} couch;

static void frame(couch *seat)
{
    kkh_error error;
    assert_ok(demo_frame(&seat->app, &error), error);
}

static void tap(couch *seat, SDL_GameControllerButton button, int times)
{
    for (int edge = 0; edge < 2 * times; edge++) {
        assert_int_equal(SDL_JoystickSetVirtualButton(seat->pad, button, edge % 2 == 0), 0);
        frame(seat);
    }
}

static void lean(couch *seat, SDL_GameControllerAxis axis, Sint16 tilt)
{
    assert_int_equal(SDL_JoystickSetVirtualAxis(seat->pad, axis, tilt), 0);
    frame(seat);
}

/* The focused widget's name if `name` is NULL, or else that widget's words. */
static const char *read_screen(const couch *seat, const char *name)
{
    kkh_widget widget;
    for (uint32_t index = 0; kkh_screen_widget(seat->app.screen, index, &widget); index++)
        if (name ? strcmp(widget.name, name) == 0 : widget.focused)
            return name ? widget.label : widget.name;
    return "";
}

static void sit_down(couch *seat)
{
    kkh_error error;
    seat->save = test_scratch_path("player1.kkhuman");
    (void)remove(seat->save.text);
    const demo_options options = {
        .pack = test_pack_path(), .save = seat->save.text, .width = 560, .height = 320, .draft = true};
    SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "offscreen", SDL_HINT_OVERRIDE);
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    (void)test_pack();
    assert_ok(demo_open(&seat->app, &options, &error), error);
    seat->info = kkh_creator_get_info(seat->app.creator);
    seat->pad = SDL_JoystickOpen(SDL_JoystickAttachVirtual(
        SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX, SDL_CONTROLLER_BUTTON_MAX, 0));
    assert_non_null(seat->pad);
    lean(seat, SDL_CONTROLLER_AXIS_TRIGGERLEFT, SDL_JOYSTICK_AXIS_MIN); /* where a trigger rests */
    lean(seat, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, SDL_JOYSTICK_AXIS_MIN);
}

static void a_gamepad_alone_makes_someone(void **state)
{
    (void)state;
    couch seat;
    sit_down(&seat);
    tap(&seat, SDL_CONTROLLER_BUTTON_RIGHTSHOULDER, 3);
    tap(&seat, SDL_CONTROLLER_BUTTON_A, 1);
    assert_string_equal(read_screen(&seat, NULL), "macrodetails/Gender");
    tap(&seat, SDL_CONTROLLER_BUTTON_DPAD_LEFT, 2);
    assert_float_equal(kkh_look_get(seat.info->look, "macrodetails/Gender"), 0.46f, 0.004f);
    lean(&seat, SDL_CONTROLLER_AXIS_LEFTY, 30000);
    lean(&seat, SDL_CONTROLLER_AXIS_LEFTY, 0);
    assert_string_equal(read_screen(&seat, NULL), "macrodetails/Age");
    assert_int_equal(SDL_JoystickSetVirtualAxis(seat.pad, SDL_CONTROLLER_AXIS_LEFTX, 30000), 0);
    for (int frames = 0; kkh_look_get(seat.info->look, "macrodetails/Age") < 0.55f; frames++) {
        assert_true(frames < 5000);
        frame(&seat);
    }
    lean(&seat, SDL_CONTROLLER_AXIS_LEFTX, 0);
    tap(&seat, SDL_CONTROLLER_BUTTON_LEFTSTICK, 1); /* the whole push is one step */
    assert_true(kkh_look_get(seat.info->look, "macrodetails/Age") == 0.5f);

    tap(&seat, SDL_CONTROLLER_BUTTON_LEFTSHOULDER, 10);
    tap(&seat, SDL_CONTROLLER_BUTTON_DPAD_DOWN, 1);
    tap(&seat, SDL_CONTROLLER_BUTTON_A, 1);
    assert_string_equal(read_screen(&seat, NULL), "hair:None");
    assert_string_equal(kkh_look_get_hair(seat.info->look), "");

    tap(&seat, SDL_CONTROLLER_BUTTON_START, 1);
    tap(&seat, SDL_CONTROLLER_BUTTON_DPAD_DOWN, 8);
    assert_string_equal(read_screen(&seat, NULL), "menu:done");
    tap(&seat, SDL_CONTROLLER_BUTTON_A, 1);
    assert_non_null(seat.app.plaza);
    kkh_look *saved = kkh_look_create(seat.app.pack, NULL);
    assert_int_equal(kkh_look_load(saved, seat.save.text, NULL, NULL), KKH_OK);
    assert_true(kkh_look_equals(saved, seat.info->look));
    kkh_look_destroy(saved);
    tap(&seat, SDL_CONTROLLER_BUTTON_B, 1);
    assert_null(seat.app.plaza);

    SDL_Event drop = {.drop = {.type = SDL_DROPFILE}};
    assert_true(SDL_asprintf(&drop.drop.file, "%s", seat.save.text) > 0);
    assert_int_equal(SDL_PushEvent(&drop), 1);
    frame(&seat);
    assert_string_equal(read_screen(&seat, "message"), "Loaded player1.kkhuman.");
    demo_close(&seat.app);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_gamepad_alone_makes_someone)};
    return RUN_TESTS(tests);
}
