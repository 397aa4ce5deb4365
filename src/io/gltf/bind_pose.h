/* A glTF that was saved in a pose has its true rest only in its skins' inverse bind matrices. */
#ifndef KKH_IO_GLTF_BIND_POSE_H
#define KKH_IO_GLTF_BIND_POSE_H

#include "io/gltf/gltf.h"

/* Moves the nodes, with all that hangs from them, to where the skins were bound. Nodes that are there already
 * keep their bits, and so do all if the matrices describe bones of other lengths. */
kkh_status kkh_gltf_take_bind_pose(kkh_gltf *gltf);

#endif
