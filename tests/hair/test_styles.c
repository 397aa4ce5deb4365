/* Growing: every style on many heads, budgets, regrowing, and bodies that no look made. */

#include "body/check.h"
#include "geometry/affine.h"
#include "hair/hair_parts.h"
#include "support/hair.h"

/* As share codes carry them. */
static const char *const names[] = {"1a",          "1b",
                                    "1c",          "2a",
                                    "2b",          "2c",
                                    "3a",          "3b",
                                    "3c",          "4a",
                                    "4b",          "4c",
                                    "straight",    "long",
                                    "wavy",        "curly",
                                    "short",       "fur",
                                    "gel",         "afro",
                                    "puff",        "high-top fade",
                                    "twist-out",   "bantu knots",
                                    "box braids",  "cornrows",
                                    "locs",        "two-strand twists",
                                    "ponytail",    "bun",
                                    "bob",         "pixie",
                                    "buzz cut",    "mohawk",
                                    "pigtails",    "braid",
                                    "crew cut",    "undercut",
                                    "slicked back"};

static void all_are_listed_and_differ(void **state)
{
    (void)state;
    kkh_hairstyles *styles = kkh_hairstyles_create(NULL, NULL, NULL);
    assert_int_equal(kkh_hairstyles_count(styles), KKH_COUNT_OF(names));
    assert_null(kkh_hairstyles_at(styles, KKH_COUNT_OF(names)));
    double sums[KKH_COUNT_OF(names)] = {0};
    for (size_t i = 0; i < KKH_COUNT_OF(names); i++) {
        uint32_t listed = 0;
        for (uint32_t at = 0; at < kkh_hairstyles_count(styles); at++)
            listed += strcmp(kkh_hairstyles_at(styles, at)->name, names[i]) == 0;
        assert_int_equal(listed, 1);
        kkh_human *human = bake_style(names[i], 0);
        const kkh_body *body = kkh_human_body(human);
        for (size_t at = 0; at < body->vertex_count; at++)
            sums[i] += (double)body->positions[3 * at + 1];
        for (size_t other = 0; other < i; other++)
            assert_true(sums[other] != sums[i]);
        kkh_human_destroy(human);
    }
    kkh_hairstyles_destroy(styles);
}

static void assert_roots_on_the_scalp(const kkh_human *human, const kkh_surface *skin, const char *style)
{
    const kkh_body *body = kkh_human_body(human);
    kkh_hair *hair = hair_of(human);
    const kkh_guides *guides = kkh_hair_guides(hair);
    const float radius = guides->scalp_radius;
    solid *head =
        solid_create(body, body->positions, skin, guides->scalp_centre[1] - 2.0f * radius, 0.1f * radius);
    for (size_t i = 0; i < guides->guide_count; i += 3) {
        const kkh_vec3 root = kkh_v3_at(guides->points, i * guides->points_per_guide);
        if (!(solid_distance(head, root) < 0.07f * radius && guides->radii[i] > 0.0f))
            fail_msg("a root of %s is %d mm from the skin", style,
                     (int)(1e3f * kkh_min(solid_distance(head, root), 1.0f)));
    }
    solid_destroy(head);
    kkh_hair_destroy(hair);
}

static void every_style_is_sound_and_rooted_on_odd_heads(void **state)
{
    (void)state;
    for (size_t i = 0; i < KKH_COUNT_OF(names); i++) {
        kkh_error error;
        kkh_look look = wild_look(test_pack(), i + 1, 0.3f);
        assert_ok(kkh_look_set_hair(&look, names[i], &error), error);
        assert_int_equal(kkh_look_set_hair_length(&look, (float)(i % 3)), KKH_OK);
        if (i % 4 == 0)
            assert_int_equal(kkh_look_set(&look, "macrodetails/Age", 0.05f), KKH_OK);
        kkh_human *human = bake_with(&look, (kkh_bake_options){.flags = KKH_BAKE_TANGENTS});
        assert_ok(kkh_body_check(kkh_human_body(human), &error), error);
        assert_roots_on_the_scalp(human, kkh_human_body(human)->surfaces, names[i]);
        kkh_human_destroy(human);
    }
}

