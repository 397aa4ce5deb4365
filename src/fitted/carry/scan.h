/* A rigged body made ready for laying a mesh over it: its physique, and its skin as something to search. */
#ifndef KKH_FITTED_CARRY_SCAN_H
#define KKH_FITTED_CARRY_SCAN_H

#include "base/error.h"
#include "fitted/carry/point_mesh.h"
#include "geometry/aabb_tree.h"

typedef struct kkh_body_scan {
    const kkh_body *body;
    kkh_roles roles;
    kkh_affine facing; /* the quarter turns that make it face +Z; all below has had them */
    kkh_physique physique;
    float metre; /* the body's units in one, if it were of the usual stature */

    float *positions; /* of all its vertices */
    kkh_role_weights *on;
    uint32_t index_count;
    uint32_t *indices; /* the triangles that count as skin; there may be none */
    kkh_aabb_tree tree;
} kkh_body_scan;

/* `is_skin` has one for each surface. With NULL, all are but for hair and what is inside the head.
 * A rig that is no humanoid's is KKH_ERROR_MISMATCH. */
kkh_status kkh_body_scan_make(kkh_arena *arena, const kkh_body *body, const bool *is_skin,
                              kkh_body_scan *scan, kkh_error *error);

/* The vertex of the triangle that the hit is nearest to. */
uint32_t kkh_hit_corner(const uint32_t *indices, const kkh_hit *hit);

kkh_role_weights kkh_scan_weights_at(const kkh_body_scan *scan, const kkh_hit *hit);

/* The nearest skin that does not clash with the limb, or failing that any. With a `normal`, skin that faces
 * another way is passed over too, and there may be no hit. */
kkh_hit kkh_scan_nearest(const kkh_body_scan *scan, kkh_vec3 point, kkh_limb_share limb,
                         const kkh_vec3 *normal);

/* Tells from shapes alone which limb each point is worn on. NULL if memory ran out. */
kkh_limb_share *kkh_scan_find_limbs(kkh_arena *arena, const kkh_body_scan *scan, const kkh_point_mesh *mesh);

/* Marks the body's vertices that cannot be seen from outside the mesh's triangles in `corners`. NULL if
 * memory ran out. */
bool *kkh_scan_find_hidden(kkh_arena *arena, const kkh_body_scan *scan, const float *positions,
                           const uint32_t *corners, uint32_t corner_count);

#endif
