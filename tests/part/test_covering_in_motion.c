/* Cloth that swings must not bare what is covered under 18. Checked on geometry alone. */
#include "geometry/affine.h"
#include "inspection.h"
#include "support/people.h"

#include <stdlib.h>
#include <string.h>

enum {
    CYCLE_FRAMES = 60,
    MOMENTS = 6
};

static const char *const garments[] = {"skirt",         "tea dress",  "long coat",   "cape",         "robe",
                                       "pencil skirt",  "mini skirt", "trench coat", "tunic",        "kimono",
                                       "sweater dress", "lab coat",   "parka",       "pleated skirt"};
static const float skin[3] = {0.8f, 0.6f, 0.5f};

static kkh_human *minor_in(size_t garment, uint32_t flags)
{
    kkh_look *look = kkh_look_create(test_pack(), NULL);
    assert_int_equal(kkh_look_set(look, "macrodetails/Age", kkh_age_from_years(garment % 2 ? 7.0f : 15.0f)),
                     KKH_OK);
    assert_int_equal(kkh_look_wear(look, garments[garment], NULL, NULL), KKH_OK);
    kkh_human *human = must_bake(look, (kkh_bake_options){.flags = KKH_BAKE_PLAIN_FACE | flags});
    kkh_look_destroy(look);
    return human;
}

static void assert_moved_and_covered(kkh_body body, const float *positions)
{
    float farthest = 0.0f;
    for (size_t at = 0; at < body.vertex_count; at++)
        farthest =
            kkh_max(farthest, kkh_v3_distance(kkh_v3_at(positions, at), kkh_v3_at(body.positions, at)));
    assert_true(farthest > 0.03f);
    body.positions = positions;
    const findings found = inspect(&body, true, skin);
    assert_true(found.points > 1000);
    assert_int_equal(found.bare, 0);
    assert_int_equal(found.holes, 0);
}

static void in_a_gale_with_gravity_reversed(void **state)
{
    (void)state;
    const kkh_sway_options options = {.size = sizeof options, .gravity = {0.0f, 9.8f, 0.0f}};
    const kkh_sway_frame frame = {.size = sizeof frame, .seconds = 1.0f / 30.0f, .wind = {5, 8, -12}};
    for (size_t garment = 0; garment < sizeof garments / sizeof *garments; garment++) {
        kkh_human *human = minor_in(garment, 0);
        const kkh_body *body = kkh_human_body(human);
        kkh_sway *sway = kkh_sway_create(human, &options, NULL);
        for (int step = 0; step < 20; step++)
            assert_int_equal(kkh_sway_step(sway, &frame, NULL), KKH_OK);
        float *positions = calloc(body->vertex_count + 1, sizeof(kkh_vec3));
        memcpy(positions, body->positions, body->vertex_count * sizeof(kkh_vec3));
        kkh_sway_write_vertices(sway, 0, positions + 3 * (size_t)kkh_sway_range(sway, 0).first, NULL, 0);
        assert_moved_and_covered(*body, positions);
        free(positions);
        kkh_sway_destroy(sway);
        kkh_human_destroy(human);
    }
}

/* As it is drawn: swayed, and then skinned. `vertices` has room for positions and normals, twice. */
static findings inspect_in_pose(kkh_body body, kkh_sway *sway, const float *matrices, float *vertices)
{
    const size_t floats = 3 * (size_t)body.vertex_count, first = 3 * (size_t)kkh_sway_range(sway, 0).first;
    body.positions = memcpy(vertices, body.positions, floats * sizeof(float));
    body.normals = memcpy(vertices + floats, body.normals, floats * sizeof(float));
    kkh_sway_write_vertices(sway, 0, vertices + first, vertices + floats + first, 0);
    const kkh_skinning skinning = {.size = sizeof skinning,
                                   .matrices = matrices,
                                   .positions = vertices + 2 * floats,
                                   .normals = vertices + 3 * floats};
    assert_int_equal(kkh_skin(&body, &skinning, NULL), KKH_OK);
    body.positions = skinning.positions;
    body.normals = skinning.normals;
    return inspect(&body, true, skin);
}

