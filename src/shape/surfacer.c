#include "shape/normals.h"

#include "base/error.h"
#include "shape/rings.h"

/* The blocks of vertices that are the first points, if most of those lie in strips. */
static uint32_t count_strip_blocks(const kkh_surfacer_mesh *mesh, const kkh_rings *rings)
{
    uint32_t count = 0, in_strips = 0;
    for (;
         count < mesh->vertex_count && count + 1 < mesh->point_count && mesh->point_of_vertex[count] == count;
         count++)
        in_strips += kkh_ring_is_in_strip(rings, count);
    return in_strips > count / 3 * 2 ? count / KKH_BLOCK : 0;
}

/* Returns the count of all rows, of which the first `row_count` are not the poles'. */
static uint32_t gather_poles(const kkh_surfacer_mesh *mesh, const kkh_rings *rings, uint32_t row_count,
                             kkh_pole_block *poles, kkh_surfacer *plan)
{
    kkh_pole_block *block = NULL;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        const uint32_t point = mesh->point_of_vertex[vertex], size = kkh_group_size(&rings->quads, point);
        const uint32_t count = size > 1 ? size : 1;
        if (vertex / KKH_BLOCK < plan->strip_block_count ? kkh_ring_is_in_strip(rings, point) : count == 1)
            continue;
        if (!block || block->count == KKH_BLOCK) {
            block = &poles[plan->pole_block_count++];
            block->first_row = row_count;
        }
        block->vertices[block->count++] = vertex;
        row_count = block->first_row + count > row_count ? block->first_row + count : row_count;
        block->end_row = row_count;
    }
    return row_count;
}

static kkh_diagonal diagonal_from(const uint32_t *corner)
{
    return 4 * ((kkh_diagonal)corner[2] << 32 | corner[0]);
}

/* Writes up to `most` of a point's quads into one lane of as many rows. */
static void fill_lane(const kkh_rings *rings, uint32_t point, size_t most, kkh_ring_row *rows, size_t lane)
{
    const uint32_t *ring = kkh_ring_quads(rings, point);
    for (size_t quad = 0; quad < kkh_group_size(&rings->quads, point) && quad < most; quad++)
        for (size_t at = 0; at < 2; at++)
            rows[quad].diagonals[at * KKH_BLOCK + lane] = diagonal_from(ring + 4 * quad + at);
}

/* A normal needs only the ring, but a tangent needs the far corners of the faces too. */
static void need_faces(const kkh_surfacer_mesh *mesh, kkh_groups corners, uint32_t vertex,
                       kkh_dependents_builder *needs)
{
    const uint32_t point = mesh->point_of_vertex[vertex];
    const uint32_t first = corners.starts[point];
    kkh_dependents_add(needs, point / KKH_BLOCK, vertex / KKH_BLOCK);
    for (uint32_t at = first; at < corners.starts[point + 1] && at - first < KKH_RING_FACES; at++)
        for (size_t corner = 0; corner < 4; corner++)
            kkh_dependents_add(needs, mesh->faces[(size_t)(corners.items[at] / 4) * 4 + corner] / KKH_BLOCK,
                               vertex / KKH_BLOCK);
}

static bool plan_vertices(kkh_arena *arena, const kkh_surfacer_mesh *mesh, const kkh_rings *rings,
                          kkh_surfacer *plan)
{
    plan->strip_block_count = count_strip_blocks(mesh, rings);
    kkh_dependents_builder needs = {.arena = arena,
                                    .input_count = kkh_blocks_for(mesh->point_count),
                                    .result_count = kkh_blocks_for(mesh->vertex_count)};
    uint32_t *point_of = KKH_NEW(arena, uint32_t, (size_t)needs.result_count * KKH_BLOCK);
    kkh_pole_block *poles = KKH_NEW(arena, kkh_pole_block, needs.result_count);
    const uint32_t strips = plan->strip_block_count;
    kkh_diagonal *across = KKH_NEW(arena, kkh_diagonal, (size_t)KKH_BLOCK * strips);
    kkh_ring_row *rows = KKH_NEW(
        arena, kkh_ring_row, poles ? gather_poles(mesh, rings, needs.result_count - strips, poles, plan) : 0);
    if (!poles || !point_of || !across || !rows)
        return false;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        const uint32_t point = mesh->point_of_vertex[vertex];
        const size_t block = vertex / KKH_BLOCK, lane = vertex % KKH_BLOCK;
        point_of[vertex] = 4 * point;
        need_faces(mesh, rings->corners, vertex, &needs);
        if (block >= strips)
            fill_lane(rings, point, 1, rows + (block - strips), lane);
        else if (kkh_ring_is_in_strip(rings, point))
            across[vertex] = diagonal_from(kkh_ring_quads(rings, point) + 1);
    }
    for (const kkh_pole_block *block = poles; block < poles + plan->pole_block_count; block++)
        for (size_t lane = 0; lane < block->count; lane++)
            fill_lane(rings, mesh->point_of_vertex[block->vertices[lane]], KKH_RING_FACES,
                      rows + block->first_row, lane);
    plan->vertex_count = mesh->vertex_count;
    plan->point_of_vertex = point_of;
    plan->across_strips = across;
    plan->poles = poles;
    plan->rows = rows;
    return kkh_dependents_finish(&needs, &plan->vertex_blocks);
}

kkh_status kkh_surfacer_build(kkh_arena *arena, const kkh_surfacer_mesh *mesh, const kkh_surfacer **surfacer,
                              kkh_error *error)
{
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    kkh_surfacer *plan = KKH_NEW(arena, kkh_surfacer, 1);
    const kkh_rings rings = kkh_rings_find(&scratch, mesh);
    const bool built = plan && !scratch.failed && plan_vertices(arena, mesh, &rings, plan);
    kkh_arena_release(&scratch);
    if (!built)
        return kkh_fail_memory(error);
    *surfacer = plan;
    return KKH_OK;
}

void kkh_surfacer_run(const kkh_surfacer *surfacer, const kkh_surfacer_job *job)
{
    kkh_dependents_mark(&surfacer->vertex_blocks, job->moved_points, job->moved_vertices);
    KKH_PICK_WIDE(kkh_normals, job->kernel)->vertices(surfacer, job);
}
