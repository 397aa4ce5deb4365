/* Which surfaces keep their own material, and which are merged into one draw with an atlas. */
#ifndef KKH_BUDGET_DRAWS_H
#define KKH_BUDGET_DRAWS_H

#include "budget/atlas.h"

typedef struct kkh_draw_plan {
    uint32_t draw_count;
    uint32_t *draw_of;    /* for each of the source's surfaces; KKH_NONE for an empty one */
    bool *is_merged;      /* for each draw */
    uint32_t atlas_bytes; /* the most that each merged draw may take */
} kkh_draw_plan;

/* It reads the materials, and no triangle. Draws are in the order of their first surfaces. A surface that is
 * merged with no other still gets an atlas, which makes its images smaller. False if memory ran out. */
bool kkh_plan_draws(kkh_arena *scratch, const kkh_body *source, const kkh_budget *budget,
                    kkh_draw_plan *plan);

/* How a material is drawn under a budget, were it to keep a draw of its own. */
kkh_material kkh_material_under(const kkh_material *material, const kkh_budget *budget);

#endif
