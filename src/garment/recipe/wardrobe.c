/* The recipes as a list, and the public wardrobe over it. */
#include "accessory/recipe.h"
#include "catalogue/entries.h"
#include "garment/recipe/built_in.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct kkh_wardrobe {
    kkh_arena arena;
    kkh_recipe_book book;
    kkh_garment *garments; /* one for each recipe */
};

static bool is_recipe(const kkh_embedded_file *file)
{
    return kkh_span_starts_with(kkh_span_of(file->path), "wardrobe/");
}

kkh_status kkh_recipe_book_read(kkh_arena *arena, uint32_t spare, kkh_recipe_book *book, kkh_error *error)
{
    size_t capacity = spare;
    for (const kkh_embedded_file *file = kkh_embedded_files; file->path; file++)
        capacity += is_recipe(file) ? 1 : 0;
    book->count = 0;
    book->recipes = KKH_NEW_RAW(arena, kkh_recipe, capacity);
    if (!book->recipes)
        return kkh_fail_memory(error);
    for (const kkh_embedded_file *file = kkh_embedded_files; file->path; file++) {
        if (!is_recipe(file) || strcmp(file->path, KKH_BASE_LAYER_PATH) == 0)
            continue;
        kkh_recipe *recipe = &book->recipes[book->count++];
        const kkh_status status =
            kkh_recipe_read((kkh_bytes){file->data, file->size}, &arena->allocator, recipe, error);
        if (status != KKH_OK) {
            kkh_error_locate(error, "%s", file->path);
            return status;
        }
    }
    return KKH_OK;
}

/* Searches the first `count`, and returns `count` if none has the name. */
static uint32_t index_named(const kkh_recipe_book *book, uint32_t count, kkh_span name)
{
    uint32_t index = 0;
    while (index < count && !kkh_span_equals_any_case(name, book->recipes[index].name))
        index++;
    return index;
}

const kkh_recipe *kkh_recipe_book_find(const kkh_recipe_book *book, const char *name)
{
    const kkh_span wanted = kkh_span_trim(kkh_span_of(name));
    const uint32_t named = index_named(book, book->count, wanted);
    if (named < book->count)
        return &book->recipes[named];
    for (uint32_t index = 0; index < book->count; index++)
        for (uint32_t other = 0; other < book->recipes[index].stand_in_count; other++)
            if (kkh_span_equals_any_case(wanted, book->recipes[index].stands_in_for[other]))
                return &book->recipes[index];
    return NULL;
}

bool kkh_slots_clash(kkh_garment_slot a, kkh_garment_slot b)
{
    const kkh_garment_slot other = a == KKH_GARMENT_DRESS ? b : a;
    const bool has_dress = a == KKH_GARMENT_DRESS || b == KKH_GARMENT_DRESS;
    return a == b || (has_dress && (other == KKH_GARMENT_TOP || other == KKH_GARMENT_BOTTOM));
}

const char *kkh_garment_slot_name(kkh_garment_slot slot)
{
    static const char *const names[] = {"top",   "outer",  "bottom", "dress",   "socks",
                                        "shoes", "gloves", "hat",    "glasses", "neck",
                                        "belt",  "back",   "prop",   "ears",    "wrist"};
    return (size_t)slot < KKH_COUNT_OF(names) ? names[slot] : NULL;
}

/* The recipe of this name, or else the next free place. The catalogue gives a game's recipes in order of
 * name, so of those only the newest can be the same. */
static kkh_recipe *place_for(const kkh_recipe_book *book, uint32_t built_in_count, kkh_span name)
{
    const uint32_t built_in = index_named(book, built_in_count, name);
    if (built_in < built_in_count)
        return &book->recipes[built_in];
    kkh_recipe *newest = &book->recipes[book->count - 1];
    return kkh_span_equals_any_case(name, newest->name) ? newest : newest + 1;
}

/* An accessory is listed as a recipe with no pieces. */
static void list_accessory(const kkh_accessory *accessory, kkh_recipe *recipe)
{
    memset(recipe, 0, sizeof *recipe);
    memcpy(recipe->name, accessory->name, sizeof recipe->name);
    memcpy(recipe->label, accessory->label, sizeof recipe->label);
    memcpy(recipe->colour, accessory->colours[0], sizeof recipe->colour);
    recipe->slot = (kkh_garment_slot)accessory->slot;
}

