/* A cooked slider's skin is handed back as a sculpt, so MakeHuman's own joints and helpers are the right
 * answer. */
#include "extended.h"

#include "base/decimal.h"

#include <stdlib.h>
#include <string.h>

#define EAR "ears/l-ear-shape-pointed|triangle"

enum {
    SKIN_VERTICES = 13380
};

typedef struct obj_form {
    float scale;
    kkh_vec3 shift;
    bool reversed; /* the order of the vertices */
    bool lacks_uvs;
    bool z_up;
} obj_form;

static kkh_pack *extend_with_obj(const float *shape, obj_form form)
{
    const kkh_pack *pack = test_pack();
    kkh_writer out = {0};
    for (uint32_t at = 0; at < SKIN_VERTICES; at++) {
        const kkh_vec3 p = kkh_v3_add_scaled(
            form.shift, kkh_v3_at(shape, form.reversed ? SKIN_VERTICES - 1 - at : at), form.scale);
        kkh_write_format(&out, "v %s %s %s\n", kkh_decimal(p.x).text,
                         kkh_decimal(form.z_up ? -p.z : p.y).text, kkh_decimal(form.z_up ? p.y : p.z).text);
    }
    for (size_t at = 0; at < pack->uv_count; at++)
        kkh_write_format(&out, "vt %s %s\n", kkh_decimal(pack->uvs[2 * at]).text,
                         kkh_decimal(pack->uvs[2 * at + 1]).text);
    for (uint32_t corner = 0; corner < 4 * pack->face_count; corner++) {
        if (kkh_pack_face_kind(pack, corner / 4) != KKH_GROUP_SKIN)
            continue;
        const uint32_t vertex = pack->face_vertices[corner];
        kkh_write_format(&out, "%s %u", corner % 4 == 0 ? "\nf" : "",
                         form.reversed ? SKIN_VERTICES - vertex : vertex + 1);
        if (!form.lacks_uvs)
            kkh_write_format(&out, "/%u", pack->face_uvs[corner] + 1);
    }
    kkh_pack *extended = extend_with_files(&(kkh_memory_file){"custom/sculpt.obj", out.data, out.size}, 1);
    kkh_arena_release(&out.arena);
    return extended;
}

static void assert_gives(kkh_pack *pack, const char *slider, const float *expected)
{
    float *got = shape_with(pack, slider, 1.0f);
    assert_true(farthest_apart(got, expected, 0, SKIN_VERTICES) < 2e-4f);
    assert_false(slider_named(pack, slider)->flags & KKH_SLIDER_ADULT_ONLY);
    free(got);
}

static void an_obj_is_matched_in_any_order_unit_and_place(void **state)
{
    static const obj_form forms[] = {{.scale = 1.0f, .lacks_uvs = true},
                                     {.scale = 100.0f, .shift = {30.0f, -80.0f, 5.0f}, .reversed = true}};
    (void)state;
    float *ear = shape_with(test_pack(), EAR, -1.0f);
    for (size_t at = 0; at < KKH_COUNT_OF(forms); at++) {
        kkh_pack *pack = extend_with_obj(ear, forms[at]);
        assert_gives(pack, "custom/sculpt", ear);
        kkh_pack_destroy(pack);
    }
    kkh_pack_destroy(extend_with_obj(ear, (obj_form){.scale = 1.0f, .z_up = true}));
    assert_contains(notes.text, "+Y up");
    kkh_pack_destroy(extend_with_obj(ear, (obj_form){.scale = 1.0f, .reversed = true, .lacks_uvs = true}));
    assert_contains(notes.text, "keep the body's UVs");
    free(ear);
}

static kkh_vec3 joint_of(const kkh_pack *pack, const float *shape, uint32_t joint)
{
    kkh_vec3 sum = {0};
    for (uint32_t at = 0; at < pack->joints[joint].count; at++)
        sum = kkh_v3_add(sum, kkh_v3_at(shape, pack->joints[joint].vertices[at]));
    return kkh_v3_scale(sum, 1.0f / (float)pack->joints[joint].count);
}

static void joints_and_the_shells_under_clothes_follow_a_sculpt(void **state)
{
    /* In millimetres. MakeHuman's head and neck targets leave the tights behind, so there they prove nothing.
     */
    static const struct {
        const char *slider;
        float joints, tights;
    } cases[] = {{"measure/measure-upperarm-length-decr|incr", 2.0f, 10.0f},
                 {"measure/measure-upperleg-height-decr|incr", 2.0f, 7.0f},
                 {"head/head-scale-horiz-decr|incr", 4.0f, INFINITY},
                 {"measure/measure-neck-height-decr|incr", 11.0f, INFINITY}};
    (void)state;
    float *rest = shape_with(test_pack(), NULL, 0.0f);
    for (size_t at = 0; at < KKH_COUNT_OF(cases); at++) {
        float *expected = shape_with(test_pack(), cases[at].slider, 1.0f);
        kkh_pack *pack = extend_with_obj(expected, (obj_form){.scale = 1.0f});
        float *got = shape_with(pack, "custom/sculpt", 1.0f);
        assert_true(farthest_apart(got, expected, 0, SKIN_VERTICES) < 2e-4f);
        float joint_error = 0.0f, joint_move = 0.0f, shell_error = 0.0f, shell_move = 0.0f;
        for (uint32_t bone = 0; bone < pack->info.bone_count; bone++) {
            const kkh_vec3 right = joint_of(pack, expected, pack->bones[bone].head);
            joint_error =
                kkh_max(joint_error, kkh_v3_distance(right, joint_of(pack, got, pack->bones[bone].head)));
            joint_move =
                kkh_max(joint_move, kkh_v3_distance(right, joint_of(pack, rest, pack->bones[bone].head)));
        }
        for (uint32_t corner = 0; corner < 4 * pack->face_count; corner++) {
            const uint32_t vertex = pack->face_vertices[corner];
            if (strcmp(pack->group_names[pack->face_groups[corner / 4]], "helper-tights") != 0)
                continue;
            shell_error = kkh_max(shell_error, farthest_apart(expected, got, vertex, vertex + 1));
            shell_move = kkh_max(shell_move, farthest_apart(expected, rest, vertex, vertex + 1));
        }
        print_message("%s: joints within %d of %d mm, tights within %d of %d mm\n", cases[at].slider,
                      (int)ceilf(joint_error * 1e3f), (int)(joint_move * 1e3f),
                      (int)ceilf(shell_error * 1e3f), (int)(shell_move * 1e3f));
        assert_true(joint_error * 1e3f < cases[at].joints && shell_error * 1e3f < cases[at].tights);
        free(got);
        free(expected);
        kkh_pack_destroy(pack);
    }
    free(rest);
}

