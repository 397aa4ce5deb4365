/* A surface as a file holds it: only the vertices that it uses, with UVs and a material of its own. */
#ifndef KKH_EXPORT_PRIMITIVE_H
#define KKH_EXPORT_PRIMITIVE_H

#include "base/arena.h"
#include "base/error.h"

#include <kkhuman/body.h>

typedef struct kkh_primitive {
    const kkh_body *body;
    const char *name;
    kkh_material material;
    uint32_t vertex_count;
    uint32_t *sources; /* the body's vertex for each, never descending */
    float *uvs;
    uint8_t *colours; /* NULL for white */
    uint32_t index_count;
    uint32_t *indices;
} kkh_primitive;

/* Checks the surface, its images and its UVs. `renumbered` has room for one number for each of the body's
 * vertices. */
kkh_status kkh_primitive_make(kkh_arena *arena, const kkh_body *body, const kkh_surface *surface,
                              uint32_t *renumbered, kkh_primitive *primitive, kkh_error *error);

/* Whether the morph lists `vertex`, and if so `at` is where. Start `at` at 0, and ask in ascending order. */
static inline bool kkh_morph_seek(const kkh_morph *morph, uint32_t vertex, uint32_t *at)
{
    while (*at < morph->count && morph->vertices[*at] < vertex)
        ++*at;
    return *at < morph->count && morph->vertices[*at] == vertex;
}

/* A copy of RGBA pixels at half the width and height, or NULL if memory ran out. */
const kkh_image *kkh_halved_image(kkh_arena *arena, const kkh_image *image);

/* Whether two sound images, which may be NULL, have the same content. */
bool kkh_same_image(const kkh_image *a, const kkh_image *b);

enum {
    KKH_MATERIAL_IMAGES = 5
};

/* Where a material keeps each of its images. The colour image is the first. */
static inline const kkh_image **kkh_material_image(kkh_material *material, size_t which)
{
    const kkh_image **const images[KKH_MATERIAL_IMAGES] = {
        &material->colour_image, &material->normal_image, &material->metallic_roughness_image,
        &material->occlusion_image, &material->emissive_image};
    return images[which];
}

#endif
