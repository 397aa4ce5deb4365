/* The tree's nearest points and rays, against trying every item and against shapes with known answers. */
#include "support/support.h"

#include "base/random.h"
#include "geometry/aabb_tree.h"
#include "geometry/triangles.h"

enum {
    TRIANGLES = 500,
    QUERIES = 300
};

static kkh_vec3 any_point(kkh_random *random, float reach)
{
    float parts[3];
    for (int axis = 0; axis < 3; axis++)
        parts[axis] = kkh_random_between(random, -reach, reach);
    return kkh_v3_at(parts, 0);
}

/* Every seventh has no area. */
static void scatter(kkh_random *random, kkh_vec3 *corners)
{
    for (size_t at = 0; at < 3 * (size_t)TRIANGLES; at++)
        corners[at] = at % 3 == 0    ? any_point(random, 1.0f)
                      : at % 21 == 2 ? kkh_v3_lerp(corners[at - 2], corners[at - 1], 0.3f)
                                     : kkh_v3_add(corners[at - 1], any_point(random, 0.3f));
}

static bool is_odd(void *context, const kkh_hit *hit)
{
    (void)context;
    return hit->item % 2 == 1;
}

static void no_sample_of_a_triangle_is_nearer(void **state)
{
    (void)state;
    kkh_random random = {1};
    kkh_vec3 corners[3 * TRIANGLES];
    scatter(&random, corners);
    for (const kkh_vec3 *at = corners; at < corners + 3 * (size_t)TRIANGLES; at += 3) {
        const kkh_vec3 point = kkh_v3_add(at[0], any_point(&random, 0.3f));
        float weights[3];
        const kkh_vec3 nearest = kkh_nearest_on_triangle(at, point, weights);
        kkh_vec3 weighted = {0};
        for (int corner = 0; corner < 3; corner++) {
            assert_true(weights[corner] >= 0.0f);
            weighted = kkh_v3_add_scaled(weighted, at[corner], weights[corner]);
        }
        assert_true(kkh_v3_distance(weighted, nearest) < 1e-5f);
        for (int row = 0; row <= 20; row++)
            for (int column = 0; column <= 20; column++) {
                const kkh_vec3 sample =
                    kkh_v3_lerp(kkh_v3_lerp(at[0], at[1], (float)column / 20.0f), at[2], (float)row / 20.0f);
                assert_true(kkh_v3_distance(sample, point) > kkh_v3_distance(nearest, point) - 1e-5f);
            }
    }
}

static void the_tree_agrees_with_trying_every_triangle(void **state)
{
    (void)state;
    kkh_random random = {2};
    kkh_vec3 corners[3 * TRIANGLES];
    scatter(&random, corners);
    kkh_arena arena = kkh_arena_make(NULL);
    kkh_aabb_tree tree;
    assert_true(kkh_aabb_tree_of_triangles(&arena, &corners->x, NULL, TRIANGLES, &tree));
    int rays_that_hit = 0;
    for (size_t query = 0; query < QUERIES; query++) {
        const kkh_hit_filter *filter = query % 2 ? &(kkh_hit_filter){is_odd, NULL} : NULL;
        const kkh_vec3 point = any_point(&random, 1.2f);
        const kkh_ray ray = kkh_ray_make(point, kkh_v3_unit(any_point(&random, 1.0f)));
        float least = INFINITY;
        float first = INFINITY;
        for (size_t item = query % 2; item < TRIANGLES; item += 1 + query % 2) {
            float weights[3];
            least = kkh_min(
                least, kkh_v3_distance(kkh_nearest_on_triangle(corners + 3 * item, point, weights), point));
            const float along = kkh_ray_meets_triangle(&ray, corners + 3 * item, weights);
            first = along >= 0.0f ? kkh_min(first, along) : first;
        }
        assert_true(kkh_nearest(&tree, point, INFINITY, filter).distance == least);
        assert_int_equal(kkh_nearest(&tree, point, 0.99f * least, filter).item, KKH_NONE);
        assert_true(kkh_raycast(&tree, point, ray.direction, INFINITY, filter).distance == first);
        rays_that_hit += first < INFINITY;
    }
    assert_true(rays_that_hit > QUERIES / 5);
    kkh_arena_release(&arena);
}

