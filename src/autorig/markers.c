/* Markers as a value and as a JSON file. */
#include "autorig/place.h"
#include "base/file.h"
#include "base/json.h"
#include "base/text.h"
#include "io/mesh.h"

#include <string.h>

#define FORMAT "kkhuman-markers"

enum {
    MOST_BYTES = 1 << 20,
    MOST_VALUES = 1024
};

static const char *const marker_names[KKH_MARKER_COUNT] = {
    "chin",   "groin",      "wrist_l",    "wrist_r", "elbow_l", "elbow_r", "knee_l",
    "knee_r", "shoulder_l", "shoulder_r", "hip_l",   "hip_r",   "ankle_l", "ankle_r"};

typedef enum file_key {
    KEY_FORMAT,
    KEY_VERSION,
    KEY_UP,
    KEY_FACING,
    KEY_MARKERS,
    KEY_COUNT
} file_key;

static const char *const key_names[KEY_COUNT] = {"format", "version", "up", "facing", "markers"};

const char *kkh_marker_name(kkh_marker marker)
{
    return (unsigned)marker < KKH_MARKER_COUNT ? marker_names[marker] : NULL;
}

static kkh_status check_point(const float point[3], const char *name, kkh_error *error)
{
    for (int axis = 0; axis < 3; axis++)
        if (!(fabsf(point[axis]) <= KKH_MESH_MAX_COORDINATE))
            return kkh_fail(error, KKH_ERROR_ARGUMENT, "\"%s\" is not a number, or is beyond 1e9", name);
    return KKH_OK;
}

kkh_status kkh_check_markers(const kkh_markers *markers, kkh_error *error)
{
    if (!markers)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the markers are NULL");
    if (markers->placed & ~KKH_ALL_MARKERS)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "`placed` has a bit for which there is no marker");
    for (int marker = 0; marker < KKH_MARKER_COUNT; marker++)
        if (kkh_marker_is_placed(markers, marker))
            KKH_TRY(check_point(markers->points[marker], marker_names[marker], error));
    KKH_TRY(check_point(markers->up, "up", error));
    return check_point(markers->facing, "facing", error);
}

/* Sorts an object's members by their names. A mistyped name is an error: its marker would be guessed, and
 * the person who moved it would not know why nothing changed. */
static kkh_status sort_members(const cJSON *object, const char *const *names, size_t count,
                               const cJSON **members, kkh_error *error)
{
    const cJSON *item;
    cJSON_ArrayForEach (item, object) {
        const kkh_span typed = kkh_span_trim(kkh_span_of(item->string));
        size_t nearest = 0;
        for (size_t name = 1; name < count && !kkh_span_equals_any_case(typed, names[nearest]); name++)
            if (kkh_span_equals_any_case(typed, names[name]) ||
                kkh_name_distance(typed, names[name]) < kkh_name_distance(typed, names[nearest]))
                nearest = name;
        if (!kkh_span_equals_any_case(typed, names[nearest]))
            return kkh_fail(error, KKH_ERROR_FORMAT, "the key \"%.*s\" is unknown; did you mean \"%s\"?",
                            KKH_SPAN_ARGS(typed), names[nearest]);
        if (members[nearest])
            return kkh_fail(error, KKH_ERROR_FORMAT, "the key \"%s\" is repeated", names[nearest]);
        members[nearest] = item;
    }
    return KKH_OK;
}

static bool is_given(const cJSON *item)
{
    return item && !cJSON_IsNull(item);
}

static kkh_status read_point(const cJSON *item, const char *name, float point[3], kkh_error *error)
{
    if (is_given(item) && (!kkh_json_to_floats(item, point, 3) || check_point(point, name, NULL) != KKH_OK))
        return kkh_fail(error, KKH_ERROR_FORMAT, "\"%s\" must be [x, y, z]: three numbers, within 1e9", name);
    return KKH_OK;
}

/* Before the keys are checked, so that another kind of file, or a later one, is called that. */
static kkh_status check_kind(const cJSON *root, kkh_error *error)
{
    if (!cJSON_IsObject(root))
        return kkh_fail(error, KKH_ERROR_FORMAT, "this JSON is not an object of markers");
    const cJSON *format = cJSON_GetObjectItem(root, key_names[KEY_FORMAT]);
    const cJSON *version = cJSON_GetObjectItem(root, key_names[KEY_VERSION]);
    if (format && !(cJSON_IsString(format) &&
                    kkh_span_equals_any_case(kkh_span_trim(kkh_span_of(format->valuestring)), FORMAT)))
        return kkh_fail(error, KKH_ERROR_FORMAT,
                        "this JSON is not markers: its \"format\" is not \"" FORMAT "\"");
    if (version && !cJSON_IsNumber(version))
        return kkh_fail(error, KKH_ERROR_FORMAT, "the \"version\" is not a number");
    if (version && version->valuedouble > 1.0)
        return kkh_fail(error, KKH_ERROR_UNSUPPORTED, "the version is above 1; it needs a later release");
    return KKH_OK;
}

