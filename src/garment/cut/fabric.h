/* The small tiling images of a recipe's fabric. */
#ifndef KKH_GARMENT_CUT_FABRIC_H
#define KKH_GARMENT_CUT_FABRIC_H

#include "garment/recipe/recipe.h"
#include "part/part.h"

enum {
    KKH_WEAVE_SIDE = 256 /* at most */
};

/* Sets the material's images to the fabric's, which repeat every KKH_FABRIC_REPEAT metres. */
kkh_status kkh_fabric_apply(const kkh_wearer *wearer, const kkh_recipe *recipe, uint32_t lod,
                            kkh_material *material, kkh_error *error);

#define KKH_FABRIC_REPEAT 0.32f

/* Denim has a row of stitches down one column of texels, where few garments show it. This is its u. */
#define KKH_STITCH_COLUMN (0.5f + 0.5f / KKH_WEAVE_SIDE)

#endif
