/* Skirts and capes: grids on the trunk of the dress form, which take only their joint weights from the skin.
 */
#include "garment/cut/grid.h"
#include "garment/cut/hanging.h"
#include "garment/cut/lining.h"
#include "garment/cut/slits.h"

enum {
    SKIRT_COLUMNS = 72,
    CAPE_BLURRING_PASSES = 12
};

/* Levels of a skirt. Its lining closes it below the crotch, so that the skin above can be left out. */
#define MID_THIGH 3.55f
#define KNEE_LENGTH 4.2f
#define SHORT_SKIRT_HEM 3.35f
#define SHORT_SKIRT_LINING 3.21f
#define LONG_SKIRT_LINING 3.31f
#define LINING_RISE 0.27f   /* at least, from the hem */
#define LOWEST_LINING 3.61f /* a swinging skirt can bare the knees, so they are always drawn */
#define DRAWN_UNDER_EDGE 0.15f
#define ABOVE_SLIT_LINING 0.05f /* is drawn, where a slit has raised the lining */
#define BELOW_BASE_LAYER 3.16f  /* a skirt that hides less would need the base layer under it */
#define STRIDE_LIFT 0.08f       /* a stride bares this much more of the thigh under a short skirt */

/* In a crouch one can look up under a slit skirt that has no lining, as far as this level and this many
 * metres from the middle. A coat's lap sinks into the belly, so a shirt must end lower there. */
#define ABOVE_LAP 2.2f
#define ABOVE_COAT_LAP 2.27f
#define SEEN_LAP 0.02f

#define SEAM_STEP 0.002f
#define COAT_ROOM 0.012f
#define CAPE_STRIDE_ROOM 0.06f /* behind the thighs, for a tunic that swings with them */

/* How far round from the side seam a cape begins: 0 at the seam, and 1 at the middle of the back. */
#define CAPE_EDGE_AT_TOP 0.6f
#define CAPE_EDGE_BEHIND_ARMS 0.52f
#define CAPE_EDGE_AT_HEM 0.3f

/* Ranges of KKH_GAUGE_LEVEL. */
static const kkh_interval below_belt = {2.15f, 2.3f};
static const kkh_interval below_seam = {0.0f, 0.15f};
static const kkh_interval cape_tops = {0.25f, 0.7f};
static const kkh_interval past_arms = {3.3f, 4.6f};

/* A stride draws the front of a coat back into what is under it. Room all round would make a bell of it. */
static void deepen_coat(const kkh_cutting *cutting, kkh_cloth *cloth)
{
    for (uint32_t index = 0; index < cloth->point_count; index++) {
        kkh_cloth_point *point = &cloth->points[index];
        point->position.z += COAT_ROOM * cutting->size * kkh_max(point->values[KKH_POINT_TRUNK_V], 0.0f) *
                             kkh_fade_in(below_belt, point->values[KKH_GAUGE_LEVEL]);
    }
}

/* Where a coat's skirt lies level with its top, the two would show through each other in patches. */
static void sink_under_top(const kkh_cutting *cutting, float top_hem, kkh_cloth *cloth)
{
    for (kkh_cloth_point *point = cloth->points; point < cloth->points + cloth->point_count; point++) {
        const float under = kkh_fade_out(below_seam, point->values[KKH_GAUGE_LEVEL] - top_hem);
        point->position =
            kkh_v3_add_scaled(point->position, point->normal, -SEAM_STEP * cutting->size * under);
    }
}

/* It lies no lower than the top of any slit. */
static uint32_t lining_row(const kkh_pattern_piece *piece, const kkh_form_grid *layout, float highest_slit)
{
    const float lowest =
        kkh_max(kkh_min(piece->level.high - LINING_RISE, LOWEST_LINING),
                piece->level.high > SHORT_SKIRT_HEM ? LONG_SKIRT_LINING : SHORT_SKIRT_LINING);
    uint32_t row = layout->rows - 1;
    while (row > 0 && layout->levels[row] > kkh_min(lowest, highest_slit))
        row--;
    return row;
}

/* The level down to which a skirt without slits leaves the legs out. */
static float hidden_by_lining(const kkh_pattern_piece *piece, const kkh_form_grid *layout)
{
    const float level = layout->levels[lining_row(piece, layout, KKH_UNBOUNDED)] - DRAWN_UNDER_EDGE;
    return level -
           (piece->level.high < KNEE_LENGTH ? kkh_clamp(level - BELOW_BASE_LAYER, 0.0f, STRIDE_LIFT) : 0.0f);
}

