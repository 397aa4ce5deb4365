/* One person in the plaza: all that a game does to a body in each frame. */
#ifndef DEMO_WALKER_H
#define DEMO_WALKER_H

#include "viewer/viewer.h"

#include <kkhuman/kkhuman.h>

typedef struct demo_walker {
    kkh_human *human;
    viewer_figure *figure;
    kkh_motion *idle, *walk;
    kkh_ik *ik;
    kkh_face_animator *face;
    kkh_sway *sway;
    kkh_socket sockets[KKH_SOCKET_COUNT];
    kkh_transform *pose, *walking_pose;
    float *skinning;
    float *morph_weights;
    float *swayed; /* room for the positions and normals of any range */
    float x, y, z, heading;
    float time;
    float pace;    /* from 0, standing, to 1, walking */
    float eyes[3]; /* in the world */
} demo_walker;

/* Set `human`, `x`, `z` and `heading` first. Close it even if this fails. */
kkh_status demo_walker_open(demo_walker *who, viewer_studio *viewer, const kkh_clips *clips, uint64_t seed,
                            kkh_error *error);
void demo_walker_close(demo_walker *who);

/* Turns towards `way`, an x and a z, and walks unless it is short. */
void demo_walker_move(demo_walker *who, const float way[2], float seconds);

/* `watched` is a point in the world, or NULL. */
void demo_walker_pose(demo_walker *who, const float *watched, float seconds);

#endif
