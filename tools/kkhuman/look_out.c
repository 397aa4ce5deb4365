/* Where a command's look goes: to a save, or to stdout as a share code. */
#include "person.h"

#include "base/text.h"

const cli_option cli_look_output_options[] = {
    {"-o", "FILE.kkhuman|FILE.mhm", "the save to write, in the place of printing a share code", CLI_ONCE},
    {0}};

kkh_sculpt_options cli_any_age(void)
{
    static const kkh_limits limits = {.size = sizeof limits, .min_years = 1.0f};
    return (kkh_sculpt_options){.size = sizeof(kkh_sculpt_options), .limits = &limits};
}

kkh_status cli_save_look(cli_run *run, const kkh_look *look)
{
    const char *path = cli_value(run, "-o");
    const bool for_makehuman = cli_has_extension(path, ".mhm");
    if (!for_makehuman && cli_output(run, ".kkhuman", &path) != KKH_OK)
        return cli_fail_usage(run, "%s writes a .kkhuman or .mhm file, and \"%s\" is named as neither",
                              run->command->name, path);
    return kkh_look_save(look, path, for_makehuman ? KKH_LOOK_MHM : KKH_LOOK_KKHUMAN, &run->error);
}

kkh_status cli_output_look(cli_run *run, kkh_look *look)
{
    if (cli_has(run, "-o"))
        return cli_save_look(run, look);
    char code[KKH_LOOK_CODE_SIZE];
    kkh_look_identify_assets(look, run->assets);
    kkh_look_quantise(look, run->assets ? NULL : &run->reporter);
    KKH_TRY(kkh_look_to_code(look, code, sizeof code, &run->error));
    kkh_writer out = {.arena = kkh_arena_make(NULL)};
    kkh_write_format(&out, "%s\n", code);
    return cli_print(run, &out);
}

kkh_status cli_with_two_looks(cli_run *run,
                              kkh_status (*work)(cli_run *run, kkh_look *first, const kkh_look *second))
{
    cli_person people[2] = {{0}, {0}};
    kkh_status status = cli_load_look(run, run->operands[0], &people[0]);
    if (status == KKH_OK)
        status = cli_load_look(run, run->operands[1], &people[1]);
    if (status == KKH_OK)
        status = work(run, people[0].look, people[1].look);
    cli_person_release(&people[0]);
    cli_person_release(&people[1]);
    return status;
}

kkh_status cli_seed(cli_run *run, uint64_t *seed)
{
    const char *given = cli_value(run, "--seed");
    const kkh_span text = kkh_span_trim(kkh_span_of(given ? given : "0"));
    return cli_read_seed(text.start, text.length, seed)
               ? KKH_OK
               : cli_fail_usage(run, "--seed takes a whole number below 2^64, not \"%.*s\"",
                                KKH_SPAN_ARGS(text));
}
