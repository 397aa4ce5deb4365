#include "anim/posing.h"

#include <stdlib.h>
#include <string.h>

enum {
    FLOATS = 10 /* of a position, a normal and a tangent */
};

typedef struct walker {
    kkh_human *human;
    kkh_body body; /* the human's, with a morph of the test's own */
    kkh_morph morph;
    float matrices[16 * MOST_JOINTS];
    uint32_t morphed[3];
} walker;

static const float morph_weight = 0.75f;

static void start_walking(walker *who)
{
    static const float offsets[] = {0.1f, 0.0f, 0.0f, 0.0f, 0.2f, 0.0f, 0.0f, 0.0f, 0.3f};
    who->human = bake_bare(TALL_BODY, (kkh_bake_options){.flags = KKH_BAKE_TANGENTS});
    who->body = *kkh_human_body(who->human);
    who->morphed[0] = 63;
    who->morphed[1] = 64;
    who->morphed[2] = who->body.vertex_count - 1;
    who->morph = (kkh_morph){"bump", 3, who->morphed, offsets, offsets};
    who->body.morphs = &who->morph;
    who->body.morph_count = 1;
    kkh_clips *clips = must_load_clips(NULL);
    kkh_motion *motion = must_bind(clips, "walk", &who->body, 0);
    posed pose;
    pose_by_motion(&pose, who->body.rig, motion, 0.05f);
    kkh_pose_skinning_matrices(who->body.rig, pose.local, who->matrices);
    kkh_motion_destroy(motion);
    kkh_clips_destroy(clips);
}

/* All the positions, then the normals, then the tangents. */
static float *skin_packed(const walker *who, kkh_kernel kernel)
{
    kkh_error error;
    const size_t count = who->body.vertex_count;
    float *floats = calloc(FLOATS * count, sizeof *floats);
    const kkh_skinning job = {.size = sizeof job,
                              .matrices = who->matrices,
                              .morph_weights = &morph_weight,
                              .positions = floats,
                              .normals = floats + 3 * count,
                              .tangents = floats + 6 * count,
                              .kernel = kernel};
    assert_ok(kkh_skin(&who->body, &job, &error), error);
    return floats;
}

/* glTF's formula. `w` is 1 for a point and 0 for a direction. */
static kkh_vec3 by_the_book(const walker *who, size_t vertex, kkh_vec3 vector, double w)
{
    float sum[3];
    for (size_t row = 0; row < 3; row++) {
        double total = 0.0;
        for (size_t at = 4 * vertex; at < 4 * vertex + 4; at++) {
            const float *m = who->matrices + 16 * (size_t)who->body.joints[at] + row;
            total += (double)who->body.weights[at] *
                     ((double)(m[0] * vector.x + m[4] * vector.y + m[8] * vector.z) + (double)m[12] * w);
        }
        sum[row] = (float)total;
    }
    return w > 0.0 ? kkh_v3_at(sum, 0) : kkh_v3_unit(kkh_v3_at(sum, 0));
}

static void every_kernel_gives_the_same_bits_and_gltfs_formula(void **state)
{
    (void)state;
    walker who;
    start_walking(&who);
    const kkh_body *body = &who.body;
    const size_t count = body->vertex_count;
    float *scalar = skin_packed(&who, KKH_KERNEL_SCALAR);
    for (size_t vertex = 0, entry = 0; vertex < count; vertex++) {
        const kkh_vec3 offset =
            vertex == who.morphed[entry]
                ? kkh_v3_scale(kkh_v3_at(who.morph.position_offsets, entry++), morph_weight)
                : kkh_v3(0.0f, 0.0f, 0.0f);
        const kkh_vec3 expected[] = {
            by_the_book(&who, vertex, kkh_v3_add(kkh_v3_at(body->positions, vertex), offset), 1.0),
            by_the_book(&who, vertex, kkh_v3_add(kkh_v3_at(body->normals, vertex), offset), 0.0),
            by_the_book(&who, vertex, kkh_v3_at(body->tangents + 4 * vertex, 0), 0.0)};
        const float *tangent = scalar + 6 * count + 4 * vertex;
        assert_at_most(kkh_v3_distance(kkh_v3_at(scalar, vertex), expected[0]), 1e-5f, "a position's error");
        assert_at_most(kkh_v3_distance(kkh_v3_at(scalar, count + vertex), expected[1]), 1e-5f, "a normal's");
        assert_at_most(kkh_v3_distance(kkh_v3_at(tangent, 0), expected[2]), 1e-5f, "a tangent's");
        assert_true(tangent[3] == body->tangents[4 * vertex + 3]);
    }
    for (kkh_kernel kernel = KKH_KERNEL_SCALAR; kkh_kernel_name(kernel); kernel++) {
        if (!kkh_kernel_available(kernel))
            continue;
        float *floats = skin_packed(&who, kernel);
        assert_memory_equal(floats, scalar, FLOATS * count * sizeof *floats);
        free(floats);
    }
    free(scalar);
    kkh_human_destroy(who.human);
}

