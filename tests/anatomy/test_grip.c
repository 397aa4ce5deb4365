/* A fist that is fitted to a handle lies on it, and not in it. */
#include "anim/posing.h"
#include "support/people.h"

#include "body/roles.h"
#include "geometry/aabb_tree.h"
#include "geometry/affine.h"

#include <stdlib.h>

enum {
    FINGERS = 5,
    PALM = FINGERS
};

static kkh_mesh *load_sword(void)
{
    kkh_mesh *sword = kkh_mesh_load(test_shared_path("data/props/sword_1handed.gltf").text, NULL, NULL);
    assert_non_null(sword);
    return sword;
}

/* In metres: how deep any of the hand is in the handle, and how far off it the palm or a fingertip stays. */
typedef struct contact {
    float depth, gap;
} contact;

/* By the nearest triangle of the prop, which is not how the library measures it. */
static float distance_outside(const kkh_aabb_tree *tree, const kkh_grip_options *options, kkh_vec3 point)
{
    if (!options->prop)
        return hypotf(point.x, point.z) - options->radius;
    /* The nearest triangle's own side misleads beside a sharp rim, so a ray tells what is inside. */
    const kkh_hit beyond =
        kkh_raycast(tree, point, kkh_v3_unit(kkh_v3(point.x, 0.0f, point.z)), INFINITY, NULL);
    const float distance = kkh_nearest(tree, point, INFINITY, NULL).distance;
    return beyond.item != KKH_NONE && !beyond.front ? -distance : distance;
}

static contact hold(const kkh_body *body, size_t side, kkh_grip_options options)
{
    static posed pose;
    kkh_error error;
    kkh_grip grip;
    float matrix[16];
    options.size = sizeof options;
    assert_ok(kkh_body_grip(body, (kkh_socket_id)side, &options, &grip, &error), error);
    pose_at_rest(&pose, body->rig);
    assert_ok(kkh_grip_close(&grip, body->rig, pose.local, 1.0f, &error), error);
    pose_update(&pose);
    assert_ok(kkh_socket_matrix(&grip.socket, body->rig, pose.local, matrix, &error), error);
    const kkh_affine socket = kkh_affine_from_matrix(matrix);
    const kkh_affine into_socket = kkh_affine_inverse(&socket);

    kkh_arena arena = kkh_arena_make(NULL);
    kkh_aabb_tree tree = {0};
    if (options.prop)
        assert_true(kkh_aabb_tree_of_triangles(&arena, options.prop->positions, options.prop->indices,
                                               options.prop->index_count / 3, &tree));
    kkh_roles roles;
    kkh_roles_find(body->rig, &roles);
    float *positions = skin_positions(body, &pose);
    float nearest[FINGERS + 1] = {1.0f, 1.0f, 1.0f, 1.0f, 1.0f, 1.0f};
    contact found = {0};
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
        const size_t place =
            roles.carrier[body->joints[4 * vertex]] - (KKH_UAL_HAND_L + side * KKH_UAL_ARM_JOINTS);
        if (place > (size_t)4 * FINGERS)
            continue;
        const float distance =
            distance_outside(&tree, &options, kkh_affine_point(&into_socket, kkh_v3_at(positions, vertex)));
        found.depth = kkh_max(found.depth, -distance);
        if (place % 4 != 2 && place % 4 != 1)
            nearest[place == 0 ? PALM : (place - 1) / 4] =
                kkh_min(nearest[place == 0 ? PALM : (place - 1) / 4], distance);
    }
    for (size_t at = 0; at <= FINGERS; at++)
        found.gap = kkh_max(found.gap, nearest[at]);
    print_message("a palm of %.1f cm, on a handle of %.1f cm: %.1f mm in, %.1f mm off\n",
                  100.0 * (double)grip.socket.width, 200.0 * (double)grip.radius,
                  1000.0 * (double)found.depth, 1000.0 * (double)found.gap);
    free(positions);
    kkh_arena_release(&arena);
    return found;
}

static void assert_lies_on(contact found)
{
    assert_at_most(found.depth, 0.003f, "the skin's depth in the handle");
    assert_at_most(found.gap, 0.002f, "the gap under the palm or a fingertip");
}

