/* The steps from a foreign or compressed file to a plain .glb. */
#ifndef KKH_CLI_DECODERS_H
#define KKH_CLI_DECODERS_H

#include "io/gltf/gltf.h"

#define CLI_DRACO "KHR_draco_mesh_compression"
#define CLI_LACKS_ASSIMP " needs Assimp, and this kkhuman was built without it (Debian's libassimp-dev)"

typedef struct cli_repacked {
    kkh_arena *arena;
    kkh_bytes glb;
} cli_repacked;

/* A kkh_loader for a cli_repacked: gathers a glTF's buffers and images in one .glb, with Draco's and
 * meshopt's compression undone. All else stays as it is. */
kkh_status cli_repack_gltf(kkh_load *load, void *repacked);

/* Decodes the buffer view that a meshopt extension object describes, into the load's scratch. */
kkh_status cli_decode_meshopt(kkh_gltf *gltf, const cJSON *extension, kkh_bytes *bytes);

typedef struct cli_draco_attribute {
    uint32_t id; /* within the Draco data */
    uint32_t width;
    float *values;
} cli_draco_attribute;

typedef struct cli_draco_primitive {
    kkh_bytes packed;
    uint32_t position_id;
    uint32_t vertex_count;
    uint32_t index_count;
    uint32_t *indices;
    uint32_t attribute_count;
    cli_draco_attribute *attributes;
} cli_draco_primitive;

/* Fills the caller's `indices` and each attribute's `values`. */
kkh_status cli_decode_draco(cli_draco_primitive *primitive, kkh_error *error);

/* Has Assimp turn an FBX into a .glb in `arena`, in metres. It opens no other file. */
kkh_status cli_decode_fbx(kkh_arena *arena, kkh_bytes file, kkh_bytes *glb, kkh_error *error);

#endif
