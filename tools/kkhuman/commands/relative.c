#include "person.h"

static kkh_status draw(cli_run *run, kkh_look *child, const kkh_look *first, const kkh_look *second)
{
    kkh_random_options random = {.size = sizeof random, .assets = run->assets};
    float years = 0.0f;
    uint32_t gender = KKH_NONE;
    uint64_t seed = 0;
    KKH_TRY(cli_seed(run, &seed));
    KKH_TRY(cli_float(run, "--years", 1.0f, 90.0f, &years));
    KKH_TRY(cli_choice(run, "--gender", &gender));
    if (years > 0.0f)
        random.limits = cli_any_age().limits;
    if (gender != KKH_NONE && kkh_look_set(child, "macrodetails/Gender", (float)gender) == KKH_OK)
        random.locks = KKH_TRAIT_GENDER;
    KKH_TRY(kkh_look_relative(child, first, second, seed, years, &random, &run->error));
    return cli_output_look(run, child);
}

static kkh_status relate(cli_run *run, kkh_look *first, const kkh_look *second)
{
    kkh_look *child = kkh_look_create(run->pack, &run->error);
    const kkh_status status = child ? draw(run, child, first, second) : cli_failure(run);
    kkh_look_destroy(child);
    return status;
}

static kkh_status run_relative(cli_run *run)
{
    return cli_with_two_looks(run, relate);
}

static const cli_option options[] = {
    {"--seed", "N", "which of their children; 0 by default", CLI_ONCE},
    {"--years", "AGE", "from 1 to 90; by default an adult's is drawn", CLI_ONCE},
    {"--gender", "female|male", "by default it is drawn", CLI_ONCE},
    {0}};

const cli_command cli_command_relative = {.name = "relative",
                                          .operands = "LOOK LOOK",
                                          .summary = "Draw a son or daughter of two people, at any age.",
                                          .details = CLI_LOOK_HELP,
                                          .least_operands = 2,
                                          .most_operands = 2,
                                          .options = {options, cli_look_output_options},
                                          .run = run_relative};
