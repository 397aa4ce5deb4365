/* From fitted submeshes to the finished body: the skeleton, the rest pose, the lift of shoes, and what
 * changed.
 */
#include "human/human.h"

#include "body/transform.h"
#include "part/heels.h"

#include <float.h>
#include <string.h>

/* The next run of vertices whose blocks are marked, from block `*block` on. NULL marks them all. Its count is
 * 0 after the last. */
static kkh_range next_marked(const uint64_t *marks, uint32_t vertex_count, uint32_t *block)
{
    const uint32_t block_count = kkh_blocks_for(vertex_count);
    const uint32_t first = marks ? kkh_bit_next(marks, *block, block_count) : *block;
    *block = marks ? kkh_bit_next_clear(marks, first, block_count) : block_count;
    if (first == block_count)
        return (kkh_range){0, 0};
    const uint32_t end = *block == block_count ? vertex_count : *block * KKH_BLOCK;
    return (kkh_range){first * KKH_BLOCK, end - first * KKH_BLOCK};
}

static kkh_range next_run(const kkh_submesh *submesh, bool everything, uint32_t *block)
{
    return next_marked(everything ? NULL : submesh->shape.moved, submesh->vertex_count, block);
}

static bool has_moved(const kkh_submesh *submesh, bool everything)
{
    uint32_t block = 0;
    return next_run(submesh, everything, &block).count > 0;
}

/* Returns whether any of UAL's joints moved: most of the pack's face joints have no part in them. */
static bool place_ual(kkh_human *human, bool everything)
{
    kkh_ual_rig *ual = human->ual;
    kkh_frame frames[KKH_UAL_COUNT];
    kkh_ual_place(ual->binding, human->bare->rig.joints, frames);
    if (!everything && memcmp((const void *)frames, (const void *)ual->modelled, sizeof frames) == 0)
        return false;
    memcpy(ual->modelled, frames, sizeof frames);
    const bool reposed = human->options.rest_pose == KKH_REST_T;
    if (reposed)
        kkh_ual_t_pose(ual->modelled, frames);
    for (size_t joint = 0; joint < KKH_UAL_COUNT; joint++) {
        const uint32_t parent = kkh_ual_parents[joint];
        kkh_frame_to_joint(&frames[joint], parent == KKH_NONE ? NULL : &frames[parent], &ual->rest[joint],
                           ual->inverse_bind[joint]);
        if (!reposed)
            continue;
        kkh_transform move = {.scale = {1.0f, 1.0f, 1.0f}};
        const kkh_quat turn =
            kkh_quat_mul(frames[joint].rotation, kkh_quat_inverse(ual->modelled[joint].rotation));
        kkh_quat_store(move.rotation, turn);
        kkh_v3_put(move.translation, 0,
                   kkh_v3_sub(frames[joint].origin, kkh_quat_rotate(turn, ual->modelled[joint].origin)));
        kkh_transform_to_matrix(&move, ual->to_rest[joint]);
    }
    return true;
}

static void move_into_t(const kkh_human *human, const kkh_submesh *submesh, kkh_range run)
{
    const kkh_attire *attire = human->attire;
    for (size_t local = run.first; local < run.first + run.count; local++) {
        const size_t vertex = submesh->first_vertex + local;
        const uint16_t *joints = attire->body.joints + 4 * vertex;
        const float *weights = attire->body.weights + 4 * vertex;
        float blend[16] = {0.0f};
        for (size_t slot = 0; slot < 4 && weights[slot] > 0.0f; slot++)
            for (size_t at = 0; at < 16; at++)
                blend[at] += weights[slot] * human->ual->to_rest[joints[slot]][at];
        kkh_v3_put(attire->posed_positions, vertex,
                   kkh_matrix_move(blend, kkh_v3_at(submesh->shape.positions, local)));
        blend[12] = blend[13] = blend[14] = 0.0f;
        kkh_v3_put(attire->posed_normals, vertex,
                   kkh_v3_unit(kkh_matrix_move(blend, kkh_v3_at(submesh->shape.normals, local))));
    }
}

static const kkh_rig *unlifted_rig(const kkh_human *human)
{
    return human->ual ? &human->ual->rig : human->wearer.body->rig;
}

