/* Each half of a lining ends in a cuff inside its thigh, where stepped cloth holds it. So when a hem rides
 * above the place where the leg is first drawn, the lining is drawn out like a pair of shorts and leaves no
 * gap. */
#include "garment/cut/lining.h"

enum {
    CUFF_POINTS = 7 /* from the front round by the outside to the back. One more is on the inside */
};

#define CUFF_DEPTH 0.13f /* of the way through the thigh */
#define CUFF_REACH 0.06f /* levels, within which it finds its skin */
#define LINING_SHADE 0.5f

/* The skin round one thigh. */
typedef struct leg_slice {
    const kkh_cloth_point *skin;
    const uint32_t *points;
    uint32_t count;
    kkh_vec3 middle;
} leg_slice;

static const kkh_cloth_point *skin_towards(const leg_slice *leg, kkh_vec3 way)
{
    const kkh_cloth_point *best = &leg->skin[leg->points[0]];
    float most = -INFINITY;
    for (uint32_t at = 0; at < leg->count; at++) {
        const kkh_cloth_point *point = &leg->skin[leg->points[at]];
        const float alignment = kkh_v3_dot(kkh_v3_unit(kkh_v3_sub(point->skin, leg->middle)), way);
        best = alignment > most ? point : best;
        most = kkh_max(most, alignment);
    }
    return best;
}

/* It follows the skin on both sides of the thigh, and so stays inside a thin one. */
static kkh_cloth_point cuff_point(const leg_slice *leg, kkh_cloth_point rim)
{
    const kkh_vec3 way = kkh_v3_sub(rim.position, leg->middle);
    const kkh_cloth_point flesh =
        kkh_cloth_blend(skin_towards(leg, way), skin_towards(leg, kkh_v3_scale(way, -1.0f)), CUFF_DEPTH);
    rim.position = kkh_v3(flesh.skin.x, rim.position.y, flesh.skin.z);
    rim.follows = flesh.follows;
    rim.values[KKH_POINT_TRUNK_WEIGHT] = 0.0f;
    return rim;
}

/* As if strips ran from the front of the ring to its back, so that skinning alone keeps the lining flat. */
static kkh_influences joints_within(const kkh_cloth_point *ring, uint32_t columns, kkh_vec3 place)
{
    const kkh_cloth_point *front = ring;
    for (uint32_t at = 0; at <= columns / 2; at++) {
        const kkh_cloth_point *point = &ring[(at + columns - columns / 4) % columns];
        front = fabsf(point->position.x - place.x) < fabsf(front->position.x - place.x) ? point : front;
    }
    const kkh_cloth_point *back = &ring[(columns + columns / 2 - (uint32_t)(front - ring)) % columns];
    const float depth = kkh_max(front->position.z - back->position.z, 1e-4f);
    return kkh_influences_blend(&back->joints, &front->joints,
                                kkh_clamp((place.z - back->position.z) / depth, 0.0f, 1.0f));
}

/* Closes the half of a ring of points that is on one leg's side. */
static void close_half(const kkh_cutting *cutting, uint32_t columns, uint32_t first, kkh_tube tube,
                       uint32_t *near, kkh_cloth *cloth)
{
    const kkh_cloth *body = &cutting->mannequin->cloth;
    const float level = cloth->points[first].values[KKH_GAUGE_LEVEL];
    leg_slice leg = {.skin = body->points,
                     .points = near,
                     .count = kkh_form_grid_gather(body, tube, level, CUFF_REACH, near)};
    for (uint32_t at = 0; at < leg.count; at++)
        leg.middle = kkh_v3_add_scaled(leg.middle, body->points[near[at]].skin, 1.0f / (float)leg.count);
    const uint32_t half = columns / 2, start = tube == KKH_TUBE_LEFT_LEG ? 0 : half;
    const uint32_t span = half / (CUFF_POINTS - 1), cuff = cloth->point_count;
    for (uint32_t at = 0; at <= CUFF_POINTS; at++) {
        kkh_cloth_point point = cloth->points[first + (start + at % CUFF_POINTS * span) % columns];
        if (at == CUFF_POINTS)
            point.position = kkh_v3(cutting->mannequin->middle, point.position.y, leg.middle.z);
        point = cuff_point(&leg, point);
        point.joints = joints_within(cloth->points + first, columns, point.position);
        kkh_cloth_add_point(cloth, point);
    }
    for (uint32_t at = 0; at < half; at++) {
        const uint32_t here = first + start + at, inner = cuff + (at + span / 2) / span;
        const uint32_t next = first + (start + at + 1) % columns;
        kkh_cloth_add_triangle(cloth, next, here, inner, 0);
        kkh_cloth_add_triangle(cloth, next, inner, cuff + (at + 1 + span / 2) / span, 0);
    }
    const uint32_t inseam = cuff + CUFF_POINTS, end = first + (start + half) % columns;
    kkh_cloth_add_quad(cloth, (uint32_t[]){inseam, cuff, first + start, end}, 0);
    kkh_cloth_add_triangle(cloth, inseam, end, inseam - 1, 0);
    for (uint32_t at = cuff + 1; at < inseam; at++)
        kkh_cloth_add_triangle(cloth, cuff, at + 1, at, 0);
}

void kkh_cut_lining(const kkh_cutting *cutting, const kkh_form_grid *layout, uint32_t row, float rim,
                    uint32_t *near, kkh_cloth *cloth)
{
    const uint32_t columns = layout->columns;
    KKH_ASSERT(columns % (2 * (CUFF_POINTS - 1)) == 0);
    const uint32_t first = cloth->point_count;
    const bool has_rim = rim > 0.0f;
    for (uint32_t at = 0; at < (has_rim ? 2 : 1) * columns; at++) {
        kkh_cloth_point point = cloth->points[row * columns + at % columns];
        const float inset = 0.004f + 0.003f * (float)cutting->lod + (at < columns ? 0.0f : rim);
        point.position = kkh_v3_add_scaled(
            point.position, kkh_v3_unit(kkh_cut_binding(cutting, &point).normal), -inset * cutting->size);
        point.normal = kkh_v3(0.0f, -1.0f, 0.0f);
        point.values[KKH_POINT_SHADE] = LINING_SHADE;
        point.values[KKH_GAUGE_EDGE] = point.values[KKH_GAUGE_NECK] = KKH_LINING;
        kkh_cloth_add_point(cloth, point);
    }
    for (uint32_t column = 0; has_rim && column < columns; column++) {
        const uint32_t here = first + column;
        const uint32_t next = first + (column + 1) % columns;
        kkh_cloth_add_quad(cloth, (uint32_t[]){here, here + columns, next + columns, next}, 0);
    }
    for (int tube = KKH_TUBE_LEFT_LEG; tube <= KKH_TUBE_RIGHT_LEG && !cloth->arena->failed; tube++)
        close_half(cutting, columns, first + (has_rim ? columns : 0), (kkh_tube)tube, near, cloth);
}
