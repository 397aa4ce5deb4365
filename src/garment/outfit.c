/* Chooses what is worn: the look's garments, what stands in for those that are missing, and the base layer.
 */
#include "garment/outfit.h"

#include "base/sha256.h"
#include "catalogue/catalogue.h"
#include "garment/outfit_part.h"

enum {
    MOST_WORN = KKH_LOOK_GARMENTS + 3 /* and a plain top, plain trousers and the base layer */
};

typedef struct dresser {
    const kkh_wearer *wearer;
    const kkh_recipe_book *book;
    uint32_t count;
    kkh_worn_garment worn[MOST_WORN];
    uint32_t missing; /* a bit for each of the look's garments that nothing has */
} dresser;

/* A game's recipe as it was read, or why it could not be. */
typedef struct game_recipe {
    kkh_recipe recipe;
    kkh_digest key;
    kkh_error fault;
} game_recipe;

static kkh_status read_book(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    (void)context;
    kkh_recipe_book *book = KKH_NEW(arena, kkh_recipe_book, 1);
    *item = book;
    return book ? kkh_recipe_book_read(arena, 0, book, error) : kkh_fail_memory(error);
}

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
    if (!asset)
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
static void insert(dresser *dress, kkh_worn_garment worn)
{
    uint32_t at = dress->count++;
    for (; at > 0 && dress->worn[at - 1].garment->part.layer > worn.garment->part.layer; at--)
        dress->worn[at] = dress->worn[at - 1];
    dress->worn[at] = worn;
}

static void note_displaced(const kkh_wearer *wearer, const char *name, const char *rival)
{
    kkh_note(&wearer->options->reporter, KKH_NOTE_SKIPPED, name,
             "\"%s\" is left off, because \"%s\" takes its place.", name, rival);
}

/* Where a garment would cross one of MakeHuman's clothes, since neither makes room for the other. */
static uint32_t contested_zones(kkh_garment_slot slot)
{
    switch (slot) {
    case KKH_GARMENT_TOP:
        return KKH_ASSET_ZONE_CHEST;
    case KKH_GARMENT_BOTTOM:
        return KKH_ASSET_ZONE_HIPS;
    case KKH_GARMENT_DRESS:
        return KKH_ASSET_ZONE_CHEST | KKH_ASSET_ZONE_HIPS;
    case KKH_GARMENT_SHOES:
        return KKH_ASSET_ZONE_FEET;
    default:
        return 0;
    }
}

/* A save may list two garments for one slot, and then the later is worn. */
static void take_off_clashing(dresser *dress, kkh_garment_slot slot, const char *name)
{
    uint32_t kept = 0;
    for (uint32_t index = 0; index < dress->count; index++) {
        const kkh_worn_garment *worn = &dress->worn[index];
        if (kkh_slots_clash(slot, worn->garment->recipe.slot))
            note_displaced(dress->wearer, worn->name, name);
        else
            dress->worn[kept++] = *worn;
    }
    dress->count = kept;
}

static kkh_status put_on(dresser *dress, const kkh_look *look, uint32_t choice, kkh_error *error)
{
    const kkh_wearer *wearer = dress->wearer;
    const kkh_look_item *item = kkh_look_at(look, KKH_LOOK_CLOTHES, choice);
    if (wearer->pack && kkh_assets_has_clothes(wearer->options->assets, item))
        return KKH_OK;
    const game_recipe *own = NULL;
    KKH_TRY(find_game_recipe(wearer, item->name, &own, error));
    const kkh_recipe *recipe = own ? &own->recipe : kkh_recipe_book_find(dress->book, item->name);
    if (!recipe) {
        dress->missing |= 1u << choice;
        return KKH_OK;
    }
    if (!own && !kkh_span_equals_any_case(kkh_span_of(item->name), recipe->name)) {
        kkh_note(&wearer->options->reporter, KKH_NOTE_REPLACED, item->name,
                 "There is no recipe for \"%s\", so \"%s\" stands in for it.", item->name, recipe->name);
        KKH_TRY(find_game_recipe(wearer, recipe->name, &own, error));
        recipe = own ? &own->recipe : recipe;
    }
    const char *rival = NULL;
    KKH_TRY(kkh_assets_find_rival(wearer, look, contested_zones(recipe->slot), (int32_t)recipe->layer, &rival,
                                  error));
    if (rival) {
        note_displaced(wearer, item->name, rival);
        return KKH_OK;
    }
    kkh_worn_garment worn = {.name = item->name, .choice = choice};
    KKH_TRY(kkh_garment_get(wearer, recipe, own ? own->key.hex : recipe->name, KKH_ALL_PIECES, &worn.garment,
                            error));
    take_off_clashing(dress, recipe->slot, item->name);
    insert(dress, worn);
    return KKH_OK;
}

