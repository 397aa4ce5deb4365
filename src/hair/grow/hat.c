#include "hair/grow/hat.h"

#include <string.h>

enum {
    SIDE = KKH_HAIRLINE_SIDE,
    MOST_STEPS = 12,     /* across one triangle of a hat */
    WIDEST_TRIANGLE = 24 /* in samples; a wider one lies across the place opposite the crown */
};

/* Lengths are in radii of the scalp. */
#define OPEN 100.0f
#define STEP 0.3f
#define LINING 0.07f      /* for the hat's thickness, and the chords between the hair's vertices */
#define FLARE 0.055f      /* how fast hair may spread below the hat, for each cell of the chart */
#define BELOW_BAND 0.065f /* the least room over skin that no hat covers, such as under a fringe */
#define UNDER_EDGE 0.12f
#define OVER_EAR 0.09f
#define HOOD_BOTTOM (-1.4f) /* a hood reaches at least so far down behind */
#define SQUEEZE 0.03f       /* the depth that pressed layers share, which keeps their order */

/* How far hair may reach from the middle of the skull, in each direction of the chart. */
typedef struct headroom {
    const kkh_scalp *scalp;
    bool hangs; /* the hair may fall past the jaw, and is free there */
    float reach[SIDE * SIDE];
    float hat[SIDE * SIDE]; /* the same, where the hat alone limits it */
} headroom;

static kkh_vec3 from_centre(const kkh_scalp *scalp, kkh_vec3 position)
{
    return kkh_v3_scale(kkh_v3_sub(position, scalp->centre), 1.0f / scalp->radius);
}

static kkh_chart_cell cell_towards(kkh_vec3 offset)
{
    return kkh_chart_cell_of(kkh_chart_of(kkh_v3_unit(offset)), SIDE);
}

/* A point of a hat: where it lies among the chart's samples, and how far hair may reach there. */
static kkh_vec3 chart_point(kkh_vec3 offset)
{
    const float length = kkh_max(kkh_v3_length(offset), 1e-6f);
    const kkh_chart_point point = kkh_chart_of(kkh_v3_scale(offset, 1.0f / length));
    return kkh_v3(kkh_clamp(point.u, 0.0f, 1.0f) * (SIDE - 1), kkh_clamp(point.v, 0.0f, 1.0f) * (SIDE - 1),
                  length - LINING);
}

static void mark_point(headroom *room, kkh_vec3 point)
{
    float *reach = &room->reach[(int32_t)(point.y + 0.5f) * SIDE + (int32_t)(point.x + 0.5f)];
    *reach = kkh_min(*reach, point.z);
}

static void mark_edge(headroom *room, kkh_vec3 from, kkh_vec3 to)
{
    const int32_t steps = (int32_t)(1.5f * kkh_max(fabsf(to.x - from.x), fabsf(to.y - from.y))) + 1;
    for (int32_t step = 1; step < steps; step++)
        mark_point(room, kkh_v3_lerp(from, to, (float)step / (float)steps));
}

/* Marks the samples inside a triangle that is small enough to be straight on the chart. One that is seen edge
 * on, as a brim is, may slip between them, so its edges mark their nearest. */
