/* A small body with everything that a writer must handle: a ribbon of quads up a chain of joints. */
#ifndef KKH_TESTS_RIBBON_H
#define KKH_TESTS_RIBBON_H

#include "base/arena.h"

#include <kkhuman/body.h>

/* The surfaces are "skin", "empty" and one with an awkward name and every image. Vertex 0 is in no triangle,
 * and the morphs are "bulge", on the skin alone, and "still", on nothing. */
typedef struct ribbon {
    kkh_arena arena;
    kkh_body body;
    kkh_rig rig;
    kkh_material materials[2];
    kkh_surface surfaces[3];
    kkh_morph morphs[2];
    kkh_image image;
    float *positions;
    uint32_t *indices;
    uint16_t *joints;
} ribbon;

#define RIBBON_ODD_NAME "a \"quoted\"\\ name\n"

/* Free it with kkh_arena_release. */
void ribbon_make(ribbon *made, uint32_t quad_count, uint32_t joint_count);

#endif
