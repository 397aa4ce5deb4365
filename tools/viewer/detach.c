/* Keeping only what drawing and posing need of a body whose vertices and images are on the GPU. */
#include "studio.h"

#include "base/error.h"

#include <string.h>

enum {
    BOUNDS_SAMPLES = 128
};

static const kkh_rig *copy_rig(kkh_arena *arena, const kkh_rig *rig)
{
    const size_t count = rig->joint_count;
    const char **names = KKH_NEW(arena, const char *, count);
    for (size_t joint = 0; names && joint < count; joint++)
        names[joint] = kkh_arena_string(arena, rig->names[joint]);
    const kkh_rig copy = {.joint_count = rig->joint_count,
                          .names = names,
                          .parents = kkh_arena_copy(arena, rig->parents, count, sizeof *rig->parents),
                          .rest = kkh_arena_copy(arena, rig->rest, count, sizeof *rig->rest),
                          .inverse_bind =
                              kkh_arena_copy(arena, rig->inverse_bind, count, 16 * sizeof(float))};
    return kkh_arena_copy(arena, &copy, 1, sizeof copy);
}

static void sample_vertices(kkh_arena *arena, const kkh_body *whole, kkh_body *kept)
{
    const size_t step = 1 + whole->vertex_count / BOUNDS_SAMPLES;
    kept->vertex_count = (uint32_t)(whole->vertex_count / step);
    float *positions = KKH_NEW(arena, float, 3 * (size_t)kept->vertex_count);
    uint16_t *joints = KKH_NEW(arena, uint16_t, 4 * (size_t)kept->vertex_count);
    for (size_t at = 0; !arena->failed && at < kept->vertex_count; at++) {
        memcpy(positions + 3 * at, whole->positions + 3 * step * at, 3 * sizeof *positions);
        joints[4 * at] = whole->joints ? whole->joints[4 * step * at] : 0;
    }
    kept->positions = positions;
    kept->joints = joints;
}

/* A figure finds a texture by its image's address, so each image gives way to an empty one in `keys`. */
static const kkh_image *key_of(const viewer_figure *figure, const kkh_image *keys, const kkh_image *image)
{
    for (size_t at = 0; at < figure->texture_count; at++)
        if (figure->textures[at].image == image)
            return &keys[at];
    return NULL;
}

static const kkh_surface *copy_surfaces(kkh_arena *arena, const viewer_figure *figure, const kkh_image *keys)
{
    const kkh_body *body = figure->body;
    kkh_surface *surfaces = kkh_arena_copy(arena, body->surfaces, body->surface_count, sizeof *surfaces);
    kkh_material *materials = KKH_NEW(arena, kkh_material, body->surface_count);
    for (uint32_t at = 0; !arena->failed && at < body->surface_count; at++) {
        kkh_material *material = &materials[at];
        *material = *surfaces[at].material;
        const kkh_image **images[] = {&material->colour_image, &material->normal_image,
                                      &material->metallic_roughness_image, &material->occlusion_image,
                                      &material->emissive_image};
        for (size_t map = 0; map < KKH_COUNT_OF(images); map++)
            *images[map] = key_of(figure, keys, *images[map]);
        surfaces[at].material = material;
        surfaces[at].name = surfaces[at].name ? kkh_arena_string(arena, surfaces[at].name) : NULL;
    }
    return surfaces;
}

const kkh_body *viewer_figure_detach(viewer_figure *figure, kkh_error *error)
{
    kkh_arena *arena = &figure->arrays;
    const kkh_body *whole = figure->body;
    kkh_body *kept = KKH_NEW(arena, kkh_body, 1);
    const kkh_image *keys = KKH_NEW(arena, kkh_image, figure->texture_count + 1);
    if (!arena->failed) {
        kept->rig = whole->rig ? copy_rig(arena, whole->rig) : NULL;
        kept->index_count = whole->index_count;
        kept->surface_count = whole->surface_count;
        kept->surfaces = copy_surfaces(arena, figure, keys);
        sample_vertices(arena, whole, kept);
    }
    if (arena->failed) {
        (void)kkh_fail_memory(error);
        return NULL;
    }
    for (size_t at = figure->texture_count;
         at-- > 0;) /* backwards, since an image's key is its first texture's */
        figure->textures[at].image = key_of(figure, keys, figure->textures[at].image);
    kkh_arena_free(arena, figure->morphed);
    figure->morphed = NULL;
    return figure->body = kept;
}
