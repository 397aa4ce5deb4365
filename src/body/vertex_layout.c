/* Writing a body's vertices in an engine's layout. A block of one attribute is converted in a tight loop, and
 * then spread over its vertices while they are still in the cache. */
#include "base/error.h"
#include "base/maths.h"

#include <kkhuman/export.h>

#include <string.h>

enum {
    ATTRIBUTES = KKH_ATTRIBUTE_WEIGHTS + 1,
    FORMATS = KKH_FORMAT_UINT32 + 1,
    BLOCK = 64,
    MOST_ELEMENTS = 32,

    FLOATS = 1 << KKH_FORMAT_FLOAT32 | 1 << KKH_FORMAT_FLOAT16,
    UNORMS = 1 << KKH_FORMAT_UNORM8 | 1 << KKH_FORMAT_UNORM16,
    SNORMS = 1 << KKH_FORMAT_SNORM8 | 1 << KKH_FORMAT_SNORM16,
    DIRECTIONS = FLOATS | SNORMS | 1 << KKH_FORMAT_SNORM10,
    UINTS = 1 << KKH_FORMAT_UINT8 | 1 << KKH_FORMAT_UINT16 | 1 << KKH_FORMAT_UINT32
};

static const struct {
    const char *name;
    uint32_t components;
    uint32_t other_components; /* that may be asked for */
    unsigned formats;
} attributes[ATTRIBUTES] = {{"positions", 3, 4, FLOATS},
                            {"normals", 3, 4, DIRECTIONS},
                            {"UVs", 2, 2, FLOATS | UNORMS | SNORMS},
                            {"tangents", 4, 3, DIRECTIONS},
                            {"colours", 4, 3, FLOATS | UNORMS | SNORMS},
                            {"joints", 4, 4, FLOATS | UINTS},
                            {"weights", 4, 4, FLOATS | UNORMS}};

/* The bytes of a component, and what the value 1 becomes. */
static const struct {
    uint32_t size;
    float one;
} formats[FORMATS] = {{4, 1.0f},     {2, 1.0f},   {1, 255.0f}, {2, 65535.0f}, {1, 127.0f},
                      {2, 32767.0f}, {1, 511.0f}, {1, 1.0f},   {2, 1.0f},     {4, 1.0f}};

typedef union block {
    uint32_t words[4 * BLOCK];
    uint16_t shorts[4 * BLOCK];
    uint8_t bytes[4 * BLOCK];
} block;

static uint32_t components_of(const kkh_vertex_element *element)
{
    if (element->format == KKH_FORMAT_SNORM10)
        return 4;
    return element->components ? element->components : attributes[element->attribute].components;
}

static uint32_t size_of(const kkh_vertex_element *element)
{
    return components_of(element) * formats[element->format].size;
}

/* The body's own array for an attribute, and the format that it is in. */
static const void *source_of(const kkh_body *body, kkh_attribute attribute, kkh_vertex_format *format)
{
    const void *const arrays[ATTRIBUTES] = {body->positions, body->normals, body->uvs,    body->tangents,
                                            body->colours,   body->joints,  body->weights};
    *format = attribute == KKH_ATTRIBUTE_COLOUR   ? KKH_FORMAT_UNORM8
              : attribute == KKH_ATTRIBUTE_JOINTS ? KKH_FORMAT_UINT16
                                                  : KKH_FORMAT_FLOAT32;
    return arrays[attribute];
}

