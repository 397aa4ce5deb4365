/* A body as the surfaces of Godot's meshes. */
#ifndef GD_MESH_H
#define GD_MESH_H

#include "call.h"

typedef struct gd_mesh gd_mesh;

/* Appends to `regions` what to upload for the vertices in `range`. `positions` and `normals` start at its
 * first vertex. Each region is [piece, byte offset, bytes] of a vertex buffer. */
void gd_mesh_regions(const gd_mesh *mesh, const kkh_body *body, kkh_range range, const float *positions,
                     const float *normals, gd_value *regions);

/* Whether the mesh was made from a body like this one. Otherwise it sets the call's error. */
bool gd_mesh_fits(gd_call *call, const gd_mesh *mesh, const kkh_body *body);

#endif
