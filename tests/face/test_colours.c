#include "face/looking.h"

#include <string.h>

static const kkh_vec3 backwards = {0.0f, 0.0f, -1.0f};
static const float tones[][3] = {{0.94f, 0.80f, 0.71f}, {0.72f, 0.52f, 0.38f}, {0.24f, 0.16f, 0.12f}};

static kkh_look look_in(const float tone[3])
{
    kkh_look look;
    kkh_look_init(&look, test_pack());
    kkh_look_set_colour(&look, KKH_COLOUR_SKIN, tone);
    return look;
}

static kkh_human *bake(const kkh_look *look)
{
    return must_bake(look, (kkh_bake_options){.flags = KKH_BAKE_NO_BASE_LAYER});
}

/* The mean over a square of rays, `step` apart, that start 3 cm before a point. */
static sighting look_at(const kkh_human *human, const char *surface, kkh_vec3 point, kkh_vec3 direction,
                        float step)
{
    const patch seen = patch_around(kkh_human_body(human), surface, point, 0.06f);
    const kkh_vec3 right = kkh_v3_perpendicular(direction);
    const kkh_vec3 up = kkh_v3_cross(direction, right);
    sighting mean = {0};
    for (int row = -2; row <= 2; row++) {
        for (int column = -2; column <= 2; column++) {
            const kkh_vec3 aside = kkh_v3_add_scaled(kkh_v3_scale(right, (float)column), up, (float)row);
            const sighting each =
                look_along(&seen, kkh_v3_add_scaled(kkh_v3_add_scaled(point, aside, step), direction, -0.03f),
                           direction);
            assert_non_null(each.surface);
            mean.colour = kkh_v3_add_scaled(mean.colour, each.colour, 1.0f / 25.0f);
            mean.alpha += each.alpha / 25.0f;
        }
    }
    test_free(seen.indices);
    return mean;
}

/* In millimetres from the left eye's centre, with the front of the face at about z = 20. */
static sighting face_at(const kkh_human *human, const char *surface, float x, float y, float step)
{
    return look_at(human, surface, kkh_v3_add_scaled(joint_place(human, "eye.L"), kkh_v3(x, y, 20.0f), 1e-3f),
                   backwards, step * 1e-3f);
}

static float redness(kkh_vec3 colour)
{
    return colour.x / colour.y;
}

static void plain_skin_has_the_looks_tone_and_the_face_has_more(void **state)
{
    (void)state;
    for (size_t tone = 0; tone < KKH_COUNT_OF(tones); tone++) {
        const kkh_look look = look_in(tones[tone]);
        kkh_human *human = bake(&look);
        const kkh_vec3 brow = face_at(human, "skin", -29.0f, 60.0f, 4.0f).colour;
        for (size_t channel = 0; channel < 3; channel++) {
            const float shown = channel == 0 ? brow.x : channel == 1 ? brow.y : brow.z;
            assert_float_equal(kkh_linear_to_srgb(shown), tones[tone][channel], 4.0f / 255.0f);
        }
        assert_true(redness(face_at(human, "skin", -29.0f, -73.0f, 1.0f).colour) > 1.3f * redness(brow));
        assert_true(redness(face_at(human, "skin", 10.0f, -29.0f, 2.0f).colour) > 1.06f * redness(brow));
        assert_true(brightness(face_at(human, "skin", 0.0f, 6.5f, 0.5f).colour) < 0.85f * brightness(brow));
        kkh_human_destroy(human);
    }
}

static void dark_skin_has_paler_palms_soles_and_nails(void **state)
{
    (void)state;
    const kkh_look look = look_in(tones[2]);
    kkh_human *human = bake(&look);
    const float plain = brightness(face_at(human, "skin", -29.0f, 60.0f, 4.0f).colour);
    for (size_t side = 0; side < 2; side++) {
        const kkh_vec3 hand = kkh_v3_lerp(joint_place(human, side ? "wrist.R" : "wrist.L"),
                                          joint_place(human, side ? "finger3-1.R" : "finger3-1.L"), 0.7f);
        const kkh_vec3 back = kkh_v3_unit(kkh_v3(side ? -0.75f : 0.75f, 0.65f, 0.0f));
        assert_true(brightness(look_at(human, "skin", hand, back, 0.003f).colour) > 1.7f * plain);
        assert_true(brightness(look_at(human, "skin", hand, kkh_v3_scale(back, -1.0f), 0.003f).colour) <
                    1.1f * plain);
        kkh_vec3 heel = joint_place(human, side ? "foot.R" : "foot.L");
        heel.y = 0.0f;
        assert_true(brightness(look_at(human, "skin", heel, kkh_v3(0.0f, 1.0f, 0.0f), 0.003f).colour) >
                    1.7f * plain);
        const char *toe = side ? "toe1-2.R" : "toe1-2.L";
        const kkh_vec3 nail = kkh_v3_lerp(joint_place(human, toe), bone_tail_place(human, toe), 0.65f);
        assert_true(brightness(look_at(human, "skin", nail, kkh_v3(0.0f, -1.0f, 0.0f), 0.001f).colour) >
                    1.7f * plain);
    }
    kkh_human_destroy(human);
}

