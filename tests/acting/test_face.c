/* The face animator, judged by where it puts the vertices. */
#include "anim/posing.h"
#include "support/people.h"

#include "geometry/box.h"
#include "geometry/triangles.h"

#include <stdlib.h>
#include <string.h>

enum {
    STILL = KKH_FACE_NO_BLINKS | KKH_FACE_NO_SACCADES
};

typedef struct stage {
    kkh_human *human;
    const kkh_body *body;
    test_heap heap;
    kkh_face_animator *animator;
    posed pose;
    float weights[128];
    float *positions;
} stage;

/* With morphs on UAL's skeleton, or else with face bones. */
static stage *open_stage(const kkh_look *look, bool with_morphs, uint32_t flags, uint64_t seed)
{
    kkh_error error;
    stage *on = calloc(1, sizeof *on);
    on->human = must_bake(
        look, (kkh_bake_options){.skeleton = with_morphs, .flags = with_morphs ? KKH_BAKE_FACE_SHAPES : 0});
    on->body = kkh_human_body(on->human);
    on->positions = calloc(on->body->vertex_count, 3 * sizeof(float));
    const kkh_face_animator_options options = {sizeof options, test_allocator(&on->heap), seed, flags};
    on->animator = kkh_face_animator_create(on->body, &options, &error);
    if (!on->animator)
        fail_msg("%s", error.message);
    on->heap.allocations = 0;
    pose_at_rest(&on->pose, on->body->rig);
    return on;
}

static void close_stage(stage *on)
{
    assert_int_equal(on->heap.allocations, 0);
    kkh_face_animator_destroy(on->animator);
    assert_int_equal(on->heap.live_bytes, 0);
    kkh_human_destroy(on->human);
    free(on->positions);
    free(on);
}

static void step(stage *on, float seconds, int times)
{
    kkh_error error;
    for (int at = 0; at < times; at++) {
        memcpy(on->pose.local, on->body->rig->rest, on->body->rig->joint_count * sizeof(kkh_transform));
        assert_ok(kkh_face_animator_step(on->animator, seconds, on->pose.local, on->weights, &error), error);
    }
}

static void skin(stage *on)
{
    static float matrices[16 * MOST_JOINTS];
    kkh_error error;
    kkh_pose_skinning_matrices(on->body->rig, on->pose.local, matrices);
    const kkh_skinning skinning = {.size = sizeof skinning,
                                   .matrices = matrices,
                                   .morph_weights = on->body->morph_count ? on->weights : NULL,
                                   .positions = on->positions};
    assert_ok(kkh_skin(on->body, &skinning, &error), error);
    pose_update(&on->pose);
}

static float weight_of(const stage *on, const char *name)
{
    for (uint32_t at = 0; at < on->body->morph_count; at++)
        if (strcmp(on->body->morphs[at].name, name) == 0)
            return on->weights[at];
    fail_msg("no morph is called %s", name);
    return 0.0f;
}

static kkh_look plain_look(void)
{
    kkh_look look;
    kkh_look_init(&look, test_makehuman_pack());
    return look;
}

static void blinks_keep_a_human_rhythm_at_any_frame_rate(void **state)
{
    (void)state;
    const kkh_look look = plain_look();
    int counts[3] = {0};
    float firsts[3] = {0};
    for (size_t run = 0; run < 3; run++) {
        const int rate = run == 1 ? 50 : 25;
        stage *on = open_stage(&look, true, KKH_FACE_NO_SACCADES, run / 2);
        for (int frame = 0, was_shut = 0; frame < 300 * rate; frame++) {
            assert_int_equal(
                kkh_face_animator_step(on->animator, 1.0f / (float)rate, NULL, on->weights, NULL), KKH_OK);
            const int is_shut = weight_of(on, "eyeBlinkLeft") == 1.0f;
            if (is_shut && !was_shut && counts[run]++ == 0)
                firsts[run] = (float)frame / (float)rate;
            was_shut = is_shut;
        }
        assert_in_range(counts[run], 5 * 13, 5 * 22);
        close_stage(on);
    }
    assert_int_equal(counts[0], counts[1]);
    assert_true(fabsf(firsts[0] - firsts[1]) < 0.05f && fabsf(firsts[0] - firsts[2]) > 0.05f);
}

static const kkh_surface *surface_named(const kkh_body *body, const char *name)
{
    for (uint32_t at = 0; at < body->surface_count; at++)
        if (strcmp(body->surfaces[at].name, name) == 0)
            return &body->surfaces[at];
    fail_msg("no surface is called %s", name);
    return NULL;
}

