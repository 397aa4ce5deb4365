#include "cli.h"
#include "person.h"

#include <stdio.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>

#include <shellapi.h>
#endif

enum {
    EXIT_BAD_INPUT = 1,
    EXIT_BAD_USAGE = 2,
    HELP_COLUMN = 26
};

static void print_options(kkh_writer *out, const cli_option *table)
{
    for (; table && table->name; table++) {
        const char *value = table->value ? table->value : "";
        const int padding = HELP_COLUMN - (int)(strlen(table->name) + strlen(value) + 3);
        kkh_write_format(out, "  %s %s%s%*s%s%s\n", table->name, value, padding > 0 ? "" : "\n",
                         padding > 0 ? padding : HELP_COLUMN, "", table->help,
                         table->use == CLI_REPEATED && table->value ? " (may be repeated)" : "");
    }
}

static void print_command_help(kkh_writer *out, const cli_command *command)
{
    kkh_write_format(out, "usage: kkhuman %s%s%s", command->name, command->most_operands ? " " : "",
                     command->most_operands ? command->operands : "");
    for (size_t table = 0; table < CLI_OPTION_TABLES; table++)
        for (const cli_option *option = command->options[table]; option && option->name; option++)
            if (option->use == CLI_REQUIRED)
                kkh_write_format(out, " %s %s", option->name, option->value);
    kkh_write_format(out, " [options]\n\n%s\n", command->summary);
    if (command->details)
        kkh_write_format(out, "\n%s\n", command->details);
    kkh_write_text(out, "\noptions:\n");
    for (size_t table = 0; table < CLI_OPTION_TABLES; table++)
        print_options(out, command->options[table]);
    print_options(out, cli_common_options);
}

static void print_overview(kkh_writer *out)
{
    kkh_write_text(out, "usage: kkhuman COMMAND [arguments] [options]\n\ncommands:\n");
    for (const cli_command *const *command = cli_commands; *command; command++)
        kkh_write_format(out, "  %-9s%s\n", (*command)->name, (*command)->summary);
    kkh_write_text(out, "\n" CLI_LOOK_HELP "\n"
                        "KKH_KERNEL forces an instruction set: scalar, sse, avx2, avx512 or neon.\n"
                        "The exit status is 0 for success, 1 for bad input and 2 for bad usage.\n"
                        "See 'kkhuman COMMAND --help' for its options, and 'kkhuman --version'.\n");
}

void cli_format(char *line, size_t capacity, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    kkh_format_line(line, capacity, format, arguments);
    va_end(arguments);
}

kkh_status cli_print(cli_run *run, kkh_writer *writer)
{
    kkh_buffer *text = kkh_writer_finish(writer, &run->error);
    if (!text)
        return KKH_ERROR_MEMORY;
    const size_t size = kkh_buffer_size(text);
    const bool written = fwrite(kkh_buffer_data(text), 1, size, stdout) == size && fflush(stdout) == 0;
    kkh_buffer_destroy(text);
    return written ? KKH_OK : kkh_fail(&run->error, KKH_ERROR_FILE, "cannot write to standard output");
}

/* A contact sheet may hear the same note for each of its people; it is shown once. */
static void hear_note(void *user, kkh_note_kind kind, const char *subject, const char *message)
{
    (void)kind;
    (void)subject;
    cli_run *run = user;
    for (size_t note = 0; note < run->note_count; note++)
        if (strcmp(run->notes[note], message) == 0)
            return;
    (void)fprintf(stderr, "kkhuman: note: %s\n", message);
    const char *copy = kkh_arena_string(&run->arena, message);
    const char **notes =
        (const char **)kkh_arena_grow(&run->arena, (void *)run->notes, run->note_count + 1, sizeof *notes);
    if (notes)
        run->notes = notes;
    if (notes && copy)
        notes[run->note_count++] = copy;
}

static kkh_status dispatch(cli_run *run, int argument_count, char **arguments)
{
    kkh_writer out = {.arena = kkh_arena_make(NULL)};
    if (argument_count == 2 && strcmp(arguments[1], "--version") == 0) {
        kkh_write_format(&out, "kkhuman %s\n", kkh_version());
        return cli_print(run, &out);
    }
    KKH_TRY(cli_parse(run, argument_count, arguments));
    if (!cli_has(run, "--help"))
        return run->command ? run->command->run(run) : cli_fail_usage(run, "a command is needed");
    if (run->command)
        print_command_help(&out, run->command);
    else
        print_overview(&out);
    return cli_print(run, &out);
}

#ifdef _WIN32
/* Windows gives main its arguments in the ANSI code page, which loses letters, and the library takes UTF-8.
 */
static kkh_status dispatch_in_utf8(cli_run *run)
{
    int count = 0;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &count);
    char **arguments = wide ? KKH_NEW(&run->arena, char *, (size_t)count + 1) : NULL;
    for (int at = 0; arguments && at < count; at++) {
        const int size = WideCharToMultiByte(CP_UTF8, 0, wide[at], -1, NULL, 0, NULL, NULL);
        arguments[at] = KKH_NEW(&run->arena, char, (size_t)size + 1);
        if (arguments[at])
            (void)WideCharToMultiByte(CP_UTF8, 0, wide[at], -1, arguments[at], size, NULL, NULL);
    }
    (void)LocalFree(wide);
    return arguments && !run->arena.failed ? dispatch(run, count, arguments) : kkh_fail_memory(&run->error);
}
#endif

int main(int argument_count, char **arguments)
{
    cli_run run = {.arena = kkh_arena_make(NULL)};
    run.reporter = (kkh_reporter){hear_note, &run};
#ifdef _WIN32
    (void)argument_count;
    (void)arguments;
    const UINT console_page = GetConsoleOutputCP();
    (void)SetConsoleOutputCP(CP_UTF8);
    const kkh_status status = dispatch_in_utf8(&run);
#else
    const kkh_status status = dispatch(&run, argument_count, arguments);
#endif
    if (status != KKH_OK)
        (void)fprintf(stderr, "kkhuman: %s\n", run.error.message);
    if (status != KKH_OK && run.bad_usage)
        (void)fprintf(stderr, "Try 'kkhuman %s%s--help'.\n", run.command ? run.command->name : "",
                      run.command ? " " : "");
#ifdef _WIN32
    (void)fflush(stderr);
    (void)SetConsoleOutputCP(console_page); /* the console outlives the command */
#endif
    kkh_assets_destroy(run.assets);
    kkh_pack_destroy(run.pack);
    kkh_pack_destroy(run.cooked_pack);
    kkh_arena_release(&run.arena);
    if (status == KKH_OK)
        return 0;
    return run.bad_usage ? EXIT_BAD_USAGE : EXIT_BAD_INPUT;
}
