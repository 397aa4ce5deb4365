/* Single joints of a pose, in the model's space. Each call walks up the joint's ancestors, and so needs no
 * buffer. */
#ifndef KKH_BODY_POSE_FRAMES_H
#define KKH_BODY_POSE_FRAMES_H

#include "body/rig.h"
#include "geometry/affine.h"

/* Both give the identity for KKH_NONE. */
kkh_frame kkh_pose_frame(const kkh_rig *rig, const kkh_transform *pose, uint32_t joint);
kkh_affine kkh_pose_affine(const kkh_rig *rig, const kkh_transform *pose, uint32_t joint);

/* Where a joint was when the skin was bound, from all of a rig's inverse bind matrices. */
kkh_vec3 kkh_bind_origin(const float *inverse_bind, uint32_t joint);

/* Rotates the joint, and all that hangs from it, about its origin. */
void kkh_pose_swing(const kkh_rig *rig, kkh_transform *pose, uint32_t joint, kkh_quat swing);

/* A frame that is given in the model's space at rest, as a child of the joint. */
kkh_transform kkh_frame_within_joint(const kkh_rig *rig, uint32_t joint, kkh_frame frame);

kkh_transform kkh_frame_transform(kkh_frame frame);

#endif
