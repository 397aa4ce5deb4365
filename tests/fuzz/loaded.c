#include "loaded.h"

#include "anim/clip.h"
#include "base/bytes.h"
#include "body/check.h"

#include <kkhuman/kkhuman.h>

#include <stdlib.h>

static void require(bool sound)
{
    if (!sound)
        abort();
}

/* Every other file is the input again, so that one input can be an OBJ and its .mtl. */
static bool read_again(void *user, const char *path, const void **data, size_t *size)
{
    const kkh_bytes *input = user;
    require(path[0] != '/' && !(path[0] == '.' && path[1] == '.' && path[2] == '/'));
    *data = input->data;
    *size = input->size;
    return true;
}

void fuzz_as_mesh(const uint8_t *data, size_t size)
{
    kkh_bytes input = {data, size};
    const kkh_load_options options = {.size = sizeof options, .files = {read_again, &input}};
    kkh_mesh *mesh = kkh_mesh_load_memory(data, size, &options, NULL);
    if (!mesh)
        return;
    for (size_t at = 0; at < 3 * (size_t)mesh->vertex_count; at++)
        require(isfinite(mesh->positions[at]) && (!mesh->normals || fabsf(mesh->normals[at]) < 1.02f));
    for (uint32_t at = 0; at < mesh->index_count; at++)
        require(mesh->indices[at] < mesh->vertex_count);
    uint32_t covered = 0;
    for (const kkh_surface *surface = mesh->surfaces; surface < mesh->surfaces + mesh->surface_count;
         surface++) {
        require(surface->first_index == covered && surface->name && surface->material->roughness <= 1.0f);
        covered += surface->index_count;
    }
    require(covered == mesh->index_count && covered > 0 && covered % 3 == 0);
    kkh_mesh_destroy(mesh);
}

void fuzz_as_model(const uint8_t *data, size_t size)
{
    const kkh_load_options options = {.size = sizeof options, .flags = KKH_LOAD_ANY_SKELETON};
    kkh_model *model = kkh_model_load_memory(data, size, &options, NULL);
    if (!model)
        return;
    require(kkh_body_check(kkh_model_body(model), NULL) == KKH_OK);
    kkh_buffer_destroy(kkh_body_save_glb_memory(kkh_model_body(model), NULL, NULL));
    kkh_model_destroy(model);
}

void fuzz_as_clips(const uint8_t *data, size_t size)
{
    kkh_transform pose[KKH_MAX_JOINTS];
    kkh_clips *clips = kkh_clips_load_memory(data, size, NULL, NULL);
    for (uint32_t at = 0; at < kkh_clips_count(clips); at++)
        kkh_clip_sample(&clips->skeleton, &clips->clips[at], 0.4f * kkh_clips_duration(clips, at), pose);
    kkh_clips_destroy(clips);
}
