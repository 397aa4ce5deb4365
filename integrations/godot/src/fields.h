/* The library's structs as Dictionaries, by tables of their fields. */
#ifndef GD_FIELDS_H
#define GD_FIELDS_H

#include "call.h"

typedef enum gd_field_type {
    GD_FIELD_BOOL,
    GD_FIELD_INDEX, /* 32 bits, or an enum */
    GD_FIELD_ID,    /* 64 bits */
    GD_FIELD_FLOAT,
    GD_FIELD_VECTOR, /* of three floats or four */
    GD_FIELD_COLOUR,
    GD_FIELD_TRANSFORM,
    GD_FIELD_TEXT,
    GD_FIELD_CHARS, /* text within the struct */
    GD_FIELD_NAMES  /* a list that ends with NULL; an empty one is read as no list */
} gd_field_type;

/* A table ends with GD_END. */
typedef struct gd_field {
    const char *name;
    gd_field_type type;
    size_t offset;
    size_t size;
} gd_field;

/* clang-format off */
#define GD_FIELD_AS(type, name, as) {#name, as, offsetof(type, name), sizeof(((type *)0)->name)}
#define GD_COLOUR_FIELD(type, name) GD_FIELD_AS(type, name, GD_FIELD_COLOUR)
#define GD_FIELD(type, name)                                                                                 \
    GD_FIELD_AS(type, name, _Generic(((type *)0)->name,                                                      \
        bool: GD_FIELD_BOOL, uint32_t: GD_FIELD_INDEX, int32_t: GD_FIELD_INDEX, uint64_t: GD_FIELD_ID,       \
        float: GD_FIELD_FLOAT, float *: GD_FIELD_VECTOR, const char *: GD_FIELD_TEXT, char *: GD_FIELD_CHARS, \
        const char *const *: GD_FIELD_NAMES, kkh_transform: GD_FIELD_TRANSFORM))
#define GD_END {NULL, GD_FIELD_BOOL, 0, 0}
/* clang-format on */

/* Empty if `source` is NULL. */
gd_value gd_record(const gd_field *fields, const void *source);

/* Sets the fields that a Dictionary or an Object has. Text lasts until the call ends. */
void gd_read_fields(gd_call *call, const gd_value *from, const gd_field *fields, void *target);

/* Defines a method's body: an Array of `item` for `at` from 0, for as long as `exists`. */
#define GD_LIST(function, exists, item)                                                                      \
    static gd_value function(gd_call *call)                                                                  \
    {                                                                                                        \
        (void)call;                                                                                          \
        gd_value list = gd_empty(GD_TYPE(ARRAY));                                                            \
        for (uint32_t at = 0; exists; at++)                                                                  \
            gd_append(&list, item);                                                                          \
        return list;                                                                                         \
    }

/* The same, of the structs that `lent` points at until it is NULL. */
#define GD_RECORDS(function, fields, lent) GD_LIST(function, (lent) != NULL, gd_record(fields, lent))

/* These last until the call ends. `from` is a KKHLimits or null, and what KKHBake.options() returns. */
const kkh_limits *gd_to_limits(gd_call *call, const gd_value *from);
const kkh_bake_options *gd_to_bake_options(gd_call *call, const gd_value *from, const kkh_assets *assets);

extern const gd_field gd_budget_fields[];

gd_value gd_changes(const kkh_changes *changes);
gd_value gd_measures(const kkh_measures *measures);

/* A copy of the rig's rest that lasts until the call ends, with the joints that `moved` has. That is NULL, or
 * an Array of a Vector3 and then a Quaternion for each joint from the first. */
kkh_transform *gd_to_pose(gd_call *call, const kkh_rig *rig, const gd_value *moved);

/* Likewise 16 floats for each joint, from an Array of Transform3Ds. NULL, which is the rest pose, if it has
 * too few. */
const float *gd_to_skinning(gd_call *call, const kkh_rig *rig, const gd_value *transforms);

/* A Dictionary from each joint whose rotation differs between the poses to its Quaternion in the first. */
gd_value gd_turned_joints(const kkh_rig *rig, const kkh_transform *pose, const kkh_transform *before);

/* Its names, its parents, and each joint at rest in the model's space. */
gd_value gd_rig(gd_call *call, const kkh_rig *rig);

#endif
