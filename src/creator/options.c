#include "creator/options.h"

#include "catalogue/entries.h"
#include "face/art.h"
#include "face/ears.h"
#include "skin/marks/library.h"

#include <string.h>

typedef struct option_list {
    kkh_creator *creator;
    kkh_binding *control;
} option_list;

void kkh_options_add(kkh_creator *creator, kkh_binding *control, kkh_option option)
{
    kkh_option *options = kkh_arena_grow(&creator->arena, (kkh_option *)control->shown.options,
                                         control->shown.option_count + 1, sizeof *options);
    if (!options)
        return;
    control->shown.options = options;
    options[control->shown.option_count++] = option;
}

static void offer(option_list *list, kkh_option option)
{
    if (option.name && kkh_name_is_allowed(&list->creator->rules.limits, list->control->slot, option.name))
        kkh_options_add(list->creator, list->control, option);
}

bool kkh_options_asset_kind(kkh_look_slot slot, kkh_asset_kind *kind)
{
    if (slot > KKH_LOOK_CLOTHES)
        return false;
    *kind = kkh_asset_kind_of_slot(slot);
    return true;
}

/* Clothes that the wardrobe lists are offered in their slots instead. */
static void offer_assets(option_list *list)
{
    const kkh_assets *assets = list->creator->bake.assets;
    kkh_asset_kind kind;
    const uint32_t count =
        kkh_options_asset_kind(list->control->slot, &kind) ? kkh_assets_count(assets, kind) : 0;
    for (uint32_t index = 0; index < count; index++) {
        const kkh_asset *asset = kkh_assets_at(assets, kind, index);
        const kkh_garment *garment =
            kind == KKH_ASSET_CLOTHES ? kkh_wardrobe_find(list->creator->wardrobe, asset->name) : NULL;
        if (!garment || !kkh_span_equals_any_case(kkh_span_of(asset->name), garment->name))
            offer(list,
                  (kkh_option){
                      asset->name, asset->label, kind == KKH_ASSET_HAIR ? "More" : "", {0.9f, 0.9f, 0.9f}});
    }
}

static void offer_hair(option_list *list, const kkh_creator *creator)
{
    for (uint32_t index = 0; index < kkh_hairstyles_count(creator->hairstyles); index++) {
        const kkh_hairstyle *style = kkh_hairstyles_at(creator->hairstyles, index);
        offer(list, (kkh_option){.name = style->name, .label = style->label, .group = style->group});
        kkh_option *options = (kkh_option *)list->control->shown.options;
        if (list->control->shown.option_count == 2) /* "none" stands with the first group */
            options[0].group = options[1].group;
    }
}

static void offer_garments(option_list *list, const kkh_wardrobe *wardrobe, kkh_garment_slot slot)
{
    for (uint32_t index = 0; index < kkh_wardrobe_count(wardrobe); index++) {
        const kkh_garment *garment = kkh_wardrobe_at(wardrobe, index);
        const float *colour = garment->colour;
        if (garment->slot == slot)
            offer(list, (kkh_option){garment->name, garment->label, "", {colour[0], colour[1], colour[2]}});
    }
}

static void offer_fitted_beards(option_list *list, const kkh_assets *assets)
{
    for (uint32_t index = 0; index < kkh_assets_count(assets, KKH_ASSET_FITTED); index++) {
        const kkh_asset *asset = kkh_assets_at(assets, KKH_ASSET_FITTED, index);
        if (kkh_fitted_look_slot(asset) == KKH_LOOK_BEARD)
            offer(list, (kkh_option){.name = asset->name, .label = asset->label, .group = ""});
    }
}

/* The ears have a control of their own. */
static void offer_marks(option_list *list)
{
    kkh_mark_list marks;
    if (kkh_marks_list(&list->creator->arena, list->creator->bake.assets, &marks, NULL) != KKH_OK) {
        list->creator->arena.failed = true;
        return;
    }
    for (const kkh_mark *first = marks.items; first < marks.items + marks.count; first++) {
        const kkh_mark *mark = marks.items;
        while (strcmp(mark->group, first->group) != 0)
            mark++;
        for (const bool starts_group = mark == first; starts_group && mark < marks.items + marks.count;
             mark++)
            if (strcmp(mark->group, first->group) == 0 && strcmp(mark->name, KKH_POINTED_EARS) != 0)
                offer(list, (kkh_option){.name = mark->name, .label = mark->label, .group = mark->group});
    }
}

static void offer_brow_shapes(option_list *list)
{
    kkh_brow_shapes shapes;
    if (kkh_brow_shapes_list(&list->creator->arena, list->control->slot, &shapes, NULL) != KKH_OK) {
        list->creator->arena.failed = true;
        return;
    }
    for (const kkh_brow_shape *shape = shapes.items; shape < shapes.items + shapes.count; shape++)
        offer(list, (kkh_option){.name = shape->name, .label = shape->label, .group = ""});
}

bool kkh_options_any_garment(const kkh_creator *creator, uint32_t garment_slot)
{
    for (uint32_t index = 0; index < kkh_wardrobe_count(creator->wardrobe); index++) {
        const kkh_garment *garment = kkh_wardrobe_at(creator->wardrobe, index);
        if ((uint32_t)garment->slot == garment_slot &&
            kkh_name_is_allowed(&creator->rules.limits, KKH_LOOK_CLOTHES, garment->name))
            return true;
    }
    return false;
}

bool kkh_options_fill(kkh_creator *creator, const cJSON *entry, kkh_binding *control)
{
    const cJSON *listed = kkh_json_get(entry, "options");
    const char *none = kkh_arena_string(&creator->arena, kkh_json_get_string(entry, "none", "None"));
    option_list list = {creator, control};
    offer(&list, (kkh_option){.name = "", .label = none, .group = ""});
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, listed) {
        KKH_ASSERT(item->string && cJSON_IsString(item));
        offer(&list, (kkh_option){.name = kkh_arena_string(&creator->arena, item->string),
                                  .label = kkh_arena_string(&creator->arena, item->valuestring),
                                  .group = ""});
    }
    if (control->slot == KKH_LOOK_HAIR)
        offer_hair(&list, creator);
    if (control->slot == KKH_LOOK_BEARD)
        offer_fitted_beards(&list, creator->bake.assets);
    if (control->slot == KKH_LOOK_MARKS && !listed)
        offer_marks(&list);
    if (control->slot == KKH_LOOK_BROWS || control->slot == KKH_LOOK_LASHES)
        offer_brow_shapes(&list);
    if (control->garment_slot != KKH_NONE)
        offer_garments(&list, creator->wardrobe, (kkh_garment_slot)control->garment_slot);
    else
        offer_assets(&list);
    return !creator->arena.failed;
}