/* An eye looks along +Z at rest, and turns as the line from its middle to its foremost vertex does. */
static float degrees_off_target(const stage *on, size_t side, kkh_vec3 target)
{
    const kkh_surface *eyes = surface_named(on->body, "eyes");
    kkh_vec3 sums[2] = {{0.0f, 0.0f, 0.0f}, {0.0f, 0.0f, 0.0f}};
    uint32_t front = KKH_NONE;
    float count = 0.0f;
    for (uint32_t at = 0; at < eyes->index_count; at++) {
        const uint32_t vertex = on->body->indices[eyes->first_index + at];
        const kkh_vec3 rest = kkh_v3_at(on->body->positions, vertex);
        if ((rest.x < 0.0f) != (side == 1))
            continue;
        front = front == KKH_NONE || rest.z > kkh_v3_at(on->body->positions, front).z ? vertex : front;
        sums[0] = kkh_v3_add(sums[0], kkh_v3_at(on->positions, vertex));
        sums[1] = kkh_v3_add(sums[1], rest);
        count += 1.0f;
    }
    const kkh_vec3 middle = kkh_v3_scale(sums[0], 1.0f / count);
    const kkh_vec3 before = kkh_v3_add_scaled(kkh_v3_at(on->body->positions, front), sums[1], -1.0f / count);
    const kkh_quat turn = kkh_quat_between(kkh_v3_unit(before),
                                           kkh_v3_unit(kkh_v3_sub(kkh_v3_at(on->positions, front), middle)));
    return degrees_between(kkh_quat_rotate(turn, kkh_v3(0.0f, 0.0f, 1.0f)), kkh_v3_sub(target, middle));
}

static void eyes_head_and_neck_share_the_gaze(void **state)
{
    (void)state;
    static const kkh_vec3 targets[] = {{0.0f, 1.55f, 0.5f},
                                       {2.0f, 1.5f, 2.0f},
                                       {-2.0f, 1.6f, 0.2f},
                                       {0.5f, 0.2f, 1.2f},
                                       {-0.4f, 2.6f, 1.2f}};
    const kkh_look look = plain_look();
    for (size_t run = 0; run < 4; run++) {
        const bool eyes_only = run >= 2;
        stage *on = open_stage(&look, run % 2, STILL | (eyes_only ? KKH_FACE_NO_HEAD_TURN : 0), 0);
        static posed rest;
        pose_at_rest(&rest, on->body->rig);
        for (size_t at = 0; at < KKH_COUNT_OF(targets); at++) {
            const kkh_vec3 target =
                eyes_only ? kkh_v3_lerp(kkh_v3(0.0f, 1.55f, 3.0f), targets[at], 0.35f) : targets[at];
            assert_int_equal(
                kkh_face_animator_look_at(on->animator, (float[]){target.x, target.y, target.z}, NULL),
                KKH_OK);
            step(on, 0.05f, 30);
            skin(on);
            for (size_t side = 0; side < 2; side++)
                assert_at_most(degrees_off_target(on, side, target), 1.5f, "an eye's angle from the target");
            assert_at_most(degrees_apart(change_of(&on->pose, &rest, HEAD, 0), KKH_QUAT_IDENTITY),
                           eyes_only ? 0.1f : 72.0f, "the head's turn");
        }
        assert_int_equal(kkh_face_animator_look_at(on->animator, (float[]){0.1f, 1.5f, -3.0f}, NULL), KKH_OK);
        step(on, 100.0f, 1);
        skin(on);
        assert_at_most(degrees_off_target(on, 0, kkh_v3(0.0f, 1.55f, 100.0f)), 1.0f,
                       "the angle from straight ahead");
        close_stage(on);
    }
}

