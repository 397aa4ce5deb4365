#include "makehuman/level.h"

#include "makehuman/paint.h"
#include "part/layering.h"

#include <stdio.h>
#include <string.h>

/* A mesh that overlaps itself cannot be sorted, so it is blended only if a mask would lose most of it. */
#define MOST_TRANSLUCENT_FOR_A_MASK 0.5f
#define MOST_TRANSLUCENT_FOR_HAIR 0.9f
#define LOOSEST_SOCK 0.02f /* metres from the skin of the foot */
#define ANKLE_HEIGHT 0.07f
/* At the low levels, clothes and hair with fewer keep as many as one with this many would. Their own share
 * would leave too few to stay outside the skin. */
#define OUTFIT_TRIANGLES 12000.0f

enum {
    DEFAULT_Z_DEPTH = 50,
    LOWEST_OUTER_Z_DEPTH = 45, /* below it is underwear */
    LOWEST_SHOE_LAYER = 25     /* MakeHuman's own have a z_depth of 5, which would be under socks */
};

typedef struct request {
    const kkh_wearer *wearer;
    const kkh_bound_asset *bound;
    kkh_asset_kind kind;
} request;

static kkh_status choose_triangles(kkh_arena *arena, const request *wanted, kkh_part *part, kkh_error *error)
{
    const kkh_bound_asset *bound = wanted->bound;
    kkh_index_list triangles = bound->triangles;
    const kkh_simplify_mesh mesh = {.vertex_count = bound->vertex_count,
                                    .positions = bound->positions,
                                    .joints = bound->joints,
                                    .weights = bound->weights,
                                    .index_count = triangles.count,
                                    .indices = triangles.indices};
    const float share = kkh_triangle_share(wanted->wearer);
    const uint32_t count = triangles.count / 3;
    const bool is_large = wanted->kind == KKH_ASSET_CLOTHES || wanted->kind == KKH_ASSET_HAIR;
    const float whole =
        kkh_max((float)count, is_large && wanted->wearer->options->lod >= 2 ? OUTFIT_TRIANGLES : 0.0f);
    if (share < 1.0f)
        KKH_TRY(kkh_simplify(arena, &mesh, (uint32_t)(whole * share), &triangles, error));
    part->index_count = triangles.count;
    part->indices = triangles.indices;
    return KKH_OK;
}

/* From the texels that the triangles really use. Clothes draw their opaque triangles apart, so that those can
 * cover what lies under them. */
static bool choose_alpha_mode(kkh_arena *arena, const request *wanted, kkh_part *part)
{
    const kkh_asset_kind kind = wanted->kind;
    const kkh_texture_summary *texture = wanted->bound->loaded->maps.colour;
    if (!texture || !texture->see_through || kind == KKH_ASSET_PROXY)
        return true;
    uint32_t *sorted = KKH_NEW_RAW(arena, uint32_t, part->index_count);
    if (!sorted)
        return false;
    const kkh_opacity opacity =
        kkh_sort_by_opacity(texture, part->uvs, part->indices, part->index_count, sorted);
    const float most = kind == KKH_ASSET_HAIR ? MOST_TRANSLUCENT_FOR_HAIR : MOST_TRANSLUCENT_FOR_A_MASK;
    const bool is_fine = kind == KKH_ASSET_BROWS || kind == KKH_ASSET_LASHES; /* a cutoff would erase them */
    if (opacity.opaque_index_count < part->index_count)
        part->material.alpha_mode =
            is_fine || opacity.translucent_share > most ? KKH_ALPHA_BLEND : KKH_ALPHA_MASK;
    if (kind == KKH_ASSET_CLOTHES ||
        (kind == KKH_ASSET_EYES && part->material.alpha_mode == KKH_ALPHA_BLEND)) {
        part->indices = sorted;
        part->opaque_index_count = opacity.opaque_index_count;
    } else {
        kkh_arena_free(arena, sorted);
    }
    return true;
}

static bool mentions(const kkh_asset *asset, const char *word)
{
    const char *const texts[] = {asset->name, asset->label};
    const size_t length = strlen(word);
    for (size_t at = 0; at < KKH_COUNT_OF(texts); at++)
        for (const char *start = texts[at]; strlen(start) >= length; start++)
            if (kkh_span_equals_any_case((kkh_span){start, length}, word))
                return true;
    return false;
}

/* Of something that lies under the soles. A thin slipper is much like a thick sock, so its name goes first.
 */
