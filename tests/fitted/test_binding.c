/* MakeHuman's own assets, stripped to bare triangles on one person and fitted, against their makers'
 * bindings. */
#include "workshop.h"

#include "makehuman/fit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_MEAN_ERROR 0.006f

typedef struct sample {
    const char *folder, *name, *slot;
} sample;

static const sample samples[] = {{"assets/clothes/male_casualsuit01", "male_casualsuit01", "dress"},
                                 {"assets/clothes/male_casualsuit04", "male_casualsuit04", "dress"},
                                 {"assets/clothes/female_casualsuit01", "female_casualsuit01", "dress"},
                                 {"assets/clothes/female_elegantsuit01", "female_elegantsuit01", "dress"},
                                 {"assets/clothes/female_sportsuit01", "female_sportsuit01", "dress"},
                                 {"community/clothes/Crude_gown", "crudegown", "dress"},
                                 {"community/clothes/Crude_High_Socks", "crudehighsocks", "socks"},
                                 {"community/clothes/Glasses_modern_form", "glasses", "glasses"},
                                 {"assets/clothes/shoes01", "shoes01", "shoes"},
                                 {"assets/clothes/fedora01", "fedora01", "hat"},
                                 {"assets/hair/long01", "long01", "hair"},
                                 {"assets/hair/ponytail01", "ponytail01", "hair"},
                                 {"assets/hair/afro01", "afro01", "hair"}};

static const float *makers_positions(kkh_arena *arena, const sample *asset, kkh_human *human, uint32_t *count)
{
    const float *positions = NULL;
    kkh_error error;
    const test_path path = test_shared_path("data/%s/%s.mhclo", asset->folder, asset->name);
    assert_ok(
        kkh_asset_fit_file(kkh_human_wearer_with_helpers(human), path.text, arena, &positions, count, &error),
        error);
    return positions;
}

/* Each vertex carries its number in the OBJ as its first UV. */
static kkh_mesh strip(kkh_arena *arena, const sample *asset, const kkh_look *look)
{
    kkh_human *human = must_bake(look, (kkh_bake_options){.flags = BARE});
    kkh_mesh mesh = {.size = sizeof mesh};
    mesh.positions = makers_positions(arena, asset, human, &mesh.vertex_count);
    kkh_human_destroy(human);
    size_t size = 0;
    char *text = test_read_file(test_shared_path("data/%s/%s.mhclo", asset->folder, asset->name).text, &size);
    kkh_mhclo mhclo;
    kkh_obj obj;
    kkh_error error;
    assert_ok(kkh_mhclo_read(arena, (kkh_bytes){(const uint8_t *)text, size}, &mhclo, &error), error);
    const test_path path = test_shared_path("data/%s/%.*s", asset->folder, KKH_SPAN_ARGS(mhclo.obj.path));
    free(text);
    text = test_read_file(path.text, &size);
    assert_ok(kkh_obj_read(arena, text, size, &obj, &error), error);
    free(text);
    uint32_t *indices = KKH_NEW(arena, uint32_t, 3 * (size_t)obj.corner_count);
    float *uvs = KKH_NEW(arena, float, 2 * (size_t)mesh.vertex_count);
    for (const kkh_obj_face *face = obj.faces; face < obj.faces + obj.face_count; face++)
        for (uint32_t at = 0; at < 3 * (face->corner_count - 2); at++)
            indices[mesh.index_count++] =
                obj.corners[face->first_corner + (at % 3 ? at / 3 + at % 3 : 0)].position;
    for (size_t vertex = 0; vertex < mesh.vertex_count; vertex++)
        uvs[2 * vertex] = (float)vertex;
    mesh.indices = indices;
    mesh.uvs = uvs;
    return mesh;
}

static kkh_human *wearing(const kkh_assets *assets, const char *name, const char *slot, size_t build)
{
    kkh_look look = build_look(build);
    assert_int_equal(
        kkh_look_add_item(&look, strcmp(slot, "hair") == 0 ? KKH_LOOK_HAIR : KKH_LOOK_CLOTHES, name, NULL),
        KKH_OK);
    return must_bake(&look, (kkh_bake_options){.flags = BARE, .assets = assets});
}

static float mean_error(kkh_arena *arena, const workshop *shop, const sample *asset, size_t build)
{
    kkh_human *human = wearing(shop->assets, "stripped", asset->slot, build);
    const kkh_body *body = kkh_human_body(human);
    uint32_t count = 0;
    const float *theirs = makers_positions(arena, asset, human, &count);
    uint32_t *indices = triangles_of(body, "stripped", &count);
    assert_true(count > 0);
    float sum = 0.0f;
    for (uint32_t at = 0; at < count; at++) {
        kkh_vec3 ours = kkh_v3_at(body->positions, indices[at]);
        ours.y -= kkh_human_lift(human);
        sum += kkh_v3_distance(ours, kkh_v3_at(theirs, (size_t)body->uvs[2 * (size_t)indices[at]]));
    }
    free(indices);
    kkh_human_destroy(human);
    return sum / (float)count;
}

