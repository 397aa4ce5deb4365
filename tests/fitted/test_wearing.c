/* A fitted asset among the rest: slots, colours, levels, reshaping, minors, refusals and its file. */
#include "workshop.h"

#include "fitted/asset.h"
#include "image/png_write.h"
#include "part/inspection.h"

#include <stdlib.h>
#include <string.h>

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

static workshop tabard_shop(void)
{
    workshop shop = {0};
    tube tabard;
    tube_make(&tabard, 0.95f, 1.24f);
    workshop_fit(&shop, (kkh_fit_options){.mesh = &tabard.mesh,
                                          .name = "tabard",
                                          .slot = "Top",
                                          .label = "Herald's tabard",
                                          .author = "A team",
                                          .coloured = NAMES("cloth", "TRIM"),
                                          .rigid = NAMES("trim")});
    return shop;
}

static kkh_human *in_clothes(const workshop *shop, const char *const *names, uint32_t lod)
{
    kkh_look look = build_look(BUILDS);
    for (; *names; names++)
        assert_int_equal(kkh_look_wear(&look, *names, NULL, NULL), KKH_OK);
    return must_bake(&look,
                     (kkh_bake_options){.assets = shop->assets, .flags = KKH_BAKE_PLAIN_FACE, .lod = lod});
}

static const kkh_material *material_of(const kkh_human *human, const char *name)
{
    const kkh_body *body = kkh_human_body(human);
    for (uint32_t at = 0; at < body->surface_count; at++)
        if (strcmp(body->surfaces[at].name, name) == 0)
            return body->surfaces[at].material;
    fail_msg("there is no surface %s", name);
    abort();
}

static void displaces_and_is_displaced(void **state)
{
    (void)state;
    workshop shop = tabard_shop();
    static const struct {
        const char *first, *second;
        bool keeps_first;
    } cases[] = {{"t-shirt", "tabard", false},  {"tabard", "t-shirt", false}, {"sundress", "tabard", false},
                 {"tabard", "sundress", false}, {"jeans", "tabard", true},    {"tabard", "jeans", true}};
    for (size_t at = 0; at < KKH_COUNT_OF(cases); at++) {
        kkh_human *human = in_clothes(&shop, NAMES(cases[at].first, cases[at].second), 0);
        assert_int_equal(wears(kkh_human_body(human), cases[at].first), cases[at].keeps_first);
        assert_true(wears(kkh_human_body(human), cases[at].second));
        kkh_human_destroy(human);
    }
    workshop_close(&shop);
}

static void is_listed_credited_and_worn_by_random_people(void **state)
{
    (void)state;
    workshop shop = tabard_shop();
    kkh_wardrobe *wardrobe = kkh_wardrobe_create(
        &(kkh_wardrobe_options){.size = sizeof(kkh_wardrobe_options), .assets = shop.assets}, NULL);
    const kkh_garment *garment = kkh_wardrobe_find(wardrobe, "Tabard");
    assert_non_null(garment);
    assert_int_equal(garment->slot, KKH_GARMENT_TOP);
    assert_string_equal(garment->label, "Herald's tabard");
    assert_float_equal(kkh_srgb_to_linear(garment->colour[2]), 0.6f, 1e-4f);
    const kkh_random_options options = {.size = sizeof options, .assets = shop.assets, .wardrobe = wardrobe};
    kkh_look look = build_look(BUILDS);
    uint64_t seed = 0;
    while (seed < 1000 && kkh_look_find(&look, KKH_LOOK_CLOTHES, kkh_span_of("tabard")) == KKH_NONE)
        assert_int_equal(kkh_look_randomise(&look, seed++, &options, NULL), KKH_OK);
    assert_true(seed < 1000);
    kkh_buffer *credits = kkh_look_credits(&look, shop.assets, NULL);
    assert_contains((const char *)kkh_buffer_data(credits), "A team");
    kkh_buffer_destroy(credits);
    kkh_wardrobe_destroy(wardrobe);
    workshop_close(&shop);
}

static void reshapes_and_recolours_as_a_fresh_bake(void **state)
{
    (void)state;
    workshop shop = tabard_shop();
    const kkh_bake_options options = {.assets = shop.assets, .flags = KKH_BAKE_PLAIN_FACE};
    kkh_human *human = in_clothes(&shop, NAMES("tabard"), 0);
    assert_float_equal(material_of(human, "tabard/trim")->colour[0], 0.7f, 0.0f);
    kkh_look look = build_look(3);
    assert_int_equal(kkh_look_wear(&look, "tabard", (const float[]){1.0f, 0.0f, 0.0f}, NULL), KKH_OK);
    assert_int_equal(kkh_look_set_property(&look, KKH_LOOK_CLOTHES, "tabard", "colour2",
                                           (const float[]){0.0f, 1.0f, 0.0f}, NULL),
                     KKH_OK);
    for (int step = 0; step < 2; step++) {
        assert_int_equal(kkh_reshape(human, &look, NULL, NULL), KKH_OK);
        kkh_human *fresh = must_bake(&look, options);
        assert_same_body(kkh_human_body(human), kkh_human_body(fresh));
        kkh_human_destroy(fresh);
        assert_int_equal(kkh_look_set(&look, "stomach/stomach-pregnant-decr|incr", 1.0f), KKH_OK);
    }
    assert_float_equal(material_of(human, "tabard/cloth")->colour[0], 1.0f, 1e-6f);
    assert_float_equal(material_of(human, "tabard/trim")->colour[1], 1.0f, 1e-6f);
    kkh_human_destroy(human);
    workshop_close(&shop);
}

