/* Tied hair, and what a look sets: the fringe, the parting and the hairline. */

#include "body/check.h"
#include "geometry/affine.h"
#include "geometry/triangles.h"
#include "support/hair.h"

typedef struct grown {
    kkh_human *human;
    kkh_hair *hair;
    const kkh_guides *guides;
} grown;

static grown grow_with(const char *style, const char *property, float value)
{
    kkh_error error;
    kkh_look *look = look_with(style, 0);
    assert_ok(kkh_look_set_property(look, KKH_LOOK_HAIR, NULL, property, &value, &error), error);
    grown it = {.human = bake_with(look, (kkh_bake_options){.flags = BARE})};
    assert_ok(kkh_body_check(kkh_human_body(it.human), &error), error);
    assert_in_range(hair_triangles(kkh_human_body(it.human)), 1500, 15000);
    it.hair = hair_of(it.human);
    it.guides = kkh_hair_guides(it.hair);
    kkh_look_destroy(look);
    return it;
}

static void release(const grown *it)
{
    kkh_hair_destroy(it->hair);
    kkh_human_destroy(it->human);
}

/* From the middle of the skull, in its radii. `along` is 0 at the root and 1 at the tip. */
static kkh_vec3 point_of(const kkh_guides *guides, size_t guide, float along)
{
    const size_t at =
        guide * guides->points_per_guide + (size_t)(along * (float)(guides->points_per_guide - 1));
    return kkh_v3_scale(kkh_v3_sub(kkh_v3_at(guides->points, at), kkh_v3_at(guides->scalp_centre, 0)),
                        1.0f / guides->scalp_radius);
}

static uint32_t tips_on_the_forehead(const char *style, float fringe)
{
    const grown it = grow_with(style, "fringe", fringe);
    const kkh_rig *rig = kkh_human_body(it.human)->rig;
    const kkh_affine bind =
        kkh_affine_from_matrix(rig->inverse_bind + 16 * (size_t)kkh_rig_find_joint(rig, "eye.L"));
    const float lid =
        (kkh_affine_inverse(&bind).origin.y + 0.008f - it.guides->scalp_centre[1]) / it.guides->scalp_radius;
    uint32_t count = 0;
    for (size_t guide = 0; guide < it.guides->guide_count; guide++) {
        const kkh_vec3 tip = point_of(it.guides, guide, 1.0f);
        const bool before_face = tip.z > 0.85f && fabsf(tip.x) < 0.35f;
        assert_false(before_face && tip.y < lid && tip.y > -1.2f);
        count += before_face && tip.y < lid + 0.4f && tip.y > lid;
    }
    release(&it);
    return count;
}

static void a_look_cuts_a_fringe_or_takes_it_away(void **state)
{
    (void)state;
    static const char *const styles[] = {"long", "wavy", "ponytail", "bun", "bob", "pixie"};
    for (size_t i = 0; i < KKH_COUNT_OF(styles); i++)
        assert_true(tips_on_the_forehead(styles[i], 1.0f) > 15 + tips_on_the_forehead(styles[i], -1.0f));
    assert_true(tips_on_the_forehead("bob", 0.0f) > 15);
    assert_int_equal(tips_on_the_forehead("mohawk", 1.0f), 0);
}

static void hair_runs_away_from_the_looks_parting(void **state)
{
    (void)state;
    static const char *const styles[] = {"long", "short", "slicked back", "ponytail"};
    for (size_t i = 0; i < KKH_COUNT_OF(styles); i++) {
        float leftward[2] = {0.0f, 0.0f};
        for (size_t on_left = 0; on_left < 2; on_left++) {
            const grown it = grow_with(styles[i], "parting", on_left ? 0.8f : -0.8f);
            for (size_t guide = 0; guide < it.guides->guide_count; guide++) {
                const kkh_vec3 root = point_of(it.guides, guide, 0.0f);
                if (fabsf(root.x) < 0.2f && root.y > 0.4f && root.z > 0.3f)
                    leftward[on_left] += point_of(it.guides, guide, 0.4f).x - root.x;
            }
            release(&it);
        }
        if (!(leftward[0] > 0.5f && leftward[1] < -0.5f))
            fail_msg("%s ignores the parting", styles[i]);
    }
}

static void a_hairline_recedes_to_a_bald_crown_and_keeps_the_sides(void **state)
{
    (void)state;
    static const char *const styles[] = {"short", "buzz cut", "ponytail", "4c", "locs"};
    for (size_t i = 0; i < KKH_COUNT_OF(styles); i++) {
        uint32_t on_top[3] = {0}, at_back[3] = {0};
        for (size_t stage = 0; stage < 3; stage++) {
            const grown it = grow_with(styles[i], "hairline", 0.5f * (float)stage);
            for (size_t guide = 0; guide < it.guides->guide_count; guide++) {
                const kkh_vec3 root = point_of(it.guides, guide, 0.0f);
                on_top[stage] += root.y > 0.75f || (root.y > 0.4f && root.z > 0.5f);
                at_back[stage] += root.y < 0.0f && root.z < 0.0f;
            }
            const kkh_body *body = kkh_human_body(it.human);
            const kkh_surface *cap = &body->surfaces[body->surface_count - 2];
            const size_t crown = body->indices[cap->first_index];
            const int full = strcmp(styles[i], "buzz cut") == 0 ? 237 : 255; /* the scalp shows through it */
            assert_int_equal(body->colours[4 * crown + 3], stage == 2 ? 0 : full);
            release(&it);
        }
        assert_true(on_top[0] > on_top[1] && on_top[1] > 0 && on_top[2] == 0);
        assert_true(10 * at_back[2] >= 9 * at_back[0]);
    }
}

