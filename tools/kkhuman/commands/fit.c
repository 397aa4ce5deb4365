#include "person.h"

#include "base/file.h"
#include "base/text.h"
#include "fitted/slots.h"
#include "io/folder.h"
#include "look/look.h"

#include <string.h>

typedef struct fit_inputs {
    cli_person source;
    cli_person made_on;
    kkh_fit_options options;
} fit_inputs;

/* Every value of a repeated option, or NULL if it was not given. */
static const char *const *list_values(cli_run *run, const char *option)
{
    const char **values =
        cli_has(run, option) ? KKH_NEW(&run->arena, const char *, run->given_count + 1) : NULL;
    for (size_t at = 0; values && cli_value_at(run, option, at); at++)
        values[at] = cli_value_at(run, option, at);
    return values;
}

static kkh_status read_offset(cli_run *run, float offset[3])
{
    const char *text = cli_value(run, "--move");
    for (size_t axis = 0; text && axis < 3; axis++) {
        const size_t length = strcspn(text, ",");
        if (!kkh_span_to_float(kkh_span_trim((kkh_span){text, length}), &offset[axis]) ||
            (text[length] == ',') != (axis < 2))
            return cli_fail_usage(run, "--move takes three numbers such as 0,0.02,0, not \"%s\"",
                                  cli_value(run, "--move"));
        text += length + (axis < 2);
    }
    return KKH_OK;
}

static kkh_status read_options(cli_run *run, kkh_fit_options *options)
{
    *options = (kkh_fit_options){.size = sizeof *options,
                                 .reporter = run->reporter,
                                 .name = cli_value(run, "--name"),
                                 .slot = cli_value(run, "--slot"),
                                 .label = cli_value(run, "--label"),
                                 .author = cli_value(run, "--author"),
                                 .licence = cli_value(run, "--licence"),
                                 .take = list_values(run, "--take"),
                                 .leave = list_values(run, "--leave"),
                                 .coloured = list_values(run, "--colour"),
                                 .rigid = list_values(run, "--rigid"),
                                 .soft = list_values(run, "--soft"),
                                 .flags = cli_has(run, "--place") ? KKH_FIT_PLACE : 0};
    if (run->arena.failed)
        return kkh_fail_memory(&run->error);
    uint32_t slot = 0;
    if (kkh_fitted_slot_find(options->slot, &slot, &run->error) != KKH_OK) {
        run->bad_usage = true;
        return KKH_ERROR_ARGUMENT;
    }
    if (options->name[0] == '.' || strpbrk(options->name, "/\\:*?\"<>|=") ||
        kkh_span_equals_any_case(kkh_span_of(options->name), "none"))
        return cli_fail_usage(run, "--name must do as a file's name, with no \"=\", and \"none\" is taken");
    KKH_TRY(cli_float(run, "--scale", 1e-6f, 1e6f, &options->scale));
    return read_offset(run, options->offset);
}

/* A file that has a humanoid's skeleton is loaded with it. Its notes come once, from the load that counts. */
static kkh_status load_source(cli_run *run, const char *path, fit_inputs *inputs)
{
    kkh_load_options options = cli_load_options(run);
    options.flags = KKH_LOAD_ANY_SKELETON | KKH_LOAD_SURFACE_PER_MESH;
    if (!cli_has_extension(path, ".obj"))
        inputs->source.model = cli_load_model(run, path, &options);
    if (inputs->source.model)
        inputs->options.skinned = kkh_model_body(inputs->source.model);
    else
        inputs->options.mesh = inputs->source.mesh = cli_load_mesh(run, path, &options);
    return inputs->source.model || inputs->source.mesh ? KKH_OK : cli_failure(run);
}

