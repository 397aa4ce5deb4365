#include "face/mesh.h"

#include "shape/shape.h"

#include <string.h>

kkh_status kkh_face_cached(const kkh_wearer *wearer, const kkh_face_survey *survey, kkh_cache_builder *build,
                           const void **item, kkh_error *error)
{
    const kkh_face_order order = {survey, wearer->options->lod};
    const char key[] = {(char)('0' + order.level), '\0'};
    return kkh_cache_get(wearer->cache, build, key, &order, item, error);
}

bool kkh_face_mesh_start(kkh_arena *arena, uint32_t most_vertices, kkh_face_mesh *mesh)
{
    *mesh = (kkh_face_mesh){.corners = KKH_NEW(arena, kkh_face_corner, most_vertices)};
    mesh->uvs = KKH_NEW(arena, float, 2 * (size_t)most_vertices);
    mesh->joints = KKH_NEW(arena, uint16_t, 4 * (size_t)most_vertices);
    mesh->weights = KKH_NEW(arena, float, 4 * (size_t)most_vertices);
    mesh->indices = KKH_NEW(arena, uint32_t, 6 * (size_t)most_vertices);
    return !arena->failed;
}

void kkh_face_mesh_add(kkh_face_mesh *mesh, const kkh_body *body, uint32_t joint, kkh_face_corner corner)
{
    const size_t vertex = mesh->vertex_count++;
    mesh->corners[vertex] = corner;
    memcpy(mesh->uvs + 2 * vertex, corner.uv, sizeof corner.uv);
    if (joint == KKH_NONE) {
        memcpy(mesh->joints + 4 * vertex, body->joints + 4 * (size_t)corner.root, 4 * sizeof *mesh->joints);
        memcpy(mesh->weights + 4 * vertex, body->weights + 4 * (size_t)corner.root, 4 * sizeof(float));
    } else {
        mesh->joints[4 * vertex] = (uint16_t)joint;
        mesh->weights[4 * vertex] = 1.0f;
    }
}

static void add_triangle(kkh_face_mesh *mesh, uint32_t a, uint32_t b, uint32_t c, bool mirrored)
{
    const kkh_face_corner *corners[] = {&mesh->corners[a], &mesh->corners[b], &mesh->corners[c]};
    for (size_t at = 0; at < 3; at++) /* a grid may close to a point */
        if (corners[at]->root == corners[(at + 1) % 3]->root &&
            kkh_v3_distance(corners[at]->place, corners[(at + 1) % 3]->place) < 1e-3f)
            return;
    mesh->indices[mesh->index_count++] = a;
    mesh->indices[mesh->index_count++] = mirrored ? c : b;
    mesh->indices[mesh->index_count++] = mirrored ? b : c;
}

void kkh_face_mesh_grid(kkh_face_mesh *mesh, uint32_t rows, uint32_t columns, bool mirrored)
{
    const uint32_t first = mesh->vertex_count - rows * columns;
    for (uint32_t row = 0; row + 1 < rows; row++) {
        for (uint32_t column = 0; column + 1 < columns; column++) {
            const uint32_t at = first + row * columns + column;
            add_triangle(mesh, at, at + 1, at + columns + 1, mirrored);
            add_triangle(mesh, at, at + columns + 1, at + columns, mirrored);
        }
    }
}

kkh_part kkh_face_mesh_part(const kkh_face_mesh *mesh, const char *name, float roughness)
{
    return (kkh_part){
        .name = name,
        .material = {.colour = {1.0f, 1.0f, 1.0f, 1.0f}, .roughness = roughness, .alpha_cutoff = 0.5f},
        .vertex_count = mesh->vertex_count,
        .uvs = mesh->uvs,
        .joints = mesh->joints,
        .weights = mesh->weights,
        .index_count = mesh->index_count,
        .indices = mesh->indices,
        .replaces = name};
}

kkh_status kkh_face_add(kkh_parts *parts, const void *state, size_t size, kkh_error *error)
{
    kkh_part *part = kkh_arena_copy(parts->arena, state, 1, size);
    return part ? kkh_parts_add(parts, part, error) : kkh_fail_memory(error);
}

/* The rows of the inverse of the matrix with these columns, but for its determinant. */
static void adjugate(const kkh_vec3 columns[3], kkh_vec3 rows[3])
{
    for (size_t at = 0; at < 3; at++)
        rows[at] = kkh_v3_cross(columns[(at + 1) % 3], columns[(at + 2) % 3]);
}

