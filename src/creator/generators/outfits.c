/* Outfits as sets: the game's own, and then ours. */
#include "creator/generators/generator.h"
#include "creator/options.h"

static bool is_wearable(const kkh_creator *creator, const kkh_named_outfit *outfit)
{
    for (const kkh_outfit_garment *garment = outfit->garments; garment && garment->name; garment++)
        if (!kkh_name_is_allowed(&creator->rules.limits, KKH_LOOK_CLOTHES, garment->name))
            return false;
    return outfit->garments && outfit->garments->name;
}

static void add_outfit(kkh_creator *creator, kkh_named_outfit outfit)
{
    kkh_layout *layout = &creator->layout;
    if (creator->arena.failed || !is_wearable(creator, &outfit))
        return;
    kkh_named_outfit *outfits =
        kkh_arena_grow(&creator->arena, layout->outfits, layout->outfit_count + 1, sizeof *outfits);
    if (!outfits)
        return;
    layout->outfits = outfits;
    outfits[layout->outfit_count++] = outfit;
}

static const kkh_outfit_garment *read_garments(kkh_arena *arena, const cJSON *outfit)
{
    const size_t count = (size_t)cJSON_GetArraySize(outfit);
    kkh_outfit_garment *garments = KKH_NEW(arena, kkh_outfit_garment, count + 1);
    float *colours = KKH_NEW(arena, float, 3 * count);
    const cJSON *entry = NULL;
    size_t at = 0;
    if (arena->failed)
        return NULL;
    cJSON_ArrayForEach (entry, outfit) {
        float *colour = colours + 3 * at;
        const bool is_dyed = kkh_json_to_floats(entry, colour, 3);
        kkh_v3_put(colour, 0, kkh_v3_scale(kkh_v3_at(colour, 0), 1.0f / 255.0f));
        garments[at++] =
            (kkh_outfit_garment){kkh_arena_string(arena, entry->string), is_dyed ? colour : NULL};
    }
    return garments;
}

void kkh_outfits_read(kkh_creator *creator, const cJSON *root)
{
    const cJSON *entry = NULL;
    for (const kkh_named_outfit *outfit = creator->random.outfits; outfit && outfit->name; outfit++)
        add_outfit(creator, *outfit);
    cJSON_ArrayForEach (entry, root) {
        const char *name = kkh_arena_string(&creator->arena, entry->string);
        add_outfit(creator, (kkh_named_outfit){name, read_garments(&creator->arena, entry)});
    }
}

static void offer(kkh_creator *creator, const cJSON *entry, kkh_binding *control)
{
    (void)entry;
    control->slot = KKH_LOOK_CLOTHES;
    for (uint32_t at = 0; at < creator->layout.outfit_count; at++) {
        const char *name = creator->layout.outfits[at].name;
        kkh_options_add(creator, control, (kkh_option){.name = name, .label = name, .group = ""});
    }
}

/* Glasses, earrings and a watch are the person's, and stay through a change of clothes. */
static bool stays_on(const kkh_creator *creator, const char *name)
{
    const kkh_garment *garment = kkh_wardrobe_find(creator->wardrobe, name);
    return garment && (garment->slot == KKH_GARMENT_GLASSES || garment->slot == KKH_GARMENT_EARS ||
                       garment->slot == KKH_GARMENT_WRIST);
}

static kkh_status make(const kkh_creator *creator, const kkh_binding *control, uint32_t option,
                       kkh_look *look, kkh_error *error)
{
    (void)control;
    for (uint32_t index = kkh_look_count(look, KKH_LOOK_CLOTHES); index-- > 0;)
        if (!stays_on(creator, kkh_look_at(look, KKH_LOOK_CLOTHES, index)->name))
            kkh_look_remove(look, KKH_LOOK_CLOTHES, index);
    for (const kkh_outfit_garment *garment = creator->layout.outfits[option].garments; garment->name;
         garment++)
        KKH_TRY(kkh_wardrobe_find(creator->wardrobe, garment->name)
                    ? kkh_wardrobe_wear(creator->wardrobe, look, garment->name, garment->colour, error)
                    : kkh_look_wear(look, garment->name, garment->colour, error));
    return KKH_OK;
}

/* In any colours. */
static bool has(const kkh_creator *creator, const kkh_binding *control, uint32_t option)
{
    const kkh_look *look = &creator->look;
    uint32_t wanted = 0, worn = 0;
    (void)control;
    for (const kkh_outfit_garment *garment = creator->layout.outfits[option].garments; garment->name;
         garment++) {
        if (kkh_look_find(look, KKH_LOOK_CLOTHES, kkh_span_of(garment->name)) == KKH_NONE)
            return false;
        wanted += !stays_on(creator, garment->name);
    }
    for (uint32_t index = 0; index < kkh_look_count(look, KKH_LOOK_CLOTHES); index++)
        worn += !stays_on(creator, kkh_look_at(look, KKH_LOOK_CLOTHES, index)->name);
    return worn == wanted;
}

const kkh_look_generator kkh_outfit_generator = {"outfits",      KKH_CONTROL_CHOICE, .is_searched = true,
                                                 .offer = offer, .make = make,       .has = has};
