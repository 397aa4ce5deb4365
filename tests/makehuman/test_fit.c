#include "wearing.h"

#include <stdlib.h>

/* One of MakeHuman's outputs, in metres. */
static float *read_reference(const char *look, const char *name, size_t *count)
{
    float *positions = (float *)(void *)test_read_file(
        test_shared_path("reference/looks/%s.%s.f32", look, name).text, count);
    *count /= 3 * sizeof(float);
    for (size_t at = 0; at < 3 * *count; at++)
        positions[at] *= 0.1f;
    return positions;
}

/* Where MakeHuman's origin is for us. */
static kkh_vec3 reference_origin(const char *look)
{
    size_t count = 0;
    float *positions = read_reference(look, "positions", &count);
    float lowest = 0.0f;
    for (size_t vertex = 0; vertex < 13380; vertex++)
        lowest = kkh_min(lowest, positions[3 * vertex + 1]);
    free(positions);
    return kkh_v3(0.0f, -lowest, 0.0f);
}

static float fit_error(kkh_human *human, const char *look, const char *folder, const char *name)
{
    const bool is_proxy = strcmp(folder, "proxymeshes") == 0;
    const test_path path =
        test_shared_path("data/assets/%s/%s/%s.%s", folder, name, name, is_proxy ? "proxy" : "mhclo");
    size_t count = 0;
    float *expected = read_reference(look, name, &count);
    const kkh_vec3 origin = reference_origin(look);
    kkh_arena arena = kkh_arena_make(NULL);
    const float *positions = NULL;
    uint32_t fitted = 0;
    kkh_error error;
    assert_ok(kkh_asset_fit_file(kkh_human_wearer_with_helpers(human), path.text, &arena, &positions, &fitted,
                                 &error),
              error);
    assert_int_equal(fitted, count);
    float worst = 0.0f;
    for (size_t at = 0; at < count; at++)
        worst = kkh_max(
            worst, kkh_v3_distance(kkh_v3_at(positions, at), kkh_v3_add(kkh_v3_at(expected, at), origin)));
    kkh_arena_release(&arena);
    free(expected);
    return worst;
}

static void matches_makehuman_within_a_fifth_of_a_millimetre(void **state)
{
    (void)state;
    static const char *const looks[] = {"default", "baby", "example", "every_slider"};
    static const char *const assets[][2] = {{"clothes", "male_casualsuit01"},
                                            {"clothes", "shoes01"},
                                            {"hair", "long01"},
                                            {"teeth", "teeth_base"},
                                            {"proxymeshes", "proxy741"}};
    fitting_room room;
    room_open_real(&room, test_makehuman_pack());
    room.options.flags = KKH_BAKE_PLAIN_FACE; /* whose lips and lids are MakeHuman's */
    float worst = 0.0f;
    for (size_t look = 0; look < KKH_COUNT_OF(looks); look++) {
        const test_path save = test_shared_path("reference/looks/%s.mhm", looks[look]);
        assert_int_equal(kkh_look_load(room.look, save.text, NULL, NULL), KKH_OK);
        room_bake(&room);
        for (size_t at = 0; at < KKH_COUNT_OF(assets); at++)
            worst = kkh_max(worst, fit_error(room.human, looks[look], assets[at][0], assets[at][1]));
    }
    print_message("the worst fit is %d micrometres from MakeHuman's\n", (int)(worst * 1e6f));
    assert_true(worst < 0.0002f);
    room_close(&room);
}

static kkh_vec3 base_point(kkh_human *human, uint32_t vertex)
{
    const kkh_wearer *wearer = kkh_human_wearer_with_helpers(human);
    return kkh_v3_at(wearer->points + 4 * (size_t)wearer->point_of[vertex], 0);
}

static kkh_vec3 span(kkh_human *human, uint32_t from, uint32_t to)
{
    return kkh_v3_sub(base_point(human, to), base_point(human, from));
}

/* The vertex of the submesh that lies at `place`. */
static size_t vertex_at(const kkh_submesh *submesh, kkh_vec3 place)
{
    size_t vertex = 0;
    while (vertex < submesh->vertex_count &&
           kkh_v3_distance(kkh_v3_at(submesh->shape.positions, vertex), place) > 1e-5f)
        vertex++;
    assert_true(vertex < submesh->vertex_count);
    return vertex;
}

