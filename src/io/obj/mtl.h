/* An OBJ's materials, from its .mtl files. */
#ifndef KKH_IO_OBJ_MTL_H
#define KKH_IO_OBJ_MTL_H

#include "io/load.h"
#include "io/obj/obj.h"

/* Where a material's maps lie: uv x scale + offset, with v upward. */
typedef struct kkh_mtl_placement {
    float scale[2];
    float offset[2];
} kkh_mtl_placement;

/* Fills one material and one placement for each of the OBJ's materials, with images in `arena`. A missing
 * file, material or image is reported and leaves the plain material, but a malformed line is an error. */
kkh_status kkh_mtl_read(kkh_load *load, const kkh_obj *obj, kkh_arena *arena, kkh_material *materials,
                        kkh_mtl_placement *placements);

#endif
