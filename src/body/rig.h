/* Between a rig's arrays and its joints' rest frames in the model's space. */
#ifndef KKH_BODY_RIG_H
#define KKH_BODY_RIG_H

#include "base/maths.h"

#include <kkhuman/body.h>

enum {
    KKH_MAX_JOINTS = 1024 /* of any rig */
};

typedef struct kkh_frame {
    kkh_vec3 origin;
    kkh_quat rotation;
} kkh_frame;

/* Writes one joint's local rest transform and inverse bind matrix. `parent` is NULL for a root. */
void kkh_frame_to_joint(const kkh_frame *frame, const kkh_frame *parent, kkh_transform *rest,
                        float inverse_bind[16]);

/* Every joint's frame at rest. A scale moves the joint's children, and is then forgotten. */
void kkh_rig_frames(const kkh_rig *rig, kkh_frame *frames);

/* How many steps lead up from `joint` to `above`; 0 if none do, or if either is KKH_NONE. */
uint32_t kkh_rig_steps_up(const kkh_rig *rig, uint32_t joint, uint32_t above);

/* The lowest joint that is at or above both, or KKH_NONE. */
uint32_t kkh_rig_common_ancestor(const kkh_rig *rig, uint32_t one, uint32_t other);

/* Sums the weights of equal joints, and keeps the four strongest, renormalised. Ties go to the lower joint.
 * With no positive weight the vertex goes to joint 0. It reorders its input. */
void kkh_keep_four_weights(uint16_t *joints, float *weights, size_t count, uint16_t kept_joints[4],
                           float kept_weights[4]);

#endif
