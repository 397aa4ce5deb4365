#include "hair/grow/hat.h"

#include "part/hat_map.h"

#include <string.h>

enum {
    SIDE = KKH_HAT_MAP_SIDE
};

/* Lengths are in radii of the scalp. */
#define BELOW_BAND 0.065f /* the least room over skin that no hat covers, such as under a fringe */
#define UNDER_EDGE 0.12f
#define COVERED_CAP 0.035f /* its most height over the skin */
#define OVER_EAR 0.09f
#define SQUEEZE 0.03f /* the depth that pressed layers share, which keeps their order */

typedef struct headroom {
    const kkh_scalp *scalp;
    bool hangs; /* the hair may fall past the jaw, and is free there */
    kkh_hat_map map;
} headroom;

static kkh_vec3 from_centre(const kkh_scalp *scalp, kkh_vec3 position)
{
    return kkh_v3_scale(kkh_v3_sub(position, scalp->centre), 1.0f / scalp->radius);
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
        for (uint32_t vertex = 0; vertex < parts->items[i]->vertex_count; vertex++)
            if (kkh_is_on_hood(from_centre(scalp, kkh_v3_at(positions, vertex))))
                return true;
    }
    return false;
}

/* A hat's band lies closer to the skin than the cap does, above all a coarse cap. So that is lowered, and
 * stays only a little way under the hat's edges, where one can see up into the gap. */
static bool trim_cap(const headroom *room, kkh_grower *grower, kkh_cap *whole)
{
    kkh_part *cap = &whole->part;
    uint32_t *kept = KKH_NEW_RAW(grower->arena, uint32_t, (size_t)cap->index_count + 1);
    float *heights = KKH_NEW_RAW(grower->arena, float, (size_t)cap->vertex_count + 1);
    bool *shows = KKH_NEW_RAW(grower->scratch, bool, (size_t)cap->vertex_count + 1);
    if (!kept || !heights || !shows)
        return false;
    for (uint32_t vertex = 0; vertex < cap->vertex_count; vertex++) {
        const kkh_vec3 skin =
            from_centre(room->scalp, kkh_scalp_at(room->scalp, kkh_cap_point(cap, vertex)).position);
        const bool is_covered = kkh_hat_map_covers(&room->map, skin);
        shows[vertex] =
            !is_covered || !kkh_hat_map_covers(&room->map, kkh_v3(skin.x, skin.y - UNDER_EDGE, skin.z));
        heights[vertex] = kkh_min(whole->heights[vertex], is_covered ? COVERED_CAP : KKH_NO_HAT);
    }
    whole->heights = heights;
    uint32_t count = 0;
    for (const uint32_t *corners = cap->indices; corners < cap->indices + cap->index_count; corners += 3) {
        memcpy(kept + count, corners, 3 * sizeof *kept);
        count += shows[corners[0]] || shows[corners[1]] || shows[corners[2]] ? 3 : 0;
    }
    cap->indices = kept;
    cap->index_count = count;
    return true;
}

/* The brow stands further out than a band does, and would swallow a fringe. */
static void clear_forehead(headroom *room)
{
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        if (room->map.reach[i] > 1.4f)
            continue;
        const uint32_t row = i / SIDE;
        const kkh_chart_point point = {(float)(i % SIDE) / (SIDE - 1), (float)row / (SIDE - 1)};
        const kkh_vec3 skin =
            from_centre(room->scalp, kkh_chart_blend(room->scalp->points, KKH_HEAD_SIDE,
                                                     kkh_chart_cell_of(point, KKH_HEAD_SIDE)));
        if (skin.z > 0.4f)
            room->map.reach[i] =
                kkh_max(room->map.reach[i],
                        kkh_min(kkh_v3_length(skin) + BELOW_BAND, room->map.hat[i] + 0.8f * KKH_HAT_LINING));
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
                room->map.reach[at] = kkh_max(room->map.reach[at], kkh_min(reach, room->map.hat[at]));
            }
        }
    }
}

/* Returns whether the point moved. */
static bool press(const headroom *room, kkh_vec3 *position)
{
    const kkh_vec3 offset = from_centre(room->scalp, *position);
    const float reach = kkh_max(kkh_chart_value(room->map.reach, SIDE, kkh_hat_map_cell(offset)), 0.5f);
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
    kkh_hat_map_begin(&room->map, room->scalp->centre, room->scalp->radius);
    for (uint32_t i = 0; i < parts->count; i++)
        if (parts->positions[i] && is_hat(room->scalp, parts->items[i], parts->positions[i]))
            kkh_hat_map_add(&room->map, parts->items[i], parts->positions[i]);
    kkh_hat_map_finish(&room->map);
    if (!trim_cap(room, grower, cap))
        return false;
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