static bool is_sock(const kkh_skin_map *map, const kkh_bound_asset *bound)
{
    static const struct {
        const char *word;
        bool is_sock;
    } hints[] = {{"shoe", false},    {"boot", false}, {"sandal", false},  {"slipper", false},
                 {"sneaker", false}, {"sock", true},  {"stocking", true}, {"tights", true}};
    for (size_t at = 0; at < KKH_COUNT_OF(hints); at++)
        if (mentions(&bound->loaded->entry->shown, hints[at].word))
            return hints[at].is_sock;
    for (uint32_t vertex = 0; vertex < bound->vertex_count; vertex++) {
        const kkh_vec3 place = kkh_v3_at(bound->positions, vertex);
        if (place.y < ANKLE_HEIGHT &&
            kkh_v3_distance(place, kkh_skin_position(map, bound->anchors[vertex])) > LOOSEST_SOCK)
            return false;
    }
    return true;
}

/* A file does not say what kind of garment it is, and most keep the default z_depth, so its shape decides. */
static void classify_clothes(const kkh_skin_map *map, const kkh_bound_asset *bound, kkh_part *part)
{
    const uint32_t zones = part->coverage->zones;
    const int32_t z_depth = bound->loaded->mhclo.z_depth;
    const bool is_top = (zones & KKH_ZONE_BIT(KKH_ZONE_CHEST)) != 0;
    const bool is_bottom = (zones & KKH_ZONE_BIT(KKH_ZONE_SEAT)) != 0;
    part->stands = (zones & KKH_ZONE_BIT(KKH_ZONE_SOLES)) != 0;
    part->layer = z_depth > KKH_LAYER_OVER_BASE ? z_depth : KKH_LAYER_OVER_BASE;
    if (z_depth >= LOWEST_OUTER_Z_DEPTH)
        part->takes = (is_top ? KKH_PLACE_TOP : 0u) | (is_bottom ? KKH_PLACE_BOTTOM : 0u);
    if (z_depth == DEFAULT_Z_DEPTH && is_bottom && !is_top)
        part->layer = part->coverage->snug_zones & KKH_ZONE_BIT(KKH_ZONE_SHINS) ? KKH_LAYER_LEGGINGS
                                                                                : KKH_LAYER_TROUSERS;
    if (!part->stands)
        return;
    const bool is_shoe = !is_sock(map, bound);
    part->takes |= is_shoe ? KKH_PLACE_SHOES : KKH_PLACE_SOCKS;
    if (is_top || is_bottom)
        return;
    if (!is_shoe)
        part->layer = KKH_LAYER_SOCKS;
    else if (z_depth == DEFAULT_Z_DEPTH)
        part->layer = KKH_LAYER_SHOES;
    else if (z_depth < LOWEST_SHOE_LAYER)
        part->layer = LOWEST_SHOE_LAYER;
}

static kkh_status build(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    static const kkh_part_role roles[KKH_ASSET_KINDS] = {[KKH_ASSET_CLOTHES] = KKH_PART_CLOTH,
                                                         [KKH_ASSET_HAIR] = KKH_PART_HAIR,
                                                         [KKH_ASSET_PROXY] = KKH_PART_BODY};
    const request *wanted = context;
    const kkh_bound_asset *bound = wanted->bound;
    const kkh_loaded_asset *loaded = bound->loaded;
    kkh_part *part = KKH_NEW(arena, kkh_part, 1);
    if (!part)
        return kkh_fail_memory(error);
    *part = (kkh_part){.material = kkh_asset_material(loaded, wanted->kind),
                       .vertex_count = bound->vertex_count,
                       .uvs = bound->uvs,
                       .joints = bound->joints,
                       .weights = bound->weights,
                       .role = roles[wanted->kind],
                       .cover_count = loaded->mhclo.deleted_count,
                       .covers = loaded->mhclo.deleted,
                       .anchors = bound->anchors};
    KKH_TRY(choose_triangles(arena, wanted, part, error));
    if (!choose_alpha_mode(arena, wanted, part))
        return kkh_fail_memory(error);
    const kkh_coverage_request measured = {part, bound->positions,
                                           loaded->maps.colour ? &loaded->maps.colour->thumbnail : NULL};
    KKH_TRY(kkh_coverage_measure(arena, wanted->wearer, &measured, &part->coverage, error));
    const kkh_skin_map *map = NULL;
    KKH_TRY(kkh_skin_map_get(wanted->wearer, &map, error));
    if (part->role == KKH_PART_CLOTH)
        classify_clothes(map, bound, part);
    *item = part;
    return KKH_OK;
}

kkh_status kkh_asset_level(const kkh_wearer *wearer, const kkh_bound_asset *bound, kkh_asset_kind worn_as,
                           kkh_part *part, kkh_error *error)
{
    const request wanted = {wearer, bound, worn_as};
    const void *item = NULL;
    char key[48];
    (void)snprintf(key, sizeof key, "%p %d %c", (const void *)bound, (int)worn_as, kkh_detail_digit(wearer));
    KKH_TRY(kkh_cache_get(wearer->options->assets->cache, build, key, &wanted, &item, error));
    *part = *(const kkh_part *)item;
    return KKH_OK;
}
