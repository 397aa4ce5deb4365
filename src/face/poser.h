/* One person's face, gathered for posing on the pack's own rig: the bare body's nodes, and then every vertex
 * of a part that moves with them. */
#ifndef KKH_FACE_POSER_H
#define KKH_FACE_POSER_H

#include "body/rig.h"
#include "face/topology.h"
#include "geometry/affine.h"

typedef struct kkh_fitted_part {
    const kkh_part *part;
    uint32_t first_vertex; /* in the finished body */
    const float *positions, *normals;
} kkh_fitted_part;

/* A body from a look, as modelled. */
typedef struct kkh_face_source {
    const kkh_wearer *wearer;
    const kkh_frame *frames; /* of its bones */
    const kkh_vec3 *joints;  /* the pack's, which bones' tails name */
    uint32_t part_count;
    const kkh_fitted_part *parts;
} kkh_face_source;

typedef struct kkh_face_point {
    kkh_vec3 position, normal;
    uint16_t bones[4]; /* only those that the face moves */
    float weights[4];
    uint8_t bone_count;
    bool is_lash;
    uint32_t root;     /* for a part's point, the node whose pushes it follows; or KKH_NONE */
    float left_weight; /* from 0 on the right of the mouth to 1 on its left */
    float lip_weight;  /* 1 on the skin around the lips */
} kkh_face_point;

/* A vertex of the finished body, and the point that it moves with. */
typedef struct kkh_face_vertex {
    uint32_t vertex, point;
} kkh_face_vertex;

/* A run of the points, and its triangles. */
typedef struct kkh_face_skin {
    kkh_range points;
    uint32_t index_count;
    const uint32_t *indices; /* of points */
} kkh_face_skin;

typedef struct kkh_face_poser {
    const kkh_face_source *source;
    const kkh_pose_units *units;
    const kkh_face_topology *topology;
    kkh_vec3 eyes[2];  /* their centres, left and right */
    float eye_spacing; /* in metres, like the next */
    float millimetre;  /* of the default face, on this one */
    uint32_t point_count;
    kkh_face_point *points;
    uint32_t vertex_count;
    kkh_face_vertex *vertices; /* ascending */
    kkh_affine *bone_offsets;
    kkh_face_skin proxy; /* a low-polygon body in the skin's place; or empty */
} kkh_face_poser;

kkh_status kkh_face_poser_start(kkh_arena *scratch, const kkh_face_source *source, kkh_face_poser *poser,
                                kkh_error *error);

/* What a blend of units does to the bones. A matrix gives the offset of a point, not its new place. */
typedef struct kkh_face_pose {
    uint64_t moved[KKH_MAX_BONES / 64];
    kkh_affine *offsets; /* the poser's one array; set only for the bones that moved */
} kkh_face_pose;

void kkh_face_pose_bones(const kkh_face_poser *poser, const kkh_unit_blend *blend, float strength,
                         kkh_face_pose *pose);

#endif
