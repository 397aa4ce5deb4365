/* Spring bones for hair: a few chains of joints that stand in for its guides, and capsules for them to meet.
 */
#ifndef KKH_EXPORT_VRM_SPRINGS_H
#define KKH_EXPORT_VRM_SPRINGS_H

#include "export/vrm/avatar.h"

/* Adds chains where the hair hangs, and skins it to them. Short hair gets none. */
kkh_status kkh_vrm_add_springs(kkh_arena *arena, const struct kkh_hair *hair, kkh_vrm *vrm, kkh_error *error);

#endif