void kkh_cut_skirt(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth)
{
    const kkh_form_grid layout =
        kkh_form_grid_lay_out(KKH_TUBE_TRUNK, SKIRT_COLUMNS, piece->level.low, piece->level.high);
    uint32_t *near = KKH_NEW_RAW(cutting->arena, uint32_t, cutting->mannequin->cloth.point_count);
    kkh_groups neighbours;
    if (!near || !kkh_form_grid_add(cutting, &layout, near, cloth, &neighbours))
        return;
    kkh_cloth_blur_joints(cloth, &neighbours, 2);
    kkh_form_grid_gauge_rows(cutting, &layout, cloth);
    const bool is_coat = cutting->recipe->slot == KKH_GARMENT_OUTER && cutting->recipe->folds > 0.0f &&
                         piece->level.high < KKH_LEVEL_CALVES; /* and neither armour nor a kimono */
    if (is_coat)
        deepen_coat(cutting, cloth);
    if (piece->opening > 0.0f && piece > cutting->recipe->pieces) /* no belt hides its seam */
        sink_under_top(cutting, piece[-1].level.high, cloth);
    kkh_cut_folds(cutting, piece, &neighbours, cloth);
    kkh_cut_shading(cutting, piece, cloth);

    const kkh_slitting slits = kkh_cut_slits(cutting, piece, &layout, cloth);
    const uint32_t lining = lining_row(piece, &layout, slits.highest);
    const bool is_lined = piece->opening <= 0.0f && layout.levels[lining] > KKH_LEVEL_THIGH_TOPS;
    if (piece->opening > 0.0f) {
        for (uint32_t index = 0; index < cloth->point_count; index++) {
            float *values = cloth->points[index].values;
            values[KKH_POINT_SCRATCH] =
                kkh_max(values[KKH_GAUGE_ACROSS] - piece->opening, -values[KKH_GAUGE_DEPTH]);
        }
        kkh_cloth_trim(cloth, KKH_POINT_SCRATCH, (kkh_interval){0.0f, KKH_UNBOUNDED});
    }
    kkh_cut_gauge_edges(cutting, cloth);
    kkh_cut_underlaps(cutting, &layout, &slits, cloth);
    const float hidden_to =
        is_lined ? kkh_min(hidden_by_lining(piece, &layout), layout.levels[lining] - ABOVE_SLIT_LINING)
                 : kkh_min(kkh_min(piece->level.high, slits.highest) - DRAWN_UNDER_EDGE, KKH_LEVEL_SEAT);
    kkh_cut_skirt_weights(cutting, piece, hidden_to, cloth);
    if (is_lined)
        kkh_cut_lining(cutting, &layout, lining,
                       piece->flutes > 0.01f && cutting->lod < 3 ? piece->flutes : 0.0f, near, cloth);
    const float hidden_from = piece->level.low + (kkh_cut_is_sewn_on(cutting->recipe, piece) ? -0.15f : 0.1f);
    kkh_form_grid_cover_levels(cutting, KKH_TUBE_TRUNK, hidden_from,
                               kkh_min(hidden_to, is_coat ? ABOVE_COAT_LAP : ABOVE_LAP), piece->opening);
    kkh_form_grid_cover_levels(cutting, KKH_TUBE_TRUNK, hidden_from, hidden_to,
                               !is_lined && slits.count > 0 ? kkh_max(piece->opening, SEEN_LAP)
                                                            : piece->opening);
}

/* It comes out from under the cloth on the shoulders, and hangs behind the arms. It hides nothing. */
void kkh_cut_cape(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth)
{
    const kkh_form_grid layout =
        kkh_form_grid_lay_out(KKH_TUBE_TRUNK, SKIRT_COLUMNS, piece->level.low, piece->level.high);
    uint32_t *near = KKH_NEW_RAW(cutting->arena, uint32_t, cutting->mannequin->cloth.point_count);
    kkh_groups neighbours;
    if (!near || !kkh_form_grid_add(cutting, &layout, near, cloth, &neighbours))
        return;
    kkh_form_grid_gauge_rows(cutting, &layout, cloth);
    kkh_cut_folds(cutting, piece, &neighbours, cloth);
    kkh_cut_cape_weights(cutting, cloth);
    kkh_cloth_blur_joints(cloth, &neighbours, CAPE_BLURRING_PASSES);
    for (uint32_t index = 0; index < cloth->point_count; index++) {
        kkh_cloth_point *point = &cloth->points[index];
        float *values = point->values;
        point->position.z -= CAPE_STRIDE_ROOM * cutting->size *
                             kkh_smoothstep(KKH_LEVEL_ARMPITS, MID_THIGH, values[KKH_GAUGE_LEVEL]);
        const float under_yoke = kkh_fade_out(cape_tops, values[KKH_GAUGE_LEVEL]);
        point->position = kkh_v3_add_scaled(point->position, point->normal,
                                            -1.2f * under_yoke * under_yoke * cutting->thickness);
        values[KKH_POINT_SCRATCH] =
            -values[KKH_POINT_TRUNK_V] -
            kkh_lerp(kkh_lerp(CAPE_EDGE_BEHIND_ARMS, CAPE_EDGE_AT_TOP, under_yoke), CAPE_EDGE_AT_HEM,
                     kkh_fade_in(past_arms, values[KKH_GAUGE_LEVEL]));
    }
    kkh_cloth_trim(cloth, KKH_POINT_SCRATCH, (kkh_interval){0.0f, KKH_UNBOUNDED});
    kkh_cut_gauge_edges(cutting, cloth);
}
