#include "garment/cut/drawn_skin.h"

#include "geometry/aabb_tree.h"

/* Metres. */
#define SKIN_UNDER_ROLL 0.052f /* of its height, over skin that is kept */
#define NECK_HALF_WIDTH 0.095f /* at most */
#define SHIRT_SPAN 0.075f
#define KEPT_IN_JACKET_CUFF 0.045f /* to where its lining meets the thinnest wrist */
#define FARTHEST_GAUGED 0.2f

/* What is kept beyond KKH_KEPT_SKIN, in shares of it. */
#define KEPT_ON_BREASTBONE 1.4f
#define KEPT_ON_BELLY 0.45f
#define KEPT_UNDER_WAISTBAND 0.9f /* behind */
#define KEPT_ON_THIGH_FRONTS 0.5f /* and twice that behind */

static const kkh_interval beside_breastbone = {0.03f, 0.05f}; /* of KKH_GAUGE_ACROSS */
static const kkh_interval round_to_back = {-0.3f, 0.3f};      /* of KKH_POINT_TRUNK_V and _LIMB_V */

/* Ranges of KKH_GAUGE_LEVEL. */
static const kkh_interval above_bust = {0.75f, 0.95f};
static const kkh_interval below_belly = {2.0f, 2.2f};
static const kkh_interval thigh_tops = {3.0f, 3.1f};
static const kkh_interval above_knees = {3.8f, 4.0f};

static float on_bust(const float *values)
{
    return kkh_smoothstep(0.3f, 0.5f, values[KKH_POINT_TRUNK_V]) *
           kkh_fade_in(above_bust, values[KKH_GAUGE_LEVEL]) *
           kkh_fade_in(beside_breastbone, values[KKH_GAUGE_ACROSS]) *
           kkh_smoothstep(0.6f, 0.4f, values[KKH_GAUGE_SLEEVE]);
}

/* A belly, a back or a thigh slides under a hem that the form holds, and a stoop draws a neckline down the
 * breastbone, so more of their skin is kept. Less is on the bust, where cloth that was held clear of the skin
 * would show its shape. */
float kkh_cut_kept_skin(const kkh_pattern_piece *piece, const float *values)
{
    const float level = values[KKH_GAUGE_LEVEL];
    const float ahead = kkh_max(values[KKH_POINT_TRUNK_V], 0.0f);
    const float breastbone = KEPT_ON_BREASTBONE * kkh_fade_in(kkh_upper_chest, level) * ahead *
                             kkh_fade_out(beside_breastbone, values[KKH_GAUGE_ACROSS]);
    const float belly = KEPT_ON_BELLY * kkh_fade_out(below_belly, level) * (1.0f + ahead);
    const float back = piece->shape == KKH_PIECE_TROUSERS && level < KKH_LEVEL_SEAT
                           ? KEPT_UNDER_WAISTBAND * kkh_fade_out(round_to_back, values[KKH_POINT_TRUNK_V])
                           : 0.0f;
    const float thigh = kkh_fade_in(thigh_tops, level) * kkh_fade_out(above_knees, level) *
                        kkh_max(kkh_fade_out(round_to_back, values[KKH_POINT_LIMB_V]), KEPT_ON_THIGH_FRONTS);
    return KKH_KEPT_SKIN * (1.0f + kkh_lerp(breastbone - 0.5f * on_bust(values), belly + back + thigh,
                                            kkh_fade_in(kkh_below_bust, level)));
}

/* The same, with what depends on the garment's slot and level of detail. */
static float kept_skin(const kkh_cutting *cutting, const kkh_pattern_piece *piece, const float *values)
{
    const float kept = kkh_cut_kept_skin(piece, values);
    if (cutting->recipe->slot != KKH_GARMENT_OUTER)
        return kept;
    const float low = kkh_fade_in(kkh_below_collar, values[KKH_GAUGE_LEVEL]);
    if (cutting->lod ==
        3) { /* one triangle of a shirt may span the whole opening, though not the hem behind */
        const float behind = kkh_fade_in(below_belly, values[KKH_GAUGE_LEVEL]) *
                             kkh_smoothstep(0.8f, 0.5f, values[KKH_POINT_TRUNK_V]);
        return kept + SHIRT_SPAN * kkh_lerp(0.3f, 1.0f, low) * (1.0f - behind);
    }
    if (cutting->lod == 2)
        return kept;
    /* Its neck does not slide, and the shirt under it would only crease through it. */
    return values[KKH_GAUGE_ARM] > KKH_LONG_SLEEVE ? KEPT_IN_JACKET_CUFF : kept * kkh_lerp(0.5f, 1.0f, low);
}

/* In a recipe's metres, and at most FARTHEST_GAUGED. */
static float distance_from(const kkh_cutting *cutting, const kkh_aabb_tree *tree, kkh_vec3 place)
{
    const float reach = FARTHEST_GAUGED * cutting->size;
    return kkh_min(kkh_nearest(tree, place, reach, NULL).distance, reach) / cutting->size;
}

