/* The library's own idle, walk and run. They are worked out on UAL's mannequin, in the manner of the body
 * that they are bound to. */
#ifndef KKH_ANIM_GAIT_GAIT_H
#define KKH_ANIM_GAIT_GAIT_H

#include "anim/clip.h"
#include "body/ual.h"

/* Each is from 0 to 1, and all zero is a young adult of average weight. */
typedef struct kkh_gait_style {
    float child;
    float elder;
    float heavy;
    float feminine;
} kkh_gait_style;

typedef struct kkh_gait_pose {
    kkh_quat turns[KKH_UAL_COUNT]; /* see anim/humanoid.h */
    kkh_vec3 hips;                 /* midway between the hip joints */
} kkh_gait_pose;

/* `phase` runs from 0 to 1 through one loop. */
void kkh_gait_idle(const kkh_gait_style *style, float phase, kkh_gait_pose *pose);
void kkh_gait_walk(const kkh_gait_style *style, float phase, kkh_gait_pose *pose);
void kkh_gait_run(const kkh_gait_style *style, float phase, kkh_gait_pose *pose);

/* Keys a built-in clip again for a baked person's age and weight. Other clips, and clips for other bodies,
 * are copied as they are. Unless `keep_duration`, a child also takes quicker steps and an elder slower ones.
 */
kkh_status kkh_gait_suit_body(kkh_arena *arena, const kkh_clip *clip, const kkh_body *body,
                              bool keep_duration, kkh_clip *suited, kkh_error *error);

#endif
