/* A mesh stood up to be measured: one unit tall, on y = 0, facing +Z, and mirrored about x = 0. Every length
 * in the rigger is therefore a share of the mesh's height. */
#ifndef KKH_AUTORIG_UPRIGHT_H
#define KKH_AUTORIG_UPRIGHT_H

#include "autorig/symmetry.h"

/* The upright axes, in the mesh's own. */
typedef struct kkh_orientation {
    kkh_vec3 left, up, facing;
} kkh_orientation;

typedef enum kkh_island_kind {
    KKH_ISLAND_BODY,
    KKH_ISLAND_PROP, /* something carried */
    KKH_ISLAND_BASE  /* a plinth or a floor */
} kkh_island_kind;

typedef struct kkh_upright_mesh {
    kkh_arena arena;
    const kkh_welded *welded;
    kkh_orientation orientation;
    kkh_vec3 offset; /* from turned, welded points to upright ones, before the scale */
    float height;    /* in welded points' units */
    const kkh_vec3 *points;
    const uint8_t *kinds;    /* a kkh_piece_kind for each piece */
    kkh_triangles triangles; /* of the body alone */
    kkh_solid solid;
} kkh_upright_mesh;

/* The directions need only be not parallel. */
kkh_orientation kkh_orientation_of(kkh_vec3 up, kkh_vec3 facing);
kkh_vec3 kkh_orient(const kkh_orientation *orientation, kkh_vec3 vector);

/* Set the upright mesh's arena first, and release it whether or not this fails. */
kkh_status kkh_upright_stand(const kkh_symmetry *symmetry, kkh_orientation orientation,
                             kkh_upright_mesh *upright, kkh_error *error);

kkh_vec3 kkh_upright_from_mesh(const kkh_upright_mesh *upright, kkh_vec3 position);
kkh_vec3 kkh_upright_to_mesh(const kkh_upright_mesh *upright, kkh_vec3 point);

/* Sides are 0 for the left and 1 for the right. */
static inline float kkh_side_sign(int side)
{
    return side ? -1.0f : 1.0f;
}

static inline kkh_vec3 kkh_mirrored(kkh_vec3 point)
{
    return kkh_v3(-point.x, point.y, point.z);
}

#endif
