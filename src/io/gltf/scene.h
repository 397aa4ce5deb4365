/* All the triangles of a glTF's scene as one mesh, in the scene's space and at rest. */
#ifndef KKH_IO_GLTF_SCENE_H
#define KKH_IO_GLTF_SCENE_H

#include "io/gltf/gltf.h"

typedef struct kkh_gltf_scene {
    kkh_mesh mesh;
    /* The rest is only for a body, which also always gets normals and UVs. */
    const float *tangents; /* or NULL, unless every primitive has them */
    uint16_t *nodes;       /* 4 a vertex: the nodes that move it, which for a rigid mesh is its own */
    float *weights;
} kkh_gltf_scene;

kkh_status kkh_gltf_read_scene(kkh_gltf *gltf, kkh_arena *arena, bool for_body, kkh_gltf_scene *scene);

#endif
