/* A random person's hairstyle and outfit, from the built-in ones and a game's own. */
#include "catalogue/catalogue.h"
#include "creator/random/accessories.h"
#include "creator/random/popularity.h"
#include "creator/random/random.h"
#include "look/ids.h"

#include <kkhuman/dress.h>
#include <kkhuman/hair.h>

#include <string.h>

#define USUAL_WEIGHT 10.0f  /* of what no table lists, among weights that add up to about 100 */
#define COLOUR_SPREAD 0.08f /* of a garment, around its palette's */
#define YEARS_TO_OUTGROW 25.0f
#define FITTED_TOPS 0.5f /* the share that are not worn as they were cut */

/* Hair is drawn a little shorter for men and for the old. */
#define SHORTEST_HAIR 0.8f
#define LONGEST_HAIR 1.15f
#define SHORTER_FOR_MEN 0.12f
#define SHORTER_FOR_THE_OLD 0.2f
#define YEARS_TO_FORGET 25.0f /* past the oldest age that a hairstyle suits, nobody wears it */
#define OUT_OF_FASHION 0.06f  /* of a hairstyle's weight, at an age that it does not suit */

/* Most men's hairlines recede, from an age of their own. */
#define BALDING_CHANCE 0.7f
#define EARLIEST_BALDING 22.0f
#define LATEST_BALDING 55.0f
#define YEARS_TO_GO_BALD 32.0f
#define FRINGE_CHANCE 0.22f /* for women */
#define PARTING_CHANCE 0.3f
#define BEARD_MALENESS 0.6f /* the least gender that grows one */
#define BEARD_YEARS 19.0f

static const kkh_popularity mostly_none[] = {{"", 90, 90, NULL}, {NULL, 0, 0, NULL}};

/* By kkh_garment_slot. Any other slot has `mostly_none`. */
static const kkh_popularity *const tables[] = {[KKH_GARMENT_TOP] = kkh_tops,
                                               [KKH_GARMENT_OUTER] = kkh_outers,
                                               [KKH_GARMENT_BOTTOM] = kkh_bottoms,
                                               [KKH_GARMENT_DRESS] = kkh_dresses,
                                               [KKH_GARMENT_SHOES] = kkh_shoes};

static const kkh_popularity *table_of(uint32_t garment_slot)
{
    return garment_slot < KKH_COUNT_OF(tables) && tables[garment_slot] ? tables[garment_slot] : mostly_none;
}

static const kkh_popularity *find_row(const kkh_popularity *table, const char *name)
{
    for (; table->name; table++)
        if (strcmp(table->name, name) == 0)
            return table;
    return NULL;
}

static const kkh_popularity *find_garment_row(const char *name)
{
    const kkh_popularity *row = kkh_accessory_row(name);
    for (uint32_t slot = 0; !row && slot < KKH_COUNT_OF(tables); slot++)
        row = find_row(table_of(slot), name);
    return row;
}

static const kkh_garment_habit *find_habit(const char *name)
{
    for (const kkh_garment_habit *habit = kkh_garment_habits; habit->name; habit++)
        if (strcmp(habit->name, name) == 0)
            return habit;
    return NULL;
}

/* From 0 to 1. */
static float suits_age(const char *garment, float years)
{
    const kkh_garment_habit *habit = find_habit(garment);
    if (!habit)
        return 1.0f;
    return years < habit->years[0]
               ? 0.0f
               : kkh_smoothstep(habit->years[1] + YEARS_TO_OUTGROW, habit->years[1], years);
}

/* The game's weight for a name, or `unlisted`. */
static float weight_of(const kkh_random_options *options, const char *name, float unlisted)
{
    for (const kkh_random_weight *weight = options->weights; weight && weight->name; weight++)
        if (kkh_span_equals_any_case(kkh_span_of(name), weight->name))
            return weight->weight;
    return unlisted;
}

/* A weighted draw with no list in memory. The candidates are offered twice: to sum them, and then to pick. */
typedef struct lottery {
    const kkh_random_options *options;
    kkh_look_slot slot;
    uint32_t garment_slot;
    const kkh_popularity *table;
    float maleness;
    float years, recession;
    bool wears_jacket;
    const kkh_look *look; /* with the garments that are drawn so far */
    bool is_last_resort;  /* whatever is allowed will do, even if it is never drawn for such a person */
    bool is_picking;
    float weight; /* the sum, and then what is left of the number drawn */
    const char *picked;
} lottery;

typedef void candidate_lister(lottery *draw);

