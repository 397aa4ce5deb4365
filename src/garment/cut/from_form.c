/* Skirts and capes: grids on the trunk of the dress form, which take only their joint weights from the skin.
 */
#include "garment/cut/grid.h"

enum {
    SKIRT_COLUMNS = 72,
    CAPE_BLURRING_PASSES = 12
};

/* Levels of a skirt. Its lining closes it below the crotch, so that the skin above can be left out. */
#define LOWEST_LEG_SAMPLE 4.7f /* a hem below it still follows the shin, not the foot */
#define MID_THIGH 3.55f
#define SHORT_SKIRT_HEM 3.45f
#define SHORT_SKIRT_LINING 3.21f
#define LONG_SKIRT_LINING 3.31f
#define LINED_SKIRT_COVERS 3.05f

/* Half the width of the strip down the middle that follows both legs, in metres. */
#define SHARED_AT_HIPS 0.05f
#define SHARED_AT_SHINS 0.09f
#define CAPE_SHARED_WIDTH 0.13f
#define CAPE_STRIDE_ROOM 0.06f /* behind the thighs, for a tunic that swings with them */
#define CAPE_YIELD 0.7f        /* the share of the thighs' swing that it takes */

/* How far round from the side seam a cape begins: 0 at the seam, and 1 at the middle of the back. */
#define CAPE_EDGE_AT_TOP 0.6f
#define CAPE_EDGE_BEHIND_ARMS 0.52f
#define CAPE_EDGE_AT_HEM 0.3f

/* Ranges of KKH_GAUGE_LEVEL. */
static const kkh_interval cape_tops = {0.25f, 0.7f};
static const kkh_interval past_arms = {3.3f, 4.6f};
static const kkh_interval hips_to_legs = {2.7f, 3.15f};   /* a skirt takes on the legs' joints */
static const kkh_interval thighs_to_shins = {3.3f, 4.3f}; /* the strip that follows both legs widens */

/* The `most` strongest joints of a tube's skin at about this level. */
static kkh_influences mean_joints(const kkh_cutting *cutting, kkh_tube tube, float level, uint32_t most,
                                  uint32_t *near)
{
    const kkh_cloth *mannequin = &cutting->mannequin->cloth;
    kkh_influences joints = {0};
    const uint32_t count = kkh_form_grid_gather(mannequin, tube, level, 0.15f, near);
    for (uint32_t index = 0; index < count; index++)
        kkh_influences_add_all(&joints, &mannequin->points[near[index]].joints, 1.0f);
    kkh_influences_normalise(&joints, most);
    return joints;
}

/* Below the hips each half of a skirt goes with its leg, and the middle with both. */
static void follow_legs(const kkh_cutting *cutting, const kkh_form_grid *layout, uint32_t *near,
                        kkh_cloth *cloth)
{
    for (uint32_t row = 0; row < layout->rows; row++) {
        const float level = layout->levels[row];
        const float share = kkh_fade_in(hips_to_legs, level);
        if (share == 0.0f)
            continue;
        kkh_influences legs[2];
        for (int side = 0; side < 2; side++)
            legs[side] = mean_joints(cutting, (kkh_tube)(KKH_TUBE_LEFT_LEG + side),
                                     kkh_min(level, LOWEST_LEG_SAMPLE), share < 1.0f ? 3 : 2, near);
        const float blend =
            kkh_lerp(SHARED_AT_HIPS, SHARED_AT_SHINS, kkh_fade_in(thighs_to_shins, level)) * cutting->size;
        for (uint32_t column = 0; column < layout->columns; column++) {
            kkh_cloth_point *point = &cloth->points[row * layout->columns + column];
            const float right = kkh_smoothstep(blend, -blend, point->position.x - cutting->mannequin->middle);
            const kkh_influences both = kkh_influences_blend(&legs[0], &legs[1], right);
            point->joints = kkh_influences_blend(&point->joints, &both, share);
        }
    }
}

