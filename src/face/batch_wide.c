#include "face/batch.h"

#include "base/wide/maths.h"

#include <string.h>

enum {
    SMOOTHING_PASSES = 6,
    PASSES_OVER_LIPS = 2
};

WIDE_INLINE wide3 get(const float *vectors, size_t index)
{
    const float *at = vectors + index * 3 * WIDE;
    return (wide3){wide_load(at), wide_load(at + WIDE), wide_load(at + (size_t)2 * WIDE)};
}

WIDE_INLINE void set(float *vectors, size_t index, wide3 value)
{
    float *at = vectors + index * 3 * WIDE;
    wide_store(at, value.x);
    wide_store(at + WIDE, value.y);
    wide_store(at + (size_t)2 * WIDE, value.z);
}

WIDE_INLINE wide3 direction_by(const float *bones, size_t bone, wide3 v)
{
    const wide3 sum = wide3_add_scaled(wide3_scale(get(bones, 4 * bone), v.x), get(bones, 4 * bone + 1), v.y);
    return wide3_add_scaled(sum, get(bones, 4 * bone + 2), v.z);
}

static void skin_points(const kkh_shape_batch *batch)
{
    const kkh_face_poser *poser = batch->poser;
    for (size_t index = 0; index < poser->point_count; index++) {
        const kkh_face_point *point = &poser->points[index];
        for (size_t slot = 0; slot < point->bone_count; slot++) {
            const size_t bone = point->bones[slot];
            if (!kkh_bit_test(batch->moved_bones, bone))
                continue;
            const wide sided = wide_add(wide_load(batch->masks[0]),
                                        wide_times(wide_load(batch->masks[1]), point->left_weight));
            const wide weight =
                wide_times(wide_add(sided, wide_times(wide_load(batch->masks[2]), point->lip_weight)),
                           point->weights[slot]);
            const wide3 offset = wide3_add(direction_by(batch->bones, bone, wide3_splat(point->position)),
                                           get(batch->bones, 4 * bone + 3));
            set(batch->offsets, index, wide3_add_scaled(get(batch->offsets, index), offset, weight));
            if (index >= poser->topology->node_count)
                set(batch->normal_offsets, index,
                    wide3_add_scaled(get(batch->normal_offsets, index),
                                     direction_by(batch->bones, bone, wide3_splat(point->normal)), weight));
        }
    }
}

static void smooth_once(const kkh_face_topology *topology, size_t stage, const float *from, float *to)
{
    const uint32_t *starts = topology->neighbours.starts;
    const uint32_t *neighbours = topology->neighbours.items;
    const kkh_smoothed_node *end = topology->smoothed + topology->smoothed_count;
    for (const kkh_smoothed_node *each = topology->smoothed; each < end; each++) {
        wide3 sum = get(from, neighbours[starts[each->node]]);
        for (uint32_t at = starts[each->node] + 1; at < starts[each->node + 1]; at++)
            sum = wide3_add(sum, get(from, neighbours[at]));
        set(to, each->node,
            wide3_add_scaled(wide3_scale(sum, wide_splat(each->neighbour_weight[stage])),
                             get(from, each->node), wide_splat(each->own_weight[stage])));
    }
}

/* The nodes' normal offsets are not yet in use, and hold every other pass. */
static void smooth(const kkh_shape_batch *batch)
{
    const kkh_face_topology *topology = batch->poser->topology;
    memcpy(batch->normal_offsets, batch->offsets, topology->node_count * sizeof(wide3));
    for (int pass = 0; pass < SMOOTHING_PASSES; pass += 2) {
        smooth_once(topology, pass >= PASSES_OVER_LIPS, batch->offsets, batch->normal_offsets);
        smooth_once(topology, pass >= PASSES_OVER_LIPS, batch->normal_offsets, batch->offsets);
    }
}

static void mark_moved(const kkh_shape_batch *batch)
{
    static const float bits[KKH_BLOCK] = {1,   2,   4,    8,    16,   32,   64,    128,
                                          256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    const wide least = wide_splat(KKH_LEAST_MORPH_OFFSET * KKH_LEAST_MORPH_OFFSET);
    for (size_t index = 0; index < batch->poser->point_count; index++) {
        const wide3 offset = get(batch->offsets, index);
        float lanes[WIDE];
        int32_t moved = 0;
        wide_store(lanes, wide_if_less(least, wide3_dot(offset, offset), wide_load(bits), wide_splat(0.0f)));
        for (size_t lane = 0; lane < WIDE; lane++)
            moved |= (int32_t)lanes[lane];
        batch->moved[index] = (uint16_t)moved;
    }
}

WIDE_INLINE wide3 posed(const kkh_face_point *points, const float *offsets, size_t node)
{
    return wide3_add(wide3_splat(points[node].position), get(offsets, node));
}

static void turn_node_normals(const kkh_shape_batch *batch)
{
    const kkh_face_topology *topology = batch->poser->topology;
    const kkh_face_point *points = batch->poser->points;
    const uint16_t *moved = batch->moved;
    const float *offsets = batch->offsets;
    float *sums = batch->normal_offsets;
    memset(sums, 0, topology->node_count * sizeof(wide3));
    const uint32_t *end = topology->indices + topology->index_count;
    for (const uint32_t *corners = topology->indices; corners < end; corners += 3) {
        const size_t a = corners[0], b = corners[1], c = corners[2];
        if ((moved[a] | moved[b] | moved[c]) == 0)
            continue;
        const wide3 first = posed(points, offsets, a);
        const wide3 normal = wide3_cross(wide3_sub(posed(points, offsets, b), first),
                                         wide3_sub(posed(points, offsets, c), first));
        set(sums, a, wide3_add(get(sums, a), normal));
        set(sums, b, wide3_add(get(sums, b), normal));
        set(sums, c, wide3_add(get(sums, c), normal));
    }
    for (size_t node = 0; node < topology->moving_count; node++)
        if (moved[node])
            set(sums, node, wide3_sub(wide3_unit(get(sums, node)), wide3_splat(points[node].normal)));
}

static void pose(const kkh_shape_batch *batch)
{
    KKH_ASSERT(batch->lanes == WIDE);
    skin_points(batch);
    smooth(batch);
    mark_moved(batch);
    turn_node_normals(batch);
}

const kkh_shape_kernels KKH_WIDE_NAME(kkh_shape_poser) = {WIDE, pose};