/* The default person as a game would export them, in the base layer and with a face, plus these shape keys.
 */
static kkh_pack *extend_with_glb(const char *base_slider, const char *const *names, const float *values,
                                 uint32_t count)
{
    kkh_look look;
    kkh_look_init(&look, test_pack());
    if (base_slider)
        assert_int_equal(kkh_look_set(&look, base_slider, -1.0f), KKH_OK);
    kkh_human *human = must_bake(&look, (kkh_bake_options){0});
    kkh_body body = *kkh_human_body(human);
    kkh_arena arena = kkh_arena_make(NULL);
    kkh_morph morphs[2];
    for (uint32_t key = 0; key < count; key++) {
        assert_int_equal(kkh_look_set(&look, EAR, values[key]), KKH_OK);
        kkh_human *keyed = must_bake(&look, (kkh_bake_options){0});
        uint32_t *vertices = KKH_NEW(&arena, uint32_t, body.vertex_count);
        float *offsets = KKH_NEW(&arena, float, 3 * (size_t)body.vertex_count);
        morphs[key] = (kkh_morph){names[key], 0, vertices, offsets,
                                  KKH_NEW(&arena, float, 3 * (size_t)body.vertex_count)};
        for (uint32_t vertex = 0; vertex < body.vertex_count; vertex++) {
            const kkh_vec3 move = kkh_v3_sub(kkh_v3_at(kkh_human_body(keyed)->positions, vertex),
                                             kkh_v3_at(body.positions, vertex));
            kkh_v3_put(offsets, morphs[key].count, move);
            vertices[morphs[key].count] = vertex;
            morphs[key].count += kkh_v3_length(move) > 0.0f ? 1 : 0;
        }
        kkh_human_destroy(keyed);
    }
    body.morph_count = count;
    body.morphs = morphs;
    kkh_error error;
    kkh_buffer *glb = kkh_body_save_glb_memory(&body, NULL, &error);
    if (!glb)
        fail_msg("%s", error.message);
    kkh_pack *pack = extend_with_files(
        &(kkh_memory_file){"custom/sculpt.glb", kkh_buffer_data(glb), kkh_buffer_size(glb)}, 1);
    kkh_buffer_destroy(glb);
    kkh_arena_release(&arena);
    kkh_human_destroy(human);
    return pack;
}

static void a_baked_glb_gives_its_sculpt_or_each_of_its_shape_keys(void **state)
{
    (void)state;
    float *pointed = shape_with(test_pack(), EAR, -1.0f), *triangle = shape_with(test_pack(), EAR, 1.0f);
    kkh_pack *pack = extend_with_glb(EAR, NULL, NULL, 0);
    assert_gives(pack, "custom/sculpt", pointed);
    kkh_pack_destroy(pack);

    /* A sculpt of the template's lips is not taken for a resting face. */
    static const char lip[] = "mouth/mouth-lowerlip-volume-decr|incr";
    float *thin = shape_with(test_pack(), lip, -1.0f);
    pack = extend_with_obj(thin, (obj_form){.scale = 1.0f});
    assert_gives(pack, "custom/sculpt", thin);
    kkh_pack_destroy(pack);
    free(thin);

    pack =
        extend_with_glb(NULL, (const char *const[]){"Elf ear", "Orc ear"}, (const float[]){-1.0f, 1.0f}, 2);
    assert_int_equal(pack->info.slider_count, test_pack()->info.slider_count + 2);
    assert_gives(pack, "custom/Elf ear", pointed);
    assert_gives(pack, "custom/Orc ear", triangle);
    kkh_pack_destroy(pack);

    kkh_pack_destroy(
        extend_with_glb("macrodetails/Gender", (const char *const[]){"a"}, (const float[]){1.0f}, 1));
    assert_contains(notes.text, "is not the default body");
    free(pointed);
    free(triangle);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_obj_is_matched_in_any_order_unit_and_place),
        cmocka_unit_test(joints_and_the_shells_under_clothes_follow_a_sculpt),
        cmocka_unit_test(a_baked_glb_gives_its_sculpt_or_each_of_its_shape_keys)};
    return RUN_TESTS(tests);
}
