/* Cloth in motion: a sheet of chains for each garment that hangs, and the state of their simulation. */
#ifndef KKH_SIM_CLOTH_MOTION_H
#define KKH_SIM_CLOTH_MOTION_H

#include "sim/carrier.h"
#include "sim/cloth/figure.h"
#include "sim/cloth/wrap.h"

/* What a point of a sheet has that the solver does not read. */
typedef struct kkh_sheet_point {
    kkh_vec3 rest;
    float width;    /* between its two neighbours, at rest */
    float area;     /* of that by the height between the two above and below */
    float flattest; /* the least share of their depth that its folds keep */
    /* The cell that it lies over, of an earlier sheet or of none. */
    const struct kkh_sheet *beneath;
    kkh_cloth_cage_place over;
    float gap;
} kkh_sheet_point;

/* What a row of a closed sheet must reach round. */
typedef struct kkh_sheet_girth {
    float legs;    /* the length that it needs with the legs together, less what its slits let out */
    uint32_t limb; /* the left one, of the place on the legs that it must hold */
    float along;
} kkh_sheet_girth;

typedef struct kkh_sheet {
    kkh_strands strands;
    kkh_weave weave;
    kkh_sheet_point (*points)[KKH_SHEET_COLUMNS];
    kkh_row_binding *bindings;
    float spare[KKH_CAGE_MOST_ROWS];
    uint32_t girth_count; /* the rows below need not reach round */
    kkh_sheet_girth girths[KKH_CAGE_MOST_ROWS];
    bool may_ride_up;
    float sail;
    kkh_range vertices;
    kkh_wrap wrap;
} kkh_sheet;

/* What a frame says of the figure, in the space of the pelvis at rest. */
typedef struct kkh_cloth_pose {
    kkh_limb limbs[KKH_LIMBS];
    kkh_vec3 up;
    float floor;
} kkh_cloth_pose;

typedef struct kkh_cloth_motion {
    const kkh_solver_kernels *kernels;
    const kkh_wrap_kernels *wrapper;
    float scale;
    uint32_t sheet_count;
    kkh_sheet sheets[KKH_MOST_CAGES];
    kkh_limb limbs[KKH_LIMBS]; /* at rest */
    uint16_t limb_matrices[KKH_LIMBS];
    float ground; /* the soles' height */

    /* The joints that cloth or a limb follows, of which the pelvis is the first. Their matrices are in its
     * space. */
    uint32_t joint_count;
    uint32_t *joints;
    kkh_affine *offered; /* by a frame that is not yet known to be sound */
    kkh_affine *matrices;
    kkh_wrap_matrix *matrix_rows;
    kkh_affine offered_pelvis;

    kkh_cloth_pose simulated;
    bool is_stale; /* the matrices have changed since then */
    kkh_carrier carrier;
} kkh_cloth_motion;

/* The figure must have a cage. NULL if memory ran out. */
kkh_cloth_motion *kkh_cloth_motion_make(kkh_arena *arena, const kkh_figure *figure,
                                        const kkh_carrier *carrier, kkh_kernel kernel);

/* A step is in two parts, of which only the first can fail and only the second changes the cloth. */
kkh_status kkh_cloth_motion_offer(kkh_cloth_motion *cloth, const kkh_moment *moment, kkh_error *error);
void kkh_cloth_motion_step(kkh_cloth_motion *cloth, const kkh_moment *moment);

/* Brings the wrap's nodes to where the sheet is now. */
void kkh_sheet_place_nodes(const kkh_sheet *sheet);

/* Two more rows of nodes follow the sheet's own. Each thigh has a cell there, for the cloth that it holds. */
static inline uint32_t kkh_sheet_thigh_node(const kkh_sheet *sheet, bool is_right)
{
    return sheet->strands.point_count * KKH_NODE_COLUMNS + is_right;
}

void kkh_sheet_place_thigh(const kkh_sheet *sheet, bool is_right, const kkh_affine *matrix);

static inline kkh_point_block *kkh_sheet_block(const kkh_sheet *sheet, uint32_t row, uint32_t column)
{
    return sheet->strands.blocks + (size_t)row * sheet->strands.block_count + column / KKH_BLOCK;
}

static inline kkh_vec3 kkh_sheet_position(const kkh_sheet *sheet, uint32_t row, uint32_t column)
{
    return kkh_lane_get(kkh_sheet_block(sheet, row, column)->position, column % KKH_BLOCK);
}

/* A place on the sheet as it is now, and its normal. */
kkh_vec3 kkh_sheet_surface(const kkh_sheet *sheet, const kkh_cloth_cage_place *place, kkh_vec3 *normal);

static inline void kkh_column_set(float rows[3][KKH_SHEET_COLUMNS], size_t column, kkh_vec3 value)
{
    rows[0][column] = value.x;
    rows[1][column] = value.y;
    rows[2][column] = value.z;
}

static inline kkh_vec3 kkh_column_get(float rows[3][KKH_SHEET_COLUMNS], size_t column)
{
    return kkh_v3(rows[0][column], rows[1][column], rows[2][column]);
}

#endif