static void small_and_large_hands_lie_on_the_sword_and_on_round_handles(void **state)
{
    (void)state;
    kkh_mesh *sword = load_sword();
    for (size_t at = 0; at < 4; at++) {
        kkh_human *human =
            bake_bare(at % 2 ? TALL_BODY : SHORT_BODY, (kkh_bake_options){.skeleton = at >= 2});
        const size_t side = (at + at / 2) % 2;
        assert_lies_on(hold(kkh_human_body(human), side, (kkh_grip_options){.prop = sword}));
        assert_lies_on(hold(kkh_human_body(human), side, (kkh_grip_options){.radius = 0.014f}));
        assert_lies_on(hold(kkh_human_body(human), side, (kkh_grip_options){.radius = 0.03f}));
        kkh_human_destroy(human);
    }
    kkh_model *model = must_load_model("ual/base-characters/Superhero_Male_FullBody.gltf");
    assert_lies_on(hold(kkh_model_body(model), 1, (kkh_grip_options){.prop = sword}));
    kkh_model_destroy(model);
    kkh_mesh_destroy(sword);
}

static void a_hand_without_fingers_keeps_its_socket(void **state)
{
    (void)state;
    kkh_model *model = must_load_model("meshes/kaykit_rogue.glb");
    const kkh_grip_options options = {.size = sizeof options, .radius = 0.05f};
    kkh_socket sockets[KKH_SOCKET_COUNT];
    kkh_grip grip;
    assert_int_equal(kkh_body_sockets(kkh_model_body(model), sockets, NULL), KKH_OK);
    assert_int_equal(kkh_body_grip(kkh_model_body(model), KKH_SOCKET_RIGHT_GRIP, &options, &grip, NULL),
                     KKH_OK);
    assert_int_equal(grip.joint_count, 0);
    assert_memory_equal(&grip.socket.offset, &sockets[KKH_SOCKET_RIGHT_GRIP].offset,
                        sizeof grip.socket.offset);
    kkh_model_destroy(model);
}

static void bad_requests_are_refused(void **state)
{
    (void)state;
    kkh_human *human = bake_bare(SHORT_BODY, (kkh_bake_options){0});
    const kkh_body *body = kkh_human_body(human);
    kkh_grip grip;
    test_heap heap = {0};
    kkh_grip_options options = {.size = sizeof options, .allocator = test_allocator(&heap), .radius = NAN};
    assert_int_equal(kkh_body_grip(body, KKH_SOCKET_LEFT_GRIP, NULL, &grip, NULL), KKH_ERROR_ARGUMENT);
    assert_int_equal(kkh_body_grip(body, KKH_SOCKET_LEFT_GRIP, &options, &grip, NULL), KKH_ERROR_ARGUMENT);
    options.radius = 1e30f;
    assert_int_equal(kkh_body_grip(body, KKH_SOCKET_HEAD, &options, &grip, NULL), KKH_ERROR_ARGUMENT);
    assert_int_equal(kkh_body_grip(NULL, KKH_SOCKET_LEFT_GRIP, &options, &grip, NULL), KKH_ERROR_ARGUMENT);
    assert_int_equal(kkh_body_grip(body, KKH_SOCKET_LEFT_GRIP, &options, &grip, NULL), KKH_OK);
    assert_within(grip.radius, 2.0f * grip.socket.width, 1e-6f);
    kkh_rig stump = *body->rig;
    kkh_transform root = stump.rest[0];
    stump.joint_count = 1;
    assert_int_equal(kkh_grip_close(&grip, &stump, &root, 1.0f, NULL), KKH_ERROR_MISMATCH);

    static const float far_off[] = {5, 0, 0, 6, 0, 0, 5, 1, 0};
    uint32_t corners[] = {0, 1, 2};
    const kkh_mesh sheet = {
        .size = sizeof sheet, .vertex_count = 3, .positions = far_off, .index_count = 3, .indices = corners};
    options.prop = &sheet;
    assert_int_equal(kkh_body_grip(body, KKH_SOCKET_LEFT_GRIP, &options, &grip, NULL), KKH_ERROR_MISMATCH);
    corners[2] = 3;
    assert_int_equal(kkh_body_grip(body, KKH_SOCKET_LEFT_GRIP, &options, &grip, NULL), KKH_ERROR_ARGUMENT);

    kkh_mesh *sword = load_sword();
    options.prop = sword;
    kkh_status status = KKH_ERROR_MEMORY;
    for (size_t count = 1; status == KKH_ERROR_MEMORY; count++) {
        heap.fail_at = heap.allocations + count;
        status = kkh_body_grip(body, KKH_SOCKET_LEFT_GRIP, &options, &grip, NULL);
        assert_int_equal(heap.live_bytes, 0);
    }
    assert_int_equal(status, KKH_OK);
    kkh_mesh_destroy(sword);
    kkh_human_destroy(human);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_and_large_hands_lie_on_the_sword_and_on_round_handles),
        cmocka_unit_test(a_hand_without_fingers_keeps_its_socket),
        cmocka_unit_test(bad_requests_are_refused)};
    return RUN_TESTS(tests);
}