static void fill_triangle(headroom *room, kkh_vec3 a, kkh_vec3 b, kkh_vec3 c)
{
    const kkh_vec3 low = kkh_v3_min(kkh_v3_min(a, b), c), high = kkh_v3_max(kkh_v3_max(a, b), c);
    const kkh_vec3 ab = kkh_v3_sub(b, a), ac = kkh_v3_sub(c, a);
    const float area = ab.x * ac.y - ab.y * ac.x;
    if (!(kkh_max(high.x - low.x, high.y - low.y) <= WIDEST_TRIANGLE))
        return;
    if (high.z - low.z > 0.5f * LINING) {
        mark_edge(room, a, b);
        mark_edge(room, b, c);
        mark_edge(room, c, a);
    }
    if (fabsf(area) < 1e-3f)
        return;
    const float per_area = 1.0f / area;
    for (int32_t row = (int32_t)(low.y + 0.999f); row <= (int32_t)high.y; row++) {
        for (int32_t column = (int32_t)(low.x + 0.999f); column <= (int32_t)high.x; column++) {
            const float x = (float)column - a.x, y = (float)row - a.y;
            const float to_b = (x * ac.y - y * ac.x) * per_area, to_c = (y * ab.x - x * ab.y) * per_area;
            /* Outside, this is more than OPEN. */
            const float outside = kkh_max(kkh_max(-to_b, -to_c), to_b + to_c - 1.0f) - 1e-3f;
            const float reach = kkh_max(a.z + to_b * ab.z + to_c * ac.z, 1e9f * outside);
            room->reach[row * SIDE + column] = kkh_min(room->reach[row * SIDE + column], reach);
        }
    }
}

static void mark_triangle(headroom *room, kkh_vec3 a, kkh_vec3 b, kkh_vec3 c)
{
    const float longest = kkh_max(kkh_v3_distance(a, b), kkh_v3_distance(a, c));
    const uint32_t steps = (uint32_t)kkh_min(longest / STEP + 1.0f, MOST_STEPS);
    const kkh_vec3 along = kkh_v3_scale(kkh_v3_sub(b, a), 1.0f / (float)steps);
    const kkh_vec3 across = kkh_v3_scale(kkh_v3_sub(c, a), 1.0f / (float)steps);
    kkh_vec3 rows[2][MOST_STEPS + 1];
    for (uint32_t i = 0; i <= steps; i++) {
        kkh_vec3 *row = rows[i % 2];
        const kkh_vec3 *before = rows[1 - i % 2];
        for (uint32_t j = 0; i + j <= steps; j++) {
            row[j] = chart_point(kkh_v3_add_scaled(kkh_v3_add_scaled(a, along, (float)i), across, (float)j));
            mark_point(room, row[j]);
            if (i > 0)
                fill_triangle(room, before[j], before[j + 1], row[j]);
            if (i > 0 && j > 0)
                fill_triangle(room, before[j], row[j - 1], row[j]);
        }
    }
}

/* Glasses and collars are near the head too, but have nothing over its top. */
static bool is_hat(const kkh_scalp *scalp, const kkh_part *part, const float *positions)
{
    for (uint32_t vertex = 0; part->layer > 0 && vertex < part->vertex_count; vertex++) {
        const kkh_vec3 offset = from_centre(scalp, kkh_v3_at(positions, vertex));
        if (offset.y > 0.7f && offset.x * offset.x + offset.z * offset.z < 0.5f)
            return true;
    }
    return false;
}

bool kkh_parts_include_hood(const kkh_scalp *scalp, const kkh_parts *parts)
{
    for (uint32_t i = 0; i < parts->count; i++) {
        const float *positions = parts->positions[i];
        if (!positions || !is_hat(scalp, parts->items[i], positions))
            continue;
        for (uint32_t vertex = 0; vertex < parts->items[i]->vertex_count; vertex++) {
            const kkh_vec3 offset = from_centre(scalp, kkh_v3_at(positions, vertex));
            if (offset.y < HOOD_BOTTOM && offset.z < -0.5f && fabsf(offset.x) < 0.5f)
                return true;
        }
    }
    return false;
}

static void mark_part(headroom *room, const kkh_part *part, const float *positions)
{
    for (size_t at = 0; at < part->index_count; at += 3) {
        const uint32_t corners[3] = {kkh_part_index(part, at), kkh_part_index(part, at + 1),
                                     kkh_part_index(part, at + 2)};
        const kkh_vec3 first = from_centre(room->scalp, kkh_v3_at(positions, corners[0]));
        if (first.y > -1.5f) /* a hood's cloak is the torso map's concern */
            mark_triangle(room, first, from_centre(room->scalp, kkh_v3_at(positions, corners[1])),
                          from_centre(room->scalp, kkh_v3_at(positions, corners[2])));
    }
}

