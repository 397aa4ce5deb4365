/* Godot's interface, and its Variants as C values.
 *
 * A gd_value that is returned belongs to the caller, and one that is passed by value is given away. */
#ifndef GD_VARIANT_H
#define GD_VARIANT_H

#ifdef GD_LINT
#include "../lint/declarations.h"
#else
#include <gdextension_interface.h>
#endif

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GD_TYPE(name) GDEXTENSION_VARIANT_TYPE_##name

#define GD_INTERFACE(X)                                                                                      \
    X(classdb_construct_object2, ClassdbConstructObject2)                                                    \
    X(classdb_register_extension_class4, ClassdbRegisterExtensionClass4)                                     \
    X(classdb_register_extension_class_method, ClassdbRegisterExtensionClassMethod)                          \
    X(classdb_unregister_extension_class, ClassdbUnregisterExtensionClass)                                   \
    X(get_variant_from_type_constructor, GetVariantFromTypeConstructor)                                      \
    X(get_variant_to_type_constructor, GetVariantToTypeConstructor)                                          \
    X(object_get_instance_binding, ObjectGetInstanceBinding)                                                 \
    X(object_set_instance, ObjectSetInstance)                                                                \
    X(object_set_instance_binding, ObjectSetInstanceBinding)                                                 \
    X(packed_byte_array_operator_index, PackedByteArrayOperatorIndex)                                        \
    X(packed_byte_array_operator_index_const, PackedByteArrayOperatorIndexConst)                             \
    X(packed_float32_array_operator_index, PackedFloat32ArrayOperatorIndex)                                  \
    X(packed_float32_array_operator_index_const, PackedFloat32ArrayOperatorIndexConst)                       \
    X(print_warning, PrintWarning)                                                                           \
    X(string_name_new_with_latin1_chars, StringNameNewWithLatin1Chars)                                       \
    X(string_new_with_utf8_chars, StringNewWithUtf8Chars)                                                    \
    X(string_to_utf8_chars, StringToUtf8Chars)                                                               \
    X(variant_call, VariantCall)                                                                             \
    X(variant_construct, VariantConstruct)                                                                   \
    X(variant_destroy, VariantDestroy)                                                                       \
    X(variant_get, VariantGet)                                                                               \
    X(variant_get_indexed, VariantGetIndexed)                                                                \
    X(variant_get_ptr_destructor, VariantGetPtrDestructor)                                                   \
    X(variant_get_ptr_internal_getter, GetVariantGetInternalPtrFunc)                                         \
    X(variant_get_type, VariantGetType)                                                                      \
    X(variant_new_copy, VariantNewCopy)                                                                      \
    X(variant_set, VariantSet)

#define GD_MEMBER(name, type) GDExtensionInterface##type name;
typedef struct gd_interface {
    GD_INTERFACE(GD_MEMBER)
} gd_interface;

extern gd_interface gd;

/* False if this Godot lacks one of the functions. */
bool gd_load_interface(GDExtensionInterfaceGetProcAddress find);

/* A Variant of a single-precision Godot. All zero is null, and its bytes may be moved. */
typedef struct gd_value {
    uint64_t opaque[3];
} gd_value;

#define GD_NIL ((gd_value){{0}})

/* Godot's String or StringName. */
typedef struct gd_string {
    void *opaque;
} gd_string;

gd_string gd_name(const char *ascii);
void gd_name_destroy(gd_string *name);

gd_value gd_bool(bool value);
gd_value gd_int(int64_t value);
gd_value gd_index(uint32_t value); /* KKH_NONE is -1 */
gd_value gd_float(double value);
gd_value gd_text(const char *utf8); /* NULL is "" */
gd_value gd_colour(const float *channels, size_t count);
gd_value gd_transform(const float matrix[16]);
gd_value gd_transforms(const float *matrices, uint32_t count);
gd_value gd_wrap(GDExtensionVariantType type, const void *native);
gd_value gd_empty(GDExtensionVariantType type);
gd_value gd_copy(const gd_value *value);

/* Packed arrays. The bytes are zero, and stay where they are while the value lasts. They are NULL if empty.
 */
gd_value gd_new_bytes(size_t size, uint8_t **bytes);
gd_value gd_bytes(const void *data, size_t size);
gd_value gd_floats(const float *data, size_t count);

/* Calls a method, with one argument unless that is NULL. */
gd_value gd_invoke(const gd_value *self, const char *method, const gd_value *argument);

void gd_append(gd_value *array, gd_value item);
void gd_put(gd_value *dictionary, const char *key, gd_value item);

/* An entry of a Dictionary or a property of an Object, or null. */
gd_value gd_get(const gd_value *from, const char *key);
gd_value gd_at(const gd_value *array, size_t index);
size_t gd_size(const gd_value *array); /* 0 for what is no array */

/* These convert as GDScript does, so null is 0. */
int64_t gd_to_int(const gd_value *value);
float gd_to_float(const gd_value *value);

/* The value in Godot's own layout, or NULL if it is of another type. */
void *gd_unwrap(const gd_value *value, GDExtensionVariantType type);

/* The contents of a packed array, or NULL if it is empty or of another type. */
const uint8_t *gd_to_bytes(const gd_value *value);
const float *gd_to_floats(const gd_value *value);

/* False if it is no Transform3D. */
bool gd_to_matrix(const gd_value *value, float matrix[16]);

#endif
