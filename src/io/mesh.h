/* What the readers of meshes share. */
#ifndef KKH_IO_MESH_H
#define KKH_IO_MESH_H

#include "io/load.h"

#define KKH_MESH_PLAIN_SURFACE "body"
#define KKH_MESH_MAX_COORDINATE 1e9f /* so that squares and cross products stay finite */

enum {
    KKH_MESH_MAX_VERTICES = 4 << 20,
    KKH_MESH_MAX_TRIANGLES = 8 << 20
};

/* For triangles that have none: a matt grey. */
kkh_material kkh_mesh_plain_material(void);

/* Gives each vertex whose normal is zero the smooth normal of all the triangles that meet at its place. */
kkh_status kkh_mesh_fill_normals(kkh_arena *scratch, const kkh_mesh *mesh, float *normals, kkh_error *error);

#endif
