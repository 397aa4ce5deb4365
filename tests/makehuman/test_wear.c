#include "wearing.h"

static void a_claim_with_no_cloth_over_it_hides_nothing(void **state)
{
    (void)state;
    fitting_room room;
    room_open(&room, test_pack(), "transparent True", "transparent None");
    room.options.flags = KKH_BAKE_NO_BASE_LAYER | KKH_BAKE_PLAIN_FACE;
    room_bake(&room);
    const uint32_t before = room.body->index_count;
    room_wear(&room, "patch");
    room_bake(&room);
    assert_int_equal(find_surface(room.body, "patch")->material->alpha_mode, KKH_ALPHA_OPAQUE);
    assert_int_equal(room.body->index_count, before + 6);
    room_close(&room);
}

static void passes_images_on_and_falls_back_to_the_colour(void **state)
{
    (void)state;
    fitting_room room;
    room_open(&room, test_pack(), NULL, NULL);
    room_wear(&room, "patch");
    room_bake(&room);
    const kkh_material *material = find_surface(room.body, "patch")->material;
    assert_memory_equal(material->colour_image->data, TEST_PICTURE, sizeof TEST_PICTURE);
    assert_true(material->alpha_mode == KKH_ALPHA_MASK && material->colour[0] == 1.0f);
    kkh_changes changes;
    assert_int_equal(kkh_look_wear(room.look, "patch", (const float[]){0.0f, 1.0f, 1.0f}, NULL), KKH_OK);
    assert_int_equal(kkh_reshape(room.human, room.look, &changes, NULL), KKH_OK);
    assert_true(changes.materials_changed && changes.range_count == 0 && material->colour[0] == 0.0f);
    room_close(&room);

    room_open(&room, test_pack(), "patch.png", "lost.png");
    room_wear(&room, "patch");
    room_bake(&room);
    material = find_surface(room.body, "patch")->material;
    assert_contains(room.log.text, "patch.mhmat: line 3: \"lost.png\" is missing");
    assert_null(material->colour_image);
    assert_true(kkh_v3_distance(kkh_v3_at(material->colour, 0), kkh_v3(1.0f, 0.214f, 0.0f)) < 0.001f);
    room_close(&room);
}

static void a_proxy_takes_the_place_and_the_material_of_the_skin(void **state)
{
    (void)state;
    fitting_room room;
    room_open(&room, test_pack(), NULL, NULL);
    assert_int_equal(kkh_look_set_asset(room.look, KKH_LOOK_PROXY, "shard", NULL), KKH_OK);
    assert_int_equal(kkh_look_set_asset(room.look, KKH_LOOK_SKIN, "jade", NULL), KKH_OK);
    assert_int_equal(kkh_look_set_asset(room.look, KKH_LOOK_TEETH, "fangs", NULL), KKH_OK);
    assert_int_equal(kkh_look_set_asset(room.look, KKH_LOOK_EYES, "HighPolyEyes", NULL), KKH_OK);
    room_bake(&room);
    const kkh_surface *skin = find_surface(room.body, "skin");
    assert_int_equal(skin->index_count, 3);
    assert_true(skin->material->colour[0] == 0.0f && skin->material->colour[1] == 1.0f);
    assert_contains(room.log.text, "\"fangs\" is not among the assets");
    assert_null(strstr(room.log.text, "Eyes"));
    assert_non_null(find_surface(room.body, "teeth"));
    room_close(&room);
}