static void emotions_blend_and_fade(void **state)
{
    (void)state;
    kkh_error error;
    const kkh_look look = plain_look();
    stage *on = open_stage(&look, true, STILL, 0);
    assert_ok(kkh_face_animator_feel(on->animator, " Happy", 1.0f, 1.0f, &error), error);
    step(on, 0.25f, 2);
    const float half = weight_of(on, "mouthSmileRight");
    step(on, 0.25f, 2);
    assert_true(half > 0.3f);
    assert_within(weight_of(on, "mouthSmileLeft"), 2.0f * half, 1e-4f);
    assert_ok(kkh_face_animator_feel(on->animator, "sad", 1.0f, 0.0f, &error), error);
    step(on, 0.0f, 1);
    assert_within(weight_of(on, "mouthSmileLeft"), half, 1e-4f);
    assert_within(weight_of(on, "browInnerUp"), 0.5f, 1e-4f);
    assert_int_equal(kkh_face_animator_feel(on->animator, "hapy", 1.0f, 0.0f, &error), KKH_ERROR_NOT_FOUND);
    assert_contains(error.message, "\"happy\"");
    assert_ok(kkh_face_animator_feel(on->animator, NULL, 0.0f, 0.5f, &error), error);
    step(on, 0.5f, 1);
    for (uint32_t at = 0; at < on->body->morph_count; at++)
        assert_true(on->weights[at] == 0.0f);
    close_stage(on);
}

/* The height of the widest slit through which a viewer straight ahead sees past the lips, in millimetres. */
static float mouth_gap(const stage *on)
{
    enum {
        ROWS = 240,
        COLUMNS = 5
    };
    const float row_height = 0.00025f;
    const kkh_region *lips = kkh_body_find_region(on->body, "lips");
    kkh_box box = KKH_BOX_EMPTY;
    for (uint32_t at = 0; at < lips->count; at++)
        kkh_box_add(&box, kkh_v3_at(on->positions, lips->vertices[at]));
    const kkh_vec3 middle = kkh_box_centre(box);
    float depths[COLUMNS][ROWS];
    for (size_t at = 0; at < (size_t)COLUMNS * ROWS; at++)
        depths[at / ROWS][at % ROWS] = -1.0f;
    const kkh_surface *surface = surface_named(on->body, "skin");
    for (const uint32_t *index = on->body->indices + surface->first_index;
         index < on->body->indices + surface->first_index + surface->index_count; index += 3) {
        const kkh_vec3 corners[3] = {kkh_v3_at(on->positions, index[0]), kkh_v3_at(on->positions, index[1]),
                                     kkh_v3_at(on->positions, index[2])};
        for (size_t at = 0; kkh_v3_distance(corners[0], middle) < 0.05f && at < (size_t)COLUMNS * ROWS;
             at++) {
            const size_t column = at / ROWS;
            const kkh_vec3 ray = {middle.x + 0.1f * kkh_box_size(box).x * ((float)column - 2.03f),
                                  middle.y + row_height * ((float)(at % ROWS) - 0.5f * ROWS), 0.0f};
            const float a = kkh_area_normal(corners[1], corners[2], ray).z;
            const float b = kkh_area_normal(corners[2], corners[0], ray).z;
            const float c = kkh_area_normal(corners[0], corners[1], ray).z;
            if (a >= 0.0f && b >= 0.0f && c >= 0.0f && a + b + c > 0.0f)
                depths[column][at % ROWS] =
                    kkh_max(depths[column][at % ROWS],
                            (a * corners[0].z + b * corners[1].z + c * corners[2].z) / (a + b + c));
        }
    }
    float widest = 0.0f;
    for (size_t column = 0; column < COLUMNS; column++) {
        float gap = 0.0f;
        for (size_t row = 0; row < ROWS; row++)
            if (fabsf(row_height * ((float)row - 0.5f * ROWS)) < 0.4f * kkh_box_size(box).y &&
                depths[column][row] < box.low.z)
                gap += 1000.0f * row_height;
        widest = kkh_max(widest, gap);
    }
    return widest;
}

static void lips_close_on_every_face(void **state)
{
    (void)state;
    static const kkh_viseme_key keys[] = {
        {0.0f, KKH_VISEME_AA, 0.0f}, {0.4f, KKH_VISEME_PP, 0.0f}, {0.44f, KKH_VISEME_AA, 0.0f}};
    kkh_speech *speech = kkh_speech_from_visemes(keys, 3, 1.0f, NULL, NULL);
    for (uint32_t seed = 0; seed < 24; seed++) {
        kkh_look look = wild_look(test_makehuman_pack(), seed / 2, 0.0f);
        const kkh_look wild = wild_look(look.pack, seed / 2, 0.5f);
        for (uint32_t at = 0; at < kkh_look_slider_count(&look); at++)
            if (strncmp(kkh_pack_slider(look.pack, at)->name, "mouth/", 6) == 0)
                look.values[at] = wild.values[at];
        stage *on = open_stage(&look, seed % 2, STILL | KKH_FACE_NO_HEAD_TURN, 0);
        const char *emotion = kkh_face_animator_emotion(on->animator, seed / 2);
        assert_int_equal(kkh_face_animator_feel(on->animator, emotion, emotion ? 1.0f : 0.0f, 0.0f, NULL),
                         KKH_OK);
        assert_int_equal(kkh_face_animator_say(on->animator, speech, 0.0f, NULL), KKH_OK);
        step(on, 0.2f, 1);
        skin(on);
        const float open = mouth_gap(on);
        step(on, 0.22f, 1);
        skin(on);
        assert_true(open > 8.0f);
        assert_at_most(mouth_gap(on), 0.3f, "the gap between the lips");
        close_stage(on);
    }
    kkh_speech_destroy(speech);
}