static kkh_status check_element(const kkh_body *body, const kkh_vertex_layout *layout, uint32_t index,
                                kkh_error *error)
{
    const kkh_vertex_element *element = &layout->elements[index];
    if ((unsigned)element->attribute >= ATTRIBUTES || (unsigned)element->format >= FORMATS)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the attribute or the format is unknown");
    const char *name = attributes[element->attribute].name;
    if (!(attributes[element->attribute].formats >> element->format & 1))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "%s cannot be written in that format", name);
    if (element->components != 0 && element->components != attributes[element->attribute].components &&
        element->components != attributes[element->attribute].other_components)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "%s cannot have %u components", name,
                        (unsigned)element->components);
    kkh_vertex_format own;
    if (element->attribute != KKH_ATTRIBUTE_COLOUR && !source_of(body, element->attribute, &own))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the body has no %s", name);
    if (element->format == KKH_FORMAT_UINT8 && body->rig && body->rig->joint_count > 256)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "8 bits cannot hold %u joints",
                        (unsigned)body->rig->joint_count);
    if ((uint64_t)element->offset + size_of(element) > layout->stride)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "%s end past the stride of %u bytes", name,
                        (unsigned)layout->stride);
    for (const kkh_vertex_element *other = layout->elements; other < element; other++)
        if (other->offset < element->offset + size_of(element) &&
            element->offset < other->offset + size_of(other))
            return kkh_fail(error, KKH_ERROR_ARGUMENT, "%s overlap the %s", name,
                            attributes[other->attribute].name);
    return KKH_OK;
}

/* Rounds to the nearest even, and stops at the largest finite half. */
static uint16_t half_of(float value)
{
    const float aligned = fabsf(value) + 0.5f; /* whose last bit is worth the smallest half */
    uint32_t sign;
    uint32_t tiny;
    memcpy(&sign, &value, 4);
    memcpy(&tiny, &aligned, 4);
    const int32_t size = (int32_t)(sign & INT32_MAX);
    uint32_t normal = (uint32_t)(size < 0x477fe000 ? size : 0x477fe000);
    const uint32_t is_tiny = size < 0x38800000 ? UINT32_MAX : 0;
    normal = (normal - (112u << 23) + 0xfff + (normal >> 13 & 1)) >> 13;
    return (uint16_t)((sign >> 16 & 0x8000) | ((tiny - 0x3f000000) & is_tiny) | (normal & ~is_tiny));
}

/* Four floats for each vertex. */
static void load(const kkh_body *body, kkh_attribute attribute, size_t first, size_t count, float *values)
{
    kkh_vertex_format own;
    const float *floats = source_of(body, attribute, &own);
    const size_t width = attributes[attribute].components;
    if (attribute == KKH_ATTRIBUTE_COLOUR) {
        for (size_t at = 0; at < 4 * count; at++)
            values[at] = body->colours ? (float)body->colours[4 * first + at] / 255.0f : 1.0f;
    } else if (attribute == KKH_ATTRIBUTE_JOINTS) {
        for (size_t at = 0; at < 4 * count; at++)
            values[at] = (float)body->joints[4 * first + at];
    } else if (width == 4) {
        memcpy(values, floats + 4 * first, 4 * count * sizeof *values);
    } else {
        const float last = attribute == KKH_ATTRIBUTE_POSITION ? 1.0f : 0.0f;
        for (size_t vertex = 0; vertex < count; vertex++) {
            const float *from = floats + width * (first + vertex);
            memcpy(values + 4 * vertex, from, 2 * sizeof *from);
            values[4 * vertex + 2] = width == 3 ? from[2] : 0.0f;
            values[4 * vertex + 3] = last;
        }
    }
}

static void round_block(const float *values, kkh_vertex_format format, int32_t *whole)
{
    const float one = formats[format].one;
    const float low = DIRECTIONS >> format & 1 ? -one : 0.0f;
    const float high = UINTS >> format & 1 ? 65535.0f : one;
    for (size_t at = 0; at < 4 * BLOCK; at++) {
        const float scaled = values[at] * one;
        whole[at] = (int32_t)kkh_clamp(scaled + copysignf(0.5f, scaled), low, high);
    }
}

