#include "support/looking.h"

#include "skin/survey.h"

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

static void people_of_every_tone_and_age_share_pictures(void **state)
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
    assert_true(!changes.images_changed && changes.materials_changed);
    const kkh_image *normals = find_surface(body, "skin")->material->normal_image;
    assert_ptr_equal(normals, find_surface(kkh_human_body(young), "skin")->material->normal_image);
    /* An engine that ignores the scale shows young skin, and one that heeds it finds creases to deepen. */
    size_t creased = 0, steep = 0;
    for (size_t at = 0; at < normals->size; at += 4) {
        creased += normals->data[at] > 134 || normals->data[at + 1] > 134;
        steep += normals->data[at] > 160 || normals->data[at + 1] > 160;
    }
    assert_true(creased > 1000 && steep < 100);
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

/* By the depth of its lines, and the colour of the skin under an eye. */
static void a_face_ages_in_every_decade(void **state)
{
    (void)state;
    kkh_look look = look_in(tones[0]);
    kkh_human *human = bake(&look);
    const kkh_skin_survey *survey = NULL;
    assert_int_equal(kkh_skin_survey_get(kkh_human_wearer(human), &survey, NULL), KKH_OK);
    const kkh_body *body = kkh_human_body(human);
    const kkh_material *skin = find_surface(body, "skin")->material;
    float before = INFINITY;
    float relief = 0.0f;
    for (int years = 30; years <= 90; years += 10) {
        kkh_changes changes;
        assert_int_equal(kkh_look_set(&look, "macrodetails/Age", kkh_age_from_years((float)years)), KKH_OK);
        assert_int_equal(kkh_reshape(human, &look, &changes, NULL), KKH_OK);
        assert_false(changes.images_changed);
        assert_true(skin->normal_scale > relief + 0.4f &&
                    (years == 30 || skin->normal_scale < relief + 2.0f));
        relief = skin->normal_scale;
        float light = 0.0f;
        for (const uint32_t *vertex = survey->skin; vertex < survey->skin + survey->skin_count; vertex++)
            if (kkh_v3_distance(kkh_coords_of(survey, *vertex)->at, kkh_v3(28.0f, -15.0f, 14.0f)) < 8.0f)
                light += skin->colour[1] * (float)body->colours[4 * (size_t)*vertex + 1];
        assert_true(light > 0.0f && light < 0.985f * before);
        before = light;
    }
    kkh_human_destroy(human);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(plain_skin_has_the_looks_tone_and_the_face_has_more),
                                       cmocka_unit_test(dark_skin_has_paler_palms_soles_and_nails),
                                       cmocka_unit_test(people_of_every_tone_and_age_share_pictures),
                                       cmocka_unit_test(every_tone_stays_opaque),
                                       cmocka_unit_test(a_face_ages_in_every_decade)};
    return RUN_TESTS(tests);
}
