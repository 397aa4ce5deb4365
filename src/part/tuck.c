#include "part/tuck.h"

/* Metres. The gap between cloth and skin differs from body to body, so only a share of it is counted on. */
#define SHARE_OF_GAP 0.75f
#define SHARE_OF_GAP_FOR_HAIR 0.4f /* its long triangles cut across the dents of a hat */
#define CLEARANCE 0.006f
#define ABOVE_DRAWN_SKIN 0.001f /* near a hem the skin is drawn, and must not come through in turn */
#define ABOVE_SCALP 0.004f
#define BODY_DEPTH 0.008f /* a body mesh's long triangles reach from bare skin far under the clothes */

static bool presses(const kkh_part *outer, const kkh_part *part)
{
    if (outer->role != KKH_PART_CLOTH)
        return false;
    if (part->role == KKH_PART_HAIR)
        return (outer->coverage->zones & KKH_ZONE_BIT(KKH_ZONE_CROWN)) != 0;
    return part->role == KKH_PART_CLOTH && outer->layer > part->layer && !(outer->tailored && part->tailored);
}

/* From the skin to the cloth; INFINITY where there is none. Hair takes the least gap round about, so that it
 * is pressed in a little way below a hat's band, and does not rise through the brim. */
static float gap_at(const kkh_skin_map *map, const kkh_coverage *outer, const kkh_part *part, uint32_t id)
{
    float gap = kkh_bit_test(outer->under, id) ? 0.001f * (float)kkh_cover_height(outer, id) : INFINITY;
    for (uint32_t at = 0; part->role == KKH_PART_HAIR && at < kkh_group_size(&map->neighbours, id); at++) {
        const uint32_t other = map->neighbours.items[map->neighbours.starts[id] + at];
        if (kkh_bit_test(outer->under, other))
            gap = kkh_min(gap, 0.001f * (float)kkh_cover_height(outer, other));
    }
    return gap;
}

/* INFINITY where nothing presses. */
static float ceiling_at(const kkh_layering *layering, const kkh_part *part, const kkh_part *const *outers,
                        uint32_t outer_count, uint32_t id)
{
    if (part->role == KKH_PART_BODY)
        return kkh_bit_test(layering->hidden_skin, id) ? -BODY_DEPTH : INFINITY;
    float ceiling = INFINITY;
    for (uint32_t at = 0; at < outer_count; at++) {
        const kkh_coverage *outer = outers[at]->coverage;
        const float gap = gap_at(layering->map, outer, part, id);
        if (gap == INFINITY)
            continue;
        const bool is_hair = part->role == KKH_PART_HAIR;
        const float room = kkh_min((is_hair ? SHARE_OF_GAP_FOR_HAIR : SHARE_OF_GAP) * gap, gap) - CLEARANCE;
        const bool is_deep =
            kkh_bit_test(outer->screens, id) && (is_hair || kkh_bit_test(layering->hidden_skin, id));
        float lowest = ABOVE_DRAWN_SKIN;
        if (is_hair) /* below the band it must still hide the scalp */
            lowest =
                kkh_bit_test(outer->under, id) ? kkh_min(ABOVE_SCALP, gap - 0.5f * CLEARANCE) : ABOVE_SCALP;
        ceiling = kkh_min(ceiling, is_deep ? room : kkh_max(room, lowest));
    }
    return ceiling;
}

bool kkh_tucks_find(kkh_arena *arena, const kkh_layering *layering, const kkh_part *part, kkh_tucks *tucks)
{
    const kkh_part *outers[KKH_MAX_PARTS];
    uint32_t outer_count = 0;
    for (uint32_t at = 0; at < layering->parts->count; at++)
        if (presses(layering->parts->items[at], part))
            outers[outer_count++] = layering->parts->items[at];
    *tucks = (kkh_tucks){.map = layering->map};
    if (!layering->map || (outer_count == 0 && part->role != KKH_PART_BODY))
        return true;
    for (uint32_t vertex = 0; vertex < part->vertex_count; vertex++) {
        const uint32_t id = part->anchors[vertex];
        const float ceiling = ceiling_at(layering, part, outers, outer_count, id);
        if (ceiling == INFINITY)
            continue;
        tucks->items = kkh_arena_grow(arena, tucks->items, tucks->count + 1, sizeof *tucks->items);
        if (!tucks->items)
            return false;
        tucks->items[tucks->count++] = (kkh_tuck){.vertex = vertex, .id = id, .ceiling = ceiling};
    }
    return true;
}

void kkh_tucks_undo(const kkh_tucks *tucks, const kkh_part_shape *shape)
{
    for (uint32_t at = 0; at < tucks->count; at++)
        kkh_v3_put(shape->positions, tucks->items[at].vertex, tucks->items[at].fitted);
}

void kkh_tucks_apply(const kkh_tucks *tucks, const kkh_wearer *wearer, const kkh_part_shape *shape)
{
    if (tucks->count == 0)
        return;
    const kkh_skin_map *map = tucks->map;
    const float *skin = wearer->body->positions;
    const float size = kkh_v3_at(skin, map->top_vertex).y /
                       kkh_max(kkh_v3_at(map->reference->positions, map->top_vertex).y, 1e-3f);
    for (kkh_tuck *tuck = tucks->items; tuck < tucks->items + tucks->count; tuck++) {
        const kkh_vec3 outward = map->outward[tuck->id];
        const kkh_vec3 fitted = tuck->fitted = kkh_v3_at(shape->positions, tuck->vertex);
        const float height =
            kkh_v3_dot(kkh_v3_sub(fitted, kkh_v3_at(skin, map->vertex_of[tuck->id])), outward);
        const kkh_vec3 tucked =
            kkh_v3_add_scaled(fitted, outward, kkh_min(tuck->ceiling * size - height, 0.0f));
        if (tucked.x != tuck->tucked.x || tucked.y != tuck->tucked.y || tucked.z != tuck->tucked.z)
            kkh_bit_set(shape->moved, tuck->vertex / KKH_BLOCK);
        tuck->tucked = tucked;
        kkh_v3_put(shape->positions, tuck->vertex, tucked);
    }
}
