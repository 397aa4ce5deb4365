/* Shoes and socks. */
#include "garment/cut/grid.h"
#include "geometry/aabb_tree.h"

#include <string.h>

enum {
    SHOE_COLUMNS = KKH_SPOKES,
    SOLE_ROWS = 2,
    HEEL_SIDES = 10
};

#define HEEL_TO_BALL 0.14f /* metres */
#define SOCK_ROOM 0.0012f
#define SHOE_ROOM 0.003f /* for a sock */
#define TOE_MARGIN 0.008f
#define LAST_SLIMMING 0.005f
#define TOE_NARROWING 0.3f   /* the share of its width that the tip loses */
#define VAMP_MARGIN 0.22f    /* levels of skin that are kept under a low-cut shoe's edge */
#define SKIN_ABOVE_TOP 0.25f /* and that are searched above any shoe */

#define SPRING 0.5f /* the share of the sole under the ball by which the toe lifts */
#define WELT_SHADE 0.85f
#define TREAD_SHADE 0.5f

/* Ranges of KKH_GAUGE_DEPTH in a shoe. */
static const kkh_interval behind_instep = {-0.05f, 0.04f};
static const kkh_interval over_toes = {0.09f, 0.125f};
static const kkh_interval heel_to_ball = {0.02f, 0.14f};
static const kkh_interval toe_box = {0.09f, 0.21f};
static const kkh_interval beyond_vamp = {0.145f, 0.185f};

/* Shares of the way from the ankle to the toe. */
static const kkh_interval heel_breast = {0.05f, 0.15f};
static const kkh_interval shank = {0.2f, 0.65f};
static const kkh_interval toe_spring = {0.75f, 1.1f};

static const kkh_interval last_drops = {0.3f, 0.6f}; /* shares of the sole by which the ball is lower */

/* Ranges of KKH_GAUGE_LEVEL. */
static const kkh_interval below_laces = {5.3f, 5.65f};
static const kkh_interval trouser_hems = {4.75f, 5.05f};
static const kkh_interval ankle_tops = {4.89f, 4.97f};
static const kkh_interval above_welt = {5.82f, 5.95f};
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
    kkh_form_grid_close_row(SHOE_COLUMNS, first, 0, cloth);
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

/* A tree of the leg's skin from about a level down, and the corners of its triangles; NULL on failure. */
static const uint32_t *map_leg(const kkh_cutting *cutting, kkh_tube leg, float top, kkh_aabb_tree *tree)
{
    const kkh_cloth *mannequin = &cutting->mannequin->cloth;
    float *positions = KKH_NEW_RAW(cutting->arena, float, 3 * (size_t)mannequin->point_count);
    uint32_t *corners = KKH_NEW_RAW(cutting->arena, uint32_t, 3 * (size_t)mannequin->triangle_count);
    if (!positions || !corners)
        return NULL;
    for (uint32_t index = 0; index < mannequin->point_count; index++)
        kkh_v3_put(positions, index, mannequin->points[index].skin);
    uint32_t count = 0;
    for (uint32_t index = 0; index < cutting->mannequin->own_triangle_count; index++) {
        const uint32_t *triangle = mannequin->triangles[index].corners;
        const kkh_cloth_point *first = &mannequin->points[triangle[0]];
        if (first->values[KKH_GAUGE_LEVEL] > top - SKIN_ABOVE_TOP && kkh_point_limb(first) == leg)
            memcpy(corners + 3 * (size_t)count++, triangle, 3 * sizeof *corners);
    }
    return kkh_aabb_tree_of_triangles(cutting->arena, positions, corners, count, tree) ? corners : NULL;
}

/* Rings follow the slope of the instep only roughly, and would slide an edge along it from body to body. So
 * wherever that skin or a sock on it can be seen, the point follows the skin instead. */
static void hug_instep(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth_point *point,
                       kkh_vec3 skin_normal)
{
    const bool is_sock = piece->sole <= 0.0f;
    const bool is_open = piece->vamp > 0.0f || kkh_recipe_has_holes(cutting->recipe);
    const float level = point->values[KKH_GAUGE_LEVEL];
    if (!is_sock && piece->level.low < low_shoe_tops.low)
        return;
    const float share =
        kkh_fade_in(ankle_tops, level) * kkh_fade_out(is_open ? above_welt : instep_ends, level);
    const kkh_vec3 off = kkh_v3_sub(point->position, point->skin);
    const float height = kkh_v3_dot(off, skin_normal);
    const float lack = cutting->thickness + (is_sock ? SOCK_ROOM : SHOE_ROOM) * cutting->size - height;
    point->position =
        kkh_v3_add_scaled(point->position, skin_normal, share * (is_sock ? lack : kkh_max(lack, 0.0f)));
    point->values[KKH_POINT_LIMB_WEIGHT] = cutting->mannequin->changes_shape ? 1.0f - share : 1.0f;
}

