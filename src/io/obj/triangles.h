/* An OBJ's polygons as a GPU wants them: triangles over vertices that each have one position, UV and normal.
 */
#ifndef KKH_IO_OBJ_TRIANGLES_H
#define KKH_IO_OBJ_TRIANGLES_H

#include "io/obj/obj.h"

typedef struct kkh_obj_triangles {
    uint32_t vertex_count;
    kkh_obj_corner *vertices; /* each distinct corner once, in the order of their positions */
    uint32_t index_count;
    uint32_t *indices; /* face after face, with corner_count - 2 triangles to each */
} kkh_obj_triangles;

/* Concave faces keep their outline. Without `by_normal`, corners that differ only in their normal are one. */
kkh_status kkh_obj_triangulate(kkh_arena *arena, const kkh_obj *obj, bool by_normal,
                               kkh_obj_triangles *triangles, kkh_error *error);

#endif
