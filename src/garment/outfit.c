/* Chooses what is worn: the look's garments, what stands in for those that are missing, and the base layer.
 */
#include "garment/outfit.h"

#include "accessory/choose.h"
#include "base/sha256.h"
#include "catalogue/catalogue.h"
#include "catalogue/entries.h"
#include "garment/outfit_part.h"
#include "garment/recipe/built_in.h"
#include "garment/styling.h"
#include "part/layering.h"

#include <string.h>

enum {
    MOST_WORN = KKH_LOOK_GARMENTS + 4, /* and a plain top, plain trousers and two pieces of base layer */
    /* The pieces of the base layer's recipe. */
    ADULT_TOP = 1 << 0,
    ADULT_SHORTS = 1 << 1,
    MINOR_TOP = 1 << 2,
    MINOR_SHORTS = 1 << 3
};

typedef struct outfit_builder {
    const kkh_wearer *wearer;
    const kkh_recipe *base_layer;
    const kkh_prints *prints;
    const kkh_parts *parts; /* of earlier makers */
    uint32_t count;
    kkh_worn_garment worn[MOST_WORN];
    uint32_t missing; /* a bit for each of the look's garments that nothing has */
} outfit_builder;

/* A game's recipe as it was read, or why it could not be. */
typedef struct game_recipe {
    kkh_recipe recipe;
    kkh_digest key;
    kkh_error fault;
} game_recipe;

static kkh_status read_game_recipe(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const kkh_bytes *json = context;
    game_recipe *read = KKH_NEW(arena, game_recipe, 1);
    if (!read || kkh_recipe_read(*json, &arena->allocator, &read->recipe, &read->fault) == KKH_ERROR_MEMORY)
        return kkh_fail_memory(error);
    kkh_sha256 hash = kkh_sha256_begin();
    kkh_sha256_add(&hash, json->data, json->size);
    read->key = kkh_sha256_end(&hash);
    *item = read;
    return KKH_OK;
}

/* Leaves `found` as it is unless the catalogue has a sound recipe of this name. */
static kkh_status find_game_recipe(const kkh_wearer *wearer, const char *name, const game_recipe **found,
                                   kkh_error *error)
{
    const kkh_assets *assets = wearer->options->assets;
    const kkh_asset *asset = kkh_assets_find(assets, KKH_ASSET_GARMENT_RECIPE, name);
    if (!asset || ((const kkh_asset_entry *)asset)->is_accessory)
        return KKH_OK;
    const kkh_bytes json = kkh_assets_recipe(assets, "kkh-garment", asset->name);
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(kkh_assets_cache(assets), read_game_recipe, asset->name, &json, &item, error));
    const game_recipe *read = item;
    if (read->fault.code == KKH_OK)
        *found = read;
    else
        kkh_note(&wearer->options->reporter, KKH_NOTE_SKIPPED, name, "%s: %s.", asset->path,
                 read->fault.message);
    return KKH_OK;
}

/* Keeps the list in order of layer, and of putting on within a layer. */
static void insert(outfit_builder *outfit, kkh_worn_garment worn)
{
    KKH_ASSERT(outfit->count < MOST_WORN);
    uint32_t at = outfit->count++;
    for (; at > 0 && outfit->worn[at - 1].layer > worn.layer; at--)
        outfit->worn[at] = outfit->worn[at - 1];
    outfit->worn[at] = worn;
}

static kkh_worn_garment built_in(const kkh_recipe *recipe, uint32_t pieces)
{
    return (kkh_worn_garment){.recipe = recipe,
                              .key = recipe->name,
                              .pieces = pieces,
                              .layer = (int32_t)recipe->layer,
                              .name = recipe->name,
                              .choice = KKH_NONE};
}

void kkh_note_displaced(const kkh_wearer *wearer, const char *name, const char *rival)
{
    kkh_note(&wearer->options->reporter, KKH_NOTE_SKIPPED, name,
             "\"%s\" is left off, because \"%s\" takes its place.", name, rival);
}

