/* Where a landmark is on a body, and how that body's size there compares with the default person's. */
#ifndef KKH_ACCESSORY_FRAME_H
#define KKH_ACCESSORY_FRAME_H

#include "accessory/recipe.h"
#include "base/maths.h"
#include "body/roles.h"
#include "part/part.h"

typedef struct kkh_site_frame {
    kkh_vec3 origin, axes[3]; /* in the body's space */
    kkh_vec3 unit;            /* how long an accessory's millimetre is here, along each axis */
    bool is_guessed;          /* from the outline of a head that has no joints for its eyes */
} kkh_site_frame;

/* False if the reference body lacks the joints for it. */
bool kkh_site_frame_find(const kkh_wearer *wearer, const kkh_roles *roles, kkh_site_landmark landmark,
                         kkh_site_frame *frame);

#endif
