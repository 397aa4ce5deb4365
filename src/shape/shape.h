/* From slider values to points: every vertex of the pack, in metres, with the skin's lowest on y = 0.
 *
 * The targets are summed in integers. So a change adds only the weights that differ, and gives the same bits
 * as starting afresh. Block 2 b of the points holds the first twins of block b of the slots, and block
 * 2 b + 1 the second. */
#ifndef KKH_SHAPE_SHAPE_H
#define KKH_SHAPE_SHAPE_H

#include "base/maths.h"
#include "pack/pack.h"

enum {
    KKH_TERM_WORDS = 2 * KKH_MAX_TARGETS * KKH_LAYER_SIDES / 64, /* of a set of the layers' sides */
    KKH_POINT_WORDS = (2 * KKH_MAX_BLOCKS + 63) / 64 /* of a set with a bit for each block of points */
};

/* What all shapes of some layers share. */
typedef struct kkh_shape_plan {
    const kkh_pack *pack;
    const kkh_layers *layers;
    uint32_t point_count;
    const uint32_t *point_of; /* for each of the pack's vertices; KKH_NONE if the layers leave it out */
    uint32_t body_blocks;     /* of slots: those after them hold only helpers that clothes are fitted to */
    const int32_t *base;      /* the first twins with no target, and then what the second twins add to that */
    const uint64_t *lopsided; /* a bit for each block of slots in which they add anything */
    const float *floor_bias;  /* for each point: 0 on the skin, and elsewhere too much for it to be lowest */
    const float *default_values;
} kkh_shape_plan;

/* The plan of the whole pack, from its cache. */
kkh_status kkh_shape_plan_get(const kkh_pack *pack, const kkh_shape_plan **plan, kkh_error *error);
/* A plan for layers that hold only some of the pack's slots. */
kkh_status kkh_shape_plan_build(kkh_arena *arena, const kkh_pack *pack, const kkh_layers *layers,
                                kkh_shape_plan *plan, kkh_error *error);

typedef struct kkh_shape {
    const kkh_shape_plan *plan;
    float *points; /* x, y, z, 0 */
    /* The blocks of slots that are shaped. It may be lowered to the plan's `body_blocks` before the first
     * update, and then the helpers' points hold nothing. */
    uint32_t block_count;
    int32_t *sums; /* for each kkh_layer_side */
    /* A bit for each block of slots whose twins have sums of their own. Most have only those of both. */
    uint64_t lopsided[(KKH_MAX_BLOCKS + 63) / 64];
    float *lowest; /* for each run of KKH_FLOOR_BLOCKS blocks of points, before the floor is taken off */
    /* For each side of each layer: its weight in the sums, and the change that is yet to be added. With
     * them, targets that share a layer are summed in one go. Both are NULL unless `merges` was given. */
    int32_t *weights;
    int32_t *pending;
    /* For each layer, or NULL: a weight below this counts as 0. It needs `merges`, and may be set before the
     * first update. */
    const int32_t *least_weights;
    uint64_t summed[KKH_TERM_WORDS]; /* a bit for each weight that is not 0 */
    size_t summed_blocks;            /* of all the layers whose weight is not 0 */
    float *values;
    bool has_values;
    float floor;
    /* After an update: the blocks of points that it changed, or NULL for all. */
    const uint64_t *moved;
    uint64_t moved_bits[KKH_POINT_WORDS];
} kkh_shape;

/* Starts a shape in `memory`, which has kkh_shape_size bytes. Its points are set by the first update. */
size_t kkh_shape_size(const kkh_shape_plan *plan, bool merges);
void kkh_shape_start(kkh_shape *shape, const kkh_shape_plan *plan, bool merges, void *memory);

/* For `least_weights`, from the pack's cache: below these a layer moves no point by a millimetre along an
 * axis. */
kkh_status kkh_shape_faint_weights_get(const kkh_pack *pack, const int32_t **weights, kkh_error *error);

/* `values` has one for each slider, within its range. Returns whether any point moved. */
bool kkh_shape_update(kkh_shape *shape, const float *values);

/* Whether the last update, or a reset since, wrote this block of points. Twins are written together. */
static inline bool kkh_shape_has_placed(const kkh_shape *shape, uint32_t block)
{
    return (shape->moved_bits[block / 64] >> (block & 62) & 3) != 0;
}

/* Puts a block of points back where the sliders have it, and counts it among those that the update moved. */
void kkh_shape_reset_block(kkh_shape *shape, uint32_t block);

/* Where the sliders alone put a point, above MakeHuman's origin and not the floor. */
kkh_vec3 kkh_shape_summed_point(const kkh_shape *shape, uint32_t point);

static inline kkh_vec3 kkh_point_at(const float *points, uint32_t point)
{
    return kkh_v3_at(points + 4 * (size_t)point, 0);
}

static inline kkh_vec3 kkh_shape_vertex(const kkh_shape *shape, uint32_t vertex)
{
    return kkh_point_at(shape->points, shape->plan->point_of[vertex]);
}

/* The mean of the joint's vertices. */
kkh_vec3 kkh_shape_joint(const kkh_shape *shape, uint32_t joint);

#endif