static uint32_t triangles_with(const kkh_look *look, uint32_t budget, uint32_t lod)
{
    kkh_human *human =
        bake_with(look, (kkh_bake_options){.flags = BARE, .hair_triangles = budget, .lod = lod});
    const uint32_t count = hair_triangles(kkh_human_body(human));
    kkh_human_destroy(human);
    return count;
}

static void every_style_keeps_to_its_budget_at_every_level(void **state)
{
    (void)state;
    static const uint32_t budgets[] = {1, 60, 700, 4000, 60000};
    static const float shares[] = {1.0f, 0.5f, 0.2f, 0.06f};
    uint32_t totals[4] = {0};
    for (size_t i = 0; i < KKH_COUNT_OF(names); i++) {
        kkh_look *look = look_with(names[i], 0);
        for (size_t at = 0; at < KKH_COUNT_OF(budgets); at++)
            assert_in_range(triangles_with(look, budgets[at], 0), budgets[at] < 700 ? 0 : budgets[at] / 10,
                            budgets[at]);
        const uint32_t full = triangles_with(look, 0, 0);
        assert_in_range(full, 5000, 15000);
        totals[0] += full;
        for (uint32_t lod = 1; lod < 4; lod++) {
            const uint32_t count = triangles_with(look, 0, lod);
            const float share = (float)count / (float)full;
            if (share < 0.8f * shares[lod] || share > 1.3f * shares[lod])
                fail_msg("%s has %u of its %u triangles at level %u", names[i], count, full, lod);
            totals[lod] += count;
        }
        kkh_look_destroy(look);
    }
    print_message("triangles of all styles at each level: %u, %u, %u, %u\n", totals[0], totals[1], totals[2],
                  totals[3]);
}

static kkh_vec3 eye_of(const kkh_body *body, const char *name)
{
    const uint32_t joint = kkh_rig_find_joint(body->rig, name);
    assert_int_not_equal(joint, KKH_NONE);
    const kkh_affine bind = kkh_affine_from_matrix(body->rig->inverse_bind + 16 * (size_t)joint);
    return kkh_affine_inverse(&bind).origin;
}

static void no_style_hangs_before_the_eyes_nose_or_mouth(void **state)
{
    (void)state;
    for (size_t i = 0; i < KKH_COUNT_OF(names); i++) {
        kkh_human *human = bake_style(names[i], 40 + i);
        const kkh_body *body = kkh_human_body(human);
        const kkh_vec3 left = eye_of(body, "eye.L");
        const kkh_vec3 right = eye_of(body, "eye.R");
        const kkh_surface *hair = hair_surface(body, 1);
        for (uint32_t at = 0; at < hair->index_count; at++) {
            const kkh_vec3 point = kkh_v3_at(body->positions, body->indices[hair->first_index + at]);
            if (point.x > right.x - 0.005f && point.x < left.x + 0.005f && point.z > left.z &&
                point.y < left.y + 0.01f && point.y > left.y - 0.09f)
                fail_msg("%s hangs over the face", names[i]);
        }
        kkh_human_destroy(human);
    }
}

/* The opacity of the cap where a ray from inside the head meets it, or else 0. `reach` is how many of
 * the ray's lengths away that is. */
