/* The materials of accessories. */
#ifndef KKH_ACCESSORY_FINISH_H
#define KKH_ACCESSORY_FINISH_H

#include "accessory/recipe.h"
#include "part/part.h"

#define KKH_FINISH_REPEAT 64.0f /* millimetres across a finish's image */

/* White, for the wearer's colours to tint. Its image lasts as long as the wearer's cache. */
kkh_status kkh_finish_material(const kkh_wearer *wearer, kkh_finish finish, float opacity,
                               kkh_material *material, kkh_error *error);

#endif
