/* Shares the turn towards a point among the neck, the head and the eyes. Angles are radians of yaw, towards
 * the body's left, and of pitch, upwards. */
#ifndef KKH_ACTING_GAZE_H
#define KKH_ACTING_GAZE_H

#include "body/rig.h"

typedef struct kkh_gaze {
    uint32_t neck, head, eye_joints[2]; /* any may be KKH_NONE; with no head there is no gaze */
    kkh_vec3 eye_offsets[2];            /* from the head's joint, in the model's axes at rest */
    bool has_target;
    kkh_vec3 target;
    float attention[2];   /* from 0 to 1, and its speed */
    float head_aim[2][2]; /* for yaw and pitch from the chest: the angle and its speed */
    float eye_aims[2][2]; /* for each eye, from the head */
    bool has_shifted;     /* in the last step the eyes had far to go */
} kkh_gaze;

kkh_status kkh_gaze_start(kkh_gaze *gaze, const kkh_body *body, kkh_error *error);

/* Turns the neck and the head in `pose`, and adds a nod. */
void kkh_gaze_turn_head(kkh_gaze *gaze, const kkh_rig *rig, kkh_transform *pose, float nod, float seconds);

/* Sets `eye_aims`, with `offset` added. */
void kkh_gaze_aim_eyes(kkh_gaze *gaze, const kkh_rig *rig, const kkh_transform *pose, const float offset[2],
                       float seconds);

void kkh_gaze_turn_eye_joints(const kkh_gaze *gaze, const kkh_rig *rig, kkh_transform *pose);

#endif
