#include "import/import.h"

#include "base/signature.h"
#include "import/decoders.h"

#include <string.h>

/* The files beside the one that is being decoded. */
typedef struct neighbours {
    kkh_arena *arena;
    const char *folder;
} neighbours;

bool cli_is_mesh_file(const char *operand)
{
    static const char *const extensions[] = {".glb", ".gltf", ".obj", ".vrm", ".vrma", ".fbx"};
    for (size_t at = 0; at < KKH_COUNT_OF(extensions); at++)
        if (cli_has_extension(operand, extensions[at]))
            return true;
    return false;
}

static bool read_neighbour(void *user, const char *path, const void **data, size_t *size)
{
    const neighbours *files = user;
    kkh_bytes bytes = {0};
    const kkh_status status =
        kkh_folder_read(files->arena, files->folder, path, KKH_LOAD_MAX_BYTES, &bytes, NULL);
    *data = bytes.data;
    *size = bytes.size;
    return status == KKH_OK;
}

static kkh_status decode_fbx(cli_run *run, const char *path, kkh_bytes *bytes)
{
    const kkh_status status = cli_decode_fbx(&run->arena, *bytes, bytes, &run->error);
    if (status != KKH_OK)
        kkh_error_locate(&run->error, "%s", path);
    return status;
}

/* Only our own loader follows references, so they stay inside the file's folder. */
static kkh_status decode(cli_run *run, const char *path, kkh_reporter reporter, kkh_bytes *glb)
{
    neighbours files = {&run->arena, kkh_folder_resolve(&run->arena, kkh_path_folder(kkh_span_of(path)))};
    if (!files.folder)
        return kkh_fail_memory(&run->error);
    KKH_TRY(kkh_file_read(path, KKH_LOAD_MAX_BYTES, &run->arena, glb, &run->error));
    if (kkh_is_fbx(glb->data, glb->size))
        KKH_TRY(decode_fbx(run, path, glb));
    const kkh_load_options options = {
        .size = sizeof options, .reporter = reporter, .name = path, .files = {read_neighbour, &files}};
    cli_repacked repacked = {.arena = &run->arena};
    KKH_TRY(kkh_load_memory(glb->data, glb->size, &options, cli_repack_gltf, &repacked, &run->error));
    *glb = repacked.glb;
    return KKH_OK;
}

/* After the library has failed on `path`: the file as a plain .glb, if its format was the cause and it can be
 * decoded. The latest file is kept, since one command may ask for its mesh, its skin and its clips. */
static bool decode_refused(cli_run *run, const char *path)
{
    if (run->error.code != KKH_ERROR_UNSUPPORTED)
        return false;
    if (run->decoded_path && strcmp(run->decoded_path, path) == 0)
        return true;
    run->decoded_path = NULL;
    if (decode(run, path, (kkh_reporter){0}, &run->decoded) != KKH_OK)
        return false;
    run->decoded_path = kkh_arena_string(&run->arena, path);
    return true;
}

static kkh_load_options named(const cli_run *run, const char *path, const kkh_load_options *given)
{
    kkh_load_options options = given ? *given : cli_load_options(run);
    options.name = path;
    return options;
}

kkh_mesh *cli_load_mesh(cli_run *run, const char *path, const kkh_load_options *given)
{
    const kkh_load_options options = named(run, path, given);
    kkh_mesh *mesh = kkh_mesh_load(path, &options, &run->error);
    if (mesh || !decode_refused(run, path))
        return mesh;
    return kkh_mesh_load_memory(run->decoded.data, run->decoded.size, &options, &run->error);
}

kkh_model *cli_load_model(cli_run *run, const char *path, const kkh_load_options *options)
{
    const kkh_load_options chosen = named(run, path, options);
    kkh_model *model = kkh_model_load(path, &chosen, &run->error);
    if (model || !decode_refused(run, path))
        return model;
    return kkh_model_load_memory(run->decoded.data, run->decoded.size, &chosen, &run->error);
}

kkh_clips *cli_load_clips(cli_run *run, const char *path, const kkh_load_options *options)
{
    const kkh_load_options chosen = named(run, path, options);
    kkh_clips *clips = kkh_clips_load(path, &chosen, &run->error);
    if (clips || !decode_refused(run, path))
        return clips;
    return kkh_clips_load_memory(run->decoded.data, run->decoded.size, &chosen, &run->error);
}

kkh_status cli_convert_model(cli_run *run)
{
    const char *from = run->operands[0];
    const char *to = cli_value(run, "-o");
    if (cli_has_extension(from, ".obj"))
        return cli_fail_usage(run, "the library reads an OBJ as it is; 'kkhuman rig' makes a .glb of one");
    if (!cli_has_extension(to, ".vrm") || !cli_has_extension(from, ".vrm"))
        KKH_TRY(cli_output(run, ".glb", &to));
    for (size_t at = 0; at < run->given_count; at++) {
        const char *option = run->given[at].option->name;
        if (strcmp(option, "-o") != 0 && strcmp(option, "--pack") != 0 && strcmp(option, "--assets") != 0)
            return cli_fail_usage(run, "%s changes a look, and \"%s\" is a model", option, from);
    }
    kkh_bytes glb = {0};
    KKH_TRY(decode(run, from, run->reporter, &glb));
    return kkh_file_replace(to, glb.data, glb.size, &run->error);
}
