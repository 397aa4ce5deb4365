/* Guessed joints against true ones. Each mesh's error is printed, in percent of its height. */
#include "specimen.h"

#include "support/people.h"

#include <stdlib.h>

#define HUMAN_BOUND 3.0f
#define ARMS_DOWN_BOUND 4.0f
#define CARTOON_BOUND 6.0f

/* Releases the specimen. */
static void expect_within(float bound, const char *name, specimen subject)
{
    const float error = specimen_guess_error(&subject);
    specimen_release(&subject);
    print_message("%5.2f%%  %s\n", (double)error, name);
    assert_true(error <= bound);
}

static void joints_are_near_the_artists(void **state)
{
    (void)state;
    for (const artist_mesh *next = artist_meshes; next < artist_meshes + artist_mesh_count; next++)
        expect_within(next->cartoon ? CARTOON_BOUND : HUMAN_BOUND, next->file, specimen_of_artist(next));
}

/* docs/quality.md has the figures for these 6 people, and for KKH_AUTORIG_PEOPLE=50. */
static void joints_are_near_those_of_random_people(void **state)
{
    (void)state;
    const char *asked = getenv("KKH_AUTORIG_PEOPLE");
    const uint32_t count = asked ? (uint32_t)strtoul(asked, NULL, 10) : 6;
    for (uint32_t aspects = 0; aspects <= KKH_RANDOM_CLOTHES; aspects += KKH_RANDOM_CLOTHES) {
        float sum = 0.0f;
        float worst = 0.0f;
        for (uint32_t seed = 0; seed < count; seed++) {
            const figure_change pose = {.arms_down = seed % 2 ? 1.0f : 0.0f};
            specimen person = specimen_of_person(100 + seed, aspects ? aspects | KKH_RANDOM_HAIR : 0, pose);
            const float error = specimen_guess_error(&person);
            specimen_release(&person);
            sum += error;
            worst = kkh_max(worst, error);
        }
        print_message("%5.2f%%  %s people, at worst %.2f%%\n", (double)sum / count,
                      aspects ? "dressed" : "bare", (double)worst);
        assert_true(worst <= HUMAN_BOUND);
    }
}

static void poses_and_proportions_do_not_matter(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        figure_change change;
    } changes[] = {
        {"arms low", {.arms_down = 70.0f}},
        {"arms raised, legs apart", {.arms_down = -20.0f, .legs_apart = 10.0f}},
        {"ape", {.arm_length = 0.4f, .leg_length = -0.3f, .limb_girth = 0.3f}},
        {"lanky", {.elbow_bend = -30.0f, .arm_length = 0.3f, .leg_length = 0.4f, .limb_girth = -0.4f}},
        {"chibi", {.arms_down = 20.0f, .arm_length = -0.35f, .leg_length = -0.5f, .head_size = 1.5f}}};
    kkh_human *human = specimen_human(7, 0);
    for (size_t at = 0; at < KKH_COUNT_OF(changes); at++)
        expect_within(HUMAN_BOUND, changes[at].name,
                      specimen_of_body(kkh_human_body(human), changes[at].change));
    kkh_human_destroy(human);
}

/* These two are the worst of six random people. */
static void arms_that_hang_against_the_body_are_found(void **state)
{
    (void)state;
    static const char first[] =
        "kh2.Amo14jPgAJ0CpA_4VZMmTEnv6CeGQOf_5_7_hwAALFXGcbEp1g4PkcggiIVkhBkWAeErUBhaxqBaQpDBl6Aa"
        "oBL1AODH1kQKlJQLEZDIQqXvjupyhTYdMewTFxXs2gTelEbQmKIBUOjEiGQAOJrJQg";
    static const char second[] =
        "kh2.Alk1FKAFJaiYHzkk05JDtbmAhYk9c_P4AAAAkgTYhRCw6DMuJ1Ie_ph7dBHrQ4dAiMXWWW2YMRhxwhhyhQ_v"
        "fjaP9r5OT7E7lMVpAr6BFQ0INCQ6UkY2u7mzAPAwQnc";
    for (size_t at = 0; at < 2; at++) {
        const kkh_look look = look_of_code(test_pack(), at == 0 ? first : second);
        kkh_human *human = must_bake(&look, (kkh_bake_options){.flags = BARE, .skeleton = KKH_SKELETON_UAL});
        expect_within(ARMS_DOWN_BOUND, "arms straight down",
                      specimen_of_body(kkh_human_body(human), (figure_change){.arms_down = 90.0f}));
        kkh_human_destroy(human);
    }
}

static void a_spoilt_surface_does_not_matter(void **state)
{
    (void)state;
    const artist_mesh *hero = &artist_meshes[1];
    specimen subject = specimen_of_artist(hero);
    specimen_puncture(&subject, 15, 0.025f);
    specimen_turn_inside_out(&subject);
    expect_within(HUMAN_BOUND, "inside out, with holes", subject);
    subject = specimen_of_artist(hero);
    specimen_decimate(&subject, 700);
    specimen_shatter(&subject, 0.02f);
    expect_within(HUMAN_BOUND, "decimated, with no two triangles joined", subject);
    subject = specimen_of_artist(hero);
    specimen_subdivide(&subject);
    specimen_subdivide(&subject);
    assert_true(subject.mesh.vertex_count > 200000);
    expect_within(HUMAN_BOUND, "subdivided twice", subject);
}

