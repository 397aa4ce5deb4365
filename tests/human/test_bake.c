#include "support/people.h"

#include "body/transform.h"
#include "shape/weights.h"

#include <stdlib.h>
#include <string.h>

static void a_bare_bake_has_four_surfaces_split_on_seams(void **state)
{
    static const char *const names[] = {"skin", "eyes", "teeth", "tongue"};
    (void)state;
    const kkh_look look = wild_look(test_pack(), 1, 0.1f);
    kkh_human *human = must_bake(&look, (kkh_bake_options){.flags = BARE});
    const kkh_body *body = kkh_human_body(human);
    assert_int_equal(body->surface_count, 4);
    for (size_t surface = 0; surface < 4; surface++)
        assert_string_equal(body->surfaces[surface].name, names[surface]);
    size_t skin_vertices = 0;
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++)
        skin_vertices += body->source_vertex[vertex] < 13380;
    assert_int_equal(skin_vertices, 14517);
    assert_int_equal(body->surfaces[0].index_count, 3 * 26756);
    assert_true(body->bounds_min[1] == 0.0f);
    assert_non_null(kkh_body_find_region(body, "lips"));
    assert_non_null(kkh_body_find_region(body, "nipples"));
    assert_null(kkh_body_find_region(body, "tail"));
    kkh_human_destroy(human);
}

/* The plain way: each triangle adds its area's normal to its corners' source vertices. */
static void normals_agree_with_the_triangles_and_across_seams(void **state)
{
    (void)state;
    const kkh_look look = wild_look(test_pack(), 2, 0.0f);
    kkh_human *human = must_bake(&look, (kkh_bake_options){.flags = BARE | KKH_BAKE_TANGENTS});
    const kkh_body *body = kkh_human_body(human);
    const kkh_pack *pack = look.pack;
    kkh_vec3 *sums = test_calloc(pack->info.vertex_count, sizeof *sums);
    uint8_t *face_counts = test_calloc(pack->info.vertex_count, 1);
    for (size_t at = 0; at < 4 * (size_t)pack->face_count; at++)
        face_counts[pack->face_vertices[at]]++;
    for (uint32_t face = 0; face < pack->face_count; face++) {
        const uint32_t *corners = pack->face_vertices + 4 * (size_t)face;
        kkh_vec3 at[4];
        for (size_t corner = 0; corner < 4; corner++)
            at[corner] = kkh_shape_vertex(&human->bare->shape, corners[corner]);
        for (size_t corner = 0; corner < 4; corner++) {
            /* A vertex of a single face takes the whole face's normal. */
            const kkh_vec3 area = face_counts[corners[corner]] == 1
                                      ? kkh_v3_cross(kkh_v3_sub(at[2], at[0]), kkh_v3_sub(at[3], at[1]))
                                      : kkh_v3_cross(kkh_v3_sub(at[(corner + 1) % 4], at[corner]),
                                                     kkh_v3_sub(at[(corner + 3) % 4], at[corner]));
            sums[corners[corner]] = kkh_v3_add(sums[corners[corner]], area);
        }
    }
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
        const kkh_vec3 normal = kkh_v3_at(body->normals, vertex);
        const kkh_vec3 tangent = kkh_v3_at(body->tangents + 4 * vertex, 0);
        assert_true(kkh_v3_distance(normal, kkh_v3_unit(sums[body->source_vertex[vertex]])) < 1e-4f);
        assert_float_equal(kkh_v3_length(tangent), 1.0f, 1e-5f);
        assert_true(fabsf(kkh_v3_dot(tangent, normal)) < 1e-3f);
    }
    /* Along an edge, u grows with the tangent and v against the bitangent. */
    size_t agreeing = 0;
    for (size_t at = 0; at < body->index_count; at += 3) {
        const size_t a = body->indices[at];
        const size_t b = body->indices[at + 1];
        const kkh_vec3 tangent = kkh_v3_at(body->tangents + 4 * a, 0);
        const kkh_vec3 bitangent =
            kkh_v3_scale(kkh_v3_cross(kkh_v3_at(body->normals, a), tangent), body->tangents[4 * a + 3]);
        const kkh_vec3 expected =
            kkh_v3_add_scaled(kkh_v3_scale(tangent, body->uvs[2 * b] - body->uvs[2 * a]), bitangent,
                              body->uvs[2 * a + 1] - body->uvs[2 * b + 1]);
        const kkh_vec3 edge = kkh_v3_sub(kkh_v3_at(body->positions, b), kkh_v3_at(body->positions, a));
        agreeing += kkh_v3_dot(kkh_v3_unit(expected), kkh_v3_unit(edge)) > 0.7f;
    }
    assert_true(agreeing > body->index_count / 3 * 9 / 10);
    test_free(face_counts);
    test_free(sums);
    kkh_human_destroy(human);
}

