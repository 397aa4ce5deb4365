/* The GL viewer, judged by its pixels. */
#include "io/ribbon.h"
#include "support/support.h"

#include "base/maths.h"
#include "image/png_write.h"
#include "viewer/viewer.h"

#include <stb_image.h>
#include <stdlib.h>
#include <string.h>

enum {
    SIDE = 96,
    JOINTS = 300
};

typedef struct picture {
    uint8_t at[SIDE][SIDE][4];
} picture;

static viewer_studio *shared_studio;
static const viewer_camera front = {.target = {0.0f, 0.5f, 0.0f}, .distance = 5.0f, .field_of_view = 0.4f};

static viewer_figure *upload(const kkh_body *body)
{
    kkh_error error;
    if (!shared_studio)
        shared_studio = viewer_create_headless(NULL, &error);
    if (!shared_studio)
        test_lacks(error.message);
    viewer_figure *figure = viewer_figure_create(shared_studio, body, &error);
    assert_non_null(figure);
    return figure;
}

static picture draw_scene(const viewer_scene *scene)
{
    picture drawn;
    kkh_error error;
    assert_ok(viewer_draw_pixels(shared_studio, scene, SIDE, SIDE, &drawn.at[0][0][0], 4 * SIDE, &error),
              error);
    return drawn;
}

static picture draw(viewer_figure *figure)
{
    return draw_scene(&(viewer_scene){.camera = front, .figures = &figure, .figure_count = 1});
}

static picture draw_fresh(const kkh_body *body)
{
    viewer_figure *figure = upload(body);
    const picture drawn = draw(figure);
    viewer_figure_destroy(figure);
    return drawn;
}

/* The pixels that differ by more than rounding. */
static int differences(picture a, picture b)
{
    int count = 0;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            count += abs(a.at[y][x][0] - b.at[y][x][0]) + abs(a.at[y][x][2] - b.at[y][x][2]) > 8;
    return count;
}

static void skinning_and_morphs_match_the_cpu(void **state)
{
    (void)state;
    ribbon made;
    ribbon_make(&made, 50, JOINTS);
    viewer_figure *figure = upload(&made.body);
    const picture at_rest = draw(figure);
    static float matrices[JOINTS][16];
    for (int joint = 0; joint < JOINTS; joint++) {
        matrices[joint][0] = matrices[joint][5] = matrices[joint][10] = matrices[joint][15] = 1.0f;
        matrices[joint][12] = joint < 256 ? 0.1f : -0.3f;
    }
    const float weights[2] = {0.02f, 0.0f};
    viewer_figure_pose(figure, matrices[0]);
    viewer_figure_morph(figure, weights);
    const picture posed = draw(figure);

    float positions[3 * 103];
    float normals[3 * 103];
    const kkh_skinning skinning = {.size = sizeof skinning,
                                   .matrices = matrices[0],
                                   .morph_weights = weights,
                                   .positions = positions,
                                   .normals = normals};
    assert_int_equal(kkh_skin(&made.body, &skinning, NULL), KKH_OK);
    assert_true(differences(posed, at_rest) > 300);
    assert_true(viewer_figure_replace(figure, (kkh_range){0, 103}, positions, normals, true));
    assert_true(differences(posed, draw(figure)) < 10);
    assert_false(viewer_figure_replace(figure, (kkh_range){1, 103}, positions, normals, true));
    viewer_figure_destroy(figure);
    kkh_arena_release(&made.arena);
}

static void a_change_uploads_only_its_ranges(void **state)
{
    (void)state;
    ribbon made;
    ribbon_make(&made, 50, 4);
    viewer_figure *figure = upload(&made.body);
    const picture before = draw(figure);
    for (int vertex = 20; vertex < 50; vertex++)
        made.positions[3 * vertex] *= 0.3f;
    const uint64_t uploaded = viewer_uploaded_bytes(shared_studio);
    const kkh_changes changes = {.range_count = 2, .ranges = {{20, 10}, {30, 20}}};
    assert_int_equal(viewer_figure_apply(figure, &changes, NULL), KKH_OK);
    assert_int_equal(viewer_uploaded_bytes(shared_studio) - uploaded, 30 * 24);
    assert_true(differences(draw(figure), before) > 100);
    assert_int_equal(differences(draw(figure), draw_fresh(&made.body)), 0);

    made.body.surface_count = 1;
    made.body.colours = NULL;
    assert_int_equal(viewer_figure_apply(figure, &(kkh_changes){.rebuilt = true}, NULL), KKH_OK);
    assert_int_equal(differences(draw(figure), draw_fresh(&made.body)), 0);
    viewer_figure_destroy(figure);
    kkh_arena_release(&made.arena);
}