static void follows_each_kind_of_row_ruler_and_weight(void **state)
{
    (void)state;
    fitting_room room;
    room_open(&room, test_pack(), NULL, NULL);
    room_wear(&room, "patch");
    assert_int_equal(kkh_look_set_hair(room.look, "tuft", NULL), KKH_OK);
    room_bake(&room);
    kkh_human *human = room.human;
    const kkh_submesh *patch = find_submesh(human, "patch");
    const kkh_rig *rig = room.body->rig;
    const size_t copied = vertex_at(patch, base_point(human, 100));
    assert_string_equal(rig->names[patch->part->joints[4 * copied]], "foot.L");
    assert_true(patch->part->weights[4 * copied] == 0.75f && patch->part->uvs[2 * copied + 1] == 0.75f);

    /* The .mhw gives this one only to a bone that the rig lacks, so it follows the skin under it. */
    const kkh_vec3 between = kkh_v3_lerp(base_point(human, 102), base_point(human, 103), 0.5f);
    const size_t blended = vertex_at(patch, kkh_v3_lerp(base_point(human, 101), between, 0.5f));
    size_t under = 0;
    while (room.body->source_vertex[under] != 101)
        under++;
    assert_int_equal(patch->part->joints[4 * blended], room.body->joints[4 * under]);

    kkh_vec3 outside = kkh_v3_add_scaled(base_point(human, 104), span(human, 104, 105), -0.75f);
    outside = kkh_v3_add_scaled(outside, span(human, 104, 106), 0.25f);
    (void)vertex_at(patch, kkh_v3_add(outside, kkh_v3(0.1f * fabsf(span(human, 5399, 11998).x) / 1.5f,
                                                      -0.2f * fabsf(span(human, 791, 881).y) / 2.5f,
                                                      0.3f * fabsf(span(human, 962, 5320).z) / 2.0f)));
    /* Weights that sum to 1.5 scale about MakeHuman's origin, which is at the hips. */
    const kkh_vec3 sum =
        kkh_v3_add(base_point(human, 107), kkh_v3_add(base_point(human, 108), base_point(human, 109)));
    const kkh_vec3 origin = {0.0f, -*kkh_human_wearer(human)->floor, 0.0f};
    assert_true(fabsf(origin.y - 0.8178f) < 0.001f);
    (void)vertex_at(patch, kkh_v3_scale(kkh_v3_sub(sum, origin), 0.5f));
    const kkh_vec3 sheared = {span(human, 1, 2).x / -0.1f, span(human, 3, 4).y / 0.1f,
                              span(human, 5, 6).z / 0.1f};
    (void)vertex_at(find_submesh(human, "hair"), kkh_v3_add(base_point(human, 881), sheared));
    room_close(&room);
}

static void dress_fully(fitting_room *room)
{
    room_wear(room, "male_casualsuit01");
    room_wear(room, "shoes01");
    room_wear(room, "fedora");
    assert_int_equal(kkh_look_set_hair(room->look, "afro01", NULL), KKH_OK);
    assert_int_equal(kkh_look_set_asset(room->look, KKH_LOOK_PROXY, "male1591", NULL), KKH_OK);
    assert_int_equal(kkh_look_set_asset(room->look, KKH_LOOK_BROWS, "eyebrow001", NULL), KKH_OK);
}

static void a_reshape_equals_a_fresh_bake(void **state)
{
    (void)state;
    static const char *const sliders[] = {
        "nose/nose-hump-decr|incr", "macrodetails/Gender", "head/head-scale-horiz-decr|incr",
        "stomach/stomach-pregnant-decr|incr", "armslegs/l-foot-scale-decr|incr"};
    fitting_room room;
    room_open_real(&room, test_pack());
    dress_fully(&room);
    kkh_human *moving = kkh_bake(room.look, &room.options, NULL);
    for (size_t at = 0; at < KKH_COUNT_OF(sliders); at++) {
        const float colour[3] = {0.1f * (float)at, 0.4f, 0.3f};
        assert_int_equal(kkh_look_set(room.look, sliders[at], 0.9f), KKH_OK);
        assert_int_equal(kkh_look_wear(room.look, "fedora", colour, NULL), KKH_OK);
        kkh_look_edit(room.look, KKH_LOOK_SKIN, 0)->colours[0][1] =
            kkh_look_edit(room.look, KKH_LOOK_HAIR, 0)->colours[KKH_ITEM_ROOT][0] = 0.2f + colour[0];
        if (at == 3) {
            assert_int_equal(kkh_look_set_asset(room.look, KKH_LOOK_SKIN, "young_african_male", NULL),
                             KKH_OK);
            assert_int_equal(kkh_restyle(moving, room.look, NULL, NULL), KKH_OK);
        }
        assert_int_equal(kkh_reshape(moving, room.look, NULL, NULL), KKH_OK);
        room_bake(&room);
        assert_true(bodies_are_equal(kkh_human_body(moving), room.body));
        if (at == 0)
            assert_int_equal(find_submesh(moving, "shoes01")->shape.moved[0], 0);
    }
    kkh_human_destroy(moving);
    room_close(&room);
}

/* One catalogue serves all of these packs, and outlives each. */
static void every_kernel_gives_the_same_bits(void **state)
{
    (void)state;
    fitting_room room;
    room_open_real(&room, test_pack());
    dress_fully(&room);
    room.options.flags = KKH_BAKE_PLAIN_FACE;
    room_bake(&room);
    kkh_assets *shared = kkh_assets_open(test_shared_path("data/assets").text, NULL, NULL);
    const kkh_bake_options options = {.size = sizeof options, .assets = shared, .flags = KKH_BAKE_PLAIN_FACE};
    for (int kernel = KKH_KERNEL_SCALAR; kernel <= KKH_KERNEL_NEON; kernel++) {
        if (!kkh_kernel_available((kkh_kernel)kernel))
            continue;
        const kkh_pack_options choice = {.size = sizeof choice, .kernel = (kkh_kernel)kernel};
        kkh_pack *pack = kkh_pack_open(test_pack_path(), &choice, NULL);
        kkh_look look = *room.look;
        look.pack = pack;
        kkh_human *human = kkh_bake(&look, &options, NULL);
        assert_true(bodies_are_equal(kkh_human_body(human), room.body));
        kkh_human_destroy(human);
        kkh_pack_destroy(pack);
    }
    kkh_assets_destroy(shared);
    room_close(&room);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(matches_makehuman_within_a_fifth_of_a_millimetre),
                                       cmocka_unit_test(follows_each_kind_of_row_ruler_and_weight),
                                       cmocka_unit_test(a_reshape_equals_a_fresh_bake),
                                       cmocka_unit_test(every_kernel_gives_the_same_bits)};
    return RUN_TESTS(tests);
}