static void it_outlasts_a_restyle_that_takes_spring_bones_away(void **state)
{
    (void)state;
    kkh_error error;
    const kkh_look bald = plain_look();
    kkh_look look = bald;
    assert_ok(kkh_look_add_item(&look, KKH_LOOK_HAIR, "long", &error), error);
    kkh_human *human = must_bake(&look, (kkh_bake_options){.flags = KKH_BAKE_SPRING_BONES, .lod = 2});
    const kkh_body *body = kkh_human_body(human);
    const uint32_t joint_count = body->rig->joint_count;
    kkh_face_animator *animator = kkh_face_animator_create(body, NULL, &error);
    assert_ok(kkh_restyle(human, &bald, NULL, &error), error);
    assert_true(body->rig->joint_count < joint_count);
    static posed rest;
    static posed turned;
    pose_at_rest(&rest, body->rig);
    pose_at_rest(&turned, body->rig);
    assert_ok(kkh_face_animator_look_at(animator, (float[]){20.0f, 1.7f, 20.0f}, &error), error);
    assert_ok(kkh_face_animator_step(animator, 5.0f, turned.local, NULL, &error), error);
    pose_update(&turned);
    assert_within(degrees_apart(change_of(&turned, &rest, HEAD, 0), KKH_QUAT_IDENTITY), 35.0f, 3.0f);
    kkh_face_animator_destroy(animator);
    kkh_human_destroy(human);
}

/* A game's own body may have ARKit's shapes and no visemes, or no face at all. */
static void other_bodies_use_the_parts_that_they_have(void **state)
{
    (void)state;
    kkh_error error;
    const kkh_look look = plain_look();
    stage *on = open_stage(&look, true, STILL, 0);
    kkh_body arkit = *on->body;
    arkit.morph_count = 52;
    arkit.made = NULL;
    kkh_face_animator *animator = kkh_face_animator_create(&arkit, NULL, &error);
    kkh_speech *speech = kkh_speech_from_text("ah", 1.0f, NULL, NULL);
    assert_ok(kkh_face_animator_say(animator, speech, 0.5f, &error), error);
    assert_ok(kkh_face_animator_step(animator, 0.0f, NULL, on->weights, &error), error);
    assert_true(weight_of(on, "jawOpen") > 0.5f);
    kkh_speech_destroy(speech);
    kkh_face_animator_destroy(animator);
    close_stage(on);

    static posed rest;
    static posed turned;
    kkh_model *model = must_load_model("ual/ue66/mannequin-male.glb");
    const kkh_body *body = kkh_model_body(model);
    animator = kkh_face_animator_create(body, NULL, &error);
    pose_at_rest(&rest, body->rig);
    pose_at_rest(&turned, body->rig);
    assert_ok(kkh_face_animator_look_at(animator, (float[]){20.0f, 1.7f, 20.0f}, &error), error);
    assert_ok(kkh_face_animator_step(animator, 5.0f, turned.local, NULL, &error), error);
    pose_update(&turned);
    assert_within(kkh_quat_rotate(change_of(&turned, &rest, HEAD, 0), kkh_v3(0.0f, 0.0f, 1.0f)).x, 0.54f,
                  0.05f);
    kkh_face_animator_destroy(animator);
    kkh_model_destroy(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(blinks_keep_a_human_rhythm_at_any_frame_rate),
                                       cmocka_unit_test(eyes_head_and_neck_share_the_gaze),
                                       cmocka_unit_test(emotions_blend_and_fade),
                                       cmocka_unit_test(lips_close_on_every_face),
                                       cmocka_unit_test(it_outlasts_a_restyle_that_takes_spring_bones_away),
                                       cmocka_unit_test(other_bodies_use_the_parts_that_they_have)};
    return RUN_TESTS(tests);
}