static void dyeing_a_buzz_cut_pale_shows_more_scalp(void **state)
{
    (void)state;
    kkh_look *look = look_with("buzz cut", 0);
    kkh_human *human = bake_with(look, (kkh_bake_options){.flags = BARE});
    const kkh_body *body = kkh_human_body(human);
    const size_t crown = body->indices[body->surfaces[body->surface_count - 2].first_index];
    const uint8_t dark = body->colours[4 * crown + 3];
    assert_int_equal(kkh_look_set_colour(look, KKH_COLOUR_HAIR_ROOT, (const float[]){0.7f, 0.7f, 0.7f}),
                     KKH_OK);
    assert_int_equal(kkh_reshape(human, look, NULL, NULL), KKH_OK);
    assert_in_range(body->colours[4 * crown + 3], 150, dark - 15);
    kkh_human *fresh = bake_with(look, (kkh_bake_options){.flags = BARE});
    assert_memory_equal(body->colours, kkh_human_body(fresh)->colours, 4 * (size_t)body->vertex_count);
    kkh_human_destroy(fresh);
    kkh_human_destroy(human);
    kkh_look_destroy(look);
}

static void tied_hair_is_held_on_the_scalp_and_swings_from_its_tie(void **state)
{
    (void)state;
    static const char *const styles[] = {"ponytail", "pigtails", "braid", "bun"};
    for (size_t i = 0; i < KKH_COUNT_OF(styles); i++) {
        const grown it = grow_with(styles[i], "length", 1.0f);
        const kkh_hair_frame frame = {.size = sizeof frame, .seconds = 1.0f / 60.0f, .wind = {8, 0, 0}};
        float *points = calloc(point_count(it.hair), sizeof(kkh_vec3));
        float farthest = 0.0f, on_scalp = 0.0f;
        for (int step = 0; step < 40; step++)
            assert_int_equal(kkh_hair_step(it.hair, &frame, NULL), KKH_OK);
        kkh_hair_write_guides(it.hair, points, NULL);
        for (size_t at = 0; at < point_count(it.hair); at++) {
            const size_t guide = at / it.guides->points_per_guide;
            const float moved = kkh_v3_distance(kkh_v3_at(points, at), kkh_v3_at(it.guides->points, at));
            farthest = kkh_max(farthest, moved);
            if (point_of(it.guides, guide, 0.0f).z > 0.0f) {
                on_scalp = kkh_max(on_scalp, moved);
                assert_true(point_of(it.guides, guide, 1.0f).z < -0.4f);
            }
        }
        assert_true(on_scalp < 0.002f);
        assert_true(strcmp(styles[i], "bun") == 0 ? farthest < 0.003f : farthest > 0.04f);
        free(points);
        release(&it);
    }
}

static void under_a_hat_hair_is_tied_at_the_nape(void **state)
{
    (void)state;
    kkh_error error;
    kkh_assets *assets = kkh_assets_open(test_shared_path("data/assets/clothes/fedora01").text, NULL, &error);
    assert_non_null(assets);
    float tie_heights[2];
    for (size_t hatted = 0; hatted < 2; hatted++) {
        kkh_look *look = look_with("bun", 0);
        if (hatted)
            assert_ok(kkh_look_wear(look, "fedora01", NULL, &error), error);
        grown it = {.human = bake_with(look, (kkh_bake_options){.flags = BARE, .assets = assets})};
        it.hair = hair_of(it.human);
        tie_heights[hatted] = point_of(kkh_hair_guides(it.hair), 0, 1.0f).y;
        release(&it);
        kkh_look_destroy(look);
    }
    assert_true(tie_heights[0] > 0.3f && tie_heights[1] < -0.4f);
    kkh_assets_destroy(assets);
}

