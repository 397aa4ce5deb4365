#include "autorig/source.h"

#include "base/maths.h"
#include "io/mesh.h"

enum {
    MOST_SURFACES = 4096,
    IMAGES = 5 /* of a material */
};

static kkh_status check_numbers(const float *numbers, size_t width, uint32_t count, const char *what,
                                kkh_error *error)
{
    for (size_t at = 0; numbers && at < width * count; at++)
        if (!(fabsf(numbers[at]) <= KKH_MESH_MAX_COORDINATE))
            return kkh_fail(error, KKH_ERROR_ARGUMENT,
                            "the %s of vertex %u is not a number, or is beyond 1e9", what,
                            (unsigned)(at / width));
    return KKH_OK;
}

static kkh_status check_surfaces(const kkh_mesh *mesh, kkh_error *error)
{
    for (uint32_t index = 0; index < mesh->surface_count; index++) {
        const kkh_surface *surface = &mesh->surfaces[index];
        if (surface->first_index % 3 || surface->index_count % 3 ||
            surface->first_index > mesh->index_count ||
            surface->index_count > mesh->index_count - surface->first_index)
            return kkh_fail(error, KKH_ERROR_ARGUMENT, "surface %u is not a run of the mesh's triangles",
                            (unsigned)index);
    }
    return KKH_OK;
}

kkh_status kkh_check_mesh(const kkh_mesh *mesh, kkh_error *error)
{
    if (!mesh->vertex_count || !mesh->index_count || !mesh->positions || !mesh->indices)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the mesh has no positions or no triangles");
    if (mesh->index_count % 3)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the mesh's count of indices is not a multiple of 3");
    if (mesh->surface_count && !mesh->surfaces)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the mesh counts surfaces but has none");
    if (mesh->vertex_count > KKH_MESH_MAX_VERTICES || mesh->index_count / 3 > KKH_MESH_MAX_TRIANGLES ||
        mesh->surface_count > MOST_SURFACES)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE,
                        "a mesh may have %d vertices, %d triangles and %d surfaces", KKH_MESH_MAX_VERTICES,
                        KKH_MESH_MAX_TRIANGLES, MOST_SURFACES);
    for (uint32_t index = 0; index < mesh->index_count; index++)
        if (mesh->indices[index] >= mesh->vertex_count)
            return kkh_fail(error, KKH_ERROR_ARGUMENT, "triangle %u uses vertex %u, but there are only %u",
                            (unsigned)(index / 3), (unsigned)mesh->indices[index],
                            (unsigned)mesh->vertex_count);
    KKH_TRY(check_numbers(mesh->positions, 3, mesh->vertex_count, "position", error));
    KKH_TRY(check_numbers(mesh->normals, 3, mesh->vertex_count, "normal", error));
    KKH_TRY(check_numbers(mesh->uvs, 2, mesh->vertex_count, "UV", error));
    return check_surfaces(mesh, error);
}

static const void *copy_if_any(kkh_arena *arena, const void *items, size_t count, size_t size)
{
    return items ? kkh_arena_copy(arena, items, count, size) : NULL;
}

static const char *name_if_any(kkh_arena *arena, const char *name)
{
    return name ? kkh_arena_string(arena, name) : NULL;
}

/* Materials share images, and so do their copies. */
typedef struct image_copies {
    size_t count;
    const kkh_image **originals;
    kkh_image *copies;
} image_copies;

static const kkh_image *copy_image(kkh_arena *arena, image_copies *images, const kkh_image *image)
{
    if (!image)
        return NULL;
    for (size_t index = 0; index < images->count; index++)
        if (images->originals[index] == image)
            return &images->copies[index];
    kkh_image *copy = &images->copies[images->count];
    images->originals[images->count++] = image;
    *copy = *image;
    copy->name = name_if_any(arena, image->name);
    copy->mime_type = name_if_any(arena, image->mime_type);
    copy->data = copy_if_any(arena, image->data, image->size, 1);
    return copy;
}

static const kkh_surface *copy_surfaces(const kkh_surface *originals, uint32_t count, kkh_arena *arena)
{
    kkh_surface *surfaces = kkh_arena_copy(arena, originals, count, sizeof *surfaces);
    kkh_material *materials = KKH_NEW(arena, kkh_material, count);
    image_copies images = {0};
    images.originals = KKH_NEW(arena, const kkh_image *, (size_t)count *IMAGES);
    images.copies = KKH_NEW(arena, kkh_image, (size_t)count * IMAGES);
    for (uint32_t index = 0; index < count && !arena->failed; index++) {
        kkh_material *material = &materials[index];
        *material = originals[index].material ? *originals[index].material : kkh_mesh_plain_material();
        const kkh_image **slots[IMAGES] = {&material->colour_image, &material->normal_image,
                                           &material->metallic_roughness_image, &material->occlusion_image,
                                           &material->emissive_image};
        for (size_t slot = 0; slot < IMAGES; slot++)
            *slots[slot] = copy_image(arena, &images, *slots[slot]);
        surfaces[index].name =
            kkh_arena_string(arena, originals[index].name ? originals[index].name : KKH_MESH_PLAIN_SURFACE);
        surfaces[index].material = material;
    }
    return surfaces;
}

const kkh_mesh *kkh_copy_mesh(const kkh_mesh *mesh, kkh_arena *arena)
{
    kkh_mesh *copy = kkh_arena_copy(arena, mesh, 1, sizeof *mesh);
    if (!copy)
        return NULL;
    const kkh_surface whole = {.index_count = mesh->index_count};
    copy->size = sizeof *copy;
    copy->positions = copy_if_any(arena, mesh->positions, mesh->vertex_count, 3 * sizeof(float));
    copy->normals = copy_if_any(arena, mesh->normals, mesh->vertex_count, 3 * sizeof(float));
    copy->uvs = copy_if_any(arena, mesh->uvs, mesh->vertex_count, 2 * sizeof(float));
    copy->colours = copy_if_any(arena, mesh->colours, mesh->vertex_count, 4);
    copy->indices = copy_if_any(arena, mesh->indices, mesh->index_count, sizeof(uint32_t));
    copy->surface_count = mesh->surface_count ? mesh->surface_count : 1;
    copy->surfaces = copy_surfaces(mesh->surface_count ? mesh->surfaces : &whole, copy->surface_count, arena);
    copy->source = name_if_any(arena, mesh->source);
    return arena->failed ? NULL : copy;
}
