#include "creator/bindings.h"

#include "face/ears.h"

#include <string.h>

#define SUN_BLEACHING 0.4f /* how much lighter a following colour is, where it is dark */
#define NATURAL_FADE 0.13f /* how far a channel may be from that, and still be a shade of the same colour */

static bool belongs_to(const kkh_creator *creator, const kkh_binding *control, const char *name)
{
    if (control->item)
        return strcmp(control->item, name) == 0;
    if (control->slot != KKH_LOOK_CLOTHES)
        return control->slot != KKH_LOOK_MARKS || strcmp(name, KKH_POINTED_EARS) != 0;
    const kkh_garment *garment = kkh_wardrobe_find(creator->wardrobe, name);
    /* An asset is worn in the place of a recipe that would only stand in for it. */
    if (garment && !kkh_span_equals_any_case(kkh_span_of(name), garment->name) &&
        kkh_assets_find(creator->bake.assets, KKH_ASSET_CLOTHES, name))
        garment = NULL;
    return control->garment_slot == (garment ? (uint32_t)garment->slot : KKH_NONE);
}

const kkh_look_item *kkh_binding_item(const kkh_creator *creator, const kkh_binding *control,
                                      const kkh_look *look)
{
    KKH_ASSERT(kkh_binds_items(control));
    for (uint32_t index = kkh_look_count(look, control->slot); index-- > 0;)
        if (belongs_to(creator, control, kkh_look_at(look, control->slot, index)->name))
            return kkh_look_at(look, control->slot, index);
    return NULL;
}

const float *kkh_binding_value(const kkh_creator *creator, const kkh_binding *control, const kkh_look *look)
{
    if (control->kind == KKH_BINDS_SLIDER)
        return &look->values[control->slider];
    const kkh_look_item *item = kkh_binding_item(creator, control, look);
    if (!item || !control->property->shown.is_colour)
        return item ? kkh_item_value(item, control->property) : NULL;
    /* A colour that is left to the item shows as the nearest that the look does hold. */
    const float *hair = kkh_look_hair(look)->colours[KKH_ITEM_ROOT];
    return kkh_item_colour(item, control->property->place, kkh_item_colour(item, 0, hair));
}

static void set_slider(const kkh_creator *creator, const kkh_binding *control, kkh_look *look, float value)
{
    const float held = kkh_clamp(value, control->shown.minimum, control->shown.maximum);
    (void)kkh_look_set_at(look, control->slider, held);
    if (creator->info.mirrored && control->twin != KKH_NONE)
        (void)kkh_look_set_at(look, control->twin, held);
}

static bool has_swatch(const float *colour, const kkh_option *swatch)
{
    for (size_t channel = 0; colour && channel < 3; channel++)
        if (kkh_channel_to_byte(colour[channel]) != kkh_channel_to_byte(swatch->colour[channel]))
            return false;
    return colour != NULL;
}

static float bleached(float channel)
{
    return channel * (1.0f + SUN_BLEACHING * (1.0f - channel));
}

/* Tips follow the roots unless someone chose them: they are a swatch, or another colour altogether. */
static bool is_followed(const kkh_binding *control, const kkh_look_item *item)
{
    if (!control->lightened)
        return false;
    const float *root = item->colours[control->property->place];
    const float *tip = item->colours[control->lightened->place];
    float gap = 0.0f;
    for (size_t channel = 0; channel < 3; channel++)
        gap = kkh_max(gap, fabsf(tip[channel] - bleached(root[channel])));
    for (uint32_t at = 0; gap > 1.5f / 255.0f && at < control->shown.option_count; at++)
        if (has_swatch(tip, &control->shown.options[at]))
            return false;
    return gap < NATURAL_FADE;
}

kkh_status kkh_binding_set(const kkh_creator *creator, const kkh_binding *control, kkh_look *look,
                           const float *value, kkh_error *error)
{
    if (control->kind == KKH_BINDS_SLIDER) {
        set_slider(creator, control, look, *value);
        return KKH_OK;
    }
    kkh_look_item *item = (kkh_look_item *)kkh_binding_item(creator, control, look);
    if (!item)
        return kkh_fail(error, KKH_ERROR_NOT_FOUND, "there is nothing to change: choose a %s first",
                        kkh_slot_row_of(control->slot)->noun);
    if (control->shown.kind != KKH_CONTROL_COLOUR) {
        item->numbers[control->property->place] =
            kkh_clamp(*value, control->shown.minimum, control->shown.maximum);
        return KKH_OK;
    }
    const bool followed = is_followed(control, item);
    for (size_t channel = 0; channel < 3; channel++) {
        const float held = kkh_clamp(value[channel], 0.0f, 1.0f);
        item->colours[control->property->place][channel] = held;
        if (followed)
            item->colours[control->lightened->place][channel] = bleached(held);
    }
    return KKH_OK;
}

