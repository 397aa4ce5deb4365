/* The caller's mesh: checking it, and keeping a copy. */
#ifndef KKH_AUTORIG_SOURCE_H
#define KKH_AUTORIG_SOURCE_H

#include "base/arena.h"

#include <kkhuman/io.h>

kkh_status kkh_check_mesh(const kkh_mesh *mesh, kkh_error *error);

/* A copy with its own arrays, materials and images, and at least one surface. NULL when out of memory. */
const kkh_mesh *kkh_copy_mesh(const kkh_mesh *mesh, kkh_arena *arena);

#endif
