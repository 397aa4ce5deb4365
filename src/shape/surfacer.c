#include "shape/normals.h"

#include "base/error.h"
#include "geometry/groups.h"

#include <string.h>

enum {
    MOST_FACES = 64 /* that count towards one normal, which bounds the tables for any mesh */
};

/* The faces around one point, and the quads that their rings are cut into. */
typedef struct fan {
    uint32_t point;
    uint32_t face_count;
    const uint32_t *faces[MOST_FACES];
    uint32_t next[MOST_FACES]; /* each face's corner after the point */
    uint32_t previous[MOST_FACES];
    uint64_t left; /* a bit for each face that no ring has yet */
    uint32_t quad_count;
    uint32_t (*quads)[4];
} fan;

static bool is_repeat(const uint32_t *faces, size_t corner)
{
    return corner % 4 == 3 && faces[corner] == faces[corner - 1];
}

static kkh_groups list_corners(kkh_arena *arena, const kkh_surfacer_mesh *mesh)
{
    const size_t count = 4 * (size_t)mesh->face_count;
    kkh_groups made = {kkh_groups_begin(arena, mesh->point_count), NULL};
    made.items = KKH_NEW_RAW(arena, uint32_t, count);
    if (arena->failed)
        return made;
    for (size_t corner = 0; corner < count; corner++)
        if (!is_repeat(mesh->faces, corner))
            kkh_groups_count(made.starts, mesh->faces[corner]);
    kkh_groups_sum(made.starts, mesh->point_count);
    for (size_t corner = 0; corner < count; corner++)
        if (!is_repeat(mesh->faces, corner))
            made.items[kkh_groups_place(made.starts, mesh->faces[corner])] = (uint32_t)corner;
    return made;
}

/* The first face left whose entry in `corners` is the point, or the count of faces. */
static uint32_t find_face(const fan *around, const uint32_t *corners, uint32_t point)
{
    KKH_EACH_BIT (face, &around->left, around->face_count)
        if (corners[face] == point)
            return face;
    return around->face_count;
}

/* A ring that ends at an open edge must be walked from its start. */
static uint32_t first_face(const fan *around)
{
    KKH_EACH_BIT (face, &around->left, around->face_count)
        if (find_face(around, around->previous, around->next[face]) == around->face_count)
            return face;
    return kkh_bit_next(&around->left, 0, around->face_count);
}

static void add_quad(fan *around, const uint32_t corners[4])
{
    memcpy(around->quads[around->quad_count++], corners, sizeof *around->quads);
}

/* Takes one run of adjoining faces, and cuts the ring of their far corners into no more quads than faces. */
static void cut_ring(fan *around)
{
    uint32_t ring[MOST_FACES + 2];
    uint32_t faces[MOST_FACES];
    uint32_t face_count = 0;
    uint32_t face = first_face(around);
    ring[0] = around->next[face];
    do {
        around->left &= ~((uint64_t)1 << face);
        faces[face_count++] = face;
        ring[face_count] = around->previous[face];
        face = find_face(around, around->next, ring[face_count]);
    } while (face < around->face_count && ring[face_count] != ring[0]);
    ring[face_count + 1] = around->point;
    const uint32_t length = ring[face_count] == ring[0] ? face_count : face_count + 2;
    if (face_count == 1 || length < 3) { /* such a ring may have no area, though its faces do */
        for (uint32_t at = 0; at < face_count; at++)
            add_quad(around, around->faces[faces[at]]);
        return;
    }
    for (uint32_t at = 1; at + 1 < length; at += 2)
        add_quad(around, (uint32_t[]){ring[0], ring[at], ring[at + 1], ring[at + (at + 2 < length ? 2 : 1)]});
}

static uint32_t cut_rings(const kkh_surfacer_mesh *mesh, kkh_groups corners, uint32_t point,
                          uint32_t (*quads)[4])
{
    fan around;
    around.point = point;
    around.face_count = around.quad_count = 0;
    around.left = 0;
    around.quads = quads;
    for (uint32_t at = corners.starts[point];
         at < corners.starts[point + 1] && around.face_count < MOST_FACES; at++) {
        const uint32_t *face = mesh->faces + (size_t)(corners.items[at] / 4) * 4;
        const uint32_t corner = corners.items[at] % 4;
        const uint32_t sides = is_repeat(face, 3) ? 3 : 4;
        around.faces[around.face_count] = face;
        around.next[around.face_count] = face[(corner + 1) % sides];
        around.previous[around.face_count] = face[(corner + sides - 1) % sides];
        kkh_bit_set(&around.left, around.face_count++);
    }
    while (around.left != 0)
        cut_ring(&around);
    return around.quad_count;
}

