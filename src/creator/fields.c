/* Reading and writing the part of a look that each control edits. */
#include "creator/creator.h"

#include <string.h>

static bool belongs_to(const kkh_creator *creator, const kkh_binding *control, const char *name)
{
    const bool is_asset = kkh_assets_find(creator->bake.assets, KKH_ASSET_CLOTHES, name) != NULL;
    const kkh_garment *garment = is_asset ? NULL : kkh_wardrobe_find(creator->wardrobe, name);
    return control->field == KKH_FIELD_EXTRAS ? !garment : garment && garment->slot == control->slot;
}

const kkh_look_worn *kkh_field_worn(const kkh_creator *creator, const kkh_binding *control,
                                    const kkh_look *look)
{
    for (uint32_t at = 0; at < look->garment_count; at++)
        if (belongs_to(creator, control, look->garments[at].item.name))
            return &look->garments[at];
    return NULL;
}

float kkh_field_value(const kkh_binding *control, const kkh_look *look)
{
    return control->field == KKH_FIELD_SLIDER ? look->values[control->slider] : look->hair_length;
}

void kkh_field_set_value(const kkh_creator *creator, const kkh_binding *control, kkh_look *look, float value)
{
    const float held = kkh_clamp(value, control->shown.minimum, control->shown.maximum);
    if (control->field == KKH_FIELD_HAIR_LENGTH) {
        look->hair_length = held;
        return;
    }
    (void)kkh_look_set_at(look, control->slider, held);
    if (creator->info.mirrored && control->twin != KKH_NONE)
        (void)kkh_look_set_at(look, control->twin, held);
}

const float *kkh_field_colour(const kkh_creator *creator, const kkh_binding *control, const kkh_look *look)
{
    switch (control->field) {
    case KKH_FIELD_SKIN:
        return look->skin;
    case KKH_FIELD_IRIS:
        return look->iris;
    case KKH_FIELD_HAIR_COLOUR:
        return look->hair_root;
    case KKH_FIELD_HAIR_TIPS:
        return look->hair_tip;
    default: {
        const kkh_look_worn *worn = kkh_field_worn(creator, control, look);
        return worn ? worn->colour : NULL;
    }
    }
}

kkh_status kkh_field_set_colour(const kkh_creator *creator, const kkh_binding *control, kkh_look *look,
                                const float colour[3], kkh_error *error)
{
    float *held = (float *)kkh_field_colour(creator, control, look);
    if (!held)
        return kkh_fail(error, KKH_ERROR_NOT_FOUND, "there is nothing to colour: choose a garment first");
    for (size_t channel = 0; channel < 3; channel++) {
        held[channel] = kkh_clamp(colour[channel], 0.0f, 1.0f);
        if (control->field == KKH_FIELD_HAIR_COLOUR) /* as the sun bleaches it */
            look->hair_tip[channel] = held[channel] * (1.0f + 0.4f * (1.0f - held[channel]));
    }
    return KKH_OK;
}

bool kkh_field_has(const kkh_creator *creator, const kkh_binding *control, const kkh_look *look,
                   const kkh_option *option)
{
    if (control->shown.kind == KKH_CONTROL_COLOUR) {
        const float *colour = kkh_field_colour(creator, control, look);
        for (size_t channel = 0; colour && channel < 3; channel++)
            if (kkh_channel_to_byte(colour[channel]) != kkh_channel_to_byte(option->colour[channel]))
                return false;
        return colour != NULL;
    }
    if (control->field == KKH_FIELD_HAIR)
        return kkh_span_equals_any_case(kkh_span_of(look->hair.name), option->name);
    if (!option->name[0])
        return !kkh_field_worn(creator, control, look);
    for (uint32_t at = 0; at < look->garment_count; at++) {
        const char *name = look->garments[at].item.name;
        const kkh_garment *stand_in =
            control->field == KKH_FIELD_GARMENT ? kkh_wardrobe_find(creator->wardrobe, name) : NULL;
        if (belongs_to(creator, control, name) && strcmp(stand_in ? stand_in->name : name, option->name) == 0)
            return true;
    }
    return false;
}

static void take_off(const kkh_creator *creator, const kkh_binding *control, kkh_look *look)
{
    uint32_t kept = 0;
    for (uint32_t at = 0; at < look->garment_count; at++)
        if (!belongs_to(creator, control, look->garments[at].item.name))
            look->garments[kept++] = look->garments[at];
    look->garment_count = kept;
}

kkh_status kkh_field_choose(const kkh_creator *creator, const kkh_binding *control, kkh_look *look,
                            const kkh_option *option, kkh_error *error)
{
    if (control->shown.kind == KKH_CONTROL_COLOUR)
        return kkh_field_set_colour(creator, control, look, option->colour, error);
    if (control->field == KKH_FIELD_HAIR)
        return kkh_look_set_hair(look, option->name, error);
    if (!option->name[0]) {
        take_off(creator, control, look);
        return KKH_OK;
    }
    if (control->field == KKH_FIELD_GARMENT)
        return kkh_wardrobe_wear(creator->wardrobe, look, option->name, NULL, error);
    return kkh_field_has(creator, control, look, option) ? kkh_look_take_off(look, option->name)
                                                         : kkh_look_wear(look, option->name, NULL, error);
}

static void reset_garment(const kkh_creator *creator, const kkh_binding *control, kkh_look *look)
{
    const kkh_look_worn *plain = kkh_field_worn(creator, control, &creator->plain);
    if (plain)
        (void)kkh_wardrobe_wear(creator->wardrobe, look, plain->item.name, NULL, NULL);
    else
        take_off(creator, control, look);
}

static void reset_garment_colour(const kkh_creator *creator, const kkh_binding *control, kkh_look *look)
{
    const kkh_look_worn *worn = kkh_field_worn(creator, control, look);
    if (!worn)
        return;
    float colour[3];
    memcpy(colour, kkh_wardrobe_find(creator->wardrobe, worn->item.name)->colour, sizeof colour);
    kkh_colour_quantise(colour);
    (void)kkh_field_set_colour(creator, control, look, colour, NULL);
}

void kkh_field_reset(const kkh_creator *creator, const kkh_binding *control, kkh_look *look)
{
    const kkh_look *plain = &creator->plain;
    switch (control->field) {
    case KKH_FIELD_SLIDER:
    case KKH_FIELD_HAIR_LENGTH:
        kkh_field_set_value(creator, control, look, kkh_field_value(control, plain));
        break;
    case KKH_FIELD_HAIR:
        look->hair = plain->hair;
        break;
    case KKH_FIELD_GARMENT:
    case KKH_FIELD_EXTRAS:
        reset_garment(creator, control, look);
        break;
    case KKH_FIELD_GARMENT_COLOUR:
        reset_garment_colour(creator, control, look);
        break;
    default:
        (void)kkh_field_set_colour(creator, control, look, kkh_field_colour(creator, control, plain), NULL);
        if (control->field == KKH_FIELD_HAIR_COLOUR)
            memcpy(look->hair_tip, plain->hair_tip, sizeof look->hair_tip);
    }
}
