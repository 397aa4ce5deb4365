#include "base/error.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>

enum {
    LARGEST_OPTIONS = 4096 /* anything above is an uninitialised size, not a later release */
};

void kkh_format_line(char *line, size_t capacity, const char *format, va_list arguments)
{
    KKH_ASSERT(capacity > 0);
    if (vsnprintf(line, capacity, format, arguments) < 0)
        line[0] = '\0';
    const size_t length = strlen(line);
    for (size_t at = 0; at < length;) {
        const size_t step = kkh_printable_character(line + at, length - at);
        if (step == 0)
            line[at] = '?';
        at += step ? step : 1;
    }
}

void kkh_set_error(kkh_error *error, kkh_status code, const char *format, ...)
{
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    error->code = code;
    kkh_format_line(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void kkh_error_locate(kkh_error *error, const char *format, ...)
{
    if (!error)
        return;
    const kkh_error cause = *error;
    char place[sizeof cause.message];
    va_list arguments;
    va_start(arguments, format);
    kkh_format_line(place, sizeof place, format, arguments);
    va_end(arguments);

    /* A long path gives up its start, so that the cause still fits. */
    const size_t longest = sizeof place / 2;
    const size_t length = strlen(place);
    if (length > longest)
        kkh_set_error(error, cause.code, "...%s: %s", place + length - longest, cause.message);
    else
        kkh_set_error(error, cause.code, "%s: %s", place, cause.message);
}

void kkh_note(const kkh_reporter *reporter, kkh_note_kind kind, const char *subject, const char *format, ...)
{
    if (!reporter || !reporter->note)
        return;
    kkh_error printable_subject;
    kkh_set_error(&printable_subject, KKH_OK, "%s", subject);
    char message[sizeof printable_subject.message];
    va_list arguments;
    va_start(arguments, format);
    kkh_format_line(message, sizeof message, format, arguments);
    va_end(arguments);
    reporter->note(reporter->user, kind, printable_subject.message, message);
}

kkh_status kkh_read_options(void *ours, size_t our_size, const void *theirs, kkh_error *error)
{
    memset(ours, 0, our_size);
    if (theirs) {
        size_t size;
        memcpy(&size, theirs, sizeof size);
        if (size < sizeof size || size > LARGEST_OPTIONS)
            return kkh_fail(error, KKH_ERROR_ARGUMENT, "set the options' size field to their sizeof");
        for (size_t at = our_size; at < size; at++)
            if (((const uint8_t *)theirs)[at] != 0)
                return kkh_fail(error, KKH_ERROR_UNSUPPORTED, "the options use a field of a later release");
        memcpy(ours, theirs, size < our_size ? size : our_size);
    }
    memcpy(ours, &our_size, sizeof our_size);
    return KKH_OK;
}
