/* What the hair's tests share: people with hair, and a measure of the body that owes nothing to the hair's
 * own colliders. */
#ifndef KKH_TESTS_SUPPORT_HAIR_H
#define KKH_TESTS_SUPPORT_HAIR_H

#include "base/error.h"
#include "base/maths.h"
#include "support/people.h"

#include <stdlib.h>
#include <string.h>

/* The default person for seed 0, and otherwise a random adult, undressed and shaved, with the style as its
 * recipe has it. */
static inline kkh_look *look_with(const char *style, uint64_t seed)
{
    kkh_error error;
    kkh_look *look = kkh_look_create(test_pack(), &error);
    assert_non_null(look);
    if (seed != 0)
        assert_ok(kkh_look_randomise(look, seed, NULL, &error), error);
    while (kkh_look_get_garment(look, 0, NULL))
        assert_int_equal(kkh_look_take_off(look, kkh_look_get_garment(look, 0, NULL)), KKH_OK);
    assert_ok(kkh_look_set_hair(look, style, &error), error);
    static const char *const numbers[] = {"length", "fringe", "parting", "hairline"};
    for (size_t i = 0; i < KKH_COUNT_OF(numbers); i++)
        assert_ok(kkh_look_set_property(look, KKH_LOOK_HAIR, NULL, numbers[i], NULL, &error), error);
    assert_int_equal(kkh_look_remove_item(look, KKH_LOOK_BEARD, NULL), KKH_OK);
    return look;
}

/* With a plain face, which is quicker. */
static inline kkh_human *bake_with(const kkh_look *look, kkh_bake_options options)
{
    options.flags |= KKH_BAKE_PLAIN_FACE;
    return must_bake(look, options);
}

/* With its whole skin, to measure against. */
static inline kkh_human *bake_style(const char *style, uint64_t seed)
{
    kkh_look *look = look_with(style, seed);
    kkh_human *human = bake_with(look, (kkh_bake_options){.flags = KKH_BAKE_NO_BASE_LAYER});
    kkh_look_destroy(look);
    return human;
}

/* The cap is the first of the two, and the hair the second. */
static inline const kkh_surface *hair_surface(const kkh_body *body, uint32_t which)
{
    for (uint32_t i = 0; i + which < body->surface_count; i++)
        if (strcmp(body->surfaces[i].name, "hair") == 0)
            return &body->surfaces[i + which];
    fail_msg("the body has no hair");
    return body->surfaces;
}

static inline kkh_hair *hair_of(const kkh_human *human)
{
    kkh_error error;
    kkh_hair *hair = kkh_hair_create(human, NULL, &error);
    if (!hair)
        fail_msg("%s", error.message);
    return hair;
}

static inline size_t point_count(const kkh_hair *hair)
{
    return (size_t)kkh_hair_guides(hair)->guide_count * kkh_hair_guides(hair)->points_per_guide;
}

static inline uint32_t hair_triangles(const kkh_body *body)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < body->surface_count; i++)
        if (strcmp(body->surfaces[i].name, "hair") == 0)
            count += body->surfaces[i].index_count / 3;
    return count;
}

enum {
    SOLID_SIDE = 96
};

/* A surface's triangles, sorted into columns along z. */
typedef struct solid {
    const float *positions;
    const uint32_t *indices;
    kkh_vec3 low;
    float cell;
    uint32_t starts[SOLID_SIDE * SOLID_SIDE + 2];
    uint32_t *triangles;
} solid;

static inline uint32_t solid_cell(const solid *it, float value, float low)
{
    return (uint32_t)kkh_clamp((value - low) / it->cell, 0.0f, SOLID_SIDE - 1);
}

/* It can measure distances up to `reach`, and only above `lowest`. */
static inline solid *solid_create(const kkh_body *body, const float *positions, const kkh_surface *surface,
                                  float lowest, float reach)
{
    solid *it = calloc(1, sizeof *it);
    it->positions = positions;
    it->indices = body->indices + surface->first_index;
    it->cell = (body->bounds_max[1] - lowest + 0.1f) / SOLID_SIDE;
    it->low = kkh_v3(-0.5f * SOLID_SIDE * it->cell, lowest, 0.0f);
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < surface->index_count; i += 3) {
            const kkh_vec3 a = kkh_v3_at(positions, it->indices[i]);
            const kkh_vec3 b = kkh_v3_at(positions, it->indices[i + 1]);
            const kkh_vec3 c = kkh_v3_at(positions, it->indices[i + 2]);
            const kkh_vec3 low = kkh_v3_min(a, kkh_v3_min(b, c));
            const kkh_vec3 high = kkh_v3_max(a, kkh_v3_max(b, c));
            if (high.y < lowest - reach)
                continue;
            for (uint32_t y = solid_cell(it, low.y - reach, lowest);
                 y <= solid_cell(it, high.y + reach, lowest); y++) {
                for (uint32_t x = solid_cell(it, low.x - reach, it->low.x);
                     x <= solid_cell(it, high.x + reach, it->low.x); x++) {
                    if (pass == 0)
                        it->starts[y * SOLID_SIDE + x + 2]++;
                    else
                        it->triangles[it->starts[y * SOLID_SIDE + x + 1]++] = i;
                }
            }
        }
        for (size_t cell = 1; pass == 0 && cell < KKH_COUNT_OF(it->starts); cell++)
            it->starts[cell] += it->starts[cell - 1];
        if (pass == 0)
            it->triangles = calloc(it->starts[SOLID_SIDE * SOLID_SIDE + 1] + 1, sizeof *it->triangles);
    }
    return it;
}