static void what_is_carried_does_not_matter(void **state)
{
    (void)state;
    specimen doll = specimen_doll();
    specimen_add_capsule(&doll, kkh_v3(-0.63f, 0.0f, 0.0f), kkh_v3(-0.63f, 1.9f, 0.0f), 0.02f);
    specimen_add_capsule(&doll, kkh_v3(0.62f, 0.96f, -0.1f), kkh_v3(0.62f, 0.96f, 0.9f), 0.02f);
    specimen_add_capsule(&doll, kkh_v3(0.0f, 1.05f, -0.24f), kkh_v3(0.0f, 1.3f, -0.24f), 0.15f);
    expect_within(HUMAN_BOUND, "with a staff, a sword and a pack", doll);
}

static void add_slab(specimen *subject, kkh_vec3 low, kkh_vec3 high)
{
    static const uint32_t faces[36] = {0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                                       2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5};
    const kkh_mesh before = subject->mesh;
    specimen_resize(subject, before.vertex_count + 8, before.index_count + 36);
    for (uint32_t corner = 0; corner < 8; corner++)
        kkh_v3_put(
            subject->positions, before.vertex_count + corner,
            kkh_v3(corner & 1 ? high.x : low.x, corner & 2 ? high.y : low.y, corner & 4 ? high.z : low.z));
    for (uint32_t at = 0; at < 36; at++)
        subject->indices[before.index_count + at] = before.vertex_count + faces[at];
}

static void wings_a_brim_and_a_plinth_are_no_limbs(void **state)
{
    (void)state;
    specimen doll = specimen_doll();
    add_slab(&doll, kkh_v3(-1.1f, 1.2f, -0.15f), kkh_v3(1.1f, 1.8f, -0.13f));
    add_slab(&doll, kkh_v3(-0.4f, 1.66f, -0.1f), kkh_v3(0.4f, 1.68f, 0.4f));
    add_slab(&doll, kkh_v3(-0.5f, -0.1f, -0.5f), kkh_v3(0.5f, 0.0f, 0.5f));
    expect_within(HUMAN_BOUND, "with wings and a hat, on a plinth", doll);
}

static void a_robe_hides_no_arms(void **state)
{
    (void)state;
    specimen doll = specimen_doll();
    specimen_add_capsule(&doll, kkh_v3(0.0f, 0.05f, 0.0f), kkh_v3(0.0f, 0.75f, 0.0f), 0.24f);
    for (size_t vertex = 0; vertex < doll.mesh.vertex_count; vertex++)
        doll.positions[3 * vertex + 1] = kkh_max(doll.positions[3 * vertex + 1], 0.0f);
    expect_within(HUMAN_BOUND, "in a robe to the floor", doll);
}

static void a_gown_and_long_hair_hide_no_person(void **state)
{
    (void)state;
    kkh_look look;
    kkh_look_init(&look, test_pack());
    kkh_error error;
    assert_ok(kkh_look_wear(&look, "gown", NULL, &error), error);
    assert_ok(kkh_look_set_hair(&look, "long", &error), error);
    kkh_human *human = must_bake(&look, (kkh_bake_options){.flags = BARE, .skeleton = KKH_SKELETON_UAL});
    expect_within(HUMAN_BOUND, "with neither legs nor neck in sight",
                  specimen_of_body(kkh_human_body(human), (figure_change){0}));
    kkh_human_destroy(human);
}

static void a_turned_mesh_is_stood_up(void **state)
{
    (void)state;
    static const struct {
        kkh_vec3 axis;
        float degrees;
    } turns[] = {{{0, 1, 0}, 180}, {{0, 1, 0}, -127}, {{1, 0, 0}, 90}, {{1, 0, 0}, 180}, {{0, 0, 1}, 90}};
    for (size_t at = 0; at < KKH_COUNT_OF(turns); at++) {
        specimen doll = specimen_doll();
        const specimen upright = doll;
        specimen_move(&doll, kkh_quat_from_axis_angle(turns[at].axis, turns[at].degrees * KKH_PI / 180.0f),
                      1.0f, kkh_v3(3.0f, -2.0f, 1.0f));
        kkh_model *model = specimen_rig(&doll, NULL);
        const kkh_body *body = kkh_model_body(model);
        kkh_frame frames[KKH_UAL_COUNT];
        kkh_rig_frames(body->rig, frames);
        for (int marker = FIRST_JOINT_MARKER; marker < KKH_MARKER_COUNT; marker++) {
            const kkh_vec3 joint =
                kkh_v3_sub(frames[joint_of_marker(marker)].origin, kkh_v3_at(body->root, 0));
            assert_true(kkh_v3_distance(joint, upright.truth[marker]) < 0.06f);
        }
        kkh_model_destroy(model);
        specimen_release(&doll);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(joints_are_near_the_artists),
                                       cmocka_unit_test(joints_are_near_those_of_random_people),
                                       cmocka_unit_test(poses_and_proportions_do_not_matter),
                                       cmocka_unit_test(arms_that_hang_against_the_body_are_found),
                                       cmocka_unit_test(a_spoilt_surface_does_not_matter),
                                       cmocka_unit_test(what_is_carried_does_not_matter),
                                       cmocka_unit_test(wings_a_brim_and_a_plinth_are_no_limbs),
                                       cmocka_unit_test(a_robe_hides_no_arms),
                                       cmocka_unit_test(a_gown_and_long_hair_hide_no_person),
                                       cmocka_unit_test(a_turned_mesh_is_stood_up)};
    return RUN_TESTS(tests);
}
