#include "face/art.h"

#include "base/embedded.h"

#include <string.h>

enum {
    MOST_JSON_VALUES = 1024
};

kkh_status kkh_face_art_parse(const char *path, const kkh_allocator *allocator, cJSON **json,
                              kkh_error *error)
{
    const kkh_embedded_file *file = kkh_embedded_find(path);
    return kkh_json_parse(file->data, file->size, MOST_JSON_VALUES, allocator, json, error);
}

kkh_status kkh_brow_shapes_list(kkh_arena *arena, kkh_look_slot slot, kkh_brow_shapes *shapes,
                                kkh_error *error)
{
    cJSON *json = NULL;
    KKH_TRY(kkh_face_art_parse("faces/brows.json", &arena->allocator, &json, error));
    const cJSON *listed = kkh_json_get(json, kkh_slot_row_of(slot)->shown.name);
    const cJSON *entry = NULL;
    *shapes = (kkh_brow_shapes){0, KKH_NEW(arena, kkh_brow_shape, (size_t)cJSON_GetArraySize(listed))};
    cJSON_ArrayForEach (entry, (shapes->items ? listed : NULL)) {
        kkh_brow_shape *shape = &shapes->items[shapes->count++];
        shape->name = kkh_arena_string(arena, entry->string);
        shape->label = kkh_arena_string(arena, kkh_json_get_string(entry, "label", ""));
        shape->length = kkh_json_get_float(entry, "length", 1.0f);
        shape->fullness = kkh_json_get_float(entry, "fullness", -1.0f);
        (void)kkh_json_to_floats(kkh_json_get(entry, "rises"), shape->rises, KKH_BROW_STATIONS);
        (void)kkh_json_to_floats(kkh_json_get(entry, "thicknesses"), shape->thicknesses, KKH_BROW_STATIONS);
    }
    cJSON_Delete(json);
    return arena->failed ? kkh_fail_memory(error) : KKH_OK;
}

static kkh_status build_shapes(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    kkh_brow_shapes *shapes = KKH_NEW(arena, kkh_brow_shapes, 1);
    *item = shapes;
    return shapes ? kkh_brow_shapes_list(arena, *(const kkh_look_slot *)context, shapes, error)
                  : kkh_fail_memory(error);
}

kkh_status kkh_brow_shape_find(kkh_cache *cache, const kkh_look_item *item, const kkh_brow_shape **shape,
                               kkh_error *error)
{
    const void *cached = NULL;
    *shape = NULL;
    if (item->name[0] == '\0')
        return KKH_OK;
    KKH_TRY(kkh_cache_get(cache, build_shapes, kkh_slot_row_of(item->slot)->shown.name, &item->slot, &cached,
                          error));
    const kkh_brow_shapes *shapes = cached;
    for (uint32_t at = 0; at < shapes->count; at++)
        if (kkh_span_equals_any_case(kkh_span_of(item->name), shapes->items[at].name))
            *shape = &shapes->items[at];
    return KKH_OK;
}
