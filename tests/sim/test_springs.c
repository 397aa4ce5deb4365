/* KKH_BAKE_SPRING_BONES: the chains, the skin on them, and what becomes of them in a change and in a file. */
#include "base/json.h"
#include "geometry/affine.h"
#include "geometry/triangles.h"
#include "stage.h"

#include <stdlib.h>
#include <string.h>

static kkh_look *sprung_look(void)
{
    kkh_look *look = stage_look(0, "long skirt,cape");
    assert_int_equal(kkh_look_set_hair(look, "long", NULL), KKH_OK);
    return look;
}

static kkh_human *bake_sprung(const kkh_look *look, kkh_bake_options options)
{
    options.flags |= KKH_BAKE_SPRING_BONES | KKH_BAKE_PLAIN_FACE;
    options.lod = 2;
    return must_bake(look, options);
}

static kkh_vec3 place_of(const kkh_rig *rig, uint32_t joint)
{
    const kkh_affine bind = kkh_affine_from_matrix(rig->inverse_bind + 16 * (size_t)joint);
    return kkh_affine_inverse(&bind).origin;
}

static void assert_chain_is_sound(const kkh_body *body, const kkh_springs *springs,
                                  const kkh_spring_chain *chain)
{
    float carried = 0.0f;
    for (size_t at = 0; at < 4 * (size_t)body->vertex_count; at++)
        carried += body->joints[at] - chain->first_joint < chain->joint_count ? body->weights[at] : 0.0f;
    assert_true(carried > 1.0f);
    assert_int_not_equal(chain->colliders, 0);
    for (uint32_t at = 1; at < chain->joint_count; at++) {
        const kkh_vec3 place = place_of(body->rig, chain->first_joint + at);
        assert_int_equal(body->rig->parents[chain->first_joint + at], chain->first_joint + at - 1);
        assert_true(chain->joints[at].stiffness > 0.0f && chain->joints[at].radius > 0.0f);
        for (uint32_t which = 0; which < springs->collider_count; which++) {
            const kkh_capsule *capsule = &springs->colliders[which];
            const kkh_vec3 from = kkh_v3_at(capsule->from, 0), to = kkh_v3_at(capsule->to, 0);
            const float distance =
                kkh_v3_distance(place, kkh_v3_lerp(from, to, kkh_nearest_on_segment(from, to, place)));
            assert_true(!(chain->colliders >> which & 1) ||
                        distance > capsule->radius + chain->joints[at].radius - 1e-4f);
        }
    }
}

/* At rest nothing has moved, and a clip plays on the longer rig. */
static void assert_sprung(kkh_human *human, uint32_t own_joints)
{
    actor it = actor_of(human);
    const kkh_springs *springs = kkh_human_springs(human);
    assert_non_null(springs);
    assert_int_equal(springs->chains[0].first_joint, own_joints);
    uint32_t counts[3] = {0};
    for (uint32_t at = 0; at < springs->chain_count; at++) {
        counts[springs->chains[at].kind]++;
        assert_chain_is_sound(it.body, springs, &springs->chains[at]);
    }
    assert_in_range(counts[KKH_SPRING_HAIR], 3, 14);
    assert_int_equal(counts[KKH_SPRING_SKIRT], 10);
    assert_int_equal(counts[KKH_SPRING_CAPE], 5);
    actor_draw(&it);
    for (size_t vertex = 0; vertex < it.body->vertex_count; vertex++)
        assert_true(kkh_v3_distance(kkh_v3_at(it.positions, vertex), kkh_v3_at(it.body->positions, vertex)) <
                    1e-3f);
    actor_play(&it, STAGE_OWN_WALK);
    actor_advance(&it, 0.3f);
    assert_null(kkh_sway_create(human, NULL, NULL));
    actor_destroy(&it);
}

static void every_rig_gets_chains(void **state)
{
    (void)state;
    kkh_look *look = sprung_look();
    assert_sprung(bake_sprung(look, (kkh_bake_options){0}), 163);
    assert_sprung(
        bake_sprung(look, (kkh_bake_options){.skeleton = KKH_SKELETON_UAL, .rest_pose = KKH_REST_T}), 65);
    kkh_model *model =
        kkh_model_load(test_shared_path("data/ual/ue66/mannequin-female.glb").text, NULL, NULL);
    const kkh_bake_options options = {.size = sizeof options, .flags = KKH_BAKE_SPRING_BONES};
    assert_sprung(kkh_dress(kkh_model_body(model), look, &options, NULL),
                  kkh_model_body(model)->rig->joint_count);
    kkh_model_destroy(model);
    kkh_look_destroy(look);
}

