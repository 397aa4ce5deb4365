/* Buffer views and accessors. */
#include "export/writer.h"

#include "base/maths.h"

#include <float.h>

kkh_json_writer *kkh_glb_begin(kkh_glb_writer *glb, kkh_glb_list list, uint32_t *index)
{
    if (index)
        *index = glb->lists[list].count;
    glb->lists[list].count++;
    kkh_json_begin_object(&glb->lists[list].json, NULL);
    return &glb->lists[list].json;
}

uint32_t kkh_glb_add_view(kkh_glb_writer *glb, size_t start, kkh_glb_target target)
{
    uint32_t view = 0;
    kkh_json_writer *json = kkh_glb_begin(glb, KKH_GLB_VIEWS, &view);
    kkh_json_integer(json, "buffer", 0);
    kkh_json_integer(json, "byteOffset", (int64_t)start);
    kkh_json_integer(json, "byteLength", (int64_t)(glb->binary.size - start));
    if (target != KKH_GLB_NO_TARGET)
        kkh_json_integer(json, "target", target);
    kkh_json_end_object(json);
    kkh_write_padding(&glb->binary, 0);
    return view;
}

static uint32_t add_bytes(kkh_glb_writer *glb, const void *data, size_t size, kkh_glb_target target)
{
    const size_t start = glb->binary.size;
    kkh_write_bytes(&glb->binary, data, size);
    return kkh_glb_add_view(glb, start, target);
}

static void write_bounds(kkh_json_writer *json, const kkh_glb_array *array, uint32_t stored)
{
    const float *values = array->data;
    float low[4];
    float high[4];
    for (size_t part = 0; part < array->width; part++) {
        low[part] = high[part] = stored < array->count ? 0.0f : values[part];
        for (size_t element = 0; element < stored; element++) {
            low[part] = kkh_min(low[part], values[element * array->width + part]);
            high[part] = kkh_max(high[part], values[element * array->width + part]);
        }
    }
    kkh_json_floats(json, "min", low, array->width);
    kkh_json_floats(json, "max", high, array->width);
}

static void write_sparse(kkh_glb_writer *glb, kkh_json_writer *json, const kkh_glb_array *array,
                         uint32_t values)
{
    const bool narrow = array->count <= UINT16_MAX;
    const size_t start = glb->binary.size;
    for (uint32_t at = 0; at < array->place_count; at++)
        kkh_write_bytes(&glb->binary, &array->places[at], narrow ? 2 : 4); /* the low bytes come first */
    kkh_json_begin_object(json, "sparse");
    kkh_json_integer(json, "count", array->place_count);
    kkh_json_begin_object(json, "indices");
    kkh_json_integer(json, "bufferView", kkh_glb_add_view(glb, start, KKH_GLB_NO_TARGET));
    kkh_json_integer(json, "componentType", narrow ? KKH_GLB_U16 : KKH_GLB_U32);
    kkh_json_end_object(json);
    kkh_json_begin_object(json, "values");
    kkh_json_integer(json, "bufferView", values);
    kkh_json_end_object(json);
    kkh_json_end_object(json);
}

kkh_status kkh_glb_add_array(kkh_glb_writer *glb, const kkh_glb_array *array, uint32_t *accessor)
{
    static const char *const types[] = {"MAT4", "SCALAR", "VEC2", "VEC3", "VEC4"};
    const uint32_t stored = array->places ? array->place_count : array->count;
    const size_t value_count = (size_t)stored * array->width;
    for (size_t at = 0; array->component == KKH_GLB_FLOAT && at < value_count; at++)
        if (!(fabsf(((const float *)array->data)[at]) <= FLT_MAX))
            return kkh_fail(glb->error, KKH_ERROR_ARGUMENT, "the body has a number that is not finite");
    const size_t size = array->component == KKH_GLB_U8 ? 1 : array->component == KKH_GLB_U16 ? 2 : 4;
    const uint32_t view = add_bytes(glb, array->data, value_count * size, array->target);

    kkh_json_writer *json = kkh_glb_begin(glb, KKH_GLB_ACCESSORS, accessor);
    if (array->places)
        write_sparse(glb, json, array, view);
    else
        kkh_json_integer(json, "bufferView", view);
    kkh_json_integer(json, "componentType", array->component);
    kkh_json_integer(json, "count", array->count);
    kkh_json_string(json, "type", types[array->width % 16]);
    if (array->normalised)
        kkh_json_bool(json, "normalized", true);
    if (array->bounded)
        write_bounds(json, array, stored);
    kkh_json_end_object(json);
    return KKH_OK;
}
