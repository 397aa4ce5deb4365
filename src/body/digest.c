#include "body/digest.h"

#include "base/error.h"

#include <string.h>

/* The count goes in too, so that no two bodies give the same bytes. */
static void add_array(kkh_sha256 *hash, const void *items, uint32_t count, size_t size)
{
    if (!items)
        count = 0;
    kkh_sha256_add(hash, &count, sizeof count);
    if (count > 0)
        kkh_sha256_add(hash, items, count * size);
}

static void add_surface(kkh_sha256 *hash, const kkh_surface *surface)
{
    const kkh_material *material = surface->material;
    const uint32_t words[] = {surface->first_index, surface->index_count, material->alpha_mode,
                              material->double_sided};
    const float numbers[] = {material->metallic, material->roughness, material->alpha_cutoff,
                             material->normal_scale};
    const kkh_image *images[] = {material->colour_image, material->normal_image,
                                 material->metallic_roughness_image, material->occlusion_image,
                                 material->emissive_image};
    kkh_sha256_add(hash, words, sizeof words);
    kkh_sha256_add(hash, numbers, sizeof numbers);
    kkh_sha256_add(hash, material->colour, sizeof material->colour);
    kkh_sha256_add(hash, material->emissive, sizeof material->emissive);
    for (size_t slot = 0; slot < KKH_COUNT_OF(images); slot++)
        add_array(hash, images[slot] ? images[slot]->data : NULL,
                  images[slot] ? (uint32_t)images[slot]->size : 0, 1);
}

kkh_digest kkh_body_digest(const kkh_body *body)
{
    kkh_sha256 hash = kkh_sha256_begin();
    add_array(&hash, body->positions, body->vertex_count, 3 * sizeof(float));
    add_array(&hash, body->normals, body->vertex_count, 3 * sizeof(float));
    add_array(&hash, body->uvs, body->vertex_count, 2 * sizeof(float));
    add_array(&hash, body->tangents, body->vertex_count, 4 * sizeof(float));
    add_array(&hash, body->colours, body->vertex_count, 4);
    add_array(&hash, body->joints, body->vertex_count, 4 * sizeof(uint16_t));
    add_array(&hash, body->weights, body->vertex_count, 4 * sizeof(float));
    add_array(&hash, body->indices, body->index_count, sizeof(uint32_t));
    for (uint32_t surface = 0; surface < body->surface_count; surface++)
        add_surface(&hash, &body->surfaces[surface]);
    for (uint32_t index = 0; index < body->morph_count; index++) {
        const kkh_morph *morph = &body->morphs[index];
        add_array(&hash, morph->vertices, morph->count, sizeof(uint32_t));
        add_array(&hash, morph->position_offsets, morph->count, 3 * sizeof(float));
        add_array(&hash, morph->normal_offsets, morph->count, 3 * sizeof(float));
    }
    if (body->rig) {
        add_array(&hash, body->rig->parents, body->rig->joint_count, sizeof(uint32_t));
        add_array(&hash, body->rig->rest, body->rig->joint_count, sizeof(kkh_transform));
        add_array(&hash, body->rig->inverse_bind, body->rig->joint_count, 16 * sizeof(float));
    }
    return kkh_sha256_end(&hash);
}

void kkh_body_hash(const kkh_body *body, char hash[KKH_BODY_HASH_SIZE])
{
    const kkh_digest digest = body ? kkh_body_digest(body) : (kkh_digest){""};
    if (hash)
        memcpy(hash, digest.hex, KKH_BODY_HASH_SIZE);
}