static void repose_run(const kkh_human *human, const kkh_submesh *submesh, const kkh_pitched_feet *feet,
                       kkh_range run)
{
    const kkh_attire *attire = human->attire;
    const size_t first = submesh->first_vertex + (size_t)run.first;
    float *positions = attire->posed_positions + 3 * first;
    float *normals = attire->posed_normals + 3 * first;
    if (human->options.rest_pose == KKH_REST_T) {
        move_into_t(human, submesh, run);
    } else {
        memcpy(positions, submesh->shape.positions + 3 * (size_t)run.first, 3 * sizeof(float) * run.count);
        memcpy(normals, submesh->shape.normals + 3 * (size_t)run.first, 3 * sizeof(float) * run.count);
    }
    if (feet->sine > 0.0f)
        kkh_feet_move_vertices(feet, attire->body.joints + 4 * first, attire->body.weights + 4 * first,
                               run.count, positions, normals);
}

static kkh_part_shape rest_shape(const kkh_attire *attire, const kkh_submesh *submesh)
{
    if (!attire->posed_positions)
        return submesh->shape;
    const size_t first = 3 * (size_t)submesh->first_vertex;
    return (kkh_part_shape){attire->posed_positions + first, attire->posed_normals + first, NULL, NULL};
}

/* Brings the submeshes into the rest pose, and returns how far they must rise to stand on the floor. */
static float pose_submeshes(kkh_human *human, const kkh_pitched_feet *feet, bool everything)
{
    kkh_attire *attire = human->attire;
    const float floor = human->wearer.body->root[1];
    float lowest = FLT_MAX;
    for (kkh_submesh *submesh = attire->submeshes; submesh < attire->submeshes + attire->submesh_count;
         submesh++) {
        uint32_t block = 0;
        for (kkh_range run;
             attire->posed_positions && (run = next_run(submesh, everything, &block)).count > 0;)
            repose_run(human, submesh, feet, run);
        const bool may_leave_floor = submesh->part ? submesh->part->stands : attire->posed_positions != NULL;
        if (!may_leave_floor || submesh->vertex_count == 0)
            submesh->lowest = submesh->part ? FLT_MAX : floor;
        else if (has_moved(submesh, everything))
            submesh->lowest = kkh_box_around(human->wearer.kernel, rest_shape(attire, submesh).positions,
                                             submesh->vertex_count)
                                  .low.y;
        lowest = kkh_min(lowest, submesh->lowest);
    }
    return floor - lowest;
}

static void lift_rig(kkh_human *human, const kkh_pitched_feet *feet)
{
    const kkh_rig *from = unlifted_rig(human);
    const float lift = human->attire->lift;
    memcpy(human->rest, from->rest, from->joint_count * sizeof *from->rest);
    memcpy(human->inverse_bind, from->inverse_bind, 16 * sizeof(float) * from->joint_count);
    if (feet->sine > 0.0f)
        kkh_feet_move_joints(feet, human->rest, human->inverse_bind);
    for (size_t joint = 0; lift != 0.0f && joint < from->joint_count; joint++) {
        float *matrix = human->inverse_bind + 16 * joint;
        for (size_t row = 0; row < 3; row++)
            matrix[12 + row] -= lift * matrix[4 + row];
        if (from->parents[joint] == KKH_NONE)
            human->rest[joint].translation[1] += lift;
    }
}

static void mark_moved(kkh_attire *attire, uint32_t first, uint32_t count)
{
    kkh_bits_set_run(attire->moved, first / KKH_BLOCK, kkh_blocks_for(first + count));
}

enum {
    BOX_VERTICES = KKH_BOX_BLOCKS * KKH_BLOCK
};

/* Measures the boxes from `*box` on that have moved, as far as they end by vertex `end`. */
static void update_boxes(const kkh_human *human, uint32_t end, uint32_t *box)
{
    const kkh_attire *attire = human->attire;
    const kkh_body *body = &human->body;
    for (; !human->is_transient && *box * BOX_VERTICES < body->vertex_count; ++*box) {
        const uint32_t first = *box * BOX_VERTICES, first_block = *box * KKH_BOX_BLOCKS;
        const uint32_t count =
            body->vertex_count - first < BOX_VERTICES ? body->vertex_count - first : BOX_VERTICES;
        if (first + count > end)
            return;
        if ((uint32_t)(attire->moved[first_block / 64] >> first_block % 64) != 0)
            attire->boxes[*box] =
                kkh_box_around(human->wearer.kernel, body->positions + 3 * (size_t)first, count);
    }
}

