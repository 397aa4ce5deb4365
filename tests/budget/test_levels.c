#include "audit.h"

#include "body/digest.h"
#include "geometry/aabb_tree.h"
#include "human/human.h"

#include <string.h>

static kkh_bake_options all_levels(void)
{
    return (kkh_bake_options){sizeof(kkh_bake_options), .budgets = {kkh_budget_named(KKH_BUDGET_DESKTOP),
                                                                    kkh_budget_named(KKH_BUDGET_MOBILE),
                                                                    kkh_budget_named(KKH_BUDGET_CROWD)}};
}

/* With no hair, which a reshape does not regrow. */
static kkh_look bald_look(uint64_t seed, float age)
{
    kkh_look look = random_look(test_pack(), seed, KKH_RANDOM_SHAPE);
    const float colour[3] = {0.1f * (float)seed, 0.3f, 0.6f};
    assert_int_equal(kkh_look_set(&look, "macrodetails/Age", age), KKH_OK);
    assert_int_equal(kkh_look_wear(&look, "t-shirt", colour, NULL), KKH_OK);
    assert_int_equal(kkh_look_wear(&look, "jeans", colour, NULL), KKH_OK);
    assert_int_equal(kkh_look_wear(&look, "sneakers", colour, NULL), KKH_OK);
    return look;
}

static void assert_same_levels(const kkh_human *human, const kkh_look *look, kkh_bake_options options)
{
    kkh_human *fresh = must_bake(look, options);
    for (uint32_t level = 0; kkh_human_level(fresh, level, NULL); level++) {
        const kkh_body *ours = kkh_human_level(human, level, NULL),
                       *theirs = kkh_human_level(fresh, level, NULL);
        assert_string_equal(kkh_body_digest(ours).hex, kkh_body_digest(theirs).hex);
        assert_memory_equal(ours->bounds_max, theirs->bounds_max, sizeof ours->bounds_max);
        assert_true(ours->surfaces[0].material->colour_image->id ==
                    theirs->surfaces[0].material->colour_image->id);
    }
    kkh_human_destroy(fresh);
}

static void each_level_reshapes_in_place_to_a_fresh_bake(void **state)
{
    (void)state;
    test_heap heap = {0};
    kkh_bake_options options = all_levels();
    options.allocator = test_allocator(&heap);
    kkh_look look = bald_look(1, 0.5f);
    kkh_human *human = must_bake(&look, options);
    const uint64_t id = kkh_human_level(human, 2, NULL)->surfaces[0].material->colour_image->id;
    const size_t allocations = heap.allocations;
    look = bald_look(2, 0.55f);
    assert_int_equal(kkh_reshape(human, &look, NULL, NULL), KKH_OK);
    assert_int_equal(heap.allocations, allocations);
    kkh_changes changes;
    const kkh_body *crowd = kkh_human_level(human, 2, &changes);
    assert_true(!changes.rebuilt && changes.images_changed && changes.range_count > 0);
    assert_true(crowd->surfaces[0].material->colour_image->id != id);
    assert_same_levels(human, &look, all_levels());

    static float before[2][3 * 9000];
    memcpy(before[0], crowd->positions, 3 * sizeof(float) * crowd->vertex_count);
    memcpy(before[1], crowd->normals, 3 * sizeof(float) * crowd->vertex_count);
    assert_int_equal(kkh_look_set(&look, "nose/nose-hump-decr|incr", 0.9f), KKH_OK);
    assert_int_equal(kkh_reshape(human, &look, NULL, NULL), KKH_OK);
    (void)kkh_human_level(human, 2, &changes);
    for (const kkh_range *range = changes.ranges; range < changes.ranges + changes.range_count; range++) {
        const size_t first = 3 * (size_t)range->first, size = 3 * sizeof(float) * range->count;
        memcpy(before[0] + first, crowd->positions + first, size);
        memcpy(before[1] + first, crowd->normals + first, size);
    }
    assert_memory_equal(before[0], crowd->positions, 3 * sizeof(float) * crowd->vertex_count);
    assert_memory_equal(before[1], crowd->normals, 3 * sizeof(float) * crowd->vertex_count);
    assert_false(changes.images_changed);

    look = bald_look(3, 0.95f); /* old skin has other images */
    assert_int_equal(kkh_reshape(human, &look, NULL, NULL), KKH_OK);
    assert_same_levels(human, &look, all_levels());
    kkh_human_destroy(human);
    assert_int_equal(heap.live_bytes, 0);
}