static void offer(lottery *draw, const char *name, float weight)
{
    if (!draw->is_picking) {
        draw->weight += weight;
    } else if (draw->weight >= 0.0f && weight > 0.0f) {
        draw->picked = name;
        draw->weight -= weight;
    }
}

static void offer_item(lottery *draw, const char *name, float usual)
{
    if (draw->is_last_resort)
        usual = name[0] ? USUAL_WEIGHT : 0.0f;
    if (usual > 0.0f && kkh_name_is_allowed(draw->options->limits, draw->slot, name))
        offer(draw, name, usual * weight_of(draw->options, name, 1.0f));
}

static float suitability(const lottery *draw, const char *name)
{
    for (const kkh_hair_custom *row = kkh_hair_customs; draw->slot == KKH_LOOK_HAIR && row->name; row++) {
        if (strcmp(row->name, name) != 0)
            continue;
        if (draw->recession > row->most_receded)
            return 0.0f;
        if (draw->years > row->oldest + YEARS_TO_FORGET)
            return 0.0f;
        return draw->years >= row->youngest && draw->years <= row->oldest ? 1.0f : OUT_OF_FASHION;
    }
    return 1.0f;
}

static bool clashes(const kkh_look *look, const char *garment)
{
    /* The second of a pair is not drawn once the first is worn. */
    static const char *const pairs[][2] = {{"dress shirt", "shorts"},
                                           {"dress shirt", "bermuda shorts"},
                                           {"dress shirt", "joggers"},
                                           {"hoodie", "parka"},
                                           {"shorts", "long coat"},
                                           {"shorts", "trench coat"},
                                           {"shorts", "shoes"},
                                           {"bermuda shorts", "long coat"},
                                           {"bermuda shorts", "trench coat"},
                                           {"bermuda shorts", "shoes"},
                                           {"joggers", "blazer"},
                                           {"joggers", "heels"},
                                           {"joggers", "shoes"}};
    for (size_t pair = 0; pair < KKH_COUNT_OF(pairs); pair++)
        for (uint32_t at = 0;
             strcmp(pairs[pair][1], garment) == 0 && at < kkh_look_count(look, KKH_LOOK_CLOTHES); at++)
            if (strcmp(kkh_look_at(look, KKH_LOOK_CLOTHES, at)->name, pairs[pair][0]) == 0)
                return true;
    return false;
}

static float suits_outfit(const lottery *draw, const char *garment)
{
    if (clashes(draw->look, garment))
        return 0.0f;
    return draw->wears_jacket && strcmp(garment, "sandals") == 0 ? 0.0f : suits_age(garment, draw->years);
}

static void offer_table(lottery *draw)
{
    for (const kkh_popularity *row = draw->table; row->name; row++)
        offer_item(draw, row->name,
                   kkh_lerp(row->female, row->male, draw->maleness) * (draw->slot == KKH_LOOK_CLOTHES
                                                                           ? suits_outfit(draw, row->name)
                                                                           : suitability(draw, row->name)));
}

/* NULL if nothing has any weight. */
static const char *pick(lottery draw, candidate_lister *list, kkh_random *random)
{
    list(&draw);
    draw.weight = kkh_random_between(random, 0.0f, draw.weight);
    draw.is_picking = true;
    list(&draw);
    return draw.picked;
}

static const char *pick_somehow(lottery draw, candidate_lister *list, kkh_random *random)
{
    const char *name = pick(draw, list, random);
    draw.is_last_resort = true;
    return name ? name : pick(draw, list, random);
}

static lottery start_lottery(const kkh_look *look, const kkh_random_options *options, kkh_look_slot slot)
{
    return (lottery){.options = options,
                     .look = look,
                     .slot = slot,
                     .years = kkh_look_years(look),
                     .maleness = kkh_smoothstep(0.3f, 0.7f, kkh_look_macro(look, KKH_MACRO_GENDER))};
}

/* For what no table lists. A built-in one, such as the gown, is drawn only if the game gives it a weight. */
static bool is_wanted(const kkh_random_options *options, kkh_asset_kind recipe_kind, const char *name)
{
    return kkh_name_id(name) == KKH_NONE || kkh_assets_find(options->assets, recipe_kind, name) ||
           weight_of(options, name, 0.0f) > 0.0f;
}

static void offer_unlisted_hair(lottery *draw, const char *name)
{
    if (!find_row(kkh_loose_hair, name) && !find_row(kkh_coiled_hair, name) &&
        is_wanted(draw->options, KKH_ASSET_HAIRSTYLE, name))
        offer_item(draw, name, USUAL_WEIGHT);
}

