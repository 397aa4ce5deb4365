/* What the files of the .glb writer share. Each of glTF's lists grows as its own piece of JSON, and the
 * pieces are joined at the end. Running out of memory is remembered by the arenas, and checked then. */
#ifndef KKH_EXPORT_WRITER_H
#define KKH_EXPORT_WRITER_H

#include "base/json.h"
#include "export/primitive.h"

#include <kkhuman/anatomy.h>
#include <kkhuman/export.h>

typedef enum kkh_glb_list {
    KKH_GLB_SCENES,
    KKH_GLB_NODES,
    KKH_GLB_SKINS,
    KKH_GLB_MESHES,
    KKH_GLB_MATERIALS,
    KKH_GLB_TEXTURES,
    KKH_GLB_IMAGES,
    KKH_GLB_ANIMATIONS,
    KKH_GLB_ACCESSORS,
    KKH_GLB_VIEWS,
    KKH_GLB_LISTS
} kkh_glb_list;

enum {
    KKH_GLB_MOST_LEVELS = 8
};

/* All of a glTF mesh's primitives must have the same morphs, so a level has up to two meshes. */
enum {
    KKH_GLB_MORPHED,
    KKH_GLB_STILL,
    KKH_GLB_GROUPS
};

/* One of those meshes, at each level. */
typedef struct kkh_glb_group {
    bool used;
    uint32_t meshes[KKH_GLB_MOST_LEVELS]; /* KKH_NONE where a level has no such primitive */
    const char *names[KKH_GLB_MOST_LEVELS];
    uint32_t node; /* of the first level */
} kkh_glb_group;

/* Node N is the rig's joint N. */
typedef struct kkh_glb_writer {
    const kkh_body *body; /* for a VRM, a copy with more joints */
    kkh_glb_options options;
    kkh_error *error; /* never NULL */
    kkh_arena scratch;
    kkh_writer binary;
    struct {
        kkh_writer text;
        kkh_json_writer json;
        uint32_t count;
    } lists[KKH_GLB_LISTS];
    const kkh_image **images; /* those written so far; image N is also texture N */
    kkh_glb_group groups[KKH_GLB_GROUPS];
    uint32_t socket_count; /* 0 for a body that is no humanoid */
    kkh_socket sockets[KKH_SOCKET_COUNT];
    const char *code; /* the share code, or NULL */
    cJSON *credits;   /* as from kkh_look_credits, or NULL */
    const struct kkh_vrm *vrm;
} kkh_glb_writer;

typedef enum kkh_glb_component {
    KKH_GLB_U8 = 5121,
    KKH_GLB_U16 = 5123,
    KKH_GLB_U32 = 5125,
    KKH_GLB_FLOAT = 5126
} kkh_glb_component;

typedef enum kkh_glb_target {
    KKH_GLB_NO_TARGET = 0,
    KKH_GLB_VERTICES = 34962,
    KKH_GLB_INDICES = 34963
} kkh_glb_target;

typedef struct kkh_glb_array {
    const void *data;
    uint32_t count;
    uint32_t width; /* components in each element: 1 to 4, or 16 */
    kkh_glb_component component;
    kkh_glb_target target;
    bool normalised;
    bool bounded; /* gets "min" and "max" */
    /* For a sparse array, `data` has only the elements at these places, and the rest are zero. */
    const uint32_t *places;
    uint32_t place_count;
} kkh_glb_array;

/* Begins the list's next object, for the caller to fill and end. `index` may be NULL. */
kkh_json_writer *kkh_glb_begin(kkh_glb_writer *glb, kkh_glb_list list, uint32_t *index);

/* Makes a buffer view of all that `binary` gained since it had the size `start`. */
uint32_t kkh_glb_add_view(kkh_glb_writer *glb, size_t start, kkh_glb_target target);

/* Adds an accessor. Floats must be finite. */
kkh_status kkh_glb_add_array(kkh_glb_writer *glb, const kkh_glb_array *array, uint32_t *accessor);

kkh_status kkh_glb_add_material(kkh_glb_writer *glb, const char *name, const kkh_material *from,
                                uint32_t *material);

/* Writes the primitive as the next item of the array that is open in `json`, with its body's morphs or not.
 */
kkh_status kkh_glb_write_primitive(kkh_glb_writer *glb, kkh_json_writer *json, const kkh_primitive *primitive,
                                   bool morphed);

/* The steps of a file, in order. `rig` is the one that the motions were bound to. */
kkh_status kkh_glb_add_skeleton(kkh_glb_writer *glb);
kkh_status kkh_glb_add_meshes(kkh_glb_writer *glb);
void kkh_glb_add_scene(kkh_glb_writer *glb);
kkh_status kkh_glb_add_motions(kkh_glb_writer *glb, const kkh_rig *rig);
kkh_status kkh_glb_add_speech(kkh_glb_writer *glb);

#endif
