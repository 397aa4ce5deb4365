/* One of the two releases that are compared, as a game would load it: a shared library and its own pack. */
#ifndef KKH_TOOLS_BENCH_COMPARE_SIDE_H
#define KKH_TOOLS_BENCH_COMPARE_SIDE_H

#include "bench.h"

enum {
    STRANGERS = 100,
    CODE_SIZE = 4096
};

/* The calls that both have, and then those that only ours has. */
/* clang-format off */
#define SHARED_CALLS(CALL)                                                                                   \
    CALL(pack_open) CALL(pack_destroy) CALL(look_create) CALL(look_destroy) CALL(look_randomise)             \
    CALL(look_to_code) CALL(look_from_code) CALL(look_set) CALL(look_take_off) CALL(look_get_garment)        \
    CALL(look_set_hair) CALL(bake) CALL(reshape) CALL(human_body) CALL(human_destroy)                        \
    CALL(body_write_vertices) CALL(body_save_glb_memory) CALL(buffer_destroy) CALL(kernel_name)
#define OUR_CALLS(CALL) CALL(budget_named) CALL(pack_prepare) CALL(pack_memory) CALL(pack_trim)
/* clang-format on */

/* NOLINTNEXTLINE(bugprone-macro-parentheses): `name` is declared */
#define DECLARE_CALL(name) __typeof__(kkh_##name) *name;

typedef struct side {
    const char *pack_path;
    kkh_pack_options pack_options;
    SHARED_CALLS(DECLARE_CALL)
    OUR_CALLS(DECLARE_CALL)
} side;

typedef struct comparison {
    side ours, theirs;
    char **wanted; /* the names of cases, up to a NULL; all if there are none */
    /* The first release's random people, so that both sides bake the same. They lie in shared memory. */
    char (*codes)[CODE_SIZE];
} comparison;

bool compare_wants(const comparison *run, const char *name);

/* Memory that a new process writes and this one reads. */
void *compare_shared_memory(size_t size);
/* Runs the work in a new process, whose heap has not been used, and waits for it. */
void compare_in_new_process(bench_work work);

/* Prints a table of its own. */
void compare_threads(const comparison *run);

void compare_all(comparison *run);

#endif
