/* Rigging one person's skin with every marker guessed, at about 20,000 vertices and at about 200,000. The
 * baseline of the second is the first, scaled by the vertices, so a ratio of 1 is a cost that is linear. */
#include "bench.h"

#include "autorig/welded.h"
#include "geometry/simplify.h"

static const kkh_error no_memory = {KKH_ERROR_MEMORY, "out of memory"};

static kkh_mesh mesh_of(const kkh_vec3 *points, uint32_t point_count, const uint32_t *indices,
                        uint32_t index_count)
{
    return (kkh_mesh){.size = sizeof(kkh_mesh),
                      .vertex_count = point_count,
                      .positions = &points->x,
                      .index_count = index_count,
                      .indices = indices};
}

/* One vertex for each place that a triangle uses. */
static kkh_mesh welded_copy(const float *positions, const uint32_t *indices, uint32_t index_count,
                            kkh_arena *arena)
{
    kkh_vec3 *corners = KKH_NEW(arena, kkh_vec3, index_count);
    uint32_t *in_order = KKH_NEW(arena, uint32_t, index_count);
    bench_require(!arena->failed, &no_memory);
    for (uint32_t at = 0; at < index_count; at++) {
        corners[at] = kkh_v3_at(positions, indices[at]);
        in_order[at] = at;
    }
    const kkh_mesh loose = mesh_of(corners, index_count, in_order, index_count);
    kkh_welded welded;
    kkh_error error;
    bench_require(kkh_weld_mesh(&loose, arena, &welded, &error) == KKH_OK, &error);
    return mesh_of(welded.triangles.points, welded.point_count, welded.triangles.corners,
                   3 * welded.triangles.count);
}

static kkh_mesh subdivided(const kkh_mesh *mesh, kkh_arena *arena)
{
    static const uint32_t quarters[12] = {0, 3, 5, 1, 4, 3, 2, 5, 4, 3, 4, 5}; /* corners, then edges */
    float *positions = KKH_NEW(arena, float, 6 * (size_t)mesh->index_count);
    uint32_t *indices = KKH_NEW(arena, uint32_t, 4 * (size_t)mesh->index_count);
    bench_require(!arena->failed, &no_memory);
    for (uint32_t at = 0; at < mesh->index_count; at++) {
        const uint32_t first = at - at % 3;
        const kkh_vec3 corner = kkh_v3_at(mesh->positions, mesh->indices[at]);
        const kkh_vec3 next = kkh_v3_at(mesh->positions, mesh->indices[first + (at + 1) % 3]);
        kkh_v3_put(positions, first + at, corner);
        kkh_v3_put(positions, first + at + 3, kkh_v3_scale(kkh_v3_add(corner, next), 0.5f));
    }
    for (uint32_t at = 0; at < 4 * mesh->index_count; at++)
        indices[at] = 6 * (at / 12) + quarters[at % 12];
    return welded_copy(positions, indices, 4 * mesh->index_count, arena);
}

static kkh_mesh simplified(const kkh_mesh *mesh, uint32_t triangle_count, kkh_arena *arena)
{
    const kkh_simplify_mesh whole = {.vertex_count = mesh->vertex_count,
                                     .positions = mesh->positions,
                                     .index_count = mesh->index_count,
                                     .indices = mesh->indices};
    kkh_index_list fewer;
    kkh_error error;
    bench_require(kkh_simplify(arena, &whole, triangle_count, &fewer, &error) == KKH_OK, &error);
    return welded_copy(mesh->positions, fewer.indices, fewer.count, arena);
}

static void rig(const kkh_mesh *mesh)
{
    kkh_error error;
    kkh_model *model = kkh_autorig(mesh, NULL, &error);
    bench_require(model != NULL, &error);
    kkh_model_destroy(model);
}

/* These calls are too long for bench_compare's many rounds. */
static double median_us(const kkh_mesh *mesh)
{
    double times[3];
    for (uint32_t turn = 0; turn < KKH_COUNT_OF(times); turn++) {
        const double start = bench_now_us();
        rig(mesh);
        times[turn] = bench_now_us() - start;
    }
    return bench_median(times, KKH_COUNT_OF(times));
}

void bench_autorig(bench *run)
{
    if (!bench_wants(run, "autorig_20k") && !bench_wants(run, "autorig_200k"))
        return;
    kkh_error error;
    kkh_arena arena = kkh_arena_make(NULL);
    kkh_human *human = kkh_bake(bench_person(run, 0), &bench_bare, &error);
    bench_require(human != NULL, &error);
    const kkh_body *body = kkh_human_body(human);
    const kkh_mesh skin = welded_copy(body->positions, body->indices + body->surfaces[0].first_index,
                                      body->surfaces[0].index_count, &arena);
    const kkh_mesh finer = subdivided(&skin, &arena);
    const kkh_mesh small = simplified(&finer, 40000, &arena);
    const double small_us = median_us(&small);
    if (bench_wants(run, "autorig_20k")) {
        bench_report(run, "autorig_20k", (bench_times){small_us, 0.0}, 0.0);
        bench_figure(run, "vertices", small.vertex_count);
    }
    if (bench_wants(run, "autorig_200k")) {
        const kkh_mesh large = subdivided(&finer, &arena);
        const double linear_us = small_us * large.vertex_count / small.vertex_count;
        bench_report(run, "autorig_200k", (bench_times){median_us(&large), linear_us}, 1.0);
        bench_figure(run, "vertices", large.vertex_count);
    }
    kkh_human_destroy(human);
    kkh_arena_release(&arena);
}
