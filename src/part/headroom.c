#include "part/headroom.h"

#include "geometry/box.h"
#include "part/coverage.h"

enum {
    SIDE = KKH_HEADROOM_SIDE,
    MOST_STEPS = 32, /* across one triangle of a hat */
    MOST_SLIDES = 6
};

/* Metres on the reference. */
#define CROWN_TO_CENTRE 0.095f
#define SMALLEST_REACH 0.06f /* nearer than this, a hat's lining is inside the skull */
#define STEP 0.005f
#define LINING 0.007f /* hair's long triangles cut across the dents of a hat */
#define ABOVE_SCALP 0.004f
#define FLARE 0.003f /* how fast hair may spread below the hat, for each cell of the chart */
#define SLIDE 0.003f

#define LOWEST_WAY (-0.6f) /* hair that has fallen further hangs free */

bool kkh_part_is_hat(const kkh_part *part)
{
    return part->role == KKH_PART_CLOTH && (part->coverage->zones & KKH_ZONE_BIT(KKH_ZONE_CROWN)) != 0;
}

/* The chart is a stereographic projection from below. KKH_NONE for a direction that is not on it. */
static uint32_t cell_towards(kkh_vec3 offset, float distance)
{
    if (!(offset.y > LOWEST_WAY * distance && distance < 1e3f))
        return KKH_NONE;
    const float scale = 0.25f * (SIDE - 2) / (distance + offset.y);
    const float column = kkh_clamp(0.5f * SIDE + offset.x * scale, 1.0f, SIDE - 2);
    const float row = kkh_clamp(0.5f * SIDE + offset.z * scale, 1.0f, SIDE - 2);
    return (uint32_t)row * SIDE + (uint32_t)column;
}

static void mark_triangle(kkh_headroom *room, kkh_vec3 a, kkh_vec3 b, kkh_vec3 c)
{
    const float longest = kkh_max(kkh_v3_distance(a, b), kkh_v3_distance(a, c));
    const uint32_t steps = (uint32_t)kkh_clamp(longest / (STEP * room->size) + 1.0f, 1.0f, MOST_STEPS);
    const kkh_vec3 start = kkh_v3_sub(a, room->centre);
    const kkh_vec3 along = kkh_v3_scale(kkh_v3_sub(b, a), 1.0f / (float)steps);
    const kkh_vec3 across = kkh_v3_scale(kkh_v3_sub(c, a), 1.0f / (float)steps);
    for (uint32_t i = 0; i <= steps; i++) {
        for (uint32_t j = 0; i + j <= steps; j++) {
            const kkh_vec3 offset =
                kkh_v3_add_scaled(kkh_v3_add_scaled(start, along, (float)i), across, (float)j);
            const float distance = kkh_v3_length(offset);
            const uint32_t cell = cell_towards(offset, distance);
            if (cell != KKH_NONE)
                room->reach[cell] = kkh_min(room->reach[cell], distance);
        }
    }
}

/* A distance transform along rows and columns, there and back. */
static void ease_out(kkh_headroom *room)
{
    const size_t last = (size_t)SIDE * SIDE - 1;
    const float flare = FLARE * room->size;
    float *reach = room->reach;
    for (size_t cell = 0; cell <= last; cell++)
        room->under_hat[cell] = reach[cell] != INFINITY;
    for (size_t cell = SIDE; cell <= last; cell++)
        reach[cell] = kkh_min(reach[cell], kkh_min(reach[cell - 1], reach[cell - SIDE]) + flare);
    for (size_t cell = last - SIDE; cell > 0; cell--)
        reach[cell] = kkh_min(reach[cell], kkh_min(reach[cell + 1], reach[cell + SIDE]) + flare);
}

static kkh_box crown_of(const kkh_skin_map *map, const kkh_body *body)
{
    kkh_box box = KKH_BOX_EMPTY;
    KKH_EACH_BIT (id, map->zones[KKH_ZONE_CROWN], map->id_count)
        kkh_box_add(&box, kkh_v3_at(body->positions, map->vertex_of[id]));
    return box;
}

void kkh_headroom_measure(kkh_headroom *room, const kkh_skin_map *map, const kkh_body *body,
                          const kkh_parts *parts)
{
    const kkh_box crown = crown_of(map, body);
    room->size = kkh_v3_length(kkh_box_size(crown)) /
                 kkh_max(kkh_v3_length(kkh_box_size(crown_of(map, map->reference))), 1e-3f);
    room->centre = kkh_box_centre(crown);
    room->centre.y = crown.high.y - CROWN_TO_CENTRE * room->size;
    for (size_t cell = 0; cell < (size_t)SIDE * SIDE; cell++)
        room->reach[cell] = INFINITY;
    for (uint32_t at = 0; at < parts->count; at++) {
        const kkh_part *hat = parts->items[at];
        const float *positions = parts->positions[at];
        for (uint32_t first = 0; kkh_part_is_hat(hat) && first < hat->index_count; first += 3)
            mark_triangle(room, kkh_v3_at(positions, kkh_part_index(hat, first)),
                          kkh_v3_at(positions, kkh_part_index(hat, first + 1)),
                          kkh_v3_at(positions, kkh_part_index(hat, first + 2)));
    }
    ease_out(room);
}

/* A band may lie on the skin. Hair that sank there would leave the scalp bald just below it, so it slides out
 * from under the band if that is near. Returns whether it did. */
static bool slide_out(const kkh_headroom *room, kkh_vec3 *offset, float radius)
{
    kkh_vec3 way = kkh_v3_scale(kkh_v3_unit(*offset), radius);
    for (size_t slide = 0; slide < MOST_SLIDES; slide++) {
        way.y -= SLIDE * room->size;
        const uint32_t cell = cell_towards(way, kkh_v3_length(way));
        if (cell != KKH_NONE && !room->under_hat[cell]) {
            *offset = kkh_v3_scale(kkh_v3_unit(way), radius);
            return true;
        }
    }
    return false;
}

kkh_vec3 kkh_headroom_press(const kkh_headroom *room, kkh_vec3 point, const kkh_vec3 *scalp)
{
    kkh_vec3 offset = kkh_v3_sub(point, room->centre);
    const float distance = kkh_v3_length(offset);
    const uint32_t cell = cell_towards(offset, distance);
    if (cell == KKH_NONE)
        return point;
    float reach = kkh_max(room->reach[cell] - LINING * room->size, SMALLEST_REACH * room->size);
    const float least = scalp ? kkh_v3_distance(*scalp, room->centre) + ABOVE_SCALP * room->size : 0.0f;
    if (distance <= reach)
        return point;
    if (!room->under_hat[cell]) /* it is let go gradually, towards where it hangs free */
        reach = kkh_lerp(distance, kkh_max(reach, least),
                         kkh_smoothstep(LOWEST_WAY * distance, 0.5f * LOWEST_WAY * distance, offset.y));
    else if (reach < least && slide_out(room, &offset, kkh_min(distance, least)))
        return kkh_v3_add(room->centre, offset);
    return distance > reach ? kkh_v3_add_scaled(room->centre, offset, reach / distance) : point;
}
