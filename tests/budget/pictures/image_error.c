/* Each budget beside full detail, at the size that it is meant for, at rest and walking. Adults only. */
#include "budget/audit.h"

#include "viewer/viewer.h"

#include <stdlib.h>

enum {
    PEOPLE = 3,
    TALLEST = 720
};

static viewer_studio *studio;
static kkh_clips *clips;

/* With no human, it draws the empty room. */
static void draw(const kkh_human *human, bool walking, int height, uint8_t *pixels)
{
    static float matrices[16 * 75];
    kkh_transform pose[75];
    kkh_error error;
    const kkh_body *body = kkh_human_body(human);
    viewer_figure *figure = body ? viewer_figure_create(studio, body, NULL) : NULL;
    if (figure && walking) {
        kkh_motion *walk = kkh_motion_bind(clips, kkh_clips_find(clips, "walk"), body, NULL, NULL);
        assert_int_equal(kkh_motion_sample(walk, body->rig, 0.1f, KKH_PLAY_LOOP, pose, NULL), KKH_OK);
        kkh_pose_skinning_matrices(body->rig, pose, matrices);
        viewer_figure_pose(figure, matrices);
        kkh_motion_destroy(walk);
    }
    const viewer_scene scene = {.camera = {{0.0f, 0.95f, 0.0f}, 5.0f, walking ? 0.6f : 0.0f, 0.1f, 0.4f},
                                .figures = &figure,
                                .figure_count = figure != NULL,
                                .smoothing = VIEWER_SUPERSAMPLE,
                                .far_plane = 20.0f};
    assert_ok(viewer_draw_pixels(studio, &scene, height / 2, height, pixels, 2 * (size_t)height, &error),
              error);
    viewer_figure_destroy(figure);
}

/* The mean difference of the channels, in sRGB steps, over the pixels that either person covers. */
static double difference(const kkh_human *first, const kkh_human *second, bool walking, int height)
{
    static uint8_t pictures[3][2 * TALLEST * TALLEST];
    draw(first, walking, height, pictures[0]);
    draw(second, walking, height, pictures[1]);
    draw(NULL, walking, height, pictures[2]);
    double sum = 0.0, count = 0.0;
    for (size_t at = 0; at < 2 * (size_t)height * (size_t)height; at += 4) {
        int apart = 0, from_room = 0;
        for (size_t byte = at; byte < at + 3; byte++) {
            apart += abs(pictures[0][byte] - pictures[1][byte]);
            from_room +=
                abs(pictures[0][byte] - pictures[2][byte]) + abs(pictures[1][byte] - pictures[2][byte]);
        }
        sum += from_room > 0 ? apart / 3.0 : 0.0;
        count += from_room > 0;
    }
    return sum / count;
}

static void each_budget_looks_like_full_detail(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        int height; /* of the picture, which spans 2 m */
        double bound;
    } cases[] = {{"desktop", TALLEST, 4.0}, {"mobile", 360, 9.0}, {"crowd", 120, 12.0}};
    if (!studio)
        test_lacks("OpenGL");
    double sums[3][2] = {{0.0}}, strangers = 0.0;
    kkh_human *full[PEOPLE];
    for (uint32_t person = 0; person < PEOPLE; person++) {
        const kkh_look look = dressed_look(person + 2);
        assert_false(kkh_look_is_minor(&look));
        full[person] = must_bake(&look, (kkh_bake_options){.skeleton = KKH_SKELETON_UAL});
        for (kkh_budget_name name = 0; name <= KKH_BUDGET_CROWD; name++) {
            kkh_human *human = must_bake(&look, (kkh_bake_options){.budgets = {kkh_budget_named(name)}});
            for (int walking = 0; walking < 2; walking++)
                sums[name][walking] += difference(full[person], human, walking, cases[name].height) / PEOPLE;
            kkh_human_destroy(human);
        }
    }
    for (uint32_t person = 0; person < PEOPLE; person++)
        strangers += difference(full[person], full[(person + 1) % PEOPLE], false, 120) / PEOPLE;
    print_message("two different people: %.1f\n", strangers);
    for (size_t at = 0; at < 3; at++)
        print_message("%s: %.1f at rest, %.1f walking\n", cases[at].name, sums[at][0], sums[at][1]);
    for (size_t at = 0; at < 3; at++)
        assert_true(sums[at][0] < cases[at].bound && sums[at][1] < cases[at].bound &&
                    cases[at].bound < strangers / 2);
    for (uint32_t person = 0; person < PEOPLE; person++)
        kkh_human_destroy(full[person]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_budget_looks_like_full_detail)};
    studio = viewer_create_headless(NULL, NULL);
    clips = kkh_clips_builtin(NULL, NULL);
    const int status = RUN_TESTS(tests);
    kkh_clips_destroy(clips);
    viewer_destroy(studio);
    return status;
}
