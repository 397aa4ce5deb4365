#include "support/people.h"

#include "base/text.h"
#include "body/transform.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum {
    BONES = 163,
    SKIN_VERTICES = 13380,
    MOST_WEIGHTS = 12
};

typedef struct influences {
    size_t count;
    uint32_t bones[MOST_WEIGHTS];
    float weights[MOST_WEIGHTS];
} influences;

/* MakeHuman skins with the six strongest weights, ties going to the later bone, so this does too. */
static kkh_vec3 skin_with_six(influences *list, const float *matrices, kkh_vec3 point)
{
    kkh_vec3 sum = {0.0f, 0.0f, 0.0f};
    float total = 0.0f;
    for (size_t taken = 0; taken < 6 && taken < list->count; taken++) {
        size_t best = 0;
        for (size_t at = 1; at < list->count; at++)
            best = list->weights[at] >= list->weights[best] ? at : best;
        sum = kkh_v3_add_scaled(sum, kkh_matrix_move(matrices + 16 * (size_t)list->bones[best], point),
                                list->weights[best]);
        total += list->weights[best];
        list->weights[best] = 0.0f;
    }
    return kkh_v3_scale(sum, 1.0f / total);
}

/* MakeHuman numbers its bones breadth first, where a pack keeps the file's order. */
static void order_as_makehuman(const kkh_pack *pack, uint32_t bones[BONES])
{
    size_t count = 1;
    bones[0] = 0;
    for (size_t next = 0; next < count; next++)
        for (uint32_t bone = 0; bone < BONES; bone++)
            if (pack->bones[bone].parent == bones[next])
                bones[count++] = bone;
    assert_int_equal(count, BONES);
}

static float expression_error(const char *person, const char *name)
{
    kkh_error error;
    kkh_look look;
    kkh_look_init(&look, test_makehuman_pack());
    const kkh_pack *pack = look.pack;
    assert_ok(kkh_look_load(&look, test_shared_path("reference/looks/%s.mhm", person).text, NULL, &error),
              error);
    kkh_human *human = must_bake(&look, (kkh_bake_options){.flags = BARE});
    const kkh_rig *rig = kkh_human_body(human)->rig;
    kkh_expression *expression = kkh_expression_create(pack, &error);
    kkh_transform pose[BONES];
    float matrices[16 * BONES];
    memcpy(pose, rig->rest, sizeof pose);
    assert_ok(kkh_expression_load(
                  expression, test_shared_path("data/assets/expressions/%s.mhpose", name).text, NULL, &error),
              error);
    assert_ok(kkh_expression_apply(expression, 1.0f, rig, pose, &error), error);
    kkh_pose_skinning_matrices(rig, pose, matrices);

    (void)kkh_human_wearer_with_helpers(human); /* the reference has every vertex */
    influences *lists = test_calloc(pack->info.vertex_count, sizeof *lists);
    uint32_t order[BONES] = {0};
    order_as_makehuman(pack, order);
    for (size_t place = 0; place < BONES; place++) {
        const uint32_t bone = order[place];
        for (uint32_t at = 0; at < pack->bones[bone].weight_count; at++) {
            influences *list = &lists[pack->bones[bone].weight_vertices[at]];
            list->bones[list->count] = bone;
            list->weights[list->count++] = pack->bones[bone].weights[at];
        }
    }
    float *theirs = (float *)test_read_file(
        test_shared_path("reference/looks/%s.expression_%s.f32", person, name).text, NULL);
    float worst = 0.0f;
    for (uint32_t vertex = 0; vertex < pack->info.vertex_count; vertex++) {
        kkh_vec3 ours =
            skin_with_six(&lists[vertex], matrices, kkh_shape_vertex(&human->bare->shape, vertex));
        ours.y += human->bare->shape.floor;
        worst = kkh_max(worst, kkh_v3_distance(ours, kkh_v3_scale(kkh_v3_at(theirs, vertex), 0.1f)));
    }
    free(theirs);
    test_free(lists);
    kkh_expression_destroy(expression);
    kkh_human_destroy(human);
    return worst;
}

