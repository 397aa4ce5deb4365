#include "person.h"

static kkh_status vary(cli_run *run, cli_person *person)
{
    const kkh_sculpt_options any_age = cli_any_age();
    float amount = 0.5f;
    uint64_t seed = 0;
    KKH_TRY(cli_float(run, "--amount", 0.0f, 1.0f, &amount));
    KKH_TRY(cli_seed(run, &seed));
    KKH_TRY(cli_load_look(run, run->operands[0], person));
    KKH_TRY(kkh_look_vary(person->look, seed, amount, &any_age, &run->error));
    return cli_output_look(run, person->look);
}

static kkh_status run_vary(cli_run *run)
{
    return cli_with_person(run, vary);
}

static const cli_option options[] = {
    {"--seed", "N", "which variation; 0 by default", CLI_ONCE},
    {"--amount", "SHARE", "from 0 (the same person) to 1 (someone else); 0.5 by default", CLI_ONCE},
    {0}};

const cli_command cli_command_vary = {.name = "vary",
                                      .operands = "LOOK",
                                      .summary = "Make someone like this person.",
                                      .details = CLI_LOOK_HELP,
                                      .least_operands = 1,
                                      .most_operands = 1,
                                      .options = {options, cli_look_output_options},
                                      .run = run_vary};
