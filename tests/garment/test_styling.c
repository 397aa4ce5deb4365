/* How a look wears its garments: colours, patterns, fit and tucking; and hoods, capes and heels. */
#include "base/maths.h"
#include "body/digest.h"
#include "body/pose_frames.h"
#include "body/roles.h"
#include "fitting_room.h"
#include "garment/cut/fabric.h"
#include "garment/styling.h"
#include "geometry/box.h"
#include "geometry/triangles.h"
#include "part/texture.h"

#include <string.h>

#define STRIPES 2.0f
#define LAST_PATTERN 9

static kkh_look *look_wearing(const char *outfit)
{
    kkh_look *look = kkh_look_create(test_pack(), NULL);
    room_wear(look, outfit);
    return look;
}

static void set(kkh_look *look, const char *garment, const char *property, const float *value)
{
    kkh_error error;
    assert_ok(kkh_look_set_property(look, KKH_LOOK_CLOTHES, garment, property, value, &error), error);
}

/* Of what is drawn of a surface, between two heights. */
static kkh_box bounds_at_level(const kkh_look *look, uint32_t lod, const char *name, float low, float high)
{
    kkh_human *human = room_bake(look, lod);
    const kkh_body *body = kkh_human_body(human);
    const kkh_surface *surface = room_surface(body, name);
    kkh_box box = KKH_BOX_EMPTY;
    for (uint32_t at = 0; at < surface->index_count; at++) {
        const kkh_vec3 position = kkh_v3_at(body->positions, body->indices[surface->first_index + at]);
        if (position.y > low && position.y < high)
            kkh_box_add(&box, position);
    }
    kkh_human_destroy(human);
    return box;
}

static kkh_box bounds_of(const kkh_look *look, const char *name, float low, float high)
{
    return bounds_at_level(look, 0, name, low, high);
}

static float depth_at_waist(const kkh_look *look)
{
    const kkh_box box = bounds_of(look, "t-shirt", 1.03f, 1.06f);
    return box.high.z - box.low.z;
}

static void a_fit_runs_from_close_to_loose(void **state)
{
    (void)state;
    kkh_look *look = look_wearing("t-shirt");
    float before = 0.0f;
    for (int fit = -1; fit <= 1; fit++) {
        set(look, "t-shirt", "fit", &(float){(float)fit});
        assert_true(depth_at_waist(look) > before + 0.002f);
        before = depth_at_waist(look);
    }
    kkh_look_destroy(look);
}

/* How far the front of a blouse falls back from the bust to the ribs under it. */
static float overhang_of_bust(const kkh_look *look)
{
    return bounds_of(look, "blouse", 1.1f, 1.25f).high.z - bounds_of(look, "blouse", 1.04f, 1.06f).high.z;
}

static void darts_bring_a_top_in_under_the_bust(void **state)
{
    (void)state;
    kkh_look *look = kkh_look_create(test_makehuman_pack(), NULL);
    room_wear(look, "blouse");
    kkh_look_set(look, "macrodetails/Gender", 0.0f);
    kkh_look_set(look, "breast/BreastSize", 0.85f);
    const float darted = overhang_of_bust(look);
    set(look, "blouse", "fit", &(float){1.0f});
    print_message("it falls back %.0f mm, and %.0f when loose\n", 1000.0 * (double)darted,
                  1000.0 * (double)overhang_of_bust(look));
    assert_true(darted > 0.03f && darted > overhang_of_bust(look) + 0.015f);
    kkh_look_destroy(look);
}

