/* A Wavefront OBJ as it is written: nothing is welded, cut into triangles or turned. */
#ifndef KKH_IO_OBJ_OBJ_H
#define KKH_IO_OBJ_OBJ_H

#include "base/bytes.h"
#include "base/text.h"

enum {
    KKH_OBJ_MAX_BYTES = 512 << 20,
    KKH_OBJ_MAX_ITEMS = 4 << 20, /* of positions, of uvs, of normals, and of faces */
    KKH_OBJ_MAX_CORNERS = 16 << 20,
    KKH_OBJ_MAX_FACE_CORNERS = 1024,
    KKH_OBJ_MAX_GROUPS = 65535,
    KKH_OBJ_MAX_MATERIALS = 1024,
    KKH_OBJ_MAX_LIBRARIES = 16
};

/* Indices from 0, all checked. */
typedef struct kkh_obj_corner {
    uint32_t position;
    uint32_t uv;     /* or KKH_NONE */
    uint32_t normal; /* or KKH_NONE */
} kkh_obj_corner;

typedef struct kkh_obj_face {
    uint32_t first_corner;
    uint32_t corner_count; /* 3 or more */
    uint32_t group;        /* KKH_NONE before the first `g` */
    uint32_t material;     /* KKH_NONE before the first `usemtl` */
    uint32_t line;
} kkh_obj_face;

typedef struct kkh_obj {
    uint32_t position_count;
    float *positions; /* 3 each */
    float *colours;   /* 3 for each position, or NULL if no `v` line has a colour */
    uint32_t uv_count;
    float *uvs; /* 2 each, with v upward */
    uint32_t normal_count;
    float *normals; /* 3 each */
    uint32_t corner_count;
    kkh_obj_corner *corners;
    uint32_t face_count;
    kkh_obj_face *faces;
    uint32_t group_count;
    const char **groups; /* one for each `g` line, even when names repeat */
    uint32_t material_count;
    const char **materials; /* each name once */
    uint32_t library_count;
    const char **libraries; /* what follows each `mtllib` */
} kkh_obj;

/* Refuses a file with no face. Errors name the line; the caller adds the file. After a failure, the arena
 * holds what was read so far. */
kkh_status kkh_obj_read(kkh_arena *arena, const void *data, size_t size, kkh_obj *obj, kkh_error *error);

/* Whether a line has a NaN or an infinity as C libraries print them: "nan", "-nan(ind)", "1.#QNAN",
 * "-1.#IND00" or "inf". */
bool kkh_obj_has_non_finite(kkh_span line);

#endif
