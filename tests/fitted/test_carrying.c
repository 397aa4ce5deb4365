/* Bought assets, made for other humanoids, on our people and on other rigged bodies. */
#include "workshop.h"

#include "geometry/aabb_tree.h"

#include <stdio.h>
#include <stdlib.h>

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

static const kkh_load_options by_mesh = {.size = sizeof by_mesh,
                                         .flags = KKH_LOAD_ANY_SKELETON | KKH_LOAD_SURFACE_PER_MESH};

static kkh_model *load(const char *file)
{
    kkh_error error;
    kkh_model *model = kkh_model_load(test_shared_path("data/%s", file).text, &by_mesh, &error);
    if (!model)
        fail_msg("%s", error.message);
    return model;
}

static void fit_file(workshop *shop, const char *file, kkh_fit_options options)
{
    kkh_model *model = load(file);
    options.skinned = kkh_model_body(model);
    workshop_fit(shop, options);
    kkh_model_destroy(model);
}

/* Of the bare body's vertices that a role mostly moves, hidden or not, the share that has the asset over it.
 */
static float share_covered(const kkh_body *bare, float lift, const kkh_body *body, const char *name,
                           uint32_t role, float least_up)
{
    kkh_arena arena = kkh_arena_make(NULL);
    kkh_aabb_tree tree;
    kkh_roles roles;
    uint32_t count = 0;
    uint32_t *indices = triangles_of(body, name, &count);
    assert_true(kkh_aabb_tree_of_triangles(&arena, body->positions, indices, count / 3, &tree));
    kkh_roles_find(bare->rig, &roles);
    role = roles.joint[role] == KKH_NONE ? KKH_UAL_PELVIS : role;
    float all = 0.0f, covered = 0.0f;
    for (size_t vertex = 0; vertex < bare->vertex_count; vertex++) {
        const kkh_vec3 place = kkh_v3_add(kkh_v3_at(bare->positions, vertex), kkh_v3(0.0f, lift, 0.0f));
        if (roles.carrier[bare->joints[4 * vertex]] != role || place.y < least_up)
            continue;
        all += 1.0f;
        covered += kkh_raycast(&tree, place, kkh_v3_at(bare->normals, vertex), 0.3f, NULL).item != KKH_NONE
                       ? 1.0f
                       : 0.0f;
    }
    free(indices);
    kkh_arena_release(&arena);
    assert_true(all > 10.0f);
    return covered / all;
}

static float least_covered(const kkh_body *bare, float lift, const kkh_body *body, const char *name)
{
    static const uint32_t roles[] = {KKH_UAL_SPINE_02, KKH_UAL_UPPERARM_L, KKH_UAL_THIGH_R, KKH_UAL_CALF_L};
    float least = 1.0f;
    for (size_t at = 0; at < KKH_COUNT_OF(roles); at++)
        least = kkh_min(least, share_covered(bare, lift, body, name, roles[at], 0.0f));
    return least;
}

static void outfits_lie_outside_every_body(void **state)
{
    (void)state;
    static const char *const files[] = {"outfits/king.glb", "outfits/medieval.glb"};
    for (size_t file = 0; file < KKH_COUNT_OF(files); file++) {
        workshop shop = {0};
        fit_file(&shop, files[file],
                 (kkh_fit_options){.name = "outfit", .slot = "dress", .soft = NAMES("all")});
        for (size_t build = 0; build < 4; build++) {
            kkh_look look = build_look(build);
            assert_int_equal(kkh_look_wear(&look, "outfit", NULL, NULL), KKH_OK);
            kkh_human *human = must_bake(&look, (kkh_bake_options){.flags = BARE, .assets = shop.assets});
            const kkh_body *body = kkh_human_body(human);
            const float covered =
                least_covered(kkh_human_wearer(human)->body, kkh_human_lift(human), body, "outfit");
            printf("%s on build %u: %.1f%% of the least covered limb\n", files[file], (unsigned)build,
                   100.0 * (double)covered);
            assert_true(covered > 0.9f);
            assert_false(wears(body, "outfit/Skin") || wears(body, "outfit/Hair_White"));
            assert_true(box_of_worn(body, "outfit").high.y < body->bounds_max[1] - 0.12f);
            assert_float_equal(box_of_worn(body, "outfit").low.y, 0.0f, 0.002f);
            kkh_human_destroy(human);
        }
        kkh_look look = build_look(BUILDS);
        uint32_t counts[2];
        assert_int_equal(kkh_look_wear(&look, "outfit", NULL, NULL), KKH_OK);
        for (uint32_t at = 0; at < 2; at++) {
            kkh_human *human =
                must_bake(&look, (kkh_bake_options){.flags = BARE, .assets = shop.assets, .lod = 2 * at});
            free(triangles_of(kkh_human_body(human), "outfit", &counts[at]));
            kkh_human_destroy(human);
        }
        assert_in_range(counts[1], counts[0] / 10, counts[0] / 3);
        workshop_close(&shop);
    }
}

