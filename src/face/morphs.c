#include "face/morphs.h"

#include "face/batch.h"
#include "face/blink.h"

#include <string.h>

static void set_bones(kkh_shape_batch *batch, const kkh_face_shape *shape, size_t lane)
{
    kkh_face_pose pose;
    kkh_face_pose_bones(batch->poser, &shape->blend, 1.0f, &pose);
    KKH_EACH_BIT (bone, pose.moved, KKH_MAX_BONES) {
        const kkh_affine *offset = &pose.offsets[bone];
        const kkh_vec3 columns[4] = {offset->x, offset->y, offset->z, offset->origin};
        for (size_t column = 0; column < 4; column++)
            kkh_batch_set(batch, batch->bones, 4 * (size_t)bone + column, lane, columns[column]);
        kkh_bit_set(batch->moved_bones, bone);
    }
    /* Undoing the blend around the lips, added to the blend itself, shuts them over an open jaw. */
    const bool halved = shape->finish == KKH_SHAPE_HALVED;
    const bool undone = shape->finish == KKH_SHAPE_UNDONE_LIPS;
    batch->masks[0][lane] = undone || (halved && !shape->on_right) ? 0.0f : 1.0f;
    batch->masks[1][lane] = !halved ? 0.0f : shape->on_right ? -1.0f : 1.0f;
    batch->masks[2][lane] = undone ? -1.0f : 0.0f;
}

/* Starts each lane with its shape's pushes. Brows and a proxy take those of the skin under them. */
static void set_pushes(const kkh_shape_batch *batch, size_t first_shape, size_t count)
{
    const kkh_face_poser *poser = batch->poser;
    const kkh_face_topology *topology = poser->topology;
    const size_t floats = 3 * batch->lanes;
    memset(batch->offsets, 0, poser->point_count * floats * sizeof(float));
    for (size_t lane = 0; lane < count; lane++) {
        const uint32_t *starts = topology->push_starts + first_shape + lane;
        for (const kkh_node_push *push = topology->pushes + starts[0]; push < topology->pushes + starts[1];
             push++)
            kkh_batch_set(batch, batch->offsets, push->node, lane,
                          kkh_v3_scale(push->offset, poser->millimetre));
    }
    for (size_t index = topology->node_count; index < poser->point_count; index++) {
        const kkh_face_point *point = &poser->points[index];
        if (point->root != KKH_NONE && !point->is_lash)
            memcpy(batch->offsets + index * floats, batch->offsets + point->root * floats,
                   floats * sizeof(float));
    }
}

static bool fill_batch(kkh_arena *scratch, kkh_shape_batch *batch, const kkh_face_shape *shapes,
                       size_t first_shape, size_t count)
{
    const kkh_face_poser *poser = batch->poser;
    const size_t floats = 3 * batch->lanes;
    const size_t nodes = poser->topology->node_count;
    memset(batch->moved_bones, 0, sizeof batch->moved_bones);
    memset(batch->bones, 0, 4 * floats * poser->units->pack->info.bone_count * sizeof(float));
    memset(batch->normal_offsets + nodes * floats, 0, (poser->point_count - nodes) * floats * sizeof(float));
    set_pushes(batch, first_shape, count);
    for (size_t lane = 0; lane < count; lane++) {
        const kkh_face_shape *shape = &shapes[first_shape + lane];
        if (shape->finish != KKH_SHAPE_BLINK)
            set_bones(batch, shape, lane);
        else if (!kkh_face_blink(scratch, shape, batch, lane))
            return false;
    }
    return true;
}

