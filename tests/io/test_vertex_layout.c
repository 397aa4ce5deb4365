#include "ribbon.h"

#include "base/error.h"
#include "base/maths.h"
#include "support/support.h"

#include <string.h>

enum {
    COUNT = 150, /* more than two blocks */
    FIRST = 7,
    STRIDE = 23,
    OFFSET = 3,
    UNTOUCHED = 0xcd
};

static kkh_status write_one(const kkh_body *body, kkh_vertex_element element, uint32_t first, uint32_t count,
                            uint8_t *buffer, kkh_error *error)
{
    const kkh_vertex_layout layout = {sizeof layout, &element, 1, STRIDE};
    memset(buffer, UNTOUCHED, (size_t)count * STRIDE);
    return kkh_body_write_vertices(body, &layout, first, count, buffer, (size_t)count * STRIDE, error);
}

static double from_half(uint32_t bits)
{
    const int exponent = (int)(bits >> 10 & 31);
    const double size = exponent ? ldexp(1024 + (bits & 1023), exponent - 25) : ldexp(bits & 1023, -24);
    return bits >> 15 ? -size : size;
}

static const size_t sizes[] = {4, 2, 1, 2, 1, 2, 1, 1, 2, 4};
static const double ones[] = {1, 1, 255, 65535, 127, 32767, 511, 1, 1, 1};

/* As a GPU reads it. */
static double decode(const uint8_t *at, kkh_vertex_format format, size_t component)
{
    union {
        uint32_t bits;
        float single;
        int8_t byte;
        int16_t word;
    } read = {0};
    if (format == KKH_FORMAT_SNORM10) {
        memcpy(&read, at, 4);
        const int range = component == 3 ? 4 : 1024;
        const int field = (int)((read.bits >> 10 * component) % (unsigned)range);
        return (field >= range / 2 ? field - range : field) / (component == 3 ? 1.0 : 511.0);
    }
    memcpy(&read, at + component * sizes[format], sizes[format]);
    if (format == KKH_FORMAT_FLOAT32 || format == KKH_FORMAT_FLOAT16)
        return format == KKH_FORMAT_FLOAT32 ? read.single : from_half(read.bits);
    if (format == KKH_FORMAT_SNORM8 || format == KKH_FORMAT_SNORM16)
        return (format == KKH_FORMAT_SNORM8 ? read.byte : read.word) / ones[format];
    return read.bits / ones[format];
}

static double expected(const kkh_body *body, kkh_attribute attribute, size_t vertex, size_t component)
{
    switch (attribute) {
    case KKH_ATTRIBUTE_POSITION:
        return component < 3 ? body->positions[3 * vertex + component] : 1.0;
    case KKH_ATTRIBUTE_NORMAL:
        return component < 3 ? body->normals[3 * vertex + component] : 0.0;
    case KKH_ATTRIBUTE_UV:
        return body->uvs[2 * vertex + component];
    case KKH_ATTRIBUTE_TANGENT:
        return body->tangents[4 * vertex + component];
    case KKH_ATTRIBUTE_COLOUR:
        return body->colours ? body->colours[4 * vertex + component] / 255.0 : 1.0;
    case KKH_ATTRIBUTE_JOINTS:
        return body->joints[4 * vertex + component];
    default:
        return body->weights[4 * vertex + component];
    }
}

static void check_element(const kkh_body *body, kkh_vertex_element element, const uint8_t *buffer)
{
    const size_t components = element.format == KKH_FORMAT_SNORM10 ? 4 : element.components;
    const bool weights = element.attribute == KKH_ATTRIBUTE_WEIGHTS;
    const double step = element.format == KKH_FORMAT_FLOAT16 ? 1.0 / 2048
                        : ones[element.format] > 1           ? 1 / ones[element.format]
                                                             : 0;
    for (size_t vertex = 0; vertex < COUNT; vertex++) {
        const uint8_t *start = buffer + vertex * STRIDE;
        double sum = 0.0;
        for (size_t component = 0; component < components; component++) {
            const double value = decode(start + OFFSET, element.format, component);
            const double allowed = (weights && component == 0 ? 1.5 : 0.5) * step + 2e-7;
            assert_true(fabs(value - expected(body, element.attribute, FIRST + vertex, component)) <=
                        allowed);
            sum += value;
        }
        if (weights && ones[element.format] > 1)
            assert_true(fabs(sum - 1.0) < 1e-12);
        for (size_t at = 0; at < STRIDE; at++)
            if (at < OFFSET || at >= OFFSET + components * sizes[element.format])
                assert_int_equal(start[at], UNTOUCHED);
    }
}

