#ifndef KKH_TESTS_IMPORT_CHECKS_H
#define KKH_TESTS_IMPORT_CHECKS_H

#include "base/error.h"
#include "base/maths.h"
#include "support/edited.h"

#include <string.h>

/* One change to a fixture, and a piece of the message that must refuse it. */
typedef struct spoiling {
    const char *old;
    const char *fresh;
    const char *message;
} spoiling;

/* Each loads, destroys, and says how it went. */
typedef kkh_status load_trial(const void *data, size_t size, const kkh_load_options *options,
                              kkh_error *error);
load_trial try_mesh, try_model, try_clips;

void check_spoilings(const char *fixture, load_trial *load, const spoiling *spoilings, size_t count);

/* Fails each allocation in turn. */
void check_out_of_memory(const char *fixture, load_trial *load);

/* Gives a `user` that is a kkh_memory_file, under its path. */
bool read_one_file(void *user, const char *path, const void **data, size_t *size);

/* Twice the area, along the normal. */
kkh_vec3 triangle_area(const kkh_mesh *mesh, size_t triangle);

#define assert_near(point, x, y, z) assert_true(kkh_v3_distance(point, kkh_v3(x, y, z)) < 1e-4f)

#endif
