#include "variant.h"

#include <kkhuman/base.h>

#include <string.h>

gd_interface gd;

bool gd_load_interface(GDExtensionInterfaceGetProcAddress find)
{
    bool found = true;
#define LOAD(name, type)                                                                                     \
    gd.name = (GDExtensionInterface##type)(void (*)(void))find(#name);                                       \
    found = found && gd.name;
    GD_INTERFACE(LOAD)
    return found;
}

gd_string gd_name(const char *ascii)
{
    gd_string name;
    gd.string_name_new_with_latin1_chars(&name, ascii, false);
    return name;
}

void gd_name_destroy(gd_string *name)
{
    gd.variant_get_ptr_destructor(GD_TYPE(STRING_NAME))(name);
}

gd_value gd_invoke(const gd_value *self, const char *method, const gd_value *argument)
{
    const void *arguments[] = {argument};
    gd_string name = gd_name(method);
    gd_value result;
    GDExtensionCallError error;
    gd.variant_call((void *)self, &name, arguments, argument ? 1 : 0, &result, &error);
    gd_name_destroy(&name);
    return result;
}

gd_value gd_wrap(GDExtensionVariantType type, const void *native)
{
    gd_value value;
    gd.get_variant_from_type_constructor(type)(&value, (void *)native);
    return value;
}

gd_value gd_bool(bool value)
{
    return gd_wrap(GD_TYPE(BOOL), &(GDExtensionBool){value});
}

gd_value gd_int(int64_t value)
{
    return gd_wrap(GD_TYPE(INT), &value);
}

gd_value gd_index(uint32_t value)
{
    return gd_int(value == KKH_NONE ? -1 : (int64_t)value);
}

gd_value gd_float(double value)
{
    return gd_wrap(GD_TYPE(FLOAT), &value);
}

gd_value gd_text(const char *utf8)
{
    gd_string string;
    gd.string_new_with_utf8_chars(&string, utf8 ? utf8 : "");
    const gd_value value = gd_wrap(GD_TYPE(STRING), &string);
    gd.variant_get_ptr_destructor(GD_TYPE(STRING))(&string);
    return value;
}

gd_value gd_colour(const float *channels, size_t count)
{
    const float rgba[4] = {channels[0], channels[1], channels[2], count > 3 ? channels[3] : 1.0f};
    return gd_wrap(GD_TYPE(COLOR), rgba);
}

/* For each float of a Transform3D, which is three rows and then the origin, its place in a matrix. */
static const uint8_t place_in_matrix[12] = {0, 4, 8, 1, 5, 9, 2, 6, 10, 12, 13, 14};

gd_value gd_transform(const float matrix[16])
{
    float transform[12];
    for (size_t at = 0; at < 12; at++)
        transform[at] = matrix[place_in_matrix[at]];
    return gd_wrap(GD_TYPE(TRANSFORM3D), transform);
}

gd_value gd_transforms(const float *matrices, uint32_t count)
{
    gd_value list = gd_empty(GD_TYPE(ARRAY));
    for (size_t at = 0; at < count; at++)
        gd_append(&list, gd_transform(matrices + 16 * at));
    return list;
}

bool gd_to_matrix(const gd_value *value, float matrix[16])
{
    const float *transform = gd_unwrap(value, GD_TYPE(TRANSFORM3D));
    if (!transform)
        return false;
    matrix[3] = matrix[7] = matrix[11] = 0.0f;
    matrix[15] = 1.0f;
    for (size_t at = 0; at < 12; at++)
        matrix[place_in_matrix[at]] = transform[at];
    return true;
}

gd_value gd_empty(GDExtensionVariantType type)
{
    gd_value value;
    GDExtensionCallError error;
    gd.variant_construct(type, &value, NULL, 0, &error);
    return value;
}

gd_value gd_copy(const gd_value *value)
{
    gd_value copy;
    gd.variant_new_copy(&copy, value);
    return copy;
}

static gd_value sized(GDExtensionVariantType type, size_t count)
{
    const gd_value array = gd_empty(type), size = gd_int((int64_t)count);
    gd_invoke(&array, "resize", &size);
    return array;
}

gd_value gd_new_bytes(size_t size, uint8_t **bytes)
{
    const gd_value array = sized(GD_TYPE(PACKED_BYTE_ARRAY), size);
    *bytes =
        size ? gd.packed_byte_array_operator_index(gd_unwrap(&array, GD_TYPE(PACKED_BYTE_ARRAY)), 0) : NULL;
    return array;
}

gd_value gd_bytes(const void *data, size_t size)
{
    uint8_t *bytes;
    const gd_value array = gd_new_bytes(size, &bytes);
    if (bytes)
        memcpy(bytes, data, size);
    return array;
}

gd_value gd_floats(const float *data, size_t count)
{
    const gd_value array = sized(GD_TYPE(PACKED_FLOAT32_ARRAY), count);
    if (count)
        memcpy(gd.packed_float32_array_operator_index(gd_unwrap(&array, GD_TYPE(PACKED_FLOAT32_ARRAY)), 0),
               data, count * sizeof *data);
    return array;
}

void gd_append(gd_value *array, gd_value item)
{
    gd_invoke(array, "append", &item);
    gd.variant_destroy(&item);
}

void gd_put(gd_value *dictionary, const char *key, gd_value item)
{
    gd_value name = gd_text(key);
    GDExtensionBool valid;
    gd.variant_set(dictionary, &name, &item, &valid);
    gd.variant_destroy(&name);
    gd.variant_destroy(&item);
}

gd_value gd_get(const gd_value *from, const char *key)
{
    gd_value name = gd_text(key), item;
    GDExtensionBool valid;
    gd.variant_get(from, &name, &item, &valid);
    gd.variant_destroy(&name);
    if (valid)
        return item;
    gd.variant_destroy(&item);
    return GD_NIL;
}

gd_value gd_at(const gd_value *array, size_t index)
{
    gd_value item;
    GDExtensionBool valid, outside;
    gd.variant_get_indexed(array, (int64_t)index, &item, &valid, &outside);
    return item;
}

size_t gd_size(const gd_value *array)
{
    const gd_value size = gd_invoke(array, "size", NULL);
    return (size_t)gd_to_int(&size);
}

int64_t gd_to_int(const gd_value *value)
{
    int64_t number;
    gd.get_variant_to_type_constructor(GD_TYPE(INT))(&number, (void *)value);
    return number;
}

float gd_to_float(const gd_value *value)
{
    double number;
    gd.get_variant_to_type_constructor(GD_TYPE(FLOAT))(&number, (void *)value);
    return (float)number;
}

void *gd_unwrap(const gd_value *value, GDExtensionVariantType type)
{
    return gd.variant_get_type(value) == type ? gd.variant_get_ptr_internal_getter(type)((void *)value)
                                              : NULL;
}

const uint8_t *gd_to_bytes(const gd_value *value)
{
    const void *array = gd_unwrap(value, GD_TYPE(PACKED_BYTE_ARRAY));
    return array && gd_size(value) ? gd.packed_byte_array_operator_index_const(array, 0) : NULL;
}

const float *gd_to_floats(const gd_value *value)
{
    const void *array = gd_unwrap(value, GD_TYPE(PACKED_FLOAT32_ARRAY));
    return array && gd_size(value) ? gd.packed_float32_array_operator_index_const(array, 0) : NULL;
}