static float cap_opacity(const kkh_body *body, kkh_vec3 from, kkh_vec3 ray, float *reach)
{
    const kkh_surface *cap = hair_surface(body, 0);
    const kkh_image *image = cap->material->colour_image;
    for (const uint32_t *corners = body->indices + cap->first_index;
         corners < body->indices + cap->first_index + cap->index_count; corners += 3) {
        float shares[3];
        for (uint32_t i = 0; i < 3; i++)
            shares[i] = kkh_v3_dot(
                ray, kkh_v3_cross(kkh_v3_sub(kkh_v3_at(body->positions, corners[(i + 1) % 3]), from),
                                  kkh_v3_sub(kkh_v3_at(body->positions, corners[(i + 2) % 3]), from)));
        if (shares[0] < 0.0f || shares[1] < 0.0f || shares[2] < 0.0f)
            continue;
        const kkh_vec3 corner = kkh_v3_at(body->positions, corners[0]);
        const kkh_vec3 normal = kkh_v3_cross(kkh_v3_sub(kkh_v3_at(body->positions, corners[1]), corner),
                                             kkh_v3_sub(kkh_v3_at(body->positions, corners[2]), corner));
        *reach = kkh_v3_dot(kkh_v3_sub(corner, from), normal) / kkh_v3_dot(ray, normal);
        float uv[2] = {0.0f, 0.0f};
        for (size_t i = 0; i < 6; i++)
            uv[i % 2] += body->uvs[2 * (size_t)corners[i / 2] + i % 2] * shares[i / 2] /
                         (shares[0] + shares[1] + shares[2]);
        const size_t texel =
            (size_t)(uv[1] * (float)image->height) * image->width + (size_t)(uv[0] * (float)image->width);
        return (float)image->data[4 * texel + 3] / 255.0f;
    }
    return 0.0f;
}

static void the_cap_hides_the_scalp_and_fades_over_the_forehead(void **state)
{
    (void)state;
    kkh_human *human = bake_style("fur", 0);
    const kkh_body *body = kkh_human_body(human);
    kkh_hair *hair = hair_of(human);
    const kkh_guides *guides = kkh_hair_guides(hair);
    const kkh_vec3 centre = kkh_v3_at(guides->scalp_centre, 0);
    assert_true(guides->scalp_radius > 0.06f && guides->scalp_radius < 0.14f);
    uint32_t partly = 0;
    /* Along the middle line, from the nose over the top to the back of the neck. */
    for (int degrees = -30; degrees <= 255; degrees++) {
        const float angle = (float)degrees * KKH_PI / 180.0f;
        float reach;
        const float opacity =
            cap_opacity(body, centre, kkh_v3(0.01f, kkh_sin(angle), kkh_cos(angle)), &reach);
        if (degrees < 15 || degrees > 250)
            assert_true(opacity == 0.0f);
        if (degrees > 48 && degrees < 205)
            assert_true(opacity > 0.97f);
        partly += degrees < 90 && opacity > 0.1f && opacity < 0.9f;
    }
    assert_in_range(partly, 3, 15);
    kkh_hair_destroy(hair);
    kkh_human_destroy(human);
}

static void no_skin_pokes_through_the_cap(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 16; seed++) {
        kkh_look *look = look_with("puff", seed);
        kkh_human *human = bake_with(look, (kkh_bake_options){.flags = BARE, .lod = seed % 4});
        const kkh_body *body = kkh_human_body(human);
        kkh_hair *hair = hair_of(human);
        const kkh_vec3 centre = kkh_v3_at(kkh_hair_guides(hair)->scalp_centre, 0);
        const float radius = kkh_hair_guides(hair)->scalp_radius;
        bool *seen = calloc(body->vertex_count, sizeof *seen);
        uint32_t covered = 0;
        for (uint32_t at = 0; at < body->surfaces[0].index_count; at++) {
            const uint32_t vertex = body->indices[at];
            const kkh_vec3 ray = kkh_v3_sub(kkh_v3_at(body->positions, vertex), centre);
            const bool ear = fabsf(ray.x) > 0.6f * radius && ray.y < 0.0f && ray.z > -0.4f * radius;
            float reach = 0.0f;
            if (seen[vertex] || ear || kkh_v3_length(ray) > 1.6f * radius)
                continue;
            seen[vertex] = true;
            if (cap_opacity(body, centre, ray, &reach) < 0.5f)
                continue;
            covered++;
            if (reach < 1.0f)
                fail_msg("skin of person %u is through the cap at %d, %d, %d mm", seed, (int)(1e3f * ray.x),
                         (int)(1e3f * ray.y), (int)(1e3f * ray.z));
        }
        assert_true(covered > 10);
        free(seen);
        kkh_hair_destroy(hair);
        kkh_human_destroy(human);
        kkh_look_destroy(look);
    }
}

