#include "audit.h"

#include "body/reweigh.h"
#include "body/rig.h"
#include "budget/atlas.h"
#include "human/detail.h"
#include "image/image.h"

#include <string.h>

static void random_people_keep_within_each_budget(void **state)
{
    (void)state;
    for (kkh_budget_name name = 0; kkh_budget_named(name); name++) {
        const kkh_budget *budget = kkh_budget_named(name);
        uint32_t triangles = 0;
        for (uint32_t seed = 1; seed <= 8; seed++) {
            const kkh_look look = dressed_look(seed);
            kkh_human *human = must_bake(&look, (kkh_bake_options){.budgets = {budget}});
            assert_within(kkh_human_body(human), budget);
            assert_int_not_equal(kkh_rig_find_joint(kkh_human_body(human)->rig, "hand_l"), KKH_NONE);
            triangles += kkh_human_body(human)->index_count / 3;
            kkh_human_destroy(human);
        }
        assert_true(triangles / 8 > budget->triangles * 3 / 4); /* and they use it */
    }
}

/* As many garments as a look holds, less those that displace each other. */
static void the_heaviest_looks_keep_within_each_budget(void **state)
{
    (void)state;
    static const char *const garments[KKH_LOOK_GARMENTS] = {
        "jeans",  "t-shirt", "cardigan",     "gloves",        "sneakers", "gown",     "glasses", "earrings",
        "fedora", "cloak",   "plate armour", "plate greaves", "parka",    "backpack", "scarf",   "necklace"};
    for (uint32_t seed = 0; seed < 2; seed++) {
        kkh_look look = dressed_look(seed + 20);
        (void)kkh_look_take_off(&look, NULL);
        assert_int_equal(kkh_look_set_hair(&look, seed ? "braid" : "ponytail", NULL), KKH_OK);
        assert_int_equal(kkh_look_set_asset(&look, KKH_LOOK_BEARD, "full beard", NULL), KKH_OK);
        for (size_t at = 0; at < KKH_COUNT_OF(garments); at++)
            assert_int_equal(kkh_look_wear(&look, garments[seed ? KKH_COUNT_OF(garments) - 1 - at : at],
                                           (const float[]){0.2f, 0.3f, 0.6f}, NULL),
                             KKH_OK);
        for (kkh_budget_name name = 0; kkh_budget_named(name); name++) {
            kkh_human *human = must_bake(&look, (kkh_bake_options){.budgets = {kkh_budget_named(name)}});
            assert_within(kkh_human_body(human), kkh_budget_named(name));
            kkh_human_destroy(human);
        }
    }
}

static void every_vertex_is_used_at_each_lod(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 9; seed++) {
        const kkh_look look = dressed_look(seed + 1);
        kkh_human *human = must_bake(&look, (kkh_bake_options){.lod = 1 + seed % 3});
        assert_within(kkh_human_body(human), NULL);
        kkh_human_destroy(human);
    }
}

static void a_crowd_is_small_in_memory(void **state)
{
    (void)state;
    enum {
        PEOPLE = 24
    };
    size_t most = 0, total = 0;
    for (uint32_t seed = 1; seed <= PEOPLE; seed++) {
        test_heap heap = {0};
        const kkh_look look = dressed_look(seed);
        kkh_human *human =
            must_bake(&look, (kkh_bake_options){.allocator = test_allocator(&heap),
                                                .budgets = {kkh_budget_named(KKH_BUDGET_CROWD)}});
        const size_t own = heap.live_bytes;
        most = own > most ? own : most;
        total += own;
        assert_false(human->detail->reduction->bodies[0].is_decimated); /* which takes milliseconds */
        kkh_human_destroy(human);
        assert_int_equal(heap.live_bytes, 0);
    }
    print_message("with the atlas: a mean of %zu bytes, and at most %zu\n", total / PEOPLE, most);
    assert_true(most <= 250000);
}

