#include "fields.h"

#include <string.h>

static gd_value transform_value(const kkh_transform *transform)
{
    const kkh_rig one_joint = {.joint_count = 1, .parents = &(uint32_t){KKH_NONE}, .rest = transform};
    float matrix[16];
    kkh_pose_joint_matrices(&one_joint, transform, matrix);
    return gd_transform(matrix);
}

static gd_value field_value(const gd_field *field, const void *at)
{
    switch (field->type) {
    case GD_FIELD_BOOL:
        return gd_bool(*(const bool *)at);
    case GD_FIELD_INDEX:
        return gd_index(*(const uint32_t *)at);
    case GD_FIELD_ID:
        return gd_int(*(const int64_t *)at);
    case GD_FIELD_FLOAT:
        return gd_float(*(const float *)at);
    case GD_FIELD_VECTOR:
        return gd_wrap(field->size == 3 * sizeof(float) ? GD_TYPE(VECTOR3) : GD_TYPE(VECTOR4), at);
    case GD_FIELD_COLOUR:
        return gd_colour(at, field->size / sizeof(float));
    case GD_FIELD_TRANSFORM:
        return transform_value(at);
    case GD_FIELD_TEXT:
        return gd_text(*(const char *const *)at);
    case GD_FIELD_CHARS:
        return gd_text(at);
    default:
        return GD_NIL;
    }
}

gd_value gd_record(const gd_field *fields, const void *source)
{
    gd_value record = gd_empty(GD_TYPE(DICTIONARY));
    for (const gd_field *field = fields; source && field->name; field++)
        gd_put(&record, field->name, field_value(field, (const char *)source + field->offset));
    return record;
}

static const char *const *read_names(gd_call *call, const gd_value *list)
{
    const size_t count = gd_size(list);
    const char **names = gd_scratch(call, (count + 1) * sizeof *names);
    for (size_t at = 0; at < count; at++)
        names[at] = gd_to_text(call, gd_hold(call, gd_at(list, at)));
    return count ? names : NULL;
}

static void read_field(gd_call *call, const gd_field *field, const gd_value *value, void *at)
{
    switch (field->type) {
    case GD_FIELD_BOOL:
        *(bool *)at = gd_to_int(value) != 0;
        break;
    case GD_FIELD_INDEX:
        *(uint32_t *)at = (uint32_t)gd_to_int(value);
        break;
    case GD_FIELD_ID:
        *(int64_t *)at = gd_to_int(value);
        break;
    case GD_FIELD_FLOAT:
        *(float *)at = gd_to_float(value);
        break;
    case GD_FIELD_VECTOR:
        if (gd_unwrap(value, GD_TYPE(VECTOR3)))
            memcpy(at, gd_unwrap(value, GD_TYPE(VECTOR3)), 3 * sizeof(float));
        break;
    case GD_FIELD_TEXT:
        *(const char **)at = gd_to_text(call, value);
        break;
    case GD_FIELD_NAMES:
        *(const char *const **)at = read_names(call, value);
        break;
    default:
        break;
    }
}

void gd_read_fields(gd_call *call, const gd_value *from, const gd_field *fields, void *target)
{
    for (const gd_field *field = fields; field->name; field++) {
        const gd_value *value = gd_hold(call, gd_get(from, field->name));
        if (gd.variant_get_type(value) != GD_TYPE(NIL))
            read_field(call, field, value, (char *)target + field->offset);
    }
}

const kkh_limits *gd_to_limits(gd_call *call, const gd_value *from)
{
    static const gd_field fields[] = {GD_FIELD(kkh_limits, min_years),
                                      GD_FIELD(kkh_limits, max_years),
                                      GD_FIELD(kkh_limits, min_height),
                                      GD_FIELD(kkh_limits, max_height),
                                      GD_FIELD(kkh_limits, banned_sliders),
                                      GD_FIELD(kkh_limits, allowed_hair),
                                      GD_FIELD(kkh_limits, allowed_garments),
                                      GD_FIELD(kkh_limits, allowed_items),
                                      GD_END};
    kkh_limits *limits = gd_scratch(call, sizeof *limits);
    limits->size = sizeof *limits;
    gd_read_fields(call, from, fields, limits);
    return limits;
}

const gd_field gd_budget_fields[] = {GD_FIELD(kkh_budget, triangles), GD_FIELD(kkh_budget, draws),
                                     GD_FIELD(kkh_budget, joints),    GD_FIELD(kkh_budget, texture_bytes),
                                     GD_FIELD(kkh_budget, flags),     GD_END};

/* A budget cannot read JPEG without this. Godot's Image can, and on any thread. */
static bool decode_jpeg(void *user, const kkh_image *file, uint32_t width, uint32_t height, uint8_t *pixels)
{
    enum {
        FORMAT_RGBA8 = 5
    };
    (void)user;
    gd_string name = gd_name("Image");
    void *object = gd.classdb_construct_object2(&name);
    gd_name_destroy(&name);
    gd_value image = gd_wrap(GD_TYPE(OBJECT), &object), bytes = gd_bytes(file->data, file->size);
    const gd_value format = gd_int(FORMAT_RGBA8), error = gd_invoke(&image, "load_jpg_from_buffer", &bytes);
    if (gd_to_int(&error) == 0)
        gd_invoke(&image, "convert", &format);
    gd_value decoded = gd_invoke(&image, "get_data", NULL);
    const size_t size = (size_t)4 * width * height;
    const bool whole = size > 0 && gd_size(&decoded) == size;
    if (whole)
        memcpy(pixels, gd_to_bytes(&decoded), size);
    gd.variant_destroy(&decoded);
    gd.variant_destroy(&bytes);
    gd.variant_destroy(&image);
    return whole;
}