/* Each point takes the joints of the nearest skin, so that a sock, a boot and the leg in them bend alike. */
static void seat_on_leg(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_tube leg,
                        kkh_cloth *cloth)
{
    const kkh_cloth_point *skin = cutting->mannequin->cloth.points;
    kkh_aabb_tree tree;
    const uint32_t *triangles = map_leg(cutting, leg, piece->level.low, &tree);
    for (uint32_t index = 0; triangles && index < cloth->point_count; index++) {
        kkh_cloth_point *point = &cloth->points[index];
        const kkh_hit hit = kkh_nearest(&tree, point->position, INFINITY, NULL);
        if (hit.item == KKH_NONE)
            continue;
        kkh_vec3 normal = {0};
        point->joints = point->follows = (kkh_influences){0};
        for (size_t corner = 0; corner < 3; corner++) {
            const kkh_cloth_point *under = &skin[triangles[3 * (size_t)hit.item + corner]];
            kkh_influences_add_all(&point->joints, &under->joints, hit.weights[corner]);
            kkh_influences_add(&point->follows,
                               cutting->mannequin->changes_shape ? under->anchor : under->origin,
                               hit.weights[corner]);
            normal = kkh_v3_add_scaled(normal, under->normal, hit.weights[corner]);
        }
        point->skin = hit.point;
        /* A shoe must not bend with each toe. */
        point->values[KKH_POINT_SCRATCH] = 0.5f * kkh_fade_in(instep_ends, point->values[KKH_GAUGE_LEVEL]);
        hug_instep(cutting, piece, point, kkh_v3_unit_or(normal, point->normal));
    }
}

/* A shoe is made on a last, which is slimmer than a bare foot with its toes spread, and slopes from the heel
 * down to the ball. The foot is not drawn there. */
