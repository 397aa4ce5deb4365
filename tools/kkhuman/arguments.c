#include "cli.h"

#include "base/decimal.h"
#include "base/file.h"
#include "base/text.h"

#include <string.h>

enum {
    NEAR_ENOUGH = 3 /* to suggest a name */
};

const cli_option cli_common_options[] = {
    {"--pack", "FILE", "the pack to use, in place of the installed one", CLI_ONCE},
    {"--assets", "DIR", "a folder of more things to wear, and more sliders", CLI_ONCE},
    {"--help", NULL, "print this help", CLI_REPEATED},
    {0}};

typedef struct nearest {
    const char *name;
    uint32_t distance;
} nearest;

static void consider(nearest *best, kkh_span typed, const char *name)
{
    const uint32_t distance = kkh_name_distance(typed, name);
    if (distance < best->distance)
        *best = (nearest){name, distance};
}

static kkh_status fail_unknown(cli_run *run, const char *kind, kkh_span typed, nearest best)
{
    if (best.name)
        return cli_fail_usage(run, "unknown %s \"%.*s\"; did you mean \"%s\"?", kind, KKH_SPAN_ARGS(typed),
                              best.name);
    return cli_fail_usage(run, "unknown %s \"%.*s\"", kind, KKH_SPAN_ARGS(typed));
}

static kkh_status find_command(cli_run *run, const char *name)
{
    nearest best = {NULL, NEAR_ENOUGH};
    for (const cli_command *const *command = cli_commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0) {
            run->command = *command;
            return KKH_OK;
        }
        consider(&best, kkh_span_of(name), (*command)->name);
    }
    return fail_unknown(run, "command", kkh_span_of(name), best);
}

static const cli_option *find_in_table(const cli_option *table, kkh_span name, nearest *best)
{
    for (; table && table->name; table++) {
        if (kkh_span_equals(name, table->name))
            return table;
        if (table->name[1] == '-')
            consider(best, name, table->name);
    }
    return NULL;
}

static kkh_status find_option(cli_run *run, kkh_span name, const cli_option **option)
{
    if (kkh_span_equals(name, "-h"))
        name = kkh_span_of("--help");
    else if (kkh_span_equals(name, "--output"))
        name = kkh_span_of("-o");
    nearest best = {NULL, NEAR_ENOUGH};
    *option = find_in_table(cli_common_options, name, &best);
    for (size_t table = 0; run->command && !*option && table < CLI_OPTION_TABLES; table++)
        *option = find_in_table(run->command->options[table], name, &best);
    return *option ? KKH_OK : fail_unknown(run, "option", name, best);
}

/* Takes the option at arguments[*at], and its value if that is the next argument. */
static kkh_status take_option(cli_run *run, int count, char **arguments, int *at)
{
    const char *word = arguments[*at];
    const char *equals = strchr(word, '=');
    const cli_option *option = NULL;
    KKH_TRY(find_option(run, (kkh_span){word, equals ? (size_t)(equals - word) : strlen(word)}, &option));
    const char *value = equals ? equals + 1 : "";
    if (equals && !option->value)
        return cli_fail_usage(run, "%s takes no value", option->name);
    if (option->value && !equals && *at + 1 < count && strncmp(arguments[*at + 1], "--", 2) != 0)
        value = arguments[++*at];
    if (option->value && value[0] == '\0')
        return cli_fail_usage(run, "%s needs a value: %s", option->name, option->value);
    if (option->use != CLI_REPEATED && cli_has(run, option->name))
        return cli_fail_usage(run, "%s is given twice", option->name);
    run->given[run->given_count++] = (cli_given){option, value};
    return KKH_OK;
}

static kkh_status check_complete(cli_run *run)
{
    const cli_command *command = run->command;
    if (run->operand_count < command->least_operands)
        return cli_fail_usage(run, "%s needs %s", command->name, command->operands);
    if (run->operand_count > command->most_operands)
        return cli_fail_usage(run, "\"%s\" is one argument too many", run->operands[command->most_operands]);
    for (size_t table = 0; table < CLI_OPTION_TABLES; table++)
        for (const cli_option *option = command->options[table]; option && option->name; option++)
            if (option->use == CLI_REQUIRED && !cli_has(run, option->name))
                return cli_fail_usage(run, "%s needs %s %s", command->name, option->name, option->value);
    return KKH_OK;
}