static void dark_and_light_skin_show_as_given(void **state)
{
    (void)state;
    static const uint8_t tones[][3] = {{62, 40, 30}, {141, 85, 56}, {198, 136, 99}, {240, 204, 180}};
    ribbon made;
    ribbon_make(&made, 50, 4);
    made.body.colours = NULL;
    for (size_t tone = 0; tone < KKH_COUNT_OF(tones); tone++) {
        for (int channel = 0; channel < 3; channel++)
            made.materials[0].colour[channel] = kkh_srgb_to_linear((float)tones[tone][channel] / 255.0f);
        const picture drawn = draw_fresh(&made.body);
        for (int channel = 0; channel < 3; channel++) {
            int sum = 0;
            for (int y = 40; y < 56; y++)
                sum += drawn.at[y][SIDE / 2][channel];
            assert_in_range(sum / 16, tones[tone][channel] - 16, tones[tone][channel] + 16);
        }
    }
    kkh_arena_release(&made.arena);
}

static void marks_are_drawn_over_the_figure(void **state)
{
    (void)state;
    ribbon made;
    ribbon_make(&made, 50, 4);
    viewer_figure *figure = upload(&made.body);
    const viewer_mark behind = {{0.0f, 0.5f, -1.0f}, {0.0f, 0.5f, -1.0f}, {0.0f, 1.0f, 0.0f}, 8.0f};
    const picture drawn = draw_scene(&(viewer_scene){
        .camera = front, .figures = &figure, .figure_count = 1, .marks = &behind, .mark_count = 1});
    assert_memory_equal(drawn.at[SIDE / 2][SIDE / 2], "\0\377\0\377", 4);
    assert_in_range(differences(drawn, draw(figure)), 40, 110);
    viewer_figure_destroy(figure);
    kkh_arena_release(&made.arena);
}

/* Red less blue in the picture's middle, where a red ribbon of this alpha stands before the grey backdrop. */
static int red_through(ribbon *made, kkh_alpha_mode mode, float alpha, viewer_smoothing smoothing)
{
    made->materials[0] = (kkh_material){
        .colour = {1.0f, 0.0f, 0.0f, alpha}, .roughness = 1.0f, .alpha_mode = mode, .alpha_cutoff = 0.5f};
    viewer_figure *figure = upload(&made->body);
    const picture drawn = draw_scene(
        &(viewer_scene){.camera = front, .figures = &figure, .figure_count = 1, .smoothing = smoothing});
    viewer_figure_destroy(figure);
    return drawn.at[SIDE / 2][SIDE / 2][0] - drawn.at[SIDE / 2][SIDE / 2][2];
}

static void masks_and_blends_with_any_smoothing(void **state)
{
    (void)state;
    ribbon made;
    ribbon_make(&made, 50, 4);
    made.body.colours = NULL;
    made.body.surface_count = 1;
    for (int each = VIEWER_MULTISAMPLE; each <= VIEWER_NO_SMOOTHING; each++) {
        const viewer_smoothing smoothing = (viewer_smoothing)each;
        const int solid = red_through(&made, KKH_ALPHA_OPAQUE, 0.0f, smoothing);
        assert_true(solid > 150);
        assert_int_equal(red_through(&made, KKH_ALPHA_MASK, 0.6f, smoothing), solid);
        assert_true(red_through(&made, KKH_ALPHA_MASK, 0.4f, smoothing) < 0);
        assert_int_equal(red_through(&made, KKH_ALPHA_BLEND, 1.0f, smoothing), solid);
        assert_in_range(red_through(&made, KKH_ALPHA_BLEND, 0.5f, smoothing), solid / 2 - 10, solid / 2);
    }
    kkh_arena_release(&made.arena);
}

static void another_decoder_reads_our_pngs(void **state)
{
    (void)state;
    enum {
        WIDTH = 257,
        HEIGHT = 130
    }; /* noise of more than one chunk */
    static uint8_t pixels[4 * WIDTH * HEIGHT];
    for (int opaque = 0; opaque < 2; opaque++) {
        uint32_t noise = 1;
        for (size_t at = 0; at < sizeof pixels; at++) {
            noise = noise * 1664525u + 1013904223u;
            pixels[at] = opaque && at % 4 == 3 ? 255 : (uint8_t)(noise >> 24);
        }
        kkh_writer png = {.arena = kkh_arena_make(NULL)};
        kkh_png_write(&png, pixels, WIDTH, HEIGHT);
        int width = 0;
        int height = 0;
        int channels = 0;
        uint8_t *read = stbi_load_from_memory(png.data, (int)png.size, &width, &height, &channels, 4);
        assert_true(read && width == WIDTH && height == HEIGHT && channels == 4 - opaque);
        assert_memory_equal(read, pixels, sizeof pixels);
        stbi_image_free(read);
        kkh_arena_release(&png.arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_change_uploads_only_its_ranges),
                                       cmocka_unit_test(dark_and_light_skin_show_as_given),
                                       cmocka_unit_test(marks_are_drawn_over_the_figure),
                                       cmocka_unit_test(masks_and_blends_with_any_smoothing),
                                       cmocka_unit_test(another_decoder_reads_our_pngs),
                                       cmocka_unit_test(skinning_and_morphs_match_the_cpu)};
    const int status = RUN_TESTS(tests);
    viewer_destroy(shared_studio);
    return status;
}