static void every_kernel_grows_the_same_bits(void **state)
{
    (void)state;
    static const char *const styles[] = {"wavy", "curly", "twist-out", "pigtails", "bob"};
    kkh_human *first[KKH_COUNT_OF(styles)] = {NULL};
    kkh_pack *scalar = NULL;
    for (kkh_kernel kernel = KKH_KERNEL_SCALAR; kkh_kernel_name(kernel); kernel++) {
        if (!kkh_kernel_available(kernel))
            continue;
        kkh_pack *pack = kkh_pack_open(
            test_pack_path(), &(kkh_pack_options){.size = sizeof(kkh_pack_options), .kernel = kernel}, NULL);
        for (size_t i = 0; i < KKH_COUNT_OF(styles); i++) {
            kkh_look look = random_look(pack, 5, KKH_RANDOM_SHAPE);
            assert_int_equal(kkh_look_set_hair(&look, styles[i], NULL), KKH_OK);
            kkh_human *human = bake_with(&look, (kkh_bake_options){.flags = BARE});
            if (scalar) {
                assert_same_body(kkh_human_body(first[i]), kkh_human_body(human));
                kkh_human_destroy(human);
            } else {
                first[i] = human;
            }
        }
        kkh_pack_destroy(scalar ? pack : NULL);
        scalar = scalar ? scalar : pack;
    }
    for (size_t i = 0; i < KKH_COUNT_OF(styles); i++)
        kkh_human_destroy(first[i]);
    kkh_pack_destroy(scalar);
}

static float guide_length(const kkh_look *look)
{
    kkh_human *human = bake_with(look, (kkh_bake_options){.flags = BARE});
    kkh_hair *hair = hair_of(human);
    const kkh_guides *guides = kkh_hair_guides(hair);
    float sum = 0.0f;
    for (size_t i = 1; i < point_count(hair); i++)
        if (i % guides->points_per_guide != 0)
            sum += kkh_v3_distance(kkh_v3_at(guides->points, i), kkh_v3_at(guides->points, i - 1));
    sum /= (float)guides->guide_count;
    kkh_hair_destroy(hair);
    kkh_human_destroy(human);
    return sum;
}

static void every_style_takes_the_looks_length_and_colours(void **state)
{
    (void)state;
    for (size_t i = 0; i < KKH_COUNT_OF(names); i++) {
        kkh_look *look = look_with(names[i], 0);
        assert_int_equal(kkh_look_set_colour(look, KKH_COLOUR_HAIR_ROOT, (const float[]){0.7f, 0.1f, 0.1f}),
                         KKH_OK);
        assert_int_equal(kkh_look_set_colour(look, KKH_COLOUR_HAIR_TIP, (const float[]){0.1f, 0.1f, 0.7f}),
                         KKH_OK);
        kkh_human *human = bake_with(look, (kkh_bake_options){.flags = BARE});
        const kkh_body *body = kkh_human_body(human);
        const float *cap = hair_surface(body, 0)->material->colour;
        assert_true(cap[0] > 10.0f * cap[2]);
        const kkh_surface *hair = hair_surface(body, 1);
        uint32_t red = 0;
        uint32_t blue = 0;
        for (uint32_t at = 0; at < hair->index_count; at++) {
            const uint8_t *colour = body->colours + 4 * (size_t)body->indices[hair->first_index + at];
            red += colour[0] > 2 * colour[2];
            blue += colour[2] > 2 * colour[0];
        }
        kkh_human_destroy(human);
        assert_int_equal(kkh_look_set_hair_length(look, 0.5f), KKH_OK);
        const float cut = guide_length(look);
        assert_int_equal(kkh_look_set_hair_length(look, 1.5f), KKH_OK);
        /* Most of the guides of tied hair only cross the scalp. */
        const bool wound_up = strcmp(names[i], "bun") == 0 || strcmp(names[i], "braid") == 0;
        if (red == 0 || blue == 0 || !(guide_length(look) > (wound_up ? 1.005f : 1.2f) * cut))
            fail_msg("%s ignores a colour or the length", names[i]);
        kkh_look_destroy(look);
    }
}

