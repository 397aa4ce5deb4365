/* Normals from rings and strips, beside a plain sum over the faces, on a mesh with every kind of point. */
#include "support/support.h"

#include "base/random.h"
#include "shape/normals.h"
#include "shape/rings.h"

#include <string.h>

enum {
    AROUND = 45,
    ALONG = 30,
    POINTS = AROUND * ALONG + 1, /* the last is in no face */
    SEAM = 21,                   /* vertices that repeat a point */
    VERTICES = POINTS + SEAM,
    WORDS = VERTICES / KKH_BLOCK / 64 + 1
};

typedef struct tube {
    kkh_surfacer_mesh mesh;
    uint32_t faces[8 * POINTS];
    uint32_t point_of_vertex[VERTICES];
    float points[4 * POINTS];
} tube;

static void add_face(tube *made, const uint32_t corners[4])
{
    memcpy(made->faces + 4 * (size_t)made->mesh.face_count++, corners, 4 * sizeof *corners);
}

/* A rough tube, with a few holes and triangles. Point p of its grid is place[p]. */
static void make_tube(tube *made, const uint32_t *place)
{
    kkh_random random = {7};
    made->mesh = (kkh_surfacer_mesh){POINTS, 0, made->faces, VERTICES, made->point_of_vertex};
    for (uint32_t at = 0; at < POINTS; at++) {
        const uint32_t row = at / AROUND, next = row * AROUND + (at + 1) % AROUND;
        const float angle = 6.2831853f * (float)at / AROUND,
                    radius = kkh_random_between(&random, 1.0f, 1.05f);
        kkh_v3_put(made->points + 4 * (size_t)place[at], 0,
                   kkh_v3(radius * cosf(angle), 0.2f * (float)row, radius * sinf(angle)));
        const uint32_t kind = kkh_random_below(&random, 150);
        if (row + 1 >= ALONG || kind == 0)
            continue;
        const uint32_t a = place[at], b = place[at + AROUND], c = place[next + AROUND], d = place[next];
        add_face(made, (uint32_t[]){a, b, c, kind == 1 ? c : d});
        if (kind == 1)
            add_face(made, (uint32_t[]){a, c, d, d});
    }
    for (uint32_t at = 0; at < VERTICES; at++)
        made->point_of_vertex[at] = at < POINTS ? at : (at - POINTS) * 61;
}

static kkh_vec3 plain_normal(const tube *mesh, uint32_t point)
{
    const kkh_vec3 own = kkh_v3_at(mesh->points + 4 * (size_t)point, 0);
    kkh_vec3 sum = {0.0f, 0.0f, 0.0f};
    for (const uint32_t *face = mesh->faces; face < mesh->faces + 4 * (size_t)mesh->mesh.face_count;
         face += 4) {
        const size_t sides = face[2] == face[3] ? 3 : 4;
        for (size_t at = 0; at < sides; at++) {
            const kkh_vec3 next = kkh_v3_at(mesh->points + 4 * (size_t)face[(at + 1) % sides], 0);
            const kkh_vec3 previous = kkh_v3_at(mesh->points + 4 * (size_t)face[(at + sides - 1) % sides], 0);
            if (face[at] == point)
                sum = kkh_v3_add(sum, kkh_v3_cross(kkh_v3_sub(next, own), kkh_v3_sub(previous, own)));
        }
    }
    return kkh_v3_unit(sum);
}

static void check_kernel(tube *mesh, const kkh_surfacer *surfacer, kkh_kernel kernel)
{
    static float positions[3 * VERTICES], normals[3 * VERTICES];
    uint64_t moved_points[WORDS] = {0}, moved_vertices[WORDS] = {0};
    kkh_surfacer_job job = {kernel, mesh->points, NULL, positions, normals, moved_vertices};
    kkh_surfacer_run(surfacer, &job);
    /* The ends of blocks, whose neighbours along a strip lie in other blocks. */
    for (size_t point = 0; point < POINTS; point += 20 * KKH_BLOCK - 1) {
        mesh->points[4 * point] += 0.02f;
        kkh_bit_set(moved_points, point / KKH_BLOCK);
    }
    memset(moved_vertices, 0, sizeof moved_vertices);
    job.moved_points = moved_points;
    kkh_surfacer_run(surfacer, &job);
    assert_true(kkh_bit_next_clear(moved_vertices, 0, VERTICES / KKH_BLOCK) < VERTICES / KKH_BLOCK);
    for (size_t vertex = 0; vertex < VERTICES; vertex++) {
        const uint32_t point = mesh->point_of_vertex[vertex];
        assert_memory_equal(positions + 3 * vertex, mesh->points + 4 * (size_t)point, 3 * sizeof(float));
        assert_true(kkh_v3_distance(kkh_v3_at(normals, vertex), plain_normal(mesh, point)) < 1e-5f);
    }
}

/* Returns how many of its blocks are in strips. */
static uint32_t check_tube(kkh_arena *arena, tube *mesh)
{
    kkh_error error;
    const kkh_surfacer *surfacer = NULL;
    assert_ok(kkh_surfacer_build(arena, &mesh->mesh, &surfacer, &error), error);
    for (kkh_kernel kernel = KKH_KERNEL_SCALAR; kkh_kernel_name(kernel); kernel++)
        if (kkh_kernel_available(kernel))
            check_kernel(mesh, surfacer, kernel);
    return surfacer->strip_block_count;
}

static void normals_are_right_in_any_order_and_in_strips(void **state)
{
    (void)state;
    static tube mesh;
    kkh_arena arena = kkh_arena_make(NULL);
    uint32_t place[POINTS], place_in_strips[POINTS];
    for (uint32_t at = 0; at < POINTS; at++)
        place[at] = at * 100 % POINTS;
    make_tube(&mesh, place);
    assert_int_equal(check_tube(&arena, &mesh), 0);

    const uint32_t *order = kkh_rings_order_in_strips(&arena, &mesh.mesh);
    assert_non_null(order);
    memset(place_in_strips, 0xFF, sizeof place_in_strips);
    for (uint32_t at = 0; at < POINTS; at++) {
        assert_int_equal(place_in_strips[order[at]], KKH_NONE);
        place_in_strips[order[at]] = at;
    }
    for (uint32_t at = 0; at < POINTS; at++)
        place[at] = place_in_strips[place[at]];
    make_tube(&mesh, place);
    assert_int_equal(check_tube(&arena, &mesh), POINTS / KKH_BLOCK);
    kkh_arena_release(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(normals_are_right_in_any_order_and_in_strips)};
    return RUN_TESTS(tests);
}
