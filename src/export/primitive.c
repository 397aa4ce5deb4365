#include "export/primitive.h"

#include "image/image.h"

#include <float.h>
#include <math.h>
#include <string.h>

static size_t size_of(const kkh_image *image)
{
    return image->mime_type ? image->size : 4 * (size_t)image->width * image->height;
}

bool kkh_same_image(const kkh_image *a, const kkh_image *b)
{
    return a == b || (a && b && a->width == b->width && size_of(a) == size_of(b) &&
                      !a->mime_type == !b->mime_type && memcmp(a->data, b->data, size_of(a)) == 0);
}

static kkh_status check_images(kkh_material *material, kkh_error *error)
{
    for (size_t which = 0; which < KKH_MATERIAL_IMAGES; which++) {
        const kkh_image *image = *kkh_material_image(material, which);
        const uint64_t pixel_count = image ? (uint64_t)image->width * image->height : 0;
        if (image && (!image->data || image->size == 0 ||
                      (!image->mime_type && (pixel_count == 0 || image->size / 4 < pixel_count))))
            return kkh_fail(error, KKH_ERROR_ARGUMENT, "the image \"%s\" has too few bytes",
                            image->name ? image->name : "");
    }
    return KKH_OK;
}

static kkh_status count_vertices(const kkh_body *body, const kkh_surface *surface, uint32_t *renumbered,
                                 uint32_t *count, kkh_error *error)
{
    if (!surface->material || surface->index_count % 3 != 0 ||
        (uint64_t)surface->first_index + surface->index_count > body->index_count)
        return kkh_fail(error, KKH_ERROR_ARGUMENT,
                        "a surface of the body lacks a material or whole triangles");
    memset(renumbered, 0xFF, body->vertex_count * sizeof *renumbered);
    for (uint32_t at = 0; at < surface->index_count; at++) {
        const uint32_t vertex = body->indices[surface->first_index + at];
        if (vertex >= body->vertex_count)
            return kkh_fail(error, KKH_ERROR_ARGUMENT, "the body has an index past its last vertex");
        *count += renumbered[vertex] == KKH_NONE;
        renumbered[vertex] = 0;
    }
    return KKH_OK;
}

kkh_status kkh_primitive_make(kkh_arena *arena, const kkh_body *body, const kkh_surface *surface,
                              uint32_t *renumbered, kkh_primitive *primitive, kkh_error *error)
{
    uint32_t count = 0;
    KKH_TRY(count_vertices(body, surface, renumbered, &count, error));
    kkh_primitive made = {.body = body,
                          .name = surface->name ? surface->name : "",
                          .material = *surface->material,
                          .index_count = surface->index_count};
    made.sources = KKH_NEW_RAW(arena, uint32_t, count);
    made.uvs = KKH_NEW_RAW(arena, float, 2 * (size_t)count);
    made.colours = body->colours ? KKH_NEW_RAW(arena, uint8_t, 4 * (size_t)count) : NULL;
    made.indices = KKH_NEW_RAW(arena, uint32_t, surface->index_count);
    if (arena->failed)
        return kkh_fail_memory(error);
    uint32_t common = UINT32_MAX;
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
        if (renumbered[vertex] == KKH_NONE)
            continue;
        const size_t own = renumbered[vertex] = made.vertex_count++;
        const float *uv = body->uvs + 2 * vertex;
        if (!(fabsf(uv[0]) <= FLT_MAX && fabsf(uv[1]) <= FLT_MAX))
            return kkh_fail(error, KKH_ERROR_ARGUMENT, "the body has a number that is not finite");
        made.sources[own] = (uint32_t)vertex;
        memcpy(made.uvs + 2 * own, uv, 2 * sizeof *uv);
        if (!made.colours)
            continue;
        uint32_t colour;
        memcpy(&colour, body->colours + 4 * vertex, 4);
        memcpy(made.colours + 4 * own, &colour, 4);
        common &= colour;
    }
    for (uint32_t at = 0; at < surface->index_count; at++)
        made.indices[at] = renumbered[body->indices[surface->first_index + at]];
    made.colours = common == UINT32_MAX ? NULL : made.colours;
    *primitive = made;
    return check_images(&primitive->material, error);
}

const kkh_image *kkh_halved_image(kkh_arena *arena, const kkh_image *image)
{
    kkh_image *half = KKH_NEW(arena, kkh_image, 1);
    uint8_t *pixels =
        half ? kkh_image_create(arena, image->name, (image->width + 1) / 2, (image->height + 1) / 2, half)
             : NULL;
    for (size_t y = 0; pixels && y < half->height; y++) {
        const uint8_t *upper = image->data + 8 * y * image->width;
        const uint8_t *lower = image->data + 4 * ((2 * y + 1) % image->height) * image->width;
        for (size_t at = 0; at < 4 * (size_t)half->width; at++) {
            const size_t left = at / 4 * 8 + at % 4;
            const size_t right = (left + 4) % (4 * (size_t)image->width);
            pixels[4 * y * half->width + at] =
                (uint8_t)((upper[left] + upper[right] + lower[left] + lower[right] + 2) / 4);
        }
    }
    return pixels ? half : NULL;
}
