/* The few values of a look that the colours of skin, brows and lashes depend on. */
#ifndef KKH_SKIN_COMPLEXION_H
#define KKH_SKIN_COMPLEXION_H

#include "part/part.h"

typedef struct kkh_complexion {
    float skin[3]; /* sRGB */
    float hair[3];
    float years;
    float masculinity; /* 0 for women and children, 1 for men */
} kkh_complexion;

/* Sets it from the look. Returns whether the part must be painted: it changed, or this is the first time. */
bool kkh_complexion_update(kkh_complexion *complexion, const kkh_look *look, const kkh_part_paint *paint);

#endif
