/* Filling in errors and notes, and reading a caller's options. */
#ifndef KKH_BASE_ERROR_H
#define KKH_BASE_ERROR_H

#include "base/assert.h"

#include <kkhuman/base.h>

#include <stdarg.h>

#if defined(__MINGW32__) && !defined(__clang__)
#define KKH_PRINTF(format_at, first_at) __attribute__((format(gnu_printf, format_at, first_at)))
#elif defined(__GNUC__)
#define KKH_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#else
#define KKH_PRINTF(format_at, first_at)
#endif

#define KKH_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Formats one printable line. Messages quote strangers' text, so control characters and bytes that are not
 * UTF-8 become '?'. Give it decimals through kkh_decimal: %f follows the locale. */
void kkh_format_line(char *line, size_t capacity, const char *format, va_list arguments) KKH_PRINTF(3, 0);

void kkh_set_error(kkh_error *error, kkh_status code, const char *format, ...) KKH_PRINTF(3, 4);

/* Fills `error`, which may be NULL, and evaluates to `code`. A macro, so that analysers see the result. */
#define kkh_fail(error, code, ...) (kkh_set_error(error, code, __VA_ARGS__), (kkh_status)(code))
#define kkh_fail_memory(error) kkh_fail(error, KKH_ERROR_MEMORY, "out of memory")

/* Returns from the calling function unless `call` gives KKH_OK. */
#define KKH_TRY(call)                                                                                        \
    do {                                                                                                     \
        const kkh_status tried_status = (call);                                                              \
        if (tried_status != KKH_OK)                                                                          \
            return tried_status;                                                                             \
    } while (0)

/* Puts "PLACE: " before the message that is already in `error`. */
void kkh_error_locate(kkh_error *error, const char *format, ...) KKH_PRINTF(2, 3);

/* `reporter` may be NULL. */
void kkh_note(const kkh_reporter *reporter, kkh_note_kind kind, const char *subject, const char *format, ...)
    KKH_PRINTF(4, 5);

/* Copies the caller's options, which may be NULL or from an earlier release, over zeros in `ours`. */
kkh_status kkh_read_options(void *ours, size_t our_size, const void *theirs, kkh_error *error);

#endif
