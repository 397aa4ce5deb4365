#include "studio.h"

#include <SDL.h>

enum {
    REFINE_AFTER_MS = 350,
    MOST_ROUGH_PIXELS = 900 * 720,
    MOST_SUPERSAMPLED_PIXELS = 1600 * 1200
};

static bool is_software(void)
{
    const GLubyte *(APIENTRY * get_string)(GLenum) = NULL;
    *(void **)&get_string = SDL_GL_GetProcAddress("glGetString");
    const char *name = get_string ? (const char *)get_string(GL_RENDERER) : NULL;
    return name &&
           (SDL_strstr(name, "llvmpipe") || SDL_strstr(name, "softpipe") || SDL_strstr(name, "SwiftShader"));
}

kkh_status demo_studio_open(demo_studio *studio, kkh_error *error)
{
    studio->viewer = viewer_create(SDL_GL_GetProcAddress, NULL, error);
    if (!studio->viewer)
        return error->code;
#define FIND(result, name, parameters) *(void **)&studio->gl.name = SDL_GL_GetProcAddress("gl" #name);
    VIEWER_GL_FUNCTIONS(FIND)
#undef FIND
    studio->software = is_software();
    studio->gl.GenFramebuffers(1, &studio->framebuffer);
    studio->gl.GenRenderbuffers(1, &studio->renderbuffer);
    return KKH_OK;
}

void demo_studio_close(demo_studio *studio)
{
    if (!studio->viewer)
        return;
    studio->gl.DeleteFramebuffers(1, &studio->framebuffer);
    studio->gl.DeleteRenderbuffers(1, &studio->renderbuffer);
    viewer_figure_destroy(studio->figure);
    viewer_destroy(studio->viewer);
}

static uint64_t upload(void *user, const uint8_t *pixels, int width, int height)
{
    const viewer_gl *gl = &((const demo_studio *)user)->gl;
    GLuint texture = 0;
    gl->GenTextures(1, &texture);
    gl->BindTexture(GL_TEXTURE_2D, texture);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    return texture;
}

static uint64_t photograph(void *user, const kkh_body *body, const kkh_camera *camera, int size)
{
    const demo_studio *studio = user;
    viewer_figure *figure = viewer_figure_create(studio->viewer, body, NULL);
    uint8_t *pixels = SDL_calloc((size_t)size * (size_t)size, 4);
    const viewer_scene scene = {.camera = *camera,
                                .figures = &figure,
                                .figure_count = 1,
                                .smoothing = VIEWER_SUPERSAMPLE,
                                .shadowless_count =
                                    studio->draft, /* and no floor: they are most of the work */
                                .far_plane = studio->draft ? camera->distance + 2.0f : 0.0f};
    uint64_t texture = 0;
    if (figure && pixels &&
        viewer_draw_pixels(studio->viewer, &scene, size, size, pixels, 4 * (size_t)size, NULL) == KKH_OK)
        texture = upload(user, pixels, size, size);
    SDL_free(pixels);
    viewer_figure_destroy(figure);
    return texture;
}

static void release(void *user, uint64_t texture)
{
    ((const demo_studio *)user)->gl.DeleteTextures(1, &(GLuint){(GLuint)texture});
}

kkh_screen_renderer demo_studio_renderer(demo_studio *studio)
{
    return (kkh_screen_renderer){upload, photograph, release, studio};
}

bool demo_studio_is_busy(const demo_studio *studio)
{
    return studio->rough && !studio->draft;
}

static kkh_status draw_picture(demo_studio *studio, viewer_scene *scene, int width, int height,
                               kkh_error *error)
{
    const viewer_gl *gl = &studio->gl;
    if (!studio->software)
        scene->smoothing = VIEWER_MULTISAMPLE;
    else if (studio->rough || width * height > MOST_SUPERSAMPLED_PIXELS)
        scene->smoothing = VIEWER_NO_SMOOTHING;
    else
        scene->smoothing = VIEWER_SUPERSAMPLE;
    while (studio->rough && width * height > MOST_ROUGH_PIXELS) {
        width = width * 3 / 4;
        height = height * 3 / 4;
    }
    gl->BindFramebuffer(GL_FRAMEBUFFER, studio->framebuffer);
    if (width != studio->width || height != studio->height) {
        gl->BindRenderbuffer(GL_RENDERBUFFER, studio->renderbuffer);
        gl->RenderbufferStorageMultisample(GL_RENDERBUFFER, 0, GL_RGBA8, width, height);
        gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                    studio->renderbuffer);
        studio->width = width;
        studio->height = height;
    }
    return viewer_draw(studio->viewer, scene, 0, 0, width, height, error);
}

kkh_status demo_studio_draw_scene(demo_studio *studio, viewer_scene scene, bool moved, demo_viewport viewport,
                                  kkh_error *error)
{
    const viewer_gl *gl = &studio->gl;
    kkh_status status = KKH_OK;
    if (viewport.width < 1 || viewport.height < 1)
        return KKH_OK;
    if (moved || (demo_studio_is_busy(studio) && SDL_GetTicks() - studio->moved_at > REFINE_AFTER_MS)) {
        studio->rough = moved && studio->software;
        status = draw_picture(studio, &scene, viewport.width, viewport.height, error);
        studio->moved_at = SDL_GetTicks();
    }
    gl->BindFramebuffer(GL_FRAMEBUFFER, 0);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, studio->framebuffer);
    gl->BlitFramebuffer(0, 0, studio->width, studio->height, viewport.x, viewport.y,
                        viewport.x + viewport.width, viewport.y + viewport.height, GL_COLOR_BUFFER_BIT,
                        studio->width == viewport.width ? GL_NEAREST : GL_LINEAR);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    return status;
}

kkh_status demo_studio_draw_stage(demo_studio *studio, const kkh_stage *stage, demo_viewport viewport,
                                  kkh_error *error)
{
    if (stage->body != studio->body) {
        viewer_figure_destroy(studio->figure);
        studio->figure = viewer_figure_create(studio->viewer, stage->body, error);
        studio->body = stage->body;
    } else if (viewer_figure_apply(studio->figure, &stage->changes, error) != KKH_OK) {
        return error->code;
    }
    if (!studio->figure)
        return error->code;
    if (stage->hair.count > 0)
        (void)viewer_figure_replace(studio->figure, stage->hair, stage->hair_positions, stage->hair_normals,
                                    false);
    for (uint32_t at = 0; at < stage->cloth_count; at++)
        (void)viewer_figure_replace(studio->figure, stage->cloth[at].range, stage->cloth[at].positions,
                                    stage->cloth[at].normals, false);
    if (stage->morph_weights)
        viewer_figure_morph(studio->figure, stage->morph_weights);
    viewer_figure_pose(studio->figure, stage->skinning);
    viewer_figure_place(studio->figure, stage->world);
    const viewer_scene scene = {.camera = stage->camera,
                                .figures = &studio->figure,
                                .figure_count = 1,
                                .lighting = stage->lighting,
                                .backdrop = stage->backdrop};
    return demo_studio_draw_scene(studio, scene, stage->moved, viewport, error);
}
