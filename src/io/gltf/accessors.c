/* A glTF's binary side: URIs, buffers, views and accessors. */
#include "io/gltf/gltf.h"

#include <float.h>
#include <string.h>

/* How elements lie in a view. */
typedef struct layout {
    uint32_t type;
    uint32_t width;
    uint32_t count;
    bool normalised;
    const uint8_t *data;
    size_t stride;
} layout;

static int digit_in(const char *digits, char character)
{
    const char *found = character != '\0' ? strchr(digits, character) : NULL;
    return found ? (int)(found - digits) : -1;
}

static int base64_digit(char character)
{
    if (character >= 'A' && character <= 'Z')
        return character - 'A';
    if (character >= 'a' && character <= 'z')
        return character - 'a' + 26;
    if (character >= '0' && character <= '9')
        return character - '0' + 52;
    return character == '+' ? 62 : character == '/' ? 63 : -1;
}

static kkh_status decode_data_uri(kkh_gltf *gltf, const char *uri, kkh_bytes *bytes)
{
    const char *text = strchr(uri, ',');
    if (!text || !kkh_span_ends_with_any_case((kkh_span){uri, (size_t)(text - uri)}, ";base64"))
        return kkh_gltf_fail(gltf, "a data URI is not in base64");
    uint8_t *data = KKH_NEW_RAW(&gltf->load->scratch, uint8_t, strlen(text) / 4 * 3 + 3);
    if (!data)
        return kkh_fail_memory(gltf->load->error);
    size_t size = 0;
    uint32_t bits = 0;
    uint32_t bit_count = 0;
    for (text++; base64_digit(*text) >= 0; text++) {
        bits = bits << 6 | (uint32_t)base64_digit(*text);
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            data[size++] = (uint8_t)(bits >> bit_count);
        }
    }
    if (text[strspn(text, "=")] != '\0')
        return kkh_gltf_fail(gltf, "a data URI holds a character that is not base64");
    *bytes = (kkh_bytes){data, size};
    return KKH_OK;
}

kkh_status kkh_gltf_uri(kkh_gltf *gltf, const char *uri, kkh_fetcher *fetch, kkh_bytes *bytes)
{
    if (kkh_span_starts_with(kkh_span_of(uri), "data:"))
        return decode_data_uri(gltf, uri, bytes);
    char *path = kkh_arena_string(&gltf->load->scratch, uri);
    if (!path)
        return kkh_fail_memory(gltf->load->error);
    size_t length = 0;
    for (; *uri; uri++) {
        const int high = *uri == '%' ? digit_in("0123456789abcdef", kkh_ascii_lower(uri[1])) : -1;
        const int low = high >= 0 ? digit_in("0123456789abcdef", kkh_ascii_lower(uri[2])) : -1;
        const bool escaped = low >= 0 && high + low > 0;
        path[length++] = (char)(escaped ? high * 16 + low : *uri);
        uri += escaped ? 2 : 0;
    }
    return fetch(gltf->load, kkh_span_of(""), (kkh_span){path, length}, bytes);
}

static kkh_status read_buffer(kkh_gltf *gltf, uint32_t index)
{
    const cJSON *json = gltf->lists[KKH_GLTF_BUFFER].items[index];
    const char *uri = kkh_json_get_string(json, "uri", NULL);
    kkh_bytes bytes = gltf->binary_chunk;
    uint32_t length = 0;
    KKH_TRY(kkh_gltf_whole(gltf, json, "byteLength", &length));
    if (uri)
        KKH_TRY(kkh_gltf_uri(gltf, uri, kkh_load_reference, &bytes));
    else if (index > 0 || !bytes.data)
        return kkh_gltf_fail(gltf, "it has no \"uri\", and no binary chunk");
    if (bytes.size < length)
        return kkh_gltf_fail(gltf, "it is cut short: %zu bytes of %u", bytes.size, (unsigned)length);
    gltf->buffers[index] = (kkh_bytes){bytes.data, length};
    return KKH_OK;
}

kkh_status kkh_gltf_buffer_range(kkh_gltf *gltf, const cJSON *json, kkh_bytes *bytes)
{
    uint32_t buffer = 0;
    uint32_t offset = 0;
    uint32_t length = 0;
    KKH_TRY(kkh_gltf_index(gltf, kkh_json_get(json, "buffer"), KKH_GLTF_BUFFER, &buffer));
    KKH_TRY(kkh_gltf_whole(gltf, json, "byteOffset", &offset));
    KKH_TRY(kkh_gltf_whole(gltf, json, "byteLength", &length));
    if (!gltf->buffers[buffer].data)
        KKH_TRY(kkh_gltf_locate(gltf, read_buffer(gltf, buffer), KKH_GLTF_BUFFER, buffer));
    if ((uint64_t)offset + length > gltf->buffers[buffer].size)
        return kkh_gltf_fail(gltf, "it runs past the end of buffer %u", (unsigned)buffer);
    *bytes = (kkh_bytes){gltf->buffers[buffer].data + offset, length};
    return KKH_OK;
}