/* Another maker's part that leaves no room for a garment in this slot, or NULL. */
static const kkh_part *displacing_part(const outfit_builder *outfit, kkh_garment_slot slot)
{
    static const uint32_t places[] = {[KKH_GARMENT_TOP] = KKH_PLACE_TOP,
                                      [KKH_GARMENT_BOTTOM] = KKH_PLACE_BOTTOM,
                                      [KKH_GARMENT_DRESS] = KKH_PLACE_TOP | KKH_PLACE_BOTTOM,
                                      [KKH_GARMENT_SOCKS] = KKH_PLACE_SOCKS,
                                      [KKH_GARMENT_SHOES] = KKH_PLACE_SHOES};
    return (size_t)slot < KKH_COUNT_OF(places) ? kkh_displacing_part(outfit->parts, places[slot]) : NULL;
}

/* A save may list two garments for one slot, and then the later is worn. */
static void take_off_clashing(outfit_builder *outfit, kkh_garment_slot slot, const char *name)
{
    uint32_t kept = 0;
    for (uint32_t index = 0; index < outfit->count; index++) {
        const kkh_worn_garment *worn = &outfit->worn[index];
        if (kkh_slots_clash(slot, worn->recipe->slot))
            kkh_note_displaced(outfit->wearer, worn->name, name);
        else
            outfit->worn[kept++] = *worn;
    }
    outfit->count = kept;
}

/* Nothing is cut yet, since a later garment may displace this one. */
static kkh_status put_on(outfit_builder *outfit, const kkh_look *look, uint32_t choice, kkh_error *error)
{
    const kkh_wearer *wearer = outfit->wearer;
    const kkh_look_item *item = kkh_look_at(look, KKH_LOOK_CLOTHES, choice);
    if (outfit->parts->garments_made >> choice & 1)
        return KKH_OK;
    const game_recipe *own = NULL;
    KKH_TRY(find_game_recipe(wearer, item->name, &own, error));
    const kkh_recipe *recipe = own ? &own->recipe : NULL;
    if (!own)
        KKH_TRY(kkh_built_in_recipe(wearer->cache, item->name, &recipe, error));
    if (!recipe) {
        outfit->missing |= 1u << choice;
        return KKH_OK;
    }
    if (!own && !kkh_span_equals_any_case(kkh_span_of(item->name), recipe->name)) {
        kkh_note(&wearer->options->reporter, KKH_NOTE_REPLACED, item->name,
                 "There is no recipe for \"%s\", so \"%s\" stands in for it.", item->name, recipe->name);
        KKH_TRY(find_game_recipe(wearer, recipe->name, &own, error));
        recipe = own ? &own->recipe : recipe;
    }
    const kkh_part *rival = displacing_part(outfit, recipe->slot);
    if (rival) {
        kkh_note_displaced(wearer, item->name, rival->name);
        return KKH_OK;
    }
    take_off_clashing(outfit, recipe->slot, item->name);
    const uint32_t pattern = (uint32_t)(item->numbers[KKH_ITEM_PATTERN] + 0.5f);
    const kkh_prints *prints = outfit->prints;
    const bool has_fit = recipe->slot <= KKH_GARMENT_DRESS;
    insert(outfit,
           (kkh_worn_garment){
               .recipe = recipe,
               .key = own ? own->key.hex : recipe->name,
               .pieces = KKH_ALL_PIECES,
               .layer = (int32_t)recipe->layer,
               .name = item->name,
               .choice = choice,
               .print = pattern > 0 && pattern <= prints->count ? &prints->items[pattern - 1] : NULL,
               .fit = has_fit ? kkh_max(item->numbers[KKH_ITEM_FIT], wearer->minor ? 0.0f : -1.0f) : 0.0f});
    return KKH_OK;
}

static bool fills_slot(const outfit_builder *outfit, kkh_garment_slot slot)
{
    for (uint32_t index = 0; index < outfit->count; index++)
        if (kkh_slots_clash(slot, outfit->worn[index].recipe->slot))
            return true;
    return displacing_part(outfit, slot) != NULL;
}

