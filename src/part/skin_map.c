#include "part/skin_map.h"

#include "geometry/aabb_tree.h"
#include "geometry/adjacency.h"
#include "pack/pack.h"

#include <string.h>

enum {
    SMOOTHING_PASSES = 8
};

/* Landmarks of the reference, which is always the default person in an A pose, as shares of its height. */
#define NECK_BASE 0.84f
#define NECKLINE_HALF_WIDTH 0.082f /* a crew neck, and the skin that is kept just inside it */
#define NECKLINE_FRONT_DEPTH 0.056f
#define NECKLINE_BACK_DEPTH 0.04f
#define ARMPIT 0.76f
#define WAIST 0.58f
#define MID_THIGH 0.385f
#define ABOVE_SLITS 0.5f
#define BELOW_LAP 0.44f /* a raised thigh draws a skirt into what lies above it, in front */

/* Where the skin of a zone lies: from `bottom` to `top`, and from `inner` to `outer` beside the middle. */
static const struct {
    float bottom, top, inner, outer;
} zone_bounds[KKH_ZONES] = {[KKH_ZONE_CHEST] = {0.712f, 0.739f, 0.015f, 0.069f},
                            [KKH_ZONE_HIPS] = {0.45f, 0.525f, 0.0f, 0.13f},
                            [KKH_ZONE_UPPER_BODY] = {WAIST, NECK_BASE, 0.0f, 0.125f},
                            [KKH_ZONE_LOWER_BODY] = {MID_THIGH, WAIST, 0.0f, 0.16f},
                            [KKH_ZONE_SEAT] = {0.46f, 0.52f, 0.04f, 0.13f},
                            [KKH_ZONE_SHINS] = {0.1f, 0.22f, 0.0f, 0.2f},
                            [KKH_ZONE_SOLES] = {-1.0f, 0.005f, 0.0f, 0.2f},
                            [KKH_ZONE_CROWN] = {0.98f, 2.0f, 0.0f, 0.2f}};

static bool is_in_neckline(kkh_vec3 place)
{
    const float across = place.x / NECKLINE_HALF_WIDTH;
    const float down = (NECK_BASE - place.y) / (place.z > 0.0f ? NECKLINE_FRONT_DEPTH : NECKLINE_BACK_DEPTH);
    return across * across + down * down < 1.0f;
}

static bool is_in_zone(kkh_zone zone, kkh_vec3 place, kkh_vec3 outward)
{
    const float side = fabsf(place.x);
    if (place.y < zone_bounds[zone].bottom || place.y >= zone_bounds[zone].top ||
        side < zone_bounds[zone].inner || side > zone_bounds[zone].outer)
        return false;
    switch (zone) {
    case KKH_ZONE_CHEST: /* a neckline may dip into the middle */
        return outward.z > 0.3f && (side > 0.022f || place.y < 0.728f);
    case KKH_ZONE_HIPS: /* it dips at the crotch, and leaves the thighs */
        return place.y > 0.47f || side < 0.012f;
    case KKH_ZONE_UPPER_BODY: /* it takes in the shoulders, and leaves the arms */
        return !is_in_neckline(place) && (place.y > ARMPIT || side < 0.11f);
    case KKH_ZONE_SOLES:
        return outward.y < -0.8f;
    default:
        return true;
    }
}

static bool find_zones(kkh_arena *arena, kkh_skin_map *map)
{
    const size_t words = map->words;
    uint64_t *sets = KKH_NEW(arena, uint64_t, (KKH_ZONES + 3) * words);
    if (!sets)
        return false;
    const float per_height = 1.0f / kkh_max(kkh_v3_at(map->reference->positions, map->top_vertex).y, 1e-3f);
    uint64_t *at_slits = sets + (KKH_ZONES + 2) * words;
    for (uint32_t id = 0; id < map->id_count; id++) {
        if (map->vertex_of[id] == KKH_NONE)
            continue;
        const kkh_vec3 place = kkh_v3_scale(kkh_skin_position(map, id), per_height);
        for (size_t zone = 0; zone < KKH_ZONES; zone++)
            if (is_in_zone((kkh_zone)zone, place, map->outward[id]))
                kkh_bit_set(sets + zone * words, id);
        if (place.y < (map->outward[id].z > 0.5f ? BELOW_LAP : ABOVE_SLITS) &&
            kkh_bit_test(sets + KKH_ZONE_LOWER_BODY * words, id))
            kkh_bit_set(at_slits, id);
    }
    for (size_t zone = 0; zone < KKH_ZONES; zone++)
        map->zones[zone] = sets + zone * words;
    uint64_t *adults = sets + KKH_ZONES * words;
    uint64_t *minors = adults + words;
    for (size_t word = 0; word < words; word++) {
        adults[word] = map->zones[KKH_ZONE_CHEST][word] | map->zones[KKH_ZONE_HIPS][word];
        minors[word] = map->zones[KKH_ZONE_UPPER_BODY][word] | map->zones[KKH_ZONE_LOWER_BODY][word];
        KKH_ASSERT((adults[word] & ~minors[word]) == 0);
    }
    map->guarded_on_adults = adults;
    map->guarded_on_minors = minors;
    map->seen_at_slits = at_slits;
    return true;
}

