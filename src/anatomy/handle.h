/* The shape of a handle where a fist goes round it, in the space of a grip's socket. */
#ifndef KKH_ANATOMY_HANDLE_H
#define KKH_ANATOMY_HANDLE_H

#include "geometry/aabb_tree.h"

#include <kkhuman/io.h>

typedef struct kkh_handle_profile {
    kkh_aabb_tree tree; /* empty for a round handle */
    float width;        /* of the palm */
    float mean_radius;  /* in the middle of the fist */
} kkh_handle_profile;

kkh_handle_profile kkh_handle_round(float radius, float width);

/* Of a mesh that has been checked. KKH_ERROR_MISMATCH if it does not lie round its own origin. */
kkh_status kkh_handle_measure(kkh_arena *arena, const kkh_mesh *prop, float width, kkh_handle_profile *handle,
                              kkh_error *error);

/* How far outside it a point is, straight out from its axis. */
float kkh_handle_clearance(const kkh_handle_profile *handle, kkh_vec3 point);

#endif