static void convert(const kkh_vertex_element *element, const float *values, block *packed)
{
    if (element->format == KKH_FORMAT_FLOAT16) {
        for (size_t at = 0; at < 4 * BLOCK; at++)
            packed->shorts[at] = half_of(values[at]);
        return;
    }
    int32_t whole[4 * BLOCK];
    round_block(values, element->format, whole);
    if (element->attribute == KKH_ATTRIBUTE_WEIGHTS) /* the strongest takes up what rounding lost */
        for (size_t at = 0; at < 4 * BLOCK; at += 4)
            whole[at] = (int32_t)formats[element->format].one - whole[at + 1] - whole[at + 2] - whole[at + 3];
    if (element->format == KKH_FORMAT_SNORM10) {
        for (size_t at = 0; at < 4 * BLOCK; at += 4)
            packed->words[at / 4] = ((uint32_t)whole[at] & 1023) | ((uint32_t)whole[at + 1] & 1023) << 10 |
                                    ((uint32_t)whole[at + 2] & 1023) << 20 |
                                    (uint32_t)(whole[at + 3] / 256) << 30;
    } else if (formats[element->format].size == 1) {
        for (size_t at = 0; at < 4 * BLOCK; at++)
            packed->bytes[at] = (uint8_t)whole[at];
    } else if (formats[element->format].size == 2) {
        for (size_t at = 0; at < 4 * BLOCK; at++)
            packed->shorts[at] = (uint16_t)whole[at];
    } else {
        memcpy(packed->words, whole, sizeof whole);
    }
}

static inline void spread_as(const uint8_t *from, size_t step, uint8_t *to, size_t stride, size_t count,
                             size_t size)
{
    for (size_t vertex = 0; vertex < count; vertex++)
        memcpy(to + vertex * stride, from + vertex * step, size);
}

/* A constant size lets the compiler copy with a move or two. */
static void spread(const void *from, size_t step, uint8_t *to, size_t stride, size_t count, size_t size)
{
    if (size == 4)
        spread_as(from, step, to, stride, count, 4);
    else if (size == 6)
        spread_as(from, step, to, stride, count, 6);
    else if (size == 8)
        spread_as(from, step, to, stride, count, 8);
    else if (size == 12)
        spread_as(from, step, to, stride, count, 12);
    else if (size == 16)
        spread_as(from, step, to, stride, count, 16);
    else
        spread_as(from, step, to, stride, count, size);
}

static void write_block(const kkh_body *body, const kkh_vertex_element *element, size_t first, size_t count,
                        uint8_t *to, size_t stride)
{
    kkh_vertex_format own;
    const uint8_t *source = source_of(body, element->attribute, &own);
    const size_t own_size = attributes[element->attribute].components * formats[own].size;
    if (source && element->format == own && size_of(element) <= own_size) {
        spread(source + first * own_size, own_size, to, stride, count, size_of(element));
        return;
    }
    float values[4 * BLOCK];
    block packed;
    load(body, element->attribute, first, count, values);
    memset(values + 4 * count, 0, 4 * (BLOCK - count) * sizeof *values);
    if (element->format != KKH_FORMAT_FLOAT32)
        convert(element, values, &packed);
    spread(element->format == KKH_FORMAT_FLOAT32 ? (const void *)values : &packed,
           4 * formats[element->format].size, to, stride, count, size_of(element));
}

kkh_status kkh_body_write_vertices(const kkh_body *body, const kkh_vertex_layout *layout, uint32_t first,
                                   uint32_t count, void *vertices, size_t capacity, kkh_error *error)
{
    kkh_vertex_layout ours;
    KKH_TRY(kkh_read_options(&ours, sizeof ours, layout, error));
    if (!body || (!vertices && count > 0) || !ours.elements || ours.element_count == 0 ||
        ours.element_count > MOST_ELEMENTS)
        return kkh_fail(error, KKH_ERROR_ARGUMENT,
                        "a body, a buffer and a layout of 1 to %d elements are needed", MOST_ELEMENTS);
    for (uint32_t index = 0; index < ours.element_count; index++) {
        const kkh_status status = check_element(body, &ours, index, error);
        if (status != KKH_OK) {
            kkh_error_locate(error, "element %u of the layout", (unsigned)index);
            return status;
        }
    }
    if ((uint64_t)first + count > body->vertex_count)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the range ends past the body's %u vertices",
                        (unsigned)body->vertex_count);
    if (capacity / ours.stride < count)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "the buffer is too small for %u vertices of %u bytes",
                        (unsigned)count, (unsigned)ours.stride);
    for (size_t done = 0; done < count; done += BLOCK)
        for (const kkh_vertex_element *element = ours.elements; element < ours.elements + ours.element_count;
             element++)
            write_block(body, element, first + done, count - done < BLOCK ? count - done : BLOCK,
                        (uint8_t *)vertices + done * ours.stride + element->offset, ours.stride);
    return KKH_OK;
}
