/* A few vertices of a shape, summed without the rest and without allocating. */
#ifndef KKH_SHAPE_PROBE_H
#define KKH_SHAPE_PROBE_H

#include "shape/shape.h"

enum {
    KKH_PROBE_BLOCKS = 32, /* of slots; a vertex and its mirror twin share one */
    KKH_DIRECTIONS = 6     /* -x, +x, -y, +y, -z, +z */
};

enum {
    KKH_DOWN = 2,
    KKH_UP = 3
};

typedef struct kkh_vertex_set {
    uint64_t bits[(KKH_MAX_PACK_VERTICES + 63) / 64];
} kkh_vertex_set;

/* The skin's vertices that reach farthest in each direction on some body or other. */
typedef struct kkh_outline {
    uint32_t counts[KKH_DIRECTIONS];
    uint32_t vertices[KKH_DIRECTIONS][160];
} kkh_outline;

kkh_status kkh_outline_get(const kkh_pack *pack, const kkh_outline **outline, kkh_error *error);
void kkh_outline_add(const kkh_outline *outline, size_t direction, kkh_vertex_set *set);
/* The coordinate of the farthest of them. */
float kkh_outline_reach(const kkh_outline *outline, size_t direction, const kkh_shape *shape);

/* The vertices must include the outline's lowest, which give the floor. */
kkh_status kkh_probe_build(kkh_arena *arena, const kkh_pack *pack, const kkh_vertex_set *vertices,
                           kkh_shape_plan *plan, kkh_error *error);

/* Small enough for the stack. */
typedef struct kkh_probe {
    kkh_shape shape;
    float
        memory[KKH_PROBE_BLOCKS * (KKH_LAYER_SIDES * KKH_BLOCK_VALUES + 8 * KKH_BLOCK + 2) + KKH_MAX_SLIDERS];
} kkh_probe;

void kkh_probe_run(kkh_probe *probe, const kkh_shape_plan *plan, const float *values);

#endif
