/* The passes of one picture. */
#include "studio.h"

#include <string.h>

/* A blended surface is drawn twice: what is all but solid writes depth, so cards need no sorting. */
#define SOLID_ALPHA 0.95f

typedef enum layer {
    LAYER_SOLID,
    LAYER_SHEER
} layer;

typedef struct drawing {
    viewer_studio *studio;
    const viewer_gl *gl;
    const viewer_scene *scene;
    viewer_frame frame;
    const float *projection;
    GLuint program;
    kkh_error *error;
} drawing;

static GLint uniform(const drawing *draw, const char *name)
{
    return draw->gl->GetUniformLocation(draw->program, name);
}

static void set_enabled(const viewer_gl *gl, GLenum capability, bool enabled)
{
    (enabled ? gl->Enable : gl->Disable)(capability);
}

static kkh_status use_program(drawing *draw, viewer_pass pass, unsigned features)
{
    const viewer_gl *gl = draw->gl;
    const viewer_frame *frame = &draw->frame;
    KKH_TRY(viewer_use_program(draw->studio, pass, features, &draw->program, draw->error));
    gl->UniformMatrix4fv(uniform(draw, "projection"), 1, GL_FALSE, draw->projection);
    gl->UniformMatrix4fv(uniform(draw, "to_shadow"), SHADOW_LAYERS, GL_FALSE, frame->to_shadow[0][0]);
    gl->Uniform3fv(uniform(draw, "towards_light"), LIGHT_COUNT, frame->towards_light);
    gl->Uniform3fv(uniform(draw, "light_colours"), LIGHT_COUNT + 2, frame->light_colours);
    gl->Uniform3fv(uniform(draw, "backdrop"), 2, frame->backdrop);
    gl->Uniform3fv(uniform(draw, "eye"), 1, frame->eye);
    gl->Uniform4fv(uniform(draw, "floor_patch"), 1, frame->floor);
    gl->Uniform1f(uniform(draw, "shadow_texel"), frame->shadow_texel);
    return KKH_OK;
}

static bool is_flesh(const char *name)
{
    return name && (strcmp(name, "skin") == 0 || strcmp(name, "teeth") == 0 || strcmp(name, "tongue") == 0);
}

static void set_material(const drawing *draw, const kkh_surface *surface, viewer_pass pass, layer drawn)
{
    const viewer_gl *gl = draw->gl;
    const kkh_material *material = surface->material;
    const float solid_alpha = pass == PASS_SHADOW ? 0.5f : SOLID_ALPHA;
    gl->Uniform1f(uniform(draw, "least_alpha"),
                  material->alpha_mode == KKH_ALPHA_BLEND ? solid_alpha : material->alpha_cutoff);
    gl->Uniform4fv(uniform(draw, "base_colour"), 1, material->colour);
    gl->Uniform3fv(uniform(draw, "emissive"), 1, material->emissive);
    gl->Uniform1f(uniform(draw, "metallic"), material->metallic);
    gl->Uniform1f(uniform(draw, "roughness"), material->roughness);
    gl->Uniform1f(uniform(draw, "normal_scale"),
                  material->normal_scale > 0.0f ? material->normal_scale : 1.0f);
    gl->Uniform1f(uniform(draw, "fleshiness"), is_flesh(surface->name) ? 1.0f : 0.0f);
    set_enabled(gl, GL_CULL_FACE, pass != PASS_SHADOW && !material->double_sided);
    const bool cut_out = pass == PASS_LIT && drawn == LAYER_SOLID && material->alpha_mode != KKH_ALPHA_OPAQUE;
    gl->DepthFunc(cut_out ? GL_EQUAL : GL_LESS);
}