void kkh_cage_find(const kkh_face_survey *survey, const char *group, kkh_cage *cage)
{
    *cage = (kkh_cage){0};
    cage->count = kkh_group_vertices(survey->pack, group, cage->points, KKH_CAGE_POINTS);
    for (uint32_t at = 0; at < cage->count; at++) {
        cage->points[at] = survey->point_of[cage->points[at]];
        cage->shares[at] = kkh_survey_place(survey, kkh_point_at(survey->points, cage->points[at]));
        cage->centre = kkh_v3_add_scaled(cage->centre, cage->shares[at], 1.0f / (float)cage->count);
    }
    kkh_vec3 moments[3] = {{0.0f, 0.0f, 0.0f}};
    for (uint32_t at = 0; at < cage->count; at++) {
        const kkh_vec3 off = cage->shares[at] = kkh_v3_sub(cage->shares[at], cage->centre);
        moments[0] = kkh_v3_add_scaled(moments[0], off, off.x);
        moments[1] = kkh_v3_add_scaled(moments[1], off, off.y);
        moments[2] = kkh_v3_add_scaled(moments[2], off, off.z);
    }
    kkh_vec3 inverse[3];
    adjugate(moments, inverse);
    const float scale = 1.0f / kkh_max(kkh_v3_dot(inverse[0], moments[0]), 1.0f);
    for (uint32_t at = 0; at < cage->count; at++) {
        const kkh_vec3 off = kkh_v3_scale(cage->shares[at], scale);
        cage->shares[at] =
            kkh_v3(kkh_v3_dot(inverse[0], off), kkh_v3_dot(inverse[1], off), kkh_v3_dot(inverse[2], off));
    }
}

bool kkh_cage_has_moved(const kkh_cage *cage, const kkh_wearer *wearer)
{
    bool moved = !wearer->moved_points;
    for (uint32_t at = 0; !moved && at < cage->count; at++)
        moved = kkh_bit_test(wearer->moved_points, cage->points[at] / KKH_BLOCK);
    return moved;
}

kkh_cage_map kkh_cage_fit(const kkh_cage *cage, const kkh_wearer *wearer)
{
    const kkh_vec3 first = kkh_point_at(wearer->points, cage->points[0]);
    kkh_cage_map map = {.centre = {0.0f, 0.0f, 0.0f}};
    for (uint32_t at = 0; at < cage->count; at++) {
        const kkh_vec3 off = kkh_v3_sub(kkh_point_at(wearer->points, cage->points[at]), first);
        map.centre = kkh_v3_add(map.centre, off);
        map.axes[0] = kkh_v3_add_scaled(map.axes[0], off, cage->shares[at].x);
        map.axes[1] = kkh_v3_add_scaled(map.axes[1], off, cage->shares[at].y);
        map.axes[2] = kkh_v3_add_scaled(map.axes[2], off, cage->shares[at].z);
    }
    map.centre = kkh_v3_add_scaled(first, map.centre, 1.0f / kkh_max((float)cage->count, 1.0f));
    return map;
}

static kkh_vec3 combine(const kkh_vec3 axes[3], kkh_vec3 shares)
{
    return kkh_v3_add_scaled(kkh_v3_add_scaled(kkh_v3_scale(axes[0], shares.x), axes[1], shares.y), axes[2],
                             shares.z);
}

void kkh_cage_carry(const kkh_cage *cage, const kkh_cage_map *map, const kkh_face_mesh *mesh, uint32_t first,
                    uint32_t count, const kkh_part_shape *shape)
{
    const kkh_vec3 axes[3] = {map->axes[0], map->axes[1], map->axes[2]};
    const kkh_vec3 origin = kkh_v3_sub(map->centre, combine(axes, cage->centre));
    kkh_vec3 normal_axes[3];
    adjugate(axes, normal_axes);
    for (uint32_t vertex = first; vertex < first + count; vertex++) {
        const kkh_face_corner corner = mesh->corners[vertex];
        kkh_v3_put(shape->positions, vertex, kkh_v3_add(origin, combine(axes, corner.place)));
        kkh_v3_put(shape->normals, vertex, kkh_v3_unit(combine(normal_axes, corner.normal)));
    }
    for (uint32_t block = first / KKH_BLOCK; block < kkh_blocks_for(first + count); block++)
        kkh_bit_set(shape->moved, block);
}