static void every_attribute_reads_back_in_every_format(void **state)
{
    (void)state;
    static float tangents[4 * 203];
    for (size_t at = 0; at < KKH_COUNT_OF(tangents); at++)
        tangents[at] = at % 4 < 3 ? kkh_sin((float)at) : at % 8 == 3 ? 1.0f : -1.0f;
    ribbon made;
    ribbon_make(&made, 100, 200);
    made.body.tangents = tangents;
    size_t accepted = 0;
    for (uint32_t mix = 0; mix < 2 * 7 * 10 * 4; mix++) {
        const kkh_vertex_element element = {(kkh_attribute)(mix % 7), (kkh_vertex_format)(mix / 7 % 10),
                                            OFFSET, 1 + mix / 70 % 4};
        uint8_t buffer[COUNT * STRIDE];
        if (mix == 280)
            made.body.colours = NULL;
        if (write_one(&made.body, element, FIRST, COUNT, buffer, NULL) != KKH_OK)
            continue;
        check_element(&made.body, element, buffer);
        accepted++;
    }
    /* The header's formats times its component counts, for each attribute. */
    assert_int_equal(accepted, 2 * (2 * 2 + 5 * 2 + 6 + 5 * 2 + 6 * 2 + 5 + 4));
    kkh_arena_release(&made.arena);
}

static void halves_round_to_the_nearest_even(void **state)
{
    (void)state;
    for (uint32_t bits = 0; bits < 0x7bff; bits++) {
        const float middle = (float)(0.5 * (from_half(bits) + from_half(bits + 1)));
        const float position[3] = {-(float)from_half(bits), middle, nextafterf(middle, 1e9f)};
        const kkh_body body = {.vertex_count = 1, .positions = position};
        const uint16_t halves[3] = {(uint16_t)(bits | 0x8000), (uint16_t)(bits + bits % 2),
                                    (uint16_t)(bits + 1)};
        uint8_t buffer[STRIDE];
        const kkh_vertex_element element = {KKH_ATTRIBUTE_POSITION, KKH_FORMAT_FLOAT16, 0, 0};
        assert_int_equal(write_one(&body, element, 0, 1, buffer, NULL), KKH_OK);
        assert_memory_equal(buffer, halves, sizeof halves);
    }
}

static void refuses_a_wrong_call_and_writes_nothing(void **state)
{
    (void)state;
    static const struct {
        kkh_vertex_element second;
        uint32_t first;
        size_t capacity;
        const char *cause;
    } cases[] = {
        {{KKH_ATTRIBUTE_UV, KKH_FORMAT_FLOAT32, 11, 0}, 0, 48, "UVs overlap the positions"},
        {{KKH_ATTRIBUTE_UV, KKH_FORMAT_FLOAT32, 17, 0}, 0, 48, "past the stride"},
        {{KKH_ATTRIBUTE_UV, KKH_FORMAT_FLOAT32, UINT32_MAX, 0}, 0, 48, "past the stride"},
        {{KKH_ATTRIBUTE_TANGENT, KKH_FORMAT_SNORM8, 12, 0}, 0, 48, "has no tangents"},
        {{KKH_ATTRIBUTE_JOINTS, KKH_FORMAT_UINT8, 12, 0}, 0, 48, "257 joints"},
        {{KKH_ATTRIBUTE_NORMAL, KKH_FORMAT_UNORM8, 12, 0}, 0, 48, "element 1 of the layout: normals cannot"},
        {{(kkh_attribute)7, KKH_FORMAT_FLOAT32, 12, 0}, 0, 48, "unknown"},
        {{KKH_ATTRIBUTE_UV, KKH_FORMAT_FLOAT32, 12, 0}, UINT32_MAX, 48, "range ends past"},
        {{KKH_ATTRIBUTE_UV, KKH_FORMAT_FLOAT32, 12, 0}, 0, 47, "too small"}};
    ribbon made;
    ribbon_make(&made, 4, 257);
    for (size_t index = 0; index < KKH_COUNT_OF(cases); index++) {
        const kkh_vertex_element elements[2] = {{KKH_ATTRIBUTE_POSITION, KKH_FORMAT_FLOAT32, 0, 0},
                                                cases[index].second};
        const kkh_vertex_layout layout = {sizeof layout, elements, 2, 24};
        const uint8_t zeros[48] = {0};
        uint8_t buffer[48] = {0};
        kkh_error error = {0};
        assert_int_not_equal(kkh_body_write_vertices(&made.body, &layout, cases[index].first, 2, buffer,
                                                     cases[index].capacity, &error),
                             KKH_OK);
        assert_contains(error.message, cases[index].cause);
        assert_memory_equal(buffer, zeros, sizeof zeros);
    }
    kkh_arena_release(&made.arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_attribute_reads_back_in_every_format),
                                       cmocka_unit_test(halves_round_to_the_nearest_even),
                                       cmocka_unit_test(refuses_a_wrong_call_and_writes_nothing)};
    return RUN_TESTS(tests);
}
