/* Writing a body's vertices in an engine's layout. A block of one attribute is converted in a tight loop, and
 * then spread over its vertices while they are still in the cache. */
#include "base/error.h"
#include "body/vertex_formats.h"

#include <kkhuman/export.h>
#include <kkhuman/human.h>

#include <string.h>

enum {
    ATTRIBUTES = KKH_ATTRIBUTE_WEIGHTS + 1,
    FORMATS = KKH_FORMAT_UINT32 + 1,
    BLOCK = KKH_VERTEX_BLOCK,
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
    float floats[4 * BLOCK];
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

/* A whole block of floats, with `width` for each vertex: the body's own where they will do, or else a copy.
 */
static const float *load(const kkh_body *body, kkh_attribute attribute, size_t first, size_t count,
                         size_t width, block *copy)
{
    kkh_vertex_format own;
    const float *floats = source_of(body, attribute, &own);
    const size_t own_width = attributes[attribute].components;
    if (own == KKH_FORMAT_FLOAT32 && width == own_width && count == BLOCK)
        return floats + width * first;
    float *values = memset(copy->floats, 0, sizeof copy->floats);
    if (attribute == KKH_ATTRIBUTE_COLOUR) {
        for (size_t at = 0; at < 4 * count; at++)
            values[at] = body->colours ? (float)body->colours[4 * first + at] / 255.0f : 1.0f;
    } else if (attribute == KKH_ATTRIBUTE_JOINTS) {
        for (size_t at = 0; at < 4 * count; at++)
            values[at] = (float)body->joints[4 * first + at];
    } else if (width == own_width) {
        memcpy(values, floats + width * first, width * count * sizeof *values);
    } else {
        for (size_t vertex = 0; vertex < count; vertex++) {
            memcpy(values + 4 * vertex, floats + 3 * (first + vertex), 3 * sizeof *values);
            values[4 * vertex + 3] = attribute == KKH_ATTRIBUTE_POSITION ? 1.0f : 0.0f;
        }
    }
    return values;
}

static void convert(const kkh_vertex_kernels *kernels, const kkh_vertex_element *element, const float *values,
                    size_t width, block *packed)
{
    const kkh_vertex_format format = element->format;
    const float one = formats[format].one;
    const kkh_quantiser range = {one, SNORMS >> format & 1 ? -one : 0.0f,
                                 UINTS >> format & 1 ? 65535.0f : one};
    const bool are_weights = element->attribute == KKH_ATTRIBUTE_WEIGHTS;
    if (format == KKH_FORMAT_FLOAT16) {
        kernels->halves(values, width * BLOCK, packed->shorts);
    } else if (format == KKH_FORMAT_SNORM10) {
        kernels->directions(values, BLOCK, width, packed->words);
    } else if (format == KKH_FORMAT_UINT32) {
        for (size_t at = 0; at < width * BLOCK; at++)
            packed->words[at] = (uint32_t)values[at];
    } else if (formats[format].size == 2) {
        kernels->shorts(values, width * BLOCK, range, packed->shorts);
        for (uint16_t *four = packed->shorts; are_weights && four < packed->shorts + width * BLOCK; four += 4)
            four[0] = (uint16_t)(65535 - four[1] - four[2] - four[3]); /* takes up what rounding lost */
    } else if (are_weights) {
        kernels->weight_bytes(values, BLOCK, packed->bytes);
    } else {
        kernels->bytes(values, width * BLOCK, range, packed->bytes);
    }
}

static inline void spread_as(const uint8_t *from, size_t step, uint8_t *to, size_t stride, size_t count,
                             size_t size)
{
    size_t vertex = 0;
    for (; vertex + 4 <= count; vertex += 4, from += 4 * step, to += 4 * stride) {
        memcpy(to, from, size);
        memcpy(to + stride, from + step, size);
        memcpy(to + 2 * stride, from + 2 * step, size);
        memcpy(to + 3 * stride, from + 3 * step, size);
    }
    for (; vertex < count; vertex++, from += step, to += stride)
        memcpy(to, from, size);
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

static void write_block(const kkh_vertex_kernels *kernels, const kkh_body *body,
                        const kkh_vertex_element *element, kkh_range range, uint8_t *to, size_t stride)
{
    kkh_vertex_format own;
    const uint8_t *source = source_of(body, element->attribute, &own);
    const size_t own_width = attributes[element->attribute].components;
    const size_t own_size = own_width * formats[own].size;
    const size_t size = size_of(element);
    block copy, packed;
    if (source && element->format == own && size <= own_size) {
        spread(source + range.first * own_size, own_size, to, stride, range.count, size);
    } else if (element->format == KKH_FORMAT_UINT8) {
        kernels->narrow(body->joints + 4 * (size_t)range.first, range.count, packed.bytes);
        spread(&packed, 4, to, stride, range.count, 4);
    } else {
        const bool is_packed = element->format == KKH_FORMAT_SNORM10;
        const size_t width = !is_packed && element->components > own_width ? element->components : own_width;
        const float *values = load(body, element->attribute, range.first, range.count, width, &copy);
        if (element->format != KKH_FORMAT_FLOAT32)
            convert(kernels, element, values, width, &packed);
        spread(element->format == KKH_FORMAT_FLOAT32 ? (const void *)values : &packed,
               is_packed ? 4 : width * formats[element->format].size, to, stride, range.count, size);
    }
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
    kkh_kernel kernel = KKH_KERNEL_SCALAR;
    KKH_TRY(kkh_kernel_resolve(KKH_KERNEL_BEST, &kernel, error));
    for (size_t done = 0; done < count; done += BLOCK) {
        const kkh_range range = {first + (uint32_t)done,
                                 count - done < BLOCK ? count - (uint32_t)done : BLOCK};
        for (const kkh_vertex_element *element = ours.elements; element < ours.elements + ours.element_count;
             element++)
            write_block(KKH_PICK_WIDE(kkh_vertex, kernel), body, element, range,
                        (uint8_t *)vertices + done * ours.stride + element->offset, ours.stride);
    }
    return KKH_OK;
}
