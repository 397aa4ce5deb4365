/* What the base layer and the library's own garments and hair do beside MakeHuman's assets. */
#include "wearing.h"

static void nothing_is_built_on_the_genital_helper(void **state)
{
    (void)state;
    fitting_room room;
    room_open(&room, test_pack(), "101 102", "101 15200");
    room_wear(&room, "patch");
    room_bake(&room);
    assert_contains(room.log.text, "genital helper");
    assert_null(find_surface(room.body, "patch"));
    assert_non_null(find_surface(room.body, "trousers"));
    room_close(&room);
}

static void an_asset_takes_the_place_of_garments_that_would_cross_it(void **state)
{
    (void)state;
    static const struct {
        const char *asset, *garment;
        bool stays;
    } pairs[] = {{"male_casualsuit01", "t-shirt", false},
                 {"male_casualsuit01", "jeans", false},
                 {"female_sportsuit01", "gown", false},
                 {"male_casualsuit01", "cardigan", true},
                 {"male_casualsuit01", "sneakers", true},
                 {"shoes01", "sneakers", false},
                 {"shoes01", "jeans", true},
                 {"fedora01", "gown", true}};
    fitting_room room;
    room_open_real(&room, test_pack());
    for (size_t at = 0; at < KKH_COUNT_OF(pairs); at++) {
        kkh_look_reset(room.look);
        room_wear(&room, pairs[at].garment);
        room_wear(&room, pairs[at].asset);
        room_bake(&room);
        assert_non_null(find_surface(room.body, pairs[at].asset));
        assert_int_equal(find_surface(room.body, pairs[at].garment) != NULL, pairs[at].stays);
        assert_int_equal(strstr(room.log.text, "takes its place") == NULL, pairs[at].stays);
    }
    room_close(&room);
}

/* Whether the segment from a to b passes through one of the submesh's triangles. */
static bool crosses(const kkh_submesh *submesh, kkh_vec3 a, kkh_vec3 b)
{
    const kkh_vec3 way = kkh_v3_sub(b, a);
    for (uint32_t first = 0; first < submesh->part->index_count; first += 3) {
        kkh_vec3 corners[3];
        float sides[3];
        for (uint32_t at = 0; at < 3; at++)
            corners[at] =
                kkh_v3_sub(kkh_v3_at(submesh->shape.positions, kkh_part_index(submesh->part, first + at)), a);
        for (uint32_t at = 0; at < 3; at++)
            sides[at] = kkh_v3_dot(kkh_v3_cross(corners[at], corners[(at + 1) % 3]), way);
        if (sides[0] * sides[1] <= 0.0f || sides[1] * sides[2] <= 0.0f)
            continue;
        const float share =
            kkh_v3_dot(kkh_v3_cross(corners[0], corners[1]), corners[2]) / (sides[0] + sides[1] + sides[2]);
        if (share > 0.0f && share < 1.0f)
            return true;
    }
    return false;
}

static void grown_hair_stays_inside_a_hat(void **state)
{
    (void)state;
    static const char *const styles[] = {"long", "afro", "bantu knots"};
    fitting_room room;
    room_open_real(&room, test_pack());
    room_wear(&room, "fedora01");
    for (size_t at = 0; at < KKH_COUNT_OF(styles); at++) {
        assert_int_equal(kkh_look_set_hair(room.look, styles[at], NULL), KKH_OK);
        room_bake(&room);
        const kkh_submesh *hat = find_submesh(room.human, "fedora01");
        const kkh_submesh *hair = find_submesh(room.human, "hair");
        const kkh_vec3 skull = kkh_v3(0.0f, 1.57f, 0.05f);
        for (uint32_t vertex = 0; vertex < hair->vertex_count; vertex += 17)
            assert_false(crosses(hat, skull, kkh_v3_at(hair->shape.positions, vertex)));
    }
    room_close(&room);
}

static uint32_t count_outside_the_hat(const fitting_room *room, const char *name, const kkh_human *hair_of)
{
    const kkh_submesh *hat = find_submesh(room->human, name);
    const kkh_submesh *hair = find_submesh(hair_of, "hair");
    uint32_t count = 0;
    for (uint32_t vertex = 0; vertex < hair->vertex_count; vertex += 3)
        count += crosses(hat, kkh_v3(0.0f, 1.57f, 0.05f), kkh_v3_at(hair->shape.positions, vertex));
    return count;
}

static void assert_presses_modelled_hair(const char *hat, uint32_t most_outside)
{
    static const char *const styles[] = {"long01", "afro01", "short04", "ponytail01"};
    fitting_room room;
    room_open_real(&room, test_pack());
    uint32_t unpressed = 0, pressed = 0;
    for (size_t at = 0; at < KKH_COUNT_OF(styles); at++) {
        kkh_look_reset(room.look);
        assert_int_equal(kkh_look_set_hair(room.look, styles[at], NULL), KKH_OK);
        kkh_human *hatless = kkh_bake(room.look, &room.options, NULL);
        room_wear(&room, hat);
        room_bake(&room);
        unpressed += count_outside_the_hat(&room, hat, hatless);
        pressed += count_outside_the_hat(&room, hat, room.human);
        kkh_human_destroy(hatless);
        assert_int_equal(kkh_look_set(room.look, "macrodetails/Gender", 0.0f), KKH_OK);
        assert_int_equal(kkh_reshape(room.human, room.look, NULL, NULL), KKH_OK);
        kkh_human *fresh = kkh_bake(room.look, &room.options, NULL);
        assert_true(bodies_are_equal(room.body, kkh_human_body(fresh)));
        kkh_human_destroy(fresh);
    }
    print_message("%u vertices of hair were outside the hat, and %u still are\n", (unsigned)unpressed,
                  (unsigned)pressed);
    assert_true(unpressed > 100 && pressed <= most_outside);
    room_close(&room);
}

static void modelled_hair_is_pressed_in_under_a_hat(void **state)
{
    (void)state;
    assert_presses_modelled_hair("fedora01", 0);
    assert_presses_modelled_hair("beanie", 1);
}

static void modelled_hair_stays_inside_a_raised_hood(void **state)
{
    (void)state;
    assert_presses_modelled_hair("hoodie up", 0);
}

static void a_hijab_hides_modelled_hair(void **state)
{
    (void)state;
    fitting_room room;
    room_open_real(&room, test_pack());
    assert_int_equal(kkh_look_set_hair(room.look, "long01", NULL), KKH_OK);
    room_bake(&room);
    assert_non_null(find_surface(room.body, "hair"));
    room_wear(&room, "hijab");
    room_bake(&room);
    assert_null(find_surface(room.body, "hair"));
    room_close(&room);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(grown_hair_stays_inside_a_hat),
        cmocka_unit_test(modelled_hair_is_pressed_in_under_a_hat),
        cmocka_unit_test(modelled_hair_stays_inside_a_raised_hood),
        cmocka_unit_test(a_hijab_hides_modelled_hair),
        cmocka_unit_test(nothing_is_built_on_the_genital_helper),
        cmocka_unit_test(an_asset_takes_the_place_of_garments_that_would_cross_it)};
    return RUN_TESTS(tests);
}
