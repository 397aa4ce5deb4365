#define _XOPEN_SOURCE 700 /* NOLINT(bugprone-reserved-identifier): for symlink */

#include "checks.h"
#include "io/gltf/rig.h"

#include <stdio.h>
#include <stdlib.h>
#ifndef _WIN32
#include <unistd.h>
#endif

static const char picture[] = "\x89PNG\r\n\x1A\nand so on";

static void reads_strips_fans_and_every_kind_of_accessor(void **state)
{
    (void)state;
    const test_text text = test_fixture("gltf/squares.gltf");
    kkh_memory_file tile = {"red tile.png", picture, sizeof picture};
    test_text log;
    const kkh_load_options options = {
        .size = sizeof options, .reporter = test_log_notes(&log), .files = {read_one_file, &tile}};
    kkh_mesh *mesh = kkh_mesh_load_memory(text.text, strlen(text.text), &options, NULL);
    assert_non_null(mesh);
    assert_int_equal(mesh->vertex_count, 8);
    assert_int_equal(mesh->index_count, 12);
    assert_near(kkh_v3_at(mesh->positions, 3), 1.0f, 1.0f, 0.0f); /* the sparse one */
    assert_near(kkh_v3_at(mesh->positions, 7), 3.0f, 1.0f, 1.0f); /* mirrored, moved and morphed */
    for (size_t triangle = 0; triangle < 4; triangle++)
        assert_near(triangle_area(mesh, triangle), 0.0f, 0.0f, triangle < 2 ? 1.0f : 2.0f);
    assert_memory_equal(mesh->colours + 12, "\xFF\x00\x33\xFF\xFF\xFF\xFF\xFF", 8);
    assert_true(mesh->uvs[6] == 0.75f && mesh->uvs[7] == 0.5f);
    assert_null(mesh->normals);
    assert_int_equal(mesh->surface_count, 2);
    const kkh_image *image = mesh->surfaces[0].material->colour_image;
    assert_string_equal(image->mime_type, "image/png");
    assert_int_equal(image->size, sizeof picture);
    assert_memory_equal(image->data, picture, sizeof picture);
    assert_contains(log.text, "points and lines");
    kkh_mesh_destroy(mesh);
}

static void refuses_each_wrong_index_length_and_count(void **state)
{
    (void)state;
    static const spoiling spoilings[] = {
        {"\"2.0\"", "\"1.0\"", "glTF version 1.0"},
        {"\"KHR_texture_transform\"\n", "\"KHR_draco_mesh_compression\"\n",
         "Draco (KHR_draco_mesh_compression); unpack it with 'kkhuman convert"},
        {"{\"mesh\": 0}", "{\"mesh\": 2}", "node 0: uses mesh 2, but the file has 2"},
        {"{\"mesh\": 0}", "{\"mesh\": -1}", "not a whole number"},
        {"{\"mesh\": 0}", "{\"mesh\": 0, \"children\": [0]}", "its own ancestor"},
        {"{\"mesh\": 0}", "{\"mesh\": 0, \"children\": [1, 1]}", "another parent"},
        {"{\"mesh\": 0}", "{\"mesh\": 0, \"scale\": [1, 1]}", "\"scale\" is not 3 numbers"},
        {"{\"mesh\": 0}", "{\"mesh\": 0, \"scale\": [1e30, 1, 1]}", "too large"},
        {"\"nodes\": [0, 1]", "\"nodes\": [0, 3]", "scene 0: uses node 3"},
        {"\"material\": 0", "\"material\": 1", "uses material 1"},
        {"\"source\": 0", "\"source\": 1", "uses image 1"},
        {"\"mode\": 5", "\"mode\": 4", "4 indices do not make whole triangles"},
        {"\"mode\": 5", "\"mode\": 7", "no mode 7"},
        {"\"indices\": 3", "\"indices\": 0", "unsigned integers"},
        {"\"POSITION\": 0", "\"POSITION\": 2", "POSITION: accessor 2 has 2 numbers"},
        {"\"count\": 4", "\"count\": 5", "accessor 0: its 5 elements run past the end"},
        {"\"count\": 4", "\"count\": 3", "a sparse index is 3"},
        {"\"count\": 4, \"type\": \"VEC2\"", "\"count\": 3, \"type\": \"VEC2\"", "3 elements for 4 vertices"},
        {"{\"bufferView\": 5,", "{\"bufferView\": 3,", "index 2 is 13107, but there are 4 vertices"},
        {"\"byteOffset\": 0,", "\"byteOffset\": 4294967290,",
         "bufferView 0: it runs past the end of buffer 0"},
        {"\"byteOffset\": 0,", "\"byteStride\": 8,", "stride"},
        {"{\"byteLength\": ", "{\"byteLength\": 9", "buffer 0: it is cut short"},
        {"base64,AAAA", "base64,AA*A", "not base64"},
        {"base64,AAAAAAAA", "base64,AADAfwAA", "not a finite number"},
        {"\"uri\": \"data", "\"uri\": \"../a.bin\", \"x\": \"", "\"../a.bin\" leads outside"},
        {"\"uri\": \"data", "\"uri\": \"a/%2e%2e/..%5Ca.bin\", \"x\": \"", "leads outside"},
        {"\"uri\": \"data", "\"uri\": \"/a.bin\", \"x\": \"", "leads outside"},
        {"\"uri\": \"data", "\"uri\": \"C:a.bin\", \"x\": \"", "leads outside"},
        {"\"uri\": \"data", "\"uri\": \"a.bin\", \"x\": \"", "\"a.bin\" is missing"},
        {"\"bufferView\": 0, \"componentType\": 5126, \"count\": 4",
         "\"componentType\": 5126, \"count\": 30000000", "times its own size"}};
    check_spoilings("gltf/squares.gltf", try_mesh, spoilings, KKH_COUNT_OF(spoilings));
}

