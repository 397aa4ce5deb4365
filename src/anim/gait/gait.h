/* The library's own idle and walk, on UAL's mannequin. */
#ifndef KKH_ANIM_GAIT_GAIT_H
#define KKH_ANIM_GAIT_GAIT_H

#include "body/ual.h"

typedef struct kkh_gait_pose {
    kkh_quat turns[KKH_UAL_COUNT]; /* see anim/humanoid.h */
    kkh_vec3 hips;                 /* midway between the hip joints */
} kkh_gait_pose;

/* `phase` runs from 0 to 1 through one loop. */
void kkh_gait_idle(float phase, kkh_gait_pose *pose);
void kkh_gait_walk(float phase, kkh_gait_pose *pose);

#endif