/* Ageing changes the skin's images, which under a budget would make the level again. */
static void a_plain_lod_reshapes_in_place(void **state)
{
    (void)state;
    for (uint32_t at = 0; at < 6; at++) {
        test_heap heap = {0};
        kkh_look look = dressed_look(at + 1);
        const kkh_bake_options options = {.allocator = test_allocator(&heap),
                                          .lod = 1 + at % 3,
                                          .flags = at < 3 ? 0 : KKH_BAKE_TANGENTS | KKH_BAKE_FACE_SHAPES,
                                          .rest_pose = at % 2 ? KKH_REST_T : KKH_REST_AS_MODELLED,
                                          .skeleton = KKH_SKELETON_UAL};
        kkh_human *human = must_bake(&look, options);
        const kkh_body *body = kkh_human_body(human);
        const kkh_body before = *body;
        const kkh_rig rig = *body->rig;
        const size_t allocations = heap.allocations;
        for (int step = 0; step < 2; step++) {
            kkh_changes changes;
            assert_int_equal(kkh_look_set(&look, "macrodetails/Age", step ? 0.5f : 1.0f), KKH_OK);
            assert_int_equal(kkh_look_set(&look, "macrodetails/Gender", (float)step), KKH_OK);
            assert_int_equal(kkh_reshape(human, &look, &changes, NULL), KKH_OK);
            assert_true(!changes.rebuilt && changes.range_count > 0 && heap.allocations == allocations);
            assert_true(body == kkh_human_body(human) && body->vertex_count == before.vertex_count &&
                        body->rig == before.rig);
            assert_true(body->positions == before.positions && body->normals == before.normals &&
                        body->tangents == before.tangents && body->colours == before.colours &&
                        body->indices == before.indices && body->surfaces == before.surfaces &&
                        body->morphs == before.morphs && body->rig->inverse_bind == rig.inverse_bind);
        }
        kkh_human_destroy(human);
    }
}

/* It leaves out faint targets, and must still be the same person, however it came to its shape. */
static void a_distant_person_has_nearly_the_full_shape(void **state)
{
    (void)state;
    kkh_budget kept = *kkh_budget_named(KKH_BUDGET_CROWD);
    kept.flags &= ~(uint32_t)KKH_BUDGET_LEAN;
    const kkh_bake_options options = {.flags = KKH_BAKE_PLAIN_FACE, .budgets = {&kept}};
    kkh_look look = bald_look(1, 0.5f);
    kkh_human *far = must_bake(&look, options);
    float worst = 0.0f;
    for (uint32_t seed = 1; seed < 24; seed++) {
        look = bald_look(seed / 2 % 10, 0.5f + 0.02f * (float)seed);
        assert_int_equal(kkh_reshape(far, &look, NULL, NULL), KKH_OK);
        kkh_human *fresh = must_bake(&look, options);
        kkh_human *near = must_bake(&look, (kkh_bake_options){.flags = KKH_BAKE_PLAIN_FACE});
        assert_string_equal(kkh_body_digest(kkh_human_body(far)).hex,
                            kkh_body_digest(kkh_human_body(fresh)).hex);
        const kkh_body *full = &near->bare->body;
        for (uint32_t vertex = 0; vertex < full->vertex_count; vertex++)
            worst = kkh_max(worst, kkh_v3_distance(kkh_v3_at(full->positions, vertex),
                                                   kkh_v3_at(far->bare->body.positions, vertex)));
        kkh_human_destroy(near);
        kkh_human_destroy(fresh);
    }
    print_message("a distant person's skin is at most %.1f mm from the full one\n",
                  (double)(1000.0f * worst));
    assert_true(worst < 0.005f);
    kkh_human_destroy(far);
}

static void lean_and_decimated_levels_reshape_to_a_fresh_bake(void **state)
{
    (void)state;
    kkh_budget kept = *kkh_budget_named(KKH_BUDGET_CROWD);
    kept.flags &= ~(uint32_t)KKH_BUDGET_LEAN;
    const kkh_budget tiny = {sizeof tiny, .triangles = 600};
    const kkh_budget *budgets[] = {kkh_budget_named(KKH_BUDGET_CROWD), &tiny};
    for (size_t at = 0; at < 2; at++) {
        kkh_look look = bald_look(1, 0.5f);
        kkh_human *human = must_bake(&look, (kkh_bake_options){.budgets = {budgets[at]}});
        kkh_changes changes;
        look = bald_look(2, 0.55f);
        assert_int_equal(kkh_reshape(human, &look, &changes, NULL), KKH_OK);
        assert_true(changes.rebuilt);
        assert_same_levels(human, &look, (kkh_bake_options){.budgets = {at == 0 ? &kept : &tiny}});
        kkh_measures measures;
        assert_int_equal(kkh_human_measure(human, &measures, NULL), KKH_OK);
        assert_int_equal(measures.capsules[KKH_HIT_RIGHT_FOREARM].joint,
                         kkh_rig_find_role(kkh_human_body(human)->rig, "lowerarm_r"));
        kkh_human_destroy(human);
    }
}