/* Only in its vertices can black hair shine without a rim light turning it grey. */
static void black_hair_is_rough_and_has_a_sheen(void **state)
{
    (void)state;
    static const char *const styles[] = {"slicked back", "long", "ponytail", "curly"};
    static const float black[3] = {0.06f, 0.06f, 0.06f};
    for (size_t i = 0; i < KKH_COUNT_OF(styles); i++) {
        kkh_look *look = look_with(styles[i], 0);
        assert_int_equal(kkh_look_set_colour(look, KKH_COLOUR_HAIR_ROOT, black), KKH_OK);
        assert_int_equal(kkh_look_set_colour(look, KKH_COLOUR_HAIR_TIP, black), KKH_OK);
        kkh_human *human = bake_with(look, (kkh_bake_options){.flags = BARE});
        const kkh_body *body = kkh_human_body(human);
        const kkh_surface *hair = hair_surface(body, 1);
        uint32_t shining = 0, dark = 0;
        for (uint32_t at = 0; at < hair->index_count; at++) {
            const uint8_t green = body->colours[4 * (size_t)body->indices[hair->first_index + at] + 1];
            shining += green > 128;
            dark += green < 64;
        }
        assert_true(hair->material->roughness > 0.8f);
        assert_true(shining > hair->index_count / 100 && dark > hair->index_count / 2);
        kkh_human_destroy(human);
        kkh_look_destroy(look);
    }
}

static void hair_rides_a_drag_and_regrows_as_a_fresh_bake(void **state)
{
    (void)state;
    static const char *const styles[] = {"long",     "short",       "curly", "afro",
                                         "cornrows", "bantu knots", "locs",  "ponytail"};
    for (size_t i = 0; i < KKH_COUNT_OF(styles); i++) {
        kkh_error error;
        test_heap heap = {0};
        const kkh_bake_options options = {.allocator = test_allocator(&heap)};
        kkh_look *look = look_with(styles[i], 0);
        kkh_human *human = bake_with(look, options);
        assert_int_equal(kkh_look_set(look, "head/head-scale-horiz-decr|incr", 1.0f), KKH_OK);
        assert_int_equal(kkh_look_set(look, "macrodetails-height/Height", 0.8f), KKH_OK);
        const size_t allocations = heap.allocations;
        assert_ok(kkh_reshape(human, look, NULL, &error), error);
        assert_int_equal(heap.allocations, allocations);
        assert_roots_on_the_scalp(human, kkh_human_body(human)->surfaces, styles[i]);
        assert_ok(kkh_restyle(human, look, NULL, &error), error);
        kkh_human *fresh = bake_with(look, options);
        assert_same_body(kkh_human_body(human), kkh_human_body(fresh));
        kkh_human_destroy(fresh);
        kkh_human_destroy(human);
        kkh_look_destroy(look);
    }
}

static void a_drag_elsewhere_uploads_no_hair(void **state)
{
    (void)state;
    static const char *const sliders[] = {"nose/nose-scale-horiz-decr|incr",
                                          "measure/measure-waist-circ-decr|incr",
                                          "head/head-scale-depth-decr|incr"};
    kkh_look *look = look_with("wavy", 0);
    kkh_human *human = bake_with(look, (kkh_bake_options){.flags = BARE});
    kkh_hair *hair = hair_of(human);
    for (size_t i = 0; i < KKH_COUNT_OF(sliders); i++) {
        kkh_error error;
        kkh_changes changes;
        assert_int_equal(kkh_look_set(look, sliders[i], 0.5f), KKH_OK);
        assert_ok(kkh_reshape(human, look, &changes, &error), error);
        const kkh_range last = changes.ranges[changes.range_count - 1];
        assert_int_equal(last.first + last.count > kkh_hair_vertices(hair).first, i == 2);
    }
    kkh_hair_destroy(hair);
    kkh_human_destroy(human);
    kkh_look_destroy(look);
}

