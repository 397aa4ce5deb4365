/* What the face's parts share: meshes that are built once, the cages that place them, and their pictures. */
#ifndef KKH_FACE_MESH_H
#define KKH_FACE_MESH_H

#include "base/error.h"
#include "face/survey.h"
#include "image/colour.h"
#include "image/image.h"

typedef struct kkh_face_corner {
    kkh_vec3 place; /* like a site's `at`; for a hair, from its root */
    kkh_vec3 normal;
    float uv[2];
    kkh_vec3 tint; /* linear; a part may give it a meaning of its own */
    uint32_t root; /* for a hair, the body's vertex that it grows from */
} kkh_face_corner;

typedef struct kkh_face_mesh {
    uint32_t vertex_count;
    kkh_face_corner *corners;
    float *uvs;
    uint16_t *joints;
    float *weights;
    uint32_t index_count;
    uint32_t *indices;
} kkh_face_mesh;

/* A builder's context. */
typedef struct kkh_face_order {
    const kkh_face_survey *survey;
    uint32_t level;
} kkh_face_order;

/* What `build` makes for the wearer's level of detail, from its cache. */
kkh_status kkh_face_cached(const kkh_wearer *wearer, const kkh_face_survey *survey, kkh_cache_builder *build,
                           const void **item, kkh_error *error);

/* With room for so many vertices, and for two triangles to each. False if memory ran out. */
bool kkh_face_mesh_start(kkh_arena *arena, uint32_t most_vertices, kkh_face_mesh *mesh);
/* Adds a vertex that follows one joint, or with KKH_NONE its root's. */
void kkh_face_mesh_add(kkh_face_mesh *mesh, const kkh_body *body, uint32_t joint, kkh_face_corner corner);
/* Joins the last rows x columns vertices. Seen from the front, columns run right and rows up, unless it is
 * `mirrored`. */
void kkh_face_mesh_grid(kkh_face_mesh *mesh, uint32_t rows, uint32_t columns, bool mirrored);
/* A part that takes the place of any earlier surface of its name. */
kkh_part kkh_face_mesh_part(const kkh_face_mesh *mesh, const char *name, float roughness);
/* Adds a copy of `state`, which starts with a kkh_part. */
kkh_status kkh_face_add(kkh_parts *parts, const void *state, size_t size, kkh_error *error);

enum {
    KKH_CAGE_POINTS = 72
};

/* One of MakeHuman's helper meshes, which every target moves along with the face. */
typedef struct kkh_cage {
    uint32_t count;
    uint32_t points[KKH_CAGE_POINTS];
    kkh_vec3 shares[KKH_CAGE_POINTS]; /* of each point in the three axes of the best affine map */
    kkh_vec3 centre;                  /* like a site's `at` */
} kkh_cage;

/* Carries millimetres from a cage's centre to metres on the wearer. */
typedef struct kkh_cage_map {
    kkh_vec3 centre;
    kkh_vec3 axes[3];
} kkh_cage_map;

void kkh_cage_find(const kkh_face_survey *survey, const char *group, kkh_cage *cage);
bool kkh_cage_has_moved(const kkh_cage *cage, const kkh_wearer *wearer);
kkh_cage_map kkh_cage_fit(const kkh_cage *cage, const kkh_wearer *wearer);
/* Places `count` of the mesh's vertices, and marks them. */
void kkh_cage_carry(const kkh_cage *cage, const kkh_cage_map *map, const kkh_face_mesh *mesh, uint32_t first,
                    uint32_t count, const kkh_part_shape *shape);

/* What of a look the face's colours depend on. */
typedef struct kkh_complexion {
    float skin[3]; /* sRGB */
    float hair[3];
    float years;
    float manliness; /* 0 for women and children, 1 for men */
} kkh_complexion;

/* Returns whether it differs from what was there, or nothing is painted yet. */
bool kkh_complexion_update(kkh_complexion *complexion, const kkh_look *look, const kkh_part_paint *paint);

typedef kkh_status kkh_face_maker(const kkh_wearer *wearer, const kkh_face_survey *survey, kkh_parts *parts,
                                  kkh_error *error);

kkh_face_maker kkh_add_skin, kkh_add_eyes, kkh_add_teeth, kkh_add_brows_and_lashes;

#endif
