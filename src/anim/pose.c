#include "body/transform.h"

#include <kkhuman/anim.h>

void kkh_pose_blend(const kkh_rig *rig, kkh_transform *pose, const kkh_transform *other, float share,
                    const float *mask)
{
    for (uint32_t joint = 0; rig && pose && other && joint < rig->joint_count; joint++) {
        const float own = kkh_clamp(mask ? share * mask[joint] : share, 0.0f, 1.0f);
        if (own == 0.0f)
            continue;
        kkh_transform *from = &pose[joint];
        const kkh_transform *to = &other[joint];
        for (size_t axis = 0; axis < 3; axis++) {
            from->translation[axis] = kkh_lerp(from->translation[axis], to->translation[axis], own);
            from->scale[axis] = kkh_lerp(from->scale[axis], to->scale[axis], own);
        }
        kkh_quat_store(from->rotation,
                       kkh_quat_nlerp(kkh_quat_load(from->rotation), kkh_quat_load(to->rotation), own));
    }
}

void kkh_pose_joint_matrices(const kkh_rig *rig, const kkh_transform *pose, float *matrices)
{
    for (size_t joint = 0; rig && pose && matrices && joint < rig->joint_count; joint++) {
        float *matrix = matrices + 16 * joint;
        kkh_transform_to_matrix(&pose[joint], matrix);
        if (rig->parents[joint] != KKH_NONE)
            kkh_matrix_product(matrices + 16 * (size_t)rig->parents[joint], matrix, matrix);
    }
}

void kkh_pose_skinning_matrices(const kkh_rig *rig, const kkh_transform *pose, float *matrices)
{
    kkh_pose_joint_matrices(rig, pose, matrices);
    for (size_t joint = 0; rig && pose && matrices && joint < rig->joint_count; joint++)
        kkh_matrix_product(matrices + 16 * joint, rig->inverse_bind + 16 * joint, matrices + 16 * joint);
}
