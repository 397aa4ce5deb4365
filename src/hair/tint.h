/* The material of anything hairy. */
#ifndef KKH_HAIR_TINT_H
#define KKH_HAIR_TINT_H

#include "part/part.h"

/* Gives the material a colour in linear light, times `gain` for what its image takes away. `roughness` is
 * that of fair hair. */
void kkh_hair_tint(kkh_material *material, const float linear[3], float gain, float roughness,
                   const kkh_part_paint *paint);

#endif
