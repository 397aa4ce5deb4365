#include "person.h"

static kkh_status bake(cli_run *run, cli_person *person)
{
    const char *path = NULL;
    KKH_TRY(cli_output(run, ".glb", &path));
    KKH_TRY(cli_bake(run, run->operands[0], 0, person));
    return cli_write_glb(run, person->body, path);
}

static kkh_status run_bake(cli_run *run)
{
    return cli_with_person(run, bake);
}

static const cli_option options[] = {{"-o", "FILE.glb", "the character to write", CLI_REQUIRED}, {0}};

const cli_command cli_command_bake = {.name = "bake",
                                      .operands = "LOOK",
                                      .summary = "Write the finished, skinned character as binary glTF.",
                                      .details = CLI_LOOK_HELP,
                                      .least_operands = 1,
                                      .most_operands = 1,
                                      .options = {options, cli_skeleton_options, cli_clip_options,
                                                  cli_detail_options, cli_look_options, cli_wear_options},
                                      .run = run_bake};
