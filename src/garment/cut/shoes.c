/* Shoes and socks. */
#include "garment/cut/grid.h"

enum {
    SHOE_COLUMNS = KKH_SPOKES,
    SOLE_ROWS = 2,
    HEEL_SIDES = 10
};

#define HEEL_TO_BALL 0.14f /* metres */
#define INSTEP_LIFT 0.004f
#define TOE_MARGIN 0.008f
#define VAMP_MARGIN 0.22f /* levels of skin that are kept under a low-cut shoe's edge */

/* Ranges of KKH_GAUGE_DEPTH in a shoe. */
static const kkh_interval behind_instep = {-0.05f, 0.04f};
static const kkh_interval over_toes = {0.09f, 0.125f};

/* Ranges of KKH_GAUGE_LEVEL. */
static const kkh_interval below_trousers = {5.1f, 5.25f};
static const kkh_interval instep_ends = {5.5f, 5.7f};
static const kkh_interval low_shoe_tops = {4.8f, 5.0f}; /* shoes that start lower keep more skin */

/* A footbed, for a shoe that can be seen into. */
static void add_insole(const kkh_cloth_point welt[SHOE_COLUMNS], kkh_cloth *cloth)
{
    const uint32_t first = cloth->point_count;
    for (uint32_t column = 0; column < SHOE_COLUMNS; column++) {
        kkh_cloth_point point = welt[(SHOE_COLUMNS - column) % SHOE_COLUMNS];
        point.normal = kkh_v3(0.0f, 1.0f, 0.0f);
        point.values[KKH_GAUGE_EDGE] = point.values[KKH_GAUGE_NECK] = KKH_LINING;
        kkh_cloth_add_point(cloth, point);
    }
    kkh_grid_close_row(SHOE_COLUMNS, first, 0, cloth);
}

/* It is cut on the flat foot and reaches down through the floor, leaning so that it stands upright once the
 * foot is pitched: see part/heels.h. */
static void add_high_heel(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth_point back,
                          kkh_cloth *cloth)
{
    /* Shares of the heel's length, and the radius there in metres. */
    static const float profile[][2] = {{-0.12f, 0.025f}, {0.12f, 0.021f}, {0.4f, 0.012f},
                                       {0.7f, 0.009f},   {1.0f, 0.008f},  {1.0f, 0.0f}};
    const float sine = kkh_min(piece->high_heel / HEEL_TO_BALL, 0.7f);
    const float cosine = sqrtf(1.0f - sine * sine);
    const kkh_vec3 down = {0.0f, -cosine, sine};
    const kkh_vec3 ahead = {0.0f, sine, cosine};
    const kkh_vec3 seat = {back.position.x, 0.0f, back.position.z + 0.8f * profile[0][1] * cutting->size};
    const uint32_t first = cloth->point_count;
    for (size_t row = 0; row < KKH_COUNT_OF(profile); row++) {
        for (uint32_t side = 0; side < HEEL_SIDES; side++) {
            const float angle = 2.0f * KKH_PI * (float)side / HEEL_SIDES;
            kkh_cloth_point point = back;
            point.normal = kkh_v3_add_scaled(kkh_v3(kkh_sin(angle), 0.0f, 0.0f),
                                             row < 2 ? kkh_v3(0.0f, 0.0f, 1.0f) : ahead, kkh_cos(angle));
            point.position =
                kkh_v3_add_scaled(seat, down, profile[row][0] * piece->high_heel * cutting->size);
            point.position = kkh_v3_add_scaled(point.position, point.normal, profile[row][1] * cutting->size);
            point.values[KKH_POINT_RIGID] = 1.0f;
            point.values[KKH_GAUGE_LEVEL] = KKH_LEVEL_FLOOR;
            point.values[KKH_GAUGE_EDGE] = point.values[KKH_GAUGE_NECK] = KKH_LINING;
            kkh_cloth_add_point(cloth, point);
        }
    }
    for (uint32_t at = 0; at < (KKH_COUNT_OF(profile) - 1) * HEEL_SIDES; at++) {
        const uint32_t here = first + at;
        const uint32_t next = first + at - at % HEEL_SIDES + (at + 1) % HEEL_SIDES;
        kkh_cloth_add_quad(cloth, (uint32_t[]){here, here + HEEL_SIDES, next + HEEL_SIDES, next}, 0);
    }
}

static void cover_toes(const kkh_cutting *cutting, kkh_tube leg)
{
    const kkh_mannequin *mannequin = cutting->mannequin;
    const float start = mannequin->joints[leg][2].z + (over_toes.high + TOE_MARGIN) * cutting->size;
    for (uint32_t index = 0; index < mannequin->cloth.point_count; index++) {
        const kkh_cloth_point *point = &mannequin->cloth.points[index];
        cutting->covered[index] |= point->values[KKH_GAUGE_LEVEL] > KKH_LEVEL_ANKLES && point->skin.z > start;
    }
}

