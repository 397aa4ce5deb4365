#include "report.h"

#include "base/decimal.h"

#include <inttypes.h>
#include <math.h>

void cli_report_begin(const cli_run *run, cli_report *report)
{
    *report = (cli_report){.out = {.arena = kkh_arena_make(NULL)},
                           .json = {.out = &report->out, .indented = true},
                           .as_json = cli_has(run, "--json")};
    if (report->as_json)
        kkh_json_begin_object(&report->json, NULL);
}

void cli_report_text(cli_report *report, const char *key, const char *text)
{
    if (report->as_json) {
        kkh_json_string(&report->json, key, text);
        return;
    }
    char safe[1024];
    cli_format(safe, sizeof safe, "%s", text);
    if (!key)
        kkh_write_format(&report->out, "  %s\n", safe);
    else if (report->in_list)
        kkh_write_format(&report->out, "  %s: %s", key, safe);
    else
        kkh_write_format(&report->out, "%-14s %s\n", key, safe);
}

void cli_report_count(cli_report *report, const char *key, uint64_t count)
{
    char text[24];
    cli_format(text, sizeof text, "%" PRIu64, count);
    if (report->as_json)
        kkh_json_integer(&report->json, key, (int64_t)count);
    else
        cli_report_text(report, key, text);
}

void cli_report_number(cli_report *report, const char *key, float number)
{
    if (report->as_json)
        kkh_json_float(&report->json, key, number);
    else
        cli_report_text(report, key, kkh_decimal((float)(round((double)number * 1e4) / 1e4)).text);
}

void cli_report_transform(cli_report *report, const char *key, const kkh_transform *transform)
{
    if (!report->as_json)
        return;
    if (key)
        kkh_json_begin_object(&report->json, key);
    kkh_json_floats(&report->json, "translation", transform->translation, 3);
    kkh_json_floats(&report->json, "rotation", transform->rotation, 4);
    kkh_json_floats(&report->json, "scale", transform->scale, 3);
    if (key)
        kkh_json_end_object(&report->json);
}

void cli_report_begin_list(cli_report *report, const char *key)
{
    report->in_list = true;
    if (report->as_json)
        kkh_json_begin_array(&report->json, key);
    else
        kkh_write_format(&report->out, "%s:\n", key);
}

void cli_report_begin_row(cli_report *report, const char *name)
{
    if (report->as_json) {
        kkh_json_begin_object(&report->json, NULL);
        kkh_json_string(&report->json, "name", name);
        return;
    }
    char safe[256];
    cli_format(safe, sizeof safe, "%s", name);
    kkh_write_format(&report->out, "  %-22s", safe);
}

void cli_report_end_row(cli_report *report)
{
    if (report->as_json)
        kkh_json_end_object(&report->json);
    else
        kkh_write_text(&report->out, "\n");
}

void cli_report_end_list(cli_report *report)
{
    const kkh_writer *out = &report->out;
    report->in_list = false;
    if (report->as_json) {
        kkh_json_end_array(&report->json);
    } else if (!out->arena.failed && out->data[out->size - 2] == ':') {
        kkh_write_text(&report->out, "  none\n");
    }
}

kkh_status cli_report_end(cli_run *run, cli_report *report, kkh_status status)
{
    if (report->as_json)
        kkh_json_end_object(&report->json);
    if (status == KKH_OK)
        return cli_print(run, &report->out);
    kkh_arena_release(&report->out.arena);
    return status;
}
