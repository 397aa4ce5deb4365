/* What is done once to clips that come from a file, before any is bound. */
#ifndef KKH_ANIM_PREPARE_PREPARE_H
#define KKH_ANIM_PREPARE_PREPARE_H

#include "anim/clip.h"
#include "body/roles.h"

typedef struct kkh_clip_origin {
    const char *name; /* of the file, for notes */
    const kkh_reporter *reporter;
    uint32_t given[KKH_ROLE_COUNT]; /* the joints that the file or the game names, or KKH_NONE */
    const kkh_transform *bind_pose; /* of each joint, if the file has a skin */
    bool is_capture;                /* its rest pose may stand on a floor that its frames do not */
    bool keep_every_frame;
} kkh_clip_origin;

/* Finds the skeleton's roles and its neutral pose, and drops frames that are no part of the motion. The set
 * must have passed kkh_clips_check, and its arrays must be its arena's. A skeleton that is no humanoid is not
 * an error until it is bound. */
kkh_status kkh_clips_prepare(kkh_clips *clips, const kkh_clip_origin *origin, kkh_error *error);

/* Its steps. */
kkh_status kkh_find_neutral_pose(kkh_clips *clips, const kkh_clip_origin *origin, kkh_arena *scratch,
                                 kkh_error *error);
kkh_status kkh_drop_stray_frames(kkh_clips *clips, kkh_clip *clip, const kkh_clip_origin *origin,
                                 kkh_arena *scratch, kkh_error *error);

#endif