/* Coordinates that double each time would make a tree as deep as they are many. */
static void points_in_heaps_and_far_apart_are_found_lowest_first(void **state)
{
    (void)state;
    kkh_vec3 points[1000];
    for (int at = 0; at < 1000; at++)
        points[at] = kkh_v3(ldexpf(1.0f, at % 100 - 50), 0.0f, 0.0f);
    points[999].y = NAN;
    kkh_arena arena = kkh_arena_make(NULL);
    kkh_aabb_tree tree;
    assert_true(kkh_aabb_tree_of_points(&arena, &points->x, NULL, 1000, &tree));
    for (uint32_t at = 0; at < 999; at++)
        assert_int_equal(kkh_nearest(&tree, points[at], INFINITY, NULL).item, at % 100);
    assert_int_equal(kkh_nearest(&tree, points[999], INFINITY, NULL).item, KKH_NONE);
    assert_int_equal(kkh_nearest(&(kkh_aabb_tree){0}, points[0], INFINITY, NULL).item, KKH_NONE);
    kkh_arena_release(&arena);
}

static void a_polyline_is_met_between_its_points(void **state)
{
    (void)state;
    kkh_vec3 ends[2 * 40];
    for (size_t at = 0; at < 40; at++) {
        ends[2 * at] = kkh_v3((float)at, 0.0f, 0.0f);
        ends[2 * at + 1] = kkh_v3((float)at + 1.0f, 0.0f, 0.0f);
    }
    kkh_arena arena = kkh_arena_make(NULL);
    kkh_aabb_tree tree;
    assert_true(kkh_aabb_tree_of_segments(&arena, &ends->x, NULL, 40, &tree));
    const kkh_hit beside = kkh_nearest(&tree, kkh_v3(17.25f, 3.0f, 4.0f), INFINITY, NULL);
    assert_true(beside.item == 17 && beside.distance == 5.0f && beside.weights[1] == 0.25f);
    assert_true(kkh_nearest(&tree, kkh_v3(42.0f, 0.0f, 0.0f), INFINITY, NULL).point.x == 40.0f);
    kkh_arena_release(&arena);
}

static void no_ray_leaves_a_closed_mesh(void **state)
{
    (void)state;
    static const kkh_vec3 tips[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}};
    static const uint32_t faces[] = {0, 1, 2, 1, 3, 2, 3, 4, 2, 4, 0, 2, 1, 0, 5, 3, 1, 5, 4, 3, 5, 0, 4, 5};
    kkh_arena arena = kkh_arena_make(NULL);
    kkh_aabb_tree tree;
    assert_true(kkh_aabb_tree_of_triangles(&arena, &tips->x, faces, 8, &tree));
    kkh_random random = {3};
    for (uint32_t query = 0; query < 24000; query++) { /* aimed at edges and corners */
        const kkh_vec3 from = any_point(&random, query < 240 ? 0.0f : 0.3f);
        const float along = query % 5 ? kkh_random_between(&random, 0.0f, 1.0f) : 0.0f;
        const uint32_t *face = faces + 3 * (size_t)(query % 8);
        const kkh_vec3 target = kkh_v3_lerp(tips[face[query % 3]], tips[face[(query + 1) % 3]], along);
        const kkh_hit hit = kkh_raycast(&tree, from, kkh_v3_unit(kkh_v3_sub(target, from)), 2.0f, NULL);
        assert_true(hit.item != KKH_NONE && !hit.front && kkh_v3_distance(hit.point, target) < 1e-5f);
    }
    const kkh_hit outside = kkh_nearest(&tree, kkh_v3(1, 1, 1), INFINITY, NULL);
    assert_true(outside.item == 0 && outside.front && fabsf(outside.distance - 2.0f / sqrtf(3.0f)) < 1e-6f);
    kkh_arena_release(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_sample_of_a_triangle_is_nearer),
                                       cmocka_unit_test(the_tree_agrees_with_trying_every_triangle),
                                       cmocka_unit_test(points_in_heaps_and_far_apart_are_found_lowest_first),
                                       cmocka_unit_test(a_polyline_is_met_between_its_points),
                                       cmocka_unit_test(no_ray_leaves_a_closed_mesh)};
    return RUN_TESTS(tests);
}