/* Copies what moved in each lane to a morph of its own. */
static bool keep_morphs(kkh_arena *arena, const kkh_shape_batch *batch, size_t count, kkh_morph *morphs)
{
    const kkh_face_vertex *first = batch->poser->vertices;
    const kkh_face_vertex *end = first + batch->poser->vertex_count;
    uint32_t counts[KKH_BLOCK] = {0};
    for (const kkh_face_vertex *run = first, *next; run < end; run = next) { /* neighbours often move alike */
        const uint16_t moved = batch->moved[run->point];
        for (next = run + 1; next < end && batch->moved[next->point] == moved;)
            next++;
        for (size_t lane = 0; lane < batch->lanes; lane++)
            counts[lane] += (uint32_t)(next - run) * (moved >> lane & 1u);
    }
    uint32_t *vertices[KKH_BLOCK] = {NULL};
    float *offsets[KKH_BLOCK] = {NULL};
    for (size_t lane = 0; lane < batch->lanes; lane++) {
        KKH_ASSERT(lane < count || counts[lane] == 0);
        vertices[lane] = KKH_NEW_RAW(arena, uint32_t, counts[lane]);
        offsets[lane] = KKH_NEW_RAW(arena, float, 6 * (size_t)counts[lane]);
        if (!vertices[lane] || !offsets[lane])
            return false;
        if (lane < count)
            morphs[lane] = (kkh_morph){morphs[lane].name, counts[lane], vertices[lane], offsets[lane],
                                       offsets[lane] + 3 * (size_t)counts[lane]};
    }
    for (const kkh_face_vertex *each = first; each < end; each++) {
        for (uint64_t lanes = batch->moved[each->point]; lanes; lanes &= lanes - 1) {
            const size_t lane = kkh_bit_next(&lanes, 0, 64);
            /* Adding zero turns -0 into 0: which of them a sum gives depends on the other lanes' bones. */
            const kkh_vec3 zero = {0.0f, 0.0f, 0.0f};
            *vertices[lane]++ = each->vertex;
            kkh_v3_put(offsets[lane], 0,
                       kkh_v3_add(kkh_batch_get(batch, batch->offsets, each->point, lane), zero));
            kkh_v3_put(offsets[lane], counts[lane],
                       kkh_v3_add(kkh_batch_get(batch, batch->normal_offsets, each->point, lane), zero));
            offsets[lane] += 3;
        }
    }
    return true;
}

static kkh_status fill_morphs(kkh_arena *arena, kkh_arena *scratch, const kkh_face_source *source,
                              kkh_morph *morphs, kkh_error *error)
{
    kkh_face_poser poser;
    const kkh_face_shape *shapes = NULL;
    KKH_TRY(kkh_face_poser_start(scratch, source, &poser, error));
    KKH_TRY(kkh_face_shapes_get(poser.units, &shapes, error));
    const kkh_shape_kernels *kernels = KKH_PICK_WIDE(kkh_shape_poser, source->wearer->kernel);
    kkh_shape_batch batch = {.poser = &poser, .lanes = kernels->lanes};
    batch.bones = KKH_NEW_RAW(scratch, float, 12 * batch.lanes * poser.units->pack->info.bone_count);
    batch.offsets = KKH_NEW_RAW(scratch, float, 3 * batch.lanes * poser.point_count);
    batch.normal_offsets = KKH_NEW_RAW(scratch, float, 3 * batch.lanes * poser.point_count);
    batch.moved = KKH_NEW_RAW(scratch, uint16_t, poser.point_count);
    if (scratch->failed)
        return kkh_fail_memory(error);
    for (size_t shape = 0; shape < KKH_FACE_SHAPES; shape++)
        morphs[shape].name = shapes[shape].name;
    for (size_t first = 0; first < KKH_FACE_SHAPES; first += batch.lanes) {
        const size_t count = KKH_FACE_SHAPES - first < batch.lanes ? KKH_FACE_SHAPES - first : batch.lanes;
        if (!fill_batch(scratch, &batch, shapes, first, count))
            return kkh_fail_memory(error);
        kernels->pose(&batch);
        if (!keep_morphs(arena, &batch, count, morphs + first))
            return kkh_fail_memory(error);
    }
    return KKH_OK;
}

kkh_status kkh_face_morphs_make(kkh_arena *arena, const kkh_face_source *source, kkh_morph **morphs,
                                kkh_error *error)
{
    kkh_morph *made = KKH_NEW(arena, kkh_morph, KKH_FACE_SHAPES);
    if (!made)
        return kkh_fail_memory(error);
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    const kkh_status status = fill_morphs(arena, &scratch, source, made, error);
    kkh_arena_release(&scratch);
    *morphs = status == KKH_OK ? made : NULL;
    return status;
}