static void an_eye_has_a_pupil_a_patterned_iris_in_the_looks_colour_and_a_white(void **state)
{
    (void)state;
    kkh_look look = look_in(tones[0]);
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
    kkh_look look = look_in(tones[0]);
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
    kkh_look look = look_in(tones[0]);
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

static void people_share_pictures_and_the_old_have_lined_ones(void **state)
{
    (void)state;
    kkh_look look = look_in(tones[0]);
    const kkh_look other = look_in(tones[2]);
    kkh_human *human = bake(&look);
    kkh_human *young = bake(&other);
    const kkh_body *body = kkh_human_body(human);
    for (uint32_t at = 0; at < body->surface_count; at++)
        assert_ptr_equal(body->surfaces[at].material->colour_image,
                         kkh_human_body(young)->surfaces[at].material->colour_image);
    kkh_changes changes;
    assert_int_equal(kkh_look_set(&look, "macrodetails/Age", 0.9f), KKH_OK);
    assert_int_equal(kkh_reshape(human, &look, &changes, NULL), KKH_OK);
    assert_true(changes.images_changed && changes.materials_changed);
    size_t steep[2] = {0, 0};
    for (size_t old = 0; old < 2; old++) {
        const kkh_image *normals =
            find_surface(kkh_human_body(old ? human : young), "skin")->material->normal_image;
        for (size_t at = 0; at < normals->size; at += 4)
            steep[old] += normals->data[at] > 145 || normals->data[at + 1] > 145;
    }
    assert_true(steep[0] > 100 && steep[1] > 2 * steep[0]);
    kkh_human_destroy(young);
    kkh_human_destroy(human);
}

/* Pigments are summed three channels at a time, so an overflow would carry into the alpha. */
static void every_tone_stays_opaque(void **state)
{
    (void)state;
    kkh_look look = look_in(tones[0]);
    assert_int_equal(kkh_look_set(&look, "macrodetails/Gender", 1.0f), KKH_OK);
    kkh_human *human = bake(&look);
    const kkh_body *body = kkh_human_body(human);
    for (uint32_t tone = 0; tone < 27; tone++) {
        for (uint32_t channel = 0, rest = tone; channel < 3; channel++, rest /= 3)
            kkh_look_edit(&look, KKH_LOOK_SKIN, 0)->colours[0][channel] = 0.5f * (float)(rest % 3);
        assert_int_equal(kkh_reshape(human, &look, NULL, NULL), KKH_OK);
        const float *colour = find_surface(body, "skin")->material->colour;
        for (size_t channel = 0; channel < 4; channel++)
            assert_true(colour[channel] > 0.0f && colour[channel] <= 1.0f);
        for (size_t vertex = 0; vertex < human->bare->body.vertex_count; vertex++)
            assert_true(body->colours[4 * vertex + 3] == 255);
    }
    kkh_human_destroy(human);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_skin_has_the_looks_tone_and_the_face_has_more),
        cmocka_unit_test(dark_skin_has_paler_palms_soles_and_nails),
        cmocka_unit_test(an_eye_has_a_pupil_a_patterned_iris_in_the_looks_colour_and_a_white),
        cmocka_unit_test(brows_take_the_hairs_colour_and_men_have_heavier_ones),
        cmocka_unit_test(a_change_of_colour_moves_nothing_and_equals_a_fresh_bake),
        cmocka_unit_test(people_share_pictures_and_the_old_have_lined_ones),
        cmocka_unit_test(every_tone_stays_opaque)};
    return RUN_TESTS(tests);
}
