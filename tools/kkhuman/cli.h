/* The frame of the kkhuman command. Each commands/NAME.c defines `const cli_command cli_command_NAME`, and
 * the build lists them. A command returns a status and leaves its message in `run->error`. */
#ifndef KKH_CLI_H
#define KKH_CLI_H

#include "base/bytes.h"

#include <kkhuman/kkhuman.h>

typedef enum cli_option_use {
    CLI_ONCE,
    CLI_REQUIRED,
    CLI_REPEATED
} cli_option_use;

/* Tables of options end with {0}. */
typedef struct cli_option {
    const char *name;  /* "--lod", or "-o" */
    const char *value; /* what the help calls its value; NULL for a switch */
    const char *help;
    cli_option_use use;
} cli_option;

typedef struct cli_given {
    const cli_option *option;
    const char *value;
} cli_given;

/* One run of one command. */
typedef struct cli_run {
    const struct cli_command *command;
    kkh_arena arena; /* released when the command ends */
    kkh_error error;
    bool bad_usage;
    kkh_reporter reporter; /* prints notes on stderr, and keeps them in `notes` */
    const char **notes;
    size_t note_count;
    const char **operands;
    size_t operand_count;
    cli_given *given;
    size_t given_count;
    kkh_pack *pack;        /* NULL until cli_open_pack */
    kkh_pack *cooked_pack; /* which `pack` extends, under --assets */
    kkh_assets *assets;
    const char *decoded_path; /* the latest model that had to be decoded, or NULL */
    kkh_bytes decoded;
} cli_run;

enum {
    CLI_OPTION_TABLES = 8
};

typedef struct cli_command {
    const char *name;
    const char *operands; /* as the help shows them: "LOOK" */
    const char *summary;  /* one line */
    const char *details;  /* more for --help, or NULL */
    size_t least_operands;
    size_t most_operands;
    const cli_option *options[CLI_OPTION_TABLES]; /* besides --pack, --assets and --help */
    kkh_status (*run)(cli_run *run);
} cli_command;

extern const cli_command *const cli_commands[]; /* ends with NULL */
extern const cli_option cli_common_options[];

/* Like kkh_fail, for a mistake in the command line: the exit status is 2 and not 1. */
#define cli_fail_usage(run, ...)                                                                             \
    ((run)->bad_usage = true, kkh_fail(&(run)->error, KKH_ERROR_ARGUMENT, __VA_ARGS__))

/* The status to return after a call gave NULL and filled `run->error`. */
static inline kkh_status cli_failure(const cli_run *run)
{
    return run->error.code == KKH_OK ? KKH_ERROR_ARGUMENT : run->error.code;
}

/* Fills in the command, operands and options. The command stays NULL if the line names none. */
kkh_status cli_parse(cli_run *run, int argument_count, char **arguments);

bool cli_has(const cli_run *run, const char *option);
/* The option's value, or NULL if it was not given. */
const char *cli_value(const cli_run *run, const char *option);
/* For a repeated option: its values in order, and then NULL. */
const char *cli_value_at(const cli_run *run, const char *option, size_t index);

/* Each leaves its result alone if the option was not given. */
kkh_status cli_float(cli_run *run, const char *option, float least, float most, float *value);
kkh_status cli_index(cli_run *run, const char *option, uint32_t least, uint32_t most, uint32_t *value);
/* The place of the option's value among the words of its table entry, such as "a|t". */
kkh_status cli_choice(cli_run *run, const char *option, uint32_t *choice);

/* Splits one NAME=NUMBER that was given to `option`. */
kkh_status cli_assignment(cli_run *run, const char *option, const char *text, const char **name,
                          float *value);

/* The place of `word` in "a|b|c", whatever its case, or KKH_NONE. */
uint32_t cli_find_choice(const char *choices, const char *word, size_t length);
bool cli_has_extension(const char *path, const char *extension);
/* The value of -o, which must end in `extension` unless it is a device or a pipe. */
kkh_status cli_output(cli_run *run, const char *extension, const char **path);

/* Opens --pack, or the default pack, into `run->pack`, once. It has the sliders of --assets too. */
kkh_status cli_open_pack(cli_run *run);

kkh_status cli_write_sculpt_template(cli_run *run, const char *path);

/* Options that send a loader's notes to the user. */
static inline kkh_load_options cli_load_options(const cli_run *run)
{
    return (kkh_load_options){.size = sizeof(kkh_load_options), .reporter = run->reporter};
}

/* Formats one line that is safe to print, whatever a file put in it. */
void cli_format(char *line, size_t capacity, const char *format, ...) KKH_PRINTF(3, 4);

/* Prints what `writer` holds on stdout, and releases it. */
kkh_status cli_print(cli_run *run, kkh_writer *writer);

#endif
