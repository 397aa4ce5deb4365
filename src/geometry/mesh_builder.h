/* A mesh that is made a vertex and a triangle at a time. Start from zeros, and reserve before adding. Data of
 * the caller's own goes in arrays beside it, at the index that kkh_builder_vertex returns. */
#ifndef KKH_GEOMETRY_MESH_BUILDER_H
#define KKH_GEOMETRY_MESH_BUILDER_H

#include "base/arena.h"
#include "base/maths.h"

typedef struct kkh_mesh_builder {
    uint32_t vertex_count, vertex_room;
    kkh_vec3 *positions;
    kkh_vec3 *normals;
    float *uvs; /* 2 a vertex */
    uint32_t index_count, index_room;
    uint32_t *indices;
} kkh_mesh_builder;

/* Makes room for so many more, which may move the arrays. If memory runs out it returns false, and the mesh
 * is as it was. */
bool kkh_builder_reserve(kkh_arena *arena, kkh_mesh_builder *mesh, uint32_t vertices, uint32_t triangles);

static inline uint32_t kkh_builder_vertex(kkh_mesh_builder *mesh, kkh_vec3 position, kkh_vec3 normal, float u,
                                          float v)
{
    KKH_ASSERT(mesh->vertex_count < mesh->vertex_room);
    const size_t at = mesh->vertex_count;
    mesh->positions[at] = position;
    mesh->normals[at] = normal;
    mesh->uvs[2 * at] = u;
    mesh->uvs[2 * at + 1] = v;
    return mesh->vertex_count++;
}

static inline void kkh_builder_triangle(kkh_mesh_builder *mesh, uint32_t a, uint32_t b, uint32_t c)
{
    KKH_ASSERT(mesh->index_count + 3 <= mesh->index_room);
    uint32_t *indices = mesh->indices + mesh->index_count;
    indices[0] = a;
    indices[1] = b;
    indices[2] = c;
    mesh->index_count += 3;
}

enum {
    KKH_SHEET_FLIPPED = 1,       /* the other side is the front */
    KKH_SHEET_OTHER_DIAGONAL = 2 /* quads are cut by the diagonal that misses their first vertex */
};

/* Joins the last rows x columns vertices, which were added row by row. Seen from the front, columns run right
 * and rows up. */
void kkh_builder_sheet(kkh_mesh_builder *mesh, uint32_t rows, uint32_t columns, unsigned flags);

#endif