static kkh_status use_program_for(drawing *draw, viewer_pass pass, layer drawn, kkh_alpha_mode alpha_mode,
                                  unsigned images)
{
    const bool coverage =
        pass == PASS_CUT_OUT && alpha_mode == KKH_ALPHA_MASK && draw->scene->smoothing == VIEWER_MULTISAMPLE;
    set_enabled(draw->gl, GL_SAMPLE_ALPHA_TO_COVERAGE, coverage);
    if (pass == PASS_LIT)
        return use_program(draw, PASS_LIT, images | (drawn == LAYER_SHEER ? FEATURE_BLEND : 0));
    if (pass == PASS_WIRE || alpha_mode == KKH_ALPHA_OPAQUE)
        return use_program(draw, PASS_WIRE, 0);
    return use_program(draw, PASS_CUT_OUT,
                       (images & FEATURE_COLOUR_IMAGE) | (coverage ? FEATURE_COVERAGE : 0));
}

static kkh_status draw_surface(drawing *draw, const viewer_figure *figure, const kkh_surface *surface,
                               viewer_pass pass, layer drawn)
{
    const viewer_gl *gl = draw->gl;
    const kkh_alpha_mode alpha_mode = surface->material->alpha_mode;
    if (surface->index_count == 0 || (pass == PASS_CUT_OUT && alpha_mode == KKH_ALPHA_OPAQUE) ||
        (drawn == LAYER_SHEER && alpha_mode != KKH_ALPHA_BLEND))
        return KKH_OK;
    const unsigned images = viewer_bind_images(figure, surface->material);
    KKH_TRY(use_program_for(draw, pass, drawn, alpha_mode, images));
    set_material(draw, surface, pass, drawn);
    gl->UniformMatrix4fv(uniform(draw, "placement"), 1, GL_FALSE, figure->placement);
    gl->Uniform1i(uniform(draw, "unskinned_first"), (GLint)figure->unskinned.first);
    gl->Uniform1i(uniform(draw, "unskinned_end"), (GLint)(figure->unskinned.first + figure->unskinned.count));
    const void *offset = (const void *)(surface->first_index * sizeof(uint32_t));
    gl->DrawElements(GL_TRIANGLES, (GLsizei)surface->index_count, GL_UNSIGNED_INT, offset);
    return KKH_OK;
}

static kkh_status draw_figures(drawing *draw, viewer_pass pass, layer drawn)
{
    const size_t figure_count =
        draw->scene->figure_count - (pass == PASS_SHADOW ? draw->scene->shadowless_count : 0);
    for (size_t index = 0; index < figure_count; index++) {
        const viewer_figure *figure = draw->scene->figures[index];
        if (!figure->drawable)
            continue;
        viewer_bind_figure(figure);
        /* The outermost surfaces come last in a body, and drawn first they spare the shading of the rest. */
        const uint32_t count = figure->body->surface_count;
        for (uint32_t step = 0; step < count; step++)
            KKH_TRY(draw_surface(draw, figure,
                                 &figure->body->surfaces[drawn == LAYER_SOLID ? count - 1 - step : step],
                                 pass, drawn));
    }
    draw->gl->Disable(GL_SAMPLE_ALPHA_TO_COVERAGE);
    draw->gl->Disable(GL_CULL_FACE);
    draw->gl->BindVertexArray(draw->studio->empty_vertex_array);
    return KKH_OK;
}

static kkh_status draw_shadows(drawing *draw)
{
    const viewer_gl *gl = draw->gl;
    gl->BindFramebuffer(GL_FRAMEBUFFER, draw->studio->shadow_framebuffer);
    gl->DrawBuffer(GL_NONE);
    gl->ReadBuffer(GL_NONE);
    gl->Viewport(0, 0, SHADOW_SIZE, SHADOW_SIZE);
    gl->Enable(GL_DEPTH_TEST);
    for (GLint light = 0; light < SHADOW_LAYERS; light++) {
        gl->FramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, draw->studio->shadow_texture, 0,
                                    light);
        gl->Clear(GL_DEPTH_BUFFER_BIT);
        draw->projection = draw->frame.to_shadow[light][0];
        KKH_TRY(draw_figures(draw, PASS_SHADOW, LAYER_SOLID));
    }
    gl->Disable(GL_DEPTH_TEST);
    gl->ActiveTexture(GL_TEXTURE0 + UNIT_SHADOWS);
    gl->BindTexture(GL_TEXTURE_2D_ARRAY, draw->studio->shadow_texture);
    return KKH_OK;
}

