/* A body with the joints that a VRM needs besides its own. */
#ifndef KKH_EXPORT_VRM_AVATAR_H
#define KKH_EXPORT_VRM_AVATAR_H

#include "body/roles.h"
#include "export/writer.h"

enum {
    KKH_VRM_MOST_CHAINS = 14,
    KKH_VRM_CHAIN_JOINTS = 5, /* the last only marks the tip */
    KKH_VRM_MOST_COLLIDERS = 8,
    KKH_VRM_ADDED_JOINTS = 2 + KKH_VRM_MOST_CHAINS * KKH_VRM_CHAIN_JOINTS
};

#define KKH_VRM_HAIR_RADIUS 0.012f /* metres, with which a chain's joints collide */

/* A capsule, in the model's space. */
typedef struct kkh_vrm_collider {
    uint32_t joint;
    kkh_vec3 from, to;
    float radius;
} kkh_vrm_collider;

typedef struct kkh_vrm {
    kkh_body body;
    kkh_rig rig;
    const char **names;
    uint32_t *parents;
    kkh_transform *rest;
    float *inverse_bind;
    uint16_t *joints;
    float *weights;
    kkh_frame *frames;
    kkh_roles roles; /* with the added eyes */
    uint32_t chain_count;
    uint32_t chains[KKH_VRM_MOST_CHAINS]; /* the first joint of each */
    uint32_t collider_count;
    kkh_vrm_collider colliders[KKH_VRM_MOST_COLLIDERS];
} kkh_vrm;

/* Copies the body's rig and skinning into `arena`, with room for more joints, and gives it eyes if it has
 * eyeballs but no joints for them. */
kkh_status kkh_vrm_make_avatar(kkh_arena *arena, const kkh_body *body, kkh_vrm *vrm, kkh_error *error);

/* Appends a joint whose axes are the model's, and returns it. `name` is kept. */
uint32_t kkh_vrm_add_joint(kkh_vrm *vrm, const char *name, uint32_t parent, kkh_vec3 origin);

#endif
