/* Strips of cloth that stand on the edges of a piece: hems, collars and lapels. */
#ifndef KKH_GARMENT_CUT_EDGING_H
#define KKH_GARMENT_CUT_EDGING_H

#include "garment/cut/cut.h"

enum {
    KKH_MOST_EDGING_ROWS = 6
};

typedef struct kkh_edging_context {
    const kkh_cutting *cutting;
    const kkh_pattern_piece *piece;
    kkh_cloth *cloth;
    uint32_t face_count; /* its first triangles, which are the piece without any strips */
} kkh_edging_context;

typedef struct kkh_edging {
    /* Moves the rows, which start as copies of one point of an edge. `out` lies in the cloth and points off
     * it. */
    void (*shape)(const kkh_edging_context *work, kkh_vec3 out, kkh_cloth_point *rows);
    uint32_t rows;
    bool stands_apart; /* its first row is not the edge itself */
    int smoothing_passes;
} kkh_edging;

/* Adds a strip of this kind along the edges. */
void kkh_edging_extrude(const kkh_edging_context *work, const kkh_edging *kind, const kkh_cloth_edge *edges,
                        uint32_t count);

static inline void kkh_edging_move(kkh_cloth_point *point, kkh_vec3 out, float along_out, float along_normal)
{
    point->position =
        kkh_v3_add_scaled(kkh_v3_add_scaled(point->position, out, along_out), point->normal, along_normal);
}

#endif
