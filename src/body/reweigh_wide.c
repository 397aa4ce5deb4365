/* Each lane is a vertex, and joints are compared as floats, so that nothing branches on the data. */
#include "base/wide/maths.h"
#include "body/reweigh.h"

#include <string.h>

enum {
    BATCH = 64
};

typedef struct influence {
    wide joint, weight;
} influence;

WIDE_INLINE void merge(influence *kept, influence *other)
{
    const wide gap = wide_sub(kept->joint, other->joint);
    const wide moved = wide_if_less(wide_mul(gap, gap), wide_splat(0.5f), other->weight, wide_splat(0.0f));
    kept->weight = wide_add(kept->weight, moved);
    other->weight = wide_sub(other->weight, moved);
}

WIDE_INLINE void put_in_order(influence *first, influence *second)
{
    const influence a = *first, b = *second;
    *first = (influence){wide_if_less(a.weight, b.weight, b.joint, a.joint), wide_max(a.weight, b.weight)};
    *second = (influence){wide_if_less(a.weight, b.weight, a.joint, b.joint), wide_min(a.weight, b.weight)};
}

/* The joint in the low bits of a float. */
WIDE_INLINE wide joint_bits(influence each)
{
    const wide zero = wide_splat(0.0f);
    return wide_add(wide_if_less(zero, each.weight, each.joint, zero), wide_splat(WIDE_ROUNDER));
}

WIDE_INLINE void move_lanes(int32_t mapped[4][BATCH], size_t first, wide4 from, float *joints, float *weights)
{
    influence a = {wide_int_to_float(wide_int_load(mapped[0] + first)), from.xyz.x};
    influence b = {wide_int_to_float(wide_int_load(mapped[1] + first)), from.xyz.y};
    influence c = {wide_int_to_float(wide_int_load(mapped[2] + first)), from.xyz.z};
    influence d = {wide_int_to_float(wide_int_load(mapped[3] + first)), from.w};
    merge(&a, &b);
    merge(&a, &c);
    merge(&a, &d);
    merge(&b, &c);
    merge(&b, &d);
    merge(&c, &d);
    put_in_order(&a, &b);
    put_in_order(&c, &d);
    put_in_order(&b, &c);
    put_in_order(&a, &b);
    put_in_order(&c, &d);
    put_in_order(&b, &c);
    wide4_scatter(weights + 4 * first, 4, (wide4){{a.weight, b.weight, c.weight}, d.weight});
    wide4_scatter(joints + 4 * first, 4,
                  (wide4){{joint_bits(a), joint_bits(b), joint_bits(c)}, joint_bits(d)});
}

static void run(const kkh_reweigh_job *job)
{
    const uint16_t *joint_of = job->joint_of;
    for (size_t first = 0; first < job->count; first += BATCH) {
        const size_t count = job->count - first < BATCH ? job->count - first : BATCH;
        const size_t padded = (count + WIDE - 1) / WIDE * WIDE;
        uint32_t vertices[BATCH];
        int32_t mapped[4][BATCH];
        for (size_t at = 0; at < count; at++)
            vertices[at] =
                job->vertices ? job->vertices[first + at] - job->first_vertex : (uint32_t)(first + at);
        for (size_t at = count; at < padded; at++)
            vertices[at] = vertices[0];
        for (size_t at = 0; at < padded; at++) {
            const uint16_t *joints = job->joints + 4 * (size_t)vertices[at];
            for (size_t slot = 0; slot < 4; slot++)
                mapped[slot][at] = joint_of[joints[slot]];
        }
        union {
            float floats[4 * BATCH];
            uint32_t bits[4 * BATCH];
        } joints;
        float weights[4 * BATCH];
        for (size_t at = 0; at < padded; at += WIDE)
            move_lanes(mapped, at, wide4_gather(job->weights, vertices + at, 4), joints.floats, weights);
        memcpy(job->new_weights + 4 * first, weights, 4 * count * sizeof *weights);
        uint16_t *new_joints = job->new_joints + 4 * first;
        for (size_t at = 0; at < 4 * count; at++)
            new_joints[at] = (uint16_t)joints.bits[at];
    }
}

const kkh_reweigh_kernels KKH_WIDE_NAME(kkh_reweigh) = {run};
