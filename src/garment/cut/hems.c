/* The edges of a piece: their thickness, and the lining that closes them against the skin. */
#include "garment/cut/hems.h"

/* Whether the point is on a hem, waist or cuff that the form holds all the way round. */
static bool rings_body(const kkh_pattern_piece *piece, const float *values)
{
    const float level = values[KKH_GAUGE_LEVEL];
    const float gap = kkh_min(kkh_min(fabsf(level - piece->level.low), fabsf(level - piece->level.high)),
                              fabsf(values[KKH_GAUGE_ARM] - piece->arm.high));
    return gap < 1e-3f && values[KKH_POINT_TRUNK_HOLD] + values[KKH_POINT_LIMB_HOLD] > 0.8f;
}

static void turn_hem(const kkh_hemming *work, kkh_vec3 out, kkh_cloth_point *rows)
{
    const kkh_cutting *cutting = work->cutting;
    const kkh_pattern_piece *piece = work->piece;
    const float thickness = kkh_min(cutting->thickness, 0.005f * cutting->size);
    kkh_hem_move(&rows[1], out, 0.35f * thickness, -0.8f * thickness);
    rows[1].normal = kkh_v3_unit(kkh_v3_add_scaled(out, rows[1].normal, 0.2f));
    rows[1].values[KKH_POINT_SHADE] *= 0.7f;

    kkh_cloth_point *lining = &rows[2];
    lining->normal = out;
    lining->values[KKH_POINT_SLACK] = 0.0f;
    lining->values[KKH_POINT_SHADE] = 0.25f;
    if (piece->shape == KKH_PIECE_SKIRT &&
        rows[0].values[KKH_GAUGE_LEVEL] > kkh_min(piece->level.low + 0.01f, 2.8f)) {
        lining->position = kkh_v3_add_scaled(rows[1].position, out, -0.015f * cutting->size);
        return;
    }
    if (rings_body(piece, rows[0].values)) { /* it closes towards the middle, wherever the skin has gone */
        const bool on_trunk = lining->values[KKH_POINT_TRUNK_HOLD] > lining->values[KKH_POINT_LIMB_HOLD];
        lining->values[KKH_POINT_TRUNK_HOLD] = on_trunk ? 1.0f : 0.0f;
        lining->values[KKH_POINT_LIMB_HOLD] = on_trunk ? 0.0f : 1.0f;
        lining->values[KKH_POINT_SINK] = 0.42f;
        lining->values[KKH_POINT_RIGID] = 1.0f;
        lining->position =
            kkh_v3_add_scaled(kkh_cut_hold(cutting, lining).position, out, -0.01f * cutting->size);
        return;
    }
    lining->position =
        kkh_v3_add_scaled(kkh_v3_add_scaled(lining->skin, out, -0.011f * cutting->size), rows[0].normal,
                          -(0.005f + 0.003f * (float)cutting->lod) * cutting->size);
    lining->values[KKH_POINT_TRUNK_HOLD] = lining->values[KKH_POINT_LIMB_HOLD] = 0.0f;
}

/* On a far level a hem's points become the corners of large triangles, which must not take on its shadow. */
static void hem_profile(const kkh_hemming *work, kkh_vec3 out, kkh_cloth_point *rows)
{
    turn_hem(work, out, rows);
    for (int row = 1; work->cutting->lod >= 2 && row < 3; row++) {
        rows[row].normal = rows[0].normal;
        rows[row].values[KKH_POINT_SHADE] = 0.85f * rows[0].values[KKH_POINT_SHADE];
    }
}

/* The direction off the cloth at each point of the edges, evened out along them. */
static kkh_vec3 *directions_out(const kkh_cloth *cloth, const kkh_cloth_edge *edges, uint32_t count,
                                int passes)
{
    kkh_vec3 *outs = KKH_NEW(cloth->arena, kkh_vec3, cloth->point_count);
    kkh_vec3 *sides = KKH_NEW_RAW(cloth->arena, kkh_vec3, count);
    for (int pass = 0; outs && sides && pass < passes; pass++) {
        for (uint32_t index = 0; index < count; index++) {
            const kkh_cloth_point *from = &cloth->points[edges[index].from];
            const kkh_vec3 run = kkh_v3_sub(cloth->points[edges[index].to].position, from->position);
            sides[index] =
                pass == 0 ? kkh_v3_cross(run, from->normal)
                          : kkh_v3_scale(kkh_v3_add(outs[edges[index].from], outs[edges[index].to]), 0.5f);
        }
        for (uint32_t index = 0; index < count; index++) {
            outs[edges[index].from] = kkh_v3_add(outs[edges[index].from], sides[index]);
            outs[edges[index].to] = kkh_v3_add(outs[edges[index].to], sides[index]);
        }
    }
    return sides ? outs : NULL;
}

void kkh_hem_extrude(const kkh_hemming *work, const kkh_edging *kind, const kkh_cloth_edge *edges,
                     uint32_t count)
{
    kkh_cloth *cloth = work->cloth;
    const kkh_vec3 *outs = directions_out(cloth, edges, count, kind->evening_passes);
    uint32_t *firsts = KKH_NEW(cloth->arena, uint32_t, cloth->point_count); /* each point's rows, once made */
    for (uint32_t index = 0; index < count && !cloth->arena->failed; index++) {
        const uint32_t ends[2] = {edges[index].from, edges[index].to};
        for (int end = 0; end < 2; end++) {
            if (firsts[ends[end]] != 0)
                continue;
            kkh_cloth_point rows[KKH_MOST_EDGING_ROWS];
            for (uint32_t row = 0; row < kind->rows; row++)
                rows[row] = cloth->points[ends[end]];
            kind->shape(work, kkh_v3_unit(kkh_v3_reject(outs[ends[end]], rows[0].normal)), rows);
            firsts[ends[end]] = cloth->point_count;
            for (uint32_t row = 0; row < kind->rows; row++)
                kkh_cloth_add_point(cloth, rows[row]);
        }
        const uint32_t paint = kind->stands_apart ? 0 : cloth->triangles[edges[index].triangle].paint;
        for (uint32_t row = 0; row + 1 < kind->rows; row++) {
            const bool on_edge = row == 0 && !kind->stands_apart;
            const uint32_t from = firsts[ends[0]] + row;
            const uint32_t to = firsts[ends[1]] + row;
            kkh_cloth_add_quad(
                cloth, (uint32_t[]){on_edge ? ends[1] : to, on_edge ? ends[0] : from, from + 1, to + 1},
                paint);
        }
    }
}

void kkh_cut_hems(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth)
{
    static const kkh_edging hem = {hem_profile, 3, false, 3};
    kkh_collar_mark(cutting, piece, cloth);
    const kkh_hemming work = {cutting, piece, cloth, cloth->triangle_count};
    uint32_t count = 0;
    const kkh_cloth_edge *edges = kkh_cut_open_edges(cloth, &count);
    kkh_hem_extrude(&work, &hem, edges, count);
    kkh_collar_sew(&work, edges, count);
}
