/* A garment's mesh follows its sheet: each vertex keeps its offset from a place on it, in the sheet's own
 * axes there. It is then carried back through its skinning, so that the game can skin it as ever. */
#ifndef KKH_SIM_CLOTH_WRAP_H
#define KKH_SIM_CLOTH_WRAP_H

#include "sim/solver.h"

enum {
    KKH_NODE_COLUMNS = KKH_SHEET_COLUMNS + 1 /* the first comes again at the end */
};

/* A point of the sheet. */
typedef struct kkh_wrap_node {
    kkh_vec3 position;
    float relief; /* the share of their depth that folds keep; they flatten as the cloth is pulled taut */
    kkh_vec3 normal;
    float unused;
    kkh_vec3 down;
    float also_unused;
} kkh_wrap_node;

/* A skinning matrix by rows. */
typedef struct kkh_wrap_matrix {
    float rows[3][4];
} kkh_wrap_matrix;

typedef struct kkh_wrap_block {
    float rest[3][KKH_BLOCK];
    float rest_normal[3][KKH_BLOCK];
    float offset[3][KKH_BLOCK]; /* around, down and out */
    float normal[3][KKH_BLOCK]; /* likewise */
    float around[KKH_BLOCK], down[KKH_BLOCK];
    float share[KKH_BLOCK]; /* of the sheet's say; the rest is skinning's */
    float weights[4][KKH_BLOCK];
    uint32_t matrices[4][KKH_BLOCK];
    uint32_t node[KKH_BLOCK]; /* at the first corner of its cell */
    uint32_t slot_count;      /* the most weights of any vertex; 0 if none follows the sheet */
} kkh_wrap_block;

typedef struct kkh_wrap {
    uint32_t vertex_count;
    kkh_wrap_block *blocks;
    kkh_wrap_node *nodes;
} kkh_wrap;

/* How one row of the sheet itself is skinned. */
typedef struct kkh_row_binding {
    float rest[3][KKH_SHEET_COLUMNS];
    float facing[3][KKH_SHEET_COLUMNS];
    float weights[4][KKH_SHEET_COLUMNS];
    uint32_t matrices[4][KKH_SHEET_COLUMNS];
} kkh_row_binding;

typedef struct kkh_wrap_kernels {
    /* Writes the row's skinned places after the frame, and its `facing` and `down`. */
    void (*skin_row)(const kkh_row_binding *binding, const kkh_wrap_matrix *matrices, kkh_sheet_row *row);
    /* Fills in the offsets and normals, from the nodes at rest. */
    void (*bind)(const kkh_wrap *wrap);
    void (*write)(const kkh_wrap *wrap, const kkh_wrap_matrix *matrices, char *positions, char *normals,
                  size_t stride);
} kkh_wrap_kernels;

KKH_DECLARE_WIDE(kkh_wrap_kernels, kkh_wrapper);

#endif
