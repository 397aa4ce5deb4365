/* Draws bodies in a small photo studio, with OpenGL 3.3 core. It serves `kkhuman render` and the creator's
 * screen. Every call needs the viewer's GL context to be current. Units and axes are the library's. */
#ifndef KKH_VIEWER_H
#define KKH_VIEWER_H

#include <kkhuman/budget.h>
#include <kkhuman/creator.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct viewer_studio viewer_studio;
typedef struct viewer_figure viewer_figure;

/* Such as SDL_GL_GetProcAddress. */
typedef void *viewer_find_function(const char *name);

/* Draws with the caller's current context. `reporter`, which may be NULL, hears of broken images. */
viewer_studio *viewer_create(viewer_find_function *find, const kkh_reporter *reporter, kkh_error *error);

/* Makes a context of its own, and needs no display. */
viewer_studio *viewer_create_headless(const kkh_reporter *reporter, kkh_error *error);

/* Destroy its figures first. */
void viewer_destroy(viewer_studio *studio);

/* All the vertices, indices and pixels that figures have sent to the GPU. Poses are not counted. */
uint64_t viewer_uploaded_bytes(const viewer_studio *studio);

/* The distinct textures that figures use now, as RGBA8 with no mipmaps. */
uint64_t viewer_texture_bytes(const viewer_studio *studio);

/* For kkh_bake_options, so that a budget can read JPEG images. It needs no GL. */
kkh_image_decoder viewer_image_decoder(void);

/* Uploads a body, which must outlive the figure. Its rig, joints, weights and UVs may be NULL. */
viewer_figure *viewer_figure_create(viewer_studio *studio, const kkh_body *body, kkh_error *error);
void viewer_figure_destroy(viewer_figure *figure);

/* Lets the body be destroyed. From then on the figure can only be posed, placed and drawn. Returns what it
 * keeps: the rig, the surfaces and `index_count`, but no mesh. */
const kkh_body *viewer_figure_detach(viewer_figure *figure, kkh_error *error);

/* Uploads only what kkh_reshape or kkh_restyle changed. The pose is the caller's to renew when the joints
 * moved. A rebuilt body is at rest with no morphs; if that fails, the figure draws nothing. */
kkh_status viewer_figure_apply(viewer_figure *figure, const kkh_changes *changes, kkh_error *error);

/* Replaces some vertices, such as simulated hair, until viewer_figure_apply or a morph next writes them. The
 * arrays start at the range's first vertex, and `normals` may be NULL. If `posed`, the vertices are in the
 * model's space already and are not skinned; one range at a time can be so. False if out of bounds. */
bool viewer_figure_replace(viewer_figure *figure, kkh_range range, const float *positions,
                           const float *normals, bool posed);

/* 16 floats a joint, from the rest pose to the posed model's space. NULL is the rest pose. */
void viewer_figure_pose(viewer_figure *figure, const float *skinning_matrices);

/* One weight for each of the body's morphs. NULL is all zero. */
void viewer_figure_morph(viewer_figure *figure, const float *weights);

/* From the model's space to the studio's: a rotation, an even scale and a translation. */
void viewer_figure_place(viewer_figure *figure, const float matrix[16]);

typedef kkh_camera viewer_camera;

/* A line with round ends, drawn over everything. It is a dot if the ends are equal. */
typedef struct viewer_mark {
    float from[3];
    float to[3];
    float colour[3]; /* sRGB */
    float width;     /* pixels */
} viewer_mark;

typedef enum viewer_smoothing {
    VIEWER_MULTISAMPLE, /* 4 samples a pixel, with alpha-to-coverage: the one for a GPU */
    /* Draws 4 times the pixels. It looks best, and on a software driver it is the faster of the two, since
     * that shades hidden hair too when it multisamples. */
    VIEWER_SUPERSAMPLE,
    VIEWER_NO_SMOOTHING
} viewer_smoothing;

/* The lights turn with the camera, and the floor is y = 0. */
typedef struct viewer_scene {
    viewer_camera camera;
    viewer_figure *const *figures;
    size_t figure_count;
    const viewer_mark *marks;
    size_t mark_count;
    bool wireframe;
    viewer_smoothing smoothing;
    /* For a wide scene: this many figures at the end of the list cast no shadows, the camera sees `far_plane`
     * metres, and the scene brings its own floor. */
    size_t shadowless_count;
    float far_plane;
    const kkh_lighting *lighting; /* NULL is the studio's, as is its grey */
    const kkh_backdrop *backdrop;
} viewer_scene;

/* Fills a rectangle of the bound framebuffer, from its lower left corner, with sRGB pixels. That framebuffer
 * must not be multisampled. It stays bound, with depth tests, blending, culling and scissors off. */
kkh_status viewer_draw(viewer_studio *studio, const viewer_scene *scene, int x, int y, int width, int height,
                       kkh_error *error);

/* Draws into memory: RGBA8, top row first, with `stride` bytes from each row to the next. */
kkh_status viewer_draw_pixels(viewer_studio *studio, const viewer_scene *scene, int width, int height,
                              uint8_t *pixels, size_t stride, kkh_error *error);

/* Writes a line of ASCII in the top left corner of such pixels. It needs no GL. */
void viewer_write_label(const char *text, int width, int height, uint8_t *pixels, size_t stride);

#ifdef __cplusplus
}
#endif

#endif