static void expressions_match_makehumans(void **state)
{
    (void)state;
    float worst = 0.0f;
    for (int pair = 0; pair < 4; pair++)
        worst = kkh_max(
            worst, expression_error(pair / 2 ? "default" : "random_1", pair % 2 ? "anger01" : "laugh01"));
    print_message("worst vertex %.3f mm\n", (double)worst * 1e3);
    assert_true(worst < 1e-4f);
}

static void count_note(void *user, kkh_note_kind kind, const char *subject, const char *message)
{
    assert_int_equal(kind, KKH_NOTE_SKIPPED);
    assert_string_equal(subject, "JawDorp");
    assert_contains(message, "\"JawDrop\"");
    ++*(int *)user;
}

static void a_bad_expression_changes_nothing(void **state)
{
    static const char good[] =
        "\xEF\xBB\xBF{\r\n\t\"unit_poses\": {\"jawdrop \": 0.5, \"JawDorp\": 1}\r\n}\r\n";
    static const char *const bad[] = {"", "{}", "{\"unit_poses\": {\"LipsKiss\": 1, \"JawDrop\": \"0,5\"}}",
                                      "{\"unit_poses\": {\"JawDrop\": 1e30}}"};
    (void)state;
    const kkh_look look = wild_look(test_makehuman_pack(), 1, 0.0f);
    kkh_human *own = must_bake(&look, (kkh_bake_options){.flags = BARE});
    kkh_human *ual = must_bake(&look, (kkh_bake_options){.flags = BARE, .skeleton = KKH_SKELETON_UAL});
    kkh_expression *expressions[] = {kkh_expression_create(look.pack, NULL),
                                     kkh_expression_create(look.pack, NULL)};
    int notes = 0;
    assert_int_equal(kkh_expression_load_memory(expressions[0], good, strlen(good),
                                                &(kkh_reporter){count_note, &notes}, NULL),
                     KKH_OK);
    assert_int_equal(notes, 1);
    for (size_t at = 0; at < KKH_COUNT_OF(bad); at++)
        assert_int_equal(kkh_expression_load_memory(expressions[0], bad[at], strlen(bad[at]), NULL, NULL),
                         KKH_ERROR_FORMAT);
    assert_int_equal(kkh_expression_set(expressions[1], "LipsKiss", 1.0f, NULL), KKH_OK);
    assert_int_equal(kkh_expression_set(expressions[1], "JawDrop", 0.5f, NULL), KKH_OK);
    assert_int_equal(kkh_expression_set(expressions[1], "LipsKiss", 0.0f, NULL), KKH_OK);
    assert_int_equal(kkh_expression_set(expressions[1], "JawDrop", NAN, NULL), KKH_ERROR_ARGUMENT);
    assert_non_null(kkh_expression_unit(expressions[1], 59));
    assert_null(kkh_expression_unit(expressions[1], 60));

    kkh_transform poses[2][BONES];
    for (size_t at = 0; at < 2; at++) {
        memcpy(poses[at], kkh_human_body(own)->rig->rest, sizeof poses[at]);
        assert_int_equal(
            kkh_expression_apply(expressions[at], 1.0f, kkh_human_body(own)->rig, poses[at], NULL), KKH_OK);
        assert_int_equal(
            kkh_expression_apply(expressions[at], 1.0f, kkh_human_body(ual)->rig, poses[at], NULL),
            KKH_ERROR_MISMATCH);
        kkh_expression_destroy(expressions[at]);
    }
    assert_memory_equal(poses[0], poses[1], sizeof poses[0]);
    assert_memory_not_equal(poses[0], kkh_human_body(own)->rig->rest, sizeof poses[0]);
    kkh_human_destroy(own);
    kkh_human_destroy(ual);
}

