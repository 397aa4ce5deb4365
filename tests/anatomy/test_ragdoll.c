/* The ragdoll's masses and limits, its way to and from a pose, and a fall in Bullet. */
#include "anatomy/bullet.h"
#include "anim/posing.h"
#include "support/people.h"

#include "body/pose_frames.h"

#include <stdlib.h>
#include <string.h>

static kkh_ragdoll must_make(const kkh_body *body)
{
    kkh_error error;
    kkh_ragdoll ragdoll;
    assert_ok(kkh_body_ragdoll(body, NULL, &ragdoll, &error), error);
    return ragdoll;
}

/* By the divergence theorem, which the library does not use. */
static float closed_volume(const kkh_body *body)
{
    double volume = 0.0;
    for (const uint32_t *at = body->indices; at < body->indices + body->surfaces[0].index_count; at += 3)
        volume += (double)kkh_v3_dot(
            kkh_v3_at(body->positions, at[0]),
            kkh_v3_cross(kkh_v3_at(body->positions, at[1]), kkh_v3_at(body->positions, at[2])));
    return (float)(volume / 6.0);
}

static float mass_of(const kkh_ragdoll *ragdoll, const char *name)
{
    for (uint32_t at = 0; at < ragdoll->limb_count; at++)
        if (strcmp(ragdoll->limbs[at].name, name) == 0)
            return ragdoll->limbs[at].mass;
    fail_msg("no limb is called %s", name);
    return 0.0f;
}

/* The shares are from de Leva's table of 1996, whose thigh takes in more of the buttock than ours. */
static void masses_are_the_volume_of_the_skin(void **state)
{
    (void)state;
    for (physique which = 0; which < PHYSIQUES; which++) {
        kkh_human *human = bake_bare(which, (kkh_bake_options){.skeleton = which % 2});
        const kkh_ragdoll ragdoll = must_make(kkh_human_body(human));
        assert_int_equal(ragdoll.limb_count, 16);
        assert_within(ragdoll.mass / (985.0f * closed_volume(kkh_human_body(human))), 1.0f, 0.015f);
        assert_within(mass_of(&ragdoll, "head") / ragdoll.mass, 0.069f, 0.025f);
        assert_within(mass_of(&ragdoll, "upper_arm_l") / ragdoll.mass, 0.027f, 0.015f);
        assert_within(mass_of(&ragdoll, "thigh_r") / ragdoll.mass, 0.142f, 0.035f);
        assert_within(mass_of(&ragdoll, "shin_l") / ragdoll.mass, 0.045f, 0.012f);
        assert_within(mass_of(&ragdoll, "shin_l") / mass_of(&ragdoll, "shin_r"), 1.0f, 0.02f);
        kkh_human_destroy(human);
    }
}

static void clothes_and_budgets_weigh_nothing(void **state)
{
    (void)state;
    const kkh_look look = random_look(test_pack(), 3, 0);
    kkh_human *full = must_bake(&look, (kkh_bake_options){.skeleton = KKH_SKELETON_UAL});
    kkh_human *small = must_bake(&look, (kkh_bake_options){.budgets = {kkh_budget_named(KKH_BUDGET_CROWD)}});
    const kkh_ragdoll one = must_make(kkh_human_body(full));
    const kkh_ragdoll other = must_make(kkh_human_body(small));
    assert_within(other.mass, one.mass, 0.01f);
    assert_within(mass_of(&other, "forearm_l"), mass_of(&one, "forearm_l"), 0.001f);
    kkh_human_destroy(small);
    kkh_human_destroy(full);
}

/* A minor is always clothed, and two months of growth are under 2% of the mass. */
static void a_minors_base_layer_weighs_nothing(void **state)
{
    (void)state;
    float masses[2];
    for (size_t is_adult = 0; is_adult < 2; is_adult++) {
        kkh_look look;
        kkh_look_init(&look, test_pack());
        (void)kkh_look_set(&look, "macrodetails/Age", kkh_age_from_years(is_adult ? 18.1f : 17.9f));
        kkh_human *human = must_bake(&look, (kkh_bake_options){.flags = BARE});
        masses[is_adult] = must_make(kkh_human_body(human)).mass;
        kkh_human_destroy(human);
    }
    assert_within(masses[0] / masses[1], 1.0f, 0.02f);
}

