/* What eyeballs, teeth, brows and lashes share: a mesh that is built once for each level of detail. */
#ifndef KKH_FACE_MESH_H
#define KKH_FACE_MESH_H

#include "base/error.h"
#include "geometry/mesh_builder.h"
#include "skin/survey.h"

typedef struct kkh_face_mesh_vertex {
    kkh_vec3 position; /* in the survey's millimetres; for a hair, from its root */
    kkh_vec3 normal;
    float uv[2];
    kkh_vec3 tint; /* linear; a part may give it a meaning of its own */
    uint32_t root; /* for a hair, the body's vertex that it grows from */
} kkh_face_mesh_vertex;

typedef struct kkh_face_mesh {
    kkh_mesh_builder built;
    kkh_vec3 *tints;
    uint32_t *roots;
    uint16_t *joints;
    float *weights;
} kkh_face_mesh;

/* The context of a builder that kkh_face_cached calls. */
typedef struct kkh_face_request {
    const kkh_skin_survey *survey;
    uint32_t level;
} kkh_face_request;

/* What `build` makes for the wearer's level of detail, from its cache. */
kkh_status kkh_face_cached(const kkh_wearer *wearer, const kkh_skin_survey *survey, kkh_cache_builder *build,
                           const void **item, kkh_error *error);

/* With room for so many vertices, and for two triangles to each. False if memory ran out. */
bool kkh_face_mesh_start(kkh_arena *arena, uint32_t most_vertices, kkh_face_mesh *mesh);
/* Adds a vertex that follows one joint, or with KKH_NONE its root's. */
void kkh_face_mesh_add(kkh_face_mesh *mesh, const kkh_body *body, uint32_t joint,
                       kkh_face_mesh_vertex vertex);
/* As kkh_builder_sheet, without the triangles that have no area where the sheet closes to a point. */
void kkh_face_mesh_sheet(kkh_face_mesh *mesh, uint32_t rows, uint32_t columns, bool flipped);
/* A part that takes the place of any earlier surface of its name. */
kkh_part kkh_face_mesh_part(const kkh_face_mesh *mesh, const char *name, float roughness);
/* Adds a copy of `state`, which starts with a kkh_part. */
kkh_status kkh_face_add(kkh_parts *parts, const void *state, size_t size, kkh_error *error);

typedef kkh_status kkh_face_maker(const kkh_wearer *wearer, const kkh_skin_survey *survey, kkh_parts *parts,
                                  kkh_error *error);

kkh_face_maker kkh_add_eyes, kkh_add_teeth;

#endif
