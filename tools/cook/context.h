/* What the cooker's steps share. Each fills a chunk, or writes members of META. */
#ifndef KKH_COOK_CONTEXT_H
#define KKH_COOK_CONTEXT_H

#include "base/json.h"
#include "io/obj/obj.h"
#include "pack/container.h"

enum {
    COOK_MAX_FILE = 64 << 20,
    COOK_NAME_SIZE = 256
};

typedef struct cook_context {
    kkh_arena arena;
    const char *folder;
    bool is_mpfb;
    kkh_obj mesh;
    const struct kkh_pack *pack; /* once the other steps are done */
    kkh_writer chunks[KKH_CHUNK_COUNT];
    kkh_json_writer meta;
} cook_context;

/* Reads a file of the data folder. */
kkh_status cook_read(cook_context *context, const char *name, kkh_bytes *bytes, kkh_error *error);
bool cook_has(cook_context *context, const char *name);

/* Parses a JSON file of the data folder and hands it to `use`, whose errors get the file's name. */
typedef kkh_status cook_json_reader(cook_context *context, const cJSON *root, kkh_error *error);
kkh_status cook_with_json(cook_context *context, const char *name, cook_json_reader *use, kkh_error *error);

kkh_status cook_mesh(cook_context *context, kkh_error *error);
kkh_status cook_targets(cook_context *context, kkh_error *error);
kkh_status cook_sliders(cook_context *context, kkh_error *error);
kkh_status cook_skeleton(cook_context *context, kkh_error *error);
kkh_status cook_pose_units(cook_context *context, kkh_error *error); /* needs the pack */

/* MakeHuman's folder for a target that MPFB2 keeps in `folder`. */
const char *cook_makehuman_folder(const char *folder, const char *target);

#endif
