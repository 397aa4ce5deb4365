/* Pointing the camera at a posed body. The command and the viewer use it too. */
#ifndef KKH_CREATOR_FRAMING_H
#define KKH_CREATOR_FRAMING_H

#include "body/bounds.h"
#include "body/transform.h"

#include <kkhuman/creator.h>

typedef struct kkh_axes {
    kkh_vec3 right;
    kkh_vec3 up;
    kkh_vec3 back; /* towards whoever looks */
} kkh_axes;

static inline kkh_axes kkh_orbit_axes(float yaw, float pitch)
{
    const kkh_vec3 back = kkh_v3(sinf(yaw) * cosf(pitch), sinf(pitch), cosf(yaw) * cosf(pitch));
    const kkh_vec3 right = kkh_v3(cosf(yaw), 0.0f, -sinf(yaw));
    return (kkh_axes){right, kkh_v3_cross(back, right), back};
}

/* `pose` has a skinning matrix for each joint, or is NULL. */
static inline kkh_vec3 kkh_posed_vertex(const kkh_body *body, const float *pose, size_t vertex)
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

typedef struct kkh_posed_body {
    const kkh_body *body;
    const float *pose; /* skinning matrices, or NULL */
    const float *placement;
} kkh_posed_body;

/* The identity for a rigged body. Any other mesh is stood on the floor, at a person's size if it is far from
 * one. */
void kkh_framing_place(const kkh_body *body, float placement[16]);

/* The box around the whole body, or around its head and the hair on it, along the camera's right, up and back
 * axes. */
kkh_box kkh_framing_box(const kkh_posed_body *posed, const kkh_camera *camera, bool head_only);

/* The height that a picture must span at the box's centre to show all of it, with a margin. */
float kkh_framing_span(kkh_box box, float aspect, float field_of_view);

/* Sets the camera's target and distance. A `standing` box goes at the foot of the picture. */
void kkh_framing_aim(kkh_camera *camera, kkh_box box, float span, bool standing);

#endif
