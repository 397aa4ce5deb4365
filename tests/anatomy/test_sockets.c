/* Sockets, and the fist around a grip. */
#include "anim/posing.h"
#include "support/people.h"

#include "body/roles.h"
#include "geometry/affine.h"

#include <stdlib.h>

static kkh_affine socket_in(const kkh_body *body, kkh_socket_id id, const kkh_transform *pose)
{
    kkh_error error;
    kkh_socket sockets[KKH_SOCKET_COUNT];
    float matrix[16];
    assert_ok(kkh_body_sockets(body, sockets, &error), error);
    assert_ok(kkh_socket_matrix(&sockets[id], body->rig, pose ? pose : body->rig->rest, matrix, &error),
              error);
    return kkh_affine_from_matrix(matrix);
}

static float distance_to_skin(const kkh_body *body, kkh_vec3 point)
{
    float least = 1e9f;
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++)
        least = kkh_min(least, kkh_v3_distance(kkh_v3_at(body->positions, vertex), point));
    return least;
}

static void they_follow_the_sliders(void **state)
{
    (void)state;
    kkh_error error;
    test_heap heap = {0};
    kkh_human *human = bake_bare(
        SHORT_BODY, (kkh_bake_options){.skeleton = KKH_SKELETON_UAL, .allocator = test_allocator(&heap)});
    const kkh_body *body = kkh_human_body(human);
    for (physique which = 0; which < PHYSIQUES; which++) {
        kkh_look *look = look_of(which);
        kkh_measures measures;
        assert_ok(kkh_look_measure(look, &measures, &error), error);
        assert_ok(kkh_reshape(human, look, NULL, &error), error);
        const size_t allocations = heap.allocations;
        assert_within(socket_in(body, KKH_SOCKET_HEAD, NULL).origin.y, measures.height, 0.004f);
        assert_within(socket_in(body, KKH_SOCKET_EYES, NULL).origin.y, measures.eye_height, 0.004f);
        assert_within(socket_in(body, KKH_SOCKET_LEFT_FOOT, NULL).origin.y, 0.0f, 1e-4f);
        assert_true(socket_in(body, KKH_SOCKET_LEFT_HIP, NULL).origin.x > 0.1f);
        assert_true(socket_in(body, KKH_SOCKET_BACK, NULL).origin.z < -0.04f);
        for (kkh_socket_id id = KKH_SOCKET_BACK; id < KKH_SOCKET_COUNT; id++)
            if (id != KKH_SOCKET_HIPS)
                assert_at_most(distance_to_skin(body, socket_in(body, id, NULL).origin), 0.03f,
                               "its distance from the skin");
        assert_int_equal(heap.allocations, allocations);
        kkh_look_destroy(look);
    }
    kkh_human_destroy(human);
}

static void every_skeleton_and_level_agrees(void **state)
{
    (void)state;
    kkh_error error;
    kkh_look look = random_look(test_pack(), 5, 0);
    kkh_human *own = must_bake(&look, (kkh_bake_options){0});
    kkh_human *crowd = must_bake(&look, (kkh_bake_options){.budgets = {kkh_budget_named(KKH_BUDGET_CROWD)}});
    for (kkh_socket_id id = 0; id < KKH_SOCKET_COUNT; id++)
        assert_at_most(kkh_v3_distance(socket_in(kkh_human_body(own), id, NULL).origin,
                                       socket_in(kkh_human_body(crowd), id, NULL).origin),
                       id < KKH_SOCKET_LEFT_FOOT ? 0.02f : 0.04f, "the distance between the two");
    kkh_body headless = *kkh_human_body(own);
    kkh_rig rig = *headless.rig;
    kkh_socket sockets[KKH_SOCKET_COUNT];
    rig.joint_count = 2;
    rig.role_joints = NULL;
    headless.rig = &rig;
    assert_int_equal(kkh_body_sockets(&headless, sockets, &error), KKH_ERROR_MISMATCH);
    kkh_human_destroy(crowd);
    kkh_human_destroy(own);
}

static void what_is_worn_and_how_it_is_baked_change_nothing(void **state)
{
    (void)state;
    kkh_error error;
    kkh_look look;
    kkh_look_init(&look, test_pack());
    assert_ok(kkh_look_add_item(&look, KKH_LOOK_MARKS, "pointed ears", &error), error);
    kkh_human *bare = must_bake(&look, (kkh_bake_options){.skeleton = KKH_SKELETON_UAL});
    assert_ok(kkh_look_wear(&look, "cloak", NULL, &error), error);
    kkh_human *humans[] = {
        must_bake(&look, (kkh_bake_options){.skeleton = KKH_SKELETON_UAL, .flags = KKH_BAKE_SPRING_BONES}),
        must_bake(&look, (kkh_bake_options){.budgets = {kkh_budget_named(KKH_BUDGET_CROWD)}}),
        kkh_dress(kkh_human_body(bare), &look, NULL, &error)};
    kkh_socket wanted[KKH_SOCKET_COUNT], found[KKH_SOCKET_COUNT];
    assert_ok(kkh_body_sockets(kkh_human_body(bare), wanted, &error), error);
    for (size_t at = 0; at < KKH_COUNT_OF(humans); at++) {
        const kkh_body *body = kkh_human_body(humans[at]);
        assert_ok(kkh_body_sockets(body, found, &error), error);
        for (kkh_socket_id id = 0; id < KKH_SOCKET_COUNT; id++) {
            assert_within(found[id].width, wanted[id].width, 0.002f);
            assert_at_most(kkh_v3_distance(socket_in(body, id, NULL).origin,
                                           socket_in(kkh_human_body(bare), id, NULL).origin),
                           0.002f, found[id].name);
        }
        kkh_human_destroy(humans[at]);
    }
    kkh_human_destroy(bare);
}