static void a_range_of_an_interleaved_buffer_is_all_that_changes(void **state)
{
    (void)state;
    enum {
        STRIDE = FLOATS + 2
    };
    kkh_error error;
    walker who;
    start_walking(&who);
    const size_t count = who.body.vertex_count;
    float *packed = skin_packed(&who, KKH_KERNEL_SCALAR);
    const kkh_range ranges[] = {{0, 1}, {61, 131}, {who.body.vertex_count - 70, 70}};
    for (size_t at = 0; at < KKH_COUNT_OF(ranges); at++) {
        float *buffer = calloc(STRIDE * count, sizeof *buffer);
        const kkh_skinning job = {sizeof job,       who.matrices,   &morph_weight,          buffer,
                                  buffer + 3,       buffer + 6,     STRIDE * sizeof(float), ranges[at].first,
                                  ranges[at].count, KKH_KERNEL_BEST};
        assert_ok(kkh_skin(&who.body, &job, &error), error);
        for (size_t vertex = 0; vertex < count; vertex++) {
            float expected[STRIDE] = {0.0f};
            if (vertex - ranges[at].first < ranges[at].count) {
                memcpy(expected, packed + 3 * vertex, 3 * sizeof(float));
                memcpy(expected + 3, packed + 3 * (count + vertex), 3 * sizeof(float));
                memcpy(expected + 6, packed + 6 * count + 4 * vertex, 4 * sizeof(float));
            }
            assert_memory_equal(buffer + STRIDE * vertex, expected, sizeof expected);
        }
        free(buffer);
    }
    free(packed);
    kkh_human_destroy(who.human);
}

static void the_rest_pose_moves_nothing_and_bad_jobs_are_refused(void **state)
{
    (void)state;
    kkh_human *human =
        bake_bare(HEAVY_BODY, (kkh_bake_options){.skeleton = KKH_SKELETON_UAL, .rest_pose = KKH_REST_T});
    const kkh_body *body = kkh_human_body(human);
    posed pose;
    pose_at_rest(&pose, body->rig);
    float *out = skin_positions(body, &pose);
    for (size_t at = 0; at < 3 * (size_t)body->vertex_count; at++)
        assert_within(out[at], body->positions[at], 1e-5f);

    const kkh_skinning good = {.size = sizeof good, .matrices = pose.matrices, .positions = out};
    kkh_skinning bad[] = {good, good, good, good, good};
    bad[0].matrices = NULL;
    bad[1].tangents = out;
    bad[2].stride = 8;
    bad[3].stride = 14;
    bad[4].first_vertex = 2;
    bad[4].vertex_count = UINT32_MAX;
    for (size_t at = 0; at < KKH_COUNT_OF(bad); at++)
        assert_int_equal(kkh_skin(body, &bad[at], NULL), KKH_ERROR_ARGUMENT);
    assert_int_equal(kkh_skin(body, NULL, NULL), KKH_ERROR_ARGUMENT);
    free(out);
    kkh_human_destroy(human);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kernel_gives_the_same_bits_and_gltfs_formula),
        cmocka_unit_test(a_range_of_an_interleaved_buffer_is_all_that_changes),
        cmocka_unit_test(the_rest_pose_moves_nothing_and_bad_jobs_are_refused)};
    return RUN_TESTS(tests);
}
