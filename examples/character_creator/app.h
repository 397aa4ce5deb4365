/* The demo: a window that shows the creator, and after Done the plaza. */
#ifndef DEMO_APP_H
#define DEMO_APP_H

#include "plaza.h"
#include "screen_sdl.h"
#include "studio.h"

typedef struct demo_options {
    const char *files; /* the folder that kkh_use_character_creator fills */
    const char *pack;
    const char *assets; /* or NULL */
    const char *save;
    const char *trace; /* or NULL */
    const char *words; /* or NULL */
    uint64_t seed;
    int width;
    int height;
    bool all_ages;
    bool draft;
} demo_options;

typedef struct demo_app {
    demo_options options;
    kkh_pack *cooked_pack;
    kkh_pack *pack; /* the same with the sliders of the assets */
    kkh_assets *assets;
    kkh_creator *creator;
    kkh_screen *screen;
    SDL_Window *window;
    SDL_GLContext context;
    kkh_sdl_ui *ui;
    demo_studio studio;
    kkh_human *player; /* from Done, until the plaza takes it */
    demo_plaza *plaza; /* NULL while the creator is open */
    uint32_t last_ticks;
    uint32_t inputs; /* the presses, releases and drops so far */
    float screen_us; /* what the last frame of the screen took, with no drawing but that of its pictures */
    SDL_FPoint pressed_at; /* by the left button or a finger */
    SDL_FPoint fingers[2]; /* of a pinch */
    SDL_FingerID finger_ids[2];
    int finger_count;
    bool touched;
    bool quit;
} demo_app;

/* Close it whether or not this fails. */
kkh_status demo_open(demo_app *app, const demo_options *options, kkh_error *error);
void demo_close(demo_app *app);

/* Handles the events that are waiting, and draws a frame. */
kkh_status demo_frame(demo_app *app, kkh_error *error);

/* Whether to draw again without waiting for an event. */
bool demo_is_busy(const demo_app *app);

/* Replaces the file of --trace with the state of the demo and its widgets, as JSON. */
kkh_status demo_write_trace(const demo_app *app, kkh_error *error);

#endif
