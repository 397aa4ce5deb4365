#include "part/layering.h"

#include "base/error.h"
#include "part/headroom.h"

#include <string.h>

const kkh_part *kkh_displacing_part(const kkh_parts *parts, uint32_t places)
{
    const kkh_part *found = NULL;
    uint32_t taken = 0;
    for (uint32_t at = 0; at < parts->count; at++) {
        taken |= parts->items[at]->takes;
        found = parts->items[at]->takes & places ? parts->items[at] : found;
    }
    return (places & ~taken) == 0 ? found : NULL;
}

bool kkh_parts_include_hat(const kkh_parts *parts)
{
    for (uint32_t at = 0; at < parts->count; at++)
        if (kkh_part_is_hat(parts->items[at]))
            return true;
    return false;
}

/* The skin on which a part can stand in for the base layer, or NULL.
 *
 * The cutter closes a skirt underneath, which is enough for an adult. A file's binding and weights might
 * carry its cloth anywhere on another body or in a pose, so under 18 it stands in for nothing. */
static const uint64_t *trusted_cover(const kkh_wearer *wearer, const kkh_part *part)
{
    if (part->role != KKH_PART_CLOTH)
        return NULL;
    if (wearer->minor)
        return part->tailored ? part->coverage->screens : NULL;
    return part->tailored ? part->coverage->hides : part->coverage->screens;
}

static bool covers_zone(const kkh_wearer *wearer, const kkh_skin_map *map, const kkh_part *const *parts,
                        uint32_t count, kkh_zone zone)
{
    for (size_t word = 0; word < map->words; word++) {
        uint64_t bare = map->zones[zone][word];
        for (uint32_t at = 0; bare != 0 && at < count; at++) {
            const uint64_t *cover = trusted_cover(wearer, parts[at]);
            bare &= cover ? ~cover[word] : UINT64_MAX;
        }
        if (bare != 0)
            return false;
    }
    return true;
}

uint32_t kkh_zones_left_bare(const kkh_wearer *wearer, const kkh_skin_map *map, const kkh_part *const *parts,
                             uint32_t count)
{
    const kkh_zone upper = wearer->minor ? KKH_ZONE_UPPER_BODY : KKH_ZONE_CHEST;
    const kkh_zone lower = wearer->minor ? KKH_ZONE_LOWER_BODY : KKH_ZONE_HIPS;
    return (covers_zone(wearer, map, parts, count, upper) ? 0 : KKH_ZONE_BIT(upper)) |
           (covers_zone(wearer, map, parts, count, lower) ? 0 : KKH_ZONE_BIT(lower));
}

kkh_status kkh_layering_start(kkh_arena *arena, const kkh_wearer *wearer, const kkh_parts *parts,
                              kkh_layering *layering, kkh_error *error)
{
    const size_t words = kkh_words_for(kkh_skin_id_count(wearer));
    *layering = (kkh_layering){.wearer = wearer, .parts = parts, .words = words};
    uint64_t *hidden = layering->hidden_skin = KKH_NEW(arena, uint64_t, 3 * words);
    if (!hidden)
        return kkh_fail_memory(error);
    layering->workspace = hidden + words;
    bool any_cloth = false;
    for (uint32_t at = 0; at < parts->count; at++) {
        const kkh_part *part = parts->items[at];
        if (part->role != KKH_PART_CLOTH)
            continue;
        any_cloth = true;
        layering->heel_pitch = kkh_max(layering->heel_pitch, part->coverage->heel_pitch);
        for (size_t word = 0; word < words; word++)
            hidden[word] |= part->coverage->hides[word];
    }
    if (any_cloth || wearer->minor)
        KKH_TRY(kkh_skin_map_get(wearer, &layering->map, error));
    layering->guarded = kkh_guarded_skin(wearer, layering->map);
    for (size_t word = 0; layering->guarded && word < words; word++)
        hidden[word] |= layering->guarded[word];
    return KKH_OK;
}

bool kkh_is_replaced(const kkh_parts *parts, const char *name, uint32_t first_part)
{
    for (uint32_t at = first_part; at < parts->count; at++)
        if (parts->items[at]->replaces && strcmp(parts->items[at]->replaces, name) == 0)
            return true;
    return false;
}

