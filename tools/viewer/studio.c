#include "studio.h"

#include <string.h>

static kkh_status find_functions(viewer_gl *gl, viewer_find_function *find, kkh_error *error)
{
    static const struct {
        const char *name;
        size_t offset;
    } functions[] = {
#define VIEWER_GL_ROW(result, name, parameters) {"gl" #name, offsetof(viewer_gl, name)},
        VIEWER_GL_FUNCTIONS(VIEWER_GL_ROW)};
    for (size_t function = 0; function < KKH_COUNT_OF(functions); function++) {
        void *address = find(functions[function].name);
        if (!address)
            return kkh_fail(error, KKH_ERROR_UNSUPPORTED, "OpenGL 3.3 is needed, and this driver has no %s",
                            functions[function].name);
        memcpy((char *)gl + functions[function].offset, (const void *)&address, sizeof address);
    }
    return KKH_OK;
}

static void make_textures(viewer_studio *studio)
{
    const viewer_gl *gl = &studio->gl;
    static const uint8_t white[4] = {255, 255, 255, 255};
    gl->GenTextures(1, &studio->white_texture);
    gl->BindTexture(GL_TEXTURE_2D, studio->white_texture);
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, white);

    gl->GenTextures(1, &studio->shadow_texture);
    gl->BindTexture(GL_TEXTURE_2D_ARRAY, studio->shadow_texture);
    gl->TexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_DEPTH_COMPONENT32F, SHADOW_SIZE, SHADOW_SIZE, SHADOW_LAYERS, 0,
                   GL_DEPTH_COMPONENT, GL_FLOAT, NULL);
    gl->TexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    gl->TexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    gl->TexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
}

viewer_studio *viewer_create(viewer_find_function *find, const kkh_reporter *reporter, kkh_error *error)
{
    viewer_gl gl;
    if (find_functions(&gl, find, error) != KKH_OK)
        return NULL;
    kkh_arena arena = kkh_arena_make(NULL);
    viewer_studio *studio = KKH_NEW(&arena, viewer_studio, 1);
    if (!studio) {
        (void)kkh_fail_memory(error);
        return NULL;
    }
    studio->arena = arena;
    studio->gl = gl;
    if (reporter)
        studio->reporter = *reporter;
    gl.GetIntegerv(GL_MAX_RENDERBUFFER_SIZE, &studio->largest_picture);
    gl.GenVertexArrays(1, &studio->empty_vertex_array);
    gl.GenFramebuffers(1, &studio->shadow_framebuffer);
    make_textures(studio);
    return studio;
}

void viewer_destroy(viewer_studio *studio)
{
    if (!studio)
        return;
    const viewer_gl *gl = &studio->gl;
    for (int pass = 0; pass < PASS_COUNT; pass++)
        for (int features = 0; features < FEATURE_MIXES; features++)
            gl->DeleteProgram(studio->programs[pass][features]);
    const viewer_target *targets[] = {&studio->canvas, &studio->resolved, &studio->picture};
    for (size_t target = 0; target < KKH_COUNT_OF(targets); target++) {
        gl->DeleteFramebuffers(1, &targets[target]->framebuffer);
        gl->DeleteRenderbuffers(2, targets[target]->buffers);
    }
    gl->DeleteFramebuffers(1, &studio->shadow_framebuffer);
    gl->DeleteTextures(1, &studio->shadow_texture);
    gl->DeleteTextures(1, &studio->white_texture);
    gl->DeleteVertexArrays(1, &studio->empty_vertex_array);
    if (studio->own_window)
        viewer_close_headless(studio->own_window, studio->own_context);
    kkh_arena_release(&studio->arena);
}

uint64_t viewer_uploaded_bytes(const viewer_studio *studio)
{
    return studio->uploaded_bytes;
}
