#include "cli.h"

#include "base/decimal.h"
#include "base/json.h"

static void write_json(kkh_writer *out, const kkh_pack *pack)
{
    kkh_json_writer json = {.out = out, .indented = true};
    kkh_json_begin_array(&json, NULL);
    for (uint32_t index = 0; index < kkh_pack_get_info(pack)->slider_count; index++) {
        const kkh_slider *slider = kkh_pack_slider(pack, index);
        kkh_json_begin_object(&json, NULL);
        kkh_json_string(&json, "name", slider->name);
        kkh_json_string(&json, "group", slider->group);
        kkh_json_float(&json, "min", slider->minimum);
        kkh_json_float(&json, "max", slider->maximum);
        kkh_json_float(&json, "default", slider->default_value);
        kkh_json_string(&json, "label", slider->label);
        kkh_json_string(&json, "description", slider->description);
        kkh_json_bool(&json, "adult_only", (slider->flags & KKH_SLIDER_ADULT_ONLY) != 0);
        kkh_json_bool(&json, "hidden", (slider->flags & KKH_SLIDER_HIDDEN) != 0);
        kkh_json_string(&json, "tab", slider->tab);
        kkh_json_string(&json, "mirror",
                        slider->mirror == KKH_NONE ? NULL : kkh_pack_slider(pack, slider->mirror)->name);
        kkh_json_end_object(&json);
    }
    kkh_json_end_array(&json);
}

static void write_table(kkh_writer *out, const kkh_pack *pack)
{
    kkh_write_format(out, "%-52s %-25s %4s %4s  %-11s %s\n", "name", "group", "min", "max", "default",
                     "description");
    for (uint32_t index = 0; index < kkh_pack_get_info(pack)->slider_count; index++) {
        const kkh_slider *slider = kkh_pack_slider(pack, index);
        const char *words = slider->description[0] ? slider->description : slider->label;
        char line[1024];
        cli_format(line, sizeof line, "%-52s %-25s %4s %4s  %-*s%s", slider->name, slider->group,
                   kkh_decimal(slider->minimum).text, kkh_decimal(slider->maximum).text, words[0] ? 12 : 0,
                   kkh_decimal(slider->default_value).text, words);
        kkh_write_format(out, "%s\n", line);
    }
}

static kkh_status run_sliders(cli_run *run)
{
    KKH_TRY(cli_open_pack(run));
    if (cli_has(run, "--template"))
        return cli_write_sculpt_template(run, cli_value(run, "--template"));
    kkh_writer out = {.arena = kkh_arena_make(NULL)};
    if (cli_has(run, "--json"))
        write_json(&out, run->pack);
    else
        write_table(&out, run->pack);
    return cli_print(run, &out);
}

static const cli_option options[] = {{"--json", NULL, "print a JSON array", CLI_ONCE},
                                     {"--template", "FILE.obj",
                                      "write the default body to sculpt sliders on, in the place of the list",
                                      CLI_ONCE},
                                     {0}};

const cli_command cli_command_sliders = {
    .name = "sliders",
    .operands = "",
    .summary = "List every slider with its group, range, default and description.",
    .options = {options},
    .run = run_sliders};
