/* Inside a pull: pick.c finds the point, highlight.c lights its area, and drag.c moves it. */
#ifndef KKH_SCULPT_PULL_H
#define KKH_SCULPT_PULL_H

#include "sculpt/areas.h"
#include "sculpt/levers.h"
#include "sculpt/traits.h"
#include "shape/shape.h"

enum {
    KKH_MOST_HANDLES = 128,
    KKH_GLOW_X = 32, /* the nodes of the grid that carries a highlight from the skin to what is worn */
    KKH_GLOW_Y = 64,
    KKH_GLOW_Z = 16
};

/* A slider that moves the held point. */
typedef struct kkh_pull_handle {
    uint32_t slider;
    uint32_t twin;         /* which moves with it, or KKH_NONE */
    kkh_vec3 above, below; /* the point's movement as drawn, for a unit of the slider on each side of 0 */
    float last;            /* its value in the drag's last frame, or 0 */
} kkh_pull_handle;

typedef struct kkh_glow_node {
    float lit, all;
} kkh_glow_node;

struct kkh_pull {
    kkh_arena arena;
    const kkh_pack *pack;
    const kkh_area_map *map;
    kkh_shape shape;
    uint32_t *body_vertex; /* for each of the pack's */
    kkh_vec3 *skin;        /* likewise, as drawn */
    uint8_t *quadrants;    /* likewise, around the ray */
    kkh_glow_node *glow;

    bool has_pick;
    kkh_pick pick;
    uint32_t area;
    bool on_left;
    uint32_t corners[3]; /* of the pack */
    float weights[3];
    uint32_t soles[2]; /* the lowest vertex of each side */
    kkh_quat turn;     /* from the shape to the figure as drawn, around the point */

    bool is_held;
    float min_height, max_height;
    float start[KKH_MAX_SLIDERS]; /* the values that shaped the look when it was taken hold of */
    kkh_vec3 start_drawn, start_shaped;
    uint32_t handle_count;
    kkh_pull_handle handles[KKH_MOST_HANDLES];
};

/* The human's body, or NULL unless it was baked from a look of the pull's pack. */
const kkh_body *kkh_pull_body(const kkh_pull *pull, const kkh_human *human);

/* False unless both are there and finite, and the direction has a length. */
bool kkh_pull_read_ray(const float *origin, const float *direction, kkh_vec3 *from, kkh_vec3 *unit);

/* The picked point's movement in the shape, for a unit of the slider above 0 or below it, and of its twin
 * unless that is KKH_NONE. */
kkh_vec3 kkh_pull_slope(const kkh_pull *pull, uint32_t slider, uint32_t twin, bool above);

/* Whether the slider is one of the picked area's, and not of the other side. */
bool kkh_pull_owns(const kkh_pull *pull, uint32_t slider);

static inline bool kkh_is_on_left(const kkh_pack *pack, uint32_t vertex)
{
    return pack->positions[3 * (size_t)vertex] >= 0.0f;
}

#endif