const kkh_bake_options *gd_to_bake_options(gd_call *call, const gd_value *from, const kkh_assets *assets)
{
    static const gd_field fields[] = {GD_FIELD(kkh_bake_options, flags), GD_FIELD(kkh_bake_options, lod),
                                      GD_END};
    kkh_bake_options *options = gd_scratch(call, sizeof *options);
    *options = (kkh_bake_options){.size = sizeof *options,
                                  .reporter = gd_warnings,
                                  .assets = assets,
                                  .skeleton = KKH_SKELETON_UAL,
                                  .decoder = {decode_jpeg, NULL}};
    gd_read_fields(call, from, fields, options);
    options->flags |= KKH_BAKE_TANGENTS;
    const gd_value *budgets = gd_hold(call, gd_get(from, "budgets"));
    for (size_t at = 0; at < gd_size(budgets) && at < KKH_MAX_BUDGETS; at++) {
        kkh_budget *budget = gd_scratch(call, sizeof *budget);
        budget->size = sizeof *budget;
        gd_read_fields(call, gd_hold(call, gd_at(budgets, at)), gd_budget_fields, budget);
        options->budgets[at] = budget;
    }
    return options;
}

gd_value gd_changes(const kkh_changes *changes)
{
    static const gd_field fields[] = {
        GD_FIELD(kkh_changes, joints_moved),      GD_FIELD(kkh_changes, colours_changed),
        GD_FIELD(kkh_changes, materials_changed), GD_FIELD(kkh_changes, images_changed),
        GD_FIELD(kkh_changes, rebuilt),           GD_END};
    gd_value record = gd_record(fields, changes);
    gd_put(&record, "ranges", gd_bytes(changes->ranges, changes->range_count * sizeof *changes->ranges));
    return record;
}

gd_value gd_measures(const kkh_measures *measures)
{
    static const gd_field fields[] = {GD_FIELD(kkh_measures, height), GD_FIELD(kkh_measures, eye_height),
                                      GD_FIELD(kkh_measures, bounds_min), GD_FIELD(kkh_measures, bounds_max),
                                      GD_END};
    return gd_record(fields, measures);
}

kkh_transform *gd_to_pose(gd_call *call, const kkh_rig *rig, const gd_value *moved)
{
    const size_t size = rig->joint_count * sizeof *rig->rest, count = moved ? gd_size(moved) / 2 : 0;
    kkh_transform *pose = memcpy(gd_scratch(call, size), rig->rest, size);
    for (size_t joint = 0; joint < count && joint < rig->joint_count; joint++) {
        gd_value translation = gd_at(moved, 2 * joint), rotation = gd_at(moved, 2 * joint + 1);
        const float *place = gd_unwrap(&translation, GD_TYPE(VECTOR3)),
                    *turn = gd_unwrap(&rotation, GD_TYPE(QUATERNION));
        if (place && turn) {
            memcpy(pose[joint].translation, place, sizeof pose->translation);
            memcpy(pose[joint].rotation, turn, sizeof pose->rotation);
        }
        gd.variant_destroy(&translation);
        gd.variant_destroy(&rotation);
    }
    return pose;
}

const float *gd_to_skinning(gd_call *call, const kkh_rig *rig, const gd_value *transforms)
{
    if (gd_size(transforms) < rig->joint_count)
        return NULL;
    float *matrices = gd_scratch(call, 16 * sizeof *matrices * rig->joint_count);
    for (size_t joint = 0; joint < rig->joint_count; joint++) {
        gd_value transform = gd_at(transforms, joint);
        gd_to_matrix(&transform, matrices + 16 * joint);
        gd.variant_destroy(&transform);
    }
    return matrices;
}

gd_value gd_turned_joints(const kkh_rig *rig, const kkh_transform *pose, const kkh_transform *before)
{
    gd_value turned = gd_empty(GD_TYPE(DICTIONARY));
    for (uint32_t joint = 0; joint < rig->joint_count; joint++) {
        if (memcmp(pose[joint].rotation, before[joint].rotation, sizeof pose->rotation) == 0)
            continue;
        const gd_value key = gd_int(joint), turn = gd_wrap(GD_TYPE(QUATERNION), pose[joint].rotation);
        GDExtensionBool valid;
        gd.variant_set(&turned, &key, &turn, &valid);
    }
    return turned;
}

gd_value gd_rig(gd_call *call, const kkh_rig *rig)
{
    if (!rig)
        return gd_fail(call, KKH_ERROR_ARGUMENT, "there is no such rig");
    gd_value record = gd_empty(GD_TYPE(DICTIONARY)), names = gd_empty(GD_TYPE(ARRAY)),
             parents = gd_empty(GD_TYPE(ARRAY));
    for (uint32_t joint = 0; joint < rig->joint_count; joint++) {
        gd_append(&names, gd_text(rig->names[joint]));
        gd_append(&parents, gd_index(rig->parents[joint]));
    }
    float *matrices = gd_scratch(call, 16 * sizeof(float) * rig->joint_count);
    kkh_pose_joint_matrices(rig, rig->rest, matrices);
    gd_put(&record, "names", names);
    gd_put(&record, "parents", parents);
    gd_put(&record, "joints", gd_transforms(matrices, rig->joint_count));
    return record;
}
