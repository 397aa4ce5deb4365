/* The library's own idle and walk, on UAL's mannequin. */
#ifndef KKH_ANIM_GAIT_H
#define KKH_ANIM_GAIT_H

#include "body/ual.h"

typedef struct kkh_stance {
    kkh_quat turns[KKH_UAL_COUNT]; /* see figure.h */
    kkh_vec3 hips;                 /* midway between the hip joints */
} kkh_stance;

/* `phase` runs from 0 to 1 through one loop. */
void kkh_gait_idle(float phase, kkh_stance *stance);
void kkh_gait_walk(float phase, kkh_stance *stance);

#endif
