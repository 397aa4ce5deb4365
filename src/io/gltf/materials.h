/* A glTF's materials and images, each read when a surface first needs it. */
#ifndef KKH_IO_GLTF_MATERIALS_H
#define KKH_IO_GLTF_MATERIALS_H

#include "io/gltf/gltf.h"

/* A body has one set of UVs, so each material says how to make it from the file's. */
typedef struct kkh_gltf_mapping {
    uint32_t set;
    float matrix[2][3]; /* u and v, each from u, v and 1 */
} kkh_gltf_mapping;

typedef struct kkh_gltf_material {
    const char *name;
    const kkh_material *material;
    kkh_gltf_mapping mapping;
} kkh_gltf_material;

typedef struct kkh_gltf_materials {
    kkh_gltf *gltf;
    kkh_arena *arena; /* for the names, materials and images */
    struct kkh_gltf_cached_image *images;
} kkh_gltf_materials;

/* `index` may be KKH_NONE, for the plain material. Start `materials` with its first two fields. */
kkh_status kkh_gltf_read_material(kkh_gltf_materials *materials, uint32_t index, kkh_gltf_material *result);

#endif
