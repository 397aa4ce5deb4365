/* An accessory's constant mesh at one level, bound to the reference body.
 *
 * It follows a few vertices of the skin, its handles. A vertex is its place on the reference, scaled to the
 * wearer's size, plus a blend of how far four handles are from where that scale alone would put them. */
#ifndef KKH_ACCESSORY_BOUND_H
#define KKH_ACCESSORY_BOUND_H

#include "accessory/recipe.h"
#include "base/maths.h"
#include "part/part.h"

enum {
    KKH_NO_HANDLE = 255 /* and so the most that there are */
};

#define KKH_LIFTING_REACH 26.0f /* clothes this many millimetres to the side of a handle lift it */

typedef struct kkh_handle {
    uint32_t vertex;
    kkh_vec3 place; /* on the reference, in metres from the landmark */
    kkh_vec3 outward;
} kkh_handle;

typedef struct kkh_bound_vertex {
    kkh_vec3 place;
    float weights[4];
    uint8_t handles[4];
    uint8_t colour, shade;
} kkh_bound_vertex;

/* The pieces of one finish. */
typedef struct kkh_bound_surface {
    kkh_part part;
    const kkh_bound_vertex *vertices;
    const float *normals;
    uint32_t colours; /* a bit for each that it uses */
} kkh_bound_surface;

typedef struct kkh_bound_accessory {
    uint32_t gauges[3][2]; /* as in kkh_site */
    float gauge_lengths[3];
    float unit; /* the length of a millimetre on the reference */
    uint32_t handle_count;
    const kkh_handle *handles;
    /* For each skin id, the handle that clothes there lift, or KKH_NO_HANDLE. NULL if it is rigid, or the
     * body is not from a pack. */
    const uint8_t *handle_over;
    uint32_t surface_count;
    kkh_bound_surface surfaces[KKH_FINISHES];
} kkh_bound_accessory;

/* From the wearer's cache. `key` tells this accessory from all others. */
kkh_status kkh_accessory_bind(const kkh_wearer *wearer, const kkh_accessory *accessory, const char *key,
                              const kkh_bound_accessory **bound, kkh_error *error);

#endif
