/* Making a file's humanoid rig into one that can be posed limb by limb. */
#ifndef KKH_BODY_RIG_REPAIR_H
#define KKH_BODY_RIG_REPAIR_H

#include "base/arena.h"
#include "body/roles.h"

/* Appends a joint at the end of each limb that has no hand or foot, and enters it in `role_joints`. The rig's
 * arrays must be the arena's, and may be replaced. Its inverse bind matrices are left as they were. */
kkh_status kkh_rig_add_limb_ends(kkh_arena *arena, kkh_rig *rig, uint32_t role_joints[KKH_ROLE_COUNT],
                                 kkh_error *error);

/* Hangs each role's joint below its parent role's, as a foot that an IK rig has under its root, and makes the
 * inverse bind matrices anew. No joint moves, but their order may change: `new_index` gets each one's place.
 * The rig's arrays must be the arena's, and it must have no scale. */
kkh_status kkh_rig_connect_roles(kkh_arena *arena, kkh_rig *rig, uint32_t role_joints[KKH_ROLE_COUNT],
                                 uint32_t *new_index, kkh_error *error);

#endif