static void weights_that_meet_on_a_joint_are_added_and_sorted(void **state)
{
    (void)state;
    enum {
        COUNT = 150 /* two batches and a part of one */
    };
    static const uint16_t joint_of[8] = {3, 3, 0, 700, 700, 700, 1, 2};
    uint16_t joints[4 * COUNT], new_joints[4 * COUNT];
    float weights[4 * COUNT], new_weights[4 * COUNT];
    for (uint32_t at = 0; at < 4 * COUNT; at++) {
        static const float shares[2][4] = {{0.53125f, 0.25f, 0.15625f, 0.0625f},
                                           {0.4375f, 0.375f, 0.1875f, 0.0f}};
        joints[at] = (uint16_t)(at * at * 2654435761u >> 29);
        weights[at] = shares[at / 4 % 2][at % 4];
    }
    KKH_PICK_WIDE(kkh_reweigh, test_pack()->info.kernel)
        ->run(&(kkh_reweigh_job){joint_of, NULL, joints, weights, COUNT, new_joints, new_weights, 0});
    for (size_t first = 0; first < (size_t)4 * COUNT; first += 4) {
        uint16_t mapped[4], kept_joints[4];
        float kept_weights[4];
        for (size_t slot = 0; slot < 4; slot++)
            mapped[slot] = joint_of[joints[first + slot]];
        kkh_keep_four_weights(mapped, weights + first, 4, kept_joints, kept_weights);
        assert_memory_equal(new_joints + first, kept_joints, sizeof kept_joints);
        assert_memory_equal(new_weights + first, kept_weights, sizeof kept_weights);
    }
}

static void a_games_own_limits_hold(void **state)
{
    (void)state;
    static const kkh_budget budgets[] = {{sizeof(kkh_budget), 200, 1, 16, 20000, 0},
                                         {sizeof(kkh_budget), 1200, 2, 24, 100000, KKH_BUDGET_LEAN},
                                         {sizeof(kkh_budget), 9000, 20, 40, 1000000, KKH_BUDGET_NO_BLENDING}};
    const kkh_look look = dressed_look(4);
    for (size_t at = 0; at < KKH_COUNT_OF(budgets); at++) {
        kkh_human *human = must_bake(&look, (kkh_bake_options){.flags = KKH_BAKE_TANGENTS,
                                                               .rest_pose = KKH_REST_T,
                                                               .budgets = {&budgets[at]}});
        assert_within(kkh_human_body(human), &budgets[at]);
        kkh_human_destroy(human);
    }
    kkh_error error;
    const kkh_budget too_few = {sizeof too_few, .triangles = 199};
    assert_null(
        kkh_bake(&look, &(kkh_bake_options){sizeof(kkh_bake_options), .budgets = {&too_few}}, &error));
    assert_contains(error.message, "at least 200 triangles");
}

static void makehumans_assets_keep_within_each_budget(void **state)
{
    (void)state;
    kkh_error error;
    kkh_assets *assets = kkh_assets_open(test_shared_path("data/assets").text, NULL, &error);
    assert_non_null(assets);
    kkh_look look = dressed_look(3);
    assert_ok(kkh_look_set_hair(&look, kkh_assets_at(assets, KKH_ASSET_HAIR, 0)->name, &error), error);
    assert_ok(kkh_look_wear(&look, "male_casualsuit04", (const float[]){1.0f, 1.0f, 1.0f}, &error), error);
    for (kkh_budget_name name = 0; kkh_budget_named(name); name++) {
        kkh_human *human =
            must_bake(&look, (kkh_bake_options){.assets = assets, .budgets = {kkh_budget_named(name)}});
        assert_within(kkh_human_body(human), kkh_budget_named(name));
        kkh_human_destroy(human);
    }
    kkh_assets_destroy(assets);
}

static bool decode_as_red(void *user, const kkh_image *file, uint32_t width, uint32_t height, uint8_t *pixels)
{
    (void)user, (void)file;
    for (size_t at = 0; at < (size_t)width * height; at++)
        memcpy(pixels + 4 * at, (const uint8_t[]){255, 0, 0, 255}, 4);
    return true;
}

