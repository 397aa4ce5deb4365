/* Getting a body out: as a glTF file, or straight into an engine's own vertex buffer. */
#ifndef KKHUMAN_EXPORT_H
#define KKHUMAN_EXPORT_H

#include "body.h"

#ifdef __cplusplus
extern "C" {
#endif

struct kkh_hair;
struct kkh_motion;
struct kkh_speech;
struct kkh_springs;

typedef enum kkh_glb_flags {
    /* Writes the vertex colours as COLOR_0, with the body's own UVs and images, which people then have in
     * common. The file is smaller, but looks right only where the importer applies COLOR_0 as linear. */
    KKH_GLB_VERTEX_COLOURS = 1,
    /* Images are files beside the .glb, named by their content, so that many people share them. */
    KKH_GLB_SHARED_TEXTURES = 2,
    /* Writes VRM 1.0. The body must be a humanoid at rest in a T, as KKH_REST_T gives, or it is
     * KKH_ERROR_MISMATCH. Bake with KKH_BAKE_FACE_SHAPES for its expressions. */
    KKH_GLB_VRM = 4,
    /* The VRM's licence lets anyone use, change and pass it on, commercially too. Without this, only its
     * author may use it. */
    KKH_GLB_VRM_OPEN_LICENCE = 8
} kkh_glb_flags;

/* Takes the files that belong beside the main one. `path` is a bare file name, and equal names have equal
 * bytes, which last only for the call. Return false if the file could not be stored. */
typedef struct kkh_file_sink {
    bool (*write)(void *user, const char *path, const void *data, size_t size);
    void *user;
} kkh_file_sink;

typedef struct kkh_glb_options {
    size_t size;
    kkh_allocator allocator;
    const char *name;      /* of the mesh, its node and a VRM; NULL means "human" */
    const char *copyright; /* for the file's header, or NULL */
    /* Each becomes an animation. They must have been bound to this body by kkh_motion_bind. The name of one
     * that loops gains "-loop", which is how Godot is told. */
    const struct kkh_motion *const *motions;
    uint32_t motion_count;
    const float *morph_weights; /* what the file opens with: one for each of the body's morphs, or NULL */
    uint32_t flags;             /* kkh_glb_flags */
    /* Up to 7 lower levels of the same person, in order. Each has the body's joints or the first so many of
     * them, and its morphs or none.
     */
    uint32_t level_count;
    const kkh_body *const *levels;
    kkh_file_sink files;             /* for the _memory form's shared textures */
    const char *author;              /* of a VRM, or NULL */
    const struct kkh_hair *hair;     /* of this body's human, for a VRM that has no `springs`; or NULL */
    const struct kkh_speech *speech; /* becomes an animation of the face shapes, named "speech"; or NULL */
    /* Of this body's human, or NULL. They are written as VRMC_springBone, in a plain .glb too. */
    const struct kkh_springs *springs;
} kkh_glb_options;

/* Write a body as binary glTF 2.0 that requires no extension: its skeleton, and a skinned primitive and a
 * material for each surface, named after it. The library's vertex colours are painted into the textures,
 * which moves the UVs of all but the skin; an imported mesh keeps its own as COLOR_0. The primitives that
 * morphs move form the first mesh, with sparse targets named in `extras.targetNames`, and the rest a second.
 * Empty surfaces and unused vertices are left out. `asset.extras` has the look's share code and credits, and
 * a humanoid's sockets are nodes named "socket_grip_r" and so on. A file is replaced whole or not at all.
 * They allocate, the credits from the look's pack. Any thread. */
KKH_API kkh_status kkh_body_save_glb(const kkh_body *body, const char *path, const kkh_glb_options *options,
                                     kkh_error *error);
KKH_API kkh_buffer *kkh_body_save_glb_memory(const kkh_body *body, const kkh_glb_options *options,
                                             kkh_error *error);

/* With the components that each has in a body. */
typedef enum kkh_attribute {
    KKH_ATTRIBUTE_POSITION = 0, /* 3 */
    KKH_ATTRIBUTE_NORMAL = 1,   /* 3 */
    KKH_ATTRIBUTE_UV = 2,       /* 2 */
    KKH_ATTRIBUTE_TANGENT = 3,  /* 4; the body must have tangents */
    KKH_ATTRIBUTE_COLOUR = 4,   /* 4, linear; white if the body has none */
    KKH_ATTRIBUTE_JOINTS = 5,   /* 4 */
    KKH_ATTRIBUTE_WEIGHTS = 6   /* 4; in UNORM formats they sum to exactly 255 or 65535 */
} kkh_attribute;

/* Values round to the nearest. Positions take the two float formats. Joints take those and the UINT formats,
 * which nothing else does. Normals and tangents take no UNORM format, and weights no SNORM one. */
typedef enum kkh_vertex_format {
    KKH_FORMAT_FLOAT32 = 0,
    KKH_FORMAT_FLOAT16 = 1,
    KKH_FORMAT_UNORM8 = 2, /* clamped to 0..1 */
    KKH_FORMAT_UNORM16 = 3,
    KKH_FORMAT_SNORM8 = 4, /* clamped to -1..1 */
    KKH_FORMAT_SNORM16 = 5,
    KKH_FORMAT_SNORM10 = 6, /* for a normal or a tangent: x, y, z, w in 10, 10, 10 and 2 bits, from bit 0 */
    KKH_FORMAT_UINT8 = 7,   /* for a rig of up to 256 joints */
    KKH_FORMAT_UINT16 = 8,
    KKH_FORMAT_UINT32 = 9
} kkh_vertex_format;

typedef struct kkh_vertex_element {
    kkh_attribute attribute;
    kkh_vertex_format format;
    uint32_t offset; /* in bytes, with any alignment */
    /* Zero means the attribute's own. A position may have 4, ending in 1, and a normal 4, ending in 0.
     * A tangent or a colour may have 3. */
    uint32_t components;
} kkh_vertex_element;

/* Zero it and set `size`, as with options. */
typedef struct kkh_vertex_layout {
    size_t size;
    const kkh_vertex_element *elements; /* they may not overlap */
    uint32_t element_count;
    uint32_t stride; /* bytes from one vertex to the next */
} kkh_vertex_layout;

/* Writes `count` vertices, from vertex `first` on, to the start of `vertices`, which has `capacity` bytes.
 * Bytes that no element covers are left alone, and nothing is read back, so it may be mapped GPU memory.
 * No allocation. Any thread. */
KKH_API kkh_status kkh_body_write_vertices(const kkh_body *body, const kkh_vertex_layout *layout,
                                           uint32_t first, uint32_t count, void *vertices, size_t capacity,
                                           kkh_error *error);

#ifdef __cplusplus
}
#endif

#endif