/* A rigid plate may cut through a bust or a calf, so the skin there must be gone. */
static void plates_move_as_one_and_show_no_skin(void **state)
{
    (void)state;
    workshop shop = {0};
    fit_file(&shop, "outfits/king.glb", (kkh_fit_options){.name = "outfit", .slot = "dress"});
    for (size_t build = 0; build < 4; build++) {
        kkh_look look = build_look(build);
        assert_int_equal(kkh_look_wear(&look, "outfit", NULL, NULL), KKH_OK);
        kkh_human *human = must_bake(&look, (kkh_bake_options){.flags = BARE, .assets = shop.assets});
        const kkh_body *body = kkh_human_body(human);
        kkh_roles roles;
        kkh_roles_find(body->rig, &roles);
        uint32_t count = 0, rigid = 0;
        uint32_t *indices = triangles_of(body, "skin", &count);
        for (uint32_t at = 0; at < count; at++) {
            const uint32_t role = roles.carrier[body->joints[4 * (size_t)indices[at]]];
            assert_true(role != KKH_UAL_SPINE_02 && role != KKH_UAL_CALF_L);
        }
        free(indices);
        indices = triangles_of(body, "outfit/Metal", &count);
        for (uint32_t at = 0; at < count; at++)
            rigid += body->weights[4 * (size_t)indices[at]] ==
                     body->weights[4 * (size_t)indices[at - at % 3 + (at + 1) % 3]];
        assert_true(rigid > count / 10 * 9);
        free(indices);
        kkh_human_destroy(human);
    }
    workshop_close(&shop);
}

static void hair_lies_on_the_scalp_and_a_beard_below_the_nose(void **state)
{
    (void)state;
    workshop shop = {0};
    fit_file(&shop, "ual/hair/Hair_Buzzed.gltf", (kkh_fit_options){.name = "buzzed", .slot = "hair"});
    fit_file(&shop, "ual/hair/Hair_Beard.gltf", (kkh_fit_options){.name = "full", .slot = "beard"});
    kkh_hairstyles *styles = kkh_hairstyles_create(shop.assets, NULL, NULL);
    assert_string_equal(kkh_hairstyles_at(styles, kkh_hairstyles_count(styles) - 1)->name, "buzzed");
    kkh_hairstyles_destroy(styles);
    for (size_t build = 0; build < 4; build++) {
        kkh_look look = build_look(build);
        assert_int_equal(kkh_look_set_hair(&look, "buzzed", NULL), KKH_OK);
        assert_int_equal(kkh_look_add_item(&look, KKH_LOOK_BEARD, "full", NULL), KKH_OK);
        kkh_human *human = must_bake(&look, (kkh_bake_options){.flags = BARE, .assets = shop.assets});
        const kkh_body *body = kkh_human_body(human), *bare = kkh_human_wearer(human)->body;
        const float top = box_of_worn(body, "skin").high.y;
        assert_true(share_covered(bare, 0.0f, body, "buzzed", KKH_UAL_HEAD, top - 0.025f) > 0.97f);
        assert_float_equal(box_of_worn(body, "buzzed").high.y, top + 0.007f, 0.007f);
        assert_true(box_of_worn(body, "full").high.y < box_of_worn(body, "eyes").high.y);
        assert_true(box_of_worn(body, "full").high.y > box_of_worn(body, "teeth").high.y);
        kkh_human_destroy(human);
    }
    workshop_close(&shop);
}

