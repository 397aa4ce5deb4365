/* Reading meshes, skinned characters and clips from OBJ, glTF (.gltf or .glb) and BVH.
 *
 * A file's kind is told from its bytes, not its name. The loaders allocate, keep nothing that they were
 * lent, and may run on any thread. A path form follows no reference out of the file's own folder. */
#ifndef KKHUMAN_IO_H
#define KKHUMAN_IO_H

#include "anim.h"
#include "body.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Gives a _memory loader the files that the main one refers to: buffers, images, an .mtl. `path` is relative
 * to the main file's folder, has forward slashes, and never leads out of it. Return false if there is no such
 * file. The bytes are copied, and need last only until the next callback or the end of the load. */
typedef struct kkh_file_source {
    bool (*read)(void *user, const char *path, const void **data, size_t *size);
    void *user;
} kkh_file_source;

typedef enum kkh_load_flags {
    /* A glTF gets a surface for each node's mesh and material, called "NODE/MATERIAL", to choose among. */
    KKH_LOAD_SURFACE_PER_MESH = 4,
    /* kkh_model_load also takes other humanoids, such as MakeHuman's or Mixamo's, with their own joints. */
    KKH_LOAD_ANY_SKELETON = 1,
    /* kkh_clips_load keeps a capture's opening T pose, and its frames of zeros where tracking dropped out. */
    KKH_LOAD_EVERY_FRAME = 2
} kkh_load_flags;

/* A role, as kkh_rig_find_role names it, and the exact name of the file's joint that plays it. */
typedef struct kkh_joint_role {
    const char *role;
    const char *joint;
} kkh_joint_role;

typedef struct kkh_load_options {
    size_t size;
    kkh_allocator allocator;
    kkh_reporter reporter; /* hears of missing images, and of whatever else was left out */
    const char *name;      /* for the _memory forms: what messages and `source` call the file */
    kkh_file_source files; /* for the _memory forms; all zero means that there are no other files */
    uint32_t flags;        /* kkh_load_flags */
    /* NULL, or a list that ends with a NULL role, for clips and with KKH_LOAD_ANY_SKELETON. It overrules a
     * VRM's `humanBones` and what is found from the skeleton itself, and may name only some of the roles. */
    const kkh_joint_role *joint_map;
} kkh_load_options;

/* Triangles with no skeleton, in any unit. Load one, or zero one, set `size` and point it at your arrays. */
typedef struct kkh_mesh {
    size_t size;
    uint32_t vertex_count;
    const float *positions; /* 3 a vertex */
    const float *normals;   /* 3 a vertex, or NULL */
    const float *uvs;       /* 2 a vertex, or NULL */
    const uint8_t *colours; /* 4 a vertex, linear RGBA, or NULL */
    uint32_t index_count;
    const uint32_t *indices; /* counter-clockwise triangles */
    uint32_t surface_count;  /* 0 means one surface of a plain material */
    const kkh_surface *surfaces;
    const char *source; /* the file that it came from, or NULL */
} kkh_mesh;

/* Loads an OBJ with its .mtl, or a glTF's scene, with one surface for each material. Nodes' transforms are
 * applied, and what is skinned takes its skeleton's rest pose. The unit stays the file's. */
KKH_API kkh_mesh *kkh_mesh_load(const char *path, const kkh_load_options *options, kkh_error *error);
KKH_API kkh_mesh *kkh_mesh_load_memory(const void *data, size_t size, const kkh_load_options *options,
                                       kkh_error *error);

/* Only for a mesh that was loaded. */
KKH_API void kkh_mesh_destroy(kkh_mesh *mesh);

/* Loads a glTF that is already skinned to the skeleton of Quaternius' Universal Animation Library, in any
 * of its spellings. The body keeps the file's weights, materials and place, and always has UAL's 65 joints in
 * their own order and names: absent fingers and leaves are filled in. If other joints are absent, the error
 * is KKH_ERROR_MISMATCH and names them. */
KKH_API kkh_model *kkh_model_load(const char *path, const kkh_load_options *options, kkh_error *error);
KKH_API kkh_model *kkh_model_load_memory(const void *data, size_t size, const kkh_load_options *options,
                                         kkh_error *error);

/* Loads every animation of a glTF, which needs no mesh, or the one of a BVH, which is named after its file.
 * A file with none is an error. */
KKH_API kkh_clips *kkh_clips_load(const char *path, const kkh_load_options *options, kkh_error *error);
KKH_API kkh_clips *kkh_clips_load_memory(const void *data, size_t size, const kkh_load_options *options,
                                         kkh_error *error);

#ifdef __cplusplus
}
#endif

#endif
