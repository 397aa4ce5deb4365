#include "body/rig.h"

#include "base/assert.h"

#include <string.h>

uint32_t kkh_rig_find_joint(const kkh_rig *rig, const char *name)
{
    for (uint32_t joint = 0; rig && name && joint < rig->joint_count; joint++)
        if (strcmp(rig->names[joint], name) == 0)
            return joint;
    return KKH_NONE;
}

void kkh_frame_to_joint(const kkh_frame *frame, const kkh_frame *parent, kkh_transform *rest,
                        float inverse_bind[16])
{
    kkh_frame local = *frame;
    if (parent) {
        const kkh_quat into_parent = kkh_quat_inverse(parent->rotation);
        local.origin = kkh_quat_rotate(into_parent, kkh_v3_sub(frame->origin, parent->origin));
        local.rotation = kkh_quat_unit(kkh_quat_mul(into_parent, frame->rotation));
    }
    *rest = (kkh_transform){{local.origin.x, local.origin.y, local.origin.z},
                            {local.rotation.x, local.rotation.y, local.rotation.z, local.rotation.w},
                            {1.0f, 1.0f, 1.0f}};

    const kkh_quat q = frame->rotation;
    const kkh_vec3 axes[3] = {{1.0f - 2.0f * (q.y * q.y + q.z * q.z), 2.0f * (q.x * q.y + q.z * q.w),
                               2.0f * (q.x * q.z - q.y * q.w)},
                              {2.0f * (q.x * q.y - q.z * q.w), 1.0f - 2.0f * (q.x * q.x + q.z * q.z),
                               2.0f * (q.y * q.z + q.x * q.w)},
                              {2.0f * (q.x * q.z + q.y * q.w), 2.0f * (q.y * q.z - q.x * q.w),
                               1.0f - 2.0f * (q.x * q.x + q.y * q.y)}};
    for (size_t row = 0; row < 3; row++) {
        inverse_bind[row] = axes[row].x;
        inverse_bind[4 + row] = axes[row].y;
        inverse_bind[8 + row] = axes[row].z;
        inverse_bind[12 + row] = -kkh_v3_dot(axes[row], frame->origin);
        inverse_bind[4 * row + 3] = 0.0f;
    }
    inverse_bind[15] = 1.0f;
}

void kkh_rig_frames(const kkh_rig *rig, kkh_frame *frames)
{
    for (uint32_t joint = 0; joint < rig->joint_count; joint++) {
        const float *rotation = rig->rest[joint].rotation;
        kkh_frame frame = {kkh_v3_at(rig->rest[joint].translation, 0),
                           {rotation[0], rotation[1], rotation[2], rotation[3]}};
        const uint32_t parent = rig->parents[joint];
        if (parent != KKH_NONE) {
            KKH_ASSERT(parent < joint);
            for (uint32_t above = parent; above != KKH_NONE; above = rig->parents[above]) {
                const float *scale = rig->rest[above].scale;
                frame.origin =
                    kkh_v3(frame.origin.x * scale[0], frame.origin.y * scale[1], frame.origin.z * scale[2]);
            }
            frame.origin =
                kkh_v3_add(frames[parent].origin, kkh_quat_rotate(frames[parent].rotation, frame.origin));
            frame.rotation = kkh_quat_unit(kkh_quat_mul(frames[parent].rotation, frame.rotation));
        }
        frames[joint] = frame;
    }
}

uint32_t kkh_rig_steps_up(const kkh_rig *rig, uint32_t joint, uint32_t above)
{
    uint32_t steps = 0;
    for (; joint != KKH_NONE && joint > above; joint = rig->parents[joint])
        steps++;
    return joint == above ? steps : 0;
}

uint32_t kkh_rig_common_ancestor(const kkh_rig *rig, uint32_t one, uint32_t other)
{
    while (one != other && one != KKH_NONE && other != KKH_NONE) {
        if (one > other)
            one = rig->parents[one];
        else
            other = rig->parents[other];
    }
    return one == other ? one : KKH_NONE;
}

static size_t merge_equal_joints(uint16_t *joints, float *weights, size_t count)
{
    size_t distinct = 0;
    for (size_t at = 0; at < count; at++) {
        if (!(weights[at] > 0.0f))
            continue;
        size_t same = 0;
        while (same < distinct && joints[same] != joints[at])
            same++;
        if (same < distinct) {
            weights[same] += weights[at];
        } else {
            joints[distinct] = joints[at];
            weights[distinct++] = weights[at];
        }
    }
    return distinct;
}

void kkh_keep_four_weights(uint16_t *joints, float *weights, size_t count, uint16_t kept_joints[4],
                           float kept_weights[4])
{
    count = merge_equal_joints(joints, weights, count);
    float sum = 0.0f;
    for (size_t kept = 0; kept < 4; kept++) {
        kept_joints[kept] = 0;
        kept_weights[kept] = 0.0f;
        if (count == 0)
            continue;
        size_t best = 0;
        for (size_t at = 1; at < count; at++)
            if (weights[at] > weights[best] || (weights[at] == weights[best] && joints[at] < joints[best]))
                best = at;
        kept_joints[kept] = joints[best];
        kept_weights[kept] = weights[best];
        sum += weights[best];
        joints[best] = joints[--count];
        weights[best] = weights[count];
    }
    if (sum == 0.0f)
        kept_weights[0] = sum = 1.0f;
    for (size_t kept = 0; kept < 4; kept++)
        kept_weights[kept] /= sum;
}
