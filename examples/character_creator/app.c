#include "app.h"

#include <math.h>
#include <stdio.h>

#define DRAG_REACH 60.0f /* points, for full speed */

static kkh_status fail_in_sdl(kkh_error *error, const char *what)
{
    error->code = KKH_ERROR_UNSUPPORTED;
    (void)snprintf(error->message, sizeof error->message, "cannot %s: %s", what, SDL_GetError());
    return error->code;
}

static void on_note(void *user, kkh_note_kind kind, const char *subject, const char *message)
{
    (void)user, (void)kind, (void)subject;
    (void)fprintf(stderr, "%s\n", message);
}

/* The creator's only result. A game would send `code` to its server. */
static void on_done(void *user, const kkh_look *look, const char *code, kkh_human *human)
{
    (void)look;
    (void)printf("%s\n", code);
    (void)fflush(stdout);
    ((demo_app *)user)->player = human;
}

static kkh_status open_creator(demo_app *app, kkh_error *error)
{
    const demo_options *asked = &app->options;
    const kkh_assets_options listening = {sizeof listening, .reporter = {on_note, NULL}};
    app->cooked_pack = kkh_pack_open(asked->pack, NULL, error);
    if (app->cooked_pack && asked->assets)
        app->assets = kkh_assets_open(asked->assets, &listening, error);
    if (app->cooked_pack && (!asked->assets || app->assets))
        app->pack = kkh_pack_extend(app->cooked_pack, app->assets, &listening.reporter, error);
    if (!app->pack)
        return error->code;
    const kkh_bake_options bake = {sizeof bake, .assets = app->assets};
    const kkh_limits limits = {sizeof limits, .min_years = asked->all_ages ? 1.0f : 18.0f};
    const kkh_creator_options options = {sizeof options,
                                         .reporter = listening.reporter,
                                         .bake = &bake,
                                         .limits = &limits,
                                         .save_path = asked->save,
                                         .seed = asked->seed,
                                         .done = on_done,
                                         .user = app};
    app->creator = kkh_creator_create(app->pack, &options, error);
    return app->creator ? kkh_creator_load_words(app->creator, asked->words, error) : error->code;
}

static kkh_status open_window(demo_app *app, kkh_error *error)
{
    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        return fail_in_sdl(error, "open the display");
    (void)SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER); /* the rest works without */
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    app->window = SDL_CreateWindow("Character creator", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                   app->options.width, app->options.height,
                                   SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    app->context = app->window ? SDL_GL_CreateContext(app->window) : NULL;
    if (!app->context)
        return fail_in_sdl(error, "open a window with OpenGL 3.3");
    SDL_SetWindowMinimumSize(app->window, 320, 320);
    (void)SDL_GL_SetSwapInterval(1);
    app->ui = kkh_sdl_ui_create(app->window, app->context);
    return app->ui ? demo_studio_open(&app->studio, error) : fail_in_sdl(error, "start Dear ImGui");
}

kkh_status demo_open(demo_app *app, const demo_options *options, kkh_error *error)
{
    *app = (demo_app){.options = *options, .studio.draft = options->draft};
    if (open_creator(app, error) != KKH_OK || open_window(app, error) != KKH_OK)
        return error->code;
    /* Exports go beside the save, under its name. */
    char stem[4096];
    (void)SDL_strlcpy(stem, options->save, sizeof stem);
    char *dot = SDL_strrchr(stem, '.');
    if (dot && SDL_strcasecmp(dot, ".kkhuman") == 0)
        *dot = '\0';
    const kkh_screen_options screen = {sizeof screen,
                                       .renderer = demo_studio_renderer(&app->studio),
                                       .font_folder = options->files,
                                       .export_path = stem[0] ? stem : "player1",
                                       .still = app->studio.software,
                                       .scenery = true};
    app->screen = kkh_screen_create(app->creator, &screen, error);
    return app->screen ? KKH_OK : error->code;
}

static void leave_plaza(demo_app *app)
{
    demo_plaza_destroy(app->plaza);
    app->plaza = NULL;
}

void demo_close(demo_app *app)
{
    leave_plaza(app);
    kkh_human_destroy(app->player);
    kkh_screen_destroy(app->screen);
    demo_studio_close(&app->studio);
    kkh_sdl_ui_destroy(app->ui);
    if (app->context)
        SDL_GL_DeleteContext(app->context);
    if (app->window)
        SDL_DestroyWindow(app->window);
    SDL_Quit();
    kkh_creator_destroy(app->creator);
    kkh_assets_destroy(app->assets);
    kkh_pack_destroy(app->pack);
    kkh_pack_destroy(app->cooked_pack);
}

/* Follows the first two fingers, and passes on how they move together. */
static void handle_finger(demo_app *app, const SDL_TouchFingerEvent *event)
{
    int finger = 0, width = 0, height = 0;
    app->touched = true;
    while (finger < app->finger_count && app->finger_ids[finger] != event->fingerId)
        finger++;
    SDL_GetWindowSize(app->window, &width, &height);
    const SDL_FPoint now = {event->x * (float)width, event->y * (float)height};
    if (event->type == SDL_FINGERDOWN && finger == app->finger_count && finger < 2) {
        app->finger_ids[app->finger_count++] = event->fingerId;
    } else if (finger == app->finger_count) {
        return;
    } else if (event->type == SDL_FINGERUP) {
        app->finger_ids[finger] = app->finger_ids[--app->finger_count];
        app->fingers[finger] = app->fingers[app->finger_count];
        return;
    } else if (app->finger_count == 2) {
        const SDL_FPoint was = app->fingers[finger], other = app->fingers[1 - finger];
        const float gap = hypotf(was.x - other.x, was.y - other.y);
        kkh_screen_pinch(app->screen, 0.5f * (now.x - was.x), 0.5f * (now.y - was.y),
                         hypotf(now.x - other.x, now.y - other.y) / SDL_max(gap, 1.0f));
    }
    app->fingers[finger] = now;
}