static void list_hair(lottery *draw)
{
    const char *const *allowed = draw->options->limits->allowed_hair;
    if (draw->is_last_resort && allowed) {
        for (; *allowed; allowed++)
            offer_item(draw, *allowed, USUAL_WEIGHT);
        return;
    }
    offer_table(draw);
    for (uint32_t at = 0; at < kkh_hairstyles_count(draw->options->hairstyles); at++)
        offer_unlisted_hair(draw, kkh_hairstyles_at(draw->options->hairstyles, at)->name);
    for (uint32_t at = 0; at < kkh_assets_count(draw->options->assets, KKH_ASSET_HAIR); at++)
        offer_unlisted_hair(draw, kkh_assets_at(draw->options->assets, KKH_ASSET_HAIR, at)->name);
}

static void list_beards(lottery *draw)
{
    const kkh_assets *assets = draw->options->assets;
    offer_table(draw);
    for (uint32_t at = 0; at < kkh_assets_count(assets, KKH_ASSET_FITTED); at++) {
        const kkh_asset *asset = kkh_assets_at(assets, KKH_ASSET_FITTED, at);
        if (kkh_fitted_look_slot(asset) == KKH_LOOK_BEARD && !find_row(kkh_beards, asset->name))
            offer_item(draw, asset->name, USUAL_WEIGHT);
    }
}

static void draw_beard(kkh_look *look, kkh_random *random, const kkh_random_options *options)
{
    lottery draw = start_lottery(look, options, KKH_LOOK_BEARD);
    draw.table = kkh_beards;
    const char *name = pick(draw, list_beards, random);
    (void)kkh_look_remove_item(look, KKH_LOOK_BEARD, NULL);
    (void)kkh_look_set_property(look, KKH_LOOK_BEARD, NULL, "colour", NULL, NULL);
    if (name && name[0] && draw.years >= BEARD_YEARS &&
        kkh_look_macro(look, KKH_MACRO_GENDER) >= BEARD_MALENESS)
        (void)kkh_look_add_item(look, KKH_LOOK_BEARD, name, NULL);
}

static float draw_recession(const lottery *draw, kkh_random *random)
{
    const float onset = kkh_random_between(random, EARLIEST_BALDING, LATEST_BALDING);
    const float last_stage = kkh_random_between(random, 0.35f, 1.3f);
    if (!kkh_random_chance(random, BALDING_CHANCE * kkh_smoothstep(0.5f, 1.0f, draw->maleness)))
        return 0.0f;
    return kkh_clamp((draw->years - onset) / YEARS_TO_GO_BALD, 0.0f, kkh_min(last_stage, 1.0f));
}

static void draw_cut(kkh_look_item *hair, const lottery *draw, kkh_random *random)
{
    const float fringe = kkh_random_between(random, 0.6f, 1.0f);
    const float parting = kkh_random_between(random, -0.9f, 0.9f);
    const bool has_fringe = kkh_random_chance(random, FRINGE_CHANCE * (1.0f - draw->maleness));
    const bool is_reparted = kkh_random_chance(random, PARTING_CHANCE);
    hair->numbers[KKH_ITEM_FRINGE] = has_fringe ? fringe : 0.0f;
    hair->numbers[KKH_ITEM_PARTING] = is_reparted ? parting : 0.0f;
    hair->numbers[KKH_ITEM_HAIRLINE] = draw->recession;
}

void kkh_draw_hair(kkh_look *look, kkh_random *random, const kkh_random_options *options)
{
    const float coils = kkh_smoothstep(0.25f, 0.65f, kkh_look_macro(look, KKH_MACRO_AFRICAN));
    lottery draw = start_lottery(look, options, KKH_LOOK_HAIR);
    draw.table = kkh_random_chance(random, coils) ? kkh_coiled_hair : kkh_loose_hair;
    draw.recession = draw_recession(&draw, random);
    (void)kkh_look_set_hair(look, pick_somehow(draw, list_hair, random), NULL);
    const float maleness = kkh_look_macro(look, KKH_MACRO_GENDER);
    const float ageing = kkh_smoothstep(45.0f, 75.0f, kkh_look_years(look));
    const float length = kkh_random_between(random, SHORTEST_HAIR, LONGEST_HAIR) -
                         SHORTER_FOR_MEN * maleness - SHORTER_FOR_THE_OLD * ageing;
    (void)kkh_look_set_hair_length(look, length);
    draw_cut(kkh_look_edit(look, KKH_LOOK_HAIR, 0), &draw, random);
    kkh_item_quantise(kkh_look_edit(look, KKH_LOOK_HAIR, 0));
    draw_beard(look, random, options);
}