static void keeps_its_uvs_and_image_and_hides_skin(void **state)
{
    (void)state;
    kkh_writer png = {.arena = kkh_arena_make(NULL)};
    kkh_png_write(&png, (const uint8_t[]){10, 60, 200, 255}, 1, 1);
    const kkh_image image = {
        .name = "weave.png", .mime_type = "image/png", .data = png.data, .size = png.size};
    tube tabard;
    tube_make(&tabard, 0.95f, 1.24f);
    tabard.materials[0].colour_image = tabard.materials[0].normal_image = &image;
    workshop shop = {0};
    workshop_fit(&shop, (kkh_fit_options){
                            .mesh = &tabard.mesh, .name = "tabard", .slot = "top", .leave = NAMES("trim")});
    kkh_human *human = in_clothes(&shop, NAMES("tabard"), 0),
              *bare = in_clothes(&shop, (const char *const[]){NULL}, 0);
    const kkh_body *body = kkh_human_body(human);
    const kkh_material *material = material_of(human, "tabard");
    assert_memory_equal(material->colour_image->data, png.data, png.size);
    assert_ptr_equal(material->colour_image, material->normal_image);
    assert_float_equal(material->colour[2], 0.6f, 0.0f);
    uint32_t count = 0, bare_count = 0;
    uint32_t *indices = triangles_of(body, "tabard", &count);
    assert_int_equal(count, tabard.surfaces[0].index_count);
    for (size_t at = 0; at < count; at++) {
        assert_memory_equal(body->uvs + 2 * (size_t)indices[at], tabard.uvs + 2 * (size_t)tabard.indices[at],
                            2 * sizeof(float));
        assert_true(kkh_v3_distance(kkh_v3_at(body->positions, indices[at]),
                                    kkh_v3_at(tabard.positions, tabard.indices[at])) < 1e-5f);
    }
    free(indices);
    free(triangles_of(body, "skin", &count));
    free(triangles_of(kkh_human_body(bare), "skin", &bare_count));
    assert_true(count < bare_count);
    kkh_human_destroy(human);
    kkh_human_destroy(bare);
    workshop_close(&shop);
    kkh_arena_release(&png.arena);
}

/* It claims the slot of a dress, covers little, and is the colour of the skin in each of many materials. */
static void minors_stay_covered(void **state)
{
    (void)state;
    kkh_look look = build_look(0);
    const float *skin = kkh_look_skin(&look);
    tube scrap;
    kkh_material materials[KKH_FITTED_MAX_SURFACES];
    kkh_surface surfaces[KKH_FITTED_MAX_SURFACES];
    tube_make(&scrap, 0.85f, 1.24f);
    const uint32_t each = scrap.mesh.index_count / KKH_FITTED_MAX_SURFACES;
    for (uint32_t at = 0; at < KKH_FITTED_MAX_SURFACES; at++) {
        materials[at] = kkh_plain_material(skin, 0.5f);
        surfaces[at] = (kkh_surface){"bit", at * each, each, &materials[at]};
    }
    scrap.mesh.surfaces = surfaces;
    scrap.mesh.surface_count = KKH_FITTED_MAX_SURFACES;
    workshop shop = {0};
    workshop_fit(&shop, (kkh_fit_options){.mesh = &scrap.mesh, .name = "scrap", .slot = "dress"});
    assert_int_equal(kkh_look_set_at(&look, kkh_look_macro_slider(&look, KKH_MACRO_AGE), 0.25f), KKH_OK);
    assert_int_equal(kkh_look_wear(&look, "scrap", NULL, NULL), KKH_OK);
    for (uint32_t lod = 0; lod < 4; lod += 3) {
        kkh_human *human =
            must_bake(&look, (kkh_bake_options){.assets = shop.assets, .flags = BARE, .lod = lod});
        assert_true(wears(kkh_human_body(human), "scrap"));
        const findings found = inspect(&human->body, true, skin); /* with its hidden vertices */
        assert_true(found.points > 100);
        assert_int_equal(found.holes + found.bare, 0);
        assert_int_equal(found.skin_coloured, 0);
        kkh_human_destroy(human);
    }
    workshop_close(&shop);
}

