#include "call.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct handle {
    gd_kind kind;
    void *object;
    gd_value sources;
} handle;

static void *library;
static gd_string class_name, parent_name;
static _Thread_local kkh_error last_error;

static void warn(void *user, kkh_note_kind kind, const char *subject, const char *message)
{
    (void)user;
    (void)kind;
    gd.print_warning(message, subject ? subject : "", "libkkhuman", 0, false);
}

const kkh_reporter gd_warnings = {warn, NULL};

/* ---- What a method uses ---- */

gd_value gd_fail(gd_call *call, kkh_status status, const char *message)
{
    call->error.code = status;
    snprintf(call->error.message, sizeof call->error.message, "%s", message);
    return GD_NIL;
}

static gd_value godot_error(kkh_status status)
{
    static const uint8_t errors[] = {
        [KKH_OK] = 0,
        [KKH_ERROR_ARGUMENT] = 31,   /* ERR_INVALID_PARAMETER */
        [KKH_ERROR_MEMORY] = 6,      /* ERR_OUT_OF_MEMORY */
        [KKH_ERROR_FILE] = 12,       /* ERR_FILE_CANT_OPEN */
        [KKH_ERROR_FORMAT] = 43,     /* ERR_PARSE_ERROR */
        [KKH_ERROR_UNSUPPORTED] = 2, /* ERR_UNAVAILABLE */
        [KKH_ERROR_TOO_LARGE] = 5,   /* ERR_PARAMETER_RANGE_ERROR */
        [KKH_ERROR_NOT_FOUND] = 33,  /* ERR_DOES_NOT_EXIST */
        [KKH_ERROR_MISMATCH] = 30,   /* ERR_INVALID_DATA */
        [KKH_ERROR_NOT_ALLOWED] = 4, /* ERR_UNAUTHORIZED */
        [KKH_ERROR_RESTYLE] = 45     /* ERR_SKIP */
    };
    return gd_int((size_t)status < sizeof errors ? errors[status] : 1 /* FAILED */);
}

gd_value gd_status(gd_call *call, kkh_status status)
{
    if (status != KKH_OK && call->error.code == KKH_OK)
        gd_fail(call, status,
                status == KKH_ERROR_NOT_FOUND ? "nothing has that name" : "a value is not valid");
    return godot_error(status);
}

static void keep(gd_value *list, gd_value value)
{
    if (gd.variant_get_type(list) == GD_TYPE(NIL))
        *list = gd_empty(GD_TYPE(ARRAY));
    gd_append(list, value);
}

void *gd_scratch(gd_call *call, size_t size)
{
    uint8_t *bytes;
    keep(&call->temporaries, gd_new_bytes(size ? size : 1, &bytes));
    return bytes;
}

const gd_value *gd_hold(gd_call *call, gd_value value)
{
    gd_held *held = gd_scratch(call, sizeof *held);
    *held = (gd_held){value, call->held};
    call->held = held;
    return &held->value;
}

const char *gd_to_text(gd_call *call, const gd_value *value)
{
    const void *string = gd_unwrap(value, GD_TYPE(STRING));
    if (!string)
        return NULL;
    const int64_t length = gd.string_to_utf8_chars(string, NULL, 0);
    char *text = gd_scratch(call, (size_t)length + 1);
    gd.string_to_utf8_chars(string, text, length);
    return text;
}

gd_value gd_take_buffer(kkh_buffer *buffer)
{
    const gd_value bytes = gd_bytes(kkh_buffer_data(buffer), kkh_buffer_size(buffer));
    kkh_buffer_destroy(buffer);
    return bytes;
}

/* ---- Handles ---- */

static void destroy(gd_kind kind, void *object)
{
    /* clang-format off */
    switch (kind) {
    case GD_ASSETS: kkh_assets_destroy(object); break;
    case GD_CLIPS: kkh_clips_destroy(object); break;
    case GD_CREATOR: kkh_creator_destroy(object); break;
    case GD_FACE: kkh_face_animator_destroy(object); break;
    case GD_HAIRSTYLES: kkh_hairstyles_destroy(object); break;
    case GD_HUMAN: kkh_human_destroy(object); break;
    case GD_LOOK: kkh_look_destroy(object); break;
    case GD_MESH: free(object); break;
    case GD_PACK: kkh_pack_destroy(object); break;
    case GD_SPEECH: kkh_speech_destroy(object); break;
    case GD_SWAY: kkh_sway_destroy(object); break;
    case GD_WARDROBE: kkh_wardrobe_destroy(object); break;
    }
    /* clang-format on */
}

