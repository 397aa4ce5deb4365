/* Skirts, capes, shoes and socks: pieces that are a grid on the dress form, and take only their joint weights
 * from the skin. */
#include "garment/cut/cut.h"
#include "geometry/aabb_tree.h"

enum {
    SKIRT_COLUMNS = 72,
    SHOE_COLUMNS = KKH_SPOKES,
    SOLE_ROWS = 2,
    HEEL_SIDES = 10,
    CAPE_BLURRING_PASSES = 12,
    MOST_ROWS = KKH_RINGS + 2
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
static const kkh_interval cape_tops = {0.25f, 0.7f};
static const kkh_interval past_arms = {3.3f, 4.6f};
static const kkh_interval hips_to_legs = {2.7f, 3.15f};   /* a skirt takes on the legs' joints */
static const kkh_interval thighs_to_shins = {3.3f, 4.3f}; /* the strip that follows both legs widens */
static const kkh_interval low_shoe_tops = {4.8f, 5.0f};   /* shoes that start lower keep more skin */

typedef struct grid {
    kkh_tube tube;
    uint32_t columns;
    uint32_t rows;
    float levels[MOST_ROWS];
} grid;

/* A row at each end, and one at each ring between. */
static grid lay_out(kkh_tube tube, uint32_t columns, float top, float bottom)
{
    grid layout = {.tube = tube, .columns = columns, .rows = 1, .levels = {top}};
    for (uint32_t ring = 0; ring < KKH_RINGS; ring++) {
        const float level = kkh_ring_place(tube, ring);
        if (level > top + 0.02f && level < bottom - 0.02f)
            layout.levels[layout.rows++] = level;
    }
    KKH_ASSERT(layout.rows < MOST_ROWS);
    layout.levels[layout.rows++] = bottom;
    return layout;
}

/* Lists the mannequin's points of this tube that are within `reach` of a level, or failing that further off.
 */
static uint32_t gather(const kkh_cloth *mannequin, kkh_tube tube, float level, float reach, uint32_t *found)
{
    uint32_t count = 0;
    for (int attempt = 0; count == 0 && attempt < 8; attempt++) {
        for (uint32_t index = 0; index < mannequin->point_count; index++) {
            const kkh_cloth_point *point = &mannequin->points[index];
            if (fabsf(point->values[KKH_GAUGE_LEVEL] - level) < reach &&
                (tube == KKH_TUBE_TRUNK ? point->values[KKH_GAUGE_SLEEVE] < 0.25f
                                        : kkh_point_limb(point) == tube))
                found[count++] = index;
        }
        reach *= 2.0f;
    }
    if (count == 0)
        found[count++] = 0;
    return count;
}

static kkh_cloth_point grid_point(const kkh_cutting *cutting, const grid *layout, float level,
                                  uint32_t column)
{
    const float angle = 2.0f * KKH_PI * (float)column / (float)layout->columns;
    kkh_cloth_point point = {0};
    float *values = point.values;
    values[KKH_GAUGE_LEVEL] = level;
    values[KKH_GAUGE_EDGE] = values[KKH_GAUGE_NECK] = values[KKH_POINT_SHADE] = 1.0f;
    values[KKH_POINT_SCRATCH] = 0.5f; /* for blurring its joints */
    values[KKH_POINT_SIDE] = layout->tube == KKH_TUBE_RIGHT_LEG ? -1.0f : 1.0f;
    values[KKH_POINT_LIMB_CHART] = layout->tube == KKH_TUBE_TRUNK ? 0.0f : 1.0f;
    values[KKH_POINT_TRUNK_U] = values[KKH_POINT_LIMB_U] = kkh_sin(angle);
    values[KKH_POINT_TRUNK_V] = values[KKH_POINT_LIMB_V] = kkh_cos(angle);
    values[layout->tube == KKH_TUBE_TRUNK ? KKH_POINT_TRUNK_WEIGHT : KKH_POINT_LIMB_WEIGHT] = 1.0f;
    const kkh_cloth_binding binding = kkh_cut_binding(cutting, &point);
    point.normal = kkh_v3_unit(binding.normal);
    point.position = kkh_v3_add_scaled(binding.position, point.normal, cutting->thickness);

    return point;
}

/* Adds a row of points, each of which takes its joints and anchor from the nearest skin at about its level.
 */
static void add_row(const kkh_cutting *cutting, const grid *layout, float level, uint32_t *near,
                    kkh_cloth *cloth)
{
    const kkh_cloth *mannequin = &cutting->mannequin->cloth;
    const uint32_t count =
        gather(mannequin, layout->tube, level, level > KKH_LEVEL_ANKLES ? 0.3f : 0.1f, near);
    kkh_arena scratch = kkh_arena_make(&cutting->arena->allocator);
    float *positions = KKH_NEW_RAW(&scratch, float, 3 * (size_t)count);
    for (uint32_t index = 0; positions && index < count; index++)
        kkh_v3_put(positions, index, mannequin->points[near[index]].skin);
    kkh_aabb_tree tree = {0};
    if (!positions || !kkh_aabb_tree_of_points(&scratch, positions, NULL, count, &tree))
        cutting->arena->failed = true;
    for (uint32_t column = 0; column < layout->columns; column++) {
        kkh_cloth_point point = grid_point(cutting, layout, level, column);
        const uint32_t found = kkh_nearest(&tree, point.position, INFINITY, NULL).item;
        const kkh_cloth_point *nearest = &mannequin->points[near[found == KKH_NONE ? 0 : found]];
        point.skin = nearest->skin;
        point.anchor = nearest->anchor;
        point.follows = nearest->follows;
        point.joints = nearest->joints;
        kkh_cloth_add_point(cloth, point);
    }
    kkh_arena_release(&scratch);
}

static void join_rows(uint32_t columns, uint32_t first_row, uint32_t end_row, kkh_cloth *cloth)
{
    for (uint32_t row = first_row; row + 1 < end_row; row++) {
        for (uint32_t column = 0; column < columns; column++) {
            const uint32_t here = row * columns + column;
            const uint32_t next = row * columns + (column + 1) % columns;
            kkh_cloth_add_quad(cloth,
                               column < columns / 2
                                   ? (uint32_t[]){here, here + columns, next + columns, next}
                                   : (uint32_t[]){next, here, here + columns, next + columns},
                               0);
        }
    }
}

/* False if memory ran out. */
static bool add_grid(const kkh_cutting *cutting, const grid *layout, uint32_t *near, kkh_cloth *cloth,
                     kkh_groups *neighbours)
{
    for (uint32_t row = 0; row < layout->rows; row++)
        add_row(cutting, layout, layout->levels[row], near, cloth);
    join_rows(layout->columns, 0, layout->rows, cloth);
    return !cutting->arena->failed && kkh_cloth_neighbours(cloth, neighbours);
}

/* Closes a row from below, with strips between the columns on either side of `pole`. */
static void close_row(uint32_t columns, uint32_t first_point, uint32_t pole, kkh_cloth *cloth)
{
    for (uint32_t step = 0; step < columns / 2; step++) {
        const uint32_t corners[4] = {first_point + (pole + step + 1) % columns,
                                     first_point + (pole + step) % columns,
                                     first_point + (pole + columns - step) % columns,
                                     first_point + (pole + columns - step - 1) % columns};
        kkh_cloth_add_quad(cloth, corners, 0);
    }
}

static void cover_levels(const kkh_cutting *cutting, kkh_tube tube, float top, float bottom, float opening)
{
    const kkh_cloth *mannequin = &cutting->mannequin->cloth;
    for (uint32_t index = 0; index < mannequin->point_count; index++) {
        const kkh_cloth_point *point = &mannequin->points[index];
        const float *values = point->values;
        const bool bare =
            opening > 0.0f && values[KKH_GAUGE_DEPTH] > 0.0f &&
            values[KKH_GAUGE_ACROSS] < opening + (cutting->lod == 3 ? 5.0f : 2.0f) * KKH_KEPT_SKIN;
        if (values[KKH_GAUGE_LEVEL] > top && values[KKH_GAUGE_LEVEL] < bottom && !bare &&
            (tube == KKH_TUBE_TRUNK ? values[KKH_GAUGE_SLEEVE] < 0.25f : kkh_point_limb(point) == tube))
            cutting->covered[index] = true;
    }
}

/* The `most` strongest joints of a tube's skin at about this level. */
static kkh_influences mean_joints(const kkh_cutting *cutting, kkh_tube tube, float level, uint32_t most,
                                  uint32_t *near)
{
    const kkh_cloth *mannequin = &cutting->mannequin->cloth;
    kkh_influences joints = {0};
    const uint32_t count = gather(mannequin, tube, level, 0.15f, near);
    for (uint32_t index = 0; index < count; index++)
        kkh_influences_add_all(&joints, &mannequin->points[near[index]].joints, 1.0f);
    kkh_influences_normalise(&joints, most);
    return joints;
}

/* Below the hips each half of a skirt goes with its leg, and the middle with both. */
static void follow_legs(const kkh_cutting *cutting, const grid *layout, uint32_t *near, kkh_cloth *cloth)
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
static void line_skirt(const kkh_cutting *cutting, const grid *layout, uint32_t row, kkh_cloth *cloth)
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
    close_row(layout->columns, first, layout->columns / 4, cloth);
}

