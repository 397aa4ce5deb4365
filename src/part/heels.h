/* High heels are modelled on a flat foot, with the heel reaching down through the floor. The foot is pitched
 * at the ankle until heel and sole stand level, and the toes stay flat.
 *
 * The pitch goes into the mesh and the toe joints' places, and no joint turns. So any clip keeps it, whether
 * it is retargeted or an engine plays it directly. */
#ifndef KKH_PART_HEELS_H
#define KKH_PART_HEELS_H

#include "base/maths.h"

#include <kkhuman/body.h>

/* The sine of the pitch that a shoe needs, from its vertices on a body with this rig. It is 0 for a flat one.
 */
float kkh_heel_pitch(const kkh_rig *rig, const float *positions, uint32_t vertex_count);

typedef struct kkh_foot {
    uint32_t joint; /* KKH_NONE if the rig has no such foot, or no toes */
    kkh_vec3 ankle, ball;
    kkh_vec3 toe_shift;
} kkh_foot;

typedef struct kkh_pitched_feet {
    float sine, cosine;
    kkh_foot feet[2];
    const kkh_rig *rig;
} kkh_pitched_feet;

/* `rig` is the pack's own or UAL's, at rest. */
kkh_pitched_feet kkh_feet_pitch(const kkh_rig *rig, float sine);

/* Moves vertices in place, as far as their four weights each give them to a foot. */
void kkh_feet_move_vertices(const kkh_pitched_feet *feet, const uint16_t *joints, const float *weights,
                            size_t count, float *positions, float *normals);

/* Moves the toes in a copy of the rig's rest pose and inverse bind matrices. */
void kkh_feet_move_joints(const kkh_pitched_feet *feet, kkh_transform *rest, float *inverse_bind);

#endif