static void refuses_a_glb_cut_anywhere(void **state)
{
    (void)state;
    size_t size = 0;
    char *whole = test_read_file(test_source_path("tests/fixtures/gltf/figure.glb").text, &size);
    kkh_error error;
    assert_ok(try_mesh(whole, size, NULL, &error), error);
    for (size_t length = 1; length < size; length++) {
        char *cut = malloc(length);
        assert_non_null(cut);
        memcpy(cut, whole, length);
        assert_int_equal(try_mesh(cut, length, NULL, &error), KKH_ERROR_FORMAT);
        free(cut);
    }
    free(whole);
}

/* Hundreds of nodes that each show hundreds of primitives, from 16 KB. */
static void refuses_to_multiply_a_small_file(void **state)
{
    (void)state;
    test_text text = test_fixture("gltf/squares.gltf");
    test_edit(&text, "\"nodes\": [0, 1]", "");
    for (int copy = 0; copy < 300; copy++) {
        test_edit(&text, "{\"mesh\": 0}", "{\"mesh\":0},{\"mesh\": 0}");
        test_edit(&text, "\"primitives\": [",
                  "\"primitives\": [{\"attributes\":{\"POSITION\":4},\"mode\":5},");
        if (strlen(text.text) > sizeof text.text - 100)
            break;
    }
    test_heap heap = {0};
    const kkh_load_options options = {.size = sizeof options, .allocator = test_allocator(&heap)};
    kkh_error error;
    assert_int_equal(try_mesh(text.text, strlen(text.text), &options, &error), KKH_ERROR_TOO_LARGE);
    assert_true(heap.peak_bytes < 40 << 20);
}

static bool finds_image_beside(const char *uri, test_text *log)
{
    test_text text = test_fixture("gltf/squares.gltf");
    test_edit(&text, "red%20tile.png", uri);
    const test_path path = test_scratch_path("squares.gltf");
    test_write_file(path.text, text.text, strlen(text.text));
    const kkh_load_options options = {.size = sizeof options, .reporter = test_log_notes(log)};
    kkh_mesh *mesh = kkh_mesh_load(path.text, &options, NULL);
    assert_non_null(mesh);
    assert_string_equal(mesh->source, path.text);
    const bool found = mesh->surfaces[0].material->colour_image != NULL;
    kkh_mesh_destroy(mesh);
    return found;
}

