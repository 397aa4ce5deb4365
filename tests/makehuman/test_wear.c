#include "wearing.h"

static bool patch_hides(uint32_t vertex)
{
    return vertex <= 999 || vertex == 2000 || (vertex >= 3000 && vertex <= 3100);
}

static uint32_t count_hidden_triangles(const kkh_body *body)
{
    const kkh_surface *skin = find_surface(body, "skin");
    uint32_t count = 0;
    for (uint32_t at = skin->first_index; at < skin->first_index + skin->index_count; at += 3)
        count += patch_hides(body->source_vertex[body->indices[at]]) &&
                 patch_hides(body->source_vertex[body->indices[at + 1]]) &&
                 patch_hides(body->source_vertex[body->indices[at + 2]]);
    return count;
}

static void hides_a_triangle_only_when_all_its_corners_are_deleted(void **state)
{
    (void)state;
    fitting_room room;
    room_open(&room, test_pack(), "3000-3100", "3000-3100 13380 - 19157");
    room.options.flags = KKH_BAKE_NO_BASE_LAYER | KKH_BAKE_PLAIN_FACE;
    room_bake(&room);
    const uint32_t covered = count_hidden_triangles(room.body);
    const uint32_t before = room.body->index_count;
    assert_true(covered > 1000);
    room_wear(&room, "patch");
    room_bake(&room);
    assert_int_equal(count_hidden_triangles(room.body), 0);
    /* The eyes, teeth and tongue are helpers, and stay. */
    assert_int_equal(room.body->index_count, before - 3 * covered + 6);
    room_close(&room);
}

static void the_outer_of_two_hides_the_inner(void **state)
{
    (void)state;
    static const char *const others[] = {"z_depth 29", "z_depth 31", "z_depth 30\nuuid 0",
                                         "z_depth 30\nuuid 2"};
    for (size_t at = 0; at < KKH_COUNT_OF(others); at++) {
        test_text other = {
            "=== clothes/patch/other.mhclo\nobj_file patch.obj\nDEPTH\nverts\n1\n2\n3\n4 5 6000 1 0 0\n"
            "delete_verts\n100 - 109\n=== own/"};
        test_edit(&other, "DEPTH", others[at]);
        fitting_room room;
        room_open(&room, test_pack(), "=== own/", other.text);
        room_wear(&room, "other");
        room_wear(&room, "patch");
        room_bake(&room);
        assert_non_null(find_surface(room.body, at % 2 == 0 ? "patch" : "other"));
        assert_null(find_surface(room.body, at % 2 == 0 ? "other" : "patch"));
        room_close(&room);
    }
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
    assert_true(material->alpha_mode == KKH_ALPHA_MASK && material->colour[2] == 1.0f);
    kkh_changes changes;
    assert_int_equal(kkh_look_wear(room.look, "patch", (const float[]){1.0f, 1.0f, 0.0f}, NULL), KKH_OK);
    assert_int_equal(kkh_reshape(room.human, room.look, &changes, NULL), KKH_OK);
    assert_true(changes.materials_changed && changes.range_count == 0 && material->colour[2] == 0.0f);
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

static void a_proxy_sinks_only_under_clothes(void **state)
{
    (void)state;
    fitting_room room;
    room_open(&room, test_pack(), NULL, NULL);
    room.options.flags = KKH_BAKE_NO_BASE_LAYER;
    assert_int_equal(kkh_look_set_asset(room.look, KKH_LOOK_PROXY, "shard", NULL), KKH_OK);
    room_bake(&room);
    float bare[9];
    memcpy(bare, find_piece(room.human, "skin")->shape.positions, sizeof bare);
    room_wear(&room, "patch"); /* which covers one of its three vertices */
    room_bake(&room);
    float moved = 0.0f;
    for (size_t vertex = 0; vertex < 3; vertex++)
        moved += kkh_v3_distance(kkh_v3_at(find_piece(room.human, "skin")->shape.positions, vertex),
                                 kkh_v3_at(bare, vertex));
    assert_true(fabsf(moved - 0.008f) < 1e-4f);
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
        TRUNK = KKH_ASSET_ZONE_CHEST | KKH_ASSET_ZONE_HIPS
    };
    static const struct {
        const char *name;
        uint32_t zones;
    } garments[] = {{"male_casualsuit01", TRUNK},     {"male_casualsuit04", TRUNK},
                    {"female_casualsuit01", TRUNK},   {"female_sportsuit01", TRUNK},
                    {"female_elegantsuit01", TRUNK},  {"shoes01", KKH_ASSET_ZONE_FEET},
                    {"shoes02", KKH_ASSET_ZONE_FEET}, {"fedora01", KKH_ASSET_ZONE_HEAD}};
    fitting_room room;
    room_open_real(&room, test_pack());
    for (size_t at = 0; at < KKH_COUNT_OF(garments); at++) {
        kkh_look_reset(room.look);
        room_wear(&room, garments[at].name);
        room_bake(&room);
        uint32_t zones = 0;
        assert_int_equal(kkh_assets_covered_zones(kkh_human_wearer(room.human), room.look, &zones, NULL),
                         KKH_OK);
        if (zones != garments[at].zones)
            fail_msg("%s covers the zones %u", garments[at].name, (unsigned)zones);
        assert_true((kkh_human_lift(room.human) > 0.0f) == (zones == KKH_ASSET_ZONE_FEET));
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
        cmocka_unit_test(hides_a_triangle_only_when_all_its_corners_are_deleted),
        cmocka_unit_test(the_outer_of_two_hides_the_inner),
        cmocka_unit_test(passes_images_on_and_falls_back_to_the_colour),
        cmocka_unit_test(a_proxy_takes_the_place_and_the_material_of_the_skin),
        cmocka_unit_test(a_proxy_sinks_only_under_clothes),
        cmocka_unit_test(a_broken_asset_is_skipped_and_the_person_stays_clothed),
        cmocka_unit_test(another_kind_of_body_does_without_them),
        cmocka_unit_test(knows_what_real_clothes_cover_and_stand_on),
        cmocka_unit_test(a_save_wears_its_assets_through_other_saves_and_a_code)};
    return RUN_TESTS(tests);
}
