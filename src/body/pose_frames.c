#include "body/pose_frames.h"

#include "body/transform.h"

kkh_frame kkh_pose_frame(const kkh_rig *rig, const kkh_transform *pose, uint32_t joint)
{
    kkh_frame frame = {{0.0f, 0.0f, 0.0f}, KKH_QUAT_IDENTITY};
    for (; joint != KKH_NONE; joint = rig->parents[joint]) {
        const kkh_quat rotation = kkh_quat_load(pose[joint].rotation);
        const float *scale = pose[joint].scale;
        const kkh_vec3 scaled = {frame.origin.x * scale[0], frame.origin.y * scale[1],
                                 frame.origin.z * scale[2]};
        frame.origin = kkh_v3_add(kkh_v3_at(pose[joint].translation, 0), kkh_quat_rotate(rotation, scaled));
        frame.rotation = kkh_quat_mul(rotation, frame.rotation);
    }
    return frame;
}

kkh_affine kkh_pose_affine(const kkh_rig *rig, const kkh_transform *pose, uint32_t joint)
{
    kkh_affine whole = KKH_AFFINE_IDENTITY;
    for (; joint != KKH_NONE; joint = rig->parents[joint]) {
        const kkh_affine local = kkh_affine_from_transform(&pose[joint]);
        whole = kkh_affine_mul(&local, &whole);
    }
    return whole;
}

void kkh_pose_swing(const kkh_rig *rig, kkh_transform *pose, uint32_t joint, kkh_quat swing)
{
    const kkh_quat parent = kkh_pose_frame(rig, pose, rig->parents[joint]).rotation;
    const kkh_quat within = kkh_quat_mul(kkh_quat_inverse(parent), kkh_quat_mul(swing, parent));
    kkh_quat_store(pose[joint].rotation,
                   kkh_quat_unit(kkh_quat_mul(within, kkh_quat_load(pose[joint].rotation))));
}

kkh_transform kkh_frame_transform(kkh_frame frame)
{
    kkh_transform transform = {.scale = {1.0f, 1.0f, 1.0f}};
    kkh_v3_put(transform.translation, 0, frame.origin);
    kkh_quat_store(transform.rotation, kkh_quat_unit(frame.rotation));
    return transform;
}

kkh_transform kkh_frame_within_joint(const kkh_rig *rig, uint32_t joint, kkh_frame frame)
{
    const kkh_affine rest = kkh_pose_affine(rig, rig->rest, joint);
    const kkh_affine into_joint = kkh_affine_inverse(&rest);
    kkh_affine placed = kkh_affine_rotation(frame.rotation);
    placed.origin = frame.origin;
    const kkh_affine local = kkh_affine_mul(&into_joint, &placed);
    kkh_transform transform = kkh_frame_transform((kkh_frame){local.origin, kkh_affine_orientation(&local)});
    const float scale = kkh_v3_length(local.y);
    if (fabsf(scale - 1.0f) > 1e-4f)
        kkh_v3_put(transform.scale, 0, kkh_v3(scale, scale, scale));
    return transform;
}

kkh_vec3 kkh_bind_origin(const float *inverse_bind, uint32_t joint)
{
    const kkh_affine to_joint = kkh_affine_from_matrix(inverse_bind + 16 * (size_t)joint);
    return kkh_affine_inverse(&to_joint).origin;
}