static void under_18_nothing_is_darted_or_drawn_in(void **state)
{
    (void)state;
    static const kkh_tube_drape as_cut[KKH_TUBES] = {{.span = {2, 22}}};
    const kkh_recipe recipe = {
        .slot = KKH_GARMENT_TOP, .darts = 1.0f, .piece_count = 1, .pieces = {{.level = {0.0f, 2.5f}}}};
    const kkh_worn_garment worn = {.recipe = &recipe, .garment = &(kkh_cut_garment){.drapes = as_cut}};
    for (int minor = 0; minor < 2; minor++) {
        kkh_tube_drape drapes[KKH_TUBES];
        kkh_style_drapes(&worn, 0, &(kkh_wearer){.options = &(kkh_bake_options){0}, .minor = minor}, drapes);
        float least = 0.0f;
        for (size_t ring = 0; ring < KKH_RINGS; ring++)
            least = kkh_min(least, drapes[KKH_TUBE_TRUNK].ease[ring]);
        assert_int_equal(drapes[KKH_TUBE_TRUNK].darted.count == 0, minor);
        assert_int_equal(least == 0.0f, minor);
    }
}

static void a_tucked_top_ends_at_the_waistband(void **state)
{
    (void)state;
    kkh_look *look = look_wearing("linen shirt,jeans");
    const float waistband = bounds_of(look, "jeans", 0.0f, 2.0f).high.y;
    set(look, "linen shirt", "tuck", &(float){1.0f});
    assert_true(bounds_of(look, "jeans", 0.0f, 2.0f).high.y > waistband + 0.02f);

    room_wear(look, "crop top,jeans"); /* too short to tuck */
    kkh_human *loose = room_bake(look, 0);
    set(look, "crop top", "tuck", &(float){1.0f});
    assert_int_equal(kkh_reshape(loose, look, NULL, NULL), KKH_ERROR_RESTYLE);
    kkh_human *tucked = room_bake(look, 0);
    assert_string_equal(kkh_body_digest(kkh_human_body(loose)).hex,
                        kkh_body_digest(kkh_human_body(tucked)).hex);
    kkh_human_destroy(loose);
    kkh_human_destroy(tucked);
    kkh_look_destroy(look);
}

/* Of 1,000 of a surface's corners, those that are drawn mostly in one channel. */
static uint32_t share_in_channel(const kkh_body *body, const char *name, size_t channel)
{
    const kkh_surface *surface = room_surface(body, name);
    uint32_t count = 0;
    for (uint32_t at = 0; at < surface->index_count; at++) {
        const size_t vertex = body->indices[surface->first_index + at];
        float drawn[3];
        kkh_v3_put(drawn, 0, kkh_texel_at(surface->material->colour_image, body->uvs + 2 * vertex));
        for (size_t each = 0; each < 3; each++)
            drawn[each] *= surface->material->colour[each] * (float)body->colours[4 * vertex + each];
        count += drawn[channel] > 4.0f * (drawn[(channel + 1) % 3] + drawn[(channel + 2) % 3]);
    }
    return 1000 * count / surface->index_count;
}

static void trim_and_prints_take_the_other_colours(void **state)
{
    (void)state;
    static const char *const properties[] = {"colour", "colour2", "colour3"};
    for (int printed = 0; printed < 2; printed++) {
        kkh_look *look = look_wearing("polo");
        set(look, "polo", "pattern", &(float){printed ? STRIPES : 0.0f});
        kkh_human *human = room_bake(look, 0);
        for (size_t at = 0; at < 3; at++)
            set(look, "polo", properties[at], (float[]){at == 0, at == 1, at == 2});
        kkh_changes changes;
        assert_int_equal(kkh_reshape(human, look, &changes, NULL), KKH_OK);
        assert_int_equal(changes.images_changed, printed);
        const kkh_body *body = kkh_human_body(human);
        assert_in_range(share_in_channel(body, "polo", 0), 400, 950);
        assert_in_range(share_in_channel(body, "polo", 1), printed ? 200 : 30, 550);
        assert_int_equal(share_in_channel(body, "polo", 2) > 0, !printed);
        kkh_human *fresh = room_bake(look, 0);
        assert_string_equal(kkh_body_digest(body).hex, kkh_body_digest(kkh_human_body(fresh)).hex);
        kkh_human_destroy(fresh);
        kkh_human_destroy(human);
        kkh_look_destroy(look);
    }
}