static void a_proxy_is_hidden_and_sinks_only_under_clothes(void **state)
{
    (void)state;
    fitting_room room;
    room_open_real(&room, test_pack());
    room.options.flags = KKH_BAKE_NO_BASE_LAYER | KKH_BAKE_PLAIN_FACE;
    assert_int_equal(kkh_look_set_asset(room.look, KKH_LOOK_PROXY, "proxy741", NULL), KKH_OK);
    kkh_human *bare = kkh_bake(room.look, &room.options, NULL);
    const kkh_submesh *before = find_submesh(bare, "skin");
    room_wear(&room, "jeans");
    room_bake(&room);
    assert_true(find_surface(room.body, "skin")->index_count < before->part->index_count - 300);
    uint32_t sunk = 0;
    for (size_t vertex = 0; vertex < before->vertex_count; vertex++) {
        const kkh_vec3 was = kkh_v3_at(before->shape.positions, vertex);
        const kkh_vec3 move =
            kkh_v3_sub(kkh_v3_at(find_submesh(room.human, "skin")->shape.positions, vertex), was);
        assert_true(was.y < 1.0f || kkh_v3_length(move) == 0.0f);
        sunk += kkh_v3_dot(move, kkh_v3_at(before->shape.normals, vertex)) < -0.002f;
    }
    assert_true(sunk > 50);
    kkh_human_destroy(bare);
    room_close(&room);
}

static void under_18_the_librarys_body_and_a_skin_that_can_be_read_are_worn(void **state)
{
    (void)state;
    fitting_room room;
    room_open(&room, test_pack(), "diffuseColor 0 1 0", "diffuseTexture clothes/patch/patch.png");
    assert_int_equal(kkh_look_set_asset(room.look, KKH_LOOK_PROXY, "shard", NULL), KKH_OK);
    assert_int_equal(kkh_look_set_asset(room.look, KKH_LOOK_SKIN, "jade", NULL), KKH_OK);
    assert_int_equal(kkh_look_set(room.look, "macrodetails/Age", kkh_age_from_years(17.0f)), KKH_OK);
    room_bake(&room);
    assert_contains(room.log.text, "own body takes the place of \"shard\"");
    assert_contains(room.log.text, "own skin takes the place of \"jade\"");
    assert_true(find_surface(room.body, "skin")->index_count > 3);
    assert_null(find_surface(room.body, "skin")->material->colour_image->mime_type);
    room_close(&room);
}

static void a_broken_asset_is_skipped_and_the_person_stays_clothed(void **state)
{
    (void)state;
    fitting_room room;
    room_open(&room, test_pack(), "101 102", "101 20000");
    room_wear(&room, "patch");
    assert_int_equal(kkh_look_set_hair(room.look, "tuft", NULL), KKH_OK);
    room_bake(&room);
    assert_contains(room.log.text, "patch.mhclo: line 16: vertex 20000");
    assert_null(find_surface(room.body, "patch"));
    assert_int_equal(find_surface(room.body, "hair")->index_count, 3);
    assert_true(find_surface(room.body, "skin")->index_count < 3 * 2 * 13378);
    room_close(&room);
}

static void another_kind_of_body_does_without_them(void **state)
{
    (void)state;
    fitting_room room;
    room_open(&room, test_pack(), NULL, NULL);
    room.options.flags = KKH_BAKE_NO_BASE_LAYER | KKH_BAKE_PLAIN_FACE;
    room_bake(&room);
    assert_int_equal(kkh_look_set_asset(room.look, KKH_LOOK_PROXY, "shard", NULL), KKH_OK);
    kkh_human *dressed = kkh_dress(room.body, room.look, &room.options, NULL);
    assert_contains(room.log.text, "shard.proxy fits only a body that a look made");
    assert_int_equal(kkh_human_body(dressed)->index_count, room.body->index_count);
    kkh_human_destroy(dressed);
    room_close(&room);
}

static void knows_what_real_clothes_cover_and_stand_on(void **state)
{
    (void)state;
    enum {
        SUIT = KKH_PLACE_TOP | KKH_PLACE_BOTTOM
    };
    static const struct {
        const char *name;
        uint32_t takes;
        bool needs_base_layer; /* under a skirt it does */
    } garments[] = {{"male_casualsuit01", SUIT, false},   {"male_casualsuit04", SUIT, false},
                    {"female_casualsuit01", SUIT, false}, {"female_sportsuit01", SUIT, false},
                    {"female_elegantsuit01", SUIT, true}, {"shoes01", KKH_PLACE_SHOES, true},
                    {"shoes02", KKH_PLACE_SHOES, true},   {"fedora01", 0, true}};
    fitting_room room;
    room_open_real(&room, test_pack());
    for (size_t at = 0; at < KKH_COUNT_OF(garments); at++) {
        kkh_look_reset(room.look);
        room_wear(&room, garments[at].name);
        room_bake(&room);
        assert_int_equal(find_submesh(room.human, garments[at].name)->part->takes, garments[at].takes);
        assert_int_equal(find_surface(room.body, "base layer") != NULL, garments[at].needs_base_layer);
        assert_true((kkh_human_lift(room.human) > 0.0f) == (garments[at].takes == KKH_PLACE_SHOES));
        assert_true(fabsf(room.body->bounds_min[1]) < 1e-5f);
        assert_true(find_surface(room.body, "eyes") && find_surface(room.body, "teeth"));
    }
    room_close(&room);
}

