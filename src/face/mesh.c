#include "face/mesh.h"

#include <string.h>

kkh_status kkh_face_cached(const kkh_wearer *wearer, const kkh_skin_survey *survey, kkh_cache_builder *build,
                           const void **item, kkh_error *error)
{
    const kkh_face_request request = {survey, wearer->options->lod};
    const char key[] = {(char)('0' + request.level), '\0'};
    return kkh_cache_get(wearer->cache, build, key, &request, item, error);
}

bool kkh_face_mesh_start(kkh_arena *arena, uint32_t most_vertices, kkh_face_mesh *mesh)
{
    *mesh = (kkh_face_mesh){.tints = KKH_NEW_RAW(arena, kkh_vec3, most_vertices)};
    mesh->roots = KKH_NEW_RAW(arena, uint32_t, most_vertices);
    mesh->joints = KKH_NEW(arena, uint16_t, 4 * (size_t)most_vertices);
    mesh->weights = KKH_NEW(arena, float, 4 * (size_t)most_vertices);
    /* A kernel reads one float past the last vertex. */
    return kkh_builder_reserve(arena, &mesh->built, most_vertices + 1, 2 * most_vertices) && !arena->failed;
}

void kkh_face_mesh_add(kkh_face_mesh *mesh, const kkh_body *body, uint32_t joint, kkh_face_mesh_vertex vertex)
{
    const size_t at =
        kkh_builder_vertex(&mesh->built, vertex.position, vertex.normal, vertex.uv[0], vertex.uv[1]);
    mesh->tints[at] = vertex.tint;
    mesh->roots[at] = vertex.root;
    if (joint == KKH_NONE) {
        memcpy(mesh->joints + 4 * at, body->joints + 4 * (size_t)vertex.root, 4 * sizeof *mesh->joints);
        memcpy(mesh->weights + 4 * at, body->weights + 4 * (size_t)vertex.root, 4 * sizeof(float));
    } else {
        mesh->joints[4 * at] = (uint16_t)joint;
        mesh->weights[4 * at] = 1.0f;
    }
}

static bool coincide(const kkh_face_mesh *mesh, uint32_t a, uint32_t b)
{
    return mesh->roots[a] == mesh->roots[b] &&
           kkh_v3_distance(mesh->built.positions[a], mesh->built.positions[b]) < 1e-3f;
}

void kkh_face_mesh_sheet(kkh_face_mesh *mesh, uint32_t rows, uint32_t columns, bool flipped)
{
    kkh_mesh_builder *built = &mesh->built;
    const uint32_t first = built->index_count;
    kkh_builder_sheet(built, rows, columns, flipped ? KKH_SHEET_FLIPPED : 0);
    const uint32_t *end = built->indices + built->index_count;
    built->index_count = first;
    for (const uint32_t *at = built->indices + first; at < end; at += 3)
        if (!coincide(mesh, at[0], at[1]) && !coincide(mesh, at[1], at[2]) && !coincide(mesh, at[2], at[0]))
            kkh_builder_triangle(built, at[0], at[1], at[2]);
}

kkh_part kkh_face_mesh_part(const kkh_face_mesh *mesh, const char *name, float roughness)
{
    return (kkh_part){
        .name = name,
        .material = {.colour = {1.0f, 1.0f, 1.0f, 1.0f}, .roughness = roughness, .alpha_cutoff = 0.5f},
        .vertex_count = mesh->built.vertex_count,
        .uvs = mesh->built.uvs,
        .joints = mesh->joints,
        .weights = mesh->weights,
        .index_count = mesh->built.index_count,
        .indices = mesh->built.indices,
        .replaces = name};
}

kkh_status kkh_face_add(kkh_parts *parts, const void *state, size_t size, kkh_error *error)
{
    kkh_part *part = kkh_arena_copy(parts->arena, state, 1, size);
    return part ? kkh_parts_add(parts, part, error) : kkh_fail_memory(error);
}