static kkh_frame carried(const kkh_transform *limb, const kkh_transform *pivot)
{
    const kkh_quat turn = kkh_quat_load(limb->rotation);
    return (kkh_frame){
        kkh_v3_add(kkh_v3_at(limb->translation, 0), kkh_quat_rotate(turn, kkh_v3_at(pivot->translation, 0))),
        kkh_quat_mul(turn, kkh_quat_load(pivot->rotation))};
}

static void check_within_limits(const kkh_ragdoll *ragdoll, const kkh_transform *limbs, float slack,
                                float gap)
{
    for (const kkh_ragdoll_limb *limb = ragdoll->limbs + 1; limb < ragdoll->limbs + ragdoll->limb_count;
         limb++) {
        const kkh_frame own = carried(&limbs[limb - ragdoll->limbs], &limb->pivot);
        const kkh_frame parent = carried(&limbs[limb->parent], &limb->parent_pivot);
        assert_at_most(kkh_v3_distance(own.origin, parent.origin), gap, limb->name);
        const kkh_quat turn = kkh_quat_mul(kkh_quat_inverse(parent.rotation), own.rotation);
        const kkh_vec3 bone = kkh_quat_rotate(turn, kkh_v3(1.0f, 0.0f, 0.0f));
        const kkh_vec3 swing = kkh_v3_scale(kkh_v3_unit(kkh_v3(0.0f, -bone.z, bone.y)), kkh_acos(bone.x));
        assert_at_most(2.0f * kkh_atan2(fabsf(turn.x), fabsf(turn.w)), limb->limits[0] + slack, limb->name);
        assert_at_most(hypotf(swing.y / (limb->limits[1] + slack), swing.z / (limb->limits[2] + slack)), 1.0f,
                       limb->name);
    }
}

/* The rest lies within the limits, and a pose comes back from its limbs. */
static void check_body(const kkh_body *body, const kkh_clips *clips)
{
    kkh_error error;
    const kkh_ragdoll ragdoll = must_make(body);
    kkh_transform limbs[KKH_MAX_RAGDOLL_LIMBS];
    assert_ok(kkh_ragdoll_from_pose(&ragdoll, body->rig, body->rig->rest, limbs, &error), error);
    check_within_limits(&ragdoll, limbs, 0.12f, 1e-3f);
    kkh_motion *motion = must_bind(clips, "run", body, 0);
    static posed running;
    static posed back;
    pose_by_motion(&running, body->rig, motion, 0.2f);
    assert_ok(kkh_ragdoll_from_pose(&ragdoll, body->rig, running.local, limbs, &error), error);
    back = running;
    for (uint32_t at = 0; at < ragdoll.limb_count; at++)
        back.local[ragdoll.limbs[at].joint] = body->rig->rest[ragdoll.limbs[at].joint];
    assert_ok(kkh_ragdoll_to_pose(&ragdoll, body->rig, limbs, back.local, &error), error);
    pose_update(&back);
    for (uint32_t joint = 0; joint < body->rig->joint_count; joint++)
        assert_at_most(kkh_v3_distance(kkh_v3_at(back.matrices + 16 * (size_t)joint + 12, 0),
                                       kkh_v3_at(running.matrices + 16 * (size_t)joint + 12, 0)),
                       1e-3f, body->rig->names[joint]);
    limbs[1].translation[0] = NAN;
    assert_int_equal(kkh_ragdoll_to_pose(&ragdoll, body->rig, limbs, back.local, &error), KKH_ERROR_ARGUMENT);
    kkh_motion_destroy(motion);
}

static void any_humanoid_has_one(void **state)
{
    (void)state;
    static const char *const files[] = {"meshes/kaykit_rogue.glb", "meshes/cesium_man.gltf",
                                        "ual/ue66/mannequin-female.glb",
                                        "ual/base-characters/Superhero_Male_FullBody.gltf"};
    kkh_clips *clips = must_load_clips(NULL);
    for (size_t at = 0; at < KKH_COUNT_OF(files); at++) {
        kkh_model *model = must_load_model(files[at]);
        check_body(kkh_model_body(model), clips);
        kkh_model_destroy(model);
    }
    for (physique which = 0; which < PHYSIQUES; which++) {
        kkh_human *human =
            bake_bare(which, (kkh_bake_options){.skeleton = which > 0, .rest_pose = which == 2});
        check_body(kkh_human_body(human), clips);
        kkh_human_destroy(human);
    }
    kkh_clips_destroy(clips);
}