static bool is_open(const headroom *room, kkh_vec3 offset, float rise)
{
    offset.y += rise;
    return room->reach[kkh_chart_nearest(cell_towards(offset), SIDE)] == OPEN;
}

/* A hat's band lies closer to the skin than the cap does. The cap stays a little way under its edges, since
 * one can see up into the gap. */
static bool trim_cap(const headroom *room, kkh_grower *grower, kkh_part *cap)
{
    uint32_t *kept = KKH_NEW_RAW(grower->arena, uint32_t, (size_t)cap->index_count + 1);
    bool *shows = KKH_NEW_RAW(grower->scratch, bool, (size_t)cap->vertex_count + 1);
    if (!kept || !shows)
        return false;
    for (uint32_t vertex = 0; vertex < cap->vertex_count; vertex++) {
        const kkh_vec3 skin =
            from_centre(room->scalp, kkh_scalp_at(room->scalp, kkh_cap_point(cap, vertex)).position);
        shows[vertex] = is_open(room, skin, 0.0f) || is_open(room, skin, -UNDER_EDGE);
    }
    uint32_t count = 0;
    for (const uint32_t *corners = cap->indices; corners < cap->indices + cap->index_count; corners += 3) {
        memcpy(kept + count, corners, 3 * sizeof *kept);
        count += shows[corners[0]] || shows[corners[1]] || shows[corners[2]] ? 3 : 0;
    }
    cap->indices = kept;
    cap->index_count = count;
    return true;
}

/* Lowers a row to what the one next to it allows. */
static void ease_from_row(float *restrict row, const float *restrict next)
{
    row[0] = kkh_min(row[0], next[0] + FLARE);
    for (size_t at = 1; at + 1 < SIDE; at++)
        row[at] =
            kkh_min(kkh_min(row[at], next[at] + FLARE), kkh_min(next[at - 1], next[at + 1]) + 1.4f * FLARE);
    row[SIDE - 1] = kkh_min(row[SIDE - 1], next[SIDE - 1] + FLARE);
}

/* A distance transform, so that hair leaves the hat's edge gradually. Each sweep takes a whole row or column
 * at a step, so that no sample waits for the one before it. */
static void ease_out(headroom *room)
{
    float *reach = room->reach;
    memcpy(room->hat, reach, sizeof room->hat);
    for (size_t row = 1; row < SIDE; row++)
        ease_from_row(reach + row * SIDE, reach + (row - 1) * SIDE);
    for (size_t row = SIDE - 1; row-- > 0;)
        ease_from_row(reach + row * SIDE, reach + (row + 1) * SIDE);
    for (size_t column = 1; column < SIDE; column++)
        for (size_t at = column; at < (size_t)SIDE * SIDE; at += SIDE)
            reach[at] = kkh_min(reach[at], reach[at - 1] + FLARE);
    for (size_t column = SIDE - 1; column-- > 0;)
        for (size_t at = column; at < (size_t)SIDE * SIDE; at += SIDE)
            reach[at] = kkh_min(reach[at], reach[at + 1] + FLARE);
}

/* The brow stands further out than a band does, and would swallow a fringe. */
static void clear_forehead(headroom *room)
{
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        if (room->reach[i] > 1.4f)
            continue;
        const uint32_t row = i / SIDE;
        const kkh_chart_point point = {(float)(i % SIDE) / (SIDE - 1), (float)row / (SIDE - 1)};
        const kkh_vec3 skin =
            from_centre(room->scalp, kkh_chart_blend(room->scalp->points, KKH_HEAD_SIDE,
                                                     kkh_chart_cell_of(point, KKH_HEAD_SIDE)));
        if (skin.z > 0.4f)
            room->reach[i] = kkh_max(room->reach[i],
                                     kkh_min(kkh_v3_length(skin) + BELOW_BAND, room->hat[i] + 0.8f * LINING));
    }
}

