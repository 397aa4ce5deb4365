/* The body: a skinned mesh at rest, as plain arrays. Sliders, a rigged mesh and a skinned glTF all make
 * this one type, and whatever takes a body takes any of them.
 *
 * A body is lent by the kkh_human or kkh_model that owns it. Later releases may add fields at the end of
 * kkh_body, kkh_rig, kkh_made, kkh_material and kkh_image. */
#ifndef KKHUMAN_BODY_H
#define KKHUMAN_BODY_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct kkh_transform {
    float translation[3];
    float rotation[4];
    float scale[3];
} kkh_transform;

typedef struct kkh_rig {
    uint32_t joint_count;
    const char *const *names;
    const uint32_t *parents;   /* each before its children; KKH_NONE for a root */
    const kkh_transform *rest; /* relative to the parent */
    const float *inverse_bind; /* 16 a joint: from the model's space to the joint's, at rest */
    /* NULL, or the roles that were settled when a file was loaded. Read them with kkh_rig_find_role. In a
     * copy with other joints, set it to NULL. */
    const uint32_t *role_joints;
} kkh_rig;

typedef struct kkh_image {
    const char *name;
    /* "image/png" or "image/jpeg" for a file's bytes, passed on undecoded. NULL for pixels that the
     * library made: width x height x RGBA8, top row first. */
    const char *mime_type;
    uint32_t width; /* 0 for a file's bytes */
    uint32_t height;
    const uint8_t *data;
    size_t size;
    /* Names the content, on every machine and in every run of one release: upload each id once. It is never 0
     * in an image from the library, and it changes when the pixels do. */
    uint64_t id;
    bool per_person; /* made for this human alone, such as an atlas, and so freed or redrawn with it */
} kkh_image;

typedef enum kkh_alpha_mode {
    KKH_ALPHA_OPAQUE = 0,
    KKH_ALPHA_MASK = 1,
    KKH_ALPHA_BLEND = 2
} kkh_alpha_mode;

/* glTF's metallic-roughness material. The colour is `colour` x colour_image x the vertex's colour.
 * Any image may be NULL, and images repeat. */
typedef struct kkh_material {
    float colour[4]; /* linear RGBA */
    float metallic;
    float roughness;
    float emissive[3]; /* linear RGB */
    kkh_alpha_mode alpha_mode;
    float alpha_cutoff;
    bool double_sided;
    const kkh_image *colour_image; /* sRGB */
    const kkh_image *normal_image;
    const kkh_image *metallic_roughness_image;
    const kkh_image *occlusion_image;
    const kkh_image *emissive_image; /* sRGB */
    float normal_scale; /* of the x and y that normal_image gives, as in glTF; 0 means 1. Skin ages by it */
} kkh_material;

/* A run of triangles with one material: one draw call. */
typedef struct kkh_surface {
    const char *name; /* skin, eyes, teeth, tongue, brows, lashes, hair, a garment, or a file's material */
    uint32_t first_index;
    uint32_t index_count;
    const kkh_material *material;
} kkh_surface;

/* A named part of the skin, such as "lips". Vertices that are not listed have the value 0. */
typedef struct kkh_region {
    const char *name;
    uint32_t count;
    const uint32_t *vertices; /* ascending */
    const float *values;      /* 0 to 1 */
} kkh_region;

/* A sparse morph target, such as "jawOpen". Add its offsets, times a weight, before skinning. */
typedef struct kkh_morph {
    const char *name;
    uint32_t count;
    const uint32_t *vertices;      /* ascending */
    const float *position_offsets; /* 3 for each listed vertex */
    const float *normal_offsets;   /* likewise */
} kkh_morph;

typedef enum kkh_producer {
    KKH_MADE_FROM_LOOK = 0,    /* kkh_bake(look, bake_options) */
    KKH_MADE_FROM_MARKERS = 1, /* kkh_autorig(mesh, autorig_options), with these markers */
    KKH_MADE_FROM_SKIN = 2     /* kkh_model_load(source) */
} kkh_producer;

/* Enough to make the same body again. What does not apply is NULL. */
typedef struct kkh_made {
    kkh_producer producer;
    const char *source; /* the file that the mesh came from */
    const struct kkh_look *look;
    const struct kkh_bake_options *bake_options;
    const struct kkh_mesh *mesh;
    const struct kkh_markers *markers;
    const struct kkh_autorig_options *autorig_options;
    /* After kkh_dress(undressed, look, bake_options), the body that was dressed. The producer and the other
     * fields are then that body's. */
    const struct kkh_body *undressed;
} kkh_made;

typedef struct kkh_body {
    uint32_t vertex_count;
    const float *positions; /* 3 a vertex */
    const float *normals;   /* 3 a vertex, of unit length */
    const float *uvs;       /* 2 a vertex */
    const float *tangents;  /* 4 a vertex as in glTF, or NULL */
    const uint8_t *colours; /* 4 a vertex, linear RGBA, or NULL for white */
    const uint16_t *joints; /* 4 a vertex, strongest first; 0 where the weight is 0 */
    const float *weights;   /* 4 a vertex, summing to 1 */
    /* For a body baked from a look, each vertex's index in the pack, or KKH_NONE for a vertex of something
     * worn or grown. NULL for other bodies. */
    const uint32_t *source_vertex;

    uint32_t index_count;
    const uint32_t *indices; /* counter-clockwise triangles; at full detail, covered vertices are in none */
    uint32_t surface_count;
    const kkh_surface *surfaces;
    uint32_t region_count;
    const kkh_region *regions;
    uint32_t morph_count;
    const kkh_morph *morphs;

    const kkh_rig *rig;
    const kkh_made *made;
    float root[3]; /* the point on the floor between the feet */
    float bounds_min[3];
    float bounds_max[3];
} kkh_body;

/* Owns a body that was not baked from a look. */
typedef struct kkh_model kkh_model;

/* The model's body, which lasts as long as the model. No allocation; any thread. */
KKH_API const kkh_body *kkh_model_body(const kkh_model *model);
KKH_API void kkh_model_destroy(kkh_model *model);

/* The index of the joint with exactly this name, or KKH_NONE. No allocation; any thread. */
KKH_API uint32_t kkh_rig_find_joint(const kkh_rig *rig, const char *name);

/* The region with this name, or NULL if the body has none. No allocation; any thread. */
KKH_API const kkh_region *kkh_body_find_region(const kkh_body *body, const char *name);

#define KKH_BODY_HASH_SIZE 65

/* Writes a SHA-256 of the body's vertices, triangles, materials, images, morphs and rig, as 64 hexadecimal
 * digits and a zero: the `hash` that `kkhuman info` prints. Machines that baked the same person get the same
 * text. It reads every pixel, so it is not for each frame. A NULL body gives "". No allocation; any thread.
 */
KKH_API void kkh_body_hash(const kkh_body *body, char hash[KKH_BODY_HASH_SIZE]);

#ifdef __cplusplus
}
#endif

#endif
