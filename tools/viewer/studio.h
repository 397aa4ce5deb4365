/* What the viewer's files share. */
#ifndef KKH_VIEWER_STUDIO_H
#define KKH_VIEWER_STUDIO_H

#include "gl.h"

#include "base/arena.h"
#include "base/error.h"

#include <cglm/cglm.h>

/* In the order of the shaders' locations. */
typedef enum viewer_stream {
    STREAM_POSITION,
    STREAM_NORMAL,
    STREAM_UV,
    STREAM_TANGENT,
    STREAM_COLOUR,
    STREAM_JOINTS,
    STREAM_WEIGHTS,
    STREAM_COUNT
} viewer_stream;

/* Texture units. A material's images come first. */
typedef enum viewer_unit {
    UNIT_COLOUR,
    UNIT_NORMAL,
    UNIT_METALLIC_ROUGHNESS,
    UNIT_OCCLUSION,
    UNIT_EMISSIVE,
    UNIT_JOINTS,
    UNIT_SHADOWS,
    UNIT_COUNT,
    MATERIAL_UNITS = UNIT_JOINTS
} viewer_unit;

typedef enum viewer_pass {
    PASS_LIT,
    PASS_CUT_OUT, /* the depth of masked and blended surfaces, so that only the nearest card is lit */
    PASS_WIRE,
    PASS_BACKDROP,
    PASS_FLOOR,
    PASS_MARK,
    PASS_COUNT,
    PASS_SHADOW /* has no programs of its own */
} viewer_pass;

/* A software rasteriser pays for every branch, so each mix of these is a program of its own. */
enum {
    FEATURE_COLOUR_IMAGE = 1,
    FEATURE_NORMAL_IMAGE = 2,
    FEATURE_OTHER_IMAGES = 4,
    FEATURE_COVERAGE = 8,
    FEATURE_BLEND = 16,
    FEATURE_MIXES = 32
};

enum {
    LIGHT_COUNT = 3,                 /* key, fill and rim */
    SHADOW_LAYERS = LIGHT_COUNT + 1, /* and the view from under the floor */
    SHADOW_SIZE = 768
};

typedef struct viewer_target {
    GLuint framebuffer;
    GLuint buffers[2]; /* colour and depth */
    int width;
    int height;
    int samples;
} viewer_target;

/* Figures share a texture if their images have one id. */
typedef struct viewer_texture {
    const kkh_image *image; /* in a figure's list */
    uint64_t id;
    bool srgb;
    GLuint name;    /* 0 if the image could not be decoded */
    uint32_t users; /* in the studio's list */
    size_t bytes;
} viewer_texture;

struct viewer_studio {
    kkh_arena arena;
    viewer_gl gl;
    kkh_reporter reporter;
    uint64_t uploaded_bytes;
    viewer_texture *textures;
    size_t texture_count;
    int largest_picture;
    GLuint programs[PASS_COUNT][FEATURE_MIXES];
    GLuint empty_vertex_array;
    GLuint white_texture;
    GLuint shadow_texture;
    GLuint shadow_framebuffer;
    viewer_target canvas;
    viewer_target resolved;
    viewer_target picture;
    void *own_window; /* for a headless studio */
    void *own_context;
};

struct viewer_figure {
    kkh_arena arena;
    kkh_arena arrays; /* of the body as it was last built */
    viewer_studio *studio;
    const kkh_body *body;
    bool drawable;
    GLuint vertex_array;
    GLuint buffers[STREAM_COUNT + 1]; /* and the indices */
    GLuint joint_texture;
    viewer_texture *textures;
    size_t texture_count;
    uint32_t joint_count; /* at least 1 */
    float *pose;          /* 16 a joint */
    float *morph_weights;
    float *morphed; /* room for 3 floats a vertex */
    kkh_range unskinned;
    float placement[16];
};

/* Compiles the program when it is first wanted, and starts to use it. */
kkh_status viewer_use_program(viewer_studio *studio, viewer_pass pass, unsigned features, GLuint *program,
                              kkh_error *error);

void viewer_close_headless(void *window, void *context);

/* Gives the figure textures for the body's images as they are now, and uploads those that the studio lacks.
 */
kkh_status viewer_upload_images(viewer_figure *figure, kkh_error *error);
void viewer_delete_images(viewer_figure *figure);
/* Binds a material's textures, and returns the features that they call for. */
unsigned viewer_bind_images(const viewer_figure *figure, const kkh_material *material);

void viewer_bind_figure(const viewer_figure *figure);
/* Widens a box to hold the figure as it is posed and placed, judged from a sample of its vertices. */
void viewer_figure_bounds(const viewer_figure *figure, vec3 box[2]);

/* Where the camera and the lights are for one picture. */
typedef struct viewer_frame {
    mat4 to_screen;
    float eye[3];
    float towards_light[3 * LIGHT_COUNT];
    float light_colours[3 * (LIGHT_COUNT + 2)]; /* and then the ground's and the sky's */
    float backdrop[3 * 2];                      /* bottom and top */
    mat4 to_shadow[SHADOW_LAYERS];
    float shadow_texel; /* metres */
    float floor[4];     /* the x and z of the shaded patch's centre, its radius, and the figures' height */
} viewer_frame;

void viewer_set_up_frame(const viewer_scene *scene, float aspect, viewer_frame *frame);

#endif
