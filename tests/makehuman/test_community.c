/* Assets as MakeHuman's community makes them, and the material settings that they use. */
#include "wearing.h"

#include "image/png_write.h"

static const char *const folders[] = {"cases/assets", "data/community"};

static void open_folder(fitting_room *room, size_t folder)
{
    room_open(room, test_pack(), NULL, NULL);
    kkh_assets_destroy(room->assets);
    room->options.assets = room->assets =
        kkh_assets_open(test_shared_path("%s", folders[folder]).text, NULL, NULL);
    room->options.flags = KKH_BAKE_PLAIN_FACE;
}

static void the_texture_chooses_the_alpha_mode(void **state)
{
    (void)state;
    fitting_room room;
    open_folder(&room, 0);
    assert_int_equal(kkh_look_set_hair(room.look, "cap_opacity0", NULL), KKH_OK);
    room_wear(&room, "lens_flagged");
    room_wear(&room, "lens_unflagged");
    room_bake(&room);
    const kkh_material *cap = find_surface(room.body, "hair")->material;
    assert_true(cap->alpha_mode == KKH_ALPHA_OPAQUE && cap->colour[3] == 1.0f);
    assert_int_equal(find_surface(room.body, "lens_flagged")->material->alpha_mode, KKH_ALPHA_BLEND);
    assert_int_equal(find_surface(room.body, "lens_unflagged")->material->alpha_mode, KKH_ALPHA_BLEND);
    room_close(&room);

    open_folder(&room, 1);
    room_wear(&room, "glasses");
    room_bake(&room);
    const kkh_surface *frame = find_surface(room.body, "glasses");
    assert_int_equal(frame[0].material->alpha_mode, KKH_ALPHA_OPAQUE);
    assert_string_equal(frame[1].name, "glasses");
    assert_int_equal(frame[1].material->alpha_mode, KKH_ALPHA_BLEND);
    room_close(&room);
}

static void a_gown_replaces_a_top_and_shorts_and_socks_go_in_boots(void **state)
{
    (void)state;
    static const char *const names[][2] = {{"strapless_gown", "plain_socks"},
                                           {"crudegown", "crudehighsocks"}};
    for (size_t folder = 0; folder < 2; folder++) {
        fitting_room room;
        open_folder(&room, folder);
        const char *const outfit[] = {"t-shirt", "shorts", "boots", names[folder][0], names[folder][1]};
        for (size_t at = 0; at < KKH_COUNT_OF(outfit); at++)
            room_wear(&room, outfit[at]);
        room_bake(&room);
        assert_true(!find_surface(room.body, "t-shirt") && !find_surface(room.body, "shorts"));
        const kkh_submesh *under = find_submesh(room.human, "base layer");
        assert_true(kkh_box_of(under->shape.positions, NULL, under->vertex_count).high.y <
                    1.1f); /* no straps */
        const kkh_surface *socks = find_surface(room.body, names[folder][1]);
        assert_true(!socks || kkh_box_of(room.body->positions, room.body->indices + socks->first_index,
                                         socks->index_count)
                                      .low.y > 0.05f);
        assert_true(find_surface(room.body, "boots")->index_count > 3000);
        room_close(&room);
    }
}

/* The lowest points of the shoe behind the ankle, and well in front of it. */
static void assert_stands_level(const kkh_body *body, const char *shoe, const float *positions,
                                float tolerance)
{
    const kkh_surface *surface = find_surface(body, shoe);
    const uint32_t *indices = body->indices + surface->first_index;
    const float middle = kkh_box_centre(kkh_box_of(positions, indices, surface->index_count)).z;
    float lowest[2][2] = {{INFINITY, INFINITY}, {INFINITY, INFINITY}};
    for (uint32_t at = 0; at < surface->index_count; at++) {
        const kkh_vec3 place = kkh_v3_at(positions, indices[at]);
        float *end = &lowest[place.x > 0.0f][place.z > middle];
        *end = kkh_min(*end, place.y);
    }
    for (size_t at = 0; at < 4; at++)
        assert_float_equal(lowest[at / 2][at % 2], 0.0f, tolerance);
}