/* It goes a box at a time, so that each is measured while it is still in the cache. */
static void write_submesh(const kkh_human *human, const kkh_submesh *submesh, bool everything, uint32_t *box)
{
    kkh_attire *attire = human->attire;
    const kkh_part_shape from = rest_shape(attire, submesh);
    uint32_t block = 0;
    for (kkh_range run; (run = next_run(submesh, everything, &block)).count > 0;) {
        mark_moved(attire, submesh->first_vertex + run.first, run.count);
        for (uint32_t count; attire->positions && run.count > 0; run.first += count, run.count -= count) {
            const uint32_t first = submesh->first_vertex + run.first,
                           room = BOX_VERTICES - first % BOX_VERTICES;
            const size_t local = 3 * (size_t)run.first, joined = 3 * (size_t)first;
            count = run.count < room ? run.count : room;
            KKH_PICK_WIDE(kkh_bounds, human->wearer.kernel)
                ->lift(from.positions + local, from.normals + local, count, attire->lift,
                       attire->positions + joined, attire->normals + joined);
            update_boxes(human, first + count, box);
        }
    }
    /* A bare vertex is marked when its neighbour moves. A part's need not be, yet its tangent changes. */
    if (attire->tangents && submesh->part && has_moved(submesh, everything))
        mark_moved(attire, submesh->first_vertex, submesh->vertex_count);
}

/* The boxes before `box` are up to date. */
static void update_bounds(kkh_human *human, uint32_t box)
{
    kkh_body *body = &human->body;
    update_boxes(human, body->vertex_count, &box);
    kkh_box all = KKH_BOX_EMPTY;
    while (box-- > 0)
        all = kkh_box_union(all, human->attire->boxes[box]);
    kkh_v3_put(body->bounds_min, 0, all.low);
    kkh_v3_put(body->bounds_max, 0, all.high);
}

/* False if there are too many ranges, even with gaps of up to `gap` vertices bridged. */
static bool list_ranges(const kkh_human *human, uint32_t gap, kkh_changes *changes)
{
    const uint32_t vertex_count = human->body.vertex_count;
    kkh_range *last = NULL;
    changes->range_count = 0;
    uint32_t block = 0;
    for (kkh_range run; (run = next_marked(human->attire->moved, vertex_count, &block)).count > 0;) {
        if (!last || run.first > last->first + last->count + gap) {
            if (changes->range_count == KKH_MAX_RANGES)
                return false;
            last = &changes->ranges[changes->range_count++];
            last->first = run.first;
        }
        last->count = run.first + run.count - last->first;
    }
    return true;
}

void kkh_human_finish(kkh_human *human, bool everything, kkh_changes *changes)
{
    kkh_attire *attire = human->attire;
    changes->joints_moved = everything || human->bare->joints_moved;
    if (human->ual && changes->joints_moved)
        changes->joints_moved = place_ual(human, everything);
    everything = everything || (attire->posed_positions && changes->joints_moved);

    const float pitch = attire->layering.heel_pitch;
    const kkh_pitched_feet feet =
        pitch > 0.0f ? kkh_feet_pitch(unlifted_rig(human), pitch) : (kkh_pitched_feet){0};
    const float lift = pose_submeshes(human, &feet, everything);
    if (lift != attire->lift)
        everything = changes->joints_moved = true;
    attire->lift = lift;
    if (changes->joints_moved)
        lift_rig(human, &feet);
    memcpy(human->body.root, human->wearer.body->root, sizeof human->body.root);

    const kkh_submesh *end = attire->submeshes + attire->submesh_count;
    uint32_t box = 0;
    memset(attire->moved, 0, kkh_words_for(kkh_blocks_for(human->body.vertex_count)) * sizeof(uint64_t));
    for (const kkh_submesh *submesh = attire->submeshes; submesh < end; submesh++)
        write_submesh(human, submesh, everything, &box);
    for (const kkh_submesh *submesh = attire->submeshes; attire->tangents && submesh < end; submesh++)
        if (has_moved(submesh, everything))
            kkh_submesh_tangents(human, submesh);
    if (!human->is_transient)
        update_bounds(human, box);
    for (uint32_t gap = 0; !list_ranges(human, gap, changes);)
        gap = 2 * gap + 2 * KKH_BLOCK;
}