static void smooth_normals(const kkh_skin_map *map, kkh_vec3 *normals, kkh_vec3 *spare)
{
    const kkh_groups *around = &map->neighbours;
    for (uint32_t id = 0; id < map->id_count; id++)
        if (map->vertex_of[id] != KKH_NONE)
            normals[id] = kkh_v3_at(map->reference->normals, map->vertex_of[id]);
    uint32_t end = map->id_count; /* the helpers come last, and have no neighbours */
    while (end > 0 && map->vertex_of[end - 1] == KKH_NONE)
        end--;
    for (int pass = 0; pass < SMOOTHING_PASSES; pass++) {
        memcpy(spare, normals, end * sizeof *spare);
        for (uint32_t id = 0; id < end; id++) {
            kkh_vec3 sum = spare[id];
            for (uint32_t at = around->starts[id]; at < around->starts[id + 1]; at++)
                sum = kkh_v3_add(sum, spare[around->items[at]]);
            normals[id] = kkh_v3_scale(sum, 1.0f / (float)(1 + kkh_group_size(around, id)));
        }
    }
    for (uint32_t id = 0; id < map->id_count; id++)
        normals[id] = kkh_v3_unit(normals[id]);
}

static kkh_status build_map(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const kkh_wearer *wearer = context;
    const kkh_body *body = wearer->reference;
    const kkh_surface *skin = &body->surfaces[KKH_GROUP_SKIN];
    const uint32_t id_count = wearer->pack->info.vertex_count;
    kkh_skin_map *map = KKH_NEW(arena, kkh_skin_map, 1);
    uint32_t *vertex_of = KKH_NEW_RAW(arena, uint32_t, id_count);
    kkh_vec3 *outward = KKH_NEW(arena, kkh_vec3, id_count);
    kkh_vec3 *spare = KKH_NEW_RAW(arena, kkh_vec3, id_count);
    uint32_t *welded = KKH_NEW_RAW(arena, uint32_t, skin->index_count);
    if (arena->failed)
        return kkh_fail_memory(error);
    if (skin->index_count == 0)
        return kkh_fail(error, KKH_ERROR_MISMATCH, "the pack has no skin to dress");
    *map = (kkh_skin_map){.id_count = id_count,
                          .words = kkh_words_for(id_count),
                          .reference = body,
                          .vertex_of = vertex_of,
                          .outward = outward};
    memset(vertex_of, 0xFF, id_count * sizeof *vertex_of);
    for (uint32_t at = 0; at < skin->index_count; at++) {
        const uint32_t vertex = body->indices[skin->first_index + at];
        welded[at] = body->source_vertex[vertex];
        if (vertex_of[welded[at]] == KKH_NONE)
            vertex_of[welded[at]] = vertex;
        if (kkh_v3_at(body->positions, vertex).y > kkh_v3_at(body->positions, map->top_vertex).y)
            map->top_vertex = vertex;
    }
    if (!kkh_vertex_neighbours(arena, welded, skin->index_count, id_count, &map->neighbours))
        return kkh_fail_memory(error);
    smooth_normals(map, outward, spare);
    kkh_arena_free(arena, welded);
    kkh_arena_free(arena, spare);
    *item = map;
    return find_zones(arena, map) ? KKH_OK : kkh_fail_memory(error);
}