/* Sets KKH_POINT_SCRATCH to the distance from the nearest edge at which one can look under the piece. */
static void gauge_openings(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth)
{
    uint32_t edge_count = 0, count = 0;
    const kkh_cloth_edge *edges = kkh_cut_open_edges(cloth, &edge_count);
    float *ends = KKH_NEW_RAW(cloth->arena, float, 6 * (size_t)edge_count);
    for (uint32_t index = 0; ends && index < edge_count; index++) {
        const kkh_cloth_point *from = &cloth->points[edges[index].from],
                              *to = &cloth->points[edges[index].to];
        kkh_v3_put(ends, 2 * (size_t)count, from->position);
        kkh_v3_put(ends, 2 * (size_t)count + 1, to->position);
        count += !kkh_cut_is_waist_seam(cutting, piece, from->values) ||
                 !kkh_cut_is_waist_seam(cutting, piece, to->values);
    }
    kkh_aabb_tree openings;
    const bool has_seam =
        ends && count < edge_count && kkh_aabb_tree_of_segments(cloth->arena, ends, NULL, count, &openings);
    for (kkh_cloth_point *point = cloth->points; point < cloth->points + cloth->point_count; point++)
        point->values[KKH_POINT_SCRATCH] =
            has_seam ? distance_from(cutting, &openings, point->position) : point->values[KKH_GAUGE_EDGE];
}

/* A rolled neck closes the neckline higher up. */
static void cover_neck(const kkh_cutting *cutting, const kkh_pattern_piece *piece)
{
    const kkh_mannequin *mannequin = cutting->mannequin;
    const float top = mannequin->plan.height + (piece->roll - SKIN_UNDER_ROLL) * cutting->size;
    for (uint32_t index = 0; index < mannequin->cloth.point_count; index++) {
        const kkh_cloth_point *point = &mannequin->cloth.points[index];
        cutting->covered[index] |=
            point->values[KKH_GAUGE_ACROSS] < NECK_HALF_WIDTH &&
            point->values[KKH_GAUGE_LEVEL] < kkh_min(kkh_upper_chest.low, piece->level.high) &&
            point->skin.y + KKH_NECK_LEAN * (point->skin.z - mannequin->neck_z) < top;
    }
}

static void mark_covered(const kkh_cutting *cutting, const kkh_pattern_piece *piece, const kkh_cloth *cloth)
{
    for (size_t corner = 0; corner < 3 * (size_t)cloth->triangle_count; corner++) {
        const kkh_cloth_point *point = &cloth->points[cloth->triangles[corner / 3].corners[corner % 3]];
        if (point->origin != KKH_NONE &&
            point->values[KKH_POINT_SCRATCH] > kept_skin(cutting, piece, point->values))
            cutting->covered[point->origin] = true;
    }
    const bool is_rolled =
        piece->roll > 0.0f && piece->collar + piece->hood + piece->armhole + piece->opening <= 0.0f;
    if (is_rolled && cutting->mannequin->changes_shape && cutting->lod < 2)
        cover_neck(cutting, piece);
}

/* A triangle is drawn if any corner is not covered, so the skin that is drawn ends in those of both kinds. */
static void gauge_drawn_skin(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth)
{
    const kkh_cloth *skin = &cutting->mannequin->cloth;
    float *corners = KKH_NEW_RAW(cloth->arena, float, 9 * (size_t)skin->triangle_count);
    uint32_t count = 0;
    for (uint32_t index = 0; corners && index < skin->triangle_count; index++) {
        size_t covered = 0;
        for (size_t corner = 0; corner < 3; corner++) {
            const uint32_t id = skin->triangles[index].corners[corner];
            covered += cutting->covered[id] || kkh_cut_is_waist_seam(cutting, piece, skin->points[id].values);
            kkh_v3_put(corners, 3 * (size_t)count + corner, skin->points[id].skin);
        }
        count += covered > 0 && covered < 3;
    }
    kkh_aabb_tree rim;
    if (!corners || !kkh_aabb_tree_of_triangles(cloth->arena, corners, NULL, count, &rim))
        return;
    kkh_arena_free(cloth->arena, corners);
    for (kkh_cloth_point *point = cloth->points; point < cloth->points + cloth->point_count; point++) {
        const bool is_over_it = point->values[KKH_POINT_SCRATCH] < kept_skin(cutting, piece, point->values);
        point->values[KKH_POINT_SCRATCH] = is_over_it ? 0.0f : distance_from(cutting, &rim, point->skin);
    }
}

void kkh_cut_cover_skin(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth)
{
    gauge_openings(cutting, piece, cloth);
    mark_covered(cutting, piece, cloth);
    if (cutting->mannequin->changes_shape)
        gauge_drawn_skin(cutting, piece, cloth);
}
