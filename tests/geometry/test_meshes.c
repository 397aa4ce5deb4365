/* Grouping, adjacency, welding, grids, transforms and the builder, on cases small enough to work by hand. */
#include "support/support.h"

#include "geometry/adjacency.h"
#include "geometry/affine.h"
#include "geometry/box.h"
#include "geometry/grid.h"
#include "geometry/mesh_builder.h"
#include "geometry/triangles.h"
#include "geometry/weld.h"

#define assert_indices(found, ...)                                                                           \
    assert_memory_equal(found, ((const uint32_t[]){__VA_ARGS__}), sizeof((const uint32_t[]){__VA_ARGS__}))

static void groups_keep_their_items_in_order(void **state)
{
    (void)state;
    kkh_arena arena = kkh_arena_make(NULL);
    kkh_groups groups;
    assert_true(kkh_group_by_key(&arena, (const uint32_t[]){3, 0, KKH_NONE, 3, 1, 0}, 6, 4, &groups));
    assert_indices(groups.starts, 0, 2, 3, 3, 5);
    assert_indices(groups.items, 1, 5, 4, 0, 3);
    assert_int_equal(kkh_group_size(&groups, 2), 0);
    kkh_arena_release(&arena);
}

static void a_quad_and_a_loose_triangle_know_their_neighbours(void **state)
{
    (void)state;
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3, 4, 5, 6};
    kkh_arena arena = kkh_arena_make(NULL);
    kkh_groups neighbours;
    assert_true(kkh_vertex_neighbours(&arena, indices, 9, 8, &neighbours));
    assert_indices(neighbours.starts, 0, 2, 3, 5, 6, 7, 8, 9, 9);
    assert_indices(neighbours.items, 1, 2, 2, 0, 3, 0, 5, 6, 4);
    assert_indices(kkh_edge_twins(&arena, indices, 9), KKH_NONE, KKH_NONE, 3, 2, KKH_NONE, KKH_NONE,
                   KKH_NONE);
    assert_indices(kkh_islands(&arena, indices, 9, 8), 0, 0, 0, 0, 4, 4, 4, 7);
    kkh_arena_release(&arena);
}

static void a_seam_on_the_mirror_plane_is_welded(void **state)
{
    (void)state;
    static const kkh_vec3 points[] = {{0, 1, 2}, {-0.0f, 1, 2}, {1e-7f, 1, 2}, {-1e-7f, 1, 2}, {0, 1, 2.01f}};
    kkh_arena arena = kkh_arena_make(NULL);
    assert_indices(kkh_weld(&arena, &points->x, 5, 0.0f), 0, 0, 2, 3, 4);
    assert_indices(kkh_weld(&arena, &points->x, 5, 1e-4f), 0, 0, 0, 0, 4);
    kkh_arena_release(&arena);
}

static void a_flood_enters_a_shell_only_through_a_hole(void **state)
{
    (void)state;
    for (size_t trial = 0; trial < 4; trial++) {
        const kkh_grid grid =
            kkh_grid_make(kkh_v3(1, 2, 3), 0.5f, (const uint32_t[]){5, 6, 7}, 1 + trial % 2);
        uint8_t cells[5 * 6 * 7];
        uint32_t stack[5 * 6 * 7];
        assert_int_equal(grid.cell_count, sizeof cells);
        for (size_t cell = 0; cell < grid.cell_count; cell++) {
            const kkh_vec3 at = kkh_grid_cell_coordinates(&grid, cell);
            assert_int_equal(kkh_grid_nearest_cell(&grid, kkh_grid_point(&grid, at)), cell);
            cells[cell] = kkh_box_distance_squared((kkh_box){{1, 1, 1}, {3, 3, 3}}, at) == 0.0f;
        }
        const bool holed = trial >= 2;
        cells[kkh_grid_cell(&grid, 2, 2, 2)] = 0;
        cells[kkh_grid_cell(&grid, 2, 3, 2)] = !holed;
        kkh_grid_flood_outside(&grid, cells, 2, stack);
        size_t flooded = 0;
        for (size_t cell = 0; cell < grid.cell_count; cell++)
            flooded += cells[cell] == 2;
        assert_int_equal(flooded, grid.cell_count - (holed ? 25 : 27));
    }
}

static void a_mirrored_transform_inverts_and_keeps_normals_outward(void **state)
{
    (void)state;
    const float half = sqrtf(0.5f); /* a quarter turn about Y */
    const kkh_affine m = kkh_affine_from_transform(
        &(kkh_transform){.translation = {1, 2, 3}, .rotation = {0, half, 0, half}, .scale = {-2, 1, 4}});
    const kkh_affine inverse = kkh_affine_inverse(&m);
    const kkh_affine both = kkh_affine_mul(&inverse, &m);
    const kkh_vec3 point = {1, 1, 1};
    assert_true(kkh_affine_mirrors(&m));
    assert_true(kkh_v3_distance(kkh_affine_point(&m, point), kkh_v3(5, 3, 5)) < 1e-5f);
    assert_true(kkh_v3_distance(kkh_affine_point(&both, point), point) < 1e-5f);
    assert_true(kkh_v3_distance(kkh_affine_normal(&m, kkh_v3(1, 0, 0)), kkh_v3(0, 0, 1)) < 1e-5f);
    assert_true(fabsf(kkh_affine_orientation(&m).y - half) < 1e-5f);
}

static void sheets_cover_their_area_and_face_the_way_asked(void **state)
{
    (void)state;
    kkh_arena arena = kkh_arena_make(NULL);
    kkh_mesh_builder mesh = {0};
    for (unsigned flags = 0; flags < 4; flags++) {
        assert_true(kkh_builder_reserve(&arena, &mesh, 12, 12));
        for (int row = 0; row < 3; row++)
            for (int column = 0; column < 4; column++)
                kkh_builder_vertex(&mesh, kkh_v3((float)column, (float)row, (float)flags), kkh_v3(0, 0, 1), 0,
                                   0);
        const uint32_t first = mesh.index_count;
        kkh_builder_sheet(&mesh, 3, 4, flags);
        assert_int_equal(mesh.index_count - first, 36);
        for (const uint32_t *at = mesh.indices + first; at < mesh.indices + mesh.index_count; at += 3)
            assert_true(
                kkh_area_normal(mesh.positions[at[0]], mesh.positions[at[1]], mesh.positions[at[2]]).z ==
                (flags & KKH_SHEET_FLIPPED ? -1.0f : 1.0f));
    }
    const kkh_box box = kkh_box_of(&mesh.positions->x, mesh.indices, mesh.index_count);
    assert_true(kkh_v3_distance(kkh_box_size(box), kkh_v3(3, 2, 3)) == 0.0f);
    assert_true(kkh_box_is_empty(KKH_BOX_EMPTY) && !kkh_box_is_empty(box));
    kkh_arena_release(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(groups_keep_their_items_in_order),
        cmocka_unit_test(a_quad_and_a_loose_triangle_know_their_neighbours),
        cmocka_unit_test(a_seam_on_the_mirror_plane_is_welded),
        cmocka_unit_test(a_flood_enters_a_shell_only_through_a_hole),
        cmocka_unit_test(a_mirrored_transform_inverts_and_keeps_normals_outward),
        cmocka_unit_test(sheets_cover_their_area_and_face_the_way_asked)};
    return RUN_TESTS(tests);
}
