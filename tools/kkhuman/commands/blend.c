#include "person.h"

static kkh_status blend(cli_run *run, kkh_look *first, const kkh_look *second)
{
    const kkh_sculpt_options any_age = cli_any_age();
    float amount = 0.5f;
    KKH_TRY(cli_float(run, "--amount", 0.0f, 1.0f, &amount));
    KKH_TRY(kkh_look_blend(first, first, second, amount, &any_age, &run->error));
    return cli_output_look(run, first);
}

static kkh_status run_blend(cli_run *run)
{
    return cli_with_two_looks(run, blend);
}

static const cli_option options[] = {
    {"--amount", "SHARE", "from 0 (the first look) to 1 (the second); 0.5 by default", CLI_ONCE}, {0}};

const cli_command cli_command_blend = {.name = "blend",
                                       .operands = "LOOK LOOK",
                                       .summary = "Make the person between two others.",
                                       .details = CLI_LOOK_HELP,
                                       .least_operands = 2,
                                       .most_operands = 2,
                                       .options = {options, cli_look_output_options},
                                       .run = run_blend};
