/* All that face shapes need and no slider changes: which of the bare body moves, how it is connected, and the
 * pushes. It works on nodes, which are the pack's vertices, so that UV seams do not part the skin. */
#ifndef KKH_FACE_TOPOLOGY_H
#define KKH_FACE_TOPOLOGY_H

#include "face/shapes.h"
#include "geometry/groups.h"
#include "skin/survey.h"

typedef struct kkh_face_node {
    uint32_t vertex; /* one of the body's that it stands for */
    bool is_skin;
    bool is_pushed; /* it is within reach of pushes */
} kkh_face_node;

/* Few bones and four weights leave lumps on the cheeks and chin, so offsets below the eyes are smoothed. */
typedef struct kkh_smoothed_node {
    uint32_t node;
    /* In the first passes, and in the later ones, which spare the lips. */
    float own_weight[2], neighbour_weight[2];
} kkh_smoothed_node;

typedef struct kkh_node_push {
    uint32_t node;
    kkh_vec3 offset; /* in millimetres on the default face */
} kkh_node_push;

typedef struct kkh_face_topology {
    uint64_t moving_bones[KKH_MAX_BONES / 64];
    uint32_t node_count;
    uint32_t moving_count; /* the first so many; the rest are the fixed corners of their triangles */
    kkh_face_node *nodes;
    uint32_t *node_of; /* for each of the pack's vertices; or KKH_NONE */
    uint32_t index_count;
    uint32_t skin_index_count; /* the first so many */
    uint32_t *indices;         /* of nodes: every triangle with a corner that moves */
    kkh_groups neighbours;     /* on the skin */
    uint32_t smoothed_count;
    kkh_smoothed_node *smoothed;
    uint32_t push_starts[KKH_FACE_SHAPES + 1];
    kkh_node_push *pushes;
} kkh_face_topology;

/* From the pack's cache. */
kkh_status kkh_face_topology_get(const kkh_skin_survey *survey, const kkh_face_topology **topology,
                                 kkh_error *error);

/* Whether any of a vertex's four weights is on a bone that the face moves. */
static inline bool kkh_face_bones_move(const kkh_face_topology *topology, const uint16_t *joints,
                                       const float *weights)
{
    bool moves = false;
    for (size_t slot = 0; slot < 4 && !moves; slot++)
        moves = weights[slot] > 0.0f && kkh_bit_test(topology->moving_bones, joints[slot]);
    return moves;
}

#endif