static void *new_instance(const handle *contents)
{
    static const GDExtensionInstanceBindingCallbacks no_callbacks = {0};
    handle *instance = malloc(sizeof *instance);
    if (!instance)
        return NULL;
    *instance = *contents;
    void *object = gd.classdb_construct_object2(&parent_name);
    gd.object_set_instance(object, &class_name, instance);
    gd.object_set_instance_binding(object, library, instance, &no_callbacks);
    return object;
}

static void *create_instance(void *user, GDExtensionBool notify)
{
    (void)user;
    (void)notify;
    return new_instance(&(handle){0});
}

static void free_instance(void *user, void *instance)
{
    (void)user;
    handle *freed = instance;
    destroy(freed->kind, freed->object);
    gd.variant_destroy(&freed->sources);
    free(freed);
}

gd_value gd_handle(gd_call *call, gd_kind kind, void *object)
{
    if (!object)
        return GD_NIL;
    handle contents = {kind, object, GD_NIL};
    for (size_t at = 0; at < call->count; at++)
        if (call->objects[at] || gd.variant_get_type(VALUE(at)) == GD_TYPE(ARRAY))
            keep(&contents.sources, gd_copy(VALUE(at)));
    void *instance = new_instance(&contents);
    if (instance)
        return gd_wrap(GD_TYPE(OBJECT), &instance);
    destroy(kind, object);
    gd.variant_destroy(&contents.sources);
    return gd_fail(call, KKH_ERROR_MEMORY, "out of memory");
}

void *gd_to_object(const gd_value *value, gd_kind kind)
{
    void *const *object = gd_unwrap(value, GD_TYPE(OBJECT));
    const handle *found = object && *object ? gd.object_get_instance_binding(*object, library, NULL) : NULL;
    if (found && found->kind == GD_CREATOR && kind == GD_HUMAN)
        return (void *)kkh_creator_get_info(found->object)->human;
    return found && found->kind == kind ? found->object : NULL;
}

/* ---- Methods ---- */

static bool is_handle(char letter)
{
    return letter >= 'A' && letter <= 'Z';
}

static GDExtensionVariantType type_of(char letter)
{
    static const GDExtensionVariantType types[128] = {['a'] = GD_TYPE(ARRAY),
                                                      ['b'] = GD_TYPE(BOOL),
                                                      ['c'] = GD_TYPE(COLOR),
                                                      ['d'] = GD_TYPE(DICTIONARY),
                                                      ['f'] = GD_TYPE(FLOAT),
                                                      ['i'] = GD_TYPE(INT),
                                                      ['s'] = GD_TYPE(STRING),
                                                      ['t'] = GD_TYPE(TRANSFORM3D),
                                                      ['v'] = GD_TYPE(VECTOR3),
                                                      ['x'] = GD_TYPE(PACKED_BYTE_ARRAY),
                                                      ['y'] = GD_TYPE(PACKED_FLOAT32_ARRAY)};
    return is_handle(letter) ? GD_TYPE(OBJECT) : types[(uint8_t)letter];
}

static bool accepts(char letter, const gd_value *value)
{
    const GDExtensionVariantType type = gd.variant_get_type(value);
    return letter == '*' || type == type_of(letter) || (letter == 'f' && type == GD_TYPE(INT)) ||
           (is_handle(letter) && type == GD_TYPE(NIL));
}

static void dispatch(void *user, void *instance, const void *const *arguments, int64_t count, void *result,
                     GDExtensionCallError *error)
{
    (void)instance;
    const gd_method *method = user;
    const char *letters = method->signature + 2;
    gd_call call = {.count = strlen(letters)};
    if ((size_t)count != call.count) {
        error->error = (size_t)count < call.count ? GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS
                                                  : GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS;
        error->expected = (int32_t)call.count;
        return;
    }
    for (size_t at = 0; at < call.count; at++) {
        if (!accepts(letters[at], arguments[at])) {
            *error = (GDExtensionCallError){GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT, (int32_t)at,
                                            (int32_t)type_of(letters[at])};
            return;
        }
        call.arguments[at] = arguments[at];
        call.objects[at] = is_handle(letters[at]) ? gd_to_object(arguments[at], (gd_kind)letters[at]) : NULL;
    }
    gd_value value = method->run(&call);
    if (gd.variant_get_type(&value) == GD_TYPE(NIL) && strchr("adxy", method->signature[0]))
        value = gd_empty(type_of(method->signature[0]));
    gd.variant_destroy(result);
    *(gd_value *)result = value;
    if (call.error.code != KKH_OK)
        last_error = call.error;
    for (gd_held *held = call.held; held; held = held->next)
        gd.variant_destroy(&held->value);
    gd.variant_destroy(&call.temporaries);
}

