/* MakeHuman's .mhclo and .proxy files, which hang each vertex of an OBJ on three of the base mesh's. */
#ifndef KKH_MAKEHUMAN_MHCLO_H
#define KKH_MAKEHUMAN_MHCLO_H

#include "base/text.h"
#include "io/obj/obj.h"

enum {
    KKH_BASE_MESH_VERTICES = 19158, /* of hm08 */
    KKH_MHCLO_MAX_ROWS = 1 << 19
};

typedef struct kkh_mhclo_row {
    uint32_t vertices[3];
    float weights[3]; /* as written: they may lie far outside 0 to 1 */
    float offset[3];  /* decimetres, before scaling */
} kkh_mhclo_row;

/* Offsets along one axis are scaled by how far two base vertices lie apart on it, over `length`. */
typedef struct kkh_mhclo_ruler {
    uint32_t from;
    uint32_t to;
    float length; /* decimetres */
} kkh_mhclo_ruler;

/* Another file that a line names. The span lies in the bytes that were read, and is empty if there is none.
 */
typedef struct kkh_asset_link {
    kkh_span path;
    uint32_t line;
} kkh_asset_link;

typedef struct kkh_mhclo {
    kkh_asset_link obj;
    kkh_asset_link material;
    kkh_asset_link weights;
    int32_t z_depth;
    bool has_rulers;
    bool rulers_are_signed;
    kkh_mhclo_ruler rulers[3];
    uint32_t row_count;
    kkh_mhclo_row *rows;
    uint32_t deleted_count;
    uint32_t *deleted;       /* ascending */
    uint32_t highest_vertex; /* of all that the file names, and where */
    uint32_t highest_line;
} kkh_mhclo;

/* Errors name the line; the caller adds the file. */
kkh_status kkh_mhclo_read(kkh_arena *arena, kkh_bytes bytes, kkh_mhclo *mhclo, kkh_error *error);

/* Reads the OBJ that it names, and checks that there is a row for each vertex. */
kkh_status kkh_mhclo_read_obj(kkh_arena *arena, const kkh_mhclo *mhclo, kkh_bytes bytes, kkh_obj *obj,
                              kkh_error *error);

/* A pack may have a smaller mesh than hm08. */
kkh_status kkh_mhclo_check_vertices(const kkh_mhclo *mhclo, uint32_t vertex_count, kkh_error *error);

/* Puts the link's line before the error, unless `status` is KKH_OK. Returns `status`. */
kkh_status kkh_asset_link_locate(kkh_asset_link link, kkh_status status, kkh_error *error);

#endif
