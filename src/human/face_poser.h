/* Poses the face of one attire, part by part, on the pack's own rig. */
#ifndef KKH_HUMAN_FACE_POSER_H
#define KKH_HUMAN_FACE_POSER_H

#include "face/shapes.h"
#include "face/survey.h"
#include "human/human.h"

/* A vertex that some face bone moves, or that a push may. */
typedef struct kkh_face_vertex {
    uint32_t vertex; /* of the finished body */
    bool is_skin;
    bool is_lash;
    uint32_t ground; /* the bare skin's vertex that it is or lies on; KKH_NONE if pushes leave it alone */
    const uint16_t *joints;
    const float *weights;
    kkh_vec3 position;
    kkh_vec3 normal;
    kkh_vec3 offset; /* in the pose in hand */
    kkh_vec3 normal_offset;
} kkh_face_vertex;

/* The triangles of a skin, and the run of the poser's vertices that moves with it. */
typedef struct kkh_face_skin {
    kkh_range places;
    uint32_t first_vertex; /* what the indices count from */
    uint32_t index_count;
    const uint32_t *indices;
} kkh_face_skin;

typedef struct kkh_face_poser {
    const kkh_bare *bare;
    const kkh_pose_units *units;
    const kkh_face_survey *survey;
    uint32_t count;
    uint32_t bare_count; /* the first so many are the bare body's */
    kkh_face_vertex *vertices;
    uint32_t *place_of; /* each of the body's vertices' in `vertices`, or KKH_NONE */
    uint32_t index_count;
    uint32_t skin_index_count; /* the first so many */
    uint32_t *indices;         /* the bare triangles that have a face vertex */
    kkh_face_skin proxy;       /* a low-polygon body in the skin's place; or empty */
    uint32_t eyes[2];          /* bones, left and right */
} kkh_face_poser;

kkh_status kkh_face_poser_start(kkh_arena *scratch, const kkh_human *human, const kkh_attire *attire,
                                kkh_face_poser *poser, kkh_error *error);

/* Sets every vertex's offsets. */
void kkh_face_pose(kkh_face_poser *poser, const kkh_face_shape *shape);

/* Its steps: the offsets of a run of the vertices from the units alone, and all of a blink. */
void kkh_face_blend(kkh_face_poser *poser, const kkh_unit_blend *blend, float strength, kkh_range places);
void kkh_face_blink(kkh_face_poser *poser, const kkh_face_shape *shape);

static inline kkh_vec3 kkh_face_eye(const kkh_face_poser *poser, size_t side)
{
    return poser->bare->rig.frames[poser->eyes[side]].origin;
}

/* A bare vertex in the pose in hand. */
static inline kkh_vec3 kkh_face_posed(const kkh_face_poser *poser, uint32_t vertex)
{
    const kkh_vec3 position = kkh_v3_at(poser->bare->body.positions, vertex);
    const uint32_t place = poser->place_of[vertex];
    return place == KKH_NONE ? position : kkh_v3_add(position, poser->vertices[place].offset);
}

/* Gives the attire's body its morphs. */
kkh_status kkh_attire_face_morphs(const kkh_human *human, kkh_attire *attire, kkh_error *error);

#endif
