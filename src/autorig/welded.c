#include "autorig/welded.h"

#include "geometry/adjacency.h"
#include "geometry/weld.h"

#include <stdlib.h>
#include <string.h>

enum {
    STEPS = 1 << 19 /* vertices in the same step of the mesh's extent are welded */
};

kkh_vec3 kkh_triangle_centre(const kkh_triangles *triangles, size_t triangle)
{
    const kkh_vec3 two = kkh_v3_add(kkh_corner(triangles, triangle, 0), kkh_corner(triangles, triangle, 1));
    return kkh_v3_scale(kkh_v3_add(two, kkh_corner(triangles, triangle, 2)), 1.0f / 3.0f);
}

static bool merge_vertices(const kkh_mesh *mesh, kkh_arena *arena, kkh_welded *welded)
{
    kkh_vec3 *points = KKH_NEW_RAW(arena, kkh_vec3, mesh->vertex_count);
    if (!points)
        return false;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        points[vertex] = kkh_v3_scale(kkh_v3_sub(kkh_v3_at(mesh->positions, vertex), welded->centre),
                                      1.0f / welded->extent);
    uint32_t *point_of = kkh_weld(arena, &points->x, mesh->vertex_count, 1.0f / STEPS);
    for (uint32_t vertex = 0; point_of && vertex < mesh->vertex_count; vertex++) {
        const uint32_t first = point_of[vertex];
        if (first == vertex)
            points[welded->point_count] = points[vertex];
        point_of[vertex] = first == vertex ? welded->point_count++ : point_of[first];
    }
    welded->triangles.points = points;
    welded->point_of = point_of;
    return point_of != NULL;
}

/* While pieces are sorted, first_triangle holds their root point, which breaks ties. */
static int larger_first(const void *left, const void *right)
{
    const kkh_island *a = left;
    const kkh_island *b = right;
    if (a->area != b->area)
        return a->area > b->area ? -1 : 1;
    return a->first_triangle < b->first_triangle ? -1 : 1;
}

static uint32_t gather_islands(const kkh_triangles *loose, uint32_t point_count, const uint32_t *roots,
                               kkh_island *islands)
{

    for (size_t triangle = 0; triangle < loose->count; triangle++) {
        kkh_island *island = &islands[roots[loose->corners[3 * triangle]]];
        island->triangle_count++;
        island->area += 0.5f * kkh_v3_length(kkh_triangle_cross(loose, triangle));
    }
    uint32_t count = 0;
    for (uint32_t point = 0; point < point_count; point++)
        if (islands[point].triangle_count)
            islands[count++] = (kkh_island){point, islands[point].triangle_count, islands[point].area};
    qsort(islands, count, sizeof *islands, larger_first);
    return count;
}

static bool sort_into_islands(const kkh_triangles *loose, kkh_arena *arena, kkh_welded *welded)
{
    const uint32_t *roots = kkh_islands(arena, loose->corners, 3 * loose->count, welded->point_count);
    uint32_t *island_of = KKH_NEW(arena, uint32_t, welded->point_count);
    kkh_island *islands = KKH_NEW(arena, kkh_island, welded->point_count);
    uint32_t *corners = KKH_NEW(arena, uint32_t, 3 * (size_t)loose->count);
    if (arena->failed)
        return false;
    welded->island_count = gather_islands(loose, welded->point_count, roots, islands);
    memset(island_of, 0xFF, welded->point_count * sizeof *island_of);
    uint32_t first = 0;
    for (uint32_t island = 0; island < welded->island_count; island++) {
        island_of[islands[island].first_triangle] = island;
        islands[island].first_triangle = first;
        first += islands[island].triangle_count;
        islands[island].triangle_count = 0;
    }
    for (uint32_t point = 0; point < welded->point_count; point++)
        island_of[point] = island_of[roots[point]];
    for (size_t triangle = 0; triangle < loose->count; triangle++) {
        kkh_island *island = &islands[island_of[loose->corners[3 * triangle]]];
        const size_t place = island->first_triangle + island->triangle_count++;
        memcpy(&corners[3 * place], &loose->corners[3 * triangle], 3 * sizeof *corners);
    }
    kkh_arena_free(arena, roots);
    welded->triangles.corners = corners;
    welded->triangles.count = loose->count;
    welded->islands = islands;
    welded->island_of = island_of;
    return true;
}

/* Voxelising a triangle costs the square of its length. Those squares sum to about 5 for a person, and to a
 * third of the count for a soup of random triangles. */
static bool is_soup(const kkh_triangles *triangles)
{
    float sum = 0.0f;
    for (size_t triangle = 0; triangle < triangles->count; triangle++) {
        const kkh_triangles one = {triangles->points, &triangles->corners[3 * triangle], 1};
        const float length = kkh_box_longest_side(kkh_triangles_box(&one));
        sum += length * length;
    }
    return sum > 1000.0f;
}

kkh_status kkh_weld_mesh(const kkh_mesh *mesh, kkh_arena *arena, kkh_welded *welded, kkh_error *error)
{
    *welded = (kkh_welded){0};
    const kkh_box box = kkh_box_of(mesh->positions, mesh->indices, mesh->index_count);
    welded->centre = kkh_box_centre(box);
    welded->extent = kkh_box_longest_side(box);
    if (welded->extent < 1e-12f)
        return kkh_no_humanoid(error, "all its vertices are at one place");
    uint32_t *corners = KKH_NEW(arena, uint32_t, mesh->index_count);
    if (!corners || !merge_vertices(mesh, arena, welded))
        return kkh_fail_memory(error);
    kkh_triangles loose = {welded->triangles.points, corners, 0};
    for (uint32_t index = 0; index < mesh->index_count; index += 3) {
        uint32_t *next = &corners[3 * (size_t)loose.count];
        for (uint32_t corner = 0; corner < 3; corner++)
            next[corner] = welded->point_of[mesh->indices[index + corner]];
        loose.count += next[0] != next[1] && next[1] != next[2] && next[2] != next[0];
    }
    if (!loose.count)
        return kkh_no_humanoid(error, "none of its triangles has an area");
    if (is_soup(&loose))
        return kkh_no_humanoid(error, "its triangles cross one another and form no surface");
    if (!sort_into_islands(&loose, arena, welded))
        return kkh_fail_memory(error);
    kkh_arena_free(arena, corners);
    return KKH_OK;
}
