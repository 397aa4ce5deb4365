/* A body on the GPU. Each attribute has a buffer of its own, so a range goes up straight from the body. */
#include "studio.h"

#include <string.h>

static const float identity[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

static const struct {
    GLint components;
    GLenum type;
    size_t size;
    float absent[4];
} streams[STREAM_COUNT] = {[STREAM_POSITION] = {3, GL_FLOAT, 12, {0, 0, 0, 1}},
                           [STREAM_NORMAL] = {3, GL_FLOAT, 12, {0, 1, 0, 0}},
                           [STREAM_UV] = {2, GL_FLOAT, 8, {0, 0, 0, 0}},
                           [STREAM_TANGENT] = {4, GL_FLOAT, 16, {0, 0, 0, 0}},
                           [STREAM_COLOUR] = {4, GL_UNSIGNED_BYTE, 4, {1, 1, 1, 1}},
                           [STREAM_JOINTS] = {4, GL_UNSIGNED_SHORT, 8, {0, 0, 0, 0}},
                           [STREAM_WEIGHTS] = {4, GL_FLOAT, 16, {1, 0, 0, 0}}};

static const void *stream_data(const kkh_body *body, viewer_stream stream)
{
    const void *const arrays[STREAM_COUNT] = {body->positions, body->normals, body->uvs,    body->tangents,
                                              body->colours,   body->joints,  body->weights};
    return arrays[stream];
}

/* `data` starts at the range's first vertex. */
static void upload(const viewer_figure *figure, viewer_stream stream, kkh_range range, const void *data)
{
    const viewer_gl *gl = &figure->studio->gl;
    const size_t size = streams[stream].size;
    gl->BindBuffer(GL_ARRAY_BUFFER, figure->buffers[stream]);
    gl->BufferSubData(GL_ARRAY_BUFFER, (GLintptr)(range.first * size), (GLsizeiptr)(range.count * size),
                      data);
    figure->studio->uploaded_bytes += range.count * size;
}

static void upload_from_body(const viewer_figure *figure, viewer_stream stream, kkh_range range)
{
    const uint8_t *data = stream_data(figure->body, stream);
    if (data)
        upload(figure, stream, range, data + range.first * streams[stream].size);
}

/* Morphs are sparse and change seldom, so they are added here and not in the shader. */
static void upload_morphed(const viewer_figure *figure, viewer_stream stream, kkh_range range)
{
    const kkh_body *body = figure->body;
    const float *rest = stream_data(body, stream);
    memcpy(figure->morphed, rest + 3 * (size_t)range.first, range.count * streams[stream].size);
    for (uint32_t index = 0; index < body->morph_count; index++) {
        const kkh_morph *morph = &body->morphs[index];
        const float *offsets = stream == STREAM_POSITION ? morph->position_offsets : morph->normal_offsets;
        const float weight = figure->morph_weights[index];
        for (uint32_t at = 0; offsets && weight != 0.0f && at < morph->count; at++) {
            const uint32_t place = morph->vertices[at] - range.first;
            if (place < range.count)
                glm_vec3_muladds((float *)offsets + 3 * (size_t)at, weight,
                                 figure->morphed + 3 * (size_t)place);
        }
    }
    upload(figure, stream, range, figure->morphed);
}

static void upload_body(const viewer_figure *figure)
{
    const viewer_gl *gl = &figure->studio->gl;
    const kkh_body *body = figure->body;
    gl->BindVertexArray(figure->vertex_array);
    for (GLuint stream = 0; stream < STREAM_COUNT; stream++) {
        const void *data = stream_data(body, (viewer_stream)stream);
        const size_t size = data ? body->vertex_count * streams[stream].size : 0;
        gl->BindBuffer(GL_ARRAY_BUFFER, figure->buffers[stream]);
        gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, data, GL_DYNAMIC_DRAW);
        gl->VertexAttribPointer(stream, streams[stream].components, streams[stream].type,
                                stream == STREAM_COLOUR, 0, NULL);
        (data ? gl->EnableVertexAttribArray : gl->DisableVertexAttribArray)(stream);
        figure->studio->uploaded_bytes += size;
    }
    const size_t size = body->index_count * sizeof *body->indices;
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, figure->buffers[STREAM_COUNT]);
    gl->BufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)size, body->indices, GL_STATIC_DRAW);
    figure->studio->uploaded_bytes += size;
    gl->BindVertexArray(0);
}

static kkh_status build(viewer_figure *figure, kkh_error *error)
{
    const kkh_body *body = figure->body;
    figure->drawable = false;
    kkh_arena_release(&figure->arrays);
    figure->arrays = kkh_arena_make(NULL);
    figure->joint_count = body->rig && body->joints ? body->rig->joint_count : 1;
    figure->pose = KKH_NEW_RAW(&figure->arrays, float, 16 * (size_t)figure->joint_count);
    figure->morph_weights = KKH_NEW(&figure->arrays, float, body->morph_count);
    figure->morphed = KKH_NEW_RAW(&figure->arrays, float, 3 * (size_t)body->vertex_count);
    figure->unskinned = (kkh_range){0, 0};
    if (figure->arrays.failed)
        return kkh_fail_memory(error);
    KKH_TRY(viewer_upload_images(figure, error));
    upload_body(figure);
    figure->drawable = true;
    viewer_figure_pose(figure, NULL);
    return KKH_OK;
}

