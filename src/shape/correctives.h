/* Small morphs that are added to a shape's points after its sliders, with weights that are measured from it.
 *
 * After each kkh_shape_update, reweigh every set of them, and then add every set, once and in a fixed order.
 * Only the blocks of points that the sliders or a changed weight moved are done again. */
#ifndef KKH_SHAPE_CORRECTIVES_H
#define KKH_SHAPE_CORRECTIVES_H

#include "shape/shape.h"

typedef struct kkh_corrective_offset {
    uint32_t point;
    uint32_t morph;
    kkh_vec3 offset;
} kkh_corrective_offset;

/* Constant, so shapes may share one. */
typedef struct kkh_correctives {
    uint32_t morph_count;
    uint32_t run_count;
    const struct kkh_corrective_run *runs;
    const float *offsets; /* x, y, z, 0 */
    const uint8_t *lanes; /* each one's point within its block */
} kkh_correctives;

/* Sorts `offsets`, of which none may repeat both a point and a morph. False if out of memory. */
bool kkh_correctives_build(kkh_arena *arena, kkh_corrective_offset *offsets, uint32_t count,
                           uint32_t morph_count, kkh_correctives *correctives);

/* Copies `wanted` to `weights`, and resets the blocks of each morph that changes. Returns whether any did. */
bool kkh_correctives_reweigh(const kkh_correctives *correctives, const float *wanted, float *weights,
                             kkh_shape *shape);

void kkh_correctives_add(const kkh_correctives *correctives, const float *weights, kkh_shape *shape);

#endif