/* Skin that two levels share must land at one place, but for the fingers that a crowd's rig lacks. */
static void one_pose_drives_every_level(void **state)
{
    (void)state;
    static float matrices[16 * 75], posed[2][3 * 65536];
    static uint32_t vertex_of[65536];
    kkh_transform pose[75];
    const kkh_look look = dressed_look(3);
    kkh_human *human = must_bake(&look, all_levels());
    const kkh_body *bodies[2] = {kkh_human_level(human, 0, NULL), kkh_human_level(human, 2, NULL)};
    assert_null(kkh_human_level(human, 3, NULL));
    kkh_clips *clips = kkh_clips_builtin(NULL, NULL);
    kkh_motion *walk = kkh_motion_bind(clips, kkh_clips_find(clips, "walk"), bodies[0], NULL, NULL);
    assert_int_equal(kkh_motion_sample(walk, bodies[0]->rig, 0.3f, KKH_PLAY_LOOP, pose, NULL), KKH_OK);
    kkh_pose_skinning_matrices(bodies[0]->rig, pose, matrices);
    for (size_t at = 0; at < 2; at++) {
        const kkh_skinning skinning = {sizeof skinning, .matrices = matrices, .positions = posed[at]};
        assert_int_equal(kkh_skin(bodies[at], &skinning, NULL), KKH_OK);
    }
    for (uint32_t vertex = 0; vertex < bodies[0]->vertex_count; vertex++)
        if (bodies[0]->source_vertex[vertex] != KKH_NONE)
            vertex_of[bodies[0]->source_vertex[vertex]] = vertex + 1;
    uint32_t shared = 0, exact = 0;
    for (uint32_t vertex = 0; vertex < bodies[1]->vertex_count; vertex++) {
        const uint32_t id = bodies[1]->source_vertex[vertex];
        if (id == KKH_NONE || vertex_of[id] == 0)
            continue;
        const float gap =
            kkh_v3_distance(kkh_v3_at(posed[1], vertex), kkh_v3_at(posed[0], vertex_of[id] - 1));
        assert_true(gap < 0.04f);
        shared++;
        exact += gap < 1e-5f;
    }
    assert_true(shared > 300 && exact > shared / 2);
    kkh_hair *hair = kkh_hair_create(human, NULL, NULL);
    assert_non_null(hair);
    const kkh_range swinging = kkh_hair_vertices(hair);
    assert_int_equal(swinging.first + swinging.count, bodies[0]->vertex_count);
    kkh_hair_destroy(hair);
    kkh_motion_destroy(walk);
    kkh_clips_destroy(clips);
    kkh_human_destroy(human);
}

/* Skin that is drawn under the knee would come through when it bends. */
static void no_skin_reaches_up_inside_trousers(void **state)
{
    (void)state;
    kkh_look look;
    kkh_look_init(&look, test_pack());
    assert_int_equal(kkh_look_wear(&look, "joggers", (const float[]){0.2f, 0.2f, 0.4f}, NULL), KKH_OK);
    kkh_human *human = must_bake(&look, (kkh_bake_options){.lod = 3});
    const kkh_body *body = kkh_human_body(human);
    uint32_t on_feet = 0;
    for (uint32_t at = 0; at < body->surfaces[0].index_count; at++) {
        const kkh_vec3 place = kkh_v3_at(body->positions, body->indices[at]);
        assert_false(place.y > 0.3f && place.y < 0.7f);
        on_feet += place.y < 0.1f;
    }
    assert_true(on_feet > 50);
    kkh_human_destroy(human);
}

/* A ray inwards from drawn skin meets cloth from its outside only where the skin has come through it. */
static uint32_t count_flecks(const kkh_body *body)
{
    const kkh_surface *skin = &body->surfaces[0], *cloth = &body->surfaces[body->surface_count - 1];
    kkh_arena arena = kkh_arena_make(NULL);
    kkh_aabb_tree tree;
    assert_true(kkh_aabb_tree_of_triangles(&arena, body->positions, body->indices + cloth->first_index,
                                           cloth->index_count / 3, &tree));
    uint32_t count = 0;
    for (uint32_t at = 0; at < skin->index_count; at++) {
        const uint32_t vertex = body->indices[at];
        const kkh_hit hit = kkh_raycast(&tree, kkh_v3_at(body->positions, vertex),
                                        kkh_v3_scale(kkh_v3_at(body->normals, vertex), -1.0f), 0.02f, NULL);
        count += hit.item != KKH_NONE && hit.front;
    }
    kkh_arena_release(&arena);
    return count;
}