static void a_print_stays_off_buttons(void **state)
{
    (void)state;
    kkh_look *look = look_wearing("blouse");
    set(look, "blouse", "colour", (float[]){1.0f, 0.0f, 0.0f});
    set(look, "blouse", "colour2", (float[]){0.0f, 1.0f, 0.0f});
    for (int pattern = (int)STRIPES; pattern <= LAST_PATTERN; pattern++) {
        set(look, "blouse", "pattern", &(float){(float)pattern});
        kkh_human *human = room_bake(look, 0);
        const kkh_body *body = kkh_human_body(human);
        const kkh_surface *blouse = room_surface(body, "blouse");
        uint32_t count = 0;
        for (uint32_t at = 0; at < blouse->index_count; at++) {
            const size_t vertex = body->indices[blouse->first_index + at];
            /* Only its ivory buttons have any blue in them. */
            if (blouse->material->colour[2] * (float)body->colours[4 * vertex + 2] < 10.0f)
                continue;
            const kkh_vec3 texel = kkh_texel_at(blouse->material->colour_image, body->uvs + 2 * vertex);
            assert_true(texel.x > 0.99f && texel.y > 0.99f && texel.z > 0.99f);
            count++;
        }
        assert_true(count > 100);
        kkh_human_destroy(human);
    }
    kkh_look_destroy(look);
}

/* The share of a garment's area on which a print is drawn out to over twice its size. */
static float smeared_share(const char *garment)
{
    kkh_look *look = look_wearing(garment);
    kkh_human *human = room_bake(look, 0);
    const kkh_body *body = kkh_human_body(human);
    const kkh_surface *surface = room_surface(body, garment);
    float all = 0.0f, smeared = 0.0f;
    for (size_t at = 0; at < surface->index_count; at += 3) {
        const uint32_t *corners = body->indices + surface->first_index + at;
        kkh_vec3 places[3], flat[3];
        for (size_t corner = 0; corner < 3; corner++) {
            const float *uv = body->uvs + 2 * (size_t)corners[corner];
            places[corner] = kkh_v3_at(body->positions, corners[corner]);
            flat[corner] = kkh_v3(KKH_FABRIC_REPEAT * uv[0], KKH_FABRIC_REPEAT * uv[1], 0.0f);
        }
        const kkh_vec3 face = kkh_area_normal(places[0], places[1], places[2]);
        if (kkh_v3_dot(kkh_v3_unit(face), kkh_v3_at(body->normals, corners[0])) < 0.7f ||
            kkh_v3_unit(face).y < -0.8f)
            continue; /* a wall or a lining */
        all += kkh_v3_length(face);
        if (kkh_v3_length(kkh_area_normal(flat[0], flat[1], flat[2])) < 0.5f * kkh_v3_length(face))
            smeared += kkh_v3_length(face);
    }
    kkh_human_destroy(human);
    kkh_look_destroy(look);
    print_message("%s: %.1f%% smeared\n", garment, 100.0 * (double)(smeared / all));
    return smeared / all;
}

static void a_print_keeps_its_size_at_the_sides_and_round_sleeves(void **state)
{
    (void)state;
    assert_true(smeared_share("long sleeve") < 0.02f);
    assert_true(smeared_share("sweater") < 0.02f);
}

/* Each layer has more room at the lowest level, which must not add up. */
static void trim_does_not_bleed_into_the_cloth(void **state)
{
    (void)state;
    kkh_look *look = look_wearing("robe");
    kkh_human *human = room_bake(look, 0);
    const kkh_body *body = kkh_human_body(human);
    const kkh_surface *robe = room_surface(body, "robe");
    uint32_t walls = 0;
    for (size_t at = 0; at < robe->index_count; at += 3) {
        const uint32_t *corners = body->indices + robe->first_index + at;
        kkh_vec3 places[3];
        uint32_t golden = 0;
        float longest = 0.0f;
        for (size_t corner = 0; corner < 3; corner++) {
            const uint8_t *colour = body->colours + 4 * (size_t)corners[corner];
            golden += colour[0] > 2 * colour[2];
            places[corner] = kkh_v3_at(body->positions, corners[corner]);
            longest = kkh_max(longest, kkh_v3_distance(places[corner], kkh_v3_at(body->positions,
                                                                                 corners[(corner + 1) % 3])));
        }
        const float height = places[0].y; /* the placket, between the hem and the belt and above that */
        if (golden % 3 == 0 || fabsf(places[0].x) > 0.05f || height < 0.25f || height > 1.25f ||
            kkh_v3_at(body->normals, corners[0]).z < 0.7f)
            continue;
        walls++;
        assert_true(kkh_v3_length(kkh_area_normal(places[0], places[1], places[2])) < 0.008f * longest);
    }
    assert_true(walls > 50);
    kkh_human_destroy(human);
    kkh_look_destroy(look);
}

