/* One set of vertex arrays for the bare body and all its parts. Where there are no parts, the finished body
 * borrows the bare body's. */
#include "human/human.h"

#include "body/reweigh.h"

#include <string.h>

/* A part keeps its weights on the wearer's rig, so it shares the body's only if that has the same. */
static bool weigh_part(const kkh_human *human, kkh_arena *arena, kkh_part *part, uint16_t *joints,
                       float *weights)
{
    if (human->ual) {
        joints = KKH_NEW_RAW(arena, uint16_t, 4 * (size_t)part->vertex_count);
        weights = KKH_NEW_RAW(arena, float, 4 * (size_t)part->vertex_count);
        if (!joints || !weights)
            return false;
    }
    part->weigh(part, joints, weights);
    part->joints = joints;
    part->weights = weights;
    return true;
}

static void write_weights(const kkh_human *human, const kkh_part *part, uint16_t *joints, float *weights)
{
    if (part->joints == joints)
        return;
    if (!human->ual || !part->weights)
        kkh_part_write_weights(part, weights);
    if (!human->ual || !part->joints)
        kkh_part_write_joints(part, joints);
    if (human->ual)
        KKH_PICK_WIDE(kkh_reweigh, human->wearer.kernel)
            ->run(&(kkh_reweigh_job){
                kkh_ual_joint_of_bone(human->ual->binding), NULL, part->joints ? part->joints : joints,
                part->weights ? part->weights : weights, part->vertex_count, joints, weights, 0});
}

/* Hands out the arrays from one block, which a heap keeps for the next bake. */
static void *take(char **next, size_t count, size_t size)
{
    void *start = *next;
    *next += (count * size + KKH_ALIGNMENT - 1) / KKH_ALIGNMENT * KKH_ALIGNMENT;
    return start;
}

static bool join_arrays(const kkh_human *human, kkh_attire *attire)
{
    enum {
        VERTEX_SIZE = 13 * sizeof(float) + 4 * sizeof(uint16_t) + 4,
        ARRAYS = 7
    };
    kkh_body *body = &attire->body;
    const size_t count = body->vertex_count;
    const size_t bare_count = attire->submeshes[0].vertex_count;
    char *next = kkh_arena_raw(&attire->arena, count + (size_t)ARRAYS * KKH_ALIGNMENT, VERTEX_SIZE);
    if (!next)
        return false;
    attire->positions = take(&next, count + 1, 3 * sizeof(float));
    attire->normals = take(&next, count + 1, 3 * sizeof(float));
    attire->colours = memset(take(&next, count, 4), 0xFF, 4 * count);
    float *uvs = memcpy(take(&next, count, 2 * sizeof(float)), body->uvs, 2 * sizeof(float) * bare_count);
    uint16_t *joints =
        memcpy(take(&next, count, 4 * sizeof(uint16_t)), body->joints, 4 * sizeof(uint16_t) * bare_count);
    float *weights =
        memcpy(take(&next, count, 4 * sizeof(float)), body->weights, 4 * sizeof(float) * bare_count);
    if (body->colours)
        memcpy(attire->colours, body->colours, 4 * bare_count);
    if (body->source_vertex) {
        uint32_t *source = take(&next, count, sizeof(uint32_t));
        memset(source + bare_count, 0xFF, (count - bare_count) * sizeof *source);
        body->source_vertex = memcpy(source, body->source_vertex, sizeof *source * bare_count);
    }
    for (const kkh_submesh *submesh = attire->submeshes + 1;
         submesh < attire->submeshes + attire->submesh_count; submesh++) {
        const size_t first = submesh->first_vertex;
        if (submesh->vertex_count == 0)
            continue;
        kkh_part_write_uvs(submesh->part, uvs + 2 * first);
        if (submesh->part->weigh &&
            !weigh_part(human, &attire->arena, submesh->part, joints + 4 * first, weights + 4 * first))
            return false;
        write_weights(human, submesh->part, joints + 4 * first, weights + 4 * first);
    }
    body->positions = attire->positions;
    body->normals = attire->normals;
    body->colours = attire->colours;
    body->uvs = uvs;
    body->joints = joints;
    body->weights = weights;
    return true;
}

static bool leave_apart(const kkh_human *human, kkh_attire *attire)
{
    kkh_body *body = &attire->body;
    body->positions = body->normals = body->uvs = body->weights = NULL;
    body->joints = NULL;
    body->colours = attire->colours = KKH_NEW_RAW(&attire->arena, uint8_t, 4 * (size_t)body->vertex_count);
    if (!attire->colours)
        return false;
    memset(attire->colours, 0xFF, 4 * (size_t)body->vertex_count);
    for (uint32_t at = 0; at < attire->parts.count; at++)
        if (attire->parts.items[at]->weigh &&
            !weigh_part(human, &attire->arena, attire->parts.items[at], NULL, NULL))
            return false;
    return true;
}