static void a_save_wears_its_assets_through_other_saves_and_a_code(void **state)
{
    (void)state;
    static const char save[] = "version v1.2.0\nclothes fedora 566dbd52-71d1-4d76-a799-0474a5a384db\n"
                               "clothes renamed 8887caca-d6fb-4d73-af10-1d4fb740a936\n"
                               "hair short04 e09bfd91-f83f-4f9a-ba8c-4635cd1ae0d8\n"
                               "skinMaterial skins/young_african_male/young_african_male.mhmat\n";
    fitting_room room;
    room_open_real(&room, test_pack());
    assert_int_equal(kkh_look_load_memory(room.look, save, sizeof save - 1, NULL, NULL), KKH_OK);
    for (int format = 0; format < 3; format++) {
        room_bake(&room);
        assert_true(find_surface(room.body, "fedora01") && find_surface(room.body, "shoes02"));
        assert_string_equal(find_surface(room.body, "hair")->material->colour_image->name,
                            "short04_diffuse.png");
        assert_contains(find_surface(room.body, "skin")->material->colour_image->name, "darkskinned");
        kkh_buffer *again =
            kkh_look_save_memory(room.look, format == 0 ? KKH_LOOK_MHM : KKH_LOOK_KKHUMAN, NULL);
        assert_int_equal(
            kkh_look_load_memory(room.look, kkh_buffer_data(again), kkh_buffer_size(again), NULL, NULL),
            KKH_OK);
        kkh_buffer_destroy(again);
    }
    char code[2048];
    kkh_look_identify_assets(room.look, room.assets);
    assert_string_equal(kkh_look_get_garment(room.look, 0, NULL), "fedora01");
    assert_int_equal(kkh_look_to_code(room.look, code, sizeof code, NULL), KKH_OK);
    assert_int_equal(kkh_look_from_code(room.look, code, NULL), KKH_OK);
    room_bake(&room);
    assert_true(find_surface(room.body, "fedora01") && find_surface(room.body, "shoes02"));
    assert_string_equal(find_surface(room.body, "hair")->material->colour_image->name, "short04_diffuse.png");
    kkh_look_identify_assets(room.look, room.assets);
    kkh_buffer *for_makehuman = kkh_look_save_memory(room.look, KKH_LOOK_MHM, NULL);
    assert_contains(kkh_buffer_data(for_makehuman), "clothes shoes02 8887caca-d6fb-4d73-af10-1d4fb740a936");
    kkh_buffer_destroy(for_makehuman);
    room_close(&room);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_claim_with_no_cloth_over_it_hides_nothing),
        cmocka_unit_test(passes_images_on_and_falls_back_to_the_colour),
        cmocka_unit_test(a_proxy_takes_the_place_and_the_material_of_the_skin),
        cmocka_unit_test(a_proxy_is_hidden_and_sinks_only_under_clothes),
        cmocka_unit_test(under_18_the_librarys_body_and_a_skin_that_can_be_read_are_worn),
        cmocka_unit_test(a_broken_asset_is_skipped_and_the_person_stays_clothed),
        cmocka_unit_test(another_kind_of_body_does_without_them),
        cmocka_unit_test(knows_what_real_clothes_cover_and_stand_on),
        cmocka_unit_test(a_save_wears_its_assets_through_other_saves_and_a_code)};
    return RUN_TESTS(tests);
}