/* `ids` may be NULL, for each vertex's own number. */
static bool look_up(const uint64_t *restrict set, const uint32_t *restrict ids, size_t count,
                    uint8_t *restrict hidden)
{
    unsigned any = 0;
    for (size_t vertex = 0; vertex < count; vertex++) {
        hidden[vertex] = kkh_bit_test(set, ids ? ids[vertex] : vertex);
        any |= hidden[vertex];
    }
    return any != 0;
}

bool kkh_find_hidden_skin(const kkh_layering *layering, uint8_t *hidden)
{
    const kkh_body *body = layering->wearer->body;
    return kkh_bits_intersect(layering->hidden_skin, layering->hidden_skin, layering->words) &&
           look_up(layering->hidden_skin, layering->wearer->pack ? body->source_vertex : NULL,
                   body->vertex_count, hidden);
}

/* The skin on which a part is not trusted after all, or NULL. An engine's spring bones have no leash and can
 * fling a skirt straight out, so under 18 the base layer then stays whole beneath it. A stride opens a slit,
 * so it also stays round the thighs there. */
static const uint64_t *flung_cover(const kkh_layering *layering, const kkh_part *part)
{
    const kkh_wearer *wearer = layering->wearer;
    if (!part->has_skirt || !wearer->minor || !layering->map)
        return NULL;
    if (wearer->options->flags & KKH_BAKE_SPRING_BONES)
        return layering->map->zones[KKH_ZONE_LOWER_BODY];
    return part->has_slits ? layering->map->seen_at_slits : NULL;
}

/* Gathers what the cloth outside a part hides of it, and where that cloth can be trusted. */
static bool gather_outer(const kkh_layering *layering, const kkh_part *part, uint64_t *restrict hides,
                         uint64_t *restrict trusted)
{
    bool any = false;
    const size_t words = layering->words;
    const uint64_t *guarded = layering->guarded;
    for (uint32_t at = 0; at < layering->parts->count; at++) {
        const kkh_part *outer = layering->parts->items[at];
        if (outer->role != KKH_PART_CLOTH || outer->layer <= part->layer)
            continue;
        if (!any) {
            memset(hides, 0, words * sizeof *hides);
            memset(trusted, 0, words * sizeof *trusted);
        }
        const uint64_t *cover = trusted_cover(layering->wearer, outer), *own = outer->coverage->hides;
        const uint64_t *flung = flung_cover(layering, outer);
        for (size_t word = 0; word < words; word++) {
            const uint64_t sure = (cover ? cover[word] : 0) & ~(flung ? flung[word] : 0);
            hides[word] |= own[word] & (guarded ? sure | ~guarded[word] : UINT64_MAX);
            trusted[word] |= sure;
        }
        any = true;
    }
    return any;
}

/* A long triangle can have its corners under two garments, and be all that covers the skin between. */
static void keep_over_guarded_skin(const kkh_layering *layering, const kkh_part *part,
                                   const uint64_t *trusted, uint8_t *hidden)
{
    const kkh_coverage *coverage = part->coverage;
    uint32_t before = 0;
    for (size_t word = 0; layering->guarded && before < coverage->hit_count && word < layering->words;
         word++) {
        const uint64_t met = coverage->under[word] & layering->map->guarded_on_minors[word];
        for (uint64_t open = met & layering->guarded[word] & ~trusted[word]; open != 0; open &= open - 1) {
            const uint32_t hit = before + kkh_count_bits(met & ~open & (open - 1));
            if (hit < coverage->hit_count && coverage->hits[hit] != KKH_NONE)
                hidden[coverage->hits[hit]] = 0;
        }
        before += kkh_count_bits(met);
    }
}

bool kkh_find_hidden_vertices(kkh_arena *arena, const kkh_layering *layering, const kkh_part *part,
                              const uint8_t **hidden)
{
    const bool is_body = part->role == KKH_PART_BODY;
    uint64_t *hides = layering->workspace;
    uint64_t *trusted = hides + layering->words;
    *hidden = NULL;
    if (!is_body && (part->role != KKH_PART_CLOTH || !gather_outer(layering, part, hides, trusted)))
        return true;
    uint8_t *bytes = NULL;
    if (!kkh_part_look_up_anchors(arena, part, is_body ? layering->hidden_skin : hides, &bytes))
        return false;
    if (bytes && !is_body)
        keep_over_guarded_skin(layering, part, trusted, bytes);
    *hidden = bytes;
    return true;
}