static GDExtensionPropertyInfo describe(char letter, gd_string *nothing)
{
    enum {
        USAGE_DEFAULT = 6,
        USAGE_NIL_IS_VARIANT = 1 << 17
    };
    return (GDExtensionPropertyInfo){.type = type_of(letter),
                                     .name = nothing,
                                     .class_name = is_handle(letter) ? &class_name : nothing,
                                     .hint_string = nothing,
                                     .usage = USAGE_DEFAULT | (letter == '*' ? USAGE_NIL_IS_VARIANT : 0)};
}

/* Godot passes Variants to a method that is marked as variadic, so one function serves them all. The declared
 * types still let GDScript check each call. */
static void register_method(const gd_method *method)
{
    gd_string name = gd_name(method->name), nothing = {NULL};
    GDExtensionPropertyInfo result = describe(method->signature[0], &nothing), arguments[GD_MAX_ARGUMENTS];
    GDExtensionClassMethodArgumentMetadata metadata[GD_MAX_ARGUMENTS] = {0};
    uint32_t count = 0;
    for (; method->signature[2 + count]; count++)
        arguments[count] = describe(method->signature[2 + count], &nothing);
    const GDExtensionClassMethodInfo info = {.name = &name,
                                             .method_userdata = (void *)method,
                                             .call_func = dispatch,
                                             .method_flags = GDEXTENSION_METHOD_FLAG_STATIC |
                                                             GDEXTENSION_METHOD_FLAG_VARARG,
                                             .has_return_value = method->signature[0] != '-',
                                             .return_value_info = &result,
                                             .argument_count = count,
                                             .arguments_info = arguments,
                                             .arguments_metadata = metadata};
    gd.classdb_register_extension_class_method(library, &class_name, &info);
    gd_name_destroy(&name);
}

/* The last failure on this thread. */
#define ROWS(X)                                                                                              \
    X(last_error, "i:", godot_error(last_error.code))                                                        \
    X(last_message, "s:", gd_text(last_error.message))
GD_METHODS(gd_error_methods, ROWS);

static void initialise(void *user, GDExtensionInitializationLevel level)
{
    static const gd_method *const tables[] = {gd_error_methods,
                                              gd_library_methods,
                                              gd_look_methods,
                                              gd_human_methods,
                                              gd_mesh_methods,
                                              gd_motion_methods,
                                              gd_anatomy_methods,
                                              gd_face_methods,
                                              gd_sway_methods,
                                              gd_creator_methods,
                                              NULL};
    (void)user;
    if (level != GDEXTENSION_INITIALIZATION_SCENE)
        return;
    class_name = gd_name("KKHNative");
    parent_name = gd_name("RefCounted");
    const GDExtensionClassCreationInfo4 info = {
        .is_exposed = true, .create_instance_func = create_instance, .free_instance_func = free_instance};
    gd.classdb_register_extension_class4(library, &class_name, &parent_name, &info);
    for (size_t table = 0; tables[table]; table++)
        for (const gd_method *method = tables[table]; method->name; method++)
            register_method(method);
}

static void deinitialise(void *user, GDExtensionInitializationLevel level)
{
    (void)user;
    if (level != GDEXTENSION_INITIALIZATION_SCENE)
        return;
    gd.classdb_unregister_extension_class(library, &class_name);
    gd_name_destroy(&class_name);
    gd_name_destroy(&parent_name);
}

#ifdef _WIN32
__declspec(dllexport)
#else
__attribute__((visibility("default")))
#endif
    GDExtensionBool
    kkhuman_godot_init(GDExtensionInterfaceGetProcAddress find, void *token, GDExtensionInitialization *setup)
{
    library = token;
    setup->minimum_initialization_level = GDEXTENSION_INITIALIZATION_SCENE;
    setup->initialize = initialise;
    setup->deinitialize = deinitialise;
    return gd_load_interface(find);
}
