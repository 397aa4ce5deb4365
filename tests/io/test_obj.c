#include "checks.h"
#include "io/obj/obj.h"

static kkh_mesh *load_dart(const test_text *text, test_text *log)
{
    kkh_memory_file self = {"dart.obj", text->text, strlen(text->text)};
    const kkh_load_options options = {
        .size = sizeof options, .reporter = test_log_notes(log), .files = {read_one_file, &self}};
    kkh_error error;
    kkh_mesh *mesh = kkh_mesh_load_memory(self.data, self.size, &options, &error);
    if (!mesh)
        fail_msg("%s", error.message);
    return mesh;
}

static void keeps_the_file_as_it_is_written(void **state)
{
    (void)state;
    const test_text text = test_fixture("obj/dart.obj");
    kkh_arena arena = kkh_arena_make(NULL);
    kkh_obj obj;
    kkh_error error;
    assert_ok(kkh_obj_read(&arena, text.text, strlen(text.text), &obj, &error), error);
    assert_int_equal(obj.position_count, 5);
    assert_int_equal(obj.face_count, 2);
    assert_int_equal(obj.faces[0].corner_count, 4);
    assert_int_equal(obj.group_count, 2);
    assert_string_equal(obj.groups[obj.faces[1].group], "wing");
    assert_int_equal(obj.faces[1].group, 1);
    assert_int_equal(obj.corners[3].uv, 1);
    assert_int_equal(obj.corners[4].position, 3);
    assert_int_equal(obj.corners[6].position, 4);
    assert_int_equal(obj.corners[6].uv, KKH_NONE);
    kkh_arena_release(&arena);
}

static void check_dart(const test_text *text)
{
    test_text log;
    kkh_mesh *mesh = load_dart(text, &log);
    assert_int_equal(mesh->index_count, 9);
    /* A fan would put one of these outside the outline, facing backwards. */
    assert_near(triangle_area(mesh, 0), 0.0f, 0.0f, 6.0f);
    assert_near(triangle_area(mesh, 1), 0.0f, 0.0f, 6.0f);
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        assert_true(fabsf(mesh->normals[3 * vertex + 2]) == 1.0f);
    assert_true(mesh->uvs[1] == 0.75f);
    assert_memory_equal(mesh->colours, "\xFF\x37\x00\xFF\xFF\xFF\xFF\xFF", 8);
    assert_int_equal(mesh->surface_count, 2);
    assert_string_equal(mesh->surfaces[0].name, "red paint");
    assert_near(kkh_v3_at(mesh->surfaces[0].material->colour, 0), 1.0f, 0.0f, 0.0f);
    assert_int_equal(mesh->surfaces[0].material->alpha_mode, KKH_ALPHA_BLEND);
    assert_contains(log.text, "\"paint.png\" is missing");
    assert_contains(log.text, "no .mtl has the material \"plain\"");
    kkh_mesh_destroy(mesh);
}

static void makes_a_mesh_however_the_text_is_saved(void **state)
{
    (void)state;
    static const char *const changes[][2] = {{"\n", "\n"},           {"\n", "\r\n"},
                                             {"\n", "\r"},           {"\nv ", "\n\n\tV\t"},
                                             {"\n", "  \n"},         {"# A c", "\xEF\xBB\xBF#"},
                                             {"v 2 4", "v +2. 4e0"}, {"mtllib ", "mtllib C:\\Users\\me\\"}};
    for (size_t at = 0; at < KKH_COUNT_OF(changes); at++) {
        test_text text = test_fixture("obj/dart.obj");
        test_edit_all(&text, changes[at][0], changes[at][1]);
        check_dart(&text);
    }
}

static void names_the_line_of_each_fault(void **state)
{
    (void)state;
    static const spoiling spoilings[] = {
        {"v 2 1 0", "v 2 1", "line 9: a number is missing"},
        {"v 2 1 0", "v 2,5 1 0", "line 9: \"2,5\" is not a number; decimals take a point"},
        {"v 2 1 0", "v nan 1 0", "line 9"},
        {"v 2 1 0", "v 1e30 1 0", "vertex 2 lies too far"},
        {"v 2 1 0",
         "v\xC2\xA0"
         "2 1 0",
         "line 9"},
        {"f 1/1/1", "f 0/1/1", "line 17: \"0/1/1\" is not a vertex"},
        {"f 1/1/1", "f 6/1/1", "line 17: a face uses vertex 6, but the file has 5"},
        {"f 1/1/1", "f 1/3/1", "uses UV 3"},
        {"f 1/1/1", "f 1/1/2", "uses normal 2"},
        {"f 1/1/1", "f 4294967296", "line 17"},
        {"f -2", "f -6", "line 22"},
        {"f -2", "f", "line 22: a face has fewer than 3"},
        {"Kd 1 0 0", "Kd 1 red", "dart.obj: line 4"}};
    check_spoilings("obj/dart.obj", try_mesh, spoilings, KKH_COUNT_OF(spoilings));
    kkh_error error;
    assert_int_equal(try_mesh("v 1 2 3\n", 8, NULL, &error), KKH_ERROR_FORMAT);
    assert_contains(error.message, "no faces");
    assert_int_equal(try_mesh("\xFF\xFEv\0 \0", 6, NULL, &error), KKH_ERROR_FORMAT);
    assert_contains(error.message, "UTF-16");
}

static void survives_every_failed_allocation(void **state)
{
    (void)state;
    check_out_of_memory("obj/dart.obj", try_mesh);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(keeps_the_file_as_it_is_written),
                                       cmocka_unit_test(makes_a_mesh_however_the_text_is_saved),
                                       cmocka_unit_test(names_the_line_of_each_fault),
                                       cmocka_unit_test(survives_every_failed_allocation)};
    return RUN_TESTS(tests);
}
