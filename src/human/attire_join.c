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
                part->weights ? part->weights : weights, part->vertex_count, joints, weights});
}

/* Hands out the arrays from one block, which a heap keeps for the next bake. */
static void *take(char **next, size_t count, size_t size)
{
    void *start = *next;
    *next += (count * size + KKH_ALIGNMENT - 1) / KKH_ALIGNMENT * KKH_ALIGNMENT;
    return start;
}

/* A low level draws a twentieth of the bare body. If nothing will read the rest, it need not be copied. */
static bool list_drawn_skin(const kkh_human *human, kkh_attire *attire)
{
    const kkh_body *body = &attire->body;
    const uint32_t bare_count = attire->submeshes[0].vertex_count;
    if (!human->is_transient || attire->layering.heel_pitch > 0.0f || human->options.lod < 2 ||
        human->options.rest_pose == KKH_REST_T || body->tangents ||
        (human->options.flags & (KKH_BAKE_TANGENTS | KKH_BAKE_FACE_SHAPES)))
        return true;
    uint8_t *seen = KKH_NEW(&attire->arena, uint8_t, bare_count);
    uint32_t *drawn = KKH_NEW_RAW(&attire->arena, uint32_t, (size_t)body->index_count + 1);
    if (!seen || !drawn)
        return false;
    uint32_t count = 0;
    const uint32_t *indices = body->indices;
    for (size_t at = 0, end = body->index_count; at < end && indices[at] < bare_count; at++) {
        drawn[count] = indices[at];
        count += !seen[indices[at]];
        seen[indices[at]] = 1;
    }
    attire->drawn_skin = drawn;
    attire->drawn_skin_count = count;
    return true;
}

static inline void *copy_bare(const kkh_attire *attire, void *to, const void *from, size_t size)
{
    if (!attire->drawn_skin)
        return memcpy(to, from, attire->submeshes[0].vertex_count * size);
    const uint32_t *end = attire->drawn_skin + attire->drawn_skin_count;
    for (const uint32_t *vertex = attire->drawn_skin; vertex < end; vertex++)
        memcpy((char *)to + *vertex * size, (const char *)from + *vertex * size, size);
    return to;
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
    if (!next || !list_drawn_skin(human, attire))
        return false;
    attire->positions = take(&next, count + 1, 3 * sizeof(float));
    attire->normals = take(&next, count + 1, 3 * sizeof(float));
    attire->colours = memset(take(&next, count, 4), 0xFF, 4 * count);
    float *uvs = copy_bare(attire, take(&next, count, 2 * sizeof(float)), body->uvs, 2 * sizeof(float));
    uint16_t *joints =
        copy_bare(attire, take(&next, count, 4 * sizeof(uint16_t)), body->joints, 4 * sizeof(uint16_t));
    float *weights =
        copy_bare(attire, take(&next, count, 4 * sizeof(float)), body->weights, 4 * sizeof(float));
    if (body->colours)
        memcpy(attire->colours, body->colours, 4 * bare_count);
    if (body->source_vertex) {
        uint32_t *source = take(&next, count, sizeof(uint32_t));
        memset(source + bare_count, 0xFF, (count - bare_count) * sizeof *source);
        body->source_vertex = copy_bare(attire, source, body->source_vertex, sizeof *source);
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

kkh_status kkh_attire_join(const kkh_human *human, kkh_attire *attire, kkh_error *error)
{
    const kkh_body *bare = human->wearer.body;
    const kkh_submesh *last = &attire->submeshes[attire->submesh_count - 1];
    kkh_arena *arena = &attire->arena;
    kkh_body *body = &attire->body;
    body->vertex_count = last->first_vertex + last->vertex_count;
    if (human->ual) {
        const kkh_bare_weights *merged = NULL;
        KKH_TRY(kkh_bare_weights_get(human->look.pack, KKH_SKELETON_UAL, &merged, error));
        body->joints = merged->joints;
        body->weights = merged->weights;
    }
    const bool reposed = human->options.rest_pose == KKH_REST_T || attire->layering.heel_pitch > 0.0f;
    if ((attire->parts.count > 0 || reposed) && !join_arrays(human, attire))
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