static kkh_status draw_room(drawing *draw)
{
    const viewer_gl *gl = draw->gl;
    KKH_TRY(use_program(draw, PASS_BACKDROP, 0));
    gl->DrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    if (draw->scene->far_plane > 0.0f)
        return KKH_OK;
    KKH_TRY(use_program(draw, PASS_FLOOR, 0));
    gl->Enable(GL_BLEND);
    gl->DrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    gl->Disable(GL_BLEND);
    return KKH_OK;
}

static kkh_status draw_people(drawing *draw)
{
    const viewer_gl *gl = draw->gl;
    gl->Enable(GL_DEPTH_TEST);
    gl->PolygonOffset(1.0f, 1.0f);
    set_enabled(gl, GL_POLYGON_OFFSET_FILL, draw->scene->wireframe);
    gl->ColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    KKH_TRY(draw_figures(draw, PASS_CUT_OUT, LAYER_SOLID));
    gl->ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    KKH_TRY(draw_figures(draw, PASS_LIT, LAYER_SOLID));
    gl->Enable(GL_BLEND);
    gl->DepthMask(GL_FALSE);
    KKH_TRY(draw_figures(draw, PASS_LIT, LAYER_SHEER));
    if (!draw->scene->wireframe)
        return KKH_OK;
    gl->PolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    return draw_figures(draw, PASS_WIRE, LAYER_SOLID);
}

static void reset_state(const viewer_gl *gl)
{
    static const GLenum capabilities[] = {GL_DEPTH_TEST,          GL_BLEND,
                                          GL_CULL_FACE,           GL_SCISSOR_TEST,
                                          GL_POLYGON_OFFSET_FILL, GL_SAMPLE_ALPHA_TO_COVERAGE,
                                          GL_FRAMEBUFFER_SRGB};
    for (size_t capability = 0; capability < KKH_COUNT_OF(capabilities); capability++)
        gl->Disable(capabilities[capability]);
    gl->ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    gl->DepthMask(GL_TRUE);
    gl->DepthFunc(GL_LESS);
    gl->BlendEquation(GL_FUNC_ADD);
    gl->BlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    gl->PolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    gl->ActiveTexture(GL_TEXTURE0);
}

static kkh_status draw_marks(drawing *draw, int width, int height)
{
    const viewer_gl *gl = draw->gl;
    reset_state(gl);
    gl->Enable(GL_BLEND);
    for (size_t index = 0; index < draw->scene->mark_count; index++) {
        const viewer_mark *mark = &draw->scene->marks[index];
        const float ends[6] = {mark->from[0], mark->from[1], mark->from[2],
                               mark->to[0],   mark->to[1],   mark->to[2]};
        const float size[3] = {(float)width, (float)height, mark->width};
        KKH_TRY(use_program(draw, PASS_MARK, 0));
        gl->Uniform3fv(uniform(draw, "ends"), 2, ends);
        gl->Uniform3fv(uniform(draw, "mark_size"), 1, size);
        gl->Uniform3fv(uniform(draw, "mark_colour"), 1, mark->colour);
        gl->DrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    }
    return KKH_OK;
}

/* Binds a target, which is remade if its size is another. Only the canvas has depth. */
static kkh_status bind_target(const viewer_studio *studio, viewer_target *target, int width, int height,
                              GLsizei samples, kkh_error *error)
{
    const viewer_gl *gl = &studio->gl;
    if (width < 1 || height < 1 || width > studio->largest_picture || height > studio->largest_picture)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "the driver cannot draw %d x %d pixels", width, height);
    if (!target->framebuffer) {
        gl->GenFramebuffers(1, &target->framebuffer);
        gl->GenRenderbuffers(2, target->buffers);
    }
    gl->BindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    if (target->width == width && target->height == height && target->samples == samples)
        return KKH_OK;
    for (int buffer = 0; buffer < (target == &studio->canvas ? 2 : 1); buffer++) {
        gl->BindRenderbuffer(GL_RENDERBUFFER, target->buffers[buffer]);
        gl->RenderbufferStorageMultisample(GL_RENDERBUFFER, samples, buffer ? GL_DEPTH_COMPONENT24 : GL_RGBA8,
                                           width, height);
        gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, buffer ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                                    GL_RENDERBUFFER, target->buffers[buffer]);
    }
    const bool complete = gl->CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    target->width = complete ? width : 0;
    target->height = height;
    target->samples = samples;
    return complete ? KKH_OK
                    : kkh_fail(error, KKH_ERROR_MEMORY, "the driver has no room for %d x %d pixels", width,
                               height);
}