static void assert_rig_is_sound(const kkh_body *body)
{
    kkh_frame frames[KKH_MAX_JOINTS];
    kkh_rig_frames(body->rig, frames);
    for (size_t joint = 0; joint < body->rig->joint_count; joint++) {
        const kkh_vec3 local = {0.1f, 0.2f, 0.3f};
        const kkh_vec3 world =
            kkh_v3_add(frames[joint].origin, kkh_quat_rotate(frames[joint].rotation, local));
        assert_true(kkh_v3_distance(kkh_matrix_move(body->rig->inverse_bind + 16 * joint, world), local) <
                    2e-5f);
    }
    for (size_t at = 0; at < 4 * (size_t)body->vertex_count; at += 4) {
        const float *weights = body->weights + at;
        assert_true(fabsf(weights[0] + weights[1] + weights[2] + weights[3] - 1.0f) < 1e-6f);
        for (size_t slot = 1; slot < 4; slot++) {
            assert_true(weights[slot] <= weights[slot - 1] &&
                        body->joints[at + slot] < body->rig->joint_count);
            assert_true(weights[slot] > 0.0f || body->joints[at + slot] == 0);
        }
    }
}

static void weights_and_bind_matrices_are_sound_on_every_skeleton(void **state)
{
    (void)state;
    const kkh_look look = random_look(test_pack(), 3, 0);
    for (int form = 0; form < 3; form++) {
        kkh_human *human = must_bake(&look, (kkh_bake_options){.skeleton = form > 0, .rest_pose = form > 1});
        assert_int_equal(kkh_human_body(human)->rig->joint_count, form > 0 ? 65 : 163);
        assert_rig_is_sound(kkh_human_body(human));
        assert_true(kkh_human_body(human)->bounds_min[1] == 0.0f);
        kkh_human_destroy(human);
    }
}

static void ties_between_weights_go_to_the_lower_joint(void **state)
{
    (void)state;
    uint16_t joints[] = {9, 4, 7, 2, 5, 9};
    float weights[] = {0.25f, 0.25f, 0.25f, 0.25f, 0.25f, 0.25f};
    uint16_t kept[4];
    float shares[4];
    kkh_keep_four_weights(joints, weights, 6, kept, shares);
    assert_memory_equal(kept, ((uint16_t[]){9, 2, 4, 5}), sizeof kept);
    assert_memory_equal(shares, ((float[]){0.4f, 0.2f, 0.2f, 0.2f}), sizeof shares);
}

static void no_bone_flips_its_roll_between_bodies(void **state)
{
    (void)state;
    kkh_look look = wild_look(test_pack(), 0, 0.0f);
    kkh_human *human = must_bake(&look, (kkh_bake_options){.flags = BARE});
    const kkh_bare *usual = NULL;
    assert_int_equal(kkh_bare_reference(look.pack, &usual, NULL), KKH_OK);
    for (uint64_t seed = 0; seed < 300; seed++) {
        look = wild_look(look.pack, seed, (float)(seed % 3) * 0.2f);
        assert_int_equal(kkh_reshape(human, &look, NULL, NULL), KKH_OK);
        for (size_t bone = 0; bone < look.pack->info.bone_count; bone++) {
            const kkh_vec3 x = {1.0f, 0.0f, 0.0f};
            if (kkh_v3_dot(kkh_quat_rotate(human->bare->rig.frames[bone].rotation, x),
                           kkh_quat_rotate(usual->rig.frames[bone].rotation, x)) <= 0.0f)
                fail_msg("%s flips on body %d", look.pack->bones[bone].name, (int)seed);
        }
    }
    kkh_human_destroy(human);
}

typedef struct exact_sum {
    const kkh_pack *pack;
    int16_t *offsets;
    double *metres;
} exact_sum;

static void add_exactly(void *user, uint32_t target, int32_t weight)
{
    const exact_sum *sum = user;
    kkh_layers_expand(&sum->pack->layers, target, sum->offsets);
    for (size_t at = 0; at < 3 * (size_t)sum->pack->info.vertex_count; at++)
        sum->metres[at] += sum->offsets[at] * 1e-4 * weight / KKH_WEIGHT_ONE;
}

/* Adds, for each coordinate, the most that any setting of the detail sliders can move it either way. */
static void add_worst_details(const exact_sum *sum)
{
    const size_t count = 3 * (size_t)sum->pack->info.vertex_count;
    int16_t *other = test_calloc(count, sizeof *other);
    for (uint32_t index = 0; index < sum->pack->info.slider_count; index++) {
        const kkh_pack_slider_entry *slider = &sum->pack->sliders[index];
        if (slider->positive_target == KKH_NONE)
            continue;
        kkh_layers_expand(&sum->pack->layers, slider->positive_target, sum->offsets);
        kkh_layers_expand(
            &sum->pack->layers,
            slider->negative_target == KKH_NONE ? slider->positive_target : slider->negative_target, other);
        for (size_t at = 0; at < count; at++)
            sum->metres[at] +=
                1e-4 * (abs(other[at]) > abs(sum->offsets[at]) ? abs(other[at]) : abs(sum->offsets[at]));
    }
    test_free(other);
}

