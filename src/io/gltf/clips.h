/* A glTF's animations. */
#ifndef KKH_IO_GLTF_CLIPS_H
#define KKH_IO_GLTF_CLIPS_H

#include "anim/prepare/prepare.h"
#include "io/gltf/gltf.h"

/* Fills an empty set, which the caller then checks, and the joints and bind pose of `origin`. */
kkh_status kkh_gltf_read_clips(kkh_gltf *gltf, kkh_clips *clips, kkh_clip_origin *origin);

#endif
