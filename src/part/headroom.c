#include "part/headroom.h"

#include "geometry/box.h"
#include "part/coverage.h"

enum {
    MOST_SLIDES = 6
};

#define SKULL_RADIUS 0.082f /* metres on the reference */
/* In those radii. */
#define CROWN_TO_CENTRE 1.16f
#define SMALLEST_REACH 0.73f /* nearer than this, a hat's lining is inside the skull */
#define MORE_LINING 0.02f    /* modelled hair's long triangles cut across the dents of a hat */
#define ABOVE_SCALP 0.05f
#define SLIDE 0.04f

#define LOWEST_WAY (-0.6f) /* hair that has fallen further hangs free */

/* Under a hood, hair goes down a funnel into the neck. Heights and the neck's axis are from the skull's
 * middle. */
#define FUNNEL_TOP (-0.5f)
#define FUNNEL_BOTTOM (-2.1f)
#define FUNNEL_MOUTH 1.4f
#define FUNNEL_SPOUT 0.25f
#define NECK_AXIS (-0.3f)

bool kkh_part_is_hat(const kkh_part *part)
{
    return part->role == KKH_PART_CLOTH && (part->coverage->zones & KKH_ZONE_BIT(KKH_ZONE_CROWN)) != 0;
}

static kkh_box crown_of(const kkh_skin_map *map, const kkh_body *body)
{
    kkh_box box = KKH_BOX_EMPTY;
    KKH_EACH_BIT (id, map->zones[KKH_ZONE_CROWN], map->id_count)
        kkh_box_add(&box, kkh_v3_at(body->positions, map->vertex_of[id]));
    return box;
}

void kkh_headroom_measure(kkh_hat_map *room, const kkh_skin_map *map, const kkh_body *body,
                          const kkh_parts *parts)
{
    const kkh_box crown = crown_of(map, body);
    const float radius = SKULL_RADIUS * kkh_v3_length(kkh_box_size(crown)) /
                         kkh_max(kkh_v3_length(kkh_box_size(crown_of(map, map->reference))), 1e-3f);
    kkh_vec3 centre = kkh_box_centre(crown);
    centre.y = crown.high.y - CROWN_TO_CENTRE * radius;
    kkh_hat_map_begin(room, centre, kkh_max(radius, 1e-3f));
    for (uint32_t at = 0; at < parts->count; at++)
        if (kkh_part_is_hat(parts->items[at]))
            kkh_hat_map_add(room, parts->items[at], parts->positions[at]);
    kkh_hat_map_finish(room);
}

/* A band may lie on the skin. Hair that sank there would leave the scalp bald just below it, so it slides out
 * from under the band if that is near. Returns whether it did. */
static bool slide_out(const kkh_hat_map *room, kkh_vec3 *offset, float distance)
{
    kkh_vec3 way = kkh_v3_scale(kkh_v3_unit(*offset), distance);
    for (size_t slide = 0; slide < MOST_SLIDES; slide++) {
        way.y -= SLIDE;
        if (!kkh_hat_map_covers(room, way)) {
            *offset = kkh_v3_scale(kkh_v3_unit(way), distance);
            return true;
        }
    }
    return false;
}

/* Hair that hangs is skinned to the chest, so only inside the body does it stay hidden as the head turns. */
static kkh_vec3 tuck_into_neck(kkh_vec3 offset)
{
    const float most =
        kkh_lerp(FUNNEL_MOUTH, FUNNEL_SPOUT, kkh_smoothstep(FUNNEL_TOP, FUNNEL_BOTTOM, offset.y));
    const float share = most / kkh_max(kkh_v3_length(kkh_v3(offset.x, 0.0f, offset.z - NECK_AXIS)), most);
    return kkh_v3(share * offset.x, offset.y, kkh_lerp(NECK_AXIS, offset.z, share));
}

kkh_vec3 kkh_headroom_press(const kkh_hat_map *room, kkh_vec3 point, const kkh_vec3 *scalp)
{
    kkh_vec3 offset = kkh_hat_map_offset(room, point);
    if (room->has_hood && offset.y < FUNNEL_TOP) {
        offset = tuck_into_neck(offset);
        point = kkh_v3_add_scaled(room->centre, offset, room->radius);
    }
    const float distance = kkh_v3_length(offset);
    const bool is_held = room->has_hood ? offset.y > FUNNEL_BOTTOM : offset.y > LOWEST_WAY * distance;
    if (!(is_held && distance < KKH_NO_HAT))
        return point;
    float reach =
        kkh_max(kkh_chart_value(room->reach, KKH_HAT_MAP_SIDE, kkh_hat_map_cell(offset)) - MORE_LINING,
                SMALLEST_REACH);
    if (distance <= reach)
        return point;
    const float least = scalp ? kkh_v3_length(kkh_hat_map_offset(room, *scalp)) + ABOVE_SCALP : 0.0f;
    if (!kkh_hat_map_covers(room, offset)) /* it is let go gradually, towards where it hangs free */
        reach = kkh_lerp(distance, kkh_max(reach, least),
                         kkh_smoothstep(LOWEST_WAY * distance, 0.5f * LOWEST_WAY * distance, offset.y));
    else if (reach < least && slide_out(room, &offset, kkh_min(distance, least)))
        return kkh_v3_add_scaled(room->centre, offset, room->radius);
    return distance > reach ? kkh_v3_add_scaled(room->centre, offset, room->radius * reach / distance)
                            : point;
}
