/* The edges of a piece: their thickness, and the lining that closes them against the skin. */
#include "garment/cut/collars.h"

#include <string.h>

#define LOWEST_WAISTBAND_LEVEL 2.8f /* a skirt's edge below this is its hem */
#define CURVED_HEM_SLACK 0.02f      /* levels by which its chords miss the curve */
#define ON_LEVEL 1e-3f

/* Metres under the cloth at which a lining ends. It slants well in, since a wall that stood square would look
 * as thick as a slab, and the hems of what is worn under it would cross it on one body and not on the next.
 */
#define SEAM_ALLOWANCE 0.008f
#define RING_LINING 0.01f
#define JACKET_CUFF_LINING 0.06f
#define LONG_JACKET_LINING (-0.03f) /* it slants down, to pass under the hem of a shirt */
#define COARSE_LINING 0.011f
#define LINING 0.02f
#define JACKET_LINING 0.03f
#define JACKET_LINING_DROP 0.005f /* into the body, which curves away from it */

enum {
    HUB_POINTS = 8 /* at which the lining of a ring ends, deep inside the body */
};

/* Whether the point is on a hem, waist or cuff that the form holds all the way round. */
static bool rings_body(const kkh_pattern_piece *piece, const float *values)
{
    const float level = values[KKH_GAUGE_LEVEL];
    const float gap =
        kkh_min(kkh_min(fabsf(level - piece->level.low), fabsf(level - kkh_cut_hem_level(piece, values))),
                fabsf(values[KKH_GAUGE_ARM] - piece->arm.high));
    return gap < (piece->tail > 0.0f ? CURVED_HEM_SLACK : ON_LEVEL) &&
           values[KKH_POINT_TRUNK_WEIGHT] + values[KKH_POINT_LIMB_WEIGHT] > 0.8f;
}

bool kkh_cut_is_sewn_on(const kkh_recipe *recipe, const kkh_pattern_piece *piece)
{
    if (piece == recipe->pieces || piece->shape != KKH_PIECE_SKIRT)
        return false;
    const kkh_pattern_piece *above = piece - 1;
    return (above->shape == KKH_PIECE_TOP || above->shape == KKH_PIECE_SKIRT) &&
           above->level.high >= piece->level.low && above->tail + above->cutaway <= 0.0f &&
           above->opening <= piece->opening;
}

bool kkh_cut_is_waist_seam(const kkh_cutting *cutting, const kkh_pattern_piece *piece, const float *values)
{
    const kkh_recipe *recipe = cutting->recipe;
    const float level = values[KKH_GAUGE_LEVEL];
    if (kkh_cut_is_sewn_on(recipe, piece))
        return piece[-1].shape == KKH_PIECE_TOP && level < piece->level.low + ON_LEVEL;
    return piece->shape == KKH_PIECE_TOP && piece + 1 < recipe->pieces + recipe->piece_count &&
           kkh_cut_is_sewn_on(recipe, piece + 1) && level > piece->level.high - ON_LEVEL;
}

static void turn_hem(const kkh_edging_context *work, kkh_vec3 out, kkh_cloth_point *rows)
{
    const kkh_cutting *cutting = work->cutting;
    const kkh_pattern_piece *piece = work->piece;
    const float thickness = kkh_min(cutting->thickness, 0.005f * cutting->size);
    kkh_edging_move(&rows[1], out, 0.35f * thickness, -0.8f * thickness);
    rows[1].normal = kkh_v3_unit(kkh_v3_add_scaled(out, rows[1].normal, 0.2f));
    rows[1].values[KKH_POINT_SHADE] *= 0.7f;

    const bool is_jacket = cutting->recipe->slot == KKH_GARMENT_OUTER && cutting->lod < 2;
    kkh_cloth_point *lining = &rows[2];
    lining->normal = out;
    lining->values[KKH_POINT_SLACK] = 0.0f;
    lining->values[KKH_POINT_SHADE] = 0.25f;
    const bool hangs_free =
        piece->shape == KKH_PIECE_CAPE || piece->shape == KKH_PIECE_HOOD ||
        (piece->shape == KKH_PIECE_SKIRT &&
         rows[0].values[KKH_GAUGE_LEVEL] > kkh_min(piece->level.low + 0.01f, LOWEST_WAISTBAND_LEVEL));
    if (kkh_recipe_has_holes(cutting->recipe)) { /* the skin is drawn, so there is nothing to close */
        *lining = rows[1];
        kkh_edging_move(lining, out, -thickness, 0.0f);
        return;
    }
    if (hangs_free) {
        lining->position = kkh_v3_add_scaled(rows[1].position, out, -0.015f * cutting->size);
        return;
    }
    if (kkh_cut_is_waist_seam(cutting, piece, rows[0].values)) { /* the other piece closes it */
        lining->position =
            kkh_v3_add_scaled(rows[1].position, rows[0].normal, -SEAM_ALLOWANCE * cutting->size);
        return;
    }
    if (rings_body(piece, rows[0].values)) { /* it closes towards the middle, wherever the skin has gone */
        const bool on_trunk = lining->values[KKH_POINT_TRUNK_WEIGHT] > lining->values[KKH_POINT_LIMB_WEIGHT];
        lining->values[KKH_POINT_TRUNK_WEIGHT] = on_trunk ? 1.0f : 0.0f;
        lining->values[KKH_POINT_LIMB_WEIGHT] = on_trunk ? 0.0f : 1.0f;
        lining->values[KKH_POINT_SINK] = 0.42f;
        lining->values[KKH_POINT_RIGID] = 1.0f;
        const bool is_cuff = rows[0].values[KKH_GAUGE_ARM] > KKH_LONG_SLEEVE && piece->sleeve_drop == 0.0f;
        const bool is_long = on_trunk && piece->shape == KKH_PIECE_TOP && piece->level.high > KKH_LEVEL_SEAT;
        const float depth = is_jacket && is_cuff   ? JACKET_CUFF_LINING
                            : is_jacket && is_long ? LONG_JACKET_LINING
                                                   : RING_LINING;
        lining->position =
            kkh_v3_add_scaled(kkh_cut_binding(cutting, lining).position, out, -depth * cutting->size);
        return;
    }
    const float depth = is_jacket ? JACKET_LINING : cutting->lod < 2 ? LINING : COARSE_LINING;
    lining->position = kkh_v3_add_scaled(
        kkh_v3_add_scaled(lining->skin, out, -depth * cutting->size), rows[0].normal,
        -(0.005f + 0.003f * (float)cutting->lod + (is_jacket ? JACKET_LINING_DROP : 0.0f)) * cutting->size);
    lining->values[KKH_POINT_TRUNK_WEIGHT] = lining->values[KKH_POINT_LIMB_WEIGHT] = 0.0f;
}

