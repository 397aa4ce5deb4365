/* UAL's skeleton on a body made from sliders: where its joints go, and which takes each bone's weights. */
#ifndef KKH_HUMAN_UAL_SKELETON_H
#define KKH_HUMAN_UAL_SKELETON_H

#include "body/ual.h"
#include "pack/pack.h"

typedef struct kkh_ual_binding kkh_ual_binding;

/* It lasts as long as the pack. If the pack's rig is no humanoid with fingers, the error names what it lacks.
 */
kkh_status kkh_ual_binding_get(const kkh_pack *pack, const kkh_ual_binding **binding, kkh_error *error);

/* For each of the pack's bones, the UAL joint that takes its weight. */
const uint16_t *kkh_ual_joint_of_bone(const kkh_ual_binding *binding);

/* `pack_joints` has the position of each of the pack's joints on the shaped body, with its soles on y = 0. */
void kkh_ual_place(const kkh_ual_binding *binding, const kkh_vec3 *pack_joints,
                   kkh_frame frames[KKH_UAL_COUNT]);

#endif