static void long_hair_is_grown_outside_a_coat(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 4; seed++) {
        kkh_look *look = look_with(seed % 2 ? "long" : "box braids", seed);
        assert_int_equal(kkh_look_wear(look, "long coat", NULL, NULL), KKH_OK);
        kkh_human *human = bake_with(look, (kkh_bake_options){0});
        const kkh_body *body = kkh_human_body(human);
        kkh_hair *hair = hair_of(human);
        const kkh_surface *coat = body->surfaces;
        while (strcmp(coat->name, "long coat") != 0)
            assert_true(++coat < body->surfaces + body->surface_count);
        assert_true(share_inside(body, body->positions, coat, kkh_hair_guides(hair)->points,
                                 point_count(hair)) < 0.005);
        kkh_hair_destroy(hair);
        kkh_human_destroy(human);
        kkh_look_destroy(look);
    }
}

static void eyes_and_teeth_do_not_push_hair_about(void **state)
{
    (void)state;
    kkh_look *look = look_with("long", 0);
    assert_int_equal(kkh_look_set(look, "head/head-scale-vert-decr|incr", 1.0f), KKH_OK);
    kkh_human *humans[] = {bake_with(look, (kkh_bake_options){0}), must_bake(look, (kkh_bake_options){0})};
    kkh_hair *hairs[] = {hair_of(humans[0]), hair_of(humans[1])};
    assert_memory_equal(kkh_hair_guides(hairs[0])->points, kkh_hair_guides(hairs[1])->points,
                        point_count(hairs[0]) * sizeof(kkh_vec3));
    for (size_t i = 0; i < 2; i++) {
        kkh_hair_destroy(hairs[i]);
        kkh_human_destroy(humans[i]);
    }
    kkh_look_destroy(look);
}

static void other_peoples_characters_get_hair(void **state)
{
    (void)state;
    static const char *const files[] = {"ue66/mannequin-male.glb", "ue66/mannequin-female.glb",
                                        "base-characters/Superhero_Male_FullBody.gltf",
                                        "def53/AnimationLibrary_Godot_Standard.gltf"};
    static const char *const styles[] = {"long", "afro", "short", "cornrows"};
    for (size_t i = 0; i < KKH_COUNT_OF(files); i++) {
        kkh_error error;
        kkh_model *model = kkh_model_load(test_shared_path("data/ual/%s", files[i]).text, NULL, &error);
        assert_non_null(model);
        const kkh_body *bald = kkh_model_body(model);
        kkh_look *look = kkh_look_create(NULL, &error);
        assert_ok(kkh_look_set_hair(look, styles[i], &error), error);
        kkh_human *human = kkh_dress(bald, look, NULL, &error);
        assert_non_null(human);
        const kkh_body *body = kkh_human_body(human);
        assert_ok(kkh_body_check(body, &error), error);
        assert_in_range(hair_triangles(body), 5000, 15000);
        assert_true(body->bounds_max[1] > bald->bounds_max[1] &&
                    body->bounds_max[1] < bald->bounds_max[1] + 0.15f);
        assert_roots_on_the_scalp(human, &(kkh_surface){.index_count = hair_surface(body, 0)->first_index},
                                  styles[i]);
        kkh_human_destroy(human);
        kkh_look_destroy(look);
        kkh_model_destroy(model);
    }
}

