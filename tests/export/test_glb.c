/* Khronos' validator checks the files that this leaves in its scratch folder; see tests/cli. */
#include "io/ribbon.h"

#include "base/error.h"
#include "base/json.h"
#include "body/transform.h"
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

typedef struct glb {
    kkh_buffer *file;
    cJSON *root;
    const uint8_t *binary;
} glb;

static glb write_and_parse(const kkh_body *body, const kkh_glb_options *options)
{
    kkh_error error;
    glb read = {.file = kkh_body_save_glb_memory(body, options, &error)};
    if (!read.file)
        fail_msg("%s", error.message);
    const uint8_t *bytes = kkh_buffer_data(read.file);
    uint32_t json_size;
    memcpy(&json_size, bytes + 12, 4);
    assert_ok(kkh_json_parse(bytes + 20, json_size, 1 << 20, NULL, &read.root, &error), error);
    read.binary = bytes + 28 + json_size;
    return read;
}

static void release(glb *read)
{
    cJSON_Delete(read->root);
    kkh_buffer_destroy(read->file);
}

static const cJSON *item(const cJSON *object, const char *list, int index)
{
    const cJSON *found = cJSON_GetArrayItem(kkh_json_get(object, list), index);
    assert_non_null(found);
    return found;
}

static int number(const cJSON *object, const char *key)
{
    assert_non_null(kkh_json_get(object, key));
    return kkh_json_get(object, key)->valueint;
}

static const void *view_data(const glb *read, const cJSON *user)
{
    return read->binary + number(item(read->root, "bufferViews", number(user, "bufferView")), "byteOffset");
}

static const cJSON *accessor(const glb *read, const cJSON *user, const char *key)
{
    return item(read->root, "accessors", number(user, key));
}

/* The ribbon's first surface has morphs, and its other has not, so each has a mesh. */
static const cJSON *primitive(const glb *read, int index)
{
    return item(item(read->root, "meshes", index), "primitives", 0);
}

static void keeps_triangles_and_drops_the_unused(void **state)
{
    (void)state;
    ribbon made;
    ribbon_make(&made, 10, 5);
    glb read = write_and_parse(&made.body, NULL);
    assert_int_equal(cJSON_GetArraySize(kkh_json_get(read.root, "meshes")), 2);
    for (int index = 0; index < 2; index++) {
        const kkh_surface *surface = &made.surfaces[2 * index];
        const cJSON *part = primitive(&read, index);
        const cJSON *attributes = kkh_json_get(part, "attributes");
        const cJSON *material = item(read.root, "materials", number(part, "material"));
        assert_string_equal(kkh_json_get_string(material, "name", ""), surface->name);
        assert_float_equal(kkh_json_get_float(kkh_json_get(material, "normalTexture"), "scale", 0.0f),
                           surface->material->normal_scale, 1e-6f);
        assert_int_equal(number(accessor(&read, attributes, "POSITION"), "count"),
                         surface->index_count / 3 + 2);
        const uint16_t *indices = view_data(&read, accessor(&read, part, "indices"));
        const float *positions = view_data(&read, accessor(&read, attributes, "POSITION"));
        const uint8_t *colours = view_data(&read, accessor(&read, attributes, "COLOR_0"));
        for (uint32_t at = 0; at < surface->index_count; at++) {
            const uint32_t vertex = made.indices[surface->first_index + at];
            assert_memory_equal(positions + 3 * indices[at], made.positions + 3 * vertex, 12);
            assert_memory_equal(colours + 4 * indices[at], made.body.colours + 4 * vertex, 4);
        }
    }
    assert_int_equal(cJSON_GetArraySize(kkh_json_get(read.root, "images")), 1);
    release(&read);
    kkh_arena_release(&made.arena);
}

static void only_a_normal_map_gets_tangents_made(void **state)
{
    (void)state;
    ribbon made;
    ribbon_make(&made, 10, 5);
    glb read = write_and_parse(&made.body, NULL);
    assert_null(kkh_json_get(kkh_json_get(primitive(&read, 0), "attributes"), "TANGENT"));
    const float *tangents =
        view_data(&read, accessor(&read, kkh_json_get(primitive(&read, 1), "attributes"), "TANGENT"));
    for (int vertex = 0; vertex < 6; vertex++) { /* u runs along +X, and the image's top is at +Y */
        assert_float_equal(tangents[4 * vertex], 1.0f, 1e-6f);
        assert_float_equal(tangents[4 * vertex + 3], 1.0f, 0.0f);
    }
    release(&read);
    kkh_arena_release(&made.arena);
}

