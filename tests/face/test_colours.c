#include "support/looking.h"

static kkh_human *bake(const kkh_look *look)
{
    return must_bake(look, (kkh_bake_options){.flags = KKH_BAKE_NO_BASE_LAYER});
}

static void an_eye_has_a_pupil_a_patterned_iris_in_the_looks_colour_and_a_white(void **state)
{
    (void)state;
    kkh_look look;
    kkh_look_init(&look, test_pack());
    kkh_look_set_colour(&look, KKH_COLOUR_IRIS, (const float[3]){0.2f, 0.5f, 0.25f});
    kkh_human *human = bake(&look);
    assert_true(brightness(face_at(human, "eyes", 0.7f, -0.6f, 0.3f).colour) < 0.005f);
    const kkh_vec3 white = face_at(human, "eyes", 8.5f, -2.0f, 0.3f).colour;
    assert_true(white.z > 0.35f && redness(white) < 1.3f);
    float least = 1.0f;
    float most = 0.0f;
    for (int spoke = 0; spoke < 24; spoke++) {
        const float angle = 0.05f * (float)spoke;
        const kkh_vec3 iris =
            face_at(human, "eyes", 0.7f + 4.0f * kkh_sin(angle), -0.6f - 4.0f * kkh_cos(angle), 0.0f).colour;
        assert_true(iris.y > 2.0f * iris.x && iris.y > 2.0f * iris.z);
        least = kkh_min(least, iris.y);
        most = kkh_max(most, iris.y);
    }
    assert_true(most > 1.4f * least);
    assert_true(find_surface(kkh_human_body(human), "eyes")->material->roughness < 0.15f);
    kkh_human_destroy(human);
}

static void brows_take_the_hairs_colour_and_men_have_heavier_ones(void **state)
{
    (void)state;
    kkh_look look;
    kkh_look_init(&look, test_pack());
    kkh_look_set_colour(&look, KKH_COLOUR_HAIR_ROOT, (const float[3]){0.6f, 0.2f, 0.1f});
    float covers[2] = {0.0f, 0.0f};
    for (size_t male = 0; male < 2; male++) {
        assert_int_equal(kkh_look_set(&look, "macrodetails/Gender", (float)male), KKH_OK);
        kkh_human *human = bake(&look);
        for (int y = 12; y <= 20; y += 4)
            covers[male] += face_at(human, "brows", 0.0f, (float)y, 0.8f).alpha;
        const kkh_vec3 brow = face_at(human, "brows", 0.0f, 16.0f, 0.5f).colour;
        const kkh_vec3 lash = kkh_v3_at(find_surface(kkh_human_body(human), "lashes")->material->colour, 0);
        assert_true(redness(brow) > 5.0f && redness(lash) > 5.0f && brightness(lash) < brightness(brow));
        kkh_human_destroy(human);
    }
    assert_true(covers[0] > 0.5f && covers[1] > 1.25f * covers[0]);
}

static void a_change_of_colour_moves_nothing_and_equals_a_fresh_bake(void **state)
{
    (void)state;
    kkh_look look;
    kkh_look_init(&look, test_pack());
    kkh_human *human = bake(&look);
    float *const colours[] = {kkh_look_edit(&look, KKH_LOOK_SKIN, 0)->colours[0],
                              kkh_look_edit(&look, KKH_LOOK_EYES, 0)->colours[0],
                              kkh_look_edit(&look, KKH_LOOK_HAIR, 0)->colours[KKH_ITEM_ROOT]};
    kkh_changes changes;
    for (size_t at = 0; at < KKH_COUNT_OF(colours); at++) {
        colours[at][0] = 0.55f;
        assert_int_equal(kkh_reshape(human, &look, &changes, NULL), KKH_OK);
        assert_true(changes.range_count == 0 && !changes.joints_moved && !changes.images_changed);
        assert_true(changes.colours_changed);
        kkh_human *fresh = bake(&look);
        assert_same_body(kkh_human_body(human), kkh_human_body(fresh));
        kkh_human_destroy(fresh);
    }
    assert_int_equal(kkh_look_set(&look, "chin/chin-width-decr|incr", 0.5f), KKH_OK);
    assert_int_equal(kkh_reshape(human, &look, &changes, NULL), KKH_OK);
    assert_false(changes.colours_changed || changes.materials_changed || changes.images_changed);
    kkh_human_destroy(human);
}

/* The height of the middle of a brow's hairs, and how much they cover, in one column. */
static kkh_vec3 brow_column(const char *shape, float x)
{
    kkh_look look;
    kkh_look_init(&look, test_pack());
    assert_int_equal(kkh_look_add_item(&look, KKH_LOOK_BROWS, shape, NULL), KKH_OK);
    kkh_human *human = bake(&look);
    kkh_vec3 column = {0.0f, 0.0f, 0.0f};
    for (int y = 11; y <= 23; y += 2) {
        const float alpha = face_at(human, "brows", x, (float)y, 0.4f).alpha;
        column = kkh_v3_add(column, kkh_v3(alpha, alpha * (float)y, 0.0f));
    }
    kkh_human_destroy(human);
    return kkh_v3(column.x, column.y / column.x, 0.0f);
}

static void brows_have_shapes_and_a_colour_of_their_own(void **state)
{
    (void)state;
    assert_true(brow_column("Arched", 7.0f).y > brow_column("straight", 7.0f).y + 1.5f);
    assert_true(brow_column("bushy", 0.0f).x > 2.0f * brow_column("thin", 0.0f).x);
    kkh_look look;
    kkh_look_init(&look, test_pack());
    kkh_human *human = bake(&look);
    kkh_changes changes;
    kkh_v3_put(kkh_look_edit(&look, KKH_LOOK_BROWS, 0)->colours[0], 0, kkh_v3(0.0f, 0.0f, 1.0f));
    assert_int_equal(kkh_reshape(human, &look, &changes, NULL), KKH_OK);
    assert_true(changes.materials_changed);
    assert_true(find_surface(kkh_human_body(human), "brows")->material->colour[2] > 0.99f);
    assert_true(find_surface(kkh_human_body(human), "lashes")->material->colour[2] < 0.1f);
    kkh_human_destroy(human);
}

static void long_lashes_reach_farther_than_short_ones(void **state)
{
    (void)state;
    float fronts[2] = {-1.0f, -1.0f};
    for (size_t longer = 0; longer < 2; longer++) {
        kkh_look look;
        kkh_look_init(&look, test_pack());
        assert_int_equal(kkh_look_add_item(&look, KKH_LOOK_LASHES, longer ? "long" : "short", NULL), KKH_OK);
        kkh_human *human = bake(&look);
        const kkh_body *body = kkh_human_body(human);
        const kkh_surface *lashes = find_surface(body, "lashes");
        for (uint32_t at = 0; at < lashes->index_count; at++)
            fronts[longer] = kkh_max(fronts[longer],
                                     kkh_v3_at(body->positions, body->indices[lashes->first_index + at]).z);
        kkh_human_destroy(human);
    }
    assert_true(fronts[1] > fronts[0] + 0.002f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_eye_has_a_pupil_a_patterned_iris_in_the_looks_colour_and_a_white),
        cmocka_unit_test(brows_take_the_hairs_colour_and_men_have_heavier_ones),
        cmocka_unit_test(a_change_of_colour_moves_nothing_and_equals_a_fresh_bake),
        cmocka_unit_test(brows_have_shapes_and_a_colour_of_their_own),
        cmocka_unit_test(long_lashes_reach_farther_than_short_ones)};
    return RUN_TESTS(tests);
}
