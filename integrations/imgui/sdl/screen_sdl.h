/* Dear ImGui on SDL2 and OpenGL 3, for a game in C that has no ImGui context of its own. */
#ifndef KKH_SCREEN_SDL_H
#define KKH_SCREEN_SDL_H

#include <kkhuman/screen.h>

#include <SDL.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct kkh_sdl_ui kkh_sdl_ui;

/* Makes the ImGui context. The GL context must be current in every call. NULL if a back end fails. */
kkh_sdl_ui *kkh_sdl_ui_create(SDL_Window *window, SDL_GLContext context);
void kkh_sdl_ui_destroy(kkh_sdl_ui *ui);

/* Use it in the place of SDL_PollEvent. A press or a release is the last event of its frame, so that a quick
 * tap is not lost when frames are slow. */
bool kkh_sdl_ui_poll(kkh_sdl_ui *ui, SDL_Event *event);

/* Starts ImGui's frame, and returns the state of the gamepads. */
const kkh_pad *kkh_sdl_ui_begin(kkh_sdl_ui *ui);

/* Ends it, and draws it into the bound framebuffer. */
void kkh_sdl_ui_render(kkh_sdl_ui *ui);

#ifdef __cplusplus
}
#endif

#endif