/* Textures are most of what a pack holds, so no number of a look may ask for another. */
static void styles_share_a_few_images_whatever_the_look(void **state)
{
    (void)state;
    static const char *const styles[] = {"long", "1b", "bob", "wavy", "ponytail", "braid"};
    uint64_t first[2] = {0, 0};
    for (size_t i = 0; i < KKH_COUNT_OF(styles); i++) {
        kkh_look *look = look_with(styles[i], 0);
        assert_int_equal(kkh_look_set_hair_length(look, 0.4f + 0.3f * (float)i), KKH_OK);
        kkh_look_edit(look, KKH_LOOK_HAIR, 0)->numbers[KKH_ITEM_PARTING] = 0.15f * (float)i;
        kkh_look_edit(look, KKH_LOOK_HAIR, 0)->numbers[KKH_ITEM_HAIRLINE] = 0.1f * (float)i;
        kkh_human *human = bake_with(look, (kkh_bake_options){0});
        for (uint32_t surface = 0; surface < 2; surface++) {
            const uint64_t id = hair_surface(kkh_human_body(human), surface)->material->colour_image->id;
            first[surface] = i == 0 ? id : first[surface];
            assert_true(id == first[surface]);
        }
        kkh_human_destroy(human);
        kkh_look_destroy(look);
    }
}

static void clipped_sides_are_in_the_alpha_of_the_caps_vertices(void **state)
{
    (void)state;
    kkh_human *human = bake_style("mohawk", 0);
    const kkh_body *body = kkh_human_body(human);
    const kkh_surface *cap = hair_surface(body, 0);
    for (uint32_t at = cap->first_index; at < cap->first_index + cap->index_count; at++) {
        const size_t vertex = body->indices[at];
        const float aside = fabsf(body->positions[3 * vertex]);
        if (aside < 0.005f)
            assert_int_equal(body->colours[4 * vertex + 3], 255);
        if (aside > 0.04f)
            assert_in_range(body->colours[4 * vertex + 3], 130, 190);
    }
    kkh_human_destroy(human);
}

static void no_hair_hangs_through_a_hood(void **state)
{
    (void)state;
    static const char *const styles[] = {"long", "ponytail", "box braids"};
    for (size_t i = 0; i < 2 * KKH_COUNT_OF(styles); i++) {
        const bool hooded = i % 2;
        kkh_look *look = look_with(styles[i / 2], 0);
        assert_int_equal(kkh_look_wear(look, hooded ? "hoodie up" : "cap", NULL, NULL), KKH_OK);
        kkh_human *human = bake_with(look, (kkh_bake_options){0});
        const kkh_body *body = kkh_human_body(human);
        const kkh_surface *hair = hair_surface(body, 1);
        float lowest = INFINITY;
        for (uint32_t at = hair->first_index; at < hair->first_index + hair->index_count; at++)
            lowest = kkh_min(lowest, kkh_v3_at(body->positions, body->indices[at]).y);
        assert_true((body->bounds_max[1] - lowest < 0.36f) == hooded);
        kkh_human_destroy(human);
        kkh_look_destroy(look);
    }
}

/* Of a body's hair triangles, those that face away from their normals. */
static uint32_t count_backs(const kkh_body *body)
{
    const kkh_surface *hair = hair_surface(body, 1);
    uint32_t count = 0;
    for (uint32_t at = 0; at < hair->index_count; at += 3) {
        const uint32_t *corners = body->indices + hair->first_index + at;
        const kkh_vec3 facing =
            kkh_area_normal(kkh_v3_at(body->positions, corners[0]), kkh_v3_at(body->positions, corners[1]),
                            kkh_v3_at(body->positions, corners[2]));
        count += kkh_v3_dot(facing, kkh_v3_at(body->normals, corners[0])) < 0.0f;
    }
    return count;
}

static void hanging_hair_has_backs_of_its_own_until_it_is_distant(void **state)
{
    (void)state;
    static const char *const styles[] = {"long", "bob", "wavy"};
    for (size_t at = 0; at < 2 * KKH_COUNT_OF(styles); at++) {
        const bool is_distant = at % 2;
        kkh_look *look = look_with(styles[at / 2], at);
        kkh_human *human = bake_with(look, (kkh_bake_options){.flags = BARE, .lod = is_distant ? 2 : 0});
        const kkh_body *body = kkh_human_body(human);
        const uint32_t percent = 300 * count_backs(body) / hair_surface(body, 1)->index_count;
        assert_int_equal(hair_surface(body, 1)->material->double_sided, is_distant);
        assert_in_range(percent, is_distant ? 0 : 12, is_distant ? 5 : 25);
        kkh_human_destroy(human);
        kkh_look_destroy(look);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hanging_hair_has_backs_of_its_own_until_it_is_distant),
        cmocka_unit_test(no_hair_hangs_through_a_hood),
        cmocka_unit_test(styles_share_a_few_images_whatever_the_look),
        cmocka_unit_test(clipped_sides_are_in_the_alpha_of_the_caps_vertices),
        cmocka_unit_test(a_look_cuts_a_fringe_or_takes_it_away),
        cmocka_unit_test(hair_runs_away_from_the_looks_parting),
        cmocka_unit_test(a_hairline_recedes_to_a_bald_crown_and_keeps_the_sides),
        cmocka_unit_test(dyeing_a_buzz_cut_pale_shows_more_scalp),
        cmocka_unit_test(tied_hair_is_held_on_the_scalp_and_swings_from_its_tie),
        cmocka_unit_test(under_a_hat_hair_is_tied_at_the_nape),
    };
    return RUN_TESTS(tests);
}
