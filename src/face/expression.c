#include "face/units.h"

#include "base/file.h"
#include "base/json.h"

#include <kkhuman/face.h>

enum {
    MAX_FILE_BYTES = 1 << 20,
    MAX_FILE_VALUES = 10000
};

struct kkh_expression {
    kkh_arena arena;
    const kkh_pose_units *units;
    kkh_unit_blend blend;
};

kkh_expression *kkh_expression_create(const kkh_pack *pack, kkh_error *error)
{
    const kkh_pose_units *units = NULL;
    if (kkh_pose_units_get(pack, &units, error) != KKH_OK)
        return NULL;
    kkh_arena arena = kkh_arena_make(&pack->arena.allocator);
    kkh_expression *expression = KKH_NEW(&arena, kkh_expression, 1);
    if (expression)
        *expression = (kkh_expression){.arena = arena, .units = units};
    else
        (void)kkh_fail_memory(error);
    return expression;
}

void kkh_expression_destroy(kkh_expression *expression)
{
    if (expression)
        kkh_arena_release(&expression->arena);
}

const char *kkh_expression_unit(const kkh_expression *expression, uint32_t index)
{
    return expression && index < expression->units->count ? expression->units->units[index].name : NULL;
}

static kkh_status set_unit(const kkh_pose_units *units, kkh_span name, float weight, kkh_unit_blend *blend,
                           kkh_error *error)
{
    const uint32_t unit = kkh_pose_unit_named(units, name);
    if (unit == KKH_NONE) {
        const char *nearest = units->units[0].name;
        for (uint32_t other = 1; other < units->count; other++)
            if (kkh_name_distance(name, units->units[other].name) < kkh_name_distance(name, nearest))
                nearest = units->units[other].name;
        return kkh_fail(error, KKH_ERROR_NOT_FOUND, "unknown pose unit \"%.*s\"; did you mean \"%s\"?",
                        KKH_SPAN_ARGS(name), nearest);
    }
    if (!(fabsf(weight) <= KKH_MOST_UNIT_WEIGHT))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the weight of \"%s\" must be a number from -4 to 4",
                        units->units[unit].name);
    kkh_unit_blend_set(blend, unit, weight);
    return KKH_OK;
}

kkh_status kkh_expression_set(kkh_expression *expression, const char *unit, float weight, kkh_error *error)
{
    if (!expression || !unit)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the expression or the unit is NULL");
    return set_unit(expression->units, kkh_span_of(unit), weight, &expression->blend, error);
}

static kkh_status read_blend(const kkh_pose_units *units, const cJSON *root, const kkh_reporter *reporter,
                             kkh_unit_blend *blend, kkh_error *error)
{
    const cJSON *poses = kkh_json_get(root, "unit_poses");
    if (!cJSON_IsObject(poses))
        return kkh_fail(error, KKH_ERROR_FORMAT, "not an expression: it has no \"unit_poses\" object");
    const cJSON *pose;
    cJSON_ArrayForEach (pose, poses) {
        kkh_error cause;
        const float weight = cJSON_IsNumber(pose) ? (float)pose->valuedouble : NAN;
        const kkh_status status = set_unit(units, kkh_span_of(pose->string), weight, blend, &cause);
        if (status == KKH_ERROR_NOT_FOUND)
            kkh_note(reporter, KKH_NOTE_SKIPPED, pose->string, "%s", cause.message);
        else if (status != KKH_OK)
            return kkh_fail(error, KKH_ERROR_FORMAT, "%s", cause.message);
    }
    return KKH_OK;
}

kkh_status kkh_expression_load_memory(kkh_expression *expression, const void *data, size_t size,
                                      const kkh_reporter *reporter, kkh_error *error)
{
    if (!expression || (!data && size > 0))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the expression or the data is NULL");
    if (size > MAX_FILE_BYTES)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "an expression may have at most %d bytes",
                        MAX_FILE_BYTES);
    cJSON *root = NULL;
    kkh_unit_blend blend = {0};
    KKH_TRY(kkh_json_parse(data, size, MAX_FILE_VALUES, &expression->arena.allocator, &root, error));
    const kkh_status status = read_blend(expression->units, root, reporter, &blend, error);
    cJSON_Delete(root);
    if (status == KKH_OK)
        expression->blend = blend;
    return status;
}

kkh_status kkh_expression_load(kkh_expression *expression, const char *path, const kkh_reporter *reporter,
                               kkh_error *error)
{
    kkh_arena scratch = kkh_arena_make(expression ? &expression->arena.allocator : NULL);
    kkh_bytes text;
    KKH_TRY(kkh_file_read(path, MAX_FILE_BYTES, &scratch, &text, error));
    const kkh_status status = kkh_expression_load_memory(expression, text.data, text.size, reporter, error);
    if (status != KKH_OK)
        kkh_error_locate(error, "%s", path);
    kkh_arena_release(&scratch);
    return status;
}

kkh_status kkh_expression_apply(const kkh_expression *expression, float strength, const kkh_rig *rig,
                                kkh_transform *pose, kkh_error *error)
{
    if (!expression || !rig || !pose || !(fabsf(strength) <= KKH_MOST_UNIT_WEIGHT))
        return kkh_fail(error, KKH_ERROR_ARGUMENT,
                        "an expression needs a rig, a pose and a strength from -4 to 4");
    if (!kkh_rig_has_face_bones(rig, expression->units->pack))
        return kkh_fail(
            error, KKH_ERROR_MISMATCH,
            "an expression needs the pack's own rig; on another, bake face shapes and use its morphs");
    kkh_unit_blend_pose(expression->units, &expression->blend, strength, rig, pose);
    return KKH_OK;
}
