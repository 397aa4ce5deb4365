/* From an OBJ and its materials to a kkh_mesh. */
#ifndef KKH_IO_OBJ_OBJ_MESH_H
#define KKH_IO_OBJ_OBJ_MESH_H

#include "io/load.h"

/* Reads the load's file. The mesh's arrays go into `arena`. */
kkh_status kkh_mesh_from_obj(kkh_load *load, kkh_arena *arena, kkh_mesh *mesh);

#endif
