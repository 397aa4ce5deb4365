/* A GL context with no display, from SDL. */
#include "studio.h"

#include <SDL.h>

void viewer_close_headless(void *window, void *context)
{
    if (context)
        SDL_GL_DeleteContext(context);
    if (window)
        SDL_DestroyWindow(window);
    SDL_VideoQuit();
}

static viewer_studio *create_on_driver(const char *driver, const kkh_reporter *reporter, kkh_error *error)
{
    SDL_Window *window = NULL;
    if (SDL_VideoInit(driver) == 0) {
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
        window = SDL_CreateWindow("kkhuman", 0, 0, 16, 16, SDL_WINDOW_OPENGL | SDL_WINDOW_HIDDEN);
    }
    SDL_GLContext context = window ? SDL_GL_CreateContext(window) : NULL;
    if (!context)
        kkh_set_error(error, KKH_ERROR_UNSUPPORTED,
                      "cannot start OpenGL 3.3 (%s); on Debian, install libegl1 and libgl1-mesa-dri",
                      SDL_GetError());
    viewer_studio *studio = context ? viewer_create(SDL_GL_GetProcAddress, reporter, error) : NULL;
    if (!studio) {
        viewer_close_headless(window, context);
        return NULL;
    }
    studio->own_window = window;
    studio->own_context = context;
    return studio;
}

viewer_studio *viewer_create_headless(const kkh_reporter *reporter, kkh_error *error)
{
#if defined(_WIN32) || defined(__APPLE__)
    /* They have no EGL, and always allow a hidden window. */
    return create_on_driver(NULL, reporter, error);
#else
    return create_on_driver("offscreen", reporter, error);
#endif
}
