#include "io/mesh.h"

#include "geometry/triangles.h"
#include "geometry/weld.h"

kkh_material kkh_mesh_plain_material(void)
{
    return (kkh_material){.colour = {0.6f, 0.6f, 0.6f, 1.0f}, .roughness = 0.8f, .alpha_cutoff = 0.5f};
}

static bool lacks_normal(const float *normals, size_t vertex)
{
    return !(fabsf(kkh_v3_length(kkh_v3_at(normals, vertex)) - 1.0f) < 0.01f);
}

kkh_status kkh_mesh_fill_normals(kkh_arena *scratch, const kkh_mesh *mesh, float *normals, kkh_error *error)
{
    uint32_t first_lacking = 0;
    while (first_lacking < mesh->vertex_count && !lacks_normal(normals, first_lacking))
        first_lacking++;
    if (first_lacking == mesh->vertex_count)
        return KKH_OK;
    const uint32_t *place_of = kkh_weld(scratch, mesh->positions, mesh->vertex_count, 0.0f);
    kkh_vec3 *sums = KKH_NEW(scratch, kkh_vec3, mesh->vertex_count);
    if (!place_of || !sums)
        return kkh_fail_memory(error);
    for (const uint32_t *corners = mesh->indices; corners < mesh->indices + mesh->index_count; corners += 3) {
        const kkh_vec3 area =
            kkh_area_normal(kkh_v3_at(mesh->positions, corners[0]), kkh_v3_at(mesh->positions, corners[1]),
                            kkh_v3_at(mesh->positions, corners[2]));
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