kkh_status kkh_skin_map_get(const kkh_wearer *wearer, const kkh_skin_map **map, kkh_error *error)
{
    const void *item = NULL;
    if (wearer->pack)
        KKH_TRY(kkh_cache_get(wearer->cache, build_map, "", wearer, &item, error));
    *map = item;
    return KKH_OK;
}

const uint64_t *kkh_guarded_skin(const kkh_wearer *wearer, const kkh_skin_map *map)
{
    if (!map)
        return NULL;
    if (wearer->minor)
        return map->guarded_on_minors;
    return wearer->options->flags & KKH_BAKE_NO_BASE_LAYER ? NULL : map->guarded_on_adults;
}

typedef struct skin_search {
    kkh_aabb_tree tree;
    const uint32_t *vertices; /* of its items */
} skin_search;

static kkh_status build_search(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const kkh_skin_map *map = context;
    skin_search *search = KKH_NEW(arena, skin_search, 1);
    uint32_t *vertices = KKH_NEW_RAW(arena, uint32_t, map->id_count);
    if (!search || !vertices)
        return kkh_fail_memory(error);
    uint32_t count = 0;
    for (uint32_t id = 0; id < map->id_count; id++)
        if (map->vertex_of[id] != KKH_NONE)
            vertices[count++] = map->vertex_of[id];
    search->vertices = vertices;
    *item = search;
    return kkh_aabb_tree_of_points(arena, map->reference->positions, vertices, count, &search->tree)
               ? KKH_OK
               : kkh_fail_memory(error);
}

kkh_status kkh_nearest_skin(const kkh_wearer *wearer, const float *points, uint32_t count, uint32_t *ids,
                            kkh_error *error)
{
    KKH_ASSERT(wearer->pack);
    const kkh_skin_map *map = NULL;
    const void *item = NULL;
    KKH_TRY(kkh_skin_map_get(wearer, &map, error));
    KKH_TRY(kkh_cache_get(wearer->cache, build_search, "", map, &item, error));
    const skin_search *search = item;
    for (size_t at = 0; at < count; at++) {
        const kkh_hit hit = kkh_nearest(&search->tree, kkh_v3_at(points, at), INFINITY, NULL);
        ids[at] = wearer->reference->source_vertex[search->vertices[hit.item == KKH_NONE ? 0 : hit.item]];
    }
    return KKH_OK;
}

/* Spreads outwards ring by ring, keeping the shortest way that is known to each point. */
void kkh_skin_dilate(const kkh_skin_map *map, kkh_arena *scratch, uint64_t *set, float distance)
{
    float *ways = KKH_NEW_RAW(scratch, float, map->id_count);
    uint64_t *fronts = KKH_NEW_RAW(scratch, uint64_t, 2 * map->words);
    if (scratch->failed)
        return;
    uint64_t *next = memcpy(fronts + map->words, set, map->words * sizeof *set);
    for (uint32_t id = 0; id < map->id_count; id++)
        ways[id] = kkh_bit_test(set, id) ? 0.0f : INFINITY;
    while (kkh_bit_next(next, 0, map->id_count) < map->id_count) {
        memcpy(fronts, next, map->words * sizeof *next);
        memset(next, 0, map->words * sizeof *next);
        KKH_EACH_BIT (id, fronts, map->id_count) {
            for (uint32_t at = map->neighbours.starts[id]; at < map->neighbours.starts[id + 1]; at++) {
                const uint32_t other = map->neighbours.items[at];
                if (ways[other] <= ways[id])
                    continue;
                const float way =
                    ways[id] + kkh_v3_distance(kkh_skin_position(map, id), kkh_skin_position(map, other));
                if (way < ways[other] && (way <= distance || ways[id] == 0.0f)) {
                    ways[other] = way;
                    kkh_bit_set(set, other);
                    kkh_bit_set(next, other);
                }
            }
        }
    }
    kkh_arena_free(scratch, fronts);
    kkh_arena_free(scratch, ways);
}

static void invert(const kkh_skin_map *map, uint64_t *set)
{
    for (size_t word = 0; word < map->words; word++)
        set[word] = ~set[word];
    if (map->id_count % 64 != 0)
        set[map->words - 1] &= ((uint64_t)1 << map->id_count % 64) - 1;
}

void kkh_skin_erode(const kkh_skin_map *map, kkh_arena *scratch, uint64_t *set, float distance)
{
    invert(map, set);
    kkh_skin_dilate(map, scratch, set, distance);
    invert(map, set);
}