/* Sets the gauges that are measured from the middle of each row, or in a shoe from the ankle. */
static void gauge_rows(const kkh_cutting *cutting, const grid *layout, kkh_cloth *cloth)
{
    const bool is_skirt = layout->tube == KKH_TUBE_TRUNK;
    const kkh_vec3 ankle = cutting->mannequin->joints[layout->tube][2];
    for (uint32_t first = 0; first < cloth->point_count; first += layout->columns) {
        kkh_cloth_point *row = &cloth->points[first];
        const kkh_vec3 middle = kkh_v3_lerp(row[0].position, row[layout->columns / 2].position, 0.5f);
        const float side_z = row[layout->columns / 4].position.z;
        for (uint32_t column = 0; column < layout->columns; column++) {
            const kkh_vec3 position = row[column].position;
            row[column].values[KKH_GAUGE_ACROSS] = fabsf(position.x - middle.x) / cutting->size;
            row[column].values[KKH_GAUGE_DEPTH] =
                (position.z - (is_skirt ? side_z : ankle.z)) / cutting->size;
        }
    }
}

void kkh_cut_skirt(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth)
{
    const grid layout = lay_out(KKH_TUBE_TRUNK, SKIRT_COLUMNS, piece->level.low, piece->level.high);
    uint32_t *near = KKH_NEW_RAW(cutting->arena, uint32_t, cutting->mannequin->cloth.point_count);
    kkh_groups neighbours;
    if (!near || !add_grid(cutting, &layout, near, cloth, &neighbours))
        return;
    follow_legs(cutting, &layout, near, cloth);
    kkh_cloth_blur_joints(cloth, &neighbours, 2);
    gauge_rows(cutting, &layout, cloth);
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
    cover_levels(cutting, KKH_TUBE_TRUNK, piece->level.low + (hangs_from_top ? -0.15f : 0.1f),
                 is_lined ? kkh_max(layout.levels[lining] - 0.15f, LINED_SKIRT_COVERS)
                          : kkh_min(piece->level.high - 0.15f, KKH_LEVEL_SEAT),
                 piece->opening);
}

