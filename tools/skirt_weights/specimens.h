/* Each built-in skirt, dress and coat on several builds, with the shape of the legs in it. */
#ifndef KKH_SKIRT_WEIGHTS_SPECIMENS_H
#define KKH_SKIRT_WEIGHTS_SPECIMENS_H

#include "base/arena.h"
#include "poses.h"

#include <kkhuman/kkhuman.h>

enum {
    MOST_LEG_VERTICES = 2048
};

typedef struct skirt_vertex {
    kkh_vec3 position, normal;
    kkh_skirt_place place;
    float skin[BONES]; /* the weights of the skin beneath it */
} skirt_vertex;

/* A drawn vertex of the legs, or of what is worn on them. */
typedef struct leg_vertex {
    kkh_vec3 position, normal;
    float weights[BONES];
    float down;
} leg_vertex;

typedef struct specimen {
    kkh_vec3 legs[6]; /* the left hip, knee and ankle, and then the right */
    kkh_skirt_kind kind;
    bool is_open;
    uint32_t triangle_count;
    skirt_vertex *corners;
    uint32_t leg_vertex_count;
    leg_vertex leg_vertices[MOST_LEG_VERTICES];
} specimen;

/* NULL on failure. `error` may not be NULL. */
specimen *make_specimens(kkh_arena *arena, const kkh_pack *pack, uint32_t *count, kkh_error *error);

#endif