static void agrees_with_the_makers_on_other_bodies(void **state)
{
    (void)state;
    (void)test_makehuman_pack();
    float worst_mean = 0.0f;
    for (const sample *asset = samples; asset < samples + KKH_COUNT_OF(samples); asset++) {
        kkh_arena arena = kkh_arena_make(NULL);
        workshop shop = {0};
        const kkh_look usual = build_look(BUILDS);
        const kkh_mesh mesh = strip(&arena, asset, &usual);
        workshop_fit(&shop, (kkh_fit_options){.mesh = &mesh, .name = "stripped", .slot = asset->slot});
        assert_true(mean_error(&arena, &shop, asset, BUILDS) < 1e-5f);
        float sum = 0.0f, worst = 0.0f;
        for (size_t build = 0; build < BUILDS; build++) {
            const float error = mean_error(&arena, &shop, asset, build);
            sum += error / BUILDS;
            worst = kkh_max(worst, error);
        }
        printf("%-22s mean %.1f mm, on the worst body %.1f mm\n", asset->name, 1000.0 * (double)sum,
               1000.0 * (double)worst);
        worst_mean = kkh_max(worst_mean, sum);
        workshop_close(&shop);
        kkh_arena_release(&arena);
    }
    assert_true(worst_mean < MOST_MEAN_ERROR);
}

static void takes_a_mesh_that_was_made_on_another_look(void **state)
{
    (void)state;
    (void)test_makehuman_pack();
    kkh_arena arena = kkh_arena_make(NULL);
    workshop shop = {0};
    const kkh_look tall = build_look(1);
    const kkh_mesh mesh = strip(&arena, &samples[1], &tall);
    workshop_fit(&shop,
                 (kkh_fit_options){.mesh = &mesh, .name = "stripped", .slot = "dress", .on_look = &tall});
    assert_true(mean_error(&arena, &shop, &samples[1], 1) < 1e-5f);
    assert_true(mean_error(&arena, &shop, &samples[1], BUILDS) < MOST_MEAN_ERROR);
    workshop_close(&shop);
    kkh_arena_release(&arena);
}

/* Sleeves flare from the armpit until they hang nearer the ribs than the arm, and trouser legs widen until
 * they reach past each other. */
static void wide_sleeves_and_legs_keep_to_their_limbs(void **state)
{
    (void)state;
    (void)test_makehuman_pack();
    kkh_arena arena = kkh_arena_make(NULL);
    kkh_assets *theirs = kkh_assets_open(test_shared_path("data/assets/clothes").text, NULL, NULL);
    kkh_human *maker = wearing(theirs, "male_casualsuit01", "dress", BUILDS);
    const kkh_body *suit = kkh_human_body(maker);
    kkh_roles roles;
    kkh_roles_find(suit->rig, &roles);
    float *positions = kkh_arena_copy(&arena, suit->positions, suit->vertex_count, 3 * sizeof(float));
    float *uvs = KKH_NEW(&arena, float, 2 * (size_t)suit->vertex_count);
    kkh_mesh mesh = {
        .size = sizeof mesh, .vertex_count = suit->vertex_count, .positions = positions, .uvs = uvs};
    uint32_t *indices = triangles_of(suit, "male_casualsuit01", &mesh.index_count);
    mesh.indices = indices;
    for (size_t vertex = 0; vertex < suit->vertex_count; vertex++) {
        const float arm = fabsf(limb_weight(suit, &roles, vertex, false)),
                    leg = limb_weight(suit, &roles, vertex, true);
        kkh_vec3 position = kkh_v3_at(positions, vertex);
        const kkh_vec3 normal = kkh_v3_at(suit->normals, vertex);
        position.y -= 0.14f * arm * kkh_max(-normal.y, 0.0f);
        position.x -= 0.07f * leg * kkh_smoothstep(0.76f, 0.68f, position.y) * kkh_max(-normal.x * leg, 0.0f);
        kkh_v3_put(positions, vertex, position);
        uvs[2 * vertex] = (float)vertex;
    }
    workshop shop = {0};
    workshop_fit(&shop, (kkh_fit_options){.mesh = &mesh, .name = "wide", .slot = "dress"});
    free(indices);
    kkh_human *human = wearing(shop.assets, "wide", "dress", BUILDS);
    const kkh_body *body = kkh_human_body(human);
    uint32_t count = 0, on_limbs = 0, astray = 0;
    indices = triangles_of(body, "wide", &count);
    for (uint32_t at = 0; at < 2 * count; at++) {
        const size_t vertex = indices[at / 2];
        const float wanted = limb_weight(suit, &roles, (size_t)body->uvs[2 * vertex], at % 2);
        on_limbs += fabsf(wanted) > 0.95f;
        astray += fabsf(wanted) > 0.95f && wanted * limb_weight(body, &roles, vertex, at % 2) < 0.25f;
    }
    assert_true(on_limbs > 10000);
    assert_int_equal(astray, 0);
    free(indices);
    kkh_human_destroy(human);
    kkh_human_destroy(maker);
    kkh_assets_destroy(theirs);
    workshop_close(&shop);
    kkh_arena_release(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_the_makers_on_other_bodies),
                                       cmocka_unit_test(takes_a_mesh_that_was_made_on_another_look),
                                       cmocka_unit_test(wide_sleeves_and_legs_keep_to_their_limbs)};
    return RUN_TESTS(tests);
}