static void a_distant_jacket_keeps_its_size(void **state)
{
    (void)state;
    kkh_look *look = look_wearing("t-shirt,jeans,denim jacket");
    const kkh_box near = bounds_at_level(look, 0, "denim jacket", 0.0f, 2.0f);
    const kkh_box far = bounds_at_level(look, 3, "denim jacket", 0.0f, 2.0f);
    print_message("its back stands %.0f mm further out\n", 1000.0 * (double)(near.low.z - far.low.z));
    assert_true(near.low.z - far.low.z < 0.012f);
    kkh_look_destroy(look);
}

static void count_note(void *user, kkh_note_kind kind, const char *subject, const char *message)
{
    (void)message;
    *(int *)user += kind == KKH_NOTE_REPLACED && strcmp(subject, "t-shirt") == 0;
}

static void under_18_a_print_in_the_skins_colour_is_changed(void **state)
{
    (void)state;
    const float skin[3] = {0.8f, 0.62f, 0.52f};
    for (int test = 0; test < 8; test++) {
        const bool minor = test & 1;
        const bool alike = test & 2;
        kkh_look *look = look_wearing("t-shirt,jeans");
        kkh_look_set(look, "macrodetails/Age", kkh_age_from_years(minor ? 12.0f : 30.0f));
        assert_int_equal(kkh_look_set_colour(look, KKH_COLOUR_SKIN, skin), KKH_OK);
        set(look, "t-shirt", "colour", (float[]){0.0f, 0.1f, 0.9f});
        set(look, "t-shirt", "colour2", alike ? skin : (float[]){0.0f, 0.9f, 0.9f});
        set(look, "t-shirt", "pattern", &(float){STRIPES});
        int notes = 0;
        const kkh_bake_options options = {.size = sizeof options,
                                          .flags = KKH_BAKE_PLAIN_FACE,
                                          .lod = test & 4 ? 3 : 0,
                                          .reporter = {count_note, &notes}};
        kkh_human_destroy(kkh_bake(look, &options, NULL));
        assert_int_equal(notes, minor && alike);
        kkh_look_destroy(look);
    }
}

static void heels_lift_and_a_hood_goes_over_the_head(void **state)
{
    (void)state;
    kkh_look *look = look_wearing("hoodie,sandals");
    const float flat = bounds_of(look, "skin", 0.0f, 3.0f).high.y;
    assert_true(bounds_of(look, "hoodie", 0.0f, 3.0f).high.y < flat - 0.12f);
    assert_true(bounds_of(look, "skin", -1.0f, 3.0f).low.y < 0.02f); /* the foot is drawn in a sandal */
    room_wear(look, "hoodie up,sandals");
    assert_true(bounds_of(look, "hoodie up", 0.0f, 3.0f).high.y > flat + 0.01f);
    room_wear(look, "hoodie up,cloak,sandals");
    assert_true(bounds_of(look, "cloak", 0.0f, 3.0f).high.y > flat + 0.01f);
    assert_true(bounds_of(look, "hoodie up", 0.0f, 3.0f).high.y < flat - 0.12f); /* one hood is enough */

    room_wear(look, "heels");
    assert_true(bounds_of(look, "skin", 0.0f, 3.0f).high.y > flat + 0.02f);
    const kkh_box on_floor = bounds_of(look, "heels", -1.0f, 0.008f);
    assert_true(on_floor.high.z - on_floor.low.z > 0.12f); /* both the heel and the sole */
    kkh_look_destroy(look);
}