static void shape_last(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth)
{
    const float drop = kkh_clamp(piece->heel, last_drops.low * piece->sole, last_drops.high * piece->sole);
    const float lowered =
        2.0f * kkh_max(piece->level.low - KKH_LEVEL_ANKLES, 0.0f); /* so is the skin that it keeps */
    const float middle = cloth->points[cloth->point_count - SHOE_COLUMNS].position.x; /* of the toe */
    for (uint32_t index = 0; index < cloth->point_count; index++) {
        kkh_cloth_point *point = &cloth->points[index];
        const float depth = point->values[KKH_GAUGE_DEPTH];
        const float hidden = kkh_max(
            kkh_fade_in(beyond_vamp, depth),
            piece->vamp > 0.0f ? 0.0f : kkh_fade_in(below_laces, point->values[KKH_GAUGE_LEVEL] - lowered));
        const kkh_vec3 outward = {point->normal.x, 0.0f, point->normal.z};
        point->position =
            kkh_v3_add_scaled(point->position, outward,
                              -hidden * kkh_fade_in(behind_instep, depth) * LAST_SLIMMING * cutting->size);
        point->position.x =
            kkh_lerp(point->position.x, middle, hidden * TOE_NARROWING * kkh_fade_in(toe_box, depth));
        point->position.y -= hidden * drop * kkh_fade_in(heel_to_ball, depth) * cutting->size;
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
static void add_sole(const kkh_cutting *cutting, const kkh_pattern_piece *piece, const kkh_form_grid *layout,
                     kkh_cloth *cloth)
{
    const uint32_t welt = (layout->rows - 1) * layout->columns;
    const float toe = kkh_max(cloth->points[welt].values[KKH_GAUGE_DEPTH], 0.01f);
    const float sole = kkh_max(piece->sole, 0.001f) * cutting->size;
    for (uint32_t row = 0; row < SOLE_ROWS; row++) {
        for (uint32_t column = 0; column < layout->columns; column++) {
            kkh_cloth_point point = cloth->points[welt + column];
            const float ahead = point.values[KKH_GAUGE_DEPTH] / toe;
            const float arch = kkh_fade_in(heel_breast, ahead) * kkh_fade_out(shank, ahead);
            const float spring =
                kkh_fade_in(toe_spring, ahead) * SPRING * (sole - piece->heel * cutting->size);
            const float front = kkh_fade_in(heel_breast, ahead) * (1.0f - arch);
            point.position.y = -sole + arch * piece->heel * cutting->size + front * spring;
            point.normal = row == 0 ? kkh_v3_unit(kkh_v3(point.normal.x, 0.0f, point.normal.z))
                                    : kkh_v3(0.0f, -1.0f, 0.0f);
            point.values[KKH_POINT_RIGID] = 1.0f;
            point.values[KKH_POINT_SHADE] = row == 0 ? WELT_SHADE : TREAD_SHADE;
            kkh_cloth_add_point(cloth, point);
        }
    }
    kkh_form_grid_join_rows(layout->columns, layout->rows - 1, layout->rows + SOLE_ROWS, cloth);
    kkh_form_grid_close_row(layout->columns, welt + SOLE_ROWS * layout->columns, 0, cloth);
}

void kkh_cut_shoe(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_tube leg, kkh_cloth *cloth)
{
    const kkh_form_grid layout = kkh_form_grid_lay_out(leg, SHOE_COLUMNS, piece->level.low, KKH_LEVEL_FLOOR);
    uint32_t *near = KKH_NEW_RAW(cutting->arena, uint32_t, cutting->mannequin->cloth.point_count);
    kkh_groups neighbours;
    if (!near || !kkh_form_grid_add(cutting, &layout, near, cloth, &neighbours))
        return;
    seat_on_leg(cutting, piece, leg, cloth);
    kkh_cloth_blur_joints(cloth, &neighbours, 2);
    kkh_form_grid_gauge_rows(cutting, &layout, cloth);
    kkh_cut_folds(cutting, piece, &neighbours, cloth);
    const bool is_lasted =
        piece->sole > 0.0f && cutting->mannequin->changes_shape && !kkh_recipe_has_holes(cutting->recipe);
    if (is_lasted)
        shape_last(cutting, piece, cloth);
    add_sole(cutting, piece, &layout, cloth);
    if (cutting->arena->failed)
        return;
    kkh_cloth fittings = {.arena = cutting->arena}; /* which have no edges to measure or hem */
    const kkh_cloth_point *welt = cloth->points + (size_t)(layout.rows - 1) * layout.columns;
    if (kkh_recipe_has_holes(cutting->recipe))
        add_insole(welt, &fittings);
    if (piece->high_heel > 0.0f && cutting->mannequin->changes_shape) /* no other body's feet are pitched */
        add_high_heel(cutting, piece, welt[SHOE_COLUMNS / 2], &fittings);
    if (piece->vamp > 0.0f)
        cut_vamp(piece, cloth);
    if (piece->vamp > 0.0f || is_lasted)
        cover_toes(cutting, leg);
    kkh_cut_gauge_edges(cutting, cloth);
    if (fittings.triangle_count > 0)
        kkh_cloth_append(cloth, &fittings, NULL);
    const float top = piece->level.low;
    const float margin =
        top < low_shoe_tops.low ? 0.09f : kkh_lerp(0.3f, 0.4f, kkh_fade_in(low_shoe_tops, top));
    kkh_form_grid_cover_levels(cutting, leg, kkh_max(top + margin, piece->vamp + VAMP_MARGIN), KKH_UNBOUNDED,
                               0.0f);
}

void kkh_cut_rest_on_feet(const kkh_cutting *cutting, kkh_cloth *trousers)
{
    const kkh_cloth *mannequin = &cutting->mannequin->cloth;
    for (kkh_tube leg = KKH_TUBE_LEFT_LEG; leg <= KKH_TUBE_RIGHT_LEG; leg++) {
        const kkh_vec3 instep =
            kkh_v3_add(cutting->mannequin->joints[leg][2], kkh_v3(0.0f, 0.0f, over_toes.low * cutting->size));
        const kkh_cloth_point *foot = mannequin->points;
        for (const kkh_cloth_point *skin = foot; skin < mannequin->points + mannequin->point_count; skin++)
            foot = kkh_v3_distance(skin->skin, instep) < kkh_v3_distance(foot->skin, instep) ? skin : foot;
        for (uint32_t index = 0; index < trousers->point_count; index++) {
            kkh_cloth_point *point = &trousers->points[index];
            const float share = kkh_fade_in(trouser_hems, point->values[KKH_GAUGE_LEVEL]) *
                                kkh_smoothstep(-0.2f, 0.8f, point->values[KKH_POINT_LIMB_V]);
            if (share > 0.0f && kkh_point_limb(point) == leg)
                point->joints = kkh_influences_blend(&point->joints, &foot->joints, share);
        }
    }
}
