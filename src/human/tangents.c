/* Tangents along each vertex's u, averaged over its triangles by their area in UV space. */
#include "human/human.h"

#include <string.h>

static bool is_marked(const kkh_attire *attire, size_t vertex)
{
    return kkh_bit_test(attire->moved, vertex / KKH_BLOCK);
}

/* Until the end, a tangent's fourth float sums its triangles' signed areas in UV space. */
static void add_triangle(const kkh_attire *attire, const size_t corners[3])
{
    const kkh_body *body = &attire->body;
    const float *uv[3] = {body->uvs + 2 * corners[0], body->uvs + 2 * corners[1], body->uvs + 2 * corners[2]};
    const float first_v = uv[1][1] - uv[0][1];
    const float second_v = uv[2][1] - uv[0][1];
    const float area = (uv[1][0] - uv[0][0]) * second_v - (uv[2][0] - uv[0][0]) * first_v;
    const kkh_vec3 origin = kkh_v3_at(body->positions, corners[0]);
    const kkh_vec3 along_u =
        kkh_v3_sub(kkh_v3_scale(kkh_v3_sub(kkh_v3_at(body->positions, corners[1]), origin), second_v),
                   kkh_v3_scale(kkh_v3_sub(kkh_v3_at(body->positions, corners[2]), origin), first_v));
    for (size_t corner = 0; corner < 3; corner++) {
        float *sum = attire->tangents + 4 * corners[corner];
        if (!is_marked(attire, corners[corner]))
            continue;
        kkh_v3_put(sum, 0, kkh_v3_add_scaled(kkh_v3_at(sum, 0), along_u, area < 0.0f ? -1.0f : 1.0f));
        sum[3] += area;
    }
}

void kkh_submesh_tangents(const kkh_human *human, const kkh_submesh *submesh)
{
    const kkh_attire *attire = human->attire;
    const kkh_body *bare = human->wearer.body;
    const size_t first = submesh->first_vertex;
    if (!submesh->part && bare->tangents) {
        memcpy(attire->tangents, bare->tangents, 4 * sizeof(float) * bare->vertex_count);
        return;
    }
    for (size_t vertex = first; vertex < first + submesh->vertex_count; vertex++)
        if (is_marked(attire, vertex))
            memset(attire->tangents + 4 * vertex, 0, 4 * sizeof(float));

    const kkh_part mesh = submesh->part
                              ? *submesh->part
                              : (kkh_part){.index_count = bare->index_count, .indices = bare->indices};
    for (size_t at = 0; at < mesh.index_count; at += 3) {
        const size_t corners[3] = {first + kkh_part_index(&mesh, at), first + kkh_part_index(&mesh, at + 1),
                                   first + kkh_part_index(&mesh, at + 2)};
        if (is_marked(attire, corners[0]) || is_marked(attire, corners[1]) || is_marked(attire, corners[2]))
            add_triangle(attire, corners);
    }

    for (size_t vertex = first; vertex < first + submesh->vertex_count; vertex++) {
        if (!is_marked(attire, vertex))
            continue;
        float *tangent = attire->tangents + 4 * vertex;
        const kkh_vec3 normal = kkh_v3_at(attire->body.normals, vertex);
        const kkh_vec3 sum = kkh_v3_at(tangent, 0);
        const kkh_vec3 flat = kkh_v3_reject(sum, normal);
        const bool usable = kkh_v3_dot(flat, flat) > 1e-6f * kkh_v3_dot(sum, sum) + 1e-29f;
        kkh_v3_put(tangent, 0, usable ? kkh_v3_unit(flat) : kkh_v3_perpendicular(normal));
        tangent[3] = tangent[3] > 0.0f ? -1.0f : 1.0f; /* glTF's v runs down, and its normal maps' y up */
    }
}