static kkh_status load_made_on(cli_run *run, const char *text, fit_inputs *inputs)
{
    if (!cli_is_mesh_file(text)) {
        KKH_TRY(cli_load_look(run, text, &inputs->made_on));
        inputs->options.on_look = inputs->made_on.look;
        return KKH_OK;
    }
    const kkh_load_options options = {.size = sizeof options, .flags = KKH_LOAD_ANY_SKELETON};
    inputs->made_on.model = cli_load_model(run, text, &options);
    if (!inputs->made_on.model) {
        kkh_error_locate(&run->error, "--on needs a rigged body, which 'kkhuman rig' can make");
        return cli_failure(run);
    }
    inputs->options.on_body = kkh_model_body(inputs->made_on.model);
    return KKH_OK;
}

static kkh_status save(cli_run *run, const kkh_buffer *asset)
{
    char file[KKH_LOOK_NAME_SIZE + 16];
    cli_format(file, sizeof file, "%s.kkhasset", cli_value(run, "--name"));
    const char *path = kkh_path_join(&run->arena, cli_value(run, "-o"), file);
    if (!path)
        return kkh_fail_memory(&run->error);
    KKH_TRY(kkh_folder_make(cli_value(run, "-o"), &run->error));
    return kkh_file_replace(path, kkh_buffer_data(asset), kkh_buffer_size(asset), &run->error);
}

static kkh_status fit(cli_run *run, fit_inputs *inputs)
{
    KKH_TRY(read_options(run, &inputs->options));
    KKH_TRY(load_source(run, run->operands[0], inputs));
    KKH_TRY(cli_open_pack(run));
    if (cli_has(run, "--on"))
        KKH_TRY(load_made_on(run, cli_value(run, "--on"), inputs));
    kkh_buffer *asset = kkh_fit(run->pack, &inputs->options, &run->error);
    if (!asset) {
        kkh_error_locate(&run->error, "%s", kkh_path_file(kkh_span_of(run->operands[0])).start);
        return cli_failure(run);
    }
    const kkh_status status = save(run, asset);
    kkh_buffer_destroy(asset);
    return status;
}

static kkh_status run_fit(cli_run *run)
{
    fit_inputs inputs = {0};
    const kkh_status status = fit(run, &inputs);
    cli_person_release(&inputs.source);
    cli_person_release(&inputs.made_on);
    return status;
}

static const cli_option options[] = {
    {"--slot", "SLOT", "where it is worn", CLI_REQUIRED},
    {"--name", "NAME", "what --wear, --hair or --beard will call it", CLI_REQUIRED},
    {"-o", "DIR", "the catalogue that gets NAME.kkhasset; it is made if need be", CLI_REQUIRED},
    {"--on", "LOOK|FILE", "the body that it was made for", CLI_ONCE},
    {"--take", "PART", "take only this mesh or material", CLI_REPEATED},
    {"--leave", "PART", "leave out this mesh or material", CLI_REPEATED},
    {"--colour", "PART", "give it the look's first colour, and then its second and third", CLI_REPEATED},
    {"--rigid", "PART|all", "let it move and scale but not bend", CLI_REPEATED},
    {"--soft", "PART|all", "let it bend, though it is a hat or is metal", CLI_REPEATED},
    {"--scale", "METRES", "the length of the mesh's unit", CLI_ONCE},
    {"--move", "X,Y,Z", "move it by so many metres", CLI_ONCE},
    {"--place", NULL, "size a hat or hair and put it on the head", CLI_ONCE},
    {"--label", "TEXT", "its name for players", CLI_ONCE},
    {"--author", "TEXT", "for the credits", CLI_ONCE},
    {"--licence", "TEXT", "likewise", CLI_ONCE},
    {0}};

const cli_command cli_command_fit = {
    .name = "fit",
    .operands = "MESH",
    .summary = "Make an artist's garment, hair or prop fit every body, and add it to a catalogue.",
    .details =
        "MESH is a .glb, .gltf, .fbx or .obj. With no --on, it was made for its own skeleton if it has one,\n"
        "or else on the bare 'default' person, in metres.\n"
        "SLOT is top, outer, bottom, dress, socks, shoes, gloves, hat, glasses, neck, belt, back, prop,\n"
        "hair or beard. PART is a mesh's name, a material's, or MESH/MATERIAL.",
    .least_operands = 1,
    .most_operands = 1,
    .options = {options},
    .run = run_fit};
