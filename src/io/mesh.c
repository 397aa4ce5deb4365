#include "io/mesh.h"

#include "io/gltf/scene.h"

#include <stdlib.h>

typedef struct loaded_mesh {
    kkh_mesh mesh; /* first, so that its address is the owner's */
    kkh_arena arena;
} loaded_mesh;

typedef struct placed_vertex {
    kkh_vec3 position;
    uint32_t vertex;
} placed_vertex;

kkh_material kkh_mesh_plain_material(void)
{
    return (kkh_material){.colour = {0.6f, 0.6f, 0.6f, 1.0f}, .roughness = 0.8f, .alpha_cutoff = 0.5f};
}

static int compare_places(kkh_vec3 a, kkh_vec3 b)
{
    if (a.x != b.x)
        return a.x < b.x ? -1 : 1;
    if (a.y != b.y)
        return a.y < b.y ? -1 : 1;
    return (a.z > b.z) - (a.z < b.z);
}

static int compare_placed(const void *a, const void *b)
{
    return compare_places(((const placed_vertex *)a)->position, ((const placed_vertex *)b)->position);
}

static bool lacks_normal(const float *normals, size_t vertex)
{
    return !(fabsf(kkh_v3_length(kkh_v3_at(normals, vertex)) - 1.0f) < 0.01f);
}

kkh_status kkh_mesh_fill_normals(kkh_load *load, const kkh_mesh *mesh, float *normals)
{
    uint32_t first_lacking = 0;
    while (first_lacking < mesh->vertex_count && !lacks_normal(normals, first_lacking))
        first_lacking++;
    if (first_lacking == mesh->vertex_count)
        return KKH_OK;
    placed_vertex *sorted = KKH_NEW_RAW(&load->scratch, placed_vertex, mesh->vertex_count);
    uint32_t *place_of = KKH_NEW_RAW(&load->scratch, uint32_t, mesh->vertex_count);
    kkh_vec3 *sums = KKH_NEW(&load->scratch, kkh_vec3, mesh->vertex_count);
    if (!sorted || !place_of || !sums)
        return kkh_fail_memory(load->error);
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        sorted[vertex] = (placed_vertex){kkh_v3_at(mesh->positions, vertex), vertex};
    qsort(sorted, mesh->vertex_count, sizeof *sorted, compare_placed);
    for (uint32_t at = 0, place = 0; at < mesh->vertex_count; at++) {
        place = compare_placed(&sorted[at], &sorted[place]) == 0 ? place : at;
        place_of[sorted[at].vertex] = place;
    }
    for (const uint32_t *corners = mesh->indices; corners < mesh->indices + mesh->index_count; corners += 3) {
        const kkh_vec3 first = kkh_v3_at(mesh->positions, corners[0]);
        const kkh_vec3 area = kkh_v3_cross(kkh_v3_sub(kkh_v3_at(mesh->positions, corners[1]), first),
                                           kkh_v3_sub(kkh_v3_at(mesh->positions, corners[2]), first));
        for (size_t at = 0; at < 3; at++)
            sums[place_of[corners[at]]] = kkh_v3_add(sums[place_of[corners[at]]], area);
    }
    for (uint32_t vertex = first_lacking; vertex < mesh->vertex_count; vertex++) {
        if (lacks_normal(normals, vertex))
            kkh_v3_put(normals, vertex, kkh_v3_unit(sums[place_of[vertex]]));
        if (lacks_normal(normals, vertex)) /* the sum's square overflowed */
            kkh_v3_put(normals, vertex, kkh_v3(0.0f, 1.0f, 0.0f));
    }
    return KKH_OK;
}

static kkh_status read_gltf(kkh_gltf *gltf, void *user)
{
    loaded_mesh *loaded = user;
    kkh_gltf_scene scene;
    KKH_TRY(kkh_gltf_read_scene(gltf, &loaded->arena, false, &scene));
    loaded->mesh = scene.mesh;
    return KKH_OK;
}

static kkh_status read_mesh(kkh_load *load, loaded_mesh *loaded)
{
    KKH_TRY(kkh_is_gltf(load->bytes) ? kkh_gltf_with(load, read_gltf, loaded)
                                     : kkh_mesh_from_obj(load, &loaded->arena, &loaded->mesh));
    loaded->mesh.size = sizeof loaded->mesh;
    if (load->options.name)
        loaded->mesh.source = kkh_arena_string(&loaded->arena, load->options.name);
    return loaded->arena.failed ? kkh_fail_memory(load->error) : KKH_OK;
}

static kkh_status load_mesh(kkh_load *load, void *result)
{
    kkh_arena arena = kkh_arena_make(&load->options.allocator);
    loaded_mesh *loaded = KKH_NEW(&arena, loaded_mesh, 1);
    if (!loaded)
        return kkh_fail_memory(load->error);
    loaded->arena = arena;
    const kkh_status status = read_mesh(load, loaded);
    if (status == KKH_OK)
        *(kkh_mesh **)result = &loaded->mesh;
    else
        kkh_arena_release(&loaded->arena);
    return status;
}

kkh_mesh *kkh_mesh_load(const char *path, const kkh_load_options *options, kkh_error *error)
{
    kkh_mesh *mesh = NULL;
    (void)kkh_load_path(path, options, load_mesh, (void *)&mesh, error);
    return mesh;
}

kkh_mesh *kkh_mesh_load_memory(const void *data, size_t size, const kkh_load_options *options,
                               kkh_error *error)
{
    kkh_mesh *mesh = NULL;
    (void)kkh_load_memory(data, size, options, load_mesh, (void *)&mesh, error);
    return mesh;
}

void kkh_mesh_destroy(kkh_mesh *mesh)
{
    if (mesh)
        kkh_arena_release(&((loaded_mesh *)mesh)->arena);
}
