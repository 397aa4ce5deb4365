#include "skin/marks/mark.h"

#include "base/error.h"
#include "base/text.h"
#include "image/colour.h"

#include <string.h>

static const float least_size = 2.0f, most_size = 600.0f, farthest = 600.0f; /* millimetres */
static const float usual_roughness = 0.6f;

static const char *const area_names[KKH_MARK_AREAS + 1] = {
    "face", "lips", "eyelid", "hand", "neck", "chest", "back", "upper arm", "forearm", "thigh", "shin"};
static const char *const mark_keys[] = {
    "format",         "version",      "name",    "label",  "group",    "author",    "licence",
    "license",        "url",          "image",   "size",   "on",       "colour",    "tint",
    "colour_on_dark", "tint_on_dark", "opacity", "subtle", "speckled", "roughness", NULL};
static const char *const place_keys[] = {"area", "side", "at", NULL};
/* A mark's surface has its name, and engines tell the body's own surfaces by these. */
static const char *const reserved_names[] = {"skin",   "eyes", "teeth", "tongue",     "brows",
                                             "lashes", "hair", "beard", "base layer", NULL};

static uint32_t find_word(const char *const *words, const char *typed)
{
    for (uint32_t at = 0; words[at]; at++)
        if (kkh_span_equals_any_case(kkh_span_trim(kkh_span_of(typed)), words[at]))
            return at;
    return KKH_NONE;
}

static const char *nearest_word(const char *const *words, const char *typed)
{
    const char *const *nearest = words;
    for (; *words; words++)
        if (kkh_name_distance(kkh_span_of(typed), *words) < kkh_name_distance(kkh_span_of(typed), *nearest))
            nearest = words;
    return *nearest;
}

static kkh_status check_keys(const cJSON *object, const char *const *keys, kkh_error *error)
{
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, object) {
        const uint32_t key = find_word(keys, item->string);
        if (key == KKH_NONE || strcmp(keys[key], item->string) != 0)
            return kkh_fail(error, KKH_ERROR_FORMAT, "a mark has no key \"%.40s\"; the nearest is \"%s\"",
                            item->string, nearest_word(keys, item->string));
        if (kkh_json_get(object, item->string) != item)
            return kkh_fail(error, KKH_ERROR_FORMAT, "\"%s\" is given twice", item->string);
    }
    return KKH_OK;
}

/* One number, or an array of `count`. Without the key, `values` stay as they are. */
static kkh_status read_numbers(const cJSON *object, const char *key, float least, float most, float *values,
                               size_t count, kkh_error *error)
{
    const cJSON *item = kkh_json_get(object, key);
    if (!item)
        return KKH_OK;
    bool sound = count == 1 ? cJSON_IsNumber(item) : kkh_json_to_floats(item, values, count);
    if (sound && count == 1)
        values[0] = kkh_json_get_float(object, key, NAN);
    for (size_t at = 0; sound && at < count; at++)
        sound = values[at] >= least && values[at] <= most;
    return sound ? KKH_OK
                 : kkh_fail(error, KKH_ERROR_FORMAT, "\"%s\" must be %u number%s from %d to %d", key,
                            (unsigned)count, count == 1 ? "" : "s", (int)least, (int)most);
}

static kkh_status read_colour(const cJSON *json, kkh_mark_colour *colour, kkh_error *error)
{
    const bool tints = kkh_json_get(json, "tint") || kkh_json_get(json, "tint_on_dark");
    if (tints && (kkh_json_get(json, "colour") || kkh_json_get(json, "colour_on_dark")))
        return kkh_fail(error, KKH_ERROR_FORMAT, "a mark has a \"colour\" or a \"tint\", not both");
    const float most = tints ? 8.0f : 1.0f;
    float fair[3] = {1.0f, 1.0f, 1.0f}, dark[3];
    KKH_TRY(read_numbers(json, tints ? "tint" : "colour", 0.0f, most, fair, 3, error));
    memcpy(dark, fair, sizeof dark);
    KKH_TRY(read_numbers(json, tints ? "tint_on_dark" : "colour_on_dark", 0.0f, most, dark, 3, error));
    *colour = (kkh_mark_colour){tints ? kkh_v3_at(fair, 0) : kkh_linear_colour(fair),
                                tints ? kkh_v3_at(dark, 0) : kkh_linear_colour(dark), tints};
    return KKH_OK;
}

