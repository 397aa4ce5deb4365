#include "geometry/mesh_builder.h"

bool kkh_builder_reserve(kkh_arena *arena, kkh_mesh_builder *mesh, uint32_t vertices, uint32_t triangles)
{
    const uint64_t vertex_room = (uint64_t)mesh->vertex_count + vertices;
    const uint64_t index_room = mesh->index_count + 3 * (uint64_t)triangles;
    if (vertex_room > UINT32_MAX || index_room > UINT32_MAX)
        return false;
    kkh_vec3 *positions = kkh_arena_grow(arena, mesh->positions, (size_t)vertex_room, sizeof *positions);
    mesh->positions = positions ? positions : mesh->positions;
    kkh_vec3 *normals = kkh_arena_grow(arena, mesh->normals, (size_t)vertex_room, sizeof *normals);
    mesh->normals = normals ? normals : mesh->normals;
    float *uvs = kkh_arena_grow(arena, mesh->uvs, (size_t)vertex_room, 2 * sizeof *uvs);
    mesh->uvs = uvs ? uvs : mesh->uvs;
    uint32_t *indices = kkh_arena_grow(arena, mesh->indices, (size_t)index_room, sizeof *indices);
    mesh->indices = indices ? indices : mesh->indices;
    if (!positions || !normals || !uvs || !indices)
        return false;
    mesh->vertex_room = vertex_room > mesh->vertex_room ? (uint32_t)vertex_room : mesh->vertex_room;
    mesh->index_room = index_room > mesh->index_room ? (uint32_t)index_room : mesh->index_room;
    return true;
}

void kkh_builder_sheet(kkh_mesh_builder *mesh, uint32_t rows, uint32_t columns, unsigned flags)
{
    KKH_ASSERT(rows * columns <= mesh->vertex_count);
    const uint32_t steps[2][2][3] = {{{0, 1, columns + 1}, {0, columns + 1, columns}},
                                     {{0, 1, columns}, {1, columns + 1, columns}}};
    const uint32_t(*halves)[3] = steps[(flags & KKH_SHEET_OTHER_DIAGONAL) != 0];
    const size_t second = flags & KKH_SHEET_FLIPPED ? 2 : 1;
    const uint32_t first = mesh->vertex_count - rows * columns;
    for (uint32_t row = 0; row + 1 < rows; row++) {
        for (uint32_t column = 0; column + 1 < columns; column++) {
            const uint32_t at = first + row * columns + column;
            for (size_t half = 0; half < 2; half++)
                kkh_builder_triangle(mesh, at + halves[half][0], at + halves[half][second],
                                     at + halves[half][3 - second]);
        }
    }
}
