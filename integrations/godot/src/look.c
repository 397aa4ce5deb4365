#include "fields.h"

#include <string.h>

#define SLOT(at) ((kkh_look_slot)INDEX(at))

static const gd_field slot_fields[] = {GD_FIELD(kkh_slot_info, name), GD_FIELD(kkh_slot_info, capacity),
                                       GD_END};
static const gd_field property_fields[] = {GD_FIELD(kkh_property, name),
                                           GD_FIELD(kkh_property, is_colour),
                                           GD_FIELD(kkh_property, minimum),
                                           GD_FIELD(kkh_property, maximum),
                                           GD_FIELD(kkh_property, default_value),
                                           GD_FIELD(kkh_property, steps),
                                           GD_END};

GD_RECORDS(slots, slot_fields, kkh_look_slot_info((kkh_look_slot)at))
GD_RECORDS(properties, property_fields, kkh_look_slot_property(SLOT(0), at))
GD_LIST(items, kkh_look_get_item(OBJECT(0), SLOT(1), at), gd_text(kkh_look_get_item(OBJECT(0), SLOT(1), at)))

static bool is_colour(kkh_look_slot slot, const char *name)
{
    const kkh_property *property;
    for (uint32_t at = 0; (property = kkh_look_slot_property(slot, at)) != NULL; at++)
        if (strcmp(property->name, name) == 0)
            return property->is_colour;
    return false;
}

/* Both take a look, a slot, an item's name or null, and a property's name. */
static gd_value get_property(gd_call *call)
{
    const char *name = TEXT(3);
    const float *value = kkh_look_get_property(OBJECT(0), SLOT(1), TEXT(2), name);
    if (!value)
        return GD_NIL;
    return is_colour(SLOT(1), name) ? gd_colour(value, 3) : gd_float(*value);
}

static kkh_status set_property(gd_call *call)
{
    const GDExtensionVariantType type = gd.variant_get_type(VALUE(4));
    const bool is_number = type == GD_TYPE(FLOAT) || type == GD_TYPE(INT);
    /* Three floats, because the library also takes names that is_colour does not know, in another case. */
    const float number[3] = {is_number ? REAL(4) : 0.0f}, *value = is_number ? number : COLOUR(4);
    const char *name = TEXT(3);
    if (type != GD_TYPE(NIL) && (!value || is_number == is_colour(SLOT(1), name))) {
        gd_fail(call, KKH_ERROR_ARGUMENT, "the slot has no property of that name and type");
        return KKH_ERROR_ARGUMENT;
    }
    return kkh_look_set_property(OBJECT(0), SLOT(1), TEXT(2), name, value, FAULT);
}

static gd_value to_code(gd_call *call)
{
    char code[KKH_LOOK_CODE_SIZE] = "";
    kkh_look_to_code(OBJECT(0), code, sizeof code, FAULT);
    return gd_text(code);
}

static kkh_status randomise(gd_call *call)
{
    const kkh_random_options options = {.size = sizeof options,
                                        .aspects = INDEX(2),
                                        .limits = gd_to_limits(call, VALUE(3)),
                                        .assets = OBJECT(4),
                                        .wardrobe = OBJECT(5),
                                        .hairstyles = OBJECT(6)};
    return kkh_look_randomise(OBJECT(0), (uint64_t)gd_to_int(VALUE(1)), &options, FAULT);
}

static gd_value measure(gd_call *call)
{
    kkh_measures measures;
    return kkh_look_measure(OBJECT(0), &measures, FAULT) == KKH_OK ? gd_measures(&measures) : GD_NIL;
}

/* clang-format off */
#define ROWS(X) \
    X(look_create, "L:P", gd_handle(call, GD_LOOK, kkh_look_create(OBJECT(0), FAULT))) \
    X(look_copy, "i:LL", STATUS(kkh_look_copy(OBJECT(0), OBJECT(1), FAULT))) \
    X(look_equals, "b:LL", gd_bool(kkh_look_equals(OBJECT(0), OBJECT(1)))) \
    X(look_set_at, "i:Lif", STATUS(kkh_look_set_at(OBJECT(0), INDEX(1), REAL(2)))) \
    X(look_get_at, "f:Li", gd_float(kkh_look_get_at(OBJECT(0), INDEX(1)))) \
    X(look_slots, "a:", slots(call)) \
    X(look_slot_properties, "a:i", properties(call)) \
    X(look_items, "a:Li", items(call)) \
    X(look_add_item, "i:Lis", STATUS(kkh_look_add_item(OBJECT(0), SLOT(1), TEXT(2), FAULT))) \
    X(look_remove_item, "i:Li*", STATUS(kkh_look_remove_item(OBJECT(0), SLOT(1), TEXT(2)))) \
    X(look_get_property, "*:Li*s", get_property(call)) \
    X(look_set_property, "i:Li*s*", STATUS(set_property(call))) \
    X(look_identify_assets, "-:LA", NOTHING(kkh_look_identify_assets(OBJECT(0), OBJECT(1)))) \
    X(look_to_code, "s:L", to_code(call)) \
    X(look_from_code, "i:Ls", STATUS(kkh_look_from_code(OBJECT(0), TEXT(1), FAULT))) \
    X(look_load, "i:Lx", STATUS(kkh_look_load_memory(OBJECT(0), BYTES(1), &gd_warnings, FAULT))) \
    X(look_save, "x:Li", gd_take_buffer(kkh_look_save_memory(OBJECT(0), (kkh_look_format)INDEX(1), FAULT))) \
    X(look_save_file, "i:Lsi", STATUS(kkh_look_save(OBJECT(0), TEXT(1), (kkh_look_format)INDEX(2), FAULT))) \
    X(look_constrain, "i:L*", STATUS(kkh_look_constrain(OBJECT(0), gd_to_limits(call, VALUE(1)), NULL, FAULT))) \
    X(look_randomise, "i:Lii*AWY", STATUS(randomise(call))) \
    X(look_measure, "d:L", measure(call)) \
    X(look_credits, "x:LA", gd_take_buffer(kkh_look_credits(OBJECT(0), OBJECT(1), FAULT)))
/* clang-format on */
GD_METHODS(gd_look_methods, ROWS);