/* It does not depend on whether the human is transient, so that a lean one has the same bits as another. */
static bool can_be_read_in_runs(const kkh_human *human, const kkh_attire *attire)
{
    return human->ual && attire->parts.count > 0 && attire->body.index_count / 3 <= human->triangle_limit &&
           !(human->options.flags & (KKH_BAKE_TANGENTS | KKH_BAKE_FACE_SHAPES));
}

/* False if memory ran out. */
static bool describe_part(kkh_arena *scratch, const kkh_part *part, kkh_vertex_run *run)
{
    run->uvs = part->uvs;
    run->joints = part->joints;
    run->weights = part->weights;
    run->is_on_other_rig = true;
    if (part->packed) {
        float *floats = KKH_NEW_RAW(scratch, float, 6 * (size_t)run->count);
        if (!floats)
            return false;
        kkh_part_write_weights(part, floats);
        kkh_part_write_uvs(part, floats + 4 * (size_t)run->count);
        run->weights = floats;
        run->uvs = floats + 4 * (size_t)run->count;
    }
    if (!part->joints) {
        uint16_t *joints = KKH_NEW_RAW(scratch, uint16_t, 4 * (size_t)run->count);
        if (!joints)
            return false;
        kkh_part_write_joints(part, joints);
        run->joints = joints;
    }
    run->has_unit_uvs = !part->packed && kkh_uvs_are_unit(run->uvs, run->count);
    return true;
}

bool kkh_attire_runs(const kkh_human *human, kkh_arena *scratch, kkh_vertex_runs *runs)
{
    const kkh_attire *attire = human->attire;
    const kkh_body *bare = human->wearer.body;
    *runs = (kkh_vertex_runs){0};
    if (!attire->is_read_in_runs)
        return true;
    kkh_vertex_run *items = KKH_NEW_RAW(scratch, kkh_vertex_run, attire->submesh_count);
    if (!items)
        return false;
    *runs = (kkh_vertex_runs){0, items, bare->rig->joint_count, kkh_ual_joint_of_bone(human->ual->binding)};
    for (const kkh_submesh *submesh = attire->submeshes; submesh < attire->submeshes + attire->submesh_count;
         submesh++) {
        if (submesh->vertex_count == 0)
            continue;
        kkh_vertex_run *run = &items[runs->count++];
        *run = (kkh_vertex_run){.first = submesh->first_vertex,
                                .count = submesh->vertex_count,
                                .positions = submesh->shape.positions,
                                .normals = submesh->shape.normals};
        if (submesh->part && !describe_part(scratch, submesh->part, run))
            return false;
    }
    items->uvs = bare->uvs;
    items->has_unit_uvs = human->bare->mesh->has_unit_uvs;
    items->joints = attire->ual_weights->joints;
    items->weights = attire->ual_weights->weights;
    items->source_vertex = bare->source_vertex;
    return true;
}

kkh_status kkh_attire_join(const kkh_human *human, kkh_attire *attire, kkh_error *error)
{
    const kkh_body *bare = human->wearer.body;
    const kkh_submesh *last = &attire->submeshes[attire->submesh_count - 1];
    kkh_arena *arena = &attire->arena;
    kkh_body *body = &attire->body;
    body->vertex_count = last->first_vertex + last->vertex_count;
    if (human->ual) {
        KKH_TRY(kkh_bare_weights_get(human->look.pack, KKH_SKELETON_UAL, &attire->ual_weights, error));
        body->joints = attire->ual_weights->joints;
        body->weights = attire->ual_weights->weights;
    }
    const bool reposed = human->options.rest_pose == KKH_REST_T || attire->layering.heel_pitch > 0.0f;
    attire->is_read_in_runs = !reposed && can_be_read_in_runs(human, attire);
    if (attire->is_read_in_runs && human->is_transient
            ? !leave_apart(human, attire)
            : (attire->parts.count > 0 || reposed) && !join_arrays(human, attire))
        return kkh_fail_memory(error);
    if (reposed) {
        attire->posed_positions = KKH_NEW_RAW(arena, float, 3 * (size_t)body->vertex_count);
        attire->posed_normals = KKH_NEW_RAW(arena, float, 3 * (size_t)body->vertex_count);
    }
    if (bare->tangents || (human->options.flags & KKH_BAKE_TANGENTS))
        body->tangents = attire->tangents = KKH_NEW_RAW(arena, float, 4 * (size_t)body->vertex_count);
    const uint32_t block_count = kkh_blocks_for(body->vertex_count);
    attire->moved = KKH_NEW(arena, uint64_t, kkh_words_for(block_count));
    attire->boxes = KKH_NEW(arena, kkh_box, block_count / KKH_BOX_BLOCKS + 1);
    return arena->failed ? kkh_fail_memory(error) : KKH_OK;
}
