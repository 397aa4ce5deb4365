/* The source's side of retargeting: what a clip does at one moment, free of the skeleton that it does it on.
 */
#ifndef KKH_ANIM_PERFORMER_H
#define KKH_ANIM_PERFORMER_H

#include "anim/clip.h"
#include "anim/figure.h"

/* Lengths are in legs. */
typedef struct kkh_moment {
    kkh_quat turns[KKH_UAL_COUNT];
    kkh_vec3 hips;   /* from the floor under the place where they rest */
    kkh_vec3 root;   /* its level travel, if the skeleton has a root */
    float soles[2];  /* the height of the lowest point of the left foot and of the right */
    kkh_vec3 stride; /* from the ball of the right foot to that of the left */
} kkh_moment;

typedef struct kkh_performer {
    kkh_figure figure;
    const kkh_clip *clip;
    kkh_transform *pose;
    kkh_frame *frames;
    uint32_t drivers[KKH_UAL_COUNT]; /* the joint that each role follows, or KKH_NONE */
    kkh_quat to_turn[KKH_UAL_COUNT]; /* the driver's rotation times this is the role's turn */
    bool on_floor;                   /* whether the rest pose stands on y = 0, as a capture's does not */
    kkh_vec3 origin;                 /* of the hips' travel */
    kkh_vec3 ankle_to_ball[2];       /* on a level foot that points ahead */
    float ankle_height;
} kkh_performer;

/* `start` is the first time that will be asked for. */
kkh_status kkh_performer_open(kkh_performer *performer, kkh_arena *arena, const kkh_rig *skeleton,
                              const kkh_clip *clip, float start, kkh_error *error);

void kkh_performer_at(kkh_performer *performer, float time, kkh_moment *moment);

#endif
