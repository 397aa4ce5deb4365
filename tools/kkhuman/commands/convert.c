#include "person.h"

static kkh_status save(cli_run *run, cli_person *person)
{
    KKH_TRY(cli_load_look(run, run->operands[0], person));
    return cli_save_look(run, person->look);
}

static kkh_status run_convert(cli_run *run)
{
    return cli_is_mesh_file(run->operands[0]) ? cli_convert_model(run) : cli_with_person(run, save);
}

static const cli_option options[] = {{"-o", "FILE.kkhuman|FILE.mhm|FILE.glb",
                                      "the file to write, in the format that its name gives", CLI_REQUIRED},
                                     {0}};

const cli_command cli_command_convert = {
    .name = "convert",
    .operands = "LOOK|MODEL",
    .summary = "Save a look for this library or MakeHuman, or make a model into a plain .glb.",
    .details = CLI_LOOK_HELP "\nMODEL is an .fbx, or a glTF that may be compressed with Draco or meshopt.",
    .least_operands = 1,
    .most_operands = 1,
    .options = {options, cli_look_options, cli_wear_options},
    .run = run_convert};