static void list_garments(lottery *draw)
{
    const kkh_random_options *options = draw->options;
    const float usual =
        USUAL_WEIGHT * (draw->garment_slot == KKH_GARMENT_DRESS ? 1.0f - draw->maleness : 1.0f);
    offer_table(draw);
    for (uint32_t at = 0; at < kkh_wardrobe_count(options->wardrobe); at++) {
        const kkh_garment *garment = kkh_wardrobe_at(options->wardrobe, at);
        if ((uint32_t)garment->slot != draw->garment_slot || find_row(draw->table, garment->name))
            continue;
        offer_item(draw, garment->name,
                   is_wanted(options, KKH_ASSET_GARMENT_RECIPE, garment->name) ? usual : 0.0f);
    }
}

/* With no `colour`, a garment that a table lists takes one from its palette, and any other has its own. */
static kkh_status wear(kkh_look *look, const char *name, const float *colour,
                       const kkh_random_options *options, kkh_random *random, kkh_error *error)
{
    const kkh_popularity *row = colour ? NULL : find_garment_row(name);
    float drawn[3];
    if (row && row->palette) {
        uint32_t count = 0;
        while (row->palette[count])
            count++;
        const kkh_vec3 base = kkh_hex_colour(row->palette[kkh_random_below(random, count)]);
        kkh_draw_shade(drawn, base, COLOUR_SPREAD, random);
        colour = drawn;
    }
    return kkh_wardrobe_find(options->wardrobe, name)
               ? kkh_wardrobe_wear(options->wardrobe, look, name, colour, error)
               : kkh_look_wear(look, name, colour, error);
}

typedef enum need {
    AS_DRAWN, /* the slot may stay empty */
    IF_ANY,   /* the usual draw, or failing that anything that is allowed */
    ANY_ALLOWED
} need;

static bool fill_slot(kkh_look *look, uint32_t garment_slot, need needed, const kkh_random_options *options,
                      kkh_random *random)
{
    lottery draw = start_lottery(look, options, KKH_LOOK_CLOTHES);
    draw.garment_slot = garment_slot;
    for (uint32_t index = 0; index < kkh_look_count(look, KKH_LOOK_CLOTHES); index++)
        draw.wears_jacket |= find_row(kkh_outers, kkh_look_at(look, KKH_LOOK_CLOTHES, index)->name) != NULL;
    kkh_popularity accessories[KKH_ACCESSORY_TABLE_SIZE];
    draw.table = kkh_accessory_table(look, garment_slot, accessories) ? accessories : table_of(garment_slot);
    draw.is_last_resort = needed == ANY_ALLOWED;
    const char *name = (needed == IF_ANY ? pick_somehow : pick)(draw, list_garments, random);
    return name && name[0] && wear(look, name, NULL, options, random, NULL) == KKH_OK;
}

/* A dress, or a top and a bottom. False if the limits allow neither. */
static bool cover_body(kkh_look *look, const kkh_random_options *options, kkh_random *random)
{
    if (fill_slot(look, KKH_GARMENT_DRESS, AS_DRAWN, options, random))
        return true;
    const bool has_top = fill_slot(look, KKH_GARMENT_TOP, IF_ANY, options, random);
    const bool has_bottom = fill_slot(look, KKH_GARMENT_BOTTOM, IF_ANY, options, random);
    if (has_top && has_bottom)
        return true;
    const uint32_t separates = kkh_look_count(look, KKH_LOOK_CLOTHES);
    if (!fill_slot(look, KKH_GARMENT_DRESS, ANY_ALLOWED, options, random))
        return false;
    while (separates > 0 && kkh_look_count(look, KKH_LOOK_CLOTHES) > 1)
        kkh_look_remove(look, KKH_LOOK_CLOTHES, 0);
    return true;
}

/* Nothing says what these cover, so all go on in a random order, and the bake keeps the last of each slot. */
static void wear_garments_of_no_slot(kkh_look *look, const kkh_random_options *options, kkh_random *random)
{
    const char *shuffled[KKH_LOOK_GARMENTS] = {NULL};
    const uint32_t room = KKH_LOOK_GARMENTS - kkh_look_count(look, KKH_LOOK_CLOTHES);
    uint32_t count = 0;
    for (const char *const *name = options->limits->allowed_garments; name && *name; name++) {
        if (find_garment_row(*name) || kkh_wardrobe_find(options->wardrobe, *name) ||
            weight_of(options, *name, 1.0f) == 0.0f)
            continue;
        const uint32_t place = kkh_random_below(random, count + 1);
        if (count < room)
            shuffled[count] = shuffled[place];
        if (place < room)
            shuffled[place] = *name;
        count++;
    }
    for (uint32_t at = 0; at < count && at < room; at++)
        (void)kkh_look_wear(look, shuffled[at], NULL, NULL);
}

