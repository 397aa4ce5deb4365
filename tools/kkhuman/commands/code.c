#include "person.h"

static kkh_status print_code(cli_run *run, cli_person *person)
{
    char code[KKH_LOOK_CODE_SIZE];
    KKH_TRY(cli_load_look(run, run->operands[0], person));
    kkh_look_quantise(person->look, &run->reporter);
    KKH_TRY(kkh_look_to_code(person->look, code, sizeof code, &run->error));
    kkh_writer out = {.arena = kkh_arena_make(NULL)};
    kkh_write_format(&out, "%s\n", code);
    return cli_print(run, &out);
}

static kkh_status run_code(cli_run *run)
{
    return cli_with_person(run, print_code);
}

const cli_command cli_command_code = {.name = "code",
                                      .operands = "LOOK",
                                      .summary = "Print a look's share code.",
                                      .details = CLI_LOOK_HELP,
                                      .least_operands = 1,
                                      .most_operands = 1,
                                      .options = {cli_look_options, cli_wear_options},
                                      .run = run_code};
