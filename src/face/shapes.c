#include "face/shapes.h"

#include "base/embedded.h"
#include "base/json.h"

#include <string.h>

typedef struct name {
    char text[64];
} name;

/* Trades each "Left" for "Right" and the other way round. */
static name mirrored(const char *left, bool on_right)
{
    name right = {{0}};
    for (size_t length = 0; *left && length + sizeof "Right" < sizeof right.text;) {
        const char *found = !on_right                        ? NULL
                            : strncmp(left, "Left", 4) == 0  ? "Left"
                            : strncmp(left, "Right", 5) == 0 ? "Right"
                                                             : NULL;
        if (!found) {
            right.text[length++] = *left++;
            continue;
        }
        const char *other = found[0] == 'L' ? "Right" : "Left";
        memcpy(right.text + length, other, strlen(other) + 1);
        length += strlen(other);
        left += strlen(found);
    }
    return right;
}

static bool is_sided(const cJSON *entry)
{
    return kkh_span_ends_with_any_case(kkh_span_of(entry->string), "Left");
}

static kkh_vec3 read_vector(const cJSON *object, const char *key)
{
    float values[3] = {0.0f, 0.0f, 0.0f};
    for (int axis = 0; axis < 3; axis++)
        values[axis] = (float)cJSON_GetNumberValue(cJSON_GetArrayItem(kkh_json_get(object, key), axis));
    return kkh_v3_at(values, 0);
}

static void read_pushes(const cJSON *pushes, kkh_face_shape *shape)
{
    const cJSON *push;
    cJSON_ArrayForEach (push, pushes) {
        const char *lip = kkh_json_get_string(push, "lip", "");
        if (shape->push_count < KKH_MOST_PUSHES)
            shape->pushes[shape->push_count++] =
                (kkh_skin_push){read_vector(push, "at"), read_vector(push, "reach"), read_vector(push, "by"),
                                (strcmp(lip, "upper") == 0) - (strcmp(lip, "lower") == 0)};
    }
}

static kkh_status read_shape(kkh_arena *arena, const kkh_pose_units *units, const cJSON *entry, bool on_right,
                             kkh_face_shape *shape, kkh_error *error)
{
    static const char *const finishes[] = {"", "halved", "blink", "undone lips"};
    const name title = mirrored(entry->string, on_right);
    shape->name = kkh_arena_string(arena, title.text);
    shape->on_right = on_right;
    shape->is_sided = is_sided(entry);
    read_pushes(kkh_json_get(entry, "pushes"), shape);
    for (size_t finish = 0; finish < KKH_COUNT_OF(finishes); finish++)
        if (strcmp(kkh_json_get_string(entry, "finish", ""), finishes[finish]) == 0)
            shape->finish = (kkh_shape_finish)finish;
    const cJSON *weight;
    cJSON_ArrayForEach (weight, entry) {
        if (!cJSON_IsNumber(weight))
            continue;
        const name wanted = mirrored(weight->string, on_right);
        const uint32_t unit = kkh_pose_unit_named(units, kkh_span_of(wanted.text));
        if (unit == KKH_NONE)
            return kkh_fail(error, KKH_ERROR_UNSUPPORTED,
                            "face shapes need the pose unit \"%s\", which this pack lacks", wanted.text);
        kkh_unit_blend_set(&shape->blend, unit, (float)weight->valuedouble);
    }
    return shape->name ? KKH_OK : kkh_fail_memory(error);
}

/* The file lists the left one of each pair. */
static kkh_status read_shapes(kkh_arena *arena, const kkh_pose_units *units, const cJSON *entries,
                              kkh_face_shape *shapes, kkh_error *error)
{
    size_t count = 0;
    const cJSON *entry;
    cJSON_ArrayForEach (entry, entries) {
        const size_t sides = is_sided(entry) ? 2 : 1;
        for (size_t side = 0; side < sides; side++, count++)
            if (count < KKH_FACE_SHAPES)
                KKH_TRY(read_shape(arena, units, entry, side == 1, &shapes[count], error));
    }
    return count == KKH_FACE_SHAPES
               ? KKH_OK
               : kkh_fail(error, KKH_ERROR_FORMAT, "faces/shapes.json must give %d shapes", KKH_FACE_SHAPES);
}

static kkh_status build_shapes(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const kkh_embedded_file *file = kkh_embedded_find("faces/shapes.json");
    kkh_face_shape *shapes = KKH_NEW(arena, kkh_face_shape, KKH_FACE_SHAPES);
    if (!shapes)
        return kkh_fail_memory(error);
    cJSON *root = NULL;
    KKH_TRY(kkh_json_parse(file->data, file->size, file->size, &arena->allocator, &root, error));
    const kkh_status status = read_shapes(arena, context, kkh_json_get(root, "shapes"), shapes, error);
    cJSON_Delete(root);
    *item = shapes;
    return status;
}

kkh_status kkh_face_shapes_get(const kkh_pose_units *units, const kkh_face_shape **shapes, kkh_error *error)
{
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(units->pack->cache, build_shapes, "", units, &item, error));
    *shapes = item;
    return KKH_OK;
}
