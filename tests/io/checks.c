#include "checks.h"

kkh_status try_mesh(const void *data, size_t size, const kkh_load_options *options, kkh_error *error)
{
    error->code = KKH_OK;
    kkh_mesh_destroy(kkh_mesh_load_memory(data, size, options, error));
    return error->code;
}

kkh_status try_model(const void *data, size_t size, const kkh_load_options *options, kkh_error *error)
{
    error->code = KKH_OK;
    kkh_model_destroy(kkh_model_load_memory(data, size, options, error));
    return error->code;
}

kkh_status try_clips(const void *data, size_t size, const kkh_load_options *options, kkh_error *error)
{
    error->code = KKH_OK;
    kkh_clips_destroy(kkh_clips_load_memory(data, size, options, error));
    return error->code;
}

bool read_one_file(void *user, const char *path, const void **data, size_t *size)
{
    const kkh_memory_file *file = user;
    *data = file->data;
    *size = file->size;
    return strcmp(path, file->path) == 0;
}

/* The fixture is also the one other file, since dart.obj is its own .mtl. */
static kkh_status try_text(const test_text *text, load_trial *load, test_heap *heap, kkh_error *error)
{
    kkh_memory_file self = {"dart.obj", text->text, strlen(text->text)};
    const kkh_load_options options = {.size = sizeof options,
                                      .allocator = test_allocator(heap),
                                      .name = "given",
                                      .files = {read_one_file, &self}};
    const kkh_status status = load(self.data, self.size, &options, error);
    assert_int_equal(heap->live_bytes, 0);
    return status;
}

void check_spoilings(const char *fixture, load_trial *load, const spoiling *spoilings, size_t count)
{
    for (size_t at = 0; at < count; at++) {
        test_text text = test_fixture(fixture);
        test_edit(&text, spoilings[at].old, spoilings[at].fresh);
        test_heap heap = {0};
        kkh_error error;
        if (try_text(&text, load, &heap, &error) == KKH_OK)
            fail_msg("%s loaded with %s", fixture, spoilings[at].fresh);
        assert_contains(error.message, "given: ");
        assert_contains(error.message, spoilings[at].message);
        assert_true(heap.peak_bytes < 1 << 20);
    }
}

void check_out_of_memory(const char *fixture, load_trial *load)
{
    const test_text text = test_fixture(fixture);
    test_heap clean = {0};
    kkh_error error;
    assert_ok(try_text(&text, load, &clean, &error), error);
    for (size_t failing = 1; failing <= clean.allocations; failing++) {
        test_heap heap = {.fail_at = failing};
        assert_int_equal(try_text(&text, load, &heap, &error), KKH_ERROR_MEMORY);
    }
}

kkh_vec3 triangle_area(const kkh_mesh *mesh, size_t triangle)
{
    const uint32_t *corners = mesh->indices + 3 * triangle;
    const kkh_vec3 first = kkh_v3_at(mesh->positions, corners[0]);
    return kkh_v3_cross(kkh_v3_sub(kkh_v3_at(mesh->positions, corners[1]), first),
                        kkh_v3_sub(kkh_v3_at(mesh->positions, corners[2]), first));
}
