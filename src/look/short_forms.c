/* The short forms for the commonest items, in terms of the general calls. */
#include "look/look.h"

#include <math.h>
#include <string.h>

static const struct {
    kkh_look_slot slot;
    const char *property;
} colours[] = {[KKH_COLOUR_SKIN] = {KKH_LOOK_SKIN, "colour"},
               [KKH_COLOUR_IRIS] = {KKH_LOOK_EYES, "iris"},
               [KKH_COLOUR_HAIR_ROOT] = {KKH_LOOK_HAIR, "root"},
               [KKH_COLOUR_HAIR_TIP] = {KKH_LOOK_HAIR, "tip"}};

const float *kkh_look_get_colour(const kkh_look *look, kkh_look_colour which)
{
    if ((uint32_t)which >= KKH_COUNT_OF(colours))
        return NULL;
    return kkh_look_get_property(look, colours[which].slot, NULL, colours[which].property);
}

kkh_status kkh_look_set_colour(kkh_look *look, kkh_look_colour which, const float colour[3])
{
    if (!colour || (uint32_t)which >= KKH_COUNT_OF(colours))
        return KKH_ERROR_ARGUMENT;
    return kkh_look_set_property(look, colours[which].slot, NULL, colours[which].property, colour, NULL);
}

kkh_status kkh_look_set_asset(kkh_look *look, kkh_look_slot slot, const char *name, kkh_error *error)
{
    if (kkh_look_slot_info(slot) && kkh_slot_is_list(slot))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the slot holds a list; use kkh_look_add_item");
    return kkh_look_add_item(look, slot, name ? name : "", error);
}

const char *kkh_look_get_asset(const kkh_look *look, kkh_look_slot slot)
{
    const char *name = kkh_look_get_item(look, slot, 0);
    return name ? name : "";
}

kkh_status kkh_look_set_hair(kkh_look *look, const char *style, kkh_error *error)
{
    return kkh_look_set_asset(look, KKH_LOOK_HAIR, style, error);
}

const char *kkh_look_get_hair(const kkh_look *look)
{
    return kkh_look_get_asset(look, KKH_LOOK_HAIR);
}

kkh_status kkh_look_set_hair_length(kkh_look *look, float length)
{
    const float value[3] = {length};
    return kkh_look_set_property(look, KKH_LOOK_HAIR, NULL, "length", value, NULL);
}

float kkh_look_get_hair_length(const kkh_look *look)
{
    return look ? kkh_look_hair(look)->numbers[KKH_ITEM_LENGTH] : NAN;
}

kkh_status kkh_look_wear(kkh_look *look, const char *garment, const float colour[3], kkh_error *error)
{
    if (!look || !garment)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the look or the garment is NULL");
    if (colour && (isnan(colour[0]) || isnan(colour[1]) || isnan(colour[2])))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the colour of \"%s\" is not a number", garment);
    /* Copies, since the arguments may lie in an item that is about to move. */
    kkh_look_item wanted = kkh_item_blank(KKH_LOOK_CLOTHES);
    KKH_TRY(kkh_look_name_item(&wanted, kkh_span_of(garment), KKH_ERROR_ARGUMENT, error));
    if (colour)
        memcpy(wanted.colours[0], colour, sizeof wanted.colours[0]);
    KKH_TRY(kkh_look_add_item(look, KKH_LOOK_CLOTHES, wanted.name, error));
    return colour ? kkh_look_set_property(look, KKH_LOOK_CLOTHES, wanted.name, "colour", wanted.colours[0],
                                          error)
                  : KKH_OK;
}

kkh_status kkh_look_take_off(kkh_look *look, const char *garment)
{
    return kkh_look_remove_item(look, KKH_LOOK_CLOTHES, garment);
}

const char *kkh_look_get_garment(const kkh_look *look, uint32_t index, float colour[3])
{
    const char *name = kkh_look_get_item(look, KKH_LOOK_CLOTHES, index);
    if (name && colour)
        memcpy(colour, kkh_look_at(look, KKH_LOOK_CLOTHES, index)->colours[0], 3 * sizeof *colour);
    return name;
}
