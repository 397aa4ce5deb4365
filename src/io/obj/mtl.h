/* An OBJ's materials, from its .mtl files. */
#ifndef KKH_IO_OBJ_MTL_H
#define KKH_IO_OBJ_MTL_H

#include "io/load.h"
#include "io/obj/obj.h"

/* Fills one material for each of the OBJ's, with images in `arena`. A missing file, material or image is
 * reported and leaves the plain material, but a malformed line is an error. */
kkh_status kkh_mtl_read(kkh_load *load, const kkh_obj *obj, kkh_arena *arena, kkh_material *materials);

#endif
