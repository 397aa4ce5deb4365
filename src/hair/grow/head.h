/* The head that hair grows on. A ray from the middle of the reference skull binds each node of the chart to
 * the skin, so a hairline keeps its place among ears and brows whatever the sliders do. */
#ifndef KKH_HAIR_GROW_HEAD_H
#define KKH_HAIR_GROW_HEAD_H

#include "body/rig.h"
#include "hair/style/chart.h"
#include "part/part.h"

enum {
    KKH_HEAD_SIDE = 41,
    KKH_HEAD_NODES = KKH_HEAD_SIDE * KKH_HEAD_SIDE
};

/* The scalp's radius on the head that styles are measured for. */
#define KKH_USUAL_SCALP_RADIUS 0.082f

typedef enum kkh_body_segment {
    KKH_SEGMENT_TRUNK,
    KKH_SEGMENT_HEAD,
    KKH_SEGMENT_NECK,
    KKH_SEGMENT_LEFT_ARM, /* down to the elbow */
    KKH_SEGMENT_RIGHT_ARM,
    KKH_SEGMENT_FAR /* forearms and hands, which hair ignores */
} kkh_body_segment;

/* The joints that hair needs. Only `head` and `chest` are sure to be there. */
typedef struct kkh_hair_joints {
    uint32_t head, chest;
    uint32_t eyes[2], shoulders[2], elbows[2];
    uint8_t segments[KKH_MAX_JOINTS]; /* a kkh_body_segment for each joint */
} kkh_hair_joints;

kkh_status kkh_hair_joints_find(const kkh_rig *rig, kkh_hair_joints *joints, kkh_error *error);

/* The segment with the most weight on a vertex. */
kkh_body_segment kkh_segment_of(const kkh_hair_joints *joints, const kkh_body *body, uint32_t vertex);

typedef struct kkh_head_node {
    uint32_t vertices[3];
    float barycentric[3];
    uint16_t joints[4];
    float weights[4];
    bool found;  /* the ray met skin; otherwise the node copies its nearest neighbour that did */
    bool smooth; /* the skin's normal suits hair here: it is not in an ear or a fold */
} kkh_head_node;

/* The nodes again, as kkh_scalp_measure reads them. */
typedef struct kkh_scalp_plan {
    kkh_kernel kernel;
    uint32_t vertices[KKH_HEAD_NODES][4]; /* three, so that a node is one quad of a vector */
    float weights[KKH_HEAD_NODES][4];
    uint64_t found[KKH_HEAD_NODES / 64 + 1]; /* a bit each, since roots ask in no order */
    uint32_t rough_count, skull_count;
    uint16_t rough[KKH_HEAD_NODES]; /* the nodes that are not smooth */
    uint16_t skull[KKH_HEAD_NODES]; /* those that a sphere is fitted to */
    /* A distant person borrows the reference's normals, and so has the same at the nodes. */
    const float *reference_normals;
    kkh_vec3 usual_normals[KKH_HEAD_NODES + 1]; /* a float may be read after the last */
} kkh_scalp_plan;

typedef struct kkh_head {
    kkh_scalp_plan plan;
    kkh_hair_joints joints;
    kkh_hairline hairline;
    kkh_head_node nodes[KKH_HEAD_NODES];
    kkh_vec3 directions[KKH_HEAD_NODES];
    bool may_be_coarse;  /* it is not the pack's, whose skull is known to be smooth */
    uint32_t side_count; /* the vertices of ears, cheeks and jaw */
    uint32_t *sides;
    uint32_t trunk_vertex_count; /* of the neck, trunk and upper arms, which hair may fall over */
    uint32_t *trunk_vertices;    /* the first half are spread over all of it, and do from afar */
    uint32_t trunk_edge_count;   /* their edges that are too long for the vertices to stand for */
    uint32_t *trunk_edges;
    uint32_t collar_vertex; /* at the base of the neck; hanging hair follows it */
    uint64_t *blocks;       /* of the vertices that nodes and the collar read */
} kkh_head;

/* From the wearer's cache. A body with no head is KKH_ERROR_MISMATCH. */
kkh_status kkh_head_get(const kkh_wearer *wearer, const kkh_head **head, kkh_error *error);

/* The head in its present shape. */
typedef struct kkh_scalp {
    kkh_vec3 points[KKH_HEAD_NODES];
    const kkh_vec3 *normals; /* its own, or the plan's usual ones */
    kkh_vec3 own_normals[KKH_HEAD_NODES];
    kkh_vec3 centre; /* of the sphere that fits best */
    float radius;
    float scale;     /* against the usual head */
    float ear_reach; /* from the centre, sideways */
} kkh_scalp;

/* Fills in the plan of a head whose nodes are bound. */
void kkh_scalp_plan_fill(kkh_head *head, const kkh_body *reference, kkh_kernel kernel);

void kkh_head_points(const kkh_head *head, const kkh_body *body, kkh_vec3 *points);
void kkh_scalp_measure(const kkh_head *head, const kkh_body *body, kkh_scalp *scalp);

/* Whether there is skin under this point of the chart. */
bool kkh_head_has_skin(const kkh_head *head, kkh_chart_point point);

typedef struct kkh_skin_point {
    kkh_vec3 position, normal;
} kkh_skin_point;

static inline kkh_skin_point kkh_scalp_at(const kkh_scalp *scalp, kkh_chart_point point)
{
    const kkh_chart_cell cell = kkh_chart_cell_of(point, KKH_HEAD_SIDE);
    return (kkh_skin_point){kkh_chart_blend(scalp->points, KKH_HEAD_SIDE, cell),
                            kkh_v3_unit(kkh_chart_blend(scalp->normals, KKH_HEAD_SIDE, cell))};
}

static inline uint32_t kkh_head_nearest_node(kkh_chart_point point)
{
    return kkh_chart_nearest(kkh_chart_cell_of(point, KKH_HEAD_SIDE), KKH_HEAD_SIDE);
}

#endif