/* A lining across the inside of the skirt, above which the legs can be left out. */
static void line_skirt(const kkh_cutting *cutting, const kkh_form_grid *layout, uint32_t row,
                       kkh_cloth *cloth)
{
    const uint32_t first = cloth->point_count;
    for (uint32_t column = 0; column < layout->columns; column++) {
        kkh_cloth_point point = cloth->points[row * layout->columns + column];
        point.position = kkh_v3_add_scaled(point.position, point.normal,
                                           -(0.002f + 0.004f * (float)cutting->lod) * cutting->size);
        point.normal = kkh_v3(0.0f, -1.0f, 0.0f);
        point.values[KKH_POINT_SHADE] = 0.5f;
        point.values[KKH_GAUGE_EDGE] = point.values[KKH_GAUGE_NECK] = KKH_LINING;
        kkh_cloth_add_point(cloth, point);
    }
    kkh_form_grid_close_row(layout->columns, first, layout->columns / 4, cloth);
}

void kkh_cut_skirt(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth)
{
    const kkh_form_grid layout =
        kkh_form_grid_lay_out(KKH_TUBE_TRUNK, SKIRT_COLUMNS, piece->level.low, piece->level.high);
    uint32_t *near = KKH_NEW_RAW(cutting->arena, uint32_t, cutting->mannequin->cloth.point_count);
    kkh_groups neighbours;
    if (!near || !kkh_form_grid_add(cutting, &layout, near, cloth, &neighbours))
        return;
    follow_legs(cutting, &layout, near, cloth);
    kkh_cloth_blur_joints(cloth, &neighbours, 2);
    kkh_form_grid_gauge_rows(cutting, &layout, cloth);
    kkh_cut_folds(cutting, piece, &neighbours, cloth);
    kkh_cut_shading(cutting, piece, cloth);

    const float lowest_lining =
        kkh_max(piece->level.high - 0.25f,
                piece->level.high > SHORT_SKIRT_HEM ? LONG_SKIRT_LINING : SHORT_SKIRT_LINING);
    uint32_t lining = layout.rows - 1;
    while (lining > 0 && layout.levels[lining] > lowest_lining)
        lining--;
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
    if (is_lined)
        line_skirt(cutting, &layout, lining, cloth);
    const bool hangs_from_top = piece > cutting->recipe->pieces && piece[-1].level.high >= piece->level.low;
    kkh_form_grid_cover_levels(cutting, KKH_TUBE_TRUNK, piece->level.low + (hangs_from_top ? -0.15f : 0.1f),
                               is_lined ? kkh_max(layout.levels[lining] - 0.15f, LINED_SKIRT_COVERS)
                                        : kkh_min(piece->level.high - 0.15f, KKH_LEVEL_SEAT),
                               piece->opening);
}

/* A cape hangs from the hips and only yields to the thighs, or a stride would draw it in between the legs. */
static void yield_to_thighs(const kkh_cutting *cutting, const kkh_form_grid *layout, uint32_t *near,
                            kkh_cloth *cloth)
{
    const kkh_influences hips = mean_joints(cutting, KKH_TUBE_TRUNK, KKH_LEVEL_HIP_BONES, 1, near);
    const kkh_influences left = mean_joints(cutting, KKH_TUBE_LEFT_LEG, MID_THIGH, 1, near);
    const kkh_influences right = mean_joints(cutting, KKH_TUBE_RIGHT_LEG, MID_THIGH, 1, near);
    const float blend = CAPE_SHARED_WIDTH * cutting->size;
    for (uint32_t index = 0; index < layout->rows * layout->columns; index++) {
        kkh_cloth_point *point = &cloth->points[index];
        const float level = point->values[KKH_GAUGE_LEVEL];
        const kkh_influences thighs = kkh_influences_blend(
            &left, &right, kkh_smoothstep(blend, -blend, point->position.x - cutting->mannequin->middle));
        const kkh_influences below =
            kkh_influences_blend(&hips, &thighs, CAPE_YIELD * kkh_fade_in(hips_to_legs, level));
        point->joints = kkh_influences_blend(&point->joints, &below,
                                             kkh_smoothstep(KKH_LEVEL_WAIST, KKH_LEVEL_SEAT, level));
    }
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
    yield_to_thighs(cutting, &layout, near, cloth);
    kkh_cloth_blur_joints(cloth, &neighbours, CAPE_BLURRING_PASSES);
    kkh_form_grid_gauge_rows(cutting, &layout, cloth);
    kkh_cut_folds(cutting, piece, &neighbours, cloth);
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