static void any_rigged_body_keeps_within_each_budget_and_walks(void **state)
{
    (void)state;
    static const char *const files[] = {"ual/ue66/mannequin-34-clips.glb", "meshes/kaykit_rogue.glb"};
    const kkh_load_options loading = {sizeof loading, .flags = KKH_LOAD_ANY_SKELETON};
    kkh_error error;
    kkh_clips *clips = kkh_clips_builtin(NULL, NULL);
    kkh_look *look = kkh_look_create(NULL, NULL);
    for (size_t at = 0; at < 2 * KKH_COUNT_OF(files); at++) {
        kkh_model *model = kkh_model_load(test_shared_path("data/%s", files[at / 2]).text, &loading, &error);
        const kkh_budget *budget = kkh_budget_named(at % 2 ? KKH_BUDGET_CROWD : KKH_BUDGET_MOBILE);
        (void)kkh_look_take_off(look, NULL);
        static const char *const outfit[] = {"t-shirt", "cloak", "backpack", "cap"};
        for (size_t worn = 0; at == 1 && worn < KKH_COUNT_OF(outfit); worn++)
            assert_ok(kkh_look_wear(look, outfit[worn], (const float[]){1.0f, 0.0f, 0.0f}, &error), error);
        kkh_human *human =
            kkh_dress(kkh_model_body(model), look,
                      &(kkh_bake_options){sizeof(kkh_bake_options), .budgets = {budget}}, &error);
        if (!human)
            fail_msg("%s: %s", files[at / 2], error.message);
        assert_within(kkh_human_body(human), budget);
        kkh_motion *motion = kkh_motion_bind(clips, 0, kkh_human_body(human), NULL, &error);
        assert_non_null(motion);
        kkh_motion_destroy(motion);
        kkh_human_destroy(human);
        kkh_model_destroy(model);
    }
    kkh_look_destroy(look);
    kkh_clips_destroy(clips);
}

/* The file is only a frame's header, of 512 x 512, and is cut short at each length in turn. */
static void a_jpeg_is_read_by_the_games_decoder(void **state)
{
    (void)state;
    static const uint8_t bytes[] = {0xFF, 0xD8, 0xFF, 0xE0, 0, 4, 0, 0, 0xFF, 0xC0, 0, 17, 8, 2, 0, 2, 0};
    kkh_image file = {.name = "coat.jpg", .mime_type = "image/jpeg", .data = bytes};
    for (; file.size < sizeof bytes; file.size++)
        assert_int_equal(kkh_image_extent(&file).width, 0);
    kkh_image_finish(&file);
    kkh_look look;
    kkh_look_init(&look, test_pack());
    kkh_human *bare = must_bake(&look, (kkh_bake_options){.flags = BARE, .lod = 3});
    kkh_body body = *kkh_human_body(bare);
    const kkh_material material = {.colour = {1.0f, 1.0f, 1.0f, 1.0f}, .colour_image = &file};
    body.surfaces = &(kkh_surface){"coat", 0, body.index_count, &material};
    body.surface_count = 1;
    kkh_bake_options options = {sizeof options, .budgets = {kkh_budget_named(KKH_BUDGET_CROWD)}};
    kkh_error error;
    assert_null(kkh_dress(&body, &look, &options, &error));
    assert_contains(error.message, "coat.jpg");
    options.decoder.decode = decode_as_red;
    kkh_human *human = kkh_dress(&body, &look, &options, &error);
    const kkh_body *reduced = kkh_human_body(human);
    assert_within(reduced, options.budgets[0]);
    float colour[4];
    colour_in_triangle(reduced, reduced->surfaces[0].material, reduced->indices, colour);
    assert_true(colour[0] > 0.98f && colour[1] < 0.01f);
    kkh_human_destroy(human);

    file.size = 8; /* with no size to count, it cannot be passed on within a limit */
    human = kkh_dress(&body, &look, &options, &error);
    assert_true(kkh_human_body(human)->surfaces[0].material->colour_image != &file);
    kkh_human_destroy(human);
    kkh_human_destroy(bare);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_people_keep_within_each_budget),
                                       cmocka_unit_test(the_heaviest_looks_keep_within_each_budget),
                                       cmocka_unit_test(every_vertex_is_used_at_each_lod),
                                       cmocka_unit_test(a_crowd_is_small_in_memory),
                                       cmocka_unit_test(weights_that_meet_on_a_joint_are_added_and_sorted),
                                       cmocka_unit_test(a_games_own_limits_hold),
                                       cmocka_unit_test(makehumans_assets_keep_within_each_budget),
                                       cmocka_unit_test(any_rigged_body_keeps_within_each_budget_and_walks),
                                       cmocka_unit_test(a_jpeg_is_read_by_the_games_decoder)};
    return RUN_TESTS(tests);
}