static void assert_stands_level_when_idle(const kkh_body *body, const char *shoe)
{
    kkh_arena arena = kkh_arena_make(NULL);
    kkh_clips *clips =
        kkh_clips_load(test_shared_path("data/ual/def53/clips/Idle_Loop.glb").text, NULL, NULL);
    kkh_motion *motion = kkh_motion_bind(clips, 0, body, NULL, NULL);
    kkh_transform *pose = KKH_NEW(&arena, kkh_transform, body->rig->joint_count);
    float *matrices = KKH_NEW(&arena, float, 16 * (size_t)body->rig->joint_count);
    float *positions = KKH_NEW(&arena, float, 3 * (size_t)body->vertex_count);
    assert_int_equal(kkh_motion_sample(motion, body->rig, 0.2f, KKH_PLAY_LOOP, pose, NULL), KKH_OK);
    kkh_pose_skinning_matrices(body->rig, pose, matrices);
    const kkh_skinning skinning = {.size = sizeof skinning, .matrices = matrices, .positions = positions};
    assert_int_equal(kkh_skin(body, &skinning, NULL), KKH_OK);
    const kkh_surface *surface = find_surface(body, shoe);
    /* The feet stand apart, so each vertex goes by where it is at rest. */
    for (uint32_t at = 0; at < surface->index_count; at++) {
        const size_t vertex = body->indices[surface->first_index + at];
        positions[3 * vertex] = body->positions[3 * vertex];
        positions[3 * vertex + 2] = body->positions[3 * vertex + 2];
    }
    assert_stands_level(body, shoe, positions, 0.015f);
    kkh_motion_destroy(motion);
    kkh_clips_destroy(clips);
    kkh_arena_release(&arena);
}

static void high_heels_stand_on_heel_and_toe(void **state)
{
    (void)state;
    static const char *const shoes[] = {"flat_modelled_heel", "universal_heel"};
    for (size_t at = 0; at < 6; at++) {
        fitting_room room;
        open_folder(&room, at % 2);
        room.options.skeleton = at < 2 ? KKH_SKELETON_MAKEHUMAN : KKH_SKELETON_UAL;
        room.options.rest_pose = at < 4 ? KKH_REST_AS_MODELLED : KKH_REST_T;
        room_wear(&room, shoes[at % 2]);
        room_bake(&room);
        assert_stands_level(room.body, shoes[at % 2], room.body->positions, 0.01f);
        assert_stands_level_when_idle(room.body, shoes[at % 2]);
        assert_int_equal(kkh_look_set(room.look, "macrodetails/Gender", 0.0f), KKH_OK);
        assert_int_equal(kkh_reshape(room.human, room.look, NULL, NULL), KKH_OK);
        assert_stands_level(room.body, shoes[at % 2], room.body->positions, 0.015f);
        kkh_human *fresh = kkh_bake(room.look, &room.options, NULL);
        assert_true(bodies_are_equal(room.body, kkh_human_body(fresh)));
        kkh_human_destroy(fresh);
        room_close(&room);
    }
}

