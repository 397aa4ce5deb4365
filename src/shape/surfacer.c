#include "shape/normals.h"

#include "base/error.h"

#include <string.h>

enum {
    MOST_FACES = 64 /* that count towards one normal, which bounds the tables for any mesh */
};

/* Lists of numbers under each of a run of keys. */
typedef struct lists {
    uint32_t *first;
    uint32_t *items;
} lists;

/* Lists each index / `per_item` under its key, in order. An index whose key is KKH_NONE is left out. */
static lists list_by_key(kkh_arena *arena, const uint32_t *keys, size_t count, uint32_t key_count,
                         uint32_t per_item)
{
    lists made = {KKH_NEW(arena, uint32_t, (size_t)key_count + 2), NULL};
    made.items = KKH_NEW_RAW(arena, uint32_t, count);
    if (arena->failed)
        return made;
    for (size_t at = 0; at < count; at++)
        if (keys[at] != KKH_NONE)
            made.first[keys[at] + 2]++;
    for (size_t key = 0; key < key_count; key++)
        made.first[key + 2] += made.first[key + 1];
    for (size_t at = 0; at < count; at++)
        if (keys[at] != KKH_NONE)
            made.items[made.first[keys[at] + 1]++] = (uint32_t)(at / per_item);
    return made;
}

/* The faces in the order of their lowest point, so that a patch of points has its faces in few blocks.
 * A triangle's fourth corner becomes KKH_NONE. */
static uint32_t *sort_faces(kkh_arena *scratch, const kkh_surfacer_mesh *mesh)
{
    uint32_t *lowest = KKH_NEW_RAW(scratch, uint32_t, mesh->face_count);
    uint32_t *sorted = KKH_NEW_RAW(scratch, uint32_t, 4 * (size_t)mesh->face_count);
    if (!lowest || !sorted)
        return NULL;
    for (size_t at = 0; at < 4 * (size_t)mesh->face_count; at++)
        if (at % 4 == 0 || mesh->faces[at] < lowest[at / 4])
            lowest[at / 4] = mesh->faces[at];
    const lists order = list_by_key(scratch, lowest, mesh->face_count, mesh->point_count, 1);
    if (scratch->failed)
        return NULL;
    for (size_t face = 0; face < mesh->face_count; face++) {
        uint32_t *corners =
            memcpy(sorted + 4 * face, mesh->faces + 4 * (size_t)order.items[face], 4 * sizeof *sorted);
        if (corners[3] == corners[2])
            corners[3] = KKH_NONE;
    }
    return sorted;
}

static bool plan_faces(kkh_arena *arena, const kkh_surfacer_mesh *mesh, const uint32_t *faces,
                       kkh_surfacer *plan)
{
    kkh_dependents_builder needs = {.arena = arena,
                                    .input_count = kkh_blocks_for(mesh->point_count),
                                    .result_count = kkh_blocks_for(mesh->face_count)};
    uint32_t *corners = KKH_NEW(arena, uint32_t, 4 * (size_t)needs.result_count * KKH_BLOCK);
    for (size_t at = 0; corners && at < 4 * (size_t)mesh->face_count; at++) {
        const size_t block = at / 4 / KKH_BLOCK;
        const uint32_t point = faces[at] == KKH_NONE ? faces[at - 1] : faces[at];
        corners[(4 * block + at % 4) * KKH_BLOCK + at / 4 % KKH_BLOCK] = 4 * point;
        kkh_dependents_add(&needs, point / KKH_BLOCK, (uint32_t)block);
    }
    plan->corners = corners;
    return kkh_dependents_finish(&needs, &plan->face_blocks);
}

static uint32_t count_rows(const kkh_surfacer_mesh *mesh, lists around, uint32_t *first_row)
{
    const uint32_t block_count = kkh_blocks_for(mesh->vertex_count);
    for (uint32_t block = 0; block < block_count; block++) {
        uint32_t most = 1;
        for (uint32_t vertex = block * KKH_BLOCK; vertex < mesh->vertex_count && vertex / KKH_BLOCK == block;
             vertex++) {
            const uint32_t point = mesh->point_of_vertex[vertex];
            const uint32_t count = around.first[point + 1] - around.first[point];
            most = count > most ? count : most;
        }
        first_row[block + 1] = first_row[block] + (most < MOST_FACES ? most : MOST_FACES);
    }
    return first_row[block_count];
}