static kkh_status put_on_plain(outfit_builder *outfit, const char *name, kkh_error *error)
{
    const kkh_recipe *recipe = NULL;
    KKH_TRY(kkh_built_in_recipe(outfit->wearer->cache, name, &recipe, error));
    KKH_ASSERT(recipe);
    insert(outfit, built_in(recipe, KKH_ALL_PIECES));
    return KKH_OK;
}

/* Nobody knows what a missing garment was meant to cover, so plain clothes go on whatever is bare. */
static kkh_status make_up_for_missing(outfit_builder *outfit, const kkh_look *look, kkh_error *error)
{
    static const char *const outcomes[] = {"it is left off", "a plain T-shirt is worn",
                                           "plain trousers are worn",
                                           "a plain T-shirt and trousers are worn"};
    const bool top = !fills_slot(outfit, KKH_GARMENT_TOP);
    const bool trousers = !fills_slot(outfit, KKH_GARMENT_BOTTOM);
    if (top)
        KKH_TRY(put_on_plain(outfit, "t-shirt", error));
    if (trousers)
        KKH_TRY(put_on_plain(outfit, "trousers", error));
    for (uint32_t choice = 0; choice < kkh_look_count(look, KKH_LOOK_CLOTHES); choice++) {
        const char *name = kkh_look_at(look, KKH_LOOK_CLOTHES, choice)->name;
        if (outfit->missing >> choice & 1)
            kkh_note(&outfit->wearer->options->reporter, KKH_NOTE_MISSING, name,
                     "There is no garment \"%s\" for this body, so %s.", name,
                     outcomes[(top ? 1 : 0) + (trousers ? 2 : 0)]);
    }
    return KKH_OK;
}

static kkh_worn_garment *worn_in(outfit_builder *outfit, kkh_garment_slot slot)
{
    for (uint32_t index = 0; index < outfit->count; index++)
        if (outfit->worn[index].recipe->slot == slot)
            return &outfit->worn[index];
    return NULL;
}

/* A top that is tucked in takes the layer under its trousers or skirt. */
static void tuck_top(outfit_builder *outfit, const kkh_look *look)
{
    kkh_worn_garment *top = worn_in(outfit, KKH_GARMENT_TOP);
    const kkh_worn_garment *bottom = worn_in(outfit, KKH_GARMENT_BOTTOM);
    if (!top || !bottom || top->choice == KKH_NONE || !kkh_can_tuck(top->recipe, bottom->recipe) ||
        kkh_look_at(look, KKH_LOOK_CLOTHES, top->choice)->numbers[KKH_ITEM_TUCK] < 0.5f ||
        bottom->layer <= (int32_t)outfit->base_layer->layer + 2)
        return;
    kkh_worn_garment tucked = *top;
    tucked.is_tucked = true;
    tucked.layer = top->layer < bottom->layer ? top->layer : bottom->layer - 1;
    outfit->count--;
    memmove(top, top + 1, (size_t)(outfit->worn + outfit->count - top) * sizeof *top);
    insert(outfit, tucked);
}

/* Two raised hoods would lie in one place, so only the outer is worn. */
static void drop_inner_hoods(outfit_builder *outfit)
{
    bool is_hooded = false;
    for (uint32_t index = outfit->count; index-- > 0;) {
        kkh_worn_garment *worn = &outfit->worn[index];
        uint32_t hoods = 0;
        for (uint32_t at = 0; at < worn->recipe->piece_count; at++)
            hoods |= (uint32_t)(worn->recipe->pieces[at].shape == KKH_PIECE_HOOD) << at;
        if (is_hooded && hoods != (1u << worn->recipe->piece_count) - 1)
            worn->pieces &= ~hoods;
        is_hooded |= hoods != 0;
    }
}

static kkh_status cut_new_garments(outfit_builder *outfit, kkh_error *error)
{
    for (kkh_worn_garment *worn = outfit->worn; worn < outfit->worn + outfit->count; worn++)
        if (!worn->garment)
            KKH_TRY(kkh_garment_get(outfit->wearer, worn->recipe, worn->key, worn->pieces, &worn->garment,
                                    error));
    return KKH_OK;
}