/* Women's tops lean towards a close fit, and men's towards a loose one. */
static void draw_styling(kkh_look *look, kkh_random *random)
{
    const float lean = kkh_lerp(-0.4f, 0.15f, kkh_look_macro(look, KKH_MACRO_GENDER));
    for (uint32_t index = 0; index < kkh_look_count(look, KKH_LOOK_CLOTHES); index++) {
        kkh_look_item *item = kkh_look_edit(look, KKH_LOOK_CLOTHES, index);
        const kkh_garment_habit *habit = find_habit(item->name);
        if (find_row(kkh_tops, item->name) && kkh_random_chance(random, FITTED_TOPS))
            item->numbers[KKH_ITEM_FIT] = lean + kkh_random_between(random, -0.6f, 0.6f);
        if (habit && kkh_random_chance(random, habit->tucked))
            item->numbers[KKH_ITEM_TUCK] = 1.0f;
        if (habit && kkh_random_chance(random, habit->patterned)) {
            item->numbers[KKH_ITEM_PATTERN] =
                habit->patterns[kkh_random_below(random, KKH_COUNT_OF(habit->patterns))];
            break; /* one print is enough for an outfit */
        }
    }
}

static void draw_garments(kkh_look *look, const kkh_random_options *options, kkh_random *random)
{
    const bool is_covered = cover_body(look, options, random);
    (void)fill_slot(look, KKH_GARMENT_OUTER, AS_DRAWN, options, random);
    (void)fill_slot(look, KKH_GARMENT_SHOES, IF_ANY, options, random);
    draw_styling(look, random); /* first, since a belt needs a top that is tucked in */
    for (uint32_t slot = 0; kkh_garment_slot_name((kkh_garment_slot)slot); slot++)
        if (table_of(slot) == mostly_none)
            (void)fill_slot(look, slot, AS_DRAWN, options, random);
    if (!is_covered)
        wear_garments_of_no_slot(look, options, random);
}

static bool is_allowed(const kkh_named_outfit *outfit, const kkh_limits *limits)
{
    for (const kkh_outfit_garment *garment = outfit->garments; garment && garment->name; garment++)
        if (!kkh_name_is_allowed(limits, KKH_LOOK_CLOTHES, garment->name))
            return false;
    return true;
}

static void list_outfits(lottery *draw)
{
    for (const kkh_named_outfit *outfit = draw->options->outfits; outfit && outfit->name; outfit++)
        if (is_allowed(outfit, draw->options->limits))
            offer(draw, outfit->name, weight_of(draw->options, outfit->name, 1.0f));
}

static kkh_status wear_outfit(kkh_look *look, const kkh_random_options *options, kkh_random *random,
                              kkh_error *error)
{
    const char *name =
        options->outfit ? options->outfit : pick((lottery){.options = options}, list_outfits, random);
    if (!name)
        return kkh_fail(error, KKH_ERROR_NOT_ALLOWED, "the limits and the weights leave no outfit to draw");
    const kkh_named_outfit *outfit = options->outfits;
    while (outfit && outfit->name && !kkh_span_equals_any_case(kkh_span_of(name), outfit->name))
        outfit++;
    if (!outfit || !outfit->name)
        return kkh_fail(error, KKH_ERROR_NOT_FOUND, "no outfit is called \"%s\"", name);
    if (!is_allowed(outfit, options->limits))
        return kkh_fail(error, KKH_ERROR_NOT_ALLOWED, "the game does not allow all of the outfit \"%s\"",
                        name);
    for (const kkh_outfit_garment *garment = outfit->garments; garment && garment->name; garment++)
        KKH_TRY(wear(look, garment->name, garment->colour, options, random, error));
    return KKH_OK;
}

kkh_status kkh_draw_clothes(kkh_look *look, kkh_random *random, const kkh_random_options *options,
                            kkh_error *error)
{
    (void)kkh_look_take_off(look, NULL);
    if (options->outfits || options->outfit)
        KKH_TRY(wear_outfit(look, options, random, error));
    else
        draw_garments(look, options, random);
    for (uint32_t index = 0; index < kkh_look_count(look, KKH_LOOK_CLOTHES); index++)
        kkh_item_quantise(kkh_look_edit(look, KKH_LOOK_CLOTHES, index));
    return KKH_OK;
}
