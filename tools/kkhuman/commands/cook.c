#include "cli.h"

#include "base/file.h"
#include "base/text.h"
#include "cook/cook.h"

#include <string.h>

static kkh_status write_files(cli_run *run, const cook_result *cooked, const char *path)
{
    const char *expected = cli_value(run, "--expect");
    if (expected && !kkh_span_equals_any_case(kkh_span_trim(kkh_span_of(expected)), cooked->content.hex))
        return kkh_fail(&run->error, KKH_ERROR_MISMATCH,
                        "%s is not the expected data: it cooks to %s, not %s", run->operands[0],
                        cooked->content.hex, expected);
    const kkh_pack_info *info = kkh_pack_get_info(cooked->pack);
    if (cli_has(run, "--credits"))
        KKH_TRY(
            kkh_file_replace(cli_value(run, "--credits"), info->credits, strlen(info->credits), &run->error));
    KKH_TRY(
        kkh_file_replace(path, kkh_buffer_data(cooked->file), kkh_buffer_size(cooked->file), &run->error));

    kkh_writer out = {0};
    kkh_write_format(&out, "cooked %u vertices, %u targets, %u sliders and %u bones into %zu bytes\n",
                     info->vertex_count, info->target_count, info->slider_count, info->bone_count,
                     kkh_buffer_size(cooked->file));
    kkh_write_format(&out, "id %s\ncontent %s\n", info->id, cooked->content.hex);
    return cli_print(run, &out);
}

static kkh_status run_cook(cli_run *run)
{
    const cook_form form = cli_has(run, "--compat") ? COOK_COMPATIBLE
                           : cli_has(run, "--lean") ? COOK_LEAN
                                                    : COOK_PREPARED;
    cook_result cooked;
    KKH_TRY(cook(run->operands[0], cli_value(run, "--commit"), form, &cooked, &run->error));
    const kkh_status status = write_files(run, &cooked, cli_value(run, "-o"));
    cook_result_release(&cooked);
    return status;
}

static const cli_option options[] = {
    {"-o", "PACK", "the pack to write", CLI_REQUIRED},
    {"--credits", "FILE", "also write credits.json here", CLI_ONCE},
    {"--commit", "HASH", "the data's commit, for the credits", CLI_ONCE},
    {"--lean", NULL, "leave out the prepared parts, for servers and the web", CLI_ONCE},
    {"--compat", NULL, "write the larger pack that kk-engine reads", CLI_ONCE},
    {"--expect", "SHA256", "fail, and write nothing, unless the content has this hash", CLI_ONCE},
    {0}};

const cli_command cli_command_cook = {
    .name = "cook",
    .operands = "DATA_DIR",
    .summary = "Cook MakeHuman's or MPFB2's data into a pack.",
    .details = "DATA_DIR is the folder that holds 3dobjs/, in MakeHuman's layout or MPFB2's.",
    .least_operands = 1,
    .most_operands = 1,
    .options = {options},
    .run = run_cook};