static void stays_in_the_folder_and_only_warns_of_images(void **state)
{
    (void)state;
    test_text log;
    test_write_file(test_scratch_path("tile.png").text, picture, sizeof picture);
    test_write_file(test_scratch_path("../import_gltf_outside.png").text, picture, sizeof picture);
    assert_true(finds_image_beside("./any/../tile.png", &log));
    assert_false(finds_image_beside("absent.png", &log));
    assert_contains(log.text, "\"absent.png\" is missing");
    assert_false(finds_image_beside("../import_gltf_outside.png", &log));
    assert_contains(log.text, "leads outside");
    assert_false(finds_image_beside("squares.gltf", &log));
    assert_contains(log.text, "not a PNG or a JPEG");
#ifndef _WIN32
    (void)remove(test_scratch_path("in.png").text);
    (void)remove(test_scratch_path("up").text);
    assert_int_equal(symlink("tile.png", test_scratch_path("in.png").text), 0);
    assert_int_equal(symlink("..", test_scratch_path("up").text), 0);
    assert_true(finds_image_beside("in.png", &log));
    assert_false(finds_image_beside("up/import_gltf_outside.png", &log));
    assert_contains(log.text, "a link that leads outside");
    (void)remove(test_scratch_path("up").text);
#endif
}

static void survives_every_failed_allocation(void **state)
{
    (void)state;
    check_out_of_memory("gltf/squares.gltf", try_mesh);
}

static void check_joints_lie_within(const char *path, uint32_t joint_count, kkh_vec3 low, kkh_vec3 high)
{
    kkh_arena arena = kkh_arena_make(NULL);
    kkh_rig rig;
    kkh_frame frames[KKH_MAX_JOINTS];
    kkh_error error;
    assert_int_equal(kkh_gltf_load_rig(path, &arena, &rig, &error), KKH_OK);
    assert_int_equal(rig.joint_count, joint_count);
    kkh_rig_frames(&rig, frames);
    float top = 0.0f;
    for (uint32_t joint = 0; joint < joint_count; joint++) {
        const kkh_vec3 inside = kkh_v3_max(low, kkh_v3_min(high, frames[joint].origin));
        assert_true(kkh_v3_distance(inside, frames[joint].origin) < 0.1f * high.y);
        top = kkh_max(top, frames[joint].origin.y);
    }
    assert_true(top > 0.5f * high.y);
    kkh_arena_release(&arena);
}

/* The figures are those that came with the files. */
static void reads_real_meshes(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        float height;
        uint32_t vertices, triangles, joints;
    } files[] = {{"cesium_man.gltf", 1.51f, 3273, 4672, 19},
                 {"rigged_figure.glb", 1.45f, 370, 256, 19},
                 {"kaykit_rogue.glb", 2.19f, 5901, 6377, 41},
                 {"bunny.glb", 4.21f, 3241, 5262, 66},
                 {"kaiju.glb", 2.10f, 1561, 2318, 58},
                 {"mannequin_a_pose.glb", 1.83f, 8722, 13713, 0},
                 {"makehuman_male_muscle.obj", 17.48f, 0, 26576, 0}};
    for (size_t at = 0; at < KKH_COUNT_OF(files); at++) {
        const test_path path = test_shared_path("data/meshes/%s", files[at].name);
        kkh_mesh *mesh = kkh_mesh_load(path.text, NULL, NULL);
        assert_non_null(mesh);
        kkh_vec3 low = kkh_v3_at(mesh->positions, 0);
        kkh_vec3 high = low;
        for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
            low = kkh_v3_min(low, kkh_v3_at(mesh->positions, vertex));
            high = kkh_v3_max(high, kkh_v3_at(mesh->positions, vertex));
        }
        assert_true(fabsf(high.y - low.y - files[at].height) < 0.006f);
        assert_int_equal(mesh->index_count, 3 * files[at].triangles);
        assert_true(files[at].vertices == 0 || mesh->vertex_count == files[at].vertices);
        if (files[at].joints > 0)
            check_joints_lie_within(path.text, files[at].joints, low, high);
        kkh_mesh_destroy(mesh);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(reads_strips_fans_and_every_kind_of_accessor),
                                       cmocka_unit_test(refuses_each_wrong_index_length_and_count),
                                       cmocka_unit_test(refuses_a_glb_cut_anywhere),
                                       cmocka_unit_test(refuses_to_multiply_a_small_file),
                                       cmocka_unit_test(stays_in_the_folder_and_only_warns_of_images),
                                       cmocka_unit_test(survives_every_failed_allocation),
                                       cmocka_unit_test(reads_real_meshes)};
    return RUN_TESTS(tests);
}
