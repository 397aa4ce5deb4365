/* The source's side of retargeting: what a clip does at one sampled, free of the skeleton that it does it on.
 */
#ifndef KKH_ANIM_RETARGET_SOURCE_H
#define KKH_ANIM_RETARGET_SOURCE_H

#include "anim/clip.h"
#include "anim/humanoid.h"

/* Lengths are in legs. */
typedef struct kkh_source_pose {
    kkh_quat turns[KKH_UAL_COUNT];
    kkh_vec3 hips;      /* from the floor under the place where they rest */
    kkh_vec3 root;      /* its level travel, if the skeleton has a root */
    float root_heading; /* likewise, in radians from +Z towards +X */
    float soles[2];     /* the height of the lowest point of the left foot and of the right */
    kkh_vec3 stride;    /* from the ball of the right foot to that of the left */
} kkh_source_pose;

typedef struct kkh_retarget_source {
    kkh_humanoid humanoid;
    const kkh_clip *clip;
    kkh_transform *pose;
    kkh_frame *frames;
    uint32_t drivers[KKH_UAL_COUNT]; /* the joint that each role follows, or KKH_NONE */
    kkh_quat to_turn[KKH_UAL_COUNT]; /* the driver's rotation times this is the role's turn */
    bool on_floor;                   /* whether the rest pose stands on y = 0, as a capture's does not */
    kkh_vec3 origin;                 /* of the hips' travel */
    kkh_vec3 ankle_to_ball[2];       /* on a level foot that points ahead */
    float ankle_height;
} kkh_retarget_source;

/* `start` is the first time that will be asked for. */
kkh_status kkh_retarget_source_open(kkh_retarget_source *source, kkh_arena *arena, const kkh_clips *clips,
                                    const kkh_clip *clip, float start, kkh_error *error);

void kkh_retarget_source_sample(kkh_retarget_source *source, float time, kkh_source_pose *sampled);

#endif
