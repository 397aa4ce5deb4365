/* The arithmetic that the viewer shares with whoever frames its pictures. It needs no GL. */
#ifndef KKH_VIEWER_GEOMETRY_H
#define KKH_VIEWER_GEOMETRY_H

#include "body/transform.h"

typedef struct viewer_axes {
    kkh_vec3 right;
    kkh_vec3 up;
    kkh_vec3 back; /* towards whoever looks */
} viewer_axes;

static inline viewer_axes viewer_orbit_axes(float yaw, float pitch)
{
    const kkh_vec3 back = kkh_v3(sinf(yaw) * cosf(pitch), sinf(pitch), cosf(yaw) * cosf(pitch));
    const kkh_vec3 right = kkh_v3(cosf(yaw), 0.0f, -sinf(yaw));
    return (viewer_axes){right, kkh_v3_cross(back, right), back};
}

/* `pose` has a skinning matrix for each joint, or is NULL. */
static inline kkh_vec3 viewer_posed_vertex(const kkh_body *body, const float *pose, size_t vertex)
{
    const kkh_vec3 rest = kkh_v3_at(body->positions, vertex);
    if (!pose || !body->joints)
        return rest;
    kkh_vec3 posed = {0.0f, 0.0f, 0.0f};
    for (size_t at = 4 * vertex; at < 4 * vertex + 4; at++)
        posed = kkh_v3_add_scaled(posed, kkh_matrix_move(pose + 16 * (size_t)body->joints[at], rest),
                                  body->weights[at]);
    return posed;
}

#endif