static kkh_status add_built_in(dresser *dress, const kkh_recipe *recipe, uint32_t pieces, kkh_error *error)
{
    kkh_worn_garment worn = {.name = recipe->name, .choice = KKH_NONE};
    KKH_TRY(kkh_garment_get(dress->wearer, recipe, recipe->name, pieces, &worn.garment, error));
    insert(dress, worn);
    return KKH_OK;
}

static bool fills_slot(const dresser *dress, kkh_garment_slot slot)
{
    for (uint32_t index = 0; index < dress->count; index++)
        if (kkh_slots_clash(slot, dress->worn[index].garment->recipe.slot))
            return true;
    return false;
}

/* Nobody knows what a missing garment was meant to cover, so plain clothes go on whatever is bare. */
static kkh_status make_up_for_missing(dresser *dress, const kkh_look *look, uint32_t *zones, kkh_error *error)
{
    static const char *const outcomes[] = {"it is left off", "a plain T-shirt is worn",
                                           "plain trousers are worn",
                                           "a plain T-shirt and trousers are worn"};
    const bool top = !(*zones & KKH_ASSET_ZONE_CHEST) && !fills_slot(dress, KKH_GARMENT_TOP);
    const bool trousers = !(*zones & KKH_ASSET_ZONE_HIPS) && !fills_slot(dress, KKH_GARMENT_BOTTOM);
    if (top)
        KKH_TRY(add_built_in(dress, kkh_recipe_book_find(dress->book, "t-shirt"), KKH_ALL_PIECES, error));
    if (trousers)
        KKH_TRY(add_built_in(dress, kkh_recipe_book_find(dress->book, "trousers"), KKH_ALL_PIECES, error));
    *zones |= (top ? KKH_ASSET_ZONE_CHEST : 0u) | (trousers ? KKH_ASSET_ZONE_HIPS : 0u);
    for (uint32_t choice = 0; choice < kkh_look_count(look, KKH_LOOK_CLOTHES); choice++) {
        const char *name = kkh_look_at(look, KKH_LOOK_CLOTHES, choice)->name;
        if (dress->missing >> choice & 1)
            kkh_note(&dress->wearer->options->reporter, KKH_NOTE_MISSING, name,
                     "There is no garment \"%s\" for this body, so %s.", name,
                     outcomes[(top ? 1 : 0) + (trousers ? 2 : 0)]);
    }
    return KKH_OK;
}

kkh_status kkh_outfit_parts(const kkh_wearer *wearer, const kkh_look *look, kkh_parts *parts,
                            kkh_error *error)
{
    const bool wants_base_layer = wearer->pack && !(wearer->options->flags & KKH_BAKE_NO_BASE_LAYER);
    if (kkh_look_count(look, KKH_LOOK_CLOTHES) == 0 && !wants_base_layer)
        return KKH_OK;
    const void *book = NULL;
    KKH_TRY(kkh_cache_get(wearer->cache, read_book, "", NULL, &book, error));
    dresser dress = {.wearer = wearer, .book = book};
    for (uint32_t choice = 0; choice < kkh_look_count(look, KKH_LOOK_CLOTHES); choice++)
        KKH_TRY(put_on(&dress, look, choice, error));

    uint32_t zones = 0;
    if (wearer->pack)
        KKH_TRY(kkh_assets_covered_zones(wearer, look, &zones, error));
    for (uint32_t index = 0; index < dress.count; index++)
        zones |= dress.worn[index].garment->zones;
    if (dress.missing != 0)
        KKH_TRY(make_up_for_missing(&dress, look, &zones, error));
    const uint32_t bare = (zones & KKH_ASSET_ZONE_CHEST ? 0u : 1u) | (zones & KKH_ASSET_ZONE_HIPS ? 0u : 2u);
    if (wants_base_layer && bare != 0)
        KKH_TRY(add_built_in(&dress, &dress.book->base_layer, bare, error));
    return kkh_outfit_add_parts(wearer, dress.worn, dress.count, parts, error);
}