static bool plan_vertices(kkh_arena *arena, const kkh_surfacer_mesh *mesh, const uint32_t *faces,
                          lists around, kkh_surfacer *plan)
{
    kkh_dependents_builder needs = {.arena = arena,
                                    .input_count = kkh_blocks_for(mesh->point_count),
                                    .result_count = kkh_blocks_for(mesh->vertex_count)};
    uint32_t *first_row = KKH_NEW(arena, uint32_t, (size_t)needs.result_count + 1);
    uint32_t *point_of = KKH_NEW(arena, uint32_t, (size_t)needs.result_count * KKH_BLOCK);
    const size_t size = first_row ? (size_t)count_rows(mesh, around, first_row) * KKH_BLOCK : 0;
    uint32_t *rows = KKH_NEW_RAW(arena, uint32_t, size);
    if (!first_row || !point_of || !rows)
        return false;
    for (size_t at = 0; at < size; at++)
        rows[at] = 4 * plan->face_blocks.result_count * KKH_BLOCK;

    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        const uint32_t block = vertex / KKH_BLOCK;
        const uint32_t point = mesh->point_of_vertex[vertex];
        point_of[vertex] = 4 * point;
        kkh_dependents_add(&needs, point / KKH_BLOCK, block);
        for (uint32_t at = around.first[point], row = first_row[block];
             at < around.first[point + 1] && row < first_row[block + 1]; at++, row++) {
            const uint32_t *corners = faces + 4 * (size_t)around.items[at];
            rows[(size_t)row * KKH_BLOCK + vertex % KKH_BLOCK] = 4 * around.items[at];
            for (size_t corner = 0; corner < 4; corner++)
                if (corners[corner] != KKH_NONE && corners[corner] / KKH_BLOCK != point / KKH_BLOCK)
                    kkh_dependents_add(&needs, corners[corner] / KKH_BLOCK, block);
        }
    }
    plan->vertex_count = mesh->vertex_count;
    plan->point_of_vertex = point_of;
    plan->first_row = first_row;
    plan->rows = rows;
    return kkh_dependents_finish(&needs, &plan->vertex_blocks);
}

kkh_status kkh_surfacer_build(kkh_arena *arena, const kkh_surfacer_mesh *mesh, const kkh_surfacer **surfacer,
                              kkh_error *error)
{
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    kkh_surfacer *plan = KKH_NEW(arena, kkh_surfacer, 1);
    const uint32_t *faces = sort_faces(&scratch, mesh);
    const lists around = list_by_key(&scratch, faces, 4 * (size_t)mesh->face_count, mesh->point_count, 4);
    const bool built = plan && faces && !scratch.failed && plan_faces(arena, mesh, faces, plan) &&
                       plan_vertices(arena, mesh, faces, around, plan);
    kkh_arena_release(&scratch);
    if (!built)
        return kkh_fail_memory(error);
    *surfacer = plan;
    return KKH_OK;
}

/* The state is the faces' normals, one that is zero, and a bit for each block of faces. */
static size_t normal_floats(const kkh_surfacer *surfacer)
{
    return 4 * ((size_t)surfacer->face_blocks.result_count * KKH_BLOCK + 1);
}

size_t kkh_surfacer_state_size(const kkh_surfacer *surfacer)
{
    return normal_floats(surfacer) * sizeof(float) +
           kkh_words_for(surfacer->face_blocks.result_count) * sizeof(uint64_t);
}

void kkh_surfacer_run(const kkh_surfacer *surfacer, const kkh_surfacer_job *job)
{
    float *face_normals = job->state;
    float *zero = face_normals + normal_floats(surfacer) - 4;
    uint64_t *moved_faces = (uint64_t *)(zero + 4);
    memset(zero, 0,
           4 * sizeof *zero + kkh_words_for(surfacer->face_blocks.result_count) * sizeof *moved_faces);
    kkh_dependents_mark(&surfacer->face_blocks, job->moved_points, moved_faces);
    kkh_dependents_mark(&surfacer->vertex_blocks, job->moved_points, job->moved_vertices);
    const kkh_normal_kernels *kernels = KKH_PICK_WIDE(kkh_normals, job->kernel);
    kernels->faces(surfacer, moved_faces, job->points, face_normals);
    kernels->vertices(surfacer, job, face_normals);
}