static void a_pack_without_pose_units_says_so(void **state)
{
    (void)state;
    kkh_error error;
    kkh_look look;
    kkh_pack *pack =
        kkh_pack_open(test_source_path("tests/fixtures/release-1/tiny.kkhpack").text, NULL, NULL);
    kkh_look_init(&look, pack);
    assert_null(kkh_expression_create(pack, &error));
    assert_contains(error.message, "no face pose units");
    assert_null(kkh_bake(
        &look, &(kkh_bake_options){.size = sizeof(kkh_bake_options), .flags = BARE | KKH_BAKE_FACE_SHAPES},
        &error));
    assert_contains(error.message, "no face pose units");
    kkh_pack_destroy(pack);
}

static const kkh_morph *find_morph(const kkh_body *body, const char *name)
{
    for (uint32_t morph = 0; morph < body->morph_count; morph++)
        if (strcmp(body->morphs[morph].name, name) == 0)
            return &body->morphs[morph];
    fail_msg("there is no morph %s", name);
    abort();
}

/* The cosine between our offsets of the skin and those of the community's sculpted shape. */
static float likeness(const kkh_body *body, const kkh_morph *morph)
{
    size_t size;
    char *file = test_read_file(test_shared_path("data/arkit/%s.target", morph->name).text, &size);
    kkh_vec3 *ours = test_calloc(SKIN_VERTICES, sizeof *ours);
    for (uint32_t at = 0; at < morph->count; at++)
        if (body->source_vertex[morph->vertices[at]] < SKIN_VERTICES)
            ours[body->source_vertex[morph->vertices[at]]] = kkh_v3_at(morph->position_offsets, at);
    float sums[3] = {0.0f, 0.0f, 0.0f};
    kkh_text text;
    assert_int_equal(kkh_text_open(&text, file, size, NULL), KKH_OK);
    while (kkh_text_next_line(&text)) {
        uint32_t vertex = 0;
        float offset[3] = {0.0f, 0.0f, 0.0f};
        if (kkh_text_index(&text, &vertex, NULL) != KKH_OK || vertex >= SKIN_VERTICES)
            continue;
        for (size_t axis = 0; axis < 3; axis++)
            assert_int_equal(kkh_text_float(&text, &offset[axis], NULL), KKH_OK);
        sums[0] += kkh_v3_dot(kkh_v3_at(offset, 0), ours[vertex]);
        sums[1] += kkh_v3_dot(kkh_v3_at(offset, 0), kkh_v3_at(offset, 0));
    }
    for (size_t vertex = 0; vertex < SKIN_VERTICES; vertex++)
        sums[2] += kkh_v3_dot(ours[vertex], ours[vertex]);
    test_free(ours);
    free(file);
    return sums[0] / sqrtf(sums[1] * sums[2]);
}

static void our_shapes_move_the_way_that_sculpted_ones_do(void **state)
{
    (void)state;
    kkh_look look;
    kkh_look_init(&look, test_makehuman_pack());
    kkh_human *human = must_bake(
        &look, (kkh_bake_options){.flags = BARE | KKH_BAKE_FACE_SHAPES, .skeleton = KKH_SKELETON_UAL});
    const kkh_body *body = kkh_human_body(human);
    assert_int_equal(body->morph_count, 52 + 15);
    float least = 1.0f;
    float total = 0.0f;
    for (uint32_t morph = 0; morph < 51; morph++) { /* tongueOut moves no skin */
        const float cosine = likeness(body, &body->morphs[morph]);
        if (!(cosine > 0.65f))
            print_message("%s: %.2f\n", body->morphs[morph].name, (double)cosine);
        least = cosine > least ? least : cosine;
        total += cosine;
    }
    print_message("mean cosine %.2f, least %.2f\n", (double)total / 51, (double)least);
    assert_true(least > 0.65f && total / 51 > 0.8f);
    assert_int_equal(find_morph(body, "viseme_sil")->count, 0);
    assert_true(find_morph(body, "viseme_aa")->count > 500);
    kkh_human_destroy(human);
}