bool kkh_binding_has(const kkh_creator *creator, const kkh_binding *control, const kkh_look *look,
                     const kkh_option *option)
{
    if (control->shown.kind == KKH_CONTROL_COLOUR)
        return has_swatch(kkh_binding_value(creator, control, look), option);
    if (control->kind == KKH_BINDS_PROPERTY) {
        const float *value = kkh_binding_value(creator, control, look);
        return value && (ptrdiff_t)(*value + 0.5f) == option - control->shown.options;
    }
    if (!kkh_slot_is_list(control->slot))
        return kkh_span_equals_any_case(kkh_span_of(kkh_look_at(look, control->slot, 0)->name), option->name);
    if (!option->name[0])
        return !kkh_binding_item(creator, control, look);
    for (uint32_t index = 0; index < kkh_look_count(look, control->slot); index++) {
        const char *name = kkh_look_at(look, control->slot, index)->name;
        const kkh_garment *stand_in =
            control->garment_slot != KKH_NONE ? kkh_wardrobe_find(creator->wardrobe, name) : NULL;
        if (strcmp(stand_in ? stand_in->name : name, option->name) == 0 && belongs_to(creator, control, name))
            return true;
    }
    return false;
}

static void take_off(const kkh_creator *creator, const kkh_binding *control, kkh_look *look)
{
    for (uint32_t index = kkh_look_count(look, control->slot); index-- > 0;)
        if (belongs_to(creator, control, kkh_look_at(look, control->slot, index)->name))
            kkh_look_remove(look, control->slot, index);
}

static kkh_status put_on(const kkh_creator *creator, const kkh_binding *control, kkh_look *look,
                         const char *name, kkh_error *error)
{
    return control->garment_slot != KKH_NONE ? kkh_wardrobe_wear(creator->wardrobe, look, name, NULL, error)
                                             : kkh_look_add_item(look, control->slot, name, error);
}

kkh_status kkh_binding_choose(const kkh_creator *creator, const kkh_binding *control, kkh_look *look,
                              const kkh_option *option, kkh_error *error)
{
    if (control->shown.kind == KKH_CONTROL_COLOUR)
        return kkh_binding_set(creator, control, look, option->colour, error);
    if (control->kind == KKH_BINDS_PROPERTY)
        return kkh_binding_set(creator, control, look, &(float){(float)(option - control->shown.options)},
                               error);
    if (!option->name[0]) {
        take_off(creator, control, look);
        return KKH_OK;
    }
    /* Where items do not displace each other, choosing one again is the way to take it off. */
    const bool toggles = kkh_slot_is_list(control->slot) && control->garment_slot == KKH_NONE;
    if (toggles && kkh_binding_has(creator, control, look, option))
        return kkh_look_remove_item(look, control->slot, option->name);
    return put_on(creator, control, look, option->name, error);
}

static void reset_property(const kkh_creator *creator, const kkh_binding *control, kkh_look *look)
{
    kkh_look_item *item = (kkh_look_item *)kkh_binding_item(creator, control, look);
    if (!item)
        return;
    kkh_look_item usual = kkh_slot_is_list(control->slot) ? kkh_item_blank(control->slot)
                                                          : *kkh_look_at(&creator->plain, control->slot, 0);
    if (control->garment_slot != KKH_NONE)
        memcpy(usual.colours[0], kkh_wardrobe_find(creator->wardrobe, item->name)->colour,
               sizeof usual.colours[0]);
    /* Tips go back to following the roots, whatever colour those have now. */
    const float *root = item->colours[KKH_ITEM_ROOT];
    if (control->slot == KKH_LOOK_HAIR && !kkh_property_equals(control->property, root, usual.colours[0]))
        for (size_t channel = 0; !control->lightened && channel < 3; channel++)
            usual.colours[KKH_ITEM_TIP][channel] = bleached(root[channel]);
    kkh_item_quantise(&usual);
    const bool followed = is_followed(control, item);
    kkh_item_store(item, control->property, kkh_item_value(&usual, control->property));
    if (followed)
        kkh_item_store(item, control->lightened, kkh_item_value(&usual, control->lightened));
}

void kkh_binding_reset(const kkh_creator *creator, const kkh_binding *control, kkh_look *look)
{
    if (control->kind == KKH_BINDS_SLIDER) {
        set_slider(creator, control, look, creator->plain.values[control->slider]);
    } else if (control->kind == KKH_BINDS_PROPERTY) {
        reset_property(creator, control, look);
    } else if (control->kind == KKH_BINDS_ITEM) {
        const kkh_look_item *plain = kkh_binding_item(creator, control, &creator->plain);
        if (plain)
            (void)put_on(creator, control, look, plain->name, NULL);
        else
            take_off(creator, control, look);
    }
}

void kkh_binding_copy(const kkh_creator *creator, const kkh_binding *control, kkh_look *to,
                      const kkh_look *from)
{
    const kkh_look_slot slot = control->slot;
    if (control->kind == KKH_BINDS_SLIDER) {
        to->values[control->slider] = from->values[control->slider];
    } else if (control->kind == KKH_BINDS_PROPERTY) {
        kkh_look_item *item = (kkh_look_item *)kkh_binding_item(creator, control, to);
        const kkh_look_item *model = kkh_binding_item(creator, control, from);
        if (item && model)
            kkh_item_store(item, control->property, kkh_item_value(model, control->property));
        else
            reset_property(creator, control, to);
    } else if (control->kind == KKH_BINDS_ITEM && kkh_slot_is_list(slot)) {
        take_off(creator, control, to);
        for (uint32_t index = 0; index < kkh_look_count(from, slot); index++)
            if (belongs_to(creator, control, kkh_look_at(from, slot, index)->name))
                (void)kkh_look_put(to, kkh_look_at(from, slot, index), NULL);
    } else if (control->kind == KKH_BINDS_ITEM) {
        (void)kkh_look_add_item(to, slot, kkh_look_at(from, slot, 0)->name, NULL);
    }
}