/* The lowest skin that is nearly as far forward as the nose. */
static kkh_vec3 find_chin(const kkh_body *bare)
{
    const float lowest = 0.84f * kkh_box_of(bare->positions, NULL, bare->vertex_count).high.y;
    float nose = -INFINITY;
    kkh_vec3 chin = {0.0f, INFINITY, 0.0f};
    for (size_t at = 0; at < 2 * (size_t)bare->vertex_count; at++) {
        const kkh_vec3 position = kkh_v3_at(bare->positions, at % bare->vertex_count);
        if (position.y > lowest && at < bare->vertex_count)
            nose = kkh_max(nose, position.z);
        else if (position.y > lowest && position.y < chin.y && position.z > nose - 0.05f)
            chin = position;
    }
    return chin;
}

static void a_gorget_stays_under_the_chin(void **state)
{
    (void)state;
    workshop shop = {0};
    fit_file(&shop, "outfits/king.glb", (kkh_fit_options){.name = "armour", .slot = "dress"});
    for (size_t build = 0; build <= BUILDS; build++) {
        kkh_look look = build_look(build);
        assert_int_equal(kkh_look_wear(&look, "armour", NULL, NULL), KKH_OK);
        kkh_human *human = must_bake(&look, (kkh_bake_options){.flags = BARE, .assets = shop.assets});
        const kkh_body *body = kkh_human_body(human);
        const kkh_vec3 chin = find_chin(kkh_human_wearer(human)->body);
        uint32_t count = 0;
        uint32_t *indices = triangles_of(body, "armour", &count);
        float gap = INFINITY;
        for (uint32_t at = 0; at < count; at++) {
            const kkh_vec3 position = kkh_v3_at(body->positions, indices[at]);
            if (fabsf(position.x) < 0.03f && position.z > chin.z - 0.03f)
                gap = kkh_min(gap, chin.y + kkh_human_lift(human) - position.y);
        }
        printf("the gorget is %.0f mm under the chin\n", 1000.0 * (double)gap);
        assert_true(gap > 0.005f);
        free(indices);
        kkh_human_destroy(human);
    }
    workshop_close(&shop);
}

static void naming_the_old_body_puts_a_beard_in_the_same_place(void **state)
{
    (void)state;
    workshop shop = {0};
    kkh_model *hero = load("ual/base-characters/Superhero_Male_FullBody.gltf");
    fit_file(&shop, "ual/hair/Hair_Beard.gltf", (kkh_fit_options){.name = "alone", .slot = "beard"});
    fit_file(&shop, "ual/hair/Hair_Beard.gltf",
             (kkh_fit_options){.name = "on", .slot = "beard", .on_body = kkh_model_body(hero)});
    kkh_vec3 centres[2];
    for (size_t at = 0; at < 2; at++) {
        kkh_look look = build_look(BUILDS);
        assert_int_equal(kkh_look_add_item(&look, KKH_LOOK_BEARD, at ? "on" : "alone", NULL), KKH_OK);
        kkh_human *human = must_bake(&look, (kkh_bake_options){.flags = BARE, .assets = shop.assets});
        centres[at] = kkh_box_centre(box_of_worn(kkh_human_body(human), at ? "on" : "alone"));
        kkh_human_destroy(human);
    }
    assert_true(kkh_v3_distance(centres[0], centres[1]) < 0.01f);
    kkh_model_destroy(hero);
    workshop_close(&shop);
}

