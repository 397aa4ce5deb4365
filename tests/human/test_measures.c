#include "support/people.h"

#include <float.h>
#include <string.h>

static float distance_to_capsule(const kkh_capsule *capsule, kkh_vec3 point)
{
    const kkh_vec3 from = kkh_v3_at(capsule->from, 0);
    const kkh_vec3 along = kkh_v3_sub(kkh_v3_at(capsule->to, 0), from);
    const float share = kkh_clamp(
        kkh_v3_dot(kkh_v3_sub(point, from), along) / (kkh_v3_dot(along, along) + 1e-12f), 0.0f, 1.0f);
    return kkh_v3_distance(point, kkh_v3_add_scaled(from, along, share)) - capsule->radius;
}

/* The mean distance, by area, from the skin to the surface of the capsules' union. */
static float capsule_error(const kkh_body *body, const kkh_measures *measures)
{
    float total = 0.0f;
    float area = 0.0f;
    for (size_t at = 0; at < body->surfaces[0].index_count; at += 21) {
        const kkh_vec3 corner = kkh_v3_at(body->positions, body->indices[at]);
        const float size = kkh_v3_length(
            kkh_v3_cross(kkh_v3_sub(kkh_v3_at(body->positions, body->indices[at + 1]), corner),
                         kkh_v3_sub(kkh_v3_at(body->positions, body->indices[at + 2]), corner)));
        float nearest = FLT_MAX;
        for (size_t limb = 0; limb < KKH_HIT_COUNT; limb++)
            nearest = kkh_min(nearest, distance_to_capsule(&measures->capsules[limb], corner));
        total += size * fabsf(nearest);
        area += size;
    }
    return total / area;
}

static void a_look_measures_as_its_bake_does(void **state)
{
    (void)state;
    kkh_look look = wild_look(test_pack(), 0, 0.0f);
    kkh_human *human = must_bake(&look, (kkh_bake_options){.flags = BARE});
    const kkh_body *body = kkh_human_body(human);
    float worst[4] = {0.0f};
    for (uint64_t seed = 1000; seed < 1200; seed++) {
        kkh_error error;
        kkh_measures of_look;
        kkh_measures of_human;
        look = seed % 2 ? wild_look(look.pack, seed, 0.2f) : random_look(look.pack, seed, KKH_RANDOM_SHAPE);
        assert_ok(kkh_reshape(human, &look, NULL, &error), error);
        assert_ok(kkh_look_measure(&look, &of_look, &error), error);
        assert_ok(kkh_human_measure(human, &of_human, &error), error);
        worst[0] = kkh_max(worst[0], fabsf(of_look.height - body->bounds_max[1]));
        worst[0] = kkh_max(worst[0], fabsf(of_human.height - body->bounds_max[1]));
        for (size_t axis = 0; axis < 3; axis++)
            worst[1] = kkh_max(worst[1], kkh_max(fabsf(of_look.bounds_min[axis] - body->bounds_min[axis]),
                                                 fabsf(of_look.bounds_max[axis] - body->bounds_max[axis])));
        worst[2 + seed % 2] = kkh_max(worst[2 + seed % 2], capsule_error(body, &of_look) / of_look.height);
        assert_float_equal(of_look.eye_height,
                           human->bare->rig.frames[kkh_rig_find_joint(body->rig, "eye.L")].origin.y, 0.005f);
        assert_float_equal(of_human.capsules[KKH_HIT_CHEST].radius, of_look.capsules[KKH_HIT_CHEST].radius,
                           1e-5f);
        assert_string_equal(body->rig->names[of_human.capsules[KKH_HIT_RIGHT_SHIN].joint], "lowerleg01.R");
    }
    print_message("height within %.2f mm, bounds %.2f mm; capsules lie %.2f%% of the height from the skin, "
                  "and %.2f%% on wild bodies\n",
                  (double)worst[0] * 1e3, (double)worst[1] * 1e3, (double)worst[2] * 1e2,
                  (double)worst[3] * 1e2);
    assert_true(worst[0] < 0.001f);
    assert_true(worst[1] < 0.005f);
    assert_true(worst[2] < 0.01f);
    assert_true(worst[3] < 0.015f);
    kkh_human_destroy(human);
}

static void capsules_follow_the_t_pose(void **state)
{
    (void)state;
    const kkh_look look = random_look(test_pack(), 1, KKH_RANDOM_SHAPE);
    kkh_human *human = must_bake(
        &look, (kkh_bake_options){.flags = BARE, .skeleton = KKH_SKELETON_UAL, .rest_pose = KKH_REST_T});
    kkh_measures measures;
    assert_int_equal(kkh_human_measure(human, &measures, NULL), KKH_OK);
    assert_true(capsule_error(kkh_human_body(human), &measures) < 0.01f * measures.height);
    assert_string_equal(kkh_human_body(human)->rig->names[measures.capsules[KKH_HIT_LEFT_FOREARM].joint],
                        "lowerarm_l");
    kkh_human_destroy(human);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_look_measures_as_its_bake_does),
                                       cmocka_unit_test(capsules_follow_the_t_pose)};
    return RUN_TESTS(tests);
}