static void morphs_are_sparse_and_named(void **state)
{
    (void)state;
    ribbon made;
    ribbon_make(&made, 10, 5);
    const float weights[2] = {0.75f, 0.0f};
    glb read = write_and_parse(&made.body,
                               &(kkh_glb_options){.size = sizeof(kkh_glb_options), .morph_weights = weights});
    const cJSON *mesh = item(read.root, "meshes", 0);
    assert_string_equal(item(kkh_json_get(mesh, "extras"), "targetNames", 0)->valuestring, "bulge");
    assert_true(item(mesh, "weights", 0)->valuedouble == 0.75);
    const cJSON *sparse =
        kkh_json_get(accessor(&read, item(primitive(&read, 0), "targets", 0), "POSITION"), "sparse");
    assert_null(kkh_json_get(primitive(&read, 1), "targets"));
    const uint16_t places[2] = {1, 2};
    assert_int_equal(number(sparse, "count"), 2);
    assert_memory_equal(view_data(&read, kkh_json_get(sparse, "indices")), places, sizeof places);
    assert_memory_equal(view_data(&read, kkh_json_get(sparse, "values")), made.morphs[0].position_offsets + 3,
                        24);
    release(&read);
    kkh_arena_release(&made.arena);
}

/* Moves `pose` to one key of the file's first animation. */
static void play_key(const glb *read, uint32_t key, kkh_transform *pose)
{
    const cJSON *animation = item(read->root, "animations", 0);
    const cJSON *channel = NULL;
    cJSON_ArrayForEach (channel, kkh_json_get(animation, "channels")) {
        const cJSON *sampler = item(animation, "samplers", number(channel, "sampler"));
        const cJSON *target = kkh_json_get(channel, "target");
        const char path = kkh_json_get_string(target, "path", "")[0];
        const size_t width = path == 'r' ? 4 : 3;
        const bool step = strcmp(kkh_json_get_string(sampler, "interpolation", ""), "STEP") == 0;
        const float *values = view_data(read, accessor(read, sampler, "output"));
        kkh_transform *joint = &pose[number(target, "node")];
        memcpy(path == 'r'   ? joint->rotation
               : path == 't' ? joint->translation
                             : joint->scale,
               values + (step ? 0 : key * width), width * sizeof *values);
    }
}

static void keys_reproduce_the_motion(void **state)
{
    (void)state;
    enum {
        MOST_JOINTS = 256
    };
    kkh_error error;
    kkh_look *look = kkh_look_create(test_pack(), &error);
    kkh_human *human = kkh_bake(look, NULL, &error);
    assert_non_null(human);
    const kkh_rig *rig = kkh_human_body(human)->rig;
    assert_true(rig->joint_count <= MOST_JOINTS);
    kkh_clips *clips = kkh_clips_builtin(NULL, &error);
    kkh_motion *motion =
        kkh_motion_bind(clips, kkh_clips_find(clips, "walk"), kkh_human_body(human), NULL, &error);
    assert_non_null(motion);
    const kkh_motion *motions[] = {motion};
    const kkh_glb_options options = {.size = sizeof options, .motions = motions, .motion_count = 1};
    glb read = write_and_parse(kkh_human_body(human), &options);

    const kkh_motion_info *info = kkh_motion_describe(motion);
    for (uint32_t key = 0; key < info->key_count; key += 5) {
        static kkh_transform poses[2][MOST_JOINTS];
        static float matrices[2][16 * MOST_JOINTS];
        assert_ok(kkh_motion_sample(motion, rig, info->key_times[key], KKH_PLAY_CLAMP, poses[0], &error),
                  error);
        memcpy(poses[1], rig->rest, rig->joint_count * sizeof *rig->rest);
        play_key(&read, key, poses[1]);
        kkh_pose_skinning_matrices(rig, poses[0], matrices[0]);
        kkh_pose_skinning_matrices(rig, poses[1], matrices[1]);
        for (uint32_t at = 0; at < 16 * rig->joint_count; at++)
            assert_true(fabsf(matrices[0][at] - matrices[1][at]) < 5e-5f);
    }
    release(&read);
    kkh_motion_destroy(motion);
    kkh_clips_destroy(clips);
    kkh_human_destroy(human);
    kkh_look_destroy(look);
}