static void set_corner(kkh_look *look, uint32_t corner)
{
    for (uint32_t macro = 0; macro < KKH_MACRO_AFRICAN; macro++)
        look->values[look->pack->macro_sliders[macro]] = (float)(corner >> macro & 1);
    for (uint32_t ancestry = 0; ancestry < 3; ancestry++)
        look->values[look->pack->macro_sliders[KKH_MACRO_AFRICAN + ancestry]] =
            corner >> KKH_MACRO_AFRICAN == ancestry ? 1.0f : 0.0f;
    if (corner % 5 == 0) /* the tallest people are not the oldest */
        look->values[look->pack->macro_sliders[KKH_MACRO_AGE]] = 0.5f;
}

/* The sums wrap at 3.27 m. Each corner of the macros, plus the worst that details can add, stays short of it.
 */
static void no_look_can_overflow_the_sums(void **state)
{
    (void)state;
    const kkh_pack *pack = test_pack();
    const size_t count = 3 * (size_t)pack->info.vertex_count;
    exact_sum details = {pack, test_calloc(count, sizeof(int16_t)), test_calloc(count, sizeof(double))};
    exact_sum macros = {pack, details.offsets, test_calloc(count, sizeof(double))};
    add_worst_details(&details);
    double farthest = 0.0;
    kkh_look look;
    kkh_look_init(&look, pack);
    for (uint32_t corner = 0; corner < 3u << KKH_MACRO_AFRICAN; corner++) {
        if (corner >> KKH_MACRO_CUP & 3) /* the breasts are far from every extreme */
            continue;
        set_corner(&look, corner);
        for (size_t at = 0; at < count; at++)
            macros.metres[at] = 0.1 * (double)pack->positions[at];
        kkh_weight_changes(pack, NULL, look.values, add_exactly, &macros);
        for (size_t at = 0; at < count; at++)
            if (fabs(macros.metres[at]) + details.metres[at] > farthest)
                farthest = fabs(macros.metres[at]) + details.metres[at];
    }
    print_message("no coordinate passes %.2f m\n", farthest);
    assert_true(farthest > 1.0 && farthest < 3.2);
    test_free(details.offsets);
    test_free(details.metres);
    test_free(macros.metres);
}

static void every_corner_with_every_detail_at_an_end_is_finite(void **state)
{
    (void)state;
    kkh_look look = random_look(test_pack(), 5, 0);
    kkh_human *human = must_bake(&look, (kkh_bake_options){0});
    kkh_random random = {9};
    for (uint32_t corner = 0; corner < 3u << KKH_MACRO_AFRICAN; corner++) {
        for (uint32_t index = 0; index < look.pack->info.slider_count; index++) {
            const kkh_slider *slider = kkh_pack_slider(look.pack, index);
            look.values[index] = (corner % 7 < 2 ? corner % 7 : kkh_random_below(&random, 2))
                                     ? slider->maximum
                                     : slider->minimum;
        }
        set_corner(&look, corner);
        const bool same_cover = kkh_look_is_minor(&look) == kkh_human_wearer(human)->minor;
        assert_int_equal((corner % 32 && same_cover ? kkh_reshape : kkh_restyle)(human, &look, NULL, NULL),
                         KKH_OK);
        const kkh_body *body = kkh_human_body(human);
        bool sound = true;
        for (size_t at = 0; at < 3 * (size_t)body->vertex_count; at++)
            sound &= fabsf(body->positions[at]) < 5.0f && fabsf(body->normals[at]) <= 1.001f;
        for (size_t at = 0; at < 16 * (size_t)body->rig->joint_count; at++)
            sound &= fabsf(body->rig->inverse_bind[at]) < 5.0f;
        assert_true(sound);
    }
    kkh_human_destroy(human);
}

static void bad_options_are_refused(void **state)
{
    const kkh_bake_options bad[] = {{.size = 0},
                                    {.size = sizeof bad[0], .lod = 4},
                                    {.size = sizeof bad[0], .flags = 1 << 20},
                                    {.size = sizeof bad[0], .rest_pose = KKH_REST_T}};
    (void)state;
    const kkh_look look = wild_look(test_pack(), 1, 0.0f);
    kkh_error error;
    for (size_t at = 0; at < KKH_COUNT_OF(bad); at++) {
        assert_null(kkh_bake(&look, &bad[at], &error));
        assert_int_equal(error.code, KKH_ERROR_ARGUMENT);
    }
    assert_null(kkh_bake(NULL, NULL, &error));
    assert_null(kkh_dress(NULL, &look, NULL, &error));
    assert_null(kkh_dress(&(kkh_body){0}, &look, NULL, &error));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bare_bake_has_four_surfaces_split_on_seams),
        cmocka_unit_test(normals_agree_with_the_triangles_and_across_seams),
        cmocka_unit_test(weights_and_bind_matrices_are_sound_on_every_skeleton),
        cmocka_unit_test(ties_between_weights_go_to_the_lower_joint),
        cmocka_unit_test(no_bone_flips_its_roll_between_bodies),
        cmocka_unit_test(no_look_can_overflow_the_sums),
        cmocka_unit_test(every_corner_with_every_detail_at_an_end_is_finite),
        cmocka_unit_test(bad_options_are_refused)};
    return RUN_TESTS(tests);
}
