/* The part of Godot's gdextension_interface.h that the add-on uses, so that its C can be compiled and linted
 * on a machine with no Godot. Nothing that runs is built with it: a real build takes the header that Godot
 * dumps.
 */
#ifndef GD_DECLARATIONS_H
#define GD_DECLARATIONS_H

#include <stdint.h>

typedef uint8_t GDExtensionBool;

typedef enum {
    GDEXTENSION_VARIANT_TYPE_NIL,
    GDEXTENSION_VARIANT_TYPE_BOOL,
    GDEXTENSION_VARIANT_TYPE_INT,
    GDEXTENSION_VARIANT_TYPE_FLOAT,
    GDEXTENSION_VARIANT_TYPE_STRING,
    GDEXTENSION_VARIANT_TYPE_VECTOR3,
    GDEXTENSION_VARIANT_TYPE_VECTOR4,
    GDEXTENSION_VARIANT_TYPE_QUATERNION,
    GDEXTENSION_VARIANT_TYPE_AABB,
    GDEXTENSION_VARIANT_TYPE_TRANSFORM3D,
    GDEXTENSION_VARIANT_TYPE_COLOR,
    GDEXTENSION_VARIANT_TYPE_STRING_NAME,
    GDEXTENSION_VARIANT_TYPE_OBJECT,
    GDEXTENSION_VARIANT_TYPE_DICTIONARY,
    GDEXTENSION_VARIANT_TYPE_ARRAY,
    GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY,
    GDEXTENSION_VARIANT_TYPE_PACKED_FLOAT32_ARRAY
} GDExtensionVariantType;

typedef enum {
    GDEXTENSION_INITIALIZATION_SCENE
} GDExtensionInitializationLevel;

enum {
    GDEXTENSION_METHOD_FLAG_VARARG = 1,
    GDEXTENSION_METHOD_FLAG_STATIC = 2
};

typedef struct {
    enum {
        GDEXTENSION_CALL_OK,
        GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT,
        GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS,
        GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS
    } error;
    int32_t argument, expected;
} GDExtensionCallError;

typedef struct {
    GDExtensionInitializationLevel minimum_initialization_level;
    void (*initialize)(void *, GDExtensionInitializationLevel);
    void (*deinitialize)(void *, GDExtensionInitializationLevel);
} GDExtensionInitialization;

typedef struct {
    void *create_callback;
} GDExtensionInstanceBindingCallbacks;

typedef struct {
    GDExtensionBool is_exposed;
    void *(*create_instance_func)(void *, GDExtensionBool);
    void (*free_instance_func)(void *, void *);
} GDExtensionClassCreationInfo4;

typedef struct {
    GDExtensionVariantType type;
    void *name, *class_name, *hint_string;
    uint32_t usage;
} GDExtensionPropertyInfo;

typedef uint32_t GDExtensionClassMethodArgumentMetadata;

typedef struct {
    void *name, *method_userdata;
    void (*call_func)(void *, void *, const void *const *, int64_t, void *, GDExtensionCallError *);
    uint32_t method_flags, argument_count;
    GDExtensionBool has_return_value;
    GDExtensionPropertyInfo *return_value_info, *arguments_info;
    GDExtensionClassMethodArgumentMetadata *arguments_metadata;
} GDExtensionClassMethodInfo;

typedef void (*GDExtensionInterfaceFunctionPtr)(void);
typedef GDExtensionInterfaceFunctionPtr (*GDExtensionInterfaceGetProcAddress)(const char *);

/* clang-format off */
#define GD_DECLARE(result, name, ...) typedef result (*GDExtensionInterface##name)(__VA_ARGS__)
typedef void (*gd_wrapper)(void *, void *);
typedef void *(*gd_unwrapper)(void *);
typedef void (*gd_destructor)(void *);
GD_DECLARE(void *, ClassdbConstructObject2, const void *);
GD_DECLARE(void, ClassdbRegisterExtensionClass4, void *, const void *, const void *, const GDExtensionClassCreationInfo4 *);
GD_DECLARE(void, ClassdbRegisterExtensionClassMethod, void *, const void *, const GDExtensionClassMethodInfo *);
GD_DECLARE(void, ClassdbUnregisterExtensionClass, void *, const void *);
GD_DECLARE(gd_wrapper, GetVariantFromTypeConstructor, GDExtensionVariantType);
GD_DECLARE(gd_wrapper, GetVariantToTypeConstructor, GDExtensionVariantType);
GD_DECLARE(gd_unwrapper, GetVariantGetInternalPtrFunc, GDExtensionVariantType);
GD_DECLARE(void *, ObjectGetInstanceBinding, void *, void *, const GDExtensionInstanceBindingCallbacks *);
GD_DECLARE(void, ObjectSetInstance, void *, const void *, void *);
GD_DECLARE(void, ObjectSetInstanceBinding, void *, void *, void *, const GDExtensionInstanceBindingCallbacks *);
GD_DECLARE(uint8_t *, PackedByteArrayOperatorIndex, void *, int64_t);
GD_DECLARE(const uint8_t *, PackedByteArrayOperatorIndexConst, const void *, int64_t);
GD_DECLARE(float *, PackedFloat32ArrayOperatorIndex, void *, int64_t);
GD_DECLARE(const float *, PackedFloat32ArrayOperatorIndexConst, const void *, int64_t);
GD_DECLARE(void, PrintWarning, const char *, const char *, const char *, int32_t, GDExtensionBool);
GD_DECLARE(void, StringNameNewWithLatin1Chars, void *, const char *, GDExtensionBool);
GD_DECLARE(void, StringNewWithUtf8Chars, void *, const char *);
GD_DECLARE(int64_t, StringToUtf8Chars, const void *, char *, int64_t);
GD_DECLARE(void, VariantCall, void *, const void *, const void *const *, int64_t, void *, GDExtensionCallError *);
GD_DECLARE(void, VariantConstruct, GDExtensionVariantType, void *, const void *const *, int32_t, GDExtensionCallError *);
GD_DECLARE(void, VariantDestroy, void *);
GD_DECLARE(void, VariantGet, const void *, const void *, void *, GDExtensionBool *);
GD_DECLARE(void, VariantGetIndexed, const void *, int64_t, void *, GDExtensionBool *, GDExtensionBool *);
GD_DECLARE(gd_destructor, VariantGetPtrDestructor, GDExtensionVariantType);
GD_DECLARE(GDExtensionVariantType, VariantGetType, const void *);
GD_DECLARE(void, VariantNewCopy, void *, const void *);
GD_DECLARE(void, VariantSet, void *, const void *, const void *, GDExtensionBool *);
/* clang-format on */

#endif