static void a_helmet_scales_and_never_bends(void **state)
{
    (void)state;
    kkh_mesh *mesh = kkh_mesh_load(test_shared_path("data/props/helmet.glb").text, NULL, NULL);
    kkh_fit_options options = {.size = sizeof options, .mesh = mesh, .name = "helmet", .slot = "head"};
    kkh_error error;
    options.offset[0] = 5.0f; /* it is no longer a prop at its own origin */
    assert_null(kkh_fit(test_pack(), &options, &error));
    assert_contains(error.message, "too large");
    options.offset[0] = 0.0f;
    workshop shop = {0};
    workshop_fit(&shop, options);
    for (size_t build = 0; build < BUILDS; build++) {
        kkh_look look = wild_look(test_pack(), build, 0.3f);
        assert_int_equal(kkh_look_wear(&look, "helmet", NULL, NULL), KKH_OK);
        kkh_human *human = must_bake(&look, (kkh_bake_options){.flags = BARE, .assets = shop.assets});
        const kkh_body *body = kkh_human_body(human);
        uint32_t count = 0;
        uint32_t *indices = triangles_of(body, "helmet", &count);
        assert_int_equal(count, mesh->index_count);
        float least = INFINITY, most = 0.0f;
        for (uint32_t at = 0; at < count; at++) {
            const uint32_t other = (7 * at + 100) % count;
            const float before = kkh_v3_distance(kkh_v3_at(mesh->positions, mesh->indices[at]),
                                                 kkh_v3_at(mesh->positions, mesh->indices[other]));
            const float after = kkh_v3_distance(kkh_v3_at(body->positions, indices[at]),
                                                kkh_v3_at(body->positions, indices[other]));
            least = before > 0.2f ? kkh_min(least, after / before) : least;
            most = before > 0.2f ? kkh_max(most, after / before) : most;
            assert_int_equal(body->joints[4 * (size_t)indices[at]], kkh_rig_find_role(body->rig, "head"));
            assert_true(body->weights[4 * (size_t)indices[at]] == 1.0f);
        }
        assert_true(most < 1.001f * least);
        assert_true(box_of_worn(body, "helmet").high.y > kkh_human_wearer(human)->body->bounds_max[1]);
        free(indices);
        kkh_human_destroy(human);
    }
    workshop_close(&shop);
    kkh_mesh_destroy(mesh);
}

static void goes_on_other_rigged_bodies(void **state)
{
    (void)state;
    static const char *const files[] = {"ual/base-characters/Superhero_Male_FullBody.gltf",
                                        "ual/ue66/mannequin-female.glb", "meshes/cesium_man.gltf"};
    workshop shop = {0};
    fit_file(&shop, "outfits/medieval.glb",
             (kkh_fit_options){.name = "outfit", .slot = "dress", .leave = NAMES("Medieval_Head")});
    kkh_look *look = kkh_look_create(NULL, NULL);
    assert_int_equal(kkh_look_wear(look, "outfit", NULL, NULL), KKH_OK);
    const kkh_bake_options options = {.size = sizeof options, .assets = shop.assets};
    for (size_t file = 0; file < KKH_COUNT_OF(files); file++) {
        kkh_model *model = load(files[file]);
        kkh_human *human = kkh_dress(kkh_model_body(model), look, &options, NULL);
        const float covered = least_covered(kkh_model_body(model), 0.0f, kkh_human_body(human), "outfit");
        printf("%s: %.1f%% of the least covered limb\n", files[file], 100.0 * (double)covered);
        assert_true(covered > 0.85f);
        kkh_human_destroy(human);
        kkh_model_destroy(model);
    }
    kkh_look_destroy(look);
    workshop_close(&shop);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(outfits_lie_outside_every_body),
                                       cmocka_unit_test(plates_move_as_one_and_show_no_skin),
                                       cmocka_unit_test(hair_lies_on_the_scalp_and_a_beard_below_the_nose),
                                       cmocka_unit_test(a_gorget_stays_under_the_chin),
                                       cmocka_unit_test(naming_the_old_body_puts_a_beard_in_the_same_place),
                                       cmocka_unit_test(a_helmet_scales_and_never_bends),
                                       cmocka_unit_test(goes_on_other_rigged_bodies)};
    return RUN_TESTS(tests);
}