static void handle_events(demo_app *app)
{
    SDL_Event event;
    while (kkh_sdl_ui_poll(app->ui, &event)) {
        app->quit = app->quit || event.type == SDL_QUIT;
        app->inputs += (event.type == SDL_KEYDOWN && !event.key.repeat) || event.type == SDL_KEYUP ||
                       event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP ||
                       event.type == SDL_MOUSEWHEEL || event.type == SDL_DROPFILE;
        if (event.type == SDL_MOUSEBUTTONDOWN)
            app->pressed_at = (SDL_FPoint){(float)event.button.x, (float)event.button.y};
        if (event.type == SDL_FINGERDOWN || event.type == SDL_FINGERUP || event.type == SDL_FINGERMOTION)
            handle_finger(app, &event.tfinger);
        if (event.type == SDL_DROPFILE) {
            leave_plaza(app);
            kkh_screen_open(app->screen, event.drop.file);
            SDL_free(event.drop.file);
        }
    }
}

static kkh_status show_creator(demo_app *app, const kkh_pad *pad, demo_viewport whole, kkh_error *error)
{
    const Uint64 start = SDL_GetPerformanceCounter();
    const kkh_stage *stage = kkh_screen_draw(app->screen, pad);
    app->screen_us =
        1e6f * (float)(SDL_GetPerformanceCounter() - start) / (float)SDL_GetPerformanceFrequency();
    int points = 1;
    SDL_GetWindowSize(app->window, &points, NULL);
    const float scale = (float)whole.width / (float)points;
    const int top = (int)(stage->y * scale);
    const int height = (int)SDL_ceilf(stage->height * scale);
    const demo_viewport viewport = {(int)(stage->x * scale), whole.height - top - height,
                                    (int)SDL_ceilf(stage->width * scale), height};
    return demo_studio_draw_stage(&app->studio, stage, viewport, error);
}

/* A drag is a stick, whose middle is where it began. */
static float steering_along(const demo_app *app, const kkh_pad *pad, int axis)
{
    static const SDL_Scancode keys[2][4] = {
        {SDL_SCANCODE_LEFT, SDL_SCANCODE_A, SDL_SCANCODE_RIGHT, SDL_SCANCODE_D},
        {SDL_SCANCODE_UP, SDL_SCANCODE_W, SDL_SCANCODE_DOWN, SDL_SCANCODE_S}};
    const Uint8 *down = SDL_GetKeyboardState(NULL);
    const SDL_Scancode *key = keys[axis];
    int mouse[2];
    const bool dragging = (SDL_GetMouseState(&mouse[0], &mouse[1]) & SDL_BUTTON_LMASK) != 0;
    const float drag =
        ((float)mouse[axis] - (axis == 0 ? app->pressed_at.x : app->pressed_at.y)) / DRAG_REACH;
    return (dragging ? SDL_clamp(drag, -1.0f, 1.0f) : 0.0f) + pad->left_stick[axis] +
           (float)((down[key[2]] | down[key[3]]) - (down[key[0]] | down[key[1]]));
}

static kkh_status show_plaza(demo_app *app, const kkh_pad *pad, demo_viewport whole, float seconds,
                             kkh_error *error)
{
    const float steering[2] = {steering_along(app, pad, 0), steering_along(app, pad, 1)};
    const viewer_scene scene =
        demo_plaza_step(app->plaza, steering, seconds, (float)whole.width / (float)whole.height);
    const kkh_status status = demo_studio_draw_scene(&app->studio, scene, true, whole, error);
    const char *line = demo_plaza_line(app->plaza);
    const bool handheld = whole.height > whole.width || app->touched;
    const char *how = handheld ? "Drag to walk." : "Walk with the arrow keys, the left stick or a drag.";
    if (kkh_screen_draw_banner(
            app->screen, pad,
            kkh_creator_translate(app->creator, line ? line : "Everyone else came from a share code"),
            kkh_creator_translate(app->creator, how), kkh_creator_translate(app->creator, "Edit again")))
        leave_plaza(app);
    return status;
}

kkh_status demo_frame(demo_app *app, kkh_error *error)
{
    if (app->player) {
        app->plaza = demo_plaza_create(app->studio.viewer, app->pack, app->player, app->options.seed, error);
        app->player = NULL;
        if (!app->plaza)
            return error->code;
    }
    handle_events(app);
    const uint32_t ticks = SDL_GetTicks();
    const float seconds = SDL_min((float)(ticks - app->last_ticks) / 1000.0f, 0.2f);
    app->last_ticks = ticks;
    demo_viewport whole = {0};
    SDL_GL_GetDrawableSize(app->window, &whole.width, &whole.height);
    const kkh_pad *pad = kkh_sdl_ui_begin(app->ui);
    const kkh_status status =
        app->plaza ? show_plaza(app, pad, whole, seconds, error) : show_creator(app, pad, whole, error);
    kkh_sdl_ui_render(app->ui);
    SDL_GL_SwapWindow(app->window);
    return status == KKH_OK && app->options.trace ? demo_write_trace(app, error) : status;
}

bool demo_is_busy(const demo_app *app)
{
    return app->player || app->plaza || kkh_screen_is_busy(app->screen) || demo_studio_is_busy(&app->studio);
}