static void writes_files_on_both_sides_of_each_integer_width(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        uint32_t quads;
        uint32_t joints;
    } sizes[] = {{"small.glb", 4, 1}, {"narrow.glb", 32768, 256}, {"wide.glb", 32769, 257}};
    for (size_t size = 0; size < KKH_COUNT_OF(sizes); size++) {
        ribbon made;
        kkh_error error;
        ribbon_make(&made, sizes[size].quads, sizes[size].joints);
        const test_path path = test_scratch_path(sizes[size].name);
        assert_ok(kkh_body_save_glb(&made.body, path.text, NULL, &error), error);
        glb read = write_and_parse(&made.body, NULL);
        const cJSON *attributes = kkh_json_get(primitive(&read, 0), "attributes");
        assert_int_equal(number(accessor(&read, primitive(&read, 0), "indices"), "componentType"),
                         size == 2 ? 5125 : 5123);
        assert_int_equal(number(accessor(&read, attributes, "JOINTS_0"), "componentType"),
                         size == 2 ? 5123 : 5121);
        release(&read);
        kkh_arena_release(&made.arena);
    }
}

static void assert_refused(const kkh_body *body, const char *cause)
{
    kkh_error error;
    const test_path path = test_scratch_path("kept.txt");
    test_write_file(path.text, "old", 3);
    assert_int_equal(kkh_body_save_glb(body, path.text, NULL, &error), KKH_ERROR_ARGUMENT);
    assert_contains(error.message, cause);
    assert_contains(error.message, "kept.txt");
    char *kept = test_read_file(path.text, NULL);
    assert_string_equal(kept, "old");
    free(kept);
}

static void refuses_a_broken_body_and_keeps_the_old_file(void **state)
{
    (void)state;
    ribbon made;
    ribbon_make(&made, 10, 5);
    assert_refused(NULL, "NULL");
    made.image.size = 15;
    assert_refused(&made.body, "too few bytes");
    made.image.size = 16;
    made.joints[4] = 5;
    assert_refused(&made.body, "a joint that it lacks");
    made.positions[3] = NAN;
    assert_refused(&made.body, "not finite");
    made.indices[0] = made.body.vertex_count;
    assert_refused(&made.body, "past its last vertex");
    made.body.surface_count = 0;
    assert_refused(&made.body, "no triangles");
    kkh_arena_release(&made.arena);
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    ribbon made;
    ribbon_make(&made, 10, 5);
    for (size_t fail_at = 1;; fail_at++) {
        test_heap heap = {.fail_at = fail_at};
        const kkh_glb_options options = {.size = sizeof options, .allocator = test_allocator(&heap)};
        kkh_error error = {0};
        kkh_buffer *file = kkh_body_save_glb_memory(&made.body, &options, &error);
        const bool reached = heap.allocations >= fail_at;
        assert_int_equal(file == NULL, reached);
        kkh_buffer_destroy(file);
        assert_int_equal(heap.live_bytes, 0);
        if (!reached)
            break;
        assert_int_equal(error.code, KKH_ERROR_MEMORY);
    }
    kkh_arena_release(&made.arena);
}

static void levels_need_one_rig(void **state)
{
    (void)state;
    ribbon made[3];
    ribbon_make(&made[0], 10, 5);
    ribbon_make(&made[1], 4, 5);
    ribbon_make(&made[2], 4, 6);
    made[1].body.morph_count = 0;
    const kkh_body *levels[] = {&made[1].body, &made[2].body};
    kkh_glb_options options = {.size = sizeof options, .levels = levels, .level_count = 1};
    glb read = write_and_parse(&made[0].body, &options);
    const cJSON *still = item(read.root, "nodes", item(item(read.root, "scenes", 0), "nodes", 2)->valueint);
    const cJSON *lower =
        item(read.root, "nodes",
             item(kkh_json_get(kkh_json_get(still, "extensions"), "MSFT_lod"), "ids", 0)->valueint);
    assert_string_equal(kkh_json_get_string(lower, "name", ""), "human_still_LOD1");
    assert_int_equal(
        cJSON_GetArraySize(kkh_json_get(item(read.root, "meshes", number(lower, "mesh")), "primitives")), 2);
    assert_int_equal(cJSON_GetArraySize(kkh_json_get(read.root, "images")), 1);
    release(&read);
    kkh_error error;
    options.level_count = 2;
    assert_null(kkh_body_save_glb_memory(&made[0].body, &options, &error));
    assert_int_equal(error.code, KKH_ERROR_MISMATCH);
    for (size_t at = 0; at < 3; at++)
        kkh_arena_release(&made[at].arena);
}

