/* The map from roles to nodes that a VRM (0.x or 1.0) or a VRM animation carries. */
#ifndef KKH_IO_GLTF_HUMAN_BONES_H
#define KKH_IO_GLTF_HUMAN_BONES_H

#include "body/roles.h"
#include "io/gltf/gltf.h"

/* Each role's node, or KKH_NONE, as all are in a file with no `humanBones`. Those nodes are set in `marks`.
 */
kkh_status kkh_gltf_read_human_bones(const kkh_gltf *gltf, uint32_t nodes[KKH_ROLE_COUNT], bool *marks);

/* Turns each role's node into its joint. */
static inline void kkh_gltf_roles_to_joints(uint32_t roles[KKH_ROLE_COUNT], const uint32_t *joint_of)
{
    for (size_t role = 0; role < KKH_ROLE_COUNT; role++)
        if (roles[role] != KKH_NONE)
            roles[role] = joint_of[roles[role]];
}

#endif