static kkh_status draw_scene(drawing *draw, int width, int height, const viewer_target **result)
{
    const viewer_gl *gl = draw->gl;
    viewer_studio *studio = draw->studio;
    const int scale = draw->scene->smoothing == VIEWER_SUPERSAMPLE ? 2 : 1;
    const int wide = scale * width;
    const int high = scale * height;
    const GLsizei samples = draw->scene->smoothing == VIEWER_MULTISAMPLE ? 4 : 0;
    KKH_TRY(draw_shadows(draw));
    KKH_TRY(bind_target(studio, &studio->canvas, wide, high, samples, draw->error));
    gl->Viewport(0, 0, wide, high);
    gl->Clear(GL_DEPTH_BUFFER_BIT);
    draw->projection = draw->frame.to_screen[0];
    KKH_TRY(draw_room(draw));
    KKH_TRY(draw_people(draw));
    KKH_TRY(draw_marks(draw, width, height));
    *result = samples > 0 ? &studio->resolved : &studio->canvas;
    if (samples == 0)
        return KKH_OK;
    KKH_TRY(bind_target(studio, &studio->resolved, wide, high, 0, draw->error));
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, studio->canvas.framebuffer);
    gl->BlitFramebuffer(0, 0, wide, high, 0, 0, wide, high, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    return KKH_OK;
}

kkh_status viewer_draw(viewer_studio *studio, const viewer_scene *scene, int x, int y, int width, int height,
                       kkh_error *error)
{
    const viewer_gl *gl = &studio->gl;
    if (width < 1 || height < 1 || width > studio->largest_picture || height > studio->largest_picture)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "cannot draw a picture of %d x %d pixels", width, height);
    GLint destination = 0;
    gl->GetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &destination);
    drawing draw = {.studio = studio, .gl = gl, .scene = scene, .error = error};
    viewer_set_up_frame(scene, (float)width / (float)height, &draw.frame);
    reset_state(gl);
    const viewer_target *result = NULL;
    const kkh_status status = draw_scene(&draw, width, height, &result);
    reset_state(gl);
    gl->BindVertexArray(0);
    gl->BindFramebuffer(GL_FRAMEBUFFER, (GLuint)destination);
    if (status != KKH_OK)
        return status;
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, result->framebuffer);
    gl->BlitFramebuffer(0, 0, result->width, result->height, x, y, x + width, y + height, GL_COLOR_BUFFER_BIT,
                        GL_LINEAR);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)destination);
    gl->Viewport(x, y, width, height);
    return KKH_OK;
}

kkh_status viewer_draw_pixels(viewer_studio *studio, const viewer_scene *scene, int width, int height,
                              uint8_t *pixels, size_t stride, kkh_error *error)
{
    const viewer_gl *gl = &studio->gl;
    GLint previous = 0;
    gl->GetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &previous);
    kkh_status status = bind_target(studio, &studio->picture, width, height, 0, error);
    if (status == KKH_OK)
        status = viewer_draw(studio, scene, 0, 0, width, height, error);
    for (int row = 0; status == KKH_OK && row < height; row++) {
        uint8_t *line = pixels + (size_t)row * stride;
        gl->ReadPixels(0, height - 1 - row, width, 1, GL_RGBA, GL_UNSIGNED_BYTE, line);
        for (size_t column = 0; column < (size_t)width; column++)
            line[4 * column + 3] = 255;
    }
    gl->BindFramebuffer(GL_FRAMEBUFFER, (GLuint)previous);
    const GLenum fault = gl->GetError();
    if (status == KKH_OK && fault != GL_NO_ERROR)
        return kkh_fail(error, KKH_ERROR_UNSUPPORTED, "OpenGL reports error 0x%x", (unsigned)fault);
    return status;
}
