/* KKHNative, the one class that C gives Godot. Its static methods mirror the library's calls, and each of its
 * instances is a handle that owns one of the library's objects. The classes that games use are GDScript.
 *
 * A method is a row X(name, signature, expression) of a table. A signature is the result's letter, a colon
 * and a letter for each argument:
 *
 *     b bool    i int      f float     s String    v Vector3    c Color    t Transform3D    x PackedByteArray
 *     y PackedFloat32Array    a Array     d Dictionary    * anything    - nothing
 *
 * A capital is a handle of that gd_kind, and reaches C as NULL if it is null or of another kind. */
#ifndef GD_CALL_H
#define GD_CALL_H

#include "variant.h"

#include <kkhuman/kkhuman.h>

typedef enum gd_kind {
    GD_ASSETS = 'A',
    GD_CLIPS = 'C',
    GD_FACE = 'F',
    GD_HUMAN = 'H', /* as an argument, a creator stands for its preview */
    GD_LOOK = 'L',
    GD_MESH = 'M',
    GD_PACK = 'P',
    GD_CREATOR = 'R',
    GD_SWAY = 'S',
    GD_SPEECH = 'V',
    GD_WARDROBE = 'W',
    GD_HAIRSTYLES = 'Y'
} gd_kind;

#define GD_MAX_ARGUMENTS 8

typedef struct gd_held {
    gd_value value;
    struct gd_held *next;
} gd_held;

typedef struct gd_call {
    const gd_value *arguments[GD_MAX_ARGUMENTS];
    void *objects[GD_MAX_ARGUMENTS]; /* of the handles among them */
    size_t count;
    gd_value temporaries;
    gd_held *held;
    kkh_error error; /* for KKHNative.last_error() */
} gd_call;

typedef struct gd_method {
    const char *name;
    const char *signature;
    gd_value (*run)(gd_call *call);
} gd_method;

/* Defines `table` from a macro that lists its rows. It ends with a NULL name. */
#define GD_METHODS(table, ROWS) ROWS(GD_FUNCTION) const gd_method table[] = {ROWS(GD_ROW){NULL, NULL, NULL}}
#define GD_ROW(name, signature, expression) {#name, signature, run_##name},
#define GD_FUNCTION(name, signature, expression)                                                             \
    static gd_value run_##name(gd_call *call)                                                                \
    {                                                                                                        \
        (void)call;                                                                                          \
        return expression;                                                                                   \
    }

extern const gd_method gd_library_methods[], gd_look_methods[], gd_human_methods[], gd_mesh_methods[],
    gd_motion_methods[], gd_anatomy_methods[], gd_face_methods[], gd_sway_methods[], gd_creator_methods[];

/* What a row's expression is made of. */
#define VALUE(at) (call->arguments[at])
#define OBJECT(at) (call->objects[at])
#define INDEX(at) ((uint32_t)gd_to_int(VALUE(at)))
#define REAL(at) gd_to_float(VALUE(at))
#define TEXT(at) gd_to_text(call, VALUE(at))
#define VECTOR(at) ((const float *)gd_unwrap(VALUE(at), GD_TYPE(VECTOR3)))
#define COLOUR(at) ((const float *)gd_unwrap(VALUE(at), GD_TYPE(COLOR)))
#define BYTES(at) gd_to_bytes(VALUE(at)), gd_size(VALUE(at))
#define BODY(at) kkh_human_level(OBJECT(at), INDEX((at) + 1), NULL) /* from a human and a level */
#define FAULT (&call->error)
#define STATUS(status) gd_status(call, status)
#define NOTHING(expression) ((expression), GD_NIL)

/* Passes the library's notes on as Godot's warnings. */
extern const kkh_reporter gd_warnings;

/* Godot's Error for a status. */
gd_value gd_status(gd_call *call, kkh_status status);

/* Sets the call's error, and returns null. */
gd_value gd_fail(gd_call *call, kkh_status status, const char *message);

/* A handle that owns `object`, or null if that is NULL. It keeps the call's handles and Arrays alive, so
 * whatever the object was made from outlives it. */
gd_value gd_handle(gd_call *call, gd_kind kind, void *object);

/* The object of a handle of this kind, or NULL. */
void *gd_to_object(const gd_value *value, gd_kind kind);

/* These last until the call ends. Scratch memory is zeroed, and never NULL. What is no String is NULL. */
void *gd_scratch(gd_call *call, size_t size);
const gd_value *gd_hold(gd_call *call, gd_value value);
const char *gd_to_text(gd_call *call, const gd_value *value);

/* The bytes of a buffer, which it destroys. */
gd_value gd_take_buffer(kkh_buffer *buffer);

#endif