#ifdef KKH_HAS_BULLET
/* In degrees, and negative if it is bent backwards. The axis is from the rig's joints, not the ragdoll's. */
static float bend_of(const posed *pose, const posed *rest, bool leg, size_t side)
{
    const landmark top = leg ? HIP : SHOULDER;
    const kkh_vec3 at_rest = leg ? kkh_v3(1.0f, 0.0f, 0.0f)
                                 : kkh_v3_unit(kkh_v3_cross(bone_of(rest, top, top + 1, side),
                                                            bone_of(rest, top + 1, top + 2, side)));
    const kkh_vec3 axis = kkh_quat_rotate(change_of(pose, rest, top + 1, side), at_rest);
    const kkh_vec3 upper = bone_of(pose, top, top + 1, side);
    const kkh_vec3 lower = bone_of(pose, top + 1, top + 2, side);
    return kkh_atan2(kkh_v3_dot(kkh_v3_cross(upper, lower), axis), kkh_v3_dot(upper, lower)) * 180.0f /
           KKH_PI;
}

static void drop_one(const kkh_body *body, const kkh_clips *clips, uint32_t seed)
{
    kkh_error error;
    static posed rest;
    static posed pose;
    const kkh_ragdoll ragdoll = must_make(body);
    kkh_motion *motion = must_bind(clips, seed % 3 ? "walk" : "run", body, 0);
    pose_at_rest(&rest, body->rig);
    pose_by_motion(&pose, body->rig, motion, 0.13f * (float)seed);
    kkh_motion_destroy(motion);
    kkh_transform limbs[KKH_MAX_RAGDOLL_LIMBS];
    assert_ok(kkh_ragdoll_from_pose(&ragdoll, body->rig, pose.local, limbs, &error), error);
    for (uint32_t at = 0; at < ragdoll.limb_count; at++)
        limbs[at].translation[1] += 0.1f * (float)seed;
    const float push[3] = {1.5f * kkh_sin(2.4f * (float)seed), 0.0f, 1.5f * kkh_cos(2.4f * (float)seed)};
    assert_at_most(drop_in_bullet(&ragdoll, limbs, push, 21.0f), 20.0f, "the seconds until it sleeps");
    assert_ok(kkh_ragdoll_to_pose(&ragdoll, body->rig, limbs, pose.local, &error), error);
    pose_update(&pose);
    for (size_t hinge = 0; hinge < 4; hinge++)
        assert_at_most(-bend_of(&pose, &rest, hinge >= 2, hinge % 2), 1.0f, "the degrees that it bends back");
    /* It lies on the floor, and is no heap. */
    const float trunk = kkh_v3_length(bone_of(&rest, PELVIS, HEAD, 0));
    assert_at_most(0.85f * trunk, kkh_v3_length(bone_of(&pose, PELVIS, HEAD, 0)),
                   "most of the trunk's length");
    assert_at_most(place_of(&pose, HEAD, 0).y, 0.45f, "the head's height");
    assert_at_most(0.03f, place_of(&pose, PELVIS, 0).y, "the floor");
}
#endif

static void ten_people_fall_in_bullet(void **state)
{
    (void)state;
#ifdef KKH_HAS_BULLET
    kkh_clips *clips = must_load_clips(NULL);
    for (uint32_t seed = 1; seed <= 10; seed++) {
        const kkh_look look = wild_look(test_pack(), seed, 0.0f);
        kkh_human *human = must_bake(&look, (kkh_bake_options){.flags = BARE, .skeleton = seed % 2});
        drop_one(kkh_human_body(human), clips, seed);
        kkh_human_destroy(human);
    }
    kkh_clips_destroy(clips);
#else
    test_lacks("Bullet");
#endif
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(masses_are_the_volume_of_the_skin),
                                       cmocka_unit_test(clothes_and_budgets_weigh_nothing),
                                       cmocka_unit_test(a_minors_base_layer_weighs_nothing),
                                       cmocka_unit_test(any_humanoid_has_one),
                                       cmocka_unit_test(ten_people_fall_in_bullet)};
    return RUN_TESTS(tests);
}
