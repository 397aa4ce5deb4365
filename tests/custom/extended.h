/* Packs that are extended from files in memory. */
#ifndef KKH_TESTS_CUSTOM_EXTENDED_H
#define KKH_TESTS_CUSTOM_EXTENDED_H

#include "support/edited.h"
#include "support/people.h"

enum {
    NOSE_TIP = 133 /* a vertex of the skin */
};

extern test_text notes; /* of the last extend_with_files */

/* The test pack with these files' sliders. Fails the test if that fails. */
kkh_pack *extend_with_files(const kkh_memory_file *files, size_t count);
/* The same for paths and texts in turn, ending with a NULL. */
kkh_pack *extend_with(const char *path, ...);

/* The text of a .target that does what one of the pack's does; free it with kkh_buffer_destroy. */
kkh_buffer *copy_of_target(const char *name);

/* Every vertex of the default person with one slider set, or with NULL none; free it. */
float *shape_with(const kkh_pack *pack, const char *slider, float value);

/* The greatest distance between the same vertex of two shapes, from `first` up to `end`. */
float farthest_apart(const float *a, const float *b, uint32_t first, uint32_t end);

const kkh_slider *slider_named(const kkh_pack *pack, const char *name);

#endif