/* One triangle, two small textures, and a second material. */
static const kkh_material *bake_with_material(fitting_room *room, kkh_writer pngs[2], const char *mhmat,
                                              const char *save)
{
    static const char mhclo[] = "obj_file a.obj\nmaterial a.mhmat\nverts\n1\n2\n3\n";
    static const char obj[] = "v 0 0 0\nv 0 0 0\nv 0 0 0\nvt 0.5 0.5\nf 1/1 2/1 3/1\n";
    static const char blue[] = "diffuseColor 0 0 1";
    static const char stub[] = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n";
    const kkh_memory_file files[] = {{"clothes/a/stub.png", stub, sizeof stub - 1},
                                     {"clothes/a/a.mhclo", mhclo, sizeof mhclo - 1},
                                     {"clothes/a/a.obj", obj, sizeof obj - 1},
                                     {"clothes/a/a.mhmat", mhmat, strlen(mhmat)},
                                     {"clothes/a/materials/blue.mhmat", blue, sizeof blue - 1},
                                     {"clothes/b/other.mhmat", blue, sizeof blue - 1},
                                     {"clothes/a/leaning.png", pngs[0].data, pngs[0].size},
                                     {"clothes/a/grey.png", pngs[1].data, pngs[1].size}};
    kkh_human_destroy(room->human);
    room->human = NULL;
    kkh_assets_destroy(room->assets);
    room->options.assets = room->assets = kkh_assets_open_memory(files, KKH_COUNT_OF(files), NULL, NULL);
    room->options.flags = KKH_BAKE_PLAIN_FACE | KKH_BAKE_NO_BASE_LAYER;
    test_text text = {"version v1.2.0\nclothes a 11111111-aaaa-bbbb-cccc-000000000001\nSAVE\n"};
    test_edit(&text, "SAVE", save);
    assert_int_equal(kkh_look_load_memory(room->look, text.text, strlen(text.text), NULL, NULL), KKH_OK);
    room_bake(room);
    return find_surface(room->body, "a")->material;
}

static void material_settings_and_a_saves_choice_are_applied(void **state)
{
    (void)state;
    kkh_writer pngs[2] = {0};
    kkh_png_write(&pngs[0], (const uint8_t[]){218, 128, 218, 255}, 1, 1); /* as a normal, 45 degrees */
    kkh_png_write(&pngs[1], (const uint8_t[]){100, 100, 100, 255}, 1, 1);
    fitting_room room;
    room_open(&room, test_pack(), NULL, NULL);
    const kkh_material *material = bake_with_material(
        &room, pngs,
        "diffuseTexture C:\\Users\\x\\leaning.png\ndiffuseColor 1 0 1\nemissiveColor 0 1 0\ntransparent None",
        "");
    assert_string_equal(material->colour_image->name, "leaning.png");
    assert_true(material->colour[1] == 0.0f && material->emissive[1] == 1.0f && room.log.text[0] == '\0');

    material = bake_with_material(&room, pngs,
                                  "diffuseTexture /tmp/leaning.png\ntransparencymapTexture grey.png", "");
    assert_int_equal(material->alpha_mode, KKH_ALPHA_BLEND);
    assert_memory_equal(material->colour_image->data, ((const uint8_t[]){218, 128, 218, 100}), 4);

    material = bake_with_material(&room, pngs,
                                  "diffuseTexture \"grey.png\"\nopacity None\nnormalmapTexture None", "");
    assert_true(material->colour_image && !material->normal_image && room.log.text[0] == '\0');

    (void)bake_with_material(&room, pngs, "diffuseTexture stub.png", "");
    assert_contains(room.log.text, "Git LFS pointer");

    material = bake_with_material(&room, pngs, "normalmapTexture leaning.png\nnormalmapIntensity 0.5", "");
    assert_memory_equal(material->normal_image->data, ((const uint8_t[]){185, 128, 242}), 3);

    material = bake_with_material(&room, pngs, "",
                                  "material a 11111111-aaaa-bbbb-cccc-000000000001 materials/blue.mhmat");
    assert_true(material->colour[0] == 0.0f && material->colour[2] == 1.0f);
    material = bake_with_material(&room, pngs, "",
                                  "material a 11111111-aaaa-bbbb-cccc-000000000001 ../b/other.mhmat");
    assert_true(material->colour[0] == 1.0f);
    assert_contains(room.log.text, "a keeps its own material");
    room_close(&room);
    kkh_arena_release(&pngs[0].arena);
    kkh_arena_release(&pngs[1].arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_texture_chooses_the_alpha_mode),
        cmocka_unit_test(a_gown_replaces_a_top_and_shorts_and_socks_go_in_boots),
        cmocka_unit_test(high_heels_stand_on_heel_and_toe),
        cmocka_unit_test(material_settings_and_a_saves_choice_are_applied)};
    return RUN_TESTS(tests);
}
