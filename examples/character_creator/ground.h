/* The plaza's paving: a mound to one side, and steps at the back. */
#ifndef DEMO_GROUND_H
#define DEMO_GROUND_H

#include <kkhuman/kkhuman.h>

typedef struct demo_ground demo_ground;

/* Its height at a place in the world. `normal` may be NULL. */
float demo_ground_at(float x, float z, float normal[3]);

/* Its mesh. Release it with free. */
demo_ground *demo_ground_create(void);
const kkh_body *demo_ground_body(const demo_ground *ground);

#endif
