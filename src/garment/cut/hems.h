/* Strips of cloth that stand on the edges of a piece: hems, collars and lapels. */
#ifndef KKH_GARMENT_CUT_HEMS_H
#define KKH_GARMENT_CUT_HEMS_H

#include "garment/cut/cut.h"

enum {
    KKH_MOST_EDGING_ROWS = 6
};

typedef struct kkh_hemming {
    const kkh_cutting *cutting;
    const kkh_pattern_piece *piece;
    kkh_cloth *cloth;
    uint32_t face_count; /* its first triangles, which are the piece without any strips */
} kkh_hemming;

typedef struct kkh_edging {
    /* Moves the rows, which start as copies of one point of an edge. `out` lies in the cloth and points off
     * it. */
    void (*shape)(const kkh_hemming *work, kkh_vec3 out, kkh_cloth_point *rows);
    uint32_t rows;
    bool stands_apart; /* its first row is not the edge itself */
    int evening_passes;
} kkh_edging;

void kkh_hem_extrude(const kkh_hemming *work, const kkh_edging *kind, const kkh_cloth_edge *edges,
                     uint32_t count);

/* The first puts points on the neckline where a collar and lapels end, before the second sews them on. */
void kkh_collar_mark(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth);
void kkh_collar_sew(const kkh_hemming *work, const kkh_cloth_edge *edges, uint32_t count);

static inline void kkh_hem_move(kkh_cloth_point *point, kkh_vec3 out, float along_out, float along_normal)
{
    point->position =
        kkh_v3_add_scaled(kkh_v3_add_scaled(point->position, out, along_out), point->normal, along_normal);
}

#endif
