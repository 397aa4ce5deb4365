/* Material libraries as exporters write them. */
#include "checks.h"

#include <stdio.h>

/* Only the headers are read: byte 25 is a PNG's colour type. */
static const char colour_png[32] = "\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1\x08\x02";
static const char grey_png[32] = "\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1\x08\x00";
static const char pointer[] = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n";

static bool read_file(void *library, const char *path, const void **data, size_t *size)
{
    const kkh_memory_file files[] = {{"a.mtl", library, strlen(library)},
                                     {"map.png", colour_png, sizeof colour_png},
                                     {"maps/skin tone.png", colour_png, sizeof colour_png},
                                     {"wall_height.png", colour_png, sizeof colour_png},
                                     {"grey.png", grey_png, sizeof grey_png},
                                     {"stub.png", pointer, strlen(pointer)}};
    for (size_t at = 0; at < KKH_COUNT_OF(files); at++) {
        if (strcmp(files[at].path, path) == 0) {
            *data = files[at].data;
            *size = files[at].size;
            return true;
        }
    }
    return false;
}

/* Two triangles on the same corners. The first has the material that `lines` describe. */
static kkh_mesh *load(const char *lines, const char *normal, test_text *log)
{
    char library[512];
    char text[512];
    (void)snprintf(library, sizeof library, "newmtl other\nnewmtl tried\n%s\n", lines);
    (void)snprintf(text, sizeof text,
                   "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0.5 0.25\nvn %s\n"
                   "usemtl tried\nf 1/1/1 2/1/1 3/1/1\nusemtl other\nf 1/1/1 2/1/1 3/1/1\n",
                   normal);
    const kkh_load_options options = {
        .size = sizeof options, .reporter = test_log_notes(log), .files = {read_file, library}};
    kkh_error error;
    kkh_mesh *mesh = kkh_mesh_load_memory(text, strlen(text), &options, &error);
    if (!mesh)
        fail_msg("%s", error.message);
    return mesh;
}

/* Its image pointers only say whether there was one. `note` is a piece of the one expected, or "". */
static kkh_material material_of(const char *lines, const char *note)
{
    test_text log;
    kkh_mesh *mesh = load(lines, "0 0 1", &log);
    static const kkh_image present = {0};
    kkh_material material = *mesh->surfaces[0].material;
    material.colour_image = material.colour_image ? &present : NULL;
    material.normal_image = material.normal_image ? &present : NULL;
    material.emissive_image = material.emissive_image ? &present : NULL;
    kkh_mesh_destroy(mesh);
    assert_contains(log.text, note);
    if (note[0] == '\0')
        assert_string_equal(log.text, "");
    return material;
}

static void a_bump_map_is_a_normal_map_unless_it_holds_heights(void **state)
{
    (void)state;
    assert_non_null(material_of("map_Bump -bm 1.000000 map.png", "").normal_image);
    assert_non_null(material_of("bump -bm 0.3 -imfchan l map.png", "full strength").normal_image);
    assert_null(material_of("map_Bump -bm 0 map.png", "").normal_image);
    assert_null(material_of("map_Bump grey.png", "heights").normal_image);
    assert_null(material_of("bump wall_height.png", "heights").normal_image);
}

static void transparency_in_each_spelling(void **state)
{
    (void)state;
    assert_true(material_of("Tr 0.25", "").colour[3] == 0.75f);
    assert_int_equal(material_of("Tr 0.25", "").alpha_mode, KKH_ALPHA_BLEND);
    assert_true(material_of("d -halo 0.5", "").colour[3] == 0.5f);
    assert_true(material_of("d -nan(ind)", "no finite value").colour[3] == 1.0f);
    assert_true(material_of("Ns 1.#INF\nKe\nd 0.5", "no finite value").colour[3] == 0.5f);
    assert_int_equal(material_of("d 1\nTr 1", "").alpha_mode, KKH_ALPHA_OPAQUE);
    assert_int_equal(material_of("Tr 1", "opaque").alpha_mode, KKH_ALPHA_OPAQUE);
    assert_int_equal(material_of("map_Kd map.png\nmap_d map.png", "").alpha_mode, KKH_ALPHA_MASK);
}

static void only_the_map_glows(void **state)
{
    (void)state;
    assert_non_null(material_of("Ke 1 1 1\nmap_Ke map.png", "").emissive_image);
    assert_true(material_of("map_Ke map.png\nKe 0 0 0", "").emissive[1] == 1.0f);
    assert_true(material_of("Ke 1 1 1\nmap_Ke lost.png", "missing").emissive[1] == 0.0f);
}

static void colours_and_what_is_left_out(void **state)
{
    (void)state;
    const kkh_material red = material_of("Kd xyz 0.4124 0.2126 0.0193", "");
    assert_true(kkh_v3_distance(kkh_v3_at(red.colour, 0), kkh_v3(1, 0, 0)) < 1e-3f);
    assert_true(material_of("Kd spectral ident.rfl 1", "spectral").colour[0] == 0.6f);
    assert_true(material_of("Pr 0.25\nNs 10\nmap_Ns map.png", "map_Ns of \"tried\" is left out").roughness ==
                0.25f);
}

static void finds_images_whose_paths_are_another_machines(void **state)
{
    (void)state;
    assert_non_null(material_of("map_Kd C:\\art\\hero\\map.png", "").colour_image);
    assert_non_null(material_of("map_Kd \"/art/maps/skin tone.png\"", "").colour_image);
    assert_null(material_of("map_Kd /art/lost.png", "outside the folder").colour_image);
    assert_null(material_of("map_Kd stub.png", "Git LFS pointer").colour_image);
}

static void scale_and_offset_move_only_their_own_material(void **state)
{
    (void)state;
    test_text log;
    kkh_mesh *mesh = load("map_Kd -o 0.5 0.25 0 -s 4 2 1 map.png", "0 0 1", &log);
    const float expected[2][2] = {{2.5f, 0.25f}, {0.5f, 0.75f}};
    for (size_t corner = 0; corner < 6; corner++)
        assert_memory_equal(mesh->uvs + 2 * (size_t)mesh->indices[corner], expected[corner / 3],
                            sizeof expected[0]);
    kkh_mesh_destroy(mesh);
}

static void a_normal_that_is_no_number_is_worked_out(void **state)
{
    (void)state;
    static const char *const normals[] = {"-nan(ind) -nan(ind) -nan(ind)", "nan NaN -nan",
                                          "-1.#IND00 -1.#IND00 1.#QNAN0", "1 inf 0"};
    for (size_t at = 0; at < KKH_COUNT_OF(normals); at++) {
        test_text log;
        kkh_mesh *mesh = load("", normals[at], &log);
        assert_near(kkh_v3_at(mesh->normals, 0), 0.0f, 0.0f, 1.0f);
        kkh_mesh_destroy(mesh);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_bump_map_is_a_normal_map_unless_it_holds_heights),
                                       cmocka_unit_test(transparency_in_each_spelling),
                                       cmocka_unit_test(only_the_map_glows),
                                       cmocka_unit_test(colours_and_what_is_left_out),
                                       cmocka_unit_test(finds_images_whose_paths_are_another_machines),
                                       cmocka_unit_test(scale_and_offset_move_only_their_own_material),
                                       cmocka_unit_test(a_normal_that_is_no_number_is_worked_out)};
    return RUN_TESTS(tests);
}