static kkh_status read_place(const cJSON *json, kkh_mark *mark, kkh_error *error)
{
    enum {
        LEFT,
        RIGHT,
        BOTH
    };
    static const char *const sides[] = {"left", "right", "both", NULL};
    if (!cJSON_IsObject(json))
        return kkh_fail(error, KKH_ERROR_FORMAT, "each place in \"on\" must be an object with an \"area\"");
    KKH_TRY(check_keys(json, place_keys, error));
    const char *area_name = kkh_json_get_string(json, "area", "");
    const uint32_t area = find_word(area_names, area_name);
    if (area == KKH_NONE)
        return kkh_fail(error, KKH_ERROR_FORMAT, "no \"area\" is called \"%.40s\"; the nearest is \"%s\"",
                        area_name, nearest_word(area_names, area_name));
    const uint32_t side =
        kkh_json_get(json, "side") ? find_word(sides, kkh_json_get_string(json, "side", "")) : LEFT;
    if (side == KKH_NONE)
        return kkh_fail(error, KKH_ERROR_FORMAT, "\"side\" must be \"left\", \"right\" or \"both\"");
    kkh_mark_place place = {.area = (kkh_mark_area)area, .on_right = side == RIGHT};
    KKH_TRY(read_numbers(json, "at", -farthest, farthest, place.at, 2, error));
    mark->places[mark->place_count++] = place;
    place.on_right = place.mirrored = true;
    if (side == BOTH)
        mark->places[mark->place_count++] = place;
    return KKH_OK;
}

static kkh_status read_head(kkh_arena *arena, const cJSON *json, kkh_mark *mark, kkh_error *error)
{
    uint32_t version = 0;
    if (strcmp(kkh_json_get_string(json, "format", ""), "kkh-mark") != 0)
        return kkh_fail(error, KKH_ERROR_FORMAT, "its \"format\" is not \"kkh-mark\"");
    if (!kkh_json_to_index(kkh_json_get(json, "version"), UINT32_MAX, &version) || version == 0)
        return kkh_fail(error, KKH_ERROR_FORMAT, "a mark needs \"version\": %d", KKH_MARK_VERSION);
    if (version > KKH_MARK_VERSION)
        return kkh_fail(error, KKH_ERROR_UNSUPPORTED, "it has version %u, and this library reads up to %d",
                        (unsigned)version, KKH_MARK_VERSION);
    const char *name = kkh_json_get_string(json, "name", "");
    if (name[0] == '\0' || find_word(reserved_names, name) != KKH_NONE)
        return kkh_fail(error, KKH_ERROR_FORMAT, "a mark needs a \"name\" that no part of the body has");
    mark->name = kkh_arena_string(arena, name);
    mark->label = kkh_arena_string(arena, kkh_json_get_string(json, "label", name));
    mark->group = kkh_arena_string(arena, kkh_json_get_string(json, "group", "More"));
    return arena->failed ? kkh_fail_memory(error) : KKH_OK;
}

static kkh_status read_mark(kkh_arena *arena, const cJSON *json, bool built_in, kkh_mark *mark,
                            kkh_error *error)
{
    KKH_TRY(read_head(arena, json, mark, error));
    const cJSON *places = kkh_json_get(json, "on");
    if (!built_in) {
        KKH_TRY(check_keys(json, mark_keys, error));
        const char *image = kkh_json_get_string(json, "image", "");
        if (image[0] == '\0' || !kkh_json_get(json, "size"))
            return kkh_fail(error, KKH_ERROR_FORMAT, "a mark needs an \"image\", and its \"size\" in mm");
        if (!cJSON_IsArray(places) || !places->child || cJSON_GetArraySize(places) > KKH_MARK_MAX_PLACES)
            return kkh_fail(error, KKH_ERROR_FORMAT, "\"on\" must list from 1 to %d places",
                            KKH_MARK_MAX_PLACES);
        mark->image = kkh_arena_string(arena, image);
        if (!mark->image)
            return kkh_fail_memory(error);
    }
    KKH_ASSERT(cJSON_GetArraySize(places) <= KKH_MARK_MAX_PLACES);
    const cJSON *place = NULL;
    cJSON_ArrayForEach (place, places)
        KKH_TRY(read_place(place, mark, error));
    const cJSON *subtle = kkh_json_get(json, "subtle");
    if (subtle && !cJSON_IsBool(subtle))
        return kkh_fail(error, KKH_ERROR_FORMAT, "\"subtle\" must be true or false");
    mark->is_subtle = cJSON_IsTrue(subtle);
    const cJSON *speckled = kkh_json_get(json, "speckled");
    if (speckled && !cJSON_IsBool(speckled))
        return kkh_fail(error, KKH_ERROR_FORMAT, "\"speckled\" must be true or false");
    mark->is_speckled = cJSON_IsTrue(speckled);
    KKH_TRY(read_numbers(json, "size", least_size, most_size, mark->size, 2, error));
    KKH_TRY(read_numbers(json, "opacity", 0.0f, 1.0f, &mark->opacity, 1, error));
    KKH_TRY(read_numbers(json, "roughness", 0.0f, 1.0f, &mark->roughness, 1, error));
    return read_colour(json, &mark->colour, error);
}

kkh_status kkh_mark_parse(kkh_arena *arena, kkh_bytes json, bool built_in, kkh_mark *mark, kkh_error *error)
{
    cJSON *root = NULL;
    KKH_TRY(kkh_json_parse(json.data, json.size, KKH_MARK_MAX_VALUES, &arena->allocator, &root, error));
    kkh_mark read = {.json = json, .opacity = 1.0f, .roughness = usual_roughness};
    const kkh_status status = read_mark(arena, root, built_in, &read, error);
    cJSON_Delete(root);
    if (status == KKH_OK)
        *mark = read;
    return status;
}