/* Hair that falls over the ears must spread faster, or they would come through it. */
static void clear_ears(headroom *room)
{
    const float wanted = room->scalp->ear_reach / room->scalp->radius + OVER_EAR;
    for (uint32_t row = SIDE / 4; row < 2 * SIDE / 3; row++) {
        for (uint32_t column = 0; column < SIDE / 4; column++) {
            const kkh_vec3 way =
                kkh_chart_direction((kkh_chart_point){(float)column / (SIDE - 1), (float)row / (SIDE - 1)});
            const float beside = kkh_smoothstep(0.68f, 0.85f, -way.x) * kkh_smoothstep(0.05f, -0.2f, way.y);
            const float reach = beside * wanted / kkh_max(-way.x, 0.85f);
            for (uint32_t side = 0; side < 2; side++) {
                const uint32_t at = row * SIDE + (side ? SIDE - 1 - column : column);
                room->reach[at] = kkh_max(room->reach[at], kkh_min(reach, room->hat[at]));
            }
        }
    }
}

/* Returns whether the point moved. */
static bool press(const headroom *room, kkh_vec3 *position)
{
    const kkh_vec3 offset = from_centre(room->scalp, *position);
    const float reach = kkh_max(kkh_chart_value(room->reach, SIDE, cell_towards(offset)), 0.5f);
    const float distance = kkh_v3_length(offset);
    const float held = room->hangs ? kkh_smoothstep(-1.4f, -0.6f, offset.y) : 1.0f;
    const float excess = distance - (reach - SQUEEZE);
    if (excess <= 0.0f || held == 0.0f)
        return false;
    const float pressed = reach - SQUEEZE * SQUEEZE / (SQUEEZE + excess);
    *position = kkh_v3_lerp(*position, room->scalp->centre, held * (1.0f - pressed / distance));
    return true;
}

/* A guide swings only from the last point that the hat holds. */
static void press_guide(const headroom *room, kkh_guide_point *points, uint32_t count)
{
    float held = 0.0f;
    for (uint32_t i = 0; i < count; i++)
        if (press(room, &points[i].position))
            held = points[i].loose;
    for (uint32_t i = 0; i < count; i++)
        points[i].loose = kkh_max(points[i].loose - held, 0.0f);
}

bool kkh_press_under_hats(kkh_grower *grower, kkh_cap *cap, const kkh_parts *parts)
{
    headroom *room = KKH_NEW_RAW(grower->scratch, headroom, 1);
    if (!room)
        return false;
    room->scalp = grower->scalp;
    room->hangs = !grower->style->is_hooded;
    for (size_t i = 0; i < KKH_COUNT_OF(room->reach); i++)
        room->reach[i] = OPEN;
    for (uint32_t i = 0; i < parts->count; i++)
        if (parts->positions[i] && is_hat(room->scalp, parts->items[i], parts->positions[i]))
            mark_part(room, parts->items[i], parts->positions[i]);
    if (!trim_cap(room, grower, &cap->part))
        return false;
    ease_out(room);
    if (grower->style->bangs > 0.0f)
        clear_forehead(room);
    const bool is_loose = grower->style->build == KKH_BUILD_CARDS || grower->style->build == KKH_BUILD_ROPES;
    if (room->hangs && is_loose && !kkh_style_is_close_cut(grower->style) &&
        grower->detail >= KKH_FINE_DETAIL)
        clear_ears(room);
    kkh_groom *groom = grower->groom;
    for (uint32_t guide = 0; guide < groom->guide_count; guide++)
        press_guide(room, kkh_groom_guide(groom, guide), groom->points_per_guide);
    for (uint32_t vertex = 0; vertex < groom->mesh.vertex_count; vertex++)
        (void)press(room, &groom->mesh.positions[vertex]);
    return true;
}