/* On a far level a hem's points become the corners of large triangles, which must not take on its shadow. */
static void hem_profile(const kkh_edging_context *work, kkh_vec3 out, kkh_cloth_point *rows)
{
    turn_hem(work, out, rows);
    for (int row = 1; work->cutting->lod >= 2 && row < 3; row++) {
        rows[row].normal = rows[0].normal;
        rows[row].values[KKH_POINT_SHADE] = 0.85f * rows[0].values[KKH_POINT_SHADE];
    }
}

/* The points of a ring's lining crowd together at its middle, so a few can stand for them all. */
static void gather_linings(const kkh_pattern_piece *piece, uint32_t first_triangle, kkh_cloth *cloth)
{
    uint32_t hubs[KKH_TUBES][2][HUB_POINTS]; /* at the top and the bottom of each tube */
    memset(hubs, 0xFF, sizeof hubs);
    uint32_t kept = first_triangle;
    for (uint32_t index = first_triangle; index < cloth->triangle_count; index++) {
        kkh_cloth_triangle triangle = cloth->triangles[index];
        uint32_t *corners = triangle.corners;
        for (size_t corner = 0; corner < 3; corner++) {
            const kkh_cloth_point *point = &cloth->points[corners[corner]];
            const float *values = point->values;
            if (values[KKH_POINT_SINK] == 0.0f)
                continue;
            const bool on_trunk = values[KKH_POINT_TRUNK_WEIGHT] > 0.0f;
            const float *way = values + (on_trunk ? KKH_POINT_TRUNK_U : KKH_POINT_LIMB_U);
            const float turns = kkh_atan2(way[0], way[1]) / (2.0f * KKH_PI) + 1.0f;
            uint32_t *hub = &hubs[on_trunk ? KKH_TUBE_TRUNK : kkh_point_limb(point)]
                                 [values[KKH_GAUGE_LEVEL] > piece->level.low + ON_LEVEL]
                                 [(uint32_t)(turns * HUB_POINTS) % HUB_POINTS];
            corners[corner] = *hub = *hub == KKH_NONE ? corners[corner] : *hub;
        }
        if (corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0])
            cloth->triangles[kept++] = triangle;
    }
    cloth->triangle_count = kept;
    /* They must not keep the rest of a hem drawn where a jacket hides it, so they count as at the side. */
    for (size_t end = 0; end < 2; end++) {
        const uint32_t *ring = hubs[KKH_TUBE_TRUNK][end], side = ring[HUB_POINTS / 4];
        for (size_t at = 0; side != KKH_NONE && at < HUB_POINTS; at++)
            if (ring[at] != KKH_NONE)
                cloth->points[ring[at]].anchor = cloth->points[side].anchor;
    }
}

void kkh_cut_hems(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth)
{
    static const kkh_edging hem = {hem_profile, 3, false, 3};
    kkh_collar_mark(cutting, piece, cloth);
    const kkh_edging_context work = {cutting, piece, cloth, cloth->triangle_count};
    uint32_t count = 0;
    const kkh_cloth_edge *edges = kkh_cut_open_edges(cloth, &count);
    kkh_edging_extrude(&work, &hem, edges, count);
    gather_linings(piece, work.face_count, cloth);
    kkh_collar_sew(&work, edges, count);
}
