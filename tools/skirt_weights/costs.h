/* What is wrong with one triangle of a skirt in one pose, as a gradient of the weights. */
#ifndef KKH_SKIRT_WEIGHTS_COSTS_H
#define KKH_SKIRT_WEIGHTS_COSTS_H

#include "specimens.h"

typedef struct field {
    float cells[KKH_SKIRT_CELLS][KKH_SKIRT_BONES];
} field;

/* A specimen in a pose. */
typedef struct trial {
    const specimen *skirt;
    leg_pose pose;
    float x[MOST_LEG_VERTICES], y[MOST_LEG_VERTICES], z[MOST_LEG_VERTICES]; /* of its legs' vertices */
} trial;

void start_trial(const specimen *skirt, leg_pose pose, trial *it);

/* Adds to `gradient`, in proportion to the pose's importance. */
void add_triangle_costs(const field *weights, const trial *it, uint32_t triangle, field *gradient);

#endif
