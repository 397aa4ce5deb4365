/* The edges of a piece: their thickness, and the lining that closes them against the skin. */
#include "garment/cut/collars.h"

#define LOWEST_WAISTBAND_LEVEL 2.8f /* a skirt's edge below this is its hem */
#define CURVED_HEM_SLACK 0.02f      /* levels by which its chords miss the curve */

/* Whether the point is on a hem, waist or cuff that the form holds all the way round. */
static bool rings_body(const kkh_pattern_piece *piece, const float *values)
{
    const float level = values[KKH_GAUGE_LEVEL];
    const float gap =
        kkh_min(kkh_min(fabsf(level - piece->level.low), fabsf(level - kkh_cut_hem_level(piece, values))),
                fabsf(values[KKH_GAUGE_ARM] - piece->arm.high));
    return gap < (piece->tail > 0.0f ? CURVED_HEM_SLACK : 1e-3f) &&
           values[KKH_POINT_TRUNK_WEIGHT] + values[KKH_POINT_LIMB_WEIGHT] > 0.8f;
}

static void turn_hem(const kkh_edging_context *work, kkh_vec3 out, kkh_cloth_point *rows)
{
    const kkh_cutting *cutting = work->cutting;
    const kkh_pattern_piece *piece = work->piece;
    const float thickness = kkh_min(cutting->thickness, 0.005f * cutting->size);
    kkh_edging_move(&rows[1], out, 0.35f * thickness, -0.8f * thickness);
    rows[1].normal = kkh_v3_unit(kkh_v3_add_scaled(out, rows[1].normal, 0.2f));
    rows[1].values[KKH_POINT_SHADE] *= 0.7f;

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
    if (rings_body(piece, rows[0].values)) { /* it closes towards the middle, wherever the skin has gone */
        const bool on_trunk = lining->values[KKH_POINT_TRUNK_WEIGHT] > lining->values[KKH_POINT_LIMB_WEIGHT];
        lining->values[KKH_POINT_TRUNK_WEIGHT] = on_trunk ? 1.0f : 0.0f;
        lining->values[KKH_POINT_LIMB_WEIGHT] = on_trunk ? 0.0f : 1.0f;
        lining->values[KKH_POINT_SINK] = 0.42f;
        lining->values[KKH_POINT_RIGID] = 1.0f;
        lining->position =
            kkh_v3_add_scaled(kkh_cut_binding(cutting, lining).position, out, -0.01f * cutting->size);
        return;
    }
    lining->position =
        kkh_v3_add_scaled(kkh_v3_add_scaled(lining->skin, out, -0.011f * cutting->size), rows[0].normal,
                          -(0.005f + 0.003f * (float)cutting->lod) * cutting->size);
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

void kkh_cut_hems(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth)
{
    static const kkh_edging hem = {hem_profile, 3, false, 3};
    kkh_collar_mark(cutting, piece, cloth);
    const kkh_edging_context work = {cutting, piece, cloth, cloth->triangle_count};
    uint32_t count = 0;
    const kkh_cloth_edge *edges = kkh_cut_open_edges(cloth, &count);
    kkh_edging_extrude(&work, &hem, edges, count);
    kkh_collar_sew(&work, edges, count);
}
