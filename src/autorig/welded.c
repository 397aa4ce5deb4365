#include "autorig/welded.h"

#include "base/random.h"

#include <stdlib.h>
#include <string.h>

enum {
    STEPS = 1 << 19 /* vertices in one step of the mesh's extent are at one place */
};

kkh_vec3 kkh_triangle_cross(const kkh_triangles *triangles, size_t triangle)
{
    const kkh_vec3 first = kkh_corner(triangles, triangle, 0);
    return kkh_v3_cross(kkh_v3_sub(kkh_corner(triangles, triangle, 1), first),
                        kkh_v3_sub(kkh_corner(triangles, triangle, 2), first));
}

kkh_vec3 kkh_triangle_centre(const kkh_triangles *triangles, size_t triangle)
{
    const kkh_vec3 two = kkh_v3_add(kkh_corner(triangles, triangle, 0), kkh_corner(triangles, triangle, 1));
    return kkh_v3_scale(kkh_v3_add(two, kkh_corner(triangles, triangle, 2)), 1.0f / 3.0f);
}

kkh_box kkh_triangles_box(const kkh_triangles *triangles)
{
    kkh_box box = {kkh_corner(triangles, 0, 0), kkh_corner(triangles, 0, 0)};
    for (size_t corner = 1; corner < 3 * (size_t)triangles->count; corner++) {
        box.low = kkh_v3_min(box.low, triangles->points[triangles->corners[corner]]);
        box.high = kkh_v3_max(box.high, triangles->points[triangles->corners[corner]]);
    }
    return box;
}

uint32_t kkh_set_leader(uint32_t *leaders, uint32_t item)
{
    while (leaders[item] != item) {
        leaders[item] = leaders[leaders[item]];
        item = leaders[item];
    }
    return item;
}

static void measure_extent(const kkh_mesh *mesh, kkh_welded *welded)
{
    kkh_box box = {kkh_v3_at(mesh->positions, mesh->indices[0]),
                   kkh_v3_at(mesh->positions, mesh->indices[0])};
    for (uint32_t index = 1; index < mesh->index_count; index++) {
        box.low = kkh_v3_min(box.low, kkh_v3_at(mesh->positions, mesh->indices[index]));
        box.high = kkh_v3_max(box.high, kkh_v3_at(mesh->positions, mesh->indices[index]));
    }
    welded->centre = kkh_v3_lerp(box.low, box.high, 0.5f);
    welded->extent = kkh_box_longest_side(box);
}

static uint64_t step_of(float coordinate)
{
    return (uint64_t)((kkh_clamp(coordinate, -1.0f, 1.0f) + 1.0f) * (float)STEPS + 0.5f);
}

static bool merge_vertices(const kkh_mesh *mesh, kkh_arena *arena, kkh_welded *welded)
{
    size_t capacity = 16;
    while (capacity < 2 * (size_t)mesh->vertex_count)
        capacity *= 2;
    uint32_t *table = KKH_NEW(arena, uint32_t, capacity); /* a point's index + 1 */
    uint64_t *keys = KKH_NEW(arena, uint64_t, mesh->vertex_count);
    kkh_vec3 *points = KKH_NEW_RAW(arena, kkh_vec3, mesh->vertex_count);
    uint32_t *point_of = KKH_NEW(arena, uint32_t, mesh->vertex_count);
    if (arena->failed)
        return false;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        const kkh_vec3 point = kkh_v3_scale(kkh_v3_sub(kkh_v3_at(mesh->positions, vertex), welded->centre),
                                            1.0f / welded->extent);
        const uint64_t key = step_of(point.x) << 42 | step_of(point.y) << 21 | step_of(point.z);
        size_t place = (size_t)(kkh_scramble(key) & (capacity - 1));
        while (table[place] && keys[table[place] - 1] != key)
            place = (place + 1) & (capacity - 1);
        if (!table[place]) {
            keys[welded->point_count] = key;
            points[welded->point_count] = point;
            table[place] = ++welded->point_count;
        }
        point_of[vertex] = table[place] - 1;
    }
    kkh_arena_free(arena, table);
    kkh_arena_free(arena, keys);
    welded->triangles.points = points;
    welded->point_of = point_of;
    return true;
}