viewer_figure *viewer_figure_create(viewer_studio *studio, const kkh_body *body, kkh_error *error)
{
    kkh_arena arena = kkh_arena_make(NULL);
    viewer_figure *figure = KKH_NEW(&arena, viewer_figure, 1);
    if (!figure) {
        (void)kkh_fail_memory(error);
        return NULL;
    }
    *figure = (viewer_figure){.arena = arena, .arrays = kkh_arena_make(NULL), .studio = studio, .body = body};
    viewer_figure_place(figure, identity);
    studio->gl.GenVertexArrays(1, &figure->vertex_array);
    studio->gl.GenBuffers(STREAM_COUNT + 1, figure->buffers);
    studio->gl.GenTextures(1, &figure->joint_texture);
    if (build(figure, error) == KKH_OK)
        return figure;
    viewer_figure_destroy(figure);
    return NULL;
}

void viewer_figure_destroy(viewer_figure *figure)
{
    if (!figure)
        return;
    const viewer_gl *gl = &figure->studio->gl;
    viewer_delete_images(figure);
    gl->DeleteTextures(1, &figure->joint_texture);
    gl->DeleteBuffers(STREAM_COUNT + 1, figure->buffers);
    gl->DeleteVertexArrays(1, &figure->vertex_array);
    kkh_arena_release(&figure->arrays);
    kkh_arena_release(&figure->arena);
}

kkh_status viewer_figure_apply(viewer_figure *figure, const kkh_changes *changes, kkh_error *error)
{
    if (changes->rebuilt || !figure->drawable)
        return build(figure, error);
    for (uint32_t range = 0; range < changes->range_count; range++) {
        upload_morphed(figure, STREAM_POSITION, changes->ranges[range]);
        upload_morphed(figure, STREAM_NORMAL, changes->ranges[range]);
        upload_from_body(figure, STREAM_TANGENT, changes->ranges[range]);
    }
    if (changes->colours_changed)
        upload_from_body(figure, STREAM_COLOUR, (kkh_range){0, figure->body->vertex_count});
    return changes->images_changed || changes->materials_changed ? viewer_upload_images(figure, error)
                                                                 : KKH_OK;
}

bool viewer_figure_replace(viewer_figure *figure, kkh_range range, const float *positions,
                           const float *normals, bool posed)
{
    if (!figure->drawable || (uint64_t)range.first + range.count > figure->body->vertex_count)
        return false;
    upload(figure, STREAM_POSITION, range, positions);
    if (normals)
        upload(figure, STREAM_NORMAL, range, normals);
    figure->unskinned = posed ? range : (kkh_range){0, 0};
    return true;
}

void viewer_figure_pose(viewer_figure *figure, const float *skinning_matrices)
{
    if (!figure->drawable)
        return;
    const viewer_gl *gl = &figure->studio->gl;
    for (size_t joint = 0; joint < figure->joint_count; joint++)
        memcpy(figure->pose + 16 * joint, skinning_matrices ? skinning_matrices + 16 * joint : identity,
               sizeof identity);
    gl->BindTexture(GL_TEXTURE_2D, figure->joint_texture);
    gl->PixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, 4, (GLsizei)figure->joint_count, 0, GL_RGBA, GL_FLOAT,
                   figure->pose);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

void viewer_figure_morph(viewer_figure *figure, const float *weights)
{
    uint32_t first = UINT32_MAX;
    uint32_t last = 0;
    for (uint32_t index = 0; figure->drawable && index < figure->body->morph_count; index++) {
        const kkh_morph *morph = &figure->body->morphs[index];
        const float weight = weights ? weights[index] : 0.0f;
        if (weight == figure->morph_weights[index] || morph->count == 0)
            continue;
        figure->morph_weights[index] = weight;
        first = morph->vertices[0] < first ? morph->vertices[0] : first;
        last = morph->vertices[morph->count - 1] > last ? morph->vertices[morph->count - 1] : last;
    }
    if (first > last)
        return;
    upload_morphed(figure, STREAM_POSITION, (kkh_range){first, last - first + 1});
    upload_morphed(figure, STREAM_NORMAL, (kkh_range){first, last - first + 1});
}

void viewer_figure_place(viewer_figure *figure, const float matrix[16])
{
    memcpy(figure->placement, matrix, sizeof figure->placement);
}

void viewer_bind_figure(const viewer_figure *figure)
{
    const viewer_gl *gl = &figure->studio->gl;
    gl->BindVertexArray(figure->vertex_array);
    for (GLuint stream = STREAM_NORMAL; stream < STREAM_COUNT; stream++) {
        const float *absent = streams[stream].absent;
        gl->VertexAttrib4f(stream, absent[0], absent[1], absent[2], absent[3]);
    }
    gl->ActiveTexture(GL_TEXTURE0 + UNIT_JOINTS);
    gl->BindTexture(GL_TEXTURE_2D, figure->joint_texture);
}

static void transform_point(const float matrix[16], const float point[3], vec3 result)
{
    mat4 aligned;
    memcpy(aligned, matrix, sizeof aligned);
    glm_mat4_mulv3(aligned, (float *)point, 1.0f, result);
}

/* Each sample follows its strongest joint alone, which is near enough for fitting shadow maps. */
void viewer_figure_bounds(const viewer_figure *figure, vec3 box[2])
{
    const kkh_body *body = figure->body;
    const size_t step = 1 + body->vertex_count / 512;
    for (size_t vertex = 0; figure->drawable && vertex < body->vertex_count; vertex += step) {
        const size_t joint = body->rig && body->joints ? body->joints[4 * vertex] : 0;
        vec3 point;
        transform_point(figure->pose + 16 * joint, body->positions + 3 * vertex, point);
        transform_point(figure->placement, point, point);
        glm_vec3_minv(box[0], point, box[0]);
        glm_vec3_maxv(box[1], point, box[1]);
    }
}