static void under_budgets_the_first_level_has_them(void **state)
{
    (void)state;
    kkh_look *look = sprung_look();
    const kkh_budget *crowd = kkh_budget_named(KKH_BUDGET_CROWD);
    kkh_human *human =
        bake_sprung(look, (kkh_bake_options){.budgets = {kkh_budget_named(KKH_BUDGET_MOBILE), crowd}});
    const kkh_rig *lower = kkh_human_level(human, 1, NULL)->rig;
    assert_in_range(lower->joint_count, 16, crowd->joints);
    assert_memory_equal(lower->parents, kkh_human_body(human)->rig->parents,
                        lower->joint_count * sizeof(uint32_t));
    assert_sprung(human, 65);
    human = bake_sprung(look, (kkh_bake_options){.budgets = {crowd}});
    assert_null(kkh_human_springs(human));
    kkh_human_destroy(human);
    kkh_look_destroy(look);
}

static void a_change_equals_a_fresh_bake_or_changes_nothing(void **state)
{
    (void)state;
    kkh_look *look = sprung_look();
    test_heap heap = {0};
    kkh_human *human = bake_sprung(look, (kkh_bake_options){.allocator = test_allocator(&heap)});
    const kkh_body *body = kkh_human_body(human);
    const uint64_t before = hash_of_human(human);
    const size_t stride = heap.allocations / 12;
    kkh_look_set(look, "macrodetails-universal/Weight", 0.9f);
    kkh_changes changes;
    for (size_t count = 1;; count += stride) {
        heap.fail_at = heap.allocations + count;
        const kkh_status status = kkh_reshape(human, look, &changes, NULL);
        if (status == KKH_OK)
            break;
        assert_int_equal(status, KKH_ERROR_MEMORY);
        assert_true(hash_of_human(human) == before);
    }
    kkh_human *fresh = bake_sprung(look, (kkh_bake_options){0});
    assert_true(changes.rebuilt);
    assert_same_body(body, kkh_human_body(fresh));
    kkh_human_destroy(fresh);
    kkh_human_destroy(human);
    assert_int_equal(heap.live_bytes, 0);
    kkh_look_destroy(look);
}

static void files_carry_them(void **state)
{
    (void)state;
    kkh_look *look = sprung_look();
    kkh_human *human =
        bake_sprung(look, (kkh_bake_options){.skeleton = KKH_SKELETON_UAL, .rest_pose = KKH_REST_T});
    kkh_glb_options options = {.size = sizeof options, .springs = kkh_human_springs(human)};
    for (int is_vrm = 0; is_vrm < 2; is_vrm++) {
        options.flags = KKH_GLB_VERTEX_COLOURS | (is_vrm ? KKH_GLB_VRM : 0);
        kkh_buffer *file = kkh_body_save_glb_memory(kkh_human_body(human), &options, NULL);
        assert_non_null(file);
        cJSON *root = cJSON_Parse((const char *)kkh_buffer_data(file) + 20);
        const cJSON *extension = kkh_json_get(kkh_json_get(root, "extensions"), "VRMC_springBone");
        assert_int_equal(cJSON_GetArraySize(kkh_json_get(extension, "springs")),
                         options.springs->chain_count);
        assert_int_equal(cJSON_GetArraySize(kkh_json_get(extension, "colliders")),
                         options.springs->collider_count);
        assert_int_equal(cJSON_GetArraySize(kkh_json_get(extension, "colliderGroups")), 3);
        cJSON_Delete(root);
        kkh_model *model = kkh_model_load_memory(kkh_buffer_data(file), kkh_buffer_size(file), NULL, NULL);
        assert_non_null(model);
        const kkh_rig *rig = kkh_model_body(model)->rig;
        assert_string_equal(rig->names[kkh_rig_find_role(rig, "calf_l")], "calf_l");
        kkh_model_destroy(model);
        kkh_buffer_destroy(file);
    }
    kkh_human *plain = must_bake(look, (kkh_bake_options){.lod = 2, .skeleton = KKH_SKELETON_UAL});
    kkh_error error;
    assert_null(kkh_human_springs(plain));
    assert_null(kkh_body_save_glb_memory(kkh_human_body(plain), &options, &error));
    assert_contains(error.message, "another body's");
    kkh_human_destroy(plain);
    kkh_human_destroy(human);
    kkh_look_destroy(look);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_rig_gets_chains),
                                       cmocka_unit_test(under_budgets_the_first_level_has_them),
                                       cmocka_unit_test(a_change_equals_a_fresh_bake_or_changes_nothing),
                                       cmocka_unit_test(files_carry_them)};
    return RUN_TESTS(tests);
}
