/* Clothes on bodies that no look made: skinned files, and meshes that were rigged here. */
#include "base/error.h"
#include "body/check.h"
#include "fitting_room.h"
#include "geometry/box.h"
#include "geometry/index_table.h"
#include "snapshot.h"
#include "support/people.h"

#include <stdlib.h>

static kkh_human *dress(const kkh_body *body, const char *outfit, uint32_t lod)
{
    kkh_error error;
    kkh_look *look = kkh_look_create(NULL, NULL);
    room_wear(look, outfit);
    kkh_human *human =
        kkh_dress(body, look, &(kkh_bake_options){.size = sizeof(kkh_bake_options), .lod = lod}, &error);
    if (!human)
        fail_msg("%s", error.message);
    assert_ok(kkh_body_check(kkh_human_body(human), &error), error);
    kkh_look_destroy(look);
    return human;
}

static uint32_t root_of(uint32_t *parents, uint32_t vertex)
{
    while (parents[vertex] != vertex)
        vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
}

/* Vertices at one place count as joined. */
static uint32_t count_shells(const kkh_body *body, const kkh_surface *surface)
{
    kkh_arena arena = {0};
    kkh_index_table places;
    uint32_t *parents = KKH_NEW(&arena, uint32_t, surface->index_count);
    assert_true(kkh_index_table_make(&arena, surface->index_count, &places));
    uint32_t count = 0;
    for (uint32_t at = 0; at < surface->index_count; at++) {
        const kkh_vec3 position = kkh_v3_at(body->positions, body->indices[surface->first_index + at]);
        uint32_t *earlier = kkh_index_table_at(&places, kkh_cell_key(position, 1e-5f));
        parents[at] = at - at % 3;
        count += at % 3 == 0;
        if (*earlier == KKH_NONE) {
            *earlier = at;
        } else if (root_of(parents, *earlier) != root_of(parents, at)) {
            parents[root_of(parents, at)] = root_of(parents, *earlier);
            count--;
        }
    }
    kkh_arena_release(&arena);
    return count;
}

/* How many of the body's own triangles are drawn between the shins and the chest. */
static uint32_t count_middle_triangles(const kkh_body *body)
{
    uint32_t count = 0;
    for (const kkh_surface *surface = body->surfaces; surface < body->surfaces + body->surface_count;
         surface++) {
        for (uint32_t at = 0; !room_is_garment(surface->name) && at < surface->index_count; at += 3) {
            const kkh_vec3 corner = kkh_v3_at(body->positions, body->indices[surface->first_index + at]);
            const float up = corner.y / body->bounds_max[1];
            count += up > 0.2f && up < 0.7f && fabsf(corner.x) < 0.15f;
        }
    }
    return count;
}

static void assert_well_dressed(const char *name, const kkh_body *bare, const kkh_clips *clips)
{
    kkh_human *human = dress(bare, "long sleeve,joggers,sneakers", 0);
    const kkh_body *body = kkh_human_body(human);
    assert_int_equal(count_shells(body, room_surface(body, "long sleeve")), 1);
    assert_int_equal(count_shells(body, room_surface(body, "joggers")), 1);
    assert_int_equal(count_shells(body, room_surface(body, "sneakers")), 2);
    assert_true(count_middle_triangles(bare) > 100);
    assert_int_equal(count_middle_triangles(body), 0);
    assert_float_equal(body->bounds_min[1], bare->root[1], 0.001f);

    snapshot_tally seen = {0};
    snapshot_count(body, NULL, &seen);
    room_layers *layers = room_layers_find(body);
    room_tally tally = room_look_for_gaps(layers, body->positions, body->normals);
    if (clips)
        room_tally_add(&tally, room_watch_clip(layers, body, clips, 0, 0.0f));
    print_message("%s: %u of %u covered vertices show; %u of %u pixels are holes\n", name,
                  (unsigned)tally.showing, (unsigned)tally.drawn, (unsigned)seen.holes, (unsigned)seen.cloth);
    assert_true(tally.showing * (strstr(name, "a_pose") ? 50 : 400) <
                tally.drawn); /* it is in loose segments */
    assert_true(seen.holes * 1000 < seen.cloth);
    room_layers_destroy(layers);
    kkh_human_destroy(human);
}

static kkh_clips *load_jog(void)
{
    kkh_clips *clips =
        kkh_clips_load(test_shared_path("data/ual/def53/clips/Jog_Fwd_Loop.glb").text, NULL, NULL);
    assert_non_null(clips);
    return clips;
}

static void skinned_files_are_dressed_in_whole_garments(void **state)
{
    (void)state;
    static const char *const files[] = {"base-characters/Superhero_Male_FullBody.gltf",
                                        "ue66/mannequin-female.glb", "ue66/mannequin-male.glb"};
    kkh_clips *clips = load_jog();
    for (size_t index = 0; index < KKH_COUNT_OF(files); index++) {
        kkh_model *model = kkh_model_load(test_shared_path("data/ual/%s", files[index]).text, NULL, NULL);
        assert_non_null(model);
        assert_well_dressed(files[index], kkh_model_body(model), clips);
        kkh_model_destroy(model);
    }
    kkh_clips_destroy(clips);
}

