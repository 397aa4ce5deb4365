#include "part/tuck.h"

/* Metres. The gap between cloth and skin differs from body to body, so only a share of it is counted on. */
#define SHARE_OF_GAP 0.75f
#define CLEARANCE 0.006f
#define ABOVE_DRAWN_SKIN 0.001f /* near a hem the skin is drawn, and must not come through in turn */
#define BODY_DEPTH 0.008f       /* a body mesh's long triangles reach from bare skin far under the clothes */
#define GUARDED_BODY_DEPTH 0.02f

static bool presses(const kkh_part *outer, const kkh_part *part)
{
    if (outer->role != KKH_PART_CLOTH)
        return false;
    if (part->role == KKH_PART_HAIR)
        return kkh_part_is_hat(outer);
    /* A coat has room for a belt, and bares it when the wearer sits. A file's tall boots share its layer. */
    if (part->layer == KKH_LAYER_BELT && part->packed && outer->has_skirt &&
        outer->layer >= KKH_LAYER_JACKETS)
        return false;
    return part->role == KKH_PART_CLOTH && outer->layer > part->layer && !(outer->tailored && part->tailored);
}

/* INFINITY where nothing presses. */
static float ceiling_at(const kkh_layering *layering, const kkh_part *part, const kkh_part *const *outers,
                        uint32_t outer_count, uint32_t id)
{
    if (part->role == KKH_PART_BODY && layering->guarded && kkh_bit_test(layering->guarded, id))
        return -GUARDED_BODY_DEPTH;
    if (part->role == KKH_PART_BODY)
        return kkh_bit_test(layering->hidden_skin, id) ? -BODY_DEPTH : INFINITY;
    float ceiling = INFINITY;
    for (uint32_t at = 0; part->role == KKH_PART_CLOTH && at < outer_count; at++) {
        const kkh_coverage *outer = outers[at]->coverage;
        if (!kkh_bit_test(outer->under, id))
            continue;
        const float gap = 0.001f * (float)kkh_cover_height(outer, id);
        const float room = kkh_min(SHARE_OF_GAP * gap, gap) - CLEARANCE;
        const bool is_deep = kkh_bit_test(outer->screens, id) && kkh_bit_test(layering->hidden_skin, id);
        ceiling = kkh_min(ceiling, is_deep ? room : kkh_max(room, ABOVE_DRAWN_SKIN));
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
    *tucks = (kkh_tucks){.map = layering->map, .layering = layering};
    if (!layering->map || (outer_count == 0 && part->role != KKH_PART_BODY))
        return true;
    if (part->role == KKH_PART_HAIR) {
        tucks->headroom = KKH_NEW_RAW(arena, kkh_hat_map, 1);
        if (!tucks->headroom)
            return false;
    }
    for (uint32_t vertex = 0; vertex < part->vertex_count; vertex++) {
        const uint32_t id = kkh_part_anchor(part, vertex);
        const float ceiling = ceiling_at(layering, part, outers, outer_count, id);
        if (ceiling == INFINITY && !tucks->headroom)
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
    if (tucks->headroom)
        kkh_headroom_measure(tucks->headroom, map, wearer->body, tucks->layering->parts);
    for (kkh_tuck *tuck = tucks->items; tuck < tucks->items + tucks->count; tuck++) {
        const kkh_vec3 outward = map->outward[tuck->id];
        const kkh_vec3 fitted = tuck->fitted = kkh_v3_at(shape->positions, tuck->vertex);
        const kkh_vec3 below = kkh_v3_at(skin, map->vertex_of[tuck->id]);
        const float height = kkh_v3_dot(kkh_v3_sub(fitted, below), outward);
        const kkh_vec3 *scalp = kkh_bit_test(tucks->layering->hidden_skin, tuck->id) ? NULL : &below;
        const kkh_vec3 tucked =
            tucks->headroom
                ? kkh_headroom_press(tucks->headroom, fitted, scalp)
                : kkh_v3_add_scaled(fitted, outward, kkh_min(tuck->ceiling * size - height, 0.0f));
        if (tucked.x != tuck->tucked.x || tucked.y != tuck->tucked.y || tucked.z != tuck->tucked.z)
            kkh_bit_set(shape->moved, tuck->vertex / KKH_BLOCK);
        tuck->tucked = tucked;
        kkh_v3_put(shape->positions, tuck->vertex, tucked);
    }
}