static inline void solid_destroy(solid *it)
{
    free(it->triangles);
    free(it);
}

static inline float distance_to_triangle(const kkh_vec3 corners[3], kkh_vec3 point)
{
    const kkh_vec3 normal =
        kkh_v3_unit(kkh_v3_cross(kkh_v3_sub(corners[1], corners[0]), kkh_v3_sub(corners[2], corners[0])));
    float nearest = INFINITY;
    bool over = true;
    for (uint32_t i = 0; i < 3; i++) {
        const kkh_vec3 edge = kkh_v3_sub(corners[(i + 1) % 3], corners[i]);
        const kkh_vec3 offset = kkh_v3_sub(point, corners[i]);
        const float share = kkh_clamp(kkh_v3_dot(offset, edge) / kkh_v3_dot(edge, edge), 0.0f, 1.0f);
        nearest = kkh_min(nearest, kkh_v3_length(kkh_v3_add_scaled(offset, edge, -share)));
        over &= kkh_v3_dot(kkh_v3_cross(edge, offset), normal) > 0.0f;
    }
    return over ? fabsf(kkh_v3_dot(kkh_v3_sub(point, corners[0]), normal)) : nearest;
}

/* Calls a point inside if the first triangle on a ray from it, forward and backward alike, faces away.
 * `distance` is exact up to the solid's reach. */
static inline bool solid_contains(const solid *it, kkh_vec3 point, float *distance)
{
    const uint32_t cell =
        solid_cell(it, point.y, it->low.y) * SOLID_SIDE + solid_cell(it, point.x, it->low.x);
    float nearest[2] = {INFINITY, INFINITY};
    bool leaves[2] = {false, false};
    for (uint32_t at = it->starts[cell]; at < it->starts[cell + 1]; at++) {
        kkh_vec3 c[3];
        for (uint32_t i = 0; i < 3; i++)
            c[i] = kkh_v3_sub(kkh_v3_at(it->positions, it->indices[it->triangles[at] + i]), point);
        const kkh_vec3 shares =
            kkh_v3(kkh_v3_cross(c[1], c[2]).z, kkh_v3_cross(c[2], c[0]).z, kkh_v3_cross(c[0], c[1]).z);
        const float area = shares.x + shares.y + shares.z;
        if (area == 0.0f || shares.x * area < 0.0f || shares.y * area < 0.0f || shares.z * area < 0.0f)
            continue;
        const float z = kkh_v3_dot(shares, kkh_v3(c[0].z, c[1].z, c[2].z)) / area;
        if (fabsf(z) < nearest[z > 0.0f]) {
            nearest[z > 0.0f] = fabsf(z);
            leaves[z > 0.0f] = (area > 0.0f) == (z > 0.0f);
        }
    }
    const bool inside = leaves[0] && leaves[1];
    const bool wanted = inside || *distance < 0.0f;
    *distance = INFINITY;
    for (uint32_t at = it->starts[cell]; wanted && at < it->starts[cell + 1]; at++) {
        const uint32_t *corners = it->indices + it->triangles[at];
        const kkh_vec3 c[3] = {kkh_v3_at(it->positions, corners[0]), kkh_v3_at(it->positions, corners[1]),
                               kkh_v3_at(it->positions, corners[2])};
        *distance = kkh_min(*distance, distance_to_triangle(c, point));
    }
    return inside;
}

static inline float solid_distance(const solid *it, kkh_vec3 point)
{
    float distance = -1.0f;
    solid_contains(it, point, &distance);
    return distance;
}

/* The share of the points that are more than 2 mm inside a surface of the body, posed as `positions`. */
static inline double share_inside(const kkh_body *body, const float *positions, const kkh_surface *surface,
                                  const float *points, size_t count)
{
    float lowest = INFINITY;
    for (size_t i = 0; i < count; i++)
        lowest = kkh_min(lowest, kkh_v3_at(points, i).y);
    solid *it = solid_create(body, positions, surface, lowest, 0.002f);
    size_t inside = 0;
    for (size_t i = 0; i < count; i++) {
        float depth = 0.0f;
        inside += solid_contains(it, kkh_v3_at(points, i), &depth) && depth > 0.002f;
    }
    solid_destroy(it);
    return (double)inside / (double)count;
}

#endif
