/* Finding the pack's vertices in an artist's copy of the default body, which an editor may have split,
 * reordered, scaled, moved and left parts out of. */
#ifndef KKH_CUSTOM_MATCH_H
#define KKH_CUSTOM_MATCH_H

#include "base/maths.h"
#include "pack/pack.h"

typedef struct kkh_source_corner {
    uint32_t vertex;
    bool has_uv;
    float uv[2]; /* with v upward, as the pack's */
} kkh_source_corner;

typedef struct kkh_source_mesh {
    uint32_t vertex_count;
    float *positions;
    uint32_t corner_count; /* 3 a triangle */
    kkh_source_corner *corners;
} kkh_source_mesh;

typedef struct kkh_body_match {
    const kkh_pack *pack;
    const float *rest;         /* the default body: 3 for each of the pack's vertices, in metres */
    const uint32_t *source_of; /* for each of them: the mesh's vertex, or KKH_NONE */
    float metres_per_unit;
    kkh_vec3 shift; /* of the whole mesh from the default body, in metres */
} kkh_body_match;

/* Matches by the order of the vertices, else by UVs, else, if the mesh `is_unmoved`, by position.
 * KKH_ERROR_MISMATCH, with the cause, if the mesh is not our body or does not stand as it does. */
kkh_status kkh_body_match_find(kkh_arena *arena, const kkh_pack *pack, const kkh_source_mesh *mesh,
                               bool is_unmoved, kkh_body_match *match, kkh_error *error);

/* How far the mesh has moved one of the pack's vertices, which it must have. */
kkh_vec3 kkh_body_match_move(const kkh_body_match *match, const kkh_source_mesh *mesh, uint32_t vertex);

/* The default body's positions, from the pack's cache. */
kkh_status kkh_default_body_get(const kkh_pack *pack, const float **positions, kkh_error *error);

#endif
