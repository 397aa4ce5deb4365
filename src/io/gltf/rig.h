/* A glTF's own skeleton, whatever its names. */
#ifndef KKH_IO_GLTF_RIG_H
#define KKH_IO_GLTF_RIG_H

#include "io/gltf/gltf.h"

/* The nodes that `wanted` marks, as a rig of rigid frames in the scene's space. Each hangs from its nearest
 * wanted ancestor. `joint_of` gets each node's joint, or KKH_NONE. */
kkh_status kkh_gltf_make_rig(const kkh_gltf *gltf, const bool *wanted, kkh_arena *arena, uint32_t *joint_of,
                             kkh_rig *rig);

/* Marks the joints of all its skins. */
kkh_status kkh_gltf_mark_joints(kkh_gltf *gltf, bool *marks);

/* The joints of all of a file's skins, in the space of what kkh_mesh_load gives: read their places with
 * kkh_rig_frames. A file with no skin is KKH_ERROR_NOT_FOUND. */
kkh_status kkh_gltf_load_rig(const char *path, kkh_arena *arena, kkh_rig *rig, kkh_error *error);

#endif