/* The steepest that the line from the left ankle to its ball gets in a walk, in degrees. */
static float steepest_foot(const char *outfit)
{
    kkh_clips *clips =
        kkh_clips_load(test_shared_path("data/ual/def53/clips/Walk_Loop.glb").text, NULL, NULL);
    kkh_look *look = look_wearing(outfit);
    kkh_human *human = room_bake(look, 2);
    const kkh_rig *rig = kkh_human_body(human)->rig;
    kkh_motion *motion = kkh_motion_bind(clips, 0, kkh_human_body(human), NULL, NULL);
    kkh_roles roles;
    kkh_roles_find(rig, &roles);
    float steepest = 0.0f;
    for (int moment = 0; moment < 24; moment++) {
        static kkh_transform pose[KKH_MAX_JOINTS];
        const float time = kkh_clips_duration(clips, 0) * (float)moment / 24.0f;
        assert_int_equal(kkh_motion_sample(motion, rig, time, KKH_PLAY_LOOP, pose, NULL), KKH_OK);
        const kkh_vec3 foot = kkh_v3_sub(kkh_pose_frame(rig, pose, roles.joint[KKH_UAL_BALL_L]).origin,
                                         kkh_pose_frame(rig, pose, roles.joint[KKH_UAL_FOOT_L]).origin);
        steepest = kkh_max(steepest, kkh_atan2(-foot.y, foot.z) * 180.0f / KKH_PI);
    }
    kkh_motion_destroy(motion);
    kkh_human_destroy(human);
    kkh_look_destroy(look);
    kkh_clips_destroy(clips);
    return steepest;
}

static void heels_tip_little_further_than_flat_shoes(void **state)
{
    (void)state;
    const float flat = steepest_foot("loafers"), heeled = steepest_foot("heels");
    print_message("the foot tips to %.0f degrees, and %.0f in heels\n", (double)flat, (double)heeled);
    assert_true(heeled < flat + 8.0f);
}

/* How many corners of the kimono's front, at the ribs, lie on one side and in the shadow of its overlap. */
static uint32_t count_overlap(const kkh_body *body, float side)
{
    const kkh_surface *kimono = room_surface(body, "kimono");
    uint32_t count = 0;
    for (uint32_t at = kimono->first_index; at < kimono->first_index + kimono->index_count; at++) {
        const kkh_vec3 place = kkh_v3_at(body->positions, body->indices[at]);
        count += side * place.x > 0.02f && side * place.x < 0.1f && place.y > 1.14f && place.y < 1.2f &&
                 place.z > 0.05f && body->colours[4 * (size_t)body->indices[at] + 2] < 40;
    }
    return count;
}

static void a_kimono_crosses_left_over_right(void **state)
{
    (void)state;
    kkh_look *look = look_wearing("kimono");
    kkh_human *human = room_bake(look, 0);
    assert_true(count_overlap(kkh_human_body(human), -1.0f) > 0);
    assert_int_equal(count_overlap(kkh_human_body(human), 1.0f), 0);
    kkh_human_destroy(human);
    kkh_look_destroy(look);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fit_runs_from_close_to_loose),
        cmocka_unit_test(darts_bring_a_top_in_under_the_bust),
        cmocka_unit_test(under_18_nothing_is_darted_or_drawn_in),
        cmocka_unit_test(a_tucked_top_ends_at_the_waistband),
        cmocka_unit_test(trim_and_prints_take_the_other_colours),
        cmocka_unit_test(a_print_stays_off_buttons),
        cmocka_unit_test(a_print_keeps_its_size_at_the_sides_and_round_sleeves),
        cmocka_unit_test(trim_does_not_bleed_into_the_cloth),
        cmocka_unit_test(a_distant_jacket_keeps_its_size),
        cmocka_unit_test(under_18_a_print_in_the_skins_colour_is_changed),
        cmocka_unit_test(heels_tip_little_further_than_flat_shoes),
        cmocka_unit_test(a_kimono_crosses_left_over_right),
        cmocka_unit_test(heels_lift_and_a_hood_goes_over_the_head)};
    return RUN_TESTS(tests);
}
