/* The hairstyles and garments that a choice offers. */
#include "creator/creator.h"

#include <string.h>

typedef struct offering {
    kkh_arena *arena;
    const char *const *allowed;
    kkh_option *options;
    uint32_t count;
} offering;

static void offer(offering *list, kkh_option option)
{
    /* The look is quantised, so a name that a share code would cut could never be worn. */
    if (!kkh_name_is_allowed(list->allowed, option.name) ||
        kkh_code_name(option.name).length != strlen(option.name))
        return;
    kkh_option *options = kkh_arena_grow(list->arena, list->options, list->count + 1, sizeof *options);
    if (!options)
        return;
    list->options = options;
    options[list->count++] = option;
}

static void offer_assets(offering *list, const kkh_assets *assets, kkh_asset_kind kind, const char *group)
{
    for (uint32_t index = 0; index < kkh_assets_count(assets, kind); index++) {
        const kkh_asset *asset = kkh_assets_at(assets, kind, index);
        offer(list, (kkh_option){asset->name, asset->label, group, {0.9f, 0.9f, 0.9f}});
    }
}

static void offer_hair(offering *list, const kkh_creator *creator)
{
    for (uint32_t index = 0; index < kkh_hairstyles_count(creator->hairstyles); index++) {
        const kkh_hairstyle *style = kkh_hairstyles_at(creator->hairstyles, index);
        offer(list, (kkh_option){.name = style->name, .label = style->label, .group = style->group});
        if (list->count == 2) /* "none" stands with the first group */
            list->options[0].group = list->options[1].group;
    }
    offer_assets(list, creator->bake.assets, KKH_ASSET_HAIR, "More");
}

static void offer_garments(offering *list, const kkh_wardrobe *wardrobe, kkh_garment_slot slot)
{
    for (uint32_t index = 0; index < kkh_wardrobe_count(wardrobe); index++) {
        const kkh_garment *garment = kkh_wardrobe_at(wardrobe, index);
        const float *colour = garment->colour;
        if (garment->slot == slot)
            offer(list, (kkh_option){garment->name, garment->label, "", {colour[0], colour[1], colour[2]}});
    }
}

bool kkh_layout_offer(kkh_creator *creator, kkh_binding *control)
{
    const kkh_limits *limits = &creator->rules.limits;
    offering list = {.arena = &creator->arena,
                     .allowed =
                         control->field == KKH_FIELD_HAIR ? limits->allowed_hair : limits->allowed_garments};
    offer(&list, (kkh_option){.name = "", .label = "None", .group = ""});
    if (control->field == KKH_FIELD_HAIR)
        offer_hair(&list, creator);
    else if (control->field == KKH_FIELD_GARMENT)
        offer_garments(&list, creator->wardrobe, control->slot);
    else
        offer_assets(&list, creator->bake.assets, KKH_ASSET_CLOTHES, "");
    control->shown.options = list.options;
    control->shown.option_count = list.count;
    return !creator->arena.failed;
}
