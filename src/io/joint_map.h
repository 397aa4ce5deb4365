/* A game's own map from roles to joints. */
#ifndef KKH_IO_JOINT_MAP_H
#define KKH_IO_JOINT_MAP_H

#include "body/roles.h"
#include "io/load.h"

/* Writes the load's `joint_map` over `given`. A role or a joint that does not exist is an error. */
kkh_status kkh_load_joint_map(const kkh_load *load, const kkh_rig *rig, uint32_t given[KKH_ROLE_COUNT]);

#endif
