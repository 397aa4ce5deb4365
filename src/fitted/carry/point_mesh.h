/* The shape of an artist's mesh, welded, and the pieces of it that must not bend. */
#ifndef KKH_FITTED_CARRY_POINT_MESH_H
#define KKH_FITTED_CARRY_POINT_MESH_H

#include "fitted/carry/physique.h"
#include "geometry/groups.h"

typedef struct kkh_point_mesh {
    uint32_t count;
    float *positions;
    kkh_role_weights *on;
    uint32_t corner_count;
    uint32_t *corners; /* 3 points a triangle */

    uint32_t *pieces; /* each point's rigid piece, or KKH_NONE */
    uint32_t piece_count;
    /* For each piece, 1 if it may scale by more in one direction than in another, as a breastplate has to. */
    uint32_t *stretches;
} kkh_point_mesh;

/* Whether all of it is one piece. */
bool kkh_point_mesh_is_rigid(const kkh_point_mesh *mesh);

/* `members` lists the points by piece. Gives each piece, where it is now, the shape that it has in
 * `modelled`. With `swells`, a plate grows to clear what bulges under it. */
void kkh_point_mesh_stiffen(kkh_point_mesh *mesh, const kkh_groups *members, const float *modelled,
                            bool swells);

/* Gives all of a piece the same weights. `joints` and `weights` have four for each point. */
void kkh_pieces_share_weights(const kkh_point_mesh *mesh, const kkh_groups *members, uint16_t *joints,
                              float *weights);

/* Of unit length. NULL if memory ran out. */
kkh_vec3 *kkh_point_mesh_normals(kkh_arena *arena, const kkh_point_mesh *mesh);

#endif