/* While pieces are sorted, first_triangle holds their leading point, which breaks ties. */
static int larger_first(const void *left, const void *right)
{
    const kkh_piece *a = left;
    const kkh_piece *b = right;
    if (a->area != b->area)
        return a->area > b->area ? -1 : 1;
    return a->first_triangle < b->first_triangle ? -1 : 1;
}

static uint32_t gather_pieces(const kkh_triangles *loose, uint32_t point_count, uint32_t *leaders,
                              kkh_piece *pieces)
{
    for (uint32_t point = 0; point < point_count; point++)
        leaders[point] = point;
    for (size_t corner = 0; corner < 3 * (size_t)loose->count; corner++) {
        const uint32_t leader = kkh_set_leader(leaders, loose->corners[corner - corner % 3]);
        leaders[kkh_set_leader(leaders, loose->corners[corner])] = leader;
    }
    for (size_t triangle = 0; triangle < loose->count; triangle++) {
        kkh_piece *piece = &pieces[kkh_set_leader(leaders, loose->corners[3 * triangle])];
        piece->triangle_count++;
        piece->area += 0.5f * kkh_v3_length(kkh_triangle_cross(loose, triangle));
    }
    uint32_t count = 0;
    for (uint32_t point = 0; point < point_count; point++)
        if (pieces[point].triangle_count)
            pieces[count++] = (kkh_piece){point, pieces[point].triangle_count, pieces[point].area};
    qsort(pieces, count, sizeof *pieces, larger_first);
    return count;
}

static bool sort_into_pieces(const kkh_triangles *loose, kkh_arena *arena, kkh_welded *welded)
{
    uint32_t *leaders = KKH_NEW(arena, uint32_t, welded->point_count);
    uint32_t *piece_of = KKH_NEW(arena, uint32_t, welded->point_count);
    kkh_piece *pieces = KKH_NEW(arena, kkh_piece, welded->point_count);
    uint32_t *corners = KKH_NEW(arena, uint32_t, 3 * (size_t)loose->count);
    if (arena->failed)
        return false;
    welded->piece_count = gather_pieces(loose, welded->point_count, leaders, pieces);
    memset(piece_of, 0xFF, welded->point_count * sizeof *piece_of);
    uint32_t first = 0;
    for (uint32_t piece = 0; piece < welded->piece_count; piece++) {
        piece_of[pieces[piece].first_triangle] = piece;
        pieces[piece].first_triangle = first;
        first += pieces[piece].triangle_count;
        pieces[piece].triangle_count = 0;
    }
    for (uint32_t point = 0; point < welded->point_count; point++)
        piece_of[point] = piece_of[kkh_set_leader(leaders, point)];
    for (size_t triangle = 0; triangle < loose->count; triangle++) {
        kkh_piece *piece = &pieces[piece_of[loose->corners[3 * triangle]]];
        const size_t place = piece->first_triangle + piece->triangle_count++;
        memcpy(&corners[3 * place], &loose->corners[3 * triangle], 3 * sizeof *corners);
    }
    kkh_arena_free(arena, leaders);
    welded->triangles.corners = corners;
    welded->triangles.count = loose->count;
    welded->pieces = pieces;
    welded->piece_of = piece_of;
    return true;
}

/* Filling a grid costs each triangle the square of its length. A person's sum to about 5, and a soup of
 * random triangles to a third of their count. */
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
    measure_extent(mesh, welded);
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
    if (!sort_into_pieces(&loose, arena, welded))
        return kkh_fail_memory(error);
    kkh_arena_free(arena, corners);
    return KKH_OK;
}