static void a_body_with_no_head_is_refused(void **state)
{
    (void)state;
    kkh_error error;
    kkh_look *look = look_with("", 0);
    kkh_human *human = bake_with(look, (kkh_bake_options){.flags = BARE, .skeleton = KKH_SKELETON_UAL});
    assert_ok(kkh_look_set_hair(look, "short", &error), error);
    kkh_body body = *kkh_human_body(human);
    const uint32_t head = kkh_rig_find_role(body.rig, "head");
    assert_int_not_equal(head, KKH_NONE);

    uint16_t *joints = calloc(body.vertex_count, 4 * sizeof *joints);
    for (size_t i = 0; i < 4 * (size_t)body.vertex_count; i++)
        joints[i] = body.joints[i] == head ? (uint16_t)body.rig->parents[head] : body.joints[i];
    body.joints = joints;
    assert_null(kkh_dress(&body, look, NULL, &error));
    assert_int_equal(error.code, KKH_ERROR_MISMATCH);
    assert_contains(error.message, "carries no skin");

    kkh_rig rig = *body.rig;
    const char *joint_names[KKH_MAX_JOINTS];
    for (uint32_t i = 0; i < rig.joint_count; i++)
        joint_names[i] = i == head ? "stump" : rig.names[i];
    rig.names = joint_names;
    body.rig = &rig;
    assert_null(kkh_dress(&body, look, NULL, &error));
    assert_contains(error.message, "hair needs a head");
    free(joints);
    kkh_human_destroy(human);
    kkh_look_destroy(look);
}

static void each_allocation_may_fail(void **state)
{
    (void)state;
    static const char *const styles[] = {"curly",       "puff", "locs",    "cornrows",
                                         "bantu knots", "bob",  "pigtails"};
    kkh_human *bald = bake_style("", 0);
    for (size_t i = 0; i < KKH_COUNT_OF(styles); i++) {
        kkh_look *look = look_with(styles[i], 0);
        kkh_status status = KKH_ERROR_MEMORY;
        for (size_t fail_at = 1; status == KKH_ERROR_MEMORY; fail_at++) {
            test_heap heap = {.fail_at = fail_at};
            kkh_cache empty = {.allocator = test_allocator(&heap)};
            kkh_arena arena = kkh_arena_make(&empty.allocator);
            kkh_parts parts = {.arena = &arena};
            kkh_wearer wearer = *kkh_human_wearer(bald);
            /* With an empty cache, the styles, the head's survey and the textures allocate too. */
            if (i == 0)
                wearer.cache = &empty;
            status = kkh_hair_parts(&wearer, look, &parts, NULL);
            kkh_arena_release(&arena);
            kkh_cache_release(&empty);
            assert_int_equal(heap.live_bytes, 0);
            assert_int_equal(status, heap.allocations < fail_at ? KKH_OK : KKH_ERROR_MEMORY);
            assert_true(status != KKH_OK || (parts.count == 2 && fail_at > 5));
        }
        kkh_look_destroy(look);
    }
    kkh_human_destroy(bald);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_are_listed_and_differ),
        cmocka_unit_test(every_style_is_sound_and_rooted_on_odd_heads),
        cmocka_unit_test(every_style_keeps_to_its_budget_at_every_level),
        cmocka_unit_test(no_style_hangs_before_the_eyes_nose_or_mouth),
        cmocka_unit_test(the_cap_hides_the_scalp_and_fades_over_the_forehead),
        cmocka_unit_test(every_style_takes_the_looks_length_and_colours),
        cmocka_unit_test(black_hair_is_rough_and_has_a_sheen),
        cmocka_unit_test(hair_rides_a_drag_and_regrows_as_a_fresh_bake),
        cmocka_unit_test(a_drag_elsewhere_uploads_no_hair),
        cmocka_unit_test(no_skin_pokes_through_the_cap),
        cmocka_unit_test(every_kernel_grows_the_same_bits),
        cmocka_unit_test(long_hair_is_grown_outside_a_coat),
        cmocka_unit_test(eyes_and_teeth_do_not_push_hair_about),
        cmocka_unit_test(other_peoples_characters_get_hair),
        cmocka_unit_test(a_body_with_no_head_is_refused),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return RUN_TESTS(tests);
}