/* Rings follow the slope of the instep only roughly, and its skin is drawn under a low shoe's edge. */
static void lift_over_instep(const kkh_cutting *cutting, kkh_cloth *cloth)
{
    for (uint32_t index = 0; index < cloth->point_count; index++) {
        kkh_cloth_point *point = &cloth->points[index];
        const float level = point->values[KKH_GAUGE_LEVEL];
        const float share = kkh_smoothstep(0.1f, 0.6f, point->normal.y) * kkh_fade_in(below_trousers, level) *
                            kkh_fade_out(instep_ends, level);
        point->position =
            kkh_v3_add_scaled(point->position, point->normal, share * INSTEP_LIFT * cutting->size);
    }
}

/* Lowers the top edge from the heel to the toes. */
static void cut_vamp(const kkh_pattern_piece *piece, kkh_cloth *cloth)
{
    for (uint32_t index = 0; index < cloth->point_count; index++) {
        float *values = cloth->points[index].values;
        const float depth = values[KKH_GAUGE_DEPTH];
        const float open = kkh_fade_in(behind_instep, depth) * kkh_fade_out(over_toes, depth);
        values[KKH_POINT_SCRATCH] =
            values[KKH_GAUGE_LEVEL] - kkh_lerp(piece->level.low - 0.01f, piece->vamp, open);
    }
    kkh_cloth_trim(cloth, KKH_POINT_SCRATCH, (kkh_interval){0.0f, KKH_UNBOUNDED});
}

/* Carries the last row down to the floor, with an arch before the heel and some spring at the toe. */
static void add_sole(const kkh_cutting *cutting, const kkh_pattern_piece *piece, const kkh_grid *layout,
                     kkh_cloth *cloth)
{
    const uint32_t welt = (layout->rows - 1) * layout->columns;
    const float toe = kkh_max(cloth->points[welt].values[KKH_GAUGE_DEPTH], 0.01f);
    const float sole = kkh_max(piece->sole, 0.001f) * cutting->size;
    for (uint32_t row = 0; row < SOLE_ROWS; row++) {
        for (uint32_t column = 0; column < layout->columns; column++) {
            kkh_cloth_point point = cloth->points[welt + column];
            const float ahead = point.values[KKH_GAUGE_DEPTH] / toe;
            const float arch = kkh_smoothstep(0.05f, 0.15f, ahead) * kkh_smoothstep(0.65f, 0.2f, ahead);
            const float spring =
                kkh_smoothstep(0.75f, 1.1f, ahead) * 0.5f * (sole - piece->heel * cutting->size);
            const float front = kkh_smoothstep(0.05f, 0.15f, ahead) * (1.0f - arch);
            point.position.y = -sole + arch * piece->heel * cutting->size + front * spring;
            point.normal = row == 0 ? kkh_v3_unit(kkh_v3(point.normal.x, 0.0f, point.normal.z))
                                    : kkh_v3(0.0f, -1.0f, 0.0f);
            point.values[KKH_POINT_RIGID] = 1.0f;
            point.values[KKH_POINT_SHADE] = row == 0 ? 0.85f : 0.5f;
            kkh_cloth_add_point(cloth, point);
        }
    }
    kkh_grid_join_rows(layout->columns, layout->rows - 1, layout->rows + SOLE_ROWS, cloth);
    kkh_grid_close_row(layout->columns, welt + SOLE_ROWS * layout->columns, 0, cloth);
}

void kkh_cut_shoe(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_tube leg, kkh_cloth *cloth)
{
    const kkh_grid layout = kkh_grid_lay_out(leg, SHOE_COLUMNS, piece->level.low, KKH_LEVEL_FLOOR);
    uint32_t *near = KKH_NEW_RAW(cutting->arena, uint32_t, cutting->mannequin->cloth.point_count);
    kkh_groups neighbours;
    if (!near || !kkh_grid_add(cutting, &layout, near, cloth, &neighbours))
        return;
    kkh_cloth_blur_joints(cloth, &neighbours, 2);
    kkh_grid_gauge_rows(cutting, &layout, cloth);
    kkh_cut_folds(cutting, piece, &neighbours, cloth);
    if (piece->sole > 0.0f && piece->level.low > low_shoe_tops.low)
        lift_over_instep(cutting, cloth);
    add_sole(cutting, piece, &layout, cloth);
    if (cutting->arena->failed)
        return;
    kkh_cloth fittings = {.arena = cutting->arena}; /* which have no edges to measure or hem */
    const kkh_cloth_point *welt = cloth->points + (size_t)(layout.rows - 1) * layout.columns;
    if (kkh_recipe_has_holes(cutting->recipe))
        add_insole(welt, &fittings);
    if (piece->high_heel > 0.0f && cutting->mannequin->changes_shape) /* no other body's feet are pitched */
        add_high_heel(cutting, piece, welt[SHOE_COLUMNS / 2], &fittings);
    if (piece->vamp > 0.0f) {
        cut_vamp(piece, cloth);
        cover_toes(cutting, leg);
    }
    kkh_cut_gauge_edges(cutting, cloth);
    if (fittings.triangle_count > 0)
        kkh_cloth_append(cloth, &fittings, NULL);
    const float top = piece->level.low;
    const float margin =
        top < low_shoe_tops.low ? 0.09f : kkh_lerp(0.3f, 0.4f, kkh_fade_in(low_shoe_tops, top));
    kkh_grid_cover_levels(cutting, leg, kkh_max(top + margin, piece->vamp + VAMP_MARGIN), KKH_UNBOUNDED,
                          0.0f);
}
