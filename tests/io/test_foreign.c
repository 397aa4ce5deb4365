/* What the library says of files that it does not read. */
#include "checks.h"

#include <stdlib.h>

static void assert_all_refuse(const void *data, size_t size, kkh_status status, const char *cause)
{
    load_trial *const trials[] = {try_mesh, try_model, try_clips};
    for (size_t at = 0; at < KKH_COUNT_OF(trials); at++) {
        kkh_error error;
        assert_int_equal(trials[at](data, size, NULL, &error), status);
        assert_contains(error.message, cause);
    }
}

static void names_the_format_and_the_command(void **state)
{
    (void)state;
    static const char *const files[][2] = {{"tests/fixtures/models/figure.fbx", "FBX"},
                                           {"tests/fixtures/models/figure_draco.glb", "Draco"},
                                           {"tests/fixtures/models/figure_meshopt.glb", "meshopt"}};
    for (size_t at = 0; at < KKH_COUNT_OF(files); at++) {
        size_t size = 0;
        char *data = test_read_file(test_source_path(files[at][0]).text, &size);
        assert_all_refuse(data, size, KKH_ERROR_UNSUPPORTED, files[at][1]);
        assert_all_refuse(data, size, KKH_ERROR_UNSUPPORTED, "kkhuman convert");
        free(data);
    }
}

static void names_other_files_by_their_first_bytes(void **state)
{
    (void)state;
    static const char *const files[][2] = {{"; FBX 7.4.0 project file\n", "FBX"},
                                           {"BLENDER-v304", "Blender"},
                                           {"<?xml version=\"1.0\"?>\n<COLLADA>", "COLLADA"},
                                           {"PK\x03\x04", "ZIP"}};
    for (size_t at = 0; at < KKH_COUNT_OF(files); at++)
        assert_all_refuse(files[at][0], strlen(files[at][0]), KKH_ERROR_UNSUPPORTED, files[at][1]);
    const char pointer[] = "version https://git-lfs.github.com/spec/v1\r\noid sha256:0\r\nsize 1\r\n";
    assert_all_refuse(pointer, strlen(pointer), KKH_ERROR_FORMAT, "Git LFS pointer");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(names_the_format_and_the_command),
                                       cmocka_unit_test(names_other_files_by_their_first_bytes)};
    return RUN_TESTS(tests);
}