kkh_status kkh_gltf_view(kkh_gltf *gltf, uint32_t view, kkh_bytes *bytes)
{
    return kkh_gltf_locate(gltf, kkh_gltf_buffer_range(gltf, gltf->lists[KKH_GLTF_VIEW].items[view], bytes),
                           KKH_GLTF_VIEW, view);
}

static size_t component_size(uint32_t type)
{
    if (type == KKH_GLTF_I8 || type == KKH_GLTF_U8)
        return 1;
    if (type == KKH_GLTF_I16 || type == KKH_GLTF_U16)
        return 2;
    return type == KKH_GLTF_U32 || type == KKH_GLTF_F32 ? 4 : 0;
}

static bool is_unsigned(uint32_t type)
{
    return type == KKH_GLTF_U8 || type == KKH_GLTF_U16 || type == KKH_GLTF_U32;
}

static uint32_t bits_at(const layout *from, size_t element, size_t part)
{
    const size_t size = component_size(from->type);
    const uint8_t *bytes = from->data + element * from->stride + part * size;
    uint32_t bits = bytes[0];
    if (size == 4)
        memcpy(&bits, bytes, 4);
    return size == 2 ? bits | (uint32_t)bytes[1] << 8 : bits;
}

static float float_at(const layout *from, size_t element, size_t part)
{
    const uint32_t bits = bits_at(from, element, part);
    float value = (float)bits;
    if (from->type == KKH_GLTF_F32) {
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    const float range = component_size(from->type) == 1 ? 256.0f : 65536.0f;
    if (is_unsigned(from->type))
        return from->normalised ? value / (range - 1.0f) : value;
    value = value >= range / 2 ? value - range : value;
    return from->normalised ? kkh_max(value / (range / 2 - 1.0f), -1.0f) : value;
}

/* Finds the bytes of a layout from the "bufferView" and "byteOffset" of `json`. */
static kkh_status locate_data(kkh_gltf *gltf, const cJSON *json, layout *placed)
{
    const size_t element_size = placed->width * component_size(placed->type);
    uint32_t view = 0;
    uint32_t offset = 0;
    uint32_t stride = 0;
    kkh_bytes bytes = {0};
    KKH_TRY(kkh_gltf_index(gltf, kkh_json_get(json, "bufferView"), KKH_GLTF_VIEW, &view));
    KKH_TRY(kkh_gltf_whole(gltf, json, "byteOffset", &offset));
    KKH_TRY(kkh_gltf_whole(gltf, gltf->lists[KKH_GLTF_VIEW].items[view], "byteStride", &stride));
    KKH_TRY(kkh_gltf_view(gltf, view, &bytes));
    placed->stride = stride > 0 ? stride : element_size;
    if (placed->stride < element_size)
        return kkh_gltf_fail(gltf, "the stride of bufferView %u is less than one element", (unsigned)view);
    if (offset + (uint64_t)(placed->count - 1) * placed->stride + element_size > bytes.size)
        return kkh_gltf_fail(gltf, "its %u elements run past the end of bufferView %u",
                             (unsigned)placed->count, (unsigned)view);
    placed->data = bytes.data + offset;
    return KKH_OK;
}

static kkh_status describe(const kkh_gltf *gltf, const cJSON *json, layout *described)
{
    static const struct {
        const char *name;
        uint32_t width;
    } shapes[] = {{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
    *described = (layout){.normalised = cJSON_IsTrue(kkh_json_get(json, "normalized"))};
    for (size_t at = 0; at < KKH_COUNT_OF(shapes); at++)
        if (strcmp(kkh_json_get_string(json, "type", ""), shapes[at].name) == 0)
            described->width = shapes[at].width;
    KKH_TRY(kkh_gltf_whole(gltf, json, "componentType", &described->type));
    KKH_TRY(kkh_gltf_whole(gltf, json, "count", &described->count));
    if (described->width == 0 || component_size(described->type) == 0 ||
        (described->normalised && described->type == KKH_GLTF_U32))
        return kkh_gltf_fail(gltf, "its \"type\" or \"componentType\" is not one that fits here");
    if (described->count == 0)
        return kkh_gltf_fail(gltf, "its \"count\" is missing or 0");
    if (described->count > KKH_GLTF_MAX_ELEMENTS)
        return kkh_fail(gltf->load->error, KKH_ERROR_TOO_LARGE, "its count of %u is over the limit of %d",
                        (unsigned)described->count, KKH_GLTF_MAX_ELEMENTS);
    return KKH_OK;
}

/* Exactly one of the two is set. */
typedef struct destination {
    float *floats;
    uint32_t *integers;
} destination;

static kkh_status copy_element(const kkh_gltf *gltf, const layout *from, size_t element, destination to,
                               size_t index)
{
    KKH_ASSERT(!to.floats != !to.integers);
    for (size_t part = 0; part < from->width; part++) {
        if (to.integers) {
            to.integers[index * from->width + part] = bits_at(from, element, part);
            continue;
        }
        const float value = float_at(from, element, part);
        if (!(fabsf(value) <= FLT_MAX))
            return kkh_gltf_fail(gltf, "element %zu is not a finite number", index);
        to.floats[index * from->width + part] = value;
    }
    return KKH_OK;
}

static kkh_status apply_sparse(kkh_gltf *gltf, const cJSON *sparse, const layout *whole, destination to)
{
    layout indices = {.width = 1};
    KKH_TRY(kkh_gltf_whole(gltf, sparse, "count", &indices.count));
    KKH_TRY(kkh_gltf_whole(gltf, kkh_json_get(sparse, "indices"), "componentType", &indices.type));
    if (indices.count == 0 || indices.count > whole->count || !is_unsigned(indices.type))
        return kkh_gltf_fail(gltf, "its sparse count or index type is wrong");
    layout values = *whole;
    values.count = indices.count;
    KKH_TRY(locate_data(gltf, kkh_json_get(sparse, "indices"), &indices));
    KKH_TRY(locate_data(gltf, kkh_json_get(sparse, "values"), &values));
    for (size_t at = 0; at < indices.count; at++) {
        const uint32_t element = bits_at(&indices, at, 0);
        if (element >= whole->count)
            return kkh_gltf_fail(gltf, "a sparse index is %u, but it has %u elements", (unsigned)element,
                                 (unsigned)whole->count);
        KKH_TRY(copy_element(gltf, &values, at, to, element));
    }
    return KKH_OK;
}

static kkh_status decode(kkh_gltf *gltf, const cJSON *json, bool as_integers, kkh_gltf_array *array)
{
    layout from;
    KKH_TRY(describe(gltf, json, &from));
    if (as_integers && (!is_unsigned(from.type) || from.normalised))
        return kkh_gltf_fail(gltf, "it holds indices, so it must be of unsigned integers");
    if (kkh_json_get(json, "bufferView"))
        KKH_TRY(locate_data(gltf, json, &from));
    KKH_TRY(kkh_load_spend(gltf->load, from.count, 4 * (uint64_t)from.width));
    void *numbers = kkh_arena_zeroed(&gltf->load->scratch, from.count, 4 * (size_t)from.width);
    if (!numbers)
        return kkh_fail_memory(gltf->load->error);
    const destination to = {as_integers ? NULL : numbers, as_integers ? numbers : NULL};
    for (size_t element = 0; from.data && element < from.count; element++)
        KKH_TRY(copy_element(gltf, &from, element, to, element));
    if (kkh_json_get(json, "sparse"))
        KKH_TRY(apply_sparse(gltf, kkh_json_get(json, "sparse"), &from, to));
    *array = (kkh_gltf_array){from.count, from.width, as_integers ? array->floats : to.floats,
                              as_integers ? to.integers : array->integers};
    return KKH_OK;
}

static kkh_status read_accessor(kkh_gltf *gltf, const cJSON *item, uint32_t width, bool as_integers,
                                kkh_gltf_array *array)
{
    uint32_t index = 0;
    KKH_TRY(kkh_gltf_index(gltf, item, KKH_GLTF_ACCESSOR, &index));
    kkh_gltf_array *kept = &gltf->arrays[index];
    if (as_integers ? !kept->integers : !kept->floats) {
        const kkh_status status =
            decode(gltf, gltf->lists[KKH_GLTF_ACCESSOR].items[index], as_integers, kept);
        KKH_TRY(kkh_gltf_locate(gltf, status, KKH_GLTF_ACCESSOR, index));
    }
    if (width != 0 && kept->width != width)
        return kkh_gltf_fail(gltf, "accessor %u has %u numbers to an element, where %u are needed",
                             (unsigned)index, (unsigned)kept->width, (unsigned)width);
    *array = *kept;
    return KKH_OK;
}

kkh_status kkh_gltf_floats(kkh_gltf *gltf, const cJSON *item, uint32_t width, kkh_gltf_array *array)
{
    return read_accessor(gltf, item, width, false, array);
}

kkh_status kkh_gltf_integers(kkh_gltf *gltf, const cJSON *item, uint32_t width, kkh_gltf_array *array)
{
    return read_accessor(gltf, item, width, true, array);
}
