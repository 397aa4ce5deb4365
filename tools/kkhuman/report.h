/* Facts, written either as lines for a person or as one JSON object. */
#ifndef KKH_CLI_REPORT_H
#define KKH_CLI_REPORT_H

#include "cli.h"

#include "base/json.h"

/* It points into itself, so it stays where it was begun. */
typedef struct cli_report {
    kkh_writer out;
    kkh_json_writer json;
    bool as_json;
    bool in_list;
} cli_report;

/* Heeds --json. */
void cli_report_begin(const cli_run *run, cli_report *report);

void cli_report_text(cli_report *report, const char *key, const char *text);
void cli_report_count(cli_report *report, const char *key, uint64_t count);
void cli_report_number(cli_report *report, const char *key, float number);
/* Only JSON has it: as an object, or with no key among the facts of the open one. */
void cli_report_transform(cli_report *report, const char *key, const kkh_transform *transform);

/* A list has a line for each row, and a row's facts stand side by side. Text in a list, outside any row, has
 * no key. */
void cli_report_begin_list(cli_report *report, const char *key);
void cli_report_begin_row(cli_report *report, const char *name);
void cli_report_end_row(cli_report *report);
void cli_report_end_list(cli_report *report);

/* Prints the report if `status` is KKH_OK, and releases it. */
kkh_status cli_report_end(cli_run *run, cli_report *report, kkh_status status);

#endif
