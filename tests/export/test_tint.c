/* A surface looks the same once its vertex colours are in its textures. */
#include "base/maths.h"
#include "export/tint/tint.h"
#include "geometry/triangles.h"
#include "io/ribbon.h"
#include "support/support.h"

#include <stdio.h>
#include <string.h>

/* In sRGB steps, as means over a surface. */
typedef struct difference {
    float area;
    float baked;   /* between the body and the file */
    float dropped; /* if the vertex colours were merely left out */
    float normals;
} difference;

/* At the middle of a triangle, from 0 to 1. */
static float texel_at(const kkh_primitive *primitive, const kkh_image *image, size_t triangle, size_t channel)
{
    size_t place[2];
    if (!image)
        return 1.0f;
    for (size_t axis = 0; axis < 2; axis++) {
        float uv = 0.0f;
        for (size_t corner = 0; corner < 3; corner++)
            uv += primitive->uvs[2 * (size_t)primitive->indices[3 * triangle + corner] + axis] / 3.0f;
        const float size = (float)(axis ? image->height : image->width);
        place[axis] = (size_t)kkh_min((uv - floorf(uv)) * size, size - 1.0f);
    }
    return (float)image->data[4 * (place[1] * image->width + place[0]) + channel] / 255.0f;
}

static float shown(const kkh_primitive *primitive, size_t triangle, size_t channel, bool with_colours)
{
    float tint = with_colours && primitive->colours ? 0.0f : 1.0f;
    for (size_t corner = 0; with_colours && primitive->colours && corner < 3; corner++)
        tint += (float)primitive->colours[4 * (size_t)primitive->indices[3 * triangle + corner] + channel] /
                765.0f;
    const float texel =
        kkh_srgb_to_linear(texel_at(primitive, primitive->material.colour_image, triangle, channel));
    return 255.0f * kkh_linear_to_srgb(primitive->material.colour[channel] * texel * tint);
}

static difference compare(const kkh_primitive *before, const kkh_primitive *after)
{
    difference sums = {0};
    for (size_t triangle = 0; triangle < before->index_count / 3; triangle += 3) {
        kkh_vec3 corners[3];
        for (size_t at = 0; at < 3; at++) {
            const uint32_t vertex = before->sources[before->indices[3 * triangle + at]];
            assert_int_equal(after->sources[after->indices[3 * triangle + at]], vertex);
            corners[at] = kkh_v3_at(before->body->positions, vertex);
        }
        const float area = kkh_v3_length(kkh_area_normal(corners[0], corners[1], corners[2]));
        for (size_t channel = 0; channel < 3; channel++) {
            const float right = shown(before, triangle, channel, true);
            sums.area += area;
            sums.baked += area * fabsf(shown(after, triangle, channel, false) - right);
            sums.dropped += area * fabsf(shown(before, triangle, channel, false) - right);
            sums.normals += area * 255.0f *
                            fabsf(texel_at(after, after->material.normal_image, triangle, channel) -
                                  texel_at(before, before->material.normal_image, triangle, channel));
        }
    }
    return (difference){sums.area, sums.baked / sums.area, sums.dropped / sums.area,
                        sums.normals / sums.area};
}

static difference bake_surface(const kkh_body *body, const kkh_surface *surface, kkh_tint_result *result)
{
    kkh_arena arena = kkh_arena_make(NULL);
    uint32_t *room = KKH_NEW(&arena, uint32_t, body->vertex_count);
    kkh_primitive before;
    kkh_primitive after;
    kkh_error error;
    assert_ok(kkh_primitive_make(&arena, body, surface, room, &before, &error), error);
    assert_ok(kkh_primitive_make(&arena, body, surface, room, &after, &error), error);
    *result = kkh_bake_tint(&arena, &after);
    assert_null(after.colours);
    const difference found = compare(&before, &after);
    kkh_arena_release(&arena);
    return found;
}

static void random_people_keep_their_colours(void **state)
{
    (void)state;
    difference all = {0};
    float worst = 0.0f;
    for (uint64_t seed = 0; seed < 6; seed++) {
        kkh_error error;
        kkh_look *look = kkh_look_create(test_pack(), &error);
        assert_ok(kkh_look_randomise(look, seed, NULL, &error), error);
        kkh_human *human = kkh_bake(
            look, &(kkh_bake_options){.size = sizeof(kkh_bake_options), .lod = seed < 5 ? 0 : 2}, &error);
        const kkh_body *body = kkh_human_body(human);
        assert_non_null(body);
        for (const kkh_surface *surface = body->surfaces; surface < body->surfaces + body->surface_count;
             surface++) {
            kkh_tint_result result = KKH_TINT_IN_PLACE;
            if (surface->index_count == 0)
                continue;
            const difference found = bake_surface(body, surface, &result);
            if (strcmp(surface->name, "skin") == 0)
                assert_int_equal(result, KKH_TINT_IN_PLACE);
            if (found.baked > 9.0f || found.normals > 2.0f)
                fail_msg("%s of %u: colours off by %.1f, normals by %.1f", surface->name, (unsigned)seed,
                         (double)found.baked, (double)found.normals);
            worst = kkh_max(worst, found.baked);
            all = (difference){all.area + found.area, all.baked + found.area * found.baked,
                               all.dropped + found.area * found.dropped, 0.0f};
        }
        kkh_human_destroy(human);
        kkh_look_destroy(look);
    }
    printf("sRGB steps: mean %.2f, worst surface %.2f; with the colours dropped, mean %.2f\n",
           (double)(all.baked / all.area), (double)worst, (double)(all.dropped / all.area));
    assert_true(all.baked / all.area < 3.0f);
    assert_true(all.baked < 0.25f * all.dropped);
}

/* The ribbon's image is two pixels wide, and its UVs are scaled to repeat it up to hundreds of times. */
static void any_image_and_uvs_survive_each_failed_allocation(void **state)
{
    (void)state;
    static const float repeats[] = {0.0f, 1.0f, 30.0f, 499.0f, 1e6f};
    for (size_t trial = 0; trial < KKH_COUNT_OF(repeats); trial++) {
        ribbon made;
        ribbon_make(&made, 4, 2);
        made.body.made = &(kkh_made){.producer = KKH_MADE_FROM_LOOK};
        float *uvs = (float *)made.body.uvs;
        for (size_t at = 0; at < 2 * (size_t)made.body.vertex_count; at++)
            uvs[at] *= repeats[trial];
        for (size_t fail_at = trial == 3 ? 1000 : 1, reached = true; reached; fail_at++) {
            test_heap heap = {.fail_at = fail_at};
            const kkh_glb_options options = {.size = sizeof options, .allocator = test_allocator(&heap)};
            kkh_buffer *file = kkh_body_save_glb_memory(&made.body, &options, NULL);
            reached = heap.allocations >= fail_at;
            assert_int_equal(file == NULL, reached);
            if (file)
                assert_int_equal(strstr((const char *)kkh_buffer_data(file) + 20, "COLOR_0") != NULL,
                                 trial == 4);
            kkh_buffer_destroy(file);
            assert_int_equal(heap.live_bytes, 0);
        }
        kkh_arena_release(&made.arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_people_keep_their_colours),
                                       cmocka_unit_test(any_image_and_uvs_survive_each_failed_allocation)};
    return RUN_TESTS(tests);
}