static void rigged_meshes_are_dressed_in_whole_garments(void **state)
{
    (void)state;
    static const char *const files[] = {"makehuman_male_muscle.obj", "mannequin_a_pose.glb"};
    kkh_clips *clips = load_jog();
    for (size_t index = 0; index < KKH_COUNT_OF(files); index++) {
        kkh_mesh *mesh = kkh_mesh_load(test_shared_path("data/meshes/%s", files[index]).text, NULL, NULL);
        kkh_model *model = kkh_autorig(mesh, NULL, NULL);
        assert_non_null(model);
        assert_well_dressed(files[index], kkh_model_body(model), clips);
        kkh_model_destroy(model);
        kkh_mesh_destroy(mesh);
    }
    kkh_clips_destroy(clips);
}

/* kkh_dress knows nothing of the pack that made the body. */
static void a_baked_body_is_dressed_like_any_other(void **state)
{
    (void)state;
    kkh_look *look = room_person(1);
    kkh_human *bare = must_bake(look, (kkh_bake_options){.flags = BARE, .skeleton = KKH_SKELETON_UAL});
    assert_well_dressed("a bake", kkh_human_body(bare), NULL);
    kkh_human *far = dress(kkh_human_body(bare), "shirt dress,blazer,boots,gloves", 3);
    assert_in_range(room_surface(kkh_human_body(far), "blazer")->index_count / 3, 400, 1500);
    kkh_human_destroy(far);
    kkh_human_destroy(bare);
    kkh_look_destroy(look);
}

static void dressing_survives_any_failed_allocation(void **state)
{
    (void)state;
    kkh_look *look = kkh_look_create(test_pack(), NULL);
    kkh_human *bare = must_bake(look, (kkh_bake_options){.flags = BARE, .lod = 3});
    room_wear(look, "tank top,belt");
    kkh_human *human = NULL;
    for (size_t fail_at = 1; !human; fail_at += 2 + fail_at / 2) {
        test_heap heap = {.fail_at = fail_at};
        const kkh_bake_options options = {.size = sizeof options, .allocator = test_allocator(&heap)};
        kkh_error error = {0};
        human = kkh_dress(kkh_human_body(bare), look, &options, &error);
        assert_int_equal(error.code, heap.allocations >= fail_at ? KKH_ERROR_MEMORY : KKH_OK);
        kkh_human_destroy(human);
        assert_int_equal(heap.live_bytes, 0);
    }
    kkh_human_destroy(bare);
    kkh_look_destroy(look);
}

static kkh_box box_of(const kkh_body *body, const char *name)
{
    const kkh_surface *surface = room_surface(body, name);
    assert_non_null(surface);
    return kkh_box_of(body->positions, body->indices + surface->first_index, surface->index_count);
}

static void accessories_go_where_joints_and_surface_place_them(void **state)
{
    (void)state;
    kkh_model *model = kkh_model_load(test_shared_path("data/ual/ue66/mannequin-male.glb").text, NULL, NULL);
    const kkh_body *bare = kkh_model_body(model);
    kkh_human *human = dress(bare, "cap,backpack,belt,watch,glasses,earrings", 0);
    const kkh_body *body = kkh_human_body(human);
    const float height = bare->bounds_max[1];
    const kkh_box cap = box_of(body, "cap"), belt = box_of(body, "belt");
    assert_true(cap.high.y > height && cap.high.y < height + 0.03f && cap.low.y > height - 0.15f);
    assert_true(belt.low.y > 0.5f * height && belt.high.y < 0.62f * height && kkh_box_size(belt).x > 0.2f);
    assert_true(box_of(body, "backpack").low.z < bare->bounds_min[2] - 0.05f);
    assert_true(box_of(body, "watch").low.x > 0.6f * bare->bounds_max[0]);
    assert_null(room_surface(body, "glasses"));  /* it has no eyes */
    assert_null(room_surface(body, "earrings")); /* nor ears */
    kkh_human_destroy(human);
    kkh_model_destroy(model);
}

static void ears_are_found_and_covered(void **state)
{
    (void)state;
    kkh_look *look = kkh_look_create(test_pack(), NULL);
    for (uint64_t seed = 1; seed <= 3; seed++) {
        const kkh_random_options shape = {.size = sizeof shape, .aspects = KKH_RANDOM_SHAPE};
        assert_int_equal(kkh_look_randomise(look, seed, &shape, NULL), KKH_OK);
        kkh_human *bare = kkh_bake(look, NULL, NULL);
        kkh_human *ringed = dress(kkh_human_body(bare), "stud earrings", 0);
        const kkh_box studs = box_of(kkh_human_body(ringed), "stud earrings");
        const float below_top = kkh_human_body(bare)->bounds_max[1] - studs.high.y;
        assert_true(below_top > 0.11f && below_top < 0.19f && kkh_box_size(studs).x > 0.12f);
        kkh_human *veiled = dress(kkh_human_body(bare), seed % 2 ? "hijab" : "helmet", 0);
        const kkh_box veil = box_of(kkh_human_body(veiled), seed % 2 ? "hijab" : "helmet");
        assert_true(veil.high.x > studs.high.x && veil.low.x < studs.low.x && veil.low.y < studs.low.y);
        kkh_human_destroy(veiled);
        kkh_human_destroy(ringed);
        kkh_human_destroy(bare);
    }
    kkh_look_destroy(look);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(skinned_files_are_dressed_in_whole_garments),
                                       cmocka_unit_test(rigged_meshes_are_dressed_in_whole_garments),
                                       cmocka_unit_test(accessories_go_where_joints_and_surface_place_them),
                                       cmocka_unit_test(ears_are_found_and_covered),
                                       cmocka_unit_test(a_baked_body_is_dressed_like_any_other),
                                       cmocka_unit_test(dressing_survives_any_failed_allocation)};
    return RUN_TESTS(tests);
}