kkh_status cli_parse(cli_run *run, int argument_count, char **arguments)
{
    run->operands = KKH_NEW(&run->arena, const char *, (size_t)argument_count);
    run->given = KKH_NEW(&run->arena, cli_given, (size_t)argument_count);
    if (!run->operands || !run->given)
        return kkh_fail_memory(&run->error);
    bool options_ended = false;
    for (int at = 1; at < argument_count; at++) {
        const char *word = arguments[at];
        if (!options_ended && strcmp(word, "--") == 0)
            options_ended = true;
        else if (!options_ended && word[0] == '-' && word[1] != '\0')
            KKH_TRY(take_option(run, argument_count, arguments, &at));
        else if (run->command)
            run->operands[run->operand_count++] = word;
        else if (strcmp(word, "help") == 0)
            run->given[run->given_count++] = (cli_given){&cli_common_options[2], ""};
        else
            KKH_TRY(find_command(run, word));
    }
    return run->command && !cli_has(run, "--help") ? check_complete(run) : KKH_OK;
}

static const cli_given *find_given(const cli_run *run, const char *option, size_t index)
{
    for (size_t at = 0; at < run->given_count; at++)
        if (strcmp(run->given[at].option->name, option) == 0 && index-- == 0)
            return &run->given[at];
    return NULL;
}

const char *cli_value_at(const cli_run *run, const char *option, size_t index)
{
    const cli_given *given = find_given(run, option, index);
    return given ? given->value : NULL;
}

const char *cli_value(const cli_run *run, const char *option)
{
    return cli_value_at(run, option, 0);
}

bool cli_has(const cli_run *run, const char *option)
{
    return find_given(run, option, 0) != NULL;
}

kkh_status cli_float(cli_run *run, const char *option, float least, float most, float *value)
{
    const char *text = cli_value(run, option);
    float read = 0.0f;
    if (!text)
        return KKH_OK;
    if (!kkh_span_to_float(kkh_span_trim(kkh_span_of(text)), &read) || read < least || read > most)
        return cli_fail_usage(run, "%s takes a number from %s to %s, not \"%s\"", option,
                              kkh_decimal(least).text, kkh_decimal(most).text, text);
    *value = read;
    return KKH_OK;
}

kkh_status cli_index(cli_run *run, const char *option, uint32_t least, uint32_t most, uint32_t *value)
{
    const char *text = cli_value(run, option);
    uint32_t read = 0;
    if (!text)
        return KKH_OK;
    if (!kkh_span_to_index(kkh_span_trim(kkh_span_of(text)), &read) || read < least || read > most)
        return cli_fail_usage(run, "%s takes a whole number from %u to %u, not \"%s\"", option,
                              (unsigned)least, (unsigned)most, text);
    *value = read;
    return KKH_OK;
}

uint32_t cli_find_choice(const char *choices, const char *word, size_t length)
{
    const kkh_span typed = kkh_span_trim((kkh_span){word, length});
    for (uint32_t place = 0;; place++) {
        const size_t size = strcspn(choices, "|");
        size_t same = 0;
        while (same < size && same < typed.length && kkh_ascii_lower(typed.start[same]) == choices[same])
            same++;
        if (same == size && same == typed.length)
            return place;
        if (choices[size] == '\0')
            return KKH_NONE;
        choices += size + 1;
    }
}

kkh_status cli_choice(cli_run *run, const char *option, uint32_t *choice)
{
    const cli_given *given = find_given(run, option, 0);
    if (!given)
        return KKH_OK;
    const uint32_t place = cli_find_choice(given->option->value, given->value, strlen(given->value));
    if (place == KKH_NONE)
        return cli_fail_usage(run, "%s takes %s, not \"%s\"", option, given->option->value, given->value);
    *choice = place;
    return KKH_OK;
}

kkh_status cli_assignment(cli_run *run, const char *option, const char *text, const char **name, float *value)
{
    const char *equals = strrchr(text, '=');
    if (!equals)
        return cli_fail_usage(run, "%s takes NAME=VALUE, not \"%s\"", option, text);
    const kkh_span before = kkh_span_trim((kkh_span){text, (size_t)(equals - text)});
    *name = kkh_arena_text(&run->arena, before.start, before.length);
    if (!*name)
        return kkh_fail_memory(&run->error);
    if (!kkh_span_to_float(kkh_span_trim(kkh_span_of(equals + 1)), value))
        return kkh_fail(&run->error, KKH_ERROR_ARGUMENT, "%s %s: \"%s\" is not a finite number", option,
                        *name, equals + 1);
    return KKH_OK;
}

bool cli_has_extension(const char *path, const char *extension)
{
    return kkh_span_ends_with_any_case(kkh_span_of(path), extension);
}

kkh_status cli_output(cli_run *run, const char *extension, const char **path)
{
    *path = cli_value(run, "-o");
    if (!cli_has_extension(*path, extension) && kkh_file_kind_of(*path) != KKH_FILE_SPECIAL)
        return cli_fail_usage(run, "%s writes a %s file, and \"%s\" is not named as one", run->command->name,
                              extension, *path);
    return KKH_OK;
}
