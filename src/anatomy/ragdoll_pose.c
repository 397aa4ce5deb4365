/* Between a pose and the transforms of a ragdoll's limbs, in each frame. */
#include "base/error.h"
#include "body/pose_frames.h"
#include "body/transform.h"

#include <kkhuman/anatomy.h>

static kkh_status check_call(const kkh_ragdoll *ragdoll, const kkh_rig *rig, const kkh_transform *pose,
                             const kkh_transform *limbs, kkh_error *error)
{
    if (!ragdoll || !rig || !pose || !limbs || ragdoll->limb_count > KKH_MAX_RAGDOLL_LIMBS)
        return kkh_fail(error, KKH_ERROR_ARGUMENT,
                        "it takes a ragdoll, a rig, a pose and the limbs' transforms");
    for (uint32_t at = 0; at < ragdoll->limb_count; at++) {
        const kkh_ragdoll_limb *limb = &ragdoll->limbs[at];
        if (limb->joint >= rig->joint_count || (limb->parent != KKH_NONE && limb->parent >= at))
            return kkh_fail(error, KKH_ERROR_MISMATCH, "the ragdoll is of another rig");
    }
    return KKH_OK;
}

kkh_status kkh_ragdoll_from_pose(const kkh_ragdoll *ragdoll, const kkh_rig *rig, const kkh_transform *pose,
                                 kkh_transform *limbs, kkh_error *error)
{
    KKH_TRY(check_call(ragdoll, rig, pose, limbs, error));
    for (uint32_t at = 0; at < ragdoll->limb_count; at++) {
        const kkh_affine joint = kkh_pose_affine(rig, pose, ragdoll->limbs[at].joint);
        const kkh_affine offset = kkh_affine_from_transform(&ragdoll->limbs[at].offset);
        const kkh_affine whole = kkh_affine_mul(&joint, &offset);
        limbs[at] = kkh_frame_transform((kkh_frame){whole.origin, kkh_affine_orientation(&whole)});
    }
    return KKH_OK;
}

static void pose_joint(const kkh_ragdoll *ragdoll, const kkh_rig *rig, uint32_t at,
                       const kkh_transform *placed, kkh_transform *pose)
{
    const kkh_ragdoll_limb *limb = &ragdoll->limbs[at];
    const uint32_t above = rig->parents[limb->joint];
    const kkh_quat change = kkh_quat_mul(kkh_quat_unit(kkh_quat_load(placed->rotation)),
                                         kkh_quat_inverse(kkh_quat_load(limb->rest.rotation)));
    const kkh_frame rest = kkh_pose_frame(rig, rig->rest, limb->joint);
    const kkh_quat into_parent = kkh_quat_inverse(kkh_pose_frame(rig, pose, above).rotation);
    kkh_quat_store(pose[limb->joint].rotation,
                   kkh_quat_unit(kkh_quat_mul(into_parent, kkh_quat_mul(change, rest.rotation))));
    if (limb->parent != KKH_NONE &&
        kkh_rig_steps_up(rig, limb->joint, ragdoll->limbs[limb->parent].joint) > 0)
        return; /* its parent carries it */
    const kkh_vec3 arm =
        kkh_quat_rotate(change, kkh_v3_sub(rest.origin, kkh_v3_at(limb->rest.translation, 0)));
    const kkh_affine parent = kkh_pose_affine(rig, pose, above);
    const kkh_affine inverse = kkh_affine_inverse(&parent);
    kkh_v3_put(pose[limb->joint].translation, 0,
               kkh_affine_point(&inverse, kkh_v3_add(kkh_v3_at(placed->translation, 0), arm)));
}

kkh_status kkh_ragdoll_to_pose(const kkh_ragdoll *ragdoll, const kkh_rig *rig, const kkh_transform *limbs,
                               kkh_transform *pose, kkh_error *error)
{
    KKH_TRY(check_call(ragdoll, rig, pose, limbs, error));
    for (uint32_t at = 0; at < ragdoll->limb_count; at++)
        if (!isfinite(kkh_v3_length(kkh_v3_at(limbs[at].translation, 0)) +
                      kkh_v3_length(kkh_v3_at(limbs[at].rotation, 0)) + limbs[at].rotation[3]))
            return kkh_fail(error, KKH_ERROR_ARGUMENT, "the transform of limb %u is not finite",
                            (unsigned)at);
    /* In the rig's order, which may differ from the limbs', so that a joint's ancestors are settled first. */
    for (uint32_t joint = 0; joint < rig->joint_count; joint++)
        for (uint32_t at = 0; at < ragdoll->limb_count; at++)
            if (ragdoll->limbs[at].joint == joint)
                pose_joint(ragdoll, rig, at, &limbs[at], pose);
    return KKH_OK;
}
