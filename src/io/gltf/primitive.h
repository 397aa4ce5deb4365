/* One primitive of a glTF mesh, and the skin that may move it, with every count and index checked. */
#ifndef KKH_IO_GLTF_PRIMITIVE_H
#define KKH_IO_GLTF_PRIMITIVE_H

#include "io/gltf/gltf.h"

enum {
    KKH_GLTF_WEIGHT_SETS = 4 /* of four weights each */
};

typedef struct kkh_gltf_skin {
    uint32_t joint_count;
    uint16_t *nodes;
    kkh_affine *to_rest; /* from the mesh's own space to the scene's, by each joint */
} kkh_gltf_skin;

/* Attributes that are absent have a count of 0. */
typedef struct kkh_gltf_primitive {
    uint32_t vertex_count;
    kkh_gltf_array positions;
    kkh_gltf_array normals;
    kkh_gltf_array tangents;
    kkh_gltf_array uvs;
    kkh_gltf_array colours;
    uint32_t set_count;
    kkh_gltf_array joints[KKH_GLTF_WEIGHT_SETS];
    kkh_gltf_array weights[KKH_GLTF_WEIGHT_SETS];
    uint32_t index_count; /* 0 for points and lines */
    uint32_t *indices;    /* triangles, whatever the mode */
} kkh_gltf_primitive;

/* All memory is the load's scratch. */
kkh_status kkh_gltf_read_skin(kkh_gltf *gltf, uint32_t index, kkh_gltf_skin *skin);

/* `morph_weights` is the JSON array of the node or the mesh, or NULL; its shape is applied. */
kkh_status kkh_gltf_read_primitive(kkh_gltf *gltf, const cJSON *json, uint32_t uv_set,
                                   const cJSON *morph_weights, kkh_gltf_primitive *primitive);

#endif