static bool morph_moves_surface(const kkh_body *body, const char *name, const char *surface_name)
{
    const kkh_morph *morph = find_morph(body, name);
    uint8_t *listed = test_calloc(body->vertex_count, 1);
    bool moves = false;
    for (uint32_t at = 0; at < morph->count; at++)
        listed[morph->vertices[at]] = kkh_v3_length(kkh_v3_at(morph->position_offsets, at)) > 0.001f;
    for (const kkh_surface *surface = body->surfaces; surface < body->surfaces + body->surface_count;
         surface++)
        for (uint32_t at = 0; strcmp(surface->name, surface_name) == 0 && at < surface->index_count; at++)
            moves = moves || listed[body->indices[surface->first_index + at]];
    test_free(listed);
    return moves;
}

static void what_is_in_and_on_the_face_moves_with_it(void **state)
{
    static const char *const pairs[][2] = {{"jawOpen", "teeth"},       {"jawOpen", "tongue"},
                                           {"tongueOut", "tongue"},    {"eyeLookInRight", "eyes"},
                                           {"eyeBlinkLeft", "lashes"}, {"browInnerUp", "brows"}};
    (void)state;
    const kkh_look look = wild_look(test_makehuman_pack(), 4, 0.0f);
    kkh_human *human =
        must_bake(&look, (kkh_bake_options){.flags = KKH_BAKE_FACE_SHAPES, .skeleton = KKH_SKELETON_UAL});
    for (size_t at = 0; at < KKH_COUNT_OF(pairs); at++)
        if (!morph_moves_surface(kkh_human_body(human), pairs[at][0], pairs[at][1]))
            fail_msg("%s does not move the %s", pairs[at][0], pairs[at][1]);
    assert_false(morph_moves_surface(kkh_human_body(human), "eyeBlinkLeft", "eyes"));
    assert_false(morph_moves_surface(kkh_human_body(human), "mouthClose", "teeth"));
    kkh_human_destroy(human);
}

enum {
    PIXELS = 160 /* across 40 mm */
};

typedef struct picture {
    float depth[PIXELS][PIXELS];
    bool is_eye[PIXELS][PIXELS];
} picture;

static void draw_triangle(picture *seen, const kkh_vec3 at[3], bool is_eye)
{
    const kkh_vec3 low = kkh_v3_min(kkh_v3_min(at[0], at[1]), at[2]);
    const kkh_vec3 high = kkh_v3_max(kkh_v3_max(at[0], at[1]), at[2]);
    const float area = kkh_v3_cross(kkh_v3_sub(at[1], at[0]), kkh_v3_sub(at[2], at[0])).z;
    for (int y = (int)kkh_max(low.y, 0.0f); area > 0.0f && y < PIXELS && (float)y <= high.y; y++) {
        for (int x = (int)kkh_max(low.x, 0.0f); x < PIXELS && (float)x <= high.x; x++) {
            const kkh_vec3 pixel = {(float)x, (float)y, 0.0f};
            float depth = 0.0f;
            bool inside = true;
            for (size_t corner = 0; corner < 3; corner++) {
                const float share = kkh_v3_cross(kkh_v3_sub(at[(corner + 1) % 3], pixel),
                                                 kkh_v3_sub(at[(corner + 2) % 3], pixel))
                                        .z /
                                    area;
                inside = inside && share >= -1e-4f;
                depth += share * at[corner].z;
            }
            if (inside && depth > seen->depth[y][x]) {
                seen->depth[y][x] = depth;
                seen->is_eye[y][x] = is_eye;
            }
        }
    }
}

/* The square millimetres of eyeball that a depth-tested front view shows. */
static float eye_showing(const kkh_body *body, const float *positions, kkh_vec3 eye)
{
    static picture seen;
    memset(&seen, 0, sizeof seen);
    for (const kkh_surface *surface = body->surfaces; surface < body->surfaces + body->surface_count;
         surface++) {
        const bool is_eye = strcmp(surface->name, "eyes") == 0;
        for (uint32_t index = 0;
             (is_eye || strcmp(surface->name, "skin") == 0) && index < surface->index_count; index += 3) {
            kkh_vec3 at[3];
            for (size_t corner = 0; corner < 3; corner++) {
                const kkh_vec3 from_eye = kkh_v3_sub(
                    kkh_v3_at(positions, body->indices[surface->first_index + index + corner]), eye);
                at[corner] = kkh_v3_scale(kkh_v3_add(from_eye, kkh_v3(0.02f, 0.02f, 0.1f)), PIXELS / 0.04f);
            }
            draw_triangle(&seen, at, is_eye);
        }
    }
    int count = 0;
    for (size_t pixel = 0; pixel < (size_t)PIXELS * PIXELS; pixel++)
        count += seen.is_eye[pixel / PIXELS][pixel % PIXELS];
    return (float)count / 16.0f;
}