static void refuses_a_mesh_that_is_out_of_place(void **state)
{
    (void)state;
    static const struct {
        kkh_affine change;
        const char *slot, *cause;
    } cases[] = {{{.x.x = 100.0f, .y.y = 100.0f, .z.z = 100.0f}, "top", "centimetres"},
                 {{.x.x = 39.37f, .y.y = 39.37f, .z.z = 39.37f}, "top", "inches"},
                 {{.x.x = 0.01f, .y.y = 0.01f, .z.z = 0.01f}, "top", "scale of 100"},
                 {{.x.x = 1.0f, .y.z = 1.0f, .z.y = -1.0f}, "top", "Z up"},
                 {{.x.x = 1.0f, .y.y = 1.0f, .z.z = 1.0f, .origin.z = 0.5f}, "top", "too far from the body"},
                 {{.x.x = 0.3f, .y.y = 1.0f, .z.z = 0.3f, .origin.z = 0.02f}, "top", "inside the body"},
                 {{.x.x = 1.0f, .y.y = 1.0f, .z.z = 1.0f}, "shoes", "above the floor"},
                 {{.x.x = 1.0f, .y.y = 1.0f, .z.z = 1.0f}, "tail", "the slots are top, outer"}};
    for (size_t at = 0; at < KKH_COUNT_OF(cases); at++) {
        tube moved;
        tube_make(&moved, 0.95f, 1.24f);
        for (size_t vertex = 0; vertex < moved.mesh.vertex_count; vertex++)
            kkh_v3_put(moved.positions, vertex,
                       kkh_affine_point(&cases[at].change, kkh_v3_at(moved.positions, vertex)));
        kkh_fit_options options = {
            .size = sizeof options, .mesh = &moved.mesh, .name = "it", .slot = cases[at].slot};
        kkh_error error;
        assert_null(kkh_fit(test_pack(), &options, &error));
        assert_contains(error.message, cases[at].cause);
        options.scale = 0.01f;
        kkh_buffer *mended = at == 0 ? kkh_fit(test_pack(), &options, &error) : NULL;
        assert_true(at > 0 || mended);
        kkh_buffer_destroy(mended);
    }
}

static void reads_the_frozen_file_and_refuses_each_cut_of_it(void **state)
{
    (void)state;
    size_t size = 0;
    char *bytes = test_read_file(test_source_path("tests/fixtures/fitted/badge-1.kkhasset").text, &size);
    kkh_arena arena = kkh_arena_make(NULL);
    kkh_fitted asset;
    kkh_error error;
    for (size_t cut = 0; cut < size; cut++, kkh_arena_release(&arena))
        assert_int_equal(kkh_fitted_read(&arena, (kkh_bytes){(const uint8_t *)bytes, cut}, &asset, NULL),
                         KKH_ERROR_FORMAT);
    assert_ok(kkh_fitted_read(&arena, (kkh_bytes){(const uint8_t *)bytes, size}, &asset, &error), error);
    assert_int_equal(asset.slot, KKH_GARMENT_PROP);
    assert_int_equal(asset.mesh.corner_count, 6);
    assert_string_equal(asset.surfaces[1].name, "rim");
    assert_string_equal(asset.surfaces[0].material.colour_image->mime_type, "image/png");
    assert_float_equal(asset.physique.samples[0].normal.z, 1.0f, 0.0f);
    kkh_buffer *again =
        kkh_fitted_write(&asset, &(kkh_fitted_label){"badge", "Badge", NULL, "MIT"}, NULL, &error);
    const size_t tail = size - 16 - (uint8_t)bytes[12];
    assert_memory_equal((const char *)kkh_buffer_data(again) + kkh_buffer_size(again) - tail,
                        bytes + size - tail, tail);
    bytes[8] = 2;
    assert_int_equal(kkh_fitted_read(&arena, (kkh_bytes){(const uint8_t *)bytes, size}, &asset, &error),
                     KKH_ERROR_UNSUPPORTED);
    kkh_buffer_destroy(again);
    kkh_arena_release(&arena);
    free(bytes);
}

/* A sample of the allocations, since each try is a whole fit. */
static void survives_running_out_of_memory(void **state)
{
    (void)state;
    tube tabard;
    tube_make(&tabard, 0.95f, 1.24f);
    test_heap heap = {0};
    const kkh_fit_options options = {.size = sizeof options,
                                     .allocator = test_allocator(&heap),
                                     .mesh = &tabard.mesh,
                                     .name = "it",
                                     .slot = "top"};
    kkh_buffer_destroy(kkh_fit(test_pack(), &options, NULL));
    const size_t total = heap.allocations;
    for (size_t failing = 1; failing <= total; failing += 7) {
        kkh_error error;
        heap = (test_heap){.fail_at = failing};
        assert_null(kkh_fit(test_pack(), &options, &error));
        assert_int_equal(error.code, KKH_ERROR_MEMORY);
        assert_int_equal(heap.live_bytes, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(displaces_and_is_displaced),
                                       cmocka_unit_test(is_listed_credited_and_worn_by_random_people),
                                       cmocka_unit_test(reshapes_and_recolours_as_a_fresh_bake),
                                       cmocka_unit_test(keeps_its_uvs_and_image_and_hides_skin),
                                       cmocka_unit_test(minors_stay_covered),
                                       cmocka_unit_test(refuses_a_mesh_that_is_out_of_place),
                                       cmocka_unit_test(reads_the_frozen_file_and_refuses_each_cut_of_it),
                                       cmocka_unit_test(survives_running_out_of_memory)};
    return RUN_TESTS(tests);
}
