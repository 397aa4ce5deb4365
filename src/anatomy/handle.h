/* The shape of a handle where a fist goes round it, in the space of a grip's socket. */
#ifndef KKH_ANATOMY_HANDLE_H
#define KKH_ANATOMY_HANDLE_H

#include "base/arena.h"
#include "base/maths.h"

#include <kkhuman/io.h>

enum {
    KKH_HANDLE_SLICES = 49,
    KKH_HANDLE_SPOKES = 48
};

typedef struct kkh_handle_profile {
    float reach; /* along Y, from the middle to the first and the last slice */
    float radii[KKH_HANDLE_SLICES][KKH_HANDLE_SPOKES];
    float mean_radius;
} kkh_handle_profile;

/* `width` is the palm's. */
void kkh_handle_round(float radius, float width, kkh_handle_profile *handle);

/* Of a mesh that has been checked. KKH_ERROR_MISMATCH if it does not lie round its own origin. */
kkh_status kkh_handle_measure(kkh_arena *scratch, const kkh_mesh *prop, float width,
                              kkh_handle_profile *handle, kkh_error *error);

/* How far outside it a point is, straight out from its axis. */
float kkh_handle_clearance(const kkh_handle_profile *handle, kkh_vec3 point);

#endif
