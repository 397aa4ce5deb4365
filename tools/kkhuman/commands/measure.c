#include "person.h"
#include "report.h"

#include "base/decimal.h"

#include <math.h>

/* In centimetres. The least is what tells them from metres. */
#define LEAST_MEASURE 5.0f
#define MOST_MEASURE 400.0f

/* The first are in the order of kkh_tape. */
static const cli_option options[] = {
    {"--height", "CM", "give the body this height, in centimetres", CLI_ONCE},
    {"--chest", "CM", "and this girth of the chest", CLI_ONCE},
    {"--waist", "CM", "of the waist", CLI_ONCE},
    {"--hips", "CM", "of the hips", CLI_ONCE},
    {"--inside-leg", "CM", "and this length from the crotch to the floor", CLI_ONCE},
    {"-o", "FILE.kkhuman|FILE.mhm", "also save the look", CLI_ONCE},
    {"--json", NULL, "print a JSON object, in metres", CLI_ONCE},
    {0}};

static const char *const keys[KKH_TAPE_COUNT] = {"height", "chest", "waist", "hips", "inside_leg"};

static float centimetres(float metres)
{
    return roundf(metres * 1000.0f) / 10.0f;
}

static void report_measures(cli_report *report, const float *metres)
{
    for (size_t at = 0; at < KKH_TAPE_COUNT; at++) {
        char text[64];
        cli_format(text, sizeof text, "%s cm", kkh_decimal(centimetres(metres[at])).text);
        if (report->as_json)
            cli_report_number(report, keys[at], metres[at]);
        else
            cli_report_text(report, keys[at], text);
    }
}

static kkh_status measure(cli_run *run, cli_person *person)
{
    const kkh_sculpt_options any_age = cli_any_age();
    float wanted[KKH_TAPE_COUNT] = {0}, metres[KKH_TAPE_COUNT];
    bool solves = false;
    for (size_t at = 0; at < KKH_TAPE_COUNT; at++) {
        KKH_TRY(cli_float(run, options[at].name, LEAST_MEASURE, MOST_MEASURE, &wanted[at]));
        wanted[at] /= 100.0f;
        solves = solves || wanted[at] > 0.0f;
    }
    uint32_t missed = 0;
    char code[KKH_LOOK_CODE_SIZE];
    KKH_TRY(cli_load_look(run, run->operands[0], person));
    if (solves) {
        KKH_TRY(kkh_look_set_tape(person->look, wanted, &any_age, &missed, &run->error));
        KKH_TRY(kkh_look_to_code(person->look, code, sizeof code, &run->error));
    }
    KKH_TRY(kkh_look_get_tape(person->look, metres, &run->error));
    if (cli_has(run, "-o"))
        KKH_TRY(cli_save_look(run, person->look));

    cli_report report;
    cli_report_begin(run, &report);
    report_measures(&report, metres);
    if (!solves)
        return cli_report_end(run, &report, KKH_OK);
    cli_report_text(&report, "code", code);
    cli_report_begin_list(&report, "missed");
    for (size_t at = 0; at < KKH_TAPE_COUNT; at++) {
        if (!(missed >> at & 1))
            continue;
        cli_report_text(&report, NULL, keys[at]);
        kkh_note(&run->reporter, KKH_NOTE_CLAMPED, keys[at], "%s %s could not be met; the nearest is %s.",
                 options[at].name, kkh_decimal(centimetres(wanted[at])).text,
                 kkh_decimal(centimetres(metres[at])).text);
    }
    cli_report_end_list(&report);
    return cli_report_end(run, &report, KKH_OK);
}

static kkh_status run_measure(cli_run *run)
{
    return cli_with_person(run, measure);
}

const cli_command cli_command_measure = {
    .name = "measure",
    .operands = "LOOK",
    .summary = "Print a body's height, chest, waist, hips and inside leg, or make the body that has them.",
    .details = CLI_LOOK_HELP,
    .least_operands = 1,
    .most_operands = 1,
    .options = {options, cli_look_options},
    .run = run_measure};
