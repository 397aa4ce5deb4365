/* A dressed body as cloth sees it: its landmarks, capsules for its limbs, and the garments that hang. */
#ifndef KKH_SIM_CLOTH_FIGURE_H
#define KKH_SIM_CLOTH_FIGURE_H

#include "body/roles.h"
#include "geometry/triangles.h"
#include "part/part.h"
#include "sim/solver.h"

#include <kkhuman/sway.h>

enum {
    KKH_MOST_CAGES = KKH_MAX_SWAY_RANGES - 1,
    KKH_CAGE_MOST_ROWS = 24
};

/* One garment of a body. */
typedef struct kkh_worn_mesh {
    const kkh_part *part;
    uint32_t first_vertex; /* in the whole body */
    kkh_range drawn;       /* its vertices in the body that the game draws */
} kkh_worn_mesh;

typedef struct kkh_figure_source {
    const kkh_body *whole; /* with its hidden skin, on the rig of `drawn` */
    const kkh_body *drawn;
    uint32_t garment_count;
    const kkh_worn_mesh *garments; /* innermost first */
} kkh_figure_source;

typedef struct kkh_cloth_cage_point {
    kkh_vec3 position;
    float depth; /* how far the cloth's folds lie inside and outside it */
    uint16_t joints[4];
    float weights[4];
} kkh_cloth_cage_point;

/* A coarse grid through the middle of a garment's folds. Its rows are level, and the first is where the cloth
 * leaves the body. Its columns run from the front round by the left. */
typedef struct kkh_cloth_cage {
    kkh_range drawn; /* the garment's vertices */
    bool is_cape;
    bool is_closed;
    bool may_ride_up; /* the knees and shins under it are drawn, which an artist's garment does not promise */
    float first_angle, last_angle; /* of the columns; a closed cage's last is its first again */
    float top, hem;
    float highest_hem; /* to which it may ride up */
    uint32_t row_count;
    float
        spare[KKH_CAGE_MOST_ROWS]; /* the length of the cloth round each row, folds and all, over the row's */
    kkh_cloth_cage_point points[KKH_CAGE_MOST_ROWS][KKH_SHEET_COLUMNS];
} kkh_cloth_cage;

typedef struct kkh_figure {
    const kkh_body *whole, *drawn;
    kkh_roles roles;
    float scale;                             /* of its legs, beside an ordinary person's */
    kkh_vec3 shoulders, hips, knees, ankles; /* each midway between the two joints */
    float crotch;                            /* a height */
    kkh_limb limbs[KKH_LIMBS];
    uint32_t limb_joints[KKH_LIMBS];
    uint32_t cage_count;
    kkh_cloth_cage *cages[KKH_MOST_CAGES]; /* innermost first */
} kkh_figure;

/* It goes by the garments' shapes alone, so it serves an artist's too. A body that is no humanoid has no
 * cages. NULL if memory ran out. */
kkh_figure *kkh_figure_survey(kkh_arena *arena, const kkh_figure_source *source);

/* The sum of a vertex's weights on the arms. */
float kkh_figure_arm_weight(const kkh_figure *figure, const kkh_body *body, size_t vertex);

/* NULL for a garment that does not hang, or if memory ran out. */
kkh_cloth_cage *kkh_cloth_cage_fit(kkh_arena *arena, const kkh_figure *figure, const kkh_worn_mesh *garment);

/* The cell of a cage that a point lies by. */
typedef struct kkh_cloth_cage_place {
    uint32_t row, column;
    float down, around; /* from 0 to 1 across the cell */
    float share;        /* 1 beside the cage, fading to 0 at its top and beyond its open edges */
    bool is_in_thigh;   /* as the cuff of a lining is. Its share is then 0 */
} kkh_cloth_cage_place;

kkh_cloth_cage_place kkh_cloth_cage_locate(const kkh_figure *figure, const kkh_cloth_cage *cage,
                                           kkh_vec3 point);
/* The same for a vertex of the drawn body. A sleeve's share is 0. */
kkh_cloth_cage_place kkh_cloth_cage_locate_vertex(const kkh_figure *figure, const kkh_cloth_cage *cage,
                                                  size_t vertex);

/* The level direction from the middle of the body to a column. */
kkh_vec3 kkh_cloth_cage_outward(const kkh_cloth_cage *cage, uint32_t column);

/* The column after this one for a `step` of 1, and before it for -1; or at an open edge, itself. `gaps` has a
 * bit for each column that is not joined to the next. */
static inline uint32_t kkh_column_beside(uint32_t gaps, uint32_t column, int step)
{
    const uint32_t beside = (uint32_t)((int)column + step + KKH_SHEET_COLUMNS) % KKH_SHEET_COLUMNS;
    return gaps >> (step > 0 ? column : beside) & 1 ? column : beside;
}

static inline uint32_t kkh_cloth_cage_gaps(const kkh_cloth_cage *cage)
{
    return cage->is_closed ? 0 : 1u << (KKH_SHEET_COLUMNS - 1);
}

/* How far outside the limb a point is. */
static inline float kkh_limb_distance(const kkh_limb *limb, kkh_vec3 point)
{
    const kkh_collider *capsule = &limb->capsule;
    const float t = kkh_nearest_on_segment(capsule->start, kkh_v3_add(capsule->start, capsule->run), point);
    return kkh_v3_length(kkh_collider_offset(capsule, point)) - capsule->radius - t * limb->growth;
}

#endif