/* A cape hangs from the hips and only yields to the thighs, or a stride would draw it in between the legs. */
static void yield_to_thighs(const kkh_cutting *cutting, const grid *layout, uint32_t *near, kkh_cloth *cloth)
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
    const grid layout = lay_out(KKH_TUBE_TRUNK, SKIRT_COLUMNS, piece->level.low, piece->level.high);
    uint32_t *near = KKH_NEW_RAW(cutting->arena, uint32_t, cutting->mannequin->cloth.point_count);
    kkh_groups neighbours;
    if (!near || !add_grid(cutting, &layout, near, cloth, &neighbours))
        return;
    yield_to_thighs(cutting, &layout, near, cloth);
    kkh_cloth_blur_joints(cloth, &neighbours, CAPE_BLURRING_PASSES);
    gauge_rows(cutting, &layout, cloth);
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
    close_row(SHOE_COLUMNS, first, 0, cloth);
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
static void add_sole(const kkh_cutting *cutting, const kkh_pattern_piece *piece, const grid *layout,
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
    join_rows(layout->columns, layout->rows - 1, layout->rows + SOLE_ROWS, cloth);
    close_row(layout->columns, welt + SOLE_ROWS * layout->columns, 0, cloth);
}

void kkh_cut_shoe(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_tube leg, kkh_cloth *cloth)
{
    const grid layout = lay_out(leg, SHOE_COLUMNS, piece->level.low, KKH_LEVEL_FLOOR);
    uint32_t *near = KKH_NEW_RAW(cutting->arena, uint32_t, cutting->mannequin->cloth.point_count);
    kkh_groups neighbours;
    if (!near || !add_grid(cutting, &layout, near, cloth, &neighbours))
        return;
    kkh_cloth_blur_joints(cloth, &neighbours, 2);
    gauge_rows(cutting, &layout, cloth);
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
    cover_levels(cutting, leg, kkh_max(top + margin, piece->vamp + VAMP_MARGIN), KKH_UNBOUNDED, 0.0f);
}