static kkh_status add_base_layer(outfit_builder *outfit, kkh_error *error)
{
    const kkh_part *worn[KKH_MAX_PARTS + MOST_WORN];
    uint32_t count = 0;
    for (uint32_t index = 0; index < outfit->parts->count; index++)
        worn[count++] = outfit->parts->items[index];
    for (uint32_t index = 0; index < outfit->count; index++)
        worn[count++] = &outfit->worn[index].garment->part;
    const kkh_skin_map *map = NULL;
    KKH_TRY(kkh_skin_map_get(outfit->wearer, &map, error));
    const uint32_t bare = kkh_zones_left_bare(outfit->wearer, map, worn, count);
    const kkh_recipe *recipe = outfit->base_layer;
    const uint32_t pieces = (bare & KKH_ZONE_BIT(KKH_ZONE_CHEST) ? ADULT_TOP : 0u) |
                            (bare & KKH_ZONE_BIT(KKH_ZONE_HIPS) ? ADULT_SHORTS : 0u) |
                            (bare & KKH_ZONE_BIT(KKH_ZONE_LOWER_BODY) ? MINOR_SHORTS : 0u);
    if (pieces != 0)
        insert(outfit, built_in(recipe, pieces));
    if (bare &
        KKH_ZONE_BIT(KKH_ZONE_UPPER_BODY)) { /* it overlaps the shorts, so it is a garment of its own */
        kkh_worn_garment top = built_in(recipe, MINOR_TOP);
        top.layer++;
        insert(outfit, top);
    }
    return cut_new_garments(outfit, error);
}

kkh_status kkh_outfit_slot_of(const kkh_wearer *wearer, const char *name, uint32_t *slot, kkh_error *error)
{
    const game_recipe *own = NULL;
    kkh_bake_options quiet = *wearer->options; /* a broken recipe is reported when it is put on */
    quiet.reporter = (kkh_reporter){0};
    KKH_TRY(find_game_recipe(&(kkh_wearer){.options = &quiet}, name, &own, error));
    const kkh_recipe *recipe = own ? &own->recipe : NULL;
    kkh_worn_accessory other;
    KKH_TRY(kkh_accessory_find(wearer, name, NULL, &other, error));
    if (!own && !other.accessory)
        KKH_TRY(kkh_built_in_recipe(wearer->cache, name, &recipe, error));
    *slot = recipe ? (uint32_t)recipe->slot : KKH_NONE;
    *slot = other.accessory ? other.accessory->slot : *slot;
    return KKH_OK;
}

kkh_status kkh_outfit_parts(const kkh_wearer *wearer, const kkh_look *look, kkh_parts *parts,
                            kkh_error *error)
{
    const bool wants_base_layer = wearer->pack && !(wearer->options->flags & KKH_BAKE_NO_BASE_LAYER);
    if (kkh_look_count(look, KKH_LOOK_CLOTHES) == 0 && !wants_base_layer)
        return KKH_OK;
    outfit_builder outfit = {.wearer = wearer, .parts = parts};
    KKH_TRY(kkh_built_in_base_layer(wearer->cache, &outfit.base_layer, error));
    KKH_TRY(kkh_built_in_prints(wearer->cache, &outfit.prints, error));
    for (uint32_t choice = 0; choice < kkh_look_count(look, KKH_LOOK_CLOTHES); choice++)
        KKH_TRY(put_on(&outfit, look, choice, error));

    if (outfit.missing != 0)
        KKH_TRY(make_up_for_missing(&outfit, look, error));
    tuck_top(&outfit, look);
    drop_inner_hoods(&outfit);
    KKH_TRY(cut_new_garments(&outfit, error));
    if (wants_base_layer)
        KKH_TRY(add_base_layer(&outfit, error));
    return kkh_outfit_add_parts(wearer, outfit.worn, outfit.count, parts, error);
}