static kkh_status read_root(const cJSON *root, kkh_markers *markers, kkh_error *error)
{
    const cJSON *keys[KEY_COUNT] = {0};
    const cJSON *points[KKH_MARKER_COUNT] = {0};
    KKH_TRY(check_kind(root, error));
    KKH_TRY(sort_members(root, key_names, KEY_COUNT, keys, error));
    if (!cJSON_IsObject(keys[KEY_MARKERS]))
        return kkh_fail(error, KKH_ERROR_FORMAT, "there is no object named \"markers\"");
    KKH_TRY(sort_members(keys[KEY_MARKERS], marker_names, KKH_MARKER_COUNT, points, error));
    for (int marker = 0; marker < KKH_MARKER_COUNT; marker++) {
        KKH_TRY(read_point(points[marker], marker_names[marker], markers->points[marker], error));
        markers->placed |= (uint32_t)is_given(points[marker]) << marker;
    }
    KKH_TRY(read_point(keys[KEY_UP], "up", markers->up, error));
    return read_point(keys[KEY_FACING], "facing", markers->facing, error);
}

static kkh_status load_markers(kkh_load *load, void *result)
{
    if (load->bytes.size > MOST_BYTES)
        return kkh_fail(load->error, KKH_ERROR_TOO_LARGE, "markers may take up to %d bytes", MOST_BYTES);
    cJSON *root = NULL;
    KKH_TRY(kkh_json_parse(load->bytes.data, load->bytes.size, MOST_VALUES, &load->options.allocator, &root,
                           load->error));
    kkh_markers markers = {0};
    const kkh_status status = read_root(root, &markers, load->error);
    cJSON_Delete(root);
    if (status == KKH_OK)
        *(kkh_markers *)result = markers;
    return status;
}

kkh_status kkh_markers_load(const char *path, const kkh_load_options *options, kkh_markers *markers,
                            kkh_error *error)
{
    return kkh_load_path(path, options, load_markers, markers, error);
}

kkh_status kkh_markers_load_memory(const void *data, size_t size, const kkh_load_options *options,
                                   kkh_markers *markers, kkh_error *error)
{
    return kkh_load_memory(data, size, options, load_markers, markers, error);
}

kkh_buffer *kkh_markers_save_memory(const kkh_markers *markers, const kkh_allocator *allocator,
                                    kkh_error *error)
{
    if (kkh_check_markers(markers, error) != KKH_OK)
        return NULL;
    kkh_writer out = {.arena = kkh_arena_make(allocator)};
    kkh_json_writer json = {.out = &out, .indented = true};
    kkh_json_begin_object(&json, NULL);
    kkh_json_string(&json, key_names[KEY_FORMAT], FORMAT);
    kkh_json_integer(&json, key_names[KEY_VERSION], 1);
    kkh_json_floats(&json, key_names[KEY_UP], markers->up, 3);
    kkh_json_floats(&json, key_names[KEY_FACING], markers->facing, 3);
    kkh_json_begin_object(&json, key_names[KEY_MARKERS]);
    for (int marker = 0; marker < KKH_MARKER_COUNT; marker++)
        if (kkh_marker_is_placed(markers, marker))
            kkh_json_floats(&json, marker_names[marker], markers->points[marker], 3);
    kkh_json_end_object(&json);
    kkh_json_end_object(&json);
    return kkh_writer_finish(&out, error);
}

kkh_status kkh_markers_save(const kkh_markers *markers, const char *path, const kkh_allocator *allocator,
                            kkh_error *error)
{
    KKH_TRY(kkh_check_markers(markers, error));
    kkh_buffer *buffer = kkh_markers_save_memory(markers, allocator, error);
    if (!buffer)
        return KKH_ERROR_MEMORY;
    const kkh_status status = kkh_file_replace(path, kkh_buffer_data(buffer), kkh_buffer_size(buffer), error);
    kkh_buffer_destroy(buffer);
    return status;
}