static void a_glbs_socket_nodes_do_not_come_back_as_joints(void **state)
{
    (void)state;
    kkh_error error;
    kkh_human *human = bake_bare(TALL_BODY, (kkh_bake_options){.skeleton = KKH_SKELETON_UAL});
    const kkh_body *body = kkh_human_body(human);
    kkh_buffer *file = kkh_body_save_glb_memory(body, NULL, &error);
    kkh_model *model = kkh_model_load_memory(kkh_buffer_data(file), kkh_buffer_size(file), NULL, &error);
    assert_non_null(model);
    const kkh_rig *rig = kkh_model_body(model)->rig;
    assert_int_equal(rig->joint_count, body->rig->joint_count);
    for (uint32_t joint = 0; joint < rig->joint_count; joint++) {
        assert_string_equal(rig->names[joint], body->rig->names[joint]);
        assert_int_equal(rig->parents[joint], body->rig->parents[joint]);
    }
    for (size_t at = 0; at < 16 * (size_t)rig->joint_count; at++)
        assert_within(rig->inverse_bind[at], body->rig->inverse_bind[at], 1e-4f);
    kkh_model_destroy(model);
    kkh_buffer_destroy(file);
    kkh_human_destroy(human);
}

/* Seen along the sword, the hand's skin must ring its handle, and leave a hole for it. */
static void check_fist(const kkh_body *body, size_t side, float least_hole)
{
    enum {
        SECTORS = 12
    };
    kkh_error error;
    static posed pose;
    kkh_roles roles;
    kkh_roles_find(body->rig, &roles);
    pose_at_rest(&pose, body->rig);
    kkh_ik *ik = kkh_ik_create(body, NULL, &error);
    assert_non_null(ik);
    assert_ok(kkh_ik_grip(ik, pose.local, (kkh_ik_limb)side, 1.0f, &error), error);
    kkh_ik_destroy(ik);
    pose_update(&pose);
    kkh_socket sockets[KKH_SOCKET_COUNT];
    assert_ok(kkh_body_sockets(body, sockets, &error), error);
    const float width = sockets[side].width;
    const kkh_affine grip = socket_in(body, (kkh_socket_id)side, pose.local);
    const kkh_affine into_grip = kkh_affine_inverse(&grip);
    float *positions = skin_positions(body, &pose);
    float nearest[SECTORS];
    for (size_t sector = 0; sector < SECTORS; sector++)
        nearest[sector] = 1e9f;
    kkh_vec3 thumb = {0.0f, 0.0f, 0.0f};
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
        const kkh_vec3 point = kkh_affine_point(&into_grip, kkh_v3_at(positions, vertex));
        if (roles.carrier[body->joints[4 * vertex]] == KKH_UAL_THUMB_03_L + side * KKH_UAL_ARM_JOINTS)
            thumb = point;
        if (fabsf(point.y) > 0.5f * width)
            continue;
        float *least = &nearest[(size_t)((kkh_atan2(point.z, point.x) / KKH_PI + 1.0f) * 0.4999f * SECTORS)];
        *least = kkh_min(*least, hypotf(point.x, point.z));
    }
    free(positions);
    assert_true(thumb.y > 0.0f);
    for (size_t sector = 0; sector < SECTORS; sector++) {
        assert_at_most(nearest[sector] / width, 0.42f,
                       "the hand's distance from the handle's axis, in palms");
        assert_at_most(least_hole, nearest[sector] / width, "the hole's radius");
    }
}

static void a_fist_closes_around_its_grip(void **state)
{
    (void)state;
    for (size_t at = 0; at < 4; at++) {
        kkh_human *human =
            bake_bare(at % 2 ? TALL_BODY : SHORT_BODY, (kkh_bake_options){.skeleton = at >= 2});
        check_fist(kkh_human_body(human), (at + at / 2) % 2, 0.06f);
        kkh_human_destroy(human);
    }
    kkh_model *model = must_load_model("ual/base-characters/Superhero_Male_FullBody.gltf");
    check_fist(kkh_model_body(model), 1, 0.0f);
    kkh_model_destroy(model);
}

/* KayKit's artist put a joint where a sword goes, on a hand with no fingers. */
static void a_hand_without_fingers_holds_where_its_artist_meant(void **state)
{
    (void)state;
    static posed rest;
    kkh_model *model = must_load_model("meshes/kaykit_rogue.glb");
    const kkh_body *body = kkh_model_body(model);
    pose_at_rest(&rest, body->rig);
    const uint32_t slot = kkh_rig_find_joint(body->rig, "handslot.r");
    assert_int_not_equal(slot, KKH_NONE);
    const kkh_affine theirs = kkh_affine_from_matrix(rest.matrices + 16 * (size_t)slot);
    const kkh_affine ours = socket_in(body, KKH_SOCKET_RIGHT_GRIP, NULL);
    assert_at_most(kkh_v3_distance(ours.origin, theirs.origin), 0.08f, "the distance from the artist's");
    assert_at_most(degrees_between(ours.y, theirs.y), 10.0f, "the blade's angle from the artist's");
    kkh_model_destroy(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(they_follow_the_sliders),
                                       cmocka_unit_test(every_skeleton_and_level_agrees),
                                       cmocka_unit_test(what_is_worn_and_how_it_is_baked_change_nothing),
                                       cmocka_unit_test(a_glbs_socket_nodes_do_not_come_back_as_joints),
                                       cmocka_unit_test(a_fist_closes_around_its_grip),
                                       cmocka_unit_test(a_hand_without_fingers_holds_where_its_artist_meant)};
    return RUN_TESTS(tests);
}