static bool keep_name(void *name, const char *path, const void *data, size_t size)
{
    assert_true(size > 4 && memcmp(data, "\x89PNG", 4) == 0 && strlen(path) < 64);
    return name && memcpy(name, path, strlen(path) + 1);
}

static void shared_textures_go_to_the_sink(void **state)
{
    (void)state;
    ribbon made;
    char name[64] = "";
    ribbon_make(&made, 10, 5);
    kkh_glb_options options = {
        .size = sizeof options, .flags = KKH_GLB_SHARED_TEXTURES, .files = {keep_name, name}};
    glb read = write_and_parse(&made.body, &options);
    assert_string_equal(kkh_json_get_string(item(read.root, "images", 0), "uri", "none"), name);
    release(&read);
    kkh_error error;
    options.files.user = NULL;
    assert_null(kkh_body_save_glb_memory(&made.body, &options, &error));
    assert_int_equal(error.code, KKH_ERROR_FILE);
    options.files.write = NULL;
    assert_null(kkh_body_save_glb_memory(&made.body, &options, &error));
    assert_int_equal(error.code, KKH_ERROR_ARGUMENT);
    kkh_arena_release(&made.arena);
}

static void a_vrm_needs_a_t_and_its_own_allocations_may_fail(void **state)
{
    (void)state;
    kkh_error error;
    kkh_look *look = kkh_look_create(test_pack(), &error);
    assert_ok(kkh_look_set_hair(look, "long", &error), error);
    kkh_bake_options baking = {
        .size = sizeof baking, .flags = KKH_BAKE_PLAIN_FACE, .skeleton = KKH_SKELETON_UAL, .lod = 3};
    kkh_human *in_a = kkh_bake(look, &baking, &error);
    baking.rest_pose = KKH_REST_T;
    kkh_human *in_t = kkh_bake(look, &baking, &error);
    kkh_hair *hair = kkh_hair_create(in_t, NULL, &error);
    assert_non_null(hair);
    kkh_glb_options options = {.size = sizeof options, .flags = KKH_GLB_VRM, .hair = hair};
    assert_null(kkh_body_save_glb_memory(kkh_human_body(in_a), &options, &error));
    assert_contains(error.message, "rests in a T");
    for (size_t fail_at = 1; fail_at < 30; fail_at++) {
        test_heap heap = {.fail_at = fail_at};
        options.allocator = test_allocator(&heap);
        assert_null(kkh_body_save_glb_memory(kkh_human_body(in_t), &options, &error));
        assert_int_equal(error.code, KKH_ERROR_MEMORY);
        assert_int_equal(heap.live_bytes, 0);
    }
    kkh_hair_destroy(hair);
    kkh_human_destroy(in_a);
    kkh_human_destroy(in_t);
    kkh_look_destroy(look);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(keeps_triangles_and_drops_the_unused),
                                       cmocka_unit_test(only_a_normal_map_gets_tangents_made),
                                       cmocka_unit_test(morphs_are_sparse_and_named),
                                       cmocka_unit_test(writes_files_on_both_sides_of_each_integer_width),
                                       cmocka_unit_test(refuses_a_broken_body_and_keeps_the_old_file),
                                       cmocka_unit_test(any_allocation_may_fail),
                                       cmocka_unit_test(levels_need_one_rig),
                                       cmocka_unit_test(shared_textures_go_to_the_sink),
                                       cmocka_unit_test(a_vrm_needs_a_t_and_its_own_allocations_may_fail),
                                       cmocka_unit_test(keys_reproduce_the_motion)};
    return RUN_TESTS(tests);
}
