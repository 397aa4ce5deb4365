/* The demo's renderer: all that a game must supply for the screen, here on the project's GL viewer. */
#ifndef DEMO_STUDIO_H
#define DEMO_STUDIO_H

#include "viewer/gl.h"

#include <kkhuman/screen.h>

typedef struct demo_studio {
    viewer_gl gl;
    viewer_studio *viewer;
    viewer_figure *figure; /* the creator's preview */
    const kkh_body *body;
    bool software; /* no GPU: pictures that move are rough, and are refined when they stop */
    bool draft;    /* they are never refined */
    /* The last picture is kept, so that a frame in which only the panel changes costs no drawing. */
    GLuint framebuffer;
    GLuint renderbuffer;
    int width;
    int height;
    bool rough;
    uint32_t moved_at; /* SDL's ticks */
} demo_studio;

/* In pixels, from the window's lower left corner. */
typedef struct demo_viewport {
    int x, y, width, height;
} demo_viewport;

/* Start it as {0}, with the GL context current, and close it whether or not this fails. */
kkh_status demo_studio_open(demo_studio *studio, kkh_error *error);
void demo_studio_close(demo_studio *studio);

kkh_screen_renderer demo_studio_renderer(demo_studio *studio);

kkh_status demo_studio_draw_stage(demo_studio *studio, const kkh_stage *stage, demo_viewport viewport,
                                  kkh_error *error);
kkh_status demo_studio_draw_scene(demo_studio *studio, viewer_scene scene, bool moved, demo_viewport viewport,
                                  kkh_error *error);

/* Whether a rough picture is waiting to be refined. */
bool demo_studio_is_busy(const demo_studio *studio);

#endif
