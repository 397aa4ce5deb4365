#include "person.h"

enum {
    FORMAT_KH2,
    FORMAT_KH1
};

static const cli_option options[] = {
    {"--format", "kh2|kh1", "kh2 by default; kh1 is kk-engine's, and has less room", CLI_ONCE}, {0}};

static kkh_status print_code(cli_run *run, cli_person *person)
{
    char code[KKH_LOOK_CODE_SIZE];
    uint32_t format = FORMAT_KH2;
    KKH_TRY(cli_choice(run, "--format", &format));
    KKH_TRY(cli_load_look(run, run->operands[0], person));
    /* With a catalogue, each asset takes the name that finds it there, and needs no uuid. */
    kkh_look_identify_assets(person->look, run->assets);
    kkh_look_quantise(person->look, run->assets ? NULL : &run->reporter);
    if (format == FORMAT_KH1)
        KKH_TRY(kkh_look_to_kh1(person->look, code, sizeof code, &run->reporter, &run->error));
    else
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
                                      .options = {options, cli_look_options, cli_wear_options},
                                      .run = run_code};