static kkh_status read_listed(const kkh_asset_entry *entry, const kkh_allocator *allocator,
                              kkh_recipe *recipe, kkh_error *error)
{
    if (!entry->is_accessory)
        return kkh_recipe_read(entry->recipe, allocator, recipe, error);
    kkh_arena scratch = kkh_arena_make(allocator);
    kkh_accessory accessory;
    const kkh_status status = kkh_accessory_read(&scratch, entry->recipe, &accessory, error);
    if (status == KKH_OK)
        list_accessory(&accessory, recipe);
    kkh_arena_release(&scratch);
    return status;
}

static kkh_status list_built_in(kkh_arena *arena, uint32_t spare, kkh_recipe_book *book, kkh_error *error)
{
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    kkh_accessory_book accessories;
    kkh_status status = kkh_accessory_book_read(&scratch, &accessories, error);
    if (status == KKH_OK)
        status = kkh_recipe_book_read(arena, accessories.count + spare, book, error);
    for (uint32_t index = 0; status == KKH_OK && index < accessories.count; index++)
        list_accessory(&accessories.accessories[index], &book->recipes[book->count++]);
    kkh_arena_release(&scratch);
    return status;
}

/* A game's recipe stands in for what the built-in one of its name did, as in a bake, and for nothing else. */
static kkh_status add_game_recipe(kkh_recipe_book *book, uint32_t built_in_count, const kkh_asset *asset,
                                  const kkh_wardrobe_options *options, kkh_error *error)
{
    kkh_recipe *recipe = &book->recipes[book->count];
    kkh_error fault;
    const kkh_status status =
        read_listed((const kkh_asset_entry *)asset, &options->allocator, recipe, &fault);
    if (status == KKH_ERROR_MEMORY)
        return kkh_fail_memory(error);
    if (status != KKH_OK) {
        kkh_note(&options->reporter, KKH_NOTE_SKIPPED, asset->name, "%s: %s.", asset->path, fault.message);
        return KKH_OK;
    }
    recipe->stand_in_count = 0;
    kkh_recipe *replaced = place_for(book, built_in_count, kkh_span_of(recipe->name));
    if (replaced == recipe) {
        book->count++;
        return KKH_OK;
    }
    recipe->stand_in_count = replaced->stand_in_count;
    memcpy(recipe->stands_in_for, replaced->stands_in_for, sizeof recipe->stands_in_for);
    *replaced = *recipe;
    return KKH_OK;
}

/* A fitted mesh is listed as a recipe with no pieces. As in a bake, it goes before a recipe of its name. */
static void add_fitted(kkh_recipe_book *book, uint32_t recipe_count, const kkh_asset *asset)
{
    uint32_t slot = 0;
    while (kkh_garment_slot_name((kkh_garment_slot)slot) &&
           strcmp(kkh_garment_slot_name((kkh_garment_slot)slot), asset->slot) != 0)
        slot++;
    const kkh_span name = kkh_span_of(asset->name);
    if (!kkh_garment_slot_name((kkh_garment_slot)slot) ||
        (book->count > recipe_count && kkh_span_equals_any_case(name, book->recipes[book->count - 1].name)))
        return;
    const uint32_t replaced = index_named(book, recipe_count, name);
    kkh_recipe *recipe = &book->recipes[replaced < recipe_count ? replaced : book->count++];
    memset(recipe, 0, sizeof *recipe);
    (void)snprintf(recipe->name, sizeof recipe->name, "%s", asset->name);
    memcpy(recipe->label, asset->label,
           kkh_look_printable_length(kkh_span_of(asset->label), sizeof recipe->label - 1));
    memcpy(recipe->colour, ((const kkh_asset_entry *)asset)->colour, sizeof recipe->colour);
    recipe->slot = (kkh_garment_slot)slot;
}

static int by_slot_and_name(const void *first, const void *second)
{
    const kkh_recipe *a = first;
    const kkh_recipe *b = second;
    return a->slot != b->slot ? (int)a->slot - (int)b->slot : strcmp(a->name, b->name);
}

static kkh_status fill(kkh_wardrobe *wardrobe, const kkh_wardrobe_options *options, kkh_error *error)
{
    kkh_recipe_book *book = &wardrobe->book;
    const uint32_t own = kkh_assets_count(options->assets, KKH_ASSET_GARMENT_RECIPE);
    const uint32_t fitted = kkh_assets_count(options->assets, KKH_ASSET_FITTED);
    KKH_TRY(list_built_in(&wardrobe->arena, own + fitted, book, error));
    const uint32_t built_in_count = book->count;
    for (uint32_t index = 0; index < own; index++)
        KKH_TRY(add_game_recipe(book, built_in_count,
                                kkh_assets_at(options->assets, KKH_ASSET_GARMENT_RECIPE, index), options,
                                error));
    const uint32_t recipe_count = book->count;
    for (uint32_t index = 0; index < fitted; index++)
        add_fitted(book, recipe_count, kkh_assets_at(options->assets, KKH_ASSET_FITTED, index));
    qsort(book->recipes, book->count, sizeof *book->recipes, by_slot_and_name);

    wardrobe->garments = KKH_NEW(&wardrobe->arena, kkh_garment, book->count);
    if (!wardrobe->garments)
        return kkh_fail_memory(error);
    for (uint32_t index = 0; index < book->count; index++) {
        const kkh_recipe *recipe = &book->recipes[index];
        wardrobe->garments[index] = (kkh_garment){recipe->name,
                                                  recipe->label,
                                                  recipe->slot,
                                                  {recipe->colour[0], recipe->colour[1], recipe->colour[2]}};
    }
    return KKH_OK;
}

