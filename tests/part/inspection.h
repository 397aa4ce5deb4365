/* An independent check of the covering rule. It sees only a baked body's triangles, joints and materials, and
 * nothing of how the bake chose them. It draws no picture. */
#ifndef KKH_TESTS_PART_INSPECTION_H
#define KKH_TESTS_PART_INSPECTION_H

#include "support/support.h"

typedef struct findings {
    uint32_t points;        /* of the body that the rule covers */
    uint32_t holes;         /* those through which one sees into the body */
    uint32_t bare;          /* places on drawn skin there, with no opaque cloth outside them */
    uint32_t skin_coloured; /* under 18, points whose outermost cloth is within 10 of the skin in CIELAB */
} findings;

/* The body must be on the pack's own skeleton. `skin` is its colour in sRGB. */
findings inspect(const kkh_body *body, bool minor, const float skin[3]);

#endif
