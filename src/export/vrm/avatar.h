/* A body with the joints that a VRM needs besides its own. */
#ifndef KKH_EXPORT_VRM_AVATAR_H
#define KKH_EXPORT_VRM_AVATAR_H

#include "body/roles.h"
#include "export/writer.h"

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
} kkh_vrm;

/* Copies the body's rig and skinning into `arena`, and gives it eyes if it has eyeballs but no joints for
 * them.
 */
kkh_status kkh_vrm_make_avatar(kkh_arena *arena, const kkh_body *body, kkh_vrm *vrm, kkh_error *error);

#endif