kkh_wardrobe *kkh_wardrobe_create(const kkh_wardrobe_options *options, kkh_error *error)
{
    kkh_wardrobe_options chosen;
    if (kkh_read_options(&chosen, sizeof chosen, options, error) != KKH_OK)
        return NULL;
    kkh_arena arena = kkh_arena_make(&chosen.allocator);
    kkh_wardrobe *wardrobe = KKH_NEW(&arena, kkh_wardrobe, 1);
    if (!wardrobe) {
        (void)kkh_fail_memory(error);
        return NULL;
    }
    wardrobe->arena = arena;
    if (fill(wardrobe, &chosen, error) == KKH_OK)
        return wardrobe;
    kkh_wardrobe_destroy(wardrobe);
    return NULL;
}

void kkh_wardrobe_destroy(kkh_wardrobe *wardrobe)
{
    if (wardrobe)
        kkh_arena_release(&wardrobe->arena);
}

uint32_t kkh_wardrobe_count(const kkh_wardrobe *wardrobe)
{
    return wardrobe ? wardrobe->book.count : 0;
}

const kkh_garment *kkh_wardrobe_at(const kkh_wardrobe *wardrobe, uint32_t index)
{
    return index < kkh_wardrobe_count(wardrobe) ? &wardrobe->garments[index] : NULL;
}

const kkh_garment *kkh_wardrobe_find(const kkh_wardrobe *wardrobe, const char *name)
{
    const kkh_recipe *recipe = wardrobe && name ? kkh_recipe_book_find(&wardrobe->book, name) : NULL;
    return recipe ? &wardrobe->garments[recipe - wardrobe->book.recipes] : NULL;
}

static kkh_status fail_unknown(const kkh_recipe_book *book, kkh_span name, kkh_error *error)
{
    const char *nearest = book->recipes[0].name;
    for (uint32_t index = 1; index < book->count; index++)
        if (kkh_name_distance(name, book->recipes[index].name) < kkh_name_distance(name, nearest))
            nearest = book->recipes[index].name;
    return kkh_fail(error, KKH_ERROR_NOT_FOUND, "no garment is called \"%.*s\"; the nearest is \"%s\"",
                    KKH_SPAN_ARGS(name), nearest);
}

kkh_status kkh_wardrobe_wear(const kkh_wardrobe *wardrobe, kkh_look *look, const char *name,
                             const float colour[3], kkh_error *error)
{
    if (!wardrobe || !look || !name)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "kkh_wardrobe_wear needs a wardrobe, a look and a name");
    const kkh_span wanted = kkh_span_trim(kkh_span_of(name));
    const kkh_garment *garment = kkh_wardrobe_find(wardrobe, name);
    if (!garment)
        return fail_unknown(&wardrobe->book, wanted, error);
    /* A name that is only stood in for is kept, so that the look gets the real thing once it has a recipe. */
    const char *kept_name = kkh_span_equals_any_case(wanted, garment->name) ? garment->name : name;

    kkh_look dressed = *look;
    bool worn = false;
    for (uint32_t index = kkh_look_count(look, KKH_LOOK_CLOTHES); index-- > 0;) {
        const char *other_name = kkh_look_at(look, KKH_LOOK_CLOTHES, index)->name;
        const kkh_garment *other = kkh_wardrobe_find(wardrobe, other_name);
        const bool same = kkh_span_equals(kkh_span_trim(kkh_span_of(kept_name)), other_name);
        worn = worn || same;
        if (!same && other && kkh_slots_clash(garment->slot, other->slot))
            kkh_look_remove(&dressed, KKH_LOOK_CLOTHES, index);
    }
    KKH_TRY(kkh_look_wear(&dressed, kept_name, colour || worn ? colour : garment->colour, error));
    kkh_look_assign(look, &dressed);
    return KKH_OK;
}
