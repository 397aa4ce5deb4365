/* An open glTF: its lists, its tree of nodes, and its accessors, with every reference checked. */
#ifndef KKH_IO_GLTF_GLTF_H
#define KKH_IO_GLTF_GLTF_H

#include "base/json.h"
#include "body/rig.h"
#include "geometry/affine.h"
#include "io/load.h"

enum {
    KKH_GLTF_MAX_VALUES = 2 << 20, /* in the JSON */
    KKH_GLTF_MAX_KEYS = 256,       /* of one object, outside extras */
    KKH_GLTF_MAX_NODES = 65535,
    KKH_GLTF_MAX_MATERIALS = 4096,
    KKH_GLTF_MAX_NAME = 1024,
    KKH_GLTF_MAX_ELEMENTS = 32 << 20 /* of one accessor */
};

typedef enum kkh_gltf_kind {
    KKH_GLTF_ACCESSOR,
    KKH_GLTF_ANIMATION,
    KKH_GLTF_BUFFER,
    KKH_GLTF_VIEW,
    KKH_GLTF_IMAGE,
    KKH_GLTF_MATERIAL,
    KKH_GLTF_MESH,
    KKH_GLTF_NODE,
    KKH_GLTF_SCENE,
    KKH_GLTF_SKIN,
    KKH_GLTF_TEXTURE,
    KKH_GLTF_KINDS
} kkh_gltf_kind;

typedef enum kkh_gltf_component {
    KKH_GLTF_I8 = 5120,
    KKH_GLTF_U8 = 5121,
    KKH_GLTF_I16 = 5122,
    KKH_GLTF_U16 = 5123,
    KKH_GLTF_U32 = 5125,
    KKH_GLTF_F32 = 5126
} kkh_gltf_component;

typedef struct kkh_gltf_list {
    uint32_t count;
    const cJSON **items; /* all objects */
} kkh_gltf_list;

typedef struct kkh_gltf_node {
    const char *name; /* "" if it has none */
    uint32_t parent;  /* or KKH_NONE */
    bool shown;       /* it is in the file's scene */
    kkh_transform local;
    kkh_affine world;
} kkh_gltf_node;

/* An accessor's elements, `width` numbers to each. Floats are finite. */
typedef struct kkh_gltf_array {
    uint32_t count;
    uint32_t width;
    const float *floats;
    const uint32_t *integers;
} kkh_gltf_array;

typedef struct kkh_gltf {
    kkh_load *load;
    cJSON *root;
    kkh_bytes binary_chunk;
    kkh_gltf_list lists[KKH_GLTF_KINDS];
    uint32_t node_count;
    kkh_gltf_node *nodes;
    uint32_t *node_order;   /* depth first, so parents come before their children */
    kkh_bytes *buffers;     /* each read when first needed */
    kkh_gltf_array *arrays; /* likewise, for each accessor */
} kkh_gltf;

#define kkh_gltf_fail(gltf, ...) kkh_fail((gltf)->load->error, KKH_ERROR_FORMAT, __VA_ARGS__)

/* Whether the bytes start like a .glb or like JSON. */
bool kkh_is_gltf(kkh_bytes bytes);

/* Opens the load's file, calls `use`, and closes it. */
kkh_status kkh_gltf_with(kkh_load *load, kkh_status (*use)(kkh_gltf *gltf, void *user), void *user);

/* Puts "mesh 3: " or the like before the error, unless `status` is KKH_OK. Returns `status`. */
kkh_status kkh_gltf_locate(const kkh_gltf *gltf, kkh_status status, kkh_gltf_kind kind, uint32_t index);

/* Checks that `item` is the index of one of the file's things of that kind. */
kkh_status kkh_gltf_index(const kkh_gltf *gltf, const cJSON *item, kkh_gltf_kind kind, uint32_t *index);

/* The same for a key that may be absent, which gives KKH_NONE. */
kkh_status kkh_gltf_link(const kkh_gltf *gltf, const cJSON *object, const char *key, kkh_gltf_kind kind,
                         uint32_t *index);

/* These leave their result as it is if the key is absent, and refuse a value of the wrong form. */
kkh_status kkh_gltf_whole(const kkh_gltf *gltf, const cJSON *object, const char *key, uint32_t *value);
kkh_status kkh_gltf_numbers(const kkh_gltf *gltf, const cJSON *object, const char *key, float *values,
                            size_t count);

/* The objects of the array under `key`, which may be absent. */
kkh_status kkh_gltf_objects(kkh_gltf *gltf, const cJSON *object, const char *key, kkh_gltf_list *list);

/* The rest give memory that lasts until the load ends. */
kkh_status kkh_gltf_uri(kkh_gltf *gltf, const char *uri, kkh_fetcher *fetch, kkh_bytes *bytes);
kkh_status kkh_gltf_view(kkh_gltf *gltf, uint32_t view, kkh_bytes *bytes);

/* The bytes that an object's "buffer", "byteOffset" and "byteLength" name. */
kkh_status kkh_gltf_buffer_range(kkh_gltf *gltf, const cJSON *json, kkh_bytes *bytes);

/* The accessor whose index is `item`. A `width` of 0 accepts any. */
kkh_status kkh_gltf_floats(kkh_gltf *gltf, const cJSON *item, uint32_t width, kkh_gltf_array *array);
kkh_status kkh_gltf_integers(kkh_gltf *gltf, const cJSON *item, uint32_t width, kkh_gltf_array *array);

#endif