static void watch_clip(const kkh_human *human, const kkh_clips *clips, const char *name, findings *sum)
{
    const kkh_body *body = kkh_human_body(human);
    kkh_motion *motion = kkh_motion_bind(clips, kkh_clips_find(clips, name), body, NULL, NULL);
    kkh_sway *sway = kkh_sway_create(human, NULL, NULL);
    assert_true(motion && kkh_sway_range(sway, 0).count > 0);
    kkh_transform *pose = calloc(body->rig->joint_count, sizeof *pose);
    float *matrices = calloc(body->rig->joint_count, 16 * sizeof(float));
    float *vertices = calloc(4 * (size_t)body->vertex_count + 1, sizeof(kkh_vec3));
    const kkh_motion_info *info = kkh_motion_describe(motion);
    const kkh_sway_frame frame = {.size = sizeof frame,
                                  .seconds = info->duration / CYCLE_FRAMES,
                                  .skinning = matrices,
                                  .wind = {0, 0, -info->ground_speed}};
    for (int step = 1; step <= CYCLE_FRAMES * 3 / 2; step++) {
        assert_int_equal(
            kkh_motion_sample(motion, body->rig, (float)step * frame.seconds, KKH_PLAY_LOOP, pose, NULL),
            KKH_OK);
        kkh_pose_skinning_matrices(body->rig, pose, matrices);
        assert_int_equal(kkh_sway_step(sway, &frame, NULL), KKH_OK);
        if (step <= CYCLE_FRAMES / 2 || step % (CYCLE_FRAMES / MOMENTS) != 0)
            continue;
        const findings found = inspect_in_pose(*body, sway, matrices, vertices);
        *sum = (findings){sum->points + found.points, sum->holes + found.holes, sum->bare + found.bare, 0};
    }
    free(vertices);
    free(matrices);
    free(pose);
    kkh_sway_destroy(sway);
    kkh_motion_destroy(motion);
}

/* These strides raise hems and open slits. */
static void in_a_jog_and_a_crouch(void **state)
{
    (void)state;
    kkh_clips *clips = kkh_clips_load(
        test_shared_path("data/ual/def53/AnimationLibrary_Godot_Standard.gltf").text, NULL, NULL);
    for (size_t garment = 0; garment < sizeof garments / sizeof *garments; garment++) {
        kkh_human *human = minor_in(garment, 0);
        findings found = {0};
        watch_clip(human, clips, "Jog_Fwd_Loop", &found);
        watch_clip(human, clips, "Crouch_Fwd_Loop", &found);
        assert_true(found.points > 1000);
        assert_int_equal(found.bare, 0);
        assert_int_equal(found.holes, 0);
        kkh_human_destroy(human);
    }
    kkh_clips_destroy(clips);
}

/* An engine's springs have no leash, so each chain is turned straight out from the body, about its root. */
static void with_spring_bones_flung_out(void **state)
{
    (void)state;
    for (size_t garment = 0; garment < sizeof garments / sizeof *garments; garment++) {
        kkh_human *human = minor_in(garment, KKH_BAKE_SPRING_BONES);
        const kkh_body *body = kkh_human_body(human);
        const kkh_springs *springs = kkh_human_springs(human);
        float *positions = calloc(body->vertex_count + 1, sizeof(kkh_vec3));
        memcpy(positions, body->positions, body->vertex_count * sizeof(kkh_vec3));
        for (const kkh_spring_chain *chain = springs->chains; chain < springs->chains + springs->chain_count;
             chain++) {
            const kkh_affine bind =
                kkh_affine_from_matrix(body->rig->inverse_bind + 16 * (size_t)chain->first_joint);
            const kkh_vec3 root = kkh_affine_inverse(&bind).origin;
            const kkh_vec3 out = kkh_v3_unit(kkh_v3(root.x, 0.0f, root.z));
            for (size_t slot = 0; slot < 4 * (size_t)body->vertex_count; slot++) {
                if (body->joints[slot] - chain->first_joint >= chain->joint_count)
                    continue;
                const kkh_vec3 arm = kkh_v3_sub(kkh_v3_at(body->positions, slot / 4), root);
                const float along = kkh_v3_dot(arm, out);
                const kkh_vec3 move =
                    kkh_v3_add_scaled(kkh_v3(0.0f, along - arm.y, 0.0f), out, -arm.y - along);
                kkh_v3_put(positions, slot / 4,
                           kkh_v3_add_scaled(kkh_v3_at(positions, slot / 4), move, body->weights[slot]));
            }
        }
        assert_moved_and_covered(*body, positions);
        free(positions);
        kkh_human_destroy(human);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(in_a_gale_with_gravity_reversed),
                                       cmocka_unit_test(in_a_jog_and_a_crouch),
                                       cmocka_unit_test(with_spring_bones_flung_out)};
    return RUN_TESTS(tests);
}
