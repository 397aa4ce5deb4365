/* The edges of a piece: their thickness, the lining that closes them against the skin, and collars. */
#include "dress/cut.h"

enum {
    MOST_ROWS = 5
};

#define COLLAR_GAP 0.012f

/* Writes the rows that stand on one point of an edge. `out` lies in the cloth and points off it. */
typedef void profile(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_vec3 out,
                     kkh_cloth_point *rows);

static void move(kkh_cloth_point *point, kkh_vec3 out, float along_out, float along_normal)
{
    point->position =
        kkh_v3_add_scaled(kkh_v3_add_scaled(point->position, out, along_out), point->normal, along_normal);
}

/* Whether the point is on a hem, waist or cuff that the form holds all the way round. */
static bool rings_body(const kkh_pattern_piece *piece, const float *values)
{
    const float level = values[KKH_GAUGE_LEVEL];
    const float gap = kkh_min(kkh_min(fabsf(level - piece->level.low), fabsf(level - piece->level.high)),
                              fabsf(values[KKH_GAUGE_ARM] - piece->arm.high));
    return gap < 1e-3f && values[KKH_POINT_TRUNK_HOLD] + values[KKH_POINT_LIMB_HOLD] > 0.8f;
}

static void hem_profile(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_vec3 out,
                        kkh_cloth_point *rows)
{
    const float thickness = kkh_min(cutting->thickness, 0.005f * cutting->size);
    move(&rows[1], out, 0.35f * thickness, -0.8f * thickness);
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

/* From under the collar's lower edge, up over its fold and down inside it. It flattens towards the front. */
static void collar_profile(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_vec3 out,
                           kkh_cloth_point *rows)
{
    const float size = cutting->size;
    const float height = piece->collar * size;
    const kkh_vec3 normal = rows[0].normal;
    const float low = kkh_smoothstep(0.0f, 0.075f * size, cutting->figure->plan.height - rows[0].position.y);
    const kkh_vec3 level_out = kkh_v3_unit(kkh_v3(out.x, 0.0f, out.z));
    const kkh_vec3 up = kkh_v3_unit(
        kkh_v3_lerp(kkh_v3_add_scaled(kkh_v3(0.0f, 1.0f, 0.0f), level_out, 0.15f), normal, 0.7f * low));
    const kkh_vec3 fold = kkh_v3_add_scaled(rows[0].position, up, height * (1.0f - 0.7f * low));
    const float spread = height * (0.6f + 0.9f * low);

    move(&rows[0], out, -0.85f * spread, 0.0f);
    move(&rows[1], out, -spread, 0.005f * size);
    const kkh_vec3 slope = kkh_v3_unit(kkh_v3_sub(fold, rows[1].position));
    const kkh_vec3 face = kkh_v3_unit_or(kkh_v3_reject(kkh_v3_sub(normal, out), slope), normal);
    rows[2].position = kkh_v3_add_scaled(fold, face, 0.005f * size);
    rows[3].position = kkh_v3_add_scaled(fold, face, -0.001f * size);
    move(&rows[4], out, 0.002f * size, -0.003f * size);
    rows[0].normal = kkh_v3_scale(out, -1.0f);
    rows[1].normal = face;
    rows[2].normal = kkh_v3_unit(kkh_v3_add_scaled(face, up, 0.5f));
    rows[3].normal = kkh_v3_unit(kkh_v3_add(out, up));
    rows[4].normal = out;
    rows[0].values[KKH_POINT_SHADE] = 0.2f;
    rows[3].values[KKH_POINT_SHADE] = 0.85f;
    rows[4].values[KKH_POINT_SHADE] = 0.4f;
}

/* A thick band that stands close around the neck, and leans forward with it. */
static void roll_profile(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_vec3 out,
                         kkh_cloth_point *rows)
{
    const float size = cutting->size;
    const kkh_figure *figure = cutting->figure;
    const kkh_vec3 inward =
        kkh_v3_unit(kkh_v3(figure->middle - rows[0].position.x, 0.0f, figure->neck_z - rows[0].position.z));
    const kkh_vec3 up = {0.0f, 1.0f, 0.0f};
    const float ahead = -inward.z * (figure->neck_half_depth + 0.007f * size);
    const kkh_vec3 top = {figure->middle - inward.x * figure->neck_half_width,
                          figure->plan.height + (piece->roll - 0.03f) * size - 0.45f * ahead,
                          figure->neck_z + ahead};
    move(&rows[0], out, -0.004f * size, -0.001f * size);
    rows[1].position =
        kkh_v3_add_scaled(kkh_v3_add_scaled(rows[1].position, up, 0.005f * size), inward, -0.009f * size);
    rows[2].position = kkh_v3_add_scaled(kkh_v3_add_scaled(top, up, -0.005f * size), inward, -0.004f * size);
    rows[3].position = kkh_v3_add_scaled(top, inward, 0.002f * size);
    rows[4].position = kkh_v3_add_scaled(kkh_v3_add_scaled(top, up, -0.01f * size), inward, 0.025f * size);
    rows[0].normal = rows[1].normal = rows[2].normal = kkh_v3_scale(inward, -1.0f);
    rows[3].normal = rows[4].normal = up;
    rows[0].values[KKH_POINT_SHADE] = 0.3f;
    rows[4].values[KKH_POINT_SHADE] = 0.15f;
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

typedef struct edging {
    profile *shape;
    uint32_t rows;
    bool stands_apart; /* its first row is not the edge itself */
    int evening_passes;
} edging;

static void extrude(const kkh_cutting *cutting, const kkh_pattern_piece *piece, const edging *kind,
                    const kkh_cloth_edge *edges, uint32_t count, kkh_cloth *cloth)
{
    const kkh_vec3 *outs = directions_out(cloth, edges, count, kind->evening_passes);
    uint32_t *firsts = KKH_NEW(cloth->arena, uint32_t, cloth->point_count); /* each point's rows, once made */
    for (uint32_t index = 0; index < count && !cloth->arena->failed; index++) {
        const uint32_t ends[2] = {edges[index].from, edges[index].to};
        for (int end = 0; end < 2; end++) {
            if (firsts[ends[end]] != 0)
                continue;
            kkh_cloth_point rows[MOST_ROWS];
            for (uint32_t row = 0; row < kind->rows; row++)
                rows[row] = cloth->points[ends[end]];
            kind->shape(cutting, piece, kkh_v3_unit(kkh_v3_reject(outs[ends[end]], rows[0].normal)), rows);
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

/* Keeps the neckline, but for a gap at the throat. */
static uint32_t keep_neckline(const kkh_cloth *cloth, float gap, kkh_cloth_edge *edges, uint32_t count)
{
    uint32_t kept = 0;
    for (uint32_t index = 0; index < count; index++) {
        const float *from = cloth->points[edges[index].from].values;
        const float *to = cloth->points[edges[index].to].values;
        if (kkh_cut_is_neckline(cloth, &edges[index]) &&
            (from[KKH_GAUGE_DEPTH] < 0.0f || from[KKH_GAUGE_ACROSS] + to[KKH_GAUGE_ACROSS] >= 2.0f * gap))
            edges[kept++] = edges[index];
    }
    return kept;
}

void kkh_cut_hems(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth)
{
    static const edging hem = {hem_profile, 3, false, 3};
    static const edging collar = {collar_profile, 5, true, 24};
    static const edging roll = {roll_profile, 5, true, 24};
    if (piece->collar > 0.0f) {
        kkh_detail throat = {0};
        for (int gauge = 0; gauge < KKH_GAUGES; gauge++)
            throat.within[gauge] =
                (kkh_interval){-KKH_UNBOUNDED, gauge == KKH_GAUGE_NECK ? 0.0f : KKH_UNBOUNDED};
        kkh_cloth_split(cloth, KKH_GAUGE_ACROSS, COLLAR_GAP, &throat);
    }
    uint32_t count = 0;
    kkh_cloth_edge *edges = kkh_cut_open_edges(cloth, &count);
    if (!edges)
        return;
    extrude(cutting, piece, &hem, edges, count, cloth);
    if (piece->collar > 0.0f && cutting->lod < 3)
        extrude(cutting, piece, &collar, edges, keep_neckline(cloth, COLLAR_GAP, edges, count), cloth);
    else if (piece->roll > 0.0f)
        extrude(cutting, piece, &roll, edges, keep_neckline(cloth, 0.0f, edges, count), cloth);
}