static void skin_stays_inside_an_artists_coarse_clothes(void **state)
{
    (void)state;
    kkh_assets *assets = kkh_assets_open(test_shared_path("data/assets").text, NULL, NULL);
    const kkh_bake_options options = {.assets = assets, .flags = BARE, .lod = 3};
    kkh_look look;
    kkh_look_init(&look, test_pack());
    assert_int_equal(kkh_look_wear(&look, "female_sportsuit01", (const float[]){1.0f, 1.0f, 1.0f}, NULL),
                     KKH_OK);
    kkh_human *human = must_bake(&look, options);
    assert_int_equal(kkh_look_set(&look, "macrodetails/Gender", 0.0f), KKH_OK);
    assert_int_equal(kkh_reshape(human, &look, NULL, NULL), KKH_OK);
    kkh_human *fresh = must_bake(&look, options);
    assert_same_body(kkh_human_body(human), kkh_human_body(fresh));
    kkh_human_destroy(fresh);
    const uint32_t drawn = count_flecks(kkh_human_body(human)), unsunk = count_flecks(&human->body);
    print_message("%u corners come through, and %u with the skin in its place\n", drawn, unsunk);
    assert_true(4 * drawn < unsunk);
    kkh_human_destroy(human);
    kkh_assets_destroy(assets);
}

/* The share of the face's area that is shaded as if it faced over 60 degrees away. */
static float misshaded_share(const kkh_body *body)
{
    float wrong = 0.0f, total = 0.0f;
    for (const uint32_t *corners = body->indices; corners < body->indices + body->surfaces[0].index_count;
         corners += 3) {
        const kkh_vec3 first = kkh_v3_at(body->positions, corners[0]);
        const kkh_vec3 area = kkh_v3_cross(kkh_v3_sub(kkh_v3_at(body->positions, corners[1]), first),
                                           kkh_v3_sub(kkh_v3_at(body->positions, corners[2]), first));
        for (size_t at = 0; first.y > 0.88f * body->bounds_max[1] && area.z > 0.0f && at < 3; at++) {
            total += area.z;
            wrong +=
                kkh_v3_dot(kkh_v3_unit(area), kkh_v3_at(body->normals, corners[at])) < 0.5f ? area.z : 0.0f;
        }
    }
    return wrong / total;
}

static void a_coarse_face_is_shaded_by_its_own_triangles(void **state)
{
    (void)state;
    kkh_look look;
    kkh_look_init(&look, test_pack());
    kkh_human *human = must_bake(&look, (kkh_bake_options){.flags = BARE, .lod = 3});
    const float drawn = misshaded_share(kkh_human_body(human)), inherited = misshaded_share(&human->body);
    print_message("%.1f%%, and %.1f%% with the normals of full detail\n", 100.0 * (double)drawn,
                  100.0 * (double)inherited);
    assert_true(drawn < 0.6f * inherited);
    kkh_human_destroy(human);
}

static void a_failed_allocation_loses_nothing(void **state)
{
    (void)state;
    test_heap heap = {0};
    const kkh_budget budget = {sizeof budget, 3000, 1, 32, 100000, 0};
    const kkh_look young = bald_look(1, 0.5f), old = bald_look(2, 0.95f);
    kkh_human *human =
        must_bake(&young, (kkh_bake_options){.allocator = test_allocator(&heap), .budgets = {&budget}});
    for (int restyles = 0; restyles < 2; restyles++) {
        const kkh_digest before = kkh_body_digest(kkh_human_body(human));
        kkh_status status = KKH_ERROR_MEMORY;
        for (size_t ahead = 1; status != KKH_OK; ahead++) {
            assert_int_equal(status, KKH_ERROR_MEMORY);
            assert_string_equal(kkh_body_digest(kkh_human_body(human)).hex, before.hex);
            heap.fail_at = heap.allocations + ahead;
            status = restyles ? kkh_restyle(human, &young, NULL, NULL) : kkh_reshape(human, &old, NULL, NULL);
        }
        assert_same_levels(human, restyles ? &young : &old, (kkh_bake_options){.budgets = {&budget}});
    }
    kkh_human_destroy(human);
    assert_int_equal(heap.live_bytes, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_level_reshapes_in_place_to_a_fresh_bake),
                                       cmocka_unit_test(a_plain_lod_reshapes_in_place),
                                       cmocka_unit_test(a_distant_person_has_nearly_the_full_shape),
                                       cmocka_unit_test(lean_and_decimated_levels_reshape_to_a_fresh_bake),
                                       cmocka_unit_test(one_pose_drives_every_level),
                                       cmocka_unit_test(no_skin_reaches_up_inside_trousers),
                                       cmocka_unit_test(skin_stays_inside_an_artists_coarse_clothes),
                                       cmocka_unit_test(a_coarse_face_is_shaded_by_its_own_triangles),
                                       cmocka_unit_test(a_failed_allocation_loses_nothing)};
    return RUN_TESTS(tests);
}
