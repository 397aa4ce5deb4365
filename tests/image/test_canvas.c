#include "support/support.h"

#include "base/random.h"
#include "image/canvas.h"

enum {
    SIDE = 64
};

static kkh_canvas blank(kkh_arena *arena)
{
    kkh_canvas canvas;
    *arena = kkh_arena_make(NULL);
    assert_true(kkh_canvas_create(arena, SIDE, SIDE, (kkh_ink){0}, &canvas));
    return canvas;
}

static float covered_area(const kkh_canvas *canvas)
{
    float area = 0.0f;
    for (uint32_t i = 0; i < canvas->width * canvas->height; i++)
        area += kkh_texel_alpha(canvas->texels[i]);
    return area;
}

static void a_stroke_covers_its_length_times_its_width_at_any_angle(void **state)
{
    (void)state;
    for (int degrees = 0; degrees < 360; degrees += 7) {
        const float angle = (float)degrees * KKH_PI / 180.0f;
        const float width = 1.5f + (float)(degrees % 4);
        kkh_arena arena;
        const kkh_canvas canvas = blank(&arena);
        kkh_pen pen = {
            32.0f - 25.0f * cosf(angle), 32.0f - 25.0f * sinf(angle), width, {.alpha = 0.5f}, 0.3f};
        kkh_canvas_line(&canvas, &pen, 32.3f, 32.3f); /* the joint is not drawn twice */
        kkh_canvas_line(&canvas, &pen, 32.0f + 25.0f * cosf(angle), 32.0f + 25.0f * sinf(angle));
        assert_float_equal(covered_area(&canvas) / (0.5f * 50.0f * width), 1.0f, 0.05f);
        kkh_arena_release(&arena);
    }
}

static void strokes_stay_inside_the_clip(void **state)
{
    (void)state;
    kkh_arena arena;
    kkh_canvas canvas = blank(&arena);
    kkh_canvas_clip(&canvas, 10, 20, 30, 25);
    kkh_random random = {1};
    kkh_pen pen = {.width = 9.0f, .ink = {1.0f, 1.0f, 9.0f, -9.0f}, .round = 0.5f};
    for (int i = 0; i < 3000; i++) {
        const float far = i % 50 == 0 ? 1e9f : 90.0f;
        const float x = kkh_random_between(&random, -far, far);
        kkh_canvas_line(&canvas, &pen, x, kkh_random_between(&random, -far, far));
    }
    for (uint32_t y = 0; y < SIDE; y++)
        for (uint32_t x = 0; x < SIDE; x++)
            assert_true((kkh_texel_alpha(*kkh_canvas_at(&canvas, x, y)) > 0.99f) ==
                        (x >= 10 && x < 40 && y >= 20 && y < 45));
    assert_float_equal(covered_area(&canvas), 30.0f * 25.0f, 1.0f);
    kkh_arena_release(&arena);
}

static void a_curve_bends_and_tapers(void **state)
{
    (void)state;
    kkh_arena arena;
    const kkh_canvas canvas = blank(&arena);
    kkh_canvas_curve(&canvas, (kkh_ink){.alpha = 1.0f},
                     (const kkh_vec3[]){{2.0f, 10.5f, 6.0f}, {32.0f, 30.5f, 3.0f}, {62.0f, 10.5f, 0.0f}});
    assert_true(kkh_texel_alpha(*kkh_canvas_at(&canvas, 32, 20)) > 0.99f);
    assert_true(kkh_texel_alpha(*kkh_canvas_at(&canvas, 32, 10)) == 0.0f);
    float thickness[2] = {0.0f, 0.0f};
    for (uint32_t y = 0; y < SIDE; y++)
        for (uint32_t end = 0; end < 2; end++)
            thickness[end] += kkh_texel_alpha(*kkh_canvas_at(&canvas, end ? 59 : 5, y));
    assert_true(thickness[0] > 5.0f && thickness[1] > 0.0f && thickness[1] < 1.0f);
    kkh_canvas half = canvas;
    const float area = covered_area(&canvas);
    assert_true(kkh_canvas_halve(&arena, &half));
    assert_float_equal(4.0f * covered_area(&half), area, 0.5f);
    assert_true(kkh_texel_alpha(*kkh_canvas_at(&half, 16, 10)) > 0.7f);
    kkh_arena_release(&arena);
}

static void the_images_are_srgb_and_unit_normals_that_face_out_of_a_round_stroke(void **state)
{
    (void)state;
    kkh_arena arena;
    kkh_canvas canvas = blank(&arena);
    kkh_pen pen = {.x = 0.0f, .y = 20.5f, .width = 7.0f, .ink = {0.5f, 1.0f, 1.0f, 0.0f}, .round = 0.5f};
    kkh_canvas_line(&canvas, &pen, SIDE, 20.5f);
    kkh_image normals;
    assert_true(kkh_canvas_normal_map(&arena, &canvas, "normals", &normals));
    const kkh_image colours = kkh_canvas_finish(&canvas, "colours");
    const size_t row = 4 * (size_t)SIDE;
    assert_memory_equal(colours.data + 20 * row, ((const uint8_t[]){188, 188, 188, 255}), 4);
    assert_memory_equal(normals.data, ((const uint8_t[]){128, 128, 255, 255}), 4);
    assert_in_range(normals.data[20 * row], 216, 219); /* 45 degrees to the right */
    assert_true(normals.data[17 * row + 1] > 150 && normals.data[23 * row + 1] < 106);
    for (const uint8_t *texel = normals.data; texel < normals.data + normals.size; texel += 4)
        assert_float_equal(
            kkh_v3_distance(kkh_v3(texel[0], texel[1], texel[2]), kkh_v3(127.5f, 127.5f, 127.5f)), 127.5f,
            2.0f);
    kkh_arena_release(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stroke_covers_its_length_times_its_width_at_any_angle),
        cmocka_unit_test(strokes_stay_inside_the_clip), cmocka_unit_test(a_curve_bends_and_tapers),
        cmocka_unit_test(the_images_are_srgb_and_unit_normals_that_face_out_of_a_round_stroke)};
    return RUN_TESTS(tests);
}