/* Each point's quads, as four items each. */
static kkh_groups list_quads(kkh_arena *scratch, const kkh_surfacer_mesh *mesh, kkh_groups corners)
{
    kkh_groups made = {KKH_NEW(scratch, uint32_t, (size_t)mesh->point_count + 1), NULL};
    made.items = KKH_NEW_RAW(scratch, uint32_t, 16 * (size_t)mesh->face_count);
    for (uint32_t point = 0; !scratch->failed && point < mesh->point_count; point++)
        made.starts[point + 1] =
            made.starts[point] +
            cut_rings(mesh, corners, point, (uint32_t(*)[4])made.items + made.starts[point]);
    return made;
}

/* Returns the count of all rows, of which the first `row_count` are not the poles'. */
static uint32_t gather_poles(const kkh_surfacer_mesh *mesh, kkh_groups quads, uint32_t row_count,
                             kkh_pole_block *poles, uint32_t *block_count)
{
    kkh_pole_block *block = NULL;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        const uint32_t count = kkh_group_size(&quads, mesh->point_of_vertex[vertex]);
        if (count < 2)
            continue;
        if (!block || block->count == KKH_BLOCK) {
            block = &poles[(*block_count)++];
            block->first_row = row_count;
        }
        block->vertices[block->count++] = vertex;
        row_count = block->first_row + count > row_count ? block->first_row + count : row_count;
        block->end_row = row_count;
    }
    return row_count;
}

/* Writes up to `most` of a point's quads into one lane of as many rows. */
static void fill_lane(kkh_groups quads, uint32_t point, size_t most, kkh_ring_row *rows, size_t lane)
{
    const uint32_t *ring = quads.items + 4 * (size_t)quads.starts[point];
    for (size_t at = 0; at < 4 * (size_t)kkh_group_size(&quads, point) && at < 4 * most; at++)
        rows[at / 4].corners[at % 4 * KKH_BLOCK + lane] = 4 * ring[at];
}

/* A normal needs only the ring, but a tangent needs the far corners of the faces too. */
static void need_faces(const kkh_surfacer_mesh *mesh, kkh_groups corners, uint32_t vertex,
                       kkh_dependents_builder *needs)
{
    const uint32_t point = mesh->point_of_vertex[vertex];
    const uint32_t first = corners.starts[point];
    kkh_dependents_add(needs, point / KKH_BLOCK, vertex / KKH_BLOCK);
    for (uint32_t at = first; at < corners.starts[point + 1] && at - first < MOST_FACES; at++)
        for (size_t corner = 0; corner < 4; corner++)
            kkh_dependents_add(needs, mesh->faces[(size_t)(corners.items[at] / 4) * 4 + corner] / KKH_BLOCK,
                               vertex / KKH_BLOCK);
}

static bool plan_vertices(kkh_arena *arena, const kkh_surfacer_mesh *mesh, kkh_groups corners,
                          kkh_groups quads, kkh_surfacer *plan)
{
    kkh_dependents_builder needs = {.arena = arena,
                                    .input_count = kkh_blocks_for(mesh->point_count),
                                    .result_count = kkh_blocks_for(mesh->vertex_count)};
    uint32_t *point_of = KKH_NEW(arena, uint32_t, (size_t)needs.result_count * KKH_BLOCK);
    kkh_pole_block *poles = KKH_NEW(arena, kkh_pole_block, needs.result_count);
    kkh_ring_row *rows =
        KKH_NEW(arena, kkh_ring_row,
                poles ? gather_poles(mesh, quads, needs.result_count, poles, &plan->pole_block_count) : 0);
    if (!poles || !point_of || !rows)
        return false;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        point_of[vertex] = 4 * mesh->point_of_vertex[vertex];
        need_faces(mesh, corners, vertex, &needs);
        fill_lane(quads, mesh->point_of_vertex[vertex], 1, rows + vertex / KKH_BLOCK, vertex % KKH_BLOCK);
    }
    for (const kkh_pole_block *block = poles; block < poles + plan->pole_block_count; block++)
        for (size_t lane = 0; lane < block->count; lane++)
            fill_lane(quads, mesh->point_of_vertex[block->vertices[lane]], MOST_FACES,
                      rows + block->first_row, lane);
    plan->vertex_count = mesh->vertex_count;
    plan->point_of_vertex = point_of;
    plan->poles = poles;
    plan->rows = rows;
    return kkh_dependents_finish(&needs, &plan->vertex_blocks);
}

kkh_status kkh_surfacer_build(kkh_arena *arena, const kkh_surfacer_mesh *mesh, const kkh_surfacer **surfacer,
                              kkh_error *error)
{
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    kkh_surfacer *plan = KKH_NEW(arena, kkh_surfacer, 1);
    const kkh_groups corners = list_corners(&scratch, mesh);
    const kkh_groups quads = list_quads(&scratch, mesh, corners);
    const bool built = plan && !scratch.failed && plan_vertices(arena, mesh, corners, quads, plan);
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