/* What shows of one eye when it is open, and then when it blinks. Destroys the human. */
static void blink_once(kkh_human *human, bool on_left, float showing[2])
{
    const kkh_body *body = kkh_human_body(human);
    const kkh_morph *blink = find_morph(body, on_left ? "eyeBlinkLeft" : "eyeBlinkRight");
    const kkh_vec3 eye =
        human->bare->rig.frames[kkh_rig_find_joint(body->rig, on_left ? "eye.L" : "eye.R")].origin;
    float *shut = memcpy(test_calloc(body->vertex_count, 3 * sizeof(float)), body->positions,
                         3 * sizeof(float) * body->vertex_count);
    for (uint32_t at = 0; at < blink->count; at++)
        kkh_v3_put(shut, blink->vertices[at],
                   kkh_v3_add(kkh_v3_at(shut, blink->vertices[at]), kkh_v3_at(blink->position_offsets, at)));
    showing[0] = eye_showing(body, body->positions, eye);
    showing[1] = eye_showing(body, shut, eye);
    test_free(shut);
    kkh_human_destroy(human);
}

static void a_blink_closes_the_lids_on_every_random_person(void **state)
{
    (void)state;
    float most_shut = 0.0f;
    float least_open = FLT_MAX;
    for (uint64_t seed = 0; seed < 40; seed++) {
        const kkh_look look = random_look(test_makehuman_pack(), seed, KKH_RANDOM_SHAPE);
        float showing[2];
        blink_once(
            must_bake(&look, (kkh_bake_options){.flags = KKH_BAKE_FACE_SHAPES | KKH_BAKE_NO_BASE_LAYER}),
            seed % 2 != 0, showing);
        least_open = kkh_min(least_open, showing[0]);
        most_shut = kkh_max(most_shut, showing[1]);
    }
    print_message("open eyes show at least %.1f square mm, shut ones at most %.2f\n", (double)least_open,
                  (double)most_shut);
    assert_true(least_open > 30.0f);
    assert_true(most_shut < 0.5f);
}

static void a_blink_closes_a_proxys_lids_too(void **state)
{
    (void)state;
    kkh_error error;
    kkh_look look;
    kkh_look_init(&look, test_makehuman_pack());
    const test_path folder = test_shared_path("data/assets");
    kkh_assets *assets = kkh_assets_open(folder.text, NULL, &error);
    assert_ok(kkh_look_set_asset(&look, KKH_LOOK_PROXY, "female1605", &error), error);
    kkh_human *human = must_bake(
        &look, (kkh_bake_options){.assets = assets, .flags = KKH_BAKE_FACE_SHAPES | KKH_BAKE_NO_BASE_LAYER});
    assert_true(human->body.index_count < human->bare->body.index_count / 2);
    float showing[2];
    blink_once(human, true, showing);
    print_message("open %.1f square mm, shut %.2f\n", (double)showing[0], (double)showing[1]);
    assert_true(showing[0] > 30.0f && showing[1] < 0.5f);
    kkh_assets_destroy(assets);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(expressions_match_makehumans),
                                       cmocka_unit_test(a_bad_expression_changes_nothing),
                                       cmocka_unit_test(a_pack_without_pose_units_says_so),
                                       cmocka_unit_test(our_shapes_move_the_way_that_sculpted_ones_do),
                                       cmocka_unit_test(what_is_in_and_on_the_face_moves_with_it),
                                       cmocka_unit_test(a_blink_closes_the_lids_on_every_random_person),
                                       cmocka_unit_test(a_blink_closes_a_proxys_lids_too)};
    return RUN_TESTS(tests);
}
